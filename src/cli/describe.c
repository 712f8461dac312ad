#include "cli/describe.h"

#include "experiment/group_pitfalls.h"
#include "experiment/pitfalls.h"
#include "study/solve_summary.h"
#include "world/ending.h"
#include "world/grains/grains.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* ---- Grains and regions */

static void print_angle(const Summary *summary, int angle) {
    if (angle >= 0 && summary->counts[angle] == 1)
        printf("%-10s %.1f degrees\n", "angle", summary->least[angle]);
    else if (angle >= 0 && summary->counts[angle] > 1)
        printf("%-10s from %.1f to %.1f degrees\n", "angle", summary->least[angle],
               summary->most[angle]);
}

static void print_angles(const Summary *summary) {
    print_angle(summary, schema_result(summary->schema, "repose_angle"));
    print_angle(summary, schema_result(summary->schema, "dynamic_angle"));
}

static int result_of(const Summary *summary, const char *region, const char *ending) {
    Phrase name = {""};
    phrase_append(&name, "%s_%s", region, ending);
    return schema_result(summary->schema, name.text);
}

static void print_range(const Summary *summary, int result, double scale, const char *before,
                        const char *after) {
    if (result < 0 || summary->counts[result] == 0)
        return;
    bool is_count = summary->schema->results.items[result].type == COLUMN_COUNT;
    printf("%s%.*g", before, is_count ? 9 : 3, scale * summary->least[result]);
    if (summary->most[result] > summary->least[result] * (1 + 1e-9))
        printf(" to %.*g", is_count ? 9 : 3, scale * summary->most[result]);
    fputs(after, stdout);
}

static void print_region(const Summary *summary, const char *name) {
    printf("%-10s %s", "region", name);
    print_range(summary, result_of(summary, name, "count"), 1, ": ", " bodies at the end");
    print_range(summary, result_of(summary, name, "share"), 100, "; ", " % of the grains entered");
    print_range(summary, result_of(summary, name, "rate"), 1, ", at ", " kg/s");
    putchar('\n');
}

void print_groups(const Experiment *experiment) {
    const Layout *layout = &experiment->layout;
    Setup setup = experiment_setup(experiment, 0);
    for (int i = 0; i < layout->group_count; i++) {
        GrainGroup group = layout_group(&layout->groups[i], &setup);
        const Setup *own = &group.setup;
        bool has_sieve = group.sieve.count > 0;
        Bounds fill = volume_bounds(&group.fill);
        printf("%-10s %.0f of %.3g to %.3g mm across, about %.3g kg, in a fill from z = %.3g to "
               "%.3g m",
               i ? "" : "grains", own->count,
               1000 * (has_sieve ? sieve_finest(&group.sieve)
                                 : 2 * own->radius * (1 - own->size_spread)),
               1000 * (has_sieve ? sieve_diameter(&group.sieve, 1) : 2 * largest_radius(own)),
               group_mass(&group), fill.low.z, fill.high.z);
        if (group.rate > 0)
            printf(", poured at %.3g kg/s in %.3g s", group.rate, group_mass(&group) / group.rate);
        puts(experiment->world_count > 1 ? " (in the first world)" : "");
    }
}

static void print_regions(const Summary *summary) {
    const Scene *scene = summary->experiment->scene;
    for (int i = 0; i < scene->instance_count; i++)
        if (scene->instances[i].observer == &OBSERVER_REGION)
            print_region(summary, scene->instances[i].name);
}

/* ---- Solving */

static void print_solve_request(const Experiment *experiment) {
    const Solve *solve = &experiment->solve;
    for (int i = 0; i < solve->unknowns.count; i++) {
        const Parameter *unknown = solve_unknown(experiment, i);
        printf("%-10s %s from %g to %s\n", i ? "" : "solve for", unknown->name,
               solve->unknowns.lows[i],
               solve_value_text(solve->unknowns.highs[i], unknown->dimension, 6).text);
    }
    for (int i = 0; i < solve->unknowns.count; i++) {
        Amount wanted = solve->wanted[i];
        const ResultColumn *column = solve_target(experiment, i);
        printf("%-10s %s is ", i ? "" : "until", column->name);
        if (solve->repeats > 0 && amount_varies(wanted))
            printf("true with the chance ");
        if (solve->repeats > 0 && !amount_varies(wanted))
            printf("true %g %% of the time\n", 100 * amount_number(wanted));
        else
            puts(amount_varies(wanted) ? amount_formula(wanted)->text
                 : column->is_truth    ? (amount_number(wanted) == 1 ? "true" : "false")
                 : column->flags       ? column->flags((int)amount_number(wanted))
                                 : quantity_text(amount_number(wanted), column->dimension).text);
    }
}

