#include "experiment/read/obstacles.h"

#include "experiment/read/ground.h"
#include "experiment/read/materials.h"
#include "experiment/read/mesh_file.h"
#include "experiment/read/moves.h"
#include "experiment/read/namesakes.h"
#include "experiment/read/repeat.h"

#include <string.h>
#include <strings.h>

static const LayoutKey OBSTACLE_KEYS[] = {
    {"name", "A plain word. It gives the obstacle results of its own, such as NAME_force_z. Those "
             "that share one count as one, with the position of the first. "
             "With record: {pressure: NAME}, the stress on its patches is kept too."},
    {"kind", "Needed: plane, box, sphere, post, profile, heightmap, revolved or mesh. A plane is "
             "endless, faces +z "
             "and is solid behind."},
    {"position",
     "[x, y] or [x, y, z] of a point on a plane, the centre of a box, sphere or heightmap, the "
     "foot of a post, or the zero of a profile, a revolved wall or a mesh. By default the origin."},
    {"size", "A box needs its three edges, as [x, y, z], and a heightmap its two, as [x, y], "
             "unless its file gives them."},
    {"points", "Of a profile: [[x, z], ...]. A smooth curve through them is the ground at every y. "
               "Of a revolved wall: up to 1000 of [r, z], joined by straight lines and turned "
               "about its own z axis."},
    {"file",
     "A table of a profile's x and z, or a heightmap's grid of heights, with rows from -y "
     "to +y and columns from -x to +x. A heightmap also reads an ESRI ASCII grid, and a "
     "regular list of x, y, z. Of a mesh, it is an STL or OBJ file. It is kept in the results."},
    {"format", "Of a heightmap's file: grid, esri or xyz. By default the file shows which."},
    {"unit", "Of the bare numbers in points or file, such as mm. By default m."},
    {"pivot", "Of a mesh: [x, y, z] of the point in its file that is put at its position and "
              "turned about, or centre for the middle of its box. By default the file's origin."},
    {"up", "Of a mesh: y if its file was drawn with y upward. By default z."},
    {"repeat", "{count: N, step: [x, y, z]} makes a row of it, and a list of up to 4 of those a "
               "grid. A world can have 10000 obstacles in all."},
    {"radius", "A sphere or a post needs one."},
    {"height", "Of a post, which is an upright cylinder. By default it is endless."},
    {"normal", "[x, y, z] of the direction that +z is turned to. Or give axis and angle."},
    {"axis", "[x, y, z] of the direction that the obstacle is turned about."},
    {"angle", "The right-handed turn about that axis."},
    {"velocity", "[x, y, z], at which it moves. It carries what touches it."},
    {"angular_velocity", "[x, y, z], at which it turns about its position, as in [0, 30 rpm, 0]."},
    {"motion",
     "{shift: [x, y, z]}, or {turn: ANGLE, about: [x, y, z]}, as formulas of time, which counts "
     "from starts. Or {file: NAME}, a table of time and any of x, y, z and turn, which is kept in "
     "the results. In a list of up to 8, each carries the ones before it."},
    {"stays", "true if it keeps its place while its surface moves so, as a conveyor belt does. By "
              "default false."},
    {"starts", "When that motion begins: a time, or settled, which is when the grains first come "
               "to rest. By default at once."},
    {"stops",
     "When its motion ends: a time since the start of the world, or settled. By default never."},
    {"vanishes", "When it goes: a time, or settled. By default never."},
    {"slides",
     "[x, y, z] of a direction along which it is free from starts, under gravity, its "
     "contacts and its force. It needs a name and a mass, and gets the result NAME_travel."},
    {"mass", "Of an obstacle that slides."},
    {"force",
     "[x, y, z], which pushes an obstacle that slides. Only the part along its direction counts."},
    {"top_speed", "The most speed that its force and weight give an obstacle that slides, as in a "
                  "press. By default there is no limit, so a lid that starts high lands hard."},
    {"only_if",
     "A parameter or a variable. The obstacle is there only where that has a value, and not 0."},
    {"unless", "The opposite of only_if."},
    {"material", "The name of one of the materials."},
    {"coefficient", "The lever arm f on this obstacle. By default the parameter. Or give crr."},
    {"crr", "Its f/r, with the radius of whichever body touches it. By default the parameter."},
    {"spin_coefficient", "The lever arm that brakes spin on it. By default the parameter."},
    {"friction", "Its sliding friction. By default the parameter."},
    {"restitution", "The rebound from it. By default the parameter."},
    {"cohesion", "The force that it takes to pull a body off it. By default none."},
    {"bond_number", "In place of cohesion: that force over the weight of a mean grain."},
};

