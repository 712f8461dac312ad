#include "study/verdict.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

enum { FEWEST_RUNS_TO_EXCLUDE = 8, FEWEST_POOLED = 2, EARLY_LOOKS = 6 };

/* A value that this share of the runs have exactly is the usual one, as when a hopper empties. */
static const double USUAL_SHARE = 0.75;

/* Averages over many grains scatter by less than this share of their size, and are about normal.
 * What scatters more is often decided by one grain or one bounce. */
static const double WIDE_SCATTER = 0.1;

/* As a share of the risk: no tail that the runs have missed reaches this far. */
static const double BEYOND_CHANCE = 1e-3;

static const bool *const ALL_RUNS = NULL;

static Scatter scatter_among(const Suspect *suspect, int item, const bool *is_chosen) {
    double samples[MOST_RUNS];
    size_t count = 0;
    for (int run = 0; run < suspect->run_count; run++)
        if (isfinite(suspect->runs[run][item]) && (!is_chosen || is_chosen[run]))
            samples[count++] = suspect->runs[run][item];
    return scatter_of(samples, count);
}

Scatter suspect_scatter(const Suspect *suspect, int item) {
    return scatter_among(suspect, item, ALL_RUNS);
}

static int count_runs_with(const Suspect *suspect, int item, double value) {
    int count = 0;
    for (int run = 0; run < suspect->run_count; run++)
        count +=
            isnan(value) ? isnan(suspect->runs[run][item]) != 0 : suspect->runs[run][item] == value;
    return count;
}

/* NaN if there is none. */
static double usual_value(const Suspect *suspect, int item) {
    double median = suspect_scatter(suspect, item).median;
    return count_runs_with(suspect, item, median) >= USUAL_SHARE * suspect->run_count ? median
                                                                                      : NAN;
}

static double slack_of(const Standard *standard, int item, const Scatter *scatter) {
    if (standard->digest.items[item].part == DIGEST_ROW_COUNT)
        return 0;
    return standard->tolerance.absolute +
           (standard->tolerance.relative + standard->perturbation->slack) * fabs(scatter->median);
}

static bool is_compared(const Standard *standard, int item) {
    const DigestItem *what = &standard->digest.items[item];
    return !what->column.is_solver_error &&
           (what->part == DIGEST_RESULT || standard->perturbation->changes_course);
}

/* Runs end as the stored world did if they have its flags, lack the results that it lacks, and
 * have the usual counts where it has. Returns how many do. */
static int find_like_endings(const Standard *standard, const Suspect *suspect, bool *is_like) {
    int count = suspect->run_count;
    for (int run = 0; run < suspect->run_count; run++)
        is_like[run] = true;
    for (int item = 0; item < standard->digest.count; item++) {
        const DigestItem *what = &standard->digest.items[item];
        if (what->part != DIGEST_RESULT)
            break;
        double stored = suspect->stored[item];
        double usual = what->column.type == COLUMN_COUNT ? usual_value(suspect, item) : NAN;
        for (int run = 0; run < suspect->run_count; run++) {
            double value = suspect->runs[run][item];
            bool is_other =
                what->column.type == COLUMN_FLAG
                    ? value != stored
                    : !isnan(value) != !isnan(stored) || (value == usual) != (stored == usual);
            count -= is_like[run] && is_other;
            is_like[run] &= !is_other;
        }
    }
    return count;
}

static double risk_after(int run_count, double early_risk, double last_risk) {
    if (run_count < FEWEST_RUNS_TO_EXCLUDE)
        return 0;
    return run_count < MOST_RUNS ? early_risk : last_risk;
}

/* A wait, and so a count of steps, is often decided by the last body to stop. */
static bool is_outside(const ResultColumn *column, const Scatter *scatter, double value,
                       double risk) {
    bool has_long_tail = column->dimension == TIME || column->type == COLUMN_COUNT ||
                         column->is_extreme ||
                         scatter->deviation > WIDE_SCATTER * fabs(scatter->mean);
    return scatter_excludes(scatter, value, risk) &&
           !(has_long_tail && scatter_has_in_tail(scatter, value));
}

