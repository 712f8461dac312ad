#include "store/vtk.h"

#include "base/files.h"
#include "store/outputs.h"

#include <inttypes.h>

static void begin_file(FILE *stream, const char *type) {
    fprintf(
        stream,
        VTK_OPENING
        "<VTKFile type=\"%s\" version=\"1.0\" byte_order=\"%s\" header_type=\"UInt64\">\n<%s>\n",
        type, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "BigEndian" : "LittleEndian", type);
}

/* Its numbers follow the XML, after their size in bytes. Each has eight. */
static void declare(FILE *stream, const char *type, const char *name, int components, int64_t count,
                    int64_t *offset) {
    fprintf(stream,
            "<DataArray type=\"%s\" Name=\"%s\" NumberOfComponents=\"%d\" format=\"appended\" "
            "offset=\"%" PRId64 "\"/>\n",
            type, name, components, *offset);
    *offset += 8 * (1 + components * count);
}

static void append_reals(FILE *stream, const double *values, int64_t count) {
    fwrite(&(int64_t){8 * count}, 8, 1, stream);
    if (count > 0)
        fwrite(values, 8, (size_t)count, stream);
}

static void append_steps(FILE *stream, int64_t first, int64_t step, int64_t count) {
    fwrite(&(int64_t){8 * count}, 8, 1, stream);
    for (int64_t i = 0; i < count; i++)
        fwrite(&(int64_t){first + i * step}, 8, 1, stream);
}

static bool write_piece(void *context, FILE *stream, Error *error) {
    (void)error; /* the stream keeps a failure */
    const VtkPiece *piece = context;
    const char *cells = piece->are_triangles ? "Polys" : "Verts";
    int64_t count = piece->point_count, corners = piece->are_triangles ? 3 : 1, offset = 0;
    begin_file(stream, "PolyData");
    fprintf(stream,
            "<Piece NumberOfPoints=\"%" PRId64 "\" NumberOf%s=\"%" PRId64 "\">\n<PointData>\n",
            count, cells, count / corners);
    for (int i = 0; i < piece->array_count; i++)
        declare(stream, "Float64", piece->arrays[i].name, piece->arrays[i].components, count,
                &offset);
    fputs("</PointData>\n<CellData>\n", stream);
    for (int i = 0; i < piece->cell_array_count; i++)
        declare(stream, "Float64", piece->cell_arrays[i].name, piece->cell_arrays[i].components,
                count / corners, &offset);
    fputs("</CellData>\n<Points>\n", stream);
    declare(stream, "Float64", "position", 3, count, &offset);
    fprintf(stream, "</Points>\n<%s>\n", cells);
    declare(stream, "Int64", "connectivity", 1, count, &offset);
    declare(stream, "Int64", "offsets", 1, count / corners, &offset);
    fprintf(stream, "</%s>\n</Piece>\n</PolyData>\n<AppendedData encoding=\"raw\">\n_", cells);
    for (int i = 0; i < piece->array_count; i++)
        append_reals(stream, piece->arrays[i].values, piece->arrays[i].components * count);
    for (int i = 0; i < piece->cell_array_count; i++)
        append_reals(stream, piece->cell_arrays[i].values,
                     piece->cell_arrays[i].components * count / corners);
    append_reals(stream, piece->points, 3 * count);
    append_steps(stream, 0, 1, count);
    append_steps(stream, corners, corners, count / corners);
    fputs("\n</AppendedData>\n</VTKFile>\n", stream);
    return true;
}

bool vtk_write_piece(const char *path, VtkPiece *piece, Error *error) {
    return output_write_text(path, write_piece, piece, error);
}

static void write_escaped(FILE *stream, const char *text) {
    for (; *text; text++)
        if (*text == '&' || *text == '<' || *text == '>' || *text == '"')
            fprintf(stream, "&#%d;", *text);
        else
            fputc(*text, stream);
}

static bool write_collection(void *context, FILE *stream, Error *error) {
    (void)error;
    const VtkCollection *collection = context;
    begin_file(stream, "Collection");
    for (int i = 0; i < collection->count; i++) {
        const VtkEntry *entry = &collection->entries[i];
        fprintf(stream, "<DataSet timestep=\"%.12g\" part=\"%d\" name=\"%s\" file=\"", entry->time,
                entry->part, entry->name);
        write_escaped(stream, entry->file);
        fputs("\"/>\n", stream);
    }
    fputs("</Collection>\n</VTKFile>\n", stream);
    return true;
}

bool vtk_write_collection(const char *path, VtkCollection *collection, Error *error) {
    return output_write_text(path, write_collection, collection, error);
}
