#include "base/files.h"

#include "base/inputs.h"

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
