#include "fit/survey_findings.h"

#include "experiment/pitfalls.h"
#include "fit/survey.h"
#include "world/grains/grains.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

/* ---- Islands */

/* Whether the values that fit lie in one piece. The spots of the region are joined, the nearest
 * first, by Prim's method. A long link that crosses a ridge leads to another island. */

/* As a share of the region: a shorter link is only a gap between its spots. */
static const double SHORTEST_CROSSING = 0.05;

enum { PROBES = 8 };

typedef struct {
    const Spot *from; /* the nearest that is joined */
    double length;
    bool is_joined, is_apart;
} Link;

static double distance_between(const Basin *basin, const Spot *a, const Spot *b) {
    double square = 0;
    for (int j = 0; j < basin->dimensions; j++) {
        double width = basin->highs[j] - basin->lows[j];
        square += width > 0 ? pow((a->place[j] - b->place[j]) / width, 2) : 0;
    }
    return sqrt(square);
}

static bool crosses_ridge(const Survey *survey, const Spot *from, const Spot *to) {
    for (int probe = 1; probe < PROBES; probe++) {
        Spot spot = *from;
        for (int j = 0; j < survey->region.dimensions; j++)
            spot.place[j] += (to->place[j] - from->place[j]) * probe / PROBES;
        if (survey_misfit(survey, spot.place) > survey->region.least + survey->rise)
            return true;
    }
    return false;
}

/* The best spot that fits, and that a clear ridge of misfit parts from the answer; or NULL. */
static const Spot *islands_find_rival(const Survey *survey) {
    const Basin *region = &survey->region;
    Arena arena = {0};
    Link *links = ARENA_NEW(&arena, Link, (size_t)region->count);
    const Spot *answer = &survey->intervals.middle, *last = answer, *rival = NULL;
    for (int joined = 0; joined < region->count; joined++) {
        Link *next = NULL;
        for (Link *link = links; link < links + region->count; link++) {
            if (link->is_joined)
                continue;
            double length = distance_between(region, last, &region->spots[link - links]);
            if (!link->from || length < link->length)
                *link = (Link){.from = last, .length = length};
            next = !next || link->length < next->length ? link : next;
        }
        if (!next)
            break;
        last = &region->spots[next - links];
        next->is_joined = true;
        next->is_apart =
            (next->from != answer && links[next->from - region->spots].is_apart) ||
            (next->length > SHORTEST_CROSSING && crosses_ridge(survey, next->from, last));
        if (next->is_apart && (!rival || last->misfit < rival->misfit))
            rival = last;
    }
    arena_free(&arena);
    return rival && rival->misfit <= survey->intervals.least + RISE_OF_INTERVAL ? rival : NULL;
}

/* ---- Findings */

/* An interval is wide if its ends differ by this ratio. Bounds about zero, or so close that it
 * could never be, make it wide at this share of them. */
static const double WIDE_RATIO = 2, WIDE_SHARE = 0.6;

/* The others are to blame if an interval would be under this share of itself, were they known. */
static const double IF_KNOWN = 0.5;

/* As a share of its interval: two islands differ in an unknown if they lie this far apart. */
static const double APART = 0.1;

/* As a share of the bounds: an interval this near to one reaches it. */
static const double AT_BOUND = 0.01;

/* As a share of the region: so much of it, or its middle, has a drum that slips. */
static const double SLIPPING_PART = 0.25;

enum { SCAN_POINTS = 200, FEWEST_SWEPT_VALUES = 4 };

static double squared_miss(const void *band, const double *place) {
    return pow(band_miss(band, place), 2);
}

static const char *describe_miss(const Fit *fit, const Band *band, const double *place) {
    const Data *data = fit->data;
    Dimension dimension = data->quantities[band->quantity].dimension;
    bool has_unit = dimension != DIMENSIONLESS;
    return arena_format(data->arena, "%s is %.4g%s%s against the measured %.4g", band_name(band),
                        sample_expect(band->sample, band->surface, place).value,
                        has_unit ? " " : "", has_unit ? dimension_unit(dimension) : "", band->mean);
}

