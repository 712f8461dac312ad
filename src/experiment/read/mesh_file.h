/* An STL or OBJ file, as triangles or as an obstacle. */
#pragma once

#include "experiment/experiment.h"

bool is_mesh_name(const char *name);

/* Of a file with such a name. They have only their corners. */
bool read_triangles(const Attachment *file, double unit, Arena *arena, Triangle **triangles,
                    int *count, Error *error);

/* Sets the obstacle's mesh and checksum. */
bool read_mesh(Experiment *experiment, const Node *node, ObstacleLayout *obstacle, Error *error);
