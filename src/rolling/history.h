/* What each touching pair of geoms carries from one step to the next. */
#pragma once

#include "rollsweep.h"
#include "vec3.h"

#include <stdbool.h>
#include <stddef.h>

enum { PATCH_MAX_POINTS = 8 };

typedef struct ContactRecord {
    dGeomID first, second;
    int patch_number; /* a pair of geoms can touch in several places */
    bool touched;     /* in the current step */
    struct ContactRecord *next_in_bucket, *next_in_list;

    int point_count; /* 0 until the contact has been through a step */
    double timestep;
    Vec3 velocity; /* of the first body's centre against the second's, before the step */
    Vec3 wind_up;  /* of the rolling spring, in radians */
    enum { BRAKE_FULL, BRAKE_STOPPING, BRAKE_MOTOR } brake; /* how the clamp last acted */
    dJointFeedback feedback[PATCH_MAX_POINTS];
} ContactRecord;

/* Records never move, because ODE writes into their feedback during the step. */
typedef struct {
    ContactRecord **buckets;
    size_t bucket_count, count;
    ContactRecord *live, *spare;
} History;

/* Finds a pair in either order, or starts a record in the order given. NULL: out of memory. */
ContactRecord *rs_history_touch(History *history, dGeomID first, dGeomID second, int patch_number);

/* Drops every record that has not been touched since the last call. */
void rs_history_age(History *history);

void rs_history_free(History *history);