const LayoutKey *obstacle_key_at(int index) {
    return index < COUNT_OF(OBSTACLE_KEYS) ? &OBSTACLE_KEYS[index] : NULL;
}

static const ParameterId *const OF_OBSTACLE = PARAMETER_LIST(
    PARAMETER_coefficient, PARAMETER_crr, PARAMETER_spin_coefficient, PARAMETER_friction,
    PARAMETER_restitution, PARAMETER_cohesion, PARAMETER_bond_number);

static DEFINE_NAMES(extent_key, "size", "points", "file", "format", "unit", "radius", "height",
                    "pivot", "up")

static bool read_turn(Experiment *experiment, const Node *node, ObstacleLayout *obstacle,
                      Error *error) {
    const Node *normal = map_get(node, "normal");
    const Node *axis = map_get(node, "axis"), *angle = map_get(node, "angle");
    if (!axis != !angle || (normal && axis))
        return refuse(error, node->place, "turn an obstacle by 'axis' and 'angle', or by 'normal'");
    if ((normal || axis) && layout_is_ground(obstacle))
        return refuse(error, node->place,
                      "a %s cannot be turned; the parameter incline tilts the whole scene",
                      obstacle->kind->name);
    obstacle->is_turned_by_normal = normal;
    Parameter turn = amount_role("angle", ANGLE, -FARTHEST_PLACE);
    return read_direction(experiment, normal ? normal : axis, normal ? "normal" : "axis",
                          obstacle->direction, error) &&
           read_amount(experiment, angle, &turn, &obstacle->angle, error);
}

static bool check_extent(const Node *node, const ObstacleKind *kind, Error *error) {
    for (int i = 0; extent_key(i); i++) {
        const char *key = extent_key(i);
        const Node *given = map_get(node, key);
        if (given && !obstacle_kind_takes(kind, key))
            return refuse(
                error, given->place, "a %s %shas no %s%s", kind->name,
                kind->is_endless ? "is endless and " : "", key,
                strcmp(key, "pivot") == 0
                    ? "; put its position at the hinge, and shift it from there in its motion"
                : kind->is_endless ? "; use a box"
                                   : "");
        if (!given && strstr(kind->needs, key))
            return refuse(error, node->place, "a %s needs %s'%s'", kind->name,
                          strcmp(key, "points") == 0 ? "" : "a ", key);
    }
    return true;
}

static bool read_extent(Experiment *experiment, const Node *node, ObstacleLayout *obstacle,
                        Error *error) {
    const ObstacleKind *kind = obstacle->kind;
    const Node *size = map_get(node, "size");
    bool is_flat = kind == &OBSTACLE_HEIGHTMAP;
    if (!check_extent(node, kind, error))
        return false;
    if (is_flat && size && (size->kind != NODE_LIST || size->count != 2))
        return refuse(error, size->place, "the size of a heightmap must be two values, as [x, y]");
    obstacle->height = amount_of(obstacle_kind_takes(kind, "height") ? INFINITY : 0);
    return read_vector(experiment, size, amount_role("size", LENGTH, SHORTEST_LENGTH),
                       is_flat ? 2 : 3, obstacle->size, error) &&
           read_size(experiment, map_get(node, "radius"), "radius", &obstacle->radius, error) &&
           read_size(experiment, map_get(node, "height"), "height", &obstacle->height, error);
}

/* `unit` is for bare numbers. A variable has its own. */
static bool read_corner(Experiment *experiment, const Node *node, double unit, Amount corner[2],
                        Error *error) {
    if (node->kind != NODE_LIST || node->count != 2)
        return refuse(error, node->place, "a point must be two values, as [r, z]");
    for (int i = 0; i < 2; i++) {
        const Node *part = node->items[i];
        Parameter role =
            amount_role(i ? "a point's z" : "a point's r", LENGTH,
                        i == 0 && names_something(experiment, part) ? 0 : -FARTHEST_PLACE);
        if (!read_scaled_amount(experiment, part, &role, unit, &corner[i], error))
            return false;
    }
    return !(amount_number(corner[0]) < 0) ||
           refuse(error, node->place,
                  "the profile crosses its axis: r is %.60s here, but it is the distance from the "
                  "axis; give one side only",
                  node->items[0]->text);
}

