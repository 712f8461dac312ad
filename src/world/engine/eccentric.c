/* The contacts of clumps among bodies, and of all that they lean on. Such a normal misses the
 * centre of mass, so friction changes the load that bounds it. ODE's exact solver takes its bounds
 * from the loads without friction, and the rolling library forecasts for a ball. So these contacts
 * are first solved together here, and the law `precise` gives ODE the bounds and the directions
 * that follow.
 *
 * ODE's bounce, which reverses the speed of approach, can then gain energy too. Here an impact
 * first stops the approach, and then gives that impulse again, times the restitution (Poisson's
 * law). For a ball the two are the same. */
#include "world/engine/coupled.h"
#include "world/engine/internal.h"

#include "rolling/traits.h"

struct Eccentric {
    bool *is_involved; /* of each body */
    Mover *movers;     /* the bodies, and then the obstacles */
    Link *links, *before;
    int *numbers; /* of each link's contact */
    int count, room;
    Foresight *foresights; /* of each contact */
};

void eccentric_load(Engine *engine, const State *state) {
    const Stage *stage = engine->stage;
    engine->eccentric = NULL;
    if (!state->orientations || stage->grain_count > 0)
        return;
    Eccentric *own = engine->eccentric = ARENA_NEW(stage->arena, Eccentric, 1);
    own->is_involved = ARENA_NEW(stage->arena, bool, (size_t)stage->body_count);
    own->movers =
        ARENA_NEW(stage->arena, Mover, (size_t)(stage->body_count + stage->obstacle_count));
}

const Foresight *eccentric_foresights(const Engine *engine, int contact) {
    const Foresight *own = engine->eccentric ? &engine->eccentric->foresights[contact] : NULL;
    return own && own->is_given ? own : NULL;
}

/* ---- The bodies and their contacts, as movers and links */

static void make_room(Eccentric *own, Arena *arena, int count) {
    if (count <= own->room)
        return;
    own->room = 2 * count;
    own->links = ARENA_NEW(arena, Link, (size_t)own->room);
    own->before = ARENA_NEW(arena, Link, (size_t)own->room);
    own->numbers = ARENA_NEW(arena, int, (size_t)own->room);
    own->foresights = ARENA_NEW(arena, Foresight, (size_t)own->room);
}

static void find_involved(const Engine *engine, const State *state) {
    bool *is_involved = engine->eccentric->is_involved;
    for (int i = 0; i < engine->stage->body_count; i++)
        is_involved[i] = engine->stage->bodies[i].solid.clump && !state->bodies[i].removed_by;
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        for (const Contact *each = state->contacts; each < state->contacts + state->contact_count;
             each++) {
            bool *first = &is_involved[body_of_shape(engine, each->shape)];
            bool *second =
                each->is_with_obstacle ? first : &is_involved[body_of_shape(engine, each->other)];
            if (*first != *second)
                has_spread = *first = *second = true;
        }
    }
}

static Mover mover_of(dBodyID body) {
    return body ? (Mover){VEC3_FROM(dBodyGetLinearVel(body)),
                          .turning = VEC3_FROM(dBodyGetAngularVel(body))}
                : (Mover){0};
}

static Mover mover_of_body(const Engine *engine, int body) {
    Mover mover = mover_of(engine->bodies[body]);
    double unit = engine->mass_unit, inverse = unit / engine->stage->bodies[body].mass;
    mover.mobility = (Rotation){{inverse, 0, 0}, {0, inverse, 0}, {0, 0, inverse}};
    mover.turning_mobility = (Rotation){tumbling_response(engine, body, (Vec3){unit, 0, 0}),
                                        tumbling_response(engine, body, (Vec3){0, unit, 0}),
                                        tumbling_response(engine, body, (Vec3){0, 0, unit})};
    return mover;
}

static Mover mover_of_obstacle(const Engine *engine, const State *state, int obstacle) {
    Mover mover = mover_of(engine->fixtures[obstacle].carrier);
    if (!state_slides(state, obstacle))
        return mover;
    const Slider *slider = &engine->stage->obstacles[obstacle].slider;
    Vec3 way = slider->direction, scaled = vec_scale(way, engine->mass_unit / slider->mass);
    mover.mobility =
        (Rotation){vec_scale(scaled, way.x), vec_scale(scaled, way.y), vec_scale(scaled, way.z)};
    return mover;
}

