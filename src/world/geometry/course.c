#include "world/geometry/course.h"

/* A formula is looked at so many times, and on both sides of each corner between those. Its extent
 * needs only a few of the corners, but any one of them could be a jump. */
enum { LOOKS = 256, CORNERS_FOR_EXTENT = 32, CORNERS_FOR_CHECK = 20000 };

/* In metres or degrees, and as a share of the whole range: a smaller jump is only rounding. */
static const double LEAST_JUMP = 1e-9, LEAST_JUMP_SHARE = 1e-6;

/* In metres or degrees. A formula that jumps so far has divided by zero. */
static const double BOUNDLESS = 1e9;

/* As a share of the time so far. */
static const double CORNER_WIDTH = 1e-14;

/* A formula may end as the motion does, or begin just after it has. */
static const double HAIR = 1e-12;

static Rates part_at(const Move *move, int part, double time) {
    return move->tables[part] ? timetable_at(move->tables[part], time)
                              : rates_at(move->formulas[part], time);
}

/* The two times that lie round the first corner after `from`; or else `to`, twice. */
static Range corner_of(const Move *move, int part, double from, double to) {
    uint64_t piece = part_at(move, part, from).piece;
    if (part_at(move, part, to).piece == piece)
        return (Range){to, to};
    for (double width = CORNER_WIDTH * to; to - from > width;) {
        double middle = (from + to) / 2;
        *(part_at(move, part, middle).piece == piece ? &from : &to) = middle;
    }
    return (Range){from, to};
}

/* ---- A walk through the whole of one formula */

typedef struct {
    Range values;
    double fastest, hardest, frequency;
    double ends;
    bool was_moving;
    double first_fault;     /* when it is not finite; or INFINITY */
    double jump, jump_time; /* the first */
    bool is_speed_at_fault;
} Walk;

static Rates look_at(Walk *walk, const Move *move, int part, double time) {
    Rates rates = part_at(move, part, time);
    bool is_finite = fabs(rates.value) < BOUNDLESS;
    if (!(is_finite && isfinite(rates.rate)) && time < walk->first_fault) {
        walk->first_fault = time;
        walk->is_speed_at_fault = is_finite;
    }
    walk->values =
        (Range){fmin(walk->values.least, rates.value), fmax(walk->values.most, rates.value)};
    bool moves = rates.rate != 0 || rates.acceleration != 0;
    if (moves && isfinite(rates.acceleration)) {
        walk->fastest = fmax(walk->fastest, fabs(rates.rate));
        walk->hardest = fmax(walk->hardest, fabs(rates.acceleration));
        walk->frequency = fmax(walk->frequency, rates.frequency);
    }
    walk->ends = moves ? INFINITY : walk->was_moving ? time : walk->ends;
    walk->was_moving = moves;
    return rates;
}

static Walk walk_through(const Move *move, int part, double length, int corners) {
    const Timetable *table = move->tables[part];
    if (table)
        return (Walk){{table->least, table->most},
                      table->fastest,
                      table->hardest,
                      table->frequency,
                      table->ends,
                      .first_fault = INFINITY};
    Walk walk = {{INFINITY, -INFINITY}, .first_fault = INFINITY};
    look_at(&walk, move, part, 0);
    double time = 0;
    for (int i = 1; i <= LOOKS && amount_varies(move->formulas[part]); i++) {
        /* Even steps could keep time with a swing. */
        double next = i < LOOKS ? length * (i - fmod(i * i * M_SQRT2, 1)) / LOOKS : length;
        while (time < next && corners > 0) {
            Range corner = corner_of(move, part, time, next);
            if (corner.least == corner.most)
                break;
            look_at(&walk, move, part, (time + corner.least) / 2);
            double before = look_at(&walk, move, part, corner.least).value;
            double jump = fabs(look_at(&walk, move, part, corner.most).value - before);
            if (walk.jump == 0 &&
                jump > LEAST_JUMP + LEAST_JUMP_SHARE * (walk.values.most - walk.values.least)) {
                walk.jump = jump;
                walk.jump_time = corner.least;
            }
            time = corner.most;
            corners--;
        }
        look_at(&walk, move, part, time = next);
    }
    /* A pause may then have been taken for the end. */
    walk.ends = corners > 0 ? walk.ends : INFINITY;
    return walk;
}

static void add_extent(Course *course, const Move *move, int part) {
    Walk walk = walk_through(move, part, course->length, CORNERS_FOR_EXTENT);
    CourseExtent *extent = part == MOVE_TURN ? &course->turn : &course->shift;
    double unit = part == MOVE_TURN ? radians(1) : 1;
    extent->farthest += unit * fmax(walk.values.most, -walk.values.least);
    extent->range += unit * (walk.values.most - walk.values.least);
    extent->speed += unit * walk.fastest;
    extent->acceleration += unit * walk.hardest;
    course->frequency = fmax(course->frequency, walk.frequency);
    course->ends = fmax(course->ends, walk.ends);
}

