/* whole   = all {"or" all}
 * all     = test {"and" test}
 * test    = "not" test | sum {("<" | "<=" | ">" | ">=" | "==" | "!=") sum}
 * sum     = product {("+" | "-") product}
 * product = signed {("*" | "/") signed}
 * signed  = ("+" | "-") signed | operand ["^" signed]
 * operand = (number | "(" whole ")" | name) [unit ["^" digit]] | function "(" whole {"," whole} ")"
 */
#include "base/formula.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* The operations that are written as functions come first. */
static DEFINE_NAMES(function_name, "sqrt", "cbrt", "sin", "cos", "tan", "asin", "acos", "atan",
                    "exp", "ln", "abs", "round", "min", "max", "if")

static DEFINE_NAMES(sign_name, "negative", "+", "-", "*", "/", "^", "<=", ">=", "<", ">",
                    "==", "!=", "and", "or", "not")

const char *operation_name(Operation operation) {
    return operation < OP_NEGATE ? function_name((int)operation)
                                 : sign_name((int)operation - OP_NEGATE);
}

typedef struct {
    Arena *arena;
    Formula *formula;
    const char *next;
    int depth;
    bool is_in_exponent; /* where a unit is that of the whole power, as in 10^-3 m */
    Error *error;
} Parser;

static const Term *parse_whole(Parser *parser);
static const Term *parse_signed(Parser *parser, bool may_be_fraction);

static bool take(Parser *parser, const char *sign) {
    spaces_skip(&parser->next);
    return text_skip(&parser->next, sign);
}

static bool take_minus(Parser *parser) {
    return take(parser, "-") || take(parser, "\u2212");
}

static const Term *keep(Parser *parser, Term term) {
    return memcpy(ARENA_NEW(parser->arena, Term, 1), &term, sizeof term);
}

static const Term *join(Parser *parser, Operation operation, const Term *left, const Term *right) {
    return left && right ? keep(parser, (Term){.operation = operation, .operands = {left, right}})
                         : NULL;
}

static const Term *number(Parser *parser, double value, Dimension unit) {
    bool is_in_radians = unit == ANGLE && parser->next - parser->formula->text >= 3 &&
                         strncasecmp(parser->next - strlen("rad"), "rad", strlen("rad")) == 0;
    return keep(parser, (Term){.operation = OP_NUMBER,
                               .number = value,
                               .unit = unit,
                               .is_in_radians = is_in_radians});
}

static int word_length(const char *text) {
    int length = 0;
    while (isalpha((unsigned char)*text) &&
           (isalnum((unsigned char)text[length]) || text[length] == '_'))
        length++;
    return length;
}

static const Term *expected(Parser *parser, const char *thing) {
    const char *rest = parser->next;
    if (*rest == ',')
        (void)refuse_formula(parser->error, parser->formula,
                             "has a comma; write decimals with a point, and lists as [1, 2]");
    else if (*rest && strchr("=&|!", *rest))
        (void)refuse_formula(parser->error, parser->formula,
                             "has '%c'; conditions take < <= > >= == != and or not", *rest);
    else if (*rest)
        (void)refuse_formula(parser->error, parser->formula,
                             "is not a finite number or a formula: it needs %s before '%.20s'",
                             thing, rest);
    else
        (void)refuse_formula(parser->error, parser->formula,
                             "is not a finite number or a formula: it needs %s at its end", thing);
    return NULL;
}

static const Term *parse_power_of(Parser *parser, const Term *base) {
    bool was_in_exponent = parser->is_in_exponent;
    parser->is_in_exponent = true;
    const Term *power = join(parser, OP_POWER, base, parse_signed(parser, false));
    parser->is_in_exponent = was_in_exponent;
    return power;
}

/* In 5 mm^3, the power is of the unit alone. */
static const Term *with_unit(Parser *parser, const Term *term) {
    double size;
    Dimension dimension;
    if (!term || parser->is_in_exponent || !unit_scan(&parser->next, &size, &dimension))
        return term;
    const Term *unit = number(parser, size, dimension);
    if (take(parser, "^"))
        unit = parse_power_of(parser, unit);
    return join(parser, OP_MULTIPLY, term, unit);
}

/* With no spaces, 3/8 in is a fraction of an inch, and not 3 over 8 inches. */
static const Term *parse_number(Parser *parser, bool may_be_fraction) {
    const char *start = parser->next;
    double value, below;
    Dimension unit;
    if (parser->is_in_exponent && number_scan(&parser->next, &value))
        return number(parser, value, DIMENSION_COUNT);
    if (!quantity_scan(&parser->next, &value, &unit))
        return expected(parser, "a number, a name or a bracket");
    const char *ahead = parser->next;
    if (unit != DIMENSION_COUNT && !take(parser, "^"))
        return number(parser, value, unit);
    if (unit == DIMENSION_COUNT &&
        !(may_be_fraction && *ahead == '/' && ++ahead && quantity_scan(&ahead, &below, &unit) &&
          unit != DIMENSION_COUNT))
        return number(parser, value, DIMENSION_COUNT);
    parser->next = start;
    number_scan(&parser->next, &value);
    const Term *term = number(parser, value, DIMENSION_COUNT);
    if (text_skip(&parser->next, "/") && number_scan(&parser->next, &below))
        term = join(parser, OP_DIVIDE, term, number(parser, below, DIMENSION_COUNT));
    return with_unit(parser, term);
}

