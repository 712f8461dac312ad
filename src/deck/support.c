/* What LIGGGHTS has no counterpart for, whatever the obstacles are made into. */
#include "deck/moves.h"
#include "deck/parts.h"

#include "rolling/rollsweep.h"

#include <string.h>

Place place_of_parameter(const Deck *deck, const char *name) {
    const Node *root = deck->experiment->root, *section = map_get(root, "parameters");
    const Node *value = section && section->kind == NODE_MAP ? map_get(section, name) : NULL;
    value = value ? value : map_get(root, "scene");
    return value ? value->place : root->place;
}

Place place_of_obstacle(const Deck *deck, int obstacle) {
    return deck->experiment->scene->has_layout ? deck->stage.obstacles[obstacle].written->place
                                               : place_of_parameter(deck, "scene");
}

static bool check_bodies(const Deck *deck, Error *error) {
    const Stage *stage = &deck->stage;
    const Layout *layout = &deck->experiment->layout;
    if (stage_is_cart(stage))
        return refuse(error, place_of_parameter(deck, "scene"),
                      "LIGGGHTS has no hinges, so it cannot run scene %s",
                      deck->experiment->scene->name);
    for (int i = 0; i < stage->obstacle_count; i++)
        if (obstacle_slides(&stage->obstacles[i]))
            return refuse(error, place_of_obstacle(deck, i),
                          "LIGGGHTS has no wall with a mass, so it cannot run '%s', which `slides`",
                          stage->obstacles[i].written->name);
    for (int i = 0; i < stage->body_count; i++) {
        const Solid *solid = &stage->bodies[i].solid;
        if (stage->bodies[i].drive)
            return refuse(error, layout->bodies[i].place,
                          "a deck cannot drive a body; leave out its force and torque");
        if (solid->clump || (solid->outline == OUTLINE_BALL && solid->k.x == 2.0 / 5))
            continue;
        if (i < layout->body_count && layout->bodies[i].has_inertia)
            return refuse(error, layout->bodies[i].place,
                          "LIGGGHTS gives a sphere the inertia of a solid one; leave out inertia");
        if (i < layout->body_count && layout->bodies[i].has_inertia)
            return refuse(error, layout->bodies[i].place,
                          "LIGGGHTS cannot give a centred sphere another `inertia`; leave it out");
        bool is_own =
            i < layout->body_count && local_value(&layout->bodies[i].values, PARAMETER_shape);
        Setup own = is_own ? layout_body_setup(layout, i, &deck->setup) : deck->setup;
        return refuse(error, is_own ? layout->bodies[i].place : place_of_parameter(deck, "shape"),
                      "LIGGGHTS has only solid spheres and clumps, and no shape %s",
                      shape_name((int)own.shape));
    }
    return true;
}

static bool check_laws(const Deck *deck, Error *error) {
    const Setup *setup = &deck->setup;
    if (setup->model != RS_MODEL_CLAMPED && setup->model != RS_MODEL_NONE)
        return refuse(error, place_of_parameter(deck, "model"),
                      "LIGGGHTS has no counterpart of model %s; use clamped or none",
                      rs_model_name((int)setup->model));
    if (deck->stage.has_drag)
        return refuse(error, place_of_parameter(deck, "drag_coefficient"),
                      "LIGGGHTS has no air drag; give drag_coefficient 0");
    return setup->crr_per_speed == 0 ||
           refuse(error, place_of_parameter(deck, "crr_per_speed"),
                  "in LIGGGHTS rolling resistance cannot grow with speed; give crr_per_speed 0");
}

static bool sticks(const Material *material) {
    return material->cohesion > 0;
}

static DEFINE_NAMES(cohesion_key, "cohesion", "bond_number")
static DEFINE_NAMES(section_with_cohesion, "pairs", "materials", "obstacles")

/* The first under this node that is not plainly 0; or NULL. */
static const Node *find_cohesion(const Node *node, const char **key) {
    if (!node || node->kind == NODE_SCALAR)
        return NULL;
    for (int i = 0; node->kind == NODE_MAP && cohesion_key(i); i++) {
        const Node *value = map_get(node, *key = cohesion_key(i));
        if (value && !(value->kind == NODE_SCALAR && strcmp(value->text, "0") == 0))
            return value;
    }
    const Node *found = NULL;
    for (int i = 0; i < node->count && !found; i++)
        found = find_cohesion(node->items[i], key);
    return found;
}

/* Ours is a constant force. Those of sjkr and sjkr2 grow with the overlap, and those of the two
 * models of liquid bridges depend on the radii, the gap and the speed. */
static bool check_cohesion(const Deck *deck, Error *error) {
    if (!deck_has_material(deck, sticks))
        return true;
    const char *key = NULL;
    const Node *root = deck->experiment->root, *given = NULL;
    for (int i = 0; section_with_cohesion(i) && !given; i++)
        given = find_cohesion(map_get(root, section_with_cohesion(i)), &key);
    if (!given)
        key = deck->setup.bond_number > 0 ? "bond_number" : "cohesion";
    return refuse(error, given ? given->place : place_of_parameter(deck, key),
                  "LIGGGHTS has no cohesion of a constant force; give %s 0", key);
}

static bool check_spin(const Deck *deck, const Material *material, Place place, Error *error) {
    if (material->spin_coefficient == deck->setup.spin_coefficient)
        place = place_of_parameter(deck, "spin_coefficient");
    return material->spin_coefficient == 0 || deck->setup.model == RS_MODEL_NONE ||
           refuse(error, place, "LIGGGHTS has no separate brake on spin; give spin_coefficient 0");
}

static bool check_obstacle(const Deck *deck, int number, Error *error) {
    const Obstacle *obstacle = &deck->stage.obstacles[number];
    Place place = place_of_obstacle(deck, number);
    if (obstacle->ground.surface && obstacle->ground.surface->is_gap)
        return refuse(error, place,
                      "LIGGGHTS would take the gaps in this heightmap for holes; fill them");
    return moves_check(obstacle, place, error) &&
           check_spin(deck, &obstacle->material, place, error);
}

bool support_check(Deck *deck, Error *error) {
    if (!check_bodies(deck, error) || !check_laws(deck, error) || !check_cohesion(deck, error) ||
        !check_spin(deck, &deck->stage.between_bodies, deck->experiment->root->place, error))
        return false;
    if (deck->stage.obstacle_count > MOST_OBSTACLES)
        return refuse(error, place_of_obstacle(deck, MOST_OBSTACLES),
                      "a deck takes %d obstacles, and repeat makes %d; give them as one mesh",
                      MOST_OBSTACLES, deck->stage.obstacle_count);
    for (int i = 0; i < deck->stage.obstacle_count; i++)
        if (!check_obstacle(deck, i, error))
            return false;
    if (!deck->setup.has_default_cfm)
        deck_add_note(deck,
                      "cfm is a setting of ODE; in LIGGGHTS the modulus alone softens contacts");
    return true;
}
