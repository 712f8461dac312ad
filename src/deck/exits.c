/* The script's watch on bodies that enter a region, fall off everything, or run off a cut mesh. */
#include "deck/parts.h"

/* In radii. A region is this much smaller in the script, so that rounding cannot make `measure`
 * miss an entry which the script has acted on. */
static const double MARGIN = 1e-7;

/* In radii, below all else. From there `measure` lets a grain fall on by itself. */
static const double FALL = 4;

/* The way of each body in the last tick is from `u_N`, `v_N`, `w_N` by `du_N` and so on, in the
 * axes of region N and from its centre. The 1e-30 keeps a divisor from being 0. */
static void write_ways(const Volume *volume, int name, Text *script) {
    Obstacle frame = {.rotation = NO_ROTATION};
    if (volume->radius > 0)
        obstacle_face(&frame, volume->axis);
    const Vec3 axes[] = {frame.rotation.x, frame.rotation.y, frame.rotation.z};
    for (int i = 0; i < 3; i++) {
        text_append(script,
                    "variable %c_%d atom " TERM "*f_before[1]+" TERM "*f_before[2]+" TERM
                    "*f_before[3]-" TERM "\n",
                    "uvw"[i], name, VEC3_XYZ(axes[i]), vec_dot(axes[i], volume_centre(volume)));
        text_append(script,
                    "variable d%c_%d atom " TERM "*(x-f_before[1])+" TERM "*(y-f_before[2])+" TERM
                    "*(z-f_before[3])+1e-30\n",
                    "uvw"[i], name, VEC3_XYZ(axes[i]));
    }
}

/* Whether a body was inside after this share of its way. */
static const char *inside_at(const Deck *deck, int name, Vec3 half, const char *share) {
    const char *at[3];
    for (int i = 0; i < 3; i++)
        at[i] = arena_format(deck->arena, "(v_%c_%d+%s*v_d%c_%d)", "uvw"[i], name, share, "uvw"[i],
                             name);
    if (deck->stage.regions[name - 1].volume.radius > 0)
        return arena_format(deck->arena, "((%s^2+%s^2<=%.15g)&&(abs%s<=%.15g))", at[0], at[1],
                            half.x * half.x, at[2], half.z);
    return arena_format(deck->arena, "((abs%s<=%.15g)&&(abs%s<=%.15g)&&(abs%s<=%.15g))", at[0],
                        half.x, at[1], half.y, at[2], half.z);
}

/* A way that meets a box is inside at one of its ends, or where it comes between two faces. For a
 * cylinder, that is at one of the flat ends or where the way is nearest to the axis. */
static void write_region(const Deck *deck, int name, Text *script) {
    const Volume *volume = &deck->stage.regions[name - 1].volume;
    bool is_round = volume->radius > 0;
    Vec3 half = is_round ? (Vec3){volume->radius, volume->radius, volume->height / 2}
                         : vec_scale(volume->size, 0.5);
    double margin = fmin(MARGIN * deck->smallest, fmin(half.x, fmin(half.y, half.z)) / 4);
    half = vec_sub(half, (Vec3){margin, margin, margin});
    write_ways(volume, name, script);
    for (int i = 0; i < 3; i++) {
        int axis = is_round ? 2 : i;
        char along = "uvw"[axis];
        text_append(script, "variable t%d_%d atom ", i, name);
        if (is_round && i == 0)
            text_append(script, "(0-v_u_%d*v_du_%d-v_v_%d*v_dv_%d)/(v_du_%d^2+v_dv_%d^2)\n", name,
                        name, name, name, name, name);
        else
            text_append(script, "0-v_%c_%d/v_d%c_%d%c%.15g/abs(v_d%c_%d)\n", along, name, along,
                        name, is_round && i == 1 ? '+' : '-', vec_part(half, axis) - margin, along,
                        name);
    }
    text_append(script, "variable was_in_%d atom %s\nvariable meets_%d atom v_was_in_%d||%s", name,
                inside_at(deck, name, half, "0"), name, name, inside_at(deck, name, half, "1"));
    for (int i = 0; i < 3; i++) {
        const char *share = arena_format(deck->arena, "v_t%d_%d", i, name);
        text_append(script, "||((abs(%s-0.5)<=0.5)&&%s)", share,
                    inside_at(deck, name, half, share));
    }
    text_append(script, "\n");
}

static void write_regions(const Deck *deck, Text *script) {
    Text removed = text_begin(deck->arena), entering = text_begin(deck->arena);
    for (int name = 1; name <= deck->stage.region_count; name++) {
        write_region(deck, name, script);
        if (deck->stage.regions[name - 1].removes)
            text_append(&removed, "||v_meets_%d", name);
        else
            text_append(&entering, "||(v_meets_%d>v_was_in_%d)", name, name);
    }
    text_append(script, "variable removed atom (id<0)%s\nvariable entering atom v_removed%s\n",
                removed.text, entering.text);
}

