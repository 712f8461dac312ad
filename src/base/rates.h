/* How a formula of time changes, exactly, by the rules of differentiation. */
#pragma once

#include "base/amount.h"

#include <stdint.h>

typedef struct {
    double value, rate, acceleration;
    double frequency; /* in rad/s, of the quickest sine or exponential in it */
    uint64_t piece;   /* it is smooth for as long as this stays the same */
} Rates;

/* Of what amount_in_world() gives. */
Rates rates_at(Amount amount, double time);
