#include "cli/show_statistics.h"

#include "cli/describe.h"
#include "study/tables.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MOST_SERIES_LISTED = 12, MOST_TABLE_ROWS = 60 };

static Phrase or_dash(double value, int digits) {
    Phrase phrase = {""};
    if (isnan(value))
        phrase_append(&phrase, "-");
    else
        phrase_append(&phrase, "%.*g", digits, value);
    return phrase;
}

static void print_left_out(const Experiment *experiment) {
    const Selection *at = &experiment->statistics.power_law.at;
    Phrase left_out = power_law_left_out(experiment);
    if (at->held)
        print_world("  at ", experiment, experiment_world_at(experiment, at), at->held);
    if (*left_out.text)
        printf("  The law leaves out %s.\n", left_out.text);
}

static bool print_power_law(Stored *stored, Error *error) {
    const Experiment *experiment = &stored->experiment;
    const StatisticsRequest *wanted = &experiment->statistics;
    Plane law;
    if (!stored_read_power_law(stored, &law, error))
        return false;
    if (isnan(law.intercept.low) || !power_law_is_shown(experiment, &law) ||
        (stored->finished && !statistic_is_asked_for(experiment, "power_law")))
        return true;
    printf("\npower law of %s, over the %.0f worlds where it is positive",
           experiment_result_name(experiment, wanted->power_law.result), law.rows);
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
    if (isnan(indices.total[0].low))
        return true;
    printf("\nSobol indices of %s, with 95 %% intervals\n  %-18s %-26s %s\n",
           experiment_result_name(experiment, experiment->statistics.sobol.result), "input",
           "first order", "total");
    for (int i = 0; i < experiment->axis_count; i++) {
        const Fitted *first = &indices.first[i], *total = &indices.total[i];
        printf("  %-18s %6.3f [%6.3f, %6.3f]    %6.3f [%6.3f, %6.3f]\n",
               experiment->axes[i].parameter->name, first->value, first->low, first->high,
               total->value, total->low, total->high);
    }
    return true;
}

typedef struct {
    Stored *stored;
    bool lists_each;
    SeriesTally tally;
    double least[CONVERGENCE_FIELDS], most[CONVERGENCE_FIELDS];
} SeriesTable;

static void print_convergence_row(const double *fields, const char *basis, const char *label) {
    double value = isnan(fields[EXTRAPOLATED]) ? fields[FINEST_VALUE] : fields[EXTRAPOLATED];
    printf("  %8s %14s %-13s %18s %12s  %s\n", or_dash(fields[CONVERGENCE_ORDER], 4).text,
           or_dash(value, 8).text, basis, or_dash(fields[LARGEST_TIMESTEP], 6).text,
           or_dash(fields[NEEDED_TIMESTEP], 3).text, label);
}

static void see_series(void *context, int64_t series, const double fields[CONVERGENCE_FIELDS]) {
    static const char *const bases[] = {[SERIES_EXTRAPOLATED] = "extrapolated",
                                        [SERIES_BY_FINEST] = "finest",
                                        [SERIES_UNCONFIRMED] = "finest alone",
                                        [SERIES_BLANK] = ""};
    SeriesTable *table = context;
    const Experiment *experiment = &table->stored->experiment;
    SeriesBasis basis = series_tally_add(&table->tally, series, fields);
    if (basis == SERIES_REPEATED)
        return;
    for (int f = 0; f < CONVERGENCE_FIELDS; f++) {
        table->least[f] = fmin(table->least[f], fields[f]);
        table->most[f] = fmax(table->most[f], fields[f]);
    }
    AxisSet axes = axes_of_series(experiment) & ~axis_bit(experiment->statistics.convergence.seeds);
    if (table->lists_each)
        print_convergence_row(fields, bases[basis],
                              experiment_world_text(experiment,
                                                    world_of_series(experiment, series, 0), axes,
                                                    &table->stored->arena));
}

static void print_convergence_caption(const SeriesTable *table, const ResultColumn *result) {
    const Axis *seeds = table->stored->experiment.statistics.convergence.seeds;
    if (table->tally.by_finest > 0)
        printf("  No order could be fitted in %" PRId64 " of %" PRId64
               " series, so those are compared with their finest timestep.\n",
               table->tally.by_finest, table->tally.total);
    if (table->most[SCATTER_MARGIN] > 0)
        printf("  These are means of %" PRId64
               " seeds, whose scatter is allowed for. It can hide a difference of %.2g%s%s.\n",
               seeds->count, table->most[SCATTER_MARGIN], result->dimension ? " " : "",
               result->dimension ? dimension_unit(result->dimension) : "");
}

