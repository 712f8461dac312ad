#include "experiment/read/formulas.h"

#include <string.h>
#include <strings.h>

/* Of dimensions for the variables in one formula that show none. */
enum { MOST_GUESSES = 3000 };

static bool is_pi(const Experiment *experiment, const char *name) {
    return strcasecmp(name, "pi") == 0 && schema_parameter(&experiment->schema, name) < 0;
}

/* A parameter that the file stores comes before a result of its name. -1 if it is none. */
static int result_named(const Experiment *experiment, const char *name) {
    const Schema *schema = &experiment->schema;
    ParameterId id = schema_parameter(schema, name);
    return id >= 0 && schema->is_stored[id]
               ? -1
               : names_find(NAMES_OF(schema->measured, schema->measured_count), name);
}

static const Formula *with_flags(Experiment *experiment, const Formula *formula, bool of_results,
                                 Error *error) {
    const Schema *schema = &experiment->schema;
    NameAt *flags[MOST_FORMULA_NAMES];
    for (int i = 0; i < formula->name_count; i++) {
        int result = of_results ? result_named(experiment, formula->names[i]) : -1;
        ParameterId id = schema_parameter(schema, formula->names[i]);
        flags[i] = result >= 0 ? schema->measured[result].flags
                   : id >= 0   ? schema->parameters[id].choices
                               : NULL;
    }
    return formula_with_flags(&experiment->arena, formula, flags, error);
}

/* NULL unless it can be read, and names something besides pi. */
static const Formula *formula_with_names(const Experiment *experiment, const Node *node,
                                         const char *what, Arena *arena) {
    Error ignored;
    if (node->kind != NODE_SCALAR || node_is_blank(node) || text_is_quantity(node->text))
        return NULL;
    const Formula *formula = formula_parse(arena, node->text, what, node->place, &ignored);
    for (int i = 0; formula && i < formula->name_count; i++)
        if (!is_pi(experiment, formula->names[i]))
            return formula;
    return NULL;
}

bool names_something(const Experiment *experiment, const Node *node) {
    Arena arena = {0};
    bool names = formula_with_names(experiment, node, "", &arena);
    arena_free(&arena);
    return names;
}

static bool is_open(const Experiment *experiment, ParameterId id) {
    return id >= PARAMETER_COUNT && id < FIRST_RESULT_ID && !experiment->variables[id].is_typed &&
           !experiment->variables[id].settled.source;
}

/* `mark` is the per cent sign or pi, which are both read in two ways. */
static bool is_typed_with(const Experiment *experiment, const Node *node, const char *mark) {
    for (int i = 0; i < node->count; i++)
        if (is_typed_with(experiment, node->items[i], mark))
            return true;
    if (node->kind != NODE_SCALAR || *mark == '%')
        return node->kind == NODE_SCALAR && strchr(node->text, '%');
    Arena arena = {0};
    Error ignored;
    const Formula *formula = formula_parse(&arena, node->text, "", node->place, &ignored);
    bool has_pi = formula && is_pi(experiment, mark) &&
                  names_find(NAMES_OF(formula->names, formula->name_count), mark) >= 0;
    arena_free(&arena);
    return has_pi;
}

static Binding bind_parameter(const Experiment *experiment, const char *name) {
    ParameterId id = schema_parameter(&experiment->schema, name);
    if (id < PARAMETER_COUNT)
        return (Binding){id, .powers = dimension_powers(id < 0 ? 0 : PARAMETERS[id].dimension)};
    const Variable *variable = &experiment->variables[id];
    const Node *values = map_get(map_get(experiment->root, "variables"), name);
    return (Binding){id, variable->powers, values && is_typed_with(experiment, values, "%"),
                     .has_pi =
                         values && !variable->is_typed && is_typed_with(experiment, values, "pi")};
}

