#include "unit.h"

#include "stats/chance_root.h"
#include "stats/library.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_rng.h>

enum { TRIALS = 400, REPEATS = 128 };

typedef double Law(double place);

typedef struct {
    Law *law;
    bool is_chaotic; /* a repeat has new luck at each place, as a seed of grains does */
    double blank_share;
    gsl_rng *random;
    double luck[REPEATS];
} Source;

/* The blanks are all worlds in which it would have happened. */
static double happens(void *context, double place, int64_t repeat, int64_t ahead) {
    Source *source = context;
    assert_in_range(ahead, 1, REPEATS - repeat);
    double luck = source->is_chaotic ? gsl_rng_uniform(source->random) : source->luck[repeat];
    double chance = source->law(place);
    return luck < source->blank_share * chance ? NAN : (double)(luck < chance);
}

static ChanceRoots trial(Source *source, double target, bool is_costly) {
    for (int i = 0; i < REPEATS; i++)
        source->luck[i] = gsl_rng_uniform(source->random);
    return chance_roots_find(&(ChanceQuestion){happens, source, target, REPEATS, 1e-4, is_costly});
}

static bool holds(const ChanceRoots *found, double truth) {
    bool is_held = false;
    for (int i = 0; i < found->count; i++)
        is_held = is_held || (found->roots[i].low <= truth && truth <= found->roots[i].high);
    return is_held;
}

/* An interval from bound to bound would cover too, so its mean width has a limit. */
static void expect_cover(Law *law, double target, double truth, double widest, double blank_share) {
    for (int kind = 0; kind < 4; kind++) {
        Source source = {law, kind & 1, blank_share, .random = gsl_rng_alloc(gsl_rng_mt19937)};
        double covered = 0, width = 0;
        for (int i = 0; i < TRIALS; i++) {
            ChanceRoots found = trial(&source, target, kind & 2);
            covered += holds(&found, truth);
            width += found.roots[0].high - found.roots[0].low;
        }
        gsl_rng_free(source.random);
        assert_near(covered / TRIALS, 1, 0.07);
        assert_near(width / TRIALS, 0, widest);
    }
}

static double normal(double place) {
    return gsl_cdf_ugaussian_P((place - 0.47) / 0.06);
}
static double heavy_tailed(double place) {
    return gsl_cdf_cauchy_P(place - 0.52, 0.02);
}
static double like_a_jam(double place) {
    return exp(-pow(place / 0.4, 3));
}
static double hump(double place) {
    return 0.98 * exp(-pow((place - 0.45) / 0.2, 2));
}
static double step(double place) {
    return place > 0.3;
}

static const double TARGETS[] = {0.05, 0.5, 0.95};

static void test_the_interval_covers_whatever_the_curve(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++) {
        double target = TARGETS[i];
        expect_cover(normal, target, 0.47 + gsl_cdf_gaussian_Pinv(target, 0.06), 0.1, 0);
        expect_cover(heavy_tailed, target, 0.52 + gsl_cdf_cauchy_Pinv(target, 0.02), 0.5, 0);
        expect_cover(like_a_jam, target, 0.4 * cbrt(-log(target)), 0.2, 0);
    }
}

static void test_blanks_that_are_all_of_one_kind_do_not_mislead(void **state) {
    (void)state;
    expect_cover(normal, 0.5, 0.47, 0.2, 0.3);
}

static void test_both_sides_of_a_hump_are_found(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++)
        for (int side = -1; side <= 1; side += 2)
            expect_cover(hump, TARGETS[i], 0.45 + side * 0.2 * sqrt(log(0.98 / TARGETS[i])), 0.2,
                         0);
}

static double low_hump(double place) {
    return 0.45 * hump(place);
}

static void test_a_target_out_of_reach_has_no_sure_root(void **state) {
    (void)state;
    Source source = {low_hump, true, .random = gsl_rng_alloc(gsl_rng_mt19937)};
    int sure = 0;
    for (int i = 0; i < TRIALS; i++) {
        assert_int_equal(trial(&source, 0.95, false).count, 0);
        sure += trial(&source, 0.5, false).roots[0].is_sure;
    }
    gsl_rng_free(source.random);
    assert_true(sure <= 0.025 * TRIALS);
}

static void test_a_step_is_found_to_the_tolerance(void **state) {
    (void)state;
    Source source = {step, .random = gsl_rng_alloc(gsl_rng_mt19937)};
    ChanceRoots found = trial(&source, 0.05, false);
    gsl_rng_free(source.random);
    assert_true(found.count == 1 && found.roots[0].is_sure && holds(&found, 0.3));
    assert_near(found.roots[0].high, found.roots[0].low, 1e-4);
}

/* 0.95^72 and 0.95^110 + 110 * 0.05 * 0.95^109 are the first that are below 0.025. */
static void test_the_repeats_that_a_chance_needs(void **state) {
    (void)state;
    assert_int_equal(chance_repeats_needed(0.05, 0), 72);
    assert_int_equal(chance_repeats_needed(0.95, 1), 110);
}

int main(void) {
    stats_library_open();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_interval_covers_whatever_the_curve),
        cmocka_unit_test(test_blanks_that_are_all_of_one_kind_do_not_mislead),
        cmocka_unit_test(test_both_sides_of_a_hump_are_found),
        cmocka_unit_test(test_a_target_out_of_reach_has_no_sure_root),
        cmocka_unit_test(test_a_step_is_found_to_the_tolerance),
        cmocka_unit_test(test_the_repeats_that_a_chance_needs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
