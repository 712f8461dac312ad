"""Seeded random worlds with ordinary values: none diverges, and none gains energy."""

import pytest
import xarray as xr

STOPPED, MOVING = 1, 2


def between(least, most, spacing="linear"):
    return f"{{from: {least}, to: {most}, spacing: {spacing}}}"


BALLS = ["sphere", "shell"]
SHAPES = BALLS + ["cylinder", "hoop", "capsule"]
EVERY_SCENE = dict(
    model="clamped",
    radius=between(0.01, 0.5, "log"),
    mass=between(0.01, 100, "log"),
    crr=between(0.005, 0.2, "log"),
    friction=between(0.1, 1),
    restitution=between(0, 0.9),
    timestep=between(0.002, 0.005, "log"),
    duration=4,
    settle=0.3,
)
SPEED, SLIP, HEADING = between(0.1, 5, "log"), between(-1, 2), between(0, 360)
SLOPE, SPIN, BALL_FRICTION = between(-10, 10), between(-20, 20), between(0, 0.3)
LAUNCH = dict(speed=SPEED, slip=SLIP, heading=HEADING)

# A walled yard with one obstacle of each other kind, and a second body to run into.
YARD = """
obstacles:
  - {kind: plane}
  - {kind: plane, position: [1.5, 0], normal: [-1, 0, 0]}
  - {kind: plane, position: [0, 1.5], normal: [0, -1, 0]}
  - {kind: box, size: [0.02, 4, 1], position: [-1.5, 0]}
  - {kind: post, radius: 0.1, position: [0, -0.8]}
  - {kind: sphere, radius: 0.2, position: [-0.7, 0.7]}
bodies: [{position: [0, 0]}, {position: [0.6, 0.1]}]
"""
IN_YARD = dict(
    LAUNCH, radius=between(0.01, 0.15, "log"), incline=between(-3, 3), ball_friction=BALL_FRICTION
)

CASES = {
    "incline": dict(LAUNCH, shape=SHAPES, incline=SLOPE),
    "incline with spin": dict(LAUNCH, shape=BALLS, incline=SLOPE, spin=SPIN),
    "groove": dict(
        shape=BALLS, speed=SPEED, slip=SLIP, incline=SLOPE, groove_angle=between(40, 150)
    ),
    "ramp": dict(shape=SHAPES, incline=between(5, 45), height=between(0.05, 1)),
    "drop": dict(shape=BALLS, height=between(1.6, 6)),
    "collision": dict(
        LAUNCH,
        shape=BALLS,
        spin=SPIN,
        gap=between(0.01, 1),
        mass_ratio=between(0.2, 5, "log"),
        ball_friction=BALL_FRICTION,
    ),
    "cart": dict(
        shape=SHAPES,
        speed=between(0.03, 1, "log"),
        incline=between(-3, 3),
        wheel_mass=between(0.05, 5, "log"),
        duration=1,
        settle=0.1,
    ),
    "custom": dict(IN_YARD, shape=BALLS, spin=SPIN),
    "custom with rods": dict(IN_YARD, shape=SHAPES[2:]),
}


@pytest.mark.parametrize("count", [16, pytest.param(10000, marks=pytest.mark.long)])
@pytest.mark.parametrize(
    "spin_coefficient", [0, between(1e-5, 2e-3, "log")], ids=["free", "braked"]
)
@pytest.mark.parametrize("case", CASES)
def test_none_diverges_or_gains_energy(rollsweep, case, spin_coefficient, count):
    scene = case.split()[0]
    extra = f"sample: {{count: {count}, seed: 1}}\n" + (YARD if scene == "custom" else "")
    parameters = {**EVERY_SCENE, **CASES[case], "spin_coefficient": spin_coefficient}
    lines = "".join(f"  {key}: {value}\n" for key, value in parameters.items())
    rollsweep.write("a.yaml", f"scene: {scene}\nparameters:\n{lines}{extra}")
    run = rollsweep.start("run", "a.yaml", "-o", "a.h5", "--quiet")  # with no limit on its time
    errors = run.communicate()[1]
    assert run.returncode == 0, errors
    data = xr.load_dataset(rollsweep.folder / "a.h5")
    assert data.world[~data.status.isin([STOPPED, MOVING])].values.tolist() == []
    # A body starts 1e-9 of its radius deep in the ground, and may be lifted by that.
    assert data.world[~(data.energy_gain <= 1e-9 * data.radius)].values.tolist() == []
