#include "world/engine/broad_phase.h"

#include "world/engine/constants.h"

#include <stdlib.h>
#include <string.h>

/* ---- Pairs. The members are sorted into the cells of an endless grid, which is folded into a
 * table. Each then looks round for those that are smaller than itself, so a few large ones cost the
 * rest nothing. */

typedef struct {
    int x, y, z;
} Cell;

struct Resident {
    Vec3 place;
    double reach;
    Cell cell;
    int number;
};

typedef struct Resident Resident;

static int cell_along(double place, double cells_per_metre) {
    double number = place * cells_per_metre + FARTHEST_CELL;
    return number > 0 ? (int)(number < 2 * FARTHEST_CELL ? number : 2 * FARTHEST_CELL) : 0;
}

static Cell cell_at(const Neighbours *list, Vec3 place, double offset) {
    return (Cell){cell_along(place.x + offset, list->cells_per_metre),
                  cell_along(place.y + offset, list->cells_per_metre),
                  cell_along(place.z + offset, list->cells_per_metre)};
}

/* Cells that follow each other in x do so in the table, and near rows are not far apart. */
static unsigned slot_of(const Neighbours *list, Cell cell) {
    unsigned row = list->row_length;
    return ((unsigned)cell.x + row * ((unsigned)cell.y + row * (unsigned)cell.z)) &
           (list->slot_count - 1);
}

static bool seeks(const Neighbours *list, int number) {
    return !list->seekers || list->seekers[number];
}

static inline void add_pair(Neighbours *list, int a, int b) {
    if (list->count == list->room) {
        list->room *= 2;
        list->pairs = memcpy(ARENA_NEW(list->arena, Pair, list->room), list->pairs,
                             list->count * sizeof(Pair));
    }
    list->pairs[list->count++] = a < b ? (Pair){a, b} : (Pair){b, a};
}

static inline bool are_near(const Neighbours *list, const Resident *own, const Resident *other) {
    double reach = own->reach + other->reach + list->margin;
    return !(vec_square(vec_sub(own->place, other->place)) > reach * reach);
}

static inline void add_if_near(Neighbours *list, const Resident *own, const Resident *other) {
    if (!are_near(list, own, other))
        return;
    int a = own->number, b = other->number;
    bool is_larger = other->reach > own->reach || (other->reach == own->reach && b <= a);
    if (!(is_larger && seeks(list, b)))
        add_pair(list, a, b);
}

static void search_row(Neighbours *list, const Resident *own, Cell first, int last_x) {
    for (Cell cell = first; cell.x <= last_x;) {
        unsigned slot = slot_of(list, cell), length = (unsigned)(last_x - cell.x + 1);
        length = length < list->slot_count - slot ? length : list->slot_count - slot;
        const Resident *end = list->residents + list->starts[slot + length];
        for (const Resident *other = list->residents + list->starts[slot]; other < end; other++)
            if (other->cell.y == cell.y && other->cell.z == cell.z &&
                (unsigned)(other->cell.x - cell.x) < length)
                add_if_near(list, own, other);
        cell.x += (int)length;
    }
}

/* `passive` is the largest reach of those that do not look round themselves. */
static void search_around(Neighbours *list, const Resident *own, int count, double passive) {
    double range = own->reach + (own->reach > passive ? own->reach : passive) + list->margin;
    Cell low = cell_at(list, own->place, -range), high = cell_at(list, own->place, range);
    if (count < FEWEST_FOR_CELLS || (high.y - low.y + 1.0) * (high.z - low.z + 1.0) > count) {
        for (int i = 0; i < count; i++)
            add_if_near(list, own, &list->residents[i]);
        return;
    }
    for (int z = low.z; z <= high.z; z++)
        for (int y = low.y; y <= high.y; y++)
            search_row(list, own, (Cell){low.x, y, z}, high.x);
}

static unsigned slots_for(int count) {
    unsigned slots = 1;
    while (slots < SLOTS_PER_MEMBER * (unsigned)count)
        slots *= 2;
    return slots;
}

static void sort_into_cells(Neighbours *list, Roster members) {
    list->slot_count = slots_for(members.count);
    list->row_length = (unsigned)cbrt(list->slot_count) | 1;
    int *starts = memset(list->starts, 0, (list->slot_count + 2) * sizeof *starts);
    bool has_cells = members.count >= FEWEST_FOR_CELLS;
    FOR_EACH(i, members)
        starts[2 + (has_cells ? slot_of(list, cell_at(list, list->anchors[i], 0)) : 0)]++;
    for (unsigned slot = 2; slot < list->slot_count + 2; slot++)
        starts[slot] += starts[slot - 1];
    FOR_EACH(i, members) {
        Cell cell = cell_at(list, list->anchors[i], 0);
        list->residents[starts[1 + (has_cells ? slot_of(list, cell) : 0)]++] =
            (Resident){list->anchors[i], list->reaches[i], cell, i};
    }
}

