#include "study/paraview.h"

#include "base/files.h"
#include "store/outputs.h"
#include "store/vtk.h"
#include "study/between_steps.h"
#include "study/shapes.h"
#include "world/geometry/quaternion.h"
#include "world/observers/pressure.h"
#include "world/orientation.h"
#include "world/world.h"

#include <unistd.h>

static DEFINE_NAMES(part_name, "grains", "obstacles")

enum { GRAINS, OBSTACLES, PART_COUNT };

/* In sizes of the scene: how far beyond it a plane is drawn. */
static const double SURROUNDINGS = 0.25;

/* A triangle of an obstacle, as that was placed. Its stresses are NaN unless they are recorded. */
typedef struct {
    int obstacle;
    double normal_stress;
    Vec3 shear, corners[3];
} Face;

typedef struct {
    const Preview *preview;
    const Filming *filming;
    Arena *arena;
    const char *folder, *subfolder; /* of the collection; and of the frames, within that */
    VtkCollection collection;
    int gauge; /* whose pressure is recorded */
    PressureTally *tally;
    PressureMap pressure;
    int face_count;
    Face *faces;
    Pose *poses; /* of the obstacles, in the last frame */
    int frame_count;
    size_t due_count;
    double last_time;       /* of a frame */
    int frame_of_obstacles; /* the last in which they changed, whose file serves until the next */
    bool failed;
    Error *error;
} Exporter;

static const char *file_of(const Exporter *exporter, int part, int frame) {
    return arena_format(exporter->arena, "%s/%s_%04d.vtp", exporter->subfolder, part_name(part),
                        frame);
}

static const char *path_of(const Exporter *exporter, int part, int frame) {
    return arena_format(exporter->arena, "%s/%s", exporter->folder, file_of(exporter, part, frame));
}

static void put_vector(double *cell, Vec3 vector) {
    cell[0] = vector.x, cell[1] = vector.y, cell[2] = vector.z;
}

/* A point for each body, or for each sphere of a clump. */
static bool write_bodies(const Exporter *exporter, const World *world, Arena *arena) {
    const Stage *stage = world->stage;
    size_t room = (size_t)stage->body_count + (size_t)stage->shape_count, count = 0;
    double *places = ARENA_NEW(arena, double, 3 * room), *radii = ARENA_NEW(arena, double, room);
    double *velocities = ARENA_NEW(arena, double, 3 * room),
           *numbers = ARENA_NEW(arena, double, room);
    double *turnings = ARENA_NEW(arena, double, 3 * room), *groups = ARENA_NEW(arena, double, room);
    double *orientations = ARENA_NEW(arena, double, 4 * room);
    FOR_EACH(i, world->state.present_bodies) {
        const BodyState *body = &world->state.bodies[i];
        const Solid *solid = &stage->bodies[i].solid;
        for (int k = 0; k < (solid->clump ? solid->clump->count : 1); k++) {
            Sphere sphere = {VEC3_ZERO, 1};
            orientation_of_body(stage, &world->state, i, orientations + 4 * count);
            if (solid->clump) {
                Rotation turn = rotation_of_quaternion(world->state.orientations[i]);
                sphere = solid->clump->spheres[k];
                sphere.centre = rotate(&turn, sphere.centre);
            }
            put_vector(places + 3 * count,
                       vec_add_scaled(body->position, sphere.centre, solid->radius));
            put_vector(velocities + 3 * count, body->velocity);
            put_vector(turnings + 3 * count, body->angular_velocity);
            radii[count] = sphere.radius * solid->radius;
            groups[count] = i < stage_first_grain(stage) ? -1 : stage->bodies[i].group;
            numbers[count++] = i;
        }
    }
    const VtkArray arrays[] = {
        {"radius", 1, radii}, {"velocity", 3, velocities}, {"angular_velocity", 3, turnings},
        {"id", 1, numbers},   {"group", 1, groups},        {"orientation", 4, orientations}};
    int array_count = COUNT_OF(arrays) - !world->state.orientations;
    return vtk_write_piece(
        path_of(exporter, GRAINS, exporter->frame_count),
        &(VtkPiece){(int64_t)count, places, false, array_count, .arrays = arrays}, exporter->error);
}

static Bounds window_of(const Exporter *exporter, const Stage *stage) {
    Bounds start = bounds_joined(starting_bounds(stage), exporter->preview->visited),
           window = start;
    for (int i = 0; i < stage->obstacle_count; i++)
        window = bounds_joined(window, finite_part(&stage->obstacles[i], start));
    return bounds_grown(window, SURROUNDINGS * bounds_longest_side(window));
}

