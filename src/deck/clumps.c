/* Clumps, as bodies of `fix multisphere`. LIGGGHTS makes one only by inserting it in a step, so
 * each gets a region of its own that is a mere point, and the step is one that takes no time.
 *
 * The script sees atoms and not bodies. So the first atom of a clump is a speck at its centre of
 * mass, which leads it: regions and the record go by that, and the rest is deleted with it. */
#include "deck/parts.h"

#include "world/geometry/quaternion.h"

/* In radii. Hertz's force goes as the root of the radius, so even in a hollow a speck stops
 * nothing. */
static const double SPECK = 1e-12;

/* In radii: half the side of a region to insert into. */
static const double POINT = 1e-7;

/* The cost of making a fix grows with their number, and that of a step with the bodies. */
enum { BODIES_PER_STEP = 50 };

#define BODIES_NAME "bodies.liggghts"

/* Seeds must be primes that differ, though nothing here is left to chance. */
#define TEMPLATE_SEED "15485863"
#define MIX_SEED "15485867"
#define INSERT_SEED "32452843"

static int clump_number(const Deck *deck, const Clump *clump) {
    int number = 0;
    while (number < deck->clump_count &&
           deck->stage.bodies[deck->clump_samples[number]].solid.clump != clump)
        number++;
    return number;
}

void clumps_plan(Deck *deck) {
    for (int i = 0; i < deck->stage.body_count; i++) {
        const Clump *clump = deck->stage.bodies[i].solid.clump;
        deck->has_spheres |= !clump;
        if (!clump || clump_number(deck, clump) < deck->clump_count)
            continue;
        (void)ARENA_PUSH(deck->arena, deck->clump_samples, deck->clump_count, i);
        Text file = text_begin(deck->arena);
        text_append(&file, "0 0 0 %g\n", SPECK);
        for (const Sphere *each = clump->spheres; each < clump->spheres + clump->count; each++)
            text_append(&file, "%.15g %.15g %.15g %.15g\n", VEC3_XYZ(each->centre), each->radius);
        deck_add_file(deck, arena_format(deck->arena, "clump_%d.txt", deck->clump_count), file);
    }
}

const char *clumps_turn_text(const Deck *deck, const Body *body, const char *between) {
    double parts[4];
    quaternion_of_rotation(body->turn ? body->turn : &NO_ROTATION, parts);
    return arena_format(deck->arena, "%.15g%s%.15g%s%.15g%s%.15g", parts[0], between, parts[1],
                        between, parts[2], between, parts[3]);
}

/* With `use_density`, LIGGGHTS leaves the centre of mass where the file has it. */
static void write_template(const Deck *deck, const Entrant *entrant, int name, Text *script) {
    const Body *like = entrant->like;
    const Solid *solid = &like->solid;
    double density = like->mass / solid->volume, mass = like->mass / pow(solid->radius, 3);
    const char *size = entrant->radius;
    text_append(
        script,
        "fix shape_%d all particletemplate/multisphere " TEMPLATE_SEED " atom_type %s &\n"
        "    density constant %.15g nspheres %d ntry 1000 spheres file clump_%d.txt scale %s &\n"
        "    type %d use_density mass $(%.15g*%s^3) &\n"
        "    inertia_tensor $(%.15g*%s^5) 0 0 $(%.15g*%s^5) 0 $(%.15g*%s^5)\n"
        "fix mix_%d all particledistribution/discrete " MIX_SEED " 1 shape_%d 1\n",
        name, entrant->type, density, solid->clump->count + 1, clump_number(deck, solid->clump) + 1,
        arena_format(deck->arena, "$(%s)", size), name, mass, size, mass * solid->k.x, size,
        mass * solid->k.y, size, mass * solid->k.z, size, name, name);
}

static void write_insertion(const Deck *deck, const Entrant *entrant, int name, int template,
                            Text *script) {
    text_append(script, "region spot_%d block", name);
    for (int side = 0; side < 6; side++)
        text_append(script, " $(%s%c%.6g)", entrant->place[side / 2], "-+"[side % 2],
                    POINT * deck -> smallest);
    text_append(script,
                " units box volume_limit 1e-100\n"
                "fix put_%d all insert/pack seed " INSERT_SEED " distributiontemplate mix_%d &\n"
                "    insert_every once overlapcheck no verbose no orientation constant %s &\n"
                "    vel constant %.15g %.15g %.15g omega constant %.15g %.15g %.15g &\n"
                "    region spot_%d particles_in_region 1 ntry_mc 1000\n",
                name, template, entrant->turn, VEC3_XYZ(entrant->like->velocity),
                VEC3_XYZ(entrant->like->angular_velocity), name);
}

