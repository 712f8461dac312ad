#include "store/h5.h"

#include "base/memory.h"

#include <errno.h>
#include <hdf5_hl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static const unsigned IN_ORDER = H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED;

void h5_check(H5 *h5, int64_t status) {
    if (status < 0 && !h5->failed) {
        h5->failed = true;
        h5->cause = errno;
    }
}

hid_t h5_keep(H5 *h5, hid_t handle) {
    h5_check(h5, handle);
    if (h5->handle_count == h5->handle_room) {
        h5->handle_room = 2 * h5->handle_room + 64;
        h5->handles = reallocarray(h5->handles, (size_t)h5->handle_room, sizeof *h5->handles);
        if (!h5->handles)
            out_of_memory();
    }
    if (handle >= 0)
        h5->handles[h5->handle_count++] = handle;
    return handle;
}

void h5_release(H5 *h5, int handle_count) {
    while (h5->handle_count > handle_count)
        h5_check(h5, H5Idec_ref(h5->handles[--h5->handle_count]));
}

/* Returns the file access list. */
static hid_t begin(H5 *h5) {
    H5dont_atexit(); /* after a failed close, HDF5's exit handler crashes */
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    *h5 = (H5){.file = H5I_INVALID_HID};
    h5->text_type = h5_keep(h5, H5Tcopy(H5T_C_S1));
    h5_check(h5, H5Tset_size(h5->text_type, H5T_VARIABLE));
    h5_check(h5, H5Tset_cset(h5->text_type, H5T_CSET_UTF8));
    hid_t access = h5_keep(h5, H5Pcreate(H5P_FILE_ACCESS));
#if H5_VERSION_GE(1, 10, 7)
    /* A file is renamed into place whole, so it needs no lock; cluster mounts often have none. */
    h5_check(h5, H5Pset_file_locking(access, false, true));
#endif
    return access;
}

/* Creation order is what netCDF lists variables by; times would make two runs differ. */
static hid_t creation_list(H5 *h5, hid_t class) {
    hid_t list = h5_keep(h5, H5Pcreate(class));
    h5_check(h5, H5Pset_obj_track_times(list, false));
    h5_check(h5, H5Pset_attr_creation_order(list, IN_ORDER));
    if (class != H5P_DATASET_CREATE)
        h5_check(h5, H5Pset_link_creation_order(list, IN_ORDER));
    return list;
}

