#include "experiment/pitfalls.h"

#include "base/numbers.h"
#include "experiment/read/unused.h"

/* The f/r of a tyre in loose sand is about 0.3, and on firm ground it is far below this. */
static const double HIGHEST_USUAL_CRR = 0.1;

/* As a share of the radius: a body this near to its seat lies on it. */
static const double SEATED = 0.01;

enum { MOST_WORLDS_TRIED = 64 };

static double smallest_radius(const Experiment *experiment) {
    Setup least = experiment->fixed;
    for (ParameterId id = 0; id < experiment->schema.parameter_count; id++)
        least.values[id] = experiment_least(experiment, id);
    double radius = experiment->scene->has_layout ? INFINITY : least.radius;
    for (int i = 0; i < experiment->layout.body_count; i++)
        radius = fmin(radius, layout_body_setup(&experiment->layout, i, &least).radius);
    return radius;
}

const char *pitfall_of_lever(const Experiment *experiment, Arena *arena) {
    if (why_unused(experiment, PARAMETER_coefficient))
        return NULL;
    double lever = experiment_most(experiment, PARAMETER_coefficient);
    double crr = experiment_most(experiment, PARAMETER_crr), radius = smallest_radius(experiment);
    if (isnan(crr))
        crr = lever / radius;
    if (!experiment->is_given[PARAMETER_coefficient] && !isnan(lever) && crr > HIGHEST_USUAL_CRR)
        return arena_format(arena,
                            "the coefficient is left at its default of %g m, so f/r is %.2g at a "
                            "radius of %g m. Give crr or coefficient.",
                            lever, crr, radius);
    /* A lever arm beyond the radius is nearly always millimetres read as metres, or f/r as f. */
    return crr > 1 ? arena_format(arena,
                                  "the coefficient reaches %.3g times the radius. It is a length "
                                  "in metres; for f/r, give crr.",
                                  crr)
                   : NULL;
}

static bool lies_still(const Stage *stage, const Body *body) {
    double radius = body->solid.radius;
    Seat seat = layout_highest_seat(stage, body->position, radius);
    return vec_square(body->velocity) == 0 && vec_square(body->angular_velocity) == 0 &&
           fabs(body->position.z - seat.centre_height) <= SEATED * radius &&
           vec_square(vec_cross(seat.normal, stage->gravity)) == 0;
}

const char *pitfall_of_stillness(const Experiment *experiment) {
    bool is_still = experiment->scene->has_layout;
    int64_t count = experiment->world_count, tried = smaller_of(count, MOST_WORLDS_TRIED);
    for (int64_t i = 0; i < tried && is_still; i++) {
        Arena arena = {0};
        Setup setup = experiment_setup(experiment, i * (count - 1) / larger_of(1, tried - 1));
        Stage stage = scene_build(experiment->scene, &experiment->layout, &setup, &arena);
        for (int body = 0; body < stage.body_count && is_still; body++)
            is_still = lies_still(&stage, &stage.bodies[body]);
        arena_free(&arena);
    }
    return is_still ? "nothing is launched, and every body rests on level ground, so nothing will "
                      "move. In scene custom, speed is 0 unless you give it."
                    : NULL;
}