/* ---- Stresses. They are means over the world's life, so it is run through once before. */

static bool gauge_step(void *context, const World *world) {
    Exporter *exporter = context;
    if (!exporter->tally)
        exporter->tally = pressure_begin(world->stage, exporter->gauge);
    pressure_see(exporter->tally, world);
    return true;
}

static void gauge_forces(void *context, const World *world, double dt) {
    pressure_see_forces(((Exporter *)context)->tally, world, dt);
}

static void gauge_end(void *context, const World *world) {
    Exporter *exporter = context;
    Bounds window = window_of(exporter, world->stage);
    exporter->pressure = pressure_map(exporter->tally, world, &window, exporter->arena);
}

/* One triangle stands for both sides of a thin wall, and shows the one that is pressed more. */
static Stress stress_on(const PressureMap *map, const Tile *tile) {
    Stress shown = {0};
    for (int side = 0; side < 2; side++)
        if (tile->patches[side] >= 0 &&
            !(map->stresses[tile->patches[side]].normal <= shown.normal))
            shown = map->stresses[tile->patches[side]];
    return shown;
}

/* ---- Obstacles */

static void add_face(Exporter *exporter, Face face) {
    (void)ARENA_PUSH(exporter->arena, exporter->faces, exporter->face_count, face);
}

static void add_tiles(Exporter *exporter, const Obstacle *obstacle, int number) {
    const Tiling *tiling = &exporter->pressure.tiling;
    for (int i = 0; i < tiling->tile_count; i++) {
        const Tile *tile = &tiling->tiles[i];
        if (tile->obstacle != number)
            continue;
        Stress stress = stress_on(&exporter->pressure, tile);
        Face face = {number, stress.normal, .shear = rotate(&obstacle->rotation, stress.shear)};
        for (int k = 0; k < 3; k++)
            face.corners[k] = obstacle_from_own(obstacle, tile->corners[k]);
        add_face(exporter, face);
    }
}

static void draw_obstacles(Exporter *exporter, const Stage *stage) {
    Bounds window = window_of(exporter, stage);
    for (int i = 0; i < stage->obstacle_count; i++) {
        const Obstacle *obstacle = &stage->obstacles[i];
        if (exporter->pressure.stresses && obstacle->gauge == exporter->gauge) {
            add_tiles(exporter, obstacle, i);
            continue;
        }
        Facets facets = {.arena = exporter->arena, .window = window};
        obstacle->kind->draw(obstacle, &facets);
        for (int k = 0; k < 3 * facets.count; k += 3)
            add_face(exporter,
                     (Face){i,
                            NAN,
                            {NAN, NAN, NAN},
                            {facets.vertices[k], facets.vertices[k + 1], facets.vertices[k + 2]}});
    }
}

static bool write_obstacles(const Exporter *exporter, const World *world, int frame, Arena *arena) {
    size_t room = (size_t)exporter->face_count + 1, count = 0;
    double *corners = ARENA_NEW(arena, double, 9 * room);
    double *numbers = ARENA_NEW(arena, double, 3 * room);
    double *normal_stresses = ARENA_NEW(arena, double, room);
    double *shear_stresses = ARENA_NEW(arena, double, room);
    double *shears = ARENA_NEW(arena, double, 3 * room);
    for (int i = 0; i < exporter->face_count; i++) {
        const Face *face = &exporter->faces[i];
        const Pose *pose = &world->state.poses[face->obstacle];
        if (pose->is_gone)
            continue;
        for (size_t k = 0; k < 3; k++) {
            put_vector(
                corners + 3 * (3 * count + k),
                pose_carry(&world->stage->obstacles[face->obstacle], pose, face->corners[k]));
            numbers[3 * count + k] = face->obstacle;
        }
        put_vector(shears + 3 * count, rotate(&pose->rotation, face->shear));
        shear_stresses[count] = vec_length(face->shear);
        normal_stresses[count++] = face->normal_stress;
    }
    const VtkArray stresses[] = {{"normal_stress", 1, normal_stresses},
                                 {"shear_stress", 1, shear_stresses},
                                 {"shear", 3, shears}};
    VtkPiece piece = {3 * (int64_t)count,
                      corners,
                      true,
                      1,
                      &(VtkArray){"obstacle", 1, numbers},
                      exporter->pressure.stresses ? COUNT_OF(stresses) : 0,
                      stresses};
    return vtk_write_piece(path_of(exporter, OBSTACLES, frame), &piece, exporter->error);
}

