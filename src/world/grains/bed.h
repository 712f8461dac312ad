/* The shape and the flow of a drum's bed, from its grains as they were at several times. */
#pragma once

#include "base/arena.h"

enum { MOST_LAYERS = 200 };

/* Seen along the axis. x is level and points to the side that rises, and y points up. */
typedef struct {
    float x, y, vx, vy, volume;
} Sighting;

typedef struct Bed {
    int count, time_count;
    Sighting *sightings;
    double radius; /* of a grain of the mean volume */
    double length; /* along the axis */
} Bed;

/* The fields of the group `layers`, in order. */
typedef struct {
    double depth, axis_distance, downhill_speed;
} Layer;

typedef struct {
    double slope;      /* in degrees; NaN if the bed is too small to have a surface */
    double flow_depth; /* at which the grains turn from going down to going up */
    int layer_count;
    Layer layers[MOST_LAYERS]; /* through the middle of the surface, from the top */
} BedSurvey;

void bed_survey(const Bed *bed, BedSurvey *survey);
