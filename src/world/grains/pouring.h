/* Lets grains into a world as it runs, at a steady rate of mass. */
#pragma once

#include "world/state.h"

/* Completes a pour whose grains are in the stage, and gives each a place to wait at in the fill,
 * which must be wide enough for it. False if the obstacles will never leave room for the largest.
 */
bool pouring_prepare(Stage *stage, Pour *pour);

/* Whether a grain there is wholly inside the fill, and clear of the obstacles in these poses. */
bool pouring_fits(const Stage *stage, const Pose *poses, const Pour *pour, Vec3 place,
                  double radius);

/* Evenly over the places at which the grain is wholly inside the fill. */
Vec3 pouring_random_place(const Pour *pour, double radius, unsigned short seed[3]);

/* About how long a grain takes to leave the fill. A pour makes up for a wait as short as that.
 * After a longer one it goes on at its rate, as a feeder would, and not in a burst. */
double pouring_clearing_time(const Stage *stage, const Pour *pour);

/* Brings the grains that are due, and find room, into the state. `admit` is told of each. */
void pouring_advance(const Stage *stage, State *state, double timestep,
                     void (*admit)(void *context, int body), void *context);

/* Of all the pours together. */
int pouring_waiting_count(const Stage *stage, const State *state);

/* When the last grain so far entered; -INFINITY if none has. */
double pouring_last_entry(const Stage *stage, const State *state);

/* Whether grains wait, and every pour that has some has found no room since that time. */
bool pouring_is_blocked(const Stage *stage, const State *state, double since);

/* The mean rate of one pour, up to its last grain or, while some wait, up to now. */
double pouring_rate(const Pour *pour, const Feed *feed);
