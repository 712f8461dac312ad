/* The things that bodies roll on and run into. A kind of obstacle is one file in obstacles/, and
 * one row at the end of this file. It knows only how the obstacle is placed; pose.h moves it. */
#pragma once

#include "world/geometry/course.h"
#include "world/geometry/ground.h"
#include "world/geometry/mesh.h"
#include "world/scene/setup.h"

/* What acts where two things touch. */
typedef struct {
    double coefficient, crr; /* crr, unless it is NaN, takes the place of the coefficient */
    double spin_coefficient, friction, restitution, erp;
    bool lifts_out;  /* an overlap is undone by moving the body, and not by ERP */
    double cohesion; /* the force that pulls the two together */
} Material;

/* Of the parameters that apply to an obstacle. */
Material material_of(const Setup *setup);

static inline double material_lever(const Material *material, double radius) {
    return isnan(material->crr) ? material->coefficient : material->crr * radius;
}

/* Whether a body of this radius rolls alike on the two. */
bool materials_roll_alike(const Material *a, const Material *b, double radius);

/* When something happens to an obstacle. Without a cue it starts at once, and never vanishes. */
typedef struct {
    enum { CUE_NONE, CUE_TIME, CUE_SETTLED } kind;
    double time;
} Cue;

/* A point of a curve that is turned about the z axis. */
typedef struct {
    double r, z;
} Corner;

/* What makes an obstacle free along one direction. */
typedef struct {
    Vec3 direction; /* a unit vector */
    double mass;    /* 0 unless it slides */
    Vec3 force;
    double top_speed; /* that its force and its weight drive it to; or INFINITY */
} Slider;

typedef struct ObstacleKind ObstacleKind;

enum { NO_GAUGE = -1 };

/* Unturned, a plane faces +z, a box's edges lie along the axes, and a post is upright. */
typedef struct {
    const ObstacleKind *kind;
    const struct ObstacleLayout *written; /* or NULL, if no file gave it */
    int gauge;                            /* the number of its name, or NO_GAUGE */
    Vec3 position; /* a point of a plane, the foot of a post, or the centre or zero of the others */
    Vec3 size;     /* of a box, or in x and y of a map */
    double radius;
    double height; /* of a post; INFINITY if it has no ends */
    Vec3 axis;
    double angle;      /* degrees about the axis, right-handed */
    Rotation rotation; /* the same; the stage fills it in */
    Material material; /* as its keys and the parameters give it; see stage_wall() */
    Ground ground;     /* of a profile or a map; the others have no surface in it */
    const Mesh *mesh;
    int corner_count;
    const Corner *corners; /* of a revolved one; no two in a row are the same */

    Vec3 velocity, angular_velocity; /* it turns about its position */
    const Course *course;            /* which carries that steady motion; or NULL */
    bool is_paced; /* bodies have their velocity at a moment, and not the mean of the step before */
    bool stays;    /* in its place, while its surface moves so, as a belt's does */
    Cue starts, stops, vanishes;
    Slider slider;
} Obstacle;

/* Where a ball that is lowered over some point comes to rest. */
typedef struct {
    double centre_height; /* -INFINITY if nothing is below */
    Vec3 normal;
} Seat;

#define NO_SEAT ((Seat){-INFINITY, {0, 0, 1}})

/* A kind that cannot keep to a tolerance with fewer triangles stops refining at about this many. */
enum { MOST_FACETS = 500000 };

/* Triangles to draw, or for another engine to touch. Start with none. */
typedef struct {
    Arena *arena;
    Bounds window; /* what is endless is drawn across this */
    double
        tolerance; /* how far they may be from a curved surface; 0 if they need only look like it */
    int count;
    Vec3 *vertices; /* three for each */
} Facets;

struct ObstacleKind {
    const char *name;
    const char *needs, *takes; /* the keys of its extent, with spaces between */
    bool is_endless;           /* nothing can pass it, and it gives way to one that is flush */
    bool is_thin;              /* it has no inside */
    enum { RODS_ANYHOW, RODS_ALONG_Y, RODS_NEVER } takes_rods;

    /* Those within `reach` of a centre that moves at `velocity`, the nearest first. */
    int (*closest)(const Obstacle *obstacle, Vec3 centre, Vec3 velocity, double reach,
                   ClosestPoint points[MOST_CLOSEST]);
    /* Optional, where that is slow over a long reach: to the nearest point, or else `reach`. */
    double (*distance)(const Obstacle *obstacle, Vec3 centre, double reach);
    Bounds (*bounds)(const Obstacle *obstacle);
    /* On its top, if that lies straight below the point (x, y). */
    Seat (*seat)(const Obstacle *obstacle, double x, double y, double radius);
    void (*draw)(const Obstacle *obstacle, Facets *facets);

