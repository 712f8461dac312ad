/* An angle is in degrees, but inside any other quantity it is in radians, as in an angular speed.
 * There it may also come and go, so that a speed over a radius is an angular speed. */
#include "base/amount.h"

#include <string.h>
#include <strings.h>

struct Expression {
    const Formula *formula;
    const Term *root; /* its names are ids, and it has no units */
    const int *sources;
    Demand demand;
};

typedef struct {
    const Term *term;
    Powers powers;
    bool is_bare;
    double pis;    /* the power of pi in it; NaN for a sum of which only a part has one */
    bool is_share; /* it has a per cent in it, so it is not bare */
    bool is_slope; /* it is a per cent, and nothing else */
    bool is_truth;
} Value;

typedef struct {
    Arena *arena;
    const Formula *formula;
    const Binding *bindings;
    Demand demand;
    Error *error;
} Binder;

/* A test of a value that is missing is neither true nor false, unless the other side decides it. */
static double test(Operation operation, double a, double b) {
    if (operation == OP_AND && (a == 0 || b == 0))
        return 0;
    if (operation == OP_OR && (fabs(a) > 0 || fabs(b) > 0))
        return 1;
    if (isnan(a) || isnan(b))
        return NAN;
    // clang-format off
    switch (operation) {
    case OP_AT_MOST: return a <= b;
    case OP_AT_LEAST: return a >= b;
    case OP_LESS: return a < b;
    case OP_MORE: return a > b;
    case OP_EQUAL: return a == b;
    case OP_UNEQUAL: return a != b;
    case OP_NOT: return a == 0;
    default: return operation == OP_AND;
    }
    // clang-format on
}

double operation_value(Operation operation, double a, double b) {
    // clang-format off
    switch (operation) {
    case OP_SQRT: return sqrt(a);
    case OP_CBRT: return cbrt(a);
    case OP_SIN: return sin(radians(a));
    case OP_COS: return cos(radians(a));
    case OP_TAN: return tan(radians(a));
    case OP_ASIN: return asin(a) / radians(1);
    case OP_ACOS: return acos(a) / radians(1);
    case OP_ATAN: return atan(a) / radians(1);
    case OP_EXP: return exp(a);
    case OP_LN: return log(a);
    case OP_ABS: return fabs(a);
    case OP_ROUND: return round(a);
    case OP_MIN: return a < b || isnan(a) ? a : b;
    case OP_MAX: return a > b || isnan(a) ? a : b;
    case OP_NEGATE: return 0.0 - a;
    case OP_ADD: return a + b;
    case OP_SUBTRACT: return a - b;
    case OP_MULTIPLY: return a * b;
    case OP_DIVIDE: return a / b;
    case OP_POWER: return pow(a, b);
    default: return test(operation, a, b);
    }
    // clang-format on
}

static double evaluate(const Term *term, const double *values, double time) {
    if (term->operation == OP_NAME)
        return term->name == TIME_ID ? time : values ? values[term->name] : NAN;
    if (!term->operands[0])
        return term->number;
    double a = evaluate(term->operands[0], values, time);
    if (term->operation == OP_IF)
        return evaluate(term->operands[isnan(a) || a == 0 ? 2 : 1], values, time);
    return operation_value(term->operation, a,
                           term->operands[1] ? evaluate(term->operands[1], values, time) : 0);
}

/* What names nothing is worked out at once. */
static const Term *make(const Binder *binder, Term term) {
    bool is_fixed = term.operation != OP_NAME;
    for (int i = 0; i < COUNT_OF(term.operands); i++)
        is_fixed = is_fixed && (!term.operands[i] || term.operands[i]->operation == OP_NUMBER);
    if (is_fixed)
        term = (Term){.operation = OP_NUMBER, .number = evaluate(&term, NULL, 0)};
    return memcpy(ARENA_NEW(binder->arena, Term, 1), &term, sizeof term);
}

static void scale(const Binder *binder, Value *value, double factor) {
    const Term *by = make(binder, (Term){.operation = OP_NUMBER, .number = factor});
    value->term = make(binder, (Term){.operation = OP_MULTIPLY, .operands = {value->term, by}});
}

static bool is_a(Powers powers, Dimension dimension) {
    return powers_dimension(powers) == dimension;
}