static Verdict judge_item(const Standard *standard, const Suspect *suspect, int item,
                          const bool *is_like, int like_count) {
    double value = suspect->stored[item];
    if (!is_compared(standard, item) || count_runs_with(suspect, item, value) > 0)
        return VERDICT_AGREES;
    bool is_last = suspect->run_count == MOST_RUNS;
    bool may_be_rare = suspect->changes_course;
    Verdict unmatched = !is_last ? VERDICT_OPEN : may_be_rare ? VERDICT_RARE : VERDICT_DIFFERS;
    Scatter all = suspect_scatter(suspect, item);
    const ResultColumn *column = &standard->digest.items[item].column;
    if (column->type == COLUMN_FLAG || !isfinite(value) || all.count == 0)
        return unmatched;
    if (fabs(value - all.median) <= slack_of(standard, item, &all) ||
        scatter_includes(&all, value, standard->risk))
        return VERDICT_AGREES;

    /* A few runs say little of a tail, so only overwhelming evidence may end them early. */
    double risk = risk_after(suspect->run_count, standard->risk * standard->risk, standard->risk);
    /* A jam says little about how far another jam may be from the worlds that flow. */
    Scatter like = scatter_among(suspect, item, is_like);
    if (!is_outside(column, &all, value, risk) ||
        (may_be_rare && like_count > 0 && !is_outside(column, &like, value, risk)))
        return is_last ? VERDICT_AGREES : VERDICT_OPEN;
    bool is_chance = like_count == 0 || !isnan(usual_value(suspect, item)) ||
                     !is_outside(column, &all, value, BEYOND_CHANCE * standard->risk);
    return may_be_rare && is_chance ? unmatched : VERDICT_DIFFERS;
}

void judge_world(const Standard *standard, Suspect *suspect) {
    bool is_like[MOST_RUNS] = {false}, has[VERDICT_DIFFERS + 1] = {false};
    int like_count = find_like_endings(standard, suspect, is_like);
    for (int item = 0; item < standard->digest.count; item++) {
        Verdict *verdict = &suspect->verdicts[item];
        if (*verdict == VERDICT_OPEN)
            *verdict = judge_item(standard, suspect, item, is_like, like_count);
        has[*verdict] = true;
    }
    suspect->verdict = has[VERDICT_DIFFERS] ? VERDICT_DIFFERS
                       : has[VERDICT_OPEN]  ? VERDICT_OPEN
                       : has[VERDICT_RARE]  ? VERDICT_RARE
                                            : VERDICT_AGREES;
}

/* Sums over worlds, each in its own standard deviations. */
typedef struct {
    int count;
    double stored, runs[MOST_RUNS];
    double slack, deviation;
} Pool;

/* The stored value is scaled together with the runs, so that if it is honest, it is as any of them.
 * That also bounds what one world with a long tail can add. */
static void add_to_pool(Pool *pool, const Standard *standard, const Suspect *suspect, int item) {
    size_t count = (size_t)suspect->run_count;
    double values[MOST_RUNS + 1];
    for (size_t run = 0; run < count; run++)
        values[run] = suspect->runs[run][item];
    values[count] = suspect->stored[item];
    double mean = gsl_stats_mean(values, 1, count + 1), scale = gsl_stats_sd(values, 1, count + 1);
    Scatter own = suspect_scatter(suspect, item);
    if (!isfinite(scale) || own.least == own.most)
        return;
    pool->count++;
    pool->stored += (values[count] - mean) / scale;
    for (size_t run = 0; run < count; run++)
        pool->runs[run] += (values[run] - mean) / scale;
    pool->deviation += own.deviation / scale;
    pool->slack += fmax(own.deviation, slack_of(standard, item, &own)) / scale;
}

/* Worlds of one seed start alike, so they are not independent. The sum over the stored worlds is
 * therefore held against the same sum over each set of runs, which share seeds in the same way. */
Verdict judge_shift(const Standard *standard, const Suspect *suspects, int count, int item,
                    double *shift) {
    if (!standard->perturbation->changes_course || !is_compared(standard, item) ||
        standard->digest.items[item].column.type == COLUMN_FLAG)
        return VERDICT_AGREES;
    Pool pool = {0};
    for (const Suspect *suspect = suspects; suspect < suspects + count; suspect++)
        add_to_pool(&pool, standard, suspect, item);
    if (pool.count < FEWEST_POOLED)
        return VERDICT_AGREES;
    int run_count = suspects->run_count;
    Scatter sums = scatter_of(pool.runs, (size_t)run_count);
    *shift = (pool.stored - sums.mean) / pool.deviation;
    if (fabs(pool.stored - sums.mean) <= pool.slack ||
        scatter_includes(&sums, pool.stored, standard->risk))
        return VERDICT_AGREES;
    if (scatter_excludes(&sums, pool.stored,
                         risk_after(run_count, standard->risk / EARLY_LOOKS, standard->risk)))
        return VERDICT_DIFFERS;
    return run_count < MOST_RUNS ? VERDICT_OPEN : VERDICT_AGREES;
}

/* An ending of chance p is in the file and in none of n runs with chance p (1 - p)^n, which is
 * under 1 / (e n) for any p. Few worlds are near that worst case, so the confidence is modest. */
int64_t most_rare_worlds(int64_t world_count) {
    unsigned most = 0;
    while (gsl_cdf_binomial_P(most, 1 / (M_E * MOST_RUNS), (unsigned)world_count) < 0.95)
        most++;
    return most;
}
