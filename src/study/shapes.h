/* Obstacles, regions and clumps as JSON, for the figures and the films. */
#pragma once

#include "document/json.h"
#include "world/scene/scene.h"

/* Its kind, place, size and turn. */
json_t *obstacle_shape_json(const Obstacle *obstacle);

/* That, with its motion and its `facets` as it was placed: nine numbers for each. What has no end
 * is drawn so that it covers the window for `duration`. */
json_t *obstacle_facets_json(const Obstacle *obstacle, Bounds window, double duration);

/* Where the three axes and the origin have been carried to; null once it has vanished. */
json_t *obstacle_pose_json(const Obstacle *obstacle, const Pose *pose);

/* The facets alone. What has no end is drawn across the window. */
json_t *facets_json(const Obstacle *obstacle, Bounds window);
json_t *volume_facets_json(const Volume *volume);

/* Of each: its name, whether it removes, and its facets. */
json_t *regions_json(const Scene *scene, const Stage *stage);

/* The first obstacle that turns, or else the one that the scene measures as a drum; or -1. */
int shown_drum(const Scene *scene, const Stage *stage);

/* Its number as `obstacle`, and the `axis` about which it turns forward; null if there is none. */
json_t *drum_json(const Scene *scene, const Stage *stage);

/* [x, y, z, r] of each sphere, in radii and in the axes that it was given in; null for NULL. */
json_t *unit_clump_json(const Clump *clump);

/* That of each group of grains. */
json_t *group_clumps_json(const Scene *scene, const Stage *stage);

Bounds body_bounds(const Body *body, Vec3 position);

/* Its bounds; on a side where it has none, as a ground has no bottom, those of `otherwise`. */
Bounds finite_part(const Obstacle *obstacle, Bounds otherwise);

/* Of all its bodies. */
Bounds starting_bounds(const Stage *stage);
