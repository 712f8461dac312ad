#include "experiment/read/solve.h"

#include "experiment/read/chance.h"
#include "experiment/read/formulas.h"
#include "experiment/read/namesakes.h"
#include "experiment/read/unknowns.h"

static DEFINE_NAMES(solve_key, "for", "until", "tolerance")
static DEFINE_NAMES(solve_status_name, "solved", "out_of_bounds", "not_converged")
static DEFINE_NAMES(ambiguity_name, "unique", "no_effect", "dependent", "separate")
static DEFINE_NAMES(truth_name, "false", "true")
static DEFINE_NAMES(ending_name, "stopped", "moving", "left")

static const double USUAL_TOLERANCE = 1e-4;

static const ResultColumn COLUMNS[] = {
    {.name = "solve_runs", DIMENSIONLESS, "worlds tried", "In solving this point.", COLUMN_COUNT},
    {.name = "solve_status",
     DIMENSIONLESS,
     "outcome of solving",
     "0 solved, 1 out_of_bounds, 2 not_converged.",
     COLUMN_FLAG,
     solve_status_name},
    {.name = "solve_not_unique",
     DIMENSIONLESS,
     "why the answer is not unique",
     "0 unique, 1 no_effect, 2 dependent, 3 separate.",
     COLUMN_FLAG,
     ambiguity_name},
    {.name = "solve_blanks",
     DIMENSIONLESS,
     "worlds tried that lacked a target",
     "As a jam lacks a rate.",
     COLUMN_COUNT},
};

static bool read_wanted(Experiment *experiment, const ResultColumn *column, const Node *node,
                        Amount *wanted, Error *error) {
    Parameter role = {
        .name = column->name, .dimension = column->dimension, .least = -INFINITY, .most = INFINITY};
    return read_amount(experiment, node, &role, wanted, error);
}

bool link_solve_targets(Experiment *experiment, Error *error) {
    const Node *until = map_get(map_get(experiment->root, "solve"), "until");
    for (int i = 0; until && until->kind == NODE_MAP && i < until->count; i += 2) {
        if (!names_something(experiment, until->items[i + 1]))
            continue;
        ResultColumns results = scene_columns(experiment->scene, &experiment->arena);
        int result = 0;
        Amount wanted;
        if (map_get(map_get(experiment->root, "outcomes"), until->items[i]->text))
            continue; /* its dimension is not known yet */
        if (!read_choice(until->items[i], "result", column_names(&results), &result, error) ||
            (results.items[result].type == COLUMN_REAL &&
             !read_wanted(experiment, &results.items[result], until->items[i + 1], &wanted, error)))
            return false;
    }
    return true;
}

bool read_solve_unknowns(Experiment *experiment, Error *error) {
    const Node *node = map_get(experiment->root, "solve");
    Solve *solve = &experiment->solve;
    if (node_is_blank(node))
        return true;
    solve->tolerance = USUAL_TOLERANCE;
    Unknowns unknowns;
    if (!expect_map(node, "solve", NAMES(solve_key), error) ||
        !expect_key(node, "solve", "for", error) || !expect_key(node, "solve", "until", error) ||
        !read_positive(map_get(node, "tolerance"), "tolerance", DIMENSIONLESS, &solve->tolerance,
                       error) ||
        !read_unknowns(experiment, map_get(node, "for"), &unknowns, error))
        return false;
    solve->unknowns = unknowns;
    for (int i = 0; i < unknowns.count; i++) {
        experiment->is_given[unknowns.ids[i]] = true;
        setup_set(&experiment->fixed, unknowns.ids[i], unknown_at(&unknowns, i, 0.5));
    }
    return true;
}

static bool follows_from_unknowns(const Experiment *experiment, ParameterId id) {
    bool is_unknown[MOST_PARAMETERS] = {false};
    for (int i = 0; i < experiment->solve.unknowns.count; i++)
        is_unknown[experiment->solve.unknowns.ids[i]] = true;
    return experiment_follows(experiment, id, is_unknown);
}

