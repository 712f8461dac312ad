/* The one way to a contact, for a lone ball as for a pile. Each step finds its contacts anew, and
 * each takes over what is remembered of the one that it continues. */
#include "base/memory.h"
#include "world/engine/engine.h"
#include "world/engine/internal.h"

static void make_room(ContactStore *store, State *state) {
    int spare = store->found == store->arrays[1];
    store->room += store->room / 2 + MOST_POINTS;
    for (int i = 0; i < 2; i++)
        store->arrays[i] = resized(store->arrays[i], store->room, sizeof(Contact));
    store->rows = resized(store->rows, store->room, sizeof(ContactRows));
    store->found = store->arrays[spare];
    state->contacts = store->arrays[!spare];
}

static Contact *append(ContactStore *store, State *state, const ContactLaw *law, double lift) {
    if (store->count == store->room)
        make_room(store, state);
    store->rows[store->count].law = law;
    store->rows[store->count].lift = lift;
    store->rows[store->count].pull = 0;
    return &store->found[store->count++];
}

static const Contact *add_contact(Engine *engine, State *state, const ContactLaw *law, int shape,
                                  int other, bool is_with_obstacle, const ContactPoint *met) {
    Contact *contact = append(&engine->contacts, state, law, met->lift);
    const Contact *before =
        contact_between(engine, state, shape, other, is_with_obstacle, met->normal);
    *contact =
        before
            ? *before
            : (Contact){shape, other, is_with_obstacle,
                        .material = stage_material(engine->stage, shape, other, is_with_obstacle)};
    contact->is_bridge = law == &LAW_BRIDGE;
    contact->point = met->point;
    contact->normal = met->normal;
    contact->gap = met->gap;
    return contact;
}

/* The surface of an obstacle that stays in its place moves only along itself. */
static void allow_for_belt(const Engine *engine, const State *state, int obstacle,
                           ContactPoint *met) {
    const Pose *pose = &state->poses[obstacle];
    if (engine->stage->obstacles[obstacle].stays)
        met->lift -= vec_dot(pose_solved_velocity_at(pose, met->point), met->normal);
}

static bool suits_pile(const Engine *engine, int shape) {
    return stiffness_is_followed(engine) && engine->setup->contact_law == CONTACT_LAW_PILE &&
           engine->resistance.model == RS_MODEL_CLAMPED && is_ball(engine, shape);
}

/* ---- Footings */

static void note_depth(Footing *footing, const Contact *contact) {
    if (-contact->gap > footing->depth)
        footing->depth = -contact->gap;
}

/* `before` is the point before it on the same obstacle, or NULL. */
static void note_surface(const Engine *engine, const State *state, const Contact *contact,
                         const Contact *before, BodyState *own) {
    Footing *footing = &own->footing;
    const Pose *pose = &state->poses[contact->other];
    if (!before || (!engine->fixtures[contact->other].geom &&
                    vec_dot(contact->normal, before->normal) < 1 - SAME_SURFACE)) {
        if (footing->surface_count < COUNT_OF(footing->obstacles)) {
            footing->obstacles[footing->surface_count] = contact->other;
            footing->normals[footing->surface_count] = contact->normal;
        }
        footing->surface_count++;
    }
    Vec3 velocity = velocity_at(own, contact->point);
    double slip = vec_square(
        pose->is_moving ? vec_sub(velocity, pose_velocity_at(pose, contact->point)) : velocity);
    if (slip > footing->slip_squared && !is_slip_of_course(engine, contact->other, slip))
        footing->slip_squared = slip;
    footing->is_carried |= pose->is_moving;
    footing->is_pressed |= state_slides(state, contact->other);
    note_depth(footing, contact);
}

static void note_neighbour(Footing *footing, const Contact *contact) {
    footing->neighbour_count++;
    note_depth(footing, contact);
}

