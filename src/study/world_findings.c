#include "study/world_findings.h"

#include "world/grains/grains.h"
#include "world/grains/heap_form.h"
#include "world/observers/observer.h"

#include <inttypes.h>
#include <string.h>

/* As shares of the radius. A flow ends in the middle of impacts, which are deeper. */
#define DEEPEST_AT_REST 0.02
#define DEEPEST_UNDER_LID 0.05
#define DEEPEST_IN_FLOW 0.5
#define DEEPEST_IN_LIGGGHTS 0.1

/* As a share of the rate. The last grain of a pour may wait a little by chance. */
#define MOST_SHORTFALL 0.02

enum { MOST_CONDITIONS = 4 };

/* NaN meets only IS_NOT, HAS_NOT_REACHED and IS_MISSING. */
typedef enum { IS, IS_NOT, IS_ABOVE, HAS_NOT_REACHED, IS_PRESENT, IS_MISSING } Relation;

typedef struct {
    const char *result; /* "{region}" in it stands for each region in turn */
    Relation relation;
    double value;
    const char *other; /* a result that takes the place of `value`; or NULL */
    bool is_optional;  /* it holds in a file that lacks the result */
} Condition;

/* A row applies to an experiment that has each `result` that it needs. */
typedef struct {
    const char *kind;
    Condition when[MOST_CONDITIONS]; /* a world must meet them all */

    /* They follow "In 3 of the 8 worlds, ". {least}, {most} and {most %} are of the first
     * condition's result, over the worlds that were counted. */
    const char *words;
    bool (*applies)(const Experiment *experiment); /* or NULL */
} FindingRule;

/* The answer of a search may be a world that moves, and its own findings say what hindered it. */
static bool is_swept(const Experiment *experiment) {
    return experiment->solve.unknowns.count == 0;
}

static bool sweeps_grains(const Experiment *experiment) {
    return is_swept(experiment) && scene_has_grains(experiment->scene);
}

static bool sweeps_bodies(const Experiment *experiment) {
    return is_swept(experiment) && !scene_has_grains(experiment->scene);
}

static bool is_foreign(const Experiment *experiment) {
    return experiment->schema.is_foreign;
}

static bool is_of_ode(const Experiment *experiment) {
    return !is_foreign(experiment);
}

static bool is_foreign_without_grains(const Experiment *experiment) {
    return is_foreign(experiment) && sweeps_bodies(experiment);
}

static bool lacks_causes(const Experiment *experiment) {
    return is_of_ode(experiment) && sweeps_bodies(experiment) &&
           schema_result(&experiment->schema, "why_moving") < 0;
}

static bool has_lid(const Experiment *experiment) {
    return layout_has_slider(experiment->scene->layout);
}

static bool has_no_lid(const Experiment *experiment) {
    return is_of_ode(experiment) && !has_lid(experiment);
}

static bool has_gate(const Experiment *experiment) {
    return layout_waits_for_settling(&experiment->layout);
}

/* Of what is missing only because the world did not go on. */
#define WAS_NOT_ENDED                                                                              \
    { "why_moving", IS_NOT, .value = UNREST_ENDED, .is_optional = true }

