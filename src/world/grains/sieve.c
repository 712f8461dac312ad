#include "world/grains/sieve.h"

#include <math.h>
#include <stdbool.h>

/* The grains in the pan reach down to this share of the finest sieve. */
static const double PAN = 0.9;

/* Shares that are summed in a formula may miss by so much. */
static const double ROUNDING = 1e-9;

/* The number of the point that is so many from the fine end. */
static int from_finest(const Sieve *sieve, int rank) {
    bool falls = sieve->diameters[0] > sieve->diameters[sieve->count - 1];
    return falls ? sieve->count - 1 - rank : rank;
}

SieveFault sieve_fault(const Sieve *sieve, int *point) {
    SieveFault fault = SIEVE_SOUND;
    for (int rank = 1; rank < sieve->count; rank++) {
        int own = from_finest(sieve, rank), finer = from_finest(sieve, rank - 1);
        double step = sieve->diameters[own] / sieve->diameters[finer] - 1;
        if (step < ROUNDING) {
            *point = own > finer ? own : finer;
            return step < -ROUNDING ? SIEVE_UNORDERED : SIEVE_REPEATS;
        }
        if (!fault && sieve->shares[own] < sieve->shares[finer] - ROUNDING) {
            *point = own;
            fault = SIEVE_FALLS;
        }
    }
    if (fault)
        return fault;
    *point = from_finest(sieve, sieve->count - 1);
    return sieve->shares[*point] < 1 - ROUNDING ? SIEVE_ENDS_SHORT : SIEVE_SOUND;
}

double sieve_pan(const Sieve *sieve) {
    return sieve->shares[from_finest(sieve, 0)];
}

/* The grains that pass one sieve and not the next. */
typedef struct {
    double finest, coarsest;
    double number; /* of grains, in a sample whose cubed diameters add up to 1 */
} Fraction;

static Fraction fraction_under(const Sieve *sieve, int rank) {
    int own = from_finest(sieve, rank), finer = from_finest(sieve, rank ? rank - 1 : 0);
    double coarsest = sieve->diameters[own], finest = sieve->diameters[finer] * (rank ? 1 : PAN);
    double mass = sieve->shares[own] - (rank ? sieve->shares[finer] : 0);
    if (!(mass > ROUNDING && coarsest > finest))
        return (Fraction){finest, coarsest, 0};
    return (Fraction){finest, coarsest,
                      mass * (pow(finest, -3) - pow(coarsest, -3)) / (3 * log(coarsest / finest))};
}

static double number_of_all(const Sieve *sieve) {
    double number = 0;
    for (int rank = 0; rank < sieve->count; rank++)
        number += fraction_under(sieve, rank).number;
    return number;
}

double sieve_diameter(const Sieve *sieve, double share) {
    double left = share * number_of_all(sieve), diameter = sieve->diameters[0];
    for (int rank = 0; rank < sieve->count; rank++) {
        Fraction each = fraction_under(sieve, rank);
        if (each.number == 0)
            continue;
        double along = left / each.number;
        if (along < 1 && share < 1)
            return each.finest / cbrt(1 - along * (1 - pow(each.finest / each.coarsest, 3)));
        left -= each.number;
        diameter = each.coarsest;
    }
    return diameter;
}

double sieve_mean_cube(const Sieve *sieve) {
    return 1 / number_of_all(sieve);
}