static bool is_zero(const Value *value) {
    return value->term->operation == OP_NUMBER && value->term->number == 0;
}

/* As in 2 * pi * frequency * time, where the units cancel and pi says that it is in radians. */
static bool is_phase(const Value *value) {
    return is_a(value->powers, DIMENSIONLESS) && value->pis == 1 && !value->is_share;
}

static bool names_time(const Term *term) {
    for (int i = 0; i < COUNT_OF(term->operands) && term->operands[i]; i++)
        if (names_time(term->operands[i]))
            return true;
    return term->operation == OP_NAME && term->name == TIME_ID;
}

static bool refuse_pi(const Binder *binder) {
    return refuse_formula(binder->error, binder->formula,
                          "converts an angle with pi, but angles and rpm convert themselves; give "
                          "each its unit, as in 0.1 rad or 30 deg");
}

typedef enum { CONVERTED, OF_ANOTHER_DIMENSION, REFUSED } Conversion;

static Conversion convert(const Binder *binder, Value *value, Powers to) {
    Powers difference = powers_product(value->powers, to, -1);
    bool is_angle = is_a(to, ANGLE), is_per_radian = difference.angle < 0 && to.angle == 0;
    difference.angle = is_angle || is_a(to, DIMENSIONLESS) ? difference.angle : 0;
    if (is_angle && value->is_slope)
        value->term = make(binder, (Term){.operation = OP_ATAN, .operands = {value->term}});
    else if (!value->is_bare && !(is_angle && is_phase(value)) && !is_a(difference, DIMENSIONLESS))
        return OF_ANOTHER_DIMENSION;
    if (is_per_radian && is_a(to, TIME) && value->pis != 1) {
        (void)refuse_formula(binder->error, binder->formula,
                             "divides by an angular speed; for the time of a turn, divide 360 deg");
        return REFUSED;
    }
    if (value->is_bare && is_angle && value->pis != 0 && value->pis != 1)
        return refuse_pi(binder) ? CONVERTED : REFUSED;
    if (is_angle && is_phase(value))
        scale(binder, value, 1 / radians(1));
    if (value->is_bare && binder->demand.bare_length > 0 && is_a(to, LENGTH))
        scale(binder, value, binder->demand.bare_length);
    *value = (Value){.term = value->term, .powers = to};
    return CONVERTED;
}

static bool expect(const Binder *binder, Value *value, Dimension dimension, const char *user) {
    Conversion outcome = convert(binder, value, dimension_powers(dimension));
    if (outcome != OF_ANOTHER_DIMENSION)
        return outcome == CONVERTED;
    return refuse_formula(binder->error, binder->formula, "gives %s %s, but that takes %s", user,
                          powers_text(value->powers).text, dimension_name(dimension));
}

/* For two that are added or compared. */
static bool match(const Binder *binder, Value *a, Value *b, Value *result) {
    if (a->is_bare && b->is_bare) {
        double pis = is_zero(a) ? b->pis : is_zero(b) || a->pis == b->pis ? a->pis : NAN;
        *result = (Value){.is_bare = true, .pis = pis};
        return true;
    }
    bool second_leads =
        a->is_bare || (a->is_slope && !b->is_bare) || (is_phase(a) && is_a(b->powers, ANGLE));
    bool are_phases =
        (is_phase(a) || is_zero(a)) && (is_phase(b) || is_zero(b)) && (is_phase(a) || is_phase(b));
    *result = (Value){.powers = second_leads ? b->powers : a->powers,
                      .pis = are_phases,
                      .is_share = a->is_share || b->is_share,
                      .is_slope = a->is_slope && b->is_slope};
    if (result->powers.angle < 0 && result->powers.time != 0)
        result->powers.angle = 0;
    Conversion outcome = convert(binder, a, result->powers);
    outcome = outcome == CONVERTED ? convert(binder, b, result->powers) : outcome;
    if (outcome != OF_ANOTHER_DIMENSION)
        return outcome == CONVERTED;
    return refuse_formula(binder->error, binder->formula, "mixes %s with %s",
                          powers_text(a->powers).text, powers_text(b->powers).text);
}

static bool is_per_cent_sign(const Value *value) {
    return value->is_slope && value->term->operation == OP_NUMBER && value->term->number == 0.01;
}

