/* librollsweep, through its public header alone. */
#include "rig.h"
#include "unit.h"

static const Vec3 UP = {0, 0, 1};
static const double RADIUS = 0.5, K = 0.4;

static Rig level_floor(RsModel model) {
    Rig rig = rig_create(model, UP, 0);
    rig_add_plane(&rig, UP, 0);
    return rig;
}

static dBodyID add_rolling_ball(Rig *rig, double speed) {
    return rig_add_ball(rig, RADIUS, 1, (Vec3){0, 0, RADIUS}, (Vec3){speed, 0, 0},
                        (Vec3){0, speed / RADIUS, 0});
}

typedef enum { PLAIN, SWAPPED, TURNED, PROMISED } Twist;

/* A ball that slides, spins and rolls across a slope, and where it is two seconds later. */
static Vec3 end_of_random_roll(RsModel model, unsigned short number, Twist twist) {
    unsigned short seed[3] = {number, 7, 7};
    Vec3 axis = random_vector(seed, 1);
    double angle = uniform(seed, 0, M_PI);
    Rig rig = rig_create(model, axis, twist == TURNED ? angle : 0);
    rig.swaps_geoms = twist == SWAPPED;
    rs_promise_lone_balls(rig.rolling, twist == PROMISED);
    rig.resistance.spin_coefficient = 0.005;
    rig.surface.mu = 0.3;
    Vec3 normal = vec_unit_or(vec_add(UP, random_vector(seed, 0.05)), UP);
    rig_add_plane(&rig, normal, 0);
    Vec3 velocity = vec_across(random_vector(seed, 2), normal);
    dBodyID ball =
        rig_add_ball(&rig, RADIUS, 1, vec_scale(normal, RADIUS), velocity, random_vector(seed, 3));
    rig_run(&rig, 400);
    Vec3 end = rig_unturned(&rig, dBodyGetPosition(ball));
    rig_destroy(&rig);
    return end;
}

static void check_same_end(RsModel model, Twist twist, double tolerance) {
    for (unsigned short seed = 0; seed < 20; seed++) {
        Vec3 plain = end_of_random_roll(model, seed, PLAIN);
        assert_near(vec_length(vec_sub(end_of_random_roll(model, seed, twist), plain)), 0,
                    tolerance);
    }
}

static void test_the_order_of_the_geoms_changes_nothing(void **state) {
    (void)state;
    for (int model = 0; rs_model_name(model); model++)
        check_same_end((RsModel)model, SWAPPED, 1e-12);
}

static void test_turning_the_world_changes_nothing(void **state) {
    (void)state;
    for (int model = 0; rs_model_name(model); model++)
        if (model != RS_MODEL_NATIVE && model != RS_MODEL_NONE) /* these keep ODE's fixed axes */
            check_same_end((RsModel)model, TURNED, 1e-9);
}

static void test_the_promise_of_lone_balls_changes_nothing(void **state) {
    (void)state;
    for (int model = 0; rs_model_name(model); model++)
        check_same_end((RsModel)model, PROMISED, 1e-9);
}

static void test_the_load_is_what_the_contact_carries(void **state) {
    (void)state;
    Rig rig = level_floor(RS_MODEL_CLAMPED);
    dBodyID ball = add_rolling_ball(&rig, 2);
    double before = 0;
    for (int step = 0; step < 110; step++) {
        before = step == 10 ? speed_of(ball) : before;
        rig_collide(&rig);
        dBodyAddForce(ball, 0, 0, -2 * RIG_GRAVITY); /* after the callback, which cannot see it */
        rig_advance(&rig);
    }
    double expected = 3 * RIG_GRAVITY * rig.resistance.coefficient / RADIUS / (1 + K);
    assert_near((before - speed_of(ball)) / (100 * rig.timestep), expected, 1e-6 * expected);
    rig_destroy(&rig);
}

/* Two weightless balls meet while they turn. Returns the second one's rotation afterwards. */
static Vec3 rotation_after_meeting(bool swaps, Vec3 *angular_momentum) {
    Rig rig = rig_create(RS_MODEL_CLAMPED, UP, 0);
    dWorldSetGravity(rig.world, 0, 0, 0);
    rig.swaps_geoms = swaps;
    rig.surface.mu = 0;
    dBodyID first = rig_add_ball(&rig, RADIUS, 1, VEC3_ZERO, (Vec3){1, 0, 0}, (Vec3){0, 3, 4});
    dBodyID second = rig_add_ball(&rig, RADIUS, 3, (Vec3){2 * RADIUS, 0, 0}, VEC3_ZERO, VEC3_ZERO);
    rig_run(&rig, 1);
    Vec3 rotation = rig_unturned(&rig, dBodyGetAngularVel(second));
    *angular_momentum = vec_add_scaled(rig_unturned(&rig, dBodyGetAngularVel(first)), rotation, 3);
    rig_destroy(&rig);
    return rotation;
}

static void test_two_bodies_get_equal_and_opposite_torques(void **state) {
    (void)state;
    for (int swaps = 0; swaps < 2; swaps++) {
        Vec3 total, rotation = rotation_after_meeting(swaps, &total);
        assert_near(vec_length(vec_sub(total, (Vec3){0, 3, 4})), 0, 1e-12);
        double impulse = 1.0 * 3 / (1 + 3), gain = 0.02 * impulse / (K * 3 * RADIUS * RADIUS);
        assert_near(rotation.y, gain * 0.6, 1e-7);
        assert_near(rotation.z, gain * 0.8, 1e-7);
    }
}

