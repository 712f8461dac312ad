#include "experiment/load.h"

#include "base/files.h"
#include "document/json.h"
#include "experiment/default_mass.h"
#include "experiment/migration.h"
#include "experiment/pitfalls.h"
#include "experiment/read/clumps.h"
#include "experiment/read/ending.h"
#include "experiment/read/figures.h"
#include "experiment/read/fit.h"
#include "experiment/read/formulas.h"
#include "experiment/read/layout.h"
#include "experiment/read/mixed_units.h"
#include "experiment/read/namesakes.h"
#include "experiment/read/outcomes.h"
#include "experiment/read/overrides.h"
#include "experiment/read/parameters.h"
#include "experiment/read/record.h"
#include "experiment/read/solve.h"
#include "experiment/read/statistics.h"
#include "experiment/read/support.h"
#include "experiment/read/variables.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name, *bytes;
    size_t size;
    const char *overrides;
    const Node *lender; /* the root of a file whose outcomes and summary are added; or NULL */
} Source;

static bool check_sections(const Node *root, Error *error) {
    if (node_is_blank(root))
        return refuse(error, root->place,
                      "the experiment is empty; `rollsweep new NAME` starts one");
    for (int i = 0; root->kind == NODE_MAP && i < root->count; i += 2)
        if (name_index(parameter_name, root->items[i]->text) >= 0)
            return refuse(error, root->items[i]->place,
                          "'%s' belongs under 'parameters:', indented", root->items[i]->text);
    return expect_map(root, "the experiment", NAMES(section_name), error);
}

/* `solver` is a parameter, but may also stand beside the sections. */
static bool move_solver(Arena *arena, Node *root, Error *error) {
    Node *parameters;
    int position = root->kind == NODE_MAP ? map_find(root, "solver") : -1;
    if (position < 0)
        return true;
    Node *value = root->items[position + 1];
    node_remove(root, position, 2);
    if (!open_section(arena, root, "parameters", value->place, &parameters, error))
        return false;
    if (map_get(parameters, "solver"))
        return refuse(error, value->place, "solver is also under 'parameters'; give it once");
    map_put(arena, parameters, "solver", value);
    return true;
}

static bool read_heading(Experiment *experiment, Error *error) {
    const Node *title = map_get(experiment->root, "title");
    int scene = 0;
    experiment->title = "";
    if (!node_is_blank(title) && !read_text(title, "title", &experiment->title, error))
        return false;
    if (!read_choice(map_get(experiment->root, "scene"), "scene", NAMES(scene_name), &scene, error))
        return false;
    experiment->scene = ARENA_NEW(&experiment->arena, Scene, 1);
    *experiment->scene = *scene_at(scene);
    return true;
}

static bool complete_schema(Experiment *experiment, Error *error) {
    Schema *schema = &experiment->schema;
    for (ParameterId id = 0; id < schema->parameter_count; id++) {
        bool has_value = experiment->is_given[id] || !isnan(experiment->fixed.values[id]) ||
                         experiment_derives(experiment, id);
        schema->is_stored[id] =
            has_value && *schema->parameters[id].name && scene_uses(experiment->scene, id) &&
            powers_dimension(experiment->variables[id].powers) != DIMENSION_COUNT;
    }
    /* The step that each world takes is then a result. */
    schema->is_stored[PARAMETER_timestep] &= !experiment_chooses_steps(experiment);
    declare_ending(experiment);
    schema->results = scene_columns(experiment->scene, &experiment->arena);
    if (!settle_namesakes(experiment, error) || !read_outcomes(experiment, error) ||
        !read_ending(experiment, error) || !read_solve_targets(experiment, error))
        return false;
    schema->measured_count = schema->results.count;
    schema->measured = schema->results.items;
    schema->sources = ARENA_NEW(&experiment->arena, int, (size_t)schema->results.count);
    schema->results = (ResultColumns){0};
    for (int i = 0; i < schema->measured_count; i++) {
        ParameterId namesake = schema_parameter(schema, schema->measured[i].name);
        if (!*schema->measured[i].name || (namesake >= 0 && schema->is_stored[namesake]))
            continue; /* it has given way to a namesake */
        schema->sources[schema->results.count] = i;
        columns_add(&experiment->arena, &schema->results, &schema->measured[i], 1, NULL);
    }
    if (experiment->stored && !migrate_schema(experiment, error))
        return false;
    schema->status = schema_result(schema, "status");
    return schema->status >= 0 || refuse_file(error, "resolved", "it lists no status");
}