/* `answer` is a value, with its low and high. */
static void print_answer_for_chance(const Experiment *experiment, const char *label,
                                    const double answer[3]) {
    const Solve *solve = &experiment->solve;
    bool is_cut = answer[1] == solve->unknowns.lows[0] || answer[2] == solve->unknowns.highs[0];
    bool is_seeds =
        experiment->drawn_count == (experiment_varied(experiment, PARAMETER_seed) != NULL);
    printf("%-10s %s = %s%s, from %" PRId64 " %s)", label, solve_unknown(experiment, 0)->name,
           solve_interval_text(experiment, answer[0], answer[1], answer[2]).text,
           is_cut ? ", cut at a bound" : "", solve->repeats, is_seeds ? "seeds" : "draws");
}

static void print_answers_for_chance(const Experiment *experiment, const SolvedPoint *point) {
    print_answer_for_chance(experiment, "answer",
                            (double[]){point->sums[0], point->low, point->high});
    if (!isnan(point->other[1]))
        print_answer_for_chance(experiment, "\n  and also", point->other);
    Arena arena = {0};
    const char *place = experiment_world_label(experiment, point->world, ALL_AXES, &arena);
    printf("%s%s\n", *place ? ", at " : "", place);
    arena_free(&arena);
}

static void print_answer(const Experiment *experiment, const SolvedPoint *point) {
    const Solve *solve = &experiment->solve;
    int64_t count = point->counts[SOLVE_SOLVED];
    double means[MOST_UNKNOWNS];
    for (int i = 0; i < solve->unknowns.count; i++)
        means[i] = point->sums[i] / (double)count;
    printf("%-10s %s", "answer", solve_unknowns_text(experiment, means).text);
    if (solve->is_noisy) {
        Fitted pooled = solved_point_pooled(point);
        double low = fmax(pooled.low, solve->unknowns.lows[0]);
        double high = fmin(pooled.high, solve->unknowns.highs[0]);
        bool is_cut = low == solve->unknowns.lows[0] || high == solve->unknowns.highs[0];
        printf(" (95 %%: %.3g to %.3g%s, from %" PRId64 " seed%s)", low, high,
               is_cut ? ", cut at a bound" : "", count, count == 1 ? "; sweep seed for more" : "s");
    }
    Arena arena = {0};
    const char *place = solved_point_text(experiment, point, &arena);
    printf("%s%s\n", *place ? ", at " : "", place);
    arena_free(&arena);
}

static void print_solve_counts(const SolveSummary *summary) {
    const int64_t *counts = summary->counts;
    printf("%-10s %" PRId64 " solved, %" PRId64 " out_of_bounds, %" PRId64
           " not_converged, in %" PRId64 " worlds\n",
           "solve", counts[SOLVE_SOLVED], counts[SOLVE_OUT_OF_BOUNDS], counts[SOLVE_NOT_CONVERGED],
           summary->runs);
}

static void print_solve_answers(const Experiment *experiment, const SolveSummary *summary) {
    for (int i = 0; i < summary->first_count; i++)
        if (!isnan(summary->first[i].sums[0]))
            (experiment->solve.repeats > 0 ? print_answers_for_chance
                                           : print_answer)(experiment, &summary->first[i]);
    if (summary->first_count == POINTS_SHOWN && experiment->world_count > POINTS_SHOWN)
        print_field("points", "the file has them all");
}

/* ---- Experiments and their results */