void h5_create(H5 *h5, const char *path) {
    hid_t access = begin(h5);
    /* The 1.8 format has checksums on its headers, and every reader in use knows it. */
    h5_check(h5, H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
    h5_check(h5, H5Pset_cache(access, 0, 0, 0, 0)); /* chunks are written whole */
    h5->file = H5Fcreate(path, H5F_ACC_TRUNC, creation_list(h5, H5P_FILE_CREATE), access);
    h5_check(h5, h5->file);
}

/* HDF5 takes a lack of memory for damage to the file, and a user might believe that. */
static void require_room_to_read(void) {
    enum { ROOM_BYTES = 8 << 20 };
    void *room = mmap(NULL, ROOM_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        out_of_memory();
    munmap(room, ROOM_BYTES);
}

void h5_open(H5 *h5, const char *path) {
    require_room_to_read();
    hid_t access = begin(h5);
    h5->file = H5Fopen(path, H5F_ACC_RDONLY, access);
    h5_check(h5, h5->file);
}

bool h5_close(H5 *h5) {
    h5_release(h5, 0);
    if (h5->file >= 0)
        h5_check(h5, H5Fclose(h5->file));
    h5->file = H5I_INVALID_HID;
    free(h5->handles);
    h5->handles = NULL;
    h5->handle_room = 0;
    return !h5->failed;
}

hid_t h5_create_group(H5 *h5, const char *name) {
    hid_t list = creation_list(h5, H5P_GROUP_CREATE);
    return h5_keep(h5, H5Gcreate2(h5->file, name, H5P_DEFAULT, list, H5P_DEFAULT));
}

static hid_t file_type(const H5 *h5, Storage storage) {
    switch (storage) {
    case STORE_COUNT:
        return H5T_STD_I64LE;
    case STORE_FLAG:
        return H5T_STD_I8LE;
    case STORE_BYTES:
        return H5T_STD_U8LE;
    case STORE_TEXT:
        return h5->text_type;
    default:
        return H5T_IEEE_F64LE;
    }
}

static bool is_real(Storage storage) {
    return storage == STORE_REAL || storage == STORE_COMPRESSED_REAL;
}

static hid_t dataset_creation_list(H5 *h5, Storage storage, const Grid *grid) {
    hid_t list = creation_list(h5, H5P_DATASET_CREATE);
    const double missing = NAN;
    if (is_real(storage))
        h5_check(h5, H5Pset_fill_value(list, H5T_NATIVE_DOUBLE, &missing));
    if (grid->rank == 0 || storage == STORE_TEXT)
        return list;
    h5_check(h5, H5Pset_chunk(list, grid->rank, grid->chunk));
    if (storage == STORE_COMPRESSED_REAL || storage == STORE_BYTES) {
        h5_check(h5, H5Pset_shuffle(list));
        h5_check(h5, H5Pset_deflate(list, 1)); /* which has a checksum of its own */
    } else {
        h5_check(h5, H5Pset_fletcher32(list));
    }
    return list;
}

/* One value is a scalar, since readers give an array of one a different type from longer ones. */
static void write_attribute(H5 *h5, hid_t object, const char *name, hid_t type, hid_t memory_type,
                            const void *data, hsize_t count) {
    int held = h5->handle_count;
    hid_t space = h5_keep(h5, H5Screate_simple(count > 1, &count, NULL));
    hid_t attribute = h5_keep(h5, H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT));
    h5_check(h5, H5Awrite(attribute, memory_type, data));
    h5_release(h5, held);
}

hid_t h5_create_dataset(H5 *h5, hid_t group, const char *name, Storage storage, const Grid *grid,
                        const char *long_name, const char *units) {
    int held = h5->handle_count;
    hid_t space = h5_keep(h5, H5Screate_simple(grid->rank, grid->dims, NULL));
    hid_t dataset = H5Dcreate2(group, name, file_type(h5, storage), space, H5P_DEFAULT,
                               dataset_creation_list(h5, storage, grid), H5P_DEFAULT);
    h5_check(h5, dataset);
    if (grid->rank == 1 && strcmp(name, grid->names[0]) == 0) {
        h5_check(h5, H5DSset_scale(dataset, name));
    } else {
        for (int i = 0; i < grid->rank; i++) {
            hid_t scale = h5_keep(h5, H5Dopen2(group, grid->names[i], H5P_DEFAULT));
            h5_check(h5, H5DSattach_scale(dataset, scale, (unsigned)i));
        }
        /* netCDF masks by this attribute. On an integer it would make xarray read floats. */
        if (is_real(storage))
            write_attribute(h5, dataset, "_FillValue", H5T_IEEE_F64LE, H5T_NATIVE_DOUBLE,
                            &(double){NAN}, 1);
    }
    h5_release(h5, held);
    h5_write_label(h5, dataset, "long_name", long_name);
    if (units)
        h5_write_label(h5, dataset, "units", units);
    return h5_keep(h5, dataset);
}

void h5_share(H5 *h5, hid_t group, const char *name) {
    h5_check(h5, H5Lcreate_hard(h5->file, name, group, name, H5P_DEFAULT, H5P_DEFAULT));
}

static hid_t select_block(H5 *h5, hid_t dataset, const Grid *grid, const Block *block) {
    hid_t space = h5_keep(h5, H5Dget_space(dataset));
    if (grid->rank > 0)
        h5_check(
            h5, H5Sselect_hyperslab(space, H5S_SELECT_SET, block->start, NULL, block->count, NULL));
    return space;
}

void h5_write_block(H5 *h5, hid_t dataset, const Grid *grid, const Block *block, hid_t memory_type,
                    const void *data) {
    int held = h5->handle_count;
    hid_t memory = h5_keep(h5, H5Screate_simple(grid->rank, block->count, NULL));
    h5_check(h5, H5Dwrite(dataset, memory_type, memory, select_block(h5, dataset, grid, block),
                          H5P_DEFAULT, data));
    h5_release(h5, held);
}

void h5_write_reals(H5 *h5, hid_t dataset, const Grid *grid, const Block *block, double *numbers) {
    bool has_number = false;
    for (int64_t i = 0; i < block->size; i++) {
        has_number = has_number || !isnan(numbers[i]);
        numbers[i] = isnan(numbers[i]) ? NAN : numbers[i];
    }
    if (has_number) /* a chunk that is never written reads as NaN */
        h5_write_block(h5, dataset, grid, block, H5T_NATIVE_DOUBLE, numbers);
}

void h5_read_block(H5 *h5, hid_t dataset, const Grid *grid, const Block *block, hid_t memory_type,
                   void *data) {
    int held = h5->handle_count;
    hid_t memory = h5_keep(h5, H5Screate_simple(grid->rank, block->count, NULL));
    h5_check(h5, H5Dread(dataset, memory_type, memory, select_block(h5, dataset, grid, block),
                         H5P_DEFAULT, data));
    h5_release(h5, held);
}

void h5_write_text(H5 *h5, hid_t object, const char *name, const char *text) {
    write_attribute(h5, object, name, h5->text_type, h5->text_type, &text, 1);
}

void h5_write_label(H5 *h5, hid_t object, const char *name, const char *text) {
    int held = h5->handle_count;
    hid_t type = h5_keep(h5, H5Tcopy(H5T_C_S1));
    h5_check(h5, H5Tset_cset(type, H5T_CSET_UTF8));
    h5_check(h5, H5Tset_size(type, *text ? strlen(text) : 1));
    h5_check(h5, H5Tset_strpad(type, H5T_STR_NULLPAD));
    write_attribute(h5, object, name, type, type, text, 1);
    h5_release(h5, held);
}

void h5_write_integers(H5 *h5, hid_t object, const char *name, hid_t file_type,
                       const int64_t *values, int count) {
    write_attribute(h5, object, name, file_type, H5T_NATIVE_INT64, values, (hsize_t)count);
}

static bool read_attribute(H5 *h5, const char *name, hid_t memory_type, void *value) {
    if (H5Aexists(h5->file, name) <= 0)
        return false;
    int held = h5->handle_count;
    hid_t attribute = h5_keep(h5, H5Aopen(h5->file, name, H5P_DEFAULT));
    bool found = H5Sget_simple_extent_npoints(h5_keep(h5, H5Aget_space(attribute))) == 1 &&
                 H5Aread(attribute, memory_type, value) >= 0;
    h5_release(h5, held);
    return found;
}

const char *h5_read_text(H5 *h5, const char *name, Arena *arena) {
    char *stored = NULL;
    if (!read_attribute(h5, name, h5->text_type, &stored))
        return NULL;
    const char *text = arena_format(arena, "%s", stored ? stored : "");
    H5free_memory(stored);
    return text;
}

int64_t h5_read_integer(H5 *h5, const char *name, int64_t missing) {
    int64_t value;
    return read_attribute(h5, name, H5T_NATIVE_INT64, &value) ? value : missing;
}

hid_t h5_open_dataset(H5 *h5, const char *path, Grid *found) {
    *found = (Grid){0};
    if (H5LTpath_valid(h5->file, path, false) <= 0)
        return H5I_INVALID_HID;
    hid_t dataset = h5_keep(h5, H5Dopen2(h5->file, path, H5P_DEFAULT));
    int held = h5->handle_count;
    found->rank = H5Sget_simple_extent_dims(h5_keep(h5, H5Dget_space(dataset)), found->dims, NULL);
    h5_check(h5, found->rank);
    h5_release(h5, held);
    return dataset;
}
