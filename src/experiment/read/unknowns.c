#include "experiment/read/unknowns.h"

#include "experiment/read/formulas.h"

static bool can_be_unknown(const Experiment *experiment, ParameterId id, Place place,
                           Error *error) {
    const Parameter *parameter = &experiment->schema.parameters[id];
    ParameterId rival = parameter_rival(id);
    if (parameter->choices || parameter->is_whole)
        return refuse(error, place,
                      "%s cannot be an unknown, since it does not change smoothly; sweep it",
                      parameter->name);
    if (experiment_varied(experiment, id))
        return refuse(error, place,
                      "%s cannot be both an axis and an unknown; take out one of the two. To `fit` "
                      "a finished sweep, keep the axis",
                      parameter->name);
    if (experiment_links(experiment, id))
        return refuse(error, place,
                      "%s is set to a variable or a formula; make that variable the unknown, or "
                      "give it a number",
                      parameter->name);
    /* In a results file, the rival may be a former default. */
    if (rival != NO_PARAMETER && experiment->is_given[rival] && !experiment->stored)
        return refuse(error, place, "%s is an unknown, so leave %s out of the parameters",
                      parameter->name, parameter_name(rival));
    return scene_uses(experiment->scene, id) || refuse(error, place, "scene %s does not support %s",
                                                       experiment->scene->name, parameter->name);
}

static bool read_bounds(Experiment *experiment, const Parameter *parameter, const Node *node,
                        double *low, double *high, Error *error) {
    if (node->kind != NODE_LIST || node->count != 2)
        return refuse(error, node->place, "%s needs its two bounds, as [low, high]",
                      parameter->name);
    node = work_out(experiment, node, parameter, error);
    return node && read_parameter_value(node->items[0], parameter, low, error) &&
           read_parameter_value(node->items[1], parameter, high, error) &&
           (*low < *high ||
            refuse(error, node->place,
                   "%s: the lower bound must come first, and be below the other", parameter->name));
}

bool read_unknowns(Experiment *experiment, const Node *node, Unknowns *unknowns, Error *error) {
    Names names = schema_parameter_names(&experiment->schema);
    if (node->kind != NODE_MAP || node->count == 0)
        return refuse(error, node->place,
                      "'for' takes the unknowns and their bounds, as {crr: [0.001, 0.3]}");
    if (node->count > 2 * MOST_UNKNOWNS)
        return refuse(error, node->place, "too many unknowns: the limit is %d", MOST_UNKNOWNS);
    *unknowns = (Unknowns){0};
    for (int i = 0; i < node->count / 2; i++) {
        const Node *key = node->items[2 * (size_t)i], *bounds = node->items[2 * i + 1];
        ParameterId id = unknowns->ids[i] = names_find(names, key->text);
        if (id < 0)
            return refuse(error, key->place,
                          "'%.60s' is no parameter, and is not under 'variables'; %s", key->text,
                          name_hint(names, key->text).text);
        if (unknown_position(unknowns, parameter_rival(id)) >= 0)
            return refuse(error, key->place, "give %s or %s, not both",
                          parameter_name(parameter_rival(id)), parameter_name(id));
        if (!can_be_unknown(experiment, id, key->place, error) ||
            !read_bounds(experiment, &experiment->schema.parameters[id], bounds, &unknowns->lows[i],
                         &unknowns->highs[i], error))
            return false;
        unknowns->count++;
    }
    return true;
}
