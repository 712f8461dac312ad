#include "experiment/read/record.h"

#include "experiment/read/formulas.h"
#include "world/grains/bed.h"

/* In the order of RecordingKind. */
static DEFINE_NAMES(record_key, "every", "grains", "frames", "layers")

static bool read_interval(Experiment *experiment, const Node *node, Recording *recording,
                          Error *error) {
    const char *key = record_key(recording->kind);
    node = work_out(experiment, node, &(Parameter){.name = key, .dimension = TIME}, error);
    if (!node || !read_positive(node, key, TIME, &recording->every, error))
        return false;
    double rows = (floor(experiment->longest_duration / recording->every * (1 + 1e-12)) + 1) *
                  (double)recording->width;
    if (rows > MOST_RECORDED_ROWS)
        return refuse(error, node->place,
                      "too many samples: %sduration / %s is %.3g, and the limit is %g",
                      recording->across ? "count * " : "", key, rows, MOST_RECORDED_ROWS);
    recording->most_rows = (int64_t)rows;
    return true;
}

static int64_t most_grains(const Experiment *experiment) {
    Setup most = experiment_extremes(experiment, true);
    return scene_has_grains(experiment->scene)
               ? (int64_t)ceil(layout_grains_setup(&experiment->layout, &most).count)
               : 0;
}

static Recording recording_of(Experiment *experiment, RecordingKind kind) {
    Recording recording = {.kind = kind, .group = recording_group(kind), .width = 1};
    Layout layout = *experiment->scene->layout;
    layout.gauge_count = experiment->has_old_recordings ? 0 : layout.gauge_count;
    recording.fields = recording_fields(kind, &layout, &experiment->arena);
    if (experiment->has_old_recordings && (kind == RECORD_GRAINS || kind == RECORD_FRAMES))
        recording.fields.count--; /* the last is `grain_radius` */
    recording.dimension = kind == RECORD_GRAINS   ? "grain"
                          : kind == RECORD_LAYERS ? "layer"
                                                  : "time";
    recording.most_rows = kind == RECORD_LAYERS ? MOST_LAYERS : most_grains(experiment);
    if (kind == RECORD_FRAMES) {
        recording.across = "grain";
        recording.width = recording.most_rows;
    }
    return recording;
}

static bool check_recording(const Experiment *experiment, const Recording *recording, Place place,
                            Error *error) {
    const Scene *scene = experiment->scene;
    if (recording->kind != RECORD_TRAJECTORY && !scene_has_grains(scene))
        return refuse(error, place,
                      "scene %s has no grains; heap, drum and hopper do, and a custom one can",
                      scene->name);
    if (recording->kind == RECORD_LAYERS && !scene_lists(scene, &OBSERVER_BED_FLOW))
        return refuse(error, place,
                      "layers are those of a drum; use scene drum, or measure: [drum]");
    const char *dimensions[] = {recording->dimension, recording->across};
    for (int i = 0; i < COUNT_OF(dimensions) && dimensions[i]; i++)
        if (schema_parameter(&experiment->schema, dimensions[i]) >= 0)
            return refuse(error, place, "its dimension %s is also a variable; rename that",
                          dimensions[i]);
    return !recording->across || experiment->axis_count < MOST_AXES ||
           refuse(error, place, "too many axes: the limit with frames is %d", MOST_AXES - 1);
}

bool read_record(Experiment *experiment, Error *error) {
    const Node *record = map_get(experiment->root, "record");
    if (node_is_blank(record))
        return true;
    if (!expect_map(record, "record", NAMES(record_key), error) ||
        (record->count == 0 && !expect_key(record, "record", "every", error)))
        return false;
    for (RecordingKind kind = 0; kind < MOST_RECORDINGS; kind++) {
        const Node *node = map_get(record, record_key(kind));
        bool is_timed = kind == RECORD_TRAJECTORY || kind == RECORD_FRAMES, is_wanted = node;
        if (node && !is_timed && !read_truth(node, record_key(kind), &is_wanted, error))
            return false;
        if (!node || !is_wanted)
            continue;
        Recording recording = recording_of(experiment, kind);
        if (!check_recording(experiment, &recording, node->place, error) ||
            (is_timed && !read_interval(experiment, node, &recording, error)))
            return false;
        experiment->schema.recordings[experiment->schema.recording_count++] = recording;
    }
    return true;
}