static void allocate(Neighbours *list) {
    size_t capacity = (size_t)list->capacity;
    list->anchors = ARENA_NEW(list->arena, Vec3, capacity);
    list->residents = ARENA_NEW(list->arena, Resident, capacity);
    list->room = capacity * USUAL_PAIRS;
    list->pairs = ARENA_NEW(list->arena, Pair, list->room);
    list->starts = ARENA_NEW(list->arena, int, slots_for(list->capacity) + 2);
}

/* Once the members have their anchors. */
static void search_cells(Neighbours *list, Roster members) {
    double passive = 0, smallness = 0;
    FOR_EACH(i, members) {
        smallness += 1 / list->reaches[i];
        if (!seeks(list, i) && list->reaches[i] > passive)
            passive = list->reaches[i];
    }
    list->cells_per_metre = 1 / (2 * members.count / smallness + list->margin);
    list->count = 0;
    sort_into_cells(list, members);
    for (const Resident *own = list->residents; own < list->residents + members.count; own++)
        if (seeks(list, own->number))
            search_around(list, own, members.count, passive);
}

/* ---- Bodies of several shapes. The balls round them are paired first, and then those of their
 * shapes that face each other. So the pairs of two bodies follow each other in the list. */

typedef struct Owners {
    Neighbours list;
    Roster members;
    double *reaches;
    bool *seekers;
} Owners;

static bool has_owners(const Neighbours *list) {
    return list->stage && list->stage->shape_count > list->stage->body_count;
}

static Owners *create_owners(const Neighbours *list) {
    size_t count = (size_t)list->stage->body_count;
    Owners *owners = ARENA_NEW(list->arena, Owners, 1);
    owners->members.items = ARENA_NEW(list->arena, int, count);
    owners->reaches = ARENA_NEW(list->arena, double, count);
    owners->seekers = ARENA_NEW(list->arena, bool, count);
    owners->list =
        (Neighbours){list->arena, (int)count, owners->reaches, .seekers = owners->seekers};
    allocate(&owners->list);
    return owners;
}

static void enclose(const Neighbours *list, int number) {
    const Body *body = &list->stage->bodies[number];
    Owners *owners = list->owners;
    int first = body->first_shape, end = first + body->shape_count;
    Vec3 centre = VEC3_ZERO;
    for (int i = first; i < end; i++)
        centre = vec_add_scaled(centre, list->anchors[i], 1.0 / body->shape_count);
    double reach = 0;
    bool has_seeker = false;
    for (int i = first; i < end; i++) {
        double own = vec_length(vec_sub(list->anchors[i], centre)) + list->reaches[i];
        reach = own > reach ? own : reach;
        has_seeker |= seeks(list, i);
    }
    owners->list.anchors[number] = centre;
    owners->reaches[number] = reach;
    owners->seekers[number] = has_seeker;
    owners->members.items[owners->members.count++] = number;
}

/* The shapes of one body that may meet another. */
typedef struct {
    Resident *shapes;
    int count;
    Vec3 forward;
    double front; /* of the foremost */
} Side;

static double front_of(const Side *side, const Resident *shape) {
    return vec_dot(shape->place, side->forward) + shape->reach;
}

static Side side_facing(const Neighbours *list, int own, int other, Vec3 forward) {
    const Body *body = &list->stage->bodies[own];
    Resident whole = {list->owners->list.anchors[other], .reach = list->owners->reaches[other]};
    Side side = {list->residents + body->first_shape, 0, forward, -INFINITY};
    for (int i = body->first_shape; i < body->first_shape + body->shape_count; i++) {
        Resident shape = {list->anchors[i], list->reaches[i], .number = i};
        if (!are_near(list, &shape, &whole))
            continue;
        side.shapes[side.count++] = shape;
        side.front = front_of(&side, &shape) > side.front ? front_of(&side, &shape) : side.front;
    }
    return side;
}

static void drop_rear(const Neighbours *list, Side *side, const Side *other) {
    int kept = 0;
    for (int i = 0; i < side->count; i++)
        if (front_of(side, &side->shapes[i]) + other->front + list->margin >= 0)
            side->shapes[kept++] = side->shapes[i];
    side->count = kept;
}