static Vec3 arm_on(dBodyID body, Vec3 point) {
    return body ? vec_sub(point, VEC3_FROM(dBodyGetPosition(body))) : VEC3_ZERO;
}

static Link link_of(const Engine *engine, const State *state, const Contact *contact) {
    Mover *movers = engine->eccentric->movers;
    int first = body_of_shape(engine, contact->shape), other = contact->other;
    int second = contact->is_with_obstacle ? engine->stage->body_count + other
                                           : body_of_shape(engine, other);
    if (contact->is_with_obstacle)
        movers[second] = mover_of_obstacle(engine, state, other);
    dBodyID met =
        contact->is_with_obstacle ? engine->fixtures[other].carrier : engine->bodies[second];
    const ModelTraits *model = rs_model_traits((int)engine->setup->model);
    return (Link){{&movers[first], &movers[second]},
                  {arm_on(engine->bodies[first], contact->point), arm_on(met, contact->point)},
                  contact->normal,
                  contact->material->friction,
                  model->law == LAW_DRY && !model->rocks ? contact_lever(engine, state, contact)
                                                         : 0,
                  .spin_lever = model->law == LAW_NONE ? 0 : contact->material->spin_coefficient};
}

static Parties parties_of(const Engine *engine, const State *state, const Contact *contact) {
    return contact->is_with_obstacle
               ? parties_of_obstacle(engine, state, contact->shape, contact->other)
               : parties_of_pair(engine, state, (Pair){contact->shape, contact->other});
}

static dContact point_of(const Contact *contact) {
    return (dContact){.geom = {.pos = {VEC3_XYZ(contact->point)},
                               .normal = {VEC3_XYZ(contact->normal)},
                               .depth = -contact->gap}};
}

static void gather(const Engine *engine, const State *state) {
    Eccentric *own = engine->eccentric;
    make_room(own, engine->stage->arena, state->contact_count);
    find_involved(engine, state);
    FOR_EACH(i, state->present_bodies)
        if (own->is_involved[i])
            own->movers[i] = mover_of_body(engine, i);
    own->count = 0;
    for (int i = 0; i < state->contact_count; i++) {
        const Contact *contact = &state->contacts[i];
        dContact point = point_of(contact);
        own->foresights[i] = (Foresight){0};
        if (engine->contacts.rows[i].law != &LAW_PRECISE ||
            !own->is_involved[body_of_shape(engine, contact->shape)] ||
            (engine->is_passing &&
             impacts_leave_out(engine, state, parties_of(engine, state, contact), &point, 1)))
            continue;
        own->numbers[own->count] = i;
        own->links[own->count++] = link_of(engine, state, contact);
        own->foresights[i].is_given = true;
    }
}

/* ---- The swing. A sphere goes round its clump's centre, so a point of contact that is still now
 * would not be after the step. It is given half of that change in advance, as on a curve. */

static Vec3 swing_of(const Engine *engine, const State *state, int shape, Vec3 point) {
    int body = body_of_shape(engine, shape);
    if (!engine->stage->bodies[body].solid.clump)
        return VEC3_ZERO;
    Vec3 turning = engine->eccentric->movers[body].turning, centre = state->bodies[body].position;
    Vec3 offset = vec_sub(state->shapes[shape].position, centre);
    return vec_add(vec_cross(turning, vec_cross(turning, offset)),
                   vec_cross(tumbling_acceleration(engine, body), vec_sub(point, centre)));
}

static void allow_for_swing(const Engine *engine, const State *state, int number) {
    const Contact *contact = &state->contacts[number];
    Vec3 swing = swing_of(engine, state, contact->shape, contact->point);
    if (!contact->is_with_obstacle)
        swing = vec_sub(swing, swing_of(engine, state, contact->other, contact->point));
    Vec3 ahead = vec_scale(swing, -engine->dt / 2);
    engine->contacts.rows[number].lift += vec_dot(ahead, contact->normal);
    engine->eccentric->foresights[number].slip = vec_across(ahead, contact->normal);
}

