/* One world as a run of LIGGGHTS. The script steps in ticks. Between two it does what the stage and
 * the test for rest do here, and adds to a record, which `measure.h` plays to the observers. */
#pragma once

#include "experiment/experiment.h"

#define SCRIPT_NAME "in.liggghts"
#define RECORD_NAME "record.txt"
#define LOG_NAME "log.liggghts"

/* Each is 0 unless the user gives it. */
typedef struct {
    double modulus; /* Young's, in Pa */
    double reach;   /* of the mesh that stands for an endless obstacle, beyond the scene */
} DeckOptions;

typedef struct {
    const char *name, *bytes;
    size_t size;
} DeckFile;

/* The faces of an obstacle whose surface moves at one speed. */
typedef struct {
    const char *name;   /* which follows "obstacle_" in those of its file and its fix */
    double speed_share; /* of the obstacle's velocity */
} WallMesh;

/* An obstacle, as LIGGGHTS has it. */
typedef struct {
    int type;              /* the atom type of its material */
    const char *primitive; /* such as "zplane 0"; NULL if it is a mesh */
    const char *shear;     /* how a primitive moves; or NULL */
    bool keeps_shape;      /* only its surface moves */
    bool is_cut;           /* it is endless, and its mesh covers only the window of the facets */
    Facets facets;
    int mesh_count;
    WallMesh *meshes;
} Wall;

typedef struct {
    Arena *arena;
    const Experiment *experiment;
    int64_t world;
    Setup setup;
    Stage stage;
    DeckOptions options;

    Bounds start;             /* round the bodies and the fills that are poured into */
    double smallest, largest; /* the radius of any sphere, and the reach of any body */
    double yardstick;         /* the radius that rest is judged by */

    bool has_spheres; /* that are no part of a clump */
    int clump_count;
    int *clump_samples; /* one body of each shape */

    int sample_count, material_count;
    int *samples;        /* one body of each substance that there is */
    Material *materials; /* all that act on those */

    double modulus, timestep;
    double overlap;             /* in radii: a guess at that of the hardest blow */
    int64_t tick, window, last; /* in steps; a window is a whole number of ticks */

    /* Atom types: the bodies', one for each obstacle, and last one that marks a grain as new. */
    int type_count;
    int *body_types;
    Wall *walls;

    const char *fingerprint; /* which ties a record to its deck */
    int file_count, note_count;
    DeckFile *files;
    const char **notes;
} Deck;
