#include "world/observers/result_formula.h"

#include <string.h>

double result_formula_at(const ResultFormula *formula, const Setup *setup, const double *measured) {
    double values[FORMULA_ID_COUNT];
    memcpy(values, setup->values, sizeof setup->values);
    for (int i = 0; i < formula->result_count; i++)
        values[FIRST_RESULT_ID + i] = measured[formula->positions[i]];
    double value = amount_at(formula->amount, values);
    return isfinite(value) ? value : NAN;
}
