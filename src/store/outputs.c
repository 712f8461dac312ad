/* Figures, animations and pages name rollsweep in their metadata. A table is known by its header.
 */
#include "store/outputs.h"

#include "base/text.h"
#include "store/read.h"

#include <string.h>

/* Metadata lies this near the start. A match further on may be in something embedded. */
enum { METADATA_BYTES = 2048 };

#define STARTS_WITH(file, literal)                                                                 \
    ((file)->size >= sizeof(literal) - 1 && memcmp((file)->head, literal, sizeof(literal) - 1) == 0)

#define HEAD_HAS(file, literal) head_has(file, literal, sizeof(literal) - 1)

static bool head_has(const FileEnds *file, const char *bytes, size_t count) {
    return memmem(file->head, file->size < METADATA_BYTES ? file->size : METADATA_BYTES, bytes,
                  count);
}

static bool tail_has(const FileEnds *file, const char *text) {
    return memmem(file->tail, file->size, text, strlen(text));
}

/* ---- Tables */

static size_t header_length(const FileEnds *file) {
    return strcspn(file->head, "\n");
}

static bool header_ends_with(const FileEnds *file, const char *text) {
    size_t length = header_length(file), count = strlen(text);
    return length >= count && memcmp(file->head + length - count, text, count) == 0;
}

static bool has_column(const FileEnds *file, const char *name) {
    for (const char *cell = file->head;; cell++) {
        size_t length = strcspn(cell, ",\n");
        if (length == strlen(name) && memcmp(cell, name, length) == 0)
            return true;
        cell += length;
        if (*cell != ',')
            return false;
    }
}

static bool is_replay_table(const FileEnds *file) {
    return STARTS_WITH(file, "world,") && (header_ends_with(file, "," REPLAY_COLUMNS) ||
                                           header_ends_with(file, "," REPLAY_COLUMNS ",name"));
}

static bool is_summary(const FileEnds *file) {
    const char *cell = file->head;
    for (int part = 0; part + 1 < AVERAGE_PARTS && cell; part++) {
        Phrase ending = {""};
        phrase_append(&ending, "_%s,", average_part_name(part));
        cell = strstr(cell, ending.text);
    }
    return cell && header_ends_with(file, "_n");
}

/* A copy that a spreadsheet or pandas has saved betrays itself by a space, a quote, a carriage
 * return or an empty cell, none of which `export` writes. */
static bool is_export(const FileEnds *file) {
    static const char *const in_every_scene[] = {"status", "steps", "model", "timestep"};
    bool is_of_worlds = true;
    for (int i = 0; i < COUNT_OF(in_every_scene); i++)
        is_of_worlds = is_of_worlds && has_column(file, in_every_scene[i]);
    /* Another engine gives neither steps nor why_moving. */
    is_of_worlds |= has_column(file, "status") && has_column(file, "model") &&
                    has_column(file, "duration") && has_column(file, "gravity") &&
                    !has_column(file, "steps") && !has_column(file, "why_moving");
    return (is_of_worlds || is_summary(file) || has_column(file, "solve_runs")) &&
           !strpbrk(file->head, " \"\r") && !strstr(file->head, ",,") &&
           !strstr(file->head, ",\n") && *file->head != ',';
}

/* ---- Figures, animations and pages */

/* These openings are Matplotlib's own, so a paper that includes a figure is not taken for it, nor
 * is a figure that an editor has saved again. */
static bool is_figure(const FileEnds *file) {
    if (STARTS_WITH(file, "%PDF-1.4\n%\xac\xdc \xab\xba\n"))
        return tail_has(file, "/Creator (rollsweep");
    if (STARTS_WITH(file, "<?xml version=\"1.0\" encoding=\"utf-8\" standalone=\"no\"?>\n<!DOC"))
        return HEAD_HAS(file, "<dc:title>rollsweep");
    return STARTS_WITH(file, "\x89PNG") && HEAD_HAS(file, "tEXtSoftware\0rollsweep");
}

static bool is_animation(const FileEnds *file) {
    return STARTS_WITH(file, "GIF8") && HEAD_HAS(file, "\x21\xfe\x09rollsweep");
}

static bool is_report(const FileEnds *file) {
    return STARTS_WITH(file, "<!DOCTYPE html>\n") &&
           HEAD_HAS(file, "<meta name=\"generator\" content=\"rollsweep\">");
}

static bool is_vtk(const FileEnds *file) {
    return STARTS_WITH(file, VTK_OPENING);
}

/* ---- Results */

/* netCDF leaves its mark on a copy that xarray has saved, which may hold the user's additions. */
static bool is_results(const FileEnds *file) {
    return STARTS_WITH(file, "\x89HDF") && !memmem(file->head, file->size, "_NCProperties", 13) &&
           stored_is_readable(file->path);
}

const OutputKind OUTPUT_RESULTS = {"a results file", is_results};
const OutputKind OUTPUT_VTK = {"a file from `rollsweep replay`", is_vtk};
const OutputKind OUTPUT_EXPORT = {"a table from `rollsweep export`", is_export};
const OutputKind OUTPUT_REPLAY_TABLE = {"a table from `rollsweep replay`", is_replay_table};
const OutputKind OUTPUT_ANIMATION = {"an animation from rollsweep", is_animation};
const OutputKind OUTPUT_REPORT = {"a page from `rollsweep report`", is_report};
const OutputKind OUTPUT_FIGURE = {"a figure from rollsweep", is_figure};
