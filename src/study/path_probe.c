#include "study/path_probe.h"

#include "study/between_steps.h"

PathProbe path_probe_create(Arena *arena, size_t count, const double *times) {
    PathProbe probe = {.count = count,
                       .times = times,
                       .positions = ARENA_NEW(arena, double, count),
                       .speeds = ARENA_NEW(arena, double, count),
                       .last.time = -INFINITY};
    for (size_t i = 0; i < count; i++)
        probe.positions[i] = probe.speeds[i] = NAN;
    return probe;
}

bool path_probe_see(void *context, const World *world) {
    PathProbe *probe = context;
    const BodyState *body = &world->state.bodies[0];
    Vec3 axis = probe->is_along_x ? (Vec3){1, 0, 0} : world->stage->heading;
    PathPoint before = probe->last;
    PathPoint now = {probe->launch_time + world->state.time, vec_dot(body->position, axis),
                     vec_dot(body->velocity, axis)};
    for (; probe->seen < probe->count && probe->times[probe->seen] <= now.time; probe->seen++) {
        double time = probe->times[probe->seen];
        if (time < probe->launch_time)
            continue;
        double back = (now.time - time) / (now.time - before.time);
        probe->positions[probe->seen] = now.position - back * (now.position - before.position);
        if (world->setup->has_auto_step && back > 0)
            probe->positions[probe->seen] -=
                (now.speed - before.speed) * bulge_of_step(now.time - before.time, back);
        probe->speeds[probe->seen] = now.speed - back * (now.speed - before.speed);
    }
    probe->last = now;
    return probe->seen < probe->count;
}
