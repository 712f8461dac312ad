/* Running out of memory is the one failure that is not carried up: it ends the process, as a kill
 * would, and the journal keeps the worlds that have finished. */
#pragma once

#include <stddef.h>

/* Says so on standard error, and exits with EXIT_FAILURE. It needs no memory itself. */
_Noreturn void out_of_memory(void);

/* As realloc(), for `count` items, but it never fails. */
void *resized(void *items, int count, size_t size);
