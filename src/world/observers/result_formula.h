/* A formula of one world's results and parameters. */
#pragma once

#include "world/scene/setup.h"

/* In the amount, the result at `positions[i]` has the id FIRST_RESULT_ID + i. */
enum { FIRST_RESULT_ID = MOST_PARAMETERS, FORMULA_ID_COUNT = FIRST_RESULT_ID + MOST_FORMULA_NAMES };

typedef struct {
    Amount amount;
    int result_count;
    int positions[MOST_FORMULA_NAMES]; /* in what a world measures */
} ResultFormula;

/* NaN in place of a value that is not finite. */
double result_formula_at(const ResultFormula *formula, const Setup *setup, const double *measured);
