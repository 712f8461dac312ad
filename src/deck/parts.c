#include "deck/parts.h"

#include "deck/record.h"

double mixing_interval(const Experiment *experiment) {
    const Recording *trajectory = schema_recording(&experiment->schema, RECORD_TRAJECTORY);
    return trajectory && experiment->layout.measures[MEASURE_MIXING] ? trajectory->every : 0;
}

void deck_add_file(Deck *deck, const char *name, Text text) {
    DeckFile file = {name, text.text, text.length};
    (void)ARENA_PUSH(deck->arena, deck->files, deck->file_count, file);
}

void deck_add_note(Deck *deck, const char *note) {
    (void)ARENA_PUSH(deck->arena, deck->notes, deck->note_count, note);
}

bool deck_has_material(const Deck *deck, bool is_such(const Material *material)) {
    for (int i = 0; i < deck->material_count; i++)
        if (is_such(&deck->materials[i]))
            return true;
    return false;
}

int64_t deck_step_at(const Deck *deck, double time) {
    return (int64_t)clamped(ceil(time / deck->timestep), 0, MOST_DECK_STEPS);
}

void script_choose(Text *script, const char *variable) {
    text_append(script, "group chosen delete\ngroup chosen variable %s\n", variable);
}

void script_record(Text *script, const char *word, const char *group, Rows rows) {
    text_append(script,
                "print \"%s\" append " RECORD_NAME " screen no\n"
                "write_dump %s custom " RECORD_NAME " id f_poured_as x y z%s",
                word, group, rows == ROWS_OF_PLACES ? "" : " vx vy vz");
    for (int i = 1; i <= (int)rows - ROWS_OF_STATES; i++)
        text_append(script, " f_before[%d]", i);
    text_append(script, " &\n    modify append yes format \"%%d %%.0f");
    for (int i = 0; i < (int)rows; i++)
        text_append(script, rows == ROWS_OF_PLACES ? " %%.7g" : " %%.15g");
    text_append(script, "\"\n");
}

const char *script_bodies(const Deck *deck) {
    return deck->clump_count > 0 ? "bodies" : "all";
}

void script_find_bodies(const Deck *deck, Text *script) {
    if (deck->clump_count > 0)
        text_append(script, "group bodies variable leads\n");
}

void script_record_all(const Deck *deck, Text *script, const char *word, Rows rows) {
    if (deck->clump_count > 0)
        script_record(script, "spheres", "all", ROWS_OF_PLACES);
    script_record(script, word, script_bodies(deck), rows);
}

void script_append_near(Text *script, Bounds bounds, Vec3 velocity, const char *time,
                        const char *margin) {
    text_append(script, "(id>0)");
    for (int side = 0; side < 6; side++) {
        int axis = side / 2;
        double limit = vec_part(side % 2 ? bounds.high : bounds.low, axis);
        if (isfinite(limit))
            text_append(script, "&&(%c%c%s%s" TERM "+" TERM "*%s)", "xyz"[axis], "+-"[side % 2],
                        margin, side % 2 ? "<=" : ">=", limit, vec_part(velocity, axis), time);
    }
}
