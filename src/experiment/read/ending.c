#include "experiment/read/ending.h"

#include "experiment/read/formulas.h"
#include "world/ending.h"

#include <string.h>

void declare_ending(Experiment *experiment) {
    Scene *scene = experiment->scene;
    if (!node_is_blank(map_get(experiment->root, "ends_when")))
        (void)ARENA_PUSH(&experiment->arena, scene->instances, scene->instance_count,
                         ((ObserverInstance){.observer = &OBSERVER_ENDING}));
}

/* While a world runs, `time` is what its time of the end would be. NULL if that is hidden. */
static const Formula *with_clock(Experiment *experiment, const Formula *formula, Error *error) {
    const Schema *schema = &experiment->schema;
    const char *clock = OBSERVER_ENDING.columns[0].name;
    bool is_hidden =
        schema_parameter(schema, clock) >= 0 ||
        schema_result(schema, clock) != scene_first_column(experiment->scene, &OBSERVER_ENDING);
    if (is_hidden) {
        (void)refuse_formula(error, formula, "gives the result %s; choose another name for yours",
                             clock);
        return NULL;
    }
    Formula *copy = ARENA_NEW(&experiment->arena, Formula, 1);
    *copy = *formula;
    copy->names = ARENA_NEW(&experiment->arena, const char *, (size_t)formula->name_count);
    for (int i = 0; i < formula->name_count; i++) {
        const char *name = formula->names[i];
        bool is_time = strcmp(name, "time") == 0 && schema_parameter(schema, name) < 0;
        copy->names[i] = is_time ? clock : name;
    }
    return copy;
}

static bool refuse_late_result(const Experiment *experiment, const Formula *formula, int position,
                               Error *error) {
    const ResultColumn *columns = experiment->schema.measured;
    Phrase live = {"time"};
    for (int i = 0; i < scene_first_column(experiment->scene, &OBSERVER_ENDING); i++)
        if (columns[i].is_live && *columns[i].name && strlen(live.text) < sizeof live.text / 2)
            phrase_append(&live, ", %s", columns[i].name);
    return refuse_formula(error, formula,
                          "needs %s, which is known only once a world has ended; those that are "
                          "known while it runs include %s",
                          columns[position].name, live.text);
}

static bool gather_named(Experiment *experiment, const Formula *formula, Ending *ending,
                         Error *error) {
    Arena *arena = &experiment->arena;
    bool *is_named = ARENA_NEW(arena, bool, (size_t)ending->value_count);
    for (int i = 0; i < ending->condition.result_count; i++)
        is_named[ending->condition.positions[i]] = true;
    experiment_mark_ingredients(experiment, is_named);
    for (int i = 0; i < experiment->outcome_count; i++) {
        const Outcome *each = &experiment->outcomes[i];
        if (is_named[each->position])
            (void)ARENA_PUSH(arena, ending->parts, ending->part_count,
                             ((EndingPart){each->name, each->text, each->position, each->formula}));
    }
    for (int i = 0; i < scene_first_column(experiment->scene, NULL); i++) {
        if (!is_named[i])
            continue;
        if (!experiment->schema.measured[i].is_live)
            return refuse_late_result(experiment, formula, i, error);
        (void)ARENA_PUSH(arena, ending->results, ending->result_count, i);
    }
    return true;
}

bool read_ending(Experiment *experiment, Error *error) {
    const Node *node = map_get(experiment->root, "ends_when");
    if (node_is_blank(node))
        return true;
    Ending *ending = ARENA_NEW(&experiment->arena, Ending, 1);
    *ending = (Ending){node->text, .value_count = experiment->schema.measured_count};
    const Formula *formula = parse_result_formula(experiment, node, "ends_when", error);
    formula = formula ? with_clock(experiment, formula, error) : NULL;
    Found found;
    if (!formula || !bind_result_formula(experiment, formula, &ending->condition, &found, error))
        return false;
    if (!found.is_truth)
        return refuse_formula(error, formula,
                              "is not true or false; compare it, as in 'distance > 2 m'");
    if (!gather_named(experiment, formula, ending, error))
        return false;
    if (ending->result_count == 0)
        return refuse_formula(error, formula,
                              "names neither time nor a result, so it cannot change while a world "
                              "runs");
    experiment->scene->ending = ending;
    return true;
}
