/* When grains count as settled, and as at rest. */
#pragma once

/* In this many grain times, settled grains sink by less than the first share of their height, and
 * none goes as far as the second number of radii. At rest, none goes as far as the third. */
static const double REST_WINDOW = 2, SETTLED_SINKING = 0.005, SETTLED_MOVE = 3, AT_REST = 0.02;
