#include "deck/measure.h"

#include "deck/parts.h"
#include "deck/record.h"
#include "world/events.h"
#include "world/grains/pouring.h"
#include "world/observers/mixing.h"

#include <stdlib.h>
#include <string.h>

/* The observers that need nothing but where the bodies are and how fast. */
static const struct Use {
    const Observer *listed;
    enum { SEES_END, SEES_FRAMES, SEES_TICKS } sees; /* a frame has every body */
    const Observer *stand_in;                        /* optional; it gives some of the results */
    const char *only;                                /* optional; the one that means the same */
} USES[] = {
    {.listed = &OBSERVER_HEAP, .sees = SEES_FRAMES},
    {.listed = &OBSERVER_DRUM, .sees = SEES_FRAMES},
    {.listed = &OBSERVER_BED_FLOW, .sees = SEES_FRAMES},
    {.listed = &OBSERVER_REGION, .sees = SEES_TICKS},
    {.listed = &OBSERVER_PORTION},
    {.listed = &OBSERVER_MIXING},
    {.listed = &OBSERVER_GRAIN_TIMES},
    {.listed = &OBSERVER_GRAINS_LEFT},
    {.listed = &OBSERVER_POUR},
    {.listed = &OBSERVER_BEVERLOO},
    {.listed = &OBSERVER_OVERLAP},
    {.listed = &OBSERVER_TRAVEL},
    {.listed = &OBSERVER_FINAL_POSITION},
    {.listed = &OBSERVER_NAMED_BODIES},
    {.listed = &OBSERVER_STOP_AMONG_GRAINS},
    {.listed = &OBSERVER_STOP, .stand_in = &OBSERVER_STOP_AMONG_GRAINS},
    {.listed = &OBSERVER_OUTCOME, .only = "status"},
};

typedef struct {
    const struct Use *use;
    ObserverInstance instance;
    void *notes;
} Viewer;

typedef struct {
    int body;
    double id;
    Vec3 place;
} Atom;

typedef struct {
    Folder *folder;
    RecordReader record;
    World world;
    int viewer_count;
    Viewer *viewers;
    int present_count, fallen_count;
    bool *has_fallen;
    int *seen_in; /* the last table that had each body, which has no body twice */
    int table_count;
    Atom *atoms; /* of the last table of spheres */
    int atom_count;
    Vec3 *arms;        /* from the centre of its body to each shape */
    double frame_time; /* of the last table that had every body */
    int mixing_count;
    MixingSample *mixing, last_mixing; /* the last is that of the frame before */
    bool is_in_tick, has_frame, has_last;
} Playback;

static void begin(Playback *play) {
    Folder *folder = play->folder;
    const Scene *scene = folder->experiment.scene;
    const Stage *stage = &folder->stage;
    play->world = (World){.setup = &folder->setup,
                          .stage = stage,
                          .state = state_at_start(stage),
                          .status = STATUS_MOVING,
                          .settled_time = NAN};
    play->has_fallen = ARENA_NEW(&folder->arena, bool, (size_t)stage->body_count);
    play->seen_in = ARENA_NEW(&folder->arena, int, (size_t)stage->body_count);
    play->atoms =
        ARENA_NEW(&folder->arena, Atom, (size_t)stage->shape_count + (size_t)stage->body_count);
    play->arms = ARENA_NEW(&folder->arena, Vec3, (size_t)stage->shape_count);
    play->present_count = stage->body_count - pouring_waiting_count(stage, &play->world.state);
    for (int i = 0; i < stage->body_count; i++)
        play->world.state.bodies[i].velocity = stage->bodies[i].velocity;
    for (int i = 0; i < scene->instance_count; i++)
        for (const struct Use *use = USES; use < USES + COUNT_OF(USES); use++) {
            Viewer viewer = {use, scene->instances[i], NULL};
            if (viewer.instance.observer != use->listed)
                continue;
            const Observer *observer = use->stand_in ? use->stand_in : use->listed;
            viewer.instance.observer = observer;
            viewer.notes = arena_allocate(&folder->arena, 1, observer->notes_size + 1);
            if (observer->begin)
                observer->begin(viewer.notes, &play->world, viewer.instance.subject);
            (void)ARENA_PUSH(&folder->arena, play->viewers, play->viewer_count, viewer);
        }
}

