/* The input is an experiment, and after a NUL its overrides. A refusal is one line. What is
 * accepted means the same once written out, and its first and last worlds can take a few steps. */
#include "fuzz.h"

#include "experiment/load.h"
#include "experiment/resolved.h"
#include "world/world.h"

#include <string.h>

static bool is_early(void *context, const World *world) {
    (void)context;
    return world->state.step < 5;
}

static void check_accepted(Experiment *experiment) {
    const char *yaml = experiment_yaml(experiment);
    Experiment again;
    Error error;
    require(experiment_parse(&again, "again", yaml, strlen(yaml), "", &error));
    require(strcmp(resolved_text(experiment, &again.arena), resolved_text(&again, &again.arena)) ==
            0);
    experiment_free(&again);

    Engine *engine = engine_create();
    for (int last = 0; last < 2; last++) {
        Setup setup = experiment_setup(experiment, last * (experiment->world_count - 1));
        world_run(engine, experiment->scene, &setup, &(StepHook){.goes_on = is_early}, NULL);
    }
    engine_destroy(engine);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *bytes = (const char *)data;
    size_t length = strnlen(bytes, size), skipped = length + (length < size);
    char *overrides = strndup(bytes + skipped, size - skipped);
    require(overrides);
    Experiment experiment;
    Error error;
    engine_library_open();
    if (experiment_parse(&experiment, "fuzz", bytes, length, overrides, &error))
        check_accepted(&experiment);
    else
        require(error.code == EXIT_BAD_INPUT && !strchr(error.message, '\n'));
    experiment_free(&experiment);
    engine_library_close();
    free(overrides);
    return 0;
}