/* `factor` is what the result must be multiplied by. */
static bool multiply(const Binder *binder, Value *a, Value *b, double sign, Value *result,
                     double *factor) {
    bool is_angle[] = {is_a(a->powers, ANGLE), is_a(b->powers, ANGLE)};
    bool is_plain[] = {is_a(a->powers, DIMENSIONLESS), is_a(b->powers, DIMENSIONLESS)};
    bool are_plain = is_plain[0] && is_plain[1];
    *result = (Value){.powers = powers_product(a->powers, b->powers, sign),
                      .pis = a->pis + sign * b->pis,
                      .is_share = are_plain && (a->is_share || b->is_share),
                      .is_slope = are_plain && sign > 0 && !a->is_share && is_per_cent_sign(b)};
    result->is_bare = are_plain && (a->is_bare || b->is_bare) && !result->is_share;
    if (result->powers.angle > 0 &&
        (result->pis > 0 || (result->pis < 0 && (is_angle[0] || is_angle[1]))))
        return refuse_pi(binder);
    if (is_angle[0] && is_per_cent_sign(b))
        return refuse_formula(binder->error, binder->formula, "gives an angle a per cent sign");
    if (is_plain[1] || (is_plain[0] && sign > 0) || (is_angle[0] && is_angle[1] && sign < 0))
        return true;
    if (is_angle[0])
        scale(binder, a, radians(1));
    if (is_angle[1])
        scale(binder, b, radians(1));
    *factor = is_a(result->powers, ANGLE) ? 1 / radians(1) : 1;
    return true;
}

static bool raise_to(const Binder *binder, Value *base, double power, Value *result,
                     double *factor) {
    *result = *base;
    result->pis = base->pis == 0 ? 0 : base->pis * power;
    result->is_slope = false;
    if (is_a(base->powers, DIMENSIONLESS))
        return true;
    if (!(fabs(power) <= 100))
        return refuse_formula(binder->error, binder->formula,
                              "raises %s to a power that is no fixed number of a usual size",
                              powers_text(base->powers).text);
    result->powers = powers_product((Powers){0}, base->powers, power);
    if (is_a(base->powers, ANGLE))
        scale(binder, base, radians(1));
    *factor = is_a(result->powers, ANGLE) ? 1 / radians(1) : 1;
    return true;
}

static bool operate(const Binder *binder, Operation operation, Value *of, Value *result,
                    double *factor) {
    const char *name = operation_name(operation);
    switch (operation) {
    case OP_SQRT:
    case OP_CBRT:
        return raise_to(binder, of, operation == OP_SQRT ? 0.5 : 1.0 / 3, result, factor);
    case OP_POWER:
        return expect(binder, &of[1], DIMENSIONLESS, "^") &&
               raise_to(binder, of, of[1].term->operation == OP_NUMBER ? of[1].term->number : NAN,
                        result, factor);
    case OP_SIN:
    case OP_COS:
    case OP_TAN:
        if (names_time(of->term) && !is_a(of->powers, ANGLE) && !is_phase(of))
            return refuse_formula(binder->error, binder->formula,
                                  "must give %s an angle; write it as 2 * pi * 30 Hz * time, or as "
                                  "5 rad/s * time",
                                  name);
        return expect(binder, of, ANGLE, name);
    case OP_ASIN:
    case OP_ACOS:
    case OP_ATAN:
        result->powers = dimension_powers(ANGLE);
        return expect(binder, of, DIMENSIONLESS, name);
    case OP_EXP:
    case OP_LN:
    case OP_ROUND:
        result->is_bare = of->is_bare;
        return expect(binder, of, DIMENSIONLESS, name);
    case OP_ABS:
    case OP_NEGATE:
        *result = *of;
        return true;
    case OP_MULTIPLY:
    case OP_DIVIDE:
        return multiply(binder, of, of + 1, operation == OP_MULTIPLY ? 1 : -1, result, factor);
    case OP_IF:
        return match(binder, of + 1, of + 2, result);
    case OP_AND:
    case OP_OR:
    case OP_NOT:
        return expect(binder, of, DIMENSIONLESS, name) &&
               (operation == OP_NOT || expect(binder, of + 1, DIMENSIONLESS, name));
    default:
        return match(binder, of, of + 1, result);
    }
}

