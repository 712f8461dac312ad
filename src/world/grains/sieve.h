/* The sizes of a material, as a sieve analysis gives them. */
#pragma once

enum { MOST_SIEVES = 64 };

/* Each share is of the mass that passes that diameter. Between two points, it rises in a straight
 * line against the logarithm of the diameter. */
typedef struct {
    int count; /* 0 if there is no curve */
    double diameters[MOST_SIEVES], shares[MOST_SIEVES];
} Sieve;

typedef enum {
    SIEVE_SOUND,
    SIEVE_REPEATS,   /* a diameter */
    SIEVE_UNORDERED, /* its diameters neither all rise nor all fall */
    SIEVE_FALLS,     /* less passes a coarser sieve than a finer one */
    SIEVE_ENDS_SHORT /* not all passes the coarsest */
} SieveFault;

/* `point` gets the number of the point that shows it. Any curve can be drawn from all the same. */
SieveFault sieve_fault(const Sieve *sieve, int *point);

/* The share that passes the finest sieve. Those grains are made just fine enough to do so. */
double sieve_pan(const Sieve *sieve);

/* The diameter that this share of the grains is finer than, by number. */
double sieve_diameter(const Sieve *sieve, double share);

static inline double sieve_finest(const Sieve *sieve) {
    return sieve_diameter(sieve, 0);
}

/* The mean of the cubes of the diameters, by number. */
double sieve_mean_cube(const Sieve *sieve);
