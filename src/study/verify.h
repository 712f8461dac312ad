/* Writes a whole results file again and compares the two, so that no dataset can be overlooked.
 * For a sample, the other worlds are copied from the file; its coordinates and statistics are
 * still checked. */
#pragma once

#include "store/compare.h"
#include "study/batch.h"

/* Runs `wanted` of the worlds again, at most all. */
bool verify_results(Stored *stored, int64_t wanted, Tolerance tolerance, const Control *control,
                    Comparison *comparison, Error *error);
