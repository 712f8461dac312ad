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
    phrase_append(&text, "the %s, which runs from x = %g to %g m",
                  obstacle_kind_name(obstacle->kind), ground->low.x, ground->high.x);
    if (obstacle->kind == OBSTACLE_HEIGHTMAP)
        phrase_append(&text, " and from y = %g to %g m", ground->low.y, ground->high.y);
    return text;
}

static bool check_on_ground(const Layout *layout, const Stage *stage, int index, Error *error) {
    const Body *body = &stage->bodies[index];
    Place place = layout->bodies[index].place;
    Vec3 at = body->position;
    const Obstacle *missed = NULL;
    int missed_count = 0;
    for (const Obstacle *each = stage->obstacles; each < stage->obstacles + stage->obstacle_count;
         each++) {
        if (!each->ground.surface)
            continue;
        if (body->solid.outline != OUTLINE_BALL && each->kind == OBSTACLE_HEIGHTMAP)
            return refuse(error, place,
                          "%s must be a sphere or a shell: no other shape can roll "
                          "on a heightmap",
                          body_text(layout, index).text);
        if (body->solid.outline != OUTLINE_BALL && hypot(body->axis.x, body->axis.z) > ALONG_Y)
            return refuse(error, place,
                          "%s lies on its side, and can only roll straight along "
                          "a profile; give it a heading of 0 or 180",
                          body_text(layout, index).text);
        if (!ground_covers(&each->ground, at.x, at.y)) {
            missed = missed ? missed : each;
            missed_count++;
            continue;
        }
        double height = ground_relief(&each->ground, at.x, at.y).z;
        if (at.z < height)
            return refuse(error, place,
                          "%s starts under the ground: its centre is at z = %g m, and "
                          "the %s is at %g m there; give only [x, y] to rest it on the ground",
                          body_text(layout, index).text, at.z, obstacle_kind_name(each->kind),
                          height);
    }
    return !missed || (isfinite(at.z) && missed_count < stage->obstacle_count) ||
           refuse(error, place, "%s starts at (%g, %g), off %s", body_text(layout, index).text,
                  at.x, at.y, extent_text(missed).text);
}

static bool check_body(const Scene *scene, const Layout *layout, const Setup *setup,
                       const Stage *stage, int body, Error *error) {
    Place place = layout->bodies[body].place;
    Setup local = layout_body_setup(layout, body, setup);
    Unsupported unsupported = scene_find_unsupported(scene, &local);
    if (unsupported.cause)
        return refuse(error, place, "%s cannot have this %s: %s", body_text(layout, body).text,
                      parameter_name(unsupported.parameter), unsupported.cause);
    if (!check_on_ground(layout, stage, body, error))
        return false;
    return isfinite(stage->bodies[body].position.z) ||
           refuse(error, place, "%s has no ground below it; give its height too, as [x, y, z]",
                  body_text(layout, body).text);
}

static Overlap deepest_overlap(Engine *engine, const Setup *setup, const Stage *stage) {
    engine_load(engine, setup, stage);
    Overlap overlap = engine_deepest_overlap(engine);
    engine_unload(engine);
    return overlap;
}

static bool check_overlaps(Engine *engine, const Layout *layout, const Setup *setup,
                           const Stage *stage, Error *error) {
    Overlap overlap = deepest_overlap(engine, setup, stage);
    if (overlap.share <= DEEPEST_START)
        return true;
    Place place = layout->bodies[overlap.body].place;
    if (overlap.is_with_body)
        return refuse(error, place, "%s starts inside %s: they overlap by %.3g m",
                      body_text(layout, overlap.body).text, body_text(layout, overlap.other).text,
                      overlap.depth);
    const ObstacleLayout *obstacle = &layout->obstacles[overlap.other];
    bool is_behind = obstacle->kind == OBSTACLE_PLANE &&
                     overlap.depth > stage->bodies[overlap.body].solid.radius;
    return refuse(error, place, "%s starts inside obstacle %d, a %s: they overlap by %.3g m%s",
                  body_text(layout, overlap.body).text, overlap.other + 1,
                  obstacle_kind_name(obstacle->kind), overlap.depth,
                  is_behind
                      ? "; a plane is solid behind, so flip its normal if it should face the body"
                      : "");
}

bool world_check_layout(Engine *engine, const Scene *scene, const Layout *layout,
                        const Setup *setup, Error *error) {
    Arena arena = {0};
    Stage stage = scene_build(scene, layout, setup, &arena);
    bool valid = true;
    for (int i = 0; i < layout->obstacle_count && valid; i++)
        valid = vec_square(stage.obstacles[i].axis) > 1e-100 ||
                refuse(error, layout->obstacles[i].place, "axis must not be zero");
    for (int i = 0; i < layout->body_count && valid; i++)
        valid = check_body(scene, layout, setup, &stage, i, error);
    valid = valid && check_overlaps(engine, layout, setup, &stage, error);
    arena_free(&arena);
    return valid;
}

bool world_check_release(Engine *engine, const Scene *scene, const Setup *setup, Place place,
                         Error *error) {
    Arena arena = {0};
    Stage stage = scene_build(scene, NULL, setup, &arena);
    Overlap overlap = deepest_overlap(engine, setup, &stage);
    bool valid =
        overlap.share <= DEEPEST_START ||
        refuse(error, place,
               "the body starts inside the %s of scene %s: they overlap by %.3g m; height is that "
               "of its centre above the ground",
               obstacle_kind_name(stage.obstacles[overlap.other].kind), scene->name, overlap.depth);
    arena_free(&arena);
    return valid;
}
