#include "study/replay.h"
#include "base/files.h"
#include "cli/describe.h"
#include "cli/python.h"
#include "cli/reading.h"
#include "experiment/pick.h"
#include "store/outputs.h"
#include "study/paraview.h"

#include <inttypes.h>
#include <strings.h>

/* Unless the user gives their interval; and then. */
enum { MOST_FRAMES = 240, MOST_GRAIN_FRAMES = 120, MOST_CHOSEN_FRAMES = 1000 };

/* Seconds that a frame is shown for, and the most that a body should turn between two. */
static const double FRAME_TIME = 0.05, VISIBLE_TURN = 0.5;

typedef struct {
    const Experiment *experiment;
    Arena *arena;
    Picked picked;
    Preview previews[MOST_PICKED];
    Filming filming;
    json_t *panels;
    int camera, colouring;
} Replay;

static DEFINE_NAMES(camera_name, "auto", "fixed", "follow")
static DEFINE_NAMES(colouring_name, "speed", "group")

enum { BY_SPEED, BY_GROUP };

enum { CAMERA_FOLLOW = 2 };

static bool read_worlds(Arguments *arguments, Replay *replay, Error *error) {
    int count;
    const char *const *terms = option_and_rest(arguments, "at", &count);
    return pick_worlds(&arguments->arena, replay->experiment, terms, count, &replay->picked, error);
}

static void note_failure(const Replay *replay, const Preview *preview) {
    if (!failure_advice(preview->status))
        return;
    const char *place =
        experiment_world_text(replay->experiment, preview->world, ALL_AXES, replay->arena);
    fprintf(stderr, "note: the world%s%s ends as %s after %g s: %s\n", *place ? " at " : "", place,
            status_name(preview->status), preview->end_time, failure_advice(preview->status));
}

static void note_difference(Stored *stored) {
    Provenance own = provenance_of_this_build(&stored->arena);
    bool is_older = provenance_is_older(&stored->provenance);
    fputs("note: the replay differs from the file", stderr);
    if (is_older)
        fprintf(stderr, ", which release %.20s made", stored->provenance.values[0]);
    if (scene_has_grains(stored->experiment.scene) &&
        provenance_difference(&stored->provenance, &own) >= 0)
        fputs(", as is to be expected of grains from another build; `rollsweep verify` compares "
              "them within their scatter",
              stderr);
    else if (!is_older)
        fputs("; `rollsweep verify` tells more", stderr);
    fputs(is_older ? "; CHANGELOG.md says what has changed since\n" : "\n", stderr);
}

static bool preview(Replay *replay, Stored *stored, Error *error) {
    if (replay->filming.to <= replay->filming.from)
        return refuse_file(error, "rollsweep replay", "nothing to show from %g to %g s",
                           replay->filming.from, replay->filming.to);
    for (int i = 0; i < replay->picked.count; i++) {
        if (!replay_preview(stored, replay->picked.worlds[i], &replay->filming,
                            &replay->previews[i], error))
            return false;
        note_failure(replay, &replay->previews[i]);
        if (replay->previews[i].differs)
            note_difference(stored);
    }
    return true;
}

/* Real time; slower if the turning would else be a blur, faster if the film would be too long. */
static bool plan_film(Replay *replay, int most_frames, Error *error) {
    Filming *filming = &replay->filming;
    bool has_grains = scene_has_grains(replay->experiment->scene);
    double end = 0, interval = FRAME_TIME;
    for (int i = 0; i < replay->picked.count; i++) {
        const Preview *world = &replay->previews[i];
        end = fmax(end, world->end_time);
        /* In a grain time, grains move about a radius. */
        interval =
            fmin(interval, has_grains ? world->grain_time : VISIBLE_TURN / world->fastest_turning);
    }
    filming->to = fmin(filming->to, end);
    if (!(filming->from >= 0 && filming->from < filming->to))
        return refuse_file(error, "rollsweep replay",
                           "nothing to show from %g to %g s: the worlds last from 0 to %g s",
                           filming->from, filming->to, end);
    double span = filming->to - filming->from;
    if (filming->frame_interval == 0)
        filming->frame_interval =
            fmax(span / (has_grains ? MOST_GRAIN_FRAMES : MOST_FRAMES), interval);
    return span / filming->frame_interval <= most_frames ||
           refuse_file(error, "--every", "too many frames: %.3g, and the limit is %d",
                       span / filming->frame_interval, most_frames);
}

typedef struct {
    FILE *file;
    bool has_names, has_groups;
    const char *world; /* the cells that say which one this is */
} RowWriter;

static bool has_names(const Layout *layout) {
    for (int i = 0; i < layout->body_count; i++)
        if (layout->bodies[i].name)
            return true;
    return false;
}

