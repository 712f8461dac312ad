#include "experiment/read/variables.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_OWN_NAME = 40 };

/* What the readers of a results file rely on, its dimensions, groups and other datasets, and the
 * columns of a replay. No name is added to these, since an experiment may be using it. */
static DEFINE_NAMES(reserved_name, "status", "steps", "why_moving", "model", "timestep", "seed",
                    "world", "time", "trajectory", "x", "y", "z", "linear_speed", "angular_speed",
                    "statistics", "factor", "input", "exponent", "exponent_stderr", "exponent_low",
                    "exponent_high", "log_prefactor", "log_prefactor_stderr", "log_prefactor_low",
                    "log_prefactor_high", "power_law_r2", "power_law_worlds", "convergence_order",
                    "extrapolated", "largest_timestep", "needed_timestep", "tolerance",
                    "solve_runs", "solve_status", "grain", "grains", "mean_radius", "body", "name",
                    "vx", "vy", "vz", "wx", "wy", "wz", "qw", "qx", "qy", "qz")

/* Names that the drawing reads: the outline of a pile, and the slope that holds. */
static DEFINE_NAMES(drawn_name, "radius", "repose_angle", "repose_angle_stderr", "flank_x",
                    "flank_y", "flank_apex", "flank_inner", "flank_outer", "heap_height",
                    "dynamic_angle", "dynamic_angle_std", "incline", "coefficient", "crr",
                    "friction", "spin_coefficient", "groove_angle", "shape", "heading")

bool name_is_reserved(const char *name) {
    return name_index(reserved_name, name) >= 0 || name_index(drawn_name, name) >= 0;
}

bool check_word(const char *name, const char *what, Place place, Error *error) {
    bool is_word = isalpha((unsigned char)*name) && strlen(name) <= LONGEST_OWN_NAME;
    for (const char *letter = name; *letter; letter++)
        is_word = is_word && (isalnum((unsigned char)*letter) || *letter == '_');
    return is_word ||
           refuse(error, place,
                  "'%.60s' cannot name %s: use up to %d of A-Z, a-z, 0-9 and _, starting with "
                  "a letter",
                  name, what, LONGEST_OWN_NAME);
}

bool declare_variables(Experiment *experiment, Error *error) {
    Schema *schema = &experiment->schema;
    memcpy(schema->parameters, PARAMETERS, sizeof PARAMETERS);
    int first = experiment->is_built_in ? FIRST_SCENE_VARIABLE : PARAMETER_COUNT;
    for (ParameterId id = PARAMETER_COUNT; id < first; id++)
        schema->parameters[id].name = "";
    schema->parameter_count = first;
    const Node *map = map_get(experiment->root, "variables");
    if (node_is_blank(map))
        return true;
    if (map->kind != NODE_MAP)
        return refuse(error, map->place, "variables must be 'name: value' entries");
    for (int i = 0; i < map->count; i += 2) {
        const Node *key = map->items[i];
        if (schema->parameter_count ==
            (experiment->is_built_in ? MOST_PARAMETERS : FIRST_SCENE_VARIABLE))
            return refuse(error, key->place, "too many variables: the limit is %d", MOST_VARIABLES);
        if (!check_word(key->text, "a variable", key->place, error))
            return false;
        if (name_is_reserved(key->text))
            return refuse(error, key->place,
                          "'%s' cannot name a variable: it clashes with a part of the results file",
                          key->text);
        ParameterId hidden = name_index(parameter_name, key->text);
        if (hidden >= 0 && map_get(map_get(experiment->root, "parameters"), key->text))
            return refuse(
                error, key->place,
                "'%s' cannot name a variable: it clashes with a parameter that is given too",
                key->text);
        if (hidden >= 0)
            schema->parameters[hidden].name = "";
        schema->parameters[schema->parameter_count++] = (Parameter){
            .name = key->text, .long_name = key->text, .least = -INFINITY, .most = INFINITY};
    }
    return true;
}
