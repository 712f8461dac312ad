/* Raises the event `settled`, and decides when a world of grains has stopped. Grains tremble under
 * the iterative solver, and may spin for ever, so both are judged by how far they go. */
#include "world/events.h"
#include "world/grains/grains.h"
#include "world/grains/pouring.h"

/* Without gravity nothing settles, and the slowest drift goes on for ever. A window then has so
 * many steps, and in it no body at rest goes as far as so many radii. */
static const double WEIGHTLESS_WINDOW = 20, WEIGHTLESS_REST = 1e-12;

/* In radii in a window. A body that touches no other does not tremble, so this is a real speed. */
static const double SLOWEST_START = 2e-4;

/* As a share of its push: the most that the inertia of a lid at rest may have carried. */
static const double LID_INERTIA = 0.005;

typedef struct {
    double since;     /* when the window began */
    bool was_left_be; /* by the obstacles then */
    Vec3 *places;     /* of the bodies then */
    double *heights;  /* of their shapes */
    double *speeds;   /* of the obstacles that slide */
    int present_count;
} Window;

static void begin(void *notes, World *world, int subject) {
    (void)subject;
    Window *window = notes;
    window->places = ARENA_NEW(world->stage->arena, Vec3, (size_t)world->stage->body_count);
    window->heights = ARENA_NEW(world->stage->arena, double, (size_t)world->stage->shape_count);
    window->speeds = ARENA_NEW(world->stage->arena, double, (size_t)world->stage->obstacle_count);
    window->since = NAN;
}

typedef struct {
    double farthest_grain; /* in grain radii, as are the next two */
    double farthest_piled,
        farthest_free; /* of the other bodies in a pile, and of all that are in none */
    double sinking;    /* over the height of the centre of mass */
    bool has_lost, has_starter;
} Movement;

static bool rolls_free(const Footing *footing) {
    return footing->neighbour_count == 0 && footing->surface_count > 0 &&
           footing->normals[0].z > 0.5;
}

/* Such a grain may be back where it was, over the top of its flight. */
static bool is_thrown(const Body *grain, const Footing *footing) {
    return vec_square(grain->velocity) > 0 &&
           footing->neighbour_count + footing->surface_count == 0;
}

/* On a slope that is just too steep, a body has not gone far yet, but it gathers speed. From rest,
 * that would take it twice its way in a window. One that only rocks has far more, for no way. */
static bool is_starting(const Footing *footing, double way, double pace) {
    return footing->neighbour_count == 0 && footing->surface_count > 0 &&
           pace > fmax(way, SLOWEST_START) && pace < 3 * way;
}

/* Bodies that have fallen off would never come to rest, and are left out. */
static Movement movement_in(const Window *window, const World *world) {
    const Stage *stage = world->stage;
    Movement movement = {0};
    double mass = 0, moment = 0, bottom = INFINITY;
    Vec3 shift = VEC3_ZERO;
    if (world->state.present_bodies.count != window->present_count)
        movement.farthest_grain = SETTLED_MOVE / 2; /* one has left, so it was on its way */
    FOR_EACH(i, world->state.present_bodies) {
        const BodyState *body = &world->state.bodies[i];
        Vec3 way = vec_sub(body->position, window->places[i]);
        double radii = vec_length(way) / stage->grain_radius;
        double pace = vec_length(body->velocity) * (world->state.time - window->since);
        movement.has_starter |= is_starting(&body->footing, radii, pace / stage->grain_radius);
        movement.has_starter |=
            drive_turns(stage->bodies[i].drive, world->state.time, body->angular_velocity,
                        SETTLED_MOVE / (world->state.time - window->since));
        if (events_have_lost(stage, &world->state, i)) {
            movement.has_lost = true;
        } else if (i <
                   stage_first_grain(stage)) { /* it may be turning back at the top of a climb */
            double *farthest = body->footing.neighbour_count > 0 ? &movement.farthest_piled
                                                                 : &movement.farthest_free;
            *farthest = fmax(*farthest, fmax(radii, pace / (10 * stage->grain_radius)));
        } else {
            double own = stage->bodies[i].mass;
            radii = fmax(radii, state_tilting_way(stage, &world->state, i, window->heights) /
                                    stage->grain_radius);
            if (is_thrown(&stage->bodies[i], &body->footing))
                radii = fmax(radii, 2 * pace / stage->grain_radius);
            movement.farthest_grain = fmax(movement.farthest_grain, radii);

            if (rolls_free(&body->footing))
                movement.farthest_free = fmax(movement.farthest_free, radii);
            mass += own;
            moment += own * body->position.z;
            shift = vec_add_scaled(shift, way, own);
            bottom = fmin(bottom, body->position.z - stage->bodies[i].solid.radius);
        }
    }
    movement.sinking = mass > 0 ? vec_length(shift) / (moment - mass * bottom) : 0;
    return movement;
}

