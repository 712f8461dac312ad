#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void say(const char *text) {
    if (write(STDERR_FILENO, text, strlen(text)) < 0)
        _exit(EXIT_FAILURE);
}

_Noreturn void out_of_memory(void) {
    static atomic_flag is_told = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&is_told))
        pause(); /* another thread is ending the process */
    if (isatty(STDERR_FILENO))
        say("\n"); /* after a line of progress */
    say("rollsweep: out of memory; allow it more, or use fewer --threads or a smaller world\n");
    _exit(EXIT_FAILURE);
}

void *resized(void *items, int count, size_t size) {
    items = realloc(items, (size_t)count * size);
    if (!items)
        out_of_memory();
    return items;
}
