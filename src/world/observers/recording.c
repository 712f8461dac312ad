#include "world/observers/recording.h"

#include "world/grains/bed.h"
#include "world/observers/forces.h"
#include "world/observers/mixing.h"
#include "world/observers/pressure.h"
#include "world/orientation.h"

DEFINE_NAMES(recording_group, "trajectory", "grains", "frames", "layers", "pressure", "contacts",
             "clumps")

static const ResultColumn OF_BODY[] = {
    {.name = "x", LENGTH, "x"},
    {.name = "y", LENGTH, "y"},
    {.name = "z", LENGTH, "z"},
    {.name = "linear_speed", SPEED, "speed"},
    {.name = "angular_speed", ANGULAR_SPEED, "angular speed"},
};
static const ResultColumn OF_REGION[] = {
    {.name = "count", DIMENSIONLESS, "count"},
    {.name = "mass", MASS, "mass"},
};
static const ResultColumn OF_GRAIN[] = {
    {.name = "x", LENGTH, "x"},
    {.name = "y", LENGTH, "y"},
    {.name = "z", LENGTH, "z"},
    {.name = "radius", LENGTH, "radius of the grain"},
    {.name = "vx", SPEED, "velocity along x"},
    {.name = "vy", SPEED, "velocity along y"},
    {.name = "vz", SPEED, "velocity along z"},
};
static const ResultColumn OF_LAYER[] = {
    {.name = "depth", LENGTH, "depth"},
    {.name = "axis_distance", LENGTH, "distance from the axis"},
    {.name = "downhill_speed", SPEED, "downhill speed"},
};
static const ResultColumn OF_PATCH[] = {
    {.name = "x", LENGTH, "x"},
    {.name = "y", LENGTH, "y"},
    {.name = "z", LENGTH, "height"},
    {.name = "normal_x", DIMENSIONLESS, "normal along x"},
    {.name = "normal_y", DIMENSIONLESS, "normal along y"},
    {.name = "normal_z", DIMENSIONLESS, "normal along z"},
    {.name = "area", AREA, "area"},
    {.name = "normal_stress", PRESSURE, "normal stress"},
    {.name = "shear_stress", PRESSURE, "shear stress"},
    {.name = "shear_x", PRESSURE, "shear stress along x"},
    {.name = "shear_y", PRESSURE, "shear stress along y"},
    {.name = "shear_z", PRESSURE, "shear stress along z"},
    {.name = "force_x", FORCE, "force along x"},
    {.name = "force_y", FORCE, "force along y"},
    {.name = "force_z", FORCE, "force along z"},
    {.name = "obstacle", DIMENSIONLESS, "number of the obstacle"},
};
static const ResultColumn OF_CONTACT[] = {
    {.name = "first_body", DIMENSIONLESS, "number of the first body"},
    {.name = "second_body", DIMENSIONLESS, "number of the second body"},
    {.name = "first_grain", DIMENSIONLESS, "number of the first grain"},
    {.name = "second_grain", DIMENSIONLESS, "number of the second grain"},
    {.name = "obstacle", DIMENSIONLESS, "number of the obstacle"},
    {.name = "x", LENGTH, "x"},
    {.name = "y", LENGTH, "y"},
    {.name = "z", LENGTH, "z"},
    {.name = "normal_x", DIMENSIONLESS, "normal along x"},
    {.name = "normal_y", DIMENSIONLESS, "normal along y"},
    {.name = "normal_z", DIMENSIONLESS, "normal along z"},
    {.name = "overlap", LENGTH, "overlap"},
    {.name = "normal_force", FORCE, "normal force"},
    {.name = "force_x", FORCE, "force along x"},
    {.name = "force_y", FORCE, "force along y"},
    {.name = "force_z", FORCE, "force along z"},
};

