/* A table whose columns are parameters, which are each row's conditions, and measured results. */
#pragma once

#include "fit/data.h"

/* Whether it has a column of times instead. */
bool table_is_path(const Data *data, const Table *table, bool *is_path, Error *error);

bool table_add(Data *data, const Table *table, Error *error);