static bool look_up(const Experiment *experiment, const Formula *formula, bool takes_time,
                    Binding *bindings, Error *error) {
    const Schema *schema = &experiment->schema;
    for (int i = 0; i < formula->name_count; i++) {
        const char *name = formula->names[i];
        bindings[i] = bind_parameter(experiment, name);
        if (bindings[i].id < 0 && takes_time && strcmp(name, "time") == 0)
            bindings[i] = (Binding){TIME_ID, .powers = dimension_powers(TIME)};
        if (bindings[i].id >= 0 || is_pi(experiment, name))
            continue;
        Phrase hint = name_hint(schema_parameter_names(schema), name);
        if (strcasecmp(name, "g") == 0)
            hint = (Phrase){"did you mean 'gravity'?"};
        else if (takes_time && (strcasecmp(name, "t") == 0 || strcasecmp(name, "time") == 0))
            hint = (Phrase){"did you mean 'time'?"};
        else if (strcmp(name, "time") == 0)
            hint = (Phrase){"only a motion, a force or a torque can follow the time"};
        else if (formula->root->operation != OP_NAME && unit_dimension(name) != DIMENSION_COUNT)
            hint = (Phrase){"a unit has no spaces in it, as in 36 km/h"};
        else if (strcasecmp(name, "true") == 0 || strcasecmp(name, "false") == 0)
            hint = (Phrase){"write 1 or 0"};
        else if (!strchr(hint.text, '?'))
            hint = (Phrase){"see `rollsweep help parameters`, or add it under 'variables'"};
        if (formula->root->operation == OP_NAME)
            return refuse_formula(error, formula, "is not a finite number or a variable; %s",
                                  hint.text);
        return refuse_formula(error, formula,
                              "names '%.40s', which is no parameter or variable; %s", name,
                              hint.text);
    }
    return true;
}

static void give_powers(Experiment *experiment, ParameterId id, Powers powers) {
    Dimension dimension = powers_dimension(powers);
    experiment->variables[id].powers = powers;
    experiment->schema.parameters[id].dimension =
        dimension == DIMENSION_COUNT ? DIMENSIONLESS : dimension;
}

static bool type_by_formula(Experiment *experiment, ParameterId id, const Formula *formula) {
    Binding bindings[MOST_FORMULA_NAMES];
    Error ignored;
    Amount amount;
    Found found;
    bool is_known = formula && look_up(experiment, formula, false, bindings, &ignored);
    for (int i = 0; is_known && i < formula->name_count; i++)
        is_known = bindings[i].id < 0 || !is_open(experiment, bindings[i].id);
    if (!is_known ||
        !amount_bind(&experiment->arena, formula, bindings, (Demand){.dimension = DIMENSION_COUNT},
                     &amount, &found, &ignored) ||
        found.is_bare)
        return false;
    give_powers(experiment, id, found.powers);
    return true;
}

static DEFINE_NAMES(unitless_key, "count", "spacing", "distribution")

/* A per cent shows nothing, since it may be a slope. */
static bool type_by_value(Experiment *experiment, ParameterId id, const Node *node) {
    Error ignored;
    if (node->kind == NODE_SCALAR && !text_is_quantity(node->text))
        return type_by_formula(
            experiment, id,
            formula_parse(&experiment->arena, node->text, "", node->place, &ignored));
    Dimension dimension =
        node->kind == NODE_SCALAR ? quantity_dimension(node->text) : DIMENSION_COUNT;
    if (dimension != DIMENSION_COUNT && dimension != DIMENSIONLESS) {
        give_powers(experiment, id, dimension_powers(dimension));
        return true;
    }
    bool is_map = node->kind == NODE_MAP;
    for (int i = is_map; i < node->count; i += 1 + is_map)
        if (!(is_map && name_index(unitless_key, node->items[i - 1]->text) >= 0) &&
            type_by_value(experiment, id, node->items[i]))
            return true;
    return false;
}

bool type_variables(Experiment *experiment, Error *error) {
    const Node *map = map_get(experiment->root, "variables");
    for (bool has_learnt = !node_is_blank(map); has_learnt;) {
        has_learnt = false;
        for (int i = 0; i < map->count; i += 2) {
            ParameterId id = schema_parameter(&experiment->schema, map->items[i]->text);
            Variable *variable = &experiment->variables[id];
            if (!variable->is_typed && type_by_value(experiment, id, map->items[i + 1]))
                has_learnt = variable->is_typed = true;
        }
    }
    for (int i = 0; !node_is_blank(map) && i < map->count; i += 2) {
        const char *name = map->items[i]->text;
        const Node *node = map->items[i + 1];
        Variable *variable = &experiment->variables[schema_parameter(&experiment->schema, name)];
        variable->formula = formula_with_names(experiment, node, name, &experiment->arena);
        bool has_no_unit = powers_dimension(variable->powers) == DIMENSION_COUNT;
        if (has_no_unit && !variable->formula)
            return refuse(error, node->place,
                          "variable %s is %s, which has no unit here; give its parts as variables",
                          name, powers_text(variable->powers).text);
    }
    return true;
}