static const ResultColumn OF_ORIENTATION[] = {
    {.name = "qw", DIMENSIONLESS, "quaternion, real part"},
    {.name = "qx", DIMENSIONLESS, "quaternion along x"},
    {.name = "qy", DIMENSIONLESS, "quaternion along y"},
    {.name = "qz", DIMENSIONLESS, "quaternion along z"},
};
static const ResultColumn OF_SPHERE[] = {
    {.name = "x", DIMENSIONLESS, "x from the centre of mass, in radii"},
    {.name = "y", DIMENSIONLESS, "y from the centre of mass, in radii"},
    {.name = "z", DIMENSIONLESS, "z from the centre of mass, in radii"},
    {.name = "r", DIMENSIONLESS, "radius of the sphere, in radii"},
    {.name = "group", DIMENSIONLESS, "number of the group"},
    {.name = "body", DIMENSIONLESS, "number of the body"},
    {.name = "body_radius", LENGTH, "radius of the body"},
};

/* Where groups inherit the axes of the root, as in xarray's trees, an axis `radius` hides the
 * field. */
static const ResultColumn GRAIN_RADIUS = {.name = "grain_radius", LENGTH, "radius of the grain"};

static const ResultColumn GRAIN_GROUP = {.name = "group", DIMENSIONLESS, "number of the group"};

enum { FIELDS_AT_REST = 4 };

ResultColumns recording_fields(RecordingKind kind, const Layout *layout, Arena *arena) {
    ResultColumns fields = {0};
    if (kind == RECORD_LAYERS)
        columns_add(arena, &fields, OF_LAYER, COUNT_OF(OF_LAYER), NULL);
    if (kind == RECORD_PRESSURE)
        columns_add(arena, &fields, OF_PATCH, COUNT_OF(OF_PATCH), NULL);
    if (kind == RECORD_CONTACTS)
        columns_add(arena, &fields, OF_CONTACT, COUNT_OF(OF_CONTACT), NULL);
    if (kind == RECORD_CLUMPS)
        columns_add(arena, &fields, OF_SPHERE, COUNT_OF(OF_SPHERE), NULL);
    if (kind == RECORD_GRAINS || kind == RECORD_FRAMES) {
        columns_add(arena, &fields, OF_GRAIN,
                    kind == RECORD_GRAINS ? FIELDS_AT_REST : COUNT_OF(OF_GRAIN), NULL);
        columns_add(arena, &fields, &GRAIN_RADIUS, 1, NULL);
        columns_add(arena, &fields, &GRAIN_GROUP, 1, NULL);
    }
    if (kind != RECORD_TRAJECTORY)
        return fields;
    columns_add(arena, &fields, OF_BODY, COUNT_OF(OF_BODY), NULL);
    for (int i = 0; layout && i < layout->body_count; i++)
        if (layout->bodies[i].name)
            columns_add(arena, &fields, OF_BODY, COUNT_OF(OF_BODY), layout->bodies[i].name);
    for (int i = 0; layout && i < layout->region_count; i++)
        columns_add(arena, &fields, OF_REGION, COUNT_OF(OF_REGION), layout->regions[i].name);
    for (int i = 0; layout && i < layout_portion_count(layout); i++) {
        const char *name = layout_portion_name(layout, i, arena);
        if (name)
            columns_add(arena, &fields, OF_REGION, COUNT_OF(OF_REGION), name);
    }
    if (layout && layout->measures[MEASURE_MIXING])
        columns_add(arena, &fields, OBSERVER_MIXING.columns, OBSERVER_MIXING.column_count, NULL);
    for (int i = 0; layout && i < layout->gauge_count; i++)
        columns_add(arena, &fields, LOAD_COLUMNS, LOAD_FIELD_COUNT, layout->gauge_names[i]);
    for (int i = 0; layout && i < layout->gauge_count; i++)
        if (layout_gauge_slides(layout, i))
            columns_add(arena, &fields, OBSERVER_SLIDE.columns, 1, layout->gauge_names[i]);
    return fields;
}

static bool path_has_orientation(const Layout *layout, int body) {
    return body < layout->body_count && recorded_sphere_count(&layout->bodies[body]) > 0;
}

void recording_add_orientations(RecordingKind kind, const Layout *layout, Arena *arena,
                                ResultColumns *fields) {
    if (kind != RECORD_TRAJECTORY || path_has_orientation(layout, 0))
        columns_add(arena, fields, OF_ORIENTATION, COUNT_OF(OF_ORIENTATION), NULL);
    for (int i = 0; kind == RECORD_TRAJECTORY && i < layout->body_count; i++)
        if (layout->bodies[i].name && path_has_orientation(layout, i))
            columns_add(arena, fields, OF_ORIENTATION, COUNT_OF(OF_ORIENTATION),
                        layout->bodies[i].name);
}

