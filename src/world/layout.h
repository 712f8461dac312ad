/* A scene that the user has written: obstacles and bodies, whose numbers may be variables. */
#pragma once

#include "world/stage.h"

enum { MOST_OBSTACLES = 256, MOST_BODIES = 256 };

/* A number, or a multiple of a variable or parameter. */
typedef struct {
    double factor;
    bool is_variable;
    ParameterId id;
} Amount;

/* Parameters that have another value for one obstacle or body. */
typedef struct {
    int count;
    struct LocalValue {
        ParameterId id;
        Amount amount;
    } * items;
} LocalValues;

typedef struct {
    Place place;
    ObstacleKind kind;
    Amount position[3], size[3], radius, height;
    bool is_turned_by_normal;
    Amount direction[3], angle; /* the normal, or the axis and its angle */
    LocalValues values;
    const Surface *surface; /* of a profile or a map */
    const char *checksum;   /* of the numbers that it was made from */
} ObstacleLayout;

typedef struct {
    Place place;
    const char *name; /* or NULL */
    Amount position[3];
    bool is_on_ground; /* the position has no z */
    LocalValues values;
} BodyLayout;

typedef struct {
    int obstacle_count, body_count;
    ObstacleLayout *obstacles;
    BodyLayout *bodies;
    bool has_start; /* its one body was given as `start` */
} Layout;

static inline double amount_value(Amount amount, const Setup *setup) {
    return amount.is_variable ? amount.factor * setup->values[amount.id] : amount.factor;
}

Obstacle layout_obstacle(const ObstacleLayout *obstacle, const Setup *setup);

/* The parameters as they apply to one of the bodies. */
Setup layout_body_setup(const Layout *layout, int body, const Setup *setup);

/* Where a ball would rest at the x and y of `position`; at -INFINITY if nothing is there. */
Seat layout_highest_seat(const Stage *stage, Vec3 position, double radius);

/* Fills a stage that has begun. A body with no ground below it gets a height of -INFINITY. */
void layout_build(const Layout *layout, const Setup *setup, Stage *stage);
