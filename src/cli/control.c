#include "cli/control.h"

#include "cli/progress.h"

#include <signal.h>

static atomic_int interrupt;

static void on_signal(int number) {
    interrupt = number;
}

bool option_threads(Arguments *arguments, int *thread_count, Error *error) {
    int64_t count = batch_default_threads();
    bool valid = option_whole(arguments, "threads", 1, MOST_THREADS, &count, error);
    *thread_count = (int)count;
    return valid;
}

Control control_begin(int thread_count, bool is_quiet) {
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (int i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction before;
        sigaction(signals[i], NULL, &before);
        if (signals[i] != SIGHUP || before.sa_handler != SIG_IGN) /* respect nohup */
            sigaction(signals[i],
                      &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
    }
    return (Control){thread_count, &interrupt, is_quiet ? NULL : &PROGRESS_ON_STDERR};
}
