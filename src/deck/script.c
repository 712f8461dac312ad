/* The outline of the script, its bodies, and its test for rest. */
#include "deck/parts.h"

#include "experiment/resolved.h"
#include "world/grains/grains.h"

/* In radii: that of the lists of neighbours, and the most that a ball at rest moves in a window. */
static const double SKIN = 0.4, BALL_AT_REST = 1e-3;

/* A large bed in a drum is steady and its frames are long, so it gets fewer of them. */
static const double ROWS_IN_FRAMES = 5e6, FEWEST_FRAMES = 48, MOST_FRAMES = 400;

static const char *const MOTIONS[] = {"vx", "vy", "vz", "omegax", "omegay", "omegaz"};
#define STORE_BEFORE "fix before all store/state 0 x y z vx vy vz\n"

/* False if all are poured. A body's id is its number in the stage, from 1. */
static bool write_bodies(Deck *deck, Bounds box) {
    const Stage *stage = &deck->stage;
    State state = state_at_start(stage);
    Text atoms = text_begin(deck->arena), velocities = text_begin(deck->arena);
    int count = 0;
    for (int i = 0; i < stage->body_count; i++) {
        const Body *body = &stage->bodies[i];
        if (body_is_waiting(&state.bodies[i]))
            continue;
        count++;
        Vec3 place = contacts_seat(deck, i);
        text_append(&atoms, "%d %d %.15g %.15g %.15g %.15g %.15g\n", i + 1, deck->body_types[i],
                    2 * body->solid.radius, body->mass / body->solid.volume, VEC3_XYZ(place));
        text_append(&velocities, "%d %.15g %.15g %.15g %.15g %.15g %.15g\n", i + 1,
                    VEC3_XYZ(body->velocity), VEC3_XYZ(body->angular_velocity));
    }
    Text file = text_begin(deck->arena);
    text_append(&file, "The bodies at the start\n\n%d atoms\n%d atom types\n", count,
                deck->type_count);
    for (int axis = 0; axis < 3; axis++)
        text_append(&file, "%.15g %.15g %clo %chi\n", vec_part(box.low, axis),
                    vec_part(box.high, axis), "xyz"[axis], "xyz"[axis]);
    text_append(&file, "\nAtoms\n\n%s\nVelocities\n\n%s", atoms.text, velocities.text);
    if (count > 0)
        deck_add_file(deck, "bodies.data", file);
    return count > 0;
}

static void write_start(Deck *deck, Text *script) {
    const Stage *stage = &deck->stage;
    Bounds box = bounds_grown(deck->start, 2 * deck->largest);
    text_append(script, "units si\natom_style granular\natom_modify map array sort 0 0\n"
                        "boundary m m m\nnewton off\ncommunicate single vel yes\n"
                        "# Grains gather at the bottom, so each rank gets an upright slice.\n"
                        "processors * * 1\n");
    if (deck->clump_count == 0 && write_bodies(deck, box))
        text_append(script, "read_data bodies.data\n");
    else
        text_append(script,
                    "region start block %.15g %.15g %.15g %.15g %.15g %.15g units box\n"
                    "create_box %d start\n",
                    box.low.x, box.high.x, box.low.y, box.high.y, box.low.z, box.high.z,
                    deck->type_count);
    int most = 2000 + stage->shape_count / 4;
    const char *room =
        arena_format(deck->arena, "neigh_modify one %d page %d\n", most, 10 * (8000 + most));
    text_append(
        script,
        "neighbor %.15g bin\nneigh_modify delay 0\n"
        "# Given only once, this would make LIGGGHTS forget its contacts at every run.\n%s%s"
        "# A poured grain may get the id of one that has left, so it carries its number.\n"
        "fix poured_as all property/atom poured_as scalar yes no no 0\n"
        "# The steps so far that took no time\nvariable idle equal 0\n",
        SKIN * deck->smallest, room, room);
    if (deck->has_spheres)
        text_append(script, "fix motion all nve/sphere\n");
    if (deck->setup.gravity > 0)
        text_append(script, "fix weight all gravity %.15g vector %.15g %.15g %.15g\n",
                    deck->setup.gravity, VEC3_XYZ(vec_unit_or(stage->gravity, VEC3_UP)));
}

/* LIGGGHTS has no remainder. */
static const char *is_between(const Deck *deck, int64_t period) {
    return arena_format(deck->arena, "$(v_now>%lld*floor(v_now/%lld))", (long long)period,
                        (long long)period);
}

static void write_frames(const Deck *deck, Text *script) {
    double frames = clamped(ROWS_IN_FRAMES / deck->stage.shape_count, FEWEST_FRAMES, MOST_FRAMES);
    int64_t ticks = (int64_t)ceil((double)deck->last / frames / (double)deck->tick);
    text_append(script, "\nif \"%s\" then \"jump SELF past_frame\"\n",
                is_between(deck, ticks * deck->tick));
    script_record_all(deck, script, "frame", ROWS_OF_PLACES);
    text_append(script, "label past_frame\n");
}

