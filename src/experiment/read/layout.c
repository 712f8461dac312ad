#include "experiment/read/layout.h"

#include "experiment/read/ground.h"
#include "experiment/read/variables.h"
#include "world/trajectory.h"

static const LayoutKey OBSTACLE_KEYS[] = {
    {"kind", "Needed: plane, box, sphere, post, profile or heightmap. A plane is endless, faces +z "
             "and is solid behind."},
    {"position",
     "[x, y] or [x, y, z] of a point on a plane, the centre of a box, sphere or heightmap, the "
     "foot of a post, or the zero of a profile. By default the origin."},
    {"size", "A box needs its three edges, as [x, y, z], and a heightmap its two, as [x, y]."},
    {"points",
     "Of a profile: [[x, z], ...]. A smooth curve through them is the ground at every y."},
    {"file", "A table of a profile's x and z, or a heightmap's grid of heights, with rows from -y "
             "to +y and columns from -x to +x. It is kept in the results."},
    {"unit", "Of the bare numbers in points or file, such as mm. By default m."},
    {"radius", "A sphere or a post needs one."},
    {"height", "Of a post, which is an upright cylinder. By default it is endless."},
    {"normal", "[x, y, z] of the direction that +z is turned to. Or give axis and angle."},
    {"axis", "[x, y, z] of the direction that the obstacle is turned about."},
    {"angle", "The right-handed turn about that axis."},
    {"coefficient", "The lever arm f on this obstacle. By default the parameter. Or give crr."},
    {"crr", "Its f/r, with the radius of whichever body touches it. By default the parameter."},
    {"spin_coefficient", "The lever arm that brakes spin on it. By default the parameter."},
    {"friction", "Its sliding friction. By default the parameter."},
    {"restitution", "The rebound from it. By default the parameter."},
};

static const LayoutKey BODY_KEYS[] = {
    {"name", "A plain word. It gives the body results and trajectories of its own, as NAME_x."},
    {"position",
     "Needed: [x, y, z] of its centre, or [x, y] to rest on the highest surface there."},
    {"shape", "By default the parameter."},
    {"radius", "By default the parameter. The word radius in its position means this one."},
    {"mass", "By default the parameter. Or give density."},
    {"density", "In place of mass. By default the parameter."},
    {"length", "Of a cylinder, hoop or capsule. By default the parameter."},
    {"speed", "At launch. By default the parameter for the first body, and 0 for the others."},
    {"heading", "The direction of its launch. By default the parameter."},
    {"slip", "At launch. By default the parameter."},
    {"spin", "At launch. By default the parameter for the first body, and 0 for the others."},
};

const LayoutKey *obstacle_key_at(int index) {
    return index < COUNT_OF(OBSTACLE_KEYS) ? &OBSTACLE_KEYS[index] : NULL;
}

const LayoutKey *body_key_at(int index) {
    return index < COUNT_OF(BODY_KEYS) ? &BODY_KEYS[index] : NULL;
}

static const ParameterId *const OF_OBSTACLE =
    PARAMETER_LIST(PARAMETER_coefficient, PARAMETER_crr, PARAMETER_spin_coefficient,
                   PARAMETER_friction, PARAMETER_restitution);
static const ParameterId *const OF_BODY = PARAMETER_LIST(
    PARAMETER_shape, PARAMETER_radius, PARAMETER_mass, PARAMETER_density, PARAMETER_length,
    PARAMETER_speed, PARAMETER_heading, PARAMETER_slip, PARAMETER_spin);

/* Positions keep to where a double resolves a contact's skin. */
static const double FARTHEST = 1e6, SHORTEST = 1e-12;

static Parameter role(const char *name, Dimension dimension, double least) {
    return (Parameter){.name = name, .dimension = dimension, .least = least, .most = FARTHEST};
}

/* Only a position may leave out its z. */
static bool read_vector(Experiment *experiment, const Node *node, Parameter part, int fewest,
                        Amount vector[3], Error *error) {
    if (!node)
        return true;
    if (node->kind != NODE_LIST || node->count < fewest || node->count > 3)
        return refuse(error, node->place, "%s must be %s", part.name,
                      fewest == 2 ? "two or three values, as [x, y] or [x, y, z]"
                                  : "three values, as [x, y, z]");
    for (int i = 0; i < node->count; i++)
        if (!read_amount(experiment, node->items[i], &part, &vector[i], error))
            return false;
    return true;
}

