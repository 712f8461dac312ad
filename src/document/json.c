#include "document/json.h"

#include "base/memory.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool json_can_hold(const char *text) {
    json_t *string = json_string(text);
    bool valid = string;
    json_decref(string);
    return valid;
}

json_t *json_any_string(Arena *arena, const char *text) {
    return json_string(json_can_hold(text) ? text : text_from(arena, "LATIN1", text, strlen(text)));
}

json_t *json_number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

const char *json_text(Arena *arena, json_t *json) {
    char *dumped = json_dumps(json, JSON_ENCODE_ANY);
    if (!dumped)
        out_of_memory();
    const char *text = arena_format(arena, "%s", dumped);
    free(dumped);
    json_decref(json);
    return text;
}
