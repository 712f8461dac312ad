/* Numbers with units. A bare number is SI, except that angles are degrees. */
#pragma once

#include "base/error.h"
#include "base/names.h"

#include <math.h>

typedef enum {
    DIMENSIONLESS,
    LENGTH,
    MASS,
    TIME,
    ANGLE,
    SPEED,
    ACCELERATION,
    ANGULAR_SPEED,
    DENSITY,
    RATE,
    COMPLIANCE,
    AREA,
    PER_SPEED,
    PER_LENGTH,
    MASS_FLOW,
    FORCE,
    TORQUE,
    POWER,
    PRESSURE,
    DIMENSION_COUNT
} Dimension;

/* As the results file spells it, in a form that UDUNITS reads. */
const char *dimension_unit(Dimension dimension);
const char *dimension_name(Dimension dimension);
Phrase dimension_unit_list(Dimension dimension);

/* Any dimension, as the powers of its parts. */
typedef struct {
    double length, mass, time, angle;
} Powers;

Powers dimension_powers(Dimension dimension);

/* `a` times `b` to this power. */
Powers powers_product(Powers a, Powers b, double power);

/* DIMENSION_COUNT if it is none of those. */
Dimension powers_dimension(Powers powers);

/* "m^2 kg s^-2". */
Phrase powers_unit(Powers powers);

/* "a length", or "a quantity in m^3". */
Phrase powers_text(Powers powers);

/* Whether it is one number, with a unit that may be wrong or unknown, and no arithmetic. */
bool text_is_quantity(const char *text);

/* Of the unit in such a text; DIMENSION_COUNT if it has none that is known. */
Dimension quantity_dimension(const char *text);

/* Each moves on past what it finds. A bare number has the dimension DIMENSION_COUNT. */
bool number_scan(const char **text, double *value);
bool unit_scan(const char **text, double *size, Dimension *dimension);
bool quantity_scan(const char **text, double *value, Dimension *dimension);

/* Reads "2 mm", "2mm" or "0.002". `what` names the value in messages. */
bool quantity_parse(const char *text, Dimension dimension, const char *what, Place place,
                    double *value, Error *error);

/* What a unit such as "mm" measures; DIMENSION_COUNT if it is unknown. */
Dimension unit_dimension(const char *spelling);

/* A unit that values are shown in. It has no symbol where they stay in SI units or degrees. */
typedef struct {
    const char *symbol;
    double size;
    bool is_slope; /* an angle in per cent */
} ShownUnit;

/* Of a unit, or of a quantity such as "2 mm". It has no symbol if that is not of this dimension. */
ShownUnit shown_unit(const char *text, Dimension dimension);

/* `value` is in SI units or degrees. */
double in_unit(double value, ShownUnit unit);

/* The unit if it has a symbol, and else `si`. A pure number's symbol is empty. */
ShownUnit shown_unit_or(ShownUnit unit, const char *si);

/* A finite decimal, and nothing else. */
bool number_parse(const char *text, double *value);

/* "0.002 m"; a dimensionless number stands alone. */
Numeral quantity_text(double value, Dimension dimension);

static inline double radians(double degrees) {
    return degrees * (M_PI / 180);
}

/* The number of degrees that "`angle` rad" is read as. */
double degrees_as_typed(double angle);
