#include "experiment/read/layout.h"

#include "experiment/read/clumps.h"
#include "experiment/read/groups.h"
#include "experiment/read/materials.h"
#include "experiment/read/namesakes.h"
#include "experiment/read/obstacles.h"
#include "experiment/read/volumes.h"

static const LayoutKey BODY_KEYS[] = {
    {"name", "A plain word. It gives the body results and trajectories of its own, as NAME_x."},
    {"position",
     "Needed: [x, y, z] of its centre, or [x, y] to rest on the highest surface there."},
    {"clump", "Its shape, as rigidly joined spheres: [[x, y, z, r], ...], a table as {file: "
              "rock.csv}, or a closed mesh to fill as {file: rock.stl, spheres: 30}. It has the "
              "volume of a sphere of its radius, unless it has a unit."},
    {"orientation",
     "{axis: [x, y, z], angle: A} turns it from how it would lie. Or random, by seed."},
    {"centre_of_mass",
     "[x, y, z] from the centre of a sphere, shell or clump, before it is turned. "
     "Its velocity, its force and its results are then those of this point."},
    {"inertia", "Its moments about x, y and z through that point, over mass times radius squared. "
                "By default those of its shape."},
    {"material", "The name of one of the materials."},
    {"shape", "By default the parameter."},
    {"radius", "By default the parameter. The word radius in its position means this one."},
    {"mass", "By default the parameter. Or give density."},
    {"density", "In place of mass. By default the parameter."},
    {"length", "Of a cylinder, hoop or capsule. By default the parameter."},
    {"speed", "At launch. By default the parameter for the first body, and 0 for the others."},
    {"heading", "The direction of its launch. By default the parameter."},
    {"slip", "At launch. By default the parameter."},
    {"spin", "At launch. By default the parameter for the first body, and 0 for the others."},
    {"velocity", "[x, y, z] at launch, in place of speed, heading, slip and spin. The body then "
                 "turns only if it has an angular_velocity."},
    {"angular_velocity", "[x, y, z] at launch, in place of slip and spin."},
    {"force",
     "[x, y, z] that pushes its centre, in the axes of the scene. Each may be a formula of time."},
    {"torque", "[x, y, z] that turns it, likewise. A torque about +y rolls it toward +x."},
};

const LayoutKey *body_key_at(int index) {
    return index < COUNT_OF(BODY_KEYS) ? &BODY_KEYS[index] : NULL;
}

static const ParameterId *const OF_BODY = PARAMETER_LIST(
    PARAMETER_shape, PARAMETER_radius, PARAMETER_mass, PARAMETER_density, PARAMETER_length,
    PARAMETER_speed, PARAMETER_heading, PARAMETER_slip, PARAMETER_spin);

/* The formulas from `first` on see the body's own radius, mass and so on. */
static void give_uses_to(Experiment *experiment, int first, const BodyLayout *body) {
    for (int i = first; i < experiment->use_count; i++)
        experiment->uses[i].body = body;
}

static bool read_own_vector(Experiment *experiment, const Node *node, Parameter part,
                            const BodyLayout *body, Amount vector[3], Error *error) {
    int first = experiment->use_count;
    bool is_read =
        read_vector(experiment, node, part,
                    part.dimension == LENGTH || part.dimension == SPEED ? 2 : 3, vector, error);
    give_uses_to(experiment, first, body);
    return is_read;
}

static DEFINE_NAMES(orientation_key, "axis", "angle")

static bool read_orientation(Experiment *experiment, const Node *node, BodyLayout *body,
                             Error *error) {
    OrientationLayout *own = &body->orientation;
    if (!node)
        return true;
    if (node->kind == NODE_SCALAR && strcmp(node->text, "random") == 0) {
        own->kind = ORIENTATION_RANDOM;
        return true;
    }
    if (node->kind != NODE_MAP)
        return refuse(error, node->place,
                      "orientation must be random, or {axis: [x, y, z], angle: A}");
    own->kind = ORIENTATION_GIVEN;
    int first = experiment->use_count;
    Parameter turn = amount_role("angle", ANGLE, -FARTHEST_PLACE);
    bool is_read = expect_map(node, "orientation", NAMES(orientation_key), error) &&
                   expect_key(node, "orientation", "axis", error) &&
                   expect_key(node, "orientation", "angle", error) &&
                   read_direction(experiment, map_get(node, "axis"), "axis", own->axis, error) &&
                   read_amount(experiment, map_get(node, "angle"), &turn, &own->angle, error);
    give_uses_to(experiment, first, body);
    return is_read;
}

/* Over m r^2. With less, the solver would lose its digits. */
static const double LEAST_MOMENT = 1e-4;

static bool read_mass_spread(Experiment *experiment, const Node *node, BodyLayout *body,
                             Error *error) {
    const Node *centre = map_get(node, "centre_of_mass"), *inertia = map_get(node, "inertia");
    body->has_centre_of_mass = centre;
    body->has_inertia = inertia;
    return read_own_vector(experiment, centre,
                           amount_role("centre_of_mass", LENGTH, -FARTHEST_PLACE), body,
                           body->centre_of_mass, error) &&
           read_own_vector(experiment, inertia, amount_role("inertia", DIMENSIONLESS, LEAST_MOMENT),
                           body, body->inertia, error);
}