static bool read_scene(Experiment *experiment, Error *error) {
    if (!declare_variables(experiment, error) || !type_variables(experiment, error) ||
        !read_layout(experiment, error))
        return false;
    experiment->scene = scene_open(experiment->scene, &experiment->layout, &experiment->arena);
    return true;
}

/* It is read as any experiment is, and what it gives becomes the scene's defaults. */
static const SceneFile *read_scene_file(const Scene *kind, Arena *arena) {
    Experiment *own = ARENA_NEW(arena, Experiment, 1);
    *own = (Experiment){.arena = *arena, .is_built_in = true};
    Error error;
    if (!document_parse(&own->arena, kind->file, strlen(kind->file), (Place){kind->name, 1},
                        &own->root, NULL, &error) ||
        !read_heading(own, &error) || !read_scene(own, &error) || !read_parameters(own, &error))
        abort(); /* a fault in the program's own text, which any test of the scene meets */
    *arena = own->arena;
    SceneFile *file = ARENA_NEW(arena, SceneFile, 1);
    file->layout = own->layout;
    for (ParameterId id = 0; id < own->schema.parameter_count; id++) {
        struct LocalValue value = {
            id, experiment_links(own, id) ? own->links[id] : amount_of(own->fixed.values[id])};
        if (own->is_given[id])
            (void)ARENA_PUSH(arena, file->defaults.items, file->defaults.count, value);
    }
    return file;
}

Scene *scene_open(const Scene *kind, const Layout *layout, Arena *arena) {
    return scene_create(kind, layout, kind->file ? read_scene_file(kind, arena) : NULL, arena);
}

/* A mesh in the wrong unit mostly shows as a body or a fill that does not fit. */
static bool check_placing(Experiment *experiment, Error *error) {
    if (check_layout(experiment, error))
        return true;
    const char *hint = pitfall_of_mesh_unit(experiment, &experiment->arena);
    if (hint)
        error_append(error, "; note that %s", hint);
    return false;
}

static bool read_worlds(Experiment *experiment, Error *error) {
    if (!read_scene(experiment, error) ||
        (experiment->stored && !migrate_defaults(experiment, error)) ||
        !link_solve_targets(experiment, error) || !read_sample(experiment, error) ||
        !read_parameters(experiment, error) || !read_solve_unknowns(experiment, error) ||
        !complete_schema(experiment, error) || !check_variables_are_used(experiment, error))
        return false;
    if (experiment->drawn_count > 0)
        sampling_prepare(&experiment->sampling, experiment->drawn_count);
    if (experiment_is_sampled(experiment))
        sampling_prepare(&experiment->sampling,
                         experiment->axis_count * (experiment->statistics.sobol.is_wanted ? 2 : 1));
    experiment_find_link_ends(experiment);
    note_mixed_units(experiment);
    experiment->is_layout_checked = true;
    return check_support(experiment, error) && check_clumps(experiment, error) &&
           (experiment->stored || check_placing(experiment, error));
}

static bool parse(Experiment *experiment, Source source, Error *error);

static bool is_valid_as_written(const Experiment *experiment) {
    Experiment written = {.attachments.folder = experiment->attachments.folder};
    Error ignored;
    Source source = {"", experiment->text, strlen(experiment->text), .overrides = ""};
    bool valid = experiment->stored || parse(&written, source, &ignored);
    experiment_free(&written);
    return valid;
}

static bool parse(Experiment *experiment, Source source, Error *error) {
    Arena *arena = &experiment->arena;
    Place origin = {arena_format(arena, "%s", source.name), 1};
    experiment->overrides = arena_format(arena, "%s", source.overrides);
    if (!document_parse(arena, source.bytes, source.size, origin, &experiment->root,
                        &experiment->text, error) ||
        !check_formulas_are_whole(experiment->root, error) ||
        !move_solver(arena, experiment->root, error) || !check_sections(experiment->root, error) ||
        !apply_overrides(experiment, error) || !borrow_outcomes(experiment, source.lender, error) ||
        !read_heading(experiment, error) || !read_worlds(experiment, error) ||
        !read_statistics(experiment, error) || !read_record(experiment, error) ||
        !read_fit(experiment, error))
        return false;
    if (experiment->stored)
        migrate_held_axes(experiment);

    /* An override may take away an axis that a figure needs. That costs the figure, not the run. */
    Node *figures = map_get(experiment->root, "figures");
    if (read_figures(experiment, figures, false, error))
        return true;
    return *source.overrides && figures->place.line > 0 && is_valid_as_written(experiment) &&
           read_figures(experiment, figures, true, error);
}

