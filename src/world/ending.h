/* A world that ends before it is at rest: at a condition of the user's, or once the results that
 * a search needs can no longer change. */
#pragma once

#include "world/observers/result_formula.h"
#include "world/scene/scene.h"

/* An outcome that a condition names. */
typedef struct {
    const char *name, *text;
    int position;
    ResultFormula formula;
} EndingPart;

typedef struct Ending {
    const char *text;
    ResultFormula condition;
    int part_count;
    EndingPart *parts; /* each comes after those that it names */
    int result_count;
    int *results;    /* the positions of the live ones that all these name */
    int value_count; /* of what a world measures, outcomes included */
} Ending;

/* Positions among the scene's columns. */
typedef struct {
    int count;
    int *positions;
    bool have_ended_world; /* it is set if they were final before its own end */
} Needs;

/* Some time in which an earlier attempt has met the end unforeseen. It is empty if `to` is 0. */
typedef struct {
    double from, to;
} EndBracket;

/* Watches one attempt. */
typedef struct {
    const Scene *scene;
    void *const *notes; /* of the scene's observers */
    Needs *needs;       /* or NULL */
    EndBracket bracket;
    double *now, *before, *ahead; /* what it measures, at two steps and at a time to come */
} Lookout;

Lookout lookout_begin(const Scene *scene, void *const *notes, Needs *needs, EndBracket bracket,
                      Arena *arena);

/* Once the observers have looked. */
bool lookout_sees_end(Lookout *lookout, World *world);

/* Under `timestep: auto`, before each step: the longest that closes in on the end; or INFINITY. */
double lookout_longest_dt(Lookout *lookout, World *world);

/* Of a world that has ended: its last step, if that was too long to say when the condition came to
 * hold. Another attempt can then take short steps there. */
EndBracket lookout_bracket(const Lookout *lookout, const World *world);
