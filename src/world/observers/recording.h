/* What a world can record besides its results, as rows of numbers. */
#pragma once

#include "world/observers/contact_list.h"
#include "world/observers/observer.h"
#include "world/scene/layout.h"

typedef enum {
    RECORD_TRAJECTORY, /* the first body, each named one, each region and each gauge, at even times
                        */
    RECORD_GRAINS,     /* every grain, at the end */
    RECORD_FRAMES,     /* every grain, at even times */
    RECORD_LAYERS,     /* of a drum's bed */
    RECORD_PRESSURE,   /* on the patches of the obstacles of one name */
    RECORD_CONTACTS,   /* at the end */
    RECORD_CLUMPS,     /* the spheres of each shape whose orientation another recording has */
    MOST_RECORDINGS
} RecordingKind;

const char *recording_group(int kind);

/* `layout` may be NULL. */
ResultColumns recording_fields(RecordingKind kind, const Layout *layout, Arena *arena);

/* Those that it is recorded with. A ball with a mass of its own is a clump of one. */
static inline int recorded_sphere_count(const BodyLayout *body) {
    return body->clump ? body->clump->count : layout_spreads_mass(body);
}

/* Adds the quaternions, which are the last fields: of the grains, or in a trajectory of the clumps
 * among its bodies. */
void recording_add_orientations(RecordingKind kind, const Layout *layout, Arena *arena,
                                ResultColumns *fields);

/* Start with the first nine set, and the rest zero. */
typedef struct {
    RecordingKind kind;
    double every;
    int64_t most, width; /* times, and the rows of each */
    void (*take_row)(void *context, const double *row);
    void *context;
    bool packs_grains; /* at the end, those that are out of the world get no row */
    const Layout *layout;
    int gauge; /* that feels the pressure */

    int64_t count;
    double *earlier_travels, *later_travels; /* of each gauge */
    int body_count;
    int *bodies;
    double earlier_time, later_time;
    BodyState *earlier, *later;
    double (*earlier_turns)[4], (*later_turns)[4];  /* NULL without clumps */
    Load *earlier_loads, *later_loads, *last_loads; /* the last are those of the last row */
    double *row;
    struct PressureTally *pressure;
    ContactList contacts;
} Sampler;

/* After each step: gives the rows of all the times since the last, between the two states. */
void sampler_see(Sampler *sampler, const World *world);

/* The `see_forces` of a StepHook. */
void sampler_see_forces(Sampler *sampler, const World *world, double dt);

/* For a world that has run to its end. */
void sampler_see_end(Sampler *sampler, const World *world);
