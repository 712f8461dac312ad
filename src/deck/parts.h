/* What the files that make a deck share. */
#pragma once

#include "base/text.h"
#include "deck/deck.h"

#define CONTACT_MODEL "model hertz tangential history rolling_friction epsd2"

/* A number in a formula, which may be negative. */
#define TERM "(%.15g)"

#define MOST_DECK_STEPS 1e15

/* ---- parts.c */

/* In seconds: the time between the values of `mixing_index` that the experiment records; or 0. */
double mixing_interval(const Experiment *experiment);

void deck_add_file(Deck *deck, const char *name, Text text);
void deck_add_note(Deck *deck, const char *note);

bool deck_has_material(const Deck *deck, bool is_such(const Material *material));

/* The step at which something that is due at `time` happens. */
int64_t deck_step_at(const Deck *deck, double time);

/* Makes the group `chosen` of the bodies for which an atom variable is not 0. */
void script_choose(Text *script, const char *variable);

/* Each row of a table in the record has the number of a body, and then so many numbers. */
typedef enum { ROWS_OF_PLACES = 3, ROWS_OF_STATES = 6, ROWS_OF_PATHS = 12 } Rows;

/* Adds a word to the record, and then a table of the group. */
void script_record(Text *script, const char *word, const char *group, Rows rows);

/* The group that has one atom of each body, at its centre of mass. */
const char *script_bodies(const Deck *deck);

/* Brings that group up to date, after bodies have entered. */
void script_find_bodies(const Deck *deck, Text *script);

/* Records every body, and before that the spheres of the clumps. */
void script_record_all(const Deck *deck, Text *script, const char *word, Rows rows);

/* Whether a body is within `margin` of the bounds, once those have moved for `time`, a formula. */
void script_append_near(Text *script, Bounds bounds, Vec3 velocity, const char *time,
                        const char *margin);

/* ---- support.c */

bool support_check(Deck *deck, Error *error);
Place place_of_parameter(const Deck *deck, const char *name);
Place place_of_obstacle(const Deck *deck, int obstacle);

/* ---- contacts.c */

/* The modulus, the timestep and the atom types. */
bool contacts_plan(Deck *deck, Error *error);

/* Where a body starts. A ball that lies on obstacles is sunk in until they bear its weight. */
Vec3 contacts_seat(const Deck *deck, int number);

void contacts_write(const Deck *deck, Text *script);

/* ---- clumps.c */

/* A body that is to enter. The place and the radius are formulas, and the rest are arguments. */
typedef struct {
    const Body *like; /* in its shape, its density and its velocities */
    const char *number, *type, *radius, *place[3], *turn;
} Entrant;

void clumps_plan(Deck *deck);

/* The quaternion of its principal axes at the start. */
const char *clumps_turn_text(const Deck *deck, const Body *body, const char *between);

/* Brings in all that are there from the start, if there are clumps among the bodies. */
void clumps_write_start(Deck *deck, Text *script);

/* Of a clump or a sphere. */
void clumps_write_entrant(const Deck *deck, const Entrant *entrant, Text *script);

/* ---- walls.c */

bool walls_plan(Deck *deck, Error *error);

/* ---- triangles.c */

/* Leaves only triangles that LIGGGHTS takes in the facets of a wall, or refuses it. */
bool triangles_clean(Deck *deck, int obstacle, Error *error);

static inline const Vec3 *facet_corners(const Facets *facets, int facet) {
    return &facets->vertices[3 * (size_t)facet];
}

/* Twice its area, along its normal. */
static inline Vec3 facet_area(const Vec3 *corners) {
    return vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0]));
}

/* ---- meshes.c */

/* Adds the files of a wall that is no primitive, and lists its meshes. */
bool meshes_write(Deck *deck, int number, bool slides_in_itself, Error *error);

/* ---- cues.c */

void cues_write_start(const Deck *deck, Text *script);
void cues_write_tick(const Deck *deck, Text *script);

/* Sets the variable `busy` if an obstacle has yet to act, or moves and could reach a body. */
void cues_write_busy(const Deck *deck, Text *script);

/* ---- exits.c */

void exits_write_start(const Deck *deck, Text *script);
void exits_write_tick(const Deck *deck, Text *script);

/* ---- pours.c */

bool pours_plan(Deck *deck, Error *error);
void pours_write_start(const Deck *deck, Text *script);
void pours_write_tick(const Deck *deck, Text *script);

/* ---- script.c */

/* The script and its bodies. It needs all the other files to be there. */
void script_write(Deck *deck);

static inline double vec_part(Vec3 vector, int axis) {
    return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}
