#include "experiment/read/outcomes.h"

#include "experiment/migration.h"
#include "experiment/read/formulas.h"
#include "experiment/read/namesakes.h"
#include "experiment/read/variables.h"

typedef enum { UNREAD, BEING_READ, READ } Progress;

typedef struct {
    Experiment *experiment;
    const Node *map;
    int first; /* the position of the first */
    Progress progress[DOCUMENT_MOST_KEYS];
    Error *error;
} Reader;

static bool declare(Experiment *experiment, const Node *key, const Node *formula, Error *error) {
    Schema *schema = &experiment->schema;
    const char *name = key->text;
    ParameterId id = schema_parameter(schema, name);
    if (!check_word(name, "an outcome", key->place, error))
        return false;
    if (name_is_reserved(name) || (id >= 0 && (id >= PARAMETER_COUNT || experiment->is_given[id])))
        return refuse(error, key->place, "'%s' cannot name an outcome: it clashes with %s", name,
                      id >= PARAMETER_COUNT ? "a variable"
                      : id >= 0             ? "a parameter"
                                            : "a part of the results file");
    if (schema_result(schema, name) >= 0 && !is_stored_outcome(experiment, name))
        return refuse(error, key->place, "'%s' cannot name an outcome: it is a result already",
                      name);
    give_way_to(experiment, name, key->place);
    ResultColumn column = {
        name, .long_name = name, .meaning = formula->kind == NODE_SCALAR ? formula->text : "",
        .is_diagnostic = true}; /* the results that it is made of are judged in its place */
    columns_add(&experiment->arena, &schema->results, &column, 1, NULL);
    return true;
}

/* The first unit of its own dimension that the formula has, or that a name in it was typed in. */
static ShownUnit unit_of(const Experiment *experiment, const Formula *formula,
                         Dimension dimension) {
    ShownUnit unit = {0};
    for (const char *rest = formula->text; *rest && !unit.symbol; rest++) {
        const char *end = rest;
        double value;
        Dimension typed;
        if (!quantity_scan(&end, &value, &typed))
            continue;
        Phrase quantity = {""};
        phrase_append(&quantity, "%.*s", (int)(end - rest), rest);
        unit = shown_unit(quantity.text, dimension);
        rest = end - 1;
    }
    for (int i = 0; i < formula->name_count && !unit.symbol && dimension != DIMENSIONLESS; i++)
        unit = experiment_typed_unit(experiment, formula->names[i], dimension);
    return unit.is_slope ? (ShownUnit){0} : unit;
}

static bool read_outcome(Reader *reader, int number);

static bool read_those_named(Reader *reader, const Formula *formula) {
    for (int i = 0; i < formula->name_count; i++) {
        int found = map_find(reader->map, formula->names[i]);
        if (found >= 0 && reader->progress[found / 2] == BEING_READ)
            return refuse_formula(reader->error, formula, "goes in a circle through the outcome %s",
                                  formula->names[i]);
        if (found >= 0 && !read_outcome(reader, found / 2))
            return false;
    }
    return true;
}

static bool read_outcome(Reader *reader, int number) {
    if (reader->progress[number] == READ)
        return true;
    reader->progress[number] = BEING_READ;
    Experiment *experiment = reader->experiment;
    const Node *node = reader->map->items[2 * number + 1];
    ResultColumn *column = &experiment->schema.results.items[reader->first + number];
    const Formula *formula = parse_result_formula(experiment, node, column->name, reader->error);
    Outcome outcome = {column->name, node->text, .position = reader->first + number};
    Found found;
    if (!formula || !read_those_named(reader, formula) ||
        !bind_result_formula(experiment, formula, &outcome.formula, &found, reader->error))
        return false;
    Dimension dimension = powers_dimension(found.powers);
    if (dimension == DIMENSION_COUNT)
        column->unit = arena_format(&experiment->arena, "%s", powers_unit(found.powers).text);
    else
        column->dimension = dimension;
    column->is_truth = found.is_truth;
    for (int i = 0; i < outcome.formula.result_count; i++)
        column->needs_rest |= experiment->schema.measured[outcome.formula.positions[i]].needs_rest;
    outcome.powers = found.powers;
    if (!column->unit && !column->is_truth)
        outcome.unit = unit_of(experiment, formula, dimension);
    (void)ARENA_PUSH(&experiment->arena, experiment->outcomes, experiment->outcome_count, outcome);
    reader->progress[number] = READ;
    return true;
}

bool read_outcomes(Experiment *experiment, Error *error) {
    Schema *schema = &experiment->schema;
    const Node *map = map_get(experiment->root, "outcomes");
    int count = node_is_blank(map) ? 0 : map->count / 2;
    if (!node_is_blank(map) && map->kind != NODE_MAP)
        return refuse(error, map->place,
                      "outcomes must be 'name: formula' entries, such as 'far: distance > 2 m'");
    Reader reader = {experiment, map, schema->results.count, .error = error};
    for (size_t i = 0; i < (size_t)count; i++)
        if (!declare(experiment, map->items[2 * i], map->items[2 * i + 1], error))
            return false;
    schema->measured_count = schema->results.count;
    schema->measured = schema->results.items;
    for (int i = 0; i < count; i++)
        if (!read_outcome(&reader, i))
            return false;
    return true;
}