/* In the order in which they are shown. cli/topics/findings.def lists the kinds. */
static const FindingRule RULES[] = {
    {.kind = "diverged",
     .when = {{"status", IS, .value = STATUS_DIVERGED}},
     .words = "the simulation broke down, which is rare unless a timestep, an erp, a cfm or a "
              "model is given",
     .applies = is_of_ode},
    {.kind = "unresolved",
     .when = {{"status", IS, .value = STATUS_UNRESOLVED}},
     .words = "a body was crushed or turned askew on a profile, or a timestep or cfm that was "
              "given let it pass through something or was too long for its drag"},
    {.kind = "chaotic",
     .when = {{"step_basis", IS, .value = BASIS_CHAOTIC}},
     .words = "the motion is chaotic: a tiny change in the start gives another end, so only the "
              "statistics of many such worlds can be trusted"},
    {.kind = "step_unsettled",
     .when = {{"step_error", .relation = IS_PRESENT}, {"step_basis", IS, .value = BASIS_UNSETTLED}},
     .words = "a result still changed by up to {most %} at the shortest step that was tried; see "
              "step_error"},

    {.kind = "pour_blocked",
     .when = {{"why_moving", IS, .value = UNREST_POUR_BLOCKED}},
     .words = "all came to rest with grains still to pour, as their fill is blocked; raise the "
              "fill clear of the pile, or lower the count",
     .applies = is_swept},
    {.kind = "reached_gap",
     .when = {{"why_moving", IS, .value = UNREST_REACHED_GAP}},
     .words = "a body reached a gap in a heightmap, which has no data there, and that ended the "
              "world",
     .applies = is_swept},
    {.kind = "fell_off",
     .when = {{"why_moving", IS, .value = UNREST_FELL_OFF}},
     .words = "a body fell off the obstacles, with nothing below",
     .applies = sweeps_bodies},
    {.kind = "fell_off",
     .when = {{"why_moving", IS, .value = UNREST_FELL_OFF}},
     .words = "grains fell off the obstacles, with nothing below; a region with 'removes: true' "
              "there would take them, and `replay` shows where they go",
     .applies = sweeps_grains},
    {.kind = "too_steep",
     .when = {{"why_moving", IS, .value = UNREST_TOO_STEEP}},
     .words = "a body is still moving, on a slope too steep to hold it",
     .applies = is_swept},
    {.kind = "model_never_stops",
     .when = {{"why_moving", IS, .value = UNREST_MODEL}},
     .words = "a body is still moving, as the model, none or viscous, never stops one",
     .applies = is_swept},
    {.kind = "no_resistance",
     .when = {{"why_moving", IS, .value = UNREST_NO_RESISTANCE}},
     .words = "a body is still moving, as it meets no resistance: the coefficient or the friction "
              "is 0",
     .applies = is_swept},
    {.kind = "in_the_air",
     .when = {{"why_moving", IS, .value = UNREST_IN_THE_AIR}},
     .words = "the time ran out with a body in the air, falling or bouncing",
     .applies = is_swept},
    {.kind = "slowing",
     .when = {{"why_moving", IS, .value = UNREST_SLOWING}},
     .words = "the time ran out before all had stopped; give a longer duration",
     .applies = is_swept},
    {.kind = "spinning",
     .when = {{"why_moving", IS, .value = UNREST_SPINNING}},
     .words = "a body ends on the spot, spinning",
     .applies = is_swept},
    {.kind = "still_moving",
     .when = {{"status", IS, .value = STATUS_MOVING}},
     .words = "a body is still moving; this file does not record why, but a new run would",
     .applies = lacks_causes},
    {.kind = "still_moving",
     .when = {{"status", IS, .value = STATUS_MOVING}},
     .words = "a body is still moving at the end, and LIGGGHTS does not tell why",
     .applies = is_foreign_without_grains},

    {.kind = "heap_not_at_rest",
     .when = {{"repose_angle", .relation = IS_MISSING},
              {"status", IS, .value = STATUS_MOVING},
              WAS_NOT_ENDED},
     .words = "the heap did not come to rest, so it has no repose_angle"},
    {.kind = "funnel_jammed",
     .when = {{"jammed_grains", IS_ABOVE, .value = 0}},
     .words =
         "the funnel jammed, and up to {most} grains that stayed in it are no part "
         "of the heap; give it a wider outlet or a steeper wall, or raise it clear of the heap"},
    {.kind = "heap_irregular",
     .when = {{"heap_form", IS, .value = FORM_IRREGULAR}},
     .words = "the heap is no cone, ridge, ledge or crater, so it has no repose_angle; `replay` "
              "shows it"},
    {.kind = "heap_too_flat",
     .when = {{"repose_angle", .relation = IS_MISSING},
              {"status", IS, .value = STATUS_STOPPED},
              {"heap_form", IS, .value = FORM_NONE, .is_optional = true},
              {"jammed_grains", IS, .value = 0, .is_optional = true}},
     .words = "the heap is too small or flat to have a repose_angle; give more grains, a narrower "
              "tube or more friction"},
    {.kind = "column_without_core",
     .when = {{"core_bulk_density", .relation = IS_MISSING},
              {"bulk_density", .relation = IS_PRESENT}},
     .words = "the column is under five grains wide or four high, so it has no core_bulk_density; "
              "if you need that, give more grains or another tube"},

    {.kind = "jammed",
     .when = {{"{region}_flow", IS, .value = FLOW_JAMMED}},
     .words = "region {region} has no rate, as the grains jammed: they came to rest before 60 % "
              "had entered"},
    {.kind = "flow_out_of_time",
     .when = {{"{region}_flow", IS, .value = FLOW_OUT_OF_TIME}},
     .words = "region {region} has no rate, as the time ran out before 60 % of the grains had "
              "entered"},
    {.kind = "flow_too_sudden",
     .when = {{"{region}_flow", IS, .value = FLOW_TOO_SUDDEN}},
     .words = "region {region} has no rate, as the grains were in it from the start, or entered "
              "all at once"},
    {.kind = "flow_missed",
     .when = {{"{region}_flow", IS, .value = FLOW_MISSED}},
     .words = "region {region} has no rate, as the grains went elsewhere, and under 20 entered it"},
    {.kind = "jammed_late",
     .when = {{"{region}_flow", IS, .value = FLOW_JAMMED_LATE}},
     .words = "region {region} has a rate, but then the grains jammed before all had entered"},
    {.kind = "flow_drained",
     .when = {{"{region}_flow", IS, .value = FLOW_DRAINED}},
     .words = "region {region} has no rate, as over 40 % of the grains stayed beside the way out: "
              "on a floor too flat for so few, or held up on their way"},
    {.kind = "flow_sorted",
     .when = {{"{region}_flow", IS, .value = FLOW_SORTED}},
     .words = "the rate of region {region} is no throughput, as it comes from a few heavy grains "
              "that entered together"},
    {.kind = "entered_early",
     .when = {{"{region}_time", IS_ABOVE, .value = 0},
              {"{region}_time", HAS_NOT_REACHED, .other = "release_time"},
              {"{region}_rate", .relation = IS_PRESENT}},
     .words = "bodies entered region {region} before the grains had settled; if a gate should "
              "have held them, check its position and size",
     .applies = has_gate},

    {.kind = "pour_unfinished",
     .when = {{"grains_waiting", IS_ABOVE, .value = 0},
              {"why_moving", IS_NOT, .value = UNREST_POUR_BLOCKED},
              WAS_NOT_ENDED},
     .words = "up to {most} grains were never poured; give a longer duration, or lower the count"},
    {.kind = "pour_unfinished",
     .when = {{"grains_waiting", IS_ABOVE, .value = 0}},
     .words = "up to {most} grains were never poured; give a longer duration, or keep the fill "
              "clear of the pile",
     .applies = is_foreign},
    {.kind = "pour_too_slow",
     .when = {{"pour_shortfall", IS_ABOVE, .value = MOST_SHORTFALL}},
     .words = "the pour fell short of its rate by up to {most %}, for want of room in the fill; "
              "make the fill wider, keep it clear of the pile, or give the grains a velocity"},
    {.kind = "drum_without_bed",
     .when = {{"dynamic_angle", .relation = IS_MISSING},
              {"overlap", .relation = IS_PRESENT},
              WAS_NOT_ENDED},
     .words = "the drum has no bed, and so no angle: its grains go round with it or have left it, "
              "it stands upright, or it never began to turn; a mesh turns about its file's origin"},
    {.kind = "bed_without_surface",
     .when = {{"surface_angle", .relation = IS_MISSING}, {"dynamic_angle", .relation = IS_PRESENT}},
     .words = "the drum's bed is too thin, or is thrown about too much, to have a surface_angle"},
    {.kind = "wall_slip",
     .when = {{"wall_slip", IS_ABOVE, .value = MOST_WALL_SLIP}},
     .words = "the bed slips on the drum's wall, by up to {most %} of its speed, so the wall sets "
              "the angle and not the grains; see wall_slip, or give the drum a rough wall "
              "(drum_wall: rough)"},

    {.kind = "overlap_at_rest",
     .when = {{"overlap", IS_ABOVE, .value = DEEPEST_AT_REST},
              {"status", IS, .value = STATUS_STOPPED}},
     .words = "grains at rest sink into each other by up to {most %} of a radius; leave out "
              "timestep and iterations if you gave them, or else look for where grains are crushed",
     .applies = has_no_lid},
    {.kind = "overlap_at_rest",
     .when = {{"overlap", IS_ABOVE, .value = DEEPEST_UNDER_LID},
              {"status", IS, .value = STATUS_STOPPED}},
     .words = "grains under a lid sink into each other by up to {most %} of a radius; leave out "
              "timestep and iterations if you gave them, or else lower the lid more gently",
     .applies = has_lid},
    {.kind = "overlap_in_flow",
     .when = {{"overlap", IS_ABOVE, .value = DEEPEST_IN_FLOW},
              {"status", IS, .value = STATUS_MOVING}},
     .words = "moving grains sink into each other by up to {most %} of a radius; leave out "
              "timestep and iterations if you gave them, or else look for where grains are crushed",
     .applies = is_of_ode},
    {.kind = "overlap_in_flow",
     .when = {{"overlap", IS_ABOVE, .value = DEEPEST_IN_LIGGGHTS}},
     .words = "bodies end sunk into each other by up to {most %} of a radius; look for where they "
              "are crushed, or try a deck with a higher --modulus",
     .applies = is_foreign},
    {.kind = "solver_changed",
     .when = {{"iterative_since", .relation = IS_PRESENT}},
     .words = "so many bodies touched that the iterative solver took over, first at {least} s; a "
              "pile then yields and creeps a little; see iterative_since, or wait for solver: "
              "exact"},
    {.kind = "solver_stalled",
     .when = {{"retried_steps", IS_ABOVE, .value = 0}},
     .words = "the solver stalled, and steps were retried; see retried_steps"},
    {.kind = "erp_rebound",
     .when = {{"erp_rebound", IS_ABOVE, .value = 0}},
     .words = "ODE's erp made bodies rebound from obstacles, by up to {most} m/s more than their "
              "restitution gives, which it does only where an erp or a cfm is given"},
    {.kind = "impact_gain",
     .when = {{"impact_gain", IS_ABOVE, .value = 0}},
     .words = "impacts gained energy, by up to {most %}, which real ones cannot; see impact_gain, "
              "and lower the restitution or the friction"},
    {.kind = "rod_impacts",
     .when = {{"rod_impacts", IS_ABOVE, .value = 0}},
     .words = "a cylinder, hoop or capsule struck another, or struck with its end; speeds after "
              "that can be a fifth off at any timestep; see rod_impacts"},
};