/* Frames come at whole ticks, so the index is interpolated between two of them. */
static void sample_mixing(Playback *play, double every) {
    const World *world = &play->world;
    MixingSample before = play->last_mixing;
    MixingSample now = {world->state.time, mixing_index(world->stage, &world->state)};
    while (play->mixing_count * every <= fmin(now.time, world->setup->duration) * (1 + 1e-12)) {
        MixingSample due = {round_to_15_digits(play->mixing_count * every), now.index};
        if (due.time < now.time)
            due.index +=
                (before.index - now.index) * (now.time - due.time) / (now.time - before.time);
        (void)ARENA_PUSH(&play->folder->arena, play->mixing, play->mixing_count, due);
    }
    play->last_mixing = now;
}

static int compare_atoms(const void *first, const void *second) {
    const Atom *a = first, *b = second;
    return a->body != b->body ? a->body - b->body : (a->id > b->id) - (a->id < b->id);
}

/* A clump has its lead, and then its spheres in their order. One that has fallen keeps its turn. */
static void place_spheres(Playback *play) {
    const Stage *stage = play->world.stage;
    State *state = &play->world.state;
    qsort(play->atoms, (size_t)play->atom_count, sizeof(Atom), compare_atoms);
    for (const Atom *each = play->atoms, *lead = each; each < play->atoms + play->atom_count;
         each++) {
        lead = each->body == lead->body ? lead : each;
        const Body *body = &stage->bodies[each->body];
        if (each > lead && each - lead <= body->shape_count)
            play->arms[body->first_shape + (each - lead) - 1] = vec_sub(each->place, lead->place);
    }
    play->atom_count = 0;
    FOR_EACH(i, state->present_shapes) {
        state->shapes[i] = state->bodies[stage->shapes[i].body];
        state->shapes[i].position = vec_add(state->shapes[i].position, play->arms[i]);
    }
}

static void end_tick(Playback *play) {
    World *world = &play->world;
    if (play->has_frame && world->state.shapes != world->state.bodies)
        place_spheres(play);
    double every = mixing_interval(&play->folder->experiment);
    if (play->has_frame && every > 0)
        sample_mixing(play, every);
    for (Viewer *each = play->viewers; each < play->viewers + play->viewer_count; each++)
        if (each->use->sees == SEES_TICKS || (each->use->sees == SEES_FRAMES && play->has_frame))
            each->instance.observer->observe(each->notes, world);
    /* A tick is long, so a removed body is put back to where it entered. */
    FOR_EACH(i, world->state.leavers) {
        BodyState *body = &world->state.bodies[i];
        double share = region_entry(body->removed_by, body);
        if (share < 1) {
            body->position = vec_add_scaled(body->last_position,
                                            vec_sub(body->position, body->last_position), share);
            body->last_position = body->position;
        }
    }
    play->has_frame = false;
}

static void advance(Playback *play, double time) {
    World *world = &play->world;
    State *state = &world->state;
    double span = time - state->time;
    state_stop_leavers(state);
    state->last_moment = state->moment;
    state->time = state->moment = play->record.time = time;
    state->settled = isnan(world->settled_time) ? INFINITY : world->settled_time;
    events_move_obstacles(world->stage, state, play->folder->tick);
    FOR_EACH(i, state->present_bodies) {
        BodyState *body = &state->bodies[i];
        body->last_position = body->position;
        if (!play->has_fallen[i])
            continue;
        Vec3 gain = vec_scale(world->stage->gravity, span);
        body->position =
            vec_add_scaled(body->position, vec_add_scaled(body->velocity, gain, 0.5), span);
        body->velocity = vec_add(body->velocity, gain);
    }
}

