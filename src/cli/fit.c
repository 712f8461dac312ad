#include "fit/fit.h"
#include "base/clock.h"
#include "base/files.h"
#include "cli/control.h"
#include "cli/describe.h"
#include "cli/progress.h"
#include "cli/python.h"
#include "document/json.h"
#include "experiment/load.h"
#include "experiment/resolved_values.h"
#include "fit/fitted_worlds.h"
#include "fit/match.h"
#include "fit/model.h"
#include "fit/outcome.h"
#include "fit/prediction.h"
#include "fit/read.h"
#include "fit/run.h"
#include "fit/sample.h"
#include "store/outputs.h"
#include "store/read.h"
#include "study/sweep.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

/* ---- Progress */

/* How far a fit has come, on stderr. A quick fit says nothing. */

typedef struct {
    const Predictor *model;
    double start, next_line;
    bool is_terminal, has_bar;
    ProgressHooks hooks;
} FitProgress;

static const double QUIET_SECONDS = 5;

static void begin_batch(void *context, int64_t total, int64_t done_before, int thread_count) {
    (void)context, (void)total, (void)done_before, (void)thread_count;
}

static void end_batch(void *context) {
    (void)context;
}

static void report(void *context, double newly_done) {
    FitProgress *progress = context;
    double elapsed = clock_seconds() - progress->start;
    double done = (double)progress->model->world_count + newly_done;
    double run = done - (double)progress->model->resumed_count;
    double expected = progress->model->expected_worlds;
    if (elapsed < progress->next_line || run < 1)
        return;
    Phrase line = {""};
    phrase_append(&line, "fitting: %.0f of about %.0f worlds, about %s left", done, expected,
                  seconds_text((expected - done) * elapsed / run).text);
    fprintf(stderr, progress->is_terminal ? "\r%s\033[K" : "%s\n", line.text);
    progress->has_bar = progress->is_terminal;
    if (!progress->is_terminal)
        progress->next_line = elapsed + fmax(QUIET_SECONDS, elapsed / 10);
}

/* Returns hooks for the batches of `model`, which need not be filled yet. */
static const ProgressHooks *fit_progress_begin(FitProgress *progress, const Predictor *model) {
    *progress = (FitProgress){.model = model,
                              .start = clock_seconds(),
                              .next_line = QUIET_SECONDS,
                              .is_terminal = progress_has_terminal(),
                              .hooks = {begin_batch, report, end_batch, progress}};
    return &progress->hooks;
}

static void fit_progress_end(const FitProgress *progress) {
    if (progress->has_bar)
        fputs("\r\033[K", stderr);
}

/* ---- The report */

/* A fit, for people. */

static const char *unit_after(Arena *arena, Dimension dimension) {
    return dimension == DIMENSIONLESS ? "" : arena_format(arena, " %s", dimension_unit(dimension));
}

static void print_answer(Arena *arena, const Fit *fit, int j) {
    const Parameter *parameter = data_unknown(fit->data, j);
    const Answer *answer = &fit->answers[j];
    int digits = fit->survey ? 3 : 5;
    Text line = text_begin(arena);
    if (answer->is_answer)
        text_append(&line, "%s = %.*g%s", parameter->name, digits, fit->solution.unknowns[j],
                    unit_after(arena, parameter->dimension));
    else
        text_append(&line, "%s has no %sanswer", parameter->name,
                    isnan(answer->other) && !fit->survey ? "" : "single ");
    if ((answer->is_answer || fit->survey) && !isnan(answer->low))
        text_append(&line, " (95 %%: %.*g to %.*g)", digits, answer->low, digits, answer->high);
    print_field(j ? "" : "fitted", line.text);
}