static bool is_factor(const Term *term, int name, bool is_scaled) {
    bool scales = term->operation == OP_MULTIPLY || term->operation == OP_DIVIDE ||
                  term->operation == OP_POWER;
    bool passes_on = term->operation > OP_ATAN;
    for (int i = 0; i < COUNT_OF(term->operands) && term->operands[i]; i++)
        if (is_factor(term->operands[i], name, scales || (is_scaled && passes_on)))
            return true;
    return is_scaled && term->operation == OP_NAME && term->name == name;
}

/* A variable in per cent is a share, or where nothing scales it, perhaps a slope. */
static Powers guess_for(const Formula *formula, const Binding *bindings, int name,
                        Dimension guess) {
    bool may_be =
        !bindings[name].is_share || (guess == ANGLE && !is_factor(formula->root, name, false));
    return dimension_powers(may_be ? guess : DIMENSIONLESS);
}

/* Tries dimensions for the open variables, the likeliest first, until the formula holds. */
static bool bind_by_guess(Experiment *experiment, const Formula *formula, Binding *bindings,
                          Demand demand, Amount *amount, Found *found, Error *error) {
    Dimension wanted = demand.dimension == DIMENSION_COUNT ? DIMENSIONLESS : demand.dimension;
    const Dimension usual[] = {wanted, DIMENSIONLESS, LENGTH,        ANGLE,   SPEED,     TIME,
                               MASS,   ACCELERATION,  ANGULAR_SPEED, DENSITY, MASS_FLOW, FORCE,
                               TORQUE, POWER,         PRESSURE,      RATE};
    int open[MOST_FORMULA_NAMES], count = 0, guesses = 0;
    for (int i = 0; i < formula->name_count; i++)
        if (bindings[i].id >= 0 && is_open(experiment, bindings[i].id))
            open[count++] = i;
    /* The first try keeps what an earlier formula made of them. */
    for (int k = 0; k < count; k++)
        if (!experiment->variables[bindings[open[k]].id].first_use.source)
            bindings[open[k]].powers = guess_for(formula, bindings, open[k], wanted);
    Error ignored;
    bool holds = amount_bind(&experiment->arena, formula, bindings, demand, amount, found, error);
    for (int width = 2; !holds && count > 0 && width <= COUNT_OF(usual); width++)
        for (int mix = 0; !holds && mix < pow(width, count) && guesses++ < MOST_GUESSES; mix++) {
            for (int k = 0, rest = mix; k < count; k++, rest /= width)
                bindings[open[k]].powers =
                    guess_for(formula, bindings, open[k], usual[rest % width]);
            Arena trial = {0};
            holds =
                amount_bind(&trial, formula, bindings, demand, amount, found, &ignored) &&
                amount_bind(&experiment->arena, formula, bindings, demand, amount, found, error);
            arena_free(&trial);
        }
    if (!holds && count > 0)
        error_append(error, "; give the values of variable %s their unit", formula->names[open[0]]);
    return holds;
}

static bool refuse_two_dimensions(const Experiment *experiment, ParameterId id, Powers here,
                                  Place place, Error *error) {
    const Variable *variable = &experiment->variables[id];
    return refuse(error, place,
                  "variable %s is used with two dimensions: as %s here, and as %s on line %d",
                  experiment->schema.parameters[id].name, powers_text(here).text,
                  powers_text(variable->powers).text,
                  (variable->settled.source ? variable->settled : variable->first_use).line);
}