static bool is_of_region(const Experiment *experiment, const ResultColumn *column) {
    for (int i = 0; i < OBSERVER_REGION.column_count && experiment->layout.region_count > 0; i++)
        if (column->meaning == OBSERVER_REGION.columns[i].meaning)
            return true;
    return false;
}

static bool read_number(Experiment *experiment, const ResultColumn *column, const Node *value,
                        Amount *wanted, Error *error) {
    if (!read_wanted(experiment, column, value, wanted, error))
        return false;
    for (const ParameterId *id = amount_sources(*wanted); *id != NO_PARAMETER; id++)
        if (follows_from_unknowns(experiment, *id))
            return refuse(error, value->place, "an unknown cannot be a target too");
    return true;
}

/* -1 unless it is true, false, 1 or 0. */
static int truth_in(const Node *node) {
    double number;
    if (node->kind != NODE_SCALAR)
        return -1;
    if (number_parse(node->text, &number))
        return number == 1 ? 1 : number == 0 ? 0 : -1;
    return name_index(truth_name, node->text);
}

static bool read_truth_target(Experiment *experiment, const ResultColumn *column, const Node *value,
                              Error *error) {
    Solve *solve = &experiment->solve;
    int truth = truth_in(value);
    if (solve->unknowns.count > 1)
        return refuse(error, value->place,
                      "%s is true or false, so it takes one unknown; sweep the others",
                      column->name);
    if (truth < 0)
        return read_number(experiment, column, value, &solve->wanted[0], error) &&
               take_repeats_for_chance(experiment, column->name, value->place, error);
    if (scene_has_grains(experiment->scene))
        return refuse(error, value->place,
                      "with grains, %s is a matter of chance; give a probability, such as 5 %%",
                      column->name);
    solve->wanted[0] = amount_of(truth);
    solve->is_boundary = true;
    return true;
}

static bool read_target(Experiment *experiment, const Node *key, const Node *value, int number,
                        Error *error) {
    const ResultColumns *results = &experiment->schema.results;
    Solve *solve = &experiment->solve;
    if (!read_choice(key, "result", column_names(results), &solve->targets[number], error))
        return false;
    const ResultColumn *column = &results->items[solve->targets[number]];
    Amount *wanted = &solve->wanted[number];
    if (column->is_truth)
        return read_truth_target(experiment, column, value, error);
    if (column->type == COLUMN_REAL)
        return read_number(experiment, column, value, wanted, error);
    bool is_status = solve->targets[number] == solve->status;
    if (!is_status && (!is_of_region(experiment, column) || scene_has_grains(experiment->scene)))
        return refuse(error, key->place, "%s cannot be a target, since it does not change smoothly",
                      column->name);
    if (solve->unknowns.count > 1)
        return refuse(error, key->place, "a boundary of %s takes one unknown; sweep the others",
                      column->name);
    int choice = 0;
    int64_t count = 0;
    solve->is_boundary =
        column->flags ? read_choice(value, column->name,
                                    NAMES(is_status ? ending_name : column->flags), &choice, error)
                      : read_whole(value, column->name, 0, MOST_BODIES, &count, error);
    if (is_status)
        choice = name_index(status_name, ending_name(choice));
    *wanted = amount_of((double)(count + choice));
    return solve->is_boundary;
}

/* Returns its position. If its name is taken it has none, and is not stored. */
static int add_column(Experiment *experiment, ResultColumn column) {
    if (name_is_taken(&experiment->schema, column.name))
        column.name = "";
    columns_add(&experiment->arena, &experiment->schema.results, &column, 1, NULL);
    return experiment->schema.results.count - 1;
}

static void add_solved(Experiment *experiment, ParameterId id) {
    const Parameter *parameter = &experiment->schema.parameters[id];
    experiment->schema.is_stored[id] = false;
    experiment->solve.solved[experiment->solve.solved_count++] = id;
    int namesake = schema_result(&experiment->schema, parameter->name);
    if (namesake >= 0)
        experiment->schema.results.items[namesake].name = "";
    ResultColumn column = {.name = parameter->name, parameter->dimension, parameter->long_name, ""};
    columns_add(&experiment->arena, &experiment->schema.results, &column, 1, NULL);
}