/* A body that has several shapes stands on all that they do. */
static void gather_footings(const Engine *engine, State *state) {
    FOR_EACH(i, state->present_bodies)
        state->bodies[i].footing = (Footing){0};
    FOR_EACH(i, state->present_shapes) {
        const Footing *part = &state->shapes[i].footing;
        Footing *whole = &state->bodies[body_of_shape(engine, i)].footing, before = *whole;
        *whole = before.surface_count > 0 ? before : *part;
        whole->neighbour_count = before.neighbour_count + part->neighbour_count;
        whole->slip_squared = fmax(before.slip_squared, part->slip_squared);
        whole->depth = fmax(before.depth, part->depth);
        whole->is_carried = before.is_carried || part->is_carried;
        whole->is_pressed = before.is_pressed || part->is_pressed;
        whole->is_stuck = before.is_stuck || part->is_stuck;
        whole->is_drawn = before.is_drawn || part->is_drawn;
    }
    FOR_EACH(i, state->present_shapes) { /* each part is in the pile that the whole is in */
        const Footing *whole = &state->bodies[body_of_shape(engine, i)].footing;
        /* A part that sleeps keeps this, and it is summed again in every step. */
        state->shapes[i].footing.neighbour_count = whole->neighbour_count > 0;
        state->shapes[i].footing.is_pressed = whole->is_pressed;
    }
}

/* ---- Cohesion. It acts at a contact that has been found already, or else makes one. */

/* Of those from `first` on that have no pull yet, the nearest that faces as the bridge does; or -1.
 */
static int contact_under(const ContactStore *store, int first, int other, const Bridge *bridge,
                         double radius) {
    int best = -1;
    double least = radius * radius;
    for (int i = first; i < store->count; i++) {
        const Contact *each = &store->found[i];
        double apart =
            vec_square(vec_across(vec_sub(each->point, bridge->place.point), each->normal));
        if (each->other == other && store->rows[i].pull == 0 && apart < least &&
            vec_dot(each->normal, bridge->place.normal) > ONE_BRIDGE) {
            least = apart;
            best = i;
        }
    }
    return best;
}

static void note_pull(Footing *footing, const Contact *contact) {
    footing->is_stuck = true;
    footing->is_drawn |= contact->is_bridge;
}

__attribute__((noinline)) static void
bridge_obstacles(Engine *engine, State *state, const ContactLaw *law, int shape, int first) {
    ContactStore *store = &engine->contacts;
    ShapeState *own = &state->shapes[shape];
    const Touch *end =
        engine->touches + touches_find_near(engine, state, shape, cohesion_range(engine, shape));
    for (const Touch *touch = engine->touches; touch < end; touch++) {
        Bridge bridges[MOST_POINTS];
        int other = touch->obstacle,
            count = cohesion_on_obstacle(engine, state, shape, touch, bridges);
        for (Bridge *each = bridges; each < bridges + count; each++) {
            int number =
                contact_under(store, first, other, each, engine->stage->shapes[shape].solid.radius);
            if (number < 0) {
                number = store->count;
                allow_for_belt(engine, state, other, &each->place);
                const Contact *added =
                    add_contact(engine, state, each->may_close ? law : &LAW_BRIDGE, shape, other,
                                true, &each->place);
                if (each->may_close)
                    note_surface(engine, state, added,
                                 number > first && added[-1].other == other ? added - 1 : NULL,
                                 own);
            }
            store->rows[number].pull = each->pull;
            note_pull(&own->footing, &store->found[number]);
        }
    }
}

__attribute__((noinline)) static void bridge_pair(Engine *engine, State *state,
                                                  const ContactLaw *law, Pair pair, int first) {
    ContactStore *store = &engine->contacts;
    Footing *footings[] = {&state->shapes[pair.first].footing, &state->shapes[pair.second].footing};
    Bridge bridges[MOST_POINTS];
    int count = cohesion_of_pair(engine, state, pair, bridges);
    for (const Bridge *each = bridges; each < bridges + count; each++) {
        int number = contact_under(store, first, pair.second, each,
                                   engine->stage->shapes[pair.first].solid.radius);
        if (number < 0) {
            number = store->count;
            const Contact *added = add_contact(engine, state, each->may_close ? law : &LAW_BRIDGE,
                                               pair.first, pair.second, false, &each->place);
            for (int side = 0; side < 2 && each->may_close && number == first; side++)
                note_neighbour(footings[side], added);
        }
        store->rows[number].pull = each->pull;
        for (int side = 0; side < 2; side++)
            note_pull(footings[side], &store->found[number]);
    }
}

/* ---- The search */

