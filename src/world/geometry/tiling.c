#include "world/geometry/tiling.h"

/* As shares of a cell's width: how far triangles may be from a curved surface, and how far away a
 * sliver may find its patch. */
static const double TOLERANCE = 0.005, FARTHEST_HOST = 1.5;

/* As shares of a cell's square: what is too small to be a patch, and what is only rounding. */
static const double SLIVER = 0.4, NO_AREA = 1e-12;

/* A cosine: a sliver joins no patch round a corner. */
static const double SAME_FACE = 0.8;

/* In metres. A post without ends has bounds, but they are longer than this. */
static const double ENDLESS = 1e5;

/* A triangle gains one from each side of a box, and rounding may add some. */
enum { MOST_POLYGON_CORNERS = 24 };

const Mesh *tiling_surface(const Obstacle *obstacle, CellGrid grid, Bounds window, Arena *arena) {
    if (obstacle->mesh)
        return obstacle->mesh;
    Facets facets = {.arena = arena, .window = window, .tolerance = TOLERANCE * grid.finest};
    obstacle->kind->draw(obstacle, &facets);
    Triangle *triangles = ARENA_NEW(arena, Triangle, (size_t)facets.count);
    for (int i = 0; i < 3 * facets.count; i++)
        triangles[i / 3].corners[i % 3] = obstacle_to_own(obstacle, facets.vertices[i]);
    return mesh_create(triangles, facets.count, arena);
}

/* ---- Cutting triangles along the grid */

typedef struct {
    int count;
    Vec3 corners[MOST_POLYGON_CORNERS];
} Polygon;

/* The integrals over the surface in a cell, and then over all that has joined it. */
typedef struct {
    double area;
    Vec3 place, normal;
} Moments;

typedef struct {
    const TilingPlan *plan;
    Arena *arena;
    Tiling *tiling; /* its tiles name cells until the patches are known */
    CellSet cells;
    Moments *moments;
    bool is_full;

    /* Of the triangle in hand. */
    Vec3 normal;
    bool is_thin, keeps_near_load;
} Cutter;

static void add_corner(Polygon *polygon, Vec3 corner) {
    if (polygon->count < MOST_POLYGON_CORNERS)
        polygon->corners[polygon->count++] = corner;
}

static void split(const Polygon *whole, int axis, double level, Polygon halves[2]) {
    halves[0].count = halves[1].count = 0;
    for (int i = 0; i < whole->count; i++) {
        Vec3 from = whole->corners[i], to = whole->corners[(i + 1) % whole->count];
        double before = vec_part(from, axis) - level, after = vec_part(to, axis) - level;
        add_corner(&halves[before >= 0], from);
        if ((before >= 0) == (after >= 0))
            continue;
        Vec3 crossing = vec_add_scaled(from, vec_sub(to, from), before / (before - after));
        add_corner(&halves[0], crossing);
        add_corner(&halves[1], crossing);
    }
}

static int add_to_cell(Cutter *cutter, Cell cell, bool is_back, double area, Vec3 centre) {
    cell.is_back = is_back;
    cell.sign = (int8_t)(is_back ? -cell.sign : cell.sign);
    int number = cells_add(&cutter->cells, &cell);
    cutter->is_full |= number < 0;
    if (number >= 0) {
        Moments *sum = &cutter->moments[number];
        *sum = (Moments){sum->area + area, vec_add_scaled(sum->place, centre, area),
                         vec_add_scaled(sum->normal, cutter->normal, is_back ? -area : area)};
    }
    return number;
}

static void lay_tiles(Cutter *cutter, const Polygon *polygon, Cell cell, bool is_in_cell) {
    for (int i = 2; i < polygon->count; i++) {
        Vec3 a = polygon->corners[0], b = polygon->corners[i - 1], c = polygon->corners[i];
        double area = vec_length(vec_cross(vec_sub(b, a), vec_sub(c, a))) / 2;
        if (area <= NO_AREA * pow(cutter->plan->grid.finest, 2))
            continue;
        Tile tile = {cell.obstacle, {a, b, c}, {-1, -1}};
        for (int side = 0; is_in_cell && side <= cutter->is_thin; side++)
            tile.patches[side] = add_to_cell(cutter, cell, side, area,
                                             vec_scale(vec_add(vec_add(a, b), c), 1.0 / 3));
        if (cutter->plan->wants_tiles)
            (void)ARENA_PUSH(cutter->arena, cutter->tiling->tiles, cutter->tiling->tile_count,
                             tile);
    }
}

