#include "base/units.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct {
    const char *name, *unit;
    Powers powers;
} DIMENSIONS[DIMENSION_COUNT] = {
    [DIMENSIONLESS] = {"a plain number", "1", {.length = 0}},
    [LENGTH] = {"a length", "m", {.length = 1}},
    [MASS] = {"a mass", "kg", {.mass = 1}},
    [TIME] = {"a time", "s", {.time = 1}},
    [ANGLE] = {"an angle", "degree", {.angle = 1}},
    [SPEED] = {"a speed", "m/s", {.length = 1, .time = -1}},
    [ACCELERATION] = {"an acceleration", "m/s^2", {.length = 1, .time = -2}},
    [ANGULAR_SPEED] = {"an angular speed", "rad/s", {.time = -1, .angle = 1}},
    [DENSITY] = {"a density", "kg/m^3", {.length = -3, .mass = 1}},
    [RATE] = {"a rate", "1/s", {.time = -1}},
    [COMPLIANCE] = {"a speed per force", "s/kg", {.mass = -1, .time = 1}},
    [AREA] = {"an area", "m^2", {.length = 2}},
    [PER_SPEED] = {"an inverse speed", "s/m", {.length = -1, .time = 1}},
    [PER_LENGTH] = {"an inverse length", "1/m", {.length = -1}},
    [MASS_FLOW] = {"a mass flow", "kg/s", {.mass = 1, .time = -1}},
    [FORCE] = {"a force", "N", {.length = 1, .mass = 1, .time = -2}},
    [TORQUE] = {"a torque", "N*m", {.length = 2, .mass = 1, .time = -2}},
    [POWER] = {"a power", "W", {.length = 2, .mass = 1, .time = -3}},
    [PRESSURE] = {"a pressure", "Pa", {.length = -1, .mass = 1, .time = -2}},
};

/* The value is number x 10^exponent x factor. Shifting the exponent in the text, rather than
 * multiplying, is what makes 9 mm exactly 0.009. */
typedef struct {
    Dimension dimension;
    int exponent;
    double factor;
    const char *spellings[10]; /* NULL after the last */
} Unit;

enum { LONGEST_SPELLING = 32 };

static const double DEGREES_PER_RADIAN = 180 / M_PI;

