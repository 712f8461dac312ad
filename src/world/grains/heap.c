/* Grains that touch make a cluster. The heap is the highest cluster that is piled on level ground,
 * since whatever spills from it ends lower. A cluster that is stuck above an outlet is no heap. */
#include "world/grains/heap.h"

#include "world/engine/broad_phase.h"

#include <stdlib.h>

/* As a share of the finest radius: grains with a smaller gap between them rest together. */
static const double TOUCHING = 0.6;
/* The cosine of 15 degrees. What is steeper is a funnel or a chute, if anything else is there. */
static const double LEVEL = 0.966;
/* In radii. A heap thins out toward a free edge, so grains lie this deep only over an outlet. */
static const double DEEP = 4;
/* In radii. A narrower gap is a crack in the support, and no outlet. */
static const double NARROWEST_OUTLET = 1;
/* So many grains that stay where they were put are a heap, even in one layer. */
enum { FEWEST_LEFT_IN_PLACE = 5 };
/* Fewer grains that hang together above the heap are strays, and no jam. */
enum { FEWEST_IN_JAM = 5 };

enum { SECTORS = 24 };

static const Vec3 DOWN = {0, 0, -1};

typedef struct {
    double distance; /* INFINITY if nothing is met */
    Vec3 normal;
} Hit;

/* A point on an obstacle. Its z is -INFINITY if there is none. */
typedef struct {
    Vec3 point, normal;
} Support;

typedef struct {
    const Body *body;
    Vec3 place;
    double radius;
    Support below;
    struct Cluster *cluster;
} Member;

typedef struct Cluster {
    int count, raised_count;
    Member **members;
    Pile pile;
    Support support; /* nearest to its middle */
    bool is_jammed, is_below_start;
    bool lines_funnel; /* it lies on a slope, round an outlet that is open */
} Cluster;

static Hit first_hit(const World *world, Cast cast) {
    Hit nearest = {INFINITY, VEC3_UP};
    double most = cast.most;
    /* The ground comes first, and a line along it is slow to follow for long. */
    for (int i = world->stage->obstacle_count - 1; i >= 0; i--) {
        Vec3 normal = vec_scale(cast.direction, -1);
        cast.most = fmin(most, nearest.distance + world->stage->grain_radius);
        double way = pose_cast(&world->stage->obstacles[i], &world->state.poses[i], cast, &normal);
        way -= cast.radius / vec_dot(normal, cast.direction);
        if (way < nearest.distance)
            nearest = (Hit){way, normal};
    }
    return nearest;
}

static Cast ray(const World *world, Vec3 from, Vec3 direction, double most) {
    return (Cast){from, direction, world->stage->grain_radius / 100, most};
}

double distance_to_obstacles(const World *world, Vec3 from, Vec3 direction, double most) {
    return first_hit(world, ray(world, from, direction, most)).distance;
}

static double plan_distance(Vec3 a, Vec3 b) {
    return hypot(a.x - b.x, a.y - b.y);
}

/* Of the plane that touches the support, straight below or above `place`. */
static double plane_height(Support support, Vec3 place) {
    Vec3 way = vec_sub(place, support.point), normal = support.normal;
    return support.point.z -
           (way.x * normal.x + way.y * normal.y) / fmax(normal.z, STEEPEST_GROUND);
}

static Pile pile_of(const World *world, Member *const *members, int count) {
    Pile pile = EMPTY_PILE;
    for (int i = 0; i < count; i++)
        pile_add(&pile, world, (int)(members[i]->body - world->stage->bodies));
    return pile_finished(pile);
}

/* ---- Clusters */

static int root_of(int *parents, int i) {
    while (parents[i] != i)
        i = parents[i] = parents[parents[i]];
    return i;
}

/* Gives each grain a parent among those that it rests together with. */
static int *join_neighbours(const World *world, Arena *arena) {
    const Stage *stage = world->stage;
    int *parents = ARENA_NEW(arena, int, (size_t)stage->grain_count),
        first = stage_first_grain(stage);
    for (int i = 0; i < stage->grain_count; i++)
        parents[i] = i;
    Neighbours near =
        neighbours_of_grains(stage, &world->state, 0, TOUCHING * stage->grain_radius, arena);
    for (size_t i = 0; i < near.count; i++) {
        int root = root_of(parents, near.pairs[i].first - first);
        parents[root_of(parents, near.pairs[i].second - first)] = root;
    }
    return parents;
}

