/* VTK's XML formats, which ParaView reads: points or triangles with values on them, and the
 * collection that gives each such file its time. */
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef struct {
    const char *name;
    int components;
    const double *values; /* for each point, or each triangle */
} VtkArray;

typedef struct {
    int64_t point_count;
    const double *points;
    bool are_triangles; /* each three in turn; otherwise each point stands alone */
    int array_count;
    const VtkArray *arrays;
    int cell_array_count; /* these have a value for each triangle */
    const VtkArray *cell_arrays;
} VtkPiece;

bool vtk_write_piece(const char *path, VtkPiece *piece, Error *error);

typedef struct {
    double time;
    int part;
    const char *name, *file; /* of the part; and from the collection's folder */
} VtkEntry;

typedef struct {
    int count;
    VtkEntry *entries;
} VtkCollection;

bool vtk_write_collection(const char *path, VtkCollection *collection, Error *error);
