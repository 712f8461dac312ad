/* What theory and the test for rest need to know of a model. It is not part of the public API. */
#pragma once

#include <stdbool.h>

typedef struct {
    enum {
        LAW_NONE,
        LAW_DRY,    /* the torque is f times the load, at any speed */
        LAW_VISCOUS /* it is in proportion to the speed */
    } law;
    bool rocks;                /* it never comes to an exact stop */
    bool sees_own_weight_only; /* and not what the body carries */
} ModelTraits;

const ModelTraits *rs_model_traits(int model);
