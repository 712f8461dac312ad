#include "base/inputs.h"

#include "base/arena.h"
#include "base/files.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

typedef struct {
    const char *path; /* of the file, or of the results file that holds its copy */
    bool is_copy, is_forgotten;
    dev_t device;
    ino_t inode;
    const char *name; /* of a copy */
    size_t size;
    uLong checksum;
} Input;

static Arena arena;
static Input *inputs;
static int input_count;

static Input *find(const Input *wanted) {
    for (int i = 0; i < input_count; i++)
        if (inputs[i].is_copy == wanted->is_copy && inputs[i].device == wanted->device &&
            inputs[i].inode == wanted->inode && inputs[i].size == wanted->size &&
            inputs[i].checksum == wanted->checksum)
            return &inputs[i];
    return NULL;
}

static void add(Input input, const char *path) {
    if (find(&input))
        return;
    input.path = arena_format(&arena, "%s", path);
    (void)ARENA_PUSH(&arena, inputs, input_count, input);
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
        add(input, path);
}

void input_note_copy(const char *results, const char *name, const char *bytes, size_t size) {
    name = name ? arena_format(&arena, "%s", basename(name)) : NULL;
    uLong checksum = crc32_z(0, (const Bytef *)bytes, size);
    if (size > 0)
        add((Input){.is_copy = true, .name = name, .size = size, .checksum = checksum}, results);
}

void input_forget(const char *path) {
    Input input, *found = identify(path, &input, NULL) ? find(&input) : NULL;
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
    return find(&copy);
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
    const Input *found = find(&input);
    found = found ? found : find_copy(path, size);
    return !found || found->is_forgotten || refuse_input(path, found, error);
}

bool expect_no_edited_input(const char *path, Error *error) {
    const char *extension = path_extension(path);
    bool is_yaml = strcasecmp(extension, "yaml") == 0 || strcasecmp(extension, "yml") == 0;
    for (const Input *input = inputs; input < inputs + input_count; input++)
        if (input->is_copy && (input->name ? strcmp(input->name, basename(path)) == 0 : is_yaml))
            return refuse_input(path, input, error);
    return true;
}
