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

static bool check_body(const Scene *scene, const Layout *layout, const Setup *setup,
                       const Stage *stage, int body, Error *error) {
    Place place = layout->bodies[body].place;
    Setup local = layout_body_setup(layout, body, setup);
    Unsupported unsupported = scene_find_unsupported(scene, &local);
    if (unsupported.cause)
        return refuse(error, place, "%s cannot have this %s: %s", body_text(layout, body).text,
                      parameter_name(unsupported.parameter), unsupported.cause);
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
