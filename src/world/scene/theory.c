#include "world/scene/theory.h"

#include <gsl/gsl_integration.h>

Track track_toward(const Setup *setup, const Body *body, const Material *material, Vec3 gravity,
                   Vec3 up, Vec3 direction, double sine) {
    bool guided = sine < 1 || body->solid.outline != OUTLINE_BALL || body->carried_mass > 0;
    Vec3 aside = vec_cross(up, direction), rolling = VEC3_ZERO;
    if (body->drive) {
        double mass = body->mass + body->carried_mass;
        gravity = vec_add_scaled(gravity, body->drive->last.force, 1 / mass);
        rolling = vec_scale(vec_cross(body->drive->last.torque, up),
                            1 / (mass * body->solid.radius * sine));
    }
    return (Track){.model = rs_model_traits((int)setup->model),
                   .k = body->solid.k.z * (body->mass / (body->mass + body->carried_mass)),
                   .radius = body->solid.radius,
                   .coefficient = material_lever(material, body->solid.radius),
                   .spin_coefficient = material->spin_coefficient,
                   .friction = material->friction,
                   .viscous_speed = setup->viscous_speed,
                   .crr_per_speed = setup->crr_per_speed,
                   .drag = body_drag(body, setup) / (body->mass + body->carried_mass),
                   .pressing = -vec_dot(gravity, up),
                   .driving = vec_dot(gravity, direction),
                   .turning = vec_dot(rolling, direction),
                   .sideways = guided ? 0 : vec_dot(vec_add(gravity, rolling), aside),
                   .sine = sine};
}

Track track_at_launch(const Setup *setup, const Body *body, double sine) {
    Stage stage = {0};
    stage_begin(&stage, setup, setup->incline);
    Material material = material_of(setup);
    Track track = track_toward(setup, body, &material, stage.gravity, VEC3_UP, stage.heading, sine);
    if (setup->speed == 0 && track.turning != 0) {
        double way = copysign(1, track.driving + track.turning);
        track.driving *= way;
        track.turning *= way;
    } else if (setup->speed == 0) {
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
    return hypot(track.driving + track.turning, track.sideways) <= resistance(track);
}

double theory_deceleration(Track track) {
    double deceleration =
        (resistance(track) - track.driving - track.turning) / inertia_factor(track);
    double grip = track.friction * track.pressing / track.sine;
    bool rolls = fabs(deceleration + track.driving) <= grip * (1 + 1e-12);
    return is_straight(track) && rolls && track.model->law != LAW_VISCOUS ? deceleration : NAN;
}

double theory_coefficient(Track track, double deceleration) {
    if (!is_straight(track))
        return NAN;
    double force = deceleration * inertia_factor(track) + track.driving + track.turning;
    return force * track.radius * track.sine / track.pressing - lever_from_spin(track);
}

static bool depends_on_speed(Track track) {
    return track.drag > 0 || (track.crr_per_speed > 0 && track.model->law != LAW_NONE);
}

void theory_predict_fit(Track track, Prediction *prediction) {
    double slow = theory_deceleration(track), inertia = track.sine * inertia_factor(track);
    prediction->deceleration = depends_on_speed(track) ? NAN : slow;
    prediction->deceleration_a0 = slow;
    if (!isnan(slow)) {
        double growth = track.model->law == LAW_DRY ? track.crr_per_speed : 0;
        prediction->deceleration_a1 = growth * track.pressing / inertia;
        prediction->deceleration_a2 = track.drag / inertia_factor(track);
    }
    if (track.model->law == LAW_VISCOUS && is_straight(track)) {
        double per_crr = track.pressing / (track.viscous_speed * inertia);
        prediction->deceleration_a0 =
            (resistance(track) - track.driving - track.turning) / inertia_factor(track);
        prediction->deceleration_a1 = track.coefficient / track.radius * per_crr;
        prediction->deceleration_a2 =
            track.drag / inertia_factor(track) + track.crr_per_speed * per_crr;
    }
}

typedef struct {
    const Prediction *law;
    double knee; /* the speed at which the law leaves its constant */
    bool is_for_distance;
} Slowing;

/* The variable is log(1 + v/knee), in which the integrand is smooth for any law. */
static double slowing_rate(double logarithm, void *context) {
    const Slowing *slowing = context;
    const Prediction *law = slowing->law;
    double v = slowing->knee * expm1(logarithm);
    return (slowing->is_for_distance ? v : 1) * (v + slowing->knee) /
           (law->deceleration_a0 + v * (law->deceleration_a1 + v * law->deceleration_a2));
}

/* The time or distance to stop. Its closed forms cancel badly where a term is small. */
static double integrate_slowing(const Prediction *law, double speed, bool is_for_distance) {
    double knee = fmin(law->deceleration_a0 / law->deceleration_a1,
                       sqrt(law->deceleration_a0 / law->deceleration_a2));
    Slowing slowing = {law, knee, is_for_distance};
    double integral, error;
    size_t calls;
    return gsl_integration_qng(&(gsl_function){slowing_rate, &slowing}, 0, log1p(speed / knee), 0,
                               1e-10, &integral, &error, &calls)
               ? NAN
               : integral;
}

/* At this speed, sliding friction can give what the roll needs. */
static bool rolls_at(Track track, const Prediction *law, double v) {
    double needed = law->deceleration_a0 + v * (law->deceleration_a1 + v * law->deceleration_a2) +
                    track.driving - track.drag * v * v;
    return fabs(needed) <= track.friction * track.pressing / track.sine;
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
    if (depends_on_speed(track) && speed > 0) {
        if (rolls_at(track, prediction, speed)) {
            prediction->stop_time = fmax(integrate_slowing(prediction, speed, false), spin_end);
            prediction->stop_distance = integrate_slowing(prediction, speed, true);
        }
        return;
    }
    prediction->stop_time = fmax(slide_time + speed / deceleration, spin_end);
    prediction->stop_distance =
        (setup->speed + speed) / 2 * slide_time + speed * speed / (2 * deceleration);
}
