#include "cli/control.h"
#include "cli/describe.h"
#include "experiment/load.h"
#include "study/estimate.h"

#include <inttypes.h>
#include <stdio.h>

/* As the file has it, before it is placed and turned. */
static void print_meshes(const Layout *layout) {
    for (int i = 0; i < layout->obstacle_count; i++) {
        const Mesh *mesh = layout->obstacles[i].mesh;
        if (!mesh)
            continue;
        Bounds box = mesh->bounds; /* adding 0 takes the sign off a -0 */
        Vec3 low = vec_add(box.low, VEC3_ZERO), high = vec_add(box.high, VEC3_ZERO);
        Vec3 size = vec_sub(high, low);
        printf("%-10s obstacle %d has %d triangle%s, %.4g by %.4g by %.4g m: x %.4g to %.4g, y "
               "%.4g to %.4g, z %.4g to %.4g\n",
               "mesh", i + 1, mesh->count, mesh->count == 1 ? "" : "s", VEC3_XYZ(size), low.x,
               high.x, low.y, high.y, low.z, high.z);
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
static void print_materials(const Experiment *experiment) {
    const Layout *layout = &experiment->layout;
    if (layout->substance_count == 0)
        return;
    Arena arena = {0};
    Setup setup = experiment_setup(experiment, 0);
    Stage stage = scene_build(experiment->scene, &setup, &arena);
    int counts[1 + MOST_SUBSTANCES] = {0}, examples[1 + MOST_SUBSTANCES] = {0};
    for (int i = 0; i < stage.body_count; i++) {
        counts[stage.bodies[i].substance]++;
        examples[stage.bodies[i].substance] = i;
    }
    printf("%-10s %-36s %9s %9s %12s %13s\n", "contacts",
           experiment->world_count > 1 ? "in the first world" : "", "friction", "crr",
           "restitution", "cohesion (N)");
    for (int a = 0; a < stage.substance_count; a++) {
        const char *name = substance_name(layout, a);
        double radius = stage.bodies[examples[a]].solid.radius;
        for (int b = a; b < stage.substance_count && counts[a] > 0; b++)
            if (counts[b] > (a == b))
                print_material(name, substance_name(layout, b),
                               stage_between(&stage, examples[a], examples[b]), radius);
        for (int i = 0; i < stage.obstacle_count && counts[a] > 0; i++) {
            const ObstacleLayout *wall = stage.obstacles[i].written;
            const char *label = wall->name ? wall->name
                                           : arena_format(&arena, "obstacle %d",
                                                          (int)(wall - layout->obstacles) + 1);
            if (wall->substance)
                label =
                    arena_format(&arena, "%s (%s)", label, substance_name(layout, wall->substance));
            print_material(name, label, stage_wall(&stage, examples[a], i), radius);
        }
    }
    arena_free(&arena);
}

static void print_plan(const Experiment *experiment, int threads) {
    print_experiment(experiment);
    print_meshes(&experiment->layout);
    print_groups(experiment);
    print_materials(experiment);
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

static bool run(Arguments *arguments, Error *error) {
    int threads;
    if (!option_threads(arguments, &threads, error))
        return false;
    Experiment experiment;
    bool valid =
        experiment_load(&experiment, arguments->operands[0], option_lines(arguments, "set"), error);
    if (valid)
        print_plan(&experiment, threads);
    experiment_free(&experiment);
    return valid;
}

const Command COMMAND_CHECK = {
    .name = "check",
    .operands = "EXPERIMENT.yaml",
    .summary = "Validate an experiment, and estimate its time and size.",
    .example = "rollsweep check experiments/quickstart.yaml",
    .least_operands = 1,
    .most_operands = 1,
    .options = {THREADS_OPTION, SET_OPTION},
    .run = run,
};
