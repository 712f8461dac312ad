#include "world/geometry/ground.h"

/* Newton's method doubles its digits, so a step of this share of the reach is the last needed. */
static const double SETTLED = 1e-6;

/* Bend times reach. Below this it is the rounding of the heights of a plane. */
static const double FLAT = 1e-8;

/* The bend of a map is known at its knots only, and can be this much more between them. */
static const double BEND_ALLOWANCE = 1.25;

/* The least and the most places tried across a ball in a narrow hollow, in each direction. */
enum { FEWEST_TRIES = 9, MOST_TRIES_ON_MAP = 33, MOST_TRIES = 33 * 33, MOST_ROUNDS = 60 };

Ground ground_place(const Surface *surface, Vec3 position, Vec3 size) {
    Vec3 low = {-size.x / 2, -size.y / 2, surface->lowest};
    Vec3 high = {size.x / 2, size.y / 2, surface->highest};
    Ground ground = {.surface = surface, .origin = position, .scale = {1, 0}};
    if (surface->xs) {
        low = (Vec3){surface->xs[0], -INFINITY, low.z};
        high = (Vec3){surface->xs[surface->columns - 1], INFINITY, high.z};
    } else {
        ground.origin = vec_add(position, (Vec3){low.x, low.y, 0});
        ground.scale[0] = (surface->columns - 1) / size.x;
        ground.scale[1] = (surface->rows - 1) / size.y;
    }
    ground.low = vec_add(position, low);
    ground.high = vec_add(position, high);
    return ground;
}

Relief ground_relief(const Ground *ground, double x, double y) {
    double sx = ground->scale[0], sy = ground->scale[1];
    Relief own =
        surface_relief(ground->surface, (x - ground->origin.x) * sx, (y - ground->origin.y) * sy);
    return (Relief){own.z + ground->origin.z, own.x * sx,       own.y * sy,
                    own.xx * sx * sx,         own.xy * sx * sy, own.yy * sy * sy};
}

/* Where the ground curves upward less than a ball does, the gap between them is convex, and so
 * has one minimum. */
static bool is_narrow(const Ground *ground, Bend bend, double radius) {
    double sx = ground->scale[0], sy = ground->scale[1];
    double xx = bend.xx * sx * sx, yy = bend.yy * sy * sy, xy = bend.xy * sx * sy;
    return ((xx > yy ? xx : yy) + xy) * radius * BEND_ALLOWANCE >= 1;
}

bool ground_can_cradle(const Ground *ground, double radius) {
    return is_narrow(ground, ground->surface->bend, radius);
}

/* ---- Gaps */

static int column_at(const Ground *ground, double x) {
    return surface_column(ground->surface, (x - ground->origin.x) * ground->scale[0]);
}

static int row_at(const Ground *ground, double y) {
    return surface_row(ground->surface, (y - ground->origin.y) * ground->scale[1]);
}

bool ground_is_gap(const Ground *ground, double x, double y) {
    const Surface *surface = ground->surface;
    return surface->is_gap && ground_covers(ground, x, y) &&
           surface->is_gap[row_at(ground, y) * surface->columns + column_at(ground, x)];
}

/* How far a place is outside a cell, along one axis. */
static double beyond_cell(double place, double origin, double scale, int cell) {
    double own = (place - origin) * scale - cell;
    return fmax(0, fmax(-own, own - 1)) / scale;
}

/* The most that the ground could reach in a cell, if it went on as it does round it. */
static double top_of_cell(const Ground *ground, int column, int row) {
    const Surface *surface = ground->surface;
    double top = -INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        Knot knot = surface->knots[(row + corner / 2) * surface->columns + column + corner % 2];
        top = fmax(top, knot.z + fabs(knot.x) + fabs(knot.y));
    }
    return ground->origin.z + top;
}

static bool is_at_gap(const Ground *ground, Vec3 centre, double radius) {
    const Surface *surface = ground->surface;
    int first = column_at(ground, centre.x - radius), last = column_at(ground, centre.x + radius);
    int last_row = row_at(ground, centre.y + radius);
    for (int row = row_at(ground, centre.y - radius); row <= last_row; row++)
        for (int column = first; column <= last; column++)
            if (surface->is_gap[row * surface->columns + column] &&
                hypot(beyond_cell(centre.x, ground->origin.x, ground->scale[0], column),
                      beyond_cell(centre.y, ground->origin.y, ground->scale[1], row)) < radius &&
                centre.z - 2 * radius <= top_of_cell(ground, column, row))
                return true;
    return false;
}

bool ground_meets_gap(const Ground *ground, Vec3 from, Vec3 to, double radius) {
    enum { MOST_LOOKS = 10000 };
    if (!ground->surface || !ground->surface->is_gap)
        return false;
    Vec3 way = vec_sub(from, to);
    int looks = (int)fmin(vec_length(way) / radius + 1, MOST_LOOKS);
    for (int i = 0; i < looks; i++)
        if (is_at_gap(ground, vec_add_scaled(to, way, (double)i / looks), radius))
            return true;
    return false;
}

/* ---- The nearest point */

