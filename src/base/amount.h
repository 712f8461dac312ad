/* An amount is a number, or a formula of values that differ from world to world. Its dimensions
 * are checked once, as it is made. */
#pragma once

#include "base/formula.h"
#include "base/numbers.h"

/* Only amount.c looks inside. All zeros is the number 0. */
typedef struct {
    double private_number;
    const struct Expression *private_expression;
} Amount;

/* The id of `time`, which is none of the values and no source. */
enum { TIME_ID = 1 << 30 };

/* What a name in a formula stands for: one of the values, the time, or with an `id` of -1, pi. */
typedef struct {
    int id;
    Powers powers;
    bool is_share, has_pi; /* as a plain number: it is typed in per cent, or with pi */
    bool is_truth;
} Binding;

/* What is asked of an amount. */
typedef struct {
    Dimension dimension; /* DIMENSION_COUNT: any */
    double bare_length;  /* the metres in a bare number that stands for a length; 0 means 1 */
    bool is_rounded;
    bool is_bounded; /* it must then be finite too */
    double least, most;
} Demand;

/* The dimension that a formula turned out to have. */
typedef struct {
    Powers powers;
    bool is_bare; /* it has no unit, so it can stand for any dimension */
    bool is_truth;
} Found;

Amount amount_of(double number);

/* Of any operation on one or two operands. */
double operation_value(Operation operation, double a, double b);

/* There is one binding for each of the formula's names. `found` may be NULL. */
bool amount_bind(Arena *arena, const Formula *formula, const Binding *bindings, Demand demand,
                 Amount *amount, Found *found, Error *error);

/* As quantity_parse(), for a number or for arithmetic that names nothing but pi. */
bool amount_parse_fixed(const char *text, Demand demand, const char *what, Place place,
                        double *value, Error *error);

bool amount_varies(Amount amount);

/* NaN if it varies. */
double amount_number(Amount amount);

static inline bool amount_is_zero(Amount amount) {
    return amount_number(amount) == 0;
}

/* The ids that it names, ending with -1. */
const int *amount_sources(Amount amount);
bool amount_names(Amount amount, int id);

/* The id, if it is one name or its negative; otherwise -1. */
int amount_alias(Amount amount, double *sign);

/* Of one that varies. In its tree, names are ids, and every number is in SI units or degrees. */
const Formula *amount_formula(Amount amount);
const Term *amount_tree(Amount amount);

/* It keeps within its bounds, so that any world can be built. Only amount_check() says whether it
 * had to be held there. */
double amount_at(Amount amount, const double *values);
bool amount_check(Amount amount, const double *values, Error *error);

/* ---- Formulas of time. amount_at() and amount_check() see them at the time 0. */

bool amount_follows_time(Amount amount);

/* With these values put in, so that it is a number, or names nothing but the time. */
Amount amount_in_world(Amount amount, const double *values, Arena *arena);

/* Of what that gives. It is not held within any bounds, and need not be finite. */
double amount_at_time(Amount amount, double time);
double term_at_time(const Term *term, double time); /* of a part of its tree */

/* What it stays within, if each value stays within its own range. This may be too wide. */
Range amount_range(Amount amount, const Range *ranges);