static bool check_count(const Playback *play, double count, Error *error) {
    return count == play->present_count ||
           refuse(
               error, play->record.place,
               "LIGGGHTS %s bodies: at %.4g s it has %.0f, where there should be %d; see " LOG_NAME,
               count < play->present_count ? "lost" : "gained", play->record.time, count,
               play->present_count);
}

static bool read_tick(Playback *play, const char *text, Error *error) {
    double numbers[2];
    if (!record_numbers(&play->record, text, numbers, 2, error))
        return false;
    if (play->is_in_tick ? numbers[0] <= play->record.time : numbers[0] != 0)
        return record_refuse_line(&play->record, error);
    if (play->is_in_tick)
        end_tick(play);
    play->is_in_tick = true;
    advance(play, numbers[0]);
    return check_count(play, numbers[1], error);
}

static double delay_of(const Playback *play, int pour) {
    const State *state = &play->world.state;
    return fmax(0, state->time - play->folder->tick -
                       state->feeds[pour].mass / play->world.stage->pours[pour].rate);
}

static bool read_poured(Playback *play, const char *text, Error *error) {
    const Stage *stage = play->world.stage;
    State *state = &play->world.state;
    double numbers[4];
    if (!record_numbers(&play->record, text, numbers, 4, error))
        return false;
    int pour = numbers[0] >= 1 && numbers[0] <= stage->pour_count ? (int)numbers[0] - 1 : -1;
    if (pour < 0 || state->feeds[pour].count == stage->pours[pour].count)
        return record_refuse_line(&play->record, error);
    Feed *feed = &state->feeds[pour];
    int body = stage->pours[pour].first + feed->count++;
    state_admit(stage, state, body, VEC3_FROM(numbers + 1));
    feed->delay = delay_of(play, pour);
    feed->mass += stage->bodies[body].mass;
    feed->last_entry = state->time;
    play->present_count++;
    return true;
}

/* Only the ways that the script has recorded are known to be straight. */
static void put_body(Playback *play, int number, const double *row, Rows rows) {
    BodyState *body = &play->world.state.bodies[number];
    bool has_way = vec_square(vec_sub(body->position, body->last_position)) > 0;
    double lapse = play->world.state.time - play->frame_time;
    if (!has_way && rows == ROWS_OF_PLACES && lapse > 0)
        body->velocity = vec_scale(vec_sub(VEC3_FROM(row), body->position), 1 / lapse);
    body->position = VEC3_FROM(row);
    if (!has_way)
        body->last_position = body->position;
    if (!has_way && rows == ROWS_OF_STATES)
        body->velocity = VEC3_FROM(row + 3);
    body->last_velocity = rows == ROWS_OF_STATES ? VEC3_FROM(row + 3) : body->velocity;
}

/* A region notes the speed at its surface, which lies between those at the two ticks. */
static void put_entering(Playback *play, int number, const double *row, Rows rows) {
    (void)rows;
    const Stage *stage = play->world.stage;
    BodyState *body = &play->world.state.bodies[number];
    body->position = VEC3_FROM(row);
    body->last_position = VEC3_FROM(row + 6);
    double share = 1;
    for (int i = 0; i < stage->region_count; i++) {
        double own = region_entry(&stage->regions[i], body);
        share = own > 0 ? fmin(share, own) : share;
    }
    body->velocity =
        vec_add_scaled(VEC3_FROM(row + 9), vec_sub(VEC3_FROM(row + 3), VEC3_FROM(row + 9)), share);
    const Region *remover = events_remover(stage, body);
    if (remover)
        state_remove(stage, &play->world.state, number, remover);
    play->present_count -= remover != NULL;
}

