/* The closed contacts of a world at its end, each with the force that it last had. */
#pragma once

#include "world/state.h"

/* A contact takes over the force of the one before it that has its normal. The points along a rod
 * all have the same, so theirs are kept here as they were solved. Start with zeros. */
typedef struct {
    int count, room;
    Contact *items;
} ContactList;

/* Once the forces of a step or substep are known. */
void contact_list_see_forces(ContactList *list, const Stage *stage, const State *state);

/* Once the world has ended: adds all the others. */
void contact_list_finish(ContactList *list, const Stage *stage, const State *state);
