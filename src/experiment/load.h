/* From text to an experiment. Call experiment_free() whether these succeed or not. */
#pragma once

#include "experiment/experiment.h"

bool experiment_load(Experiment *experiment, const char *path, const char *overrides, Error *error);
bool experiment_parse(Experiment *experiment, const char *source, const char *bytes, size_t size,
                      const char *overrides, Error *error);

/* Its masses are not checked yet, since a table or an unknown may give them. */
bool experiment_load_for_fit(Experiment *experiment, const char *path, const char *overrides,
                             Error *error);

/* The experiment of a results file, from its attributes of these names. It keeps the defaults
 * and the schema of the release that wrote it. The bytes of `stored` must outlive it. */
bool experiment_restore(Experiment *experiment, const char *config, const char *overrides,
                        const char *resolved, const Attachments *stored, Error *error);

/* The text of `original` with other overrides, which may name the files in `attached`. */
bool experiment_vary(Experiment *experiment, const Experiment *original, const char *overrides,
                     const Attachments *attached, Error *error);

void experiment_free(Experiment *experiment);

/* Replaces the figures with those of another experiment file, checked against these axes. */
bool experiment_borrow_figures(Experiment *experiment, const char *path, Error *error);

/* As experiment_restore() gave `original`, with the outcomes and the summary of another experiment
 * file as further overrides. */
bool experiment_borrow_outcomes(Experiment *experiment, const Experiment *original,
                                const char *resolved, const Attachments *stored, const char *path,
                                Error *error);

/* The experiment with its overrides written in, ready to run. */
const char *experiment_yaml(Experiment *experiment);

/* As scene_create(), and it reads the file of a built-in scene. */
Scene *scene_open(const Scene *kind, const Layout *layout, Arena *arena);
