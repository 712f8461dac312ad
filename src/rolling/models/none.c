#include "../model.h"

const Model rs_model_none = {"none",
                             "No resistance to roll or spin: a ball rolls for ever.",
                             NULL,
                             {.law = LAW_NONE},
                             false};