static void choose_bodies(Sampler *sampler, const World *world) {
    const Stage *stage = world->stage;
    Arena *arena = stage->arena;
    bool is_path = sampler->kind == RECORD_TRAJECTORY;
    if (is_path)
        (void)ARENA_PUSH(arena, sampler->bodies, sampler->body_count, 0);
    for (int i = 0; i < stage->body_count; i++)
        if (is_path ? stage->bodies[i].name != NULL : i >= stage_first_grain(stage))
            (void)ARENA_PUSH(arena, sampler->bodies, sampler->body_count, i);
    size_t count = (size_t)sampler->body_count;
    sampler->earlier = ARENA_NEW(arena, BodyState, count);
    sampler->later = ARENA_NEW(arena, BodyState, count);
    bool has_turns = world->state.orientations;
    for (int i = 0; is_path && i < sampler->body_count; i++)
        has_turns |= path_has_orientation(sampler->layout, sampler->bodies[i]);
    if (has_turns) {
        sampler->earlier_turns = arena_allocate(arena, count, sizeof(double[4]));
        sampler->later_turns = arena_allocate(arena, count, sizeof(double[4]));
    }
    size_t gauges = (size_t)stage->gauge_count;
    sampler->earlier_loads = ARENA_NEW(arena, Load, gauges);
    sampler->later_loads = ARENA_NEW(arena, Load, gauges);
    sampler->last_loads = ARENA_NEW(arena, Load, gauges);
    sampler->earlier_travels = ARENA_NEW(arena, double, gauges);
    sampler->later_travels = ARENA_NEW(arena, double, gauges);
    size_t width = (size_t)recording_fields(sampler->kind, sampler->layout, arena).count;
    sampler->row = is_path ? ARENA_NEW(arena, double, width + 4 * count) : NULL;
}

static Vec3 between(Vec3 earlier, Vec3 later, double share) {
    return share >= 1 ? later : vec_add_scaled(earlier, vec_sub(later, earlier), share);
}

/* The means since the last row. The first has none. */
static void put_loads(Sampler *sampler, const Stage *stage, double share, double *cell) {
    for (int gauge = 0; gauge < stage->gauge_count; gauge++)
        for (int i = 0; i < LOAD_FIELD_COUNT; i++) {
            double earlier = sampler->earlier_loads[gauge].fields[i],
                   *last = &sampler->last_loads[gauge].fields[i];
            double sum = earlier + share * (sampler->later_loads[gauge].fields[i] - earlier);
            *cell++ = sampler->count > 0 && stage->gauge_obstacles[gauge] >= 0
                          ? (sum - *last) / sampler->every
                          : NAN;
            *last = sum;
        }
}

static void give_path(Sampler *sampler, const World *world, double share) {
    double *cell = sampler->row;
    for (int i = 0; i < sampler->body_count; i++) {
        const BodyState *earlier = &sampler->earlier[i], *later = &sampler->later[i];
        Vec3 position = between(earlier->position, later->position, share);
        *cell++ = position.x;
        *cell++ = position.y;
        *cell++ = position.z;
        *cell++ = vec_length(between(earlier->velocity, later->velocity, share));
        *cell++ = vec_length(between(earlier->angular_velocity, later->angular_velocity, share));
    }
    for (int i = 0; i < world->stage->region_count; i++) {
        Holding held = region_holding(&world->stage->regions[i], world->stage, &world->state);
        *cell++ = held.count;
        *cell++ = held.mass;
    }
    const Layout *layout = sampler->layout;
    for (int i = 0; i < layout_portion_count(layout); i++)
        if (layout->groups[i % layout->group_count].name) {
            Holding held = portion_holding(i, world->stage, &world->state);
            *cell++ = held.count;
            *cell++ = held.mass;
        }
    if (layout->measures[MEASURE_MIXING])
        *cell++ = mixing_index(world->stage, &world->state);
    put_loads(sampler, world->stage, share, cell);
    cell += (size_t)layout->gauge_count * LOAD_FIELD_COUNT;
    for (int i = 0; i < layout->gauge_count; i++)
        if (layout_gauge_slides(layout, i))
            *cell++ = sampler->earlier_travels[i] +
                      share * (sampler->later_travels[i] - sampler->earlier_travels[i]);
    for (int i = 0; i < sampler->body_count; i++)
        if (path_has_orientation(layout, sampler->bodies[i])) {
            orientation_between(sampler->earlier_turns[i], sampler->later_turns[i], share, cell);
            cell += 4;
        }
    sampler->take_row(sampler->context, sampler->row);
}