/* ---- Impacts */

/* Sets what stops each approach, and returns whether anything rebounds. What only rests or rolls
 * may go on as it does. */
static bool aim_impact(const Engine *engine, const State *state) {
    const Eccentric *own = engine->eccentric;
    bool rebounds = false;
    for (int i = 0; i < own->count; i++) {
        Link *link = &own->links[i];
        const Contact *contact = &state->contacts[own->numbers[i]];
        Parties parties = parties_of(engine, state, contact);
        dContact point = point_of(contact);
        double lift = point.surface.motionN = engine->contacts.rows[own->numbers[i]].lift;
        double speed = vec_dot(link_velocity(link), link->normal);
        double stopped = speed + impacts_closing_speed(parties, &point.geom);
        bool is_struck = impacts_strikes(engine, state, parties, &point);
        link->target =
            vec_scale(link->normal, is_struck ? stopped : fmin(fmin(speed, stopped), lift));
        rebounds |= is_struck && contact->material->restitution > 0;
    }
    return rebounds;
}

/* The work of all the impulses, at the velocities that the movers now have. */
static double work_of(const Link *links, int count) {
    double work = 0;
    for (const Link *link = links; link < links + count; link++)
        work += vec_dot(impulse_linear(link->impulse, link->normal),
                        vec_sub(link_velocity(link), link->target)) +
                vec_dot(impulse_angular(link->impulse, link->normal), link_turning(link));
    return work;
}

/* Contacts that differ in restitution could still gain energy together, so the whole is then cut to
 * what gains none. Each link is left with its impulse. */
static void cap_energy(const Eccentric *own) {
    double after = work_of(own->links, own->count);
    for (int i = 0; i < own->count; i++) {
        own->before[i] = own->links[i];
        link_set_impulse(&own->links[i], (Impulse){0});
    }
    double before = work_of(own->before, own->count);
    double share = before + after > 0 ? clamped(2 * before / (before - after), 0, 1) : 1;
    for (int i = 0; i < own->count; i++)
        link_set_impulse(&own->links[i],
                         impulse_add_scaled((Impulse){0}, own->before[i].impulse, share));
}

static void rebound(const Engine *engine, const State *state) {
    const Eccentric *own = engine->eccentric;
    coupled_solve(own->links, own->count);
    for (int i = 0; i < own->count; i++) {
        Link *link = &own->links[i];
        own->before[i] = *link;
        link->least_push =
            link->impulse.push * state->contacts[own->numbers[i]].material->restitution;
        link->impulse = (Impulse){0};
    }
    coupled_solve(own->links, own->count);
    for (int i = 0; i < own->count; i++)
        own->links[i].impulse =
            impulse_add_scaled(own->links[i].impulse, own->before[i].impulse, 1);
    cap_energy(own);
}

static void set_motion(dBodyID body, const Mover *mover) {
    dBodySetLinearVel(body, VEC3_XYZ(mover->velocity));
    dBodySetAngularVel(body, VEC3_XYZ(mover->turning));
}

static void hand_over_rebound(const Engine *engine, const State *state) {
    const Eccentric *own = engine->eccentric;
    FOR_EACH(i, state->present_bodies)
        if (own->is_involved[i])
            set_motion(engine->bodies[i], &own->movers[i]);
    for (int i = 0; i < own->count; i++) {
        Link *link = &own->links[i];
        const Contact *contact = &state->contacts[own->numbers[i]];
        Foresight *foresight = &own->foresights[own->numbers[i]];
        if (contact->is_with_obstacle && state_slides(state, contact->other))
            set_motion(engine->fixtures[contact->other].carrier, link->movers[1]);
        foresight->rebound = impulse_linear(link->impulse, link->normal);
        foresight->angular_rebound = impulse_angular(link->impulse, link->normal);
        link->impulse = (Impulse){0};
        link->least_push = 0;
    }
}

