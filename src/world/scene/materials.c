#include "world/scene/materials.h"

/* NaN for each that is not given. */
typedef union {
    struct {
        double friction, crr, restitution, cohesion;
    };
    double parts[4];
} Given;

typedef struct {
    const Layout *layout;
    const Setup *setup;
    double weight; /* that a Bond number is of */
} Mixer;

static const LocalValues NOTHING = {0};

static double mean_weight(const Stage *stage, const Setup *setup) {
    int first = stage->grain_count > 0 ? stage_first_grain(stage) : 0;
    double mass = 0;
    for (int i = first; i < stage->body_count; i++)
        mass += stage->bodies[i].mass;
    return setup->gravity * mass / (stage->body_count - first);
}

static double value_in(const Mixer *mixer, const LocalValues *values, ParameterId id) {
    const Amount *amount = local_value(values, id);
    return amount ? amount_value(*amount, mixer->setup) : NAN;
}

static double first_given(double value, double otherwise) {
    return isnan(value) ? otherwise : value;
}

static Given given_in(const Mixer *mixer, const LocalValues *values) {
    return (Given){{value_in(mixer, values, PARAMETER_friction),
                    value_in(mixer, values, PARAMETER_crr),
                    value_in(mixer, values, PARAMETER_restitution),
                    first_given(value_in(mixer, values, PARAMETER_cohesion),
                                value_in(mixer, values, PARAMETER_bond_number) * mixer->weight)}};
}

static Given of_substance(const Mixer *mixer, int substance) {
    return given_in(mixer, substance ? &mixer->layout->substances[substance - 1].values : &NOTHING);
}

static Given of_pair(const Mixer *mixer, int a, int b) {
    const LocalValues *values = &NOTHING;
    for (int i = 0; i < mixer->layout->pair_count; i++) {
        const int *between = mixer->layout->pairs[i].between;
        if ((between[0] == a && between[1] == b) || (between[0] == b && between[1] == a))
            values = &mixer->layout->pairs[i].values;
    }
    return given_in(mixer, values);
}

static Material with_given(Material material, Given given) {
    material.friction = first_given(given.friction, material.friction);
    material.crr = first_given(given.crr, material.crr);
    material.restitution = first_given(given.restitution, material.restitution);
    material.cohesion = first_given(given.cohesion, material.cohesion);
    return material;
}

/* A side that lacks a value brings the parameter's to the mean. */
static Material mix_bodies(const Mixer *mixer, Material usual, int a, int b) {
    Given parameters = {{usual.friction, usual.crr, usual.restitution, usual.cohesion}};
    Given first = of_substance(mixer, a), second = of_substance(mixer, b),
          mixed = of_pair(mixer, a, b);
    for (int i = 0; i < COUNT_OF(mixed.parts); i++)
        mixed.parts[i] =
            first_given(mixed.parts[i], (first_given(first.parts[i], parameters.parts[i]) +
                                         first_given(second.parts[i], parameters.parts[i])) /
                                            2);
    Material material = with_given(usual, mixed);
    if (material.restitution != usual.restitution) {
        Setup own = *mixer->setup;
        own.restitution = material.restitution;
        material.lifts_out &= setup_parts_bodies(&own);
    }
    return material;
}

/* A body's material counts only where the obstacle's has the value too. */
static Material mix_with_wall(const Mixer *mixer, const Obstacle *obstacle, int substance) {
    const ObstacleLayout *written = obstacle->written;
    if (!written)
        return obstacle->material;
    Given own = given_in(mixer, &written->values), wall = of_substance(mixer, written->substance);
    Given body = of_substance(mixer, substance),
          mixed = of_pair(mixer, written->substance, substance);
    if (local_value(&written->values, PARAMETER_coefficient))
        wall.crr = NAN;
    for (int i = 0; i < COUNT_OF(mixed.parts); i++) {
        double mean = (wall.parts[i] + first_given(body.parts[i], wall.parts[i])) / 2;
        mixed.parts[i] = first_given(mixed.parts[i], first_given(own.parts[i], mean));
    }
    return with_given(obstacle->material, mixed);
}

static double strongest_pull(const Stage *stage) {
    double most = 0;
    int first_row = stage->body_count > 1 ? 0 : stage->substance_count;
    for (const Body *body = stage->bodies; body < stage->bodies + stage->body_count; body++)
        for (int row = first_row; row < stage->substance_count + stage->obstacle_count; row++)
            most =
                fmax(most, stage_material_at(stage, row, body->substance)->cohesion / body->mass);
    return most;
}

void materials_build(const Layout *layout, const Setup *setup, Stage *stage) {
    Mixer mixer = {layout, setup, mean_weight(stage, setup)};
    int count = stage->substance_count = 1 + layout->substance_count;
    stage->materials =
        ARENA_NEW(stage->arena, Material, (size_t)(count * (count + stage->obstacle_count)));
    stage->between_bodies.cohesion =
        first_given(setup->cohesion, first_given(setup->bond_number * mixer.weight, 0));
    for (int substance = 0; substance < count; substance++) {
        for (int other = 0; other < count; other++)
            *stage_material_at(stage, other, substance) =
                mix_bodies(&mixer, stage->between_bodies, substance, other);
        for (int i = 0; i < stage->obstacle_count; i++)
            *stage_material_at(stage, count + i, substance) =
                mix_with_wall(&mixer, &stage->obstacles[i], substance);
    }
    stage->pull = strongest_pull(stage);
    stage->pressing = setup->gravity + stage->pull;
}
