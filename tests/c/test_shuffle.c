/* It needs a process in which ODE has not yet shuffled. */
#include "unit.h"
#include "world/engine/stepper.h"

/* Only a step that takes turns with other threads seeds ODE's own generator. */
static void test_too_few_iterations_to_shuffle_take_no_lock(void **state) {
    (void)state;
    dInitODE2(0);
    dWorldID world = dWorldCreate();
    dJointAttach(dJointCreateBall(world, NULL), dBodyCreate(world), NULL);
    dWorldSetQuickStepNumIterations(world, 4);
    for (int step = 0; step < 2; step++) {
        dRandSetSeed(123);
        assert_true(quick_step(world, 0.01));
        assert_int_equal(dRandGetSeed(), 123);
    }
    dWorldDestroy(world);
    dCloseODE();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_too_few_iterations_to_shuffle_take_no_lock)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
