#include "cli/python.h"

#include "base/files.h"
#include "base/names.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

DEFINE_NAMES(figure_format_name, "png", "svg", "pdf")

static const char PROBE[] =
    "import sys; del sys.path[0]; from importlib.util import find_spec as has; "
    "sys.exit(not (has('xarray') and has('matplotlib') and has('netCDF4')))";

/* The package takes the place of the current folder on the path, so nothing there can hide it. */
static const char START[] =
    "import sys; sys.path[0] = sys.argv.pop(1); "
    "from rollsweep_figures.tasks import main; sys.exit(main(sys.argv[1:]))";

/* Installed; in a checkout, where the program is in build/ or a folder below it; or in a wheel. */
static const char *find_package(Arena *arena) {
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        return NULL;
    const char *const places[] = {"../share/rollsweep/analysis", "../analysis", "../../analysis",
                                  "../.."};
    for (int i = 0; i < COUNT_OF(places); i++) {
        const char *package = arena_format(arena, "%s/%s", path_folder(arena, program), places[i]);
        if (path_exists(arena_format(arena, "%s/rollsweep_figures", package)))
            return package;
    }
    return NULL;
}

/* Returns the wait status, or -1. Without `input`, the child's complaints are hidden. */
static int spawn_and_wait(const char *const *argv, FILE *input) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (input)
        posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
    else
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    int status = -1;
    if (posix_spawnp(&child, argv[0], &actions, NULL, (char *const *)argv, environ) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    return status;
}

/* The python3 on PATH may be a pyenv or a venv that does not see the system's modules. */
static const char *find_python(void) {
    const char *chosen = getenv("ROLLSWEEP_PYTHON");
    const char *candidates[] = {chosen ? chosen : "python3", chosen ? NULL : "/usr/bin/python3",
                                NULL};
    for (const char **python = candidates; *python; python++)
        if (spawn_and_wait((const char *[]){*python, "-c", PROBE, NULL}, NULL) == 0)
            return *python;
    return NULL;
}

bool python_run(Arena *arena, const char *task, const char *input, const char *output,
                const char *json, Error *error) {
    const char *package = find_package(arena);
    if (!package)
        return fail_file(error, "rollsweep",
                         "cannot find its Python package; install it with `make install`");
    const char *python = find_python();
    if (!python)
        return fail_file(
            error, "rollsweep",
            "drawing needs a Python with xarray, netCDF4 and matplotlib (on Debian: "
            "python3-xarray python3-netcdf4 python3-matplotlib); ROLLSWEEP_PYTHON names one");

    FILE *job = tmpfile();
    bool ready = job && fputs(json, job) >= 0 && fseek(job, 0, SEEK_SET) == 0;
    int cause = errno, status = -1;
    fflush(stdout);
    if (ready)
        status = spawn_and_wait(
            (const char *[]){python, "-B", "-c", START, package, task, input, output, NULL}, job);
    if (job)
        fclose(job);
    if (!ready)
        return fail_file(error, "rollsweep", "cannot write a temporary file: %s", strerror(cause));
    int killer = status != -1 && WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (killer == SIGINT || killer == SIGTERM || killer == SIGKILL || killer == SIGHUP)
        return fail_file(error, input, "the drawing was stopped from outside (%s)",
                         strsignal(killer));
    if (status == -1 || !WIFEXITED(status))
        return fail_file(error, input, "Python crashed while drawing; the file may be damaged");
    *error = (Error){.code = WEXITSTATUS(status)}; /* Python has printed the cause */
    return error->code == 0;
}