static Value bind_leaf(const Binder *binder, const Term *term) {
    if (term->operation == OP_NUMBER) {
        bool is_bare = term->unit == DIMENSION_COUNT;
        return (Value){.term = term,
                       .powers = dimension_powers(is_bare ? DIMENSIONLESS : term->unit),
                       .is_bare = is_bare,
                       .is_share = term->unit == DIMENSIONLESS,
                       .is_slope = term->unit == DIMENSIONLESS};
    }
    Binding binding = binder->bindings[term->name];
    if (binding.id < 0)
        return (Value){.term = make(binder, (Term){.operation = OP_NUMBER, .number = M_PI}),
                       .is_bare = true,
                       .pis = 1};
    bool is_plain = is_a(binding.powers, DIMENSIONLESS);
    return (Value){.term = make(binder, (Term){.operation = OP_NAME, .name = binding.id}),
                   .powers = binding.powers,
                   .is_bare = is_plain && binding.has_pi,
                   .pis = is_plain && binding.has_pi,
                   .is_share = is_plain && binding.is_share,
                   .is_truth = binding.is_truth};
}

static bool bind(const Binder *binder, const Term *term, Value *result) {
    if (!term->operands[0]) {
        *result = bind_leaf(binder, term);
        return true;
    }
    Value of[3] = {0};
    for (int i = 0; i < COUNT_OF(of) && term->operands[i]; i++)
        if (!bind(binder, term->operands[i], &of[i]))
            return false;
    bool is_product = term->operation == OP_MULTIPLY || term->operation == OP_DIVIDE;
    const Term *factor_term = is_product ? term->operands[1] : NULL;
    if (factor_term && factor_term->is_in_radians && of[0].is_bare && of[0].pis == 1) {
        /* In `pi rad` and `pi/4 rad`, the unit only says what pi has said. */
        scale(binder, &of[1], radians(1));
        of[1] = (Value){.term = of[1].term, .is_bare = true};
    }
    double factor = 1;
    *result = (Value){0};
    if (!operate(binder, term->operation, of, result, &factor))
        return false;
    result->term = make(binder, (Term){.operation = term->operation,
                                       .operands = {of[0].term, of[1].term, of[2].term}});
    if (factor != 1)
        scale(binder, result, factor);
    if (operation_is_test(term->operation))
        *result = (Value){.term = result->term};
    result->is_truth = operation_is_test(term->operation);
    if (term->operation == OP_IF && of[0].is_truth) {
        /* An undecided test leaves the choice undecided, where a missing number counts as 0. */
        scale(binder, of, 0);
        result->term =
            make(binder, (Term){.operation = OP_ADD, .operands = {result->term, of[0].term}});
    }
    return true;
}

Amount amount_of(double number) {
    return (Amount){.private_number = number};
}

static Amount expression_of(const Binder *binder, const Term *root) {
    struct Expression *expression = ARENA_NEW(binder->arena, struct Expression, 1);
    int *sources = ARENA_NEW(binder->arena, int, (size_t)binder->formula->name_count + 1);
    *expression = (struct Expression){binder->formula, root, sources, binder->demand};
    for (int i = 0; i < binder->formula->name_count; i++)
        if (binder->bindings[i].id >= 0 && binder->bindings[i].id != TIME_ID)
            *sources++ = binder->bindings[i].id;
    *sources = -1;
    return (Amount){NAN, expression};
}

bool amount_bind(Arena *arena, const Formula *formula, const Binding *bindings, Demand demand,
                 Amount *amount, Found *found, Error *error) {
    Binder binder = {arena, formula, bindings, demand, error};
    Value value;
    if (!bind(&binder, formula->root, &value))
        return false;
    if (found)
        *found = (Found){value.powers, value.is_bare, value.is_truth};
    Conversion outcome = demand.dimension == DIMENSION_COUNT
                             ? CONVERTED
                             : convert(&binder, &value, dimension_powers(demand.dimension));
    if (outcome == REFUSED)
        return false;
    if (outcome == OF_ANOTHER_DIMENSION)
        return refuse_formula(error, formula, "is %s, not %s", powers_text(value.powers).text,
                              dimension_name(demand.dimension));
    if (demand.is_rounded)
        value.term = make(&binder, (Term){.operation = OP_ROUND, .operands = {value.term}});
    if (value.term->operation != OP_NUMBER) {
        *amount = expression_of(&binder, value.term);
        return true;
    }
    if (!isfinite(value.term->number))
        return refuse_formula(error, formula, "is not a finite number");
    *amount = amount_of(round_to_15_digits(value.term->number) + 0.0);
    return true;
}

