/* Each grain is lowered at several random places, and stays where it came lowest. That is looser
 * than any poured packing, so the grains still settle by their own friction, but they have little
 * way to fall. The groups take turns at random, so that those which share a volume are mixed.
 * A clump is first turned at random, and is lowered as it then lies. */
#include "world/grains/filling.h"

#include "world/grains/clearance.h"
#include "world/grains/pouring.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CELLS_ACROSS = 512, LAST_RESORT_TRIES = 2000 };

/* A clump that has found no room in so many is turned anew. */
enum { DRAWS_PER_TURN = 12 };

/* Solids over volume. Spheres at random never pack more densely. */
static const double DENSEST = 0.64;

/* More tries pack more densely, but they make no room for more than this share of the grains. */
static const double MOST_GAINED = 0.35;

/* The same for clumps, which also gain by lying flat. */
static const double MOST_NESTED = 0.7;

typedef struct {
    int tries;
    bool keeps_inside; /* of the thin walls, as seen from the centre of the volume */
    bool nests;        /* a clump is turned anew for each try, and so lies flatter than by chance */
} Method;

static const Method METHODS[] = {{12, true, false}, {300, true, true}, {12, false, false}};

/* Over one group's volume: upright columns of a grid, each with its grains from the highest down.
 */
typedef struct {
    Bounds bounds;
    double cell;
    int across[2];
    int *highest, *next_lower; /* grains are numbered from 1 here, so that 0 is none */
    int placed;
} Columns;

typedef struct {
    Stage *stage;
    const GrainGroup *groups;
    int group_count;
    Body *grains;
    Posture *postures; /* of the grains */
    int *order;
    Pose *poses;
    double largest; /* reach */

    Method method;
    Columns *columns;
    unsigned short seed[3];
} Filler;

static int column_of(const Columns *columns, Vec3 place, int side) {
    double offset = side ? place.y - columns->bounds.low.y : place.x - columns->bounds.low.x;
    return (int)clamped(offset / columns->cell, 0, columns->across[side] - 1);
}

/* Of a sphere that is lowered on to another, which is so far off; -INFINITY if it goes by. */
static double height_over(Vec3 apart, double reach) {
    double square = reach * reach - apart.x * apart.x - apart.y * apart.y;
    return square > 0 ? sqrt(square) : -INFINITY;
}

static double height_on_grain(const Filler *filler, int number, Vec3 place, const Posture *own) {
    const Body *grain = &filler->grains[number];
    const Posture *other = &filler->postures[number];
    double reach = solid_reach(&grain->solid);
    for (const Sphere *upper = own->spheres; upper < own->spheres + own->count; upper++) {
        Vec3 apart = vec_sub(vec_sub(grain->position, place), upper->centre);
        double level = grain->position.z - upper->centre.z;
        if (level + height_over(apart, upper->radius + reach) <= place.z)
            continue;
        for (const Sphere *lower = other->spheres; lower < other->spheres + other->count; lower++) {
            double height =
                level + lower->centre.z +
                height_over(vec_add(apart, lower->centre), upper->radius + lower->radius);
            place.z = height > place.z ? height : place.z;
        }
    }
    return place.z;
}

static double height_on_column(const Filler *filler, const Columns *columns, int column, Vec3 place,
                               const Posture *own) {
    for (int each = columns->highest[column]; each; each = columns->next_lower[each]) {
        const Body *grain = &filler->grains[each - 1];
        if (grain->position.z + 2 * filler->largest < place.z)
            break;
        if (isfinite(height_over(vec_sub(grain->position, place), 2 * filler->largest)))
            place.z = height_on_grain(filler, each - 1, place, own);
    }
    return place.z;
}

static double height_on_grains(const Filler *filler, const Columns *columns, Vec3 place,
                               const Posture *own) {
    int x = column_of(columns, place, 0), y = column_of(columns, place, 1);
    for (int i = x - (x > 0); i <= x + 1 && i < columns->across[0]; i++)
        for (int j = y - (y > 0); j <= y + 1 && j < columns->across[1]; j++)
            place.z = height_on_column(filler, columns, i * columns->across[1] + j, place, own);
    return place.z;
}

