#include "unit.h"

#include "world/observers/mixing.h"

#include <stdlib.h>

enum { SIDE = 30, SITES = SIDE * SIDE * SIDE };

/* Of the lattice: a share of about 1 / SITES of all draws pairs a grain with itself. */
static const double FINITE_SIZE = 1e-4;

typedef void Arrange(Body *grain, int x, int y, int z);

/* Grains that touch on a cubic lattice, where each has up to six neighbours. */
static double index_on_lattice(Arrange *arrange) {
    Arena arena = {0};
    Stage stage = {.arena = &arena, .body_count = SITES, .grain_count = SITES};
    stage.bodies = ARENA_NEW(&arena, Body, SITES);
    for (int i = 0; i < SITES; i++) {
        int x = i % SIDE, y = i / SIDE % SIDE, z = i / (SIDE * SIDE);
        stage.bodies[i] = (Body){.solid.radius = 0.5, .position = {x, y, z}};
        arrange(&stage.bodies[i], x, y, z);
        stage_give_shapes(&stage, i);
    }
    State state = state_at_start(&stage);
    double index = mixing_index(&stage, &state);
    arena_free(&arena);
    return index;
}

static void in_halves(Body *grain, int x, int y, int z) {
    (void)y, (void)z;
    grain->group = x >= SIDE / 2;
}

static void in_three_blocks_apart(Body *grain, int x, int y, int z) {
    (void)y, (void)z;
    grain->group = (x >= 3) + (x >= 10);
    grain->position.x += grain->group;
}

static void chequered(Body *grain, int x, int y, int z) {
    grain->group = (x + y + z) % 2;
}

static void alike(Body *grain, int x, int y, int z) {
    (void)x, (void)y, (void)z;
    grain->group = 1;
}

static void at_random(Body *grain, int x, int y, int z) {
    (void)x, (void)y, (void)z;
    double draw = drand48();
    grain->group = (draw > 0.05) + (draw > 0.25);
}

/* Points that do not shun each other are a random mixture whatever their sizes. */
static void scattered_in_two_sizes(Body *grain, int x, int y, int z) {
    (void)x, (void)y, (void)z;
    grain->group = drand48() < 0.1;
    grain->solid.radius = grain->group ? 0.8 : 0.4;
    grain->position = (Vec3){SIDE * drand48(), SIDE * drand48(), SIDE * drand48()};
}

static void test_ordered_groups_have_their_closed_forms(void **state) {
    (void)state;
    assert_near(index_on_lattice(in_three_blocks_apart), 0, 0);
    /* SIDE^2 of the 3 SIDE^2 (SIDE - 1) pairs cross the middle, and chance gives a half. */
    assert_near(index_on_lattice(in_halves), 2.0 / (3 * (SIDE - 1)), FINITE_SIZE);
    assert_near(index_on_lattice(chequered), 2, FINITE_SIZE);
    assert_true(isnan(index_on_lattice(alike)));
}

static void test_a_random_mixture_has_one(void **state) {
    (void)state;
    srand48(1);
    assert_near(index_on_lattice(at_random), 1, 0.01);
    /* Pairs of sizes i and j go as n_i n_j (r_i + r_j)^3, which is not quite a product. */
    double fine = 0.81 * pow(0.8, 3), unlike = 0.09 * pow(1.2, 3), coarse = 0.01 * pow(1.6, 3);
    double expected = unlike * (fine + 2 * unlike + coarse) / ((fine + unlike) * (coarse + unlike));
    assert_near(index_on_lattice(scattered_in_two_sizes), expected, 0.015);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_ordered_groups_have_their_closed_forms),
        cmocka_unit_test(test_a_random_mixture_has_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
