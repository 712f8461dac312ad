#include "base/files.h"
#include "cli/control.h"
#include "cli/describe.h"
#include "cli/python.h"
#include "experiment/load.h"
#include "experiment/read/amounts.h"
#include "store/outputs.h"
#include "study/estimate.h"
#include "study/start_view.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

/* Before it is placed and turned, but upright and about its pivot. */
static void print_meshes(const Layout *layout) {
    for (int i = 0; i < layout->obstacle_count; i++) {
        const ObstacleLayout *each = &layout->obstacles[i];
        if (!each->mesh)
            continue;
        Bounds box = each->mesh->bounds; /* adding 0 takes the sign off a -0 */
        Vec3 low = vec_add(box.low, VEC3_ZERO), high = vec_add(box.high, VEC3_ZERO);
        Vec3 size = vec_sub(high, low);
        printf("%-10s obstacle %d has %d triangle%s, %.4g by %.4g by %.4g m", "mesh", i + 1,
               each->mesh->count, each->mesh->count == 1 ? "" : "s", VEC3_XYZ(size));
        if (vector_is_zero(each->pivot) && !each->is_y_up)
            printf(": x %.4g to %.4g, y %.4g to %.4g, z %.4g to %.4g", low.x, high.x, low.y, high.y,
                   low.z, high.z);
        putchar('\n');
    }
}

/* As it lies along its principal axes. */
static Vec3 size_of_clump(const Clump *clump) {
    Bounds all = NO_BOUNDS;
    for (const Sphere *each = clump->spheres; each < clump->spheres + clump->count; each++)
        all = bounds_joined(all, bounds_grown((Bounds){each->centre, each->centre}, each->radius));
    return vec_sub(all.high, all.low);
}

static void print_clump(const char *owner, int index, const Clump *clump, double radius) {
    if (!clump || !clump->source)
        return;
    Vec3 size = vec_scale(size_of_clump(clump), radius);
    printf("%-10s %s %d has %d sphere%s, %.4g by %.4g by %.4g m, with the volume of a sphere of "
           "radius %.5g m\n",
           "clump", owner, index + 1, clump->count, clump->count == 1 ? "" : "s", VEC3_XYZ(size),
           radius);
    printf("%-10s its moments of inertia are %.4f, %.4f and %.4f of mass * radius^2\n", "",
           VEC3_XYZ(clump->k));
    if (clump->source->filled > 0)
        printf("%-10s the spheres fill %.1f %% of the mesh, whose surface is at most %.2g m from "
               "them\n",
               "", 100 * clump->source->filled, clump->source->gap / clump->radius * radius);
}

/* In the first world. */
static void print_clumps(const Experiment *experiment) {
    const Layout *layout = &experiment->layout;
    Setup setup = experiment_setup(experiment, 0);
    for (int i = 0; i < layout->body_count; i++)
        print_clump("body", i, layout->bodies[i].clump,
                    layout_body_setup(layout, i, &setup).radius);
    for (int i = 0; i < layout->group_count; i++)
        print_clump("group", i, layout->groups[i].clump,
                    layout_group(&layout->groups[i], &setup).setup.radius);
}

/* What a turn leaves of a zero is not shown. */
static double tidied(double length) {
    return round(length * 1e12) / 1e12 + 0.0;
}

/* The kinds' own bounds give an endless post far ends, and a turned mesh its turned box. */
static Bounds tight_bounds(const Obstacle *obstacle) {
    if (isinf(obstacle->height)) {
        Vec3 axis = obstacle->rotation.z;
        Vec3 half = {tidied(axis.x) != 0 ? INFINITY : obstacle->radius,
                     tidied(axis.y) != 0 ? INFINITY : obstacle->radius,
                     tidied(axis.z) != 0 ? INFINITY : obstacle->radius};
        return bounds_around(obstacle->position, half);
    }
    if (!obstacle->mesh)
        return obstacle->kind->bounds(obstacle);
    Bounds all = NO_BOUNDS;
    for (int i = 0; i < 3 * obstacle->mesh->count; i++) {
        Vec3 corner = obstacle_from_own(obstacle, obstacle->mesh->triangles[i / 3].corners[i % 3]);
        all = bounds_joined(all, (Bounds){corner, corner});
    }
    return all;
}