static void put_fallen(Playback *play, int number, const double *row, Rows rows) {
    put_body(play, number, row, rows);
    play->has_fallen[number] = true;
    play->fallen_count++;
    play->present_count--;
}

static const struct Table {
    const char *word;
    Rows rows;
    void (*put)(Playback *play, int number, const double *row, Rows rows);
    bool has_all;
} TABLES[] = {
    {"entering", ROWS_OF_PATHS, put_entering, false}, {"fallen", ROWS_OF_STATES, put_fallen, false},
    {"frame", ROWS_OF_PLACES, put_body, true},        {"settled", ROWS_OF_STATES, put_body, true},
    {"last", ROWS_OF_STATES, put_body, true},
};

static bool read_table(Playback *play, const struct Table *table, Error *error) {
    RecordReader *record = &play->record;
    int count;
    if (!record_table(record, &count, error) ||
        (table->has_all && !check_count(play, count, error)))
        return false;
    play->table_count++;
    for (int i = 0; i < count; i++) {
        double row[2 + ROWS_OF_PATHS]; /* after its id, and the number that it was poured as */
        if (!record_next_line(record, error) ||
            !record_numbers(record, record->line, row, 2 + (int)table->rows, error))
            return false;
        double name = row[1] > 0 ? row[1] : row[0];
        int body = name >= 1 && name <= play->world.stage->body_count ? (int)name - 1 : -1;
        if (body < 0 || play->world.state.bodies[body].removed_by || play->has_fallen[body] ||
            play->seen_in[body] == play->table_count)
            return record_refuse_line(record, error);
        play->seen_in[body] = play->table_count;
        table->put(play, body, row + 2, table->rows);
    }
    play->has_frame |= table->has_all;
    if (table->has_all)
        play->frame_time = play->world.state.time;
    return true;
}

/* It may still have what is left of the clumps that were removed in this tick. */
static bool read_spheres(Playback *play, Error *error) {
    RecordReader *record = &play->record;
    const Stage *stage = play->world.stage;
    int count;
    if (!record_table(record, &count, error))
        return false;
    play->atom_count = 0;
    for (int i = 0; i < count; i++) {
        double row[2 + ROWS_OF_PLACES];
        if (!record_next_line(record, error) ||
            !record_numbers(record, record->line, row, COUNT_OF(row), error))
            return false;
        if (row[1] < 1 || row[1] > stage->body_count || i == stage->shape_count + stage->body_count)
            return record_refuse_line(record, error);
        int body = (int)row[1] - 1;
        if (!play->has_fallen[body])
            play->atoms[play->atom_count++] = (Atom){body, row[0], VEC3_FROM(row + 2)};
    }
    return true;
}

static bool read_entry(Playback *play, Error *error) {
    RecordReader *record = &play->record;
    if (record_after(record, "tick") && !play->has_last)
        return read_tick(play, record_after(record, "tick"), error);
    if (!play->is_in_tick || play->has_last)
        return record_refuse_line(record, error);
    if (record_after(record, "poured"))
        return read_poured(play, record_after(record, "poured"), error);
    if (record_after(record, "spheres"))
        return read_spheres(play, error);
    if (record_after(record, "settled"))
        play->world.settled_time = play->world.state.time;
    play->has_last = record_after(record, "last");
    for (int i = 0; i < COUNT_OF(TABLES); i++)
        if (record_after(record, TABLES[i].word))
            return read_table(play, &TABLES[i], error);
    return record_refuse_line(record, error);
}

