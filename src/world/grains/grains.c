#include "world/grains/grains.h"

/* In grain radii. A higher column needs more steps and iterations than is reasonable. */
static const double HIGHEST_COLUMN = 200;

/* Grains go round with the wall if they swing by this share of its turn, and by more degrees than
 * a bed does as it rises and slumps. */
static const double CARRIED = 0.75, WIDEST_SLUMP = 60;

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

Unsupported grains_check_tube(const Setup *setup) {
    if (setup->tube_radius < largest_reach(setup) * (setup->count > 1 ? 2 : 1))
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
    stage->between_bodies.lifts_out = false;
    stage->between_bodies.crr = setup->ball_crr;
    stage->between_bodies.friction = setup->ball_friction;
    fill_stage(stage, groups, group_count, setup->seed);
    for (int i = stage_first_grain(stage); i < stage->body_count; i++)
        stage_give_shapes(stage, i);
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

double grains_drum_progress(const World *world) {
    int number = grains_drum(world->stage);
    if (number < 0)
        return NAN;
    const Obstacle *drum = &world->stage->obstacles[number];
    double settled = world->state.settled, start = cue_time(drum->starts, settled, 0);
    double end = fmin(world->setup->duration, cue_time(drum->vanishes, settled, INFINITY));
    end = fmin(end, cue_time(drum->stops, settled, INFINITY));
    double from = fmax(start, setup_measures_from(world->setup, start, end));
    return from < end && world->state.time >= from &&
                   world->state.time < cue_time(drum->stops, settled, INFINITY) &&
                   !world->state.poses[number].is_gone
               ? (world->state.time - from) / (end - from)
               : NAN;
}

void drum_swing_see(DrumSwing *swing, const World *world) {
    DrumFrame drum;
    if (isnan(grains_drum_progress(world)) || !grains_drum_frame(world, &drum))
        return;
    Vec3 centre = vec_sub(grains_pile(world).centre, drum.centre);
    double angle = atan2(vec_dot(centre, drum.rising), vec_dot(centre, drum.down)) / radians(1);
    if (swing->count == 0)
        *swing = (DrumSwing){
            .last = angle, .least = angle, .most = angle, .first_time = world->state.time};
    angle += 360 * round((swing->last - angle) / 360);
    swing->count++;
    swing->sum += angle;
    swing->sum_of_squares += angle * angle;
    swing->last = angle;
    swing->least = fmin(swing->least, angle);
    swing->most = fmax(swing->most, angle);
    Vec3 turning = world->stage->obstacles[grains_drum(world->stage)].angular_velocity;
    swing->turn = vec_length(turning) * (world->state.time - swing->first_time) / radians(1);
}

bool drum_swing_has_bed(const DrumSwing *swing) {
    double range = swing->most - swing->least;
    bool is_carried = range > fmax(WIDEST_SLUMP, CARRIED * swing->turn) || range > 180;
    return fabs(swing->sum / swing->count) < 90 && !is_carried;
}

void pile_add(Pile *pile, const World *world, int grain) {
    const Body *own = &world->stage->bodies[grain];
    pile->count++;
    pile->volume += own->solid.volume;
    pile->centre = vec_add_scaled(pile->centre, world->state.bodies[grain].position, own->mass);
    pile->bottom =
        fmin(pile->bottom, -state_farthest(world->stage, &world->state, grain, (Vec3){0, 0, -1}));
    pile->top = fmax(pile->top, state_farthest(world->stage, &world->state, grain, VEC3_UP));
    pile->mass += own->mass;
}

Pile pile_finished(Pile pile) {
    pile.centre = vec_scale(pile.centre, pile.mass > 0 ? 1 / pile.mass : NAN);
    return pile;
}

Pile grains_pile(const World *world) {
    const Stage *stage = world->stage;
    Pile pile = EMPTY_PILE;
    FOR_EACH(i, world->state.present_bodies)
        if (i >= stage_first_grain(stage))
            pile_add(&pile, world, i);
    return pile_finished(pile);
}
