#include "world/scene/stage.h"

Vec3 level_heading(const Setup *setup) {
    return (Vec3){cos(radians(setup->heading)), sin(radians(setup->heading)), 0};
}

void stage_begin(Stage *stage, const Setup *setup, double incline) {
    Vec3 down = {sin(radians(incline)), 0, -cos(radians(incline))};
    *stage = (Stage){.arena = stage->arena,
                     .gravity = vec_scale(down, setup->gravity),
                     .heading = level_heading(setup),
                     .has_drag = setup->drag_coefficient * setup->air_density > 0};
}

Obstacle *stage_add_obstacle(Stage *stage, Obstacle obstacle) {
    obstacle.rotation = rotation_about(obstacle.axis, radians(obstacle.angle));
    return ARENA_PUSH(stage->arena, stage->obstacles, stage->obstacle_count, obstacle);
}

void stage_add_shape(Stage *stage, Solid solid, Vec3 offset) {
    Shape shape = {stage->body_count - 1, solid, offset};
    (void)ARENA_PUSH(stage->arena, stage->shapes, stage->shape_count, shape);
    stage->bodies[shape.body].shape_count++;
}

void stage_give_shapes(Stage *stage, int body) {
    Body *own = &stage->bodies[body];
    const Solid *solid = &own->solid;
    own->first_shape = stage->shape_count;
    int count = solid->clump ? solid->clump->count : solid->outline != OUTLINE_FRAME;
    for (int i = 0; i < count; i++) {
        if (clump_buries(solid->clump, i))
            continue;
        Shape shape = {body, *solid, VEC3_ZERO};
        if (solid->clump)
            shape = (Shape){body, solid_of_part(solid, i),
                            vec_scale(solid->clump->spheres[i].centre, solid->radius)};
        (void)ARENA_PUSH(stage->arena, stage->shapes, stage->shape_count, shape);
    }
    own->shape_count = stage->shape_count - own->first_shape;
}

Body *stage_add_body(Stage *stage, Body body) {
    Body *added = ARENA_PUSH(stage->arena, stage->bodies, stage->body_count, body);
    stage_give_shapes(stage, stage->body_count - 1);
    return added;
}

void stage_add_hinge(Stage *stage, Hinge hinge) {
    (void)ARENA_PUSH(stage->arena, stage->hinges, stage->hinge_count, hinge);
}

void stage_add_region(Stage *stage, Volume volume, bool removes) {
    Region region = {volume, volume_bounds(&volume), removes};
    (void)ARENA_PUSH(stage->arena, stage->regions, stage->region_count, region);
}

void stage_add_floor(Stage *stage, const Setup *setup) {
    stage_add_obstacle(
        stage,
        (Obstacle){.kind = &OBSTACLE_PLANE, .axis = VEC3_UP, .material = material_of(setup)});
}

void stage_launch(Stage *stage, const Setup *setup, Vec3 position, double rolling_radius) {
    body_launch(stage_add_body(stage, body_of(setup, position)), setup, VEC3_UP, rolling_radius);
}

Body body_of(const Setup *setup, Vec3 position) {
    Body body = {.solid = solid_of(setup), .position = position, .axis = VEC3_UP};
    body.mass = isnan(setup->density) ? setup->mass : setup->density * body.solid.volume;
    const Solid *solid = &body.solid;
    body.area = (solid->outline == OUTLINE_BALL ? 0 : 2 * solid->radius * solid->size.z) +
                (solid->outline == OUTLINE_CYLINDER ? 0 : M_PI * solid->radius * solid->radius);
    body.cfm = setup->has_default_cfm ? default_cfm(body.mass) : setup->cfm;
    return body;
}

Body body_of_clump(const Setup *setup, const Clump *clump, Vec3 position) {
    Body body = body_of(setup, position);
    if (clump) {
        body.solid = solid_of_clump(clump, setup->radius);
        body.turn = &clump->axes;
    }
    return body;
}

ClosestPoint solid_closest(const Solid *solid, Vec3 position, Vec3 axis, Vec3 centre) {
    Vec3 apart = vec_sub(centre, position);
    double half = solid->size.z / 2;
    apart = vec_add_scaled(apart, axis, -clamped(vec_dot(apart, axis), -half, half));
    return (ClosestPoint){.normal = vec_unit_or(apart, VEC3_UP),
                          .distance = vec_length(apart) - solid->radius};
}

void body_launch(Body *body, const Setup *setup, Vec3 up, double rolling_radius) {
    /* Seen from above, the direction is the heading. */
    Vec3 direction = level_heading(setup);
    if (up.z < 1) {
        direction.z = -vec_dot(direction, up) / up.z;
        direction = vec_unit_or(direction, direction);
    }
    body->velocity = vec_scale(direction, setup->speed);
    Vec3 roll = vec_scale(vec_cross(up, body->velocity), (1 - setup->slip) / rolling_radius);
    body->angular_velocity = vec_add_scaled(roll, up, setup->spin);
    if (body->solid.outline != OUTLINE_BALL && !body->turn)
        body->axis = vec_cross(direction, up);
}

double body_rolling_cfm(const Body *body, const Setup *setup) {
    double radius = body->solid.radius;
    return setup->has_default_cfm ? body->cfm / (radius * radius) : body->cfm;
}

double resting_distance(const Setup *setup, double load) {
    double sag = setup->erp > 0 ? setup->cfm * load * setup->timestep / setup->erp : 0;
    return setup->radius - skin_depth(setup->radius) - fmin(sag, 0.01 * setup->radius);
}

double stage_distance(const Stage *stage, Vec3 position) {
    if (stage->run_up_count > 0 && position.x < stage->origin.x)
        return 0;
    return hypot(position.x - stage->origin.x, position.y - stage->origin.y);
}

double stage_mass(const Stage *stage) {
    double mass = 0;
    for (int i = 0; i < stage->body_count; i++)
        mass += stage->bodies[i].mass;
    return mass;
}

double stage_least_thickness(const Stage *stage) {
    double thinnest = INFINITY;
    for (int i = 0; i < stage->shape_count; i++)
        thinnest = fmin(thinnest, solid_thickness(&stage->shapes[i].solid));
    return thinnest;
}

double stage_most_restitution(const Stage *stage) {
    double most = 0;
    for (int i = 0; i < stage->substance_count * stage->substance_count; i++)
        most = fmax(most, stage->materials[i].restitution);
    return most;
}
