#pragma once

#include <math.h>
#include <stdint.h>

/* Either end may be infinite. */
typedef struct {
    double least, most;
} Range;

#define ANY_VALUE ((Range){-INFINITY, INFINITY})

static inline int64_t smaller_of(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t larger_of(int64_t a, int64_t b) {
    return a > b ? a : b;
}
