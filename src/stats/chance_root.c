#include "stats/chance_root.h"

#include "base/numbers.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

enum { MOST_STATIONS = 256, GLANCE = 4 };

static const double TAIL = 0.025;

/* A place is left early once the log of its likelihood ratio passes this. That errs less than once
 * in a thousand, although it is looked at after every repeat. */
static const double OVERWHELMING = 7;

typedef struct {
    int scan_gaps;    /* of the first look, from bound to bound */
    int closer_looks; /* for a peak between those places */
    double fineness;  /* the ends and the root are found to this share of the interval */
} Effort;

static const Effort THOROUGH = {32, 3, 1.0 / 32}, THRIFTY = {8, 1, 1.0 / 3};

typedef enum { BELOW = -1, UNDECIDED, ABOVE } Side;

typedef struct {
    double place;
    int64_t tried, hits, blanks;
} Station;

typedef struct {
    const ChanceQuestion *question;
    Effort effort;
    int count;
    Station stations[MOST_STATIONS]; /* in the order of their places */
} Survey;

/* ---- One place */

static double chance_at(const Station *station) {
    int64_t known = station->tried - station->blanks;
    return known > 0 ? (double)station->hits / (double)known : NAN;
}

static Side lean_of(const Survey *survey, const Station *station) {
    double chance = chance_at(station);
    return isnan(chance) ? UNDECIDED : chance > survey->question->target ? ABOVE : BELOW;
}

static bool are_far_too_many(int64_t hits, int64_t tried, double chance) {
    double seen = (double)hits / (double)tried, misses = (double)(tried - hits);
    return seen > chance && (double)hits * log(seen / chance) +
                                    (misses > 0 ? misses * log((1 - seen) / (1 - chance)) : 0) >
                                OVERWHELMING;
}

static bool are_too_many(int64_t hits, int64_t tried, double chance) {
    return hits > 0 && gsl_cdf_binomial_Q((unsigned)hits - 1, chance, (unsigned)tried) <= TAIL;
}

/* A blank may have gone either way, so it counts against each verdict. */
static Side verdict_on(const Survey *survey, const Station *station) {
    double target = survey->question->target;
    int64_t tried = station->tried, misses = tried - station->hits - station->blanks;
    bool (*rules_out)(int64_t, int64_t, double) =
        tried == survey->question->repeats ? are_too_many : are_far_too_many;
    return tried == 0                                ? UNDECIDED
           : rules_out(station->hits, tried, target) ? ABOVE
           : rules_out(misses, tried, 1 - target)    ? BELOW
                                                     : UNDECIDED;
}

static bool is_settled(const Survey *survey, const Station *station) {
    return station->tried == survey->question->repeats || verdict_on(survey, station) != UNDECIDED;
}

/* How many more repeats it takes before any outcome of theirs could settle it. */
static int64_t sure_to_be_tried(const Survey *survey, const Station *station, int64_t most) {
    Station all_hits = *station, no_hits = *station;
    do {
        all_hits.hits++;
        no_hits.tried = ++all_hits.tried;
    } while (all_hits.tried < most && !is_settled(survey, &all_hits) &&
             !is_settled(survey, &no_hits));
    return all_hits.tried - station->tried;
}

static void try_up_to(const Survey *survey, Station *station, int64_t most) {
    const ChanceQuestion *question = survey->question;
    while (station->tried < most && !is_settled(survey, station))
        for (int64_t ahead = sure_to_be_tried(survey, station, most); ahead > 0; ahead--) {
            double outcome =
                question->happens(question->context, station->place, station->tried++, ahead);
            station->hits += outcome == 1;
            station->blanks += isnan(outcome) != 0;
        }
}

static Side settle(Survey *survey, int i) {
    try_up_to(survey, &survey->stations[i], survey->question->repeats);
    return verdict_on(survey, &survey->stations[i]);
}

/* ---- The places */

static double gap_after(const Survey *survey, int i) {
    return survey->stations[i + 1].place - survey->stations[i].place;
}

/* Adds a station half way from this one to the next, unless they are nearer than `least_gap`. */
static bool split(Survey *survey, int i, double least_gap) {
    if (i < 0 || i + 1 >= survey->count || survey->count == MOST_STATIONS ||
        gap_after(survey, i) <= fmax(least_gap, survey->question->tolerance))
        return false;
    Station *next = &survey->stations[i + 1];
    Station middle = {.place = next->place - gap_after(survey, i) / 2};
    memmove(next + 1, next, (size_t)(survey->count++ - i - 1) * sizeof *next);
    *next = middle;
    settle(survey, i + 1);
    return true;
}

static void scan(Survey *survey) {
    const ChanceQuestion *question = survey->question;
    for (int i = 0; i <= survey->effort.scan_gaps; i++) {
        Station *station = &survey->stations[survey->count++];
        station->place = (double)i / survey->effort.scan_gaps;
        try_up_to(survey, station,
                  question->is_costly ? smaller_of(GLANCE, question->repeats) : question->repeats);
    }
}

/* The next station that has a chance at all; or -1. */
static int next_known(const Survey *survey, int i) {
    while (++i < survey->count)
        if (lean_of(survey, &survey->stations[i]) != UNDECIDED)
            return i;
    return -1;
}

static bool crosses_after(const Survey *survey, int i) {
    int next = next_known(survey, i);
    return next >= 0 &&
           lean_of(survey, &survey->stations[i]) == -lean_of(survey, &survey->stations[next]);
}

/* The first station from `first` on after which the chance passes the target; or -1. A glance may
 * mislead, so both sides are settled, which can move the crossing either way. */
