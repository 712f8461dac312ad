/* Measures impacts, and how far they can be trusted. */
#include "world/observers/observer.h"

/* ---- The first impact of the first body on the second */

enum { IMPACT_SPEED, TARGET_SPEED, TARGET_DISTANCE, MOMENTUM_RATIO, ENERGY_RATIO };

static const ResultColumn IMPACT_COLUMNS[] = {
    [IMPACT_SPEED] = {.name = "impact_speed",
                      SPEED,
                      "impact speed",
                      "The speed of the launched ball, just before the impact.",
                      .is_live = true},
    [TARGET_SPEED] = {.name = "target_speed",
                      SPEED,
                      "speed of the struck ball",
                      "The speed of the struck ball, when it first rolls after the impact.",
                      .is_live = true},
    [TARGET_DISTANCE] = {.name = "target_distance",
                         LENGTH,
                         "distance of the struck ball",
                         "How far the struck ball has gone by the end.",
                         .needs_rest = true,
                         .is_live = true},
    [MOMENTUM_RATIO] =
        {.name = "momentum_ratio",
         DIMENSIONLESS,
         "momentum kept in the impact",
         "The two balls' sum of m v + I w / r, after the step of impact over before it."},
    [ENERGY_RATIO] = {.name = "energy_ratio",
                      DIMENSIONLESS,
                      "energy kept in the impact",
                      "The two balls' kinetic energy, after the step of impact over before it."},
};

typedef struct {
    enum { IMPACT_AWAITED, IMPACT_UNDER_WAY, IMPACT_TARGET_SLIDING, IMPACT_OVER } phase;
    double speed, momentum, energy; /* just before */
    double momentum_after, energy_after, target_speed;
} Impact;

/* The angular momentum about the ground, over r. Unlike m v, the ground's friction keeps it. */
static double momentum(const World *world) {
    Vec3 heading = world->stage->heading, axis = vec_cross(VEC3_UP, heading);
    double sum = 0;
    for (int i = 0; i < world->stage->body_count; i++) {
        const Body *body = &world->stage->bodies[i];
        const BodyState *state = &world->state.bodies[i];
        double lever = body->solid.k.z * body->solid.radius;
        sum += body->mass *
               (vec_dot(state->velocity, heading) + lever * vec_dot(state->angular_velocity, axis));
    }
    return sum;
}

static double kinetic_energy(const World *world) {
    double sum = 0;
    for (int i = 0; i < world->stage->body_count; i++)
        sum += motion_kinetic_energy(world->stage, &world->state, i);
    return sum;
}

static void observe_impact(void *notes, World *world) {
    Impact *impact = notes;
    if (!world->stage->has_target)
        return;
    const BodyState *launched = &world->state.bodies[0], *target = &world->state.bodies[1];
    if (impact->phase == IMPACT_AWAITED && target->footing.neighbour_count > 0) {
        impact->speed = vec_length(launched->velocity);
        impact->momentum = momentum(world);
        impact->energy = kinetic_energy(world);
        impact->phase = IMPACT_UNDER_WAY;
        return;
    }
    if (impact->phase == IMPACT_UNDER_WAY) {
        impact->momentum_after = momentum(world);
        impact->energy_after = kinetic_energy(world);
        impact->phase = IMPACT_TARGET_SLIDING;
    }
    if (impact->phase == IMPACT_TARGET_SLIDING && motion_is_pure(target, world->still)) {
        impact->target_speed = vec_length(target->velocity);
        impact->phase = IMPACT_OVER;
    }
}

