/* Impulses are summed in the cells that are touched, since nobody knows beforehand where on an
 * endless obstacle those are. The surface is cut into patches only at the end. */
#include "world/observers/pressure.h"

#include "world/observers/forces.h"

/* In radii. A narrower patch would show single grains. */
static const double PATCH_WIDTH = 6;

/* In cells: what is endless is drawn so far beyond its load. */
static const double SURROUNDINGS = 3;

/* Where the sums of one cell are. */
enum { NORMAL, SHEAR, WHOLE = SHEAR + 3, SUMS_PER_CELL = WHOLE + 3 };

struct PressureTally {
    int gauge;
    CellGrid grid;
    CellSet touched;
    double *sums;
    Averager averager;
    const Mesh **surfaces; /* of each obstacle; until the end, of the thin ones only */
    Bounds *loaded;        /* on each, as it was placed */
};

/* Coarse grains count by their bulk. It is a whole multiple, so that no seed changes it. */
static double usual_radius(const Stage *stage) {
    double cubes = 0, squares = 0;
    for (int i = stage->grain_count > 0 ? stage_first_grain(stage) : 0; i < stage->body_count;
         i++) {
        double radius = stage->bodies[i].solid.radius;
        if (stage->bodies[i].shape_count > 0) {
            cubes += radius * radius * radius;
            squares += radius * radius;
        }
    }
    return stage->grain_count == 0
               ? cubes / squares
               : stage->grain_radius * fmax(1, round(cubes / squares / stage->grain_radius));
}

PressureTally *pressure_begin(const Stage *stage, int gauge) {
    Arena *arena = stage->arena;
    PressureTally *tally = ARENA_NEW(arena, PressureTally, 1);
    *tally =
        (PressureTally){.gauge = gauge,
                        .grid = {.finest = PATCH_WIDTH * usual_radius(stage)},
                        .touched = cells_create(arena, MOST_PATCHES),
                        .sums = ARENA_NEW(arena, double, (size_t)MOST_PATCHES *SUMS_PER_CELL),
                        .averager = averager_create(arena, MOST_PATCHES * SUMS_PER_CELL),
                        .surfaces = ARENA_NEW(arena, const Mesh *, (size_t)stage->obstacle_count),
                        .loaded = ARENA_NEW(arena, Bounds, (size_t)stage->obstacle_count)};
    for (int i = 0; i < stage->obstacle_count; i++) {
        const Obstacle *obstacle = &stage->obstacles[i];
        tally->loaded[i] = NO_BOUNDS;
        if (obstacle->gauge == gauge && obstacle->kind->is_thin)
            tally->surfaces[i] = tiling_surface(obstacle, tally->grid, NO_BOUNDS, arena);
    }
    return tally;
}

void pressure_see(PressureTally *tally, const World *world) {
    tally->averager.width = tally->touched.count * SUMS_PER_CELL;
    averager_see(&tally->averager, world, tally->sums);
}

/* No cell gets a higher number than it had, so this can be done in place. */
static void double_cells(PressureTally *tally) {
    int count = tally->touched.count;
    tally->grid.doublings++;
    cells_clear(&tally->touched);
    for (int from = 0; from < count; from++) {
        Cell wider = cell_doubled(tally->touched.cells[from]);
        int to = cells_add(&tally->touched, &wider);
        for (int i = 0; to != from && i < SUMS_PER_CELL; i++)
            averager_pool(&tally->averager, tally->sums, from * SUMS_PER_CELL + i,
                          to * SUMS_PER_CELL + i);
    }
}

static Vec3 in_own_axes(const Obstacle *obstacle, const Pose *pose, Vec3 vector) {
    return rotate_back(&obstacle->rotation, rotate_back(&pose->rotation, vector));
}

