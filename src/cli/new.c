#include "base/files.h"
#include "base/output.h"
#include "cli/command.h"
#include "cli/describe.h"

#include <stdio.h>
#include <strings.h>

static const char STARTER[] =
    "# A rollsweep experiment. With FILE as the name of this file:\n"
    "#\n"
    "#     rollsweep check FILE.yaml       is it valid, and how long will it take?\n"
    "#     rollsweep run FILE.yaml         writes results/FILE.h5\n"
    "#     rollsweep plot results/FILE.h5\n"
    "\n"
    "title: How far does a ball roll?\n"
    "scene: incline  # `rollsweep help scenes` lists the others\n"
    "\n"
    "# A value is fixed. A list or a range is an axis, and every combination is run.\n"
    "# A bare number is SI, or degrees. `rollsweep help parameters` lists them all.\n"
    "parameters:\n"
    "  # The lever arm f, which is a length. For the dimensionless f/r, write crr instead.\n"
    "  coefficient: {from: 0.2 mm, to: 2 mm, count: 8, spacing: log}\n"
    "  radius: [20 mm, 30 mm, 50 mm]\n"
    "  mass: 170 g\n"
    "  speed: 1 m/s\n"
    "  incline: 0 deg  # positive is downhill\n"
    "  model: clamped  # `rollsweep help models`\n"
    "\n"
    "# To keep trajectories:\n"
    "# record: {every: 0.05 s}\n"
    "\n"
    "# An axis that a figure does not show needs one value, as in at: {radius: 30 mm}.\n"
    "# `rollsweep help results` lists what y can be.\n"
    "figures:\n"
    "  - {name: distance, kind: line, x: coefficient, y: stop_distance, color: radius}\n";

static const char SCENE_HEADING[] =
    "# The built-in scene %s, as a custom one to change. With FILE as the name of this file:\n"
    "#\n"
    "#     rollsweep check FILE.yaml       is it valid, and what do its formulas come to?\n"
    "#     rollsweep run FILE.yaml         writes results/FILE.h5\n"
    "#     rollsweep replay results/FILE.h5 -o FILE.gif\n"
    "#\n"
    "# Any number can be a formula, and a parameter can be a list or a range to sweep.\n"
    "# `rollsweep help obstacles` lists the keys of an obstacle.\n"
    "\n"
    "%s";

static bool write_text(void *context, FILE *stream, Error *error) {
    (void)error;
    fputs(context, stream);
    return true;
}

static bool choose_text(Arguments *arguments, const char **text, Error *error) {
    const Node *name = option_node(arguments, "scene");
    int index = 0;
    *text = STARTER;
    if (!name || !read_choice(name, "scene", NAMES(scene_name), &index, error))
        return !name;
    const Scene *scene = scene_at(index)->has_layout ? &SCENE_INCLINE : scene_at(index);
    const char *file = scene->file ? scene->file : scene->as_file;
    if (!file)
        return refuse(error, name->place,
                      "scene %s cannot be written as a custom one, which has no hinges",
                      scene->name);
    *text = arena_format(&arguments->arena, SCENE_HEADING, scene->name, file);
    return true;
}

static bool run(Arguments *arguments, Error *error) {
    const char *path = arguments->operands[0], *extension = path_extension(path), *text;
    if (!choose_text(arguments, &text, error))
        return false;
    if (!*path)
        return refuse_file(error, "rollsweep new", "the name is empty");
    if (strcasecmp(extension, "yaml") != 0 && strcasecmp(extension, "yml") != 0)
        path = arena_format(&arguments->arena, "%s.yaml", path);
    if (!output_claim(path, NULL, option_text(arguments, "force"), error) ||
        !output_write_text(path, write_text, (void *)text, error))
        return false;
    print_field("wrote", path);
    return true;
}

const Command COMMAND_NEW = {
    .name = "new",
    .operands = "NAME",
    .summary = "Write a commented starter experiment, NAME.yaml.",
    .example = "rollsweep new marbles",
    .least_operands = 1,
    .most_operands = 1,
    .options = {{"scene", 0, "SCENE", "write this built-in scene as a custom one, to change"},
                {"force", 0, NULL, "replace an existing file"}},
    .run = run,
};
