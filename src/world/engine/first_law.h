#pragma once

#include "rolling/model.h"

/* The contact law of release 0.1.0. It serves only to verify and replay that release's files. */
void first_law(Patch *patch, const Model *model, const RsResistance *resistance);
