/* What acts between each two things that can touch, from `materials` and `pairs`. */
#pragma once

#include "world/scene/layout.h"

/* Fills in the table of a stage that has all its obstacles and bodies. */
void materials_build(const Layout *layout, const Setup *setup, Stage *stage);