static bool read_corners(Experiment *experiment, const Node *node, ObstacleLayout *obstacle,
                         Error *error) {
    const Node *list = map_get(node, "points");
    double unit;
    if (list->kind != NODE_LIST || list->count < 2)
        return refuse(error, list->place, "points must list two or more, as [[r, z], [r, z]]");
    if (!check_list(list, "points", MOST_CORNERS, error) || !read_length_unit(node, &unit, error))
        return false;
    obstacle->corner_count = list->count;
    obstacle->corners = ARENA_NEW(&experiment->arena, Amount, 2 * (size_t)list->count);
    for (size_t i = 0; i < (size_t)list->count; i++)
        if (!read_corner(experiment, list->items[i], isnan(unit) ? 1 : unit,
                         &obstacle->corners[2 * i], error))
            return false;
    return true;
}

static bool read_cue(Experiment *experiment, const Node *map, const char *key, CueLayout *cue,
                     Error *error) {
    const Node *node = map_get(map, key);
    if (!node)
        return true;
    if (node->kind == NODE_SCALAR && strcasecmp(node->text, "settled") == 0) {
        cue->cue.kind = CUE_SETTLED;
        return map_get(experiment->root, "grains") ||
               refuse(error, node->place,
                      "%s: settled is when the grains first come to rest, but the scene has no "
                      "grains; give a time",
                      key);
    }
    cue->cue.kind = CUE_TIME;
    Parameter role = {.name = key, .dimension = TIME, .most = INFINITY};
    if (read_amount(experiment, node, &role, &cue->time, error))
        return true;
    error_append(error, " (it takes a time, or the word settled)");
    return false;
}

static bool read_motion(Experiment *experiment, const Node *node, ObstacleLayout *obstacle,
                        Error *error) {
    const Node *velocity = map_get(node, "velocity"), *turning = map_get(node, "angular_velocity");
    const Node *starts = map_get(node, "starts"), *stops = map_get(node, "stops");
    const Node *motion = map_get(node, "motion");
    bool moves = velocity || turning || motion || obstacle->slider.is_given;
    if (stops && !moves)
        return refuse(error, stops->place,
                      "'stops' is when a motion ends, but this obstacle has no velocity, "
                      "angular_velocity or motion");
    if (starts && !moves)
        return refuse(error, starts->place,
                      "'starts' is when an obstacle begins to move, but this one has no velocity, "
                      "angular_velocity or motion");
    return read_vector(experiment, velocity, amount_role("velocity", SPEED, -FARTHEST_PLACE), 3,
                       obstacle->velocity, error) &&
           read_vector(experiment, turning,
                       amount_role("angular_velocity", ANGULAR_SPEED, -FARTHEST_PLACE), 3,
                       obstacle->angular_velocity, error) &&
           read_truth(map_get(node, "stays"), "stays", &obstacle->stays, error) &&
           read_cue(experiment, node, "starts", &obstacle->starts, error) &&
           read_cue(experiment, node, "stops", &obstacle->stops, error) &&
           read_moves(experiment, motion, obstacle, error) &&
           read_cue(experiment, node, "vanishes", &obstacle->vanishes, error);
}

static DEFINE_NAMES(slider_key, "mass", "force", "top_speed")

static bool read_slider(Experiment *experiment, const Node *node, SliderLayout *slider,
                        Error *error) {
    const Node *slides = map_get(node, "slides");
    for (int i = 0; !slides && slider_key(i); i++)
        if (map_get(node, slider_key(i)))
            return refuse(
                error, map_get(node, slider_key(i))->place,
                "'%s' is for an obstacle that slides; give its direction, as slides: [0, 0, 1]",
                slider_key(i));
    if (!slides)
        return true;
    bool stays = false;
    if (!read_truth(map_get(node, "stays"), "stays", &stays, error))
        return false;
    if (stays)
        return refuse(error, slides->place, "an obstacle that stays in its place cannot slide");
    if (map_get(node, "motion"))
        return refuse(error, slides->place,
                      "an obstacle that slides takes a steady velocity or angular_velocity, but no "
                      "motion; give that to the obstacles it presses against");
    *slider = (SliderLayout){.is_given = true, .top_speed = amount_of(INFINITY)};
    Parameter speed = amount_role("top_speed", SPEED, SHORTEST_LENGTH);
    Parameter mass = amount_role("mass", MASS, PARAMETERS[PARAMETER_mass].least);
    return expect_key(node, "an obstacle that slides", "name", error) &&
           expect_key(node, "an obstacle that slides", "mass", error) &&
           read_direction(experiment, slides, "slides", slider->direction, error) &&
           read_amount(experiment, map_get(node, "mass"), &mass, &slider->mass, error) &&
           read_vector(experiment, map_get(node, "force"),
                       amount_role("force", FORCE, -FARTHEST_PLACE), 3, slider->force, error) &&
           read_amount(experiment, map_get(node, "top_speed"), &speed, &slider->top_speed, error);
}

