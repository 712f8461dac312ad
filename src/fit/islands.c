/* The spots of the region are joined, the nearest first, by Prim's method. A long link that crosses
 * a ridge leads to another island. */
#include "fit/islands.h"

#include <math.h>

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

const Spot *islands_find_rival(const Survey *survey) {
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
