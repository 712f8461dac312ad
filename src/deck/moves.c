#include "deck/moves.h"

#include "deck/parts.h"

/* ---- What LIGGGHTS can follow */

/* Whether LIGGGHTS would stop at it, for some values of its operands. */
static bool can_fail(const Term *term) {
    const Term *second = term->operands[1];
    switch (term->operation) {
    case OP_DIVIDE:
        return second->operation != OP_NUMBER;
    case OP_POWER:
        return second->operation != OP_NUMBER || second->number < 1 || fmod(second->number, 1) != 0;
    default:
        return term->operation == OP_SQRT || term->operation == OP_LN ||
               term->operation == OP_ASIN || term->operation == OP_ACOS;
    }
}

static bool check_term(const Formula *formula, const Term *term, bool is_in_choice, Error *error) {
    if (term->operation == OP_CBRT)
        return refuse_formula(error, formula, "has cbrt, which LIGGGHTS has not");
    if (is_in_choice && can_fail(term))
        return refuse_formula(error, formula,
                              "has '%s' inside an if, and LIGGGHTS would work that out even where "
                              "it has no value",
                              operation_name(term->operation));
    for (int i = 0; i < COUNT_OF(term->operands) && term->operands[i]; i++)
        if (!check_term(formula, term->operands[i],
                        is_in_choice || (term->operation == OP_IF && i > 0), error))
            return false;
    return true;
}

bool moves_check(const Obstacle *obstacle, Place place, Error *error) {
    if (!moves_by_formula(obstacle))
        return true;
    if (obstacle->stays)
        return refuse(error, place,
                      "in LIGGGHTS an obstacle that stays cannot have 'motion' or 'stops'");
    if (obstacle->stops.kind == CUE_SETTLED)
        return refuse(error, place, "in LIGGGHTS 'stops' must be a time, and not settled");
    for (int i = 0; obstacle->course && i < obstacle->course->count; i++) {
        const Move *move = &obstacle->course->moves[i];
        if (move->checksum)
            return refuse(error, move->place,
                          "LIGGGHTS cannot follow a motion from a file; give it as formulas");
        if (move_has(move, MOVE_TURN) && (i > 0 || obstacle_moves_steadily(obstacle)))
            return refuse(error, move->place,
                          "in LIGGGHTS a turn cannot carry another motion; only the first of them "
                          "can turn");
        for (const Amount *each = move->formulas; each < move->formulas + MOVE_PARTS; each++)
            if (amount_varies(*each) &&
                !check_term(amount_formula(*each), amount_tree(*each), false, error))
                return false;
    }
    return true;
}

/* ---- The formulas. Each operation is a variable, which keeps the lines short. */

typedef struct {
    Arena *arena;
    Text *script;
    int name, count;
} Writer;

static const char *define(Writer *writer, const char *formula) {
    text_append(writer->script, "variable m%d_%d equal %s\n", writer->name, ++writer->count,
                formula);
    return arena_format(writer->arena, "v_m%d_%d", writer->name, writer->count);
}

static const char *number(const Writer *writer, double value) {
    return arena_format(writer->arena, "(%.17g)", value);
}

static const char *formula_of(Arena *arena, Operation operation, const char *a, const char *b,
                              const char *c) {
    const char *name = operation_name(operation);
    switch (operation) {
    case OP_SIN:
    case OP_COS:
    case OP_TAN:
        return arena_format(arena, "%s(%s*PI/180)", name, a);
    case OP_ASIN:
    case OP_ACOS:
    case OP_ATAN:
        return arena_format(arena, "%s(%s)*180/PI", name, a);
    case OP_MIN:
    case OP_MAX:
        return arena_format(arena, "(%s+%s%cabs(%s-%s))/2", a, b, operation == OP_MIN ? '-' : '+',
                            a, b);
    case OP_IF:
        return arena_format(arena, "(%s!=0)*%s+(%s==0)*%s", a, b, a, c);
    case OP_NEGATE:
        return arena_format(arena, "0-%s", a);
    case OP_NOT:
        return arena_format(arena, "%s==0", a);
    case OP_AND:
    case OP_OR:
        return arena_format(arena, "%s%s%s", a, operation == OP_AND ? "&&" : "||", b);
    default:
        return b ? arena_format(arena, "%s%s%s", a, name, b)
                 : arena_format(arena, "%s(%s)", name, a);
    }
}

