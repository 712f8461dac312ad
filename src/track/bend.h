/* A roll that curves on level ground, seen from above. */
#pragma once

#include "track/roll.h"

/* If the path curves, measures the series along it, and sets `bend` and `sideways`. One that is
 * straight, or that turns back, is left as it is. */
void bend_follow(Arena *arena, Measurement *measurement);

/* The steady sideways acceleration that the path shows, as on a tilted floor. That tightens a curve
 * as the body slows, where a guide or a bias in the body gives an even one. NaN if it cannot tell.
 */
Fitted bend_steady_pull(const Roll *roll);
