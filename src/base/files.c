#include "base/files.h"

#include "base/arena.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <zlib.h>

/* ---- Paths, reading and writing */

const char *path_folder(Arena *arena, const char *path) {
    return dirname(arena_format(arena, "%s", path));
}

static const char *last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_without_extension(Arena *arena, const char *path) {
    const char *dot = strrchr(last_part(path), '.');
    return dot && dot != last_part(path) ? arena_format(arena, "%.*s", (int)(dot - path), path)
                                         : path;
}

const char *path_stem(Arena *arena, const char *path) {
    return last_part(path_without_extension(arena, path));
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(last_part(path), '.');
    return dot ? dot + 1 : "";
}

bool path_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool path_same_file(const char *first, const char *second) {
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

bool file_read(Arena *arena, const char *path, size_t most, const char **bytes, size_t *size,
               Error *error) {
    input_note(path);
    return file_inspect(arena, path, most, bytes, size, error);
}

bool file_inspect(Arena *arena, const char *path, size_t most, const char **bytes, size_t *size,
                  Error *error) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return refuse_file(error, path, "cannot read: %s", strerror(errno));
    char *buffer = ARENA_NEW(arena, char, most + 2); /* pages that stay unused cost nothing */
    *size = fread(buffer, 1, most + 1, file);
    *bytes = buffer;
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause)
        return refuse_file(error, path, "cannot read: %s", strerror(cause));
    if (strncmp(buffer, "\x89HDF", 4) == 0)
        return refuse(error, ((Place){path, 1}), "this is an HDF5 file, not text");
    return *size <= most ||
           refuse(error, ((Place){path, 1}),
                  "too large: the limit for this kind of file is %zu MiB", most >> 20);
}

void folders_create(const char *path) {
    Arena arena = {0};
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        mkdir(arena_format(&arena, "%.*s", (int)(slash - path), path), 0777);
    arena_free(&arena);
}

bool output_prepare(const char *path, Error *error) {
    struct stat status;
    if (!*last_part(path) || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return refuse_file(error, path, "cannot write: the output must be a regular file");
    Arena arena = {0};
    const char *folder = path_folder(&arena, path);
    bool ready = (mkdir(folder, 0777) == 0 || errno == EEXIST) &&
                 access(arena_format(&arena, "%s/.", folder), W_OK) == 0;
    int cause = errno;
    arena_free(&arena);
    return ready || refuse_file(error, path, "cannot write: %s", strerror(cause));
}

static bool sync_path(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool synced = fsync(descriptor) == 0;
    close(descriptor);
    return synced;
}

bool output_publish(const char *temporary, const char *path, Error *error) {
    if (!expect_no_input(path, error))
        return false;
    if (!sync_path(temporary) || rename(temporary, path) != 0)
        return fail_file(error, path, "cannot write: %s", strerror(errno));
    Arena arena = {0};
    sync_path(path_folder(&arena, path)); /* some file systems cannot; the file is whole anyway */
    arena_free(&arena);
    return true;
}

bool output_write_text(const char *path, bool (*write)(void *context, FILE *stream, Error *error),
                       void *context, Error *error) {
    char temporary[PATH_MAX + 32];
    FILE *stream;
    int number = (int)getpid();
    do {
        snprintf(temporary, sizeof temporary, "%s.%d.tmp", path, number++);
        stream = fopen(temporary, "wx");
    } while (!stream && errno == EEXIST);
    if (!stream)
        return refuse_file(error, path, "cannot write: %s", strerror(errno));
    bool succeeded = write(context, stream, error), broken = ferror(stream);
    if ((fclose(stream) != 0 || broken) && succeeded)
        succeeded = fail_file(error, path, "cannot write: %s", strerror(errno));
    succeeded = succeeded && output_publish(temporary, path, error);
    if (!succeeded)
        unlink(temporary);
    return succeeded;
}

double free_bytes_beside(const char *path) {
    Arena arena = {0};
    struct statvfs disk;
    bool known = statvfs(path_folder(&arena, path), &disk) == 0 && disk.f_blocks > 0;
    arena_free(&arena);
    return known ? (double)disk.f_bavail * (double)disk.f_frsize : INFINITY;
}

/* ---- Inputs */

typedef struct {
    const char *path; /* of the file, or of the results file that holds its copy */
    bool is_copy, is_forgotten;
    dev_t device;
    ino_t inode;
    const char *name; /* of a copy */
    size_t size;
    uLong checksum;
} Input;

static Arena input_arena;
static Input *inputs;
static int input_count;

static Input *find_input(const Input *wanted) {
    for (int i = 0; i < input_count; i++)
        if (inputs[i].is_copy == wanted->is_copy && inputs[i].device == wanted->device &&
            inputs[i].inode == wanted->inode && inputs[i].size == wanted->size &&
            inputs[i].checksum == wanted->checksum)
            return &inputs[i];
    return NULL;
}

static void add_input(Input input, const char *path) {
    if (find_input(&input))
        return;
    input.path = arena_format(&input_arena, "%s", path);
    (void)ARENA_PUSH(&input_arena, inputs, input_count, input);
}

static bool identify(const char *path, Input *input, size_t *size) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    *input = (Input){.device = status.st_dev, .inode = status.st_ino};
    if (size)
        *size = (size_t)status.st_size;
    return true;
}

void input_note(const char *path) {
    Input input;
    if (identify(path, &input, NULL))
        add_input(input, path);
}

/* POSIX's basename() may change its argument. */
static const char *last_component(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void input_note_copy(const char *results, const char *name, const char *bytes, size_t size) {
    name = name ? arena_format(&input_arena, "%s", last_component(name)) : NULL;
    uLong checksum = crc32_z(0, (const Bytef *)bytes, size);
    if (size > 0)
        add_input((Input){.is_copy = true, .name = name, .size = size, .checksum = checksum},
                  results);
}

void input_forget(const char *path) {
    Input input, *found = identify(path, &input, NULL) ? find_input(&input) : NULL;
    if (found)
        found->is_forgotten = true;
}

static const Input *find_copy(const char *path, size_t size) {
    bool has_that_size = false;
    for (int i = 0; i < input_count; i++)
        has_that_size = has_that_size || (inputs[i].is_copy && inputs[i].size == size);
    FILE *stream = has_that_size ? fopen(path, "rbe") : NULL;
    if (!stream)
        return NULL;
    Input copy = {.is_copy = true, .size = size};
    Bytef block[BUFSIZ];
    for (size_t count = sizeof block; count == sizeof block;) {
        count = fread(block, 1, sizeof block, stream);
        copy.checksum = crc32_z(copy.checksum, block, count);
    }
    fclose(stream);
    return find_input(&copy);
}

static bool refuse_input(const char *path, const Input *input, Error *error) {
    return refuse_file(error, path, "the output would replace an input%s %s; choose another name",
                       input->is_copy ? " of" : ",", input->path);
}

bool expect_no_input(const char *path, Error *error) {
    Input input;
    size_t size;
    if (!identify(path, &input, &size))
        return true;
    const Input *found = find_input(&input);
    found = found ? found : find_copy(path, size);
    return !found || found->is_forgotten || refuse_input(path, found, error);
}

bool expect_no_edited_input(const char *path, Error *error) {
    const char *extension = path_extension(path);
    bool is_yaml = strcasecmp(extension, "yaml") == 0 || strcasecmp(extension, "yml") == 0;
    for (const Input *input = inputs; input < inputs + input_count; input++)
        if (input->is_copy &&
            (input->name ? strcmp(input->name, last_component(path)) == 0 : is_yaml))
            return refuse_input(path, input, error);
    return true;
}