static bool is_near_load(const CellSet *touched, const Cell *first, const Cell *last) {
    for (const Cell *each = touched->cells; each < touched->cells + touched->count; each++) {
        bool is_near = each->obstacle == first->obstacle;
        for (int axis = 0; axis < 3 && is_near; axis++)
            is_near = each->cube[axis] >= first->cube[axis] - 1 &&
                      each->cube[axis] <= last->cube[axis] + 1;
        if (is_near)
            return true;
    }
    return false;
}

/* The polygon lies in the block of cubes from `first` to `last`. */
static void cut(Cutter *cutter, const Polygon *polygon, Cell first, Cell last) {
    if (polygon->count < 3 || cutter->is_full)
        return;
    int axis = 0;
    for (int other = 1; other < 3; other++)
        if (last.cube[other] - first.cube[other] > last.cube[axis] - first.cube[axis])
            axis = other;
    bool is_wanted = !cutter->keeps_near_load || is_near_load(cutter->plan->touched, &first, &last);
    if (!is_wanted || first.cube[axis] == last.cube[axis]) {
        lay_tiles(cutter, polygon, first, is_wanted);
        return;
    }
    Cell below = last, above = first;
    below.cube[axis] = (first.cube[axis] + last.cube[axis]) / 2;
    above.cube[axis] = below.cube[axis] + 1;
    Polygon halves[2];
    split(polygon, axis, cell_start(&above, cutter->plan->grid, axis), halves);
    cut(cutter, &halves[0], first, below);
    cut(cutter, &halves[1], above, last);
}

static void cut_triangle(Cutter *cutter, int obstacle, const Triangle *triangle) {
    Polygon polygon = {0};
    Bounds bounds = NO_BOUNDS;
    for (int i = 0; i < 3; i++) {
        add_corner(&polygon, triangle->corners[i]);
        bounds = bounds_joined(bounds, (Bounds){triangle->corners[i], triangle->corners[i]});
    }
    Cell cell = cell_facing(obstacle, triangle->normal, false);
    cutter->normal = triangle->normal;
    cut(cutter, &polygon, cell_placed(cell, cutter->plan->grid, bounds.low),
        cell_placed(cell, cutter->plan->grid, bounds.high));
}

static bool cut_surfaces(Cutter *cutter, bool keeps_near_load) {
    const TilingPlan *plan = cutter->plan;
    *cutter->tiling = (Tiling){0};
    cutter->cells = cells_create(cutter->arena, plan->touched->room);
    cutter->moments = ARENA_NEW(cutter->arena, Moments, (size_t)plan->touched->room);
    cutter->is_full = false;
    for (int i = 0; i < plan->obstacle_count; i++) {
        const Obstacle *obstacle = &plan->obstacles[i];
        cutter->is_thin = obstacle->kind->is_thin;
        cutter->keeps_near_load =
            keeps_near_load || bounds_longest_side(obstacle->kind->bounds(obstacle)) > ENDLESS;
        for (int k = 0; plan->surfaces[i] && k < plan->surfaces[i]->count; k++)
            cut_triangle(cutter, i, &plan->surfaces[i]->triangles[k]);
    }
    return !cutter->is_full;
}

/* ---- From cells to patches */

static SurfacePatch patch_of(int obstacle, const Moments *moments) {
    return (SurfacePatch){obstacle, vec_scale(moments->place, 1 / moments->area),
                          vec_unit_or(moments->normal, VEC3_UP), moments->area};
}

