/* Worlds of one case at many values of the unknowns, and surfaces through their results. A place
 * gives each unknown as a share of the way between its bounds. */
#pragma once

#include "fit/logbook.h"
#include "fit/model.h"
#include "stats/basin.h"

enum { MOST_SWEPT_WORLDS = 200000 };

typedef struct {
    double place[MOST_UNKNOWNS];
    double seed;
    double *results; /* as the test stores them; NaN where one cannot be trusted */
} Visit;

typedef struct {
    const Data *data;
    const Case *conditions;
    double lows[MOST_UNKNOWNS], highs[MOST_UNKNOWNS]; /* of the places that its surfaces span */
    int count, done;
    Visit *visits;
    const char *failure; /* why a world had no results, if that is known */
} Sample;

Sample sample_begin(const Data *data, const Case *conditions);

/* Whether the user has fixed the packing of its grains. */
bool sample_has_one_seed(const Sample *sample);

/* With a seed of its own, unless there is only one. */
Visit *sample_plan(Sample *sample, const double *place);

/* Spreads so many over a basin, from its middle to its ends. */
void sample_plan_over(Sample *sample, const Basin *basin, int count);

/* Runs all that are planned, of all the samples together. It fails only if it is interrupted. */
bool samples_run(Predictor *model, Sample *samples, int count);

/* Takes the worlds of its conditions from its test's sweep. */
bool sample_read(Sample *sample, Error *error);

/* NULL if too few worlds have that result. */
const Response *sample_surface(const Sample *sample, int result);

/* Of the share of worlds that lack that result; NULL if none does. */
const Response *sample_blanks(const Sample *sample, int result);

Expectation sample_expect(const Sample *sample, const Response *surface, const double *place);

/* NaN if the world failed, or was cut off in motion, which tells only of its duration. With
 * `counts_jams`, the rate of a region that jammed is 0. */
double trusted_result(const Schema *schema, Status status, const double *measured, int result,
                      bool may_be_cut, bool counts_jams);
