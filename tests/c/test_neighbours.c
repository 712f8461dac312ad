/* The grid of cells, against trying every pair. */
#include "unit.h"
#include "world/engine/broad_phase.h"

#include <stdlib.h>

static void compare(int count, double width, double size_ratio, bool has_seekers) {
    unsigned short seed[3] = {(unsigned short)count, (unsigned short)width, has_seekers};
    Arena arena = {0};
    BodyState *bodies = ARENA_NEW(&arena, BodyState, (size_t)count);
    double *reaches = ARENA_NEW(&arena, double, (size_t)count);
    bool *seekers = ARENA_NEW(&arena, bool, (size_t)count);
    Roster members = {0, ARENA_NEW(&arena, int, (size_t)count)};
    for (int i = 0; i < count; i++) {
        Vec3 place = {erand48(seed) - 0.5, erand48(seed) - 0.5, erand48(seed) - 0.5};
        bodies[i].position = vec_scale(place, i == 7 ? 1e12 : width);
        bodies[i].removed_by = i % 11 == 3 ? &NOT_YET_POURED : NULL;
        if (!bodies[i].removed_by)
            members.items[members.count++] = i;
        reaches[i] = pow(size_ratio, pow(erand48(seed), 8));
        seekers[i] = !has_seekers || erand48(seed) < 0.3;
    }
    Neighbours list = {.arena = &arena,
                       .capacity = count,
                       .reaches = reaches,
                       .seekers = has_seekers ? seekers : NULL};
    neighbours_find(&list, bodies, members);
    int *listed = ARENA_NEW(&arena, int, (size_t)count *(size_t)count);
    for (size_t i = 0; i < list.count; i++)
        listed[list.pairs[i].first * count + list.pairs[i].second]++;
    for (int a = 0; a < count; a++)
        for (int b = 0; b < count; b++) {
            double apart = vec_length(vec_sub(bodies[a].position, bodies[b].position));
            assert_int_equal(listed[a * count + b],
                             a < b && apart <= reaches[a] + reaches[b] && !bodies[a].removed_by &&
                                 !bodies[b].removed_by && (seekers[a] || seekers[b]));
        }
    arena_free(&arena);
}

static void test_each_near_pair_is_listed_once(void **state) {
    (void)state;
    for (int count = 2; count < 1000; count *= 3)
        for (int width = 4; width < 200; width *= 3)
            for (int kind = 0; kind < 4; kind++)
                compare(count, width, kind & 1 ? 20 : 1, kind & 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_each_near_pair_is_listed_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
