#include "world/theory.h"

Track track_toward(const Setup *setup, const Body *body, const Material *material, Vec3 gravity,
                   Vec3 up, Vec3 direction, double sine) {
    bool guided = sine < 1 || body->solid.outline != OUTLINE_BALL || body->carried_mass > 0;
    return (Track){.model = rs_model_traits((int)setup->model),
                   .k = body->solid.k.z * (body->mass / (body->mass + body->carried_mass)),
                   .radius = body->solid.radius,
                   .coefficient = material_lever(material, body->solid.radius),
                   .spin_coefficient = material->spin_coefficient,
                   .friction = material->friction,
                   .viscous_speed = setup->viscous_speed,
                   .pressing = -vec_dot(gravity, up),
                   .driving = vec_dot(gravity, direction),
                   .sideways = guided ? 0 : vec_dot(gravity, vec_cross(up, direction)),
                   .sine = sine};
}

Track track_at_launch(const Setup *setup, const Body *body, double sine) {
    Stage stage = {0};
    stage_begin(&stage, setup, setup->incline);
    Material material = material_of(setup);
    Track track = track_toward(setup, body, &material, stage.gravity, VEC3_UP, stage.heading, sine);
    if (setup->speed == 0) {
        track.driving = hypot(track.driving, track.sideways);
        track.sideways = 0;
    }
    return track;
}

static bool is_straight(Track track) {
    return fabs(track.sideways) <= 1e-9 * track.pressing;
}

/* A ball in a groove spins about each wall's normal as it rolls. */
static double lever_from_spin(Track track) {
    return track.spin_coefficient * sqrt(1 - track.sine * track.sine) / track.sine;
}

/* The speed-independent resistance, as a force per unit mass. */
static double resistance(Track track) {
    if (track.model->law == LAW_NONE)
        return 0;
    double lever = track.model->law == LAW_VISCOUS ? 0 : track.coefficient;
    return (lever + lever_from_spin(track)) * track.pressing / (track.radius * track.sine);
}

static double inertia_factor(Track track) {
    return 1 + track.k / (track.sine * track.sine);
}

bool theory_holds(Track track) {
    return hypot(track.driving, track.sideways) <= resistance(track);
}

double theory_deceleration(Track track) {
    double deceleration = (resistance(track) - track.driving) / inertia_factor(track);
    double grip = track.friction * track.pressing / track.sine;
    bool rolls = fabs(deceleration + track.driving) <= grip * (1 + 1e-12);
    return is_straight(track) && rolls && track.model->law != LAW_VISCOUS ? deceleration : NAN;
}

double theory_coefficient(Track track, double deceleration) {
    if (!is_straight(track))
        return NAN;
    double force = deceleration * inertia_factor(track) + track.driving;
    return force * track.radius * track.sine / track.pressing - lever_from_spin(track);
}

void theory_predict_fit(Track track, Prediction *prediction) {
    prediction->deceleration = theory_deceleration(track);
    if (!isnan(prediction->deceleration))
        prediction->deceleration_a1 = 0;
    if (track.model->law == LAW_VISCOUS && is_straight(track))
        prediction->deceleration_a1 = track.coefficient / track.radius * track.pressing /
                                      (track.viscous_speed * track.sine * inertia_factor(track));
}

/* From a launch with slip between 0 and 1, friction slows the body and winds it up. */
static void predict_slide(const Setup *setup, Track track, Prediction *prediction) {
    double k = track.k, grip = track.friction * track.pressing;
    double wind_up = (grip - resistance(track)) / k;
    double slowing = grip - track.driving;
    if (setup->slip < 0 || setup->slip > 1 || track.sine < 1 || wind_up <= 0 ||
        wind_up + slowing <= 0 || isnan(prediction->deceleration))
        return;
    prediction->roll_time = setup->slip * setup->speed / (wind_up + slowing);
    prediction->roll_speed = setup->speed - slowing * prediction->roll_time;
}

static double spin_time(const Setup *setup, Track track) {
    if (setup->spin == 0)
        return 0;
    return track.k * track.radius * track.radius * fabs(setup->spin) /
           (track.spin_coefficient * track.pressing);
}

void theory_predict_launch(const Setup *setup, Track track, Prediction *prediction) {
    bool holds = theory_holds(track);
    if (setup->speed > 0 || !holds)
        theory_predict_fit(track, prediction);
    if (setup->slip * setup->speed == 0) {
        prediction->roll_time = 0;
        prediction->roll_speed = setup->speed;
    } else {
        predict_slide(setup, track, prediction);
    }

    double deceleration = theory_deceleration(track);
    double slide_time = prediction->roll_time, speed = prediction->roll_speed;
    double spin_end = spin_time(setup, track);
    if (!holds || !(deceleration > 0) || isnan(slide_time) || !isfinite(spin_end))
        return;
    prediction->stop_time = fmax(slide_time + speed / deceleration, spin_end);
    prediction->stop_distance =
        (setup->speed + speed) / 2 * slide_time + speed * speed / (2 * deceleration);
}