/* Those that no values bring within their own 95 % interval, which is their band in the figure. */
static bool judge_reach(Fit *fit) {
    const Survey *survey = fit->survey;
    const Data *data = fit->data;
    Text misses = text_begin(data->arena);
    for (const Band *band = survey->bands; band < survey->bands + survey->band_count; band++) {
        Basin alone =
            basin_find(data->arena, (Misfit){data->unknowns.count, squared_miss, band}, 1);
        if (alone.least > RISE_OF_INTERVAL)
            text_join(&misses, ", and ", describe_miss(fit, band, alone.middle.place));
    }
    if (misses.length == 0)
        return false;
    SAY(fit, "misfit", 0,
        "the model does not fit: no values within the bounds give what was measured");
    SAY(fit, "out_of_reach", 0,
        "a measurement is out of reach even by itself: at best %s; the bounds may be too narrow, "
        "or "
        "a fixed parameter or a unit wrong",
        misses.text);
    return true;
}

static bool judge_misfit(Fit *fit) {
    const Survey *survey = fit->survey;
    const Data *data = fit->data;
    double freedom = fmax(1, survey->band_count - data->unknowns.count);
    if (fit->misfit <= gsl_cdf_chisq_Qinv(SURVEY_SIGNIFICANCE, freedom))
        return false;
    if (judge_reach(fit))
        return true;
    const double *middle = survey->intervals.middle.place;
    Text misses = text_begin(data->arena);
    for (const Band *band = survey->bands; band < survey->bands + survey->band_count; band++)
        if (fabs(band_miss(band, middle)) > 1)
            text_join(&misses, ", and ", describe_miss(fit, band, middle));
    if (misses.length == 0)
        SAY(fit, "misfit", 0,
            "the model does not fit: where the data would be met, most worlds have no such result");
    else
        SAY(fit, "misfit", 0,
            "the model does not fit: the measurements contradict each other; each can be met "
            "alone, "
            "but no one material within the bounds gives them all; at best %s; check the sizes of "
            "each experiment and the errors of your data, and until then do not trust the "
            "intervals",
            misses.text);
    return true;
}

static bool is_wide(const Fit *fit, int j) {
    const Basin *basin = &fit->survey->intervals;
    const Answer *answer = &fit->answers[j];
    return basin->highs[j] - basin->lows[j] > WIDE_SHARE ||
           (fit->data->unknowns.lows[j] >= 0 && answer->low > 0 &&
            answer->high > WIDE_RATIO * answer->low);
}

/* Whether its interval is wide only because the others are free. */
static bool is_entangled(const Fit *fit, int j) {
    const Basin *basin = &fit->survey->intervals;
    Spot spot = basin->middle;
    int inside = 0;
    for (int i = 0; i < SCAN_POINTS; i++) {
        spot.place[j] =
            basin->lows[j] + (basin->highs[j] - basin->lows[j]) * (i + 0.5) / SCAN_POINTS;
        inside += survey_misfit(fit->survey, spot.place) <= basin->least + RISE_OF_INTERVAL;
    }
    return inside < IF_KNOWN * SCAN_POINTS && is_wide(fit, j);
}

static const char *further_test(const Fit *fit, int j, int k) {
    const Data *data = fit->data;
    bool has_grains = false, has_packing = false;
    for (const Quantity *each = data->quantities; each < data->quantities + data->quantity_count;
         each++) {
        has_grains |= test_is_chaotic(each->test);
        has_packing |=
            strcmp(each->name, "packing_fraction") == 0 || strstr(each->name, "bulk_density");
    }
    if (!has_grains || (!strstr(data_unknown(data, j)->name, "friction") &&
                        !strstr(data_unknown(data, k)->name, "friction")))
        return "fix one, or add a test in which they act differently";
    return has_packing ? "repeat the measurements, use more grains, or measure the friction by "
                         "itself, on a plate that is tilted until glued grains slide"
                       : "the bulk density would tell them apart best, so add a column "
                         "core_bulk_density to a heap's table";
}

