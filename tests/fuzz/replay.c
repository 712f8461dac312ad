/* Gives each file that is named to a fuzz target. */
#include "fuzz.h"

#include "base/files.h"
#include "document/document.h"

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        Arena arena = {0};
        const char *bytes;
        size_t size;
        Error error;
        require(file_read(&arena, argv[i], DOCUMENT_MOST_BYTES, &bytes, &size, &error));
        LLVMFuzzerTestOneInput((const uint8_t *)bytes, size);
        arena_free(&arena);
    }
    return 0;
}
