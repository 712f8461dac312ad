/* A parameter that varies: a list, a range, or in a sampled sweep a distribution. */
#pragma once

#include "document/fields.h"
#include "world/scene/setup.h"

/* HDF5 allows 32 dimensions, and a recording takes one. */
enum { MOST_AXES = 31, AXIS_MOST_VALUES = 1000000 };

/* Some of the axes of an experiment, by their numbers. */
typedef uint32_t AxisSet;
#define ALL_AXES (~(AxisSet)0)

typedef struct {
    int number; /* among the axes of its experiment */
    ParameterId id;
    const Parameter *parameter;
    Place place;
    enum { AXIS_LIST, AXIS_RANGE, AXIS_UNIFORM, AXIS_NORMAL } kind;
    int64_t count;  /* 0 for a distribution */
    double *values; /* a range has none until axis_expand() */
    double least, most;

    bool may_repeat; /* a value in its list */
    bool is_logarithmic;
    double from, to, step; /* `step` is 0 where `count` was given */
    double mean, sd;
    bool is_sd_relative; /* it is written as a share of the mean */
} Axis;

const char *spacing_name(int index);

/* The empty set for NULL. */
static inline AxisSet axis_bit(const Axis *axis) {
    return axis ? (AxisSet)1 << axis->number : 0;
}

/* One value, within the parameter's bounds. Leaves it as it is if `node` is NULL. */
bool read_parameter_value(const Node *node, const Parameter *parameter, double *value,
                          Error *error);

bool check_parameter_value(const Node *node, const Parameter *parameter, double value,
                           Error *error);

/* `axis` has its number, id and parameter already. */
bool axis_read(Arena *arena, const Node *node, bool is_sampled, Axis *axis, Error *error);
bool axis_read_distribution(const Node *map, Axis *axis, Error *error);
const char *axis_distribution_name(const Axis *axis);

/* The value that `share` of all draws fall below; of listed values, each is as likely. */
double axis_quantile(const Axis *axis, double share);

/* The positions of its values, from least to most. */
const int64_t *axis_rising_order(Arena *arena, const Axis *axis);

/* Apart from axis_read(), so that an oversized sweep is refused before any work is done. */
bool axis_expand(Arena *arena, Axis *axis, Error *error);

/* The position of the value nearest to `value`, if within 1e-9 of it; or -1. */
int64_t axis_find(const Axis *axis, double value);

/* "0.1, 0.25, 0.5 m", cut short in the middle after `most` values. */
Phrase axis_text(const Axis *axis, int most);
