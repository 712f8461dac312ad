#include "cli/help.h"

#include "cli/topics.h"
#include "experiment/load.h"
#include "experiment/read/groups.h"
#include "experiment/read/layout.h"
#include "experiment/read/materials.h"
#include "experiment/read/obstacles.h"
#include "experiment/read/volumes.h"
#include "rolling/rollsweep.h"
#include "world/scene/scene.h"

/* Tables print as aligned text for a terminal, or as Markdown for docs/reference.md. */
static void print_row(bool markdown, const char *name, const char *detail, const char *meaning) {
    if (markdown)
        printf("| `%s` | %s%s%s |\n", name, detail ? detail : "", detail ? " | " : "", meaning);
    else if (detail)
        printf("  %-24s %s\n      %s\n", name, detail, meaning);
    else
        printf("  %-24s %s\n", name, meaning);
}

static void print_header(bool markdown, const char *name, const char *detail, const char *meaning) {
    if (markdown)
        printf("| %s | %s%s%s |\n|---|---|%s\n", name, detail ? detail : "", detail ? " | " : "",
               meaning, detail ? "---|" : "");
}

static Phrase describe_values(ParameterId id) {
    const Parameter *parameter = &PARAMETERS[id];
    Phrase text = {""};
    if (!isnan(parameter->preset))
        phrase_append(&text, "%s; ", parameter_text(parameter, parameter->preset).text);
    if (parameter->choices)
        phrase_append(&text, "one of %s", names_text(NAMES(parameter->choices)).text);
    else if (isfinite(parameter->most))
        phrase_append(&text, "%g to %s", parameter->least,
                      parameter_text(parameter, parameter->most).text);
    else if (isfinite(parameter->least))
        phrase_append(&text, "from %s", parameter_text(parameter, parameter->least).text);
    else
        phrase_append(&text, "any");
    return text;
}

static void print_parameters(bool markdown) {
    print_header(markdown, "parameter", "default; range", "meaning");
    for (ParameterId id = 0; id < PARAMETER_COUNT; id++)
        print_row(markdown, PARAMETERS[id].name, describe_values(id).text, PARAMETERS[id].meaning);
}

static void print_units(bool markdown) {
    print_header(markdown, "bare number", "for", "also written with");
    for (Dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++)
        print_row(markdown, dimension_unit(dimension), dimension_name(dimension),
                  dimension_unit_list(dimension).text);
}

static Phrase describe_scene_parameters(const Scene *scene) {
    Arena arena = {0};
    Setup defaults = scene_defaults(scene_open(scene, NULL, &arena));
    arena_free(&arena);
    Phrase text = {""};
    for (ParameterId id = 0; id < PARAMETER_COUNT; id++) {
        double preset = defaults.values[id];
        bool changed = !isnan(preset) && preset != PARAMETERS[id].preset;
        if (parameter_is_listed(scene->ignores, id))
            phrase_append(&text, "no %s; ", parameter_name(id));
        else if (changed || (parameter_is_listed(scene->takes, id) && !isnan(preset)))
            phrase_append(&text, "%s %s; ", parameter_name(id),
                          parameter_text(&PARAMETERS[id], preset).text);
    }
    phrase_append(&text, "%s", scene->takes_cylinders ? "any shape" : "sphere or shell");
    return text;
}

static void print_scenes(bool markdown) {
    print_header(markdown, "scene", "its own defaults and limits", "meaning");
    for (int i = 0; scene_at(i); i++)
        print_row(markdown, scene_name(i), describe_scene_parameters(scene_at(i)).text,
                  scene_at(i)->summary);
}

static void print_models(bool markdown) {
    print_header(markdown, "model", NULL, "meaning");
    for (int i = 0; rs_model_name(i); i++)
        print_row(markdown, rs_model_name(i), NULL, rs_model_summary(i));
}

static void print_columns(bool markdown, const Observer *observer) {
    for (const ResultColumn *column = observer->columns;
         column < observer->columns + observer->column_count; column++) {
        Phrase name = {""};
        phrase_append(&name, "%s%s",
                      observer->subject == OF_THE_WORLD      ? ""
                      : observer->subject == OF_EACH_PORTION ? "REGION_GROUP_"
                                                             : "NAME_",
                      column->name);
        print_row(markdown, name.text, dimension_unit(column->dimension), column->meaning);
    }
}

