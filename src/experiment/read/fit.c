#include "experiment/read/fit.h"

#include "experiment/read/unknowns.h"

static DEFINE_NAMES(fit_key, "for", "data", "outcome")

bool read_fit(Experiment *experiment, Error *error) {
    const Node *node = map_get(experiment->root, "fit");
    if (node_is_blank(node))
        return true;
    if (!expect_map(node, "fit", NAMES(fit_key), error) || !expect_key(node, "fit", "for", error) ||
        !read_unknowns(experiment, map_get(node, "for"), &experiment->fit, error))
        return false;
    Node *data = map_get(node, "data"), *outcome = map_get(node, "outcome");
    if (data && (data->kind != NODE_LIST || !outcome))
        return refuse(error, data->place,
                      "name the measured files after `rollsweep fit`, not here");
    Attachment file;
    for (int i = 0; data && i < data->count; i++)
        if (!attachments_get(&experiment->attachments, &experiment->arena, data->items[i], &file,
                             error))
            return false;
    if (outcome &&
        !attachments_get(&experiment->attachments, &experiment->arena, outcome, &file, error))
        return false;
    experiment->fit_outcome = outcome ? file.bytes : NULL;
    return true;
}
