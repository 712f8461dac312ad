/* Whether a drum carries its bed, or turns under it. */
#include "world/grains/grains.h"

static const ResultColumn COLUMNS[] = {
    {.name = "wall_slip",
     DIMENSIONLESS,
     "slip on the wall",
     "How far the grains on a drum's wall lag behind it, as a share of its speed, while the angle "
     "is measured. Above 0.3, the wall sets the angle."},
};

typedef struct {
    double along, most; /* sums of the grains' velocities, and the wall's, along the wall's */
} Carrying;

static bool touches(const Footing *footing, int obstacle) {
    return (footing->surface_count > 0 && footing->obstacles[0] == obstacle) ||
           (footing->surface_count > 1 && footing->obstacles[1] == obstacle);
}

static void observe(void *notes, World *world) {
    Carrying *carrying = notes;
    const Stage *stage = world->stage;
    int drum = grains_drum(stage);
    if (isnan(grains_drum_progress(world)))
        return;
    for (int i = stage_first_grain(stage); i < stage->body_count; i++) {
        const BodyState *grain = &world->state.bodies[i];
        if (!touches(&grain->footing, drum))
            continue;
        Vec3 wall = pose_velocity_at(&world->state.poses[drum], grain->position);
        carrying->along += vec_dot(grain->velocity, wall);
        carrying->most += vec_square(wall);
    }
}

static void report(void *notes, World *world, double *results) {
    (void)world;
    const Carrying *carrying = notes;
    if (carrying->most > 0)
        results[0] = 1 - carrying->along / carrying->most;
}

const Observer OBSERVER_WALL_SLIP = {OBSERVER_COLUMNS(COLUMNS), .notes_size = sizeof(Carrying),
                                     .observe = observe, .report = report};