bool amount_parse_fixed(const char *text, Demand demand, const char *what, Place place,
                        double *value, Error *error) {
    double bare;
    if (demand.bare_length > 0 && demand.bare_length != 1 && number_parse(text, &bare)) {
        *value = round_to_15_digits(bare * demand.bare_length);
        return true;
    }
    if (text_is_quantity(text))
        return quantity_parse(text, demand.dimension, what, place, value, error);
    Arena arena = {0};
    Amount amount = {0};
    const Formula *formula = formula_parse(&arena, text, what, place, error);
    bool is_read = formula;
    for (int i = 0; is_read && i < formula->name_count; i++)
        is_read = strcasecmp(formula->names[i], "pi") == 0 ||
                  refuse_formula(error, formula, "is not a finite number%s",
                                 formula->root->operation == OP_NAME
                                     ? ""
                                     : ", and arithmetic cannot use names here");
    Binding *unbound = ARENA_NEW(&arena, Binding, is_read ? (size_t)formula->name_count + 1 : 1);
    for (int i = 0; is_read && i < formula->name_count; i++)
        unbound[i].id = -1;
    is_read = is_read && amount_bind(&arena, formula, unbound, demand, &amount, NULL, error);
    *value = is_read ? amount.private_number : *value;
    arena_free(&arena);
    return is_read;
}

bool amount_varies(Amount amount) {
    return amount.private_expression;
}

double amount_number(Amount amount) {
    return amount.private_number;
}

const int *amount_sources(Amount amount) {
    static const int none = -1;
    return amount.private_expression ? amount.private_expression->sources : &none;
}

bool amount_names(Amount amount, int id) {
    const int *source = amount_sources(amount);
    while (*source >= 0 && *source != id)
        source++;
    return *source >= 0;
}

int amount_alias(Amount amount, double *sign) {
    if (!amount.private_expression)
        return -1;
    const Term *term = amount.private_expression->root;
    term = term->operation == OP_ROUND && amount.private_expression->demand.is_rounded
               ? term->operands[0]
               : term;
    *sign = term->operation == OP_NEGATE ? -1 : 1;
    term = *sign < 0 ? term->operands[0] : term;
    return term->operation == OP_NAME && term->name != TIME_ID ? term->name : -1;
}

const Formula *amount_formula(Amount amount) {
    return amount.private_expression->formula;
}

const Term *amount_tree(Amount amount) {
    return amount.private_expression->root;
}

double amount_at(Amount amount, const double *values) {
    const struct Expression *expression = amount.private_expression;
    if (!expression)
        return amount.private_number;
    double value = evaluate(expression->root, values, 0);
    const Demand *demand = &expression->demand;
    return demand->is_bounded ? fmin(demand->most, fmax(demand->least, isfinite(value) ? value : 1))
                              : value;
}

bool amount_check(Amount amount, const double *values, Error *error) {
    const struct Expression *expression = amount.private_expression;
    if (!expression || !expression->demand.is_bounded)
        return true;
    const Demand *demand = &expression->demand;
    const Formula *formula = expression->formula;
    double value = evaluate(expression->root, values, 0);
    for (int i = 0, source = 0; isnan(value) && i < formula->name_count; i++)
        if (strcasecmp(formula->names[i], "pi") != 0 &&
            !(strcmp(formula->names[i], "time") == 0 && amount_follows_time(amount)) &&
            isnan(values[expression->sources[source++]]))
            return refuse_formula(error, formula, "needs %s, which has no value; give it one",
                                  formula->names[i]);
    if (!isfinite(value))
        return refuse_formula(error, formula, "is not a finite number");
    /* Rounding may take a difference such as 0.3 - 3 * 0.1 a hair beyond. */
    double held = amount_at(amount, values);
    if (fabs(value - held) <= (held == 0 ? 1e-15 : 1e-12 * fabs(held)))
        return true;
    Numeral shown = quantity_text(round_to_15_digits(value), demand->dimension);
    if (value <= 0 && demand->least > 0)
        return refuse_formula(error, formula, "is %s, but must be positive", shown.text);
    return refuse_formula(error, formula, "is %s, but must be at %s %s", shown.text,
                          value < held ? "least" : "most",
                          quantity_text(held, demand->dimension).text);
}

