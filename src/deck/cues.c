/* The obstacles in the script: they are put up, start to move and vanish. Obstacle N has the
 * variables `there_N` and `moving_N`, and `start_N` for the time at which it began to move. */
#include "deck/moves.h"
#include "deck/parts.h"

static void write_primitive(const Wall *wall, int name, bool moves, Text *script) {
    text_append(script, "fix obstacle_%d all wall/gran " CONTACT_MODEL " primitive type %d %s",
                name, wall->type, wall->primitive);
    if (moves)
        text_append(script, " shear %s", wall->shear);
    text_append(script, "\n");
}

static void write_mesh(const Obstacle *obstacle, const Wall *wall, const WallMesh *mesh, int name,
                       Text *script) {
    const char *label = mesh->name;
    bool slides = wall->keeps_shape && vec_square(obstacle->velocity) > 0;
    bool turns = wall->keeps_shape && vec_square(obstacle->angular_velocity) > 0;
    Vec3 velocity = vec_scale(obstacle->velocity, mesh->speed_share);
    for (int axis = 0; axis < 3 && slides; axis++)
        text_append(script, "variable v%c_%s equal v_moving_%d*" TERM "\n", "xyz"[axis], label,
                    name, vec_part(velocity, axis));
    if (turns)
        text_append(script, "variable omega_%d equal v_moving_%d*%.15g\n", name, name,
                    vec_length(obstacle->angular_velocity));
    text_append(
        script,
        "fix obstacle_%s all mesh/surface file obstacle_%s.stl type %d curvature_tolerant yes",
        label, label, wall->type);
    if (slides)
        text_append(script, " surface_vel v_vx_%s v_vy_%s v_vz_%s", label, label, label);
    if (turns)
        text_append(
            script,
            " surface_ang_vel origin %.15g %.15g %.15g axis %.15g %.15g %.15g omega v_omega_%d",
            VEC3_XYZ(obstacle->position),
            VEC3_XYZ(vec_unit_or(obstacle->angular_velocity, VEC3_UP)), name);
    text_append(script, "\nvariable mesh_%s string obstacle_%s\n", label, label);
}

/* LIGGGHTS takes all meshes in one fix, which has to be made anew when one of them goes. */
static void write_wall_of_meshes(const Deck *deck, Text *script) {
    Text count = text_begin(deck->arena), names = text_begin(deck->arena);
    for (int i = 0; i < deck->stage.obstacle_count; i++)
        for (int k = 0; k < deck->walls[i].mesh_count; k++) {
            text_join(&count, "+", arena_format(deck->arena, "v_there_%d", i + 1));
            text_append(&names, " ${mesh_%s}", deck->walls[i].meshes[k].name);
        }
    if (count.length > 0)
        text_append(script,
                    "if \"$(%s)\" then &\n    \"fix meshes all wall/gran " CONTACT_MODEL
                    " mesh n_meshes $(%s) meshes%s\"\n",
                    count.text, count.text, names.text);
}

void cues_write_start(const Deck *deck, Text *script) {
    for (int i = 0; i < deck->stage.obstacle_count; i++) {
        const Obstacle *obstacle = &deck->stage.obstacles[i];
        int name = i + 1;
        text_append(script,
                    "\n# ---- Obstacle %d: %s\nvariable there_%d equal 1\n"
                    "variable moving_%d equal 0\nvariable start_%d equal 0\n",
                    name, obstacle->kind->name, name, name, name);
        if (deck->walls[i].primitive)
            write_primitive(&deck->walls[i], name, false, script);
        for (int k = 0; k < deck->walls[i].mesh_count; k++)
            write_mesh(obstacle, &deck->walls[i], &deck->walls[i].meshes[k], name, script);
        /* A mover that is made while a body touches the mesh can give that body a kick. */
        if (moves_by_formula(obstacle))
            moves_write(deck, obstacle, name, script);
    }
    write_wall_of_meshes(deck, script);
}

/* Goes on to the label `past` unless the obstacle is `ready` and its cue has come. The next tick
 * is cut short for a cue that falls in it. */
static void write_wait(const Deck *deck, Cue cue, const char *ready, const char *past,
                       Text *script) {
    long long step = cue.kind == CUE_TIME ? deck_step_at(deck, cue.time) : 0;
    if (step > 0)
        text_append(script,
                    "if \"$((v_now<%lld)&&(v_until>%lld))\" then \"variable until equal %lld\"\n",
                    step, step, step);
    text_append(script, "if \"$((%s&&%s)==0)\" then \"jump SELF %s\"\n", ready,
                cue.kind == CUE_SETTLED ? "v_settled"
                                        : arena_format(deck->arena, "(v_now>=%lld)", step),
                past);
}

static bool is_carried(const Obstacle *obstacle, const Wall *wall) {
    return obstacle_can_move(obstacle) && !wall->primitive && !wall->keeps_shape;
}

