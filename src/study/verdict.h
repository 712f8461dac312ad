/* Whether stored worlds lie within the scatter of their disturbed runs: each by itself, and many
 * together. A number that has once agreed is not looked at again. */
#pragma once

#include "stats/scatter.h"
#include "store/compare.h"
#include "study/digest.h"
#include "study/perturbation.h"

enum { MOST_RUNS = MOST_SCATTER_SAMPLES };

typedef enum {
    VERDICT_OPEN, /* it needs more runs; never after MOST_RUNS */
    VERDICT_AGREES,
    VERDICT_RARE, /* unlike any run, in a way that is chance in a few of many worlds */
    VERDICT_DIFFERS
} Verdict;

/* A stored world that is not what this build gives. */
typedef struct {
    int64_t slot;
    double *stored;          /* its digest */
    double *runs[MOST_RUNS]; /* theirs; the first is undisturbed */
    int run_count;
    double chosen_step;  /* of its runs, under `timestep: auto` */
    bool changes_course; /* by the perturbation, or since its bodies are chaotic */
    Verdict *verdicts;   /* on each item of the digest */
    Verdict verdict;
} Suspect;

typedef struct {
    Digest digest;
    const Perturbation *perturbation;
    Tolerance tolerance;
    double risk; /* of a false alarm, for one number */
} Standard;

void judge_world(const Standard *standard, Suspect *suspect);

/* Of one item of its digest, among the runs that have it. */
Scatter suspect_scatter(const Suspect *suspect, int item);

/* Whether one item is shifted the same way in these worlds, which have equally many runs.
 * `*shift` is in standard deviations of one world. */
Verdict judge_shift(const Standard *standard, const Suspect *suspects, int count, int item,
                    double *shift);

/* How many of so many honest worlds may have the verdict `rare`. */
int64_t most_rare_worlds(int64_t world_count);
