#include "world/scene/layout.h"

#include "world/grains/grains.h"
#include "world/scene/placing.h"

DEFINE_NAMES(measure_name, "heap", "drum", "ramp", "collision", "mixing", "shear")

static Vec3 vector_value(const Amount parts[3], const Setup *setup) {
    return (Vec3){amount_value(parts[0], setup), amount_value(parts[1], setup),
                  amount_value(parts[2], setup)};
}

static void apply(const LocalValues *values, const Setup *setup, Setup *local) {
    for (int i = 0; i < values->count; i++)
        setup_set(local, values->items[i].id, amount_value(values->items[i].amount, setup));
}

const Amount *local_value(const LocalValues *values, ParameterId id) {
    for (int i = 0; i < values->count; i++)
        if (values->items[i].id == id)
            return &values->items[i].amount;
    return NULL;
}

static Cue cue_value(CueLayout written, const Setup *setup) {
    return (Cue){written.cue.kind, amount_value(written.time, setup)};
}

static Volume volume_value(const VolumeLayout *written, const Setup *setup) {
    return (Volume){vector_value(written->position, setup), vector_value(written->size, setup),
                    amount_value(written->radius, setup), amount_value(written->height, setup),
                    vec_unit_or(vector_value(written->normal, setup), VEC3_UP)};
}

static Slider slider_value(const SliderLayout *written, const Setup *setup) {
    return (Slider){vec_unit_or(vector_value(written->direction, setup), VEC3_ZERO),
                    amount_value(written->mass, setup), vector_value(written->force, setup),
                    amount_value(written->top_speed, setup)};
}

static bool holds(Amount condition, const Setup *setup) {
    return fabs(amount_value(condition, setup)) > 0;
}

bool layout_has_obstacle(const ObstacleLayout *obstacle, const Setup *setup) {
    return (!amount_varies(obstacle->only_if) || holds(obstacle->only_if, setup)) &&
           !holds(obstacle->unless, setup);
}

double layout_copy_count(const ObstacleLayout *obstacle, const Setup *setup) {
    double count = layout_has_obstacle(obstacle, setup);
    for (int i = 0; i < obstacle->row_count; i++)
        count *= amount_value(obstacle->rows[i].count, setup);
    return count;
}

double layout_placed_count(const Layout *layout, const Setup *setup) {
    double count = 0;
    for (int i = 0; i < layout->obstacle_count; i++)
        count += layout_copy_count(&layout->obstacles[i], setup);
    return count;
}

ProfilePoints layout_profile(const ObstacleLayout *profile, const Setup *setup, Arena *arena) {
    ProfilePoints points = profile_points(arena, profile->corner_count, profile->corner_places);
    for (size_t i = 0; i < (size_t)points.count; i++) {
        points.xs[i] = amount_value(profile->corners[2 * i], setup);
        points.heights[i] = amount_value(profile->corners[2 * i + 1], setup);
    }
    return points;
}