/* A grain keeps its row, its radius and its group while it is out of the world. */
static void give_frame(Sampler *sampler, const World *world, double share) {
    static const Vec3 NOWHERE = {NAN, NAN, NAN};
    for (int i = 0; i < sampler->width; i++) {
        Vec3 position = NOWHERE, velocity = NOWHERE;
        double radius = NAN, group = NAN, turn[] = {NAN, NAN, NAN, NAN};
        if (i < sampler->body_count) {
            const BodyState *earlier = &sampler->earlier[i], *later = &sampler->later[i];
            radius = world->stage->bodies[sampler->bodies[i]].solid.radius;
            group = world->stage->bodies[sampler->bodies[i]].group;
            if (!later->removed_by && (share >= 1 || !earlier->removed_by)) {
                position = between(earlier->position, later->position, share);
                velocity = between(earlier->velocity, later->velocity, share);
                if (sampler->later_turns)
                    orientation_between(sampler->earlier_turns[i], sampler->later_turns[i], share,
                                        turn);
            }
        }
        sampler->take_row(sampler->context,
                          (double[]){VEC3_XYZ(position), radius, VEC3_XYZ(velocity), radius, group,
                                     turn[0], turn[1], turn[2], turn[3]});
    }
}

void sampler_see(Sampler *sampler, const World *world) {
    if (sampler->kind == RECORD_PRESSURE) {
        if (!sampler->pressure)
            sampler->pressure = pressure_begin(world->stage, sampler->gauge);
        pressure_see(sampler->pressure, world);
    }
    if (sampler->every == 0)
        return;
    if (sampler->body_count == 0)
        choose_bodies(sampler, world);
    BodyState *spare = sampler->earlier;
    sampler->earlier = sampler->later;
    sampler->earlier_time = sampler->later_time;
    sampler->later = spare;
    sampler->later_time = world->state.time;
    for (int i = 0; i < sampler->body_count; i++)
        spare[i] = world->state.bodies[sampler->bodies[i]];
    for (int i = 0; sampler->later_turns && i < sampler->body_count; i++) {
        memcpy(sampler->earlier_turns[i], sampler->later_turns[i], sizeof(double[4]));
        orientation_of_body(world->stage, &world->state, sampler->bodies[i],
                            sampler->later_turns[i]);
    }
    for (int i = 0; i < world->stage->gauge_count; i++) {
        sampler->earlier_loads[i] = sampler->later_loads[i];
        sampler->later_loads[i] = world->state.loads[i];
        sampler->earlier_travels[i] = sampler->later_travels[i];
        sampler->later_travels[i] = state_travel(world->stage, &world->state, i);
    }
    for (; sampler->count < sampler->most; sampler->count++) {
        double time = (double)sampler->count * sampler->every;
        if (time > sampler->later_time * (1 + 1e-14))
            return;
        double share =
            time >= sampler->later_time * (1 - 1e-14)
                ? 1
                : (time - sampler->earlier_time) / (sampler->later_time - sampler->earlier_time);
        (sampler->kind == RECORD_FRAMES ? give_frame : give_path)(sampler, world, share);
    }
}

void sampler_see_forces(Sampler *sampler, const World *world, double dt) {
    if (sampler->kind == RECORD_PRESSURE)
        pressure_see_forces(sampler->pressure, world, dt);
    else if (sampler->kind == RECORD_CONTACTS)
        contact_list_see_forces(&sampler->contacts, world->stage, &world->state);
}

/* In the file's list, of which a world may lack some. */
static double obstacle_number(const Sampler *sampler, const Stage *stage, int on_stage) {
    const ObstacleLayout *written = stage->obstacles[on_stage].written;
    return written ? (double)(written - sampler->layout->obstacles) : on_stage;
}