/* Gives a cluster for each grain, of which most are empty. */
static Cluster *find_clusters(const World *world, Arena *arena) {
    const Stage *stage = world->stage;
    size_t count = (size_t)stage->grain_count;
    const Body *bodies = stage->bodies + stage_first_grain(stage);
    const BodyState *states = world->state.bodies + stage_first_grain(stage);
    int *parents = join_neighbours(world, arena);
    Cluster *clusters = ARENA_NEW(arena, Cluster, count);
    Member *members = ARENA_NEW(arena, Member, count);
    for (int i = 0; i < stage->grain_count; i++) {
        if (states[i].removed_by || !isfinite(vec_square(states[i].position)))
            continue;
        Cluster *cluster = &clusters[root_of(parents, i)];
        members[i] =
            (Member){&bodies[i], states[i].position, bodies[i].solid.radius, .cluster = cluster};
        cluster->count++;
    }
    for (Cluster *each = clusters; each < clusters + count; each++) {
        each->members = ARENA_NEW(arena, Member *, (size_t)each->count);
        each->count = 0;
    }
    for (Member *each = members; each < members + count; each++)
        if (each->cluster)
            each->cluster->members[each->cluster->count++] = each;
    return clusters;
}

static bool overhangs(const Member *member) {
    return !isfinite(member->below.point.z);
}

/* Only as far down as the cluster goes: what lies lower does not carry it. */
static void look_below(const World *world, Cluster *cluster) {
    double nearest = INFINITY;
    cluster->pile = pile_of(world, cluster->members, cluster->count);
    cluster->support = (Support){{0, 0, -INFINITY}, VEC3_UP};
    for (int i = 0; i < cluster->count; i++) {
        Member *member = cluster->members[i];
        double most = member->place.z - cluster->pile.bottom + member->radius;
        Hit hit = first_hit(world, ray(world, member->place, DOWN, most));
        member->below = (Support){member->place, hit.normal};
        member->below.point.z -= hit.distance;
        if (overhangs(member))
            continue;
        cluster->raised_count += hit.distance > RAISED * member->radius;
        if (plan_distance(member->place, cluster->pile.centre) < nearest) {
            nearest = plan_distance(member->place, cluster->pile.centre);
            cluster->support = member->below;
        }
    }
}

static bool is_carried(const Cluster *cluster) {
    return cluster->count > 0 && isfinite(cluster->support.point.z);
}

/* ---- Jams */

static bool has_way_down(const World *world, Vec3 from, double to) {
    double radius = world->stage->grain_radius;
    Cast cast = {from, DOWN, NARROWEST_OUTLET * radius / 2, from.z - to + radius / 2};
    return !isfinite(first_hit(world, cast).distance);
}

/* Seen from above, a grain at a free edge has an open side. */
static bool is_surrounded(const Member *own, const Cluster *cluster) {
    bool is_taken[SECTORS] = {false};
    for (int i = 0; i < cluster->count; i++) {
        const Member *other = cluster->members[i];
        Vec3 way = vec_sub(other->place, own->place);
        double apart = plan_distance(other->place, own->place) / (own->radius + other->radius);
        if (apart > 0.5 && apart < 1.5)
            is_taken[(int)((atan2(way.y, way.x) / (2 * M_PI) + 1) * SECTORS) % SECTORS] = true;
    }
    for (int i = 0, open = 0; i < 2 * SECTORS; i++) {
        open = is_taken[i % SECTORS] ? 0 : open + 1;
        if (open >= SECTORS / 3)
            return false;
    }
    return true;
}

/* A grain with nothing below it lies amid the others. Between close walls, which leave no room
 * round it, it is in their middle, or deep under another such grain. */
static bool spans_outlet(const World *world, const Cluster *cluster, Arena *arena) {
    Vec3 *hanging = NULL;
    int count = 0;
    for (int i = 0; i < cluster->count; i++) {
        const Member *own = cluster->members[i];
        if (!overhangs(own) || !has_way_down(world, own->place, cluster->pile.bottom))
            continue;
        if (plan_distance(own->place, cluster->pile.centre) < 1.5 * own->radius ||
            is_surrounded(own, cluster))
            return true;
        for (int j = 0; j < count; j++)
            if (plan_distance(own->place, hanging[j]) < 2 * own->radius &&
                fabs(own->place.z - hanging[j].z) > DEEP * own->radius)
                return true;
        (void)ARENA_PUSH(arena, hanging, count, own->place);
    }
    return false;
}

