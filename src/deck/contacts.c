/* Rigid contacts as soft ones: the stiffness, the step that it needs, and the coefficients. */
#include "deck/parts.h"

#include "rolling/rollsweep.h"

static const double SOFTENED = 2e7, POISSON = 0.3, RAYLEIGH_SHARE = 0.2;

/* LIGGGHTS refuses 0.05 or less. The comparisons in the manual were made with this value. */
static const double LEAST_RESTITUTION = 0.1;

/* In radii, for the hardest blow. At the last, a body may pass through a wall. */
static const double OVERLAP_OF_GRAINS = 0.2, OVERLAP_OF_BALLS = 0.02, MOST_OVERLAP = 0.8;

/* In radii: a gap that is only rounding. */
static const double TOUCHING = 1e-6;

/* LIGGGHTS takes only a crr. For a lever arm, bodies are sorted into sizes of this ratio. */
static const double SIZE_RATIO = 1.02;
enum { MOST_SORTS = 200 };

/* The bodies of one atom type, which have one substance and one size. */
typedef struct {
    int body, count;
    double radius; /* their mean */
} Sort;

static double density_of(const Body *body) {
    return body->mass / body->solid.volume;
}

static double effective_modulus(double modulus) {
    return modulus / (2 * (1 - POISSON * POISSON));
}

/* From the launch, the obstacles' motion, and a fall from the top of the scene to its foot. */
static double fastest_blow(const Deck *deck) {
    const Stage *stage = &deck->stage;
    double foot = deck->start.low.z, launch = 0, drive = 0;
    for (int i = 0; i < stage->body_count; i++)
        launch = fmax(launch, vec_length(stage->bodies[i].velocity));
    for (const Obstacle *each = stage->obstacles; each < stage->obstacles + stage->obstacle_count;
         each++) {
        Bounds bounds = each->kind->bounds(each);
        bool is_bounded = isfinite(bounds.low.z) && isfinite(each->height);
        foot = fmin(foot, each->ground.surface ? each->ground.low.z
                          : is_bounded         ? bounds.low.z
                                               : each->position.z);
        double arm = vec_length(vec_sub(bounds_centre(deck->start), each->position)) +
                     bounds_longest_side(deck->start);
        drive = fmax(
            drive,
            vec_length(each->velocity) + vec_length(each->angular_velocity) * arm +
                (each->course ? each->course->shift.speed + each->course->turn.speed * arm : 0));
    }
    return sqrt(pow(launch + drive, 2) + 2 * deck->setup.gravity * (deck->start.high.z - foot));
}

/* By Hertz's law, the overlap d is (5 pi rho v^2 / 4 E*)^(2/5) radii in a blow on a wall, and
 * (3 F / 4 E* r^2)^(2/3) under a load. That load is the heaviest body on the smallest. */
static double overlap_at(const Deck *deck, double modulus) {
    double density = 0, mass = 0, effective = effective_modulus(modulus);
    for (int i = 0; i < deck->stage.body_count; i++) {
        const Body *body = &deck->stage.bodies[i];
        /* All of a clump's mass may come down on its smallest sphere. */
        double crowding = pow(body->solid.radius / solid_thickness(&body->solid), 3);
        density = fmax(density, crowding * density_of(body));
        mass = fmax(mass, body->mass);
    }
    double blow = 5 * M_PI * density * pow(fastest_blow(deck), 2) / (4 * effective);
    double load = 3 * mass * deck->setup.gravity / (4 * effective * pow(deck->smallest, 2));
    return fmax(pow(blow, 2.0 / 5), pow(load, 2.0 / 3));
}

static double suitable_modulus(const Deck *deck, double overlap) {
    static const double STEPS[] = {1, 1.5, 2.5, 3.5};
    for (double decade = SOFTENED;; decade *= 10) /* NOLINT(*FloatLoopCounter) */
        for (int i = 0; i < COUNT_OF(STEPS); i++)
            if (!(overlap_at(deck, STEPS[i] * decade) > overlap))
                return STEPS[i] * decade;
}

