#include "../clamp.h"
#include "../model.h"

static void resist(Patch *patch, const RsResistance *resistance) {
    rs_clamp_roll(patch, resistance->coefficient * patch->load);
    rs_clamp_spin(patch, resistance->spin_coefficient * patch->load);
    rs_patch_oppose_slip(patch);
}

const Model rs_model_clamped = {
    "clamped",
    "f times the true load, against the relative roll, and never more than stops it.",
    resist,
    {.law = LAW_DRY}};
