/* Which of ODE's solvers takes a step. The exact one takes each island of touching bodies by
 * itself, in a time that grows with the cube of its rows. `auto` bears that for a while, as in the
 * break of a rack, and then goes over to the iterative one for the rest of the world. It counts
 * rows and not seconds, so that every machine decides alike. */
#include "world/engine/parts.h"

/* An island with no more rows takes under a millisecond, and may last for ever. */
static const double FREE_ROWS = 100;

/* For all the larger ones together, in steps of such an island. */
static const double ALLOWANCE = 2000;

/* Of a body on an obstacle: the load, and two each for friction and for the roll. */
enum { SURFACE_ROWS = 5 };

void solver_load(Engine *engine) {
    const Stage *stage = engine->stage;
    engine->is_iterative = engine->setup->solver == SOLVER_ITERATIVE;
    engine->between_bodies = stage->between_bodies;
    engine->skin = stage_skin(stage);
    engine->exact_work = 0;
    bool may_change = engine->setup->has_auto_solver && !engine->is_iterative &&
                      stage->bodies_meet && stage->body_count > 2;
    engine->islands =
        may_change ? ARENA_NEW(stage->arena, Island, (size_t)stage->body_count) : NULL;
    if (engine->is_iterative && stage->grain_count == 0)
        solver_iterate(engine);
    dWorldSetContactSurfaceLayer(engine->world, engine->skin);
}

/* It leaves the bodies sinking into each other, so they need what grains have: ERP between them,
 * and a skin in which their resting contacts stay closed. */
void solver_iterate(Engine *engine) {
    const Stage *stage = engine->stage;
    engine->is_iterative = true;
    engine->islands = NULL;
    engine->between_bodies.erp = engine->setup->erp;
    engine->between_bodies.lifts_out = false;
    engine->skin = PILE_SKIN * stage_least_thickness(stage);
    dWorldSetContactSurfaceLayer(engine->world, engine->skin);
}

static Island *island_of(Island *member) {
    while (member->joined != member)
        member = member->joined = member->joined->joined;
    return member;
}

static void find_islands(Engine *engine, const State *state) {
    Island *islands = engine->islands;
    for (int i = 0; i < engine->stage->body_count; i++)
        islands[i] = (Island){&islands[i], SURFACE_ROWS * state->bodies[i].footing.surface_count};
    const Material *between = &engine->between_bodies;
    int rows = 1 + 2 * (between->friction > 0) + 2 * (between->crr > 0);
    dContact points[MOST_POINTS];
    for (size_t i = 0; i < engine->neighbours.count; i++) {
        BodyPair pair = engine->neighbours.pairs[i];
        int count = contacts_of_pair(engine, state->bodies, pair, points);
        if (count == 0)
            continue;
        Island *first = island_of(&islands[pair.first]), *second = island_of(&islands[pair.second]);
        first->rows += count * rows + (first == second ? 0 : second->rows);
        second->joined = first;
    }
}

void solver_choose(Engine *engine, const State *state) {
    if (!engine->islands)
        return;
    find_islands(engine, state);
    for (const Island *each = engine->islands; each < engine->islands + engine->stage->body_count;
         each++)
        if (each->joined == each && each->rows > FREE_ROWS)
            engine->exact_work += pow(each->rows / FREE_ROWS, 3);
    if (engine->exact_work > ALLOWANCE) {
        solver_iterate(engine);
        engine->effort.iterative_since = state->moment;
    }
}
