/* What is near enough to be worth colliding. Unlike ODE's spaces, none of this depends on
 * addresses, so the order of the contacts is the same in every run. */
#pragma once

#include "world/state.h"

/* ---- Pairs of shapes, or of bodies. The list has a margin, and is kept until some member has used
 * up its half of that. */

typedef struct {
    int first, second; /* the first has the lower number */
} Pair;

/* Start with those before the gap set, and the rest zero. */
typedef struct Neighbours {
    Arena *arena;
    int capacity;          /* above the number of any member */
    const double *reaches; /* from each one's centre to its farthest point */
    const bool *seekers;   /* unless NULL, a pair is listed only if it has one of these */
    const Stage *stage;    /* unless NULL, the members are its shapes, and no body meets itself */

    size_t count, room;
    Pair *pairs;
    double margin;
    bool lacks_member; /* one has entered the world since the list was made */
    Vec3 *anchors;     /* where the members were when the list was made */

    double cells_per_metre;
    unsigned slot_count, row_length;
    int *starts; /* where each slot of the table begins among the residents */
    struct Resident *residents;
    struct Owners *owners;
} Neighbours;

/* Makes the list anew. */
void neighbours_find(Neighbours *neighbours, const ShapeState *states, Roster members);

/* Does that with a margin, and only once that is used up. So it may list one that has left. */
void neighbours_renew(Neighbours *neighbours, const ShapeState *states, Roster members);

static inline void neighbours_update(Neighbours *neighbours, const ShapeState *states,
                                     Roster members) {
    if (neighbours->capacity > 1)
        neighbours_renew(neighbours, states, members);
}

/* The grains whose outlines are within `margin` of each other, once each has been grown by this
 * share of its radius. Its pairs are of bodies. */
Neighbours neighbours_of_grains(const Stage *stage, const State *state, double growth,
                                double margin, Arena *arena);

/* ---- Obstacles */

typedef struct {
    Roster all;
    int *found;
    int word_count;     /* of a set of obstacles; 0 if there are too few to be worth sorting */
    Bounds *bounds;     /* each holds all that its obstacle reaches within a step */
    struct Face *sides; /* each of the six faces of those bounds, in order */
    uint64_t *sets;
} ObstacleIndex;

ObstacleIndex obstacle_index_create(const Stage *stage, const Pose *poses);

/* Once the obstacles have their poses for a step of `dt`. */
void obstacle_index_follow(ObstacleIndex *index, const Stage *stage, const Pose *poses, double dt);

Roster obstacle_index_search(const ObstacleIndex *index, Vec3 centre, double reach);

/* At least all that come within `reach` during the step. It holds until the next call. */
static inline Roster obstacles_near(const ObstacleIndex *index, Vec3 centre, double reach) {
    return index->word_count ? obstacle_index_search(index, centre, reach) : index->all;
}
