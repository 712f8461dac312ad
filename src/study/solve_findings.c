#include "study/solve_findings.h"

#include "experiment/pitfalls.h"
#include "study/world_findings.h"

#include <inttypes.h>
#include <string.h>

/* A smaller relative change in a result is the solver's softness. */
static const double NO_CHANGE = 1e-6;

/* "At 2 of 5 points, ", or nothing if there is no sweep. */
static Text begin_message(const Experiment *experiment, const SolveSummary *summary, int64_t count,
                          Arena *arena) {
    Text text = text_begin(arena);
    int64_t total = 0;
    for (int outcome = 0; outcome < SOLVE_OUTCOMES; outcome++)
        total += summary->counts[outcome];
    if (experiment->world_count > 1)
        text_append(&text, "At %" PRId64 " of %" PRId64 " point%s, ", count, total,
                    total == 1 ? "" : "s");
    return text;
}

static double wanted_at(const Experiment *experiment, const SolvedPoint *point, int i) {
    Setup setup = experiment_setup(experiment, point->world);
    return amount_value(experiment->solve.wanted[i], &setup);
}

static bool holds_targets(const Experiment *experiment, const SolvedPoint *point) {
    bool holds = true;
    for (int i = 0; i < experiment->solve.unknowns.count; i++) {
        double wanted = wanted_at(experiment, point, i);
        holds = holds && point->least[i] <= wanted && wanted <= point->most[i];
    }
    return holds;
}

static void append_reach(Text *text, const Experiment *experiment, const SolvedPoint *point) {
    const Solve *solve = &experiment->solve;
    for (int i = 0; i < solve->unknowns.count && !isnan(point->least[i]); i++)
        text_append(text, "%s%s reaches from %s to %s", i ? ", " : "",
                    solve_target(experiment, i)->name,
                    solve_target_text(experiment, i, point->least[i]).text,
                    solve_target_text(experiment, i, point->most[i]).text);
    double least = point->least[0], most = point->most[0];
    const char *unknown = solve_unknown(experiment, 0)->name;
    bool is_outside = point->counts[SOLVE_OUT_OF_BOUNDS] > 0,
         holds = holds_targets(experiment, point);
    if (solve->unknowns.count > 1) {
        if (!is_outside && holds)
            text_append(text, ", but no world meets all at once; try other bounds%s",
                        experiment_chooses_steps(experiment)
                            ? " or other targets"
                            : ", a shorter timestep or a wider tolerance");
        else
            text_append(text, "; widen the bounds, or check the targets");
    } else if (solve->is_noisy && holds) {
        text_append(text, ", which holds the target, but %s for a curve through them to meet it",
                    point->blanks > 0 ? "too few worlds had it" : "the worlds scatter too much");
    } else if (most - least <= NO_CHANGE * fabs(most) && !point->has_moving && point->blanks == 0) {
        text_append(text, ", so %s does not change it", unknown);
    } else if (!holds) {
        text_append(
            text, ", and its target is %s; widen the bounds of %s, or solve for another unknown",
            solve_target_text(experiment, 0, wanted_at(experiment, point, 0)).text, unknown);
    }
}

static void append_chances(Text *text, const Experiment *experiment, const SolvedPoint *point) {
    if (point->counts[SOLVE_OUT_OF_BOUNDS] == 0)
        text_append(text, "the world at the answer diverges or cannot start");
    else
        text_append(
            text,
            "the chance of %s was seen to reach from %.3g to %.3g %%; if it meets the target "
            "only in a narrow window, give narrower bounds",
            solve_target(experiment, 0)->name, 100 * point->least[0], 100 * point->most[0]);
}

