#include "cli/show_statistics.h"

#include "cli/describe.h"
#include "store/read_statistics.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_SERIES_LISTED = 12 };

static Phrase or_dash(double value, int digits) {
    Phrase phrase = {""};
    if (isnan(value))
        phrase_append(&phrase, "-");
    else
        phrase_append(&phrase, "%.*g", digits, value);
    return phrase;
}

static void print_left_out(const Experiment *experiment) {
    const StatisticsRequest *wanted = &experiment->statistics;
    const Selection *at = &wanted->power_law.at;
    if (at->held) {
        print_world("  at ", experiment, experiment_world_at(experiment, at), at->held);
        return;
    }
    Phrase names = {""};
    int factor = 0;
    FOR_EACH_AXIS(axis, experiment) {
        if (factor < wanted->power_law.factor_count && wanted->power_law.factors[factor] == axis)
            factor++;
        else if (axis->count != 1)
            phrase_append(&names, "%s%s", *names.text ? ", " : "", axis->parameter->name);
    }
    if (*names.text)
        printf("  The law leaves out %s, which may bias it.\n", names.text);
}

static bool print_power_law(Stored *stored, Error *error) {
    const Experiment *experiment = &stored->experiment;
    const StatisticsRequest *wanted = &experiment->statistics;
    Plane law;
    if (!stored_read_power_law(stored, &law, error))
        return false;
    printf("\npower law of %s, over the %.0f worlds where it is positive",
           experiment_result_name(experiment, wanted->power_law.result), law.rows);
    if (isnan(law.intercept.value)) {
        puts(": too few to fit");
        return true;
    }
    printf(" (R^2 %s)\n  %-18s %12.6g\n", or_dash(law.r2, 6).text, "prefactor",
           exp(law.intercept.value));
    for (int i = 0; i < wanted->power_law.factor_count; i++)
        printf("  %-18s ^ %10.6f +- %.2g (95 %%)\n", wanted->power_law.factors[i]->parameter->name,
               round(law.slopes[i].value * 1e6) / 1e6 + 0.0,
               law.slopes[i].high - law.slopes[i].value);
    print_left_out(experiment);
    return true;
}

static bool print_sobol(Stored *stored, Error *error) {
    const Experiment *experiment = &stored->experiment;
    SobolIndices indices;
    if (!stored_read_sobol(stored, &indices, error))
        return false;
    printf("\nSobol indices of %s, with 95 %% intervals\n  %-18s %-26s %s\n",
           experiment_result_name(experiment, experiment->statistics.sobol.result), "input",
           "first order", "total");
    for (int i = 0; i < experiment->axis_count; i++) {
        const Fitted *first = &indices.first[i], *total = &indices.total[i];
        printf("  %-18s %6.3f [%6.3f, %6.3f]    %6.3f [%6.3f, %6.3f]\n",
               experiment->axes[i].parameter->name, first->value, first->low, first->high,
               total->value, total->low, total->high);
    }
    if (indices.rows < (double)experiment->sampling.count)
        printf("  Only %.0f of %" PRId64
               " rows have the result in every world, which biases these.\n",
               indices.rows, experiment->sampling.count);
    return true;
}

static void print_convergence_row(const double *fields, const char *label) {
    printf("  %8s %14s %18s %18s  %s\n", or_dash(fields[CONVERGENCE_ORDER], 4).text,
           or_dash(fields[EXTRAPOLATED], 8).text, or_dash(fields[LARGEST_TIMESTEP], 6).text,
           or_dash(fields[NEEDED_TIMESTEP], 3).text, label);
}

typedef struct {
    Stored *stored;
    int64_t total, met;
    double least[CONVERGENCE_FIELDS], most[CONVERGENCE_FIELDS];
} SeriesTable;

static void see_series(void *context, int64_t series, const double fields[CONVERGENCE_FIELDS]) {
    SeriesTable *table = context;
    const Experiment *experiment = &table->stored->experiment;
    for (int f = 0; f < CONVERGENCE_FIELDS; f++) {
        table->least[f] = fmin(table->least[f], fields[f]);
        table->most[f] = fmax(table->most[f], fields[f]);
    }
    table->met += !isnan(fields[LARGEST_TIMESTEP]);
    if (table->total <= MOST_SERIES_LISTED)
        print_convergence_row(
            fields, experiment_world_text(experiment, world_of_series(experiment, series, 0),
                                          axes_of_series(experiment), &table->stored->arena));
}

static bool print_convergence(Stored *stored, Error *error) {
    const Experiment *experiment = &stored->experiment;
    const StatisticsRequest *wanted = &experiment->statistics;
    printf("\nconvergence of %s with the timestep, to a relative tolerance of %g\n  %8s %14s %18s "
           "%18s\n",
           experiment_result_name(experiment, wanted->convergence.result),
           wanted->convergence.tolerance, "order", "extrapolated", "largest swept (s)",
           "needed (s)");
    SeriesTable table = {.stored = stored,
                         .total = experiment->world_count / wanted->convergence.timesteps->count,
                         .least = {NAN, NAN, NAN, NAN},
                         .most = {NAN, NAN, NAN, NAN}};
    if (!stored_read_convergence(stored, see_series, &table, error))
        return false;
    if (table.total > MOST_SERIES_LISTED) {
        print_convergence_row(table.least, "least");
        print_convergence_row(table.most, "most");
        printf("  A swept timestep meets the tolerance in %" PRId64 " of %" PRId64 " series.\n",
               table.met, table.total);
    }
    return true;
}

bool print_statistics(Stored *stored, Error *error) {
    const StatisticsRequest *wanted = &stored->experiment.statistics;
    return stored->shard.count > 1 ||
           ((wanted->power_law.factor_count == 0 || print_power_law(stored, error)) &&
            (!wanted->sobol.is_wanted || print_sobol(stored, error)) &&
            (!wanted->convergence.timesteps || print_convergence(stored, error)));
}
