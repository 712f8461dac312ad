#include "world/geometry/profile.h"

#include <math.h>

ProfilePoints profile_points(Arena *arena, int count, Place *places) {
    double *xs = ARENA_NEW(arena, double, 2 * (size_t)count);
    return (ProfilePoints){count, xs, xs + count, places};
}

static bool runs_backwards(ProfilePoints points) {
    return points.xs[1] < points.xs[0];
}

bool profile_check(ProfilePoints points, Error *error) {
    const double *xs = points.xs;
    double sense = runs_backwards(points) ? -1 : 1;
    for (int i = 0; i < points.count; i++) {
        if (fabs(xs[i]) > FARTHEST_GROUND || fabs(points.heights[i]) > FARTHEST_GROUND)
            return refuse(error, points.places[i], "a point must lie within %g m of zero",
                          FARTHEST_GROUND);
        if (i > 0 && sense * (xs[i] - xs[i - 1]) < CLOSEST_GROUND)
            return refuse(error, points.places[i],
                          "the points %s: point %d has x = %g m, after %g m; a profile has one "
                          "height at each x",
                          fabs(xs[i] - xs[i - 1]) < CLOSEST_GROUND ? "repeat an x" : "double back",
                          i + 1, xs[i], xs[i - 1]);
    }
    return true;
}

static void reverse(double *values, int count) {
    for (int i = 0; i < count / 2; i++) {
        double kept = values[i];
        values[i] = values[count - 1 - i];
        values[count - 1 - i] = kept;
    }
}

const Surface *profile_surface(Arena *arena, ProfilePoints points) {
    if (runs_backwards(points)) {
        reverse(points.xs, points.count);
        reverse(points.heights, points.count);
    }
    for (int i = 0; i < points.count; i++) {
        if (!isfinite(points.heights[i]))
            points.heights[i] = 0;
        if (!isfinite(points.xs[i]))
            points.xs[i] = 0;
        if (i > 0 && points.xs[i] <= points.xs[i - 1])
            points.xs[i] = points.xs[i - 1] + CLOSEST_GROUND;
    }
    return surface_of_profile(arena, points.xs, points.heights, points.count);
}
