/* A command: one file in this folder, and one row in commands.c. Its description drives the
 * parsing of options, --help and the reference. */
#pragma once

#include "document/fields.h"

#include <limits.h>
#include <stdint.h>

enum { MOST_OPTIONS = 32, ANY_NUMBER = INT_MAX };

typedef struct {
    const char *name;
    char letter;
    const char *value; /* its placeholder in the help; NULL for a switch */
    const char *help;  /* says "repeatable" if every value counts, and not just the last */
} Option;

typedef struct Command Command;

typedef struct {
    const Command *command;
    Arena arena; /* lives as long as the command runs */
    int operand_count;
    char **operands;
    const char *values[MOST_OPTIONS]; /* of a repeated option: one per line */
} Arguments;

struct Command {
    const char *name, *operands, *summary, *example;
    int least_operands, most_operands;
    Option options[MOST_OPTIONS];
    bool (*run)(Arguments *arguments, Error *error);
};

/* Both NULL past the last. */
const Command *command_at(int index);
const char *command_name(int index);

/* `argv[0]` is the command's name. Sets `*wants_help` in place of checking the operands. */
bool arguments_parse(Arguments *arguments, int argc, char **argv, bool *wants_help, Error *error);

/* The last value given, "" for a switch that is on, or NULL. */
const char *option_text(const Arguments *arguments, const char *name);

/* Every value given, one per line; "" if none. */
const char *option_lines(const Arguments *arguments, const char *name);

/* Every value given, split further at any of `separators`. */
const char *const *option_list(Arguments *arguments, const char *name, const char *separators,
                               int *count);

/* Every value given, and then the operands after the first, so that "--at a=1 b=2" is as good as
 * "--at a=1 --at b=2". */
const char *const *option_and_rest(Arguments *arguments, const char *name, int *count);

/* The last value, for the readers in fields.h; or NULL. */
const Node *option_node(Arguments *arguments, const char *name);

/* Leaves `value` as it is if the option was not given. */
bool option_whole(Arguments *arguments, const char *name, int64_t least, int64_t most,
                  int64_t *value, Error *error);

/* For messages about an option. */
Place option_place(Arguments *arguments, const char *name);

#define SET_OPTION                                                                                 \
    {                                                                                              \
        "set", 0, "KEY=VALUE",                                                                     \
            "override a parameter, or a key such as record.every or obstacles.1.crr; repeatable"   \
    }
#define FORCE_OPTION                                                                               \
    { "force", 0, NULL, "replace a file even if it is not an earlier output of this kind" }
#define THREADS_OPTION                                                                             \
    { "threads", 'j', "N", "threads to use; by default OMP_NUM_THREADS, or else all cores" }
