#include "store/provenance.h"

#include "build_info.h"
#include "stats/library.h"
#include "world/engine/engine.h"

#include <hdf5.h>
#include <string.h>
#include <sys/utsname.h>

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

DEFINE_NAMES(provenance_name, "rollsweep_version", "rollsweep_source", "ode_version",
             "ode_precision", "gsl_version", "hdf5_version", "compiler", "compiler_flags",
             "architecture", "engine", "engine_version")

Provenance provenance_of_this_build(Arena *arena) {
    unsigned major = 0, minor = 0, release = 0;
    H5dont_atexit();
    H5get_libversion(&major, &minor, &release);
    struct utsname system = {0};
    uname(&system);
    return (Provenance){{
        ROLLSWEEP_VERSION,
        ROLLSWEEP_SOURCE,
        engine_library_version(),
        engine_library_precision(),
        stats_library_version(),
        arena_format(arena, "%u.%u.%u", major, minor, release),
        COMPILER,
        ROLLSWEEP_FLAGS,
        arena_format(arena, "%s", system.machine),
    }};
}

bool provenance_is_older(const Provenance *provenance) {
    return strverscmp(provenance->values[0], ROLLSWEEP_VERSION) < 0;
}

int provenance_difference(const Provenance *a, const Provenance *b) {
    if (provenance_is_foreign(a) != provenance_is_foreign(b))
        return PROVENANCE_ENGINE;
    for (int i = 0; i < provenance_count(a); i++)
        if (strcmp(a->values[i], b->values[i]) != 0)
            return i;
    return -1;
}