static const Term *parse_call(Parser *parser, const char *name) {
    int operation = name_index(function_name, name), count = 0;
    if (operation < 0) {
        (void)refuse_formula(parser->error, parser->formula, "has the unknown function '%.40s'; %s",
                             name, name_hint(NAMES(function_name), name).text);
        return NULL;
    }
    bool takes_any = operation == OP_MIN || operation == OP_MAX;
    int needed = takes_any ? 2 : operation == OP_IF ? 3 : 1;
    Term call = {.operation = (Operation)operation};
    do {
        if (count == needed) {
            call.operands[0] = keep(parser, call);
            count = 1;
        }
        if (!(call.operands[count++] = parse_whole(parser)))
            return NULL;
    } while ((takes_any || count < needed) && take(parser, ","));
    if (count == needed && take(parser, ")"))
        return keep(parser, call);
    if (*parser->next != ')' && *parser->next != ',')
        return expected(parser, "')'");
    (void)refuse_formula(parser->error, parser->formula, "must give %s %s", name,
                         takes_any     ? "two values or more"
                         : needed == 1 ? "one value, with a point for its decimals"
                                       : "a condition and two values");
    return NULL;
}

static const Term *parse_name(Parser *parser, const char *name) {
    Formula *formula = parser->formula;
    int position = names_find(NAMES_OF(formula->names, formula->name_count), name);
    if (position < 0 && formula->name_count == MOST_FORMULA_NAMES) {
        (void)refuse_formula(parser->error, formula, "has too many names: the limit is %d",
                             MOST_FORMULA_NAMES);
        return NULL;
    }
    if (position < 0) {
        position = formula->name_count;
        (void)ARENA_PUSH(parser->arena, formula->names, formula->name_count, name);
    }
    return keep(parser, (Term){.operation = OP_NAME, .name = position});
}

static const Term *parse_operand(Parser *parser, bool may_be_fraction) {
    if (take(parser, "(")) {
        const Term *inside = parse_whole(parser);
        return !inside             ? NULL
               : take(parser, ")") ? with_unit(parser, inside)
                                   : expected(parser, "')'");
    }
    int length = word_length(parser->next);
    if (length == 0)
        return parse_number(parser, may_be_fraction);
    const char *word = arena_format(parser->arena, "%.*s", length, parser->next);
    parser->next += length;
    return take(parser, "(") ? parse_call(parser, word)
                             : with_unit(parser, parse_name(parser, word));
}

static bool go_deeper(Parser *parser) {
    return parser->depth++ <= DEEPEST_FORMULA ||
           refuse_formula(parser->error, parser->formula, "is nested too deeply: the limit is %d",
                          DEEPEST_FORMULA);
}

static const Term *parse_signed(Parser *parser, bool may_be_fraction) {
    if (!go_deeper(parser))
        return NULL;
    const Term *term;
    if (take_minus(parser)) {
        term = parse_signed(parser, may_be_fraction);
        term = term ? keep(parser, (Term){.operation = OP_NEGATE, .operands = {term}}) : NULL;
    } else if (take(parser, "+")) {
        term = parse_signed(parser, may_be_fraction);
    } else {
        term = parse_operand(parser, may_be_fraction);
        if (term && (take(parser, "^") || take(parser, "**")))
            term = with_unit(parser, parse_power_of(parser, term));
    }
    parser->depth--;
    return term;
}

static const Term *parse_product(Parser *parser) {
    const Term *term = parse_signed(parser, true);
    while (term) {
        bool is_product = take(parser, "*") || take(parser, "\u00d7");
        if (!is_product && !take(parser, "/"))
            break;
        term = join(parser, is_product ? OP_MULTIPLY : OP_DIVIDE, term,
                    parse_signed(parser, is_product));
    }
    return term;
}

static const Term *parse_sum(Parser *parser) {
    bool was_in_exponent = parser->is_in_exponent;
    parser->is_in_exponent = false;
    const Term *term = parse_product(parser);
    while (term) {
        bool is_sum = take(parser, "+");
        if (!is_sum && !take_minus(parser))
            break;
        term = join(parser, is_sum ? OP_ADD : OP_SUBTRACT, term, parse_product(parser));
    }
    parser->is_in_exponent = was_in_exponent;
    return term;
}

/* ---- Conditions */

static bool starts_with_word(const char *text, const char *word) {
    return word_length(text) == (int)strlen(word) && strncasecmp(text, word, strlen(word)) == 0;
}