/* A guess may change, since bare numbers are SI in any dimension. But an angle is in degrees. */
static bool note_use(Experiment *experiment, Binding binding, Place place, Error *error) {
    Variable *variable = &experiment->variables[binding.id];
    Dimension before = powers_dimension(variable->powers), now = powers_dimension(binding.powers);
    if (before != now &&
        (variable->settled.source ||
         (variable->first_use.source && (before == ANGLE || now == ANGLE || variable->is_typed))))
        return refuse_two_dimensions(experiment, binding.id, binding.powers, place, error);
    if (!variable->first_use.source)
        variable->first_use = place;
    if (binding.id >= PARAMETER_COUNT)
        give_powers(experiment, binding.id, binding.powers);
    else
        variable->powers = binding.powers;
    return true;
}

/* So its values are checked where they are written. */
static bool lend_role(Experiment *experiment, const Formula *formula, const Parameter *role,
                      Binding *bindings, Error *error) {
    bool is_negated = formula->root->operation == OP_NEGATE;
    const Term *term = is_negated ? formula->root->operands[0] : formula->root;
    ParameterId id = bindings[0].id;
    if (term->operation != OP_NAME || id < PARAMETER_COUNT || id == TIME_ID)
        return true;
    Variable *variable = &experiment->variables[id];
    if (variable->formula && variable->is_typed)
        return true;
    bindings[0].powers = dimension_powers(role->dimension);
    if (!note_use(experiment, bindings[0], formula->place, error))
        return false;
    variable->settled = variable->settled.source ? variable->settled : formula->place;
    Parameter *own = &experiment->schema.parameters[id];
    own->least = fmax(own->least, is_negated ? 0.0 - role->most : role->least);
    own->most = fmin(own->most, is_negated ? 0.0 - role->least : role->most);
    own->is_whole = own->is_whole || role->is_whole;
    return true;
}

static Demand demand_of(const Experiment *experiment, const Parameter *role) {
    return (Demand){.dimension = role->dimension,
                    .is_rounded = role->is_whole,
                    .is_bounded = !experiment->is_built_in,
                    .least = role->least,
                    .most = role->most};
}

static bool note_uses(Experiment *experiment, const Formula *formula, const Binding *bindings,
                      Error *error) {
    for (int i = 0; i < formula->name_count; i++)
        if (bindings[i].id >= 0 && bindings[i].id < FIRST_RESULT_ID &&
            !note_use(experiment, bindings[i], formula->place, error))
            return false;
    return true;
}

/* `role` and `found` may be NULL. */
static bool bind_formula(Experiment *experiment, const Formula *formula, const Parameter *role,
                         Demand demand, Amount *amount, Found *found, Error *error) {
    Binding bindings[MOST_FORMULA_NAMES] = {0};
    formula = with_flags(experiment, formula, false, error);
    return formula && look_up(experiment, formula, role && role->takes_time, bindings, error) &&
           (!role || lend_role(experiment, formula, role, bindings, error)) &&
           bind_by_guess(experiment, formula, bindings, demand, amount, found, error) &&
           note_uses(experiment, formula, bindings, error);
}

static bool refuse_result(const Experiment *experiment, const Formula *formula, const char *name,
                          Error *error) {
    const Schema *schema = &experiment->schema;
    Phrase hint = name_hint(NAMES_OF(schema->measured, schema->measured_count), name);
    if (!strchr(hint.text, '?'))
        hint = name_hint(schema_parameter_names(schema), name);
    if (!strchr(hint.text, '?') || schema_parameter(schema, name) >= 0)
        hint = (Phrase){"`rollsweep help results` lists those of each scene"};
    return refuse_formula(error, formula,
                          "names '%.40s', which is no result or parameter of this experiment; %s",
                          name, hint.text);
}

const Formula *parse_result_formula(Experiment *experiment, const Node *node, const char *what,
                                    Error *error) {
    if (node->kind != NODE_SCALAR || node_is_blank(node)) {
        (void)refuse(error, node->place, "%s takes a formula, such as 'distance > 2 m'", what);
        return NULL;
    }
    const Formula *formula =
        formula_parse(&experiment->arena, node->text, what, node->place, error);
    return formula ? with_flags(experiment, formula, true, error) : NULL;
}