static void give_patches(Sampler *sampler, const World *world) {
    const Stage *stage = world->stage;
    PressureMap map = pressure_map(sampler->pressure, world, NULL, stage->arena);
    for (int i = 0; i < map.tiling.patch_count; i++) {
        const SurfacePatch *patch = &map.tiling.patches[i];
        const Obstacle *obstacle = &stage->obstacles[patch->obstacle];
        const Stress *stress = &map.stresses[i];
        Vec3 centre = obstacle_from_own(obstacle, patch->centre);
        Vec3 normal = rotate(&obstacle->rotation, patch->normal);
        Vec3 shear = rotate(&obstacle->rotation, stress->shear);
        sampler->take_row(sampler->context,
                          (double[]){VEC3_XYZ(centre), VEC3_XYZ(normal), patch->area,
                                     stress->normal, vec_length(shear), VEC3_XYZ(shear),
                                     VEC3_XYZ(stress->force),
                                     obstacle_number(sampler, stage, patch->obstacle)});
    }
}

static double grain_number(const Stage *stage, double body) {
    return body >= stage_first_grain(stage) ? body - stage_first_grain(stage) : NAN;
}

static void give_contacts(Sampler *sampler, const World *world) {
    const Stage *stage = world->stage;
    contact_list_finish(&sampler->contacts, stage, &world->state);
    for (int i = 0; i < sampler->contacts.count; i++) {
        const Contact *each = &sampler->contacts.items[i];
        double first = stage->shapes[each->shape].body, second = NAN, obstacle = NAN;
        if (each->is_with_obstacle)
            obstacle = obstacle_number(sampler, stage, each->other);
        else
            second = stage->shapes[each->other].body;
        sampler->take_row(sampler->context,
                          (double[]){first, second, grain_number(stage, first),
                                     grain_number(stage, second), obstacle, VEC3_XYZ(each->point),
                                     VEC3_XYZ(each->normal), -each->gap,
                                     vec_dot(each->force, each->normal), VEC3_XYZ(each->force)});
    }
}

static void give_spheres(Sampler *sampler, const Clump *clump, double group, double body,
                         double radius) {
    for (int i = 0; clump && i < clump->count; i++) {
        Sphere sphere = clump_given_sphere(clump, i);
        sampler->take_row(sampler->context,
                          (double[]){VEC3_XYZ(sphere.centre), sphere.radius, group, body, radius});
    }
}

static void give_clumps(Sampler *sampler, const Stage *stage) {
    for (int i = 0; i < stage_first_grain(stage); i++)
        give_spheres(sampler, stage->bodies[i].solid.clump, NAN, i, stage->bodies[i].solid.radius);
    for (int i = 0; i < sampler->layout->group_count; i++)
        give_spheres(sampler, stage_group_clump(stage, i), i, NAN, NAN);
}

void sampler_see_end(Sampler *sampler, const World *world) {
    const Stage *stage = world->stage;
    if (sampler->kind == RECORD_GRAINS) {
        for (int i = stage_first_grain(stage); i < stage->body_count; i++) {
            const BodyState *grain = &world->state.bodies[i];
            double radius = stage->bodies[i].solid.radius, group = stage->bodies[i].group, turn[4];
            orientation_of_body(stage, &world->state, i, turn);
            if (!grain->removed_by)
                sampler->take_row(sampler->context,
                                  (double[]){VEC3_XYZ(grain->position), radius, radius, group,
                                             turn[0], turn[1], turn[2], turn[3]});
            else if (!sampler->packs_grains)
                sampler->take_row(sampler->context, (double[]){NAN, NAN, NAN, NAN, radius, group,
                                                               NAN, NAN, NAN, NAN});
        }
    } else if (sampler->kind == RECORD_LAYERS) {
        BedSurvey survey;
        bed_survey(world->bed, &survey);
        for (const Layer *each = survey.layers; each < survey.layers + survey.layer_count; each++)
            sampler->take_row(sampler->context,
                              (double[]){each->depth, each->axis_distance, each->downhill_speed});
    } else if (sampler->kind == RECORD_PRESSURE) {
        give_patches(sampler, world);
    } else if (sampler->kind == RECORD_CONTACTS) {
        give_contacts(sampler, world);
    } else if (sampler->kind == RECORD_CLUMPS) {
        give_clumps(sampler, stage);
    }
}