Obstacle layout_obstacle(const ObstacleLayout *written, const Setup *setup, Arena *arena) {
    Setup local = *setup;
    if (!isnan(setup->wall_friction))
        local.friction = setup->wall_friction;
    if (!isnan(setup->wall_crr))
        setup_set(&local, PARAMETER_crr, setup->wall_crr);
    apply(&written->values, setup, &local);
    local.has_default_erp &= !local_value(&written->values, PARAMETER_erp);
    Obstacle obstacle = {.kind = written->kind,
                         .written = written,
                         .mesh = written->mesh,
                         .position = vector_value(written->position, setup),
                         .size = vector_value(written->size, setup),
                         .radius = amount_value(written->radius, setup),
                         .height = amount_value(written->height, setup),
                         .axis = vector_value(written->direction, setup),
                         .angle = amount_value(written->angle, setup),
                         .material = material_of(&local),
                         .slider = slider_value(&written->slider, setup),
                         .velocity = vector_value(written->velocity, setup),
                         .angular_velocity = vector_value(written->angular_velocity, setup),
                         .stays = written->stays,
                         .starts = cue_value(written->starts, setup),
                         .is_paced = setup->has_auto_step,
                         .stops = cue_value(written->stops, setup),
                         .vanishes = cue_value(written->vanishes, setup)};
    if (layout_pivot_varies(written))
        obstacle.mesh = mesh_about(
            written->mesh, layout_upright(written, vector_value(written->pivot, setup)), arena);
    if (written->is_turned_by_normal)
        obstacle_face(&obstacle, obstacle.axis);
    if (written->moves) {
        double end = fmin(setup->duration, cue_time(obstacle.stops, INFINITY, INFINITY));
        obstacle_set_course(&obstacle,
                            course_create(written->moves, written->move_count, setup->values,
                                          end - cue_time(obstacle.starts, 0, 0), arena));
    }
    if (layout_is_ground(written)) {
        const Surface *surface =
            written->surface ? written->surface
                             : profile_surface(arena, layout_profile(written, setup, arena));
        obstacle.ground = ground_place(surface, obstacle.position, obstacle.size);
    } else if (written->corners) {
        Corner *corners = ARENA_NEW(arena, Corner, (size_t)written->corner_count);
        for (size_t i = 0; i < (size_t)written->corner_count; i++)
            corners[i] = (Corner){amount_value(written->corners[2 * i], setup),
                                  amount_value(written->corners[2 * i + 1], setup)};
        obstacle_set_corners(&obstacle, corners, written->corner_count, arena);
    }
    return obstacle;
}

GrainGroup layout_group(const GroupLayout *written, const Setup *setup) {
    GrainGroup group = grain_group(setup, volume_value(&written->fill, setup));
    apply(&written->values, setup, &group.setup);
    group.substance = written->substance;
    group.clump = written->clump;
    group.rate = amount_value(written->rate, setup);
    group.velocity = vector_value(written->velocity, setup);
    group.sieve.count = written->sieve_count;
    for (size_t i = 0; i < (size_t)written->sieve_count; i++) {
        group.sieve.diameters[i] = amount_value(written->sieves[2 * i], setup);
        group.sieve.shares[i] = amount_value(written->sieves[2 * i + 1], setup);
    }
    if (written->sieves)
        group.setup.radius = sieve_finest(&group.sieve) / 2;
    return group;
}

/* Of each material and then of each pair; NULL if it has none. */
static const Amount *own_restitution(const Layout *layout, int index) {
    return local_value(index < layout->substance_count
                           ? &layout->substances[index].values
                           : &layout->pairs[index - layout->substance_count].values,
                       PARAMETER_restitution);
}

Setup layout_grains_setup(const Layout *layout, const Setup *setup) {
    Setup all = *setup;
    for (int i = 0; i < layout->group_count; i++) {
        Setup own = layout_group(&layout->groups[i], setup).setup;
        all.count = own.count + (i ? all.count : 0);
        all.radius = fmin(own.radius, i ? all.radius : INFINITY);
    }
    for (int i = 0; i < layout->substance_count + layout->pair_count; i++)
        if (own_restitution(layout, i))
            all.restitution =
                fmax(all.restitution, amount_value(*own_restitution(layout, i), setup));
    return all;
}

Setup layout_body_setup(const Layout *layout, int body, const Setup *setup) {
    Setup local = *setup;
    if (body > 0)
        local.speed = local.spin = 0;
    apply(&layout->bodies[body].values, setup, &local);
    return local;
}

const char *layout_mass_fault(const BodyLayout *written, const Setup *local) {
    Body body = body_of_clump(local, written->clump, VEC3_ZERO);
    Vec3 k = vector_value(written->inertia, local);
    return mass_fault(&body.solid, vector_value(written->centre_of_mass, local),
                      written->has_inertia ? &k : NULL);
}

Vec3 layout_orientation_axis(const BodyLayout *written, const Setup *local) {
    return vector_value(written->orientation.axis, local);
}

static Rotation orientation_of(const BodyLayout *written, int index, const Setup *local) {
    if (written->orientation.kind == ORIENTATION_RANDOM)
        return rotation_by_seed(local->seed, index);
    return rotation_about(layout_orientation_axis(written, local),
                          radians(amount_value(written->orientation.angle, local)));
}

