/* Arithmetic in a figure's `x`, `y` and `color`. */
#pragma once

#include "experiment/read/figure_frame.h"

/* Whether it is more than one name. */
bool is_arithmetic(const Node *node);

/* These columns, and then the parameters in the results file. A choice is like a flag. */
ResultColumns with_parameters(Experiment *experiment, ResultColumns columns, bool has_choices);

/* It can name any parameter or variable, and any of `columns`, which come first. */
FigureFormula *read_figure_formula(const Node *node, const char *key, Experiment *experiment,
                                   ResultColumns columns, Error *error);

/* The axes that it changes along, through the parameters that it names. */
AxisSet figure_formula_axes(const Experiment *experiment, const FigureFormula *formula);

Shown shown_formula(const FigureFormula *formula);