/* The cell that a sliver joins; or else its own number. `alone` has each cell as a patch. */
static int host_of(const Cutter *cutter, const SurfacePatch *alone, int own) {
    double width = grid_width(cutter->plan->grid), least_area = SLIVER * width * width;
    double nearest = pow(FARTHEST_HOST * width, 2);
    int host = own;
    for (int i = 0; alone[own].area < least_area && i < cutter->cells.count; i++) {
        double square = vec_square(vec_sub(alone[i].centre, alone[own].centre));
        if (square < nearest && alone[i].area >= least_area &&
            alone[i].obstacle == alone[own].obstacle &&
            cutter->cells.cells[i].is_back == cutter->cells.cells[own].is_back &&
            vec_dot(alone[i].normal, alone[own].normal) > SAME_FACE) {
            nearest = square;
            host = i;
        }
    }
    return host;
}

/* Gives the patch of each cell. */
static const int *join_slivers(Cutter *cutter) {
    int count = cutter->cells.count;
    SurfacePatch *alone = ARENA_NEW(cutter->arena, SurfacePatch, (size_t)count);
    int *hosts = ARENA_NEW(cutter->arena, int, (size_t)count);
    int *patches = ARENA_NEW(cutter->arena, int, (size_t)count);
    for (int i = 0; i < count; i++)
        alone[i] = patch_of(cutter->cells.cells[i].obstacle, &cutter->moments[i]);
    for (int i = 0; i < count; i++) {
        hosts[i] = host_of(cutter, alone, i);
        Moments *host = &cutter->moments[hosts[i]], own = cutter->moments[i];
        if (hosts[i] != i)
            *host = (Moments){host->area + own.area, vec_add(host->place, own.place),
                              vec_add(host->normal, own.normal)};
    }
    Tiling *tiling = cutter->tiling;
    for (int i = 0; i < count; i++) {
        if (hosts[i] != i)
            continue;
        patches[i] = tiling->patch_count;
        (void)ARENA_PUSH(cutter->arena, tiling->patches, tiling->patch_count,
                         patch_of(alone[i].obstacle, &cutter->moments[i]));
    }
    for (int i = 0; i < count; i++)
        patches[i] = patches[hosts[i]];
    return patches;
}

/* For a cell that was touched just off the triangles: at an edge, or where they stand for a curve.
 * If its obstacle has no patch at all, it becomes one, so that its load is kept. */
static int nearest_patch(Cutter *cutter, const Cell *cell) {
    CellGrid grid = cutter->plan->grid;
    Tiling *tiling = cutter->tiling;
    double width = grid_width(grid), least = INFINITY;
    Vec3 centre = {cell_start(cell, grid, 0) + width / 2, cell_start(cell, grid, 1) + width / 2,
                   cell_start(cell, grid, 2) + width / 2};
    Vec3 facing = vec_scale((Vec3){cell->axis == 0, cell->axis == 1, cell->axis == 2}, cell->sign);
    int nearest = tiling->patch_count;
    for (int i = 0; i < tiling->patch_count; i++) {
        const SurfacePatch *each = &tiling->patches[i];
        double remoteness =
            vec_length(vec_sub(each->centre, centre)) - 2 * width * vec_dot(each->normal, facing);
        if (each->obstacle == cell->obstacle && remoteness < least) {
            least = remoteness;
            nearest = i;
        }
    }
    if (nearest == tiling->patch_count)
        (void)ARENA_PUSH(cutter->arena, tiling->patches, tiling->patch_count,
                         ((SurfacePatch){cell->obstacle, centre, facing, width * width}));
    return nearest;
}

bool tiling_make(const TilingPlan *plan, Arena *arena, Tiling *tiling) {
    Cutter cutter = {.plan = plan, .arena = arena, .tiling = tiling};
    if (!cut_surfaces(&cutter, false) && !cut_surfaces(&cutter, true))
        return false;
    const int *patches = join_slivers(&cutter);
    for (int i = 0; i < 2 * tiling->tile_count; i++) {
        int *side = &tiling->tiles[i / 2].patches[i % 2];
        *side = *side < 0 ? -1 : patches[*side];
    }
    tiling->owners = ARENA_NEW(arena, int, (size_t)plan->touched->count);
    for (int i = 0; i < plan->touched->count; i++) {
        const Cell *cell = &plan->touched->cells[i];
        int found = cells_find(&cutter.cells, cell);
        tiling->owners[i] = found >= 0 ? patches[found] : nearest_patch(&cutter, cell);
    }
    return tiling->patch_count <= plan->touched->room;
}
