/* The contact law `precise`: ODE's own contact, under any model of the rolling library. That aims
 * friction and rolling resistance by a forecast from each contact's past, which is exact for a lone
 * ball. */
#include "world/engine/internal.h"

static int find(const Engine *engine, const State *state, Pair pair, ContactPoint *found) {
    dContact points[MOST_POINTS];
    int count = touches_of_pair(engine, state, pair, points);
    for (int i = 0; i < count; i++)
        points[i].surface.motionN = 0;
    if (count == 0 && held_contact(engine, state, pair.first, pair.second, false))
        count = touches_held_by_pair(engine, state, pair, points);
    for (int i = 0; i < count; i++)
        found[i] = contact_point_of(&points[i]);
    return count;
}

/* The iterative solver leaves bodies sinking into each other, so they need ERP between them. */
static double erp_of(const Engine *engine, const Contact *contact) {
    return !contact->is_with_obstacle && engine->is_iterative ? engine->setup->erp
                                                              : contact->material->erp;
}

/* What is to be lifted out is kept from ERP, which still holds a body up against CFM's creep. */
static void hide_overlap(Engine *engine, const Solid *solid, const ShapeState *shape,
                         dContact *points, int count) {
    /* To lift a rod out of what its own tumbling digs in each step would only brake it. */
    double allowed = engine->sunk_depth + tumbling_speed(solid, shape) * engine->substep;
    for (dContact *point = points; point < points + count; point++) {
        engine->needs_lift |= point->geom.depth > allowed;
        if (point->geom.depth > engine->skin + engine->sag)
            point->geom.depth = engine->skin + engine->sag;
    }
}

/* Each point comes with its motionN and its bounce_vel. */
static void set_surfaces(const Engine *engine, const Contact *contact, dContact *points,
                         int count) {
    const Material *material = contact->material;
    double cfm = contact_cfm(engine, contact), erp = erp_of(engine, contact);
    bool is_cut = engine->dt < engine->substep;
    /* ODE divides the CFM by the step, which must not soften an impact. */
    if (engine->is_passing || (engine->trends && is_cut))
        cfm *= fmax(IMPACT_STEP, engine->dt / engine->substep);
    /* A step that is cut short pushes a body out no faster than a whole one would. */
    double overlap = -contact->gap - engine->skin;
    if (engine->substep < engine->usual_step && overlap > 0)
        erp = stiffness_push(engine, erp, overlap) * engine->dt / overlap;
    else if (is_cut)
        erp = erp * engine->dt / engine->substep;
    for (dContact *point = points; point < points + count; point++) {
        double lift = point->surface.motionN;
        point->surface = (dSurfaceParameters){
            .mode = dContactApprox1 | dContactSoftCFM | dContactSoftERP | dContactSlip1 |
                    dContactSlip2 | (material->restitution > 0 ? dContactBounce : 0) |
                    (lift != 0 ? dContactMotionN : 0),
            .mu = material->friction,
            .bounce = material->restitution,
            /* A body comes into a hollow as steeply as it is lifted, which is no impact. */
            .bounce_vel = point->surface.bounce_vel + (lift > 0 ? HOLLOW_APPROACH * lift : 0),
            .soft_erp = erp,
            .soft_cfm = cfm,
            .slip1 = cfm,
            .slip2 = cfm,
            .motionN = lift,
        };
    }
}

/* A wheel can only slip along its track. The forecast would aim its friction askew, by the forces
 * with which two wheels brace each other, and ODE's two bounds would then add up to too much. */
static void aim_along_track(const Engine *engine, dContact *points, int count) {
    for (dContact *point = points; point < points + count; point++) {
        point->surface.mode |= dContactFDir1;
        dAssignVector3(point->fdir1, VEC3_XYZ(engine->stage->heading));
    }
}

