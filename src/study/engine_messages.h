/* What another engine said of the worlds that went wrong in it. */
#pragma once

#include "experiment/experiment.h"
#include "store/findings.h"

typedef struct {
    int count;
    struct EngineMessage {
        int64_t world;
        bool is_abort;
        const char *text;
    } * items;
} EngineMessages;

/* A JSON object by the number of the world, as the root attribute `engine_messages` holds it. */
const char *engine_messages_text(const EngineMessages *messages, Arena *arena);

void findings_of_engine(Findings *findings, const Experiment *experiment,
                        const EngineMessages *messages);