/* How far down it could ever catch a body. */
static double lowest_catch(const Deck *deck, const Obstacle *obstacle, Vec3 down) {
    Pose start = pose_at_start(obstacle);
    double lowest = pose_bottom(obstacle, &start, down);
    if (obstacle->stays)
        return lowest;
    if (obstacle_turns(obstacle)) {
        Vec3 size = vec_sub(start.bounds.high, start.bounds.low);
        double arm = vec_length(vec_sub(bounds_centre(start.bounds), obstacle->position));
        lowest = isfinite(arm) ? vec_dot(obstacle->position, down) + arm + vec_length(size) / 2
                               : INFINITY;
    }
    lowest += obstacle->course ? obstacle->course->shift.range : 0;
    return lowest + fmax(0, vec_dot(obstacle->velocity, down)) * deck->setup.duration;
}

/* Balls are left to fall, as they are here. Grains would keep the others from being at rest. */
static bool drops_fallen(const Deck *deck) {
    return deck->stage.grain_count > 0 && deck->setup.gravity > 0;
}

static void write_fallen(const Deck *deck, Text *script) {
    const Stage *stage = &deck->stage;
    Vec3 down = vec_unit_or(stage->gravity, VEC3_ZERO);
    double depth = bounds_farthest(&deck->start, down);
    text_append(script, "variable fallen atom (v_removed==0)&&");
    for (int i = 0; i < stage->obstacle_count; i++) {
        double own = lowest_catch(deck, &stage->obstacles[i], down);
        if (own == INFINITY)
            text_append(script, "(v_there_%d==0)&&", i + 1);
        else
            depth = fmax(depth, own);
    }
    for (int i = 0; i < stage->region_count; i++)
        depth = fmax(depth, bounds_farthest(&stage->regions[i].bounds, down));
    text_append(script, "(" TERM "*x+" TERM "*z-r>" TERM ")&&(" TERM "*vx+" TERM "*vz>0)\n", down.x,
                down.z,
                depth + FALL * deck->yardstick + (deck->clump_count > 0 ? deck->largest : 0),
                down.x, down.z);
}

/* Outside the window, and where the whole obstacle might be. */
static void write_beyond(const Deck *deck, Text *script) {
    text_append(script, "variable beyond atom (id<0)");
    for (int i = 0; i < deck->stage.obstacle_count; i++) {
        const Obstacle *obstacle = &deck->stage.obstacles[i];
        const Wall *wall = &deck->walls[i];
        if (!wall->is_cut)
            continue;
        text_append(script, "||(v_there_%d&&((", i + 1);
        script_append_near(script, wall->facets.window, VEC3_ZERO, "0", "0");
        text_append(script, ")==0)&&");
        Vec3 normal = obstacle->rotation.z;
        bool is_in_place = wall->keeps_shape || !obstacle_can_move(obstacle);
        if (is_in_place && obstacle->kind->is_endless)
            text_append(script, "(" TERM "*x+" TERM "*y+" TERM "*z-r<" TERM ")", VEC3_XYZ(normal),
                        vec_dot(normal, obstacle->position));
        else
            script_append_near(script, is_in_place ? obstacle->kind->bounds(obstacle) : ALL_SPACE,
                               VEC3_ZERO, "0", "r");
        text_append(script, ")");
    }
    text_append(script, "\n");
}

static bool has_cut_wall(const Deck *deck) {
    bool found = false;
    for (int i = 0; i < deck->stage.obstacle_count; i++)
        found = found || deck->walls[i].is_cut;
    return found;
}

void exits_write_start(const Deck *deck, Text *script) {
    text_append(
        script,
        "\n# ---- Which bodies have met a region in the last tick, or have left the scene\n");
    write_regions(deck, script);
    if (drops_fallen(deck))
        write_fallen(deck, script);
    text_append(script, "variable leaving atom v_removed%s\n",
                drops_fallen(deck) ? "||v_fallen" : "");
    if (has_cut_wall(deck))
        write_beyond(deck, script);
}

static void choose_bodies(const Deck *deck, const char *variable, Text *script) {
    text_append(script, "\nvariable choice atom v_%s%s\n", variable,
                deck->clump_count > 0 ? "&&v_leads" : "");
    script_choose(script, "choice");
}

static void write_exit(const Deck *deck, const char *word, Rows rows, Text *script) {
    choose_bodies(deck, word, script);
    text_append(script, "if \"$(count(chosen)==0)\" then \"jump SELF none_%s\"\n", word);
    script_record(script, word, "chosen", rows);
    text_append(script, "label none_%s\n", word);
}

void exits_write_tick(const Deck *deck, Text *script) {
    if (deck->stage.region_count > 0)
        write_exit(deck, "entering", ROWS_OF_PATHS, script);
    if (drops_fallen(deck))
        write_exit(deck, "fallen", ROWS_OF_STATES, script);
    /* A second deletion in one tick would mix up the histories of the contacts. */
    choose_bodies(deck, "leaving", script);
    /* One setup finds the clumps that have lost their lead, and the next deletes what is left. */
    text_append(script,
                "if \"$(count(chosen))\" then \"delete_atoms group chosen compress no\"%s\n",
                deck->clump_count > 0 ? " \"run 0 post no\"" : "");
    if (has_cut_wall(deck)) {
        script_choose(script, "beyond");
        text_append(script, "if \"$(count(chosen))\" then \"variable ending string beyond\" "
                            "\"jump SELF end\"\n");
    }
}