static const struct {
    const char *heading;
    const Observer *const *observers;
} SUBJECTS[] = {
    {"Results of every world",
     OBSERVER_LIST(&OBSERVER_OUTCOME, &OBSERVER_WHY_MOVING, &OBSERVER_ENDING)},
    {"Results of the first body", OBSERVER_LIST(&OBSERVER_STOP, &OBSERVER_TRAVEL,
                                                &OBSERVER_FINAL_POSITION, &OBSERVER_FINAL_SPIN)},
    {"Results of the first body's roll", OBSERVER_LIST(&OBSERVER_FIT, &OBSERVER_QUADRATIC_LAW)},
    {"Results of a collision", OBSERVER_LIST(&OBSERVER_IMPACT)},
    {"Results of named bodies", OBSERVER_LIST(&OBSERVER_NAMED_BODIES, &OBSERVER_ROLLING_BODIES)},
    {"Results of regions and hoppers",
     OBSERVER_LIST(&OBSERVER_REGION, &OBSERVER_PORTION, &OBSERVER_BEVERLOO)},
    {"Results of named obstacles", OBSERVER_LIST(&OBSERVER_FORCES, &OBSERVER_SLIDE)},
    {"Results of grains",
     OBSERVER_LIST(&OBSERVER_GRAIN_TIMES, &OBSERVER_STOP_AMONG_GRAINS, &OBSERVER_GRAINS_LEFT,
                   &OBSERVER_COORDINATION, &OBSERVER_POUR, &OBSERVER_MIXING)},
    {"Results of a heap", OBSERVER_LIST(&OBSERVER_HEAP)},
    {"Results of a drum", OBSERVER_LIST(&OBSERVER_DRUM, &OBSERVER_WALL_SLIP, &OBSERVER_BED_FLOW)},
    {"Results of a shear cell", OBSERVER_LIST(&OBSERVER_SHEAR)},
    {"Results of the computation",
     OBSERVER_LIST(&OBSERVER_STEP, &OBSERVER_EFFORT, &OBSERVER_ENERGY, &OBSERVER_IMPACT_CHECKS,
                   &OBSERVER_SOLVER_CHANGE, &OBSERVER_OVERLAP, &OBSERVER_STIFFNESS)},
};

static void print_results(bool markdown) {
    for (int i = 0; i < COUNT_OF(SUBJECTS); i++) {
        if (i > 0)
            putchar('\n');
        print_heading(markdown, SUBJECTS[i].heading);
        putchar('\n');
        print_header(markdown, "result", "units", "meaning");
        for (const Observer *const *each = SUBJECTS[i].observers; *each; each++)
            print_columns(markdown, *each);
    }
}

static void print_key_rows(bool markdown, const LayoutKey *key_at(int)) {
    print_header(markdown, "key", NULL, "meaning");
    for (int i = 0; key_at(i); i++)
        print_row(markdown, key_at(i)->name, NULL, key_at(i)->meaning);
}

static void print_keys(bool markdown, const char *list, int most, const LayoutKey *key_at(int)) {
    printf("Scene `custom` takes a list of up to %d `%s`, each with these keys.\n\n", most, list);
    print_key_rows(markdown, key_at);
}

static void print_obstacles(bool markdown) {
    print_keys(markdown, "obstacles", MOST_OBSTACLES, obstacle_key_at);
}

static void print_bodies(bool markdown) {
    print_keys(markdown, "bodies", MOST_BODIES, body_key_at);
    puts("\nFor a single body with no name, `start: [0, 0]` can stand in place of `bodies`.\n"
         "`measure: [collision]` adds the impact of the first of two bodies on the second, and "
         "waits for\n"
         "both to stop. With `measure: [ramp]`, distances are from x = 0, and the roll on the "
         "first\n"
         "obstacle is not fitted.");
}

static void print_grains(bool markdown) {
    print_keys(markdown, "grains", MOST_GROUPS, group_key_at);
    puts("\nWith grains, `measure: [heap]` or `measure: [drum]` adds the results of that scene.");
}

static void print_materials(bool markdown) {
    printf("Scene `custom` takes up to %d `materials`, each with a name and these keys.\n\n",
           MOST_SUBSTANCES);
    print_key_rows(markdown, material_key_at);
    putchar('\n');
    print_keys(markdown, "pairs", MOST_PAIRS, pair_key_at);
}

static void print_regions(bool markdown) {
    print_keys(markdown, "regions", MOST_REGIONS, region_key_at);
}

static void print_variables(bool markdown) {
    printf("Under `variables`, name up to %d values, axes or formulas of your own, as in\n"
           "`offset: [0, 1 cm]`. Any number can be a formula of up to %d characters, nested up to\n"
           "%d deep, such as `tube_radius - 2 * radius`. Its dimensions are checked.\n\n",
           MOST_VARIABLES, LONGEST_FORMULA, DEEPEST_FORMULA);
    print_header(markdown, "in a formula", NULL, "meaning");
    print_row(markdown, "NAME", NULL,
              "A parameter or a variable, and -NAME is its negative. In a body's position and "
              "velocities, a parameter such "
              "as radius is that body's own.");
    print_row(markdown, "+ - * / ^ ( )", NULL,
              "As usual. Without spaces, 3/8 in is a fraction of an inch.");
    print_row(markdown, "sqrt cbrt abs", NULL, "Of any quantity.");
    print_row(markdown, "sin cos tan", NULL,
              "Of an angle. A bare number is in degrees, unless it has pi in it.");
    print_row(markdown, "asin acos atan", NULL, "They give an angle.");
    print_row(markdown, "exp ln round", NULL,
              "Of a plain number. A formula for a count is rounded anyway.");
    print_row(
        markdown, "min max", NULL,
        "Of two values or more. Inside [ ] or { }, put a formula that has a comma in quotes.");
    print_row(markdown, "if(a, b, c)", NULL, "b if a has a value that is not 0, and otherwise c.");
    print_row(markdown, "pi", NULL, "3.14159...");
}

