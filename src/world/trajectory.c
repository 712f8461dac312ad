#include "world/trajectory.h"

static const ResultColumn FIELDS[] = {
    {.name = "x", LENGTH, "x"},
    {.name = "y", LENGTH, "y"},
    {.name = "z", LENGTH, "z"},
    {.name = "linear_speed", SPEED, "speed"},
    {.name = "angular_speed", ANGULAR_SPEED, "angular speed"},
};

ResultColumns trajectory_columns(const Layout *layout, Arena *arena) {
    ResultColumns columns = {0};
    columns_add(arena, &columns, FIELDS, COUNT_OF(FIELDS), NULL);
    for (int i = 0; layout && i < layout->body_count; i++)
        if (layout->bodies[i].name)
            columns_add(arena, &columns, FIELDS, COUNT_OF(FIELDS), layout->bodies[i].name);
    return columns;
}

ResultColumns grain_columns(Arena *arena) {
    ResultColumns columns = {0};
    columns_add(arena, &columns, FIELDS, 3, NULL);
    columns_add(arena, &columns, &(ResultColumn){.name = "radius", LENGTH, "radius of the grain"},
                1, NULL);
    return columns;
}

static void choose_bodies(Sampler *sampler, const Stage *stage) {
    (void)ARENA_PUSH(sampler->arena, sampler->bodies, sampler->body_count, 0);
    for (int i = 0; i < stage->body_count; i++)
        if (stage->bodies[i].name)
            (void)ARENA_PUSH(sampler->arena, sampler->bodies, sampler->body_count, i);
    sampler->earlier = ARENA_NEW(sampler->arena, BodyState, (size_t)sampler->body_count);
    sampler->later = ARENA_NEW(sampler->arena, BodyState, (size_t)sampler->body_count);
}

void sampler_see(Sampler *sampler, const World *world) {
    if (sampler->body_count == 0)
        choose_bodies(sampler, world->stage);
    BodyState *spare = sampler->earlier;
    sampler->earlier = sampler->later;
    sampler->earlier_time = sampler->later_time;
    sampler->later = spare;
    sampler->later_time = world->state.time;
    for (int i = 0; i < sampler->body_count; i++)
        spare[i] = world->state.bodies[sampler->bodies[i]];
}

static Vec3 between(Vec3 earlier, Vec3 later, double share) {
    return share >= 1 ? later : vec_add_scaled(earlier, vec_sub(later, earlier), share);
}

bool sampler_next(Sampler *sampler, double *fields) {
    double time = (double)sampler->count * sampler->every;
    if (sampler->count == sampler->most || time > sampler->later_time * (1 + 1e-14))
        return false;
    double share =
        time >= sampler->later_time * (1 - 1e-14)
            ? 1
            : (time - sampler->earlier_time) / (sampler->later_time - sampler->earlier_time);
    for (int i = 0; i < sampler->body_count; i++) {
        const BodyState *earlier = &sampler->earlier[i], *later = &sampler->later[i];
        Vec3 position = between(earlier->position, later->position, share);
        *fields++ = position.x;
        *fields++ = position.y;
        *fields++ = position.z;
        *fields++ = vec_length(between(earlier->velocity, later->velocity, share));
        *fields++ = vec_length(between(earlier->angular_velocity, later->angular_velocity, share));
    }
    sampler->count++;
    return true;
}
