/* The surface lies one radius above the level that has half a layer of grains over it. That is the
 * top of a dense bed, and a few grains that leap hardly move it. */
#include "world/grains/bed.h"

#include "world/grains/grains.h"

#include <gsl/gsl_fit.h>
#include <gsl/gsl_sort.h>

/* The slope is that of so many columns, over this share of the bed's width. */
enum { COLUMN_COUNT_OF_SLOPE = 8, ROUNDS = 2 };
static const double FITTED_WIDTH = 0.5;

/* As a share of that width: the strip whose layers are given. It is at least two grains wide. */
static const double STRIP_WIDTH = 0.15;

/* Turned by the slope, so that x runs up the surface and y out of it. */
static Sighting turned(Sighting seen, double cosine, double sine) {
    return (Sighting){(float)(seen.x * cosine + seen.y * sine),
                      (float)(seen.y * cosine - seen.x * sine),
                      (float)(seen.vx * cosine + seen.vy * sine), 0, seen.volume};
}

typedef struct {
    const Bed *bed;
    Sighting *grains;
    double width;
    double *heights, *volumes; /* room for a column */
} View;

static void look_along(View *view, double slope) {
    double cosine = cos(slope), sine = sin(slope), moment = 0;
    for (int i = 0; i < view->bed->count; i++) {
        view->grains[i] = turned(view->bed->sightings[i], cosine, sine);
        moment += pow(view->grains[i].x, 2);
    }
    view->width = 2 * sqrt(5 * moment / view->bed->count); /* as of a parabolic segment */
}

/* NaN if the column holds less than half a layer. */
static double surface_at(const View *view, double middle, double width) {
    const Bed *bed = view->bed;
    size_t count = 0;
    for (const Sighting *grain = view->grains; grain < view->grains + bed->count; grain++) {
        if (fabs(grain->x - middle) < width / 2) {
            view->heights[count] = grain->y;
            view->volumes[count++] = grain->volume;
        }
    }
    gsl_sort2(view->heights, 1, view->volumes, 1, count);
    double left = USUAL_PACKING * bed->radius * width * bed->length * bed->time_count;
    while (count-- > 0)
        if ((left -= view->volumes[count]) <= 0)
            return view->heights[count] + bed->radius;
    return NAN;
}

static double slope_of_surface(const View *view) {
    double places[COLUMN_COUNT_OF_SLOPE], heights[COLUMN_COUNT_OF_SLOPE];
    double width = FITTED_WIDTH * view->width / COLUMN_COUNT_OF_SLOPE;
    for (int i = 0; i < COLUMN_COUNT_OF_SLOPE; i++) {
        places[i] = (i + 0.5 - COLUMN_COUNT_OF_SLOPE / 2.0) * width;
        heights[i] = surface_at(view, places[i], fmax(width, 2 * view->bed->radius));
    }
    double intercept, slope, unused;
    gsl_fit_linear(places, 1, heights, 1, COLUMN_COUNT_OF_SLOPE, &intercept, &slope, &unused,
                   &unused, &unused, &unused);
    return atan(slope);
}

static void cut_layers(const View *view, BedSurvey *survey) {
    const Sighting *end = view->grains + view->bed->count;
    double width = fmax(STRIP_WIDTH * view->width, 4 * view->bed->radius);
    double surface = surface_at(view, 0, width), deepest = 0;
    for (const Sighting *grain = view->grains; grain < end; grain++)
        deepest = fmax(deepest, surface - grain->y);
    double thickness = fmax(2 * view->bed->radius, deepest / (MOST_LAYERS - 1));
    double volumes[MOST_LAYERS] = {0}, depths[MOST_LAYERS] = {0}, speeds[MOST_LAYERS] = {0};
    for (const Sighting *grain = view->grains; grain < end && isfinite(surface); grain++) {
        double depth = surface - grain->y;
        if (fabs((double)grain->x) >= width / 2 || depth < -view->bed->radius)
            continue;
        int layer = (int)fmax(0, depth / thickness);
        volumes[layer] += grain->volume;
        depths[layer] += grain->volume * depth;
        speeds[layer] -= grain->volume * grain->vx;
    }
    for (int i = 0; i < MOST_LAYERS; i++) {
        double depth = depths[i] / volumes[i];
        if (volumes[i] > 0)
            survey->layers[survey->layer_count++] =
                (Layer){depth, depth - surface, speeds[i] / volumes[i]};
    }
}

static double depth_of_turning(const BedSurvey *survey) {
    for (int i = 1; i < survey->layer_count; i++) {
        const Layer *above = &survey->layers[i - 1], *below = above + 1;
        if (above->downhill_speed > 0 && below->downhill_speed <= 0)
            return above->depth + (below->depth - above->depth) * above->downhill_speed /
                                      (above->downhill_speed - below->downhill_speed);
    }
    return NAN;
}

void bed_survey(const Bed *bed, BedSurvey *survey) {
    *survey = (BedSurvey){.slope = NAN, .flow_depth = NAN};
    if (!bed || bed->count == 0)
        return;
    Arena arena = {0};
    size_t count = (size_t)bed->count;
    View view = {bed, ARENA_NEW(&arena, Sighting, count), 0, ARENA_NEW(&arena, double, count),
                 ARENA_NEW(&arena, double, count)};
    double x = 0, y = 0;
    for (const Sighting *grain = bed->sightings; grain < bed->sightings + count; grain++) {
        x += grain->volume * grain->x;
        y += grain->volume * grain->y;
    }
    double slope = atan2(x, -y);
    look_along(&view, slope);
    for (int round = 0; round < ROUNDS && isfinite(slope); round++)
        look_along(&view, slope += slope_of_surface(&view));
    if (fabs(slope) < M_PI / 2) { /* grains that are thrown have no surface to overhang */
        survey->slope = slope / radians(1);
        cut_layers(&view, survey);
        survey->flow_depth = depth_of_turning(survey);
    }
    arena_free(&arena);
}
