/* What the entries of a custom scene are made of. */
#pragma once

#include "experiment/read/formulas.h"

typedef struct {
    const char *name, *meaning;
} LayoutKey;

/* In metres. Positions keep to where a double resolves a contact's skin. */
#define FARTHEST_PLACE 1e6
#define SHORTEST_LENGTH 1e-12

/* For read_amount(): a number from `least` up to FARTHEST_PLACE. */
static inline Parameter amount_role(const char *name, Dimension dimension, double least) {
    return (Parameter){
        .name = name, .dimension = dimension, .least = least, .most = FARTHEST_PLACE};
}

/* The same for a formula that may name `time`. */
static inline Parameter timed_role(const char *name, Dimension dimension) {
    Parameter role = amount_role(name, dimension, -FARTHEST_PLACE);
    role.takes_time = true;
    return role;
}

/* `fewest` is 2 where z may be left out. Each of these does nothing if `node` is NULL. */
bool read_vector(Experiment *experiment, const Node *node, Parameter part, int fewest,
                 Amount vector[3], Error *error);
bool read_direction(Experiment *experiment, const Node *node, const char *name, Amount vector[3],
                    Error *error);
bool read_size(Experiment *experiment, const Node *node, const char *name, Amount *size,
               Error *error);

static inline bool vector_is_zero(const Amount vector[3]) {
    return amount_is_zero(vector[0]) && amount_is_zero(vector[1]) && amount_is_zero(vector[2]);
}

/* The keys of `map` that are among these parameters. */
bool read_local_values(Experiment *experiment, const Node *map, const ParameterId *ids,
                       LocalValues *values, Error *error);

bool check_list(const Node *list, const char *what, int most, Error *error);
