/* The fixed things that bodies roll on and run into. */
#pragma once

#include "world/ground.h"
#include "world/setup.h"

/* What acts where two things touch. */
typedef struct {
    double coefficient, crr; /* crr, unless it is NaN, takes the place of the coefficient */
    double spin_coefficient, friction, restitution, erp;
} Material;

/* Of the parameters that apply to a fixed surface. */
Material material_of(const Setup *setup);

static inline double material_lever(const Material *material, double radius) {
    return isnan(material->crr) ? material->coefficient : material->crr * radius;
}

/* Whether a body of this radius rolls alike on the two. */
bool materials_roll_alike(const Material *a, const Material *b, double radius);

typedef enum {
    OBSTACLE_PLANE,
    OBSTACLE_BOX,
    OBSTACLE_SPHERE,
    OBSTACLE_POST,
    OBSTACLE_PROFILE,
    OBSTACLE_HEIGHTMAP
} ObstacleKind;

/* Unturned, a plane faces +z, a box's edges lie along the axes, and a post is upright. */
typedef struct {
    ObstacleKind kind;
    Vec3 position; /* a point of a plane, the foot of a post, or the centre of the others */
    Vec3 size;     /* of a box, or in x and y of a map */
    double radius;
    double height; /* of a post; INFINITY if it has no ends */
    Vec3 axis;
    double angle; /* degrees about the axis, right-handed */
    Material material;
    Ground ground; /* of a profile or a map; the others have no surface in it */
} Obstacle;

const char *obstacle_kind_name(int kind);

/* Sets the axis and angle that turn +z to `normal`. */
void obstacle_face(Obstacle *obstacle, Vec3 normal);

/* From its position to its farthest point. */
double obstacle_reach(const Obstacle *obstacle);

/* How far along the unit vector `down` it could still catch a falling body: INFINITY for a plane
 * that faces up, and -INFINITY for another plane or an endless post. */
double obstacle_bottom(const Obstacle *obstacle, Vec3 down);

/* Where a ball that is lowered over some point comes to rest. */
typedef struct {
    double centre_height; /* -INFINITY if nothing is below */
    Vec3 normal;
} Seat;

/* On the top of the obstacle, if that lies straight below the point (x, y). */
Seat obstacle_seat(const Obstacle *obstacle, double x, double y, double radius);
