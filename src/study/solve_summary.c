#include "study/solve_summary.h"

#include "experiment/pitfalls.h"

Phrase solve_value_text(double value, Dimension dimension, int digits) {
    Phrase text = {""};
    phrase_append(&text, "%.*g", digits, value);
    if (dimension != DIMENSIONLESS)
        phrase_append(&text, " %s", dimension_unit(dimension));
    return text;
}

Phrase solve_target_text(const Experiment *experiment, int i, double value) {
    const ResultColumn *target = solve_target(experiment, i);
    const Node *typed = map_get(map_get(map_get(experiment->root, "solve"), "until"), target->name);
    ShownUnit unit = shown_unit_or(shown_unit(typed ? typed->text : "", target->dimension),
                                   dimension_unit(target->dimension));
    Phrase text = {""};
    phrase_append(&text, "%.4g%s%s", in_unit(value, unit), *unit.symbol ? " " : "", unit.symbol);
    return text;
}

Phrase solve_interval_text(const Experiment *experiment, double value, double low, double high) {
    const Parameter *unknown = solve_unknown(experiment, 0);
    ShownUnit unit =
        shown_unit_or(experiment_typed_unit(experiment, unknown->name, unknown->dimension),
                      dimension_unit(unknown->dimension));
    const char *space = *unit.symbol ? " " : "";
    double width = in_unit(high, unit) - in_unit(low, unit);
    int decimals = (int)fmin(12, fmax(0, 1 - floor(log10(width))));
    Phrase text = {""};
    phrase_append(&text, "%.*f%s%s (95 %%: %.*f to %.*f%s%s", decimals, in_unit(value, unit), space,
                  unit.symbol, decimals, in_unit(low, unit), decimals, in_unit(high, unit), space,
                  unit.symbol);
    return text;
}

Phrase solve_unknowns_text(const Experiment *experiment, const double *values) {
    Phrase text = {""};
    int digits = experiment->solve.is_noisy ? 3 : 6;
    for (int i = 0; i < experiment->solve.unknowns.count; i++) {
        const Parameter *unknown = solve_unknown(experiment, i);
        phrase_append(&text, "%s%s = %s", i ? ", " : "", unknown->name,
                      solve_value_text(values[i], unknown->dimension, digits).text);
    }
    return text;
}

const char *solved_point_text(const Experiment *experiment, const SolvedPoint *point,
                              Arena *arena) {
    AxisSet axes = ALL_AXES & ~axis_bit(experiment_axis(experiment, PARAMETER_seed));
    return experiment_world_label(experiment, point->world, axes, arena);
}

static bool is_same_point(const Experiment *experiment, int64_t world, int64_t other) {
    Setup a = experiment_setup(experiment, world), b = experiment_setup(experiment, other);
    FOR_EACH_AXIS(axis, experiment)
        if (axis->id != PARAMETER_seed && a.values[axis->id] != b.values[axis->id])
            return false;
    return true;
}

/* NULL if it is not among them, and there is no more room. */
static SolvedPoint *find_point(SolvedPoint *points, int *count, const Experiment *experiment,
                               int64_t world) {
    for (int i = 0; i < *count && experiment_axis(experiment, PARAMETER_seed); i++)
        if (is_same_point(experiment, points[i].world, world))
            return &points[i];
    if (*count == POINTS_SHOWN)
        return NULL;
    SolvedPoint *point = &points[(*count)++];
    *point = (SolvedPoint){.world = world};
    for (int i = 0; i < MOST_UNKNOWNS; i++)
        point->least[i] = point->most[i] = NAN;
    return point;
}

/* 0 in a file that lacks it. */
static int64_t count_in(const Experiment *experiment, const double *results, int position) {
    return (int64_t)fmin(fmax(schema_measured(&experiment->schema, results, position), 0), 1e9);
}

