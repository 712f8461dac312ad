/* A dry brake: a torque up to the lever arm times the load, but never more than it takes to stop.
 */
#pragma once

#include "patch.h"

void rs_clamp_roll(Patch *patch, double lever);
void rs_clamp_spin(Patch *patch, double lever);