static Phrase extent_text(const Obstacle *first, int copies) {
    Phrase text = {""};
    Vec3 at = first->position, normal = first->rotation.z;
    if (first->kind->is_endless) {
        phrase_append(&text, "through (%.4g, %.4g, %.4g) m, facing (%.3g, %.3g, %.3g)",
                      tidied(at.x), tidied(at.y), tidied(at.z), tidied(normal.x), tidied(normal.y),
                      tidied(normal.z));
        return text;
    }
    Bounds own = tight_bounds(first), all = own;
    for (int i = 1; i < copies; i++) {
        Vec3 shift = vec_sub(first[i].position, at);
        all = bounds_joined(all, (Bounds){vec_add(own.low, shift), vec_add(own.high, shift)});
    }
    const double lows[] = {VEC3_XYZ(all.low)}, highs[] = {VEC3_XYZ(all.high)};
    for (int i = 0; i < COUNT_OF(lows); i++) {
        phrase_append(&text, "%s%c ", i ? ", " : "", "xyz"[i]);
        if (isfinite(lows[i]))
            phrase_append(&text, "%.4g to %.4g m", tidied(lows[i]), tidied(highs[i]));
        else if (isfinite(highs[i]))
            phrase_append(&text, "up to %.4g m", tidied(highs[i]));
        else
            phrase_append(&text, "endless");
    }
    return text;
}

/* Where each ends up. */
static void print_obstacles(const Experiment *experiment, int64_t world, const Stage *stage) {
    if (!experiment->scene->has_layout)
        return;
    if (experiment->world_count > 1)
        print_field("obstacles", world ? "in the world that is refused" : "in the first world");
    for (int i = 0; i < stage->obstacle_count; i += copies_from(stage, i)) {
        const Obstacle *first = &stage->obstacles[i];
        const ObstacleLayout *written = first->written;
        int copies = copies_from(stage, i);
        printf("%-10s %d %s", i == 0 && experiment->world_count == 1 ? "obstacles" : "",
               (int)(written - experiment->layout.obstacles) + 1, first->kind->name);
        if (written->name)
            printf(" '%s'", written->name);
        if (copies > 1)
            printf(", %d times", copies);
        printf(": %s\n", extent_text(first, copies).text);
    }
}

static const char *substance_name(const Layout *layout, int substance) {
    return substance ? layout->substances[substance - 1].name : "no material";
}

static void print_material(const char *first, const char *second, const Material *material,
                           double radius) {
    Phrase pair = {""};
    phrase_append(&pair, "%s on %s", first, second);
    printf("%-10s %-36s %9.4g %9.4g %12.4g %13.4g\n", "", pair.text, material->friction,
           material_lever(material, radius) / radius, material->restitution, material->cohesion);
}

/* For each two that the first world has. */
static void print_materials(const Experiment *experiment, const Stage *stage) {
    const Layout *layout = &experiment->layout;
    if (layout->substance_count == 0)
        return;
    Arena arena = {0};
    int counts[1 + MOST_SUBSTANCES] = {0}, examples[1 + MOST_SUBSTANCES] = {0};
    for (int i = 0; i < stage->body_count; i++) {
        counts[stage->bodies[i].substance]++;
        examples[stage->bodies[i].substance] = i;
    }
    printf("%-10s %-36s %9s %9s %12s %13s\n", "contacts",
           experiment->world_count > 1 ? "in the first world" : "", "friction", "crr",
           "restitution", "cohesion (N)");
    for (int a = 0; a < stage->substance_count; a++) {
        const char *name = substance_name(layout, a);
        double radius = stage->bodies[examples[a]].solid.radius;
        for (int b = a; b < stage->substance_count && counts[a] > 0; b++)
            if (counts[b] > (a == b))
                print_material(name, substance_name(layout, b),
                               stage_between(stage, examples[a], examples[b]), radius);
        for (int i = 0; i < stage->obstacle_count && counts[a] > 0; i += copies_from(stage, i)) {
            const ObstacleLayout *wall = stage->obstacles[i].written;
            const char *label = wall->name ? wall->name
                                           : arena_format(&arena, "obstacle %d",
                                                          (int)(wall - layout->obstacles) + 1);
            if (wall->substance)
                label =
                    arena_format(&arena, "%s (%s)", label, substance_name(layout, wall->substance));
            print_material(name, label, stage_wall(stage, examples[a], i), radius);
        }
    }
    arena_free(&arena);
}