static void test_bodies_that_turn_together_feel_no_torque(void **state) {
    (void)state;
    Rig rig = rig_create(RS_MODEL_CLAMPED, UP, 0);
    dWorldSetGravity(rig.world, 0, 0, 0);
    rig.surface.mu = 0;
    dBodyID ball = rig_add_ball(&rig, RADIUS, 1, VEC3_ZERO, (Vec3){1, 0, 0}, (Vec3){0, 3, 0});
    rig_add_ball(&rig, RADIUS, 1, (Vec3){2 * RADIUS, 0, 0}, VEC3_ZERO, (Vec3){0, 3, 0});
    rig_run(&rig, 1);
    assert_near(dBodyGetLinearVel(ball)[0], 0.5, 1e-6);
    assert_near(dBodyGetAngularVel(ball)[1], 3, 1e-12);
    rig_destroy(&rig);
}

static void test_clamped_never_adds_energy(void **state) {
    (void)state;
    for (unsigned short number = 0; number < 10; number++) {
        unsigned short seed[3] = {number, 1, 2};
        Rig rig = level_floor(RS_MODEL_CLAMPED);
        dWorldSetERP(rig.world, 0); /* undoing an overlap adds energy of its own */
        rig.resistance.coefficient = uniform(seed, 0.005, 0.1);
        rig.surface.mu = 0.2;
        for (int side = -1; side <= 1; side += 2) {
            rig_add_plane(&rig, (Vec3){side, 0, 0}, -2.5);
            rig_add_plane(&rig, (Vec3){0, side, 0}, -1);
        }
        for (int i = -1; i <= 1; i++) {
            double mass = uniform(seed, 0.5, 2);
            Vec3 velocity = vec_across(random_vector(seed, 2), UP);
            rig_add_ball(&rig, RADIUS, mass, (Vec3){1.2 * i, 0, RADIUS}, velocity,
                         random_vector(seed, 3));
        }
        for (int step = 0; step < 1500; step++) {
            double before = rig_energy(&rig);
            rig_run(&rig, 1);
            assert_near(fmax(rig_energy(&rig) - before, 0), 0, 1e-12);
        }
        rig_destroy(&rig);
    }
}

static void test_a_small_outside_torque_is_held(void **state) {
    (void)state;
    Rig rig = level_floor(RS_MODEL_CLAMPED);
    dBodyID ball = add_rolling_ball(&rig, 0);
    for (int step = 0; step < 100; step++) {
        rig_collide(&rig);
        dBodyAddTorque(ball, 0, 0.5 * rig.resistance.coefficient * RIG_GRAVITY, 0);
        rig_advance(&rig);
    }
    assert_near(speed_of(ball), 0, 1e-9);
    rig_destroy(&rig);
}

static void test_many_balls_each_stop_as_one_would(void **state) {
    (void)state;
    enum { BALLS = 50 };
    Rig rig = level_floor(RS_MODEL_CLAMPED);
    dBodyID balls[BALLS];
    for (int i = 0; i < BALLS; i++)
        balls[i] = rig_add_ball(&rig, RADIUS, 1, (Vec3){0, 2.0 * i, RADIUS}, (Vec3){0.2, 0, 0},
                                (Vec3){0, 0.2 / RADIUS, 0});
    rig_run(&rig, 200);
    double deceleration = RIG_GRAVITY * 0.02 / RADIUS / (1 + K);
    for (int i = 0; i < BALLS; i++) {
        assert_near(dBodyGetPosition(balls[i])[0], 0.04 / (2 * deceleration) - 0.1 * rig.timestep,
                    1e-6);
        assert_near(speed_of(balls[i]), 0, 1e-9);
    }
    rig_destroy(&rig);
}

static void test_bad_arguments_are_refused(void **state) {
    (void)state;
    Rig rig = level_floor(RS_MODEL_CLAMPED);
    dContact contact = {0};
    assert_null(rs_create(NULL));
    assert_int_equal(rs_add_contacts(rig.rolling, &rig.resistance, &contact, 0, rig.contacts),
                     RS_NO_STEP);
    assert_int_equal(rs_begin_step(rig.rolling, 0), RS_BAD_ARGUMENT);
    assert_int_equal(rs_begin_step(rig.rolling, 0.01), RS_OK);
    assert_int_equal(rs_add_contacts(rig.rolling, &rig.resistance, &contact, 1, rig.contacts),
                     RS_BAD_ARGUMENT);
    rig.resistance.coefficient = NAN;
    assert_int_equal(rs_add_contacts(rig.rolling, &rig.resistance, &contact, 0, rig.contacts),
                     RS_BAD_ARGUMENT);
    rig_destroy(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_order_of_the_geoms_changes_nothing),
        cmocka_unit_test(test_turning_the_world_changes_nothing),
        cmocka_unit_test(test_the_promise_of_lone_balls_changes_nothing),
        cmocka_unit_test(test_the_load_is_what_the_contact_carries),
        cmocka_unit_test(test_two_bodies_get_equal_and_opposite_torques),
        cmocka_unit_test(test_bodies_that_turn_together_feel_no_torque),
        cmocka_unit_test(test_clamped_never_adds_energy),
        cmocka_unit_test(test_a_small_outside_torque_is_held),
        cmocka_unit_test(test_many_balls_each_stop_as_one_would),
        cmocka_unit_test(test_bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
