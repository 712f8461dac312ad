#include "study/grain_frames.h"

#include "base/text.h"
#include "study/shapes.h"
#include "world/events.h"
#include "world/orientation.h"

#include <stdlib.h>

/* Finer than a pixel, in all but a close view of one or two grains. */
static const double UNITS_PER_RADIUS = 50;

/* In those units. A grain that is farther off is out of the picture anyway. */
static const double FARTHEST = 999999;
enum { LONGEST_PLACE = sizeof "-999999 -999999 -999999 1.23e-100 " };

/* The bulk leaves out this share of the grains on each side, and has a margin for them instead. */
static const double STRAYS = 0.1, MARGIN = 0.15;

/* In sizes of the first frame: how far grains are followed beyond the obstacles. */
static const double FOLLOWED = 4;

/* In grain radii: room to see grains fall from the lowest obstacle. */
static const double ROOM_BELOW = 3;

static double unit_of(const Stage *stage) {
    return stage->grain_radius / UNITS_PER_RADIUS;
}

json_t *grains_json(const Scene *scene, const World *world) {
    const Stage *stage = world->stage;
    json_t *radii = json_array(), *groups = json_array(), *names = json_array();
    for (int i = stage_first_grain(stage); i < stage->body_count; i++) {
        json_array_append_new(radii, json_real(stage->bodies[i].solid.radius));
        json_array_append_new(groups, json_integer(stage->bodies[i].group));
    }
    for (int i = 0; i < scene->layout->group_count; i++)
        json_array_append_new(names, json_pack("s?", scene->layout->groups[i].name));
    return json_pack("{s:f, s:o, s:o, s:o, s:o}", "unit", unit_of(stage), "radii", radii, "groups",
                     groups, "names", names, "clumps", group_clumps_json(scene, stage));
}

static int rounded(double units) {
    return (int)lround(fmax(-FARTHEST, fmin(FARTHEST, units)));
}

json_t *grain_places_json(const World *world) {
    const Stage *stage = world->stage;
    Arena arena = {0};
    char *places = arena_allocate(&arena, (size_t)stage->grain_count, LONGEST_PLACE), *end = places;
    for (int i = stage_first_grain(stage); i < stage->body_count; i++) {
        Vec3 place = vec_scale(world->state.bodies[i].position, 1 / unit_of(stage));
        end +=
            world->state.bodies[i].removed_by
                ? snprintf(end, LONGEST_PLACE, "nan nan nan nan ")
                : snprintf(end, LONGEST_PLACE, "%d %d %d %.3g ", rounded(place.x), rounded(place.y),
                           rounded(place.z), vec_length(world->state.bodies[i].velocity));
    }
    json_t *text = json_string(places);
    arena_free(&arena);
    return text;
}

json_t *grain_turns_json(const World *world) {
    if (!world->state.orientations)
        return NULL;
    Arena arena = {0};
    Text turns = text_begin(&arena);
    for (int i = stage_first_grain(world->stage); i < world->stage->body_count; i++) {
        double parts[4];
        orientation_of_body(world->stage, &world->state, i, parts);
        for (int k = 0; k < COUNT_OF(parts); k++)
            text_append(&turns, "%.0f ", 1000 * parts[k]);
    }
    json_t *text = json_string(turns.text);
    arena_free(&arena);
    return text;
}

static Vec3 within(Vec3 point, Bounds bounds) {
    return (Vec3){clamped(point.x, bounds.low.x, bounds.high.x),
                  clamped(point.y, bounds.low.y, bounds.high.y),
                  clamped(point.z, bounds.low.z, bounds.high.z)};
}

static void take_in(Framing *framing, Bounds more) {
    more = (Bounds){within(more.low, framing->limit), within(more.high, framing->limit)};
    framing->shown = bounds_joined(framing->shown, more);
}

static bool is_in_play(const World *world, int body) {
    return !world->state.bodies[body].removed_by &&
           !events_have_lost(world->stage, &world->state, body);
}

static int compare_places(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* False if only strays are left. */
static bool bulk_along(const World *world, Vec3 along, double *low, double *high) {
    const Stage *stage = world->stage;
    Arena arena = {0};
    double *places = ARENA_NEW(&arena, double, (size_t)stage->grain_count);
    int count = 0, strays = (int)(STRAYS * stage->grain_count);
    for (int i = stage_first_grain(stage); i < stage->body_count; i++)
        if (is_in_play(world, i))
            places[count++] = vec_dot(world->state.bodies[i].position, along);
    if (count > 2 * strays) {
        qsort(places, (size_t)count, sizeof *places, compare_places);
        double margin = MARGIN * (places[count - 1 - strays] - places[strays]);
        *low = fmax(places[0], places[strays] - margin);
        *high = fmin(places[count - 1], places[count - 1 - strays] + margin);
    }
    arena_free(&arena);
    return count > 2 * strays;
}

static void begin(Framing *framing, const World *world) {
    const Stage *stage = world->stage;
    Bounds start = starting_bounds(stage), reach = start;
    for (int i = 0; i < stage->obstacle_count; i++)
        reach = bounds_joined(reach, finite_part(&stage->obstacles[i], start));
    *framing = (Framing){.has_begun = true,
                         .shown = world->state.step == 0 ? start : NO_BOUNDS,
                         .limit = bounds_grown(reach, FOLLOWED * bounds_longest_side(start))};
}

void framing_add(Framing *framing, const World *world) {
    const Stage *stage = world->stage;
    if (!framing->has_begun)
        begin(framing, world);
    for (int i = 0; i < stage_first_grain(stage); i++)
        if (is_in_play(world, i))
            take_in(framing, body_bounds(&stage->bodies[i], world->state.bodies[i].position));
    const Solid *last = &stage->bodies[stage->body_count - 1].solid;
    Bounds bulk;
    if (bulk_along(world, (Vec3){1, 0, 0}, &bulk.low.x, &bulk.high.x) &&
        bulk_along(world, (Vec3){0, 1, 0}, &bulk.low.y, &bulk.high.y) &&
        bulk_along(world, VEC3_UP, &bulk.low.z, &bulk.high.z))
        take_in(framing,
                bounds_grown(bulk, stage->grain_radius * (last->clump ? last->clump->reach : 1)));
}

Bounds framing_window(const Framing *framing, const Scene *scene, const Stage *stage) {
    bool has_seen = framing->has_begun && framing->shown.low.x <= framing->shown.high.x;
    Bounds shown = has_seen ? framing->shown : starting_bounds(stage), window = shown;
    Bounds near = bounds_grown(shown, bounds_longest_side(shown));
    int drum = shown_drum(scene, stage);
    for (int i = 0; i < stage->obstacle_count; i++) {
        const Obstacle *obstacle = &stage->obstacles[i];
        Bounds own = obstacle->kind->bounds(obstacle);
        bool is_drum = i == drum && obstacle->kind->is_thin;
        if (i != drum) /* a vessel may be far higher than its grains */
            own.high.z = fmin(own.high.z, shown.high.z);
        if (is_drum || (bounds_are_near(&near, own.low, 0) && bounds_are_near(&near, own.high, 0)))
            window = bounds_joined(window, own);
    }
    window.low.z -= drum < 0 ? ROOM_BELOW * stage->grain_radius : 0;
    return window;
}