static void append_cause(Text *text, const Experiment *experiment, const SolvedPoint *point) {
    const Solve *solve = &experiment->solve;
    const Parameter *unknown = solve_unknown(experiment, 0);
    const char *target = solve_target(experiment, 0)->name;
    bool is_outside = point->counts[SOLVE_OUT_OF_BOUNDS] > 0;
    if (!isnan(point->jump))
        text_append(text, "%s jumps past its target at %s = %s", target, unknown->name,
                    solve_value_text(point->jump, unknown->dimension, 6).text);
    else if (solve->is_boundary && is_outside && solve->targets[0] != solve->status)
        text_append(text,
                    "no world that was tried changes %s to or from its target; if that happens in "
                    "a narrow window, give narrower bounds",
                    target);
    else if (solve->is_boundary)
        text_append(text, "%s",
                    !is_outside         ? "worlds near the boundary diverge"
                    : point->has_moving ? "the status is moving throughout"
                                        : "the status is the same throughout");
    else if (isnan(point->least[0]))
        text_append(text, "no world that was tried both stopped and gave %s", target);
    else if (solve->repeats > 0)
        append_chances(text, experiment, point);
    else
        append_reach(text, experiment, point);
}

static void append_point(Text *text, const Experiment *experiment, const SolvedPoint *point,
                         SolveStatus outcome) {
    const char *place = solved_point_text(experiment, point, text->arena);
    if (*place)
        text_append(text, ".\nAt %s, ", place);
    else
        text_append(text, ": ");
    if (experiment_axis(experiment, PARAMETER_seed))
        text_append(text, "there is no mean for want of %" PRId64 " of the seeds, and ",
                    point->counts[outcome]);
    append_cause(text, experiment, point);
}

static void find_unsolved(Findings *findings, const Experiment *experiment,
                          const SolveSummary *summary, SolveStatus outcome) {
    int64_t count = summary->counts[outcome];
    if (count == 0)
        return;
    bool is_outside = outcome == SOLVE_OUT_OF_BOUNDS;
    Text text = begin_message(experiment, summary, count, findings->arena);
    text_append(&text, "the search %s",
                is_outside ? "found no answer within the bounds" : "did not converge");
    for (int i = 0; i < summary->unsolved_count; i++)
        if (summary->unsolved[i].counts[outcome] > 0)
            append_point(&text, experiment, &summary->unsolved[i], outcome);
    findings_add(findings, is_outside ? "solve_out_of_bounds" : "solve_not_converged", count, "%s",
                 text.text);
}

static const char *most_changed(const Experiment *experiment, const Doubt *doubt) {
    const Unknowns *unknowns = &experiment->solve.unknowns;
    int most = 0;
    double changes[MOST_UNKNOWNS];
    for (int i = 0; i < unknowns->count; i++) {
        changes[i] =
            fabs(doubt->other[i] - doubt->answer[i]) / (unknowns->highs[i] - unknowns->lows[i]);
        most = changes[i] > changes[most] ? i : most;
    }
    return solve_unknown(experiment, most)->name;
}

static void find_ambiguity(Findings *findings, const Experiment *experiment,
                           const SolveSummary *summary, Ambiguity ambiguity) {
    static const char *const kinds[AMBIGUITY_COUNT] = {
        [AMBIGUITY_NO_EFFECT] = "solve_no_effect",
        [AMBIGUITY_DEPENDENT] = "solve_dependent_targets",
        [AMBIGUITY_SEPARATE] = "solve_separate_answers"};
    const Doubt *doubt = &summary->doubts[ambiguity];
    if (doubt->count == 0)
        return;
    Text text = begin_message(experiment, summary, doubt->count, findings->arena);
    if (ambiguity == AMBIGUITY_NO_EFFECT && experiment->solve.repeats > 0) {
        findings_add(
            findings, "solve_chance_unsure", doubt->count,
            "%sthe chance of %s may never pass its target, since it was not clearly above "
            "it at one end of the interval and below it at the other; widen the bounds, or "
            "give more draws or seeds",
            text.text, solve_target(experiment, 0)->name);
        return;
    }
    text_append(&text, "the answer is not unique: ");
    if (ambiguity == AMBIGUITY_NO_EFFECT)
        text_append(&text, "%s changes nothing there%s; solve for another unknown",
                    most_changed(experiment, doubt),
                    experiment->solve.is_noisy ? " that stands out from the scatter" : "");
    else if (ambiguity == AMBIGUITY_DEPENDENT)
        text_append(&text, "the targets depend on each other, so one unknown makes up for "
                           "another; fix one, or choose another target");
    else
        text_append(&text,
                    "the bounds hold separate answers; narrow them to the one that you want");
    text_append(&text, ".\nBeside %s there is %s",
                solve_unknowns_text(experiment, doubt->answer).text,
                solve_unknowns_text(experiment, doubt->other).text);
    if (experiment->world_count > 1)
        text_append(&text, ", at %s",
                    experiment_world_label(experiment, doubt->world, ALL_AXES, findings->arena));
    findings_add(findings, kinds[ambiguity], doubt->count, "%s", text.text);
}

