/* librollsweep among several touching balls, in a plain program that never retries a step. */
#include "rig.h"
#include "unit.h"

static const RsModel HOLDING_MODELS[] = {RS_MODEL_CLAMPED, RS_MODEL_ALIGNED};

/* A pyramid of `layers` layers of 3 or 4 `sides`, exactly symmetric. Returns how far a ball has
 * moved at most, in radii, after half a second, or 40 steps of a taller one. */
static double pyramid_shift(Rig *rig, double radius, int sides, int layers) {
    double spacing = 2.04 * radius, mass = 1e4 * pow(radius, 3);
    double offset = spacing / (sides == 3 ? sqrt(3) : sqrt(2));
    double rise = sqrt(pow(2 * radius - 1e-4 * radius, 2) - offset * offset);
    Vec3 along = {spacing, 0, 0};
    Vec3 across = sides == 3 ? (Vec3){spacing / 2, spacing * sqrt(0.75), 0} : (Vec3){0, spacing, 0};
    dWorldSetContactSurfaceLayer(rig->world, 1e-3 * radius);
    rig->resistance.coefficient = 0.3 * radius;
    rig->timestep = 1e-3;
    rig_add_plane(rig, VEC3_UP, 0);
    Vec3 starts[RIG_MOST_GEOMS];
    for (int layer = 0; layer < layers; layer++) {
        int width = layers - layer;
        for (int i = 0; i < width * width; i++) {
            int row = i / width, column = i % width;
            if (sides == 3 && row + column >= width)
                continue;
            double middle = (width - 1.0) / (sides == 3 ? 3 : 2);
            Vec3 place = vec_add_scaled(vec_scale(along, row - middle), across, column - middle);
            place.z = radius + layer * rise;
            starts[rig->geom_count] = place;
            rig_add_ball(rig, radius, mass, place, VEC3_ZERO, VEC3_ZERO);
        }
    }
    rig_run(rig, layers == 2 ? 500 : 40);
    double shift = 0;
    for (int i = 1; i < rig->geom_count; i++) {
        Vec3 end = rig_unturned(rig, dGeomGetPosition(rig->geoms[i]));
        shift = fmax(shift, vec_length(vec_sub(end, starts[i])) / radius);
    }
    return shift;
}

static void test_symmetric_pyramids_stand(void **state) {
    (void)state;
    const double radii[] = {0.003, 0.01, 0.1, 1};
    for (int number = 0; number < 64; number++) {
        double radius = radii[number % 4];
        Rig rig = rig_create(HOLDING_MODELS[number >> 2 & 1], VEC3_UP, 0);
        rig.resistance.spin_coefficient = number & 8 ? 0.1 * radius : 0;
        double shift = pyramid_shift(&rig, radius, number & 16 ? 4 : 3, number & 32 ? 3 : 2);
        assert_near(shift, 0, 1e-3);
        assert_int_equal(rig_solver_failures(), 0);
        rig_destroy(&rig);
    }
}

static void test_a_pyramid_stands_under_quickstep(void **state) {
    (void)state;
    Rig rig = rig_create(RS_MODEL_CLAMPED, VEC3_UP, 0);
    rig.iterations = 100;
    assert_near(pyramid_shift(&rig, 0.1, 3, 2), 0, 1e-3);
    rig_destroy(&rig);
}

static void test_balls_poured_into_a_box_never_stall_the_solver(void **state) {
    (void)state;
    unsigned short seed[3] = {4, 5, 9};
    for (int number = 0; number < 24; number++) {
        double radius = exp(uniform(seed, log(0.003), log(1)));
        Rig rig = rig_create(HOLDING_MODELS[number % 2], VEC3_UP, 0);
        rig.resistance.coefficient = uniform(seed, 0.01, 0.3) * radius;
        rig.resistance.spin_coefficient = number & 2 ? 0.05 * radius : 0;
        rig.timestep = uniform(seed, 0.02, 0.1) * sqrt(radius / RIG_GRAVITY);
        rig.surface.mu = uniform(seed, 0.2, 1);
        dWorldSetContactSurfaceLayer(rig.world, 1e-3 * radius);
        rig_add_plane(&rig, VEC3_UP, 0);
        for (int side = -1; side <= 1; side += 2) {
            rig_add_plane(&rig, (Vec3){side, 0, 0}, -2.2 * radius);
            rig_add_plane(&rig, (Vec3){0, side, 0}, -1.6 * radius);
        }
        for (int i = 0; i < 5; i++) {
            Vec3 place = random_vector(seed, radius / 2);
            place.z = radius * (1.2 + 2.1 * i);
            rig_add_ball(&rig, radius, 1e4 * pow(radius, 3), place, VEC3_ZERO, VEC3_ZERO);
        }
        double energy = rig_energy(&rig);
        rig_run(&rig, 400);
        assert_true(rig_energy(&rig) < energy);
        assert_int_equal(rig_solver_failures(), 0);
        rig_destroy(&rig);
    }
}

