/* The closest points of a surface, which are where a ball touches it. */
#pragma once

#include "rolling/vec3.h"

#include <string.h>

/* A point of a surface that is nearer to some centre than the points around it are. */
typedef struct {
    Vec3 normal;     /* from it to the centre */
    double distance; /* negative if the centre is inside */
    double parting;  /* the second derivative of the distance, if the centre moves straight on */
    double bend;     /* in 1/m, of the surface there in any direction; 0 where it is flat */
} ClosestPoint;

enum { MOST_CLOSEST = 4 };

/* In radians: two points whose normals are this close are the same. */
#define SAME_CLOSEST 1e-3

/* Keeps the nearest few, in order, and returns how many there are now. */
static inline int closest_add(ClosestPoint points[MOST_CLOSEST], int count, ClosestPoint added) {
    int place = 0;
    for (int i = 0; i < count; i++) {
        if (vec_square(vec_sub(points[i].normal, added.normal)) < SAME_CLOSEST * SAME_CLOSEST)
            return count;
        place += points[i].distance <= added.distance;
    }
    if (place == MOST_CLOSEST)
        return count;
    count += count < MOST_CLOSEST;
    memmove(&points[place + 1], &points[place], (size_t)(count - 1 - place) * sizeof added);
    points[place] = added;
    return count;
}
