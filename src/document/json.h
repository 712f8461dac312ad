/* JSON, by Jansson. */
#pragma once

#include "base/arena.h"

#include <jansson.h>
#include <stdbool.h>

/* Whether text is valid UTF-8. */
bool json_can_hold(const char *text);

/* null for NaN, which JSON lacks. */
json_t *json_number(double value);

/* Takes the reference to `json`. */
const char *json_text(Arena *arena, json_t *json);