static double rayleigh_time(const Body *body, double modulus) {
    double shear_wave_speed = sqrt(modulus / (2 * (1 + POISSON)) / density_of(body));
    return M_PI * solid_thickness(&body->solid) / ((0.1631 * POISSON + 0.8766) * shear_wave_speed);
}

static bool plan_stiffness(Deck *deck, Error *error) {
    double wanted = deck->stage.grain_count > 0 ? OVERLAP_OF_GRAINS : OVERLAP_OF_BALLS;
    double suitable = suitable_modulus(deck, wanted);
    deck->modulus = deck->options.modulus > 0 ? deck->options.modulus : suitable;
    deck->overlap = overlap_at(deck, deck->modulus);
    if (deck->overlap > MOST_OVERLAP)
        return refuse_file(error, "--modulus",
                           "at %g Pa bodies could pass through walls; this scene needs about %g",
                           deck->modulus, suitable);
    if (deck->overlap > wanted)
        deck_add_note(deck, arena_format(deck->arena,
                                         "with this modulus a blow may overlap by %.0f %% of a "
                                         "radius; %g Pa would suit the scene",
                                         100 * deck->overlap, suitable));
    deck->timestep = INFINITY;
    for (int i = 0; i < deck->stage.body_count; i++)
        deck->timestep = fmin(
            deck->timestep, RAYLEIGH_SHARE * rayleigh_time(&deck->stage.bodies[i], deck->modulus));
    return true;
}

static bool has_lever(const Material *material) {
    return isnan(material->crr) && material->coefficient > 0;
}

static bool sort_bodies(Deck *deck, Error *error) {
    const Stage *stage = &deck->stage;
    bool by_size = deck_has_material(deck, has_lever);
    if (by_size && deck->clump_count > 0)
        return refuse(error, place_of_parameter(deck, "coefficient"),
                      "LIGGGHTS cannot give one coefficient to the spheres of a clump; give crr");
    int sizes[MOST_SORTS] = {0}, substances[MOST_SORTS] = {0};
    deck->body_types = ARENA_NEW(deck->arena, int, (size_t)stage->body_count);
    for (int i = 0; i < stage->body_count; i++) {
        double ratio = by_size ? stage->bodies[i].solid.radius / deck->smallest : 1;
        int size = (int)(log(ratio) / log(SIZE_RATIO)), type = 0;
        while (type < deck->type_count &&
               (sizes[type] != size || substances[type] != stage->bodies[i].substance))
            type++;
        if (type == MOST_SORTS)
            return refuse(error, place_of_parameter(deck, "coefficient"),
                          "LIGGGHTS cannot give one coefficient to so many sizes; give crr");
        sizes[type] = size;
        substances[type] = stage->bodies[i].substance;
        deck->type_count += type == deck->type_count;
        deck->body_types[i] = type + 1;
    }
    return true;
}

/* For the default of 0, the manual says what happens. */
static bool is_too_dead(const Material *material) {
    return material->restitution > 0 && material->restitution < LEAST_RESTITUTION;
}

bool contacts_plan(Deck *deck, Error *error) {
    if (!plan_stiffness(deck, error) || !sort_bodies(deck, error))
        return false;
    for (int i = 0; i < deck->stage.obstacle_count; i++)
        deck->walls[i].type = ++deck->type_count;
    deck->type_count++;
    if (deck_has_material(deck, is_too_dead))
        deck_add_note(deck, "a restitution under 0.1 becomes 0.1 in LIGGGHTS");
    return true;
}

