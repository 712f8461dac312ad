/* The files that an experiment names. The results file carries them, and so needs no others. */
#pragma once

#include "document/document.h"

enum { MOST_ATTACHMENTS = 256 };

/* Of all the files of one sort together. */
enum { TABLES_MOST_BYTES = 256 << 20, MESHES_MOST_BYTES = 1024 << 20 };
enum { MESH_MOST_BYTES = 512 << 20 }; /* of one */

typedef struct {
    const char *name;  /* as the experiment gives it */
    const char *path;  /* for messages */
    const char *bytes; /* with a NUL after them */
    size_t size;
    bool is_mesh;
    int stored_number; /* from 1, if it came out of a results file */
    int mention_count;
    const char ***mentions; /* the texts in the experiment that give its name */
} Attachment;

typedef struct {
    const char *folder; /* that names start from; NULL if none but the items may be named */
    int count;
    Attachment *items;
} Attachments;

/* The folder for the names in the experiment file at `path`. */
const char *attachments_folder(Arena *arena, const char *path);

/* The file that `node` names, which is read unless it is attached already. A results file's copy
 * gives way to a file of that name in `folder`. */
bool attachments_get(Attachments *attachments, Arena *arena, Node *node, Attachment *file,
                     Error *error);

/* As attachments_get(), but under the limits for meshes. */
bool attachments_get_mesh(Attachments *attachments, Arena *arena, Node *node, Attachment *file,
                          Error *error);

/* Renames each, here and where it is mentioned, so that all can lie in one folder beside a file
 * named `taken`. Returns whether any name has changed. */
bool attachments_flatten(Attachments *attachments, Arena *arena, const char *taken);

/* Sixteen hex digits. */
const char *checksum_text(Arena *arena, const void *bytes, size_t size);
