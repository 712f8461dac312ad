/* Nested sampling (Skilling 2006). The worse half of the live points is replaced, again and
 * again, by random walks from the better half that stay below its misfit. The steps are differences
 * between points (ter Braak 2006), so they take the size and the direction of a valley. */
#include "stats/basin.h"

#include "stats/sampling.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

enum { SPOTS = 2048, STEPS = 6, CLIMBING_STEPS = 600, MOST_HALVINGS = 400 };

/* The middle may give up about this much misfit to come a standard deviation nearer the mean. */
static const double PULL = 0.1;

typedef struct {
    Misfit misfit;
    Spot *spots;
    int count; /* of those that are inside */
    unsigned short seed[3];
} LivePoints;

static const Spot *any_spot(LivePoints *live) {
    return &live->spots[(int)(erand48(live->seed) * live->count)];
}

/* Its misfit is infinite beyond the cube, unless it is to be put back on the face. */
static Spot step_from(LivePoints *live, Spot spot, double length, bool stops_at_faces) {
    const Spot *one = any_spot(live), *other = any_spot(live);
    length *= pow(0.03, erand48(live->seed));
    bool is_inside = true;
    for (int j = 0; j < live->misfit.dimensions; j++) {
        double place = spot.place[j] + length * (one->place[j] - other->place[j]);
        spot.place[j] = fmin(1, fmax(0, place));
        is_inside &= stops_at_faces || spot.place[j] == place;
    }
    spot.misfit = is_inside ? live->misfit.at(live->misfit.context, spot.place) : INFINITY;
    return spot;
}

static void shrink_to(LivePoints *live, double limit) {
    live->count = 0;
    for (int i = 0; i < SPOTS; i++)
        if (live->spots[i].misfit <= limit)
            live->spots[live->count++] = live->spots[i];
    for (int i = live->count; i < SPOTS; i++) {
        live->spots[i] = *any_spot(live);
        for (int step = 0; step < STEPS; step++) {
            Spot next = step_from(live, live->spots[i], 1, false);
            live->spots[i] = next.misfit <= limit ? next : live->spots[i];
        }
    }
    live->count = SPOTS;
}

/* What a climb lessens: the misfit, the way along one axis, and the distance from a centre. */
typedef struct {
    double by_misfit, along[MOST_RESPONSE_DIMENSIONS];
    double centre[MOST_RESPONSE_DIMENSIONS], pulls[MOST_RESPONSE_DIMENSIONS];
    double limit;
} Aim;

static double score_of(const LivePoints *live, const Aim *aim, const Spot *spot) {
    double score = aim->by_misfit * spot->misfit;
    for (int j = 0; j < live->misfit.dimensions; j++)
        score += aim->along[j] * spot->place[j] +
                 aim->pulls[j] * pow(spot->place[j] - aim->centre[j], 2);
    return spot->misfit <= aim->limit ? score : INFINITY;
}

/* Moves the spot that suits the aim best, and returns it. */
static Spot climb(LivePoints *live, Aim aim) {
    Spot *best = live->spots;
    for (Spot *each = best; each < live->spots + live->count; each++)
        best = score_of(live, &aim, each) < score_of(live, &aim, best) ? each : best;
    for (int step = 0; step < CLIMBING_STEPS; step++) {
        Spot next = step_from(live, *best, 0.3, true);
        *best = score_of(live, &aim, &next) < score_of(live, &aim, best) ? next : *best;
    }
    return *best;
}

static double median_misfit(const LivePoints *live) {
    double misfits[SPOTS];
    for (int i = 0; i < SPOTS; i++)
        misfits[i] = live->spots[i].misfit;
    return gsl_stats_median(misfits, 1, SPOTS);
}

static Spot middle_of(LivePoints *live, double limit) {
    enum { STRIDE = sizeof(Spot) / sizeof(double) };
    Aim aim = {.by_misfit = 1, .limit = limit};
    for (int j = 0; j < live->misfit.dimensions; j++) {
        const double *places = (const double *)live->spots + j;
        aim.centre[j] = gsl_stats_mean(places, STRIDE, SPOTS);
        aim.pulls[j] = PULL / (gsl_stats_variance(places, STRIDE, SPOTS) + 1e-30);
    }
    return climb(live, aim);
}

Basin basin_find(Arena *arena, Misfit misfit, double rise) {
    LivePoints live = {misfit, ARENA_NEW(arena, Spot, SPOTS), SPOTS, {1, 2, 3}};
    Sampling sampling = {.method = SAMPLE_SOBOL, .count = SPOTS};
    sampling_prepare(&sampling, misfit.dimensions);
    for (int i = 0; i < SPOTS; i++) {
        for (int j = 0; j < misfit.dimensions; j++)
            live.spots[i].place[j] = sampling_coordinate(&sampling, i, j);
        live.spots[i].misfit = misfit.at(misfit.context, live.spots[i].place);
    }
    Basin basin = {misfit.dimensions, SPOTS, live.spots, .least = INFINITY};
    for (int halving = 1; halving <= MOST_HALVINGS; halving++) {
        basin.least = climb(&live, (Aim){.by_misfit = 1, .limit = INFINITY}).misfit;
        double median = median_misfit(&live);
        bool is_last = median <= basin.least + rise || halving == MOST_HALVINGS;
        shrink_to(&live, is_last ? basin.least + rise : median);
        if (is_last)
            break;
    }
    basin.middle = middle_of(&live, basin.least + rise);
    for (int j = 0; j < misfit.dimensions; j++) {
        for (int side = -1; side <= 1; side += 2) {
            Aim aim = {.limit = basin.least + rise};
            aim.along[j] = -side;
            (side < 0 ? basin.lows : basin.highs)[j] = climb(&live, aim).place[j];
        }
    }
    return basin;
}