static bool is_walled_in(const World *world, Vec3 place, double most) {
    static const Vec3 SIDES[] = {{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}};
    for (int i = 0; i < COUNT_OF(SIDES); i++)
        if (!isfinite(distance_to_obstacles(world, place, SIDES[i], most)))
            return false;
    return true;
}

/* A heap that has grown up to its funnel chokes it, and touches the grains in there. Those leave
 * the cluster, and their count is returned. */
static int cut_at_mouth(const World *world, Cluster *cluster, Arena *arena) {
    double mouth = INFINITY, width = 0;
    for (int i = 0; i < cluster->count; i++) {
        Vec3 place = cluster->members[i]->place;
        double room = distance_to_obstacles(world, place, VEC3_UP, cluster->pile.top - place.z);
        mouth = fmin(mouth, place.z + room);
        width = fmax(width, 2 * plan_distance(place, cluster->pile.centre));
    }
    if (!isfinite(mouth))
        return 0;
    Member **above = ARENA_NEW(arena, Member *, (size_t)cluster->count);
    Member **below = ARENA_NEW(arena, Member *, (size_t)cluster->count);
    int above_count = 0, below_count = 0;
    for (int i = 0; i < cluster->count; i++)
        if (cluster->members[i]->place.z > mouth)
            above[above_count++] = cluster->members[i];
        else
            below[below_count++] = cluster->members[i];
    Vec3 middle = pile_of(world, above, above_count).centre;
    if (above_count == 0 || !has_way_down(world, middle, mouth) ||
        !is_walled_in(world, middle, width))
        return 0;
    *cluster = (Cluster){.count = below_count, .members = below};
    look_below(world, cluster);
    return above_count;
}

/* ---- The choice */

static bool is_piled(const Cluster *cluster) {
    return cluster->raised_count >= FEWEST_RAISED;
}

static bool is_on_level(const Cluster *cluster) {
    return is_carried(cluster) && cluster->support.normal.z > LEVEL;
}

static bool stands_as_heap(const Cluster *cluster) {
    return is_on_level(cluster) && (is_piled(cluster) || (cluster->is_below_start &&
                                                          cluster->count >= FEWEST_LEFT_IN_PLACE));
}

static bool is_preferred(const Cluster *own, const Cluster *other, double radius) {
    if (stands_as_heap(own) != stands_as_heap(other))
        return stands_as_heap(own);
    if (own->lines_funnel != other->lines_funnel)
        return other->lines_funnel;
    double rise = own->support.point.z - other->support.point.z;
    if (stands_as_heap(own) && fabs(rise) > radius)
        return rise > 0;
    return own->count > other->count || (own->count == other->count && rise < 0);
}

static bool is_below_start(const Stage *stage, const Cluster *cluster, Vec3 start) {
    for (int i = 0; i < cluster->count; i++)
        if (plan_distance(cluster->members[i]->place, start) < DEEP * stage->grain_radius)
            return true;
    return false;
}

static Vec3 centre_at_start(const Stage *stage) {
    Pile pile = EMPTY_PILE;
    for (int i = stage_first_grain(stage); i < stage->body_count; i++) {
        pile.centre = vec_add_scaled(pile.centre, stage->bodies[i].position, stage->bodies[i].mass);
        pile.mass += stage->bodies[i].mass;
    }
    return pile_finished(pile).centre;
}

static double lowest_at(Support support, Vec3 place) {
    return fmin(support.point.z, plane_height(support, place));
}

/* The support may be tilted, or level with a rough face, so a point may agree with either. */
static bool is_on(Support support, Vec3 point, double radius) {
    return fabs(point.z - support.point.z) < radius ||
           fabs(point.z - plane_height(support, point)) < radius;
}

/* Grains that have rolled out count while they lie on the heap's support, or fall toward it. */
static bool joins(const World *world, const Cluster *cluster, const Cluster *heap) {
    double radius = world->stage->grain_radius;
    if (cluster->is_jammed ||
        (world->is_over && !is_carried(cluster) && cluster->count >= FEWEST_IN_JAM))
        return false;
    if (is_carried(cluster))
        return is_on(heap->support, cluster->support.point, radius);
    Vec3 place = cluster->pile.centre;
    double most = place.z - lowest_at(heap->support, place) + radius;
    place.z -= most > 0 ? distance_to_obstacles(world, place, DOWN, most) : 0;
    return is_on(heap->support, place, radius);
}

