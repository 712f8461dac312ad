#include "../model.h"

static void resist(Patch *patch, const RsResistance *resistance) {
    patch->brake = (Brake){resistance->coefficient, resistance->spin_coefficient, AXES_FOLLOW_ROLL};
}

const Model rs_model_aligned = {
    "aligned",
    "ODE's dContactRolling with its first axis turned to follow the roll.",
    resist,
    {.law = LAW_DRY},
    true};
