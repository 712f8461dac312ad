/* Under `timestep: auto`, a result jumps a little wherever the step changes. That can hide an
 * answer, or pass for a second one. A search that may have been upset so is made again, with all
 * its worlds at one step. */
#pragma once

#include "study/search.h"

/* `search` has come to `outcome` by `find`. It is replaced if another comes to an answer. */
SolveStatus search_again_held(Search *search, SolveStatus outcome, SolveStatus (*find)(Search *));

/* The world at a boundary is tipped by the least nudge, which is no chaos. What counts is whether
 * one that lies `accuracy` farther in has settled. `inwards` has the sign of that way. */
void search_judge_edge(Search *search, double inwards);