bool amount_follows_time(Amount amount) {
    return amount_varies(amount) && names_time(amount_tree(amount));
}

static const Term *with_values(const Binder *binder, const Term *term, const double *values) {
    if (!names_time(term))
        return make(binder, (Term){.operation = OP_NUMBER, .number = evaluate(term, values, 0)});
    Term copy = *term;
    for (int i = 0; i < COUNT_OF(copy.operands) && copy.operands[i]; i++)
        copy.operands[i] = with_values(binder, copy.operands[i], values);
    return make(binder, copy);
}

Amount amount_in_world(Amount amount, const double *values, Arena *arena) {
    if (!amount_follows_time(amount))
        return amount_of(amount_at(amount, values));
    struct Expression *expression = ARENA_NEW(arena, struct Expression, 1);
    *expression = *amount.private_expression;
    expression->root = with_values(&(Binder){.arena = arena}, expression->root, values);
    return (Amount){NAN, expression};
}

double term_at_time(const Term *term, double time) {
    return evaluate(term, NULL, time);
}

double amount_at_time(Amount amount, double time) {
    return amount_varies(amount) ? evaluate(amount_tree(amount), NULL, time)
                                 : amount.private_number;
}

static Range range_of_product(Range a, Range b) {
    const double corners[] = {a.least * b.least, a.least * b.most, a.most * b.least,
                              a.most * b.most};
    Range range = {INFINITY, -INFINITY};
    for (int i = 0; i < COUNT_OF(corners); i++) {
        double corner = isnan(corners[i]) ? 0 : corners[i]; /* nothing times an open end */
        range = (Range){fmin(range.least, corner), fmax(range.most, corner)};
    }
    return range;
}

static Range range_of(const Term *term, const Range *ranges) {
    Range of[3] = {{0}};
    for (int i = 0; i < COUNT_OF(of) && term->operands[i]; i++)
        of[i] = range_of(term->operands[i], ranges);
    Range a = of[0], b = of[1];
    // clang-format off
    switch (term->operation) {
    case OP_NUMBER: return (Range){term->number, term->number};
    case OP_NAME: return term->name == TIME_ID ? (Range){0, INFINITY} : ranges[term->name];
    case OP_SQRT: return (Range){sqrt(fmax(0, a.least)), sqrt(a.most)};
    case OP_EXP: return (Range){exp(a.least), exp(a.most)};
    case OP_ROUND: return (Range){round(a.least), round(a.most)};
    case OP_SIN: case OP_COS: return (Range){-1, 1};
    case OP_ABS: return (Range){fmax(0, fmax(a.least, -a.most)), fmax(a.most, -a.least)};
    case OP_MIN: return (Range){fmin(a.least, b.least), fmin(a.most, b.most)};
    case OP_MAX: return (Range){fmax(a.least, b.least), fmax(a.most, b.most)};
    case OP_IF: return (Range){fmin(b.least, of[2].least), fmax(b.most, of[2].most)};
    case OP_NEGATE: return (Range){-a.most, -a.least};
    case OP_ADD: return (Range){a.least + b.least, a.most + b.most};
    case OP_SUBTRACT: return (Range){a.least - b.most, a.most - b.least};
    case OP_MULTIPLY: return range_of_product(a, b);
    case OP_DIVIDE: return b.least >= 0 ? range_of_product(a, (Range){1 / b.most, 1 / b.least}) : ANY_VALUE;
    case OP_POWER: return a.least >= 0 || (b.least == 2 && b.most == 2) ? (Range){0, INFINITY} : ANY_VALUE;
    default: return operation_is_test(term->operation) ? (Range){0, 1} : ANY_VALUE;
    }
    // clang-format on
}

Range amount_range(Amount amount, const Range *ranges) {
    return amount_varies(amount) ? range_of(amount_tree(amount), ranges)
                                 : (Range){amount.private_number, amount.private_number};
}
