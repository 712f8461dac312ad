/* Whether the bodies of a world can start as they are placed. */
#include "world/world.h"

/* As a share of the radius. Coordinates that were typed to a few digits overlap by less. */
static const double DEEPEST_START = 0.01;

static Phrase body_text(const Layout *layout, int body) {
    Phrase text = {""};
    if (layout->bodies[body].name)
        phrase_append(&text, "body '%s'", layout->bodies[body].name);
    else if (layout->body_count > 1)
        phrase_append(&text, "body %d", body + 1);
    else
        phrase_append(&text, "the body");
    return text;
}

/* The sine of the angle from y that rounding may leave a rod's axis at. */
static const double ALONG_Y = 1e-9;

static Phrase extent_text(const Obstacle *obstacle) {
    const Ground *ground = &obstacle->ground;
    Phrase text = {""};
    phrase_append(&text, "the %s, which runs from x = %g to %g m", obstacle->kind->name,
                  ground->low.x, ground->high.x);
    if (isfinite(ground->low.y))
        phrase_append(&text, " and from y = %g to %g m", ground->low.y, ground->high.y);
    return text;
}

static bool check_on_ground(const Layout *layout, const Stage *stage, int index, Error *error) {
    const Body *body = &stage->bodies[index];
    Place place = layout->bodies[index].place;
    Vec3 at = body->position;
    const Obstacle *missed = NULL;
    int missed_count = 0;
    bool is_rod = body->solid.outline != OUTLINE_BALL && !body->solid.clump;
    for (const Obstacle *each = stage->obstacles; each < stage->obstacles + stage->obstacle_count;
         each++) {
        if (is_rod && each->kind->takes_rods == RODS_NEVER)
            return refuse(error, place,
                          "%s must be a sphere or a shell: no other shape can roll "
                          "on a %s%s",
                          body_text(layout, index).text, each->kind->name,
                          each->kind->is_thin ? " wall" : "");
        if (is_rod && each->kind->takes_rods == RODS_ALONG_Y &&
            hypot(body->axis.x, body->axis.z) > ALONG_Y)
            return refuse(error, place,
                          "%s lies on its side, and can only roll straight along "
                          "a profile; give it a heading of 0 or 180",
                          body_text(layout, index).text);
        if (!each->ground.surface)
            continue;
        if (!ground_covers(&each->ground, at.x, at.y)) {
            missed = missed ? missed : each;
            missed_count++;
            continue;
        }
        if (ground_meets_gap(&each->ground, at, at, body->solid.radius) ||
            (stage->obstacle_count == 1 && ground_is_gap(&each->ground, at.x, at.y)))
            return refuse(
                error, place,
                "%s starts at (%g, %g), over a gap in the heightmap, which has no data there",
                body_text(layout, index).text, at.x, at.y);
        double height = ground_relief(&each->ground, at.x, at.y).z;
        if (at.z < height)
            return refuse(error, place,
                          "%s starts under the ground: its centre is at z = %g m, and "
                          "the %s is at %g m there; give only [x, y] to rest it on the ground",
                          body_text(layout, index).text, at.z, each->kind->name, height);
    }
    return !missed || (isfinite(at.z) && missed_count < stage->obstacle_count) ||
           refuse(error, place, "%s starts at (%g, %g), off %s", body_text(layout, index).text,
                  at.x, at.y, extent_text(missed).text);
}

static bool check_drive(const Drive *drive, Place place, const char *what, Error *error) {
    return !drive || isinf(drive->fault_time) ||
           refuse(error, place, "%s is not a number, or is over %g, at the time %.6g s", what,
                  STRONGEST_DRIVE, drive->fault_time);
}

static bool check_drive_torque(const Scene *scene, const Setup *setup, Error *error) {
    Arena arena = {0};
    Stage stage = scene_build(scene, setup, &arena);
    bool valid = check_drive(stage.bodies->drive, amount_formula(setup->timed_drive_torque)->place,
                             "drive_torque", error);
    arena_free(&arena);
    return valid;
}

static bool check_build(const Layout *layout, int body, const Setup *local, Error *error) {
    const BodyLayout *written = &layout->bodies[body];
    const char *fault = NULL;
    if (written->clump && local->shape != SHAPE_SPHERE)
        fault = "a clump is made of solid spheres, so it takes no other shape";
    else if (layout_spreads_mass(written))
        fault = setup_is_ball(local)
                    ? layout_mass_fault(written, local)
                    : "only a sphere, a shell or a clump takes a centre_of_mass or an inertia";
    if (written->orientation.kind == ORIENTATION_GIVEN &&
        !(vec_square(layout_orientation_axis(written, local)) > 1e-100))
        fault = "the axis of its orientation must not be zero";
    return !fault || refuse(error, written->place, "%s cannot be made: %s",
                            body_text(layout, body).text, fault);
}

