/* The solved force of a contact, for the engine. It is not part of the public API. */
#pragma once

#include "rollsweep.h"
#include "vec3.h"

typedef struct Point RsTrace;

/* As rs_add_contacts(), for arguments that are known to be valid. Unless `traces` is NULL, each
 * contact that gets a joint and a model also gets its trace there, which holds until the next
 * rs_begin_step(). `pulls`, unless NULL, are forces that the caller has added to draw the two
 * together at each. */
RsStatus rs_add_traced_contacts(RsRolling *rolling, const RsResistance *resistance,
                                const dContact *contacts, int count, dJointGroupID group,
                                const double *pulls, const RsTrace **traces);

/* Once the world has been stepped: the force on the contact's first geom, which must have a free
 * body, and the torque about the contact's point. */
void rs_solved_force(const RsTrace *trace, Vec3 *force, Vec3 *torque);
