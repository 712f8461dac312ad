/* Cuts a polygon into triangles. A notch stays open, even if its corners line up with others. */
#pragma once

#include "world/geometry/mesh.h"

/* Writes the corners of `count` - 2 triangles, and spoils `corners`. False if it finds no way, as
 * for a polygon that crosses itself. */
bool polygon_cut(Vec3 *corners, int count, Triangle *triangles);
