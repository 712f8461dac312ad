#pragma once

#include <stdint.h>

/* The 95 % interval of the mean of `count` repeats reaches this many standard errors each way. */
double student_reach(int64_t count);