static bool read_local_values(Experiment *experiment, const Node *map, const ParameterId *ids,
                              LocalValues *values, Error *error) {
    for (; *ids != NO_PARAMETER; ids++) {
        const Node *node = map_get(map, parameter_name(*ids));
        struct LocalValue value = {.id = *ids};
        ParameterId rival = parameter_rival(*ids);
        if (!node)
            continue;
        if (rival != NO_PARAMETER && map_get(map, parameter_name(rival)))
            return refuse(error, node->place, "give %s or %s, not both", parameter_name(*ids),
                          parameter_name(rival));
        if (node->kind != NODE_SCALAR)
            return refuse(error, node->place,
                          "%s takes one value here; to sweep it, give the name of a variable",
                          parameter_name(*ids));
        if (!read_amount(experiment, node, &PARAMETERS[*ids], &value.amount, error))
            return false;
        (void)ARENA_PUSH(&experiment->arena, values->items, values->count, value);
    }
    return true;
}

static bool read_turn(Experiment *experiment, const Node *node, ObstacleLayout *obstacle,
                      Error *error) {
    const Node *normal = map_get(node, "normal");
    const Node *axis = map_get(node, "axis"), *angle = map_get(node, "angle");
    if (!axis != !angle || (normal && axis))
        return refuse(error, node->place, "turn an obstacle by 'axis' and 'angle', or by 'normal'");
    if ((normal || axis) && obstacle->surface)
        return refuse(error, node->place,
                      "a %s cannot be turned; the parameter incline tilts the "
                      "whole scene",
                      obstacle_kind_name(obstacle->kind));
    obstacle->is_turned_by_normal = normal;
    Parameter part = role(normal ? "normal" : "axis", DIMENSIONLESS, -FARTHEST);
    Parameter turn = role("angle", ANGLE, -FARTHEST);
    Amount *direction = obstacle->direction;
    if (!read_vector(experiment, normal ? normal : axis, part, 3, direction, error) ||
        !read_amount(experiment, angle, &turn, &obstacle->angle, error))
        return false;
    Vec3 factors = {direction[0].factor, direction[1].factor, direction[2].factor};
    return vec_square(factors) > 1e-100 ||
           refuse(error, node->place, "%s must not be zero", part.name);
}

static bool check_extent(const Node *node, ObstacleKind kind, const char *key, bool has_it,
                         bool needs_it, Error *error) {
    if (map_get(node, key))
        return has_it ||
               refuse(error, map_get(node, key)->place, "a %s %shas no %s%s",
                      obstacle_kind_name(kind), kind == OBSTACLE_PLANE ? "is endless and " : "",
                      key, kind == OBSTACLE_PLANE ? "; use a box" : "");
    return !needs_it ||
           refuse(error, node->place, "a %s needs a '%s'", obstacle_kind_name(kind), key);
}

static bool read_size(Experiment *experiment, const Node *size, ObstacleLayout *obstacle,
                      Error *error) {
    bool is_map = obstacle->kind == OBSTACLE_HEIGHTMAP;
    if (is_map && (size->kind != NODE_LIST || size->count != 2))
        return refuse(error, size->place, "the size of a heightmap must be two values, as [x, y]");
    return read_vector(experiment, size, role("size", LENGTH, SHORTEST), is_map ? 2 : 3,
                       obstacle->size, error);
}

static bool read_extent(Experiment *experiment, const Node *node, ObstacleLayout *obstacle,
                        Error *error) {
    ObstacleKind kind = obstacle->kind;
    bool is_box = kind == OBSTACLE_BOX, is_post = kind == OBSTACLE_POST;
    bool is_round = is_post || kind == OBSTACLE_SPHERE;
    bool is_map = kind == OBSTACLE_HEIGHTMAP, is_profile = kind == OBSTACLE_PROFILE;
    Parameter radius = role("radius", LENGTH, SHORTEST), height = role("height", LENGTH, SHORTEST);
    obstacle->height.factor = is_post ? INFINITY : 0;
    return check_extent(node, kind, "size", is_box || is_map, is_box || is_map, error) &&
           check_extent(node, kind, "points", is_profile, false, error) &&
           check_extent(node, kind, "file", is_profile || is_map, is_map, error) &&
           check_extent(node, kind, "unit", is_profile || is_map, false, error) &&
           check_extent(node, kind, "radius", is_round, is_round, error) &&
           check_extent(node, kind, "height", is_post, false, error) &&
           read_size(experiment, map_get(node, "size"), obstacle, error) &&
           read_amount(experiment, map_get(node, "radius"), &radius, &obstacle->radius, error) &&
           read_amount(experiment, map_get(node, "height"), &height, &obstacle->height, error);
}

static bool read_obstacle(Experiment *experiment, const Node *node, ObstacleLayout *obstacle,
                          Error *error) {
    *obstacle = (ObstacleLayout){.place = node->place, .direction[2].factor = 1};
    int kind = 0;
    if (!expect_map(node, "an obstacle", NAMES_OF(OBSTACLE_KEYS, COUNT_OF(OBSTACLE_KEYS)), error) ||
        !expect_key(node, "an obstacle", "kind", error) ||
        !read_choice(map_get(node, "kind"), "obstacle kind", NAMES(obstacle_kind_name), &kind,
                     error))
        return false;
    obstacle->kind = (ObstacleKind)kind;
    return read_vector(experiment, map_get(node, "position"), role("position", LENGTH, -FARTHEST),
                       2, obstacle->position, error) &&
           read_extent(experiment, node, obstacle, error) &&
           read_ground(experiment, node, obstacle, error) &&
           read_turn(experiment, node, obstacle, error) &&
           read_local_values(experiment, node, OF_OBSTACLE, &obstacle->values, error);
}

