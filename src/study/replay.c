#include "study/replay.h"

#include "experiment/ground_samples.h"
#include "experiment/resolved.h"
#include "study/between_steps.h"
#include "study/grain_frames.h"
#include "study/shapes.h"
#include "world/events.h"
#include "world/world.h"

/* Unless the user gives a stride: the most steps and rows that a world of grains writes. */
static const double GRAIN_STEPS = 100, GRAIN_ROWS = 200000;

/* In body sizes: the most that a camera shows beyond the bodies that it follows. */
static const double SURROUNDINGS = 40;

typedef struct {
    double parts[4];
} Quaternion;

typedef struct {
    Engine *engine;
    const Scene *scene;
    const Filming *filming;
    Preview preview;
    const RowHook *rows;
    json_t *panel, *frames;
    Quaternion *orientations; /* of the bodies */
    double last_filmed;
    int64_t steps;
    bool is_cut_short; /* the film ended before the world did */
    Framing framing;   /* of grains */
    Bounds visited;    /* by the bodies, if there are no grains */
} Camera;

static void run_before(Camera *camera, const Experiment *experiment,
                       bool (*see)(void *, const World *), double *measured) {
    camera->engine = engine_create();
    world_run(camera->engine, experiment->scene, &camera->preview.setup,
              &(StepHook){.see = see, .context = camera}, measured);
    engine_destroy(camera->engine);
}

static bool is_past_film(const Filming *filming, const State *state) {
    return state->time >= filming->to * (1 - 1e-10);
}

static bool measure(void *context, const World *world) {
    Camera *camera = context;
    const State *state = &world->state;
    camera->preview.end_time = state->time;
    camera->steps = state->step;
    camera->is_cut_short = is_past_film(camera->filming, state);
    for (int i = 0; i < stage_first_grain(world->stage); i++)
        if (!events_have_lost(world->stage, state, i))
            camera->preview.visited =
                bounds_joined(camera->preview.visited,
                              body_bounds(&world->stage->bodies[i], state->bodies[i].position));
    for (int i = 0; i < world->stage->body_count; i++)
        if (state->time >= camera->filming->from && state->time <= camera->filming->to)
            camera->preview.fastest_turning = fmax(camera->preview.fastest_turning,
                                                   vec_length(state->bodies[i].angular_velocity));
    return !camera->is_cut_short;
}

static bool results_differ(const Schema *schema, const double *stored, const double *measured) {
    for (int i = 0; i < schema->results.count; i++) {
        const ResultColumn *column = &schema->results.items[i];
        bool is_telling = column->dimension == LENGTH || column->type != COLUMN_REAL;
        /* A replay takes the stored step, and does not find again why it suits. */
        if (is_telling && i != schema_result(schema, "step_basis") &&
            fabs(measured[schema->sources[i]] - stored[i]) > 1e-6 * fabs(stored[i]) + 1e-9)
            return true;
    }
    return false;
}

/* The first step and the last are always written. */
static int64_t usual_stride(const Stage *stage, double steps) {
    double gaps = fmax(1, floor(fmin(GRAIN_STEPS, GRAIN_ROWS / stage->body_count)) - 1);
    return stage->grain_count > 0 ? (int64_t)fmax(1, ceil(steps / gaps)) : 1;
}

static bool plan_rows(Camera *camera, const Stage *stage, double steps, const char *path,
                      Error *error) {
    int64_t given = camera->filming->steps_per_row;
    camera->preview.steps_per_row = given ? given : usual_stride(stage, steps);
    return steps * stage->body_count / (double)camera->preview.steps_per_row <= MOST_REPLAY_ROWS ||
           refuse_file(error, path,
                       "too many steps (%.3g): the limit is %d rows; thin them with --stride",
                       steps, MOST_REPLAY_ROWS);
}