bool bind_result_formula(Experiment *experiment, const Formula *formula, ResultFormula *read,
                         Found *found, Error *error) {
    const Schema *schema = &experiment->schema;
    Binding bindings[MOST_FORMULA_NAMES] = {0};
    *read = (ResultFormula){0};
    for (int i = 0; i < formula->name_count; i++) {
        const char *name = formula->names[i];
        int result = result_named(experiment, name);
        if (result < 0) {
            bindings[i] = bind_parameter(experiment, name);
            ParameterId id = bindings[i].id;
            if (id < 0 ? !is_pi(experiment, name) : id < PARAMETER_COUNT && !schema->is_stored[id])
                return refuse_result(experiment, formula, name, error);
            continue;
        }
        const Outcome *outcome = experiment_outcome(experiment, result);
        bindings[i] = (Binding){FIRST_RESULT_ID + read->result_count,
                                outcome ? outcome->powers
                                        : dimension_powers(schema->measured[result].dimension),
                                .is_truth = schema->measured[result].is_truth};
        read->positions[read->result_count++] = result;
    }
    return bind_by_guess(experiment, formula, bindings, (Demand){.dimension = DIMENSION_COUNT},
                         &read->amount, found, error) &&
           note_uses(experiment, formula, bindings, error);
}

static bool keep_use(Experiment *experiment, Amount amount) {
    (void)ARENA_PUSH(&experiment->arena, experiment->uses, experiment->use_count,
                     (FormulaUse){.amount = amount});
    return true;
}

bool read_scaled_amount(Experiment *experiment, const Node *node, const Parameter *role,
                        double unit, Amount *amount, Error *error) {
    if (!node)
        return true;
    const Formula *formula =
        role->choices ? NULL : formula_with_names(experiment, node, role->name, &experiment->arena);
    Demand demand = demand_of(experiment, role);
    demand.bare_length = unit == 1 ? 0 : unit;
    if (formula)
        return bind_formula(experiment, formula, role, demand, amount, NULL, error) &&
               keep_use(experiment, *amount);
    double value = 0;
    bool is_read = unit == 1 ? read_parameter_value(node, role, &value, error)
                             : read_demanded(node, role->name, demand, &value, error) &&
                                   check_parameter_value(node, role, value, error);
    *amount = amount_of(value);
    return is_read;
}

bool read_amount(Experiment *experiment, const Node *node, const Parameter *role, Amount *amount,
                 Error *error) {
    return read_scaled_amount(experiment, node, role, 1, amount, error);
}

bool read_condition(Experiment *experiment, const Node *node, const char *what, Amount *amount,
                    Error *error) {
    if (!node)
        return true;
    const Formula *formula = formula_with_names(experiment, node, what, &experiment->arena);
    if (!formula)
        return refuse(error, node->place, "%s takes a parameter, a variable or a formula of them",
                      what);
    return bind_formula(experiment, formula, NULL, (Demand){.dimension = DIMENSION_COUNT}, amount,
                        NULL, error) &&
           keep_use(experiment, *amount);
}

static bool awaits_link(const Experiment *experiment, ParameterId id) {
    return experiment->variables[id].formula && !experiment_links(experiment, id);
}

static bool is_named_by_waiting(const Experiment *experiment, ParameterId id) {
    for (ParameterId user = PARAMETER_COUNT; user < experiment->schema.parameter_count; user++) {
        const Formula *formula = experiment->variables[user].formula;
        if (awaits_link(experiment, user) &&
            names_find(NAMES_OF(formula->names, formula->name_count),
                       experiment->schema.parameters[id].name) >= 0)
            return true;
    }
    return false;
}

static bool link_variable(Experiment *experiment, ParameterId id, Error *error) {
    const Variable *variable = &experiment->variables[id];
    Demand demand = demand_of(experiment, &experiment->schema.parameters[id]);
    bool is_free = variable->is_typed || !variable->first_use.source;
    demand.dimension = is_free ? DIMENSION_COUNT : demand.dimension;
    Found found;
    if (!bind_formula(experiment, variable->formula, NULL, demand, &experiment->links[id], &found,
                      error))
        return false;
    if (is_free)
        give_powers(experiment, id, found.powers);
    return keep_use(experiment, experiment->links[id]);
}