static void print_residuals(Arena *arena, const Fit *fit, int q) {
    const Data *data = fit->data;
    const Quantity *quantity = &data->quantities[q];
    int worst = -1;
    for (int i = 0; i < data->count; i++)
        if (data->items[i].quantity == q &&
            (worst < 0 || fabs(fit_residual(fit, i)) > fabs(fit_residual(fit, worst))))
            worst = i;
    const char *unit = unit_after(arena, quantity->dimension);
    bool is_by_chance = test_is_chaotic(quantity->test) && !quantity->test->sweep;
    const char *how = is_by_chance ? "from a few fresh worlds, which scatter too"
                                   : arena_format(arena, "with %s noise", outcome_noise(fit, q));
    print_field(q ? "" : "rms", arena_format(arena, "%.3g%s in %s, %s", fit_rms(fit, q), unit,
                                             data_quantity_name(data, q), how));
    print_field("", arena_format(arena, "the largest residual is %+.3g%s, at %s:%d",
                                 fit_residual(fit, worst), unit, data->items[worst].place.source,
                                 data->items[worst].place.line));
}

static void print_prediction(Arena *arena, const Fit *fit) {
    const FitPrediction *prediction = fit->prediction;
    if (prediction->world_count > 0)
        print_field("predicted", arena_format(arena, "%s, from %d worlds",
                                              fit->data->predicted->name, prediction->world_count));
    for (const PredictedResult *each = prediction->items;
         each < prediction->items + prediction->count; each++) {
        if (isnan(each->value) || each->column->is_of_method)
            continue;
        int digits = test_is_chaotic(fit->data->predicted) ? 3 : 5;
        Text line = text_begin(arena);
        text_append(&line, "%s = %.*g%s", each->column->name, digits, each->value,
                    unit_after(arena, each->column->dimension));
        if (each->low < each->high)
            text_append(&line, " (95 %%: %.*g to %.*g)", digits, each->low, digits, each->high);
        print_field("", line.text);
    }
}

static void print_fit(const Fit *fit) {
    const Data *data = fit->data;
    Arena *arena = data->arena;
    print_field("data", arena_format(arena, "values: %d; %s: %d; worlds run: %lld", data->count,
                                     data->has_paths ? "paths" : "sets of conditions",
                                     data->case_count, (long long)fit->model.world_count));
    for (int i = 0; i < fit->finding_count; i++)
        print_field("warning", fit->findings[i].message);
    for (int j = 0; j < data->unknowns.count; j++)
        print_answer(arena, fit, j);
    for (int j = 0; j < data->unknowns.count; j++)
        for (int k = j + 1; k < data->unknowns.count; k++)
            if (!isnan(fit->correlations[j][k]))
                print_field("", arena_format(arena, "the correlation of %s and %s is %+.3f",
                                             data_unknown(data, j)->name,
                                             data_unknown(data, k)->name, fit->correlations[j][k]));
    for (int q = 0; q < data->quantity_count; q++)
        print_residuals(arena, fit, q);
    if (fit->prediction)
        print_prediction(arena, fit);
}

/* ---- The command */

static bool has_extension(const char *path, const char *one, const char *other) {
    return strcasecmp(path_extension(path), one) == 0 ||
           strcasecmp(path_extension(path), other) == 0;
}

static bool is_sweep(const char *path) {
    return has_extension(path, "h5", "hdf5");
}

/* Under --match, a sweep that comes straight after a test is what was measured in it. */
static bool begins_test(const Arguments *arguments, int operand) {
    const char *path = arguments->operands[operand];
    if (operand == 0 || !is_sweep(path))
        return operand == 0 || has_extension(path, "yaml", "yml");
    return !option_text(arguments, "match") || !begins_test(arguments, operand - 1);
}

/* Each test has one of the first two. */
typedef struct {
    Experiment experiment;
    Stored sweep, measured;
    Match match; /* if `measured` is open */
} Origin;

static bool open_whole(Stored *sweep, const char *path, Error *error) {
    if (!stored_open(sweep, path, error))
        return false;
    if (sweep->shard.count > 1)
        return refuse_file(error, path, "it is one shard of a sweep; `merge` them first");
    return sweep->slot_count <= MOST_SWEPT_WORLDS ||
           refuse_file(error, path, "too many worlds: the limit for a fit is %d",
                       MOST_SWEPT_WORLDS);
}

static bool open_sweep(Test *test, Stored *sweep, const char *overrides, Error *error) {
    test->sweep = sweep;
    test->experiment = &sweep->experiment;
    return open_whole(sweep, test->path, error) &&
           (!*overrides || refuse_file(error, test->path,
                                       "its worlds have been run, so --set cannot change them"));
}

