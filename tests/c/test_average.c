#include "unit.h"

#include "stats/average.h"
#include "stats/library.h"

#include <gsl/gsl_randist.h>

static const Scale TRUTH = {{0, 1}, true}, SHARE = {{0, 1}, false};
static const Scale SIZE = {{0, INFINITY}, false}, ANY = {{-INFINITY, INFINITY}, false};

enum { MOST_VALUES = 1000, TRIALS = 2000 };

static Average average_of_flags(int hits, int count) {
    static double values[MOST_VALUES];
    for (int i = 0; i < count; i++)
        values[i] = i < hits;
    return average_of(values, count, 1, TRUTH);
}

static double chance_of_at_least(int hits, int count, double probability) {
    double sum = 0;
    for (int i = hits; i <= count; i++)
        sum += gsl_ran_binomial_pdf((unsigned)i, probability, (unsigned)count);
    return sum;
}

/* Clopper and Pearson (1934): at each end, the count that was seen has a chance of 2.5 %. */
static void test_flags_get_the_exact_binomial_interval(void **state) {
    (void)state;
    const int counts[] = {1, 2, 6, 50, 1000};
    for (const int *count = counts; count < counts + 5; count++) {
        for (int hits = 0; hits <= *count; hits += 1 + *count / 20) {
            Average found = average_of_flags(hits, *count);
            assert_near(hits ? chance_of_at_least(hits, *count, found.low) : found.low + 0.025,
                        0.025, 1e-8);
            assert_near(hits < *count ? chance_of_at_least(hits + 1, *count, found.high)
                                      : found.high - 0.025,
                        0.975, 1e-8);
        }
    }
}

static void test_a_million_flags_have_an_interval(void **state) {
    (void)state;
    enum { COUNT = 1000000 };
    static double values[COUNT];
    const int hits[] = {0, 9000, 500000};
    for (int k = 0; k < 3; k++) {
        for (int i = 0; i < COUNT; i++)
            values[i] = i < hits[k];
        double share = (double)hits[k] / COUNT, reach = 1.96 * sqrt(share * (1 - share) / COUNT);
        reach = hits[k] ? reach : 1 - pow(0.025, 1.0 / COUNT);
        assert_near(average_of(values, COUNT, 1, TRUTH).high, share + reach, 0.02 * reach);
    }
}

/* Student's factor for four degrees of freedom is 2.776. */
static void test_even_values_get_students_interval(void **state) {
    (void)state;
    Average found = average_of((double[]){5, NAN, 1, 2, 4, 3}, 6, 1, ANY);
    assert_near(found.n, 5, 0);
    assert_near(found.sd, sqrt(2.5), 1e-12);
    assert_near(found.low, 3 - 2.776 * sqrt(0.5), 1e-3);
    assert_near(found.high, 3 + 2.776 * sqrt(0.5), 1e-3);
    assert_near(found.p5, 1.2, 1e-12);
    assert_near(found.p50, 3, 0);
}

typedef enum {
    NORMAL,
    LOGNORMAL,
    EXPONENTIAL,
    NEAR_ONE,
    JAMMING,
    CLIPPED,
    SHARED,
    CROSSED,
    LAWS
} Law;

static double draw(gsl_rng *random, Law law) {
    switch (law) {
    case LOGNORMAL:
        return gsl_ran_lognormal(random, -0.125, 0.5);
    case EXPONENTIAL:
        return gsl_ran_exponential(random, 1);
    case NEAR_ONE:
        return gsl_ran_beta(random, 9.7, 0.3);
    case JAMMING:
        return gsl_rng_uniform(random) < 0.1 ? gsl_rng_uniform(random) : 1;
    case CLIPPED:
        return fmax(0, gsl_ran_ugaussian(random));
    default:
        return gsl_ran_ugaussian(random);
    }
}

static void test_intervals_hold_the_true_mean(void **state) {
    (void)state;
    const double truths[] = {0, 1, 1, 0.97, 0.95, 1 / sqrt(2 * M_PI), 0, 0};
    const Scale scales[] = {ANY, SIZE, SIZE, SHARE, SHARE, SIZE, ANY, ANY};
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    for (Law law = 0; law < LAWS; law++) {
        for (int count = 6; count <= 96; count *= 4) {
            int held = 0, size = law >= SHARED ? 4 : 1;
            for (int trial = 0; trial < TRIALS; trial++) {
                double values[MOST_VALUES];
                for (int i = 0; i < count * size; i++)
                    values[i] = i % size ? values[i - 1] : draw(random, law);
                for (int place = 0; place < size && law == CROSSED; place++) {
                    double common = draw(random, law);
                    for (int i = place; i < count * size; i += size)
                        values[i] += common;
                }
                Average found = average_of(values, count, size, scales[law]);
                assert_true(found.low >= scales[law].range.least);
                assert_true(found.high <= scales[law].range.most);
                held += found.low <= truths[law] && truths[law] <= found.high;
            }
            assert_true(held >= 0.93 * TRIALS);
        }
    }
    gsl_rng_free(random);
}

int main(void) {
    stats_library_open();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_flags_get_the_exact_binomial_interval),
        cmocka_unit_test(test_a_million_flags_have_an_interval),
        cmocka_unit_test(test_even_values_get_students_interval),
        cmocka_unit_test(test_intervals_hold_the_true_mean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
