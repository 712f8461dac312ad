/* The bed of grains in a drum, once that has had time to build up. */
#include "base/numbers.h"
#include "world/grains/bed.h"
#include "world/grains/grains.h"

/* ---- The dynamic angle */

enum { MEAN, DEVIATION };

static const ResultColumn ANGLE_COLUMNS[] = {
    [MEAN] = {.name = "dynamic_angle",
              ANGLE,
              "dynamic angle",
              "The angle of the centre of mass from straight down, positive with "
              "the wall: the mean over the last two thirds of the time that the "
              "drum turns. NaN if there is no bed."},
    [DEVIATION] = {.name = "dynamic_angle_std",
                   ANGLE,
                   "standard deviation of the dynamic angle",
                   "The standard deviation of dynamic_angle while it is measured. It "
                   "measures avalanches and sloshing, not an error."},
};

static void observe_angle(void *notes, World *world) {
    drum_swing_see(notes, world);
}

static void report_angle(void *notes, World *world, double *results) {
    (void)world;
    const DrumSwing *swing = notes;
    if (!drum_swing_has_bed(swing))
        return;
    results[MEAN] = swing->sum / swing->count;
    double variance = swing->sum_of_squares / swing->count - pow(results[MEAN], 2);
    results[DEVIATION] = variance < 0 ? 0 : sqrt(variance);
}

const Observer OBSERVER_DRUM = {OBSERVER_COLUMNS(ANGLE_COLUMNS), .notes_size = sizeof(DrumSwing),
                                .observe = observe_angle, .report = report_angle};

/* ---- Slip on the wall */

/* Whether a drum carries its bed, or turns under it. */

static const ResultColumn SLIP_COLUMNS[] = {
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

static void observe_slip(void *notes, World *world) {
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

static void report_slip(void *notes, World *world, double *results) {
    (void)world;
    const Carrying *carrying = notes;
    if (carrying->most > 0)
        results[0] = 1 - carrying->along / carrying->most;
}

const Observer OBSERVER_WALL_SLIP = {OBSERVER_COLUMNS(SLIP_COLUMNS), .notes_size = sizeof(Carrying),
                                     .observe = observe_slip, .report = report_slip};

/* ---- The flowing layer */

/* Notes where a drum's grains are now and then, for the survey of its bed. */

enum { SLOPE, SURFACE_SPEED, FLOW_DEPTH };

static const ResultColumn FLOW_COLUMNS[] = {
    [SLOPE] = {.name = "surface_angle",
               ANGLE,
               "slope of the surface",
               "The slope of a drum's bed, over the middle half of its width, while "
               "the dynamic angle is measured. NaN if the bed is under half a grain "
               "deep there."},
    [SURFACE_SPEED] = {.name = "surface_speed",
                       SPEED,
                       "speed at the surface",
                       "The mean downhill speed of the top layer of grains, in the middle."},
    [FLOW_DEPTH] = {.name = "flow_depth",
                    LENGTH,
                    "depth of the flowing layer",
                    "The depth under the middle of a drum's surface at which the grains turn from "
                    "going down to "
                    "going up."},
};

/* Enough for the top layer of a strip to have hundreds, in a few megabytes. */
enum { WANTED_SIGHTINGS = 300000, FEWEST_TIMES = 8, MOST_TIMES = 200 };

typedef struct {
    Bed bed;
    DrumSwing swing;
    int most_times;
} Watch;

static void begin_flow(void *notes, World *world, int subject) {
    (void)subject;
    Watch *watch = notes;
    const Stage *stage = world->stage;
    watch->most_times =
        (int)larger_of(FEWEST_TIMES, smaller_of(MOST_TIMES, WANTED_SIGHTINGS / stage->grain_count));
    watch->bed.sightings =
        ARENA_NEW(stage->arena, Sighting, (size_t)watch->most_times * (size_t)stage->grain_count);
    world->bed = &watch->bed;
}

static void observe_flow(void *notes, World *world) {
    Watch *watch = notes;
    Bed *bed = &watch->bed;
    const Stage *stage = world->stage;
    drum_swing_see(&watch->swing, world);
    double due = (bed->time_count + 0.5) / watch->most_times;
    DrumFrame drum;
    if (bed->time_count == watch->most_times || !(grains_drum_progress(world) >= due) ||
        !grains_drum_frame(world, &drum))
        return;
    double nearest = INFINITY, farthest = -INFINITY;
    for (int i = stage_first_grain(stage); i < stage->body_count; i++) {
        const BodyState *grain = &world->state.bodies[i];
        const Solid *solid = &stage->bodies[i].solid;
        if (grain->removed_by)
            continue;
        Vec3 place = vec_sub(grain->position, drum.centre);
        double middle = vec_dot(drum.centre, drum.axis);
        nearest = fmin(nearest,
                       -state_farthest(stage, &world->state, i, vec_scale(drum.axis, -1)) - middle);
        farthest = fmax(farthest, state_farthest(stage, &world->state, i, drum.axis) - middle);
        bed->sightings[bed->count++] =
            (Sighting){(float)vec_dot(place, drum.rising), (float)-vec_dot(place, drum.down),
                       (float)vec_dot(grain->velocity, drum.rising),
                       (float)-vec_dot(grain->velocity, drum.down), (float)solid->volume};
    }
    Pile pile = grains_pile(world);
    bed->radius = pile.count ? cbrt(pile.volume / pile.count / (4 * M_PI / 3)) : bed->radius;
    bed->length = fmax(bed->length, farthest - nearest);
    bed->time_count++;
}

static void report_flow(void *notes, World *world, double *results) {
    (void)world;
    const Watch *watch = notes;
    if (!drum_swing_has_bed(&watch->swing))
        return;
    BedSurvey survey;
    bed_survey(&watch->bed, &survey);
    results[SLOPE] = survey.slope;
    results[SURFACE_SPEED] = survey.layer_count ? survey.layers[0].downhill_speed : NAN;
    results[FLOW_DEPTH] = survey.flow_depth;
}

const Observer OBSERVER_BED_FLOW = {
    OBSERVER_COLUMNS(FLOW_COLUMNS), .notes_size = sizeof(Watch), .begin = begin_flow,
    .observe = observe_flow,        .report = report_flow,
};