static const Unit UNITS[] = {
    {DIMENSIONLESS, -2, 1, {"%"}},
    {LENGTH, 0, 1, {"m", "metre", "metres", "meter", "meters"}},
    {LENGTH, 3, 1, {"km", "kilometre", "kilometres", "kilometer", "kilometers"}},
    {LENGTH, -2, 1, {"cm", "centimetre", "centimetres", "centimeter", "centimeters"}},
    {LENGTH, -3, 1, {"mm", "millimetre", "millimetres", "millimeter", "millimeters"}},
    {LENGTH,
     -6,
     1,
     {"um", "\u00b5m", "\u03bcm", "micrometre", "micrometres", "micrometer", "micrometers",
      "micron", "microns"}},
    {LENGTH, -9, 1, {"nm", "nanometre", "nanometres", "nanometer", "nanometers"}},
    {LENGTH, 0, 0.0254, {"in", "inch", "inches"}},
    {LENGTH, 0, 0.3048, {"ft", "foot", "feet"}},
    {MASS, 0, 1, {"kg", "kilogram", "kilograms"}},
    {MASS, 3, 1, {"t"}},
    {MASS, -3, 1, {"g", "gram", "grams"}},
    {MASS, -6, 1, {"mg", "milligram", "milligrams"}},
    {MASS, -9, 1, {"ug", "\u00b5g", "\u03bcg"}},
    {MASS, 0, 0.45359237, {"lb"}},
    {MASS, 0, 0.028349523125, {"oz"}},
    {TIME, 0, 1, {"s", "sec", "secs", "second", "seconds"}},
    {TIME, -3, 1, {"ms", "msec", "msecs", "millisec", "millisecond", "milliseconds"}},
    {TIME, -6, 1, {"us", "\u00b5s", "\u03bcs", "usec", "\u00b5sec", "microsecond", "microseconds"}},
    {TIME, -9, 1, {"ns", "nsec", "nanosecond", "nanoseconds"}},
    {TIME, 0, 60, {"min", "mins", "minute", "minutes"}},
    {TIME, 0, 3600, {"h", "hr", "hour", "hours"}},
    {ANGLE, 0, 1, {"deg", "\u00b0", "\u00ba", "degree", "degrees"}},
    {ANGLE, 0, 180 / M_PI, {"rad", "radian", "radians"}},
    {ANGLE, -3, 180 / M_PI, {"mrad"}},
    {SPEED, 0, 1, {"m/s", "m s^-1", "m s-1", "m s\u207b\u00b9"}},
    {SPEED, -2, 1, {"cm/s", "cm s^-1", "cm s-1", "cm s\u207b\u00b9"}},
    {SPEED, -3, 1, {"mm/s", "mm s^-1", "mm s-1", "mm s\u207b\u00b9"}},
    {SPEED, 0, 1 / 3.6, {"km/h"}},
    {SPEED, 0, 0.3048, {"ft/s"}},
    {SPEED, 0, 0.0254, {"in/s"}},
    {SPEED, 0, 0.44704, {"mph"}},
    {AREA, 0, 1, {"m^2", "m2", "m\u00b2"}},
    {AREA, -4, 1, {"cm^2", "cm2", "cm\u00b2"}},
    {PER_SPEED, 0, 1, {"s/m", "s m^-1", "s m-1"}},
    {PER_LENGTH, 0, 1, {"1/m", "m^-1", "m-1"}},
    {ACCELERATION, 0, 1, {"m/s^2", "m/s2", "m/s\u00b2", "m/s/s"}},
    {ACCELERATION, -2, 1, {"cm/s^2", "cm/s2", "cm/s\u00b2"}},
    {ANGULAR_SPEED, 0, 1, {"rad/s"}},
    {ANGULAR_SPEED, 0, M_PI / 180, {"deg/s", "\u00b0/s"}},
    {ANGULAR_SPEED, 0, M_PI / 30, {"rpm"}},
    {DENSITY, 0, 1, {"kg/m^3", "kg/m3", "kg/m\u00b3"}},
    {DENSITY, 3, 1, {"g/cm^3", "g/cm3", "g/cm\u00b3"}},
    {RATE, 0, 1, {"1/s", "Hz"}},
    {RATE, -2, 1, {"%/s"}},
    {COMPLIANCE, 0, 1, {"s/kg"}},
    {MASS_FLOW, 0, 1, {"kg/s", "kg s^-1", "kg s-1"}},
    {MASS_FLOW, -3, 1, {"g/s"}},
    {MASS_FLOW, 0, 1.0 / 60, {"kg/min"}},
    {MASS_FLOW, -3, 1.0 / 60, {"g/min"}},
    {MASS_FLOW, 0, 1.0 / 3600, {"kg/h"}},
    {MASS_FLOW, 0, 1 / 3.6, {"t/h"}},
    {FORCE, 0, 1, {"N", "newton", "newtons"}},
    {FORCE, -3, 1, {"mN"}},
    {FORCE, 3, 1, {"kN"}},
    {TORQUE, 0, 1, {"N*m", "N m", "Nm", "N.m", "N\u00b7m"}},
    {TORQUE, -3, 1, {"mN*m", "mN m", "mNm", "N*mm", "N mm", "Nmm"}},
    {POWER, 0, 1, {"W", "watt", "watts"}},
    {POWER, -3, 1, {"mW"}},
    {POWER, 3, 1, {"kW"}},
    {PRESSURE, 0, 1, {"Pa"}},
    {PRESSURE, 3, 1, {"kPa"}},
};

const char *dimension_unit(Dimension dimension) {
    return DIMENSIONS[dimension].unit;
}

const char *dimension_name(Dimension dimension) {
    return DIMENSIONS[dimension].name;
}

Powers dimension_powers(Dimension dimension) {
    return DIMENSIONS[dimension].powers;
}