/* With its mass spread and its shape turned as it is written, but at rest. */
static Body body_as_written(const BodyLayout *written, int index, const Setup *local,
                            Arena *arena) {
    Body body = body_of_clump(local, written->clump, vector_value(written->position, local));
    Vec3 offset = vector_value(written->centre_of_mass, local);
    Vec3 k = vector_value(written->inertia, local);
    if (layout_spreads_mass(written) && setup_is_ball(local))
        body_spread_mass(&body, offset, written->has_inertia ? &k : NULL, arena);
    if (written->orientation.kind != ORIENTATION_NONE) {
        Rotation by = orientation_of(written, index, local);
        body_launch(&body, local, VEC3_UP, local->radius); /* which lays a rod on its side */
        body_turn(&body, by, arena);
        offset = rotate(&by, offset);
    }
    if (body.solid.clump)
        body.position = vec_add(body.position, offset);
    return body;
}

static void add_body(const Layout *layout, int index, const Setup *setup, Stage *stage) {
    const BodyLayout *written = &layout->bodies[index];
    Setup local = layout_body_setup(layout, index, setup);
    Vec3 velocity = vector_value(written->velocity, &local);
    if (written->has_velocity && hypot(velocity.x, velocity.y) > 0)
        local.heading = atan2(velocity.y, velocity.x) / radians(1);
    Body *body = stage_add_body(stage, body_as_written(written, index, &local, stage->arena));
    body->name = written->name;
    body->drive = drive_create(written->force, written->torque, 1, &local, stage->arena);
    body->substance = written->substance;
    Seat seat = written->is_on_ground ? body_seat(body, stage) : (Seat){body->position.z, VEC3_UP};
    body->position.z = seat.centre_height - skin_depth(stage->bodies[0].solid.radius);
    body_launch(body, &local, seat.normal, body_extent(body, vec_scale(seat.normal, -1)));
    if (written->has_velocity)
        body->velocity = velocity;
    if (written->has_velocity || written->has_angular_velocity)
        body->angular_velocity = vector_value(written->angular_velocity, &local);
    if (body->solid.clump && written->is_on_ground && !written->has_velocity)
        body_follow_surface(body, seat.normal);
    if (index == 0) {
        stage->origin = body->position;
        stage->heading = level_heading(&local);
    }
}

/* Of the last obstacle. It stops at the limit, so that a world that is refused can be built. */
static void add_copies(const ObstacleLayout *written, const Setup *setup, Stage *stage) {
    int first = stage->obstacle_count - 1;
    for (int i = 0; i < written->row_count; i++) {
        int length = stage->obstacle_count - first;
        int end = length * (int)amount_value(written->rows[i].count, setup);
        Vec3 step = vector_value(written->rows[i].step, setup);
        for (int k = length; k < end && stage->obstacle_count < MOST_PLACED_OBSTACLES; k++) {
            int steps = k / length;
            Obstacle copy = stage->obstacles[first + k % length];
            copy.position = vec_add_scaled(copy.position, step, steps);
            stage_add_obstacle(stage, copy);
        }
    }
}

void layout_build(const Layout *layout, const Setup *setup, Stage *stage) {
    for (int i = 0; i < layout->obstacle_count; i++)
        if (layout_has_obstacle(&layout->obstacles[i], setup)) {
            stage_add_obstacle(stage, layout_obstacle(&layout->obstacles[i], setup, stage->arena))
                ->gauge = layout_gauge(layout, layout->obstacles[i].name);
            add_copies(&layout->obstacles[i], setup, stage);
        }
    for (int i = 0; i < layout->body_count; i++)
        add_body(layout, i, setup, stage);
    for (int i = 0; i < layout->region_count; i++)
        stage_add_region(stage, volume_value(&layout->regions[i].volume, setup),
                         layout->regions[i].removes);
    GrainGroup groups[MOST_GROUPS];
    for (int i = 0; i < layout->group_count; i++) {
        groups[i] = layout_group(&layout->groups[i], setup);
        if (!groups[i].clump)
            groups[i].clump = clump_of_row(stage->arena, groups[i].setup.aspect_ratio);
    }
    stage->group_count = layout->group_count;
    if (layout->group_count > 0)
        grains_add(stage, setup, groups, layout->group_count);
    if (layout->measures[MEASURE_RAMP]) {
        stage->run_up_count = 1;
        stage->origin = VEC3_ZERO;
    }
    stage->has_target = stage->stops_together = layout->measures[MEASURE_COLLISION];
}