bool experiment_parse(Experiment *experiment, const char *source, const char *bytes, size_t size,
                      const char *overrides, Error *error) {
    *experiment = (Experiment){.attachments.folder = "."};
    return parse(experiment, (Source){source, bytes, size, .overrides = overrides}, error) &&
           check_default_mass(experiment, error);
}

bool experiment_load(Experiment *experiment, const char *path, const char *overrides,
                     Error *error) {
    return experiment_load_for_fit(experiment, path, overrides, error) &&
           check_default_mass(experiment, error);
}

bool experiment_load_for_fit(Experiment *experiment, const char *path, const char *overrides,
                             Error *error) {
    *experiment = (Experiment){0};
    experiment->attachments.folder = attachments_folder(&experiment->arena, path);
    Source source = {.name = path, .overrides = overrides};
    return file_read(&experiment->arena, path, DOCUMENT_MOST_BYTES, &source.bytes, &source.size,
                     error) &&
           parse(experiment, source, error);
}

static bool restore(Experiment *experiment, Source source, const char *resolved,
                    const Attachments *stored, Error *error) {
    json_t *json = experiment->stored = json_loads(resolved, 0, NULL);
    bool parsed = json_is_object(json) ? migrate_sources(experiment, stored, error) &&
                                             parse(experiment, source, error)
                                       : refuse_file(error, "resolved", "it is not JSON");
    experiment->stored = NULL;
    json_decref(json);
    return parsed;
}

bool experiment_restore(Experiment *experiment, const char *config, const char *overrides,
                        const char *resolved, const Attachments *stored, Error *error) {
    *experiment = (Experiment){0};
    return restore(experiment, (Source){"config", config, strlen(config), .overrides = overrides},
                   resolved, stored, error);
}

bool experiment_vary(Experiment *experiment, const Experiment *original, const char *overrides,
                     const Attachments *attached, Error *error) {
    *experiment = (Experiment){.attachments = *attached};
    Source source = {original->root->place.source, original->text, strlen(original->text),
                     .overrides = overrides};
    return parse(experiment, source, error);
}

void experiment_free(Experiment *experiment) {
    arena_free(&experiment->arena);
}

/* A pipe can be read only once, but a command borrows the outcomes and then the figures. */
static bool read_lender_text(const char *path, const char **bytes, size_t *size, Error *error) {
    static struct {
        Arena arena;
        const char *path, *bytes;
        size_t size;
    } last;
    if (!last.path || strcmp(last.path, path) != 0) {
        last.path = NULL;
        if (!file_read(&last.arena, path, DOCUMENT_MOST_BYTES, &last.bytes, &last.size, error))
            return false;
        last.path = arena_format(&last.arena, "%s", path);
    }
    *bytes = last.bytes;
    *size = last.size;
    return true;
}

static bool read_lender(Arena *arena, const char *path, Node **root, Error *error) {
    const char *bytes;
    size_t size;
    return read_lender_text(path, &bytes, &size, error) &&
           document_parse(arena, bytes, size, (Place){path, 1}, root, NULL, error) &&
           check_formulas_are_whole(*root, error) && move_solver(arena, *root, error) &&
           check_sections(*root, error);
}

bool experiment_borrow_figures(Experiment *experiment, const char *path, Error *error) {
    Node *root;
    experiment->attachments.folder = attachments_folder(&experiment->arena, path);
    return read_lender(&experiment->arena, path, &root, error) &&
           read_figures(experiment, map_get(root, "figures"), false, error);
}

bool experiment_borrow_outcomes(Experiment *experiment, const Experiment *original,
                                const char *resolved, const Attachments *stored, const char *path,
                                Error *error) {
    *experiment = (Experiment){0};
    Node *root;
    return read_lender(&experiment->arena, path, &root, error) &&
           restore(experiment,
                   (Source){"config", original->text, strlen(original->text), original->overrides,
                            root},
                   resolved, stored, error);
}

const char *experiment_yaml(Experiment *experiment) {
    return experiment->differs_from_text ? document_emit(&experiment->arena, experiment->root)
                                         : experiment->text;
}
