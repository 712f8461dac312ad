/* The geometry of an STL or OBJ file. Assimp would name no lines, pass over some damage in silence,
 * and open the files that an OBJ names. */
#pragma once

#include "experiment/attachments.h"

enum { MOST_POLYGON_CORNERS = 4096 };

/* In single precision, as a binary STL is, so that every form of a mesh gives the same. */
typedef struct {
    float x, y, z;
} MeshVertex;

typedef struct {
    int vertex_count, face_count, corner_count;
    MeshVertex *vertices;
    int *face_sizes; /* from 3 to MOST_POLYGON_CORNERS */
    int *corners;    /* positions in `vertices`, for one face after another */
} Polygons;

/* Each adds to `polygons`, which starts empty. */
bool polygons_of_stl(const Attachment *file, Arena *arena, Polygons *polygons, Error *error);
bool polygons_of_obj(const Attachment *file, Arena *arena, Polygons *polygons, Error *error);
