#include "cli/progress.h"

#include "base/clock.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { BAR_WIDTH = 20 };

typedef struct {
    int64_t total, done_before;
    double start, next_line;
    bool is_terminal;
} Progress;

bool progress_has_terminal(void) {
    return isatty(STDERR_FILENO) || getenv("ROLLSWEEP_PROGRESS");
}

static void begin(void *context, int64_t total, int64_t done_before, int thread_count) {
    int64_t left = total - done_before;
    fprintf(stderr, "running %" PRId64 " world%s on %d thread%s\n", left, left == 1 ? "" : "s",
            thread_count, thread_count == 1 ? "" : "s");
    *(Progress *)context =
        (Progress){total, done_before, clock_seconds(), 2, progress_has_terminal()};
}

static void report(void *context, double newly_done) {
    Progress *progress = context;
    int64_t done = progress->done_before + (int64_t)newly_done;
    double elapsed = clock_seconds() - progress->start, rate = newly_done / elapsed;
    double share = ((double)progress->done_before + newly_done) / (double)progress->total;
    Phrase line = {""};
    phrase_append(&line, "%3.0f%% %" PRId64 "/%" PRId64 ", %.*f worlds/s", floor(100 * share), done,
                  progress->total, rate < 10 ? 2 : 0, rate);
    if (newly_done > 0 && done < progress->total)
        phrase_append(&line, ", %s left",
                      seconds_text((1 - share) * (double)progress->total / rate).text);

    if (progress->is_terminal) {
        fprintf(stderr, "\r[%-*.*s] %s\033[K", BAR_WIDTH, (int)(share * BAR_WIDTH),
                "####################", line.text);
    } else if (elapsed >= progress->next_line || done == progress->total) {
        fprintf(stderr, "%s\n", line.text);
        progress->next_line = elapsed + fmax(2, elapsed / 10); /* a night's log stays short */
    }
}

static void end(void *context) {
    const Progress *progress = context;
    if (progress->is_terminal)
        fputs("\r\033[K", stderr);
}

const ProgressHooks PROGRESS_ON_STDERR = {begin, report, end, &(Progress){0}};
