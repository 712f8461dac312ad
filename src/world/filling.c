/* Each grain is lowered at several random places, and stays where it came lowest. That is looser
 * than any poured packing, so the grains still settle by their own friction, but they have little
 * way to fall. */
#include "world/filling.h"

#include <stdlib.h>

enum { PLACES_TRIED = 12, MOST_CELLS_ACROSS = 512 };

/* Upright columns of a square grid, each with its grains from the highest down. */
typedef struct {
    const Stage *stage;
    double width, cell;
    int across;
    int *highest, *next_lower; /* grains are numbered from 1 here, so that 0 is none */
    unsigned short seed[3];
} Columns;

static int column_of(const Columns *columns, double coordinate) {
    return (int)fmin(columns->across - 1, (coordinate + columns->width / 2) / columns->cell);
}

static double signed_share(Columns *columns) {
    return 2 * erand48(columns->seed) - 1;
}

/* On the bottom of the vessel. */
static Vec3 random_place(Columns *columns, double radius) {
    const Vessel *vessel = &columns->stage->vessel;
    double room = vessel->radius - radius, first = signed_share(columns);
    double second = signed_share(columns);
    if (vessel->kind == VESSEL_DRUM)
        return (Vec3){room * first, (vessel->length / 2 - radius) * second,
                      -room * sqrt(1 - first * first)};
    double distance = room * sqrt(fabs(first));
    return (Vec3){distance * cos(M_PI * second), distance * sin(M_PI * second), radius};
}

static double height_on_column(const Columns *columns, int column, Vec3 place, double radius) {
    for (int each = columns->highest[column]; each; each = columns->next_lower[each]) {
        const Body *grain = &columns->stage->bodies[each - 1];
        if (grain->position.z + columns->cell < place.z)
            break;
        Vec3 apart = vec_sub(grain->position, place);
        double square =
            pow(radius + grain->solid.radius, 2) - apart.x * apart.x - apart.y * apart.y;
        if (square > 0)
            place.z = fmax(place.z, grain->position.z + sqrt(square));
    }
    return place.z;
}

static Vec3 lower_at_random(Columns *columns, double radius) {
    Vec3 place = random_place(columns, radius);
    int x = column_of(columns, place.x), y = column_of(columns, place.y);
    for (int i = x - (x > 0); i <= x + 1 && i < columns->across; i++)
        for (int j = y - (y > 0); j <= y + 1 && j < columns->across; j++)
            place.z = height_on_column(columns, i * columns->across + j, place, radius);
    return place;
}

static void enter_last_grain(Columns *columns) {
    const Body *grains = columns->stage->bodies;
    int number = columns->stage->body_count;
    Vec3 place = grains[number - 1].position;
    int *link =
        &columns
             ->highest[column_of(columns, place.x) * columns->across + column_of(columns, place.y)];
    while (*link && grains[*link - 1].position.z > place.z)
        link = &columns->next_lower[*link];
    columns->next_lower[number] = *link;
    *link = number;
}

static bool is_inside(const Vessel *vessel, Vec3 place, double radius) {
    return vessel->kind != VESSEL_DRUM ||
           hypot(place.x, place.z) <= (vessel->radius - radius) * (1 + 1e-9);
}

static Vec3 lowest_place(Columns *columns, double radius) {
    const Vessel *vessel = &columns->stage->vessel;
    Vec3 best = lower_at_random(columns, radius);
    for (int tried = 1; tried < PLACES_TRIED * (is_inside(vessel, best, radius) ? 1 : 100);
         tried++) {
        Vec3 place = lower_at_random(columns, radius);
        bool fits = is_inside(vessel, place, radius);
        if (fits == is_inside(vessel, best, radius) ? place.z < best.z : fits)
            best = place;
    }
    /* A lone grain starts at the very bottom of a drum, so that it swings no more than it must. */
    return columns->stage->body_count == 0 && vessel->kind == VESSEL_DRUM
               ? (Vec3){0, 0, radius - vessel->radius}
               : best;
}

void fill_vessel(const Setup *setup, Stage *stage) {
    /* Near seeds must not give near sequences. */
    uint64_t bits = ((uint64_t)setup->seed + 1) * 0x9e3779b97f4a7c15U;
    bits ^= bits >> 29;
    Columns columns = {.stage = stage,
                       .width = fmax(2 * stage->vessel.radius, stage->vessel.length),
                       .seed = {(uint16_t)bits, (uint16_t)(bits >> 16), (uint16_t)(bits >> 32)}};
    columns.cell =
        fmax(2 * setup->radius * (1 + setup->size_spread), columns.width / MOST_CELLS_ACROSS);
    columns.across = (int)ceil(columns.width / columns.cell);
    columns.highest = ARENA_NEW(stage->arena, int, (size_t)columns.across *(size_t)columns.across);
    columns.next_lower = ARENA_NEW(stage->arena, int, (size_t)setup->count + 1);

    Setup own = *setup;
    own.density = setup->mass / solid_of(setup).volume;
    for (int i = 0; i < (int)setup->count; i++) {
        own.radius = setup->radius * (1 + setup->size_spread * signed_share(&columns));
        stage_add_body(stage, body_of(&own, lowest_place(&columns, own.radius)));
        enter_last_grain(&columns);
    }
}