/* Two files of one name, in different folders, go by their paths. */
static bool open_test(Arguments *arguments, const Data *data, Test *test, Origin *origin,
                      const char *path, Error *error) {
    Arena *arena = &arguments->arena;
    *test = (Test){.path = path, .name = path_stem(arena, path), .experiment = &origin->experiment};
    for (const Test *other = data->tests; other < test; other++)
        if (strcmp(other->name, test->name) == 0)
            test->name = arena_format(arena, "%s (%d)", path, (int)(test - data->tests) + 1);
    const char *overrides = option_lines(arguments, "set");
    return is_sweep(path) ? open_sweep(test, &origin->sweep, overrides, error)
                          : experiment_load_for_fit(&origin->experiment, path, overrides, error);
}

static bool open_tests(Arguments *arguments, Data *data, Origin *origins, Error *error) {
    for (int i = 0; i < arguments->operand_count; i++) {
        const char *path = arguments->operands[i];
        if (!begins_test(arguments, i))
            continue;
        if (data->test_count == MOST_TESTS)
            return refuse_file(error, path, "too many experiments: the limit is %d", MOST_TESTS);
        if (i + 1 == arguments->operand_count || begins_test(arguments, i + 1))
            return refuse_file(error, path,
                               "no table follows it; name each experiment, and then what was "
                               "measured in it%s",
                               i + 1 < arguments->operand_count &&
                                       is_sweep(arguments->operands[i + 1])
                                   ? ". If that is the sweep, name its results with --match"
                                   : "");
        int t = data->test_count++;
        if (!open_test(arguments, data, &data->tests[t], &origins[t], path, error))
            return false;
    }
    const char *path = option_text(arguments, "predict");
    if (!path)
        return true;
    if (is_sweep(path))
        return refuse_file(error, path, "--predict takes an experiment, and not a results file");
    data->predicted = &data->tests[data->test_count];
    if (!open_test(arguments, data, data->predicted, &origins[data->test_count], path, error))
        return false;
    return data->predicted->experiment->solve.unknowns.count == 0 ||
           refuse_file(error, path, "an experiment with `solve` cannot be predicted");
}

static bool open_matches(Arguments *arguments, const Data *data, Origin *origins, Error *error) {
    int count;
    const char *const *names = option_list(arguments, "match", ", ", &count);
    bool *is_found = ARENA_NEW(data->arena, bool, (size_t)count + 1), has_any = false;
    for (int i = 1, t = 0; i < arguments->operand_count; i++) {
        const char *path = arguments->operands[i];
        t += begins_test(arguments, i);
        if (begins_test(arguments, i) || !is_sweep(path))
            continue;
        Origin *origin = &origins[t];
        origin->match.measured = &origin->measured;
        has_any = true;
        if (!open_whole(&origin->measured, path, error) ||
            !match_begin(&origin->match, &data->tests[t], &origin->measured, names, count, is_found,
                         data->arena, error))
            return false;
    }
    if (!has_any && option_text(arguments, "match"))
        return refuse_file(error, "--match", "no results file follows an experiment");
    for (int i = 0; i < count; i++)
        if (!is_found[i])
            return refuse_file(error, "--match",
                               "'%.60s' is no result of both an experiment and the sweep after it; "
                               "see `rollsweep help results`",
                               names[i]);
    for (const Origin *each = origins; each < origins + data->test_count; each++)
        if (each->match.measured && each->match.count == 0)
            return refuse_file(error, each->measured.path, "--match names none of its results");
    return true;
}

static bool add_matched(Data *data, Test *test, const Match *match, const Node *point,
                        RunOptions options, Error *error) {
    const char *path = match->measured->path;
    Text table = text_begin(data->arena);
    if (!match_table(match, point, &table, error) ||
        !data_add(data, test, path, table.text, table.length, options, error))
        return false;
    data->files.items[data->files.count - 1].name =
        arena_format(data->arena, "%s.csv", path_without_extension(data->arena, path));
    return true;
}

