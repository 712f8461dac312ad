/* One of several shares of a sweep. A slot is a world's number within its shard. */
#pragma once

#include <stdint.h>

enum { MOST_SHARDS = 100000 };

typedef struct {
    int64_t index, count;
} Shard;

#define WHOLE_SWEEP ((Shard){0, 1})

int64_t shard_size(Shard shard, int64_t world_count);
int64_t shard_world(Shard shard, int64_t slot);

/* -1 if the world belongs to another shard. */
int64_t shard_slot(Shard shard, int64_t world);