const Course *course_create(const Move *moves, int count, const double *values, double length,
                            Arena *arena) {
    Course *course = ARENA_NEW(arena, Course, 1);
    *course = (Course){count, ARENA_NEW(arena, Move, (size_t)count),
                       .length = fmax(0, length) * (1 - HAIR)};
    for (int i = 0; i < count; i++) {
        Move *move = &course->moves[i];
        *move = moves[i];
        Vec3 about = {amount_at(move->about[0], values), amount_at(move->about[1], values),
                      amount_at(move->about[2], values)};
        course->axes[i] = vec_unit_or(about, VEC3_ZERO);
        for (int part = 0; part < MOVE_PARTS; part++) {
            move->formulas[part] = amount_in_world(move->formulas[part], values, arena);
            add_extent(course, move, part);
        }
    }
    Stance first;
    course_at(course, 0, &first);
    course->first = course_carry(course, &first, (Carriage){.rotation = NO_ROTATION});
    return course;
}

static bool check_formula(const Course *course, const Move *move, int part, Error *error) {
    if (!amount_varies(move->formulas[part]))
        return true;
    const Formula *formula = amount_formula(move->formulas[part]);
    Walk walk = walk_through(move, part, course->length, CORNERS_FOR_CHECK);
    if (walk.jump > 0 && walk.jump < BOUNDLESS && walk.jump_time < walk.first_fault)
        return refuse_formula(error, formula,
                              "jumps by %.3g %s at time %.6g s, and an obstacle cannot; let it go "
                              "on from where it is, or end it with 'stops'",
                              walk.jump, part == MOVE_TURN ? "deg" : "m", walk.jump_time);
    return isinf(walk.first_fault) ||
           refuse_formula(error, formula, "%s at time %.6g s",
                          walk.is_speed_at_fault ? "has no finite speed" : "is not finite",
                          walk.first_fault);
}

bool course_check(const Course *course, Error *error) {
    for (int i = 0; i < course->count; i++) {
        const Move *move = &course->moves[i];
        if (move_has(move, MOVE_TURN) && vec_square(course->axes[i]) == 0)
            return refuse(error, move->place, "about must not be zero");
        for (int part = 0; part < MOVE_PARTS; part++)
            if (!check_formula(course, move, part, error))
                return false;
    }
    return true;
}

/* ---- At one time */

void course_at(const Course *course, double time, Stance *stance) {
    for (int i = 0; i < course->count; i++)
        for (int part = 0; part < MOVE_PARTS; part++) {
            Rates *rates = &stance->parts[i * MOVE_PARTS + part];
            *rates = part_at(&course->moves[i], part, time);
            /* As that of time^1.5 is, for an instant. */
            rates->acceleration = isfinite(rates->acceleration) ? rates->acceleration : 0;
        }
}

Carriage course_carry(const Course *course, const Stance *stance, Carriage carried) {
    for (int i = 0; i < course->count; i++) {
        const Rates *parts = &stance->parts[(size_t)i * MOVE_PARTS];
        if (move_has(&course->moves[i], MOVE_TURN)) {
            Rotation by = rotation_about(course->axes[i], radians(parts[MOVE_TURN].value));
            Vec3 turning = vec_scale(course->axes[i], radians(parts[MOVE_TURN].rate));
            Vec3 arm = rotate(&by, carried.shift);
            carried = (Carriage){arm, rotation_after(&by, &carried.rotation),
                                 vec_add(rotate(&by, carried.velocity), vec_cross(turning, arm)),
                                 vec_add(rotate(&by, carried.turning), turning)};
        }
        carried.shift =
            vec_add(carried.shift, (Vec3){parts[0].value, parts[1].value, parts[2].value});
        carried.velocity =
            vec_add(carried.velocity, (Vec3){parts[0].rate, parts[1].rate, parts[2].rate});
    }
    return carried;
}

double course_smooth_until(const Course *course, double from, double to) {
    for (int i = 0; i < course->count; i++)
        for (int part = 0; part < MOVE_PARTS; part++)
            to = corner_of(&course->moves[i], part, from, to).least;
    return to;
}

double course_frequency_at(const Course *course, double time) {
    double frequency = 0;
    for (int i = 0; i < course->count; i++)
        for (int part = 0; part < MOVE_PARTS; part++) {
            Rates rates = part_at(&course->moves[i], part, time);
            if (rates.rate != 0 || rates.acceleration != 0)
                frequency = fmax(frequency, rates.frequency);
            if (part == MOVE_TURN)
                frequency = fmax(frequency, radians(fabs(rates.rate)));
        }
    return frequency;
}
