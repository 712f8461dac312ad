/* Piles of known form and slope, cut from a shaken close packing. Lengths are in grain radii. */
#include "unit.h"

#include "world/grains/flank.h"

#include <stdlib.h>

enum { MOST = 100000, STRAYS = 6 };
static Grain grains[MOST];

typedef struct Pile {
    const char *name;
    Form form;
    /* Its height over the slope, for a flank whose run is 1; not above 0 where there is none. */
    double (*height)(double u, double v);
    bool is_straight; /* its flank falls along u */
} Pile;

static double cone(double u, double v) {
    return 1 - hypot(u, v);
}

static double cone_at_wall(double u, double v) {
    return u > 0 ? cone(u, v) : 0;
}

static double cone_in_corner(double u, double v) {
    return v > 0 ? cone_at_wall(u, v) : 0;
}

static double flat_topped_cone(double u, double v) {
    return fmin(1.6 - hypot(u, v), 0.7);
}

static double ridge(double u, double v) {
    return fabs(v) < 0.6 ? 1 - fabs(u) : 0;
}

static double narrow_ridge(double u, double v) {
    return fabs(v) < 0.18 ? 1 - fabs(u) : 0;
}

static double windrow(double u, double v) {
    return cone(u, fmax(fabs(v) - 1, 0));
}

static double ledge(double u, double v) {
    return u > 0 ? ridge(u, v) : 0;
}

static double narrow_ledge(double u, double v) {
    return u > 0 ? narrow_ridge(u, v) : 0;
}

static double ledge_with_plateau(double u, double v) {
    return u > -1.2 ? ridge(fmax(u, 0), v) : 0;
}

static double ledge_with_short_plateau(double u, double v) {
    return u > -0.5 ? ridge(fmax(u, 0), v) : 0;
}

static double crater(double u, double v) {
    return hypot(u, v) < 1.2 ? hypot(u, v) - 0.2 : 0;
}

static double crater_in_box(double u, double v) {
    return fabs(u - 0.2) < 1.4 && fabs(v) < 1.3 ? fmin(hypot(u, v) - 0.2, 0.8) : 0;
}

static double trough(double u, double v) {
    return fabs(u) < 1.2 && fabs(v) < 0.5 ? fabs(u) - 0.2 : 0;
}

static double slab(double u, double v) {
    return fabs(u) < 1 && fabs(v) < 0.7 ? 0.5 : 0;
}

static double saddle(double u, double v) {
    return fabs(u) < 1 && fabs(v) < 1 ? 0.7 + 0.6 * u * v : 0;
}

static double ring(double u, double v) {
    return 0.7 - fabs(hypot(u, v) - 1);
}

static double twin_peaks(double u, double v) {
    return cone(fabs(u) - 0.8, v);
}

typedef struct {
    double angle, size, heading; /* degrees, radii, degrees */
    double x, y, radius;         /* metres */
} Placing;

static void add(int *count, Placing at, double x, double y, double z) {
    assert_true(*count < MOST);
    grains[(*count)++] =
        (Grain){at.x + at.radius * x, at.y + at.radius * y, at.radius * z, at.radius, 0};
}

static double height_at(const Pile *pile, Placing at, double x, double y) {
    double cosine = cos(at.heading * M_PI / 180), sine = sin(at.heading * M_PI / 180);
    return at.size * tan(at.angle * M_PI / 180) *
           pile->height((x * cosine + y * sine) / at.size, (y * cosine - x * sine) / at.size);
}

static int build(const Pile *pile, Placing at, unsigned short *seed) {
    int reach = (int)(1.3 * at.size), count = 0;
    for (int i = -reach; i <= reach; i++)
        for (int j = -reach; j <= reach; j++)
            for (int k = 0; k < at.size; k++) {
                double x = 2 * i + abs(j + k) % 2 + 0.6 * (erand48(seed) - 0.5);
                double y = sqrt(3) * (j + k % 2 / 3.0) + 0.6 * (erand48(seed) - 0.5);
                double z = 1 + 1.63 * k + (k ? erand48(seed) - 0.5 : 0);
                if (z < height_at(pile, at, x, y))
                    add(&count, at, x, y, z);
            }
    for (int added = 0; added < STRAYS;) {
        double x = 6 * at.size * (erand48(seed) - 0.5), y = 6 * at.size * (erand48(seed) - 0.5);
        if (height_at(pile, at, x, y) <= 0) {
            add(&count, at, x, y, 1);
            added++;
        }
    }
    return count;
}

static Flank fit(const Pile *pile, Placing *at, unsigned short *seed) {
    at->heading = 360 * erand48(seed);
    at->x = 2 * erand48(seed) - 1;
    at->y = 2 * erand48(seed) - 1;
    at->radius = 0.0005 * pow(100, erand48(seed));
    Arena arena = {0};
    Flank flank = flank_fit(grains, build(pile, *at, seed), &arena);
    arena_free(&arena);
    if (flank.form != pile->form)
        fail_msg("%s of size %g is taken for: %s", pile->name, at->size, form_name(flank.form));
    return flank;
}

