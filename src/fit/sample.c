#include "fit/sample.h"

#include "store/read.h"
#include "study/trial.h"

#include <stdlib.h>
#include <string.h>

_Static_assert((int)MOST_UNKNOWNS == (int)MOST_RESPONSE_DIMENSIONS, "a place has every unknown");

/* Far above those that people type, which are kept for the worlds that confirm an answer. */
enum { FIRST_SEED = 1000001 };

/* A table's value is one of a sweep's if they differ by less than this share. */
static const double SAME_CONDITION = 1e-6;

Sample sample_begin(const Data *data, const Case *conditions) {
    Sample sample = {.data = data, .conditions = conditions};
    for (int j = 0; j < data->unknowns.count; j++)
        sample.highs[j] = 1;
    return sample;
}

static const Test *test_of(const Sample *sample) {
    return sample->conditions->test;
}

bool sample_has_one_seed(const Sample *sample) {
    const Test *test = test_of(sample);
    return test_is_chaotic(test) && !test_has_condition(test, PARAMETER_seed) &&
           !experiment_axis(test->experiment, PARAMETER_seed) &&
           (test->sweep || test->experiment->is_given[PARAMETER_seed]);
}

Visit *sample_plan(Sample *sample, const double *place) {
    Arena *arena = sample->data->arena;
    const Test *test = test_of(sample);
    bool keeps_seed = sample_has_one_seed(sample) || test_has_condition(test, PARAMETER_seed);
    Visit visit = {.seed = keeps_seed ? sample->conditions->setup.seed : FIRST_SEED + sample->count,
                   .results =
                       ARENA_NEW(arena, double, (size_t)test->experiment->schema.results.count)};
    memcpy(visit.place, place, (size_t)sample->data->unknowns.count * sizeof *place);
    return ARENA_PUSH(arena, sample->visits, sample->count, visit);
}

/* Each is the spot that is farthest from those before it. */
void sample_plan_over(Sample *sample, const Basin *basin, int count) {
    Arena arena = {0};
    double *gaps = ARENA_NEW(&arena, double, (size_t)basin->count);
    const double *next = basin->middle.place;
    for (int n = 0; n < count; n++) {
        const double *last = sample_plan(sample, next)->place;
        double widest = -1;
        for (int i = 0; i < basin->count; i++) {
            double gap = 0;
            for (int j = 0; j < basin->dimensions; j++)
                if (test_of(sample)->ids[j] != NO_PARAMETER && basin->highs[j] > basin->lows[j])
                    gap += pow((basin->spots[i].place[j] - last[j]) /
                                   (basin->highs[j] - basin->lows[j]),
                               2);
            gaps[i] = n == 0 ? gap : fmin(gaps[i], gap);
            next = gaps[i] > widest ? basin->spots[i].place : next;
            widest = fmax(widest, gaps[i]);
        }
    }
    arena_free(&arena);
}

/* Whether this is the rate of a region over which the grains jammed. */
static bool is_jammed_rate(const Schema *schema, const double *measured, int position) {
    const char *name = schema->measured[position].name;
    if (schema->measured[position].dimension != MASS_FLOW)
        return false;
    size_t stem = strlen(name) - strlen("rate");
    for (int i = 0; i < schema->measured_count; i++)
        if (schema->measured[i].flags && strncmp(schema->measured[i].name, name, stem) == 0 &&
            strcmp(schema->measured[i].name + stem, "flow") == 0)
            return measured[i] == FLOW_JAMMED;
    return false;
}

double trusted_result(const Schema *schema, Status status, const double *measured, int result,
                      bool may_be_cut, bool counts_jams) {
    int position = schema->sources[result];
    /* Another engine does not tell why a world moves. */
    bool is_cut_off = schema->is_foreign
                          ? status == STATUS_MOVING && schema->measured[position].needs_rest
                          : schema_is_cut_off(schema, measured, position);
    if (!status_has_results(status) || (may_be_cut && is_cut_off))
        return NAN;
    return counts_jams && is_jammed_rate(schema, measured, position) ? 0 : measured[position];
}

/* A table notes a jam as a rate of 0, so the worlds that are fitted to it do the same. A prediction
 * is of the worlds that flow, and counts the others. */
static void keep_trusted(const Sample *sample, Status status, const double *measured,
                         double *results) {
    const Test *test = test_of(sample);
    const Schema *schema = &test->experiment->schema;
    for (int i = 0; i < schema->results.count; i++)
        results[i] = trusted_result(schema, status, measured, i,
                                    !test_has_condition(test, PARAMETER_duration),
                                    test != sample->data->predicted);
}

typedef struct {
    Sample *sample;
    Visit *visit;
    int64_t entry; /* in the logbook */
    char *failure; /* on the heap, as threads share no arena */
} Errand;

typedef struct {
    const Predictor *model;
    Errand *errands;
} Errands;

static bool run_errand(void *context, Worker *worker, int64_t index) {
    const Errands *all = context;
    Errand *errand = &all->errands[index];
    const Data *data = errand->sample->data;
    const Test *test = test_of(errand->sample);
    const Schema *schema = &test->experiment->schema;
    double values[MOST_UNKNOWNS];
    for (int j = 0; j < data->unknowns.count; j++)
        values[j] = unknown_at(&data->unknowns, j, errand->visit->place[j]);
    Setup setup = data_setup(data, errand->sample->conditions, values);
    setup.seed = test_is_chaotic(test) ? errand->visit->seed : setup.seed;
    experiment_complete(test->experiment, &setup);

    double *measured = ARENA_NEW(&worker->arena, double, (size_t)schema->measured_count);
    Trial trial = test_run(data, test, &setup, worker, measured);
    if (trial.status == STATUS_NOT_RUN)
        return true;
    errand->failure = trial.failure ? strdup(trial.failure) : NULL;
    keep_trusted(errand->sample, trial.failure ? STATUS_UNRESOLVED : trial.status, measured,
                 errand->visit->results);
    logbook_write(all->model->logbook, errand->entry, errand->visit->results,
                  schema->results.count);
    worker_advance(worker, 1);
    return true;
}