static void meet_obstacles(Engine *engine, State *state, int shape) {
    const Stage *stage = engine->stage;
    ShapeState *own = &state->shapes[shape];
    /* A grain that rolls on by itself is in no pile, and is followed as a lone ball is. But the
     * forecast for that does not hold for a clump. */
    bool is_lone_ball = !footing_is_piled(&own->footing) &&
                        !stage->bodies[body_of_shape(engine, shape)].solid.clump;
    const ContactLaw *law = !is_lone_ball && suits_pile(engine, shape) ? &LAW_PILE : &LAW_PRECISE;
    own->footing = (Footing){0};
    int found_before = engine->contacts.count;
    const Touch *end = engine->touches + touches_find(engine, state, shape);
    for (const Touch *touch = engine->touches; touch < end; touch++) {
        const Obstacle *obstacle = &stage->obstacles[touch->obstacle];
        const ObstacleKind *kind = obstacle->kind;
        /* Once its centre is inside, a body may be pushed out on the far side. */
        double deepest = kind->is_endless || !stage->splitting
                             ? INFINITY
                             : solid_thickness(&stage->shapes[shape].solid) *
                                   (kind->is_thin ? DEEPEST_IN_THIN : 1);
        if (touch->bend > own->footing.bend)
            own->footing.bend = touch->bend;
        for (int i = 0; i < touch->count; i++) {
            ContactPoint met = contact_point_of(&touch->points[i]);
            allow_for_belt(engine, state, touch->obstacle, &met);
            const Contact *contact =
                add_contact(engine, state, law, shape, touch->obstacle, true, &met);
            note_surface(engine, state, contact, i > 0 ? contact - 1 : NULL, own);
            engine->has_sunk |= -met.gap > deepest;
        }
    }
    if (stage->pull > 0)
        bridge_obstacles(engine, state, law, shape, found_before);
}

static void meet_pair(Engine *engine, State *state, Pair pair) {
    const Stage *stage = engine->stage;
    const Shape *first = &stage->shapes[pair.first], *second = &stage->shapes[pair.second];
    if (state->shapes[pair.first].removed_by || state->shapes[pair.second].removed_by ||
        first->body == second->body || is_asleep(engine, pair.first) ||
        is_asleep(engine, pair.second))
        return;
    const ContactLaw *law = suits_pile(engine, pair.first) && suits_pile(engine, pair.second)
                                ? &LAW_PILE
                                : &LAW_PRECISE;
    ContactPoint points[MOST_POINTS];
    int found_before = engine->contacts.count;
    for (int i = 0, count = law->find(engine, state, pair, points); i < count; i++) {
        const Contact *contact =
            add_contact(engine, state, law, pair.first, pair.second, false, &points[i]);
        if (i == 0) {
            note_neighbour(&state->shapes[pair.first].footing, contact);
            note_neighbour(&state->shapes[pair.second].footing, contact);
        }
        if (stage->splitting == SPLIT_AT_TOUCH) /* grains have the result `overlap` for this */
            engine->has_sunk |= -contact->gap > fmin(solid_thickness(&first->solid),
                                                     solid_thickness(&second->solid));
    }
    if (stage->pull > 0)
        bridge_pair(engine, state, law, pair, found_before);
}

/* The contacts that were found take the place of the state's. Those that sleep come along. */
static void hand_over(Engine *engine, State *state) {
    ContactStore *store = &engine->contacts;
    for (int i = 0; i < state->contact_count; i++) {
        store->firsts[state->contacts[i].shape] = -1;
        if (is_asleep(engine, state->contacts[i].shape)) {
            Contact *kept = append(store, state, NULL, 0);
            *kept = state->contacts[i];
        }
    }
    state->contacts = store->found;
    state->contact_count = store->count;
    for (int i = 0; i < store->count; i++) {
        state->contacts[i].next = store->firsts[state->contacts[i].shape];
        store->firsts[state->contacts[i].shape] = i;
    }
}

/* Inlined whole, as its many small calls would cost a lone ball a noticeable part of its step. */
__attribute__((flatten)) void engine_find_contacts(Engine *engine, State *state) {
    ContactStore *store = &engine->contacts;
    store->found = store->arrays[state->contacts == store->arrays[0]];
    store->count = 0;
    state->binding = 0;
    FOR_EACH(i, state->present_shapes)
        if (!is_asleep(engine, i))
            meet_obstacles(engine, state, i);
    for (size_t i = 0; i < engine->neighbours.count; i++)
        meet_pair(engine, state, engine->neighbours.pairs[i]);
    hand_over(engine, state);
    if (state->shapes != state->bodies) {
        gather_footings(engine, state);
        if (engine->stage->pull > 0)
            cohesion_share(engine, state);
    }
    if (state->moment == 0)
        state->first_binding = state->binding;
}