/* Grains can wedge each other on a funnel's wall without closing its outlet. */
static bool is_held_above(const Cluster *cluster, const Cluster *heap) {
    return !cluster->is_jammed && cluster->count >= FEWEST_IN_JAM && !is_on_level(cluster) &&
           cluster->pile.bottom > heap->support.point.z;
}

/* Where there is a hole below the centre of mass, the support's plane goes on across it. */
static double base_below(const World *world, Pile pile, Support support) {
    double radius = world->stage->grain_radius;
    double hit = pile.centre.z - distance_to_obstacles(world, pile.centre, DOWN,
                                                       pile.centre.z - pile.bottom + radius);
    return is_on(support, (Vec3){pile.centre.x, pile.centre.y, hit}, radius)
               ? hit
               : plane_height(support, pile.centre);
}

static int in_order_of_bodies(const void *first, const void *second) {
    const Body *a = (*(Member *const *)first)->body, *b = (*(Member *const *)second)->body;
    return (a > b) - (a < b);
}

static void gather(const World *world, const Cluster *clusters, const Cluster *chosen, Heap *heap,
                   Arena *arena) {
    const Stage *stage = world->stage;
    Member **members = ARENA_NEW(arena, Member *, (size_t)stage->grain_count);
    int count = 0;
    for (const Cluster *each = clusters; each < clusters + stage->grain_count; each++) {
        if (each->count == 0 || !joins(world, each, chosen)) {
            heap->jammed_count += is_held_above(each, chosen) ? each->count : 0;
            continue;
        }
        /* What has spilled from a low plate may still touch the heap on it. */
        for (int i = 0; i < each->count; i++)
            if (each->members[i]->place.z > lowest_at(chosen->support, each->members[i]->place))
                members[count++] = each->members[i];
    }
    qsort((void *)members, (size_t)count, sizeof(Member *), in_order_of_bodies);
    heap->pile = pile_of(world, members, count);
    heap->base = count ? base_below(world, heap->pile, chosen->support) : NAN;
    heap->grains = ARENA_NEW(stage->arena, Grain, (size_t)count);
    for (int i = 0; i < count; i++) {
        const Member *own = members[i];
        double ground = own->below.point.z - heap->base;
        if (own->cluster == chosen || !is_piled(own->cluster))
            heap->grains[heap->grain_count++] =
                (Grain){own->place.x, own->place.y, own->place.z - heap->base, own->radius,
                        isfinite(ground) && fabs(ground) > PILE_SKIN * own->radius ? ground : 0};
    }
}

/* Returns how many grains are in jams. What lies level with one is in its funnel too, and so is a
 * stray that lies higher. */
static int mark_jams(const World *world, Cluster *clusters, Arena *arena) {
    const Cluster *end = clusters + world->stage->grain_count;
    double lowest = INFINITY;
    int count = 0;
    for (Cluster *each = clusters; each < end; each++) {
        look_below(world, each);
        each->is_jammed = is_carried(each) && spans_outlet(world, each, arena);
        lowest = each->is_jammed ? fmin(lowest, each->support.point.z) : lowest;
    }
    for (Cluster *each = clusters; each < end; each++) {
        double rise = (each->support.point.z - lowest) / world->stage->grain_radius;
        each->is_jammed |=
            is_carried(each) && rise > -1 && (rise < 1 || each->raised_count < FEWEST_RAISED);
        count += each->is_jammed ? each->count : 0;
    }
    return count;
}

Heap heap_find(const World *world) {
    const Stage *stage = world->stage;
    Arena arena = {0};
    Heap heap = {.pile = pile_finished(EMPTY_PILE), .base = NAN};
    Cluster *clusters = find_clusters(world, &arena), *chosen = NULL;
    Vec3 start = centre_at_start(stage);
    heap.jammed_count = mark_jams(world, clusters, &arena);
    for (Cluster *each = clusters; each < clusters + stage->grain_count; each++) {
        if (!is_carried(each) || each->is_jammed)
            continue;
        if (is_piled(each))
            heap.jammed_count += cut_at_mouth(world, each, &arena);
        each->lines_funnel =
            !is_on_level(each) && has_way_down(world, each->pile.centre, each->pile.bottom);
        each->is_below_start = is_below_start(stage, each, start);
        if (is_carried(each) && (!chosen || is_preferred(each, chosen, stage->grain_radius)))
            chosen = each;
    }
    if (chosen)
        gather(world, clusters, chosen, &heap, &arena);
    arena_free(&arena);
    return heap;
}