void print_field(const char *label, const char *text) {
    Arena arena = {0};
    char *line = arena_format(&arena, "%s", text);
    text_blank_controls(line);
    printf("%-10s %s\n", label, line);
    arena_free(&arena);
}

void print_world(const char *before, const Experiment *experiment, int64_t world, AxisSet axes) {
    Arena arena = {0};
    printf("%s%s\n", before, experiment_world_text(experiment, world, axes, &arena));
    arena_free(&arena);
}

/* A formula comes with what it works out to. */
static Phrase fixed_text(const Experiment *experiment, ParameterId id) {
    const Parameter *parameter = &experiment->schema.parameters[id];
    double value = experiment_least(experiment, id), sign;
    Phrase text = {""};
    phrase_append(&text, "%s: ", parameter->name);
    if (!experiment_links(experiment, id)) {
        phrase_append(&text, "%s", parameter_text(parameter, value).text);
        return text;
    }
    phrase_append(&text, "%s", amount_formula(experiment->links[id])->text);
    if (!experiment->schema.is_stored[id] || amount_alias(experiment->links[id], &sign) >= 0)
        return text;
    phrase_append(&text, " = %.6g", value);
    if (experiment_most(experiment, id) > value)
        phrase_append(&text, " to %.6g", experiment_most(experiment, id));
    if (parameter->dimension != DIMENSIONLESS)
        phrase_append(&text, " %s",
                      parameter->dimension == ANGLE ? "deg" : dimension_unit(parameter->dimension));
    return text;
}

void print_experiment(const Experiment *experiment) {
    if (*experiment->title)
        print_field("title", experiment->title);
    print_field("scene", experiment->scene->name);
    if (*experiment->overrides)
        print_field("overrides", experiment->overrides);
    for (int i = 0; i < experiment->axis_count; i++) {
        const Axis *axis = &experiment->axes[i];
        printf("%-10s %s", i ? "" : "axes", axis->parameter->name);
        if (axis->count > 0)
            printf(" (%" PRId64 ")", axis->count);
        printf(": %s\n", axis_text(axis, 7).text);
    }
    FOR_EACH_DRAWN(axis, experiment)
        printf("%-10s %s: %s\n", axis->number ? "" : "drawn", axis->parameter->name,
               axis_text(axis, 7).text);
    const char *label = "fixed";
    for (ParameterId id = 0; id < experiment->schema.parameter_count; id++) {
        if (experiment->is_given[id] && !experiment_varied(experiment, id) &&
            unknown_position(&experiment->solve.unknowns, id) < 0) {
            print_field(label, fixed_text(experiment, id).text);
            label = "";
        }
    }
    print_solve_request(experiment);
    const Sampling *sampling = &experiment->sampling;
    for (int i = 0; i < experiment->outcome_count; i++) {
        Phrase line = {""};
        phrase_append(&line, "%s: %s", experiment->outcomes[i].name, experiment->outcomes[i].text);
        print_field(i ? "" : "outcomes", line.text);
    }
    if (experiment->scene->ending)
        print_field("ends when", experiment->scene->ending->text);
    if (sampling->count > 0)
        printf("%-10s %s, %" PRId64 " %s, seed %" PRIu64 "\n", "sample",
               sample_method_name(sampling->method), sampling->count,
               experiment->statistics.sobol.is_wanted ? "rows of (inputs + 2) worlds"
               : experiment->drawn_count > 0          ? "draws at each point"
                                                      : "worlds",
               sampling->seed);
    for (int i = 0; i < experiment->schema.recording_count; i++) {
        const Recording *each = &experiment->schema.recordings[i];
        printf("%-10s %s", i ? "" : "record", each->group);
        if (each->every > 0)
            printf(" every %s", quantity_text(each->every, TIME).text);
        if (each->obstacle)
            printf(" on %s", each->obstacle);
        putchar('\n');
    }
}

void print_notes(const Experiment *experiment) {
    for (int i = 0; i < experiment->note_count; i++)
        fprintf(stderr, "%s: %s\n", experiment->notes[i].doubt ? "warning" : "note",
                experiment->notes[i].text);
    Arena arena = {0};
    Pitfalls pitfalls = pitfalls_of(experiment, &arena);
    for (int i = 0; i < pitfalls.count; i++)
        fprintf(stderr, "warning: %s\n", pitfalls.items[i].words);
    arena_free(&arena);
}

