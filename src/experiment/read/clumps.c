#include "experiment/read/clumps.h"

#include "experiment/clump_json.h"
#include "experiment/read/clump_files.h"
#include "experiment/read/ground.h"
#include "experiment/read/mesh_file.h"
#include "experiment/read/unused.h"

/* A rough rock, and still quick to run. */
enum { DEFAULT_SPHERES = 30 };

/* Spheres that fill less of a mesh than this roll as another shape. */
static const double POOR_FILL = 0.6;

/* In its own radii. Further out, rounding eats a sphere's moments of inertia. */
static const double FARTHEST_SPHERE = 1e5;

static DEFINE_NAMES(clump_key, "file", "spheres", "unit")
static DEFINE_NAMES(shape_key, "shape", "length", "aspect_ratio")
static DEFINE_NAMES(size_key, "radius", "sieve")

/* A body or a group, by its place in its section. */
typedef struct {
    Experiment *experiment;
    const char *section;
    int index;
    const Node *map, *node; /* its own, and that of its clump */
} Owner;

static Owner owner_of(Experiment *experiment, const Node *map) {
    /* The groups are read last. */
    const char *section = experiment->layout.group_count > 0 ? "grains" : "bodies";
    Owner owner = {experiment, section, 0, map, map_get(map, "clump")};
    while (map_get(experiment->root, section)->items[owner.index] != map)
        owner.index++;
    return owner;
}

static bool is_group(const Owner *owner) {
    return strcmp(owner->section, "grains") == 0;
}

/* ---- The spheres */

/* Counts the numbers that have a unit, and those but 0 that have none. */
static bool read_sphere(const Node *node, double unit, Sphere *sphere, int *typed, int *bare,
                        Error *error) {
    double parts[4] = {0}, number;
    if (node->kind != NODE_LIST || node->count != COUNT_OF(parts))
        return refuse(error, node->place, "each sphere of a clump must be [x, y, z, radius]");
    for (int i = 0; i < COUNT_OF(parts); i++) {
        if (!read_quantity(node->items[i], "a sphere", LENGTH, &parts[i], error))
            return false;
        bool is_bare = number_parse(node->items[i]->text, &number);
        parts[i] *= is_bare && !isnan(unit) ? unit : 1;
        *typed += !is_bare;
        *bare += is_bare && parts[i] != 0;
    }
    *sphere = (Sphere){VEC3_FROM(parts), parts[3]};
    return !isnan(unit) || *typed == 0 || *bare == 0 ||
           refuse(error, node->place, "give every length of a clump its unit, or none of them");
}

static bool read_list(const Node *list, double unit, Arena *arena, ClumpSource *source,
                      Place *places, Error *error) {
    if (!check_list(list, "spheres of a clump", MOST_CLUMP_SPHERES, error))
        return false;
    Sphere *spheres = ARENA_NEW(arena, Sphere, (size_t)list->count);
    int typed = 0, bare = 0;
    for (int i = 0; i < list->count; i++) {
        places[i] = list->items[i]->place;
        if (!read_sphere(list->items[i], unit, &spheres[i], &typed, &bare, error))
            return false;
    }
    *source = (ClumpSource){list->count, spheres, .is_true_size = typed > 0 || !isnan(unit)};
    return true;
}

static bool weigh_spheres(ClumpSource *source, const Place *places, Error *error) {
    const Sphere *spheres = source->spheres, *largest = spheres;
    for (int i = 0; i < source->count; i++) {
        if (!(spheres[i].radius >= SHORTEST_LENGTH && spheres[i].radius <= FARTHEST_PLACE))
            return refuse(error, places[i],
                          "the radius of a sphere must be from %g to %g, and this is %g; each is "
                          "x, y, z and then the radius",
                          SHORTEST_LENGTH, FARTHEST_PLACE, spheres[i].radius);
        largest = spheres[i].radius > largest->radius ? &spheres[i] : largest;
    }
    int loose = spheres_first_loose(spheres, source->count);
    if (loose >= 0)
        return refuse(error, places[loose],
                      "the spheres of the clump do not hang together: nothing joins sphere %d to "
                      "the first",
                      loose + 1);
    if (vec_length(largest->centre) > FARTHEST_SPHERE * largest->radius)
        return refuse(error, places[largest - spheres],
                      "the clump lies over %g radii from its origin; move it nearer",
                      FARTHEST_SPHERE);
    source->moments = spheres_moments(spheres, source->count);
    return true;
}

