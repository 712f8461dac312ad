#include "base/rates.h"

static const uint64_t PIECE_MIXER = 0x100000001b3;

static void note_choice(Rates *rates, uint64_t choice) {
    rates->piece = (rates->piece ^ choice) * PIECE_MIXER + 1;
}

static bool is_still(const Rates *rates) {
    return rates->rate == 0 && rates->acceleration == 0;
}

/* For a function of `inner` that has these two derivatives. */
static void chain(Rates *whole, const Rates *inner, double first, double second) {
    if (is_still(inner))
        return;
    whole->rate += first * inner->rate;
    whole->acceleration += first * inner->acceleration + second * inner->rate * inner->rate;
}

static void chain_power(Rates *whole, const Rates *a, const Rates *b) {
    double base = a->value, power = b->value;
    note_choice(whole, base < 0);
    if (is_still(b)) {
        chain(whole, a, power == 0 ? 0 : power * pow(base, power - 1),
              power == 0 || power == 1 ? 0 : power * (power - 1) * pow(base, power - 2));
        return;
    }
    double growth = a->rate / base;
    Rates exponent = {.rate = b->rate * log(base) + power * growth,
                      .acceleration = b->acceleration * log(base) + 2 * b->rate * growth +
                                      power * (a->acceleration / base - growth * growth)};
    chain(whole, &exponent, whole->value, whole->value);
}

static void chain_function(Rates *whole, Operation operation, const Rates *a) {
    double x = a->value, y = whole->value, degree = radians(1);
    switch (operation) {
    case OP_SIN:
    case OP_COS:
        chain(whole, a, degree * (operation == OP_SIN ? cos(radians(x)) : -sin(radians(x))),
              -degree * degree * y);
        whole->frequency = fmax(whole->frequency, degree * fabs(a->rate));
        break;
    case OP_TAN:
        note_choice(whole, cos(radians(x)) < 0);
        chain(whole, a, degree * (1 + y * y), 2 * degree * degree * y * (1 + y * y));
        break;
    case OP_ASIN:
    case OP_ACOS: {
        double slope = (operation == OP_ASIN ? 1 : -1) / (degree * sqrt(1 - x * x));
        note_choice(whole, signbit(a->rate) != 0); /* asin(sin()) turns back at a corner */
        chain(whole, a, slope, slope * x / (1 - x * x));
        break;
    }
    case OP_ATAN:
        chain(whole, a, 1 / (degree * (1 + x * x)), -2 * x / (degree * pow(1 + x * x, 2)));
        break;
    case OP_EXP:
        chain(whole, a, y, y);
        /* The far tail of a pulse is steep, but does nothing. */
        whole->frequency = fmax(whole->frequency, fabs(a->rate) * fmin(1, y));
        break;
    case OP_LN:
        note_choice(whole, x < 0);
        chain(whole, a, 1 / x, -1 / (x * x));
        break;
    default: {
        double power = operation == OP_SQRT ? 0.5 : 1.0 / 3, first = power / pow(y, 1 / power - 1);
        note_choice(whole, x < 0);
        chain(whole, a, first, (power - 1) * first / x);
    }
    }
}

static Rates rates_of(const Term *term, double time);

static Rates rates_of_choice(const Term *term, const Rates *test, double time) {
    bool holds = fabs(test->value) > 0;
    Rates chosen = rates_of(term->operands[holds ? 1 : 2], time);
    note_choice(&chosen, test->piece);
    note_choice(&chosen, holds);
    return chosen;
}

static Rates rates_of(const Term *term, double time) {
    Operation operation = term->operation;
    if (!term->operands[0])
        return operation == OP_NAME ? (Rates){time, .rate = 1} : (Rates){.value = term->number};
    Rates a = rates_of(term->operands[0], time);
    if (operation == OP_IF)
        return rates_of_choice(term, &a, time);
    Rates b = term->operands[1] ? rates_of(term->operands[1], time) : (Rates){0};
    Rates whole = {operation_value(operation, a.value, b.value),
                   .frequency = a.frequency > b.frequency ? a.frequency : b.frequency,
                   .piece = a.piece};
    note_choice(&whole, b.piece);
    switch (operation) {
    case OP_NEGATE:
        chain(&whole, &a, -1, 0);
        break;
    case OP_ADD:
    case OP_SUBTRACT:
        chain(&whole, &a, 1, 0);
        chain(&whole, &b, operation == OP_ADD ? 1 : -1, 0);
        break;
    case OP_MULTIPLY:
        chain(&whole, &a, b.value, 0);
        chain(&whole, &b, a.value, 0);
        whole.acceleration += 2 * a.rate * b.rate;
        break;
    case OP_DIVIDE:
        note_choice(&whole, b.value < 0);
        whole.rate = (a.rate - whole.value * b.rate) / b.value;
        whole.acceleration =
            (a.acceleration - 2 * whole.rate * b.rate - whole.value * b.acceleration) / b.value;
        break;
    case OP_POWER:
        chain_power(&whole, &a, &b);
        break;
    case OP_ABS: {
        bool is_negative = a.value < 0 || (a.value == 0 && a.rate < 0);
        note_choice(&whole, is_negative);
        chain(&whole, &a, is_negative ? -1 : 1, 0);
        break;
    }
    case OP_MIN:
    case OP_MAX: {
        /* Where the two cross, it is the one that takes over. */
        bool is_first = a.value == b.value ? (a.rate < b.rate) == (operation == OP_MIN)
                                           : whole.value == a.value;
        note_choice(&whole, is_first);
        chain(&whole, is_first ? &a : &b, 1, 0);
        break;
    }
    default:
        if (operation == OP_ROUND || operation_is_test(operation))
            note_choice(&whole, fabs(whole.value) < 1e18 ? (uint64_t)(int64_t)whole.value : 0);
        else
            chain_function(&whole, operation, &a);
    }
    return whole;
}

Rates rates_at(Amount amount, double time) {
    return amount_varies(amount) ? rates_of(amount_tree(amount), time)
                                 : (Rates){.value = amount_number(amount)};
}