/* Where a ball ends that another has struck off centre, in the frame of the shot. */
static Vec3 end_of_struck_ball(unsigned short number, double heading, bool floor_is_met_first) {
    unsigned short seed[3] = {number, 3, 5};
    double radius = 0.03, speed = uniform(seed, 0.3, 2);
    Rig rig = rig_create(RS_MODEL_CLAMPED, VEC3_UP, heading);
    rig.resistance.coefficient = uniform(seed, 0.005, 0.05) * radius;
    rig.surface = (dSurfaceParameters){.mode = dContactApprox1 | dContactBounce,
                                       .mu = uniform(seed, 0.05, 0.3),
                                       .bounce = 0.5,
                                       .bounce_vel = 0.1};
    dWorldSetERP(rig.world, 0);
    if (floor_is_met_first)
        rig_add_plane(&rig, VEC3_UP, 0);
    Vec3 place = {0.1, uniform(seed, -radius, radius), radius};
    dBodyID struck = rig_add_ball(&rig, radius, 0.2, place, VEC3_ZERO, VEC3_ZERO);
    rig_add_ball(&rig, radius, 0.2, (Vec3){0, 0, radius}, (Vec3){speed, 0, 0},
                 (Vec3){0, speed / radius, 0});
    if (!floor_is_met_first)
        rig_add_plane(&rig, VEC3_UP, 0);
    rig_run(&rig, 200);
    Vec3 travel = vec_sub(rig_unturned(&rig, dBodyGetPosition(struck)), place);
    assert_int_equal(rig_solver_failures(), 0);
    rig_destroy(&rig);
    return travel;
}

static void test_a_shot_is_the_same_at_any_heading(void **state) {
    (void)state;
    for (unsigned short number = 0; number < 40; number++) {
        Vec3 straight = end_of_struck_ball(number, 0, number % 2);
        Vec3 turned = end_of_struck_ball(number, 0.1 + number, number % 2);
        assert_true(vec_length(straight) > 1e-3);
        assert_near(vec_length(vec_sub(turned, straight)), 0, 1e-6 * vec_length(straight));
    }
}

/* A slope presses the ball to a wall, and runs down along it. Each surface carries its share of
 * the weight, resists with f times that, and lets the ball turn at v/r about its own axis. */
static double speed_along_wall(RsModel model, double share_of_limit, double heading, int steps) {
    double radius = 0.05, crr = 0.05, pressing = 3;
    double driving = share_of_limit * crr * (RIG_GRAVITY + pressing);
    Rig rig = rig_create(model, VEC3_UP, heading);
    Vec3 gravity = vec_turned((Vec3){driving, -pressing, -RIG_GRAVITY}, VEC3_UP, heading);
    dWorldSetGravity(rig.world, VEC3_XYZ(gravity));
    dWorldSetERP(rig.world, 0);
    dWorldSetCFM(rig.world, 1e-11); /* a held ball creeps at a few times CFM times its weight */
    rig.resistance.coefficient = crr * radius;
    rig_add_plane(&rig, VEC3_UP, 0);
    rig_add_plane(&rig, (Vec3){0, 1, 0}, -radius);
    dBodyID ball = rig_add_ball(&rig, radius, 1, (Vec3){0, 0, radius}, VEC3_ZERO, VEC3_ZERO);
    rig_run(&rig, steps);
    double speed = speed_of(ball);
    rig_destroy(&rig);
    return speed;
}

static void test_a_ball_against_a_wall_holds_to_the_exact_limit(void **state) {
    (void)state;
    for (int i = 0; i < 8; i++) {
        RsModel model = HOLDING_MODELS[i % 2];
        assert_near(speed_along_wall(model, 0.99, 0.3 * i, 300), 0, 1e-9);
        double acceleration = 0.01 * 0.05 * (RIG_GRAVITY + 3) / (1 + 2 * 0.4);
        assert_near(speed_along_wall(model, 1.01, 0.3 * i, 300) -
                        speed_along_wall(model, 1.01, 0.3 * i, 100),
                    acceleration, 1e-3 * acceleration);
    }
}

/* The floor's friction keeps the angular momentum about the floor, and so does a level blow. Each
 * ball loses f times its weight from it in every step in which it rolls, the first included. */
static void test_a_ball_is_resisted_from_the_step_in_which_it_is_struck(void **state) {
    (void)state;
    double radius = 0.05, crr = 0.02, momentum = 0;
    Rig rig = rig_create(RS_MODEL_CLAMPED, VEC3_UP, 0.7);
    rig.resistance.coefficient = crr * radius;
    rig.surface.mu = 0.2;
    rig.is_smooth_between_bodies = true;
    rig_add_plane(&rig, VEC3_UP, 0);
    dBodyID balls[2] = {rig_add_ball(&rig, radius, 1, (Vec3){0, 0, radius}, VEC3_ZERO, VEC3_ZERO)};
    rig_run(&rig, 10);
    balls[1] = rig_add_ball(&rig, radius, 1, (Vec3){-1.9999 * radius, 0, radius}, (Vec3){1, 0, 0},
                            VEC3_ZERO);
    rig_run(&rig, 1);
    for (int i = 0; i < 2; i++)
        momentum += rig_unturned(&rig, dBodyGetLinearVel(balls[i])).x +
                    0.4 * radius * rig_unturned(&rig, dBodyGetAngularVel(balls[i])).y;
    assert_near(momentum, 1 - 2 * crr * RIG_GRAVITY * rig.timestep, 1e-8);
    rig_destroy(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_symmetric_pyramids_stand),
        cmocka_unit_test(test_a_pyramid_stands_under_quickstep),
        cmocka_unit_test(test_balls_poured_into_a_box_never_stall_the_solver),
        cmocka_unit_test(test_a_shot_is_the_same_at_any_heading),
        cmocka_unit_test(test_a_ball_against_a_wall_holds_to_the_exact_limit),
        cmocka_unit_test(test_a_ball_is_resisted_from_the_step_in_which_it_is_struck),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
