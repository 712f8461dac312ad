#include "base/error.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void append(Error *error, const char *format, va_list arguments) {
    size_t used = strlen(error->message), room = sizeof error->message - used;
    if ((size_t)vsnprintf(error->message + used, room, format, arguments) >= room)
        memcpy(error->message + sizeof error->message - sizeof "...", "...", sizeof "...");
    text_blank_controls(error->message);
}

void error_set(Error *error, int code, Place place, const char *format, ...) {
    error->code = code;
    error->is_of_placing = false;
    if (place.line > 0)
        snprintf(error->message, sizeof error->message, "%.500s:%d: ", place.source, place.line);
    else
        snprintf(error->message, sizeof error->message, "%.500s: ", place.source);
    va_list arguments;
    va_start(arguments, format);
    append(error, format, arguments);
    va_end(arguments);
}

void error_append(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(error, format, arguments);
    va_end(arguments);
}
