#include "forces.h"

#include "patch.h"

/* A lone ball has no feedback, which would slow its step. All that it has gained beyond gravity is
 * from its one contact. */
static void force_on_lone_ball(const Patch *patch, Vec3 *force, Vec3 *torque) {
    const Side *ball = &patch->first;
    const dReal *velocity = dBodyGetLinearVel(ball->body),
                *turning = dBodyGetAngularVel(ball->body);
    double rate = 1 / patch->timestep;
    Vec3 acceleration = vec_scale(vec_sub(VEC3_FROM(velocity), ball->motion.linear), rate);
    *force = vec_scale(vec_sub(acceleration, patch->step->gravity), 1 / ball->inverse_mass);
    *torque = vec_sub(
        vec_scale(vec_sub(VEC3_FROM(turning), ball->motion.angular), rate / ball->inverse_inertia),
        vec_cross(ball->arm, *force));
}

void rs_solved_force(const RsTrace *trace, Vec3 *force, Vec3 *torque) {
    const Patch *patch = trace->patch;
    if (patch->step->has_lone_balls) {
        force_on_lone_ball(patch, force, torque);
        return;
    }
    const Side *own = patch->is_swapped ? &patch->second : &patch->first;
    Vec3 arm = vec_sub(VEC3_FROM(trace->contact.geom.pos), own->position);
    *force = VEC3_FROM(trace->feedback.f1);
    *torque = vec_sub(VEC3_FROM(trace->feedback.t1), vec_cross(arm, *force));
    if (trace != patch->points)
        return;
    *torque = vec_add(*torque, own->added_torque);
    if (patch->spin_joint)
        *torque = vec_add(*torque, VEC3_FROM(patch->spin_feedback.t1));
}