static const char *range_text(const Fit *fit, int j) {
    return arena_format(fit->data->arena, "%s from %.3g to %.3g", data_unknown(fit->data, j)->name,
                        fit->answers[j].low, fit->answers[j].high);
}

/* Returns the unknowns in which another island of the region differs from the answer. */
static unsigned judge_islands(Fit *fit) {
    const Data *data = fit->data;
    const Basin *basin = &fit->survey->intervals;
    const Spot *rival = islands_find_rival(fit->survey);
    Text ours = text_begin(data->arena), theirs = text_begin(data->arena);
    unsigned unknowns = 0;
    for (int j = 0; j < data->unknowns.count && rival; j++) {
        if (fabs(rival->place[j] - basin->middle.place[j]) <
            APART * (basin->highs[j] - basin->lows[j]))
            continue;
        const char *name = data_unknown(data, j)->name;
        Answer *answer = &fit->answers[j];
        answer->other = unknown_at(&data->unknowns, j, rival->place[j]);
        /* The search for the ends of an interval can miss a small island. */
        answer->low = fmin(answer->low, answer->other);
        answer->high = fmax(answer->high, answer->other);
        text_append(&ours, "%s%s = %.3g", unknowns ? ", " : "", name, fit->solution.unknowns[j]);
        text_append(&theirs, "%s%s = %.3g", unknowns ? ", " : "", name, answer->other);
        unknowns |= 1U << j;
    }
    if (unknowns)
        SAY(fit, "not_unique", unknowns,
            "the answer is not unique: the best values lie in separate islands, about %s and about "
            "%s, and the intervals span both; narrow the bounds to one of them, or measure another "
            "result",
            ours.text, theirs.text);
    return unknowns;
}

static void judge_unknowns(Fit *fit) {
    const Data *data = fit->data;
    const Basin *basin = &fit->survey->intervals;
    unsigned in_islands = judge_islands(fit), doubted = in_islands;
    for (int j = 0; j < data->unknowns.count && data->unknowns.count > 1; j++) {
        int k = fit_partner(fit, j);
        unsigned both = 1U << j | 1U << k;
        if ((doubted & both) == both || in_islands & both || !is_entangled(fit, j))
            continue;
        doubted |= both;
        SAY(fit, "inseparable", both,
            "the answer is not unique: the data cannot separate %s from %s; pairs along a valley "
            "fit as well, with %s and %s; %s",
            data_unknown(data, j)->name, data_unknown(data, k)->name, range_text(fit, j),
            range_text(fit, k), further_test(fit, j, k));
    }
    for (int j = 0; j < data->unknowns.count; j++) {
        const char *name = data_unknown(data, j)->name;
        bool is_low = basin->lows[j]<AT_BOUND, is_high = basin->highs[j]> 1 - AT_BOUND;
        if (is_low && is_high && !(doubted >> j & 1)) {
            doubted |= 1U << j;
            SAY(fit, "undetermined", 1U << j,
                "the answer is not unique: the data does not determine %s, as its interval covers "
                "all of its bounds",
                name);
        } else if (is_low || is_high) {
            SAY(fit, "on_bound", 1U << j,
                "the interval of %s reaches %s; values beyond may fit too, and are left out", name,
                is_low && is_high ? "both its bounds"
                : is_low          ? "its lower bound"
                                  : "its upper bound");
        }
        /* Several tests are fitted in order to predict, for which any point of a valley will do. */
        fit->answers[j].is_answer = data->test_count > 1 || !(doubted >> j & 1);
    }
}