static bool read_data(Arguments *arguments, Data *data, const Origin *origins, const Node *point,
                      Error *error) {
    RunOptions options = {.columns = {.time = option_text(arguments, "time"),
                                      .position = option_text(arguments, "position"),
                                      .time_unit = option_text(arguments, "time-unit"),
                                      .length_unit = option_text(arguments, "length-unit")},
                          .earliest = -INFINITY,
                          .latest = INFINITY};
    if (!read_quantity(option_node(arguments, "from"), "the time", TIME, &options.earliest,
                       error) ||
        !read_quantity(option_node(arguments, "to"), "the time", TIME, &options.latest, error))
        return false;
    if (arguments->operand_count - data->test_count > MOST_PATHS)
        return refuse_file(error, "rollsweep fit", "too many files: the limit is %d", MOST_PATHS);
    for (int i = 1, t = 0; i < arguments->operand_count; i++) {
        const char *path = arguments->operands[i], *bytes;
        size_t size;
        t += begins_test(arguments, i);
        if (begins_test(arguments, i))
            continue;
        Test *test = &data->tests[t];
        if (is_sweep(path)
                ? !add_matched(data, test, &origins[t].match, point, options, error)
                : !file_read(data->arena, path, TABLE_MOST_BYTES, &bytes, &size, error) ||
                      !data_add(data, test, path, bytes, size, options, error))
            return false;
    }
    return data_finish(data, error);
}

static bool write_results(Arguments *arguments, const Fit *fit, const char *outcome, Error *error) {
    Experiment worlds;
    Sweep sweep = {.path = option_text(arguments, "output"),
                   .experiment = &worlds,
                   .shard = WHOLE_SWEEP,
                   .replaces = option_text(arguments, "force"),
                   .discards = option_text(arguments, "force"),
                   .provenance = provenance_of_this_build(&arguments->arena),
                   .control = fit->model.control,
                   .arena = &arguments->arena};
    bool written = fitted_worlds(fit, outcome, &worlds, error) && sweep_open(&sweep, error);
    if (written) {
        written = sweep_run_worlds(&sweep, 0, error) && sweep_write(&sweep, error);
        journal_close(&sweep.journal, false);
    }
    experiment_free(&worlds);
    if (!written || option_text(arguments, "json"))
        return written;
    /* The fit's own findings come first in the file, and have been printed with its answer. */
    for (int i = fit->finding_count; i < sweep.findings.count; i++)
        print_finding(&sweep.findings.items[i]);
    print_field("file", sweep.path);
    return true;
}

/* A figure that was not asked for is worth a note if it fails, but not the answer. */
static bool draw(Arguments *arguments, const char *outcome, Error *error) {
    Arena *arena = &arguments->arena;
    const char *path = option_text(arguments, "figure"), *first = arguments->operands[0];
    const char *results = option_text(arguments, "output");
    bool is_asked = path, for_program = option_text(arguments, "json");
    if (!is_asked && (for_program || option_text(arguments, "no-plot")))
        return true;
    if (!is_asked)
        path = results ? arena_format(arena, "%s-fit.png", path_without_extension(arena, results))
                       : arena_format(arena, "results/%s-fit.png", path_stem(arena, first));
    bool drawn = output_claim(path, &OUTPUT_FIGURE, option_text(arguments, "force"), error) &&
                 python_run(arena, "fit", first, path, outcome, error);
    if (drawn && !for_program)
        print_field("figure", path);
    if (!drawn && !is_asked)
        fprintf(stderr, "note: no figure was drawn. %s\n", error->message);
    return drawn || !is_asked;
}

static void print_note(Arena *arena, const char *text) {
    char *note = arena_format(arena, "%s", text);
    text_blank_controls(note);
    fprintf(stderr, "note: %s\n", note);
}

static bool run_with_progress(Fit *fit, const Data *data, int threads, const char *results,
                              Error *error) {
    const char *stem = results ? path_without_extension(data->arena, results)
                               : path_stem(data->arena, data->tests->path);
    FitProgress progress;
    Control control = control_begin(threads, true);
    control.progress = fit_progress_begin(&progress, &fit->model);
    bool succeeded = fit_run(fit, data, control, arena_format(data->arena, "%s-fit", stem), error);
    fit_progress_end(&progress);
    if (fit->model.resumed_count > 0)
        fprintf(stderr, "note: %lld worlds were taken from a run that was cut short\n",
                (long long)fit->model.resumed_count);
    fit->model.control.progress = NULL;
    return succeeded;
}