static void pair_shapes(Neighbours *list, Pair bodies) {
    const Vec3 *centres = list->owners->list.anchors;
    Vec3 forward = vec_unit_or(vec_sub(centres[bodies.second], centres[bodies.first]), VEC3_UP);
    Side first = side_facing(list, bodies.first, bodies.second, forward);
    if (first.count == 0)
        return;
    Side second = side_facing(list, bodies.second, bodies.first, vec_scale(forward, -1));
    drop_rear(list, &first, &second);
    drop_rear(list, &second, &first);
    for (const Resident *a = first.shapes; a < first.shapes + first.count; a++)
        for (const Resident *b = second.shapes; b < second.shapes + second.count; b++)
            if (are_near(list, a, b) && (seeks(list, a->number) || seeks(list, b->number)))
                add_pair(list, a->number, b->number);
}

static void search_owners(Neighbours *list, Roster members) {
    Owners *owners = list->owners = list->owners ? list->owners : create_owners(list);
    owners->members.count = 0;
    FOR_EACH(i, members)
        if (list->stage->bodies[list->stage->shapes[i].body].first_shape == i)
            enclose(list, list->stage->shapes[i].body);
    owners->list.margin = list->margin;
    search_cells(&owners->list, owners->members);
    list->count = 0;
    for (size_t i = 0; i < owners->list.count; i++)
        pair_shapes(list, owners->list.pairs[i]);
}

/* ---- The list */

void neighbours_find(Neighbours *list, const ShapeState *states, Roster members) {
    if (list->capacity < 2)
        return;
    if (!list->anchors)
        allocate(list);
    FOR_EACH(i, members)
        list->anchors[i] = states[i].position;
    list->lacks_member = false;
    (has_owners(list) ? search_owners : search_cells)(list, members);
}

/* The small spheres of a clump go no faster than its large ones, and must not narrow the margin. */
static double size_of(const Neighbours *list, int member) {
    if (!has_owners(list))
        return list->reaches[member];
    const Solid *whole = &list->stage->bodies[list->stage->shapes[member].body].solid;
    return fmax(list->reaches[member], LEAST_PART * whole->radius);
}

static bool is_stale(const Neighbours *list, const ShapeState *states, Roster members) {
    FOR_EACH(i, members)
        if (4 * vec_square(vec_sub(states[i].position, list->anchors[i])) >
            list->margin * list->margin)
            return true;
    return false;
}

void neighbours_renew(Neighbours *list, const ShapeState *states, Roster members) {
    if (list->anchors && !list->lacks_member && !is_stale(list, states, members))
        return;
    list->margin = INFINITY;
    FOR_EACH(i, members)
        list->margin = fmin(list->margin, NEIGHBOUR_MARGIN * size_of(list, i));
    neighbours_find(list, states, members);
}

Neighbours neighbours_of_grains(const Stage *stage, const State *state, double growth,
                                double margin, Arena *arena) {
    double *reaches = ARENA_NEW(arena, double, (size_t)stage->shape_count);
    Roster members = {0, ARENA_NEW(arena, int, (size_t)stage->shape_count)};
    FOR_EACH(i, state->present_shapes) {
        const Shape *shape = &stage->shapes[i];
        reaches[i] = shape->solid.radius + growth * stage->bodies[shape->body].solid.radius;
        if (shape->body >= stage_first_grain(stage))
            members.items[members.count++] = i;
    }
    Neighbours list = {arena, stage->shape_count, reaches, .stage = stage, .margin = margin};
    neighbours_find(&list, state->shapes, members);
    size_t kept = 0;
    for (size_t i = 0; i < list.count; i++) {
        Pair pair = {stage->shapes[list.pairs[i].first].body,
                     stage->shapes[list.pairs[i].second].body};
        if (kept == 0 || memcmp(&pair, &list.pairs[kept - 1], sizeof pair) != 0)
            list.pairs[kept++] = pair;
    }
    list.count = kept;
    return list;
}

/* ---- Obstacles. Each of the six faces of their bounds is sorted by how far out it lies. Those
 * that reach far enough on one side are then the first so many, and each such set is kept as bits.
 */

enum { FACE_COUNT = 6, WORD_BITS = 64 };

typedef struct Face {
    double depth; /* the lower, the farther out */
    int obstacle;
} Face;

static void face_depths(Bounds bounds, double depths[FACE_COUNT]) {
    memcpy(depths, (double[]){VEC3_XYZ(bounds.low), VEC3_XYZ(vec_scale(bounds.high, -1))},
           FACE_COUNT * sizeof *depths);
}

static int compare_faces(const void *first, const void *second) {
    double a = ((const Face *)first)->depth, b = ((const Face *)second)->depth;
    return (a > b) - (a < b);
}

static Face *faces_of(const ObstacleIndex *index, int side) {
    return index->sides + (size_t)side * (size_t)index->all.count;
}

static uint64_t *set_of(const ObstacleIndex *index, int side, int size) {
    return index->sets + (size_t)(side * (index->all.count + 1) + size) * (size_t)index->word_count;
}