Powers powers_product(Powers a, Powers b, double power) {
    return (Powers){a.length + power * b.length, a.mass + power * b.mass, a.time + power * b.time,
                    a.angle + power * b.angle};
}

Dimension powers_dimension(Powers powers) {
    if (powers.mass != 0 && powers.length == 2) /* a torque times an angular speed is a power */
        powers.angle = 0;
    Dimension dimension = 0;
    for (; dimension < DIMENSION_COUNT; dimension++) {
        Powers rest = powers_product(powers, DIMENSIONS[dimension].powers, -1);
        if (fabs(rest.length) + fabs(rest.mass) + fabs(rest.time) + fabs(rest.angle) < 1e-9)
            break;
    }
    return dimension;
}

Phrase powers_unit(Powers powers) {
    static const char *const symbols[] = {"m", "kg", "s", "rad"};
    const double each[] = {powers.length, powers.mass, powers.time, powers.angle};
    Phrase text = {""};
    for (int i = 0; i < COUNT_OF(each); i++)
        if (each[i] != 0)
            phrase_append(&text, each[i] == 1 ? "%s%s" : "%s%s^%g", *text.text ? " " : "",
                          symbols[i], each[i]);
    return text;
}

Phrase powers_text(Powers powers) {
    Dimension dimension = powers_dimension(powers);
    Phrase text = {""};
    if (dimension < DIMENSION_COUNT)
        phrase_append(&text, "%s", dimension_name(dimension));
    else
        phrase_append(&text, "a quantity in %s", powers_unit(powers).text);
    return text;
}

Phrase dimension_unit_list(Dimension dimension) {
    Phrase list = {""};
    for (int i = 0; i < COUNT_OF(UNITS); i++)
        if (UNITS[i].dimension == dimension)
            phrase_append(&list, "%s%s", list.text[0] ? ", " : "", UNITS[i].spellings[0]);
    return list;
}

Numeral quantity_text(double value, Dimension dimension) {
    Numeral numeral = number_text(value);
    size_t used = strlen(numeral.text);
    if (dimension != DIMENSIONLESS)
        snprintf(numeral.text + used, sizeof numeral.text - used, " %s",
                 dimension == ANGLE ? "deg" : dimension_unit(dimension));
    return numeral;
}

double degrees_as_typed(double angle) {
    return round_to_15_digits(angle * DEGREES_PER_RADIAN);
}

static const Unit *find_listed_unit(const char *spelling) {
    const Unit *alike = NULL;
    for (const Unit *unit = UNITS; unit < UNITS + COUNT_OF(UNITS); unit++)
        for (const char *const *known = unit->spellings; *known; known++) {
            if (strcmp(*known, spelling) == 0)
                return unit;
            alike = !alike && strcasecmp(*known, spelling) == 0 ? unit : alike;
        }
    /* Letter case is free, except where it would turn mega into milli. */
    bool is_mega = strcmp(spelling, "Mg") == 0 || strncmp(spelling, "MN", 2) == 0 ||
                   strcmp(spelling, "MW") == 0;
    return is_mega ? NULL : alike;
}

/* A speed may be any spelling of its length over any of its time: "centimeters per second". */
static const Unit *find_unit(const char *spelling) {
    const Unit *listed = find_listed_unit(spelling);
    const char *slash = strchr(spelling, '/'),
               *over = slash ? slash : strcasestr(spelling, " per ");
    if (listed || !over)
        return listed;
    char text[LONGEST_SPELLING];
    snprintf(text, sizeof text, "%.*s", (int)(over - spelling), spelling);
    const Unit *above = find_listed_unit(text);
    const Unit *below = find_listed_unit(over + strlen(slash ? "/" : " per "));
    if (!above || !below)
        return NULL;
    snprintf(text, sizeof text, "%s/%s", above->spellings[0], below->spellings[0]);
    return find_listed_unit(text);
}

Dimension unit_dimension(const char *spelling) {
    const Unit *unit = find_unit(spelling);
    return unit ? unit->dimension : DIMENSION_COUNT;
}

