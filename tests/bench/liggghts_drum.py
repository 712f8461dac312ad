"""A drum of 300 grains in LIGGGHTS."""

import numpy as np
from liggghts_heap import (
    RADIUS,
    SIZE_SPREAD,
    SKIN,
    SOFTENED,
    Run,
    data_file,
    run_liggghts,
    timestep,
)

COUNT, DRUM_RADIUS, DRUM_LENGTH, DRUM_SPEED = 300, 0.075, 0.04, 2
STARTING, DURATION, SAMPLE = 1, 3, 0.01  # s
# The same drum in rollsweep.
PARAMETERS = (
    f"count: {COUNT}, drum_radius: {DRUM_RADIUS}, drum_length: {DRUM_LENGTH}, "
    f"drum_speed: {DRUM_SPEED}, duration: {DURATION}"
)


def cloud(seed):
    """Rows of x, y, z and radius, at random in the drum and not touching."""
    random = np.random.default_rng(seed)
    radii = RADIUS * random.uniform(1 - SIZE_SPREAD, 1 + SIZE_SPREAD, COUNT)
    centres = np.empty((COUNT, 3))
    for i, radius in enumerate(radii):
        reach = np.array([DRUM_LENGTH / 2, DRUM_RADIUS, DRUM_RADIUS]) - radius
        while True:
            centres[i] = random.uniform(-reach, reach)
            gaps = np.linalg.norm(centres[:i] - centres[i], axis=1) - radii[:i] - radius
            if np.hypot(*centres[i, 1:]) < reach[1] and (gaps > 0).all():
                break
    return np.column_stack([centres, radii])


def drum(crr=0.1, friction=0.5, seed=1, modulus=SOFTENED):
    """It gives the mean angle of the centre of mass from straight down, in degrees."""
    dt = timestep(modulus)
    variables = dict(crr=crr, friction=friction, modulus=modulus, dt=dt, skin=SKIN)
    variables.update(drum_radius=DRUM_RADIUS, half_length=DRUM_LENGTH / 2, drum_speed=DRUM_SPEED)
    variables.update(starting_steps=round(STARTING / dt), sample_steps=round(SAMPLE / dt))
    variables.update(measured_steps=round((DURATION - STARTING) / dt))
    wide = DRUM_RADIUS + RADIUS
    grains = data_file(cloud(seed), wide, -wide, wide).replace("1 atom types", "2 atom types")
    (centres, last), cpu_seconds = run_liggghts(
        "liggghts_drum.in", variables, {"grains.data": grains}, {"centre.txt": 1, "last.txt": 9}
    )
    y, z = centres.T
    return Run(abs(np.degrees(np.arctan2(y, -z)).mean()), cpu_seconds, last)