/* The top of the ground at (x, y), as seen from a centre. */
typedef struct {
    double x, y;
    Relief relief;
    Vec3 offset; /* to the centre; level if that is lower, since the ground is solid beneath */
} Probe;

static Probe probe_at(const Ground *ground, Vec3 centre, double x, double y) {
    Probe probe = {.x = clamped(x, ground->low.x, ground->high.x),
                   .y = clamped(y, ground->low.y, ground->high.y)};
    probe.relief = ground_relief(ground, probe.x, probe.y);
    probe.offset = (Vec3){centre.x - probe.x, centre.y - probe.y,
                          clamped(centre.z - probe.relief.z, 0, INFINITY)};
    return probe;
}

/* Newton's step for half the squared distance, and the inverse of the Hessian that gave it. */
typedef struct {
    double x, y, xx, xy, yy;
} Newton;

static bool is_held_at_edge(double place, double pull, double low, double high) {
    return (place <= low && pull < 0) || (place >= high && pull > 0);
}

static Newton newton_at(const Ground *ground, const Probe *probe) {
    Relief at = probe->offset.z > 0 ? probe->relief : (Relief){0};
    double above = probe->offset.z;
    double pull_x = probe->offset.x + above * at.x, pull_y = probe->offset.y + above * at.y;
    bool moves_x = !is_held_at_edge(probe->x, pull_x, ground->low.x, ground->high.x);
    bool moves_y = !is_held_at_edge(probe->y, pull_y, ground->low.y, ground->high.y);
    for (;; above = 0) { /* without the curvature, the Hessian is always positive */
        double xx = moves_x ? 1 + at.x * at.x - above * at.xx : 1;
        double yy = moves_y ? 1 + at.y * at.y - above * at.yy : 1;
        double xy = moves_x && moves_y ? at.x * at.y - above * at.xy : 0;
        double determinant = xx * yy - xy * xy;
        if (above > 0 && (xx <= 0 || determinant <= 1e-9))
            continue;
        double inverse = 1 / determinant;
        Newton step = {
            .xx = moves_x * yy * inverse, .xy = -xy * inverse, .yy = moves_y * xx * inverse};
        step.x = step.xx * pull_x + step.xy * pull_y;
        step.y = step.xy * pull_x + step.yy * pull_y;
        return step;
    }
}

static ClosestPoint closest_of(const Probe *probe, Newton last, Vec3 velocity, double reach) {
    Relief at = probe->offset.z > 0 ? probe->relief : (Relief){0};
    Vec3 offset = vec_sub(probe->offset, (Vec3){last.x, last.y, at.x * last.x + at.y * last.y});
    ClosestPoint closest = {.distance = vec_length(offset)};
    closest.normal = vec_unit_or(offset, VEC3_UP);
    bool is_edge = probe->offset.z > 0 && (last.xx == 0 || last.yy == 0);
    closest.bend = is_edge ? 1 / reach : fabs(at.xx) + fabs(at.yy) + fabs(at.xy);
    if (closest.bend * reach < FLAT) {
        closest.bend = 0;
    } else if (closest.distance > 0) {
        double x = velocity.x + at.x * velocity.z, y = velocity.y + at.y * velocity.z;
        double followed = last.xx * x * x + 2 * last.xy * x * y + last.yy * y * y;
        closest.parting =
            (vec_square(vec_across(velocity, closest.normal)) - followed) / closest.distance;
    }
    return closest;
}

static ClosestPoint descend(const Ground *ground, Vec3 centre, Probe probe, Vec3 velocity,
                            double reach) {
    double settled = SETTLED * reach * SETTLED * reach;
    Newton step = newton_at(ground, &probe);
    for (int round = 0; step.x * step.x + step.y * step.y > settled; round++) {
        if (round == MOST_ROUNDS) {
            step.x = step.y = 0;
            break;
        }
        Probe next = probe_at(ground, centre, probe.x + step.x, probe.y + step.y);
        if (vec_square(next.offset) <= vec_square(probe.offset)) {
            probe = next;
            step = newton_at(ground, &probe);
        } else {
            step.x /= 2;
            step.y /= 2;
        }
    }
    return closest_of(&probe, step, velocity, reach);
}

/* The part of the ground that is within reach, seen from above, and the places to try on it. */
typedef struct {
    double low[2], high[2];
    int counts[2];
} Window;

static double window_place(const Window *window, int axis, int index) {
    double share = window->counts[axis] > 1 ? (double)index / (window->counts[axis] - 1) : 0.5;
    return window->low[axis] + share * (window->high[axis] - window->low[axis]);
}

