#include "experiment/attachments.h"

#include "base/files.h"
#include "table/table.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

const char *attachments_folder(Arena *arena, const char *path) {
    struct stat status;
    bool is_piped = strncmp(path, "/dev/", 5) == 0 && strncmp(path, "/dev/shm/", 9) != 0;
    return is_piped || stat(path, &status) != 0 || !S_ISREG(status.st_mode)
               ? "."
               : path_folder(arena, path);
}

static Attachment *find(const Attachments *attachments, int count, const char *name) {
    for (int i = 0; i < count; i++)
        if (strcmp(attachments->items[i].name, name) == 0)
            return &attachments->items[i];
    return NULL;
}

static const char *path_of(const char *folder, const char *name, Arena *arena) {
    return *name == '/' || strcmp(folder, ".") == 0 ? name
                                                    : arena_format(arena, "%s/%s", folder, name);
}

/* The latest of that name, unless it is a stored copy and the folder has the file itself. */
static Attachment *find_current(const Attachments *attachments, const char *name, Arena *arena) {
    for (int i = attachments->count - 1; i >= 0; i--) {
        Attachment *file = &attachments->items[i];
        if (strcmp(file->name, name) != 0)
            continue;
        bool gives_way = file->stored_number && attachments->folder &&
                         path_exists(path_of(attachments->folder, name, arena));
        return gives_way ? NULL : file;
    }
    return NULL;
}

/* Whatever they are: it is for their reader to ask for text. */
static bool read_bytes(Attachment *file, size_t size, Arena *arena, Place place, Error *error) {
    size_t most = file->is_mesh ? MESH_MOST_BYTES : TABLE_MOST_BYTES;
    if (size > most)
        return refuse(error, ((Place){file->path, 1}),
                      "too large: the limit for this kind of file is %zu MiB", most >> 20);
    input_note(file->path);
    FILE *stream = fopen(file->path, "rb");
    if (!stream)
        return refuse(error, place, "cannot read '%.300s': %s", file->path, strerror(errno));
    char *bytes = ARENA_NEW(arena, char, size + 1);
    file->bytes = bytes;
    file->size = fread(bytes, 1, size, stream);
    fclose(stream);
    return file->size == size || refuse(error, place, "cannot read all of '%.300s'", file->path);
}

static bool attach(Attachments *attachments, Arena *arena, const Node *node, bool is_mesh,
                   Error *error) {
    const char *name = node->text, *folder = attachments->folder;
    if (!folder)
        return refuse(error, node->place, "the results file does not hold '%.200s'", name);
    Attachment file = {.name = name, .path = path_of(folder, name, arena), .is_mesh = is_mesh};
    struct stat status;
    if (stat(file.path, &status) != 0)
        return refuse(error, node->place, "cannot read '%.300s': %s%s", file.path, strerror(errno),
                      *name == '/' ? "" : "; a name starts from the experiment file's folder");
    if (!S_ISREG(status.st_mode) || status.st_size == 0)
        return refuse(error, node->place, "'%.300s' is %s", file.path,
                      S_ISREG(status.st_mode) ? "empty" : "not a regular file");
    if (!read_bytes(&file, (size_t)status.st_size, arena, node->place, error))
        return false;
    size_t total = file.size, most = is_mesh ? MESHES_MOST_BYTES : TABLES_MOST_BYTES;
    for (int i = 0; i < attachments->count; i++)
        total += attachments->items[i].is_mesh == is_mesh ? attachments->items[i].size : 0;
    if (attachments->count == MOST_ATTACHMENTS || total > most)
        return refuse(error, node->place, "too much in files: the limit is %d, with %zu MiB in all",
                      MOST_ATTACHMENTS, most >> 20);
    (void)ARENA_PUSH(arena, attachments->items, attachments->count, file);
    return true;
}

static bool get(Attachments *attachments, Arena *arena, Node *node, bool is_mesh, Attachment *file,
                Error *error) {
    if (node->kind != NODE_SCALAR || node_is_blank(node))
        return refuse(error, node->place, "give the name of one file here");
    Attachment *found = find_current(attachments, node->text, arena);
    if (!found && !attach(attachments, arena, node, is_mesh, error))
        return false;
    found = found ? found : &attachments->items[attachments->count - 1];
    (void)ARENA_PUSH(arena, found->mentions, found->mention_count, &node->text);
    found->is_mesh = is_mesh;
    *file = *found;
    return true;
}

bool attachments_get(Attachments *attachments, Arena *arena, Node *node, Attachment *file,
                     Error *error) {
    return get(attachments, arena, node, false, file, error);
}

bool attachments_get_mesh(Attachments *attachments, Arena *arena, Node *node, Attachment *file,
                          Error *error) {
    return get(attachments, arena, node, true, file, error);
}

bool attachments_flatten(Attachments *attachments, Arena *arena, const char *taken) {
    bool has_changed = false;
    for (int i = 0; i < attachments->count; i++) {
        Attachment *file = &attachments->items[i];
        const char *slash = strrchr(file->name, '/'), *last = slash ? slash + 1 : file->name;
        const char *name = last;
        for (int number = 2;
             !name[strspn(name, ".")] || strcmp(name, taken) == 0 || find(attachments, i, name);
             number++)
            name = arena_format(arena, "%d-%s", number, last);
        has_changed = has_changed || strcmp(name, file->name) != 0;
        file->name = name;
        for (int m = 0; m < file->mention_count; m++)
            *file->mentions[m] = name;
    }
    return has_changed;
}

const char *checksum_text(Arena *arena, const void *bytes, size_t size) {
    return arena_format(arena, "%08lx%08lx", crc32_z(0, bytes, size), adler32_z(1, bytes, size));
}