static void add_doubt(SolveSummary *summary, const Experiment *experiment, int64_t world,
                      const double *results) {
    const Solve *solve = &experiment->solve;
    int64_t ambiguity = count_in(experiment, results, solve->ambiguity);
    if (ambiguity == AMBIGUITY_NONE || ambiguity >= AMBIGUITY_COUNT)
        return;
    Doubt *doubt = &summary->doubts[ambiguity];
    if (doubt->count++ > 0)
        return;
    doubt->world = world;
    for (int i = 0; i < solve->unknowns.count; i++) {
        doubt->answer[i] = schema_measured(&experiment->schema, results, solve->first_solved + i);
        doubt->other[i] = schema_measured(&experiment->schema, results, solve->others[i]);
    }
}

static void judge_floor(SolveSummary *summary, const Experiment *experiment, int64_t world,
                        const double *results) {
    Setup answer = experiment_setup_of_results(experiment, world, results);
    if (floor_sets_result(experiment, &answer, solve_target(experiment, 0)) &&
        summary->on_smooth_floor++ == 0)
        summary->first_on_smooth_floor = answer;
}

static void add_to_point(SolvedPoint *point, const Experiment *experiment, const double *results) {
    const Solve *solve = &experiment->solve;
    const Schema *schema = &experiment->schema;
    point->counts[(int)schema_measured(schema, results, solve->outcome)]++;
    for (int i = 0; i < solve->unknowns.count; i++) {
        point->sums[i] += schema_measured(schema, results, solve->first_solved + i);
        point->least[i] =
            fmin(point->least[i], schema_measured(schema, results, solve->first_reach + 2 * i));
        point->most[i] =
            fmax(point->most[i], schema_measured(schema, results, solve->first_reach + 2 * i + 1));
    }
    point->blanks += count_in(experiment, results, solve->blanks);
    point->has_moving |=
        solve->hindrance >= 0 && schema_measured(schema, results, solve->hindrance) > 0;
    point->jump = solve->jump < 0 ? NAN : schema_measured(schema, results, solve->jump);
    for (int i = 0; i < COUNT_OF(point->other) && solve->repeats > 0; i++)
        point->other[i] =
            schema_measured(schema, results, i ? solve->other_interval + i - 1 : solve->others[0]);
    if (solve->is_noisy) {
        point->sum_of_squares += pow(schema_measured(schema, results, solve->first_solved), 2);
        point->low = schema_measured(schema, results, solve->interval);
        point->high = schema_measured(schema, results, solve->interval + 1);
    }
}

void solve_summary_add(SolveSummary *summary, const Experiment *experiment, int64_t world,
                       const double *results) {
    double outcome = schema_measured(&experiment->schema, results, experiment->solve.outcome);
    if (!(outcome >= 0 && outcome < SOLVE_OUTCOMES))
        return;
    summary->counts[(int)outcome]++;
    summary->runs += count_in(experiment, results, experiment->solve.runs);
    int64_t blanks = count_in(experiment, results, experiment->solve.blanks);
    summary->blanks += blanks;
    summary->points_with_blanks += blanks > 0;
    add_doubt(summary, experiment, world, results);
    if (outcome == SOLVE_SOLVED && experiment->solve.is_noisy)
        judge_floor(summary, experiment, world, results);
    int column = experiment->solve.hindrance;
    double hindrance = column < 0 ? NAN : schema_measured(&experiment->schema, results, column);
    if (hindrance >= 0 && hindrance < UNREST_COUNT)
        summary->by_hindrance[(int)hindrance]++;
    SolvedPoint *points[] = {
        find_point(summary->first, &summary->first_count, experiment, world),
        outcome == SOLVE_SOLVED
            ? NULL
            : find_point(summary->unsolved, &summary->unsolved_count, experiment, world)};
    for (int i = 0; i < COUNT_OF(points); i++)
        if (points[i])
            add_to_point(points[i], experiment, results);
}

Fitted solved_point_pooled(const SolvedPoint *point) {
    double count = (double)point->counts[SOLVE_SOLVED], mean = point->sums[0] / count;
    if (count < 2)
        return (Fitted){mean, NAN, point->low, point->high};
    double variance = fmax(0, point->sum_of_squares - count * mean * mean) / (count - 1);
    return fitted_from(mean, sqrt(variance / count), count - 1);
}
