#include "study/estimate.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "experiment/load.h"
#include "store/journal.h"
#include "world/world.h"

enum { WORLDS_FOR_SIZE = 1000, WORLDS_FOR_TIME = 16, BODY_STEPS_FOR_TIME = 2000 };

enum { WORLDS_FOR_AUTO_STEP = 200, STEPS_PER_LOOK = 64 };
enum { GRAINS_FOR_TIME = 250, GRAIN_STEPS_FOR_TIME = 50000 };

/* More grains than this do not end in so short a time. */
enum { MOST_PILOTED_GRAINS = 1500 };
static const double PILOT_SECONDS = 1;

/* Bodies times obstacles, summed over the worlds that are built: a tenth of a second. */
enum { PLACINGS_FOR_SPEED = 1000000 };

static const double DATASET_OVERHEAD = 4500, DISK_BLOCK = 4096;

/* Golden-ratio strides visit every axis evenly. */
static Setup spread_setup(const Experiment *experiment, int64_t index, int64_t count) {
    if (count == experiment->world_count)
        return experiment_setup(experiment, index);
    double share = fmod(((double)index + 0.5) * 0.6180339887498949, 1);
    return experiment_setup(experiment, (int64_t)(share * (double)experiment->world_count));
}

static double expected_life(const Experiment *experiment, const Setup *setup) {
    Prediction theory = NO_PREDICTION;
    if (experiment->scene->predict) {
        Arena arena = {0};
        Stage stage = scene_build(experiment->scene, setup, &arena);
        experiment->scene->predict(setup, &stage, &theory);
        arena_free(&arena);
    }
    return fmin(scene_usual_life(experiment->scene, setup),
                theory.stop_time + setup->settle); /* fmin skips NaN */
}

Estimate estimate_size(const Experiment *experiment, Shard shard) {
    int64_t count = smaller_of(experiment->world_count, WORLDS_FOR_SIZE);
    double steps = 0, life = 0;
    for (int64_t i = 0; i < count; i++) {
        Setup setup = spread_setup(experiment, i, count);
        double seconds = expected_life(experiment, &setup);
        steps += (setup_steps(&setup, seconds) + 1) / (double)count;
        life += seconds / (double)count;
    }

    double worlds = (double)shard_size(shard, experiment->world_count);
    const Schema *schema = &experiment->schema;
    double record = (double)record_size(schema), rows = 0, room = 0,
           datasets = schema->results.count;
    for (const Recording *each = schema->recordings;
         each < schema->recordings + schema->recording_count; each++) {
        double size = (double)row_size(each);
        rows += size * (each->every > 0 ? (life / each->every + 1) * (double)each->width
                                        : (double)each->usual_rows);
        room += size * (double)each->most_rows;
        datasets += each->fields.count;
    }
    return (Estimate){
        .steps = worlds * steps,
        .file_bytes = DATASET_OVERHEAD * datasets + worlds * (record + rows),
        .journal_bytes = worlds * (record + fmin(room, rows + DISK_BLOCK)),
        .journal_span = worlds * (record + room),
    };
}

/* Of a body that is launched, and falls to the level of the lowest obstacle. */
static double top_speed(const Setup *setup, const Stage *stage) {
    double floor = INFINITY, top = 0;
    for (int i = 0; i < stage->obstacle_count; i++)
        floor = fmin(floor, stage->obstacles[i].ground.surface ? stage->obstacles[i].ground.low.z
                                                               : stage->obstacles[i].position.z);
    for (const Body *body = stage->bodies; body < stage->bodies + stage->body_count; body++) {
        double fall = fmax(0, body->position.z - body->solid.radius - floor);
        double launch = fmax(vec_length(body->velocity),
                             vec_length(body->angular_velocity) * body->solid.radius / 2);
        top = fmax(top, sqrt(launch * launch + 2 * setup->gravity * fall));
    }
    return top;
}

double estimate_whole_timestep(const Experiment *experiment) {
    if (scene_has_grains(experiment->scene) || experiment_chooses_steps(experiment))
        return INFINITY;
    const Layout *layout = &experiment->layout;
    int64_t placings = larger_of(1, (int64_t)layout->body_count * layout->obstacle_count);
    int64_t count = smaller_of(experiment->world_count,
                               smaller_of(WORLDS_FOR_SIZE, PLACINGS_FOR_SPEED / placings));
    double timestep = INFINITY;
    for (int64_t i = 0; i < count; i++) {
        Arena arena = {0};
        Setup setup = spread_setup(experiment, i, count);
        Stage stage = scene_build(experiment->scene, &setup, &arena);
        double limit = stage_travel_limit(&stage), speed = top_speed(&setup, &stage);
        if (stage.splitting && speed * setup.timestep > limit)
            timestep = fmin(timestep, limit / (speed + setup.gravity * setup.timestep));
        arena_free(&arena);
    }
    return timestep;
}

