#include "world/observers/observer.h"

void columns_add(Arena *arena, ResultColumns *columns, const ResultColumn *added, int count,
                 const char *subject) {
    for (int i = 0; i < count; i++) {
        ResultColumn *column = ARENA_PUSH(arena, columns->items, columns->count, added[i]);
        if (subject) {
            column->name = arena_format(arena, "%s_%s", subject, column->name);
            column->long_name = arena_format(arena, "%s of %s", column->long_name, subject);
        }
    }
}
