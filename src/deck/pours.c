/* Pours our own grains, in their order, as pouring.c does. The script reads their sizes from one
 * file, and from another a ring of places, each with the largest radius that the walls leave room
 * for. It tries those in turn. */
#include "deck/parts.h"

#include "world/grains/pouring.h"

enum {
    PLACES = 4096,
    MOST_DRAWS = 100 * PLACES,
    TRIES_PER_TICK = 64,
    MOMENTS = 64,
    BISECTIONS = 8
};

/* Of all the obstacles, at moments spread over the duration. Nothing settles during a pour. */
static const Pose *sample_poses(const Deck *deck, int moments) {
    const Stage *stage = &deck->stage;
    Pose *poses = ARENA_NEW(deck->arena, Pose, (size_t)moments * (size_t)stage->obstacle_count);
    for (int i = 0; i < moments * stage->obstacle_count; i++) {
        int moment = i / stage->obstacle_count;
        double time =
            deck->setup.duration * fmod(moment * M_SQRT2, 1); /* in step with no turning */
        poses[i] = pose_at(&stage->obstacles[i % stage->obstacle_count], time, 1, INFINITY);
    }
    return poses;
}

typedef struct {
    const Stage *stage;
    Pour pour;
    const Pose *poses;
    int moments;
    double largest; /* reach */
} Feeder;

static bool always_fits(const Feeder *feeder, Vec3 place, double radius) {
    const Pose *poses = feeder->poses;
    for (int i = 0; i < feeder->moments; i++, poses += feeder->stage->obstacle_count)
        if (!pouring_fits(feeder->stage, poses, &feeder->pour, place, radius))
            return false;
    return true;
}

/* The reach of the largest of its grains that has room there; or 0. */
static double room_at(const Feeder *feeder, Vec3 place, double smallest) {
    double low = smallest, high = feeder->largest;
    if (!always_fits(feeder, place, low))
        return 0;
    if (always_fits(feeder, place, high))
        return high;
    for (int i = 0; i < BISECTIONS; i++)
        *(always_fits(feeder, place, (low + high) / 2) ? &low : &high) = (low + high) / 2;
    return low;
}

/* LIGGGHTS drops a variable whose file runs out, so each file has a number to spare. */
static bool write_files(Deck *deck, int number, Error *error) {
    const Stage *stage = &deck->stage;
    int moments = stage->has_events ? MOMENTS : 1, count = 0;
    Feeder feeder = {stage, stage->pours[number], sample_poses(deck, moments), moments, 0};
    Pour *pour = &feeder.pour;
    Text grains = text_begin(deck->arena), places = text_begin(deck->arena);
    double smallest = INFINITY, most_room = 0;
    for (int i = pour->first; i < pour->first + pour->count; i++) {
        const Body *grain = &stage->bodies[i];
        text_append(&grains, "%.15g\n%d\n", grain->solid.radius, deck->body_types[i]);
        if (grain->solid.clump)
            text_append(&grains, "%s\n", clumps_turn_text(deck, grain, "\n"));
        smallest = fmin(smallest, solid_reach(&grain->solid));
        feeder.largest = fmax(feeder.largest, solid_reach(&grain->solid));
    }
    for (int i = 0; i < MOST_DRAWS && count < PLACES; i++) {
        Vec3 place = pouring_random_place(pour, smallest, pour->seed);
        double room = room_at(&feeder, place, smallest);
        most_room = fmax(most_room, room);
        count += room > 0;
        if (room > 0)
            text_append(&places, "%.15g\n%.15g\n%.15g\n%.15g\n", VEC3_XYZ(place), room);
    }
    if (count < PLACES || most_room < feeder.largest)
        return refuse(
            error, map_get(deck->experiment->root, "grains")->place,
            "for LIGGGHTS, the fill of a pour needs more room that no obstacle ever takes");
    text_append(&grains, "0\n0\n0\n");
    text_append(&places, "0\n");
    deck_add_file(deck, arena_format(deck->arena, "pour_%d_grains.txt", number + 1), grains);
    deck_add_file(deck, arena_format(deck->arena, "pour_%d_places.txt", number + 1), places);
    return true;
}

bool pours_plan(Deck *deck, Error *error) {
    for (int i = 0; i < deck->stage.pour_count; i++)
        if (!write_files(deck, i, error))
            return false;
    return true;
}

/* Pour N has the names that end in _N, for which `lines` has an @. */
static void append_for(Text *script, int number, const char *lines) {
    for (; *lines; lines++)
        if (*lines == '@')
            text_append(script, "%d", number + 1);
        else
            text_append(script, "%c", *lines);
}