static void judge_confirmation(Fit *fit, const Band *band) {
    if (band->sample->conditions->test->sweep)
        return;
    Expectation model =
        sample_expect(band->sample, band->surface, fit->survey->intervals.middle.place);
    if (band->confirmed_count == 0)
        SAY(fit, "unconfirmed", 0, "fresh worlds at the answer have no %s; narrow the bounds",
            band_name(band));
    else if (band->is_contradicted)
        SAY(fit, "unconfirmed", 0,
            "fresh worlds at the answer give %.4g for %s, where the surface had %.4g, so the "
            "intervals may be wrong; narrow the bounds",
            band->confirmed, band_name(band), model.value);
}

/* Returns whether it has said so. */
static bool judge_wall(Fit *fit, const Sample *sample) {
    const Test *test = sample->conditions->test;
    const Basin *basin = &fit->survey->intervals;
    int result = schema_result(&test->experiment->schema, "wall_slip");
    const Response *slip = result < 0 ? NULL : sample_surface(sample, result);
    if (!slip)
        return false;
    int slipping = 0;
    for (int i = 0; i < basin->count; i++)
        slipping += sample_expect(sample, slip, basin->spots[i].place).value > MOST_WALL_SLIP;
    bool at_answer = sample_expect(sample, slip, basin->middle.place).value > MOST_WALL_SLIP;
    if (!at_answer && slipping < SLIPPING_PART * basin->count)
        return false;
    SAY(fit, "wall_slip", 0,
        "%s, the bed of %s slips on the drum's wall, so the wall sets the angle and not the "
        "grains; "
        "line your drum, and give it `drum_wall: rough`",
        at_answer ? "at the answer" : "in part of the region", test->name);
    return true;
}

/* The column in the tube does not depend on the floor, and is all that is known before the end. */
/* Returns whether it has said so. */
static bool judge_floor(Fit *fit, const Case *conditions) {
    const Data *data = fit->data;
    const Experiment *experiment = conditions->test->experiment;
    Setup setup = data_setup(data, conditions, fit->solution.unknowns);
    experiment_complete(experiment, &setup);
    for (const Quantity *each = data->quantities; each < data->quantities + data->quantity_count;
         each++)
        if (each->test == conditions->test &&
            floor_sets_result(experiment, &setup,
                              &experiment->schema.results.items[each->result])) {
            SAY(fit, "smooth_floor", 0, "in %s, %s", each->test->name,
                pitfall_of_floor(&setup, data->arena));
            return true;
        }
    return false;
}

static void judge_sweep(Fit *fit, const Test *test) {
    for (int j = 0; j < fit->data->unknowns.count && test->sweep; j++) {
        const Axis *axis =
            test->ids[j] == NO_PARAMETER ? NULL : experiment_axis(test->experiment, test->ids[j]);
        if (axis && axis->count > 0 && axis->count < FEWEST_SWEPT_VALUES)
            SAY(fit, "coarse_sweep", 1U << j,
                "%s has only %d values of %s, and what happens between them is a guess; sweep five "
                "or more, or take a sample",
                test->name, (int)axis->count, axis->parameter->name);
    }
}

void survey_findings_make(Fit *fit) {
    const Survey *survey = fit->survey;
    const Data *data = fit->data;
    bool is_misfit = judge_misfit(fit), has_one_seed = false;
    judge_unknowns(fit);
    for (int b = 0; b < survey->band_count && !is_misfit; b++)
        judge_confirmation(fit, &survey->bands[b]);
    const Test *named = NULL;
    for (const Sample *each = survey->samples; each < survey->samples + survey->sample_count;
         each++) {
        has_one_seed |= sample_has_one_seed(each);
        if (each->conditions->test != named &&
            (judge_wall(fit, each) || judge_floor(fit, each->conditions)))
            named = each->conditions->test;
    }
    for (int t = 0; t < data->test_count; t++)
        judge_sweep(fit, &data->tests[t]);
    if (has_one_seed)
        SAY(fit, "one_seed", 0,
            "the intervals may leave out some of the scatter between packings; give `seed` several "
            "values");
    if (!data->has_errors)
        SAY(fit, "no_errors", 0,
            "the data has no errors, so the intervals take it to scatter only as the seeds or its "
            "own rows do; add a column of errors");
}