/* One of several fits is not drawn, and its JSON is added to `several`. */
static bool fit_tests(Arguments *arguments, Data data, const Origin *origins, const Node *point,
                      json_t *several, Error *error) {
    Test *tests = ARENA_NEW(data.arena, Test, MOST_TESTS + 1); /* reading changes them */
    data.tests = memcpy(tests, data.tests, (MOST_TESTS + 1) * sizeof *tests);
    data.predicted = data.predicted ? &tests[data.test_count] : NULL;
    const char *results = option_text(arguments, "output");
    const char *figure = option_text(arguments, "figure");
    if (figure && name_index(figure_format_name, path_extension(figure)) < 0)
        return refuse_file(error, figure, "the figure's name must end in one of %s",
                           names_text(NAMES(figure_format_name)).text);
    int threads;
    Fit fit;
    for (int t = 0; results && t < data.test_count; t++)
        if (data.tests[t].experiment->schema.is_foreign)
            return refuse_file(error, "--output",
                               "it would run the fitted worlds in ODE, but LIGGGHTS ran %s; give "
                               "the answer to `run --engine liggghts`",
                               data.tests[t].path);
    if (!option_threads(arguments, &threads, error) ||
        !read_data(arguments, &data, origins, point, error) ||
        (results && !output_claim(results, NULL, option_text(arguments, "force"), error)) ||
        !run_with_progress(&fit, &data, threads, results, error))
        return false;
    for (const Test *test = data.tests; test < data.tests + data.test_count + !!data.predicted;
         test++)
        for (int i = 0; i < test->experiment->note_count; i++)
            print_note(data.arena, test->experiment->notes[i].text);
    for (int i = 0; i < data.note_count; i++)
        print_note(data.arena, data.notes[i]);
    const char *outcome = outcome_json(data.arena, &fit);
    if (!option_text(arguments, "json"))
        print_fit(&fit);
    else if (several)
        json_array_append_new(several, json_loads(outcome, 0, NULL));
    else
        puts(outcome);
    return several || ((!results || write_results(arguments, &fit, outcome, error)) &&
                       draw(arguments, outcome, error));
}

/* ---- One fit for each point of a measured sweep */

static bool read_point(Arguments *arguments, const Data *data, const Origin *origins, Node *point,
                       Error *error) {
    int count;
    const char *const *terms = option_list(arguments, "at", "", &count);
    for (int i = 0; i < count; i++) {
        char *name = arena_format(data->arena, "%s", terms[i]), *value = strchr(name, '=');
        if (!value)
            return refuse(error, point->place, "expected KEY=VALUE");
        *value++ = '\0';
        bool is_axis = false;
        for (const Origin *each = origins; each < origins + data->test_count; each++)
            FOR_EACH_AXIS(axis, &each->measured.experiment)
                is_axis |= strcasecmp(axis->parameter->name, name) == 0;
        if (!is_axis)
            return refuse(error, point->place, "'%.60s' is no axis of a sweep under --match", name);
        map_put(data->arena, point, name,
                node_create(data->arena, NODE_SCALAR, value, point->place));
    }
    return true;
}

static json_t *point_json(const Experiment *sweep, AxisSet axes, int64_t world) {
    json_t *json = json_object();
    Setup setup = experiment_setup(sweep, world);
    FOR_EACH_AXIS(axis, sweep)
        if (axes & axis_bit(axis))
            json_object_set_new(json, axis->parameter->name,
                                resolved_value(axis->parameter, setup.values[axis->id]));
    return json;
}