bool replay_preview(Stored *stored, int64_t world, const Filming *filming, Preview *preview,
                    Error *error) {
    const Experiment *experiment = &stored->experiment;
    const Schema *schema = &experiment->schema;
    const double *before;
    if (!stored_read(stored, world, &before, error))
        return false;
    if (before[schema->status] == STATUS_NOT_RUN)
        return refuse_file(error, stored->path,
                           "there is no world to replay at %s: it was not solved",
                           experiment->axis_count
                               ? experiment_world_text(experiment, world, ALL_AXES, &stored->arena)
                               : "its only point");
    Camera camera = {.filming = filming,
                     .preview = {.world = world,
                                 .visited = NO_BOUNDS,
                                 .setup = experiment_setup_of_results(experiment, world, before)}};
    Stage stage = scene_build(experiment->scene, &camera.preview.setup, &stored->arena);
    camera.preview.grain_time = sqrt(stage.grain_radius / camera.preview.setup.gravity);
    double steps = before[schema_result(schema, "steps")];
    /* A whole world's steps are known, so too many are refused before they are taken. */
    if (!isfinite(filming->to) && !plan_rows(&camera, &stage, steps, stored->path, error))
        return false;
    double *measured = ARENA_NEW(&stored->arena, double, (size_t)schema->measured_count);
    for (int i = 0; i < schema->results.count; i++) /* the results of solving are not found again */
        measured[schema->sources[i]] = before[i];
    run_before(&camera, experiment, measure, measured);
    if (isfinite(filming->to) &&
        !plan_rows(&camera, &stage, camera.is_cut_short ? (double)camera.steps : steps,
                   stored->path, error))
        return false;
    *preview = camera.preview;
    preview->status = STATUS_MOVING;
    if (camera.is_cut_short)
        return true;
    preview->status = (Status)measured[schema->sources[schema->status]];
    preview->differs = results_differ(schema, before, measured);
    return true;
}

static bool show_bodies(const Camera *camera, const World *world) {
    for (int i = 0; i < world->stage->body_count; i++) {
        if (world->state.bodies[i].removed_by)
            continue;
        if (!camera->rows->see(camera->rows->context, world, i, camera->orientations[i].parts))
            return false;
    }
    return true;
}

/* A fixed solid among balls has a drawing of its own, which is finer than its facets. */
static bool needs_facets(const Stage *stage, const Obstacle *obstacle) {
    return stage->grain_count > 0 || obstacle->kind->is_thin || obstacle_changes(obstacle);
}

static json_t *obstacles_json(const World *world, Bounds window) {
    const Stage *stage = world->stage;
    json_t *obstacles = json_array();
    for (int i = 0; i < stage->obstacle_count; i++) {
        const Obstacle *each = &stage->obstacles[i];
        json_t *shape = needs_facets(stage, each)
                            ? obstacle_facets_json(each, window, world->state.time)
                            : obstacle_shape_json(each);
        json_object_set_new(
            shape, "lever",
            json_real(material_lever(stage_wall(stage, 0, i), stage->bodies[0].solid.radius)));
        Bounds own = finite_part(each, starting_bounds(stage));
        json_object_set_new(
            shape, "bounds",
            json_pack("[o, o]", resolved_vector(own.low), resolved_vector(own.high)));
        json_object_set_new(shape, "changes", json_boolean(obstacle_changes(each)));
        if (each->ground.surface && !needs_facets(stage, each))
            json_object_set_new(shape, "ground", ground_samples(each));
        json_array_append_new(obstacles, shape);
    }
    return obstacles;
}

static json_t *bodies_json(const Stage *stage) {
    json_t *bodies = json_array();
    for (const Body *each = stage->bodies; each < stage->bodies + stage_first_grain(stage); each++)
        json_array_append_new(bodies, json_pack("{s:s?, s:s, s:f, s:o, s:o}", "name", each->name,
                                                "outline", outline_name(each->solid.outline),
                                                "radius", each->solid.radius, "size",
                                                resolved_vector(each->solid.size), "spheres",
                                                unit_clump_json(each->solid.clump)));
    return bodies;
}

/* Once all the frames are known, since they decide how much is drawn of what has no end. */
static void describe_stage(const Camera *camera, const World *world) {
    const Stage *stage = world->stage;
    Bounds drawn = camera->visited;
    if (stage->grain_count > 0) {
        Bounds window = framing_window(&camera->framing, camera->scene, stage);
        json_object_update_new(camera->panel, json_pack("{s:o, s:o, s:[o, o]}", "grains",
                                                        grains_json(camera->scene, world), "drum",
                                                        drum_json(camera->scene, stage), "window",
                                                        resolved_vector(window.low),
                                                        resolved_vector(window.high)));
        drawn = bounds_grown(window, bounds_longest_side(window) / 2);
    }
    json_object_update_new(
        camera->panel, json_pack("{s:o, s:o, s:o, s:o}", "gravity", resolved_vector(stage->gravity),
                                 "obstacles", obstacles_json(world, drawn), "regions",
                                 regions_json(camera->scene, stage), "bodies", bodies_json(stage)));
    if (camera->preview.visited.low.x <= camera->preview.visited.high.x)
        json_object_set_new(camera->panel, "visited",
                            json_pack("[o, o]", resolved_vector(camera->preview.visited.low),
                                      resolved_vector(camera->preview.visited.high)));
}

