#include "world/layout.h"

static Vec3 vector_value(const Amount parts[3], const Setup *setup) {
    return (Vec3){amount_value(parts[0], setup), amount_value(parts[1], setup),
                  amount_value(parts[2], setup)};
}

static void apply(const LocalValues *values, const Setup *setup, Setup *local) {
    for (int i = 0; i < values->count; i++)
        setup_set(local, values->items[i].id, amount_value(values->items[i].amount, setup));
}

Obstacle layout_obstacle(const ObstacleLayout *written, const Setup *setup) {
    Setup local = *setup;
    apply(&written->values, setup, &local);
    Obstacle obstacle = {.kind = written->kind,
                         .position = vector_value(written->position, setup),
                         .size = vector_value(written->size, setup),
                         .radius = amount_value(written->radius, setup),
                         .height = amount_value(written->height, setup),
                         .axis = vector_value(written->direction, setup),
                         .angle = amount_value(written->angle, setup),
                         .material = material_of(&local)};
    if (written->is_turned_by_normal)
        obstacle_face(&obstacle, obstacle.axis);
    if (written->surface)
        obstacle.ground = ground_place(written->surface, obstacle.position, obstacle.size);
    return obstacle;
}

Setup layout_body_setup(const Layout *layout, int body, const Setup *setup) {
    Setup local = *setup;
    if (body > 0)
        local.speed = local.spin = 0;
    apply(&layout->bodies[body].values, setup, &local);
    return local;
}

Seat layout_highest_seat(const Stage *stage, Vec3 position, double radius) {
    Seat highest = {-INFINITY, VEC3_UP};
    for (int i = 0; i < stage->obstacle_count; i++) {
        Seat seat = obstacle_seat(&stage->obstacles[i], position.x, position.y, radius);
        if (seat.centre_height > highest.centre_height)
            highest = seat;
    }
    return highest;
}

static void add_body(const Layout *layout, int index, const Setup *setup, Stage *stage) {
    const BodyLayout *written = &layout->bodies[index];
    Setup local = layout_body_setup(layout, index, setup);
    Body *body = stage_add_body(stage, body_of(&local, vector_value(written->position, &local)));
    body->name = written->name;
    Seat seat = {body->position.z, VEC3_UP};
    if (written->is_on_ground)
        seat = layout_highest_seat(stage, body->position, local.radius);
    body->position.z = seat.centre_height - skin_depth(stage->bodies[0].solid.radius);
    body_launch(body, &local, seat.normal, local.radius);
    if (index == 0) {
        stage->origin = body->position;
        stage->heading = level_heading(&local);
    }
}

void layout_build(const Layout *layout, const Setup *setup, Stage *stage) {
    for (int i = 0; i < layout->obstacle_count; i++)
        stage_add_obstacle(stage, layout_obstacle(&layout->obstacles[i], setup));
    for (int i = 0; i < layout->body_count; i++)
        add_body(layout, i, setup, stage);
}
