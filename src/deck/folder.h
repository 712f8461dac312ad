/* A deck on disk. Beside LIGGGHTS's files, deck.json has the experiment as a results file would,
 * and the checksum of each file, by which a later deck knows what it may replace. */
#pragma once

#include "deck/deck.h"

bool folder_write(const Deck *deck, const char *folder, bool force, Error *error);

/* Only what LIGGGHTS reads, into a new folder. Any thread may call it. */
bool folder_write_for_run(const Deck *deck, const char *folder, Error *error);

/* What `measure` needs of a deck. */
typedef struct {
    Arena arena;
    const char *path;
    Experiment experiment;
    int64_t world;
    Setup setup;
    Stage stage;
    const char *fingerprint;
    double tick;        /* in seconds */
    const char *edited; /* the name of a file that is no longer as it was written; or NULL */
} Folder;

/* Call folder_close() whether this succeeds or not. */
bool folder_open(Folder *folder, const char *path, Error *error);
void folder_close(Folder *folder);
