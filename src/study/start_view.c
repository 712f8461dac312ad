#include "study/start_view.h"

#include "experiment/resolved.h"
#include "study/shapes.h"

/* As a share of the window's longest side; and in radii, lest a lone ball fill the picture. */
static const double MARGIN = 0.06, LEAST_MARGIN = 2;

int copies_from(const Stage *stage, int first) {
    int end = first + 1;
    while (end < stage->obstacle_count &&
           stage->obstacles[end].written == stage->obstacles[first].written)
        end++;
    return end - first;
}

/* A body that has found no ground is shown as if there were a floor. */
static Vec3 shown_position(const Body *body) {
    Vec3 at = body->position;
    return (Vec3){at.x, at.y, isfinite(at.z) ? at.z : body->solid.radius};
}

static bool is_placed(const Stage *stage, int body) {
    for (const Pour *each = stage->pours; each && each < stage->pours + stage->pour_count; each++)
        if (body >= each->first && body < each->first + each->count)
            return false;
    return body < stage_first_grain(stage) || !stage->overflow.happened;
}

static Bounds window_of(const Layout *layout, const Setup *setup, const Stage *stage) {
    Bounds all = NO_BOUNDS;
    for (int i = 0; i < stage->body_count; i++)
        if (is_placed(stage, i))
            all = bounds_joined(all,
                                body_bounds(&stage->bodies[i], shown_position(&stage->bodies[i])));
    for (int i = 0; i < layout->group_count; i++) {
        Volume fill = layout_group(&layout->groups[i], setup).fill;
        all = bounds_joined(all, volume_bounds(&fill));
    }
    for (int i = 0; i < stage->region_count; i++)
        all = bounds_joined(all, stage->regions[i].bounds);
    for (const Obstacle *each = stage->obstacles; each < stage->obstacles + stage->obstacle_count;
         each++) {
        Vec3 middle = bounds_centre(all), normal = each->rotation.z;
        Vec3 foot =
            vec_add_scaled(middle, normal, vec_dot(vec_sub(each->position, middle), normal));
        Bounds stump = bounds_grown((Bounds){each->position, each->position}, each->radius);
        all = bounds_joined(all, each->kind->is_endless ? (Bounds){foot, foot}
                                 : isinf(each->height)  ? stump
                                                        : finite_part(each, all));
    }
    return bounds_grown(
        all, fmax(MARGIN * bounds_longest_side(all), LEAST_MARGIN * stage->bodies->solid.radius));
}

static json_t *obstacles_json(const Layout *layout, const Stage *stage, Bounds window) {
    json_t *list = json_array();
    for (int i = 0; i < stage->obstacle_count; i += copies_from(stage, i)) {
        const Obstacle *first = &stage->obstacles[i];
        json_t *shifts = json_array();
        for (int k = 0, count = copies_from(stage, i); k < count; k++)
            json_array_append_new(shifts,
                                  resolved_vector(vec_sub(first[k].position, first->position)));
        int number = first->written ? (int)(first->written - layout->obstacles) + 1 : 1;
        json_array_append_new(
            list, json_pack("{s:i, s:s?, s:b, s:o, s:o, s:o}", "number", number, "name",
                            first->gauge == NO_GAUGE ? NULL : layout->gauge_names[first->gauge],
                            "is_endless", first->kind->is_endless, "position",
                            resolved_vector(first->position), "facets", facets_json(first, window),
                            "shifts", shifts));
    }
    return list;
}

static json_t *fills_json(const Layout *layout, const Setup *setup) {
    json_t *list = json_array();
    for (int i = 0; i < layout->group_count; i++) {
        Volume fill = layout_group(&layout->groups[i], setup).fill;
        json_array_append_new(list, volume_facets_json(&fill));
    }
    return list;
}

/* Where the sphere of a clump is, or else the body itself. */
static Sphere shown_sphere(const Stage *stage, const Body *body, int number) {
    const Shape *shape = &stage->shapes[body->first_shape + number];
    Vec3 arm = body->turn ? rotate(body->turn, shape->offset) : shape->offset;
    return (Sphere){vec_add(shown_position(body), arm), shape->solid.radius};
}

static json_t *spheres_json(const Stage *stage, const Body *body) {
    json_t *list = json_array();
    for (int i = 0; i < body->shape_count; i++) {
        Sphere sphere = shown_sphere(stage, body, i);
        json_array_append_new(list, json_pack("[f, f, f, f, i]", VEC3_XYZ(sphere.centre),
                                              sphere.radius, body->group));
    }
    return list;
}

json_t *start_view_json(const Scene *scene, const Setup *setup, const Stage *stage) {
    json_t *bodies = json_array(), *grains = json_array();
    for (int i = 0; i < stage->body_count; i++) {
        const Body *body = &stage->bodies[i];
        const Solid *solid = &body->solid;
        if (!is_placed(stage, i) || solid->outline == OUTLINE_FRAME)
            continue;
        Vec3 at = shown_position(body);
        if (i >= stage_first_grain(stage)) {
            json_t *spheres = spheres_json(stage, body);
            json_array_extend(grains, spheres);
            json_decref(spheres);
            continue;
        }
        Vec3 half = vec_scale(body->axis, solid->outline == OUTLINE_BALL ? 0 : solid->size.z / 2);
        json_array_append_new(
            bodies, json_pack("{s:s?, s:o, s:f, s:o, s:b, s:o*}", "name", body->name, "position",
                              resolved_vector(at), "radius", solid->radius, "half_axis",
                              resolved_vector(half), "is_round", solid->outline != OUTLINE_CYLINDER,
                              "spheres", solid->clump ? spheres_json(stage, body) : NULL));
    }
    Bounds window = window_of(scene->layout, setup, stage);
    return json_pack(
        "{s:[o, o], s:o, s:o, s:o, s:o, s:o, s:o}", "window", resolved_vector(window.low),
        resolved_vector(window.high), "gravity", resolved_vector(stage->gravity), "obstacles",
        obstacles_json(scene->layout, stage, window), "regions", regions_json(scene, stage),
        "fills", fills_json(scene->layout, setup), "bodies", bodies, "grains", grains);
}