/* False if the ground is too gentle there to need more than one try. */
static bool open_window(const Ground *ground, Vec3 centre, double reach, Window *window) {
    *window = (Window){
        .low = {fmax(centre.x - reach, ground->low.x), fmax(centre.y - reach, ground->low.y)},
        .high = {fmin(centre.x + reach, ground->high.x), fmin(centre.y + reach, ground->high.y)}};
    const Surface *surface = ground->surface;
    double origin[2] = {ground->origin.x, ground->origin.y}, low[2], high[2];
    for (int axis = 0; axis < 2; axis++) {
        low[axis] = (window->low[axis] - origin[axis]) * ground->scale[axis];
        high[axis] = (window->high[axis] - origin[axis]) * ground->scale[axis];
        window->counts[axis] =
            (int)clamped(3 * (high[axis] - low[axis]), FEWEST_TRIES, MOST_TRIES_ON_MAP);
    }
    if (surface->xs) {
        int cells = surface_column(surface, high[0]) - surface_column(surface, low[0]) + 1;
        window->counts[0] = (int)clamped(3 * cells, MOST_TRIES_ON_MAP, MOST_TRIES);
        window->counts[1] = 1;
    }
    return is_narrow(ground, surface_bend(surface, low, high), reach);
}

static int search_window(const Ground *ground, Vec3 centre, Vec3 velocity, double reach,
                         const Window *window, ClosestPoint points[MOST_CLOSEST]) {
    double squares[MOST_TRIES] = {0};
    int columns = window->counts[0], rows = window->counts[1], count = 0;
    for (int i = 0; i < columns * rows; i++)
        squares[i] = vec_square(probe_at(ground, centre, window_place(window, 0, i % columns),
                                         window_place(window, 1, i / columns))
                                    .offset);
    for (int i = 0; i < columns * rows; i++) {
        int column = i % columns, row = i / columns;
        if ((column > 0 && squares[i - 1] < squares[i]) ||
            (column < columns - 1 && squares[i + 1] < squares[i]) ||
            (row > 0 && squares[i - columns] < squares[i]) ||
            (row < rows - 1 && squares[i + columns] < squares[i]))
            continue;
        Probe start =
            probe_at(ground, centre, window_place(window, 0, column), window_place(window, 1, row));
        ClosestPoint closest = descend(ground, centre, start, velocity, reach);
        if (closest.distance <= reach)
            count = closest_add(points, count, closest);
    }
    return count;
}

static Vec3 normal_of(Relief relief) {
    return vec_unit_or((Vec3){-relief.x, -relief.y, 1}, VEC3_UP);
}

int ground_closest(const Ground *ground, Vec3 centre, Vec3 velocity, double reach,
                   ClosestPoint points[MOST_CLOSEST]) {
    if (centre.z - reach > ground->high.z || centre.x + reach < ground->low.x ||
        centre.x - reach > ground->high.x || centre.y + reach < ground->low.y ||
        centre.y - reach > ground->high.y)
        return 0;
    Probe below = probe_at(ground, centre, centre.x, centre.y);
    if (vec_square(below.offset) == 0) {
        Vec3 normal = normal_of(below.relief);
        points[0] =
            (ClosestPoint){.normal = normal, .distance = (centre.z - below.relief.z) * normal.z};
        return 1;
    }
    Window window;
    if (ground_can_cradle(ground, reach) && open_window(ground, centre, reach, &window))
        return search_window(ground, centre, velocity, reach, &window, points);
    points[0] = descend(ground, centre, below, velocity, reach);
    return points[0].distance <= reach;
}

double ground_seat(const Ground *ground, double x, double y, double radius, Vec3 *normal) {
    double low = ground_relief(ground, x, y).z + radius, high = ground->high.z + radius, z = low;
    *normal = VEC3_UP;
    for (int round = 0; round < 2 * MOST_ROUNDS; round++) {
        ClosestPoint points[MOST_CLOSEST];
        int count = ground_closest(ground, (Vec3){x, y, z}, VEC3_ZERO, 1.001 * radius, points);
        double depth = count > 0 ? radius - points[0].distance : -INFINITY;
        Vec3 sum = VEC3_ZERO;
        for (int i = 0; i < count && points[i].distance - points[0].distance < SETTLED * radius;
             i++)
            sum = vec_add(sum, points[i].normal);
        *normal = vec_unit_or(sum, *normal);
        if (fabs(depth) < 1e-12 * radius)
            break;
        *(depth > 0 ? &low : &high) = z;
        double next = count > 0 ? z + depth / points[0].normal.z : low;
        z = next > low && next <= high ? next : (low + high) / 2;
    }
    return z;
}

bool ground_leads_to_rest(const Ground *ground, Vec3 from, Vec3 gravity, double holding) {
    const Surface *surface = ground->surface;
    int knots = surface->columns + surface->rows;
    double width = ground->high.x - ground->low.x;
    double pace = fmin(width, ground->high.y - ground->low.y) / (8.0 * knots), fallen = -INFINITY;
    for (int step = 0; step < 1000 * knots && ground_covers(ground, from.x, from.y); step++) {
        if (ground_is_gap(ground, from.x, from.y))
            return false;
        Relief relief = ground_relief(ground, from.x, from.y);
        Vec3 normal = normal_of(relief), pull = vec_across(gravity, normal);
        from.z = relief.z;
        if (vec_length(pull) <= -holding * vec_dot(gravity, normal) ||
            vec_dot(from, gravity) <= fallen)
            return true;
        fallen = vec_dot(from, gravity);
        from = vec_add_scaled(from, vec_unit_or((Vec3){pull.x, pull.y, 0}, VEC3_ZERO), pace);
    }
    return false;
}