typedef struct WorldTally {
    const FindingRule *rule;
    const char *region;
    int results[MOST_CONDITIONS], others[MOST_CONDITIONS]; /* positions in the schema, or -1 */
    int64_t count, first;
    double least, most;
} WorldTally;

static const char *rounded(double value, Arena *arena) {
    return arena_format(arena, value < 10 ? "%.2g" : "%.0f", value);
}

static const char *filled_in(const char *pattern, const WorldTally *tally, Arena *arena) {
    Text text = text_begin(arena);
    while (*pattern) {
        if (text_skip(&pattern, "{region}"))
            text_append(&text, "%s", tally->region);
        else if (text_skip(&pattern, "{least}"))
            text_append(&text, "%s", rounded(tally->least, arena));
        else if (text_skip(&pattern, "{most}"))
            text_append(&text, "%s", rounded(tally->most, arena));
        else if (text_skip(&pattern, "{most %}"))
            text_append(&text, "%s %%", rounded(100 * tally->most, arena));
        else
            text_append(&text, "%c", *pattern++);
    }
    return text.text;
}

static void begin_tally(WorldTallies *tallies, const FindingRule *rule, const char *region,
                        const Schema *schema, Arena *arena) {
    WorldTally tally = {.rule = rule, .region = region, .least = NAN, .most = NAN};
    for (int i = 0; i < MOST_CONDITIONS && rule->when[i].result; i++) {
        const Condition *condition = &rule->when[i];
        tally.results[i] = schema_result(schema, filled_in(condition->result, &tally, arena));
        if (tally.results[i] < 0 && !condition->is_optional)
            return;
        tally.others[i] = condition->other ? schema_result(schema, condition->other) : -1;
    }
    (void)ARENA_PUSH(arena, tallies->items, tallies->count, tally);
}

