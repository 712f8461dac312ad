#include "store/shard.h"

/* Worlds are dealt like cards, one to each shard per round. Were every round to start at shard
 * 0, a last axis of two timesteps would give one of two shards all the slow worlds. So the start
 * moves by the golden ratio, which falls in step with no axis. */
int64_t shard_world(Shard shard, int64_t slot) {
    uint64_t fraction = ((uint64_t)slot * 0x9e3779b97f4a7c15U) >> 32;
    int64_t start = (int64_t)((fraction * (uint64_t)shard.count) >> 32);
    return slot * shard.count + (shard.index + start) % shard.count;
}

int64_t shard_size(Shard shard, int64_t world_count) {
    int64_t rounds = world_count / shard.count;
    return rounds + (shard_world(shard, rounds) < world_count);
}

int64_t shard_slot(Shard shard, int64_t world) {
    int64_t round = world / shard.count;
    return shard_world(shard, round) == world ? round : -1;
}
