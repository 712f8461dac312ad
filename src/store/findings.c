#include "store/findings.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

void findings_add(Findings *findings, const char *kind, int64_t worlds, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *message = ARENA_NEW(findings->arena, char, length + sizeof ".");
    va_start(arguments, format);
    vsnprintf(message, length + 1, format, arguments);
    va_end(arguments);
    message[0] = (char)toupper((unsigned char)message[0]);
    if (length > 0 && message[length - 1] != '.')
        message[length] = '.';
    Finding finding = {arena_format(findings->arena, "%s", kind), message, worlds};
    (void)ARENA_PUSH(findings->arena, findings->items, findings->count, finding);
}

json_t *findings_to_json(const Findings *findings) {
    json_t *list = json_array();
    for (int i = 0; i < findings->count; i++) {
        const Finding *each = &findings->items[i];
        json_array_append_new(list, json_pack("{s:s, s:o, s:I}", "kind", each->kind, "message",
                                              json_any_string(findings->arena, each->message),
                                              "worlds", (json_int_t)each->worlds));
    }
    return list;
}

bool findings_parse(Findings *findings, const char *text) {
    json_t *list = json_loads(text, 0, NULL);
    bool is_sound = json_is_array(list);
    for (size_t i = 0; is_sound && i < json_array_size(list); i++) {
        const char *kind, *message;
        json_int_t worlds;
        is_sound = json_unpack(json_array_get(list, i), "{s:s, s:s, s:I}", "kind", &kind, "message",
                               &message, "worlds", &worlds) == 0;
        if (!is_sound)
            break;
        Finding finding = {arena_format(findings->arena, "%s", kind),
                           arena_format(findings->arena, "%s", message), worlds};
        (void)ARENA_PUSH(findings->arena, findings->items, findings->count, finding);
    }
    json_decref(list);
    return is_sound;
}