static bool read_ending(Playback *play, const char *ending, Error *error) {
    World *world = &play->world;
    const Stage *stage = world->stage;
    if (strcmp(ending, "beyond") == 0)
        return refuse(error, play->record.place,
                      "by %.4g s a body had run off the mesh that stands for an endless obstacle; "
                      "write the deck with a longer --reach",
                      play->record.time);
    world->is_over = strcmp(ending, "rest") == 0;
    if (!play->has_last || (!world->is_over && strcmp(ending, "duration") != 0))
        return record_refuse_line(&play->record, error);
    end_tick(play);
    for (int i = 0; i < stage->body_count; i++)
        world->state.bodies[i].velocity = world->state.bodies[i].removed_by ? VEC3_ZERO
                                          : play->has_fallen[i]
                                              ? world->state.bodies[i].velocity
                                              : world->state.bodies[i].last_velocity;
    for (int i = 0; i < stage->pour_count; i++)
        if (world->state.feeds[i].count < stage->pours[i].count)
            world->state.feeds[i].delay = delay_of(play, i);
    world->is_blocked = world->is_over && pouring_waiting_count(stage, &world->state) > 0;
    if (world->is_over && !world->is_blocked && play->fallen_count == 0)
        world->status = STATUS_STOPPED;
    return true;
}

static bool play_record(Playback *play, Error *error) {
    while (record_next_line(&play->record, error)) {
        if (record_after(&play->record, "end"))
            return read_ending(play, record_after(&play->record, "end"), error);
        if (!read_entry(play, error))
            return false;
    }
    return false;
}

static bool keeps_meaning(const struct Use *use, const char *result) {
    return !use->only || strcmp(result, use->only) == 0;
}

ResultColumns measure_columns(const Experiment *experiment, Arena *arena) {
    const Scene *scene = experiment->scene;
    ResultColumns given = {0};
    for (int i = 0; i < scene->instance_count; i++)
        for (const struct Use *use = USES; use < USES + COUNT_OF(USES); use++) {
            if (scene->instances[i].observer != use->listed)
                continue;
            const Observer *observer = use->stand_in ? use->stand_in : use->listed;
            for (int k = 0; k < observer->column_count; k++)
                if (keeps_meaning(use, observer->columns[k].name))
                    columns_add(arena, &given, &observer->columns[k], 1, scene->instances[i].name);
        }
    return given;
}

static void report(Playback *play, const Viewer *viewer, Measured *measured) {
    Arena *arena = &play->folder->arena;
    const Observer *observer = viewer->instance.observer;
    ResultColumns columns = {0};
    columns_add(arena, &columns, observer->columns, observer->column_count, viewer->instance.name);
    double *results = ARENA_NEW(arena, double, (size_t)columns.count);
    for (int i = 0; i < columns.count; i++)
        results[i] = columns.items[i].type == COLUMN_REAL ? NAN : 0;
    if (observer->report)
        observer->report(viewer->notes, &play->world, results);
    if (observer->conclude)
        observer->conclude(&play->world, results);
    const Schema *schema = &play->folder->experiment.schema;
    for (int i = 0; i < columns.count; i++) {
        const char *name = columns.items[i].name;
        int result = schema_result(schema, name);
        if (result < 0 || !keeps_meaning(viewer->use, name))
            continue;
        measured->values[measured->columns.count] = results[i];
        columns_add(arena, &measured->columns, &schema->results.items[result], 1, NULL);
    }
}

bool measure_folder(Folder *folder, Sampler *grains, Measured *measured, Error *error) {
    Playback play = {.folder = folder};
    begin(&play);
    bool is_whole =
        record_open(&play.record, arena_format(&folder->arena, "%s/" RECORD_NAME, folder->path),
                    folder->fingerprint, error) &&
        play_record(&play, error);
    record_close(&play.record);
    *measured = (Measured){.values = ARENA_NEW(&folder->arena, double,
                                               (size_t)folder->experiment.schema.measured_count),
                           .mixing_count = play.mixing_count,
                           .mixing = play.mixing,
                           .end_time = play.world.state.time,
                           .is_at_rest = play.world.status == STATUS_STOPPED,
                           .fallen_count = play.fallen_count};
    for (int i = 0; i < play.viewer_count && is_whole; i++)
        report(&play, &play.viewers[i], measured);
    if (grains && is_whole)
        sampler_see_end(grains, &play.world);
    return is_whole;
}