static bool read_name(Experiment *experiment, const Node *node, ObstacleLayout *obstacle,
                      Error *error) {
    Layout *layout = &experiment->layout;
    if (!read_text(map_get(node, "name"), "name", &obstacle->name, error))
        return false;
    if (!obstacle->name || layout_gauge(layout, obstacle->name) != NO_GAUGE)
        return true;
    Layout alone = {
        .gauge_count = 1, .gauge_names = &obstacle->name, .gauge_places = &obstacle->place};
    int count = layout->gauge_count;
    (void)ARENA_PUSH(&experiment->arena, layout->gauge_places, count, obstacle->place);
    (void)ARENA_PUSH(&experiment->arena, layout->gauge_names, layout->gauge_count, obstacle->name);
    return check_subject_name(experiment, &alone, &(ResultColumns){0}, error);
}

static bool read_obstacle(Experiment *experiment, const Node *node, ObstacleLayout *obstacle,
                          Error *error) {
    *obstacle = (ObstacleLayout){.place = node->place, .direction[2] = amount_of(1)};
    int kind = 0;
    if (!expect_map(node, "an obstacle", NAMES_OF(OBSTACLE_KEYS, COUNT_OF(OBSTACLE_KEYS)), error) ||
        !expect_key(node, "an obstacle", "kind", error) ||
        !read_choice(map_get(node, "kind"), "obstacle kind", NAMES(obstacle_kind_name), &kind,
                     error))
        return false;
    obstacle->kind = obstacle_kind_at(kind);
    return read_name(experiment, node, obstacle, error) &&
           read_vector(experiment, map_get(node, "position"),
                       amount_role("position", LENGTH, -FARTHEST_PLACE), 2, obstacle->position,
                       error) &&
           read_extent(experiment, node, obstacle, error) &&
           (obstacle->kind == &OBSTACLE_REVOLVED ? read_corners
            : obstacle->kind == &OBSTACLE_MESH   ? read_mesh
                                               : read_ground)(experiment, node, obstacle, error) &&
           read_repeat(experiment, map_get(node, "repeat"), obstacle, error) &&
           read_turn(experiment, node, obstacle, error) &&
           read_slider(experiment, node, &obstacle->slider, error) &&
           read_motion(experiment, node, obstacle, error) &&
           read_substance(&experiment->layout, node, &obstacle->substance, error) &&
           read_local_values(experiment, node, OF_OBSTACLE, &obstacle->values, error) &&
           read_condition(experiment, map_get(node, "only_if"), "only_if", &obstacle->only_if,
                          error) &&
           read_condition(experiment, map_get(node, "unless"), "unless", &obstacle->unless, error);
}

bool read_obstacles(Experiment *experiment, const Node *list, Error *error) {
    if (list->kind != NODE_LIST || list->count == 0)
        return refuse(error, list->place,
                      "obstacles must be a list, and not empty; for a floor, write obstacles: "
                      "[{kind: plane}]");
    if (!check_list(list, "obstacles", MOST_OBSTACLES, error))
        return false;
    Layout *layout = &experiment->layout;
    layout->obstacle_count = list->count;
    layout->obstacles = ARENA_NEW(&experiment->arena, ObstacleLayout, (size_t)list->count);
    for (int i = 0; i < list->count; i++) {
        int first = experiment->use_count;
        if (!read_obstacle(experiment, list->items[i], &layout->obstacles[i], error))
            return false;
        for (int use = first; use < experiment->use_count; use++)
            experiment->uses[use].obstacle = &layout->obstacles[i];
    }
    return true;
}
