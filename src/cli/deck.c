#include "cli/command.h"
#include "cli/describe.h"
#include "deck/folder.h"
#include "deck/make.h"
#include "experiment/load.h"
#include "experiment/pick.h"

#include <stdio.h>

static bool pick_world(Arguments *arguments, const Experiment *experiment, int64_t *world,
                       Error *error) {
    int count;
    const char *const *terms = option_and_rest(arguments, "at", &count);
    Picked picked;
    if (!pick_worlds(&arguments->arena, experiment, terms, count, &picked, error))
        return false;
    *world = picked.worlds[0];
    return picked.count == 1 ||
           refuse_file(error, "--at", "a deck is one world, so give one value for each axis");
}

static void print_deck(const Deck *deck, const char *folder) {
    int meshes = 0;
    for (int i = 0; i < deck->stage.obstacle_count; i++)
        meshes += !deck->walls[i].primitive;
    print_field("wrote", arena_format(deck->arena, "%s/" SCRIPT_NAME, folder));
    printf("%-10s %d\n", "bodies", deck->stage.body_count);
    printf("%-10s %d as primitives, %d as meshes\n", "obstacles",
           deck->stage.obstacle_count - meshes, meshes);
    printf("%-10s %g Pa, at which a hard blow overlaps by about %.2g %% of a radius\n", "modulus",
           deck->modulus, 100 * deck->overlap);
    printf("%-10s %.3g s, for up to %.3g steps\n", "timestep", deck->timestep, (double)deck->last);
    print_field("next", "in that folder, `liggghts -in " SCRIPT_NAME "` and `rollsweep measure .`");
    for (int i = 0; i < deck->note_count; i++)
        fprintf(stderr, "note: %s\n", deck->notes[i]);
}

static bool run(Arguments *arguments, Error *error) {
    const char *folder = option_text(arguments, "output");
    DeckOptions options = {0};
    if (!folder || !*folder)
        return refuse_file(error, "rollsweep deck", "needs -o FOLDER");
    if (!read_positive(option_node(arguments, "modulus"), "the modulus, as a plain number of Pa",
                       DIMENSIONLESS, &options.modulus, error) ||
        !read_positive(option_node(arguments, "reach"), "the reach", LENGTH, &options.reach, error))
        return false;
    Experiment experiment;
    Deck deck;
    int64_t world;
    bool written = experiment_load(&experiment, arguments->operands[0],
                                   option_lines(arguments, "set"), error) &&
                   pick_world(arguments, &experiment, &world, error) &&
                   deck_make(&deck, &experiment, world, options, &arguments->arena, error) &&
                   folder_write(&deck, folder, option_text(arguments, "force"), error);
    if (written)
        print_deck(&deck, folder);
    experiment_free(&experiment);
    return written;
}

const Command COMMAND_DECK = {
    .name = "deck",
    .operands = "EXPERIMENT.yaml",
    .summary = "Write one world of spheres or clumps as a run of LIGGGHTS.",
    .example = "rollsweep deck experiments/heap.yaml --at crr=0.2 seed=1 --set count=100 -o dem",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .options =
        {
            {"output", 'o', "FOLDER", "for " SCRIPT_NAME " and all that it reads"},
            {"at", 0, "KEY=VALUE", "one for each axis, or world=NUMBER; repeatable"},
            {"modulus", 0, "PA", "Young's modulus; by default 2e7, or more if the scene needs it"},
            {"reach", 0, "LENGTH", "how far beyond the scene the mesh of an endless obstacle goes"},
            SET_OPTION,
            FORCE_OPTION,
        },
    .run = run,
};
