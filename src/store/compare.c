#include "store/compare.h"

#include "base/numbers.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Stored *stored, *fresh;
    Comparison *comparison;

    const char *path;          /* the dataset in hand */
    int64_t elements_per_slot; /* 0 if it is not by world */
} Comparer;

Comparison comparison_begin(Stored *stored, Tolerance tolerance) {
    return (Comparison){.tolerance = tolerance,
                        .differing_slots =
                            ARENA_NEW(&stored->arena, uint8_t, (size_t)stored->slot_count / 8 + 1)};
}

bool comparison_has(const Comparison *comparison, int64_t slot) {
    return slot >= 0 && comparison->differing_slots[slot / 8] & 1U << slot % 8;
}

void comparison_mark(Comparison *comparison, int64_t slot) {
    if (slot < 0 || comparison_has(comparison, slot))
        return;
    comparison->differing_slots[slot / 8] |= (uint8_t)(1U << slot % 8);
    comparison->world_count++;
}

static bool would_keep(const Comparison *comparison, int64_t slot) {
    return !comparison_has(comparison, slot) && comparison->kept_count < MOST_DIFFERENCES_KEPT;
}

void comparison_add(Comparison *comparison, Difference difference) {
    if (would_keep(comparison, difference.slot))
        comparison->kept[comparison->kept_count++] = difference;
    comparison_mark(comparison, difference.slot);
    comparison->value_count++;
}

static void note_difference(Comparer *comparer, int64_t element, const char *stored,
                            const char *fresh) {
    Arena *arena = &comparer->stored->arena;
    Difference difference = {.dataset = comparer->path,
                             .slot = element >= 0 && comparer->elements_per_slot
                                         ? element / comparer->elements_per_slot
                                         : -1};
    if (would_keep(comparer->comparison, difference.slot)) {
        if (difference.slot < 0 && element >= 0)
            difference.dataset = arena_format(arena, "%s[%" PRId64 "]", comparer->path, element);
        difference.what = arena_format(arena, "%.60s in the file, %.60s now", stored, fresh);
    }
    comparison_add(comparer->comparison, difference);
}

static void compare_numbers(Comparer *comparer, const hid_t datasets[2], const Grid *grid,
                            const Block *block) {
    double stored[WORLDS_PER_BLOCK], fresh[WORLDS_PER_BLOCK];
    h5_read_block(&comparer->stored->h5, datasets[0], grid, block, H5T_NATIVE_DOUBLE, stored);
    h5_read_block(&comparer->fresh->h5, datasets[1], grid, block, H5T_NATIVE_DOUBLE, fresh);
    for (int64_t i = 0; i < block->size && !comparer->stored->h5.failed; i++) {
        if (stored[i] == fresh[i] || (isnan(stored[i]) && isnan(fresh[i])))
            continue;
        Tolerance tolerance = comparer->comparison->tolerance;
        double allowed =
            tolerance.absolute + tolerance.relative * fmax(fabs(stored[i]), fabs(fresh[i]));
        if (isfinite(allowed) && fabs(stored[i] - fresh[i]) <= allowed)
            comparer->comparison->inexact_count++;
        else
            note_difference(comparer, block->first + i, number_text(stored[i]).text,
                            number_text(fresh[i]).text);
    }
}

static void compare_names(Comparer *comparer, const hid_t datasets[2], const Grid *grid,
                          const Block *block) {
    char *stored[WORLDS_PER_BLOCK] = {0}, *fresh[WORLDS_PER_BLOCK] = {0};
    H5 *old = &comparer->stored->h5, *new = &comparer->fresh->h5;
    h5_read_block(old, datasets[0], grid, block, old->text_type, stored);
    h5_read_block(new, datasets[1], grid, block, new->text_type, fresh);
    for (int64_t i = 0; i < block->size && !old->failed && !new->failed; i++) {
        if (strcmp(stored[i] ? stored[i] : "", fresh[i]) != 0)
            note_difference(comparer, block->first + i, stored[i] ? stored[i] : "", fresh[i]);
        H5free_memory(stored[i]);
        H5free_memory(fresh[i]);
    }
}

