/* Findings about the statistics that an experiment asks for by name. */
#pragma once

#include "store/findings.h"
#include "store/statistics.h"

/* The series of a study of the timestep, by what came of them. The seeds of one count once. */
typedef struct {
    const Experiment *experiment;
    int64_t total;
    int64_t met;         /* a swept timestep is within the tolerance */
    int64_t by_finest;   /* no order could be fitted */
    int64_t unconfirmed; /* of those, no other timestep agrees with the finest */
    int64_t blank;       /* there is nothing to compare with */
} SeriesTally;

typedef enum {
    SERIES_REPEATED, /* the row of another seed, which was not counted */
    SERIES_EXTRAPOLATED,
    SERIES_BY_FINEST,
    SERIES_UNCONFIRMED,
    SERIES_BLANK
} SeriesBasis;

SeriesBasis series_tally_add(SeriesTally *tally, int64_t series,
                             const double fields[CONVERGENCE_FIELDS]);

/* A sweep gets some statistics unasked, and those are only offered by `show`. */
bool statistic_is_asked_for(const Experiment *experiment, const char *statistic);

/* The axes that change among the worlds of the power law, but are no factor of it. */
Phrase power_law_left_out(const Experiment *experiment);

/* Every sweep stores a law. People see it only if they asked for it, or if it fits. */
bool power_law_is_shown(const Experiment *experiment, const Plane *law);

void findings_of_statistics(Findings *findings, const Statistics *statistics,
                            const SeriesTally *series);