static double rise_over_bodies(const Stage *stage, Vec3 place, double radius) {
    double rise = 0;
    for (const Shape *each = stage->shapes; each < stage->shapes + stage->shape_count && rise == 0;
         each++) {
        const Body *body = &stage->bodies[each->body];
        rise = clearance_rise_from(
            solid_closest(&each->solid, stage_shape_start(stage, each), body->axis, place), radius);
    }
    return rise;
}

/* How far to lift a grain before it is tried again; 0 if it is clear of everything. */
static double rise_to_clear(const Filler *filler, Vec3 place, const Posture *own) {
    double rise = 0;
    for (const Sphere *each = own->spheres; each < own->spheres + own->count && rise == 0; each++) {
        Vec3 centre = vec_add(place, each->centre);
        rise = clearance_rise(filler->stage, filler->poses, centre, each->radius);
        rise = rise > 0 ? rise : rise_over_bodies(filler->stage, centre, each->radius);
    }
    return rise;
}

static bool is_walled_off(const Filler *filler, Vec3 place, Vec3 centre, double radius) {
    return filler->method.keeps_inside &&
           clearance_is_walled_off(filler->stage, filler->poses, place, centre, radius);
}

/* Narrows the heights to those at which all of the grain is inside, over the x and y of `place`. */
static bool clip_to_fill(const Volume *fill, Vec3 place, const Posture *own, double *low,
                         double *high) {
    Volume room;
    place.z = 0;
    for (const Sphere *each = own->spheres; each < own->spheres + own->count; each++)
        if (!volume_shrink(fill, each->radius, &room) ||
            !volume_clip(&room, vec_add(place, each->centre), VEC3_UP, low, high))
            return false;
    return true;
}

/* From `place` upward. INFINITY unless there is room up to `high`. */
static double lowest_height(const Filler *filler, int group, Vec3 centre, Vec3 place,
                            const Posture *own, double high) {
    const Sphere *first = own->spheres; /* the others hang on it, so no wall is between them */
    place.z = height_on_grains(filler, &filler->columns[group], place, own);
    while (place.z <= high) {
        double rise = rise_to_clear(filler, place, own);
        if (rise == 0 &&
            !is_walled_off(filler, vec_add(place, first->centre), centre, first->radius))
            return place.z;
        place.z += rise > 0 ? rise : 2 * first->radius;
    }
    return INFINITY;
}

static bool find_place(Filler *filler, int number) {
    Body *grain = &filler->grains[number];
    Posture *posture = &filler->postures[number];
    const Volume *fill = &filler->groups[grain->group].fill;
    Volume room;
    if (!volume_shrink(fill, solid_thickness(&grain->solid), &room))
        return false;
    Bounds bounds = volume_bounds(&room);
    Vec3 best = {0, 0, INFINITY}, centre = volume_centre(&room), place = centre;
    Rotation best_turn = posture->turn;
    /* A lone grain goes to the middle, so that in a drum it swings no more than it must. */
    bool is_alone = filler->stage->grain_count == 1;
    for (int tried = 0, drawn = 0; drawn < LAST_RESORT_TRIES; drawn++) {
        if (filler->method.nests || (isinf(best.z) && drawn % DRAWS_PER_TURN == 0))
            posture_turn_at_random(posture, &grain->solid, filler->seed);
        if (!is_alone || drawn > 0) {
            place.x = bounds.low.x + erand48(filler->seed) * (bounds.high.x - bounds.low.x);
            place.y = bounds.low.y + erand48(filler->seed) * (bounds.high.y - bounds.low.y);
        }
        double high = INFINITY;
        place.z = -INFINITY;
        if (!clip_to_fill(fill, place, posture, &place.z, &high))
            continue;
        tried++;
        place.z = lowest_height(filler, grain->group, centre, place, posture, fmin(high, best.z));
        if (place.z < best.z) {
            best = place;
            best_turn = posture->turn;
        }
        if (isfinite(best.z) && (is_alone || tried >= filler->method.tries))
            break;
    }
    grain->position = best;
    posture_turn(posture, &grain->solid, best_turn);
    return isfinite(best.z);
}

static void enter_grain(const Filler *filler, Columns *columns, int number) {
    const Body *grain = &filler->grains[number - 1];
    Vec3 place = grain->position;
    if (!bounds_are_near(&columns->bounds, place, solid_reach(&grain->solid) * (1 - 1e-6)))
        return;
    int *link = &columns->highest[column_of(columns, place, 0) * columns->across[1] +
                                  column_of(columns, place, 1)];
    while (*link && filler->grains[*link - 1].position.z > place.z)
        link = &columns->next_lower[*link];
    columns->next_lower[number] = *link;
    *link = number;
}