static bool check_body(const Scene *scene, const Layout *layout, const Setup *setup,
                       const Stage *stage, int body, Error *error) {
    Place place = layout->bodies[body].place;
    Setup local = layout_body_setup(layout, body, setup);
    if (!check_build(layout, body, &local, error))
        return false;
    Unsupported unsupported = scene_find_unsupported(scene, &local);
    if (unsupported.cause)
        return refuse(error, place, "%s cannot have this %s: %s", body_text(layout, body).text,
                      parameter_name(unsupported.parameter), unsupported.cause);
    if (!check_on_ground(layout, stage, body, error) ||
        !check_drive(stage->bodies[body].drive, place, "the force or torque of this body", error))
        return false;
    return isfinite(stage->bodies[body].position.z) ||
           refuse(error, place, "%s has no ground below it; give its height too, as [x, y, z]",
                  body_text(layout, body).text);
}

static bool check_overlaps(Engine *engine, const Layout *layout, const Setup *setup,
                           const Stage *stage, Error *error) {
    Overlap overlap = engine_deepest_overlap(engine, setup, stage);
    if (overlap.share <= DEEPEST_START)
        return true;
    Place place = layout->bodies[overlap.body].place;
    if (overlap.is_with_body)
        return refuse(error, place, "%s starts inside %s: they overlap by %.3g m",
                      body_text(layout, overlap.body).text, body_text(layout, overlap.other).text,
                      overlap.depth);
    const ObstacleLayout *obstacle = stage->obstacles[overlap.other].written;
    bool is_behind =
        obstacle->kind->is_endless && overlap.depth > stage->bodies[overlap.body].solid.radius;
    return refuse(error, place, "%s starts inside obstacle %d, a %s: they overlap by %.3g m%s",
                  body_text(layout, overlap.body).text, (int)(obstacle - layout->obstacles) + 1,
                  obstacle->kind->name, overlap.depth,
                  is_behind
                      ? "; a plane is solid behind, so flip its normal if it should face the body"
                      : "");
}

static bool check_motion(const Obstacle *obstacle, Error *error) {
    Place place = obstacle->written->place;
    double start = cue_time(obstacle->starts, 0, 0);
    if (obstacle->stops.kind == CUE_TIME && obstacle->stops.time < start)
        return refuse(
            error, place,
            "it stops at %g s, before it starts at %g s; both count from the start of the world",
            obstacle->stops.time, start);
    if (!obstacle->course)
        return true;
    return course_check(obstacle->course, error) &&
           (!obstacle->ground.surface || obstacle->stays ||
            !course_starts_turned(obstacle->course) ||
            refuse(error, place, "a %s cannot start turned; let its turn begin at 0",
                   obstacle->kind->name));
}

static bool check_obstacle(const Obstacle *obstacle, const Setup *setup, Arena *arena,
                           Error *error) {
    const ObstacleLayout *written = obstacle->written;
    Place place = written->place;
    return check_motion(obstacle, error) &&
           (!written->corner_places ||
            profile_check(layout_profile(written, setup, arena), error)) &&
           (vec_square(obstacle->axis) > 1e-100 || refuse(error, place, "axis must not be zero")) &&
           (obstacle->corner_count != 1 ||
            refuse(error, place, "the points of a revolved obstacle must not all be the same"));
}

static bool check_slider(const Stage *stage, const Obstacle *obstacle, Error *error) {
    Place place = obstacle->written->place;
    Vec3 direction = obstacle->slider.direction;
    for (const Obstacle *each = stage->obstacles; each < obstacle; each++)
        if (obstacle_slides(each) && each->gauge == obstacle->gauge)
            return refuse(
                error, place,
                "two obstacles named '%s' slide, but each would go its own way; give each "
                "a name of its own, or make them one mesh",
                obstacle->written->name);
    return (vec_square(direction) > 0 || refuse(error, place, "slides must not be zero")) &&
           (fabs(vec_dot(obstacle->velocity, direction)) <= 1e-6 * vec_length(obstacle->velocity) ||
            refuse(error, place,
                   "the velocity of an obstacle that slides must lie across that direction; to "
                   "press at a steady speed, give a force and a top_speed"));
}

static bool check_room(const Layout *layout, const Stage *stage, Error *error) {
    Overflow overflow = stage->overflow;
    if (!overflow.happened)
        return true;
    Place place = layout->groups[overflow.group].place;
    if (overflow.radius > 0)
        return refuse(error, place,
                      "the fill is too small for its grains: not one fits in it at a radius of "
                      "%.3g m, clear of the obstacles; a bare length is in metres",
                      overflow.radius);
    return refuse(error, place,
                  "the fill is too small for its grains: about %d of them fit loosely, clear of "
                  "the obstacles; give it more room, or lower the count",
                  overflow.fitting);
}