static bool read_position(Experiment *experiment, const Node *node, const char *what,
                          BodyLayout *body, Error *error) {
    body->is_on_ground = node->count == 2;
    return read_vector(experiment, node, role(what, LENGTH, -FARTHEST), 2, body->position, error);
}

/* `taken` has the datasets of the bodies before it, and gets its own. */
static bool check_body_name(Experiment *experiment, BodyLayout *body, ResultColumns *taken,
                            Error *error) {
    if (!check_new_name(body->name, "a body", body->place, error))
        return false;
    Layout alone = {.body_count = 1, .bodies = body};
    Arena *arena = &experiment->arena;
    ResultColumns fields = trajectory_columns(&alone, arena), own = {0};
    int shared = trajectory_columns(NULL, arena).count;
    columns_add(arena, &own, OBSERVER_NAMED_BODIES.columns, OBSERVER_NAMED_BODIES.column_count,
                body->name);
    columns_add(arena, &own, fields.items + shared, fields.count - shared, NULL);
    for (int i = 0; i < own.count; i++) {
        const char *name = own.items[i].name, *owner = name_owner(name);
        if (!owner && schema_parameter(&experiment->schema, name) >= 0)
            owner = "a variable";
        if (!owner && names_find(column_names(taken), name) >= 0)
            owner = "a result of another body";
        if (owner)
            return refuse(error, body->place,
                          "'%s' cannot name a body: its result %s clashes with %s of that name",
                          body->name, name, owner);
    }
    columns_add(arena, taken, own.items, own.count, NULL);
    return true;
}

static bool read_body(Experiment *experiment, const Node *node, BodyLayout *body,
                      ResultColumns *taken, Error *error) {
    body->place = node->place;
    return expect_map(node, "a body", NAMES_OF(BODY_KEYS, COUNT_OF(BODY_KEYS)), error) &&
           expect_key(node, "a body", "position", error) &&
           read_text(map_get(node, "name"), "name", &body->name, error) &&
           (!body->name || check_body_name(experiment, body, taken, error)) &&
           read_position(experiment, map_get(node, "position"), "position", body, error) &&
           read_local_values(experiment, node, OF_BODY, &body->values, error);
}

static bool check_list(const Node *list, const char *what, int most, Error *error) {
    if (list->kind != NODE_LIST || list->count == 0)
        return refuse(error, list->place, "%s must be a list, and not empty", what);
    return list->count <= most ||
           refuse(error, list->place, "too many %s: the limit is %d", what, most);
}

static bool read_bodies(Experiment *experiment, const Node *start, const Node *list, Error *error) {
    Layout *layout = &experiment->layout;
    if (start && list)
        return refuse(error, start->place, "give 'start' or 'bodies', not both");
    if (list && !check_list(list, "bodies", MOST_BODIES, error))
        return false;
    layout->has_start = start;
    layout->body_count = list ? list->count : 1;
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

bool read_layout(Experiment *experiment, Error *error) {
    const Node *root = experiment->root, *obstacles = map_get(root, "obstacles");
    const Node *start = map_get(root, "start"), *bodies = map_get(root, "bodies");
    if (!experiment->scene->has_layout) {
        const Node *stray = obstacles ? obstacles : start ? start : bodies;
        return !stray ||
               refuse(error, stray->place, "'obstacles' and '%s' are for scene custom, not %s",
                      bodies ? "bodies" : "start", experiment->scene->name);
    }
    if (!obstacles || !(start || bodies))
        return refuse(error, map_get(root, "scene")->place,
                      "scene custom needs 'obstacles', and 'start' or 'bodies'%s%s",
                      obstacles ? "" : "; for a floor, write obstacles: [{kind: plane}]",
                      start || bodies ? "" : "; for one body, write start: [0, 0]");
    if (obstacles->kind != NODE_LIST || obstacles->count == 0)
        return refuse(error, obstacles->place,
                      "obstacles must be a list, and not empty; for a floor, write obstacles: "
                      "[{kind: plane}]");
    if (!check_list(obstacles, "obstacles", MOST_OBSTACLES, error))
        return false;

    Layout *layout = &experiment->layout;
    layout->obstacle_count = obstacles->count;
    layout->obstacles = ARENA_NEW(&experiment->arena, ObstacleLayout, (size_t)obstacles->count);
    for (int i = 0; i < obstacles->count; i++)
        if (!read_obstacle(experiment, obstacles->items[i], &layout->obstacles[i], error))
            return false;
    return read_bodies(experiment, start, bodies, error);
}
