/* The spheres of a clump, from a table or a mesh. `unit` is that of bare numbers, or NaN. */
#pragma once

#include "experiment/attachments.h"
#include "world/geometry/clump.h"

/* It gives no moments. `places` gets that of each sphere. */
bool read_clump_table(const Attachment *file, double unit, Arena *arena, ClumpSource *source,
                      Place places[MOST_CLUMP_SPHERES], Error *error);

bool read_clump_mesh(const Attachment *file, double unit, int most, Arena *arena,
                     ClumpSource *source, Error *error);