static bool check_grains_off_gaps(const Stage *stage, Error *error) {
    for (int i = stage_first_grain(stage); i < stage->body_count; i++)
        for (int o = 0; o < stage->obstacle_count; o++) {
            const Ground *ground = &stage->obstacles[o].ground;
            Vec3 at = stage->bodies[i].position;
            if (ground_meets_gap(ground, at, at, stage->bodies[i].solid.radius) ||
                (stage->obstacle_count == 1 && ground->surface &&
                 ground_is_gap(ground, at.x, at.y)))
                return refuse(error, stage->obstacles[o].written->place,
                              "a grain starts at (%g, %g), over a gap in the heightmap, which has "
                              "no data there; move its fill",
                              at.x, at.y);
        }
    return true;
}

static bool check_sieve(const GroupLayout *group, const Setup *setup, Error *error) {
    Sieve sieve = layout_group(group, setup).sieve;
    int point = 0;
    SieveFault fault = sieve_fault(&sieve, &point);
    Place place = group->sieve_places[point];
    double millimetres = 1000 * sieve.diameters[point], per_cent = 100 * sieve.shares[point];
    switch (fault) {
    case SIEVE_REPEATS:
        return refuse(error, place, "the sieve has the diameter %g mm twice", millimetres);
    case SIEVE_UNORDERED:
        return refuse(error, place,
                      "the diameters of a sieve must all rise or all fall, and they turn at %g mm",
                      millimetres);
    case SIEVE_FALLS:
        return refuse(
            error, place,
            "only %g %% passes %g mm, which is less than passes a finer sieve; each share "
            "is of all the mass that passes, cumulatively, not of what is retained",
            per_cent, millimetres);
    case SIEVE_ENDS_SHORT:
        return refuse(error, place,
                      "the sieve must reach 100 %%, and only %g %% passes its coarsest, of %g mm; "
                      "add the diameter that all the grains pass",
                      per_cent, millimetres);
    default:
        return true;
    }
}

static bool check_layout(Engine *engine, const Scene *scene, const Setup *setup, const Stage *stage,
                         Error *error) {
    const Layout *layout = scene->layout;
    bool valid = true;
    for (int i = 0; i < stage->obstacle_count && valid; i++)
        valid = check_obstacle(&stage->obstacles[i], setup, stage->arena, error) &&
                (!obstacle_slides(&stage->obstacles[i]) ||
                 check_slider(stage, &stage->obstacles[i], error));
    for (int i = 0; i < layout->body_count && valid; i++)
        valid = check_body(scene, layout, setup, stage, i, error);
    return valid && check_room(layout, stage, error) && check_grains_off_gaps(stage, error) &&
           (layout->body_count == 0 || check_overlaps(engine, layout, setup, stage, error));
}

static bool check_release(Engine *engine, const Scene *scene, const Setup *setup,
                          const Stage *stage, Place place, Error *error) {
    Overlap overlap = engine_deepest_overlap(engine, setup, stage);
    return overlap.share <= DEEPEST_START ||
           refuse(error, place,
                  "the body starts inside the %s of scene %s: they overlap by %.3g m; height is "
                  "that of its centre above the ground",
                  stage->obstacles[overlap.other].kind->name, scene->name, overlap.depth);
}

static bool check_repeats(const Layout *layout, const Setup *setup, Error *error) {
    double total = layout_placed_count(layout, setup);
    for (int i = 0; i < layout->obstacle_count; i++) {
        const ObstacleLayout *each = &layout->obstacles[i];
        for (int k = 0; k < each->row_count && layout_has_obstacle(each, setup); k++) {
            const RowLayout *row = &each->rows[k];
            Vec3 step = {amount_value(row->step[0], setup), amount_value(row->step[1], setup),
                         amount_value(row->step[2], setup)};
            if (total > MOST_PLACED_OBSTACLES)
                return refuse(error, row->place,
                              "too many obstacles: with their repeats there are %.0f, and the "
                              "limit is %d",
                              total, MOST_PLACED_OBSTACLES);
            if (vec_square(step) == 0 && amount_value(row->count, setup) > 1)
                return refuse(error, row->place, "the step of a repeat must not be zero");
        }
    }
    return true;
}

bool world_check(Engine *engine, const Scene *scene, const Setup *setup, Place height,
                 Error *error) {
    if (!world_needs_check(scene))
        return !amount_varies(setup->timed_drive_torque) || check_drive_torque(scene, setup, error);
    if (!check_repeats(scene->layout, setup, error))
        return false;
    for (int i = 0; i < scene->layout->group_count; i++)
        if (scene->layout->groups[i].sieves &&
            !check_sieve(&scene->layout->groups[i], setup, error))
            return false;
    Arena arena = {0};
    Stage stage = scene_build(scene, setup, &arena);
    bool valid = scene->has_layout ? check_layout(engine, scene, setup, &stage, error)
                                   : check_release(engine, scene, setup, &stage, height, error);
    arena_free(&arena);
    if (!valid)
        error->is_of_placing = true;
    return valid;
}