static bool fill_mesh(const Owner *owner, const Attachment *file, double unit, ClumpSource *source,
                      Error *error) {
    int64_t most = DEFAULT_SPHERES;
    return read_whole(map_get(owner->node, "spheres"), "the number of spheres of a clump", 1,
                      MOST_CLUMP_SPHERES, &most, error) &&
           read_clump_mesh(file, unit, (int)most, &owner->experiment->arena, source, error);
}

/* `file` is NULL if it names none. */
static bool read_source(const Owner *owner, const Attachment *file, ClumpSource *source,
                        Error *error) {
    Arena *arena = &owner->experiment->arena;
    const Node *node = owner->node;
    const Node *list = node->kind == NODE_MAP ? map_get(node, "spheres") : node;
    Place places[MOST_CLUMP_SPHERES] = {0};
    double unit = NAN;
    if (node->kind == NODE_MAP && !read_length_unit(node, &unit, error))
        return false;
    if (file && file->is_mesh)
        return fill_mesh(owner, file, unit, source, error);
    if (file && list)
        return refuse(error, list->place,
                      "spheres is for filling an STL or OBJ file; a table has its own");
    if (!file && (!list || list->kind != NODE_LIST))
        return refuse(error, node->place,
                      "a clump must be [[x, y, z, radius], ...], or {file: NAME} for a table or a "
                      "closed mesh");
    return (file ? read_clump_table(file, unit, arena, source, places, error)
                 : read_list(list, unit, arena, source, places, error)) &&
           weigh_spheres(source, places, error);
}

static bool is_same_node(const Node *a, const Node *b) {
    if (!a || !b || a->kind != b->kind || a->count != b->count)
        return false;
    for (int i = 0; i < a->count; i++)
        if (!is_same_node(a->items[i], b->items[i]))
            return false;
    return a->kind != NODE_SCALAR || strcmp(a->text, b->text) == 0;
}

/* Many bodies may be one rock, which is then filled once. */
static const Clump *earlier_clump(const Owner *owner) {
    const Layout *layout = &owner->experiment->layout;
    const Node *list = map_get(owner->experiment->root, owner->section);
    for (int i = 0; i < owner->index; i++)
        if (is_same_node(map_get(list->items[i], "clump"), owner->node))
            return is_group(owner) ? layout->groups[i].clump : layout->bodies[i].clump;
    return NULL;
}

static bool find_source(const Owner *owner, ClumpSource *source, Error *error) {
    Experiment *experiment = owner->experiment;
    Node *name = NULL;
    Attachment file;
    if (owner->node->kind == NODE_MAP) {
        if (!expect_map(owner->node, "a clump", NAMES(clump_key), error))
            return false;
        name = map_get(owner->node, "file");
    }
    bool is_mesh = name && name->kind == NODE_SCALAR && is_mesh_name(name->text);
    if (name && !(is_mesh ? attachments_get_mesh : attachments_get)(
                    &experiment->attachments, &experiment->arena, name, &file, error))
        return false;
    json_t *stored = json_object_get(
        json_array_get(json_object_get(experiment->stored, owner->section), (size_t)owner->index),
        "clump");
    if (stored)
        return clump_from_json(stored, &experiment->arena, source) ||
               refuse_file(error, "resolved", "a clump in it is damaged");
    const Clump *earlier = earlier_clump(owner);
    if (earlier)
        *source = *earlier->source;
    return earlier || read_source(owner, name ? &file : NULL, source, error);
}

/* ---- Their owner */

static const Node *first_given(const Node *map, NameAt *keys, const char **key) {
    for (int i = 0; (*key = keys(i)); i++)
        if (map_get(map, *key))
            return map_get(map, *key);
    return NULL;
}

static void give_value(const Owner *owner, LocalValues *values, ParameterId id, double value) {
    (void)ARENA_PUSH(&owner->experiment->arena, values->items, values->count,
                     ((struct LocalValue){id, amount_of(value)}));
}

/* A unit that only a table gives does not keep its owner from scaling it. */
static bool give_size(const Owner *owner, double radius, LocalValues *values, Error *error) {
    const char *key;
    const Node *size = first_given(owner->map, size_key, &key);
    if (size)
        return (map_get(owner->node, "file") && !map_get(owner->node, "unit")) ||
               refuse(error, size->place,
                      "a clump with a unit has its own size; give the unit or %s, not both", key);
    Numeral text = number_text(radius);
    Node told = {.place = owner->node->place, .text = text.text};
    give_value(owner, values, PARAMETER_radius, radius);
    return check_parameter_value(&told, &PARAMETERS[PARAMETER_radius], radius, error);
}

