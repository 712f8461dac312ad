/* librollsweep: rolling resistance for the Open Dynamics Engine.
 *
 *     RsRolling *rolling = rs_create(world);
 *     RsResistance cloth = rs_default_resistance();
 *     cloth.coefficient = 0.0002;
 *
 *     each step:      rs_begin_step(rolling, dt);
 *                     dSpaceCollide(space, data, near);
 *                     dWorldStep(world, dt);
 *                     dJointGroupEmpty(group);
 *
 *     in near():      rs_add_contacts(rolling, &cloth, contacts, count, group);
 *
 * The library has no global state: use one RsRolling for each world, from one thread at a time.
 */
#ifndef ROLLSWEEP_H
#define ROLLSWEEP_H

#include <ode/ode.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define RS_API __attribute__((visibility("default")))
#else
#define RS_API
#endif

/** How the resistance is computed. rs_model_summary() describes each. */
typedef enum RsModel {
    RS_MODEL_NONE,
    RS_MODEL_CONSTANT,
    RS_MODEL_CLAMPED,
    RS_MODEL_NATIVE,
    RS_MODEL_ALIGNED,
    RS_MODEL_VISCOUS,
    RS_MODEL_SPRING
} RsModel;

/** The outcome of a call. After a failure, empty the joint group before you step. */
typedef enum RsStatus {
    RS_OK,
    RS_BAD_ARGUMENT, /**< A null pointer, or a value that is negative or not finite. */
    RS_NO_STEP,      /**< rs_begin_step() has not been called for this step. */
    RS_OUT_OF_MEMORY
} RsStatus;

/** The resistance of one pair of materials. Start from rs_default_resistance(). */
typedef struct RsResistance {
    RsModel model;
    /** The lever arm f, a length: the torque against the roll is f times the normal load. */
    dReal coefficient;
    /** The lever arm against spin about the contact normal. */
    dReal spin_coefficient;
    /** RS_MODEL_VISCOUS: the rolling speed at which the torque is f times the load. */
    dReal viscous_speed;
    /** RS_MODEL_SPRING: the roll, in radians, at which the spring yields. */
    dReal spring_angle;
    /** RS_MODEL_SPRING: the dashpot, as a fraction of critical damping. */
    dReal spring_damping;
} RsResistance;

/** What is remembered of one world's contacts from step to step. */
typedef struct RsRolling RsRolling;

/** The clamped model with a lever arm of 0.02, and no resistance to spin. */
RS_API RsResistance rs_default_resistance(void);

/* The two precisions of ODE lay out every struct differently, so a mixture must not link. */
#ifdef dSINGLE
#define rs_create rs_create_needs_librollsweep_built_on_single_precision_ode
#endif

/** Returns NULL if `world` is NULL, if memory runs out, or if the ODE that is running has another
 *  precision than the one that this library was built on. */
RS_API RsRolling *rs_create(dWorldID world);

/** Call it when the contact joints are gone, or will not be stepped again. NULL is allowed. */
RS_API void rs_destroy(RsRolling *rolling);

/** Forgets all contacts. Call it between steps, after you move bodies or replace geoms by hand. */
RS_API void rs_reset(RsRolling *rolling);

/** Promises, or withdraws the promise, that each body is a uniform ball which touches one fixed
 *  surface at most, has no joints, and is given no force or torque. The results are the same,
 *  and a step is faster. Call it between steps; it also does rs_reset(). */
RS_API void rs_promise_lone_balls(RsRolling *rolling, int promised);

/** Call it once per step, before collision, with the timestep that the world will take. The
 *  contact joints of the step before must be gone. */
RS_API RsStatus rs_begin_step(RsRolling *rolling, dReal timestep);

/** Creates and attaches the contact joints of one pair of geoms, and resists their roll.
 *
 *  Call it from the near callback in place of dJointCreateContact() and dJointAttach(), with
 *  all that dCollide() returned and each `surface` filled in. Either geom may be static or
 *  kinematic, and the surface means what it means to ODE. Friction that is the same in every
 *  direction is turned to oppose the slip, so that it does not depend on the heading; only
 *  RS_MODEL_NONE and RS_MODEL_NATIVE leave it on ODE's fixed axes. Every joint that is created
 *  is a contact joint. `group` must not be NULL. */
RS_API RsStatus rs_add_contacts(RsRolling *rolling, const RsResistance *resistance,
                                const dContact *contacts, int count, dJointGroupID group);

/** The name of an RsModel, or NULL past the last one. */
RS_API const char *rs_model_name(int model);

/** One sentence on an RsModel, or NULL past the last one. */
RS_API const char *rs_model_summary(int model);

#ifdef __cplusplus
}
#endif

#endif