static int add_pair(Experiment *experiment, ResultColumn of, const char *lower, const char *upper) {
    const char *const words[] = {lower, upper};
    for (int i = 0; i < 2; i++)
        add_column(
            experiment,
            (ResultColumn){.name = arena_format(&experiment->arena, "%s_%s", of.name, words[i]),
                           of.dimension,
                           arena_format(&experiment->arena, "%s, %s", of.long_name, words[i]),
                           ""});
    return experiment->schema.results.count - 2;
}

static void add_columns(Experiment *experiment) {
    Solve *solve = &experiment->solve;
    const ResultColumns *results = &experiment->schema.results;
    solve->first_solved = results->count;
    for (int i = 0; i < solve->unknowns.count; i++)
        add_solved(experiment, solve->unknowns.ids[i]);
    for (ParameterId id = 0; id < experiment->schema.parameter_count; id++)
        if (experiment->schema.is_stored[id] && follows_from_unknowns(experiment, id))
            add_solved(experiment, id);
    if (solve->is_noisy)
        solve->interval = add_pair(experiment, results->items[solve->first_solved], "low", "high");
    solve->runs = add_column(experiment, COLUMNS[0]);
    solve->outcome = add_column(experiment, COLUMNS[1]);
    solve->why_moving = schema_result(&experiment->schema, "why_moving");
    ResultColumn hindrance = results->items[solve->why_moving];
    hindrance.name = "solve_why_moving";
    hindrance.long_name = "why the last moving world of the search did not stop";
    solve->hindrance = add_column(experiment, hindrance);
    solve->jump = -1;
    if (solve->unknowns.count == 1 && !solve->is_noisy && !solve->is_boundary)
        solve->jump =
            add_column(experiment, (ResultColumn){.name = "solve_jump",
                                                  results->items[solve->first_solved].dimension,
                                                  "where the result jumps past its target",
                                                  ""});
    solve->first_reach = results->count;
    for (int i = 0; i < solve->unknowns.count && !solve->is_boundary; i++)
        add_pair(experiment, results->items[solve->targets[i]], "least", "most");
}

static void add_doubts(Experiment *experiment) {
    Solve *solve = &experiment->solve;
    Arena *arena = &experiment->arena;
    solve->ambiguity = add_column(experiment, COLUMNS[2]);
    for (int i = 0; i < solve->unknowns.count; i++) {
        ResultColumn other = experiment->schema.results.items[solve->first_solved + i];
        other.name = arena_format(arena, "%s_other", other.name);
        other.long_name = arena_format(arena, "%s, in another answer", other.long_name);
        solve->others[i] = add_column(experiment, other);
    }
    if (solve->repeats > 0)
        solve->other_interval =
            add_pair(experiment, experiment->schema.results.items[solve->others[0]], "low", "high");
    solve->blanks = add_column(experiment, COLUMNS[3]);
}

bool read_solve_targets(Experiment *experiment, Error *error) {
    Solve *solve = &experiment->solve;
    const Schema *schema = &experiment->schema;
    int count = solve->unknowns.count;
    if (count == 0)
        return true;
    const Node *until = map_get(map_get(experiment->root, "solve"), "until");
    if (until->kind != NODE_MAP || until->count != 2 * count)
        return refuse(error, until->place,
                      "'until' needs as many targets as there are unknowns (%d), such as "
                      "{stop_distance: 2 m}",
                      count);
    solve->status = schema_result(schema, "status");
    for (int i = 0; i < count; i++)
        if (!read_target(experiment, until->items[2 * (size_t)i], until->items[2 * i + 1], i,
                         error))
            return false;
    solve->is_noisy =
        solve->repeats > 0 || (scene_has_grains(experiment->scene) && !solve->is_boundary);
    if (solve->is_noisy && count > 1)
        return refuse(
            error, until->place,
            "the results of grains scatter, so solve for one unknown, and sweep the others");
    add_columns(experiment);
    add_doubts(experiment);
    return true;
}