static void report_impact(void *notes, World *world, double *results) {
    const Impact *impact = notes;
    if (!world->stage->has_target)
        return;
    results[TARGET_DISTANCE] =
        level_distance(world->state.bodies[1].position, world->stage->bodies[1].position);
    if (impact->phase > IMPACT_AWAITED)
        results[IMPACT_SPEED] = impact->speed;
    if (impact->phase > IMPACT_UNDER_WAY && impact->momentum != 0 && !world->state.orientations)
        results[MOMENTUM_RATIO] = impact->momentum_after / impact->momentum;
    if (impact->phase > IMPACT_UNDER_WAY && impact->energy > 0)
        results[ENERGY_RATIO] = impact->energy_after / impact->energy;
    if (impact->phase == IMPACT_OVER && !world->stage->bodies[1].solid.clump)
        results[TARGET_SPEED] = impact->target_speed;
}

static bool is_final_of_impact(const void *notes, const World *world, int column) {
    (void)world;
    return column != TARGET_DISTANCE && ((const Impact *)notes)->phase == IMPACT_OVER;
}

const Observer OBSERVER_IMPACT = {
    OBSERVER_COLUMNS(IMPACT_COLUMNS),  .notes_size = sizeof(Impact),   .observe = observe_impact,
    .observe_substep = observe_impact, .is_final = is_final_of_impact, .report = report_impact};

/* ---- Checks on all impacts */

enum { ERP_REBOUND, IMPACT_GAIN, ROD_IMPACTS };

static const ResultColumn CHECK_COLUMNS[] = {
    [ERP_REBOUND] =
        {.name = "erp_rebound",
         SPEED,
         "rebound from erp",
         "The most that erp added to the rebound from an obstacle; 0 if that was slight.",
         .is_diagnostic = true},
    [IMPACT_GAIN] = {.name = "impact_gain",
                     DIMENSIONLESS,
                     "energy gained in an impact",
                     "The most energy that an impact gained, as a share of the kinetic "
                     "energy before it; 0 if under 0.001.",
                     .is_diagnostic = true},
    [ROD_IMPACTS] = {.name = "rod_impacts",
                     DIMENSIONLESS,
                     "rough impacts of rods",
                     "The impacts of a cylinder, hoop or capsule on another or on a post, "
                     "or of its end on a box. What follows them is only approximate.",
                     COLUMN_COUNT,
                     .is_diagnostic = true},
};

static const double SLIGHT_GAIN = 1e-3;

typedef struct {
    double before;     /* the kinetic energy, while an impact is under way; otherwise 0 */
    double drive_work; /* until then */
    double most_gain;
} Balance;

static double work_of_gravity(const World *world) {
    double sum = 0;
    for (int i = 0; i < world->stage->body_count; i++) {
        const BodyState *body = &world->state.bodies[i];
        sum +=
            world->stage->bodies[i].mass *
            fmax(0, vec_dot(world->stage->gravity, vec_sub(body->position, body->last_position)));
    }
    return sum;
}

static bool has_moving_obstacle(const World *world) {
    for (int i = 0; i < world->stage->obstacle_count; i++)
        if (world->state.poses[i].is_moving)
            return true;
    return false;
}

static void observe_check(void *notes, World *world) {
    Balance *balance = notes;
    if (balance->before > 0)
        balance->most_gain =
            fmax(balance->most_gain, (kinetic_energy(world) - work_of_gravity(world) -
                                      (world->state.drive_work - balance->drive_work)) /
                                             balance->before -
                                         1);
    balance->before =
        world->state.has_impact && !has_moving_obstacle(world) ? kinetic_energy(world) : 0;
    balance->drive_work = world->state.drive_work;
}

static void report_check(void *notes, World *world, double *results) {
    const Balance *balance = notes;
    results[ERP_REBOUND] = world->effort.erp_rebound;
    results[IMPACT_GAIN] = balance->most_gain >= SLIGHT_GAIN ? balance->most_gain : 0;
    results[ROD_IMPACTS] = (double)world->effort.rod_impacts;
}

const Observer OBSERVER_IMPACT_CHECKS = {
    OBSERVER_COLUMNS(CHECK_COLUMNS),  .notes_size = sizeof(Balance), .observe = observe_check,
    .observe_substep = observe_check, .report = report_check,
};
