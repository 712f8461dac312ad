/* A formula of time that may jump, with what is known of it over the whole of a world. */
#pragma once

#include "base/amount.h"

typedef struct {
    Amount amount;      /* a number, or it names nothing but the time */
    double most;        /* of its size */
    double last;        /* its value at the end */
    double steady_from; /* it has that value from then on */
    double time_scale;  /* of its quickest change that is no jump; INFINITY if it has none */
    double fault_time;  /* when it is first too large or not a number; or INFINITY */
} Timeline;

/* `limit` is the most that its size may be. */
Timeline timeline_of(Amount amount, double duration, double limit);

/* The first instant up to `to` at which it may jump or bend sharply; or INFINITY. The two times
 * must be well within its time scale of each other. */
double timeline_next_switch(const Timeline *timeline, double from, double to);

/* So a step gets the right impulse from a pulse or a wave that is shorter than it. */
double timeline_mean(const Timeline *timeline, double from, double to);