static bool print_convergence(Stored *stored, Error *error) {
    const Experiment *experiment = &stored->experiment;
    const StatisticsRequest *wanted = &experiment->statistics;
    const ResultColumn *result = &experiment->schema.results.items[wanted->convergence.result];
    const Axis *seeds = wanted->convergence.seeds;
    printf("\nconvergence of %s with the timestep, to", result->name);
    if (wanted->convergence.tolerance > 0)
        printf(" a relative tolerance of %g", wanted->convergence.tolerance);
    if (wanted->convergence.absolute_tolerance > 0)
        printf("%s an absolute tolerance of %s", wanted->convergence.tolerance > 0 ? " plus" : "",
               quantity_text(wanted->convergence.absolute_tolerance, result->dimension).text);
    printf("\n  %8s %14s %-13s %18s %12s\n", "order", "compared with", "", "largest swept (s)",
           "needed (s)");
    int64_t total =
        experiment->world_count / wanted->convergence.timesteps->count / (seeds ? seeds->count : 1);
    SeriesTable table = {.stored = stored,
                         .lists_each = total <= MOST_SERIES_LISTED,
                         .tally.experiment = experiment};
    for (int f = 0; f < CONVERGENCE_FIELDS; f++)
        table.least[f] = table.most[f] = NAN;
    if (!stored_read_convergence(stored, see_series, &table, error))
        return false;
    if (!table.lists_each) {
        print_convergence_row(table.least, "", "least");
        print_convergence_row(table.most, "", "most");
    }
    if (!table.lists_each || table.tally.met < total)
        printf("  A swept timestep meets the tolerance in %" PRId64 " of %" PRId64 " series.\n",
               table.tally.met, total);
    print_convergence_caption(&table, result);
    return true;
}

static void print_table(const PaperTable *table, Arena *arena) {
    char *caption = arena_format(arena, "%s", table->caption);
    text_blank_controls(caption);
    printf("\n%s\n", caption);
    int columns = table->column_count, cell_count = table->row_count * columns;
    int *widths = ARENA_NEW(arena, int, (size_t)columns + 1);
    for (int i = 0; i < cell_count; i++)
        widths[i % columns] = (int)larger_of(widths[i % columns], (int)strlen(table->cells[i]));
    for (int i = 0; i < cell_count; i++)
        printf("  %*s%s", widths[i % columns], table->cells[i], (i + 1) % columns ? "" : "\n");
    if (*table->remark)
        printf("  %s\n", table->remark);
}

bool print_tables(Stored *stored, Error *error) {
    PaperTables tables = {0};
    if (stored->shard.count == 1 && !tables_of_file(stored, MOST_TABLE_ROWS, &tables, error))
        return false;
    for (int i = 0; i < tables.count; i++)
        print_table(&tables.items[i], &stored->arena);
    return true;
}

static bool print_some(Stored *stored, bool only_asked, Error *error) {
    const Experiment *experiment = &stored->experiment;
    const StatisticsRequest *wanted = &experiment->statistics;
    const struct {
        const char *name;
        bool is_stored;
        bool (*print)(Stored *stored, Error *error);
    } kinds[] = {{"power_law", wanted->power_law.factor_count > 0, print_power_law},
                 {"sobol", wanted->sobol.is_wanted, print_sobol},
                 {"convergence", wanted->convergence.timesteps, print_convergence}};
    for (int i = 0; i < COUNT_OF(kinds) && stored->shard.count == 1; i++)
        if (kinds[i].is_stored &&
            (!only_asked || statistic_is_asked_for(experiment, kinds[i].name)) &&
            !kinds[i].print(stored, error))
            return false;
    return true;
}

bool print_statistics(Stored *stored, Error *error) {
    return print_some(stored, false, error);
}

bool print_asked_statistics(const Experiment *experiment, const char *path, Error *error) {
    Repeats repeats = repeats_of(experiment);
    bool has_tables = experiment->statistics.summary.count > 0 || experiment->outcome_count > 0 ||
                      repeats_size(&repeats) > 1;
    if (!has_tables && !map_get(experiment->root, "statistics"))
        return true;
    Stored stored;
    bool is_printed = stored_reopen(&stored, path, error) &&
                      (!has_tables || print_tables(&stored, error)) &&
                      print_some(&stored, true, error);
    stored_close(&stored);
    return is_printed;
}