static Columns empty_columns(const Filler *filler, const Volume *fill, Arena *arena) {
    Columns columns = {.bounds = volume_bounds(fill)};
    Vec3 width = vec_sub(columns.bounds.high, columns.bounds.low);
    columns.cell = fmax(2 * filler->largest, fmax(width.x, width.y) / MOST_CELLS_ACROSS);
    columns.across[0] = (int)ceil(width.x / columns.cell) + 1;
    columns.across[1] = (int)ceil(width.y / columns.cell) + 1;
    columns.highest = ARENA_NEW(arena, int, (size_t)(columns.across[0] * columns.across[1]));
    columns.next_lower = ARENA_NEW(arena, int, (size_t)filler->stage->grain_count + 1);
    return columns;
}

static Overflow place_grains(Filler *filler, Arena *arena) {
    filler->columns = ARENA_NEW(arena, Columns, (size_t)filler->group_count);
    for (int group = 0; group < filler->group_count; group++)
        filler->columns[group] = empty_columns(filler, &filler->groups[group].fill, arena);
    for (int turn = 0; turn < filler->stage->grain_count; turn++) {
        int index = filler->order[turn], own = filler->grains[index].group;
        if (filler->groups[own].rate > 0)
            continue;
        if (!find_place(filler, index)) {
            int placed = filler->columns[own].placed;
            return (Overflow){true, own, placed, placed ? 0 : filler->grains[index].solid.radius};
        }
        filler->columns[own].placed++;
        for (int group = 0; group < filler->group_count; group++)
            enter_grain(filler, &filler->columns[group], index + 1);
    }
    return (Overflow){0};
}

static int *shuffled_numbers(int count, unsigned short seed[3], Arena *arena) {
    int *numbers = ARENA_NEW(arena, int, (size_t)count);
    for (int i = 0; i < count; i++) {
        int other = (int)(erand48(seed) * (i + 1));
        numbers[i] = numbers[other];
        numbers[other] = i;
    }
    return numbers;
}

/* A sieve's grains are split by size into as many equal lots as are wanted, and one is drawn from
 * each. The few coarse ones hold much of the mass, and their number must not be left to chance. */
static double *draw_radii(const GrainGroup *group, unsigned short seed[3], Arena *arena) {
    const Setup *own = &group->setup;
    int count = (int)own->count;
    double *radii = ARENA_NEW(arena, double, (size_t)count);
    const int *lots = group->sieve.count > 0 ? shuffled_numbers(count, seed, arena) : NULL;
    for (int i = 0; i < count; i++)
        radii[i] = lots ? sieve_diameter(&group->sieve, (lots[i] + erand48(seed)) / count) / 2
                        : own->radius * (1 + own->size_spread * (2 * erand48(seed) - 1));
    return radii;
}

/* Finds at once a volume that is far too small. */
static Overflow add_group(Filler *filler, int number, Arena *arena) {
    Stage *stage = filler->stage;
    const GrainGroup *group = &filler->groups[number];
    Setup own = group->setup;
    const double *radii = draw_radii(group, filler->seed, arena);
    double room = group->rate > 0 ? INFINITY : DENSEST * volume_capacity(&group->fill);
    for (int i = 0; i < (int)own.count; i++) {
        own.radius = radii[i];
        Body *grain = ARENA_PUSH(arena, stage->bodies, stage->body_count,
                                 body_of_clump(&own, group->clump, group->fill.position));
        grain->velocity = group->velocity;
        grain->substance = group->substance;
        grain->group = number;
        room -= grain->solid.volume;
        stage->grain_count++;
        filler->largest = fmax(filler->largest, solid_reach(&grain->solid));
        Volume inner;
        if (!volume_shrink(&group->fill, solid_thickness(&grain->solid), &inner))
            return (Overflow){true, number, 0, own.radius};
        if (room < 0 && i > 0)
            return (Overflow){true, number, i * 3 / 4, 0};
    }
    return (Overflow){0};
}