static void write_settling(const Deck *deck, Text *script) {
    text_append(script,
                "if \"${settled}\" then \"jump SELF past_settling\"\n"
                "group grains delete\ngroup grains variable is_grain\n"
                "variable shift equal "
                "$(sqrt((xcm(grains,x)-v_cx)^2+(xcm(grains,y)-v_cy)^2+(xcm(grains,z)-v_cz)^2))\n"
                "variable cx equal $(xcm(grains,x))\n"
                "variable cy equal $(xcm(grains,y))\n"
                "variable cz equal $(xcm(grains,z))\n"
                "variable far atom v_is_grain&&(v_way>%.15g)\n",
                SETTLED_MOVE * deck->yardstick);
    script_choose(script, "far");
    text_append(
        script,
        "variable sinks equal "
        "$(count(grains)&&(v_shift>=%.15g*(v_cz-bound(grains,zmin)+%.15g)))\n"
        "if \"$(v_is_fresh||v_waiting||v_sinks||count(chosen))\" then \"jump SELF past_settling\"\n"
        "variable settled equal 1\n",
        SETTLED_SINKING, deck->yardstick);
    script_record_all(deck, script, "settled", ROWS_OF_STATES);
    text_append(script, "label past_settling\n");
}

/* One calm window could be the top of a climb or of a bounce, so it takes two. */
static void write_rest(const Deck *deck, Text *script) {
    bool has_grains = deck->stage.grain_count > 0;
    text_append(script, "variable is_fresh equal $((v_now==0)||(v_now-v_last_entry<%lld))\n",
                2 * (long long)deck->window);
    if (has_grains)
        write_settling(deck, script);
    cues_write_busy(deck, script);
    text_append(script, "variable far atom v_way>%.15g\n",
                (has_grains ? AT_REST : BALL_AT_REST) * deck->yardstick);
    script_choose(script, "far");
    text_append(script,
                "variable calm equal $((v_calm+1)*v_blocked*"
                "((v_is_fresh||v_busy||v_was_busy||count(chosen)||(count(%s)!=v_present))==0))\n"
                "if \"${calm} == 2\" then \"variable ending string rest\" \"jump SELF end\"\n"
                "variable was_busy equal ${busy}\n"
                "variable present equal $(count(%s))\n"
                "unfix window\nfix window all store/state 0 x y z\n",
                script_bodies(deck), script_bodies(deck));
}

static void write_window(const Deck *deck, Text *script) {
    const Scene *scene = deck->experiment->scene;
    text_append(script,
                "\nif \"%s\" then \"jump SELF past_window\"\n"
                "# The bins grow with the box, or one body that runs off would fill the memory.\n"
                "neigh_modify binsize $(%.15g+1/(%.0f/(lx+ly+lz)+(1/lx+1/ly+1/lz)/50))\n",
                is_between(deck, deck->window), deck->yardstick,
                48 + 8 * cbrt(deck->stage.shape_count));
    if (deck->setup.gravity > 0 &&
        (scene_lists(scene, &OBSERVER_REST) || scene_lists(scene, &OBSERVER_STOP)))
        write_rest(deck, script);
    text_append(script, "label past_window\n");
}

/* For the first look at the world, which takes no step. The box then takes in the meshes. */
static double first_bin_size(const Deck *deck) {
    Bounds box = bounds_grown(deck->start, 2 * deck->largest);
    for (int i = 0; i < deck->stage.obstacle_count; i++) {
        const Facets *facets = &deck->walls[i].facets;
        for (int k = 0; k < 3 * facets->count && !deck->walls[i].primitive; k++)
            box = bounds_joined(box, bounds_around(facets->vertices[k], VEC3_ZERO));
    }
    Vec3 size = vec_sub(box.high, box.low);
    return deck->yardstick +
           fmin(bounds_longest_side(box) / 200, 50 * fmin(size.x, fmin(size.y, size.z)));
}

static void write_before_ticks(const Deck *deck, Text *script) {
    static const char *const ZEROS[] = {"until",   "settled", "calm", "was_busy",
                                        "present", "cx",      "cy",   "cz"};
    text_append(script, "\n# ---- The run\n");
    for (int i = 0; i < COUNT_OF(ZEROS); i++)
        text_append(script, "variable %s equal 0\n", ZEROS[i]);
    for (int i = 0; i < COUNT_OF(MOTIONS); i++)
        text_append(script, "variable kicked_%s atom %s+v_kick*%s%c/%s\n", MOTIONS[i], MOTIONS[i],
                    i < 3 ? "f" : "tq", "xyz"[i % 3], i < 3 ? "mass" : "(0.4*mass*r^2)");
    text_append(script,
                "variable ending string duration\n" STORE_BEFORE
                "fix window all store/state 0 x y z\n"
                "variable way atom sqrt((x-f_window[1])^2+(y-f_window[2])^2+(z-f_window[3])^2)\n"
                "variable is_grain atom f_poured_as+id*(f_poured_as==0)>%d\n"
                "group chosen id 0\ngroup grains id 0\n"
                "thermo_style custom step atoms\nthermo_modify lost warn\n"
                "neigh_modify binsize %.15g\n",
                stage_first_grain(&deck->stage), first_bin_size(deck));
}

