#include "cli/describe_grains.h"

#include "experiment/group_pitfalls.h"
#include "world/grains/grains.h"

#include <stdio.h>

static void print_angle(const Summary *summary, int angle) {
    if (angle >= 0 && summary->counts[angle] == 1)
        printf("%-10s %.1f degrees\n", "angle", summary->least[angle]);
    else if (angle >= 0 && summary->counts[angle] > 1)
        printf("%-10s from %.1f to %.1f degrees\n", "angle", summary->least[angle],
               summary->most[angle]);
}

void print_angles(const Summary *summary) {
    print_angle(summary, schema_result(summary->schema, "repose_angle"));
    print_angle(summary, schema_result(summary->schema, "dynamic_angle"));
}

static int result_of(const Summary *summary, const char *region, const char *ending) {
    Phrase name = {""};
    phrase_append(&name, "%s_%s", region, ending);
    return schema_result(summary->schema, name.text);
}

static void print_range(const Summary *summary, int result, double scale, const char *before,
                        const char *after) {
    if (result < 0 || summary->counts[result] == 0)
        return;
    bool is_count = summary->schema->results.items[result].type == COLUMN_COUNT;
    printf("%s%.*g", before, is_count ? 9 : 3, scale * summary->least[result]);
    if (summary->most[result] > summary->least[result] * (1 + 1e-9))
        printf(" to %.*g", is_count ? 9 : 3, scale * summary->most[result]);
    fputs(after, stdout);
}

static void print_region(const Summary *summary, const char *name) {
    printf("%-10s %s", "region", name);
    print_range(summary, result_of(summary, name, "count"), 1, ": ", " bodies at the end");
    print_range(summary, result_of(summary, name, "share"), 100, "; ", " % of the grains entered");
    print_range(summary, result_of(summary, name, "rate"), 1, ", at ", " kg/s");
    putchar('\n');
}

void print_groups(const Experiment *experiment) {
    const Layout *layout = &experiment->layout;
    Setup setup = experiment_setup(experiment, 0);
    for (int i = 0; i < layout->group_count; i++) {
        GrainGroup group = layout_group(&layout->groups[i], &setup);
        const Setup *own = &group.setup;
        bool has_sieve = group.sieve.count > 0;
        Bounds fill = volume_bounds(&group.fill);
        printf("%-10s %.0f of %.3g to %.3g mm across, about %.3g kg, in a fill from z = %.3g to "
               "%.3g m",
               i ? "" : "grains", own->count,
               1000 * (has_sieve ? sieve_finest(&group.sieve)
                                 : 2 * own->radius * (1 - own->size_spread)),
               1000 * (has_sieve ? sieve_diameter(&group.sieve, 1) : 2 * largest_radius(own)),
               group_mass(&group), fill.low.z, fill.high.z);
        if (group.rate > 0)
            printf(", poured at %.3g kg/s in %.3g s", group.rate, group_mass(&group) / group.rate);
        puts(experiment->world_count > 1 ? " (in the first world)" : "");
    }
}

void print_regions(const Summary *summary) {
    const Scene *scene = summary->experiment->scene;
    for (int i = 0; i < scene->instance_count; i++)
        if (scene->instances[i].observer == &OBSERVER_REGION)
            print_region(summary, scene->instances[i].name);
}
