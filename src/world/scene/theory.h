/* Closed forms. They stand beside the simulated results and never replace them. */
#pragma once

#include "rolling/traits.h"
#include "world/scene/stage.h"

/* A rolling body, and what it feels of the surface under it. */
typedef struct {
    const ModelTraits *model;
    double k; /* the moment of inertia that turns, over r^2 and all the mass that moves */
    double radius, coefficient, spin_coefficient, friction, viscous_speed;

    double crr_per_speed, drag; /* the force of the air, over the mass and the squared speed */

    double pressing; /* gravity and cohesion into the track */
    double driving;  /* gravity along the direction of travel */
    double turning;  /* a torque that rolls it that way, over the mass and the rolling radius */
    double sideways; /* gravity across it that nothing carries, so that the path bends */
    double sine;     /* of half the groove angle; 1 on a plane */
} Track;

/* NaN where there is no closed form. */
typedef struct {
    double deceleration; /* only where it does not change with speed */
    double deceleration_a0, deceleration_a1, deceleration_a2;
    double roll_time, roll_speed;
    double stop_time, stop_distance;
} Prediction;

#define NO_PREDICTION ((Prediction){NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN})

/* `up` is the unit normal of a plane, or the bisector of a groove. A drive counts as it is at its
 * end, and its force as a part of gravity. */
Track track_toward(const Setup *setup, const Body *body, const Material *material, Vec3 gravity,
                   Vec3 up, Vec3 direction, double sine);

/* The track under a body launched on the setup's slope; from rest, it sets off downhill. */
Track track_at_launch(const Setup *setup, const Body *body, double sine);

/* Whether a body at rest stays at rest. */
bool theory_holds(Track track);

/* Each is NaN where the path bends or the body cannot roll without slip. The deceleration
 * is that of a slow roll. */
double theory_deceleration(Track track);
double theory_coefficient(Track track, double deceleration);

/* Fills in the closed forms for the fits. */
void theory_predict_fit(Track track, Prediction *prediction);

/* Fills in all the closed forms for a launch along one endless track. */
void theory_predict_launch(const Setup *setup, Track track, Prediction *prediction);
