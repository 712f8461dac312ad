#include "study/engine_messages.h"

#include <inttypes.h>

enum { MOST_LISTED = 10 };

const char *engine_messages_text(const EngineMessages *messages, Arena *arena) {
    json_t *json = json_object();
    for (int i = 0; i < messages->count; i++)
        json_object_set_new(json, arena_format(arena, "%" PRId64, messages->items[i].world),
                            json_any_string(arena, messages->items[i].text));
    return json_text(arena, json);
}

static void find(Findings *findings, const Experiment *experiment, const EngineMessages *messages,
                 bool of_aborts) {
    Text details = text_begin(findings->arena);
    int count = 0;
    for (int i = 0; i < messages->count; i++) {
        const struct EngineMessage *each = &messages->items[i];
        if (each->is_abort != of_aborts || ++count > MOST_LISTED)
            continue;
        const char *place =
            experiment_world_text(experiment, each->world, ALL_AXES, findings->arena);
        text_append(&details, "\n%s%s: %s", *place ? "At " : "The cause", place, each->text);
    }
    if (count > MOST_LISTED)
        text_append(&details, "\nThe attribute engine_messages has the others");
    if (count > 0)
        findings_add(findings, of_aborts ? "engine_aborted" : "fell_off", count,
                     of_aborts ? "LIGGGHTS did not finish %d world%s, marked as diverged; "
                                 "`rollsweep deck` writes one to look into.%s"
                               : "LIGGGHTS ran %d world%s with a flaw.%s",
                     count, count == 1 ? "" : "s", details.text);
}

void findings_of_engine(Findings *findings, const Experiment *experiment,
                        const EngineMessages *messages) {
    find(findings, experiment, messages, true);
    find(findings, experiment, messages, false);
}