static void sort_faces(const ObstacleIndex *index) {
    FOR_EACH(i, index->all) {
        double depths[FACE_COUNT];
        face_depths(index->bounds[i], depths);
        for (int side = 0; side < FACE_COUNT; side++)
            faces_of(index, side)[i] = (Face){depths[side], i};
    }
    for (int side = 0; side < FACE_COUNT; side++) {
        Face *faces = faces_of(index, side);
        qsort(faces, (size_t)index->all.count, sizeof *faces, compare_faces);
        for (int i = 0; i < index->all.count; i++) {
            uint64_t *set = memcpy(set_of(index, side, i + 1), set_of(index, side, i),
                                   (size_t)index->word_count * sizeof *set);
            set[faces[i].obstacle / WORD_BITS] |= (uint64_t)1 << faces[i].obstacle % WORD_BITS;
        }
    }
}

ObstacleIndex obstacle_index_create(const Stage *stage, const Pose *poses) {
    size_t count = (size_t)stage->obstacle_count;
    ObstacleIndex index = {.all = {stage->obstacle_count, ARENA_NEW(stage->arena, int, count)}};
    for (int i = 0; i < index.all.count; i++)
        index.all.items[i] = i;
    if (count < FEWEST_INDEXED)
        return index;
    index.word_count = (int)(count + WORD_BITS - 1) / WORD_BITS;
    index.found = ARENA_NEW(stage->arena, int, count);
    index.bounds = ARENA_NEW(stage->arena, Bounds, count);
    index.sides = ARENA_NEW(stage->arena, Face, FACE_COUNT * count);
    index.sets =
        ARENA_NEW(stage->arena, uint64_t, FACE_COUNT * (count + 1) * (size_t)index.word_count);
    FOR_EACH(i, index.all)
        index.bounds[i] = poses[i].bounds;
    sort_faces(&index);
    return index;
}

/* How far any point of its outline goes. */
static double travel_of(const Obstacle *obstacle, const Pose *pose, double dt) {
    if (!pose->is_moving || obstacle->stays)
        return 0;
    double turning = vec_length(pose->angular_velocity) + vec_length(pose->turning_gain);
    double arm = vec_length(vec_sub(pose->bounds.high, pose->bounds.low)) +
                 vec_length(vec_sub(pose->bounds.high, pose->position));
    return (vec_length(pose->velocity) + vec_length(pose->gain) +
            (turning > 0 ? turning * arm : 0)) *
           dt;
}

static bool encloses(Bounds outer, Bounds inner) {
    Bounds both = bounds_joined(outer, inner);
    return both.low.x == outer.low.x && both.low.y == outer.low.y && both.low.z == outer.low.z &&
           both.high.x == outer.high.x && both.high.y == outer.high.y &&
           both.high.z == outer.high.z;
}

void obstacle_index_follow(ObstacleIndex *index, const Stage *stage, const Pose *poses, double dt) {
    bool holds = true;
    for (int i = 0; index->word_count > 0 && holds && i < stage->obstacle_count; i++)
        holds =
            !(poses[i].is_moving || poses[i].is_displaced) ||
            encloses(index->bounds[i],
                     bounds_grown(poses[i].bounds, travel_of(&stage->obstacles[i], &poses[i], dt)));
    if (holds)
        return;
    FOR_EACH(i, index->all)
        index->bounds[i] = bounds_grown(
            poses[i].bounds, INDEXED_STEPS * travel_of(&stage->obstacles[i], &poses[i], dt));
    sort_faces(index);
}

/* How many faces lie no deeper. */
static int count_outside(const Face *faces, int count, double depth) {
    int low = 0;
    while (low < count) {
        int middle = (low + count) / 2;
        if (faces[middle].depth <= depth)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

Roster obstacle_index_search(const ObstacleIndex *index, Vec3 centre, double reach) {
    /* Each face of an obstacle must lie outside the opposite face of the ball's own bounds. */
    double depths[FACE_COUNT];
    face_depths(bounds_around(centre, (Vec3){-reach, -reach, -reach}), depths);
    const uint64_t *sets[FACE_COUNT];
    for (int side = 0; side < FACE_COUNT; side++)
        sets[side] = set_of(index, side,
                            count_outside(faces_of(index, side), index->all.count, depths[side]));
    Roster near = {0, index->found};
    for (int word = 0; word < index->word_count; word++) {
        uint64_t bits = UINT64_MAX;
        for (int side = 0; side < FACE_COUNT; side++)
            bits &= sets[side][word];
        for (; bits; bits &= bits - 1)
            near.items[near.count++] = word * WORD_BITS + __builtin_ctzll(bits);
    }
    return near;
}
