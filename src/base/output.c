#include "base/output.h"

#include "base/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Holds the header of the widest table, and the index that follows a PDF's metadata. */
enum { BYTES_PER_END = 1 << 20 };

static bool is_recognised(const char *path, off_t length, const OutputKind *kind) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    Arena arena = {0};
    size_t size = length < BYTES_PER_END ? (size_t)length : BYTES_PER_END;
    char *head = ARENA_NEW(&arena, char, size + 1), *tail = ARENA_NEW(&arena, char, size + 1);
    bool recognised = pread(descriptor, head, size, 0) == (ssize_t)size &&
                      pread(descriptor, tail, size, length - (off_t)size) == (ssize_t)size &&
                      kind->recognises(&(FileEnds){path, head, tail, size});
    arena_free(&arena);
    close(descriptor);
    return recognised;
}

static bool is_replaceable(const char *path, const OutputKind *kind) {
    struct stat status;
    /* An empty file is what mktemp leaves. */
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           (status.st_size == 0 || is_recognised(path, status.st_size, kind));
}

bool output_check(const char *path, const OutputKind *kind, bool force, Error *error) {
    struct stat link;
    if (!expect_no_input(path, error))
        return false;
    if (lstat(path, &link) != 0 || (kind && is_replaceable(path, kind)))
        return true;
    if (!expect_no_edited_input(path, error))
        return false;
    if (force)
        return true;
    if (!kind)
        return refuse_file(error, path, "already exists; replace it with --force");
    return refuse_file(error, path,
                       "already exists and is not %s, so it is kept; choose another name with -o, "
                       "or replace it with --force",
                       kind->name);
}

bool output_claim(const char *path, const OutputKind *kind, bool force, Error *error) {
    return output_prepare(path, error) && output_check(path, kind, force, error);
}