static double *sums_under(PressureTally *tally, const World *world, const Contact *contact) {
    int number = contact->other;
    const Obstacle *obstacle = &world->stage->obstacles[number];
    const Pose *pose = &world->state.poses[number];
    Vec3 point = in_own_axes(obstacle, pose, vec_sub(contact->point, pose->position));
    Vec3 normal = in_own_axes(obstacle, pose, contact->normal);
    Cell facing = cell_facing(number, normal, false);
    if (tally->surfaces[number]) {
        /* From where the ball's centre is, since its point may have sunk through a thin wall. */
        double radius = world->stage->shapes[contact->shape].solid.radius;
        const Triangle *triangle =
            mesh_nearest(tally->surfaces[number], vec_add_scaled(point, normal, radius), &point);
        bool is_back = vec_dot(triangle->normal, normal) < 0;
        facing = cell_facing(number, vec_scale(triangle->normal, is_back ? -1 : 1), is_back);
    }
    Vec3 placed = obstacle_from_own(obstacle, point);
    tally->loaded[number] = bounds_joined(tally->loaded[number], (Bounds){placed, placed});
    for (;; double_cells(tally)) {
        Cell cell = cell_placed(facing, tally->grid, point);
        int found = cells_add(&tally->touched, &cell);
        if (found >= 0)
            return &tally->sums[(size_t)found * SUMS_PER_CELL];
    }
}

static void add_vector(double *sums, Vec3 vector) {
    sums[0] += vector.x, sums[1] += vector.y, sums[2] += vector.z;
}

void pressure_see_forces(PressureTally *tally, const World *world, double dt) {
    const State *state = &world->state;
    for (int i = 0; i < state->contact_count; i++) {
        const Contact *contact = &state->contacts[i];
        if (!contact->is_with_obstacle || !(vec_square(contact->force) > 0) ||
            world->stage->obstacles[contact->other].gauge != tally->gauge)
            continue;
        Vec3 impulse = vec_scale(contact->force, -dt);
        double *sums = sums_under(tally, world, contact);
        sums[NORMAL] -= vec_dot(impulse, contact->normal);
        add_vector(&sums[SHEAR], in_own_axes(&world->stage->obstacles[contact->other],
                                             &state->poses[contact->other],
                                             vec_across(impulse, contact->normal)));
        add_vector(&sums[WHOLE], impulse);
    }
}

/* ---- The end */

static void draw_solids(PressureTally *tally, const Stage *stage, const Bounds *window,
                        Arena *arena) {
    for (int i = 0; i < stage->obstacle_count; i++) {
        const Obstacle *obstacle = &stage->obstacles[i];
        if (obstacle->gauge != tally->gauge || obstacle->kind->is_thin)
            continue;
        Bounds wanted = tally->loaded[i];
        if (wanted.low.x > wanted.high.x)
            wanted = (Bounds){obstacle->position, obstacle->position};
        wanted = bounds_grown(wanted, SURROUNDINGS * grid_width(tally->grid));
        tally->surfaces[i] = tiling_surface(
            obstacle, tally->grid, window ? bounds_joined(wanted, *window) : wanted, arena);
    }
}

static Tiling tile(PressureTally *tally, const Stage *stage, const Bounds *window, Arena *arena) {
    for (;; double_cells(tally)) {
        draw_solids(tally, stage, window, arena);
        TilingPlan plan = {stage->obstacles, stage->obstacle_count, tally->surfaces,
                           tally->grid,      &tally->touched,       .wants_tiles = window};
        Tiling tiling;
        if (tiling_make(&plan, arena, &tiling))
            return tiling;
    }
}

PressureMap pressure_map(PressureTally *tally, const World *world, const Bounds *window,
                         Arena *arena) {
    Tiling tiling = tile(tally, world->stage, window, arena);
    double *means = ARENA_NEW(arena, double, (size_t)MOST_PATCHES *SUMS_PER_CELL);
    averager_means(&tally->averager, world, means);
    Stress *stresses = ARENA_NEW(arena, Stress, (size_t)tiling.patch_count);
    for (int i = 0; i < tally->touched.count; i++) {
        const double *own = &means[(size_t)i * SUMS_PER_CELL];
        double area = tiling.patches[tiling.owners[i]].area;
        Stress *stress = &stresses[tiling.owners[i]];
        stress->normal += own[NORMAL] / area;
        stress->shear = vec_add_scaled(stress->shear, VEC3_FROM(own + SHEAR), 1 / area);
        stress->force = vec_add(stress->force, VEC3_FROM(own + WHOLE));
    }
    return (PressureMap){tiling, stresses};
}
