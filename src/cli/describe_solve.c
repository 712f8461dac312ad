#include "cli/describe_solve.h"

#include "cli/describe.h"

#include <inttypes.h>
#include <stdio.h>

static void print_value(const char *before, double value, Dimension dimension, int digits) {
    printf("%s%.*g%s%s", before, digits, value, dimension == DIMENSIONLESS ? "" : " ",
           dimension == DIMENSIONLESS ? "" : dimension_unit(dimension));
}

static const Parameter *unknown(const Experiment *experiment, int i) {
    return &experiment->schema.parameters[experiment->solve.unknowns.ids[i]];
}

static const ResultColumn *target(const Experiment *experiment, int i) {
    return &experiment->schema.measured[experiment->solve.targets[i]];
}

void print_solve_request(const Experiment *experiment) {
    const Solve *solve = &experiment->solve;
    for (int i = 0; i < solve->unknowns.count; i++) {
        printf("%-10s %s from %g", i ? "" : "solve for", unknown(experiment, i)->name,
               solve->unknowns.lows[i]);
        print_value(" to ", solve->unknowns.highs[i], unknown(experiment, i)->dimension, 6);
        putchar('\n');
    }
    for (int i = 0; i < solve->unknowns.count; i++) {
        Amount wanted = solve->wanted[i];
        printf("%-10s %s is ", i ? "" : "until", target(experiment, i)->name);
        if (wanted.is_variable)
            printf("%s%s\n", wanted.factor < 0 ? "-" : "",
                   experiment->schema.parameters[wanted.id].name);
        else
            puts(solve->is_boundary
                     ? status_name((int)wanted.factor)
                     : quantity_text(wanted.factor, target(experiment, i)->dimension).text);
    }
}

static void end_line(const Experiment *experiment, const SolvedPoint *point) {
    AxisSet axes = solved_point_axes(experiment);
    bool has_others = false;
    FOR_EACH_AXIS(axis, experiment)
        has_others = has_others || axes & axis_bit(axis);
    print_world(has_others ? ", at " : "", experiment, point->world, axes);
}

static void print_answer(const Experiment *experiment, const SolvedPoint *point) {
    const Solve *solve = &experiment->solve;
    int64_t count = point->counts[SOLVE_SOLVED];
    printf("%-10s", "");
    for (int i = 0; i < solve->unknowns.count; i++) {
        printf("%s %s", i ? "," : "", unknown(experiment, i)->name);
        print_value(" = ", point->sums[i] / (double)count, unknown(experiment, i)->dimension,
                    solve->is_noisy ? 3 : 6);
    }
    if (solve->is_noisy) {
        Fitted pooled = solved_point_pooled(point);
        double low = fmax(pooled.low, solve->unknowns.lows[0]);
        double high = fmin(pooled.high, solve->unknowns.highs[0]);
        bool is_cut = low == solve->unknowns.lows[0] || high == solve->unknowns.highs[0];
        printf(" (95 %%: %.3g to %.3g%s, from %" PRId64 " seed%s)", low, high,
               is_cut ? ", cut at a bound" : "", count, count == 1 ? "; sweep seed for more" : "s");
    }
    end_line(experiment, point);
}

static void print_failure(const Experiment *experiment, const SolvedPoint *point) {
    const Solve *solve = &experiment->solve;
    bool is_outside = point->counts[SOLVE_OUT_OF_BOUNDS] > 0;
    printf("%-10s %s", "", is_outside ? "out of bounds" : "not converged");
    if (experiment_axis(experiment, PARAMETER_seed))
        printf(" for %" PRId64 " of the seeds, so there is no mean",
               point->counts[SOLVE_OUT_OF_BOUNDS] + point->counts[SOLVE_NOT_CONVERGED]);
    if (!isnan(point->jump)) {
        printf(": %s jumps past its target at %s", target(experiment, 0)->name,
               unknown(experiment, 0)->name);
        print_value(" = ", point->jump, unknown(experiment, 0)->dimension, 6);
        end_line(experiment, point);
        return;
    }
    if (solve->is_boundary)
        printf(": %s", !is_outside         ? "worlds near the boundary diverge"
                       : point->has_moving ? "the status is moving throughout"
                                           : "the status is the same throughout");
    else if (isnan(point->least[0]))
        printf(": no world that was tried both stopped and gave %s", target(experiment, 0)->name);
    for (int i = 0; i < solve->unknowns.count && !isnan(point->least[i]); i++) {
        printf("%s %s reaches from %.4g", i ? "," : ":", target(experiment, i)->name,
               point->least[i]);
        print_value(" to ", point->most[i], target(experiment, i)->dimension, 4);
    }
    end_line(experiment, point);
}

void print_solve_summary(const Experiment *experiment, const SolveSummary *summary) {
    const int64_t *counts = summary->counts;
    printf("%-10s %" PRId64 " solved, %" PRId64 " out_of_bounds, %" PRId64
           " not_converged, in %" PRId64 " worlds\n",
           "solve", counts[SOLVE_SOLVED], counts[SOLVE_OUT_OF_BOUNDS], counts[SOLVE_NOT_CONVERGED],
           summary->runs);
    for (int i = 0; i < summary->first_count; i++)
        if (!isnan(summary->first[i].sums[0]))
            print_answer(experiment, &summary->first[i]);
    for (int i = 0; i < summary->unsolved_count; i++)
        print_failure(experiment, &summary->unsolved[i]);
    if (summary->first_count == POINTS_SHOWN && experiment->world_count > POINTS_SHOWN)
        print_field("", "the file has every point");
    for (int cause = UNREST_COUNT - 1; cause > UNREST_NONE; cause--)
        if (summary->by_hindrance[cause] > 0)
            printf("%-10s at %" PRId64 " of the points, %s %s\n", "", summary->by_hindrance[cause],
                   experiment->solve.is_boundary ? "the worlds on the moving side"
                                                 : "some worlds were no answer, since they",
                   unrest_words(cause));
}
