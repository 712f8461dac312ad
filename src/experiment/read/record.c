#include "experiment/read/record.h"

#include "base/numbers.h"
#include "experiment/migration.h"
#include "experiment/read/formulas.h"
#include "world/grains/bed.h"
#include "world/observers/pressure.h"

/* In the order of RecordingKind. The spheres of clumps come unasked. */
static DEFINE_NAMES(record_key, "every", "grains", "frames", "layers", "pressure", "contacts")
static DEFINE_NAMES(dimension_of_rows, "time", "grain", "time", "layer", "patch", "contact",
                    "sphere")

/* Balls of any sizes make at most 7 pairs each, and a loose bed under 3. The rest is for walls and
 * overlaps. A body may be a rod, with several points on each thing that it touches. */
enum {
    MOST_GRAIN_CONTACTS = 12,
    USUAL_CONTACTS = 3,
    MOST_BODY_CONTACTS = 64,
    SPARE_CONTACTS = 1024
};

/* About so many cover a small obstacle. A vessel has about one more for each of its grains. */
enum { USUAL_PATCHES = 64 };

/* At the greatest `aspect_ratio`. */
enum { MOST_ROW_SPHERES = 7 };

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

/* Its grains may be rows of spheres in some world. */
static bool may_have_rows(const Experiment *experiment, const GroupLayout *group) {
    return local_value(&group->values, PARAMETER_aspect_ratio) ||
           experiment->is_given[PARAMETER_aspect_ratio];
}

/* The most that all the shapes of the grains have, with one shape for each group. */
static int64_t spheres_of_groups(const Experiment *experiment) {
    const Layout *layout = experiment->scene->layout;
    int64_t count = 0;
    for (const GroupLayout *each = layout->groups; each < layout->groups + layout->group_count;
         each++)
        count += each->clump                       ? each->clump->count
                 : may_have_rows(experiment, each) ? MOST_ROW_SPHERES
                                                   : 0;
    return count;
}

static void count_rows(const Experiment *experiment, Recording *recording) {
    int64_t grains = experiment_most_grains(experiment);
    int64_t bodies = larger_of(1, experiment->scene->layout->body_count);
    recording->most_rows = recording->usual_rows =
        recording->kind == RECORD_LAYERS ? MOST_LAYERS : grains;
    if (recording->kind == RECORD_PRESSURE) {
        recording->most_rows = MOST_PATCHES;
        recording->usual_rows = smaller_of(MOST_PATCHES, USUAL_PATCHES + grains);
    } else if (recording->kind == RECORD_CONTACTS) {
        recording->most_rows =
            MOST_GRAIN_CONTACTS * grains + MOST_BODY_CONTACTS * bodies + SPARE_CONTACTS;
        recording->usual_rows = USUAL_CONTACTS * (grains + bodies);
    } else if (recording->kind == RECORD_CLUMPS) {
        const Layout *layout = experiment->scene->layout;
        recording->most_rows = spheres_of_groups(experiment);
        for (int i = 0; i < layout->body_count; i++)
            recording->most_rows += recorded_sphere_count(&layout->bodies[i]);
        recording->usual_rows = recording->most_rows;
    }
}

static Recording recording_of(Experiment *experiment, RecordingKind kind) {
    Recording recording = {.kind = kind, .group = recording_group(kind), .width = 1};
    Layout layout = *experiment->scene->layout;
    layout.gauge_count = experiment->has_old_recordings ? 0 : layout.gauge_count;
    recording.fields = recording_fields(kind, &layout, &experiment->arena);
    if (kind == RECORD_GRAINS ||
        kind == RECORD_FRAMES) /* the last are `grain_radius` and `group` */
        recording.fields.count -= experiment->has_old_recordings + experiment->lacks_grain_groups;
    if (kind == RECORD_TRAJECTORY ||
        ((kind == RECORD_GRAINS || kind == RECORD_FRAMES) && spheres_of_groups(experiment) > 0))
        recording_add_orientations(kind, &layout, &experiment->arena, &recording.fields);
    recording.dimension = dimension_of_rows(kind);
    count_rows(experiment, &recording);
    if (kind == RECORD_FRAMES) {
        recording.across = "grain";
        recording.width =
            experiment->lacks_grain_groups ? former_frame_width(experiment) : recording.most_rows;
    }
    return recording;
}

