#include "../model.h"

static void resist(Patch *patch, const RsResistance *resistance) {
    double spin = resistance->spin_coefficient;
    patch->brake =
        (Brake){resistance->coefficient, spin > 0 ? spin : resistance->coefficient, AXES_OF_ODE};
}

const Model rs_model_native = {
    "native",
    "ODE's dContactRolling as documented. Its bound is per axis, and it brakes spin too.",
    resist,
    {.law = LAW_DRY},
    true};
