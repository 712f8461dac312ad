#include "deck/record.h"

#include "base/text.h"
#include "deck/deck.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { HEAD_LINES = 9, LINE_OF_COUNT = 3 };

bool record_refuse_line(const RecordReader *record, Error *error) {
    return refuse(error, record->place, "the record is damaged: '%.60s' does not belong here",
                  record->line);
}

bool record_next_line(RecordReader *record, Error *error) {
    record->place.line += record->place.line < INT_MAX;
    bool is_read = fgets(record->line, sizeof record->line, record->stream);
    char *end = is_read ? strchr(record->line, '\n') : NULL;
    if (end) {
        *end = '\0';
        return true;
    }
    if (ferror(record->stream))
        return refuse(error, record->place, "cannot read: %s", strerror(errno));
    if (!feof(record->stream))
        return record_refuse_line(record, error);
    return refuse(
        error, record->place,
        "the run is unfinished: its record %s at %.4g s. LIGGGHTS is still running or has "
        "stopped. Some of its errors go only to a terminal, and not to " LOG_NAME
        "; to keep them, run `stdbuf -oL liggghts -in " SCRIPT_NAME " > screen.txt`",
        is_read ? "is cut off in a line" : "ends", record->time);
}

const char *record_after(const RecordReader *record, const char *word) {
    const char *rest = record->line;
    if (!text_skip(&rest, word) || (*rest && *rest != ' '))
        return NULL;
    spaces_skip(&rest);
    return rest;
}

bool record_numbers(const RecordReader *record, const char *text, double *numbers, int count,
                    Error *error) {
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text)
            return record_refuse_line(record, error);
        if (!isfinite(numbers[i]))
            return refuse(error, record->place,
                          "the run broke down by %.4g s: '%.60s' is not finite", record->time,
                          record->line);
        text = end;
    }
    spaces_skip(&text);
    return !*text || record_refuse_line(record, error);
}

bool record_table(RecordReader *record, int *row_count, Error *error) {
    double count = 0;
    for (int i = 0; i < HEAD_LINES; i++)
        if (!record_next_line(record, error) ||
            (i == LINE_OF_COUNT && !record_numbers(record, record->line, &count, 1, error)))
            return false;
    if (!record_after(record, "ITEM: ATOMS") || count < 0 || count > INT_MAX)
        return record_refuse_line(record, error);
    *row_count = (int)count;
    return true;
}

bool record_open(RecordReader *record, const char *path, const char *fingerprint, Error *error) {
    *record = (RecordReader){.stream = fopen(path, "r"), .place = {path, 0}};
    if (!record->stream && errno == ENOENT)
        return refuse_file(error, path,
                           "the run has not started; in that folder, run `liggghts -in " SCRIPT_NAME
                           "`");
    if (!record->stream)
        return refuse_file(error, path, "cannot read: %s", strerror(errno));
    if (!record_next_line(record, error))
        return false;
    const char *own = record_after(record, "rollsweep");
    return (own && strcmp(own, fingerprint) == 0) ||
           refuse(
               error, record->place,
               "this is not the record of the deck that is now in its folder; run LIGGGHTS again");
}

void record_close(RecordReader *record) {
    if (record->stream)
        fclose(record->stream);
}