static bool take_word(Parser *parser, const char *word) {
    spaces_skip(&parser->next);
    bool is_there = starts_with_word(parser->next, word);
    parser->next += is_there ? strlen(word) : 0;
    return is_there;
}

/* A variable may be called `not`, so the word negates only what follows it at once. */
static bool take_not(Parser *parser) {
    const char *start = parser->next;
    if (take_word(parser, "not")) {
        spaces_skip(&parser->next);
        if (isalnum((unsigned char)*parser->next) || *parser->next == '(')
            return true;
    }
    parser->next = start;
    return false;
}

static bool take_comparison(Parser *parser, Operation *comparison) {
    static const char *const TYPESET[OP_AND] = {
        [OP_AT_MOST] = "\u2264", [OP_AT_LEAST] = "\u2265", [OP_UNEQUAL] = "\u2260"};
    for (*comparison = OP_AT_MOST; *comparison < OP_AND; ++*comparison)
        if (take(parser, operation_name(*comparison)) ||
            (TYPESET[*comparison] && take(parser, TYPESET[*comparison])))
            return true;
    return false;
}

/* a < b < c means that both hold. */
static const Term *parse_test(Parser *parser) {
    if (take_not(parser)) {
        const Term *negated = go_deeper(parser) ? parse_test(parser) : NULL;
        parser->depth--;
        return negated ? keep(parser, (Term){.operation = OP_NOT, .operands = {negated}}) : NULL;
    }
    const Term *left = parse_sum(parser), *chain = NULL;
    for (Operation comparison; left && take_comparison(parser, &comparison);) {
        const Term *right = parse_sum(parser), *test = join(parser, comparison, left, right);
        chain = chain ? join(parser, OP_AND, chain, test) : test;
        left = right;
    }
    return chain ? chain : left;
}

static const Term *parse_all(Parser *parser) {
    const Term *term = parse_test(parser);
    while (term && take_word(parser, "and"))
        term = join(parser, OP_AND, term, parse_test(parser));
    return term;
}

static const Term *parse_whole(Parser *parser) {
    const Term *term = parse_all(parser);
    while (term && take_word(parser, "or"))
        term = join(parser, OP_OR, term, parse_all(parser));
    return term;
}

const Formula *formula_parse(Arena *arena, const char *text, const char *what, Place place,
                             Error *error) {
    Formula *formula = ARENA_NEW(arena, Formula, 1);
    *formula = (Formula){.text = text, .what = what, .place = place};
    if (strlen(text) > LONGEST_FORMULA) {
        (void)refuse_formula(error, formula, "is too long: the limit is %d characters",
                             LONGEST_FORMULA);
        return NULL;
    }
    Parser parser = {arena, formula, text, .error = error};
    formula->root = parse_whole(&parser);
    if (formula->root && *parser.next)
        formula->root = expected(&parser, word_length(parser.next) ? "'*', or has an unknown unit,"
                                                                   : "'+' or '*'");
    return formula->root ? formula : NULL;
}

/* ---- Flags */

/* `parser` has the new formula, whose names are gathered again. */
static const Term *copy_with_flags(Parser *parser, const Formula *old, NameAt *const *flags,
                                   const Term *term) {
    if (term->operation == OP_NAME)
        return parse_name(parser, old->names[term->name]);
    Term copy = *term;
    bool compares_names = (term->operation == OP_EQUAL || term->operation == OP_UNEQUAL) &&
                          term->operands[0]->operation == OP_NAME &&
                          term->operands[1]->operation == OP_NAME;
    int side = compares_names && flags[term->operands[0]->name] ? 1 : 0;
    NameAt *words = compares_names ? flags[term->operands[1 - side]->name] : NULL;
    for (int i = 0; i < COUNT_OF(copy.operands) && copy.operands[i]; i++) {
        const char *word = words && i == side ? old->names[term->operands[i]->name] : NULL;
        int flag = word ? name_index(words, word) : -1;
        if (word && flag < 0 && flags[term->operands[i]->name] != words) {
            (void)refuse_formula(parser->error, old, "needs a value of %s, and not '%.40s'; %s",
                                 old->names[term->operands[1 - i]->name], word,
                                 name_hint(NAMES(words), word).text);
            return NULL;
        }
        copy.operands[i] =
            flag < 0 ? copy_with_flags(parser, old, flags, term->operands[i])
                     : keep(parser, (Term){OP_NUMBER, .number = flag, .unit = DIMENSION_COUNT});
        if (!copy.operands[i])
            return NULL;
    }
    return keep(parser, copy);
}

const Formula *formula_with_flags(Arena *arena, const Formula *formula, NameAt *const *flags,
                                  Error *error) {
    Formula *copy = ARENA_NEW(arena, Formula, 1);
    *copy = (Formula){.text = formula->text, .what = formula->what, .place = formula->place};
    copy->root =
        copy_with_flags(&(Parser){arena, copy, .error = error}, formula, flags, formula->root);
    return copy->root ? copy : NULL;
}
