/* Starts LIGGGHTS, with no shell in between, and sees it to its end. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct {
    int word_count;
    const char **words; /* the command, without LIGGGHTS's own options */
    const char *version;
} Launcher;

/* Finds the programs, and tries them once in `folder`. */
bool launcher_find(Launcher *launcher, int ranks, const char *folder, Arena *arena, Error *error);

typedef struct {
    bool (*goes_on)(void *context); /* asked many times a second */
    void *context;
} Watch;

typedef struct {
    enum { RUN_FINISHED, RUN_ABORTED, RUN_KILLED } end; /* killed: by us, or from outside */
    const char *message;                                /* why it did not finish */
} RunEnd;

/* Runs a script in `folder`, an absolute path. `watch` may be NULL. */
RunEnd launcher_run(const Launcher *launcher, const char *folder, const char *script,
                    const Watch *watch, Arena *arena);

/* With all that is in it. No link is followed. */
void run_folder_remove(const char *folder);