    /* A convex kind has a geom of ODE's, so that any shape can touch it. Any other is touched at
     * its closest points, and says whether a ball could touch it in two places. */
    struct dxGeom *(*create_geom)(const Obstacle *obstacle);
    bool (*can_cradle)(const Obstacle *obstacle, double radius);

    /* How far along the unit vector `down` it could still catch a falling body. Without this, as
     * far as its bounds go. */
    double (*bottom)(const Obstacle *obstacle, Vec3 down);
};

/* Both NULL past the last. */
const ObstacleKind *obstacle_kind_at(int index);
const char *obstacle_kind_name(int index);

/* Whether it needs or takes this key of its extent. */
bool obstacle_kind_takes(const ObstacleKind *kind, const char *key);

/* Sets the axis, angle and rotation that turn +z to `normal`. */
void obstacle_face(Obstacle *obstacle, Vec3 normal);

/* Gives it a course, and puts it where that begins. */
void obstacle_set_course(Obstacle *obstacle, const Course *course);

/* The farthest that its course takes any point of it from any other place on that point's way. */
double obstacle_range(const Obstacle *obstacle);

/* How far from its position its course could turn a point of it that lies within `limit`. */
double obstacle_arm(const Obstacle *obstacle, double limit);

/* Copies them, leaving out each that repeats the one before. */
void obstacle_set_corners(Obstacle *obstacle, const Corner *corners, int count, Arena *arena);

static inline bool obstacle_moves_steadily(const Obstacle *obstacle) {
    return vec_square(obstacle->velocity) + vec_square(obstacle->angular_velocity) > 0;
}

static inline bool obstacle_turns(const Obstacle *obstacle) {
    return vec_square(obstacle->angular_velocity) > 0 ||
           (obstacle->course && obstacle->course->turn.range > 0);
}

static inline bool obstacle_slides(const Obstacle *obstacle) {
    return obstacle->slider.mass > 0;
}

/* It has a motion that nothing can hinder. */
static inline bool obstacle_is_driven(const Obstacle *obstacle) {
    return obstacle_moves_steadily(obstacle) || obstacle->course;
}

static inline bool obstacle_can_move(const Obstacle *obstacle) {
    return obstacle_is_driven(obstacle) || obstacle_slides(obstacle);
}

/* ---- For the kinds */

/* A face steeper than this cosine, about 84 degrees, is a wall and no ground. */
#define STEEPEST_GROUND 0.1

static inline Vec3 obstacle_to_own(const Obstacle *obstacle, Vec3 point) {
    return rotate_back(&obstacle->rotation, vec_sub(point, obstacle->position));
}

static inline Vec3 obstacle_from_own(const Obstacle *obstacle, Vec3 point) {
    return vec_add(obstacle->position, rotate(&obstacle->rotation, point));
}

/* The one closest point of a convex kind, from a normal in its own axes. */
int obstacle_one_closest(const Obstacle *obstacle, Vec3 normal, double distance, double reach,
                         ClosestPoint *point);

/* The face is `offset` from the obstacle's position along its own `direction`. `met` is where
 * the vertical through (x, y) meets the plane of the face, in the obstacle's own axes. */
Seat obstacle_seat_on_face(const Obstacle *obstacle, Vec3 direction, double offset, double x,
                           double y, double radius, Vec3 *met);

/* The `can_cradle` of a kind that may have creases. */
bool obstacle_always_cradles(const Obstacle *obstacle, double radius);

/* Turns a geom as the obstacle is turned, with its centre `rise` along the obstacle's own z. */
struct dxGeom *obstacle_place_geom(const Obstacle *obstacle, struct dxGeom *geom, double rise);

/* How many straight sides stand for a circle. */
int facets_round(const Facets *facets, double radius);

/* Into how many parts a strip is cut, so that none is a sliver. */
int facets_along(const Facets *facets, double length, double width);

/* The corners are in order round it. */
void facets_add_quad(Facets *facets, const Vec3 corners[4]);
void facets_add_revolved(Facets *facets, const Obstacle *obstacle, const Corner *corners,
                         int count);

extern const ObstacleKind OBSTACLE_PLANE;
extern const ObstacleKind OBSTACLE_BOX;
extern const ObstacleKind OBSTACLE_SPHERE;
extern const ObstacleKind OBSTACLE_POST;
extern const ObstacleKind OBSTACLE_PROFILE;
extern const ObstacleKind OBSTACLE_HEIGHTMAP;
extern const ObstacleKind OBSTACLE_REVOLVED;
extern const ObstacleKind OBSTACLE_MESH;