static Overflow add_pour(Filler *filler, int number) {
    Stage *stage = filler->stage;
    const GrainGroup *group = &filler->groups[number];
    Pour pour = {.fill = group->fill, .rate = group->rate, .count = (int)group->setup.count};
    pour.first = stage->body_count - pour.count;
    for (int i = 0; i < COUNT_OF(pour.seed); i++)
        pour.seed[i] = (unsigned short)nrand48(filler->seed);
    if (!pouring_prepare(stage, &pour))
        return (Overflow){true, number, 0, pour.largest};
    (void)ARENA_PUSH(stage->arena, stage->pours, stage->pour_count, pour);
    return (Overflow){0};
}

static Overflow draw_grains(Filler *filler, Arena *arena) {
    Stage *stage = filler->stage;
    for (int group = 0; group < filler->group_count; group++) {
        Overflow overflow = add_group(filler, group, arena);
        if (!overflow.happened && filler->groups[group].rate > 0)
            overflow = add_pour(filler, group);
        if (overflow.happened)
            return overflow;
    }
    filler->grains = stage->bodies + stage_first_grain(stage);
    filler->postures = ARENA_NEW(arena, Posture, (size_t)stage->grain_count);
    for (int i = 0; i < stage->grain_count; i++)
        filler->postures[i] = posture_of(&filler->grains[i], arena);
    filler->order = shuffled_numbers(stage->grain_count, filler->seed, arena);
    return (Overflow){0};
}

/* By layer and by row, each as wide as `cell`, and then along the row. */
static int compare_places(const void *first, const void *second, void *cell) {
    Vec3 a = ((const Body *)first)->position, b = ((const Body *)second)->position;
    double width = *(const double *)cell;
    double layers = floor(a.z / width) - floor(b.z / width);
    double rows = floor(a.y / width) - floor(b.y / width);
    double ahead = layers != 0 ? layers : rows != 0 ? rows : a.x - b.x;
    return (ahead > 0) - (ahead < 0);
}

/* A step of a large pile waits on memory, and less so if neighbours are near each other there. */
static void number_by_place(Filler *filler) {
    Body *first = filler->grains;
    for (const GrainGroup *group = filler->groups; group < filler->groups + filler->group_count;
         group++) {
        size_t count = (size_t)group->setup.count;
        double cell = 2 * filler->largest;
        if (!(group->rate > 0))
            qsort_r(first, count, sizeof *first, compare_places, &cell);
        first += count;
    }
}

void fill_stage(Stage *stage, const GrainGroup *groups, int group_count, double seed) {
    /* Near seeds must not give near sequences. */
    uint64_t bits = ((uint64_t)seed + 1) * 0x9e3779b97f4a7c15U;
    bits ^= bits >> 29;
    Arena arena = {0};
    Filler filler = {.stage = stage,
                     .groups = groups,
                     .group_count = group_count,
                     .poses = ARENA_NEW(&arena, Pose, (size_t)stage->obstacle_count),
                     .seed = {(uint16_t)bits, (uint16_t)(bits >> 16), (uint16_t)(bits >> 32)}};
    bool has_thin_walls = false;
    for (int i = 0; i < stage->obstacle_count; i++) {
        filler.poses[i] = pose_at_start(&stage->obstacles[i]);
        has_thin_walls = has_thin_walls || stage->obstacles[i].kind->is_thin;
    }
    Overflow *overflow = &stage->overflow;
    *overflow = draw_grains(&filler, &arena);
    for (int i = 0; i < COUNT_OF(METHODS) && filler.order && (i == 0 || overflow->happened); i++) {
        filler.method = METHODS[i];
        bool is_close =
            overflow->fitting >= (1 - (groups[overflow->group].clump ? MOST_NESTED : MOST_GAINED)) *
                                     groups[overflow->group].setup.count;
        if (i == 0 || (filler.method.keeps_inside ? is_close : has_thin_walls))
            *overflow = place_grains(&filler, &arena);
    }
    for (int i = 0; filler.postures && i < stage->grain_count; i++)
        posture_give(&filler.postures[i], &filler.grains[i], stage->arena);
    if (!overflow->happened)
        number_by_place(&filler);
    /* The list has grown in this arena, so that the world does not keep all its earlier sizes. */
    size_t count = (size_t)stage->body_count;
    stage->bodies =
        memcpy(ARENA_NEW(stage->arena, Body, count), stage->bodies, count * sizeof(Body));
    arena_free(&arena);
}
