#include "trial.h"

#include <mujoco/mujoco.h>
#include <unistd.h>

static const char SCENE[] =
    "<mujoco><option timestep='%.17g' cone='elliptic' noslip_iterations='10'/>"
    "<default><geom condim='6' friction='1 0 %.17g' %s/></default><worldbody>"
    "<geom type='plane' size='0 0 1'/>"
    "<body pos='0 0 %.17g'><freejoint/><geom type='sphere' size='%.17g' mass='1'/></body>"
    "</worldbody></mujoco>";

static mjModel *load(const Trial *trial) {
    char path[] = "/tmp/rollsweep-XXXXXX.xml", message[500] = "cannot write the scene";
    FILE *file = fdopen(mkstemps(path, 4), "w");
    mjModel *model = NULL;
    if (file) {
        fprintf(file, SCENE, trial->timestep, trial->rolling_friction,
                trial->has_remedy ? "solref='0.004 1'" : "", trial->radius, trial->radius);
        fclose(file);
        model = mj_loadXML(path, NULL, message, sizeof message);
        unlink(path);
    }
    if (!model)
        mju_error(message);
    return model;
}

static void roll(const Trial *trial, double speeds[2]) {
    mjModel *model = load(trial);
    mjData *data = mj_makeData(model);
    data->qvel[0] = trial->speed;
    data->qvel[4] = trial->speed / trial->radius;
    for (long step = 0; step < trial->steps; step++) {
        mj_step(model, data);
        note_speed(trial, step, data->qvel[0], speeds);
    }
    mj_deleteData(data);
    mj_deleteModel(model);
}

int main(int argc, char **argv) {
    return run_trial(argc, argv, roll);
}