/* An axis of the user's keeps its name. */
static bool has_groups(const Experiment *experiment) {
    ParameterId namesake = schema_parameter(&experiment->schema, "group");
    return experiment->layout.group_count > 1 &&
           (namesake < 0 || !experiment_varied(experiment, namesake));
}

static void write_header(const Experiment *experiment, const RowWriter *writer) {
    fputs("world,", writer->file);
    FOR_EACH_AXIS(axis, experiment)
        fprintf(writer->file, "%s,", axis->parameter->name);
    fputs(scene_has_grains(experiment->scene) ? "grain_radius," : "", writer->file);
    fputs(REPLAY_COLUMNS, writer->file);
    fputs(writer->has_groups ? ",group" : "", writer->file);
    fputs(writer->has_names ? ",name\n" : "\n", writer->file);
}

static const char *cells_of_world(Arena *arena, const Experiment *experiment,
                                  const Preview *preview) {
    Text cells = text_begin(arena);
    text_append(&cells, "%" PRId64 ",", preview->world);
    FOR_EACH_AXIS(axis, experiment) {
        double value = preview->setup.values[axis->id];
        NameAt *choices = axis->parameter->choices;
        text_append(&cells, "%s,", choices ? choices((int)value) : number_text(value).text);
    }
    return cells.text;
}

static bool write_row(void *context, const World *world, int index, const double orientation[4]) {
    const RowWriter *writer = context;
    const Body *body = &world->stage->bodies[index];
    const BodyState *state = &world->state.bodies[index];
    const double cells[] = {VEC3_XYZ(state->position),
                            vec_length(state->velocity),
                            vec_length(state->angular_velocity),
                            VEC3_XYZ(state->velocity),
                            VEC3_XYZ(state->angular_velocity),
                            orientation[0],
                            orientation[1],
                            orientation[2],
                            orientation[3]};
    fputs(writer->world, writer->file);
    if (world->stage->grain_count > 0)
        fprintf(writer->file, "%.17g,", body->solid.radius);
    fprintf(writer->file, "%d,%.15g", index, world->state.time);
    for (int i = 0; i < COUNT_OF(cells); i++)
        fprintf(writer->file, ",%.17g", cells[i]);
    if (writer->has_groups && index >= stage_first_grain(world->stage))
        fprintf(writer->file, ",%d", body->group);
    else if (writer->has_groups)
        fputc(',', writer->file);
    if (writer->has_names)
        fprintf(writer->file, ",%s", body->name ? body->name : "");
    fputc('\n', writer->file);
    return !ferror(writer->file);
}

static bool write_trajectories(void *context, FILE *table, Error *error) {
    (void)error;
    Replay *replay = context;
    const Picked *picked = &replay->picked;
    RowWriter writer = {.file = table,
                        .has_names = has_names(&replay->experiment->layout),
                        .has_groups = has_groups(replay->experiment)};
    write_header(replay->experiment, &writer);
    for (int i = 0; i < picked->count; i++) {
        writer.world = cells_of_world(replay->arena, replay->experiment, &replay->previews[i]);
        json_t *panel = replay_record(replay->experiment, &replay->previews[i], &replay->filming,
                                      &(RowHook){write_row, &writer});
        const char *label =
            experiment_world_label(replay->experiment, picked->worlds[i],
                                   picked->count > 1 ? picked->varied : ALL_AXES, replay->arena);
        json_object_set_new(panel, "label", json_string(label));
        json_array_append_new(replay->panels, panel);
    }
    return true;
}

static bool film(Arguments *arguments, Stored *stored, Replay *replay, Error *error) {
    Arena *arena = &arguments->arena;
    const char *animation = option_text(arguments, "output");
    if (!animation)
        animation =
            arena_format(arena, "%s-replay.gif", path_without_extension(arena, stored->path));
    if (strcasecmp(path_extension(animation), "gif") != 0)
        animation = arena_format(arena, "%s/replay.gif", animation);
    const char *table = arena_format(arena, "%s.csv", path_without_extension(arena, animation));
    /* The table is first, so that no one is led to --force without having heard of it. */
    if (!claim_output_beside(arguments, stored, table, &OUTPUT_REPLAY_TABLE, error) ||
        !claim_output_beside(arguments, stored, animation, &OUTPUT_ANIMATION, error))
        return false;

    replay->panels = json_array();
    bool written = output_write_text(table, write_trajectories, replay, error);
    const char *job = json_text(
        arena, json_pack("{s:s, s:s, s:s, s:f, s:f, s:f, s:o}", "camera",
                         camera_name(replay->camera), "color", colouring_name(replay->colouring),
                         "scene", replay->experiment->scene->name, "from", replay->filming.from,
                         "interval", replay->filming.frame_interval, "frame_time", FRAME_TIME,
                         "panels", replay->panels));
    if (written)
        puts(table);
    return written && python_run(arena, "animation", stored->path, animation, job, error);
}