static bool count_step(void *context, const World *world) {
    ++*(double *)context;
    return world->state.step * world->stage->body_count < BODY_STEPS_FOR_TIME;
}

static double seconds_per_step(const Experiment *experiment) {
    int64_t count = smaller_of(experiment->world_count, WORLDS_FOR_TIME);
    Engine *engine = engine_create();
    double start = clock_seconds(), steps = 0;
    for (int64_t i = 0; i < count; i++) {
        Setup setup = spread_setup(experiment, i, count);
        world_run(engine, experiment->scene, &setup,
                  &(StepHook){.goes_on = count_step, .context = &steps}, NULL);
    }
    double seconds = clock_seconds() - start;
    engine_destroy(engine);
    return seconds / fmax(1, steps);
}

/* A clump has more contacts than a ball, and each of its spheres is moved and searched for. */
static const double WORK_OF_CLUMP = 1.3, WORK_OF_SPHERE = 0.08;

/* In balls. */
static double grain_load(const Layout *layout, const Setup *setup) {
    double load = 0;
    for (int i = 0; i < layout->group_count; i++) {
        GrainGroup group = layout_group(&layout->groups[i], setup);
        int spheres = group.clump ? group.clump->count : row_sphere_count(group.setup.aspect_ratio);
        load += group.setup.count * (spheres > 1 ? WORK_OF_CLUMP + WORK_OF_SPHERE * spheres : 1);
    }
    return load;
}

/* In iterations on one ball. Finding the contacts costs as much as a dozen. */
static double grain_work(const Scene *scene, const Setup *setup) {
    double life = scene->busy_life ? scene->busy_life(setup) : scene_usual_life(scene, setup);
    return setup_steps(setup, life) * grain_load(scene->layout, setup) * (setup->iterations + 12);
}

/* Timed on a small drum, in which no grain sleeps. */
static double seconds_per_grain_work(const Experiment *experiment) {
    Arena arena = {0};
    const Scene *scene = scene_open(&SCENE_DRUM, NULL, &arena);
    Setup setup = scene_defaults(scene), own = spread_setup(experiment, 0, 0);
    setup.count = fmin(layout_grains_setup(&experiment->layout, &own).count, GRAINS_FOR_TIME);
    scene_derive(scene, NULL, &setup);
    setup.duration = fmin(setup.duration, setup.timestep * GRAIN_STEPS_FOR_TIME / setup.count);
    Engine *engine = engine_create();
    double start = clock_seconds();
    world_run(engine, scene, &setup, NULL, NULL);
    double seconds = clock_seconds() - start;
    engine_destroy(engine);
    double work = grain_work(scene, &setup);
    arena_free(&arena);
    return seconds / work;
}

/* In a user's scene or among grains, nobody can foresee what will touch or come to rest. So a few
 * worlds are begun. */
typedef struct {
    double start, deadline;
    double steps, half_time, half_steps; /* the last two are from half way to the deadline */
} Pilot;

static bool pilot_goes_on(void *context, const World *world) {
    Pilot *pilot = context;
    double now = clock_seconds();
    pilot->steps = (double)world->state.step;
    if (now < (pilot->start + pilot->deadline) / 2)
        pilot->half_time = now, pilot->half_steps = pilot->steps;
    return now < pilot->deadline;
}

/* What the time of a world is taken to be proportional to. */
static double work_of(const Experiment *experiment, const Setup *setup) {
    return scene_has_grains(experiment->scene)
               ? grain_work(experiment->scene, setup)
               : setup_steps(setup, expected_life(experiment, setup)) + 1;
}

/* From the worlds that end in time. If none does, bodies are taken to go on at their latest pace,
 * whereas grains, which may still be falling loosely, give NaN. */
