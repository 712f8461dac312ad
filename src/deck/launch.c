#include "deck/launch.h"

#include "base/files.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define SCREEN_NAME "screen.txt"

/* mpirun takes a second or two to end its ranks. */
enum { NAPS_PER_SECOND = 50, SECONDS_TO_END = 5, CANNOT_START = 127 };

/* Absolute, since it is started in another folder; or NULL. */
static const char *find_program(Arena *arena, const char *name) {
    const char *path = getenv("PATH");
    char *rest = arena_format(arena, "%s", path ? path : "/usr/bin:/bin");
    while (rest) {
        char *folder = realpath(strsep(&rest, ":"), NULL);
        const char *file = folder ? arena_format(arena, "%s/%s", folder, name) : NULL;
        free(folder);
        struct stat status;
        if (file && stat(file, &status) == 0 && S_ISREG(status.st_mode) && access(file, X_OK) == 0)
            return file;
    }
    return NULL;
}

/* MPI keeps files in TMPDIR, which a killed run would leave there. */
static const char **environment_for(const char *folder, Arena *arena) {
    const char **all = NULL;
    int count = 0;
    for (char **each = environ; *each; each++)
        if (strncmp(*each, "TMPDIR=", strlen("TMPDIR=")) != 0)
            (void)ARENA_PUSH(arena, all, count, *each);
    const char *own = arena_format(arena, "TMPDIR=%s", folder);
    (void)ARENA_PUSH(arena, all, count, own);
    (void)ARENA_PUSH(arena, all, count, NULL);
    return all;
}

/* In a group of its own, so that Ctrl-C reaches only us; and it ends even if we are killed. */
static pid_t start(const char **words, const char *folder, Arena *arena) {
    const char **environment = environment_for(folder, arena);
    pid_t parent = getpid(), child = fork();
    if (child != 0)
        return child;
    setpgid(0, 0);
    signal(SIGTERM, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent || chdir(folder) != 0)
        _exit(CANNOT_START);
    int input = open("/dev/null", O_RDONLY | O_CLOEXEC);
    int screen = open(SCREEN_NAME, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    union {
        const char **given;
        char **taken;
    } arguments = {words}, variables = {environment};
    if (input >= 0 && screen >= 0 && dup2(input, STDIN_FILENO) >= 0 &&
        dup2(screen, STDOUT_FILENO) >= 0 && dup2(screen, STDERR_FILENO) >= 0)
        execve(words[0], arguments.taken, variables.taken);
    _exit(CANNOT_START);
}

/* False if it had to be ended. */
static bool wait_for(pid_t child, const Watch *watch, int *status) {
    int naps_since_ended = 0;
    while (waitpid(child, status, WNOHANG) == 0) {
        if (naps_since_ended > 0 || (watch && !watch->goes_on(watch->context))) {
            if (naps_since_ended == 0)
                kill(-child, SIGTERM);
            if (++naps_since_ended > SECONDS_TO_END * NAPS_PER_SECOND)
                kill(-child, SIGKILL);
        }
        nanosleep(&(struct timespec){.tv_nsec = 1000000000 / NAPS_PER_SECOND}, NULL);
    }
    return naps_since_ended == 0;
}

static bool has_words(const char *line) {
    while (*line && !isalpha((unsigned char)*line))
        line++;
    return *line;
}

/* The first line of the screen that has `mark`, from there on; or NULL. */
static char *line_with(const char *folder, const char *mark, Arena *arena) {
    FILE *screen = fopen(arena_format(arena, "%s/" SCREEN_NAME, folder), "re");
    char line[1000], *found = NULL;
    while (screen && !found && fgets(line, sizeof line, screen)) {
        line[strcspn(line, "\r\n")] = '\0';
        const char *from = strstr(line, mark);
        if (from && has_words(from)) {
            found = arena_format(arena, "%s", from);
            text_blank_controls(found);
        }
    }
    if (screen)
        fclose(screen);
    return found;
}

RunEnd launcher_run(const Launcher *launcher, const char *folder, const char *script,
                    const Watch *watch, Arena *arena) {
    const char *options[] = {"-log", "none", "-in", script, NULL};
    const char **words = NULL;
    int count = 0, status = 0;
    for (int i = 0; i < launcher->word_count; i++)
        (void)ARENA_PUSH(arena, words, count, launcher->words[i]);
    for (int i = 0; i < COUNT_OF(options); i++)
        (void)ARENA_PUSH(arena, words, count, options[i]);
    pid_t child = start(words, folder, arena);
    if (child < 0)
        return (RunEnd){RUN_KILLED, "no process could be started"};
    if (!wait_for(child, watch, &status))
        return (RunEnd){RUN_KILLED, "it was interrupted"};
    if (status == 0)
        return (RunEnd){RUN_FINISHED, ""};
    const char *message = line_with(folder, "ERROR", arena);
    if (message)
        return (RunEnd){RUN_ABORTED, message};
    /* mpirun passes on the signal of a rank as a shell does. */
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - 128;
    bool is_killed = signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP;
    return (RunEnd){is_killed ? RUN_KILLED : RUN_ABORTED,
                    signal > 0
                        ? arena_format(arena, "it ended on signal %d", signal)
                        : arena_format(arena, "it ended with the code %d", WEXITSTATUS(status))};
}

static void add_word(Launcher *launcher, const char *word, Arena *arena) {
    (void)ARENA_PUSH(arena, launcher->words, launcher->word_count, word);
}

static bool read_version(Launcher *launcher, int ranks, const char *folder, Arena *arena,
                         Error *error) {
    RunEnd trial = launcher_run(launcher, folder, "/dev/null", NULL, arena);
    char *banner = line_with(folder, "(Version ", arena);
    if (trial.end != RUN_FINISHED || !banner) {
        const char *said = line_with(folder, "", arena);
        return fail_file(error, ranks > 1 ? "mpirun" : "liggghts",
                         "cannot start LIGGGHTS on %d rank%s: %s", ranks, ranks > 1 ? "s" : "",
                         said             ? said
                         : *trial.message ? trial.message
                                          : "it gave no version");
    }
    banner[strcspn(banner, ",)")] = '\0';
    launcher->version = banner + strlen("(Version ");
    return true;
}

bool launcher_find(Launcher *launcher, int ranks, const char *folder, Arena *arena, Error *error) {
    *launcher = (Launcher){0};
    const char *liggghts = find_program(arena, "liggghts"), *mpirun = find_program(arena, "mpirun");
    const char *stdbuf = find_program(arena, "stdbuf");
    if (!liggghts)
        return fail_file(error, "liggghts",
                         "no such program on the PATH; Debian's package is `liggghts`");
    if (ranks > 1 && !mpirun)
        return fail_file(error, "mpirun", "no such program on the PATH, and --ranks needs it");
    if (ranks > 1) {
        /* Bound, the ranks of every world would share the first cores. */
        const char *words[] = {mpirun, "--bind-to", "none", "-n", arena_format(arena, "%d", ranks)};
        for (int i = 0; i < COUNT_OF(words); i++)
            add_word(launcher, words[i], arena);
    } else if (stdbuf) { /* or LIGGGHTS loses the last of its messages as it aborts */
        add_word(launcher, stdbuf, arena);
        add_word(launcher, "-oL", arena);
    }
    add_word(launcher, liggghts, arena);
    return read_version(launcher, ranks, folder, arena, error);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

void run_folder_remove(const char *folder) {
    enum { MOST_OPEN_FOLDERS = 8 };
    nftw(folder, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
