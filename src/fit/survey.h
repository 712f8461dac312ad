/* The fit of results that are chaotic, or that a sweep has already. No two nearby worlds give a
 * slope, so each measured result gets a surface through many, and those are fitted instead. */
#pragma once

#include "fit/fit.h"
#include "fit/sample.h"

/* The rise of the misfit that bounds the 95 % interval of any one thing. */
#define RISE_OF_INTERVAL 3.841458820694124

/* A right model is called wrong this often, by each test. */
#define SURVEY_SIGNIFICANCE 1e-3

/* The rows that measure one result under the same conditions, and the values that they allow. */
typedef struct {
    const Sample *sample;
    int quantity, row_count;
    double mean;
    double given, seen; /* the variance of that: by the given errors, and by the rows' scatter */
    const Response *surface, *blanks;
    double confirmed; /* the mean of fresh worlds at the answer; NaN if there are none */
    int confirmed_count;
    bool is_contradicted; /* they are farther from the surface than chance explains */
} Band;

typedef struct Survey {
    int band_count, sample_count;
    Band *bands;
    Sample *samples; /* one for each case */
    Basin intervals; /* its ends are those of each unknown's 95 % interval */
    Basin region;    /* that holds all the unknowns together, 95 times in 100 */
    double rise;     /* of the misfit, at the edge of that */
} Survey;

bool survey_fit(Fit *fit, Error *error);

/* The model less the measurement, over the standard error of both. */
double band_miss(const Band *band, const double *place);

double survey_misfit(const Survey *survey, const double *place);

/* Its result, with its test and its conditions where there are several. */
const char *band_name(const Band *band);
