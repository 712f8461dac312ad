#include "unit.h"

#include "world/grains/flank.h"

#include <stdlib.h>

enum { MOST = 60000 };
static Grain grains[MOST];

typedef struct {
    double angle;    /* degrees */
    int count;       /* roughly */
    double flat_top; /* the fraction of the height that is cut off */
} Cone;

static const double RADIUS = 0.005, CENTRE_X = 0.3, CENTRE_Y = -0.1;

/* A cubic lattice of columns, each as deep as the cone is there, rounded up or down at random. */
static int build(Cone cone, unsigned short *seed, double *height) {
    double fall = tan(cone.angle * M_PI / 180), side = 2 * RADIUS;
    double base = side * cbrt(3 * cone.count / (M_PI * fall));
    int reach = (int)(base / side) + 1, count = 0;
    *height = base * fall;
    for (int i = -reach; i <= reach; i++)
        for (int j = -reach; j <= reach; j++) {
            double x = side * (i + 0.3), y = side * (j + 0.1);
            double depth = fmin(*height - fall * hypot(x, y), *height * (1 - cone.flat_top));
            int layers = (int)floor(depth / side + erand48(seed));
            for (int k = 0; k < layers; k++)
                grains[count++] = (Grain){CENTRE_X + x, CENTRE_Y + y, side * (k + 0.5), RADIUS, 0};
        }
    return count;
}

static Flank fit(int count) {
    Arena arena = {0};
    Flank flank = flank_fit(grains, count, &arena);
    arena_free(&arena);
    return flank;
}

static void test_cones_of_known_angle(void **state) {
    (void)state;
    enum { REPEATS = 20 };
    const Cone cones[] = {{30, 100, 0},  {10, 500, 0},  {20, 500, 0},     {35, 500, 0},
                          {15, 5000, 0}, {40, 5000, 0}, {25, 50000, 0.15}};
    unsigned short seed[3] = {1, 2, 3};
    for (size_t c = 0; c < sizeof cones / sizeof cones[0]; c++) {
        double mean = 0, height;
        int covered = 0;
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            Flank flank = fit(build(cones[c], seed, &height));
            mean += flank.angle / REPEATS;
            covered += fabs(flank.angle - cones[c].angle) < 3 * flank.angle_stderr;
            assert_near(flank.centre_x, CENTRE_X, 2 * RADIUS);
            assert_near(flank.centre_y, CENTRE_Y, 2 * RADIUS);
            assert_near(flank.apex_height, height, 2 * RADIUS);
        }
        /* Rounding to whole grains has a variance of 1/6. That raises a depth of h grains by
         * 1/(6h), and so flattens the flank by 1/(6h²). In mid-flank h is 0.45 of the apex. */
        double flattening = cones[c].angle / (6 * pow(0.45 * height / (2 * RADIUS), 2));
        assert_near(mean, cones[c].angle - flattening, 0.4);
        assert_true(covered >= REPEATS * 3 / 4);
    }
}

static void test_stray_grains_are_ignored(void **state) {
    (void)state;
    unsigned short seed[3] = {4, 5, 6};
    double height;
    int count = build((Cone){25, 2000, 0}, seed, &height);
    Flank clean = fit(count);
    for (int i = 0; i < 500; i++)
        grains[count++] = (Grain){1 + 50 * erand48(seed), erand48(seed), RADIUS, RADIUS, 0};
    assert_near(fit(count).angle, clean.angle, 1e-9);
    grains[count++] = (Grain){CENTRE_X + 0.1, CENTRE_Y, 10 * height, RADIUS, 0};
    grains[count++] = (Grain){100, 0, 100, RADIUS, 0};
    assert_near(fit(count).angle, clean.angle, 0.1);
}

static void test_a_layer_a_slab_or_a_few_grains_are_no_heap(void **state) {
    (void)state;
    for (int i = 0; i < 1200; i++) {
        int column = i % 20, row = i / 20 % 20, layer = i / 400;
        grains[i] = (Grain){2.0 * column, 2.0 * row, 1 + 2.0 * layer, 1, 0};
    }
    const int counts[] = {0, 1, 5, 400, 403, 1200};
    for (size_t c = 0; c < sizeof counts / sizeof counts[0]; c++) {
        Flank flank = fit(counts[c]);
        assert_true(isnan(flank.angle) && isnan(flank.centre_x) && isnan(flank.outer));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_cones_of_known_angle),
        cmocka_unit_test(test_stray_grains_are_ignored),
        cmocka_unit_test(test_a_layer_a_slab_or_a_few_grains_are_no_heap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
