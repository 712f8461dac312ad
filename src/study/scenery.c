#include "study/scenery.h"

#include "experiment/resolved.h"
#include "study/figure_means.h"
#include "study/shapes.h"

#include <string.h>

enum { MOST_SAMPLED_PATHS = 200 }; /* as in analysis/rollsweep_figures/sampled.py */

/* In sizes of the bodies' start: how far round it a ground or a post without ends is drawn. */
static const double SURROUNDINGS = 10;

static bool is_position(const char *field) {
    return strlen(field) == 1 && strchr("xyz", *field);
}

static int64_t drawn_count(const Experiment *experiment, const Figure *figure) {
    int64_t count = experiment->world_count;
    if (experiment_is_sampled(experiment))
        return count < MOST_SAMPLED_PATHS ? count : MOST_SAMPLED_PATHS;
    FOR_EACH_AXIS(axis, experiment)
        if (figure->at.held & axis_bit(axis))
            count /= axis->count;
    return count;
}

static int64_t drawn_world(const Experiment *experiment, const Figure *figure, int64_t index) {
    return experiment_is_sampled(experiment)
               ? index
               : experiment_world_at(experiment, &figure->at) +
                     experiment_world_on(experiment, ~figure->at.held, index);
}

static Bounds surroundings(const Stage *stage) {
    Bounds start = starting_bounds(stage);
    return bounds_grown(start, SURROUNDINGS * bounds_longest_side(start));
}

