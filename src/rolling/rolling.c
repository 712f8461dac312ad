#include "forces.h"
#include "forecast.h"
#include "impacts.h"
#include "joints.h"
#include "model.h"

#include <stdlib.h>

struct RsRolling {
    Step step;
    History patches, bodies;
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

static bool has_our_precision(void) {
    return dCheckConfiguration(sizeof(dReal) == sizeof(double) ? "ODE_double_precision"
                                                               : "ODE_single_precision");
}

#ifdef dSINGLE
#undef rs_create
RS_API RsRolling *rs_create(dWorldID world);

RsRolling *rs_create_needs_librollsweep_built_on_single_precision_ode(dWorldID world) {
    return rs_create(world);
}
#endif

RsRolling *rs_create(dWorldID world) {
    RsRolling *rolling = world && has_our_precision() ? calloc(1, sizeof *rolling) : NULL;
    if (rolling)
        *rolling = (RsRolling){.step.world = world,
                               .patches.record_size = sizeof(Patch),
                               .bodies.record_size = sizeof(BodyRecord)};
    return rolling;
}

void rs_destroy(RsRolling *rolling) {
    if (!rolling)
        return;
    rs_history_free(&rolling->patches);
    rs_history_free(&rolling->bodies);
    free(rolling);
}

static void age(RsRolling *rolling) {
    rs_history_age(&rolling->patches);
    rs_history_age(&rolling->bodies);
}

void rs_reset(RsRolling *rolling) {
    if (!rolling)
        return;
    /* The first pass clears the marks, the second drops what is unmarked. */
    age(rolling);
    age(rolling);
    rolling->step.tie_breaks = 0;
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
    step->gravity_size = vec_length(step->gravity);
    step->timestep = timestep;
    step->erp = dWorldGetERP(step->world);
    step->cfm = dWorldGetCFM(step->world);
    step->surface_layer = dWorldGetContactSurfaceLayer(step->world);
    step->max_pushout = dWorldGetContactMaxCorrectingVel(step->world);
    age(rolling);
    return RS_OK;
}

static bool is_valid(const RsResistance *resistance) {
    return resistance && is_model((int)resistance->model) && is_amount(resistance->coefficient) &&
           is_amount(resistance->spin_coefficient) && is_positive(resistance->viscous_speed) &&
           is_positive(resistance->spring_angle) && is_amount(resistance->spring_damping);
}

static Collider collider_of(dGeomID geom) {
    dBodyID body = dGeomGetBody(geom);
    return (Collider){geom, body, body && !dBodyIsKinematic(body)};
}

static void swap(Collider *a, Collider *b) {
    Collider kept = *a;
    *a = *b;
    *b = kept;
}

static bool is_awake(dBodyID body) {
    return body && dBodyIsEnabled(body);
}

static bool is_same_patch(const dContactGeom *a, const dContactGeom *b) {
    return a->g1 == b->g1 && a->g2 == b->g2 && dCalcVectorDot3(a->normal, b->normal) > SAME_NORMAL;
}

/* Then the world has been stepped, and rs_begin_step() was not called again. */
static bool has_moved_since(const Patch *patch) {
    dBodyID body = dGeomGetBody(patch->entry.first);
    return body && body == patch->first.body &&
           vec_square(vec_sub(VEC3_FROM(dBodyGetPosition(body)), patch->first.position)) > 0;
}

/* A pair of geoms can touch in several places, which are numbered as they come. Puts the two in
 * the patch's order. */
static RsStatus find_patch(RsRolling *rolling, Collider *first, Collider *second, Patch **found) {
    if (!first->is_dynamic)
        swap(first, second);
    for (int number = 0;; number++) {
        Patch *patch = rs_history_find(&rolling->patches, first->geom, second->geom, number);
        if (!patch)
            return RS_OUT_OF_MEMORY;
        if (patch->entry.touched) {
            if (has_moved_since(patch))
                return RS_NO_STEP;
            continue;
        }
        if (patch->entry.first != first->geom) {
            if (!second->is_dynamic)
                continue;
            swap(first, second);
        }
        patch->entry.touched = true;
        patch->step = &rolling->step;
        *found = patch;
        return RS_OK;
    }
}

static bool take_points(Patch *patch, const dContact *contacts, int count) {
    Entry *entry = &patch->entry;
    patch->is_new = patch->point_count == 0;
    patch->is_swapped = contacts[0].geom.g1 != entry->first;
    size_t size = (size_t)count * sizeof(Point);
    if (size > entry->storage_size) {
        free(entry->storage);
        entry->storage = malloc(size);
        entry->storage_size = entry->storage ? size : 0;
        if (!entry->storage) {
            patch->point_count = 0;
            return false;
        }
    }
    patch->points = entry->storage;
    patch->point_count = count;
    for (int i = 0; i < count; i++) {
        patch->points[i].patch = patch;
        patch->points[i].contact = contacts[i];
    }
    return true;
}

static void take_hints(Patch *patch, const RsHint *hints, int count) {
    patch->pull = 0;
    patch->is_solved = hints && hints->is_solved;
    for (int i = 0; hints && i < count; i++)
        patch->pull += hints[i].pull;
    if (!patch->is_solved)
        return;
    patch->load = 0;
    patch->solved_torque = VEC3_ZERO;
    for (int i = 0; i < count; i++) {
        patch->load += hints[i].load;
        patch->solved_torque = vec_add(patch->solved_torque, hints[i].torque);
    }
}

static RsStatus add_patch(RsRolling *rolling, const RsResistance *resistance, Collider first,
                          Collider second, const dContact *contacts, int count, dJointGroupID group,
                          const RsHint *hints, const RsTrace **traces) {
    Patch *patch;
    RsStatus status = find_patch(rolling, &first, &second, &patch);
    if (status != RS_OK)
        return status;
    rs_forecast_recall(patch);
    if (!take_points(patch, contacts, count))
        return RS_OUT_OF_MEMORY;
    for (int i = 0; traces && i < count; i++)
        traces[i] = &patch->points[i];
    take_hints(patch, hints, count);
    patch->group = group;
    patch->brake = (Brake){0};
    rs_patch_measure(patch, first, second);
    const Model *model = MODELS[resistance->model];

    /* A sleeping pair is not stepped, so it tells nothing, and torques would pile up on it. */
    bool is_asleep = !is_awake(patch->first.body) && !is_awake(patch->second.body);
    rs_forecast_step(patch);
    if (!is_asleep || (model->only_brakes && !rolling->step.has_lone_balls))
        model->resist(patch, resistance);
    if (!rolling->step.has_lone_balls && !rs_impacts_exchange(&rolling->bodies, patch))
        return RS_OUT_OF_MEMORY;
    patch->is_unusual = patch->is_unusual || is_asleep;
    rs_joints_attach(patch);
    return RS_OK;
}

/* Inlined whole, as its many small calls would cost a lone ball a noticeable part of its step. */
__attribute__((flatten)) RsStatus rs_add_traced_contacts(RsRolling *rolling,
                                                         const RsResistance *resistance,
                                                         const dContact *contacts, int count,
                                                         dJointGroupID group, const RsHint *hints,
                                                         const RsTrace **traces) {

    RsStatus status = RS_OK;
    for (int done = 0, taken = 1; done < count && status == RS_OK; done += taken) {
        const dContactGeom *leading = &contacts[done].geom;
        if (!leading->g1 || !leading->g2)
            return RS_BAD_ARGUMENT;
        Collider one = collider_of(leading->g1), other = collider_of(leading->g2);
        taken = 1;
        if (one.body == other.body || !(one.is_dynamic || other.is_dynamic))
            continue;
        if (!MODELS[resistance->model]->resist) {
            dJointAttach(dJointCreateContact(rolling->step.world, group, &contacts[done]), one.body,
                         other.body);
            continue;
        }
        while (done + taken < count && taken < PATCH_MAX_POINTS &&
               is_same_patch(leading, &contacts[done + taken].geom))
            taken++;
        status = add_patch(rolling, resistance, one, other, &contacts[done], taken, group,
                           hints ? hints + done : NULL, traces ? traces + done : NULL);
    }
    return status;
}

RsStatus rs_add_contacts(RsRolling *rolling, const RsResistance *resistance,
                         const dContact *contacts, int count, dJointGroupID group) {
    if (!rolling || !is_valid(resistance) || !contacts || count < 0 || !group)
        return RS_BAD_ARGUMENT;
    if (rolling->step.timestep == 0)
        return RS_NO_STEP;
    return rs_add_traced_contacts(rolling, resistance, contacts, count, group, NULL, NULL);
}
