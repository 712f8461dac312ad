/* Arithmetic and conditions as users type them. This is only its grammar; amount.h gives it a
 * meaning. */
#pragma once

#include "base/units.h"

enum { LONGEST_FORMULA = 1000, DEEPEST_FORMULA = 32, MOST_FORMULA_NAMES = 64 };

// clang-format off
typedef enum {
    OP_SQRT, OP_CBRT, OP_SIN, OP_COS, OP_TAN, OP_ASIN, OP_ACOS, OP_ATAN, OP_EXP, OP_LN, OP_ABS,
    OP_ROUND, OP_MIN, OP_MAX, OP_IF,
    OP_NEGATE, OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_DIVIDE, OP_POWER,
    OP_AT_MOST, OP_AT_LEAST, OP_LESS, OP_MORE, OP_EQUAL, OP_UNEQUAL, OP_AND, OP_OR, OP_NOT,
    OP_NUMBER, OP_NAME
} Operation;
// clang-format on

/* Of any operation on operands: a function's name, a sign or a word. */
const char *operation_name(Operation operation);

/* Whether it gives true or false, which are 1 and 0. */
static inline bool operation_is_test(Operation operation) {
    return operation >= OP_AT_MOST && operation <= OP_NOT;
}

typedef struct Term {
    Operation operation;
    const struct Term *operands[3];
    double number;
    Dimension unit;     /* of a number; DIMENSION_COUNT if it is bare */
    bool is_in_radians; /* it was typed so */
    int name;           /* its position among the names */
} Term;

typedef struct {
    const char *text, *what; /* `what` names the value in messages */
    Place place;
    const Term *root;
    int name_count;
    const char **names; /* pi is one, since a variable may hide it */
} Formula;

/* NULL if it cannot be read. `text` and `what` must outlive it. */
const Formula *formula_parse(Arena *arena, const char *text, const char *what, Place place,
                             Error *error);

/* A copy in which a word that is compared with a flag, as in `status == stopped`, is its number.
 * `flags` has the words for each of the formula's names, or NULL. NULL if a word is unknown. */
const Formula *formula_with_flags(Arena *arena, const Formula *formula, NameAt *const *flags,
                                  Error *error);

/* As refuse(), after "what: 'text' ". */
#define refuse_formula(error, formula, cause, ...)                                                 \
    refuse(error, (formula)->place, "%s: '%.80s' " cause, (formula)->what, (formula)->text,        \
           ##__VA_ARGS__)
