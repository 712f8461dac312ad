/* A rolling model: one file in models/, and one row in rolling.c. */
#pragma once

#include "patch.h"
#include "traits.h"

typedef struct {
    const char *name;
    const char *summary;
    /* Runs before the contact joints exist, so it may add torques or change the points. */
    void (*resist)(Patch *patch, const RsResistance *resistance);
    ModelTraits traits;
} Model;

extern const Model rs_model_none, rs_model_constant, rs_model_clamped, rs_model_native,
    rs_model_aligned, rs_model_viscous, rs_model_spring;
