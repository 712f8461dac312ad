#include "world/scene/drive.h"

/* In seconds. A longer duration stands for "until it stops". */
static const double LONGEST_SURVEY = 1e6;

static Push push_of(const double parts[DRIVE_PARTS], double scale) {
    return (Push){vec_scale(VEC3_FROM(parts), scale), vec_scale(VEC3_FROM(parts + 3), scale)};
}

const Drive *drive_create(const Amount force[3], const Amount torque[3], double scale,
                          const Setup *setup, Arena *arena) {
    Drive drive = {.scale = scale, .time_scale = INFINITY, .fault_time = INFINITY};
    double most[DRIVE_PARTS], last[DRIVE_PARTS];
    bool acts = false;
    for (int i = 0; i < DRIVE_PARTS; i++) {
        Amount amount = amount_in_world(i < 3 ? force[i] : torque[i - 3], setup->values, arena);
        Timeline part = drive.parts[i] =
            timeline_of(amount, fmin(setup->duration, LONGEST_SURVEY), STRONGEST_DRIVE);
        most[i] = part.most;
        last[i] = part.last;
        drive.steady_from = fmax(drive.steady_from, part.steady_from);
        drive.time_scale = fmin(drive.time_scale, part.time_scale);
        drive.fault_time = fmin(drive.fault_time, part.fault_time);
        acts |= part.most > 0 || isfinite(part.fault_time);
    }
    drive.most = push_of(most, fabs(scale));
    drive.last = push_of(last, scale);
    return acts ? memcpy(ARENA_NEW(arena, Drive, 1), &drive, sizeof drive) : NULL;
}

Push drive_mean(const Drive *drive, double from, double to) {
    double means[DRIVE_PARTS];
    for (int i = 0; i < DRIVE_PARTS; i++)
        means[i] = timeline_mean(&drive->parts[i], from, to);
    return push_of(means, drive->scale);
}

double drive_next_switch(const Drive *drive, double from, double to) {
    double soonest = INFINITY;
    for (int i = 0; i < DRIVE_PARTS && from <= drive->steady_from; i++)
        soonest = fmin(soonest, timeline_next_switch(&drive->parts[i], from, to));
    return soonest;
}

bool drive_turns(const Drive *drive, double time, Vec3 angular_velocity, double least) {
    if (!drive)
        return false;
    Vec3 torque = drive_mean(drive, time, time).torque;
    return fabs(vec_dot(torque, angular_velocity)) > least * vec_length(torque);
}
