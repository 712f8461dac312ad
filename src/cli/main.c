#include "cli/help.h"

#include "base/text.h"
#include "cli/licence.h"
#include "stats/library.h"
#include "store/provenance.h"
#include "world/engine/engine.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static bool run_command(const Command *command, int argc, char **argv, Error *error) {
    Arguments arguments = {.command = command};
    bool wants_help = false;
    bool succeeded = arguments_parse(&arguments, argc, argv, &wants_help, error);
    if (succeeded && wants_help) {
        print_command_help(command);
    } else if (succeeded) {
        engine_library_open();
        succeeded = command->run(&arguments, error);
        engine_library_close();
    }
    arena_free(&arguments.arena);
    return succeeded;
}

static bool dispatch(int argc, char **argv, Error *error) {
    if (strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0) {
        print_overview(stdout);
        return true;
    }
    if (strcmp(argv[0], "--version") == 0) {
        Arena arena = {0};
        Provenance build = provenance_of_this_build(&arena);
        printf("rollsweep %s\n", build.values[0]);
        for (int i = 1; i < PROVENANCE_COUNT; i++)
            printf("%s: %s\n", provenance_name(i), build.values[i]);
        puts("\n" LICENCE_NOTICE);
        arena_free(&arena);
        return true;
    }
    int index = name_index(command_name, argv[0]);
    if (index < 0)
        return refuse_file(error, "rollsweep", "unknown command '%.60s'; %s", argv[0],
                           name_hint(NAMES(command_name), argv[0]).text);
    return run_command(command_at(index), argc, argv, error);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    stats_library_open();
    signal(SIGXFSZ, SIG_IGN); /* a file size limit becomes an ordinary write error */

    Error error;
    bool succeeded = dispatch(argc - 1, argv + 1, &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && succeeded)
        succeeded = fail_file(&error, "standard output", "cannot write: %s", strerror(errno));
    if (succeeded)
        return 0;
    if (*error.message)
        fprintf(stderr, "%s\n", error.message);
    return error.code;
}
