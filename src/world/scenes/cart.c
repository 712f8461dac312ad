/* The coast-down test, and a driven cart. The chassis is level with the axles, so that only the
 * drive shifts load from one to the other. */
#include "world/scene/scene.h"

enum { WHEEL_COUNT = 4 };

/* In wheel radii. */
static const Vec3 CHASSIS_SIZE = {8, 4, 0.8};
static const double AXLE_OFFSET = 3;

static void change_defaults(Setup *defaults) {
    defaults->mass = 10;
    defaults->radius = 0.1;
    defaults->crr = 0.02;
}

/* The front of the chassis, and the default CFM of all that the wheels carry. */
static const Rule RULES[] = {
    {PARAMETER_frontal_area, "4 * 0.8 * radius * radius"},
    {PARAMETER_cfm, "1e-11 s / (mass + 4 * wheel_mass)"},
    {0},
};

static Solid chassis_solid(double radius) {
    Vec3 size = CHASSIS_SIZE, square = {size.x * size.x, size.y * size.y, size.z * size.z};
    Vec3 k = {square.y + square.z, square.z + square.x, square.x + square.y};
    return (Solid){OUTLINE_FRAME, radius, vec_scale(size, radius), .k = vec_scale(k, 1.0 / 12)};
}

/* About the axles, times `scale`. */
static const Drive *drive_of(const Setup *setup, double scale, Arena *arena) {
    Amount none[3] = {0}, torque[3] = {0};
    torque[1] = amount_varies(setup->timed_drive_torque) ? setup->timed_drive_torque
                                                         : amount_of(setup->drive_torque);
    return drive_create(none, torque, scale, setup, arena);
}

static void build(const Setup *setup, const Layout *layout, Stage *stage) {
    (void)layout;
    stage_begin(stage, setup, setup->incline);
    stage_add_floor(stage, setup);
    double load = (setup->mass / WHEEL_COUNT + setup->wheel_mass) * -stage->gravity.z;
    Vec3 centre = {0, 0, resting_distance(setup, setup_is_ball(setup) ? load : load / 2)};

    Body wheel = body_of(setup, centre);
    body_launch(&wheel, setup, VEC3_UP, setup->radius);
    wheel.axis = (Vec3){0, -1, 0};
    wheel.mass = setup->wheel_mass;
    wheel.carried_mass = setup->mass / WHEEL_COUNT;
    wheel.area = setup->frontal_area / WHEEL_COUNT; /* the air pushes at the height of the axles */
    wheel.cfm = setup->cfm;
    wheel.drive = drive_of(setup, 1, stage->arena);
    stage_add_body(stage, (Body){.solid = chassis_solid(setup->radius),
                                 .mass = setup->mass,
                                 .cfm = setup->cfm,
                                 .position = centre,
                                 .velocity = wheel.velocity,
                                 .axis = VEC3_UP,
                                 .drive = drive_of(setup, -WHEEL_COUNT, stage->arena)});
    double ahead = AXLE_OFFSET * setup->radius;
    double aside = CHASSIS_SIZE.y / 2 * setup->radius + solid_reach(&wheel.solid);
    for (int i = 0; i < WHEEL_COUNT; i++) {
        wheel.position = (Vec3){i < 2 ? ahead : -ahead, i % 2 ? aside : -aside, centre.z};
        stage_add_body(stage, wheel);
        stage_add_hinge(stage, (Hinge){0, i + 1});
    }
    stage->roller = 1;
    stage->stops_together = true;
}

static void predict(const Setup *setup, const Stage *stage, Prediction *prediction) {
    const Body *wheel = &stage->bodies[1];
    Track track = track_at_launch(setup, wheel, 1);
    if (wheel->drive) {
        /* The lighter axle slips first: it has lost this share of its load. */
        double lost = fabs(track.turning) / (AXLE_OFFSET * track.pressing);
        track.friction -= (track.friction + track.coefficient / track.radius) * lost;
        if (wheel->drive->steady_from > 0 ||
            (isnan(theory_deceleration(track)) && !theory_holds(track)))
            return;
    }
    theory_predict_launch(setup, track, prediction);
}

const Scene SCENE_CART = {
    .name = "cart",
    .summary = "A chassis of `mass` rolls on four hinged wheels of `shape`, `radius` and "
               "`wheel_mass`, which `drive_torque` can turn.",
    .takes = PARAMETER_LIST(PARAMETER_wheel_mass, PARAMETER_frontal_area, PARAMETER_drive_torque),
    .ignores = PARAMETER_LIST(PARAMETER_density, PARAMETER_heading, PARAMETER_slip, PARAMETER_spin),
    .takes_cylinders = true,
    .has_redundant_contacts = true,
    .observers = OBSERVER_LIST(&OBSERVER_FIT, &OBSERVER_STOP, &OBSERVER_TRAVEL, &OBSERVER_OUTCOME,
                               &OBSERVER_FINAL_POSITION, DIAGNOSTIC_OBSERVERS),
    .build = build,
    .adapt = scene_name_floor,
    .change_defaults = change_defaults,
    .rules = RULES,
    .predict = predict,
};
