#include "../model.h"

static void resist(Patch *patch, const RsResistance *resistance) {
    (void)resistance;
    rs_patch_oppose_slip(patch);
}

const Model rs_model_none = {
    "none", "No resistance to roll or spin: a ball rolls for ever.", resist, {.law = LAW_NONE}};