WorldTallies world_tallies_begin(const Experiment *experiment, Arena *arena) {
    const Scene *scene = experiment->scene;
    WorldTallies tallies = {0};
    for (const FindingRule *rule = RULES; rule < RULES + COUNT_OF(RULES); rule++) {
        if (rule->applies && !rule->applies(experiment))
            continue;
        if (!strstr(rule->when[0].result, "{region}")) {
            begin_tally(&tallies, rule, "", &experiment->schema, arena);
            continue;
        }
        for (int i = 0; i < scene->instance_count; i++)
            if (scene->instances[i].observer == &OBSERVER_REGION)
                begin_tally(&tallies, rule, scene->instances[i].name, &experiment->schema, arena);
    }
    return tallies;
}

static bool holds(double result, Relation relation, double value) {
    switch (relation) {
    case IS:
        return result == value;
    case IS_NOT:
        return result != value;
    case IS_ABOVE:
        return result > value;
    case HAS_NOT_REACHED:
        return !(result >= value);
    case IS_PRESENT:
        return !isnan(result);
    case IS_MISSING:
        return isnan(result);
    }
    return false;
}

static bool counts_world(const WorldTally *tally, const double *results) {
    const Condition *when = tally->rule->when;
    for (int i = 0; i < MOST_CONDITIONS && when[i].result; i++)
        if (tally->results[i] >= 0 &&
            !holds(results[tally->results[i]], when[i].relation,
                   when[i].other ? result_or_nan(results, tally->others[i]) : when[i].value))
            return false;
    return true;
}

