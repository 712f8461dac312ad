#include "trial.h"

#include <btBulletDynamicsCommon.h>

static void roll(const Trial *trial, double speeds[2]) {
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);
    world.setGravity({0, 0, -9.81});

    btStaticPlaneShape plane({0, 0, 1}, 0);
    btRigidBody ground(0, nullptr, &plane);
    ground.setFriction(1);

    btSphereShape sphere(trial->radius);
    btVector3 inertia;
    sphere.calculateLocalInertia(1, inertia);
    btRigidBody ball(1, nullptr, &sphere, inertia);
    ball.setFriction(1);
    ball.setRollingFriction(trial->rolling_friction);
    ball.translate({0, 0, trial->radius});
    ball.setLinearVelocity({trial->speed, 0, 0});
    ball.setAngularVelocity({0, trial->speed / trial->radius, 0});
    ball.setActivationState(DISABLE_DEACTIVATION);

    world.addRigidBody(&ground);
    world.addRigidBody(&ball);
    for (long step = 0; step < trial->steps; step++) {
        for (int i = 0; trial->has_remedy && i < dispatcher.getNumManifolds(); i++)
            dispatcher.getManifoldByIndexInternal(i)->clearManifold();
        world.stepSimulation(trial->timestep, 0);
        note_speed(trial, step, ball.getLinearVelocity().x(), speeds);
    }
    world.removeRigidBody(&ball);
    world.removeRigidBody(&ground);
}

int main(int argc, char **argv) {
    return run_trial(argc, argv, roll);
}
