#include "study/verify.h"
#include "base/numbers.h"
#include "cli/control.h"
#include "cli/describe.h"
#include "cli/reading.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* For another build. Results that are rounding error alone, as a creep is, need the absolute part.
 */
static const Tolerance ACROSS_BUILDS = {.relative = 1e-6, .absolute = 1e-9};

static bool is_same_build(Stored *stored) {
    Provenance build = provenance_of_this_build(&stored->arena);
    return provenance_difference(&stored->provenance, &build) < 0;
}

static bool read_tolerance(Arguments *arguments, Stored *stored, Tolerance *tolerance,
                           Error *error) {
    tolerance->relative = is_same_build(stored) ? 0 : ACROSS_BUILDS.relative;
    if (!read_quantity(option_node(arguments, "rtol"), "the tolerance", DIMENSIONLESS,
                       &tolerance->relative, error))
        return false;
    tolerance->absolute = fmin(tolerance->relative, ACROSS_BUILDS.absolute);
    if (!read_quantity(option_node(arguments, "atol"), "the tolerance", DIMENSIONLESS,
                       &tolerance->absolute, error))
        return false;
    return (tolerance->relative >= 0 && tolerance->absolute >= 0) ||
           refuse_file(error, "rollsweep verify", "a tolerance must not be negative");
}

static void print_differences(Stored *stored, const Comparison *comparison) {
    printf("DIFFERENT: %" PRId64 " value%s, in %" PRId64 " world%s\n", comparison->value_count,
           comparison->value_count == 1 ? "" : "s", comparison->world_count,
           comparison->world_count == 1 ? "" : "s");
    for (int i = 0; i < comparison->kept_count; i++) {
        const Difference *difference = &comparison->kept[i];
        const char *place =
            difference->slot < 0
                ? ""
                : experiment_world_text(&stored->experiment,
                                        shard_world(stored->shard, difference->slot), ALL_AXES,
                                        &stored->arena);
        print_field("", arena_format(&stored->arena, "%s%s%s: %s", difference->dataset,
                                     *place ? " at " : "", place, difference->what));
    }
    if (comparison->kept_count == MOST_DIFFERENCES_KEPT)
        print_field("", "...");
}

static void print_scatter(Stored *stored, const ScatterCheck *check) {
    const Perturbation *perturbation = perturbation_of(&stored->experiment);
    if (check->world_count == 0)
        return;
    printf("%-10s %" PRId64 " world%s compared within the scatter of other %s, %s\n", "scatter",
           check->world_count, check->world_count == 1 ? " was" : "s were", perturbation->runs,
           perturbation->reason);
    if (perturbation->changes_course && stored->experiment.schema.recording_count > 0)
        print_field("", "trajectories and single grains are not compared; of recorded grains, "
                        "their number, mean and spread are");
    if (check->run_count > 0)
        printf("%-10s that took %" PRId64 " more runs\n", "", check->run_count);
    if (check->rare_count > 0)
        printf("%-10s %" PRId64 " had a result unlike any run, which is chance among so many\n", "",
               check->rare_count);
    if (check->skipped_count > 0)
        printf("%-10s %" PRId64 " more are not identical, and were not looked into\n", "",
               check->skipped_count);
}

static bool print_verdict(Stored *stored, const Verification *verification, Error *error) {
    const Comparison *comparison = &verification->comparison;
    if (comparison->value_count > 0)
        print_differences(stored, comparison);
    else if (verification->scatter.run_count > 0)
        puts("within scatter: another build made the file, and its results are not identical");
    else if (comparison->inexact_count > 0)
        printf("within tolerance (relative %g, absolute %g): %" PRId64
               " values are not identical\n",
               comparison->tolerance.relative, comparison->tolerance.absolute,
               comparison->inexact_count);
    else
        puts("bit-identical");
    printf("%-10s %" PRId64 " of %" PRId64 " were run again\n", "worlds", verification->wanted,
           stored->slot_count);
    print_scatter(stored, &verification->scatter);
    if (comparison->value_count > 0 && provenance_is_older(&stored->provenance))
        print_field("release", "an earlier one made the file; CHANGELOG.md says what has changed "
                               "since. To run it again, use `rollsweep show FILE --experiment`");

    Provenance build = provenance_of_this_build(&stored->arena);
    if (is_same_build(stored))
        print_field("build", "the same as made the file");
    for (int i = 0; i < PROVENANCE_COUNT; i++)
        if (strcmp(stored->provenance.values[i], build.values[i]) != 0)
            print_field("changed",
                        arena_format(&stored->arena, "%s: '%s' then, '%s' now", provenance_name(i),
                                     stored->provenance.values[i], build.values[i]));
    *error = (Error){.code = EXIT_DIFFERENT};
    return comparison->value_count == 0;
}

static bool verify(Arguments *arguments, Stored *stored, Error *error) {
    int threads;
    Verification verification = {.wanted = stored->slot_count,
                                 .allows_scatter = !is_same_build(stored) &&
                                                   !option_text(arguments, "rtol") &&
                                                   !option_text(arguments, "atol")};
    if (!expect_worlds_of_ode(stored, error) || !option_threads(arguments, &threads, error) ||
        !option_whole(arguments, "sample", 1, MOST_WORLDS, &verification.wanted, error) ||
        !read_tolerance(arguments, stored, &verification.tolerance, error))
        return false;
    verification.wanted = smaller_of(verification.wanted, stored->slot_count);
    Control control = control_begin(threads, option_text(arguments, "quiet"));
    return verify_results(stored, &control, &verification, error) &&
           print_verdict(stored, &verification, error);
}

static bool run(Arguments *arguments, Error *error) {
    return with_results(arguments, verify, error);
}

const Command COMMAND_VERIFY = {
    .name = "verify",
    .operands = "RESULTS.h5",
    .summary = "Run a file's experiment again and compare; exit 3 on a difference.",
    .example = "rollsweep verify results/quickstart.h5 --sample 100",
    .least_operands = 1,
    .most_operands = 1,
    .options =
        {
            {"sample", 0, "N", "run only N of the worlds"},
            {"rtol", 0, "X", "relative tolerance; by default 0, or 1e-6 if the build differs"},
            {"atol", 0, "X", "absolute tolerance; by default the smaller of that and 1e-9"},
            THREADS_OPTION,
            {"quiet", 'q', NULL, "no progress"},
        },
    .run = run,
};
