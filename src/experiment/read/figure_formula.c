#include "experiment/read/figure_formula.h"

#include <string.h>
#include <strings.h>

bool is_arithmetic(const Node *node) {
    return node && node->kind == NODE_SCALAR && strpbrk(node->text, "+-*/^( <>=");
}

ResultColumns with_parameters(Experiment *experiment, ResultColumns columns, bool has_choices) {
    const Schema *schema = &experiment->schema;
    ResultColumns known = {0};
    columns_add(&experiment->arena, &known, columns.items, columns.count, NULL);
    for (ParameterId id = 0; id < schema->parameter_count; id++) {
        const Parameter *each = &schema->parameters[id];
        if (schema->is_stored[id] && (has_choices || !each->choices))
            columns_add(
                &experiment->arena, &known,
                &(ResultColumn){.name = each->name, each->dimension, .flags = each->choices}, 1,
                NULL);
    }
    return known;
}

static const Formula *with_flags(Arena *arena, const Formula *formula, const ResultColumns *known,
                                 Error *error) {
    NameAt *flags[MOST_FORMULA_NAMES];
    for (int i = 0; i < formula->name_count; i++) {
        int found = names_find(column_names(known), formula->names[i]);
        flags[i] = found < 0 ? NULL : known->items[found].flags;
    }
    return formula_with_flags(arena, formula, flags, error);
}

/* An outcome may have a dimension that has no name. */
static Powers powers_of(const Experiment *experiment, const ResultColumn *column) {
    for (int i = 0; i < experiment->outcome_count && column->unit; i++)
        if (strcmp(experiment->outcomes[i].name, column->name) == 0)
            return experiment->outcomes[i].powers;
    return dimension_powers(column->dimension);
}

FigureFormula *read_figure_formula(const Node *node, const char *key, Experiment *experiment,
                                   ResultColumns columns, Error *error) {
    Arena *arena = &experiment->arena;
    const Formula *parsed = formula_parse(arena, node->text, key, node->place, error);
    ResultColumns known = with_parameters(experiment, columns, false);
    parsed = parsed ? with_flags(arena, parsed, &known, error) : NULL;
    if (!parsed)
        return NULL;
    FigureFormula *formula = ARENA_NEW(arena, FigureFormula, 1);
    Binding bindings[MOST_FORMULA_NAMES];
    for (int i = 0; i < parsed->name_count; i++) {
        const char *name = parsed->names[i];
        int found = names_find(column_names(&known), name);
        bindings[i] = (Binding){.id = found < 0 ? -1 : formula->name_count};
        if (found < 0 && strcasecmp(name, "pi") != 0) {
            (void)refuse_formula(error, parsed, "names %.60s, which it cannot show; %s", name,
                                 name_hint(column_names(&known), name).text);
            return NULL;
        }
        if (found < 0)
            continue;
        bindings[i].powers = powers_of(experiment, &known.items[found]);
        bindings[i].is_truth = known.items[found].is_truth;
        formula->dimensions[formula->name_count] = known.items[found].dimension;
        (void)ARENA_PUSH(arena, formula->names, formula->name_count, known.items[found].name);
    }
    Found found;
    if (!amount_bind(arena, parsed, bindings, (Demand){.dimension = DIMENSION_COUNT},
                     &formula->amount, &found, error))
        return NULL;
    formula->powers = found.powers;
    formula->is_truth = found.is_truth;
    return amount_varies(formula->amount) ||
                   refuse_formula(error, parsed, "is the same in every world")
               ? formula
               : NULL;
}

AxisSet figure_formula_axes(const Experiment *experiment, const FigureFormula *formula) {
    AxisSet axes = 0;
    for (int i = 0; i < formula->name_count; i++) {
        ParameterId id = schema_parameter(&experiment->schema, formula->names[i]);
        axes |= id < 0 ? 0 : experiment_axes_of(experiment, id);
    }
    return axes;
}

Shown shown_formula(const FigureFormula *formula) {
    Dimension dimension = powers_dimension(formula->powers);
    return (Shown){.name = amount_formula(formula->amount)->text,
                   .dimension = dimension == DIMENSION_COUNT ? DIMENSIONLESS : dimension};
}
