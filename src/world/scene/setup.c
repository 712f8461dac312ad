#include "world/scene/setup.h"

#include "rolling/rollsweep.h"

#include <stdio.h>

DEFINE_NAMES(shape_name, "sphere", "shell", "cylinder", "hoop", "capsule")
static DEFINE_NAMES(solver_name, "exact", "iterative", "auto")
static DEFINE_NAMES(wall_name, "plain", "rough")
static DEFINE_NAMES(filling_name, "loose", "tamped")
static DEFINE_NAMES(sleep_name, "off", "on")
static DEFINE_NAMES(contact_law_name, "pile", "precise")

const Parameter PARAMETERS[PARAMETER_COUNT] = {
#define NUMBER(name, dimension, preset, least, most, long_name, meaning)                           \
    {#name, long_name, meaning, dimension, preset, least, most, NULL, false, false, false},
#define SCENE_NUMBER(name, dimension, preset, least, most, long_name, meaning)                     \
    {#name, long_name, meaning, dimension, preset, least, most, NULL, true, false, false},
#define SCENE_WHOLE(name, preset, least, most, long_name, meaning)                                 \
    {#name, long_name, meaning, DIMENSIONLESS, preset, least, most, NULL, true, true, false},
#define CHOICE(name, choices, preset, long_name, meaning)                                          \
    {#name, long_name, meaning, DIMENSIONLESS, preset, 0, INFINITY, choices, false, false, false},
#define SCENE_CHOICE(name, choices, preset, long_name, meaning)                                    \
    {#name, long_name, meaning, DIMENSIONLESS, preset, 0, INFINITY, choices, true, false, false},
#include "world/scene/parameters.def"
};

bool parameter_is_listed(const ParameterId *list, ParameterId id) {
    for (; list && *list != NO_PARAMETER; list++)
        if (*list == id)
            return true;
    return false;
}

const char *parameter_name(int id) {
    return id < PARAMETER_COUNT ? PARAMETERS[id].name : NULL;
}

Numeral parameter_text(const Parameter *parameter, double value) {
    if (!parameter->choices)
        return quantity_text(value, parameter->dimension);
    Numeral word;
    snprintf(word.text, sizeof word.text, "%s", parameter->choices((int)value));
    return word;
}

ParameterId parameter_rival(ParameterId id) {
    switch (id) {
    case PARAMETER_coefficient:
        return PARAMETER_crr;
    case PARAMETER_crr:
        return PARAMETER_coefficient;
    case PARAMETER_mass:
        return PARAMETER_density;
    case PARAMETER_density:
        return PARAMETER_mass;
    case PARAMETER_cohesion:
        return PARAMETER_bond_number;
    case PARAMETER_bond_number:
        return PARAMETER_cohesion;
    default:
        return NO_PARAMETER;
    }
}

void setup_set(Setup *setup, ParameterId id, double value) {
    setup->values[id] = value;
    if (parameter_rival(id) != NO_PARAMETER)
        setup->values[parameter_rival(id)] = NAN;
}

double setup_steps(const Setup *setup, double time) {
    /* 0.07 / 0.01 is a hair over 7. */
    return ceil(time / setup->timestep * (1 - 1e-12));
}
