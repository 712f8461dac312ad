#include "stats/sampling.h"

#include "base/names.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_qrng.h>
#include <math.h>

DEFINE_NAMES(sample_method_name, "sobol", "latin", "random", "listed")

/* GSL gives its Sobol points only in order. Each differs from the one before by a direction
 * number, and point 2^k is the first to use number k; with those, any point can be had. */
void sampling_prepare(Sampling *sampling, int dimensions) {
    if (sampling->method != SAMPLE_SOBOL)
        return;
    gsl_qrng *generator = gsl_qrng_alloc(gsl_qrng_sobol, (unsigned)dimensions);
    double points[2][MOST_SAMPLE_DIMENSIONS] = {{0}};
    int bit = 0;
    for (int64_t number = 1; (int64_t)1 << bit < sampling->count; number++) {
        double *point = points[number % 2], *before = points[1 - number % 2];
        gsl_qrng_get(generator, point);
        if (number != (int64_t)1 << bit)
            continue;
        for (int i = 0; i < dimensions; i++)
            sampling->directions[i][bit] =
                (uint32_t)ldexp(point[i], 32) ^ (uint32_t)ldexp(before[i], 32);
        bit++;
    }
    gsl_qrng_free(generator);
}

/* SplitMix64's mixing function (Steele, Lea and Flood, 2014), as a generator with random access. */
static uint64_t mix(uint64_t key, uint64_t number) {
    uint64_t bits = key + (number + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static double share_of(uint32_t bits) {
    return ldexp(bits + 0.5, -32);
}

/* A Feistel network shuffles the next power of four; repeating it brings a number into range. */
static uint64_t shuffle(uint64_t key, uint64_t number, uint64_t count) {
    int half = 1;
    while ((uint64_t)1 << (2 * half) < count)
        half++;
    uint64_t mask = ((uint64_t)1 << half) - 1;
    do {
        for (uint64_t round = 0; round < 6; round++) {
            uint64_t right = number & mask;
            number = right << half | ((number >> half ^ mix(key + round, right)) & mask);
        }
    } while (number >= count);
    return number;
}

double sampling_coordinate(const Sampling *sampling, int64_t point, int dimension) {
    uint64_t key = mix(mix(sampling->seed, 0), (uint64_t)dimension), number = (uint64_t)point;
    if (sampling->method == SAMPLE_SOBOL) {
        uint32_t bits = (uint32_t)key; /* a digital shift, which keeps the sequence's balance */
        uint64_t gray = number ^ (number >> 1);
        for (int bit = 0; gray; bit++, gray >>= 1)
            bits ^= gray & 1 ? sampling->directions[dimension][bit] : 0;
        return share_of(bits);
    }
    double share = share_of((uint32_t)mix(key, number));
    if (sampling->method == SAMPLE_RANDOM)
        return share;
    double stratum = (double)shuffle(mix(~key, 0), number, (uint64_t)sampling->count);
    return fmin((stratum + share) / (double)sampling->count, nextafter(1, 0));
}

double truncated_normal_quantile(double share, double low, double high) {
    double below = gsl_cdf_ugaussian_P(low);
    return gsl_cdf_ugaussian_Pinv(below + share * (gsl_cdf_ugaussian_P(high) - below));
}
