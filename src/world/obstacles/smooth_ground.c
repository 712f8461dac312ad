/* A profile and a map of heights, which differ only in their surface. */
#include "world/geometry/obstacle.h"

enum { FACETS_ACROSS_MAP = 64, FACETS_ALONG_PROFILE = 400, MOST_CELLS = MOST_FACETS / 2 };

static int closest(const Obstacle *obstacle, Vec3 centre, Vec3 velocity, double reach,
                   ClosestPoint points[MOST_CLOSEST]) {
    return ground_closest(&obstacle->ground, centre, velocity, reach, points);
}

static Bounds bounds(const Obstacle *obstacle) {
    const Ground *ground = &obstacle->ground;
    return (Bounds){{ground->low.x, ground->low.y, -INFINITY}, ground->high};
}

static Seat seat(const Obstacle *obstacle, double x, double y, double radius) {
    Seat found = NO_SEAT;
    if (ground_covers(&obstacle->ground, x, y))
        found.centre_height = ground_seat(&obstacle->ground, x, y, radius, &found.normal);
    return found;
}

static Vec3 vertex_at(const Ground *ground, Bounds window, double across, double deep) {
    double left = fmax(window.low.x, ground->low.x), right = fmin(window.high.x, ground->high.x);
    double near = fmax(window.low.y, ground->low.y), far = fmin(window.high.y, ground->high.y);
    double x = clamped(left + (right - left) * across, ground->low.x, ground->high.x);
    double y = clamped(near + (far - near) * deep, ground->low.y, ground->high.y);
    return (Vec3){x, y, ground_relief(ground, x, y).z};
}

typedef struct {
    int columns, rows;
} Cells;

static Vec3 vertex_of(const Ground *ground, Bounds window, Cells cells, double column, double row) {
    return vertex_at(ground, window, column / cells.columns, row / cells.rows);
}

/* Whether the ground keeps to the straight lines from each corner to its neighbours. */
static bool is_fine(const Ground *ground, const Facets *facets, Cells cells) {
    for (int cell = 0; cell < cells.columns * cells.rows; cell++) {
        int column = cell % cells.columns, row = cell / cells.columns;
        double corner = vertex_of(ground, facets->window, cells, column, row).z;
        for (int way = 1; way < 4; way++) {
            int across = way % 2, deep = way / 2;
            double end = vertex_of(ground, facets->window, cells, column + across, row + deep).z;
            double middle =
                vertex_of(ground, facets->window, cells, column + across / 2.0, row + deep / 2.0).z;
            if (fabs(middle - (corner + end) / 2) > facets->tolerance)
                return false;
        }
    }
    return true;
}

static Cells choose_cells(const Ground *ground, const Facets *facets) {
    bool is_map = isfinite(ground->low.y);
    if (facets->tolerance == 0)
        return is_map ? (Cells){FACETS_ACROSS_MAP, FACETS_ACROSS_MAP}
                      : (Cells){FACETS_ALONG_PROFILE, 1};
    /* With fewer cells than the survey has, a bump could lie between the samples. */
    Cells cells = {ground->surface->columns - 1, is_map ? ground->surface->rows - 1 : 1};
    while (cells.columns * cells.rows < MOST_CELLS && !is_fine(ground, facets, cells))
        cells = (Cells){2 * cells.columns, is_map ? 2 * cells.rows : 1};
    if (!is_map && cells.columns < MOST_CELLS)
        cells.rows = facets_along(facets, facets->window.high.y - facets->window.low.y,
                                  (ground->high.x - ground->low.x) / cells.columns);
    return cells;
}

/* The upright wall under a stretch of the edge. */
static void add_side(Facets *facets, Vec3 from, Vec3 to) {
    double foot = facets->window.low.z;
    int parts =
        facets_along(facets, facets->window.high.z - foot, hypot(to.x - from.x, to.y - from.y));
    for (int left = parts - 1; left >= 0; left--) {
        Vec3 lower_from = {from.x, from.y, foot + (from.z - foot) * left / (left + 1)};
        Vec3 lower_to = {to.x, to.y, foot + (to.z - foot) * left / (left + 1)};
        facets_add_quad(facets, (Vec3[]){from, lower_from, lower_to, to});
        from = lower_from;
        to = lower_to;
    }
}

static void draw(const Obstacle *obstacle, Facets *facets) {
    const Ground *ground = &obstacle->ground;
    Cells cells = choose_cells(ground, facets);
    bool is_map = isfinite(ground->low.y);
    for (int cell = 0; cell < cells.columns * cells.rows; cell++) {
        int column = cell % cells.columns, row = cell / cells.columns;
        Vec3 corners[4];
        for (int i = 0; i < 4; i++)
            corners[i] =
                vertex_of(ground, facets->window, cells, column + (i % 3 > 0), row + (i > 1));
        Vec3 middle = vec_scale(vec_add(corners[0], corners[2]), 0.5);
        if (!ground_is_gap(ground, middle.x, middle.y))
            facets_add_quad(facets, corners);
        const bool is_edge[] = {is_map && row == 0, column == cells.columns - 1,
                                is_map && row == cells.rows - 1, column == 0};
        for (int i = 0; i < 4 && facets->tolerance > 0; i++)
            if (is_edge[i])
                add_side(facets, corners[i], corners[(i + 1) % 4]);
    }
}

static bool can_cradle(const Obstacle *obstacle, double radius) {
    return ground_can_cradle(&obstacle->ground, radius);
}

/* Gravity never has a part in y. */
static double bottom(const Obstacle *obstacle, Vec3 down) {
    const Ground *ground = &obstacle->ground;
    return fmax(ground->low.x * down.x, ground->high.x * down.x) +
           fmax(ground->low.z * down.z, ground->high.z * down.z);
}

#define SMOOTH_GROUND                                                                              \
    .closest = closest, .bounds = bounds, .seat = seat, .draw = draw, .can_cradle = can_cradle,    \
    .bottom = bottom

const ObstacleKind OBSTACLE_PROFILE = {.name = "profile",
                                       .needs = "",
                                       .takes = "points file unit",
                                       .takes_rods = RODS_ALONG_Y,
                                       SMOOTH_GROUND};

const ObstacleKind OBSTACLE_HEIGHTMAP = {.name = "heightmap",
                                         .needs = "file",
                                         .takes = "size format unit",
                                         .takes_rods = RODS_NEVER,
                                         SMOOTH_GROUND};
