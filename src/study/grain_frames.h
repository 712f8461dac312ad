/* The grains of a film. Thousands of them would take gigabytes as JSON numbers, so a frame has
 * their places as one text of short numbers, and the turns of clumps as another. */
#pragma once

#include "document/json.h"
#include "world/scene/scene.h"

/* Their `radii` and `groups`, the `names` of those or null, their `clumps`, and the `unit` that
 * places are counted in. */
json_t *grains_json(const Scene *scene, const World *world);

/* The x, y and z of each, and its speed in m/s. All four are "nan" once it has been removed. */
json_t *grain_places_json(const World *world);

/* The quaternion of each, in thousandths, or "nan"; NULL if no body is a clump. */
json_t *grain_turns_json(const World *world);

/* What a fixed camera should take in. */
typedef struct {
    bool has_begun;
    Bounds shown;
    Bounds limit; /* bodies beyond it are not followed */
} Framing;

/* All the bodies as they start, and the bulk of them in each later frame. */
void framing_add(Framing *framing, const World *world);

/* That, with the obstacles that are near and not much larger. */
Bounds framing_window(const Framing *framing, const Scene *scene, const Stage *stage);
