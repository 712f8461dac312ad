/* A failure, carried up to the command line, which alone prints and exits. */
#pragma once

#include <stdbool.h>

typedef enum { EXIT_FAILED = 1, EXIT_BAD_INPUT = 2, EXIT_DIFFERENT = 3 } ExitCode;

typedef struct {
    int code;
    char message[2048];
    bool is_of_placing; /* a world was built, but cannot start as its parts are placed */
} Error;

/* Where a piece of input came from. Line 0 means the source as a whole, or an option. */
typedef struct {
    const char *source;
    int line;
} Place;

/* The message becomes "source:line: cause", always on one line. */
void error_set(Error *error, int code, Place place, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Adds to the message of a failure. */
void error_append(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Each of these is false, for `return refuse(...)`. */
#define refuse(error, place, ...) (error_set(error, EXIT_BAD_INPUT, place, __VA_ARGS__), false)
#define refuse_file(error, path, ...) refuse(error, ((Place){path, 0}), __VA_ARGS__)
#define fail_file(error, path, ...)                                                                \
    (error_set(error, EXIT_FAILED, ((Place){path, 0}), __VA_ARGS__), false)
