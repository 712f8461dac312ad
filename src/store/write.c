#include "store/write.h"

#include "store/writer.h"

#include "base/files.h"
#include "base/numbers.h"
#include "experiment/resolved.h"
#include "store/attachments.h"

#include <string.h>
#include <unistd.h>

static void write_integer(H5 *h5, const char *name, int64_t value) {
    h5_write_integers(h5, h5->file, name, H5T_STD_I32LE, &value, 1);
}

static void write_root_attributes(Writer *writer) {
    const Experiment *experiment = writer->source->experiment;
    H5 *h5 = &writer->h5;
    write_integer(h5, "format_version", FORMAT_VERSION);
    h5_write_text(h5, h5->file, "title", experiment->title);
    h5_write_text(h5, h5->file, "scene", experiment->scene->name);
    h5_write_text(h5, h5->file, "config", experiment->text);
    h5_write_text(h5, h5->file, "overrides", experiment->overrides);
    h5_write_text(h5, h5->file, "resolved", resolved_text(experiment, &writer->arena));
    for (int i = 0; i < provenance_count(writer->source->provenance); i++)
        h5_write_text(h5, h5->file, provenance_name(i), writer->source->provenance->values[i]);
    if (provenance_is_foreign(writer->source->provenance))
        h5_write_text(h5, h5->file, "engine_messages", writer->source->engine_messages);
    if (writer->source->shard.count > 1) {
        write_integer(h5, "shard_index", writer->source->shard.index);
        write_integer(h5, "shard_count", writer->source->shard.count);
    }
}

static void describe_flags(Writer *writer, hid_t dataset, NameAt *flags) {
    int64_t *values = NULL;
    int count = 0;
    Text meanings = text_begin(&writer->arena);
    for (int flag = 0; flags(flag); flag++) {
        (void)ARENA_PUSH(&writer->arena, values, count, flag);
        text_join(&meanings, " ", flags(flag));
    }
    h5_write_integers(&writer->h5, dataset, "flag_values", H5T_STD_I8LE, values, count);
    h5_write_text(&writer->h5, dataset, "flag_meanings", meanings.text);
    h5_write_label(&writer->h5, dataset, "labels", meanings.text);
}

static hid_t create_result(Writer *writer, const ResultColumn *result) {
    static const Storage storage[] = {
        [COLUMN_REAL] = STORE_REAL, [COLUMN_COUNT] = STORE_COUNT, [COLUMN_FLAG] = STORE_FLAG};
    H5 *h5 = &writer->h5;
    /* A world that is not finished has no count or flag, and only a real number can be NaN. */
    bool has_gaps = writer->source->journal->present && result->flags != status_name;
    hid_t dataset =
        h5_create_dataset(h5, h5->file, result->name, has_gaps ? STORE_REAL : storage[result->type],
                          &writer->worlds, result->long_name, column_unit(result));
    h5_write_label(h5, dataset, "coordinates", writer->coordinates.text);
    if (result->flags)
        describe_flags(writer, dataset, result->flags);
    return dataset;
}

static void write_result_block(Writer *writer, hid_t dataset, int result, const Block *block,
                               Record *records) {
    double column[WORLDS_PER_BLOCK];
    for (int64_t i = 0; i < block->size; i++)
        column[i] = record_at(writer->source->journal, records, i)->results[result];
    h5_write_reals(&writer->h5, dataset, &writer->worlds, block, column);
}

static void write_results(Writer *writer) {
    const Journal *journal = writer->source->journal;
    const ResultColumns *results = &journal->schema->results;
    hid_t *datasets = ARENA_NEW(&writer->arena, hid_t, (size_t)results->count);
    for (int id = 0; id < results->count; id++)
        datasets[id] = create_result(writer, &results->items[id]);

    Record *records = journal_new_records(journal, &writer->arena, writer->worlds.block_size);
    for (int64_t b = 0; b < writer->worlds.block_count && writer_goes_on(writer); b++) {
        Block block = grid_block(&writer->worlds, b);
        writer->journal_failed =
            !journal_read(journal, block.first, block.size, records, writer->error);
        if (writer->journal_failed)
            return;
        for (int r = 0; r < journal->schema->recording_count; r++)
            for (int64_t i = 0; i < block.size; i++)
                writer->most_rows[r] =
                    larger_of(writer->most_rows[r], record_at(journal, records, i)->row_counts[r]);
        for (int id = 0; id < results->count; id++)
            write_result_block(writer, datasets[id], id, &block, records);
    }
}

static void write_findings(Writer *writer) {
    const Findings *findings = writer->source->make_findings(writer->source->context);
    h5_write_text(&writer->h5, writer->h5.file, "findings",
                  json_text(&writer->arena, findings_to_json(findings)));
}

static bool write_file(Writer *writer, const char *temporary, const char *path) {
    h5_create(&writer->h5, temporary);
    write_root_attributes(writer);
    write_coordinates(writer);
    write_results(writer);
    if (writer->source->statistics && writer_goes_on(writer))
        write_statistics(writer);
    if (writer_goes_on(writer))
        write_findings(writer);
    for (int i = 0; i < writer->source->journal->schema->recording_count && writer_goes_on(writer);
         i++)
        write_recording(writer, i);
    attachments_write(&writer->h5, &writer->source->experiment->attachments, &writer->arena);
    if (!h5_close(&writer->h5))
        return fail_file(writer->error, path, "cannot write: %s",
                         writer->h5.cause ? strerror(writer->h5.cause) : "HDF5 failed");
    return !writer->journal_failed;
}

const char *store_temporary_path(Arena *arena, const char *path) {
    return arena_format(arena, "%s.rollsweep.tmp", path);
}

bool store_write(const Source *source, const char *path, bool *written, Error *error) {
    Writer writer = {.source = source,
                     .worlds = grid_of_worlds(source->experiment, source->shard),
                     .error = error};
    writer.coordinates = text_begin(&writer.arena);
    const char *temporary = store_temporary_path(&writer.arena, path);
    unlink(temporary); /* or HDF5 would write through a link */
    bool succeeded = write_file(&writer, temporary, path);
    *written = succeeded && !*source->interrupt;
    if (*written)
        succeeded = *written = output_publish(temporary, path, error);
    if (!*written)
        unlink(temporary);
    arena_free(&writer.arena);
    return succeeded;
}
