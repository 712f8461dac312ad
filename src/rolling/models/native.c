#include "../model.h"

static void resist(Patch *patch, const RsResistance *resistance) {
    for (int i = 0; i < patch->point_count; i++) {
        dSurfaceParameters *surface = &patch->points[i].surface;
        if (resistance->spin_coefficient > 0) {
            rs_surface_set_rolling(surface, resistance->coefficient, resistance->coefficient,
                                   resistance->spin_coefficient);
        } else if (resistance->coefficient > 0) {
            surface->mode |= dContactRolling | dContactApprox1;
            surface->rho = surface->rho2 = surface->rhoN = resistance->coefficient;
        }
    }
}

const Model rs_model_native = {
    "native",
    "ODE's dContactRolling as documented. Its bound is per axis, and it brakes spin too.",
    resist,
    {.law = LAW_DRY}};