/* A heavy one swings too little to be seen, but enough to show in the forces of a window. */
static bool has_swinging_lid(const Window *window, const World *world) {
    const State *state = &world->state;
    for (int i = 0; state->slides && i < world->stage->obstacle_count; i++) {
        const Slider *slider = &world->stage->obstacles[i].slider;
        double impulse = slider_push(slider, world->stage->gravity) * (state->time - window->since);
        if (impulse != 0 && slider->mass * fabs(state->slides[i].speed - window->speeds[i]) >
                                LID_INERTIA * fabs(impulse))
            return true;
    }
    return false;
}

static bool is_at_rest(const Window *window, const World *world, Movement movement) {
    if (world->setup->gravity == 0)
        return fmax(fmax(movement.farthest_grain, movement.farthest_piled),
                    movement.farthest_free) <= WEIGHTLESS_REST;
    double trembling = state_trembling_way(world->stage, &world->state,
                                           world->state.time - window->since, AT_REST);
    return fmax(movement.farthest_grain, movement.farthest_piled) <= trembling &&
           movement.farthest_free <= AT_REST && !movement.has_starter && !world->state.is_peeling &&
           !world->state.is_too_soft && !has_swinging_lid(window, world);
}

static void judge(const Window *window, World *world, bool is_left_be) {
    const Stage *stage = world->stage;
    const State *state = &world->state;
    world->state.lies_still = false;
    /* A grain that has just been let go takes a whole window to gather speed. */
    if (pouring_last_entry(stage, state) > window->since - (state->time - window->since))
        return;
    Movement movement = movement_in(window, world);
    bool rests = is_at_rest(window, world, movement);
    bool stays = is_left_be && window->was_left_be && rests;
    world->state.lies_still = rests && stage->has_sliders && !stage->has_drives;
    if (pouring_waiting_count(stage, state) > 0) {
        world->is_over = world->is_blocked =
            stays && pouring_is_blocked(stage, state, window->since);
        return;
    }
    if (isnan(world->settled_time) && world->setup->gravity > 0 &&
        movement.sinking < SETTLED_SINKING && movement.farthest_grain < SETTLED_MOVE)
        world->settled_time = state->time;
    world->is_over = stays;
    if (world->is_over && !movement.has_lost)
        world->status = STATUS_STOPPED;
}

static void observe(void *notes, World *world) {
    Window *window = notes;
    const Stage *stage = world->stage;
    const State *state = &world->state;
    double length = world->setup->gravity > 0
                        ? REST_WINDOW * sqrt(stage->grain_radius / world->setup->gravity)
                        : WEIGHTLESS_WINDOW * world->setup->timestep;
    if (state->time - window->since < length * (1 - 1e-9))
        return;
    bool is_left_be = pouring_waiting_count(stage, state) > 0 ? events_are_stalled(stage, state)
                                                              : events_are_over(stage, state);
    if (!isnan(window->since))
        judge(window, world, is_left_be);
    if (world->is_over)
        return;
    window->since = world->calm_since = state->time;
    window->was_left_be = is_left_be;
    window->present_count = state->present_bodies.count;
    FOR_EACH(i, state->present_bodies)
        window->places[i] = state->bodies[i].position;
    FOR_EACH(i, state->present_shapes)
        window->heights[i] = state->shapes[i].position.z;
    for (int i = 0; state->slides && i < stage->obstacle_count; i++)
        window->speeds[i] = state->slides[i].speed;
}

const Observer OBSERVER_REST = {.notes_size = sizeof(Window), .begin = begin, .observe = observe};