static const Placing SIZES[] = {{.angle = 36, .size = 25},
                                {.angle = 28, .size = 30},
                                {.angle = 20, .size = 36},
                                {.angle = 33, .size = 40}};

static void test_each_form_is_named_and_measured(void **state) {
    (void)state;
    const Pile piles[] = {
        {"cone", FORM_CONE, cone, false},
        {"cone at a wall", FORM_CONE, cone_at_wall, false},
        {"cone in a corner", FORM_CONE, cone_in_corner, false},
        {"flat-topped cone", FORM_CONE, flat_topped_cone, false},
        {"ridge", FORM_RIDGE, ridge, true},
        {"narrow ridge", FORM_RIDGE, narrow_ridge, true},
        {"windrow", FORM_RIDGE, windrow, true},
        {"ledge", FORM_LEDGE, ledge, true},
        {"narrow ledge", FORM_LEDGE, narrow_ledge, true},
        {"ledge with a plateau", FORM_LEDGE, ledge_with_plateau, true},
        {"ledge with a short plateau", FORM_LEDGE, ledge_with_short_plateau, true},
        {"crater", FORM_CRATER, crater, false},
        {"crater in a box", FORM_CRATER, crater_in_box, false},
        {"trough", FORM_CRATER, trough, true}};
    unsigned short seed[3] = {1, 2, 3};
    for (const Pile *pile = piles; pile < piles + sizeof piles / sizeof *piles; pile++)
        for (size_t i = 0; i < sizeof SIZES / sizeof *SIZES; i++) {
            Placing at = SIZES[i];
            Flank flank = fit(pile, &at, seed);
            if (!(fabs(flank.angle - at.angle) < 1.5))
                fail_msg("%s of size %g: %g for %g", pile->name, at.size, flank.angle, at.angle);
            assert_int_equal(isfinite(flank.heading), pile->is_straight);
            if (pile->is_straight)
                assert_near(
                    remainder(flank.heading - at.heading, pile->form == FORM_LEDGE ? 360 : 180), 0,
                    6);
            else
                assert_near(hypot(flank.centre_x - at.x, flank.centre_y - at.y), 0, 3 * at.radius);

            /* The line that the results describe lies on the surface. */
            double turn =
                pile->is_straight ? flank.heading * M_PI / 180 : (at.heading + 45) * M_PI / 180;
            double middle = (flank.inner + flank.outer) / 2;
            double drop = middle * tan(flank.angle * M_PI / 180);
            assert_near(
                (flank.apex_height + (pile->form == FORM_CRATER ? drop : -drop)) / at.radius,
                height_at(pile, at, (flank.centre_x + middle * cos(turn) - at.x) / at.radius,
                          (flank.centre_y + middle * sin(turn) - at.y) / at.radius),
                1);
        }
}

/* Its edge is rounded, and its channel so narrow that the walls cut many of the cells. */
static double worn_ledge_in_channel(double u, double v) {
    return u > -1.2 ? narrow_ridge(fabs(u) < 0.3 ? pow(u + 0.3, 2) / 1.2 : fmax(u, 0), v) : 0;
}

static double worn_ridge_in_channel(double u, double v) {
    return worn_ledge_in_channel(fabs(u) - 1.19, v);
}

static void test_a_level_top_is_no_part_of_a_small_flank(void **state) {
    (void)state;
    const Pile piles[] = {{"worn ledge", FORM_LEDGE, worn_ledge_in_channel, true},
                          {"worn ridge", FORM_RIDGE, worn_ridge_in_channel, true}};
    unsigned short seed[3] = {7, 8, 9};
    for (int i = 0; i < 200; i++) {
        Placing at = {.angle = 33, .size = 18};
        double chord = 0.925 * tan(at.angle * M_PI / 180); /* the edge has lost 0.3 / 4 */
        assert_near(fit(&piles[i % 2], &at, seed).angle, atan(chord) * 180 / M_PI, 5);
    }
}

static void test_other_forms_have_no_angle(void **state) {
    (void)state;
    const Pile piles[] = {{"slab", FORM_NONE, slab, false},
                          {"saddle", FORM_IRREGULAR, saddle, false},
                          {"ring", FORM_IRREGULAR, ring, false},
                          {"twin peaks", FORM_IRREGULAR, twin_peaks, false}};
    unsigned short seed[3] = {4, 5, 6};
    for (const Pile *pile = piles; pile < piles + sizeof piles / sizeof *piles; pile++)
        for (size_t i = 0; i < sizeof SIZES / sizeof *SIZES; i++) {
            Placing at = SIZES[i];
            assert_true(isnan(fit(pile, &at, seed).angle));
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_form_is_named_and_measured),
        cmocka_unit_test(test_a_level_top_is_no_part_of_a_small_flank),
        cmocka_unit_test(test_other_forms_have_no_angle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
