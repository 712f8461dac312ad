/* The parts of the engine that no experiment reaches by itself. */
#include "unit.h"
#include "world/engine/broad_phase.h"
#include "world/world.h"

#include <stdlib.h>

/* ---- A body of two shapes: balls of radius 1 cm, at 1 cm and 3 cm either side of its centre */

static void build_dumbbell(const Setup *setup, const Layout *layout, Stage *stage) {
    (void)layout;
    stage_begin(stage, setup, 0);
    stage->bodies_meet = true;
    stage->splitting = SPLIT_AT_TOUCH;
    stage_add_floor(stage, setup);
    Solid ball = solid_of(setup);
    stage_add_body(stage, (Body){.solid = {OUTLINE_FRAME, setup->radius, .k = {1, 4, 4}},
                                 .mass = setup->mass,
                                 .cfm = setup->cfm,
                                 .position = {0, 0, 0.02},
                                 .axis = {sin(0.1), 0, cos(0.1)}});
    stage_add_shape(stage, ball, (Vec3){-0.01, 0, 0});
    stage_add_shape(stage, ball, (Vec3){0.03, 0, 0});
}

static void check_at_rest(void *context, const World *world) {
    *(bool *)context = true;
    const State *state = &world->state;
    double weight = world->setup->mass * world->setup->gravity;
    assert_near(state->bodies[0].position.z, 0.01, 1e-4);
    assert_int_equal(state->contact_count, 2);
    assert_near(state->contacts[0].force.z, 0.75 * weight, 2e-3 * weight);
    assert_near(state->contacts[1].force.z, 0.25 * weight, 2e-3 * weight);
}

static void test_the_shapes_of_a_body_share_its_weight_by_the_lever_rule(void **unused) {
    (void)unused;
    Scene kind = {.name = "dumbbell",
                  .observers = OBSERVER_LIST(&OBSERVER_STEP),
                  .build = build_dumbbell,
                  .adapt = scene_name_floor};
    Arena arena = {0};
    const Scene *scene = scene_create(&kind, NULL, NULL, &arena);
    Engine *engine = engine_create();
    for (int solver = SOLVER_EXACT; solver <= SOLVER_ITERATIVE; solver++) {
        Setup setup = scene_defaults(scene);
        setup.radius = 0.01, setup.crr = 0, setup.timestep = 1e-3, setup.duration = 0.5;
        setup.solver = solver;
        scene_derive(scene, NULL, &setup);
        bool has_ended = false;
        world_run(engine, scene, &setup,
                  &(StepHook){.context = &has_ended, .see_end = check_at_rest}, NULL);
        assert_true(has_ended);
    }
    engine_destroy(engine);
    arena_free(&arena);
}

/* ---- The index of obstacles */

static Vec3 random_point(unsigned short seed[3], double size) {
    Vec3 shares = {erand48(seed), 0, 0};
    shares.y = erand48(seed);
    shares.z = erand48(seed);
    return vec_scale(vec_sub(shares, (Vec3){0.5, 0.5, 0.5}), size);
}

static Stage random_obstacles(unsigned short seed[3], int count, Arena *arena) {
    Stage stage = {.arena = arena};
    for (int i = 0; i < count; i++) {
        Obstacle box = {.kind = i % 50 ? &OBSTACLE_BOX : &OBSTACLE_PLANE, .axis = VEC3_UP};
        box.position = random_point(seed, 10);
        box.size = vec_add(random_point(seed, 1), (Vec3){0.6, 0.6, 0.6});
        box.velocity = random_point(seed, i % 3 ? 0 : 8);
        box.angular_velocity = random_point(seed, i % 7 ? 0 : 8);
        stage_add_obstacle(&stage, box);
    }
    return stage;
}

static void test_the_index_lists_each_obstacle_that_comes_near_and_few_others(void **unused) {
    (void)unused;
    unsigned short seed[3] = {1, 2, 3};
    Arena arena = {0};
    Stage stage = random_obstacles(seed, 200, &arena);
    State state = state_at_start(&stage);
    ObstacleIndex index = obstacle_index_create(&stage, state.poses);
    double dt = 0.01;
    int listed = 0, met = 0;
    for (int step = 0; step < 200; step++) {
        for (int i = 0; i < stage.obstacle_count; i++)
            state.poses[i] = pose_at(&stage.obstacles[i], step * dt, dt, INFINITY);
        obstacle_index_follow(&index, &stage, state.poses, dt);
        Vec3 centre = random_point(seed, 10);
        Roster near = obstacles_near(&index, centre, 1);
        listed += near.count;
        for (int i = 0, place = 0; i < stage.obstacle_count; i++) {
            Pose later = pose_at(&stage.obstacles[i], (step + 1) * dt, dt, INFINITY);
            bool is_listed = place < near.count && near.items[place] == i;
            ClosestPoint points[MOST_CLOSEST];
            bool meets = pose_closest(&stage.obstacles[i], &later, centre, VEC3_ZERO, 1, points);
            assert_true(is_listed || !meets);
            place += is_listed;
            met += meets;
        }
    }
    assert_in_range(listed, met, 3 * met);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_shapes_of_a_body_share_its_weight_by_the_lever_rule),
        cmocka_unit_test(test_the_index_lists_each_obstacle_that_comes_near_and_few_others)};
    engine_library_open();
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    engine_library_close();
    return failed;
}