void world_tallies_add(WorldTallies *tallies, int64_t world, const double *results) {
    for (int i = 0; i < tallies->count; i++) {
        WorldTally *tally = &tallies->items[i];
        if (!counts_world(tally, results))
            continue;
        if (tally->count++ == 0)
            tally->first = world;
        tally->least = fmin(tally->least, results[tally->results[0]]);
        tally->most = fmax(tally->most, results[tally->results[0]]);
    }
}

static const char *message_of(const WorldTally *tally, const Experiment *experiment, int64_t total,
                              Arena *arena) {
    const char *words = filled_in(tally->rule->words, tally, arena);
    if (experiment->world_count == 1)
        return words;
    if (tally->count == experiment->world_count)
        return arena_format(arena, "In all %" PRId64 " worlds, %s", total, words);
    return arena_format(arena, "In %" PRId64 " of %" PRId64 " world%s, %s.\n%s is at %s",
                        tally->count, total, total == 1 ? "" : "s", words,
                        tally->count == 1 ? "That world" : "The first",
                        experiment_world_text(experiment, tally->first, ALL_AXES, arena));
}

void findings_of_worlds(Findings *findings, const Experiment *experiment,
                        const WorldTallies *tallies, int64_t total) {
    for (int i = 0; i < tallies->count; i++) {
        const WorldTally *tally = &tallies->items[i];
        if (tally->count > 0)
            findings_add(findings, tally->rule->kind, tally->count, "%s",
                         message_of(tally, experiment, total, findings->arena));
    }
}

const char *words_for_flag(const char *result, int value) {
    for (const FindingRule *rule = RULES; rule < RULES + COUNT_OF(RULES); rule++) {
        const Condition *first = rule->when;
        if (strcmp(first->result, result) == 0 && first->relation == IS && first->value == value)
            return rule->words;
    }
    return NULL;
}
