/* Where the first body and each named body end, and how they move there. */
#include "world/observers/observer.h"

/* ---- How far the first body has come */

enum { FINAL_SPEED, DISTANCE, DEFLECTION };

static const ResultColumn TRAVEL_COLUMNS[] = {
    [FINAL_SPEED] = {.name = "final_speed",
                     SPEED,
                     "final speed",
                     "The speed of the first body at the end.",
                     .needs_rest = true,
                     .is_size = true,
                     .is_live = true},
    [DISTANCE] =
        {.name = "distance",
         LENGTH,
         "distance",
         "How far the first body is from its launch at the end, in a straight line in x and y.",
         .needs_rest = true,
         .is_size = true,
         .is_live = true},
    [DEFLECTION] = {.name = "deflection",
                    LENGTH,
                    "deflection",
                    "How far the first body is from the line of its launch at the end.",
                    .needs_rest = true,
                    .is_live = true},
};

static void report_travel(void *notes, World *world, double *results) {
    (void)notes;
    const BodyState *body = &world->state.bodies[0];
    const Stage *stage = world->stage;
    results[FINAL_SPEED] = vec_length(body->velocity);
    results[DISTANCE] = stage_distance(stage, body->position);
    results[DEFLECTION] = fabs(vec_cross(stage->heading, vec_sub(body->position, stage->origin)).z);
}

const Observer OBSERVER_TRAVEL = {OBSERVER_COLUMNS(TRAVEL_COLUMNS), .report = report_travel};

/* ---- Where the first body ends, and the spin that it keeps */

static const ResultColumn POSITION_COLUMNS[] = {
    {.name = "final_x",
     LENGTH,
     "final x",
     "The x of the first body's centre at the end, with a sign.",
     .needs_rest = true,
     .is_live = true},
    {.name = "final_y",
     LENGTH,
     "final y",
     "The y of the first body's centre at the end, across the slope.",
     .needs_rest = true,
     .is_live = true},
    {.name = "final_z",
     LENGTH,
     "final z",
     "The z of the first body's centre at the end, above the ground.",
     .needs_rest = true,
     .is_live = true},
};

static void report_position(void *notes, World *world, double *results) {
    (void)notes;
    Vec3 position = world->state.bodies[0].position;
    results[0] = position.x;
    results[1] = position.y;
    results[2] = position.z;
}

const Observer OBSERVER_FINAL_POSITION = {OBSERVER_COLUMNS(POSITION_COLUMNS),
                                          .report = report_position};

static const ResultColumn SPIN_COLUMNS[] = {
    {.name = "final_spin",
     ANGULAR_SPEED,
     "final spin",
     "The spin that the first body has at the end, about the normal of what it lies on, or else "
     "about z.",
     .needs_rest = true,
     .is_live = true},
};

static void report_spin(void *notes, World *world, double *results) {
    (void)notes;
    const BodyState *body = &world->state.bodies[0];
    const Footing *footing = &body->footing;
    Vec3 up = VEC3_UP;
    if (footing->surface_count > 0) /* against a wall, it is the floor that it lies on */
        up = footing->normals[footing->surface_count > 1 &&
                              footing->normals[1].z > footing->normals[0].z];
    results[0] = vec_dot(body->angular_velocity, up) + 0.0; /* never -0 */
}

const Observer OBSERVER_FINAL_SPIN = {OBSERVER_COLUMNS(SPIN_COLUMNS), .report = report_spin};

/* ---- Where each named body ends */

enum { NAMED_X, NAMED_Y, NAMED_Z, NAMED_SPEED, NAMED_DISTANCE };

static const ResultColumn NAMED_COLUMNS[] = {
    [NAMED_X] = {.name = "x",
                 LENGTH,
                 "final x",
                 "The x of the centre of the body NAME at the end.",
                 .needs_rest = true,
                 .is_live = true},
    [NAMED_Y] = {.name = "y",
                 LENGTH,
                 "final y",
                 "The y of the centre of the body NAME at the end, across the slope.",
                 .needs_rest = true,
                 .is_live = true},
    [NAMED_Z] = {.name = "z",
                 LENGTH,
                 "final z",
                 "The z of the centre of the body NAME at the end, above the ground.",
                 .needs_rest = true,
                 .is_live = true},
    [NAMED_SPEED] = {.name = "speed",
                     SPEED,
                     "final speed",
                     "The speed of the body NAME at the end.",
                     .is_live = true},
    [NAMED_DISTANCE] =
        {.name = "distance",
         LENGTH,
         "distance",
         "How far the body NAME is from its start at the end, in a straight line in x and y.",
         .is_live = true,
         .needs_rest = true,
         .is_size = true},
};