/* The rebound has been given already. Friction is bounded as a force, and turned to its way. */
__attribute__((noinline)) static void follow_foresights(const Engine *engine,
                                                        const Foresight *foresights,
                                                        dContact *points, RsHint *hints,
                                                        int count) {
    for (int i = 0; i < count; i++) {
        const Foresight *own = &foresights[i];
        dSurfaceParameters *surface = &points[i].surface;
        surface->mode &= ~dContactBounce;
        if (engine->is_iterative)
            continue;
        hints[i] = (RsHint){hints[i].pull, true, own->load, own->torque};
        dVector3 any, unused;
        dPlaneSpace(points[i].geom.normal, any, unused);
        Vec3 normal = VEC3_FROM(points[i].geom.normal);
        Vec3 way = vec_across(vec_unit_or(own->friction, VEC3_ZERO), normal);
        way = vec_square(way) > 0.25 ? vec_unit_or(way, way) : VEC3_FROM(any);
        dAssignVector3(points[i].fdir1, VEC3_XYZ(way));
        surface->mode &= ~dContactApprox1;
        surface->mode |= dContactFDir1 | dContactMotion1 | dContactMotion2;
        surface->mu *= own->load;
        surface->motion1 = vec_dot(own->slip, way);
        surface->motion2 = vec_dot(own->slip, vec_cross(normal, way));
    }
}

static const Foresight *foresights_of(const Engine *engine, const ContactRows *rows) {
    return engine->eccentric ? eccentric_foresights(engine, (int)(rows - engine->contacts.rows))
                             : NULL;
}

/* Inlined whole, because a lone ball comes through here in every step. */
__attribute__((flatten)) static void apply(Engine *engine, State *state, Contact *contacts,
                                           ContactRows *rows, int count) {
    int shape = contacts->shape, other = contacts->other;
    const Fixture *fixture = contacts->is_with_obstacle ? &engine->fixtures[other] : NULL;
    dGeomID geoms[] = {engine_geom(engine, shape),
                       fixture ? fixture->handle : engine_geom(engine, other)};
    Parties parties = fixture ? parties_of_obstacle(engine, state, shape, other)
                              : parties_of_pair(engine, state, (Pair){shape, other});
    dContact points[MOST_POINTS];
    const RsTrace *traces[MOST_POINTS];
    RsHint hints[MOST_POINTS];
    for (int i = 0; i < count; i++) {
        const Contact *own = &contacts[i];
        points[i].geom = (dContactGeom){
            {VEC3_XYZ(own->point)}, {VEC3_XYZ(own->normal)}, -own->gap, geoms[0], geoms[1], -1, -1};
        points[i].surface.motionN = rows[i].lift;
        hints[i].pull = rows[i].pull / engine->mass_unit;
        hints[i].is_solved = false;
        rows[i].trace = traces[i] = NULL;
    }
    if (engine->is_passing && impacts_leave_out(engine, state, parties, points, count))
        return;

    const Material *material = contacts->material;
    impacts_judge(engine, state, parties, material, points, count);
    if (engine_lifts_out(engine, material, parties.shape))
        hide_overlap(engine, &engine->stage->shapes[shape].solid, parties.shape, points, count);
    set_surfaces(engine, contacts, points, count);
    const Foresight *foresights = foresights_of(engine, rows);
    if (foresights)
        follow_foresights(engine, foresights, points, hints, count);
    if (stage_is_cart(engine->stage))
        aim_along_track(engine, points, count);
    if (engine->setup->model != RS_MODEL_NONE) {
        engine->resistance.coefficient = contact_lever(engine, state, contacts);
        engine->resistance.spin_coefficient = material->spin_coefficient;
    }

    if (fixture && fixture->carrier)
        objects_lend_carrier(engine, fixture);
    if (rs_add_traced_contacts(engine->rolling, &engine->resistance, points, count, engine->joints,
                               hints, traces))
        engine->contacts_failed = true;
    if (fixture && fixture->carrier)
        objects_return_carrier(fixture);
    for (int i = 0; i < count; i++)
        rows[i].trace = traces[i];
}

static void read_force(const Engine *engine, const State *state, Contact *contact,
                       const ContactRows *rows) {
    (void)state;
    contact->force = contact->torque = VEC3_ZERO;
    if (rows->trace)
        rs_solved_force(rows->trace, &contact->force, &contact->torque);
    const Foresight *foresight = foresights_of(engine, rows);
    if (!foresight)
        return;
    contact->force = vec_add_scaled(contact->force, foresight->rebound, 1 / engine->dt);
    contact->torque = vec_add_scaled(contact->torque, foresight->angular_rebound, 1 / engine->dt);
}

const ContactLaw LAW_PRECISE = {find, apply, read_force};