bool samples_run(Predictor *model, Sample *samples, int count) {
    Arena arena = {0};
    Errands all = {.model = model};
    int errand_count = 0;
    for (Sample *sample = samples; sample < samples + count; sample++) {
        for (; sample->done < sample->count; sample->done++) {
            Errand errand = {sample, &sample->visits[sample->done], logbook_next(model->logbook),
                             NULL};
            if (logbook_read(model->logbook, errand.entry, errand.visit->results,
                             test_of(sample)->experiment->schema.results.count))
                model->world_count++, model->resumed_count++;
            else
                (void)ARENA_PUSH(&arena, all.errands, errand_count, errand);
        }
    }
    Batch batch = {.count = errand_count, .task = run_errand, .context = &all};
    bool succeeded = batch_run(&batch, &model->control, "rollsweep fit", model->error);
    for (int i = 0; i < errand_count; i++) {
        Errand *errand = &all.errands[i];
        if (errand->failure)
            errand->sample->failure = arena_format(model->data->arena, "%s", errand->failure);
        free(errand->failure);
    }
    model->world_count += errand_count;
    arena_free(&arena);
    return succeeded;
}

static bool has_conditions(const Sample *sample, const Setup *setup) {
    const Test *test = test_of(sample);
    for (const ParameterId *id = test->conditions; id < test->conditions + test->condition_count;
         id++) {
        double wanted = sample->conditions->setup.values[*id];
        if (!(fabs(setup->values[*id] - wanted) <= SAME_CONDITION * fabs(wanted)))
            return false;
    }
    return true;
}

/* False if a value is beyond the reach of a place, as 0 is for bounds that go by ratio. */
static bool find_place(const Sample *sample, const Setup *setup, double *place) {
    bool is_finite = true;
    for (int j = 0; j < sample->data->unknowns.count; j++) {
        ParameterId id = test_of(sample)->ids[j];
        place[j] =
            id == NO_PARAMETER ? 0 : unknown_share(&sample->data->unknowns, j, setup->values[id]);
        is_finite &= isfinite(place[j]);
    }
    return is_finite;
}

bool sample_read(Sample *sample, Error *error) {
    const Test *test = test_of(sample);
    const Schema *schema = &test->experiment->schema;
    double *measured = ARENA_NEW(sample->data->arena, double, (size_t)schema->measured_count);
    for (int64_t world = 0; world < test->experiment->world_count; world++) {
        Setup setup = experiment_setup(test->experiment, world);
        double place[MOST_UNKNOWNS];
        const double *stored;
        if (!has_conditions(sample, &setup) || !find_place(sample, &setup, place))
            continue;
        if (!stored_read(test->sweep, world, &stored, error))
            return false;
        for (int i = 0; i < schema->results.count; i++)
            measured[schema->sources[i]] = stored[i];
        keep_trusted(sample, (Status)stored[schema->status], measured,
                     sample_plan(sample, place)->results);
        for (int j = 0; j < sample->data->unknowns.count; j++) {
            sample->lows[j] = fmin(sample->lows[j], place[j]);
            sample->highs[j] = fmax(sample->highs[j], place[j]);
        }
    }
    sample->done = sample->count;
    return sample->count > 0 ||
           refuse(error, sample->data->items[sample->conditions->data[0]].place,
                  "%s has no world with the conditions of this row", test->path);
}

/* In the unit cube of the unknowns that its test has. Returns their number. */
static int own_place(const Sample *sample, const double *place, double *own) {
    int count = 0;
    for (int j = 0; j < sample->data->unknowns.count; j++) {
        double width = sample->highs[j] - sample->lows[j];
        if (test_of(sample)->ids[j] != NO_PARAMETER)
            own[count++] = width > 0 ? (place[j] - sample->lows[j]) / width : 0.5;
    }
    return count;
}

static const Response *surface_of(const Sample *sample, int result, bool is_of_blanks) {
    Arena arena = {0};
    double *places = ARENA_NEW(&arena, double, (size_t)sample->count *MOST_UNKNOWNS);
    double *values = ARENA_NEW(&arena, double, (size_t)sample->count);
    int dimensions = 0, blanks = 0;
    for (int i = 0; i < sample->count; i++) {
        const Visit *visit = &sample->visits[i];
        dimensions = own_place(sample, visit->place, &places[(size_t)i * (size_t)dimensions]);
        bool is_blank = !isfinite(visit->results[result]);
        values[i] = is_of_blanks ? is_blank : visit->results[result];
        blanks += is_blank;
    }
    const Response *surface =
        is_of_blanks && blanks == 0
            ? NULL
            : response_fit(sample->data->arena, dimensions, sample->count, places, values);
    arena_free(&arena);
    return surface;
}

const Response *sample_surface(const Sample *sample, int result) {
    return surface_of(sample, result, false);
}

const Response *sample_blanks(const Sample *sample, int result) {
    return surface_of(sample, result, true);
}

Expectation sample_expect(const Sample *sample, const Response *surface, const double *place) {
    double own[MOST_UNKNOWNS];
    own_place(sample, place, own);
    return response_at(surface, own);
}
