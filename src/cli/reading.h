/* The frame of every command that reads one results file. */
#pragma once

#include "base/files.h"
#include "cli/command.h"
#include "store/outputs.h"
#include "store/read.h"

typedef bool ResultsAction(Arguments *arguments, Stored *stored, Error *error);

static inline bool with_results(Arguments *arguments, ResultsAction *action, Error *error) {
    Stored stored;
    bool succeeded =
        stored_open(&stored, arguments->operands[0], error) && action(arguments, &stored, error);
    stored_close(&stored);
    return succeeded;
}

/* False for a shard, which is only a part of its sweep. */
static inline bool expect_whole_sweep(const Stored *stored, Error *error) {
    return stored->shard.count == 1 ||
           refuse_file(error, stored->path,
                       "this is one shard of a sweep; `rollsweep merge` first");
}

/* For a command that has FORCE_OPTION. Not even that replaces the file being read. */
static inline bool claim_output_beside(const Arguments *arguments, const Stored *stored,
                                       const char *path, const OutputKind *kind, Error *error) {
    if (path_same_file(path, stored->path))
        return refuse_file(error, path, "the output would replace the results file");
    return output_claim(path, kind, option_text(arguments, "force"), error);
}
