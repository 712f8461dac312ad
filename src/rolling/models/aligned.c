#include "../model.h"

static void resist(Patch *patch, const RsResistance *resistance) {
    double across = patch->is_line ? 0 : resistance->coefficient;
    for (int i = 0; i < patch->point_count; i++)
        rs_surface_set_rolling(&patch->points[i].surface, resistance->coefficient, across,
                               resistance->spin_coefficient);
    rs_patch_set_friction_direction(patch, rs_patch_roll_axis(patch));
}

const Model rs_model_aligned = {
    "aligned",
    "ODE's dContactRolling with its first axis turned to follow the roll.",
    resist,
    {.law = LAW_DRY}};