static void print_plan(const Experiment *experiment, const Stage *first, int threads) {
    print_experiment(experiment);
    print_meshes(&experiment->layout);
    print_obstacles(experiment, 0, first);
    print_groups(experiment);
    print_clumps(experiment);
    print_materials(experiment, first);
    for (int i = 0; i < experiment->figure_count; i++)
        print_field(i ? "" : "figures", experiment->figures[i].name);
    printf("%-10s %" PRId64 "\n", "worlds", experiment->world_count);

    Estimate estimate = estimate_size(experiment, WHOLE_SWEEP);
    double runs = estimate_runs_per_point(experiment), worlds = (double)experiment->world_count;
    Duration duration = estimate_seconds(experiment, estimate);
    /* A world has one thread, but a search for a chance runs many at once. */
    worlds *= fmax(1, (double)experiment->solve.repeats);
    int busy = (int)fmin(threads, worlds);
    Phrase steps = {""};
    if (!experiment_chooses_steps(experiment))
        phrase_append(&steps, " (%s%.2g steps)", experiment->scene->has_layout ? "at most " : "",
                      runs * estimate.steps);
    printf("%-10s estimated %s on %d thread%s%s%s\n", "time",
           seconds_text(runs * duration.seconds / worlds * ceil(worlds / busy)).text, busy,
           busy == 1 ? "" : "s", steps.text,
           duration.may_end_sooner ? ", or less if all comes to rest before its duration" : "");
    printf("%-10s estimated %s, and %s more while it runs\n", "size",
           bytes_text(estimate.file_bytes).text, bytes_text(estimate.journal_bytes).text);
    double timestep = estimate_whole_timestep(experiment);
    if (isfinite(timestep))
        printf("%-10s bodies may be too fast for the timestep, and such steps will be split; about "
               "%s would need none\n",
               "impacts", timestep_text(timestep).text);
    print_notes(experiment);
}

static bool check_picture_name(const char *path, Error *error) {
    for (int i = 0; figure_format_name(i); i++)
        if (strcasecmp(path_extension(path), figure_format_name(i)) == 0)
            return true;
    return refuse_file(error, path, "the picture must be named .png, .svg or .pdf");
}

/* `refusal` is NULL for a start that is valid. */
static bool draw_start(Arguments *arguments, const Experiment *experiment, const Setup *setup,
                       const Stage *stage, const char *refusal, Error *error) {
    const char *path = option_text(arguments, "output");
    if (!output_claim(path, &OUTPUT_FIGURE, option_text(arguments, "force"), error))
        return false;
    json_t *job = start_view_json(experiment->scene, setup, stage);
    json_t *title = refusal ? json_string(refusal) : NULL; /* NULL too if it is no UTF-8 */
    json_object_set_new(job, "title",
                        title ? title
                              : json_string(experiment->world_count > 1 && !refusal
                                                ? "The start of the first world"
                                                : "The start of the world"));
    json_object_set_new(job, "is_refused", json_boolean(refusal));
    if (!python_run(&arguments->arena, "start", arguments->operands[0], path,
                    json_text(&arguments->arena, job), error))
        return false;
    print_field("picture", path);
    return true;
}

static bool show_valid(Arguments *arguments, const Experiment *experiment, int threads,
                       Error *error) {
    bool is_drawn = option_text(arguments, "output");
    Setup setup = experiment_setup(experiment, 0);
    Stage stage = {0};
    if (is_drawn || experiment->scene->has_layout)
        stage = scene_build(experiment->scene, &setup, &arguments->arena);
    print_plan(experiment, &stage, threads);
    return !is_drawn || draw_start(arguments, experiment, &setup, &stage, NULL, error);
}

/* The refusal stays the command's error. */
static void show_misplaced(Arguments *arguments, const Experiment *experiment,
                           const char *refusal) {
    Setup setup = experiment_setup(experiment, experiment->refused_world);
    Stage stage = scene_build(experiment->scene, &setup, &arguments->arena);
    print_meshes(&experiment->layout);
    print_obstacles(experiment, experiment->refused_world, &stage);
    Error failure;
    if (option_text(arguments, "output") &&
        !draw_start(arguments, experiment, &setup, &stage, refusal, &failure))
        fprintf(stderr, "note: no picture was drawn. %s\n", failure.message);
    fflush(stdout);
}

static bool run(Arguments *arguments, Error *error) {
    int threads;
    const char *picture = option_text(arguments, "output");
    if (!option_threads(arguments, &threads, error) ||
        (picture && !check_picture_name(picture, error)))
        return false;
    Experiment experiment;
    bool valid =
        experiment_load(&experiment, arguments->operands[0], option_lines(arguments, "set"), error);
    if (valid)
        valid = show_valid(arguments, &experiment, threads, error);
    else if (error->is_of_placing)
        show_misplaced(arguments, &experiment, error->message);
    experiment_free(&experiment);
    return valid;
}

const Command COMMAND_CHECK = {
    .name = "check",
    .operands = "EXPERIMENT.yaml",
    .summary = "Validate an experiment, show where its parts are, and estimate its time and size.",
    .example = "rollsweep check experiments/quickstart.yaml",
    .least_operands = 1,
    .most_operands = 1,
    .options =
        {{"output", 'o', "FILE",
          "draw the start of the first world, or of one that is refused, as .png, .svg or .pdf"},
         THREADS_OPTION,
         SET_OPTION,
         FORCE_OPTION},
    .run = run,
};