typedef struct {
    bool negative;
    const char *digits;
    int digit_count; /* with the point */
    long exponent;
} Decimal;

enum { MOST_DIGITS = 100, LARGEST_EXPONENT = 9999 };

/* Unlike strtod, takes no hexadecimal, "inf" or "nan". */
static bool scan_decimal(const char **text, Decimal *decimal) {
    static const char digits[] = "0123456789";
    decimal->negative = text_skip(text, "-") || text_skip(text, "\u2212");
    if (!decimal->negative)
        text_skip(text, "+");
    const char *start = *text;
    size_t whole = strspn(start, digits);
    bool has_point = start[whole] == '.';
    size_t fraction = has_point ? strspn(start + whole + 1, digits) : 0;
    if (whole + fraction == 0 || whole + fraction > MOST_DIGITS)
        return false;
    decimal->digits = start;
    decimal->digit_count = (int)(whole + has_point + fraction);
    *text += decimal->digit_count;

    decimal->exponent = 0;
    const char *mark = *text;
    if ((*mark == 'e' || *mark == 'E') &&
        isdigit((unsigned char)mark[1 + (mark[1] == '-' || mark[1] == '+')])) {
        char *end;
        double exponent = (double)strtol(mark + 1, &end, 10);
        decimal->exponent = (long)fmax(-LARGEST_EXPONENT, fmin(exponent, LARGEST_EXPONENT));
        *text = end;
    }
    return true;
}

static double decimal_value(const Decimal *decimal, const Unit *unit) {
    char text[MOST_DIGITS + 32];
    snprintf(text, sizeof text, "%s%.*se%ld", decimal->negative ? "-" : "", decimal->digit_count,
             decimal->digits, decimal->exponent + unit->exponent);
    double value = strtod(text, NULL) + 0.0; /* adding zero turns -0 into 0 */
    return unit->factor == 1 ? value : round_to_15_digits(value * unit->factor);
}

static const Unit BARE = {.factor = 1};

bool number_scan(const char **text, double *value) {
    Decimal decimal;
    if (!scan_decimal(text, &decimal))
        return false;
    *value = decimal_value(&decimal, &BARE);
    return true;
}

bool number_parse(const char *text, double *value) {
    double number;
    if (!number_scan(&text, &number) || *text)
        return false;
    *value = number;
    return isfinite(number);
}

/* The longest that ends where a word does: m/s in "m/s/2", but m in "m/speed". */
static const Unit *scan_unit(const char **text) {
    const char *start = *text;
    spaces_skip(&start);
    size_t length = strcspn(start, " +-(),");
    for (length = length < LONGEST_SPELLING ? length : LONGEST_SPELLING - 1;
         length > 0 && !isdigit((unsigned char)*start); length--) {
        char spelling[LONGEST_SPELLING];
        snprintf(spelling, sizeof spelling, "%.*s", (int)length, start);
        bool is_whole = !isalnum((unsigned char)start[length]) &&
                        !(start[length] && strchr("_(.", start[length]));
        const Unit *unit = is_whole ? find_unit(spelling) : NULL;
        if (unit) {
            *text = start + length;
            return unit;
        }
    }
    return NULL;
}

bool unit_scan(const char **text, double *size, Dimension *dimension) {
    const Unit *unit = scan_unit(text);
    if (unit) {
        *size = decimal_value(&(Decimal){.digits = "1", .digit_count = 1}, unit);
        *dimension = unit->dimension;
    }
    return unit;
}

bool quantity_scan(const char **text, double *value, Dimension *dimension) {
    Decimal decimal;
    if (!scan_decimal(text, &decimal))
        return false;
    const Unit *unit = scan_unit(text);
    *value = decimal_value(&decimal, unit ? unit : &BARE);
    *dimension = unit ? unit->dimension : DIMENSION_COUNT;
    return true;
}

static void copy_spelling(char spelling[LONGEST_SPELLING], const char *rest) {
    spaces_skip(&rest);
    snprintf(spelling, LONGEST_SPELLING, "%s", rest);
    for (size_t end = strlen(spelling); end > 0 && isspace((unsigned char)spelling[end - 1]); end--)
        spelling[end - 1] = '\0';
}