static void write_idle_step(const Deck *deck, int insertions, int templates, Text *script) {
    text_append(script,
                "timestep 1e-30\nrun 1 post no\ntimestep %.15g\nvariable idle equal $(v_idle+1)\n",
                deck->timestep);
    for (int name = 1; name <= insertions; name++)
        text_append(script, "unfix put_%d\nregion spot_%d delete\n", name, name);
    for (int name = 1; name <= templates; name++)
        text_append(script, "unfix mix_%d\nunfix shape_%d\n", name, name);
}

/* LIGGGHTS numbers its clumps in the order in which they come. */
static void write_naming(const char *number, Text *script) {
    text_append(script,
                "variable clumps equal $(v_clumps+1)\n"
                "set mol ${clumps} property/atom is_clumped 1\n"
                "set mol ${clumps} property/atom poured_as %s\n",
                number);
}

void clumps_write_entrant(const Deck *deck, const Entrant *entrant, Text *script) {
    const Body *like = entrant->like;
    if (like->solid.clump) {
        write_template(deck, entrant, 1, script);
        write_insertion(deck, entrant, 1, 1, script);
        write_idle_step(deck, 1, 1, script);
        write_naming(entrant->number, script);
        return;
    }
    int spare_type = deck->type_count;
    text_append(script,
                "create_atoms %d single $(%s) $(%s) $(%s) units box\n"
                "set type %d diameter $(2*%s) density %.15g vx %.15g vy %.15g vz %.15g &\n"
                "    omegax %.15g omegay %.15g omegaz %.15g type %s property/atom poured_as %s\n",
                spare_type, entrant->place[0], entrant->place[1], entrant->place[2], spare_type,
                entrant->radius, like->mass / like->solid.volume, VEC3_XYZ(like->velocity),
                VEC3_XYZ(like->angular_velocity), entrant->type, entrant->number);
}

static Entrant entrant_of(const Deck *deck, int number) {
    Arena *arena = deck->arena;
    const Body *body = &deck->stage.bodies[number];
    Entrant entrant = {body, .number = arena_format(arena, "%d", number + 1),
                       .type = arena_format(arena, "%d", deck->body_types[number]),
                       .radius = arena_format(arena, "%.15g", body->solid.radius),
                       .turn = clumps_turn_text(deck, body, " ")};
    Vec3 place = contacts_seat(deck, number);
    for (int axis = 0; axis < 3; axis++)
        entrant.place[axis] = arena_format(arena, TERM, vec_part(place, axis));
    return entrant;
}

static bool are_alike(const Body *a, const Body *b) {
    return a->solid.clump == b->solid.clump && a->solid.radius == b->solid.radius &&
           a->mass == b->mass && a->substance == b->substance;
}

/* Those from `first` on that fit into one step. Returns the next. */
static int write_batch(const Deck *deck, const State *state, int first, Text *file) {
    Text names = text_begin(deck->arena);
    const Body *last = NULL;
    int insertions = 0, templates = 0, i = first;
    for (; i < deck->stage.body_count && insertions < BODIES_PER_STEP; i++) {
        if (body_is_waiting(&state->bodies[i]))
            continue;
        Entrant entrant = entrant_of(deck, i);
        if (!entrant.like->solid.clump) {
            clumps_write_entrant(deck, &entrant, file);
            continue;
        }
        if (!last || !are_alike(last, entrant.like))
            write_template(deck, &entrant, ++templates, file);
        last = entrant.like;
        write_insertion(deck, &entrant, ++insertions, templates, file);
        write_naming(entrant.number, &names);
    }
    if (insertions > 0)
        write_idle_step(deck, insertions, templates, file);
    text_append(file, "%s", names.text);
    return i;
}

void clumps_write_start(Deck *deck, Text *script) {
    text_append(script,
                "\n# ---- Clumps. Each is led by a speck at its centre of mass.\n"
                "fix is_clumped all property/atom is_clumped scalar yes no no 0\n"
                "fix clumps all multisphere allow_group_and_set yes\n"
                "variable leads atom (f_is_clumped==0)||(r<%g)\n"
                "variable clumps equal 0\nrun 0 post no\ninclude " BODIES_NAME "\n",
                sqrt(SPECK) * deck->smallest);
    State state = state_at_start(&deck->stage);
    Text file = text_begin(deck->arena);
    text_append(&file, "# The bodies at the start\n");
    for (int next = 0; next < deck->stage.body_count;)
        next = write_batch(deck, &state, next, &file);
    deck_add_file(deck, BODIES_NAME, file);
}