static void begin_named(void *notes, World *world, int subject) {
    (void)world;
    *(int *)notes = subject;
}

static void report_named(void *notes, World *world, double *results) {
    int body = *(int *)notes;
    const BodyState *end = &world->state.bodies[body];
    results[NAMED_X] = end->position.x;
    results[NAMED_Y] = end->position.y;
    results[NAMED_Z] = end->position.z;
    results[NAMED_SPEED] = end->removed_by ? 0 : vec_length(end->velocity);
    results[NAMED_DISTANCE] = level_distance(end->position, world->stage->bodies[body].position);
}

const Observer OBSERVER_NAMED_BODIES = {OBSERVER_COLUMNS(NAMED_COLUMNS),
                                        .subject = OF_EACH_NAMED_BODY, .notes_size = sizeof(int),
                                        .begin = begin_named, .report = report_named};

/* ---- When each named body begins to roll, and its final velocity */

enum { ROLL_TIME, ROLL_SPEED, ROLL_HEADING, VX, VY, VZ };

static const ResultColumn ROLL_COLUMNS[] = {
    [ROLL_TIME] = {.name = "roll_time",
                   TIME,
                   "time when it rolls",
                   "When the body NAME last begins to roll without slipping. NaN if it never does, "
                   "is still sliding at the end, or is a clump."},
    [ROLL_SPEED] = {.name = "roll_speed",
                    SPEED,
                    "rolling speed",
                    "The speed of the body NAME at NAME_roll_time."},
    [ROLL_HEADING] = {.name = "roll_heading",
                      ANGLE,
                      "rolling direction",
                      "The direction of the body NAME at NAME_roll_time, from +x toward +y,"
                      " between -180 and 180."},
    [VX] = {.name = "vx",
            SPEED,
            "final velocity along x",
            "The velocity of the body NAME at the end, along x.",
            .is_live = true},
    [VY] = {.name = "vy",
            SPEED,
            "final velocity along y",
            "The velocity of the body NAME at the end, along y.",
            .is_live = true},
    [VZ] = {.name = "vz",
            SPEED,
            "final velocity along z",
            "The velocity of the body NAME at the end, along z.",
            .is_live = true},
};

/* As a share of its speed. On a curve, the point of contact lifts a little in every step. */
static const double SLIP_ON_CURVE = 0.01;

typedef struct {
    int body;
    bool has_slipped; /* or has flown, since it last rolled */
    double time;
    Vec3 velocity;
} Roll;

static void begin_roll(void *notes, World *world, int subject) {
    (void)world;
    *(Roll *)notes = (Roll){subject, true, NAN, {NAN, NAN, NAN}};
}

static bool grips(const BodyState *body, StillSpeeds still) {
    return motion_is_pure(body, still) ||
           (body->footing.surface_count > 0 && body->footing.bend != 0 &&
            body->footing.slip_squared <= pow(SLIP_ON_CURVE, 2) * vec_square(body->velocity));
}

static void observe_roll(void *notes, World *world) {
    Roll *roll = notes;
    const BodyState *body = &world->state.bodies[roll->body];
    if (!grips(body, world->still))
        roll->has_slipped = true;
    else if (roll->has_slipped && vec_length(body->velocity) > world->still.creep_speed)
        *roll = (Roll){roll->body, false, world->state.time, body->velocity};
}

static void report_roll(void *notes, World *world, double *results) {
    const Roll *roll = notes;
    const BodyState *end = &world->state.bodies[roll->body];
    Vec3 velocity = end->removed_by ? VEC3_ZERO : end->velocity;
    results[VX] = velocity.x;
    results[VY] = velocity.y;
    results[VZ] = velocity.z;
    if (world->stage->bodies[roll->body].solid.clump ||
        (world->status == STATUS_MOVING && end->footing.surface_count > 0 &&
         !grips(end, world->still)))
        return;
    results[ROLL_TIME] = roll->time;
    results[ROLL_SPEED] = vec_length(roll->velocity);
    results[ROLL_HEADING] = atan2(roll->velocity.y, roll->velocity.x) / radians(1);
}

const Observer OBSERVER_ROLLING_BODIES = {
    OBSERVER_COLUMNS(ROLL_COLUMNS), .subject = OF_EACH_NAMED_BODY,
    .notes_size = sizeof(Roll),     .begin = begin_roll,
    .observe = observe_roll,        .report = report_roll,
};