/* Applies the present forces for half a step. `set` refuses a world that has no bodies left. */
static void write_kick(double time, Text *script) {
    text_append(script, "variable kick equal %.15g\nif \"$(count(all))\" then \"set group all",
                time);
    for (int i = 0; i < COUNT_OF(MOTIONS); i++)
        text_append(script, " %s v_kicked_%s", MOTIONS[i], MOTIONS[i]);
    text_append(script, "\"\n");
}

/* When LIGGGHTS takes in what has changed, it works out the forces anew, and with other damping.
 * They act for half a step, which in every tick would brake the bodies that slide. A clump cannot
 * be kicked. But its fix comes before those of the walls, so for that half step it feels no wall at
 * all. */
static void write_steps(const Deck *deck, Text *script) {
    text_append(script, "\nunfix before\n" STORE_BEFORE "run 0 post no\n"
                        "# The forces of the last step take the place of those of that setup.\n");
    if (deck->has_spheres)
        write_kick(-deck->timestep / 2, script);
    text_append(script, "run $(v_until-v_now) pre no post no\n");
    if (deck->has_spheres)
        write_kick(deck->timestep / 2, script);
}

static void write_ticks(const Deck *deck, Text *script) {
    long long tick = deck->tick, last = deck->last;
    script_find_bodies(deck, script);
    text_append(script,
                "run 0 post no\n\nlabel tick\n"
                "variable now equal ${until}\nvariable seconds equal $(v_now*dt)\n"
                "print \"tick ${seconds} $(count(%s))\" append " RECORD_NAME " screen no\n",
                script_bodies(deck));
    exits_write_tick(deck, script);
    pours_write_tick(deck, script);
    if (scene_lists(deck->experiment->scene, &OBSERVER_DRUM) ||
        mixing_interval(deck->experiment) > 0)
        write_frames(deck, script);
    write_window(deck, script);
    text_append(script,
                "if \"${now} >= %lld\" then \"jump SELF end\"\n"
                "variable until equal $(%lld*(floor(v_now/%lld)+1))\n"
                "if \"${until} > %lld\" then \"variable until equal %lld\"\n",
                last, tick, tick, last, last);
    cues_write_tick(deck, script);
    write_steps(deck, script);
    text_append(script, "jump SELF tick\n\nlabel end\n");
    script_record_all(deck, script, "last", ROWS_OF_STATES);
    text_append(script, "print \"end ${ending}\" append " RECORD_NAME " screen no\n");
}

/* The closing quote keeps a last & from joining the next line to the comment. */
static void write_comment(const Deck *deck, const char *label, const char *text, Text *script) {
    char *line = arena_format(deck->arena, "%.500s", text);
    text_blank_controls(line);
    if (*line)
        text_append(script, "# %s \"%s\"\n", label, line);
}

static const char *fingerprint_of(const Deck *deck, const Text *body) {
    Text all = text_begin(deck->arena);
    text_append(&all, "%s %lld %s", resolved_identity(deck->experiment, deck->arena),
                (long long)deck->world, body->text);
    for (const DeckFile *file = deck->files; file < deck->files + deck->file_count; file++)
        text_append(&all, "%s", checksum_text(deck->arena, file->bytes, file->size));
    return checksum_text(deck->arena, all.text, all.length);
}

void script_write(Deck *deck) {
    const Experiment *experiment = deck->experiment;
    Text body = text_begin(deck->arena), script = text_begin(deck->arena);
    write_start(deck, &body);
    contacts_write(deck, &body);
    if (deck->clump_count > 0)
        clumps_write_start(deck, &body);
    cues_write_start(deck, &body);
    exits_write_start(deck, &body);
    pours_write_start(deck, &body);
    write_before_ticks(deck, &body);
    write_ticks(deck, &body);
    deck->fingerprint = fingerprint_of(deck, &body);

    text_append(
        &script,
        "# Written by `rollsweep deck`. Run it in this folder, and then `rollsweep measure`.\n");
    write_comment(deck, "Experiment", experiment->root->place.source, &script);
    write_comment(deck, "Title", experiment->title, &script);
    write_comment(deck, "World",
                  experiment_world_text(experiment, deck->world, ALL_AXES, deck->arena), &script);
    text_append(&script, "echo none\nprint \"rollsweep %s\" file " RECORD_NAME " screen no\n\n%s",
                deck->fingerprint, body.text);
    deck_add_file(deck, SCRIPT_NAME, script);
}
