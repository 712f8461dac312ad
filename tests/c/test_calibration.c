/* How often the 95 % interval holds the truth, on seeded synthetic rolls. */
#include "unit.h"

#include "calibrate/calibration.h"
#include "world/scene/scene.h"

#include "stats/library.h"

#include <gsl/gsl_randist.h>

enum { TRIALS = 1000, MOST_SAMPLES = 600, MOST_ROLLS = 5 };

static const double RADIUS = 0.0286, COEFFICIENT = 0.0003;

typedef struct {
    bool is_speed;
    double still_time; /* before and after the roll */
    size_t roll_count;
    double scatter; /* of the deceleration from roll to roll, relative */
} Trial;

static Roll synthetic_roll(Arena *arena, gsl_rng *random, Trial trial) {
    double deceleration =
        9.81 * COEFFICIENT / RADIUS / 1.4 * (1 + gsl_ran_gaussian(random, trial.scatter));
    double speed = gsl_ran_flat(random, 0.15, 0.5), stop = speed / deceleration;
    double noise = gsl_ran_flat(random, 0.0002, 0.002) * (trial.is_speed ? 3 : 1);
    double start = -trial.still_time * gsl_ran_flat(random, 0.5, 1);
    double end =
        trial.still_time > 0 ? stop + trial.still_time : stop * gsl_ran_flat(random, 0.6, 1);
    double *times = ARENA_NEW(arena, double, MOST_SAMPLES),
           *values = ARENA_NEW(arena, double, MOST_SAMPLES);
    size_t count = (size_t)((end - start) * 30);
    for (size_t i = 0; i < count; i++) {
        times[i] = start + (double)i / 30;
        double time = fmin(fmax(times[i], 0), stop);
        values[i] = trial.is_speed ? (times[i] < 0 ? 0 : speed - deceleration * time)
                                   : speed * time - deceleration * time * time / 2;
        values[i] += gsl_ran_gaussian(random, noise);
    }
    Roll roll = {
        .measurement = {.path = "synthetic", .series = {trial.is_speed, count, times, values}}};
    Error error;
    assert_true(roll_find(arena, &roll, &error));
    return roll;
}

static void check_coverage(Trial trial) {
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random, 1);
    Setup setup = scene_defaults(&SCENE_INCLINE);
    setup.radius = RADIUS;
    int covered = 0, false_drag = 0;
    for (int i = 0; i < TRIALS; i++) {
        Arena arena = {0};
        Roll rolls[MOST_ROLLS];
        for (size_t r = 0; r < trial.roll_count; r++)
            rolls[r] = synthetic_roll(&arena, random, trial);
        Calibration calibration;
        Error error;
        assert_true(calibration_pool(rolls, trial.roll_count, setup, &calibration, &error));
        covered += calibration.coefficient.low <= COEFFICIENT &&
                   COEFFICIENT <= calibration.coefficient.high;
        false_drag += calibration_shows_drag(&calibration);
        arena_free(&arena);
    }
    gsl_rng_free(random);
    print_message("covered in %d of %d; drag wrongly found in %d\n", covered, TRIALS, false_drag);
    assert_in_range(covered, 930, 970);
    assert_in_range(false_drag, 0, 20);
}

static void test_positions(void **state) {
    (void)state;
    check_coverage((Trial){.roll_count = 1});
}

static void test_positions_between_still_frames(void **state) {
    (void)state;
    check_coverage((Trial){.still_time = 1.5, .roll_count = 1});
}

static void test_speeds_between_still_frames(void **state) {
    (void)state;
    check_coverage((Trial){.is_speed = true, .still_time = 1.5, .roll_count = 1});
}

static void test_pooled_rolls_that_scatter(void **state) {
    (void)state;
    check_coverage((Trial){.roll_count = 4, .scatter = 0.05});
}

int main(void) {
    stats_library_open();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_positions),
        cmocka_unit_test(test_positions_between_still_frames),
        cmocka_unit_test(test_speeds_between_still_frames),
        cmocka_unit_test(test_pooled_rolls_that_scatter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
