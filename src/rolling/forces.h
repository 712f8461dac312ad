/* The solved force of a contact, for the engine. It is not part of the public API. */
#pragma once

#include "rollsweep.h"
#include "vec3.h"

#include <stdbool.h>

typedef struct Point RsTrace;

/* What the caller knows of a contact in the step ahead. */
typedef struct {
    double pull;    /* a force that it has added to draw the two together */
    bool is_solved; /* it has found the rest, where the forecast for a ball would not hold */
    double load;
    Vec3 torque; /* against the roll, up to a sign */
} RsHint;

/* As rs_add_contacts(), for arguments that are known to be valid. Unless `traces` is NULL, each
 * contact that gets a joint and a model also gets its trace there, which holds until the next
 * rs_begin_step(). `hints` may be NULL too. */
RsStatus rs_add_traced_contacts(RsRolling *rolling, const RsResistance *resistance,
                                const dContact *contacts, int count, dJointGroupID group,
                                const RsHint *hints, const RsTrace **traces);

/* Once the world has been stepped: the force on the contact's first geom, which must have a free
 * body, and the torque about the contact's point. */
void rs_solved_force(const RsTrace *trace, Vec3 *force, Vec3 *torque);
