#include "world/observers/contact_list.h"

static bool is_rod(const Stage *stage, int shape) {
    return stage->shapes[shape].solid.outline != OUTLINE_BALL;
}

static void add(ContactList *list, Arena *arena, const Contact *contact) {
    if (list->count == list->room)
        (void)ARENA_PUSH(arena, list->items, list->room, *contact);
    list->items[list->count++] = *contact;
}

static void add_closed(ContactList *list, const Stage *stage, const State *state, bool of_rods) {
    for (int i = 0; i < state->contact_count; i++) {
        const Contact *each = &state->contacts[i];
        bool has_rod =
            is_rod(stage, each->shape) || (!each->is_with_obstacle && is_rod(stage, each->other));
        if (has_rod == of_rods && contact_is_closed(each))
            add(list, stage->arena, each);
    }
}

void contact_list_see_forces(ContactList *list, const Stage *stage, const State *state) {
    list->count = 0;
    add_closed(list, stage, state, true);
}

void contact_list_finish(ContactList *list, const Stage *stage, const State *state) {
    add_closed(list, stage, state, false);
}