static int64_t count_per_slot(const Stored *fresh, const char *group, const char *name) {
    const Schema *schema = &fresh->experiment.schema;
    for (int i = 0; i < schema->recording_count; i++) {
        const Recording *recording = &schema->recordings[i];
        if (strncmp(group, recording->group, strlen(recording->group)) == 0 &&
            names_find(column_names(&recording->fields), name) >= 0)
            return fresh->row_counts[i];
    }
    return !*group && schema_result(schema, name) >= 0;
}

/* A recording is as long as its longest world. If that differs, the rows that both files have still
 * tell which worlds do. */
static void keep_common_rows(Comparer *comparer, Grid *found, Grid *grid) {
    int own = comparer->fresh->worlds.rank;
    hsize_t *stored_rows = &found->dims[own], *fresh_rows = &grid->dims[own];
    if (*stored_rows == *fresh_rows || *stored_rows == 0)
        return;
    note_difference(comparer, -1, "one shape", "another");
    int64_t common = smaller_of((int64_t)*stored_rows, (int64_t)*fresh_rows);
    comparer->elements_per_slot = comparer->elements_per_slot / (int64_t)*fresh_rows * common;
    *stored_rows = *fresh_rows = (hsize_t)common;
}

static void compare_dataset(Comparer *comparer, const char *group, const char *name) {
    H5 *old = &comparer->stored->h5, *new = &comparer->fresh->h5;
    comparer->elements_per_slot = count_per_slot(comparer->fresh, group, name);
    comparer->path = arena_format(&comparer->stored->arena, "%s%s", group, name);

    int held[] = {old->handle_count, new->handle_count};
    Grid found, grid;
    const hid_t datasets[] = {h5_open_dataset(old, comparer->path, &found),
                              h5_open_dataset(new, comparer->path, &grid)};
    if (datasets[0] >= 0 && *group && comparer->elements_per_slot > 0 && found.rank == grid.rank)
        keep_common_rows(comparer, &found, &grid);
    if (datasets[0] < 0 || found.rank != grid.rank ||
        memcmp(found.dims, grid.dims, sizeof grid.dims) != 0) {
        note_difference(comparer, -1, datasets[0] < 0 ? "missing" : "one shape",
                        datasets[0] < 0 ? "present" : "another");
    } else {
        bool is_text = H5Tget_class(h5_keep(new, H5Dget_type(datasets[1]))) == H5T_STRING;
        grid_cut(&grid, WORLDS_PER_BLOCK);
        for (int64_t b = 0; b < grid.block_count && !old->failed; b++) {
            Block block = grid_block(&grid, b);
            (is_text ? compare_names : compare_numbers)(comparer, datasets, &grid, &block);
        }
    }
    h5_release(old, held[0]);
    h5_release(new, held[1]);
}

static bool is_group(hid_t file, const char *name) {
    hid_t object = H5Oopen(file, name, H5P_DEFAULT);
    bool found = H5Iget_type(object) == H5I_GROUP;
    H5Oclose(object);
    return found;
}

/* `group` is "" or ends in a slash. The root's coordinates, which groups share, are compared once.
 */
static void compare_group(Comparer *comparer, const char *group) {
    hid_t file = comparer->fresh->h5.file;
    char name[100];
    for (hsize_t i = 0; !comparer->stored->h5.failed &&
                        H5Lget_name_by_idx(file, *group ? group : "/", H5_INDEX_CRT_ORDER,
                                           H5_ITER_INC, i, name, sizeof name, H5P_DEFAULT) > 0;
         i++) {
        if (!*group && is_group(file, name))
            compare_group(comparer, arena_format(&comparer->fresh->arena, "%s/", name));
        else if (!*group || H5Lexists(file, name, H5P_DEFAULT) <= 0 ||
                 count_per_slot(comparer->fresh, group, name) > 0)
            compare_dataset(comparer, group, name);
    }
}

bool stored_compare(Stored *stored, Stored *fresh, Comparison *comparison, Error *error) {
    Comparer comparer = {.stored = stored, .fresh = fresh, .comparison = comparison};
    compare_group(&comparer, "");
    if (stored->h5.failed)
        return refuse_file(error, stored->path, "the file is damaged: cannot read %s",
                           comparer.path);
    return !fresh->h5.failed || fail_file(error, fresh->path, "cannot read it back");
}
