#include "experiment/attachments.h"

#include "base/files.h"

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

static bool attach(Attachments *attachments, Arena *arena, const Node *node, Error *error) {
    const char *name = node->text, *folder = attachments->folder;
    if (!folder)
        return refuse(error, node->place, "the results file does not hold '%.200s'", name);
    bool is_whole = *name == '/' || strcmp(folder, ".") == 0;
    Attachment file = {.name = name,
                       .path = is_whole ? name : arena_format(arena, "%s/%s", folder, name)};
    struct stat status;
    if (stat(file.path, &status) != 0)
        return refuse(error, node->place, "cannot read '%.300s': %s%s", file.path, strerror(errno),
                      *name == '/' ? "" : "; a name starts from the experiment file's folder");
    if (!S_ISREG(status.st_mode) || status.st_size == 0)
        return refuse(error, node->place, "'%.300s' is %s", file.path,
                      S_ISREG(status.st_mode) ? "empty" : "not a regular file");
    if (!file_read(arena, file.path, ATTACHMENT_MOST_BYTES, &file.bytes, &file.size, error))
        return false;
    size_t total = file.size;
    for (int i = 0; i < attachments->count; i++)
        total += attachments->items[i].size;
    if (attachments->count == MOST_ATTACHMENTS || total > ATTACHED_MOST_BYTES)
        return refuse(error, node->place, "too much in files: the limit is %d, with %d MiB in all",
                      MOST_ATTACHMENTS, ATTACHED_MOST_BYTES >> 20);
    (void)ARENA_PUSH(arena, attachments->items, attachments->count, file);
    return true;
}

bool attachments_get(Attachments *attachments, Arena *arena, Node *node, Attachment *file,
                     Error *error) {
    if (node->kind != NODE_SCALAR || node_is_blank(node))
        return refuse(error, node->place, "give the name of one file here");
    Attachment *found = find(attachments, attachments->count, node->text);
    if (!found && !attach(attachments, arena, node, error))
        return false;
    found = found ? found : &attachments->items[attachments->count - 1];
    (void)ARENA_PUSH(arena, found->mentions, found->mention_count, &node->text);
    *file = *found;
    return true;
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
