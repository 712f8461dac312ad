/* A thin wall: straight lines between corners (r, z), turned about the obstacle's own z axis. Its
 * closest points are those of the lines, in the half plane through the axis and the centre. */
#include "world/geometry/pose.h"

/* As a share of the reach: a centre this near to the axis has no side of its own. */
static const double ON_THE_AXIS = 1e-6;

/* A half plane through the axis, and a centre as seen from it. All is in the obstacle's axes. */
typedef struct {
    const Obstacle *wall;
    Vec3 centre, velocity;
    double reach;
    Vec3 outward;
    double r;         /* of the centre, along `outward` */
    bool is_opposite; /* the centre is not in it */
    ClosestPoint *points;
    int count;
} Section;

static void add_point(Section *section, Corner at, bool is_corner) {
    double aside = section->r - at.r, above = section->centre.z - at.z;
    if (aside * aside + above * above > section->reach * section->reach ||
        (section->is_opposite && (at.r == 0 || aside >= -ON_THE_AXIS * section->reach)))
        return;
    Vec3 apart = vec_sub(section->centre, vec_scale(section->outward, at.r));
    apart.z = above;
    ClosestPoint point = {.normal = vec_unit_or(apart, VEC3_UP), .distance = vec_length(apart)};
    if (point.distance > section->reach)
        return;

    /* The wall curves round the axis, and at a corner it curves round that too. */
    double facing = vec_dot(point.normal, section->outward);
    Vec3 round = vec_cross(VEC3_UP, section->outward);
    if (section->r > ON_THE_AXIS * section->reach && fabs(facing) > 1e-9) {
        point.parting = facing * pow(vec_dot(section->velocity, round), 2) / section->r;
        point.bend = fabs(facing) / section->r;
    }
    if (is_corner && point.distance > 0) {
        Vec3 over = vec_across(vec_across(section->velocity, round), point.normal);
        point.parting += vec_square(over) / point.distance;
        point.bend = 1 / section->reach;
    }
    point.normal = rotate(&section->wall->rotation, point.normal);
    section->count = closest_add(section->points, section->count, point);
}

/* Where the centre is along the line from this corner to the next: 0 and 1 at its ends. */
static double share_along(const Section *section, const Corner *from) {
    double run = from[1].r - from->r, rise = from[1].z - from->z;
    return ((section->r - from->r) * run + (section->centre.z - from->z) * rise) /
           (run * run + rise * rise);
}

/* A corner counts only where both of its lines lead away from the centre. So a ball that crosses
 * from one line to the next touches once. */
static void search_section(Section *section) {
    const Corner *corners = section->wall->corners;
    int last = section->wall->corner_count - 1;
    bool is_closed = corners[0].r == corners[last].r && corners[0].z == corners[last].z;
    double before = is_closed ? share_along(section, &corners[last - 1]) : 1;
    for (int i = 0; i < last; i++) {
        double share = share_along(section, &corners[i]);
        Corner line = {corners[i + 1].r - corners[i].r, corners[i + 1].z - corners[i].z};
        if (share > 0 && share < 1)
            add_point(section,
                      (Corner){corners[i].r + share * line.r, corners[i].z + share * line.z},
                      false);
        else if (share <= 0 && before >= 1)
            add_point(section, corners[i], true);
        before = share;
    }
    if (before >= 1 && !is_closed)
        add_point(section, corners[last], true);
}

static int closest(const Obstacle *wall, Vec3 centre, Vec3 velocity, double reach,
                   ClosestPoint points[MOST_CLOSEST]) {
    Section section = {.wall = wall,
                       .centre = obstacle_to_own(wall, centre),
                       .velocity = rotate_back(&wall->rotation, velocity),
                       .reach = reach,
                       .points = points};
    Vec3 level = {section.centre.x, section.centre.y, 0};
    double r = vec_length(level);
    Vec3 own_side = r > ON_THE_AXIS * reach ? vec_scale(level, 1 / r) : (Vec3){1, 0, 0};
    /* In a hole or at the tip of a cone, a ball touches all round. Three points stand for that. */
    for (int third = 0; third < (r < reach ? 3 : 1); third++) {
        section.is_opposite = third > 0;
        section.outward = third ? vec_turned(own_side, VEC3_UP, third * 2 * M_PI / 3) : own_side;
        section.r = vec_dot(level, section.outward);
        search_section(&section);
    }
    return section.count;
}

static Bounds bounds(const Obstacle *wall) {
    double widest = 0, low = INFINITY, high = -INFINITY;
    for (const Corner *each = wall->corners; each < wall->corners + wall->corner_count; each++) {
        widest = fmax(widest, each->r);
        low = fmin(low, each->z);
        high = fmax(high, each->z);
    }
    return bounds_of_cylinder(obstacle_from_own(wall, (Vec3){0, 0, (low + high) / 2}),
                              wall->rotation.z, widest, (high - low) / 2);
}

static void draw(const Obstacle *wall, Facets *facets) {
    facets_add_revolved(facets, wall, wall->corners, wall->corner_count);
}

const ObstacleKind OBSTACLE_REVOLVED = {
    .name = "revolved",
    .needs = "points",
    .takes = "unit",
    .is_thin = true,
    .takes_rods = RODS_NEVER,
    .closest = closest,
    .bounds = bounds,
    .seat = pose_seat_by_cast,
    .draw = draw,
    .can_cradle = obstacle_always_cradles,
};
