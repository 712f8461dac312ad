#include "world/scene/scene.h"

#include "world/scene/materials.h"

#include "world/grains/grains.h"

#include <stdlib.h>

const Scene *scene_at(int index) {
    static const Scene *const scenes[] = {
#define SCENE(name) &SCENE_##name,
#include "world/scene/scenes.def"
        NULL};
    return scenes[index];
}

const char *scene_name(int index) {
    return scene_at(index) ? scene_at(index)->name : NULL;
}

static void add_instances(Scene *scene, const Observer *observer, Arena *arena) {
    const Layout *layout = scene->layout;
    int count = observer->subject == OF_EACH_NAMED_BODY      ? layout->body_count
                : observer->subject == OF_EACH_REGION        ? layout->region_count
                : observer->subject == OF_EACH_OBSTACLE_NAME ? layout->gauge_count
                : observer->subject == OF_EACH_SLIDER_NAME   ? layout->gauge_count
                : observer->subject == OF_EACH_PORTION       ? layout_portion_count(layout)
                                                             : 1;
    for (int i = 0; i < count; i++) {
        ObserverInstance instance = {observer, NULL, i};
        if (observer->subject == OF_EACH_NAMED_BODY)
            instance.name = layout->bodies[i].name;
        if (observer->subject == OF_EACH_REGION)
            instance.name = layout->regions[i].name;
        if (observer->subject == OF_EACH_OBSTACLE_NAME ||
            (observer->subject == OF_EACH_SLIDER_NAME && layout_gauge_slides(layout, i)))
            instance.name = layout->gauge_names[i];
        if (observer->subject == OF_EACH_PORTION)
            instance.name = layout_portion_name(layout, i, arena);
        if (instance.name || observer->subject == OF_THE_WORLD)
            (void)ARENA_PUSH(arena, scene->instances, scene->instance_count, instance);
    }
}

static Binding binding_of(const char *name) {
    ParameterId id = name_index(parameter_name, name);
    return (Binding){.id = id, .powers = dimension_powers(PARAMETERS[id].dimension)};
}

static Amount amount_of_rule(const Scene *scene, const Rule *rule, Arena *arena) {
    Error error;
    Amount amount;
    Binding bindings[MOST_FORMULA_NAMES];
    const Parameter *parameter = &PARAMETERS[rule->id];
    const Formula *formula =
        formula_parse(arena, rule->formula, parameter->name, (Place){scene->name, 0}, &error);
    for (int i = 0; formula && i < formula->name_count; i++)
        bindings[i] = binding_of(formula->names[i]);
    if (!formula ||
        !amount_bind(arena, formula, bindings, (Demand){.dimension = parameter->dimension}, &amount,
                     NULL, &error))
        abort(); /* a fault in the program's own text, which any test of the scene meets */
    return amount;
}

void scene_add_rules(Scene *scene, const Rule *rules, Arena *arena) {
    for (; rules && rules->formula; rules++) {
        Amount amount = amount_of_rule(scene, rules, arena);
        scene->derivations[rules->id] = (Derivation){amount_sources(amount), amount, false};
    }
}

/* Grains fall faster in a larger pile, and must not go further in a step for that. Each bounce
 * gains a little energy from the step, which must stay below what the bounce loses. */
