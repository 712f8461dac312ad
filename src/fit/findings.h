/* What must be said of a fit, before its numbers are trusted. */
#pragma once

#include "fit/fit.h"

#define SAY(fit, kind, unknowns, ...)                                                              \
    (void)ARENA_PUSH(                                                                              \
        (fit)->data->arena, (fit)->findings, (fit)->finding_count,                                 \
        ((FitFinding){kind, arena_format((fit)->data->arena, __VA_ARGS__), unknowns}))

/* Also decides which unknowns have an answer. */
void findings_make(Fit *fit);

/* The other unknown that is most correlated with this one. */
int findings_partner(const Fit *fit, int j);