static bool fit_each(Arguments *arguments, const Data *data, const Origin *origins,
                     const Match *match, const Node *begun, Error *error) {
    const Experiment *sweep = &match->measured->experiment;
    AxisSet open = match_open_axes(match, begun);
    if (option_text(arguments, "output") || option_text(arguments, "figure"))
        return refuse_file(
            error, match->measured->path,
            "it gives several fits, and a file holds one; choose it, as with --at %s",
            experiment_world_text(sweep, 0, open & -open, data->arena));
    json_t *fits = json_array();
    int64_t count = 1;
    FOR_EACH_AXIS(axis, sweep)
        count *= open & axis_bit(axis) ? axis->count : 1;
    bool succeeded = true, for_program = option_text(arguments, "json");
    for (int64_t i = 0; i < count && succeeded; i++) {
        int64_t world = experiment_world_on(sweep, open, i);
        if (!for_program)
            printf("%s%-10s %s\n", i ? "\n" : "", "at",
                   experiment_world_text(sweep, world, open, data->arena));
        succeeded = fit_tests(arguments, *data, origins,
                              match_point(match, begun, open, world, data->arena), fits, error);
        json_object_set_new(json_array_get(fits, (size_t)i), "at", point_json(sweep, open, world));
    }
    const char *text = json_text(data->arena, json_pack("{s:o}", "fits", fits));
    if (succeeded && for_program)
        puts(text);
    return succeeded;
}

static bool fit_points(Arguments *arguments, const Data *data, const Origin *origins,
                       Error *error) {
    Node *point = node_create(data->arena, NODE_MAP, NULL, option_place(arguments, "at"));
    if (!read_point(arguments, data, origins, point, error))
        return false;
    for (const Origin *each = origins; each < origins + data->test_count; each++)
        if (each->match.measured && match_open_axes(&each->match, point))
            return fit_each(arguments, data, origins, &each->match, point, error);
    return fit_tests(arguments, *data, origins, point, NULL, error);
}

static bool run(Arguments *arguments, Error *error) {
    Arena *arena = &arguments->arena;
    Origin *origins = ARENA_NEW(arena, Origin, MOST_TESTS + 1);
    Data data = {.arena = arena, .tests = ARENA_NEW(arena, Test, MOST_TESTS + 1)};
    bool succeeded = open_tests(arguments, &data, origins, error) &&
                     open_matches(arguments, &data, origins, error) &&
                     fit_points(arguments, &data, origins, error);
    for (int t = 0; t <= MOST_TESTS; t++) {
        if (data.tests[t].sweep)
            stored_close(data.tests[t].sweep);
        if (origins[t].match.measured)
            stored_close(&origins[t].measured);
        experiment_free(&origins[t].experiment);
    }
    return succeeded;
}

const Command COMMAND_FIT = {
    .name = "fit",
    .operands = "EXPERIMENT.yaml MEASURED.csv... [EXPERIMENT.yaml MEASURED.csv...]...",
    .summary =
        "Find the parameters at which experiments, or finished sweeps, give what was measured.",
    .example = "rollsweep fit experiments/stop_distances.yaml data/synthetic/stop_distances.csv",
    .least_operands = 2,
    .most_operands = ANY_NUMBER,
    .options =
        {
            {"output", 'o', "OUT.h5", "write a results file of the fitted worlds, with the data"},
            {"predict", 0, "EXPERIMENT.yaml", "give its results over all the values that fit"},
            {"match", 0, "LIST", "take these results of a MEASURED.h5 in place of a table"},
            {"at", 0, "KEY=VALUE", "of that sweep, only the worlds with this value; repeatable"},
            {"json", 0, NULL, "print JSON, in SI, and draw no figure unless --figure is given"},
            {"figure", 0, "FIGURE", "a PNG, SVG or PDF; by default OUT-fit.png, or in results/"},
            {"no-plot", 0, NULL, "draw no figure"},
            THREADS_OPTION,
            SET_OPTION,
            {"time", 0, "COLUMN", "of a path: the column of times, by name or by number from 1"},
            {"position", 0, "COLUMNS", "of a path: one to three columns of position, such as x,y"},
            {"time-unit", 0, "UNIT", "of a path: such as ms, or 33.37ms for frames"},
            {"length-unit", 0, "UNIT", "of a path: such as cm, or 0.42mm for pixels"},
            {"from", 0, "T", "of a path: leave out the rows before this time"},
            {"to", 0, "T", "of a path: leave out the rows after this time"},
            {"force", 0, NULL, "replace files that exist"},
        },
    .run = run,
};