static int find_crossing(Survey *survey, int first) {
    for (int i = first; i < survey->count; i++) {
        if (!crosses_after(survey, i))
            continue;
        int unsettled = is_settled(survey, &survey->stations[i]) ? next_known(survey, i) : i;
        if (is_settled(survey, &survey->stations[unsettled]))
            return i;
        settle(survey, unsettled);
        i = first - 1;
    }
    return -1;
}

static int nearest_to_target(const Survey *survey) {
    int nearest = 0;
    double least = INFINITY;
    for (int i = 0; i < survey->count; i++) {
        double miss = fabs(chance_at(&survey->stations[i]) - survey->question->target);
        if (miss < least) {
            least = miss;
            nearest = i;
        }
    }
    return nearest;
}

/* Where the scan shows no crossing, a bound or a peak may still hold one. */
static void look_closer(Survey *survey) {
    if (find_crossing(survey, 0) >= 0)
        return;
    settle(survey, 0);
    settle(survey, survey->count - 1);
    for (int i = 0; i < survey->effort.closer_looks && find_crossing(survey, 0) < 0; i++) {
        int nearest = nearest_to_target(survey);
        settle(survey, nearest);
        if (nearest == 0 || nearest == survey->count - 1)
            return;
        split(survey, nearest, 0);
        split(survey, nearest - 1, 0);
    }
}

/* ---- One root */

/* The stations from one that rules the target out, or a bound, to the next. */
typedef struct {
    int low, high;
} Stretch;

static Stretch stretch_around(Survey *survey, int crossing) {
    Stretch stretch = {crossing, crossing + 1};
    while (settle(survey, stretch.low) == UNDECIDED && stretch.low > 0)
        stretch.low--;
    while (settle(survey, stretch.high) == UNDECIDED && stretch.high < survey->count - 1)
        stretch.high++;
    return stretch;
}

static double finest_gap(const Survey *survey, Stretch stretch) {
    return survey->effort.fineness *
           (survey->stations[stretch.high].place - survey->stations[stretch.low].place);
}

/* Moves one end inwards by bisection. False once it is fine enough. */
static bool tighten(Survey *survey, Stretch *stretch, bool is_high) {
    Side side = settle(survey, is_high ? stretch->high : stretch->low);
    int gap = is_high ? stretch->high - 1 : stretch->low;
    bool has_no_middle = stretch->high == stretch->low + 1;
    if (side == UNDECIDED || !split(survey, gap, finest_gap(survey, *stretch)))
        return false;
    stretch->high++;
    Side found = settle(survey, gap + 1);
    if (found == side)
        *(is_high ? &stretch->high : &stretch->low) = gap + 1;
    else if (found == -side && has_no_middle)
        *(is_high ? &stretch->low : &stretch->high) = gap + 1;
    return true;
}

/* Scatter can make the chance pass the target several times. */
static int middle_crossing(const Survey *survey, Stretch stretch) {
    int crossings[MOST_STATIONS], count = 0;
    for (int i = stretch.low; i < stretch.high; i++)
        if (crosses_after(survey, i))
            crossings[count++] = i;
    return count > 0 ? crossings[(count - 1) / 2] : stretch.low;
}

/* The ends are fixed before the root is closed in on. Each test near the root could rule it out by
 * bad luck, so those may not move them. */
static ChanceRoot close_in(Survey *survey, Stretch *stretch) {
    for (bool has_moved = true; has_moved;) {
        has_moved = tighten(survey, stretch, false);
        has_moved |= tighten(survey, stretch, true);
    }
    int before = middle_crossing(survey, *stretch);
    while (next_known(survey, before) == before + 1 &&
           split(survey, before, finest_gap(survey, *stretch))) {
        stretch->high++;
        before = middle_crossing(survey, *stretch);
    }
    const Station *from = &survey->stations[before];
    const Station *to = &survey->stations[larger_of(before + 1, next_known(survey, before))];
    double share = (survey->question->target - chance_at(from)) / (chance_at(to) - chance_at(from));
    return (ChanceRoot){from->place + fmin(1, fmax(0, share)) * (to->place - from->place),
                        survey->stations[stretch->low].place, survey->stations[stretch->high].place,
                        settle(survey, stretch->low) * settle(survey, stretch->high) < 0};
}

ChanceRoots chance_roots_find(const ChanceQuestion *question) {
    Survey survey = {.question = question, .effort = question->is_costly ? THRIFTY : THOROUGH};
    scan(&survey);
    look_closer(&survey);
    ChanceRoots found = {.least = NAN, .most = NAN};
    for (int crossing = find_crossing(&survey, 0); crossing >= 0;) {
        Stretch stretch = stretch_around(&survey, crossing);
        ChanceRoot root = close_in(&survey, &stretch);
        /* A sure root comes before one that may be only scatter. */
        if (found.count == 1 && root.is_sure && !found.roots[0].is_sure) {
            found.roots[found.count++] = found.roots[0];
            found.roots[0] = root;
        } else {
            found.roots[found.count++] = root;
        }
        crossing = found.count < 2 ? find_crossing(&survey, stretch.high) : -1;
    }
    for (const Station *each = survey.stations; each < survey.stations + survey.count; each++)
        if (is_settled(&survey, each)) {
            found.least = fmin(found.least, chance_at(each));
            found.most = fmax(found.most, chance_at(each));
        }
    return found;
}

int64_t chance_repeats_needed(double target, int rare) {
    double common = fmax(target, 1 - target);
    int64_t repeats = (int64_t)(log(TAIL) / log(common));
    while (!are_too_many(repeats - rare, repeats, common))
        repeats++;
    return repeats;
}