static const Rule GRAIN_RULES[] = {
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

static void add_grain_rules(Scene *scene, Arena *arena) {
    const Layout *layout = scene->layout;
    scene_add_rules(scene, GRAIN_RULES, arena);
    see_all_grains(&scene->derivations[PARAMETER_timestep], layout, true, arena);
    see_all_grains(&scene->derivations[PARAMETER_ball_crr], layout, true, arena);
    if (parameter_is_listed(layout_grain_sources(layout, false, arena), PARAMETER_count))
        return;
    scene_add_rules(scene, (Rule[]){{PARAMETER_count, "count"}, {0}}, arena);
    see_all_grains(&scene->derivations[PARAMETER_count], layout, false, arena);
}

/* For `mass`, this is the mass of a cubic metre, since no formula has a shape's volume. */
static const Rule IN_EVERY_SCENE[] = {{PARAMETER_coefficient, "crr * radius"},
                                      {PARAMETER_mass, "density * 1 m^3"},
                                      {PARAMETER_cfm, "1e-11 s / mass"},
                                      {PARAMETER_erp, "0.2"},
                                      {PARAMETER_iterations, "20"},
                                      {PARAMETER_timestep, "5 ms"},
                                      {0}};

static const ParameterId *const OF_MASS =
    PARAMETER_LIST(PARAMETER_density, PARAMETER_radius, PARAMETER_shape, PARAMETER_length);

Scene *scene_create(const Scene *kind, const Layout *layout, const SceneFile *file, Arena *arena) {
    Scene *scene = ARENA_NEW(arena, Scene, 1);
    *scene = *kind;
    scene->read_file = file;
    scene->layout = file ? &file->layout : layout ? layout : ARENA_NEW(arena, Layout, 1);
    scene_add_rules(scene, IN_EVERY_SCENE, arena);
    scene->derivations[PARAMETER_mass].sources = OF_MASS;
    if (scene_has_grains(scene))
        add_grain_rules(scene, arena);
    for (int i = 0; file && i < file->defaults.count; i++) {
        struct LocalValue value = file->defaults.items[i];
        if (amount_varies(value.amount))
            scene->derivations[value.id] =
                (Derivation){amount_sources(value.amount), value.amount, false};
    }
    scene_add_rules(scene, scene->rules, arena);
    if (scene->adapt)
        scene->adapt(scene, arena);
    for (const Observer *const *each = scene->observers; *each; each++)
        if (!(*each)->applies_to || (*each)->applies_to(scene->layout))
            add_instances(scene, *each, arena);
    add_instances(scene, &OBSERVER_FORCES, arena);
    add_instances(scene, &OBSERVER_SLIDE, arena);
    return scene;
}

void scene_name_floor(Scene *scene, Arena *arena) {
    static const char *names[] = {"floor"};
    Layout *layout = ARENA_NEW(arena, Layout, 1);
    *layout = (Layout){.gauge_count = COUNT_OF(names), .gauge_names = names};
    scene->layout = layout;
}

Setup scene_defaults(const Scene *scene) {
    Setup defaults = {0};
    for (ParameterId id = 0; id < MOST_PARAMETERS; id++)
        defaults.values[id] = id < PARAMETER_COUNT ? PARAMETERS[id].preset : NAN;
    if (scene->change_defaults)
        scene->change_defaults(&defaults);
    for (int i = 0; scene->read_file && i < scene->read_file->defaults.count; i++) {
        struct LocalValue value = scene->read_file->defaults.items[i];
        setup_set(&defaults, value.id, amount_number(value.amount));
    }
    /* Of two rivals, the one that has no value gets it from the other. */
    for (ParameterId id = 0; id < MOST_PARAMETERS; id++)
        if (scene_derivation(scene, id) && parameter_rival(id) == NO_PARAMETER)
            defaults.values[id] = NAN;
    return defaults;
}

bool scene_uses(const Scene *scene, ParameterId id) {
    if (id < PARAMETER_COUNT && PARAMETERS[id].is_for_some_scenes)
        return parameter_is_listed(scene->takes, id);
    return !parameter_is_listed(scene->ignores, id);
}

const Derivation *scene_derivation(const Scene *scene, ParameterId id) {
    return scene->derivations[id].sources ? &scene->derivations[id] : NULL;
}

typedef struct {
    const Scene *scene;
    const Amount *links;
    Setup *setup;
    bool is_done[MOST_PARAMETERS];
} Deriver;

static void derive(Deriver *deriver, ParameterId id) {
    Setup *setup = deriver->setup;
    bool is_linked = deriver->links && amount_varies(deriver->links[id]);
    const Derivation *rule = &deriver->scene->derivations[id];
    if (deriver->is_done[id] || !(is_linked || (rule->sources && isnan(setup->values[id]))))
        return;
    deriver->is_done[id] = true;
    for (const ParameterId *source = is_linked ? amount_sources(deriver->links[id]) : rule->sources;
         *source != NO_PARAMETER; source++)
        derive(deriver, *source);
    if (is_linked) {
        setup->values[id] = amount_value(deriver->links[id], setup);
    } else if (rule->sees_all_grains) {
        Setup all = layout_grains_setup(deriver->scene->layout, setup);
        setup->values[id] = amount_value(rule->amount, &all);
    } else {
        setup->values[id] =
            amount_value(rule->amount, setup) * (id == PARAMETER_mass ? solid_of(setup).volume : 1);
    }
}

static bool is_left_out(const Amount *links, const Setup *setup, ParameterId id) {
    return isnan(setup->values[id]) && !(links && amount_varies(links[id]));
}

void scene_derive(const Scene *scene, const Amount *links, Setup *setup) {
    setup->has_default_cfm = is_left_out(links, setup, PARAMETER_cfm);
    setup->has_default_erp = is_left_out(links, setup, PARAMETER_erp);
    setup->has_default_timestep = is_left_out(links, setup, PARAMETER_timestep);
    setup->has_auto_step = setup->has_default_timestep && !scene_has_grains(scene);
    setup->has_default_iterations = is_left_out(links, setup, PARAMETER_iterations);
    Deriver deriver = {.scene = scene, .links = links, .setup = setup};
    for (ParameterId id = 0; id < MOST_PARAMETERS; id++)
        derive(&deriver, id);
    setup->has_auto_solver = setup->solver == SOLVER_AUTO;
    if (setup->has_auto_solver)
        setup->solver = scene_has_grains(scene) ? SOLVER_ITERATIVE : SOLVER_EXACT;
}

static const char *why_gravity_is_needed(const Scene *scene, const Setup *setup) {
    const Layout *layout = scene->layout;
    if (layout->measures[MEASURE_HEAP] || layout->measures[MEASURE_DRUM] ||
        layout_waits_for_settling(layout))
        return "its grains have to settle";
    return isfinite(setup->timestep) || !scene_has_grains(scene)
               ? NULL
               : "the timestep of grains comes from it; give one";
}

Unsupported scene_find_unsupported(const Scene *scene, const Setup *setup) {
    if (setup->gravity == 0 && why_gravity_is_needed(scene, setup))
        return (Unsupported){why_gravity_is_needed(scene, setup), PARAMETER_gravity};
    if (setup->filling == FILLING_TAMPED && !layout_waits_for_settling(scene->layout))
        return (Unsupported){"nothing waits for the grains to settle", PARAMETER_filling};
    if (setup->measure_from >= setup->duration)
        return (Unsupported){"the world ends before then; give a longer duration",
                             PARAMETER_measure_from};
    if (!setup_is_ball(setup)) {
        if (!scene->takes_cylinders)
            return (Unsupported){scene_has_grains(scene)
                                     ? "with grains, it takes only sphere and shell"
                                     : "it takes only sphere and shell",
                                 PARAMETER_shape};
        if (setup->spin != 0)
            return (Unsupported){"a body that lies on its side cannot spin about the normal "
                                 "without sliding",
                                 PARAMETER_spin};
    }
    if (setup->cfm == 0 && (scene->has_redundant_contacts || !setup_is_ball(setup)))
        return (Unsupported){"with two points of contact, ODE's matrix is then singular",
                             PARAMETER_cfm};
    double grain_count =
        scene_has_grains(scene) ? layout_grains_setup(scene->layout, setup).count : 0;
    if (grain_count > PARAMETERS[PARAMETER_count].most)
        return (Unsupported){"the limit is 100000 grains, in all groups together", PARAMETER_count};
    if (grain_count > MOST_BODIES && setup->solver == SOLVER_EXACT)
        return (Unsupported){
            "its time grows with the cube of the count, so it takes up to 256 grains",
            PARAMETER_solver};
    return scene->find_unsupported ? scene->find_unsupported(setup) : (Unsupported){0};
}

double scene_usual_life(const Scene *scene, const Setup *setup) {
    return fmin(setup->duration, scene->usual_life ? scene->usual_life(setup) : INFINITY);
}

/* Unless there are grains, no ERP acts between bodies, since undoing their overlap would add to
 * their rebound. */
void scene_build_layout(const Setup *setup, const Layout *layout, Stage *stage) {
    stage_begin(stage, setup, isnan(setup->tilt) ? setup->incline : setup->tilt);
    stage->bodies_meet = true;
    stage->splitting = SPLIT_AT_TOUCH;
    stage->between_bodies = (Material){.crr = setup->ball_crr,
                                       .friction = setup->ball_friction,
                                       .restitution = setup->restitution,
                                       .lifts_out = setup_parts_bodies(setup)};
    layout_build(layout, setup, stage);
}

static void place_gauges(const Layout *layout, Stage *stage) {
    stage->gauge_count = layout->gauge_count;
    stage->gauge_obstacles = ARENA_NEW(stage->arena, int, (size_t)layout->gauge_count);
    for (int i = 0; i < stage->gauge_count; i++)
        stage->gauge_obstacles[i] = -1;
    for (int i = stage->obstacle_count - 1; i >= 0; i--)
        if (stage->obstacles[i].gauge != NO_GAUGE)
            stage->gauge_obstacles[stage->obstacles[i].gauge] = i;
}

static void allow_for_drives(Stage *stage) {
    double pushing = 0;
    for (int i = 0; i < stage_first_grain(stage); i++) {
        const Body *body = &stage->bodies[i];
        if (!body->drive)
            continue;
        const Solid *solid = &body->solid;
        double own = vec_length(body->drive->most.force) / body->mass;
        double inertia = fmin(solid->k.x, solid->k.z) * body->mass * solid->radius;
        stage->driving = fmax(stage->driving, own + vec_length(body->drive->most.torque) / inertia);
        pushing = fmax(pushing, own);
        stage->has_drives = stage->has_events = true;
    }
    if (stage->grain_count == 0)
        stage->pressing += pushing;
}

static void weigh_sliders(Stage *stage) {
    for (const Obstacle *each = stage->obstacles; each < stage->obstacles + stage->obstacle_count;
         each++) {
        stage->has_sliders |= obstacle_slides(each);
        stage->slider_load += fabs(slider_push(&each->slider, stage->gravity));
    }
}

Stage scene_build(const Scene *scene, const Setup *setup, Arena *arena) {
    Stage stage = {.arena = arena};
    scene->build(setup, scene->layout, &stage);
    materials_build(scene->layout, setup, &stage);
    place_gauges(scene->layout, &stage);
    allow_for_drives(&stage);
    weigh_sliders(&stage);
    for (int i = 0; i < stage.obstacle_count; i++)
        stage.has_events = stage.has_events || obstacle_changes(&stage.obstacles[i]);
    return stage;
}

ResultColumns scene_columns(const Scene *scene, Arena *arena) {
    ResultColumns columns = {0};
    for (int i = 0; i < scene->instance_count; i++) {
        const ObserverInstance *each = &scene->instances[i];
        columns_add(arena, &columns, each->observer->columns, each->observer->column_count,
                    each->name);
    }
    return columns;
}

int scene_first_column(const Scene *scene, const Observer *observer) {
    int column = 0;
    for (int i = 0; i < scene->instance_count && scene->instances[i].observer != observer; i++)
        column += scene->instances[i].observer->column_count;
    return column;
}
