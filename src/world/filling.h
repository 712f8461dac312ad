#pragma once

#include "world/stage.h"

/* Adds `count` grains to the stage's vessel, loosely stacked and at rest, from `seed`. */
void fill_vessel(const Setup *setup, Stage *stage);
