/* Notes where a drum's grains are now and then, for the survey of its bed. */
#include "base/numbers.h"
#include "world/grains/bed.h"
#include "world/grains/grains.h"

enum { SLOPE, SURFACE_SPEED, FLOW_DEPTH };

static const ResultColumn COLUMNS[] = {
    [SLOPE] = {.name = "surface_angle",
               ANGLE,
               "slope of the surface",
               "Of a drum's bed, over the middle half of its width, while the dynamic angle is "
               "measured. NaN if the bed is under half a grain deep there."},
    [SURFACE_SPEED] = {.name = "surface_speed",
                       SPEED,
                       "speed at the surface",
                       "The mean downhill speed of the top layer of grains, in the middle."},
    [FLOW_DEPTH] = {.name = "flow_depth",
                    LENGTH,
                    "depth of the flowing layer",
                    "Under the middle of the surface: where the grains turn from going down to "
                    "going up."},
};

/* Enough for the top layer of a strip to have hundreds, in a few megabytes. */
enum { WANTED_SIGHTINGS = 300000, FEWEST_TIMES = 8, MOST_TIMES = 200 };

typedef struct {
    Bed bed;
    DrumSwing swing;
    int most_times;
} Watch;

static void begin(void *notes, World *world, int subject) {
    (void)subject;
    Watch *watch = notes;
    const Stage *stage = world->stage;
    watch->most_times =
        (int)larger_of(FEWEST_TIMES, smaller_of(MOST_TIMES, WANTED_SIGHTINGS / stage->grain_count));
    watch->bed.sightings =
        ARENA_NEW(stage->arena, Sighting, (size_t)watch->most_times * (size_t)stage->grain_count);
    world->bed = &watch->bed;
}

static void observe(void *notes, World *world) {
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
        nearest = fmin(nearest, vec_dot(place, drum.axis) - solid->radius);
        farthest = fmax(farthest, vec_dot(place, drum.axis) + solid->radius);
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

static void report(void *notes, World *world, double *results) {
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
    OBSERVER_COLUMNS(COLUMNS), .notes_size = sizeof(Watch), .begin = begin, .observe = observe,
    .report = report,
};
