#include "model.h"

#include <stdlib.h>

struct RsRolling {
    Step step;
    History history;
};

static const Model *const MODELS[] = {
    [RS_MODEL_NONE] = &rs_model_none,       [RS_MODEL_CONSTANT] = &rs_model_constant,
    [RS_MODEL_CLAMPED] = &rs_model_clamped, [RS_MODEL_NATIVE] = &rs_model_native,
    [RS_MODEL_ALIGNED] = &rs_model_aligned, [RS_MODEL_VISCOUS] = &rs_model_viscous,
    [RS_MODEL_SPRING] = &rs_model_spring,
};

/* Points whose normals are within about 2.5 degrees belong to one patch. */
static const double SAME_NORMAL = 0.999;

static bool is_model(int model) {
    return model >= 0 && model < (int)(sizeof MODELS / sizeof MODELS[0]);
}

const char *rs_model_name(int model) {
    return is_model(model) ? MODELS[model]->name : NULL;
}

const char *rs_model_summary(int model) {
    return is_model(model) ? MODELS[model]->summary : NULL;
}

const ModelTraits *rs_model_traits(int model) {
    return &MODELS[model]->traits;
}

RsResistance rs_default_resistance(void) {
    return (RsResistance){.model = RS_MODEL_CLAMPED,
                          .coefficient = 0.02,
                          .viscous_speed = 1,
                          .spring_angle = 0.05 * M_PI / 180,
                          .spring_damping = 0.3};
}

RsRolling *rs_create(dWorldID world) {
    RsRolling *rolling = world ? calloc(1, sizeof *rolling) : NULL;
    if (rolling)
        rolling->step.world = world;
    return rolling;
}

void rs_destroy(RsRolling *rolling) {
    if (rolling)
        rs_history_free(&rolling->history);
    free(rolling);
}

void rs_reset(RsRolling *rolling) {
    if (!rolling)
        return;
    /* The first pass clears the marks, the second drops what is unmarked. */
    rs_history_age(&rolling->history);
    rs_history_age(&rolling->history);
}

void rs_promise_lone_balls(RsRolling *rolling, int promised) {
    rs_reset(rolling);
    if (rolling)
        rolling->step.has_lone_balls = promised;
}

static bool is_amount(double value) {
    return value >= 0 && value < INFINITY;
}

static bool is_positive(double value) {
    return value > 0 && value < INFINITY;
}

RsStatus rs_begin_step(RsRolling *rolling, dReal timestep) {
    if (!rolling || !is_positive(timestep))
        return RS_BAD_ARGUMENT;
    Step *step = &rolling->step;
    dVector3 gravity;
    dWorldGetGravity(step->world, gravity);
    step->gravity = VEC3_FROM(gravity);
    step->timestep = timestep;
    step->erp = dWorldGetERP(step->world);
    step->cfm = dWorldGetCFM(step->world);
    step->surface_layer = dWorldGetContactSurfaceLayer(step->world);
    step->max_pushout = dWorldGetContactMaxCorrectingVel(step->world);
    rs_history_age(&rolling->history);
    return RS_OK;
}

static bool is_valid(const RsResistance *resistance) {
    return resistance && is_model((int)resistance->model) && is_amount(resistance->coefficient) &&
           is_amount(resistance->spin_coefficient) && is_positive(resistance->viscous_speed) &&
           is_positive(resistance->spring_angle) && is_amount(resistance->spring_damping);
}

static bool is_dynamic(dBodyID body) {
    return body && !dBodyIsKinematic(body);
}

static bool is_awake(dBodyID body) {
    return body && dBodyIsEnabled(body);
}

/* The normal points into the first geom. A moving surface must keep its direction of travel. */
static void swap_geoms(dContact *point) {
    dGeomID geom = point->geom.g1;
    point->geom.g1 = point->geom.g2;
    point->geom.g2 = geom;
    dNegateVector3(point->geom.normal);
    if (point->surface.mode & dContactFDir1)
        dNegateVector3(point->fdir1);
    if (point->surface.mode & dContactMotion2)
        point->surface.motion2 = -point->surface.motion2;
}

/* Copies the leading contacts that share a normal, with the remembered geom first. */
static void gather_points(Patch *patch, const dContact *contacts, int count) {
    int taken = 0;
    do {
        patch->points[taken] = contacts[taken];
        if (contacts[taken].geom.g1 != patch->record->first)
            swap_geoms(&patch->points[taken]);
        taken++;
    } while (taken < count && taken < PATCH_MAX_POINTS &&
             dCalcVectorDot3(contacts[0].geom.normal, contacts[taken].geom.normal) > SAME_NORMAL);
    patch->point_count = taken;
}

RsStatus rs_add_contacts(RsRolling *rolling, const RsResistance *resistance,
                         const dContact *contacts, int count, dJointGroupID group) {
    if (!rolling || !is_valid(resistance) || !contacts || count < 0 || !group)
        return RS_BAD_ARGUMENT;
    if (rolling->step.timestep == 0)
        return RS_NO_STEP;
    if (count == 0)
        return RS_OK;
    dGeomID first = contacts[0].geom.g1, second = contacts[0].geom.g2;
    if (!first || !second)
        return RS_BAD_ARGUMENT;
    if (!is_dynamic(dGeomGetBody(first))) {
        first = contacts[0].geom.g2;
        second = contacts[0].geom.g1;
    }
    dBodyID body = dGeomGetBody(first), other = dGeomGetBody(second);
    if (!is_dynamic(body) || body == other)
        return RS_OK;

    dContact points[PATCH_MAX_POINTS];
    for (int number = 0, done = 0; done < count; number++) {
        Patch patch;
        patch.step = &rolling->step;
        patch.group = group;
        patch.points = points;
        patch.record = rs_history_touch(&rolling->history, first, second, number);
        if (!patch.record)
            return RS_OUT_OF_MEMORY;
        gather_points(&patch, contacts + done, count - done);
        rs_patch_measure(&patch);
        /* ODE would let torques pile up on a sleeping body. */
        if (is_awake(body) || is_awake(other))
            MODELS[resistance->model]->resist(&patch, resistance);
        rs_patch_attach(&patch);
        done += patch.point_count;
    }
    return RS_OK;
}
