#include "study/shapes.h"

#include "experiment/resolved.h"
#include "world/grains/grains.h"
#include "world/orientation.h"

/* In windows. Panels share a scale, so one may show far more than its own window. */
static const double ENDLESS_REACH = 1000;

Bounds body_bounds(const Body *body, Vec3 position) {
    return bounds_grown((Bounds){position, position}, solid_reach(&body->solid));
}

json_t *unit_clump_json(const Clump *clump) {
    json_t *spheres = clump ? json_array() : json_null();
    for (int i = 0; clump && i < clump->count; i++) {
        Sphere sphere = clump_given_sphere(clump, i);
        json_array_append_new(spheres,
                              json_pack("[f, f, f, f]", VEC3_XYZ(sphere.centre), sphere.radius));
    }
    return spheres;
}

json_t *group_clumps_json(const Scene *scene, const Stage *stage) {
    json_t *shapes = json_array();
    for (int i = 0; i < scene->layout->group_count; i++)
        json_array_append_new(shapes, unit_clump_json(stage_group_clump(stage, i)));
    return shapes;
}

Bounds finite_part(const Obstacle *obstacle, Bounds otherwise) {
    Bounds own = obstacle->kind->bounds(obstacle);
    double *ends[] = {&own.low.x, &own.low.y, &own.low.z, &own.high.x, &own.high.y, &own.high.z};
    const double others[] = {VEC3_XYZ(otherwise.low), VEC3_XYZ(otherwise.high)};
    for (int i = 0; i < COUNT_OF(others); i++)
        *ends[i] = isfinite(*ends[i]) ? *ends[i] : others[i];
    return own;
}

Bounds starting_bounds(const Stage *stage) {
    Bounds all = NO_BOUNDS;
    for (const Body *body = stage->bodies; body < stage->bodies + stage->body_count; body++)
        if (isfinite(vec_square(body->position)))
            all = bounds_joined(all, body_bounds(body, body->position));
    return all.low.x <= all.high.x ? all : bounds_around(VEC3_ZERO, (Vec3){1, 1, 1});
}

json_t *obstacle_shape_json(const Obstacle *obstacle) {
    return json_pack("{s:s, s:o, s:o, s:f, s:o, s:o, s:f}", "kind", obstacle->kind->name,
                     "position", resolved_vector(obstacle->position), "size",
                     resolved_vector(obstacle->size), "radius", obstacle->radius, "height",
                     json_number(obstacle->height), "axis", resolved_vector(obstacle->axis),
                     "angle", obstacle->angle);
}

json_t *facets_json(const Obstacle *obstacle, Bounds window) {
    Arena arena = {0};
    Facets facets = {.arena = &arena, .window = window};
    obstacle->kind->draw(obstacle, &facets);
    json_t *numbers = json_array();
    for (int i = 0; i < 3 * facets.count; i++) {
        const double vertex[] = {VEC3_XYZ(facets.vertices[i])};
        for (int k = 0; k < COUNT_OF(vertex); k++)
            json_array_append_new(numbers, json_number(vertex[k]));
    }
    arena_free(&arena);
    return numbers;
}

json_t *obstacle_facets_json(const Obstacle *obstacle, Bounds window, double duration) {
    if (obstacle->kind->is_endless)
        window = bounds_grown(window, ENDLESS_REACH * bounds_longest_side(window));
    if (obstacle->course)
        window = bounds_grown(window, obstacle->course->shift.range);
    Vec3 way = vec_scale(obstacle->velocity, duration);
    window = bounds_joined(window, (Bounds){vec_sub(window.low, way), vec_sub(window.high, way)});
    json_t *shape = obstacle_shape_json(obstacle);
    json_object_update_new(shape, json_pack("{s:o, s:b, s:b, s:o, s:o}", "facets",
                                            facets_json(obstacle, window), "is_thin",
                                            obstacle->kind->is_thin, "is_endless",
                                            obstacle->kind->is_endless, "velocity",
                                            resolved_vector(obstacle->velocity), "angular_velocity",
                                            resolved_vector(obstacle->angular_velocity)));
    if (obstacle->course)
        json_object_set_new(shape, "has_motion", json_true());
    return shape;
}

json_t *obstacle_pose_json(const Obstacle *obstacle, const Pose *pose) {
    if (pose->is_gone)
        return json_null();
    return json_pack("[o, o, o, o]", resolved_vector(pose->rotation.x),
                     resolved_vector(pose->rotation.y), resolved_vector(pose->rotation.z),
                     resolved_vector(pose_carry(obstacle, pose, VEC3_ZERO)));
}

json_t *volume_facets_json(const Volume *volume) {
    Obstacle solid = {.kind = volume->radius == 0 ? &OBSTACLE_BOX : &OBSTACLE_POST,
                      .position = volume->position,
                      .size = volume->size,
                      .radius = volume->radius,
                      .height = volume->height};
    obstacle_face(&solid, volume->radius == 0 ? VEC3_UP : volume->axis);
    return facets_json(&solid, volume_bounds(volume));
}

json_t *regions_json(const Scene *scene, const Stage *stage) {
    json_t *regions = json_array();
    for (int i = 0; i < stage->region_count; i++) {
        const Region *region = &stage->regions[i];
        const char *name = scene->layout->regions[i].name;
        json_array_append_new(regions,
                              json_pack("{s:s, s:b, s:o}", "name", name, "removes", region->removes,
                                        "facets", volume_facets_json(&region->volume)));
    }
    return regions;
}

static bool measures_drum(const Scene *scene) {
    for (int i = 0; i < scene->instance_count; i++)
        if (scene->instances[i].observer == &OBSERVER_DRUM)
            return true;
    return false;
}

int shown_drum(const Scene *scene, const Stage *stage) {
    int drum = grains_drum(stage);
    bool turns = drum >= 0 && vec_square(stage->obstacles[drum].angular_velocity) > 0;
    return turns || measures_drum(scene) ? drum : -1;
}

json_t *drum_json(const Scene *scene, const Stage *stage) {
    int number = shown_drum(scene, stage);
    if (number < 0)
        return json_null();
    const Obstacle *drum = &stage->obstacles[number];
    return json_pack("{s:i, s:o}", "obstacle", number, "axis",
                     resolved_vector(vec_unit_or(drum->angular_velocity, drum->rotation.z)));
}
