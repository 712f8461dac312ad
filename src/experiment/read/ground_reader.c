#include "experiment/read/ground_reader.h"

#include "table/cell.h"

#include <string.h>

void ground_note(GroundReader *reader, const char *text) {
    experiment_note_at(reader->experiment, reader->node->place, text);
}

bool ground_check_room(const GroundReader *reader, int count, Place place) {
    const ObstacleLayout *earlier = reader->experiment->layout.obstacles;
    for (; earlier < reader->obstacle; earlier++)
        count += earlier->surface ? earlier->surface->columns * earlier->surface->rows : 0;
    return count <= MOST_HEIGHTS ||
           refuse(reader->error, place, "too many heights: the limit is %d in all", MOST_HEIGHTS);
}

bool ground_open_table(GroundReader *reader, Table *table) {
    Attachment file;
    Experiment *experiment = reader->experiment;
    return attachments_get(&experiment->attachments, &experiment->arena,
                           map_get(reader->node, "file"), &file, reader->error) &&
           table_from_bytes(&reader->scratch, file.path, file.bytes, file.size, table,
                            reader->error);
}

bool ground_unit_under(const GroundReader *reader, const char *named, Place place, double *unit) {
    *unit = isnan(reader->unit) ? 1 : reader->unit;
    if (!*named)
        return true;
    *unit = unit_size(named, LENGTH);
    if (isnan(*unit))
        return refuse(reader->error, place, "'%s' is no unit of length", named);
    return isnan(reader->unit) || reader->unit == *unit ||
           refuse(reader->error, place, "the file gives its unit as %s, but the experiment as %s",
                  named, map_get(reader->node, "unit")->text);
}

int ground_find_column(const Header *header, NameAt *names) {
    int found = -1;
    for (int name = 0; names(name) && found == -1; name++)
        for (int i = 0; i < header->width; i++)
            if (strcmp(header->headings[i].name, names(name)) == 0)
                found = found == -1 ? i : -2;
    return found;
}

void ground_share_unit(GroundReader *reader, Records *records, const int *columns, int count) {
    if (!isnan(reader->unit) || (reader->stored && !reader->stored->shares_unit))
        return;
    Phrase shared = records_share_unit(records, columns, count, LENGTH);
    reader->obstacle->shares_unit = *shared.text;
    if (*shared.text)
        ground_note(reader, shared.text);
}

bool ground_read_column(const GroundReader *reader, const Records *records, int column,
                        bool may_be_blank, double *values) {
    const Heading *heading = &records->header.headings[column];
    double unit;
    if (!ground_unit_under(reader, heading->unit, records->header.place, &unit))
        return false;
    for (int row = 0; row < records->count; row++) {
        const char *own;
        if (cell_read(records_text(records, row, column), records->mark, &values[row], &own) &&
            !*own)
            values[row] *= unit;
        else if (!records_quantity(records, row, column, LENGTH, &values[row], reader->error))
            return false;
        if (isnan(values[row]) && !may_be_blank)
            return refuse(reader->error, records->rows[row].place, "column %d has no number here",
                          column + 1);
    }
    return true;
}
