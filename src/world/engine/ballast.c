/* The iterative solver passes a load on only as fast as the lightest grain in its way can take it
 * up, so one fine grain that is pinched between coarse ones would set the step of a whole pile.
 * Such a grain goes where its neighbours do, and its own inertia does not matter. So while they all
 * are nearly still, it is given more inertia, but no more weight ("mass scaling"). */
#include "world/engine/internal.h"

void ballast_load(Engine *engine) {
    const Stage *stage = engine->stage;
    double lightest = INFINITY, heaviest = 0;
    for (int i = 0; i < stage->body_count; i++) {
        lightest = fmin(lightest, stage->bodies[i].mass);
        heaviest = fmax(heaviest, stage->bodies[i].mass);
    }
    bool is_needed = stiffness_is_followed(engine) && engine->setup->gravity > 0 &&
                     engine->setup->has_default_iterations &&
                     BALLAST_OF_NEIGHBOUR * heaviest > 2 * lightest;
    engine->ballasts =
        is_needed ? ARENA_NEW(stage->arena, Ballast, (size_t)stage->body_count) : NULL;
}

static double inertial_mass(const Engine *engine, int body) {
    return ldexp(engine->stage->bodies[body].mass, engine->ballasts[body].doublings);
}

static void weigh_contacts(const Engine *engine, const State *state) {
    double gravity = fmax(engine->setup->gravity, engine->stiffness.squeeze);
    double still = BALLAST_SPEED * BALLAST_SPEED * gravity * engine->stage->grain_radius;
    FOR_EACH(i, state->present_bodies)
        engine->ballasts[i].wanted = 0;
    for (const Contact *each = state->contacts; each < state->contacts + state->contact_count;
         each++) {
        if (each->is_with_obstacle || vec_square(state->shapes[each->shape].velocity) > still ||
            vec_square(state->shapes[each->other].velocity) > still)
            continue;
        int bodies[] = {body_of_shape(engine, each->shape), body_of_shape(engine, each->other)};
        for (int side = 0; side < 2; side++) {
            double mass = fmin(BALLAST_OF_LOAD * each->load / gravity,
                               BALLAST_OF_NEIGHBOUR * inertial_mass(engine, bodies[!side]));
            Ballast *ballast = &engine->ballasts[bodies[side]];
            ballast->wanted = mass > ballast->wanted ? mass : ballast->wanted;
        }
    }
}

void ballast_apply(Engine *engine, const State *state) {
    weigh_contacts(engine, state);
    FOR_EACH(i, state->present_bodies) {
        Ballast *ballast = &engine->ballasts[i];
        double own = engine->stage->bodies[i].mass, mass = inertial_mass(engine, i);
        if (!dBodyIsEnabled(engine->bodies[i]))
            continue;
        /* It grows by degrees, and goes at once. */
        int doublings = ballast->wanted > 2 * mass   ? ballast->doublings + 1
                        : ballast->wanted > mass / 2 ? ballast->doublings
                        : ballast->wanted > own      ? ilogb(ballast->wanted / own)
                                                     : 0;
        if (doublings != ballast->doublings) {
            ballast->doublings = doublings;
            mass = inertial_mass(engine, i);
            objects_set_mass(engine, i, mass);
        }
        if (doublings > 0)
            dBodyAddForce(engine->bodies[i], VEC3_XYZ(vec_scale(engine->stage->gravity,
                                                                (own - mass) / engine->mass_unit)));
    }
}