static bool is_for_paraview(const Arguments *arguments) {
    const char *path = option_text(arguments, "output");
    return path && strcasecmp(path_extension(path), "pvd") == 0;
}

static bool read_look(Arguments *arguments, Replay *replay, Error *error) {
    replay->colouring = replay->experiment->layout.group_count > 1 ? BY_GROUP : BY_SPEED;
    if (!read_choice(option_node(arguments, "camera"), "camera", NAMES(camera_name),
                     &replay->camera, error) ||
        !read_choice(option_node(arguments, "color"), "color", NAMES(colouring_name),
                     &replay->colouring, error) ||
        !read_positive(option_node(arguments, "every"), "the interval", TIME,
                       &replay->filming.frame_interval, error))
        return false;
    if (replay->camera == CAMERA_FOLLOW && scene_has_grains(replay->experiment->scene))
        return refuse_file(error, "--camera", "it cannot follow grains; give fixed");
    if (!is_for_paraview(arguments))
        return true;
    const char *path = option_text(arguments, "output");
    char *printable = arena_format(replay->arena, "%s", path);
    text_blank_controls(printable);
    if (!json_can_hold(path) || strcmp(path, printable) != 0)
        return refuse_file(error, "--output",
                           "ParaView needs a name in UTF-8, without control characters");
    replay->filming.steps_per_row = (int64_t)MOST_STEPS; /* no table is written */
    return replay->picked.count == 1 ||
           refuse_file(error, path, "ParaView's files take one world; give one value of each axis");
}

static bool write_for_paraview(Arguments *arguments, Replay *replay, Error *error) {
    const char *path = option_text(arguments, "output");
    const Recording *frames = schema_recording(&replay->experiment->schema, RECORD_FRAMES);
    if (frames && replay->filming.frame_interval == 0)
        replay->filming.frame_interval = frames->every;
    return plan_film(replay, MOST_PARAVIEW_FRAMES, error) &&
           paraview_write(replay->experiment, replay->previews, &replay->filming, path,
                          option_text(arguments, "force"), error) &&
           puts(path) >= 0;
}

static bool replay_worlds(Arguments *arguments, Stored *stored, Error *error) {
    Replay replay = {
        .experiment = &stored->experiment, .arena = &arguments->arena, .filming = {.to = INFINITY}};
    Filming *filming = &replay.filming;
    return expect_worlds_of_ode(stored, error) && expect_whole_sweep(stored, error) &&
           read_worlds(arguments, &replay, error) &&
           read_quantity(option_node(arguments, "from"), "the time", TIME, &filming->from, error) &&
           read_quantity(option_node(arguments, "to"), "the time", TIME, &filming->to, error) &&
           option_whole(arguments, "stride", 1, (int64_t)MOST_STEPS, &filming->steps_per_row,
                        error) &&
           read_look(arguments, &replay, error) && preview(&replay, stored, error) &&
           (is_for_paraview(arguments) ? write_for_paraview(arguments, &replay, error)
                                       : plan_film(&replay, MOST_CHOSEN_FRAMES, error) &&
                                             film(arguments, stored, &replay, error));
}

static bool run(Arguments *arguments, Error *error) {
    return with_results(arguments, replay_worlds, error);
}

const Command COMMAND_REPLAY = {
    .name = "replay",
    .operands = "RESULTS.h5",
    .summary = "Run one world again, or a few side by side, into a CSV and a GIF, or for ParaView.",
    .example = "rollsweep replay results/drop.h5 --at model=none,clamped",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .options =
        {
            {"at", 0, "KEY=VALUE",
             "one for each axis, or world=NUMBER; KEY=A,B for several worlds; repeatable"},
            {"output", 'o', "OUT.gif",
             "or a folder, or OUT.pvd for ParaView; by default RESULTS-replay.gif, with a CSV "
             "beside it"},
            {"camera", 0, "HOW",
             "fixed or follow; by default fixed, unless a ball would be too small to see"},
            {"color", 0, "WHAT",
             "of grains: speed or group; by default group if there are several"},
            {"every", 0, "T", "the time between frames"},
            {"from", 0, "T", "start the animation at this time"},
            {"to", 0, "T", "end the replay, and its CSV, at this time"},
            {"stride", 0, "N",
             "write every Nth step to the CSV; by default all, or up to 100 with grains"},
            FORCE_OPTION,
        },
    .run = run,
};