/* Each comes after those that use it, since they may tell its dimension. */
bool link_variables(Experiment *experiment, Error *error) {
    ParameterId waiting = NO_PARAMETER;
    for (bool has_linked = true; has_linked;) {
        has_linked = false;
        waiting = NO_PARAMETER;
        for (ParameterId id = PARAMETER_COUNT; id < experiment->schema.parameter_count; id++) {
            if (!awaits_link(experiment, id))
                continue;
            waiting = id;
            if (is_named_by_waiting(experiment, id))
                continue;
            if (!link_variable(experiment, id, error))
                return false;
            has_linked = true;
        }
    }
    /* Those that are left are in a circle, or feed one. The check of all links names it. */
    for (ParameterId id = PARAMETER_COUNT; id <= waiting; id++)
        if (awaits_link(experiment, id) && !link_variable(experiment, id, error))
            return false;
    return true;
}

static bool is_sought(const Experiment *experiment, const char *section, const char *name) {
    return map_get(map_get(map_get(experiment->root, section), "for"), name);
}

static bool work_out_formula(Experiment *experiment, const Formula *formula, const Parameter *role,
                             double *value, Error *error) {
    Amount amount;
    Demand demand = {.dimension = role->dimension,
                     .is_rounded = role->is_whole,
                     .is_bounded = true,
                     .least = -INFINITY,
                     .most = INFINITY};
    if (!bind_formula(experiment, formula, NULL, demand, &amount, NULL, error))
        return false;
    bool varies[MOST_PARAMETERS] = {false};
    for (ParameterId id = 0; id < experiment->schema.parameter_count; id++) {
        const char *name = experiment->schema.parameters[id].name;
        varies[id] = experiment_axis(experiment, id) || is_sought(experiment, "solve", name) ||
                     is_sought(experiment, "fit", name);
    }
    for (const ParameterId *id = amount_sources(amount); *id != NO_PARAMETER; id++)
        if (experiment_follows(experiment, *id, varies))
            return refuse_formula(error, formula,
                                  "needs %s to be the same in every world, and it is not; sweep a "
                                  "variable, and set %s to a formula of that",
                                  experiment->schema.parameters[*id].name, role->name);
    Setup setup = experiment->fixed;
    experiment_complete(experiment, &setup);
    *value = round_to_15_digits(amount_value(amount, &setup));
    return amount_check(amount, setup.values, error);
}

const Node *work_out(Experiment *experiment, const Node *node, const Parameter *role,
                     Error *error) {
    Arena *arena = &experiment->arena;
    const Formula *formula =
        role->choices ? NULL : formula_with_names(experiment, node, role->name, arena);
    double value;
    if (formula)
        return work_out_formula(experiment, formula, role, &value, error)
                   ? node_create(
                         arena, NODE_SCALAR,
                         arena_format(arena, "%s", quantity_text(value, role->dimension).text),
                         node->place)
                   : NULL;
    if (node->kind == NODE_SCALAR)
        return node;
    Node *copy = node_create(arena, node->kind, NULL, node->place);
    for (int i = 0; i < node->count; i++) {
        bool is_word = node->kind == NODE_MAP &&
                       (i % 2 == 0 || name_index(unitless_key, node->items[i - 1]->text) >= 0);
        const Node *item =
            is_word ? node->items[i] : work_out(experiment, node->items[i], role, error);
        if (!item)
            return NULL;
        node_append(arena, copy, (Node *)item);
    }
    return copy;
}

static bool is_cut_call(const char *text) {
    int depth = 0;
    for (const char *letter = text; *letter; letter++)
        depth += (*letter == '(') - (*letter == ')');
    return depth > 0 &&
           (strcasestr(text, "min(") || strcasestr(text, "max(") || strcasestr(text, "if("));
}

bool check_formulas_are_whole(const Node *node, Error *error) {
    for (int i = 0; i < node->count; i++) {
        const Node *item = node->items[i];
        if (item->kind == NODE_SCALAR && i + 1 < node->count &&
            node->items[i + 1]->place.line == item->place.line && is_cut_call(item->text))
            return refuse(error, item->place,
                          "'%.60s' ends at a comma, as all does inside [ ] or { }; put the formula "
                          "in quotes",
                          item->text);
        if (!check_formulas_are_whole(item, error))
            return false;
    }
    return true;
}
