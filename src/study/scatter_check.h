/* A second chance for the worlds of another build that differ: each is run again, disturbed, until
 * it is clear whether the stored results lie within the scatter of those runs. */
#pragma once

#include "store/compare.h"
#include "study/perturbation.h"
#include "study/sweep.h"

typedef struct {
    int64_t world_count;   /* that were compared with disturbed runs */
    int64_t run_count;     /* of disturbed worlds */
    int64_t rare_count;    /* that are unlike any run, but may be chance */
    int64_t skipped_count; /* once the file was known to differ */
} ScatterCheck;

/* `sweep` holds the worlds as they are today, of which `checked` were run and `strict` found some
 * to differ. What is settled here is replaced in its journal by what the file has, so that writing
 * and comparing again checks all the rest. What is outside the scatter is added to `findings`. */
bool scatter_check(Stored *stored, Sweep *sweep, int64_t checked, const Comparison *strict,
                   Comparison *findings, ScatterCheck *check, Error *error);
