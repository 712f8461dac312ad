/* The man page and the bash completion, from the commands' own descriptions. */
#include "cli/help.h"

#include "cli/licence.h"
#include "store/provenance.h"

static void print_roff(const char *before, const char *text) {
    fputs(before, stdout);
    for (; *text; text++) {
        if (*text == '-')
            putchar('\\');
        putchar(*text);
    }
    putchar('\n');
}

void print_man_page(void) {
    Arena arena = {0};
    printf(".TH ROLLSWEEP 1 \"\" \"rollsweep %s\"\n", provenance_of_this_build(&arena).values[0]);
    arena_free(&arena);
    puts(".SH NAME\nrollsweep \\- sweeps of rolling friction in the Open Dynamics Engine\n"
         ".SH SYNOPSIS\n.B rollsweep\n.I COMMAND\n[options]\n"
         ".SH DESCRIPTION\nRuns many ODE worlds from an experiment file, fits their deceleration, "
         "and "
         "writes HDF5.\nResults go to standard output, and progress and errors to standard error.\n"
         "Values take units, as in 28.6mm.\n.SH COMMANDS");
    for (int i = 0; command_at(i); i++) {
        const Command *command = command_at(i);
        printf(".SS %s %s\n", command->name, command->operands);
        print_roff("", command->summary);
        for (const Option *option = command->options; option->name; option++) {
            print_roff(".TP\n.B ", option_form(option).text);
            print_roff("\\&", option->help);
        }
        print_roff(".PP\nExample: ", command->example);
    }
    puts(".SH EXIT STATUS\n0 on success, 2 for bad usage or input, 3 when verify finds a "
         "difference, "
         "128 + n on signal n, and 1 for any other failure.\n"
         ".SH ENVIRONMENT\n.TP\n.B OMP_NUM_THREADS\nThe default number of threads.\n"
         ".TP\n.B ROLLSWEEP_PYTHON\nThe Python that draws; it needs xarray, netCDF4 and "
         "matplotlib.\n"
         ".TP\n.B TMPDIR\nWhere verify writes its copy.\n"
         ".SH FILES\nThe manual and the example experiments are in share/doc/rollsweep, under the "
         "installation prefix.");
    print_roff(".SH COPYRIGHT\n", LICENCE_NOTICE);
}

void print_bash_completion(void) {
    puts("# Where this offers nothing, bash completes file names.\n_rollsweep() {\n"
         "    local word=${COMP_WORDS[COMP_CWORD]} words=\n"
         "    if ((COMP_CWORD == 1)); then");
    fputs("        words='--help --version", stdout);
    for (int i = 0; command_at(i); i++)
        printf(" %s", command_name(i));
    puts("'\n    elif [[ $word == -* ]]; then\n        case ${COMP_WORDS[1]} in");
    for (int i = 0; command_at(i); i++) {
        printf("        %s) words='--help", command_name(i));
        for (const Option *option = command_at(i)->options; option->name; option++)
            printf(" --%s", option->name);
        puts("' ;;");
    }
    fputs("        esac\n    elif [[ ${COMP_WORDS[1]} == help ]]; then\n        words='", stdout);
    for (int i = 0; help_topic_name(i); i++)
        printf("%s ", help_topic_name(i));
    puts("'\n    fi\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\n"
         "complete -o default -F _rollsweep rollsweep");
}
