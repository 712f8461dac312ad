#include "world/grains.h"

/* In grain radii. A higher column needs more steps and iterations than is reasonable. */
static const double HIGHEST_COLUMN = 200;

double grains_volume(const Setup *setup) {
    return setup->count * 4 / 3 * M_PI * pow(setup->radius, 3) * (1 + pow(setup->size_spread, 2));
}

double grains_column_height(const Setup *setup) {
    return grains_volume(setup) / (USUAL_PACKING * M_PI * pow(setup->tube_radius, 2)) +
           2 * setup->radius;
}

void grains_change_defaults(Setup *defaults) {
    defaults->radius = 0.005;
    defaults->density = 2500;
    defaults->crr = 0.1;
    defaults->friction = 0.5;
    defaults->mass = NAN;
}

double grains_usual_step(const Stage *stage, const Setup *setup) {
    return 0.1 *
           sqrt(stage->grain_radius / setup->gravity / fmax(1, cbrt(stage->grain_count / 500.0)));
}

/* Grains fall faster in a larger pile, and must not go further in a step for that. Each bounce
 * gains a little energy from the step, which must stay below what the bounce loses. */
static const Rule RULES[] = {
    {PARAMETER_timestep, "0.1 * sqrt(radius / gravity) / sqrt(max(1, cbrt(count / 500)))"
                         " * max(0.1, min((1 - restitution) / (1 - 0.8), 1))"},
    {PARAMETER_ball_friction, "friction"},
    {PARAMETER_ball_crr, "if(crr, crr, coefficient / radius)"},
    {0},
};

/* In place of `count` and `radius`, it gets whatever gives the groups theirs. */
static void see_all_grains(Derivation *rule, const Layout *layout, bool with_sizes, Arena *arena) {
    ParameterId *list = NULL;
    int count = 0;
    for (const ParameterId *own = rule->sources; *own != NO_PARAMETER; own++)
        if (*own != PARAMETER_count && *own != PARAMETER_radius)
            (void)ARENA_PUSH(arena, list, count, *own);
    bool names_count = parameter_is_listed(rule->sources, PARAMETER_count);
    for (const ParameterId *each = layout_grain_sources(layout, with_sizes, arena);
         *each != NO_PARAMETER; each++)
        if (names_count || *each != PARAMETER_count)
            (void)ARENA_PUSH(arena, list, count, *each);
    (void)ARENA_PUSH(arena, list, count, NO_PARAMETER);
    rule->sources = list;
    rule->sees_all_grains = true;
}

void grains_add_rules(Scene *scene, Arena *arena) {
    const Layout *layout = scene->layout;
    scene_add_rules(scene, RULES, arena);
    see_all_grains(&scene->derivations[PARAMETER_timestep], layout, true, arena);
    see_all_grains(&scene->derivations[PARAMETER_ball_crr], layout, true, arena);
    if (parameter_is_listed(layout_grain_sources(layout, false, arena), PARAMETER_count))
        return;
    scene_add_rules(scene, (Rule[]){{PARAMETER_count, "count"}, {0}}, arena);
    see_all_grains(&scene->derivations[PARAMETER_count], layout, false, arena);
}

Unsupported grains_check_tube(const Setup *setup) {
    if (setup->tube_radius < largest_radius(setup) * (setup->count > 1 ? 2 : 1))
        return (Unsupported){"the tube is too small: it must be two of the largest grains wide",
                             PARAMETER_tube_radius};
    if (grains_column_height(setup) > HIGHEST_COLUMN * setup->radius)
        return (Unsupported){"the tube is too small for this count: the column would be over 200 "
                             "radii high",
                             PARAMETER_tube_radius};
    return (Unsupported){0};
}

GrainGroup grain_group(const Setup *setup, Volume fill) {
    GrainGroup group = {.setup = *setup, .fill = fill};
    if (!setup_is_ball(setup))
        group.setup.shape = SHAPE_SPHERE;
    if (isnan(setup->density))
        group.setup.density = setup->mass / solid_of(&group.setup).volume;
    return group;
}

void grains_add(Stage *stage, const Setup *setup, const GrainGroup *groups, int group_count) {
    stage->grain_radius = INFINITY;
    for (int i = 0; i < group_count; i++)
        stage->grain_radius = fmin(stage->grain_radius, groups[i].setup.radius);
    /* Under a law that holds no slope, the slowest creep is real. */
    stage->sleeps = setup->sleep == SLEEP_ON && rs_model_traits((int)setup->model)->law == LAW_DRY;
    stage->bodies_meet = true;
    stage->splitting = SPLIT_EVENLY;
    stage->between_bodies = material_of(setup);
    stage->between_bodies.crr = setup->ball_crr;
    stage->between_bodies.friction = setup->ball_friction;
    fill_stage(stage, groups, group_count, setup->seed);
}

int grains_drum(const Stage *stage) {
    int drum = -1;
    for (int i = stage->obstacle_count - 1; i >= 0; i--)
        drum = stage->obstacles[i].kind->is_thin ? i : drum;
    for (int i = stage->obstacle_count - 1; i >= 0; i--)
        drum = vec_square(stage->obstacles[i].angular_velocity) > 0 ? i : drum;
    return drum;
}

bool grains_drum_frame(const World *world, DrumFrame *frame) {
    int number = grains_drum(world->stage);
    if (number < 0)
        return false;
    const Obstacle *drum = &world->stage->obstacles[number];
    frame->centre = world->state.poses[number].position;
    frame->axis = vec_unit_or(drum->angular_velocity, drum->rotation.z);
    frame->down = vec_unit_or(vec_across(world->stage->gravity, frame->axis), VEC3_ZERO);
    frame->rising = vec_cross(frame->axis, frame->down);
    return vec_square(frame->down) > 0;
}

void pile_add(Pile *pile, const Body *grain, Vec3 place) {
    pile->count++;
    pile->volume += grain->solid.volume;
    pile->centre = vec_add_scaled(pile->centre, place, grain->mass);
    pile->bottom = fmin(pile->bottom, place.z - grain->solid.radius);
    pile->top = fmax(pile->top, place.z + grain->solid.radius);
    pile->mass += grain->mass;
}

Pile pile_finished(Pile pile) {
    pile.centre = vec_scale(pile.centre, pile.mass > 0 ? 1 / pile.mass : NAN);
    return pile;
}

Pile grains_pile(const World *world) {
    const Stage *stage = world->stage;
    Pile pile = EMPTY_PILE;
    for (int i = stage_first_grain(stage); i < stage->body_count; i++)
        if (!world->state.bodies[i].removed_by)
            pile_add(&pile, &stage->bodies[i], world->state.bodies[i].position);
    return pile_finished(pile);
}