static bool same_vector(Vec3 a, Vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool same_corners(const Obstacle *a, const Obstacle *b) {
    bool is_same = a->corner_count == b->corner_count;
    for (int i = 0; i < a->corner_count && is_same; i++)
        is_same = a->corners[i].r == b->corners[i].r && a->corners[i].z == b->corners[i].z;
    return is_same;
}

static bool same_shape(const Obstacle *a, const Obstacle *b) {
    return a->kind == b->kind && a->mesh == b->mesh && same_vector(a->position, b->position) &&
           same_vector(a->size, b->size) && a->radius == b->radius && a->height == b->height &&
           same_vector(a->axis, b->axis) && a->angle == b->angle && same_corners(a, b);
}

static json_t *common_obstacles(const Stage *stages, int64_t count) {
    json_t *obstacles = json_array();
    for (int i = 0; i < stages->obstacle_count; i++) {
        bool is_common = true;
        for (const Stage *other = stages; other < stages + count && is_common; other++)
            is_common = i < other->obstacle_count &&
                        same_shape(&stages->obstacles[i], &other->obstacles[i]);
        const Obstacle *each = &stages->obstacles[i];
        if (!is_common)
            continue;
        json_t *shape = each->kind->is_thin ? obstacle_facets_json(each, surroundings(stages), 0)
                                            : obstacle_shape_json(each);
        json_object_set_new(shape, "changes", json_boolean(obstacle_changes(each)));
        json_array_append_new(obstacles, shape);
    }
    return obstacles;
}

static bool same_volume(const Volume *a, const Volume *b) {
    return same_vector(a->position, b->position) && same_vector(a->size, b->size) &&
           a->radius == b->radius && a->height == b->height && same_vector(a->axis, b->axis);
}

static json_t *common_regions(const Scene *scene, const Stage *stages, int64_t count) {
    json_t *regions = regions_json(scene, stages);
    for (int i = stages->region_count - 1; i >= 0; i--) {
        bool is_common = true;
        for (const Stage *other = stages; other < stages + count && is_common; other++)
            is_common = same_volume(&stages->regions[i].volume, &other->regions[i].volume);
        if (!is_common)
            json_array_remove(regions, (size_t)i);
    }
    return regions;
}

/* A figure that names no bodies follows the first. */
static const Body *followed(const Stage *stage, const Figure *figure, int index) {
    for (int i = 0; figure->body_count && i < stage->body_count; i++)
        if (stage->bodies[i].name && strcmp(stage->bodies[i].name, figure->bodies[index]) == 0)
            return &stage->bodies[i];
    return stage->bodies;
}

static json_t *sized_clump_json(const Solid *solid) {
    return json_pack("{s:o, s:f}", "spheres", unit_clump_json(solid->clump), "radius",
                     solid->radius);
}

/* Null unless the body is the same clump in all the worlds. */
static json_t *common_clump(const Stage *stages, int64_t count, const Figure *figure, int body) {
    const Solid *first = &followed(stages, figure, body)->solid;
    json_t *shape = sized_clump_json(first);
    bool is_common = first->clump;
    for (int64_t i = 1; i < count && is_common; i++) {
        json_t *other = sized_clump_json(&followed(&stages[i], figure, body)->solid);
        is_common = json_equal(shape, other);
        json_decref(other);
    }
    if (!is_common)
        json_decref(shape);
    return is_common ? shape : json_null();
}

static json_t *scenery_of_paths(const Experiment *experiment, const Figure *figure) {
    Arena arena = {0};
    int64_t count = drawn_count(experiment, figure);
    Stage *stages = ARENA_NEW(&arena, Stage, (size_t)count);
    for (int64_t i = 0; i < count; i++) {
        Setup setup = experiment_setup(experiment, drawn_world(experiment, figure, i));
        stages[i] = scene_build(experiment->scene, &setup, &arena);
    }

    json_t *radii = json_array(), *clumps = json_array();
    double reach = 0;
    for (int body = 0; body == 0 || body < figure->body_count; body++) {
        double radius = followed(stages, figure, body)->solid.radius;
        for (int64_t i = 0; i < count; i++) {
            const Solid *solid = &followed(&stages[i], figure, body)->solid;
            reach = fmax(reach, solid->clump ? solid_reach(solid) : solid->radius);
            if (solid->outline != OUTLINE_BALL || solid->radius != radius)
                radius = NAN;
        }
        json_array_append_new(radii, json_number(radius));
        json_array_append_new(clumps, common_clump(stages, count, figure, body));
    }
    Vec3 start = followed(stages, figure, 0)->position;
    json_t *scenery = json_pack("{s:o, s:o, s:o, s:o, s:f, s:[f,f]}", "obstacles",
                                common_obstacles(stages, count), "regions",
                                common_regions(experiment->scene, stages, count), "radii", radii,
                                "clumps", clumps, "reach", reach, "start", start.x, start.y);
    arena_free(&arena);
    return scenery;
}

static double result_or(const Schema *schema, const double *results, const char *name,
                        double otherwise) {
    int column = schema_result(schema, name);
    return column >= 0 && isfinite(results[column]) ? results[column] : otherwise;
}

static json_t *stage_at_end(const Experiment *experiment, int64_t world, const double *results) {
    const Schema *schema = &experiment->schema;
    if (results[schema->status] == STATUS_NOT_RUN)
        return json_null();
    Arena arena = {0};
    Setup setup = experiment_setup_of_results(experiment, world, results);
    Stage stage = scene_build(experiment->scene, &setup, &arena);
    double end = result_or(schema, results, "steps", 0) * setup.timestep;
    double settled = result_or(schema, results, "release_time", INFINITY);
    Bounds window = surroundings(&stage);
    json_t *obstacles = json_array(), *carried = json_array();
    for (const Obstacle *each = stage.obstacles; each < stage.obstacles + stage.obstacle_count;
         each++) {
        Pose pose = pose_at(each, end, setup.timestep, settled);
        if (obstacle_slides(each)) {
            const char *travel = arena_format(&arena, "%s_travel", each->written->name);
            pose_shift(&pose,
                       vec_scale(each->slider.direction, result_or(schema, results, travel, 0)));
        }
        json_array_append_new(obstacles, obstacle_facets_json(each, window, end));
        json_array_append_new(carried, obstacle_pose_json(each, &pose));
    }
    Bounds start = starting_bounds(&stage);
    json_t *panel = json_pack(
        "{s:o, s:o, s:o, s:o, s:o, s:i, s:[o, o], s:o}", "obstacles", obstacles, "carried", carried,
        "regions", regions_json(experiment->scene, &stage), "drum",
        drum_json(experiment->scene, &stage), "gravity", resolved_vector(stage.gravity), "count",
        stage.grain_count, "start", resolved_vector(start.low), resolved_vector(start.high),
        "clumps", group_clumps_json(experiment->scene, &stage));
    arena_free(&arena);
    return panel;
}

static json_t *scenery_of_grains(Stored *stored, const Figure *figure, Error *error) {
    const Experiment *experiment = &stored->experiment;
    json_t *panels = json_array();
    for (int64_t i = 0; i < drawn_count(experiment, figure); i++) {
        int64_t world = drawn_world(experiment, figure, i);
        const double *results;
        if (!stored_read(stored, world, &results, error)) {
            json_decref(panels);
            return NULL;
        }
        json_array_append_new(panels, stage_at_end(experiment, world, results));
    }
    return json_pack("{s:o}", "panels", panels);
}

json_t *figures_with_scenery(Stored *stored, Error *error) {
    const Experiment *experiment = &stored->experiment;
    json_t *figures = figures_with_means(stored, error);
    for (int i = 0; figures && i < experiment->figure_count; i++) {
        const Figure *figure = &experiment->figures[i];
        bool has_paths = strcmp(figure->kind, "trajectory") == 0 && is_position(figure->x) &&
                         is_position(figure->y);
        if (!has_paths && strcmp(figure->kind, "grains") != 0)
            continue;
        json_t *scenery = has_paths ? scenery_of_paths(experiment, figure)
                                    : scenery_of_grains(stored, figure, error);
        if (!scenery) {
            json_decref(figures);
            return NULL;
        }
        json_object_set_new(json_array_get(figures, (size_t)i), "scenery", scenery);
    }
    return figures;
}