double filming_due_time(const Filming *filming, size_t frame, double now) {
    double due = filming->from + (double)frame * filming->frame_interval;
    return due <= filming->to * (1 + 1e-9) && now >= due * (1 - 1e-9) ? due : NAN;
}

/* The pose of a body is a position and a quaternion. `carried` has those of the obstacles. */
static json_t *frame_json(const Camera *camera, const World *stepped, const World *world) {
    const Stage *stage = world->stage;
    const State *state = &world->state;
    json_t *poses = json_array(), *removed = json_array(), *carried = json_array();
    for (int i = 0; i < stage_first_grain(stage); i++) {
        Quaternion orientation = camera->orientations[i];
        double *turn = orientation.parts;
        orientation_as_at(stepped, i, state->time, turn);
        json_array_append_new(poses,
                              json_pack("[f,f,f,f,f,f,f]", VEC3_XYZ(state->bodies[i].position),
                                        turn[0], turn[1], turn[2], turn[3]));
        if (state->bodies[i].removed_by)
            json_array_append_new(removed, json_integer(i));
    }
    for (int i = 0; i < stage->obstacle_count; i++)
        if (needs_facets(stage, &stage->obstacles[i]))
            json_array_append_new(carried,
                                  obstacle_pose_json(&stage->obstacles[i], &state->poses[i]));
    return json_pack(
        "{s:f, s:o, s:o, s:o, s:o*, s:o*}", "speed", vec_length(state->bodies[0].velocity), "poses",
        poses, "removed", removed, "carried", carried, "places",
        stage->grain_count > 0 ? grain_places_json(world) : NULL, "turns", grain_turns_json(world));
}

static void take_in(Camera *camera, const World *world) {
    const Stage *stage = world->stage;
    if (stage->grain_count > 0) {
        framing_add(&camera->framing, world);
        return;
    }
    for (int i = 0; i < stage->body_count; i++) {
        Bounds own = body_bounds(&stage->bodies[i], world->state.bodies[i].position);
        camera->visited =
            bounds_joined(camera->visited,
                          bounds_grown(own, SURROUNDINGS * solid_reach(&stage->bodies[i].solid)));
    }
}

static void add_frame(Camera *camera, const World *stepped, double time) {
    Arena arena = {0};
    World world = world_as_at(stepped, time, &arena);
    json_array_append_new(camera->frames, frame_json(camera, stepped, &world));
    camera->last_filmed = world.state.time;
    take_in(camera, &world);
    arena_free(&arena);
}

static bool record(void *context, const World *world) {
    Camera *camera = context;
    const State *state = &world->state;
    const Stage *stage = world->stage;
    if (state->step == 0)
        camera->orientations = ARENA_NEW(stage->arena, Quaternion, (size_t)stage->body_count);
    for (int i = 0; i < stage->body_count; i++)
        orientation_follow(camera->engine, world, i, camera->orientations[i].parts);
    bool is_last = state->time == camera->preview.end_time;
    bool is_written = state->step % camera->preview.steps_per_row == 0 || is_last;
    if (is_written && !show_bodies(camera, world))
        return false;
    double due;
    while (!isnan(
        due = filming_due_time(camera->filming, json_array_size(camera->frames), state->time)))
        add_frame(camera, world, due);
    /* A world that ends before the film begins still shows where it ended. */
    if (is_last && json_array_size(camera->frames) == 0)
        add_frame(camera, world, state->time);
    /* What is left at the end is the outcome, though it may fall between two frames. */
    if (is_last && stage->region_count > 0 && state->time <= camera->filming->to &&
        camera->last_filmed < state->time * (1 - 1e-9))
        add_frame(camera, world, state->time);
    if (is_last)
        describe_stage(camera, world);
    return !is_last;
}

json_t *replay_record(const Experiment *experiment, const Preview *preview, const Filming *filming,
                      const RowHook *rows) {
    Camera camera = {.scene = experiment->scene,
                     .filming = filming,
                     .visited = NO_BOUNDS,
                     .preview = *preview,
                     .rows = rows,
                     .panel = json_object(),
                     .frames = json_array()};
    run_before(&camera, experiment, record, NULL);
    json_object_set_new(camera.panel, "status", json_string(status_name(preview->status)));
    json_object_set_new(camera.panel, "frames", camera.frames);
    return camera.panel;
}