bool text_is_quantity(const char *text) {
    double number;
    char spelling[LONGEST_SPELLING];
    spaces_skip(&text);
    if (!number_scan(&text, &number))
        return false;
    copy_spelling(spelling, text);
    return find_unit(spelling) ||
           !(strpbrk(text, "+-*/^()<>=") || strstr(text, "\u2264") || strstr(text, "\u2265") ||
             strstr(text, "\u2212") || strstr(text, "\u00d7"));
}

Dimension quantity_dimension(const char *text) {
    double number;
    char spelling[LONGEST_SPELLING];
    spaces_skip(&text);
    number_scan(&text, &number);
    copy_spelling(spelling, text);
    return unit_dimension(spelling);
}

ShownUnit shown_unit(const char *text, Dimension dimension) {
    double number;
    char spelling[LONGEST_SPELLING];
    copy_spelling(spelling, text);
    spaces_skip(&text);
    if (!find_unit(spelling) && number_scan(&text, &number))
        copy_spelling(spelling, text);
    const Unit *unit = find_unit(spelling);
    bool is_slope = dimension == ANGLE && unit == find_unit("%");
    if (!unit || (unit->dimension != dimension && !is_slope))
        return (ShownUnit){0};
    return (ShownUnit){unit->spellings[0], unit->factor * pow(10, unit->exponent), is_slope};
}

double in_unit(double value, ShownUnit unit) {
    return (unit.is_slope ? tan(radians(value)) : value) / unit.size;
}

ShownUnit shown_unit_or(ShownUnit unit, const char *si) {
    return unit.symbol ? unit : (ShownUnit){strcmp(si, "1") == 0 ? "" : si, .size = 1};
}

static const char NO_ARITHMETIC[] = "; arithmetic is not read here, so write the value itself";

static const char *arithmetic_hint(const char *text) {
    bool is_missing_value = *text == '#' || strcasecmp(text, "n/a") == 0;
    return *text && !is_missing_value && strpbrk(text + 1, "*/+-^(") ? NO_ARITHMETIC : "";
}

bool quantity_parse(const char *text, Dimension dimension, const char *what, Place place,
                    double *value, Error *error) {
    const char *rest = text;
    spaces_skip(&rest);
    Decimal decimal;
    if (!scan_decimal(&rest, &decimal))
        return refuse(error, place, "%s: '%.60s' is not a finite number%s", what, text,
                      arithmetic_hint(text));
    if (*rest == ',')
        return refuse(error, place,
                      "%s: '%.60s' has a comma; write decimals with a point, and lists as [1, 2]",
                      what, text);
    char spelling[LONGEST_SPELLING];
    copy_spelling(spelling, rest);
    const Unit *unit = *spelling ? find_unit(spelling) : &BARE;
    if (!unit && (strchr("*/+-^", *spelling) || strchr(spelling, '+') || strstr(spelling, " * ")))
        return refuse(error, place, "%s: '%.60s' is not a finite number%s", what, text,
                      NO_ARITHMETIC);
    if (!unit)
        return refuse(error, place, "%s: unknown unit '%s' in '%.60s'; %s takes %s", what, spelling,
                      text, dimension_name(dimension), dimension_unit_list(dimension).text);
    if (dimension == ANGLE && unit == find_unit("%")) { /* a slope: the rise over the run */
        *value = atan(decimal_value(&decimal, unit)) * DEGREES_PER_RADIAN;
        return true;
    }
    if (unit != &BARE && unit->dimension != dimension)
        return refuse(error, place, "%s: wrong unit: '%.60s' is %s, not %s (%s)", what, text,
                      dimension_name(unit->dimension), dimension_name(dimension),
                      dimension_unit_list(dimension).text);

    *value = decimal_value(&decimal, unit);
    if (!isfinite(*value))
        return refuse(error, place, "%s: '%.60s' is too large to be a finite number", what, text);
    return true;
}
