/* What the readers of profiles and of height maps share. */
#pragma once

#include "experiment/experiment.h"
#include "table/grid.h"
#include "table/records.h"

typedef struct {
    Experiment *experiment;
    const Node *node;
    ObstacleLayout *obstacle;
    const GroundReading *stored; /* if a results file is being read back; or NULL */
    Arena scratch;
    double unit; /* of the key `unit`; NaN without one */
    Error *error;
} GroundReader;

/* ---- ground_reader.c */

void ground_note(GroundReader *reader, const char *text);
bool ground_check_room(const GroundReader *reader, int count, Place place);
bool ground_open_table(GroundReader *reader, Table *table);

/* The size of the unit of bare numbers under a heading, which may name one. */
bool ground_unit_under(const GroundReader *reader, const char *named, Place place, double *unit);

/* The column with the earliest of the names: -1 if there is none, and -2 if there are two. */
int ground_find_column(const Header *header, NameAt *names);

/* Lets those of the columns that have no unit take their neighbour's. */
void ground_share_unit(GroundReader *reader, Records *records, const int *columns, int count);

/* In metres. A blank cell gives NaN if it `may_be_blank`. */
bool ground_read_column(const GroundReader *reader, const Records *records, int column,
                        bool may_be_blank, double *values);

/* ---- profile.c and heightmap.c. Each sets the obstacle's surface. */

bool read_profile(GroundReader *reader);
bool read_heightmap(GroundReader *reader);

/* ---- point_list.c */

typedef struct {
    Records records;
    int columns[3]; /* of x, y and z */
    bool is_named;  /* by a header */
    bool has_unit;  /* of x and y, in the file */
} PointTable;

/* Whether the table is a list of points, and no plain grid. If so, `error` may say what is wrong
 * with it, and `is_sound` is then false. */
bool point_table_find(GroundReader *reader, const Table *table, bool is_declared,
                      PointTable *points, bool *is_sound);

/* All in metres. */
bool point_table_read(GroundReader *reader, PointTable *points, Grid *grid);

/* ---- plain_grid.c */

/* Refuses a file of heights that is in a format that no reader here knows. */
bool plain_grid_check_format(const Table *table, Error *error);

/* Its heights are bare, and `unit` is their size. Unless it `is_declared` to be a plain grid, one
 * that looks like something else is refused. */
bool plain_grid_read(GroundReader *reader, const Table *table, bool is_declared, Grid *grid,
                     double *unit);

/* ---- overshoot.c */

/* Notes where the obstacle's surface swings out beside a cliff or a corner, if it does. */
void note_overshoot(GroundReader *reader);