static void find_blanks(Findings *findings, const Experiment *experiment,
                        const SolveSummary *summary) {
    const Solve *solve = &experiment->solve;
    if (summary->blanks == 0 || (!solve->is_noisy && summary->unsolved_count == 0))
        return;
    const char *target = solve_target(experiment, 0)->name;
    if (solve->repeats > 0) {
        findings_add(
            findings, "solve_blanks", summary->points_with_blanks,
            "Of the %" PRId64 " worlds that were tried, %" PRId64
            " did not tell whether %s is true; the search leaves them out, and any interval "
            "allows for either",
            summary->runs, summary->blanks, target);
        return;
    }
    findings_add(
        findings, "solve_blanks", summary->points_with_blanks,
        "Of the %" PRId64 " worlds that were tried, %" PRId64
        " gave no %s%s, so they could not guide the search; sweep %s%s, and set bounds "
        "within which every world has the result",
        summary->runs, summary->blanks, solve->unknowns.count > 1 ? "value for a target" : target,
        solve->is_noisy && strstr(target, "rate") ? ", as when grains jam or run out of time" : "",
        solve->unknowns.count > 1 ? "the unknowns" : solve_unknown(experiment, 0)->name,
        solve->is_noisy ? " and seed" : "");
}

static void find_hindrance(Findings *findings, const Experiment *experiment,
                           const SolveSummary *summary, Unrest cause) {
    const Solve *solve = &experiment->solve;
    const char *words = words_for_flag("why_moving", (int)cause);
    int64_t count = summary->by_hindrance[cause];
    bool seeks_motion = solve->is_boundary && solve->targets[0] == solve->status;
    /* A slope that is too steep is just what such a search looks for. */
    if (count == 0 || !words || (seeks_motion && cause == UNREST_TOO_STEEP))
        return;
    findings_add(findings, "solve_hindered", count, "%s%s: %s",
                 begin_message(experiment, summary, count, findings->arena).text,
                 seeks_motion         ? "the worlds on the moving side have this cause"
                 : solve->is_boundary ? "some worlds that were tried did not stop"
                                      : "some worlds that were tried could be no answer",
                 words);
}

static void find_smooth_floor(Findings *findings, const Experiment *experiment,
                              const SolveSummary *summary) {
    int64_t count = summary->on_smooth_floor;
    if (count > 0)
        findings_add(findings, "smooth_floor", count, "%s%s",
                     begin_message(experiment, summary, count, findings->arena).text,
                     pitfall_of_floor(&summary->first_on_smooth_floor, findings->arena));
}

void findings_of_solve(Findings *findings, const Experiment *experiment,
                       const SolveSummary *summary) {
    for (int ambiguity = AMBIGUITY_NONE + 1; ambiguity < AMBIGUITY_COUNT; ambiguity++)
        find_ambiguity(findings, experiment, summary, (Ambiguity)ambiguity);
    find_unsolved(findings, experiment, summary, SOLVE_OUT_OF_BOUNDS);
    find_unsolved(findings, experiment, summary, SOLVE_NOT_CONVERGED);
    find_blanks(findings, experiment, summary);
    find_smooth_floor(findings, experiment, summary);
    for (int cause = UNREST_COUNT - 1; cause > UNREST_NONE; cause--)
        find_hindrance(findings, experiment, summary, (Unrest)cause);
}