static double piloted_seconds_per_work(const Experiment *experiment, bool *has_ended) {
    int64_t count = smaller_of(experiment->world_count, WORLDS_FOR_TIME);
    double deadline = clock_seconds() + PILOT_SECONDS, seconds = 0, work = 0;
    Engine *engine = engine_create();
    for (int64_t i = 0; i < count && clock_seconds() < deadline; i++) {
        Setup setup = spread_setup(experiment, i, count);
        double start = clock_seconds(), own = work_of(experiment, &setup);
        Pilot pilot = {start, deadline, .half_time = start};
        Status status = world_run(engine, experiment->scene, &setup,
                                  &(StepHook){.goes_on = pilot_goes_on, .context = &pilot}, NULL);
        double now = clock_seconds(), taken = now - start;
        if (status == STATUS_NOT_RUN && (i > 0 || scene_has_grains(experiment->scene)))
            break;
        if (status == STATUS_NOT_RUN)
            taken += fmax(0, own - pilot.steps) * (now - pilot.half_time) /
                     fmax(1, pilot.steps - pilot.half_steps);
        *has_ended = status != STATUS_NOT_RUN;
        seconds += taken;
        work += own;
    }
    engine_destroy(engine);
    return work > 0 ? seconds / work : NAN;
}

/* Under `timestep: auto` a world is run several times, and only running it tells how often. */
typedef struct {
    double deadline, attempt_start;
    double time, longest; /* that the attempt in hand has reached, and that any before it did */
} Ladder;

static bool ladder_goes_on(void *context, const World *world) {
    Ladder *ladder = context;
    if (world->state.step == 0) {
        ladder->attempt_start = clock_seconds();
        ladder->longest = fmax(ladder->longest, ladder->time);
    }
    ladder->time = world->state.time;
    return world->state.step % STEPS_PER_LOOK > 0 || clock_seconds() < ladder->deadline;
}

static bool sees_all(void *context, const World *world) {
    (void)context, (void)world;
    return true;
}

/* A world that is cut off is taken to finish its attempt, and to need one more at half the step. */
static Duration seconds_with_auto_step(const Experiment *experiment) {
    int64_t count = smaller_of(experiment->world_count, WORLDS_FOR_AUTO_STEP), done = 0;
    double start = clock_seconds(), unfinished = 0;
    Duration duration = {0};
    Engine *engine = engine_create();
    while (done < count && clock_seconds() < start + PILOT_SECONDS) {
        Setup setup = spread_setup(experiment, done++, count < WORLDS_FOR_TIME ? count : 0);
        Ladder ladder = {.deadline = start + 2 * PILOT_SECONDS};
        StepHook hook = {experiment->schema.recording_count ? sees_all : NULL, &ladder,
                         .goes_on = ladder_goes_on};
        if (world_run(engine, experiment->scene, &setup, &hook, NULL) != STATUS_NOT_RUN)
            continue;
        duration.may_end_sooner = ladder.longest < ladder.time;
        double life = duration.may_end_sooner ? expected_life(experiment, &setup) : ladder.longest;
        unfinished =
            3 * (clock_seconds() - ladder.attempt_start) * life / fmax(ladder.time, 1e-3 * life);
    }
    engine_destroy(engine);
    duration.seconds =
        (clock_seconds() - start + unfinished) / (double)done * (double)experiment->world_count;
    return duration;
}

Duration estimate_seconds(const Experiment *experiment, Estimate size) {
    const Scene *scene = experiment->scene;
    if (experiment_chooses_steps(experiment))
        return seconds_with_auto_step(experiment);
    if (!scene_has_grains(scene) && !scene->has_layout && !scene->ending)
        return (Duration){size.steps * seconds_per_step(experiment), false};
    int64_t count = smaller_of(experiment->world_count, WORLDS_FOR_SIZE);
    double work = 0, most_grains = 0;
    for (int64_t i = 0; i < count; i++) {
        Setup setup = spread_setup(experiment, i, count);
        work += work_of(experiment, &setup) / (double)count;
        if (scene_has_grains(scene))
            most_grains = fmax(most_grains, layout_grains_setup(scene->layout, &setup).count);
    }
    bool has_ended = false;
    double pace =
        most_grains > MOST_PILOTED_GRAINS ? NAN : piloted_seconds_per_work(experiment, &has_ended);
    if (isnan(pace))
        pace = seconds_per_grain_work(experiment);
    return (Duration){work * (double)experiment->world_count * pace,
                      !has_ended && (scene->has_layout || scene->ending)};
}

double estimate_runs_per_point(const Experiment *experiment) {
    const Solve *solve = &experiment->solve;
    if (solve->repeats > 0)
        return (scene_has_grains(experiment->scene) ? 5 : 20) * (double)solve->repeats;
    return solve->is_boundary ? 20 : fmax(1, 10 * solve->unknowns.count);
}
