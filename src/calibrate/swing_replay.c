#include "calibrate/swing_replay.h"

#include "study/path_probe.h"
#include "world/world.h"

/* With these, ODE's own error is far below a tracker's. */
enum { TRACK_POINTS = 200, LEAST_STEPS = 10000, STEPS_PER_SWING = 1000 };

/* The track goes straight on for this share of its width, since the replay may go farther. */
static const double TRACK_MARGIN = 0.1;

/* Over a crest that is sharper than the body, the points would double back; those are left out. */
static void lay_track(Arena *arena, const Curve *path, double radius, SwingReplay *replay) {
    double width = path->right - path->left, margin = TRACK_MARGIN * width + radius;
    replay->track_x = ARENA_NEW(arena, double, TRACK_POINTS);
    replay->track_z = ARENA_NEW(arena, double, TRACK_POINTS);
    for (int i = 0; i < TRACK_POINTS; i++) {
        double x = path->left - margin + (width + 2 * margin) * i / (TRACK_POINTS - 1);
        CurvePoint at = curve_at(path, x);
        double drop = radius / hypot(1, at.slope);
        size_t next = replay->point_count;
        replay->track_x[next] = x + drop * at.slope;
        replay->track_z[next] = at.height - drop;
        replay->point_count += next == 0 || replay->track_x[next] > replay->track_x[next - 1];
    }
}

typedef struct {
    const SwingData *data;
    SwingReplay *replay;
    PathProbe path;
    size_t turn; /* the next */
} SwingProbe;

static bool see_state(void *context, const World *world) {
    SwingProbe *probe = context;
    const SwingData *data = probe->data;
    double before = probe->path.last.position;
    bool lacks_samples = path_probe_see(&probe->path, world);
    double x = probe->path.last.position;
    double *turns = probe->replay->turns;
    if (turns && probe->turn < data->turn_count) {
        bool goes_back = (x - before) * data->turns[probe->turn].side < 0;
        if (!goes_back || world->state.step == 0)
            turns[probe->turn] = x;
        else
            probe->turn++;
    }
    return lacks_samples || (turns && probe->turn < data->turn_count);
}

/* A body that has stopped stays there for the turns that it did not make. */
static void measure_miss(const SwingProbe *probe) {
    const SwingData *data = probe->data;
    SwingReplay *replay = probe->replay;
    size_t count = replay->turns ? data->turn_count : data->x.count;
    for (size_t i = 0; i < count; i++) {
        if (replay->turns && i >= probe->turn)
            replay->turns[i] = probe->path.last.position;
        double gap = replay->turns ? replay->turns[i] - data->turns[i].position
                                   : replay->x[i] - data->x.value[i];
        replay->rms += gap * gap / (double)count;
    }
    replay->rms = sqrt(replay->rms);
}

static Setup setup_of(const Setup *law, const SwingData *data, const SwingFit *fit) {
    Setup setup = *law;
    double span = data->x.time[data->x.count - 1];
    setup.gravity = fit->law.gravity;
    setup.incline = fit->law.tilt / radians(1);
    setup.speed = fabs(fit->start.speed);
    setup.heading = fit->start.speed < 0 ? 180 : 0;
    setup.timestep = span / fmax(LEAST_STEPS, STEPS_PER_SWING * (double)data->turn_count);
    setup.duration = setup.settle = 2 * span;
    setup.friction = 1e3; /* the body was seen to roll */
    return setup;
}

SwingReplay swing_replay(Arena *arena, const Calibration *calibration, const Swing *swing) {
    const SwingData *data = &swing->data;
    Setup law = calibration_law(calibration);
    bool grows = law.crr_per_speed > 0 && isfinite(swing->growing.crr.low);
    const SwingFit *fit = grows ? &swing->growing : &swing->constant;
    Setup setup = setup_of(&law, data, fit);

    PathProbe path = path_probe_create(arena, data->x.count, data->x.time);
    path.launch_time = fit->start.time;
    path.is_along_x = true;
    SwingReplay replay = {
        .x = path.positions,
        .turns = swing_fits_turns(data) ? ARENA_NEW(arena, double, data->turn_count) : NULL};
    lay_track(arena, &data->path->curve, setup.radius, &replay);
    ObstacleLayout track = {.kind = &OBSTACLE_PROFILE,
                            .direction[2] = amount_of(1),
                            .surface = surface_of_profile(arena, replay.track_x, replay.track_z,
                                                          (int)replay.point_count)};
    BodyLayout body = {.position[0] = amount_of(fit->start.x), .is_on_ground = true};
    Layout layout = {.obstacle_count = 1, .body_count = 1, .obstacles = &track, .bodies = &body};

    SwingProbe probe = {data, &replay, path, 0};
    const Scene *scene = scene_create(&SCENE_CUSTOM, &layout, NULL, arena);
    scene_derive(scene, NULL, &setup);
    Engine *engine = engine_create();
    world_run(engine, scene, &setup, &(StepHook){.see = see_state, .context = &probe}, NULL);
    engine_destroy(engine);
    measure_miss(&probe);
    return replay;
}