/* If it sank by itself into a groove, friction would take a lasting share of the weight. */
Vec3 contacts_seat(const Deck *deck, int number) {
    const Stage *stage = &deck->stage;
    const Body *body = &stage->bodies[number];
    if (number >= stage_first_grain(stage) || body->solid.clump)
        return body->position;
    double radius = body->solid.radius, bearing = 0;
    Vec3 normals[MOST_OBSTACLES], sum = VEC3_ZERO;
    int count = 0;
    for (const Obstacle *each = stage->obstacles; each < stage->obstacles + stage->obstacle_count;
         each++) {
        ClosestPoint points[MOST_CLOSEST];
        if (each->kind->closest(each, body->position, VEC3_ZERO, radius * (1 + TOUCHING), points)) {
            normals[count++] = points[0].normal;
            sum = vec_add(sum, points[0].normal);
        }
    }
    Vec3 up = vec_unit_or(sum, VEC3_ZERO);
    for (int i = 0; i < count; i++)
        bearing += 4.0 / 3 * effective_modulus(deck->modulus) * sqrt(radius) *
                   pow(fmax(0, vec_dot(normals[i], up)), 2.5);
    double load = -body->mass * vec_dot(stage->gravity, up);
    return load > 0 ? vec_add_scaled(body->position, up, -pow(load / bearing, 2.0 / 3))
                    : body->position;
}

typedef enum { SLIDING, ROLLING, BOUNCE } Coefficient;

/* Between two atom types, counted from 0. */
static double coefficient_of(const Deck *deck, Coefficient which, const Sort *sorts, int a, int b) {
    int spare = deck->type_count - 1, sort_count = spare - deck->stage.obstacle_count;
    if (a == spare || b == spare) /* which never touches anything */
        return which == BOUNCE ? 1 : 0;
    int low = a < b ? a : b, high = a + b - low;
    const Material *material =
        high < sort_count
            ? stage_between(&deck->stage, sorts[low].body, sorts[high].body)
            : stage_wall(&deck->stage, low < sort_count ? sorts[low].body : 0, high - sort_count);
    if (which != ROLLING)
        return which == SLIDING ? material->friction
                                : fmax(material->restitution, LEAST_RESTITUTION);
    if (low >= sort_count || deck->setup.model == RS_MODEL_NONE)
        return 0;
    double radius = high < sort_count ? 1 / (1 / sorts[low].radius + 1 / sorts[high].radius)
                                      : sorts[low].radius;
    return material_lever(material, radius) / radius;
}

static void write_pairs(const Deck *deck, Text *script, const char *name, Coefficient which,
                        const Sort *sorts) {
    text_append(script, "fix %s all property/global %s peratomtypepair %d", name, name,
                deck->type_count);
    for (int a = 0; a < deck->type_count; a++) {
        text_append(script, " &\n   ");
        for (int b = 0; b < deck->type_count; b++)
            text_append(script, " %.12g", coefficient_of(deck, which, sorts, a, b));
    }
    text_append(script, "\n");
}

static void write_for_all(const Deck *deck, Text *script, const char *name, double value) {
    text_append(script, "fix %s all property/global %s peratomtype", name, name);
    for (int i = 0; i < deck->type_count; i++)
        text_append(script, " %.15g", value);
    text_append(script, "\n");
}

void contacts_write(const Deck *deck, Text *script) {
    Sort sorts[MOST_SORTS] = {0};
    for (int i = 0; i < deck->stage.body_count; i++) {
        Sort *sort = &sorts[deck->body_types[i] - 1];
        sort->body = i;
        sort->radius += (deck->stage.bodies[i].solid.radius - sort->radius) / ++sort->count;
    }
    text_append(script, "\n# ---- Contacts. The bodies' types come first, then one for each "
                        "obstacle, and a spare.\nsoft_particles yes\nhard_particles yes\n");
    write_for_all(deck, script, "youngsModulus", deck->modulus);
    write_for_all(deck, script, "poissonsRatio", POISSON);
    write_pairs(deck, script, "coefficientRestitution", BOUNCE, sorts);
    write_pairs(deck, script, "coefficientFriction", SLIDING, sorts);
    write_pairs(deck, script, "coefficientRollingFriction", ROLLING, sorts);
    text_append(script, "pair_style gran " CONTACT_MODEL "\npair_coeff * *\ntimestep %.15g\n",
                deck->timestep);
    text_append(script,
                "# LIGGGHTS stops if nothing has type 1, so a wall out of all reach has it.\n"
                "fix first_type all wall/gran " CONTACT_MODEL " primitive type 1 zplane 1e30\n");
}