static bool read_position(Experiment *experiment, const Node *node, const char *what,
                          BodyLayout *body, Error *error) {
    body->is_on_ground = node->count == 2;
    return read_own_vector(experiment, node, amount_role(what, LENGTH, -FARTHEST_PLACE), body,
                           body->position, error);
}

static DEFINE_NAMES(launch_key, "slip", "spin", "speed", "heading")

static bool read_launch(Experiment *experiment, const Node *node, BodyLayout *body, Error *error) {
    const Node *velocity = map_get(node, "velocity"), *turning = map_get(node, "angular_velocity");
    for (int i = 0; i < (velocity ? 4 : turning ? 2 : 0); i++)
        if (map_get(node, launch_key(i)))
            return refuse(error, map_get(node, launch_key(i))->place, "give %s or %s, not both",
                          velocity ? "velocity" : "angular_velocity", launch_key(i));
    body->has_velocity = velocity;
    body->has_angular_velocity = turning;
    return read_own_vector(experiment, velocity, amount_role("velocity", SPEED, -FARTHEST_PLACE),
                           body, body->velocity, error) &&
           read_own_vector(experiment, turning,
                           amount_role("angular_velocity", ANGULAR_SPEED, -FARTHEST_PLACE), body,
                           body->angular_velocity, error);
}

static bool read_drive(Experiment *experiment, const Node *node, const char *key,
                       Dimension dimension, const BodyLayout *body, Amount vector[3],
                       Error *error) {
    Parameter role = timed_role(key, dimension);
    role.least = -STRONGEST_DRIVE;
    role.most = STRONGEST_DRIVE;
    return read_own_vector(experiment, map_get(node, key), role, body, vector, error);
}

static bool read_body(Experiment *experiment, const Node *node, BodyLayout *body,
                      ResultColumns *taken, Error *error) {
    body->place = node->place;
    return expect_map(node, "a body", NAMES_OF(BODY_KEYS, COUNT_OF(BODY_KEYS)), error) &&
           expect_key(node, "a body", "position", error) &&
           read_text(map_get(node, "name"), "name", &body->name, error) &&
           (!body->name ||
            check_subject_name(experiment, &(Layout){.body_count = 1, .bodies = body}, taken,
                               error)) &&
           read_position(experiment, map_get(node, "position"), "position", body, error) &&
           read_orientation(experiment, map_get(node, "orientation"), body, error) &&
           read_mass_spread(experiment, node, body, error) &&
           read_launch(experiment, node, body, error) &&
           read_drive(experiment, node, "force", FORCE, body, body->force, error) &&
           read_drive(experiment, node, "torque", TORQUE, body, body->torque, error) &&
           read_local_values(experiment, node, OF_BODY, &body->values, error) &&
           read_clump(experiment, node, &body->clump, &body->values, error) &&
           read_substance_of_body(experiment, node, &body->substance, &body->values, error);
}

static bool read_bodies(Experiment *experiment, const Node *start, const Node *list, Error *error) {
    Layout *layout = &experiment->layout;
    if (start && list)
        return refuse(error, start->place, "give 'start' or 'bodies', not both");
    if (list && !check_list(list, "bodies", MOST_BODIES, error))
        return false;
    layout->has_start = start;
    layout->body_count = list ? list->count : start != NULL;
    layout->bodies = ARENA_NEW(&experiment->arena, BodyLayout, (size_t)layout->body_count);
    if (start) {
        layout->bodies[0].place = start->place;
        return read_position(experiment, start, "start", layout->bodies, error);
    }
    ResultColumns taken = {0};
    for (int i = 0; list && i < list->count; i++)
        if (!read_body(experiment, list->items[i], &layout->bodies[i], &taken, error))
            return false;
    return true;
}

static DEFINE_NAMES(layout_section, "obstacles", "start", "bodies", "grains", "regions", "measure",
                    "materials", "pairs")

bool read_layout(Experiment *experiment, Error *error) {
    const Node *root = experiment->root, *obstacles = map_get(root, "obstacles");
    const Node *start = map_get(root, "start"), *bodies = map_get(root, "bodies");
    if (!experiment->scene->has_layout) {
        for (int i = 0; layout_section(i); i++)
            if (map_get(root, layout_section(i)))
                return refuse(error, map_get(root, layout_section(i))->place,
                              "'%s' is for scene custom, not %s", layout_section(i),
                              experiment->scene->name);
        return true;
    }
    bool has_bodies = start || bodies || map_get(root, "grains");
    if (!obstacles || !has_bodies)
        return refuse(error, map_get(root, "scene")->place,
                      "scene custom needs 'obstacles', and 'start' or 'bodies' or 'grains'%s%s",
                      obstacles ? "" : "; for a floor, write obstacles: [{kind: plane}]",
                      has_bodies ? "" : "; for one body, write start: [0, 0]");
    bool is_read =
        read_materials(experiment, error) && read_obstacles(experiment, obstacles, error) &&
        read_bodies(experiment, start, bodies, error) && read_grains(experiment, error) &&
        read_regions(experiment, error) && read_measure(experiment, error);
    experiment->layout.uses = experiment->uses;
    experiment->layout.use_count = experiment->use_count;
    return is_read;
}