/* ---- The forces of the step */

static void add_outer_forces(const Engine *engine, const State *state) {
    const Eccentric *own = engine->eccentric;
    const Stage *stage = engine->stage;
    FOR_EACH(i, state->present_bodies) {
        Mover *mover = &own->movers[i];
        if (!own->is_involved[i])
            continue;
        Vec3 pushed = rotate(&mover->mobility, VEC3_FROM(dBodyGetForce(engine->bodies[i])));
        Vec3 turned =
            rotate(&mover->turning_mobility, VEC3_FROM(dBodyGetTorque(engine->bodies[i])));
        mover->velocity =
            vec_add_scaled(mover->velocity, vec_add(pushed, stage->gravity), engine->dt);
        mover->turning = vec_add_scaled(mover->turning, turned, engine->dt);
    }
    FOR_EACH(i, engine->sliders) {
        const Slider *slider = &stage->obstacles[i].slider;
        Mover *mover = &own->movers[stage->body_count + i];
        *mover = mover_of_obstacle(engine, state, i);
        if (!state_slides(state, i))
            continue;
        double gain = slider_push(slider, stage->gravity) / slider->mass * engine->dt;
        double room =
            slider->top_speed - copysign(1, gain) * vec_dot(mover->velocity, slider->direction);
        if (room < COUPLED_TOLERANCE * fabs(gain)) /* its pump holds it to that speed */
            mover->mobility = (Rotation){0};
        else
            mover->velocity = vec_add_scaled(mover->velocity, slider->direction, gain);
    }
}

/* That of the last step, which most steps need hardly change. */
static Impulse likely_impulse(const Engine *engine, const Contact *contact, double pull,
                              const Link *link) {
    double scale = engine->dt / engine->mass_unit;
    Vec3 torque =
        vec_scale(link->roll_lever + link->spin_lever > 0 ? contact->torque : VEC3_ZERO, scale);
    return (Impulse){scale * (vec_dot(contact->force, link->normal) + pull),
                     vec_dot(torque, link->normal),
                     vec_scale(vec_across(contact->force, link->normal), scale),
                     vec_across(torque, link->normal)};
}

/* Contacts that hold can share the torque in many ways, and ODE is left to choose. Bounds that were
 * set to its last choice would make a tie, on which it stalls. */
static bool holds_roll(const Link *link) {
    return link->roll_mass * vec_length(vec_across(link_turning(link), link->normal)) <
           HELD_ROLL * link->roll_lever * link->impulse.push;
}

static void foresee(const Engine *engine, const State *state, bool follows_impact) {
    const Eccentric *own = engine->eccentric;
    add_outer_forces(engine, state);
    for (int i = 0; i < own->count; i++) {
        Link *link = &own->links[i];
        int number = own->numbers[i];
        const ContactRows *rows = &engine->contacts.rows[number];
        link->target = vec_add_scaled(own->foresights[number].slip, link->normal, rows->lift);
        if (!follows_impact)
            link_set_impulse(link,
                             likely_impulse(engine, &state->contacts[number], rows->pull, link));
    }
    coupled_solve(own->links, own->count);
    for (int i = 0; i < own->count; i++) {
        const Impulse *impulse = &own->links[i].impulse;
        Foresight *foresight = &own->foresights[own->numbers[i]];
        foresight->load = impulse->push / engine->dt;
        foresight->friction = vec_scale(impulse->friction, 1 / engine->dt);
        if (!holds_roll(&own->links[i]))
            foresight->torque = vec_scale(impulse->roll, 1 / engine->dt);
    }
}

void eccentric_solve(const Engine *engine, const State *state, bool follows_impact) {
    const Eccentric *own = engine->eccentric;
    gather(engine, state);
    if (own->count == 0)
        return;
    for (int i = 0; i < own->count; i++)
        allow_for_swing(engine, state, own->numbers[i]);
    if (aim_impact(engine, state)) {
        rebound(engine, state);
        hand_over_rebound(engine, state);
    }
    if (!engine->is_iterative) /* that solver finds its bounds from the true loads */
        foresee(engine, state, follows_impact);
}
