/* A column of a table of motion, as a smooth function of time. */
#pragma once

#include "base/arena.h"
#include "base/rates.h"

typedef struct {
    int count;
    const double *times, *values, *slopes;
    double frequency; /* that of a sine with the same top speed and acceleration */
    double fastest, hardest;
    double least, most;
    double ends; /* after this it is still */
} Timetable;

/* There are two rows or more, whose times rise. They must outlive it. */
const Timetable *timetable_create(const double *times, const double *values, int count,
                                  Arena *arena);

/* It is still before its first row and after its last. */
Rates timetable_at(const Timetable *table, double time);
