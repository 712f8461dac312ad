/* The frame of every command that reads one results file. */
#pragma once

#include "base/files.h"
#include "cli/command.h"
#include "store/outputs.h"
#include "store/read.h"
#include "study/revision.h"

#include <inttypes.h>

typedef bool ResultsAction(Arguments *arguments, Stored *stored, Error *error);

#define CONFIG_OPTION                                                                              \
    { "config", 0, "FILE.yaml", "add the outcomes and the summary of this experiment file" }

/* For a command that may have an option `config`. */
static inline bool with_config(Arguments *arguments, ResultsAction *action, Stored *stored,
                               Error *error) {
    Names options = NAMES_OF(arguments->command->options, MOST_OPTIONS);
    const char *config =
        names_find(options, "config") < 0 ? NULL : option_text(arguments, "config");
    if (!config)
        return action(arguments, stored, error);
    Stored copy;
    bool succeeded = revision_open(&copy, stored, config, error) &&
                     action(arguments, copy.file ? &copy : stored, error);
    temporary_close(&copy);
    return succeeded;
}

static inline bool with_results(Arguments *arguments, ResultsAction *action, Error *error) {
    Stored stored;
    bool succeeded = stored_open(&stored, arguments->operands[0], error) &&
                     with_config(arguments, action, &stored, error);
    stored_close(&stored);
    return succeeded;
}

/* "23 of 27 worlds are finished"; NULL for a finished sweep. */
static inline const char *progress_text(Stored *stored) {
    return stored->finished
               ? arena_format(&stored->arena, "%" PRId64 " of %" PRId64 " worlds are finished",
                              stored->finished_count, stored->slot_count)
               : NULL;
}

/* For a command that can also look at an unfinished sweep. */
static inline bool with_results_so_far(Arguments *arguments, ResultsAction *action, Error *error) {
    const char *path = arguments->operands[0],
               *journal = unfinished_journal(&arguments->arena, path);
    if (!journal && path_exists(arena_format(&arguments->arena, "%s.journal", path)))
        fprintf(
            stderr,
            "note: this is the finished file; for the run that is to replace it, give %s.journal\n",
            path);
    if (!journal)
        return with_results(arguments, action, error);
    Stored stored;
    bool succeeded = unfinished_open(&stored, &arguments->arena, journal, error);
    if (succeeded)
        fprintf(stderr, "note: the sweep is under way or was interrupted: %s\n",
                progress_text(&stored));
    succeeded = succeeded && with_config(arguments, action, &stored, error);
    temporary_close(&stored);
    return succeeded;
}

/* False for a shard, which is only a part of its sweep. */
static inline bool expect_whole_sweep(const Stored *stored, Error *error) {
    return stored->shard.count == 1 ||
           refuse_file(error, stored->path,
                       "this is one shard of a sweep; `rollsweep merge` first");
}

/* For a command that runs the worlds of a file again. */
static inline bool expect_worlds_of_ode(const Stored *stored, Error *error) {
    return !provenance_is_foreign(&stored->provenance) ||
           refuse_file(error, stored->path,
                       "LIGGGHTS ran its worlds, and this command can only run them again in ODE; "
                       "use `run --engine liggghts` or `deck`");
}

/* For a command that has FORCE_OPTION. The work of a run that is to replace the file is kept too.
 */
static inline bool claim_output_beside(const Arguments *arguments, Stored *stored, const char *path,
                                       const OutputKind *kind, Error *error) {
    input_note(arena_format(&stored->arena, "%s.journal", stored->path));
    return output_claim(path, kind, option_text(arguments, "force"), error);
}
