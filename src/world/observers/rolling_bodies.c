/* When each body that has a name begins to roll, and how it moves at the end. */
#include "world/observers/observer.h"

enum { ROLL_TIME, ROLL_SPEED, ROLL_HEADING, VX, VY, VZ };

static const ResultColumn COLUMNS[] = {
    [ROLL_TIME] = {.name = "roll_time",
                   TIME,
                   "time when it rolls",
                   "When the body NAME last begins to roll without slipping. NaN if it never does, "
                   "or is still sliding at the end."},
    [ROLL_SPEED] = {.name = "roll_speed", SPEED, "rolling speed", "Its speed at that time."},
    [ROLL_HEADING] = {.name = "roll_heading",
                      ANGLE,
                      "rolling direction",
                      "Its direction then, from +x toward +y, between -180 and 180."},
    [VX] = {.name = "vx", SPEED, "final velocity along x", "Its velocity at the end, along x."},
    [VY] = {.name = "vy", SPEED, "final velocity along y", "The same, along y."},
    [VZ] = {.name = "vz", SPEED, "final velocity along z", "The same, along z."},
};

/* As a share of its speed. On a curve, the point of contact lifts a little in every step. */
static const double SLIP_ON_CURVE = 0.01;

typedef struct {
    int body;
    bool has_slipped; /* or has flown, since it last rolled */
    double time;
    Vec3 velocity;
} Roll;

static void begin(void *notes, World *world, int subject) {
    (void)world;
    *(Roll *)notes = (Roll){subject, true, NAN, {NAN, NAN, NAN}};
}

static bool grips(const BodyState *body, StillSpeeds still) {
    return motion_is_pure(body, still) ||
           (body->footing.surface_count > 0 && body->footing.bend != 0 &&
            body->footing.slip_squared <= pow(SLIP_ON_CURVE, 2) * vec_square(body->velocity));
}

static void observe(void *notes, World *world) {
    Roll *roll = notes;
    const BodyState *body = &world->state.bodies[roll->body];
    if (!grips(body, world->still))
        roll->has_slipped = true;
    else if (roll->has_slipped && vec_length(body->velocity) > world->still.creep_speed)
        *roll = (Roll){roll->body, false, world->state.time, body->velocity};
}

static void report(void *notes, World *world, double *results) {
    const Roll *roll = notes;
    const BodyState *end = &world->state.bodies[roll->body];
    Vec3 velocity = end->removed_by ? VEC3_ZERO : end->velocity;
    results[VX] = velocity.x;
    results[VY] = velocity.y;
    results[VZ] = velocity.z;
    if (world->status == STATUS_MOVING && end->footing.surface_count > 0 &&
        !grips(end, world->still))
        return;
    results[ROLL_TIME] = roll->time;
    results[ROLL_SPEED] = vec_length(roll->velocity);
    results[ROLL_HEADING] = atan2(roll->velocity.y, roll->velocity.x) / radians(1);
}

const Observer OBSERVER_ROLLING_BODIES = {
    OBSERVER_COLUMNS(COLUMNS),  .subject = OF_EACH_NAMED_BODY,
    .notes_size = sizeof(Roll), .begin = begin,
    .observe = observe,         .report = report,
};
