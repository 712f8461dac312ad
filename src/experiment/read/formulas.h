/* Numbers that may be formulas of the parameters and variables. */
#pragma once

#include "experiment/experiment.h"

/* Finds which of the declared variables are formulas, and which show a dimension. */
bool type_variables(Experiment *experiment, Error *error);

/* Whether it is a formula that names a parameter or a variable. */
bool names_something(const Experiment *experiment, const Node *node);

/* A number or a formula that fits `role`. A variable that stands alone takes on its dimension and
 * bounds. Each does nothing if `node` is NULL. */
bool read_amount(Experiment *experiment, const Node *node, const Parameter *role, Amount *amount,
                 Error *error);

/* Reads a length whose bare numbers are in a unit of so many metres. */
bool read_scaled_amount(Experiment *experiment, const Node *node, const Parameter *role,
                        double unit, Amount *amount, Error *error);

/* Of any dimension, and it may have no value. */
bool read_condition(Experiment *experiment, const Node *node, const char *what, Amount *amount,
                    Error *error);

/* A formula of the parameters and of what a world measures, once the schema has those columns.
 * Parsing gives NULL on a failure. */
const Formula *parse_result_formula(Experiment *experiment, const Node *node, const char *what,
                                    Error *error);
bool bind_result_formula(Experiment *experiment, const Formula *formula, ResultFormula *read,
                         Found *found, Error *error);

/* Makes links of the variables that are formulas, once all their uses have been read. */
bool link_variables(Experiment *experiment, Error *error);

/* A copy of a list, a range or one value, with numbers in place of its formulas. They may name only
 * what is the same in every world, and so must be read after all that is. NULL on a failure. */
const Node *work_out(Experiment *experiment, const Node *node, const Parameter *role, Error *error);

/* YAML cuts `max(a, b)` at its comma inside [ ] or { }. */
bool check_formulas_are_whole(const Node *root, Error *error);