bool layout_names(const Layout *layout, ParameterId id) {
    for (const FormulaUse *use = layout->uses; use && use < layout->uses + layout->use_count; use++)
        if (amount_names(use->amount, id) && !(use->body && local_value(&use->body->values, id)))
            return true;
    return false;
}

bool formula_use_check(FormulaUse use, const Layout *layout, const Setup *setup, Error *error) {
    if (use.obstacle && !layout_has_obstacle(use.obstacle, setup))
        return true;
    Setup own =
        use.body ? layout_body_setup(layout, (int)(use.body - layout->bodies), setup) : *setup;
    return amount_check(use.amount, own.values, error);
}

int layout_gauge(const Layout *layout, const char *name) {
    return name ? names_find(NAMES_OF(layout->gauge_names, layout->gauge_count), name) : NO_GAUGE;
}

bool layout_has_slider(const Layout *layout) {
    for (int i = 0; i < layout->obstacle_count; i++)
        if (layout->obstacles[i].slider.is_given)
            return true;
    return false;
}

bool layout_gauge_slides(const Layout *layout, int gauge) {
    for (int i = 0; i < layout->obstacle_count; i++)
        if (layout->obstacles[i].slider.is_given &&
            layout_gauge(layout, layout->obstacles[i].name) == gauge)
            return true;
    return false;
}

const char *layout_portion_name(const Layout *layout, int portion, Arena *arena) {
    const char *region = layout->regions[portion / layout->group_count].name;
    const char *group = layout->groups[portion % layout->group_count].name;
    return group ? arena_format(arena, "%s_%s", region, group) : NULL;
}

bool layout_turns_at_random(const Layout *layout) {
    for (int i = 0; i < layout->body_count; i++)
        if (layout->bodies[i].orientation.kind == ORIENTATION_RANDOM)
            return true;
    return false;
}

bool layout_pours(const Layout *layout) {
    for (int i = 0; i < layout->group_count; i++)
        if (!amount_is_zero(layout->groups[i].rate))
            return true;
    return false;
}

bool layout_waits_for_settling(const Layout *layout) {
    for (int i = 0; i < layout->obstacle_count; i++)
        if (layout->obstacles[i].starts.cue.kind == CUE_SETTLED ||
            layout->obstacles[i].stops.cue.kind == CUE_SETTLED ||
            layout->obstacles[i].vanishes.cue.kind == CUE_SETTLED)
            return true;
    return false;
}

static void add_sources(const ParameterId *sources, ParameterId **list, int *count, Arena *arena) {
    for (; *sources != NO_PARAMETER; sources++)
        (void)ARENA_PUSH(arena, *list, *count, *sources);
}

const ParameterId *layout_grain_sources(const Layout *layout, bool with_sizes, Arena *arena) {
    ParameterId *list = NULL;
    int count = 0;
    for (int i = 0; i < layout->group_count; i++) {
        const GroupLayout *group = &layout->groups[i];
        const ParameterId ids[] = {PARAMETER_count, PARAMETER_radius};
        for (int k = 0; k < (with_sizes && group->sieve_count == 0 ? 2 : 1); k++) {
            const Amount *own = local_value(&group->values, ids[k]);
            add_sources(own ? amount_sources(*own) : PARAMETER_LIST(ids[k]), &list, &count, arena);
        }
        for (int k = 0; with_sizes && k < 2 * group->sieve_count; k++)
            add_sources(amount_sources(group->sieves[k]), &list, &count, arena);
    }
    for (int i = 0; with_sizes && i < layout->substance_count + layout->pair_count; i++)
        if (own_restitution(layout, i))
            add_sources(amount_sources(*own_restitution(layout, i)), &list, &count, arena);
    (void)ARENA_PUSH(arena, list, count, NO_PARAMETER);
    return list;
}