Numeral timestep_text(double timestep) {
    double unit = pow(10, floor(log10(timestep)) - 1);
    return quantity_text(round_to_15_digits(floor(timestep / unit) * unit), TIME);
}

const char *failure_advice(Status status) {
    bool has_failed = status == STATUS_DIVERGED || status == STATUS_UNRESOLVED;
    return has_failed ? words_for_flag("status", (int)status) : NULL;
}

void print_finding(const Finding *finding) {
    Arena arena = {0};
    const char *label = "warning";
    for (const char *line = finding->message; *line; label = "") {
        size_t length = strcspn(line, "\n");
        print_field(label, arena_format(&arena, "%.*s", (int)length, line));
        line += length + (line[length] == '\n');
    }
    arena_free(&arena);
}

void print_findings(const Findings *findings) {
    for (int i = 0; i < findings->count; i++)
        print_finding(&findings->items[i]);
}

static void print_effort(const Summary *summary) {
    double timestep = result_or_nan(summary->least, summary->whole_timestep);
    if (summary->split_count > 0 && timestep > 0 &&
        summary->experiment->is_given[PARAMETER_timestep])
        printf("%-10s steps were split for fast bodies in %" PRId64
               " of the worlds; a timestep of %s would need none\n",
               "impacts", summary->split_count, timestep_text(timestep).text);
    if (summary->schema->is_foreign)
        print_field("run by", "LIGGGHTS");
    else if (summary->schema->is_stored[PARAMETER_solver] &&
             (summary->experiment->is_given[PARAMETER_solver] ||
              scene_has_grains(summary->experiment->scene)) &&
             summary->experiment->fixed.solver == SOLVER_AUTO &&
             !experiment_varied(summary->experiment, PARAMETER_solver))
        print_field("solver", parameter_text(&PARAMETERS[PARAMETER_solver],
                                             experiment_setup(summary->experiment, 0).solver)
                                  .text);
}

void print_summary(const Summary *summary, const Findings *findings) {
    const Experiment *experiment = summary->experiment;
    if (experiment->solve.unknowns.count > 0) {
        print_solve_counts(&summary->solve);
        print_findings(findings);
        print_solve_answers(experiment, &summary->solve);
        print_effort(summary);
        return;
    }
    printf("%-10s %" PRId64 ":", "worlds", summary->world_count);
    for (int status = STATUS_STOPPED; status < STATUS_COUNT; status++)
        if (status <= STATUS_DIVERGED || summary->by_status[status] > 0)
            printf("%s %" PRId64 " %s", status > STATUS_STOPPED ? "," : "",
                   summary->by_status[status], status_name(status));
    if (summary->by_status[STATUS_NOT_RUN] > 0)
        printf(", %" PRId64 " not run", summary->by_status[STATUS_NOT_RUN]);
    putchar('\n');
    if (summary->by_unrest[UNREST_DRIVEN] > 0)
        printf("%-10s %" PRId64
               " of the moving ones have an obstacle that keeps moving or a drive, "
               "so that is how they should end\n",
               "", summary->by_unrest[UNREST_DRIVEN]);
    if (summary->by_unrest[UNREST_ENDED] > 0)
        printf("%-10s %" PRId64 " were ended in motion by ends_when\n", "",
               summary->by_unrest[UNREST_ENDED]);

    print_findings(findings);
    print_angles(summary);
    print_regions(summary);
    print_effort(summary);
    if (summary->by_error.result < 0 || experiment->outcome_count > 0)
        return;
    if (summary->by_error.count == 0) {
        printf("%-10s no world has a steady deceleration to compare with its closed form\n",
               "theory");
        return;
    }
    printf("%-10s worst relative error of the deceleration: %.2g\n", "theory",
           summary->by_error.values[0]);
    if (experiment->axis_count > 0)
        print_world("           at ", experiment, summary->by_error.worlds[0], ALL_AXES);
}