static void write_start(const Deck *deck, int number, Text *script) {
    const Obstacle *obstacle = &deck->stage.obstacles[number];
    const Wall *wall = &deck->walls[number];
    int name = number + 1;
    text_append(script, "\n# Obstacle %d starts.\n", name);
    write_wait(deck, obstacle->starts,
               arena_format(deck->arena, "(v_there_%d>v_moving_%d)", name, name),
               arena_format(deck->arena, "past_start_%d", name), script);
    text_append(script, "variable moving_%d equal 1\nvariable start_%d equal ${seconds}\n", name,
                name);
    if (wall->primitive) {
        text_append(script, "unfix obstacle_%d\n", name);
        write_primitive(wall, name, true, script);
    }
    bool is_steady = is_carried(obstacle, wall) && !moves_by_formula(obstacle);
    /* A shift carries the axis along only if it is given first. */
    if (is_steady && vec_square(obstacle->velocity) > 0)
        text_append(script,
                    "fix shift_%d all move/mesh mesh obstacle_%d linear %.15g %.15g %.15g\n", name,
                    name, VEC3_XYZ(obstacle->velocity));
    if (is_steady && vec_square(obstacle->angular_velocity) > 0)
        text_append(script,
                    "fix turn_%d all move/mesh mesh obstacle_%d rotate origin %.15g %.15g %.15g "
                    "axis %.15g %.15g %.15g period %.15g\n",
                    name, name, VEC3_XYZ(obstacle->position),
                    VEC3_XYZ(vec_unit_or(obstacle->angular_velocity, VEC3_UP)),
                    2 * M_PI / vec_length(obstacle->angular_velocity));
    text_append(script, "label past_start_%d\n", name);
}

static void write_vanishing(const Deck *deck, int number, Text *script) {
    const Obstacle *obstacle = &deck->stage.obstacles[number];
    const Wall *wall = &deck->walls[number];
    int name = number + 1;
    text_append(script, "\n# Obstacle %d vanishes.\n", name);
    write_wait(deck, obstacle->vanishes, arena_format(deck->arena, "v_there_%d", name),
               arena_format(deck->arena, "past_end_%d", name), script);
    bool by_formula = moves_by_formula(obstacle);
    const char *has_fixes = by_formula ? "1" : arena_format(deck->arena, "${moving_%d}", name);
    if (is_carried(obstacle, wall) && obstacle_turns(obstacle))
        text_append(script, "if \"%s\" then \"unfix turn_%d\"\n", has_fixes, name);
    if (is_carried(obstacle, wall) && (by_formula || vec_square(obstacle->velocity) > 0))
        text_append(script, "if \"%s\" then \"unfix shift_%d\"\n", has_fixes, name);
    text_append(script, "variable there_%d equal 0\n", name);
    if (wall->primitive) {
        text_append(script, "unfix obstacle_%d\n", name);
    } else {
        text_append(script, "unfix meshes\n");
        for (const WallMesh *mesh = wall->meshes; mesh < wall->meshes + wall->mesh_count; mesh++)
            text_append(script, "unfix obstacle_%s\nvariable mesh_%s string \" \"\n", mesh->name,
                        mesh->name);
        write_wall_of_meshes(deck, script);
    }
    text_append(script, "label past_end_%d\n", name);
}

void cues_write_tick(const Deck *deck, Text *script) {
    for (int i = 0; i < deck->stage.obstacle_count; i++) {
        if (obstacle_can_move(&deck->stage.obstacles[i]))
            write_start(deck, i, script);
        if (deck->stage.obstacles[i].vanishes.kind != CUE_NONE)
            write_vanishing(deck, i, script);
    }
}

/* All the space that bounds will yet pass through. */
static Bounds bounds_ahead(Bounds bounds, Vec3 velocity) {
    Vec3 low = bounds.low, high = bounds.high;
    return (Bounds){{velocity.x < 0 ? -INFINITY : low.x, velocity.y < 0 ? -INFINITY : low.y,
                     velocity.z < 0 ? -INFINITY : low.z},
                    {velocity.x > 0 ? INFINITY : high.x, velocity.y > 0 ? INFINITY : high.y,
                     velocity.z > 0 ? INFINITY : high.z}};
}

/* Grains do not settle while some wait to be poured, so that cue is then not waited for. */
static const char *still_to_come(Cue cue) {
    return cue.kind == CUE_SETTLED ? "(v_waiting==0)" : "1";
}

void cues_write_busy(const Deck *deck, Text *script) {
    text_append(script, "variable busy equal 0\n");
    for (int i = 0; i < deck->stage.obstacle_count; i++) {
        const Obstacle *each = &deck->stage.obstacles[i];
        int name = i + 1;
        if (each->vanishes.kind != CUE_NONE)
            text_append(script, "variable busy equal $(v_busy||(v_there_%d&&%s))\n", name,
                        still_to_come(each->vanishes));
        if (!obstacle_can_move(each))
            continue;
        Vec3 velocity = each->stays ? VEC3_ZERO : each->velocity;
        bool sweeps = (each->course || obstacle_turns(each)) && !each->stays;
        text_append(script, "variable in_reach atom ");
        script_append_near(
            script, sweeps ? ALL_SPACE : bounds_ahead(each->kind->bounds(each), velocity), velocity,
            arena_format(deck->arena, "(v_seconds-v_start_%d)", name), "r");
        text_append(script, "\n");
        script_choose(script, "in_reach");
        const char *goes_on = moves_by_formula(each)
                                  ? arena_format(deck->arena, "&&%s", moves_go_on(deck, each, name))
                                  : "";
        text_append(script,
                    "variable busy equal $(v_busy||(v_there_%d&&((v_moving_%d&&count(chosen)%s)||"
                    "((v_moving_%d==0)&&%s))))\n",
                    name, name, goes_on, name, still_to_come(each->starts));
    }
}