Phrase option_form(const Option *option) {
    Phrase form = {""};
    if (option->letter)
        phrase_append(&form, "-%c, ", option->letter);
    phrase_append(&form, "--%s", option->name);
    if (option->value)
        phrase_append(&form, " %s", option->value);
    return form;
}

static void print_options(bool markdown, const Command *command) {
    for (const Option *option = command->options; option->name; option++)
        print_row(markdown, option_form(option).text, NULL, option->help);
}

DEFINE_NAMES(help_topic_name, "parameters", "units", "scenes", "models", "results", "obstacles",
             "bodies", "grains", "materials", "regions", "variables", "flags", "findings", "files",
             "recordings", "figures", "tables", "formulas", "limits", "methods", "checks")
static void (*const PRINT_TOPIC[])(bool markdown) = {
    print_parameters,     print_units,          print_scenes,           print_models,
    print_results,        print_obstacles,      print_bodies,           print_grains,
    print_materials,      print_regions,        print_variables,        print_flags_topic,
    print_findings_topic, print_files_topic,    print_recordings_topic, print_figures_topic,
    print_tables_topic,   print_formulas_topic, print_limits_topic,     print_methods_topic,
    print_checks_topic};

void print_overview(FILE *stream) {
    fputs("rollsweep: sweeps of rolling friction in ODE, fitted with GSL and stored as HDF5\n\n"
          "usage: rollsweep COMMAND [options]\n\n",
          stream);
    for (int i = 0; command_at(i); i++)
        fprintf(stream, "  %-10s %s\n", command_name(i), command_at(i)->summary);
    fputs("\n`rollsweep COMMAND --help` gives options and an example; `rollsweep --version`, the "
          "build.\n",
          stream);
}

void print_command_help(const Command *command) {
    printf("usage: rollsweep %s %s [options]\n\n%s\n\noptions:\n", command->name, command->operands,
           command->summary);
    print_options(false, command);
    print_row(false, "-h, --help", NULL, "show this help");
    printf("\nexample:\n  %s\n", command->example);
}

static void print_reference(void) {
    puts("# Reference\n\nWritten by `make docs` from the program's own tables; `rollsweep help` "
         "shows the same.");
    for (int i = 0; help_topic_name(i); i++) {
        printf("\n## %c%s\n\n", help_topic_name(i)[0] - 'a' + 'A', help_topic_name(i) + 1);
        PRINT_TOPIC[i](true);
    }
    puts("\n## Commands");
    for (int i = 0; command_at(i); i++) {
        const Command *command = command_at(i);
        printf("\n### `%s %s`\n\n%s\n\n    %s\n\n", command->name, command->operands,
               command->summary, command->example);
        print_header(true, "option", NULL, "meaning");
        print_options(true, command);
    }
}

enum { TOPICS_IN_A_LINE = 7 };

static bool run(Arguments *arguments, Error *error) {
    void (*const print_document[])(void) = {print_reference, print_man_page, print_bash_completion};
    for (int i = 0; i < COUNT_OF(print_document); i++) {
        if (option_text(arguments, arguments->command->options[i].name)) {
            print_document[i]();
            return true;
        }
    }
    if (arguments->operand_count == 0) {
        print_overview(stdout);
        fputs("\nThe topics of `rollsweep help TOPIC` are:", stdout);
        for (int i = 0; help_topic_name(i); i++)
            printf("%s%s", i % TOPICS_IN_A_LINE ? ", " : "\n    ", help_topic_name(i));
        putchar('\n');
        return true;
    }
    const char *name = arguments->operands[0];
    int command = name_index(command_name, name), topic = name_index(help_topic_name, name);
    if (command >= 0)
        print_command_help(command_at(command));
    else if (topic >= 0)
        PRINT_TOPIC[topic](false);
    else
        return refuse_file(error, "rollsweep help", "unknown topic '%.60s'; %s", name,
                           name_hint(NAMES(help_topic_name), name).text);
    return true;
}

const Command COMMAND_HELP = {
    .name = "help",
    .operands = "[TOPIC]",
    .summary = "Explain a command, or a topic such as parameters, results, findings or limits.",
    .example = "rollsweep help parameters",
    .most_operands = 1,
    .options =
        {
            {"markdown", 0, NULL, "write the whole reference as Markdown"},
            {"man", 0, NULL, "write the man page"},
            {"bash", 0, NULL, "write the bash completion"},
        },
    .run = run,
};