static bool obstacles_have_changed(Exporter *exporter, const World *world) {
    bool has_changed = !exporter->poses;
    if (has_changed) {
        draw_obstacles(exporter, world->stage);
        exporter->poses =
            ARENA_NEW(exporter->arena, Pose, (size_t)world->stage->obstacle_count + 1);
    }
    for (int i = 0; i < world->stage->obstacle_count; i++) {
        const Pose *pose = &world->state.poses[i];
        const Pose *last = &exporter->poses[i];
        has_changed |= pose->is_gone != last->is_gone ||
                       (pose->is_moving && !world->stage->obstacles[i].stays) ||
                       vec_square(vec_sub(pose->position, last->position)) +
                               vec_square(vec_sub(pose->rotation.x, last->rotation.x)) +
                               vec_square(vec_sub(pose->rotation.y, last->rotation.y)) >
                           0;
        exporter->poses[i] = *pose;
    }
    return has_changed;
}

/* ---- Frames */

/* Even steps that are longer than the time between frames are each shown once. */
static void add_frame(Exporter *exporter, const World *stepped, double time) {
    Arena scratch = {0};
    const World shown = world_as_at(stepped, time, &scratch), *world = &shown;
    if (exporter->failed ||
        (exporter->frame_count > 0 && world->state.time <= exporter->last_time * (1 + 1e-9))) {
        arena_free(&scratch);
        return;
    }
    exporter->last_time = world->state.time;
    int frame = exporter->frame_count;
    if (obstacles_have_changed(exporter, world))
        exporter->frame_of_obstacles = frame;
    exporter->failed = !write_bodies(exporter, world, &scratch) ||
                       (exporter->frame_of_obstacles == frame &&
                        !write_obstacles(exporter, world, frame, &scratch));
    for (int part = 0; part < PART_COUNT; part++)
        (void)ARENA_PUSH(
            exporter->arena, exporter->collection.entries, exporter->collection.count,
            ((VtkEntry){
                world->state.time, part, part_name(part),
                file_of(exporter, part, part == GRAINS ? frame : exporter->frame_of_obstacles)}));
    exporter->frame_count++;
    arena_free(&scratch);
}

/* The end of the world is a frame too. */
static bool see(void *context, const World *world) {
    Exporter *exporter = context;
    const Filming *filming = exporter->filming;
    double time = world->state.time, due;
    for (; !isnan(due = filming_due_time(filming, exporter->due_count, time));
         exporter->due_count++)
        add_frame(exporter, world, due);
    if (time == exporter->preview->end_time && time <= filming->to)
        add_frame(exporter, world, time);
    return !exporter->failed && time < filming->to;
}

/* Frames of an earlier replay would be taken for a part of this one. */
static bool clear_folder(const Exporter *exporter, bool force, Error *error) {
    for (int removes = 0; removes < 2; removes++) {
        for (int file = 0; file < PART_COUNT * (MOST_PARAVIEW_FRAMES + 2); file++) {
            const char *path = path_of(exporter, file % PART_COUNT, file / PART_COUNT);
            if (removes)
                unlink(path);
            else if (!output_check(path, &OUTPUT_VTK, force, error))
                return false;
        }
    }
    return true;
}

bool paraview_write(const Experiment *experiment, const Preview *preview, const Filming *filming,
                    const char *path, bool force, Error *error) {
    Arena arena = {0};
    Exporter exporter = {.preview = preview,
                         .filming = filming,
                         .arena = &arena,
                         .folder = path_folder(&arena, path),
                         .subfolder = arena_format(&arena, "%s-frames", path_stem(&arena, path)),
                         .error = error};
    bool is_written = output_claim(path, &OUTPUT_VTK, force, error) &&
                      output_prepare(path_of(&exporter, GRAINS, 0), error) &&
                      clear_folder(&exporter, force, error);
    if (is_written) {
        Engine *engine = engine_create();
        const Recording *pressure = schema_recording(&experiment->schema, RECORD_PRESSURE);
        if (pressure) {
            exporter.gauge = layout_gauge(experiment->scene->layout, pressure->obstacle);
            world_run(engine, experiment->scene, &preview->setup,
                      &(StepHook){gauge_step, &exporter, gauge_end, .see_forces = gauge_forces},
                      NULL);
        }
        world_run(engine, experiment->scene, &preview->setup,
                  &(StepHook){.see = see, .context = &exporter}, NULL);
        engine_destroy(engine);
        is_written = !exporter.failed && vtk_write_collection(path, &exporter.collection, error);
    }
    arena_free(&arena);
    return is_written;
}