#define NEXT_GRAIN                                                                                 \
    "variable size_@ equal $(next(grains_@))\n"                                                    \
    "variable type_@ equal $(next(grains_@))\n"

void pours_write_start(const Deck *deck, Text *script) {
    const Stage *stage = &deck->stage;
    int waiting = 0;
    for (int i = 0; i < stage->pour_count; i++) {
        waiting += stage->pours[i].count;
        append_for(script, i,
                   "\n# ---- Pour @\n"
                   "variable grains_@ file pour_@_grains.txt\n"
                   "variable places_@ file pour_@_places.txt\n"
                   "variable tried_@ equal 0\n"
                   "variable poured_@ equal 0\n"
                   "variable due_@ equal 0\n" NEXT_GRAIN);
    }
    text_append(script, "variable waiting equal %d\nvariable last_entry equal -1e30\n", waiting);
}

/* LIGGGHTS crashes if a variable is set anew while the newest one reads a file. So `tried_N` is
 * deleted before the places are opened again, and made after them. */
static void write_pour(const Deck *deck, int number, Text *script) {
    const Pour *pour = &deck->stage.pours[number];
    const Body *grain = &deck->stage.bodies[pour->first];
    double density = grain->mass / grain->solid.volume;
    double grace = pouring_clearing_time(&deck->stage, pour) + (double)deck->tick * deck->timestep;
    const Clump *clump = grain->solid.clump;
    /* A little less, or rounding could leave no place with room for the largest grain. */
    double reach = clump ? clump->reach * (1 - 1e-12) : 1;
    const char *lines = arena_format(
        deck->arena,
        "\n# Pour @ lets in the grains that are due, while it finds room.\n"
        "variable misses equal 0\n"
        "label pour_@\n"
        "if \"$((v_poured_@>=%d)||(v_due_@>v_seconds)||(v_misses>=%d))\" then \"jump SELF "
        "past_pour_@\"\n"
        "if \"$(v_seconds-v_due_@>%.15g)\" then \"variable due_@ equal $(v_seconds-%.15g)\"\n"
        "if \"${tried_@} == %d\" then \"variable tried_@ delete\" \"variable places_@ delete\" &\n"
        "    \"variable places_@ file pour_@_places.txt\" \"variable tried_@ equal 0\"\n"
        "variable tried_@ equal $(v_tried_@+1)\n"
        "variable px equal $(next(places_@))\n"
        "variable py equal $(next(places_@))\n"
        "variable pz equal $(next(places_@))\n"
        "if \"$(next(places_@)<%.15g*v_size_@)\" then \"jump SELF pour_@\"\n"
        "variable in_the_way atom (x-v_px)^2+(y-v_py)^2+(z-v_pz)^2<(r+%.15g*v_size_@)^2\n",
        pour->count, TRIES_PER_TICK, fmin(grace, 1e30), fmin(grace, 1e30), PLACES, reach, reach);
    append_for(script, number, lines);
    script_choose(script, "in_the_way");
    Entrant entrant = {grain,
                       .number = arena_format(deck->arena, "$(%d+v_poured_@)", pour->first + 1),
                       .type = "${type_@}",
                       .radius = "v_size_@",
                       .place = {"v_px", "v_py", "v_pz"},
                       .turn = "${q0} ${q1} ${q2} ${q3}"};
    Text entering = text_begin(deck->arena);
    for (int i = 0; clump && i < 4; i++)
        text_append(&entering, "variable q%d equal $(next(grains_@))\n", i);
    clumps_write_entrant(deck, &entrant, &entering);
    lines = arena_format(
        deck->arena,
        "if \"$(count(chosen))\" then \"variable misses equal $(v_misses+1)\" \"jump SELF "
        "pour_@\"\n%s"
        "print \"poured @ ${px} ${py} ${pz}\" append " RECORD_NAME " screen no\n"
        "variable poured_@ equal $(v_poured_@+1)\n"
        "variable waiting equal $(v_waiting-1)\n"
        "variable last_entry equal ${now}\n"
        "variable misses equal 0\n"
        "variable due_@ equal $(v_due_@+%.15g*v_size_@^3)\n" NEXT_GRAIN "jump SELF pour_@\n"
        "label past_pour_@\n"
        "variable blocked equal $(v_blocked&&((v_poured_@>=%d)||(v_misses>0)))\n",
        entering.text, 4 * M_PI / 3 * density / pour->rate, pour->count);
    append_for(script, number, lines);
}

void pours_write_tick(const Deck *deck, Text *script) {
    text_append(script, "variable blocked equal 1\n");
    for (int i = 0; i < deck->stage.pour_count; i++)
        write_pour(deck, i, script);
    if (deck->stage.pour_count > 0)
        script_find_bodies(deck, script);
}