static bool read_obstacle_name(const Experiment *experiment, const Node *node, Recording *recording,
                               Error *error) {
    const Layout *layout = experiment->scene->layout;
    Names names = NAMES_OF(layout->gauge_names, layout->gauge_count);
    const char *name = "";
    if (!read_text(node, "pressure", &name, error))
        return false;
    int gauge = layout_gauge(layout, name);
    if (gauge == NO_GAUGE)
        return refuse(error, node->place, "pressure: no obstacle is named '%.60s'; %s%s", name,
                      layout->gauge_count ? "the names are " : "give one a 'name'",
                      names_text(names).text);
    recording->obstacle = names_at(names, gauge);
    return true;
}

static bool check_recording(const Experiment *experiment, const Recording *recording, Place place,
                            Error *error) {
    const Scene *scene = experiment->scene;
    bool is_of_grains = recording->kind == RECORD_GRAINS || recording->kind == RECORD_FRAMES ||
                        recording->kind == RECORD_LAYERS;
    if (is_of_grains && !scene_has_grains(scene))
        return refuse(
            error, place,
            "scene %s has no grains; heap, drum, hopper and shear_cell do, and a custom one can",
            scene->name);
    if (recording->kind == RECORD_LAYERS && !scene_lists(scene, &OBSERVER_BED_FLOW))
        return refuse(error, place,
                      "layers are those of a drum; use scene drum, or measure: [drum]");
    if (schema_parameter(&experiment->schema, recording->group) >= 0)
        return refuse(error, place, "its group %s is also a variable; rename that",
                      recording->group);
    const char *dimensions[] = {recording->dimension, recording->across};
    for (int i = 0; i < COUNT_OF(dimensions) && dimensions[i]; i++)
        if (schema_parameter(&experiment->schema, dimensions[i]) >= 0)
            return refuse(error, place, "its dimension %s is also a variable; rename that",
                          dimensions[i]);
    return !recording->across || experiment->axis_count < MOST_AXES ||
           refuse(error, place, "too many axes: the limit with frames is %d", MOST_AXES - 1);
}

/* An orientation is of use only with the shape that it turns. */
static bool add_clumps(Experiment *experiment, Place place, Error *error) {
    Schema *schema = &experiment->schema;
    Recording clumps = recording_of(experiment, RECORD_CLUMPS);
    bool has_places = schema_recording(schema, RECORD_TRAJECTORY) ||
                      schema_recording(schema, RECORD_GRAINS) ||
                      schema_recording(schema, RECORD_FRAMES);
    if (!has_places || clumps.most_rows == 0)
        return true;
    schema->recordings[schema->recording_count++] = clumps;
    return check_recording(experiment, &clumps, place, error);
}

bool read_record(Experiment *experiment, Error *error) {
    const Node *record = map_get(experiment->root, "record");
    if (node_is_blank(record))
        return true;
    if (!expect_map(record, "record", NAMES(record_key), error) ||
        (record->count == 0 && !expect_key(record, "record", "every", error)))
        return false;
    for (RecordingKind kind = 0; record_key(kind); kind++) {
        const Node *node = map_get(record, record_key(kind));
        bool is_timed = kind == RECORD_TRAJECTORY || kind == RECORD_FRAMES, is_wanted = node;
        bool is_named = kind == RECORD_PRESSURE;
        if (node && !is_timed && !is_named &&
            !read_truth(node, record_key(kind), &is_wanted, error))
            return false;
        if (!node || !is_wanted)
            continue;
        Recording recording = recording_of(experiment, kind);
        if (!check_recording(experiment, &recording, node->place, error) ||
            (is_timed && !read_interval(experiment, node, &recording, error)) ||
            (is_named && !read_obstacle_name(experiment, node, &recording, error)))
            return false;
        experiment->schema.recordings[experiment->schema.recording_count++] = recording;
    }
    return add_clumps(experiment, record->place, error);
}