static void note_poor_fill(const Owner *owner, const ClumpSource *source) {
    bool is_loose = spheres_first_loose(source->spheres, source->count) >= 0;
    if (source->filled > 0 && (source->filled < POOR_FILL || is_loose))
        experiment_note_at(
            owner->experiment, owner->node->place,
            arena_format(&owner->experiment->arena,
                         "the spheres fill only %.0f %% of the mesh%s. They carry all its mass, so "
                         "a packing or a bulk density of them is too high; allow more",
                         100 * source->filled, is_loose ? ", and do not all touch" : ""));
}

bool read_clump(Experiment *experiment, const Node *map, const Clump **clump, LocalValues *values,
                Error *error) {
    if (!map_get(map, "clump"))
        return true;
    Owner owner = owner_of(experiment, map);
    const char *key;
    const Node *rival = first_given(map, shape_key, &key);
    if (rival)
        return refuse(error, rival->place, "give clump or %s, not both", key);
    ClumpSource *source = ARENA_NEW(&experiment->arena, ClumpSource, 1);
    if (!find_source(&owner, source, error))
        return false;
    note_poor_fill(&owner, source);
    double radius = source->spheres->radius;
    if (source->count > 1 || source->filled > 0) {
        Clump *made = clump_of(&experiment->arena, source->spheres, source->count, source->moments);
        made->source = source;
        radius = made->radius;
        *clump = made;
    }
    if (is_group(&owner))
        give_value(&owner, values, PARAMETER_aspect_ratio, 1);
    else
        give_value(&owner, values, PARAMETER_shape, SHAPE_SPHERE);
    return !source->is_true_size || give_size(&owner, radius, values, error);
}

/* ---- The whole experiment */

static bool check_is_taken(const Experiment *experiment, ParameterId id, const char *section,
                           Error *error) {
    const Node *list = map_get(experiment->root, section);
    const Node *given = map_get(map_get(experiment->root, "parameters"), parameter_name(id));
    if (!list || !given)
        return true;
    for (int i = 0; i < list->count; i++)
        if (!map_get(list->items[i], "clump"))
            return true;
    return refuse(error, given->place, "give clump or %s, not both: all the %s are clumps",
                  parameter_name(id), section);
}

static bool has_true_size(const Clump *clump) {
    return clump && clump->source && clump->source->is_true_size;
}

static bool check_radius_is_taken(const Experiment *experiment, Error *error) {
    const Layout *layout = &experiment->layout;
    const Node *given = map_get(map_get(experiment->root, "parameters"), "radius");
    bool has_unit = false;
    for (int i = 0; i < layout->body_count; i++)
        has_unit |= has_true_size(layout->bodies[i].clump);
    for (int i = 0; i < layout->group_count; i++)
        has_unit |= has_true_size(layout->groups[i].clump);
    return !given || !has_unit || !why_unused(experiment, PARAMETER_radius) ||
           refuse(error, given->place,
                  "a clump with a unit has its own size; give the unit or radius, not both");
}

static double sphere_count(const Layout *layout, Setup setup) {
    double count = 0;
    for (int i = 0; i < layout->body_count; i++)
        count += layout->bodies[i].clump ? layout->bodies[i].clump->count : 1;
    for (int i = 0; i < layout->group_count; i++) {
        GrainGroup group = layout_group(&layout->groups[i], &setup);
        count += group.setup.count *
                 (group.clump ? group.clump->count : row_sphere_count(group.setup.aspect_ratio));
    }
    return count;
}

bool check_clumps(const Experiment *experiment, Error *error) {
    const Layout *layout = experiment->scene->layout;
    if (experiment->stored)
        return true;
    if (!check_is_taken(experiment, PARAMETER_shape, "bodies", error) ||
        !check_is_taken(experiment, PARAMETER_aspect_ratio, "grains", error) ||
        !check_radius_is_taken(experiment, error))
        return false;
    for (int is_most = 0; is_most < 2 && layout->group_count > 0; is_most++) {
        Setup setup = experiment_extremes(experiment, is_most);
        experiment_complete(experiment, &setup);
        double count = sphere_count(layout, setup);
        const Node *grains = map_get(experiment->root, "grains");
        if (count > MOST_WORLD_SPHERES)
            return refuse(error, (grains ? grains : experiment->root)->place,
                          "too many spheres: the clumps of a world have %.0f, and the limit is %d; "
                          "take fewer grains, or fewer spheres for each",
                          count, MOST_WORLD_SPHERES);
    }
    return true;
}
