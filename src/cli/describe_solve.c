#include "cli/describe_solve.h"

#include "cli/describe.h"

#include <inttypes.h>
#include <stdio.h>

void print_solve_request(const Experiment *experiment) {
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
        puts(amount_varies(wanted) ? amount_formula(wanted)->text
             : column->flags       ? column->flags((int)amount_number(wanted))
                                   : quantity_text(amount_number(wanted), column->dimension).text);
    }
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

void print_solve_counts(const SolveSummary *summary) {
    const int64_t *counts = summary->counts;
    printf("%-10s %" PRId64 " solved, %" PRId64 " out_of_bounds, %" PRId64
           " not_converged, in %" PRId64 " worlds\n",
           "solve", counts[SOLVE_SOLVED], counts[SOLVE_OUT_OF_BOUNDS], counts[SOLVE_NOT_CONVERGED],
           summary->runs);
}

void print_solve_answers(const Experiment *experiment, const SolveSummary *summary) {
    for (int i = 0; i < summary->first_count; i++)
        if (!isnan(summary->first[i].sums[0]))
            print_answer(experiment, &summary->first[i]);
    if (summary->first_count == POINTS_SHOWN && experiment->world_count > POINTS_SHOWN)
        print_field("points", "the file has them all");
}