static const char *write_term(Writer *writer, const Term *term, const char *time) {
    if (!term->operands[0])
        return term->operation == OP_NAME ? time : number(writer, term->number);
    const char *of[3] = {0};
    for (int i = 0; i < COUNT_OF(of) && term->operands[i]; i++)
        of[i] = write_term(writer, term->operands[i], time);
    return define(writer, formula_of(writer->arena, term->operation, of[0], of[1], of[2]));
}

/* The time of the motion, so many steps ago. */
static const char *write_time(Writer *writer, const Obstacle *obstacle, int steps) {
    Arena *arena = writer->arena;
    const char *time = define(writer, arena_format(arena, "(step-v_idle-%d)*dt", steps));
    if (obstacle->stops.kind == CUE_TIME)
        time = define(writer,
                      formula_of(arena, OP_MIN, time, number(writer, obstacle->stops.time), NULL));
    time = define(writer, arena_format(arena, "%s-v_start_%d", time, writer->name));
    return define(writer, arena_format(arena, "v_moving_%d*(%s>0)*%s", writer->name, time, time));
}

/* Of one part of all the moves together, in metres or radians a second. */
static const char *write_rate(Writer *writer, const Obstacle *obstacle, int part, double steady,
                              const char *times[2]) {
    Text change = text_begin(writer->arena);
    text_append(&change, "%s*(%s-%s)", number(writer, steady), times[0], times[1]);
    for (int i = 0; obstacle->course && i < obstacle->course->count; i++) {
        Amount formula = obstacle->course->moves[i].formulas[part];
        if (!amount_varies(formula))
            continue;
        const char *now = write_term(writer, amount_tree(formula), times[0]);
        const char *before = write_term(writer, amount_tree(formula), times[1]);
        text_append(&change, "+(%s-%s)%s", now, before, part == MOVE_TURN ? "*PI/180" : "");
    }
    return define(writer, arena_format(writer->arena, "(%s)/dt", change.text));
}

void moves_write(const Deck *deck, const Obstacle *obstacle, int name, Text *script) {
    Writer writer = {deck->arena, script, .name = name};
    const char *times[2], *velocity[3];
    for (int steps = 0; steps < COUNT_OF(times); steps++)
        times[steps] = write_time(&writer, obstacle, steps);
    for (int axis = 0; axis < COUNT_OF(velocity); axis++)
        velocity[axis] =
            write_rate(&writer, obstacle, axis, vec_part(obstacle->velocity, axis), times);
    /* A shift carries the axis along only if it is given first. */
    text_append(script, "fix shift_%d all move/mesh mesh obstacle_%d linear/variable %s %s %s\n",
                name, name, velocity[0], velocity[1], velocity[2]);
    if (!obstacle_turns(obstacle))
        return;
    double steady = vec_length(obstacle->angular_velocity);
    Vec3 axis =
        steady > 0 ? vec_scale(obstacle->angular_velocity, 1 / steady) : obstacle->course->axes[0];
    const char *turning = write_rate(&writer, obstacle, MOVE_TURN, steady, times);
    text_append(script,
                "fix turn_%d all move/mesh mesh obstacle_%d rotate/variable origin %.15g %.15g "
                "%.15g axis %.15g %.15g %.15g omega %s\n",
                name, name, VEC3_XYZ(obstacle->position), VEC3_XYZ(axis), turning);
}

const char *moves_go_on(const Deck *deck, const Obstacle *obstacle, int name) {
    double never = 2 * deck->setup.duration;
    double ends =
        obstacle->course && !obstacle_moves_steadily(obstacle) ? obstacle->course->ends : never;
    return arena_format(deck->arena, "(v_seconds<%.15g)&&(v_seconds-v_start_%d<%.15g)",
                        cue_time(obstacle->stops, never, never), name, fmin(ends, never));
}
