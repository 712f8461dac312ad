"""What the results and the summary say of how a world went."""

import numpy as np
import pytest
import xarray as xr
from laws import SHAPES, k_of

LONE_BOX = "scene: custom\nobstacles: [{kind: box, size: [1, 1, 1]}]\nstart: [0, 0]\n"


@pytest.mark.parametrize(
    "scene, parameters, cause, words",
    [
        (LONE_BOX, "speed: 2", "fell_off", "fell off"),
        (LONE_BOX, "speed: 2, model: none, incline: 10", "fell_off", "fell off"),
        ("scene: collision\n", "duration: 0.8, restitution: 1", "slowing", "longer duration"),
        ("scene: ramp\n", "duration: 0.2", "slowing", "longer duration"),
        ("scene: cart\n", "duration: 1", "slowing", "longer duration"),
        ("scene: cart\n", "incline: 5, duration: 1", "too_steep", "too steep"),
        ("scene: drop\n", "duration: 0.5", "in_the_air", "in the air"),
        ("", "incline: 3", "too_steep", "too steep"),
        ("", "incline: 1, friction: 0.01", "too_steep", "too steep"),
        ("", "spin: 1", "spinning", "give spin_coefficient"),
        ("", "spin: 100, spin_coefficient: 1 mm", "slowing", "longer duration"),
        ("", "model: none", "model", "never stops"),
        ("", "model: viscous", "model", "never stops"),
        ("", "coefficient: 0", "no_resistance", "no resistance"),
    ],
)
def test_the_summary_says_why_a_world_did_not_stop(rollsweep, scene, parameters, cause, words):
    rollsweep.write("a.yaml", f"{scene}parameters: {{{parameters}}}")
    for summary in rollsweep("run", "a.yaml", "-o", "a.h5"), rollsweep("show", "a.h5"):
        (line,) = [line for line in summary.stdout.splitlines() if "of the moving ones" in line]
        assert words in line
    why = xr.load_dataset(rollsweep.folder / "a.h5").why_moving
    assert why.flag_meanings.split()[int(why)] == cause


def test_a_body_that_stops_has_lost_the_energy_of_its_launch(rollsweep):
    data = rollsweep.sweep(shape=SHAPES, speed=2, incline=-1)
    assert (data.why_moving == 0).all() and (data.retried_steps == 0).all()
    climb = data.stop_distance * np.sin(np.radians(1))
    assert (abs(data.energy_gain - (climb - (1 + k_of(data)) * 2**2 / (2 * 9.81))) < 1e-8).all()


def test_a_body_without_resistance_keeps_its_energy(rollsweep):
    data = rollsweep.sweep(shape=SHAPES, model="none", heading=30, duration=2)
    assert (abs(data.energy_gain) < 1e-8).all()


def test_retried_steps_are_counted(rollsweep):
    """A groove's two contacts repeat each other, and so small a CFM is lost in rounding."""
    rollsweep.write("a.yaml", "scene: groove\nparameters: {cfm: 1e-25, crr: 0.02}")
    assert "steps were retried" in rollsweep("run", "a.yaml", "-o", "a.h5").stdout
    assert xr.load_dataset(rollsweep.folder / "a.h5").retried_steps > 0


def test_a_wall_that_is_touched_in_flight_is_no_steep_slope(rollsweep):
    wall = """
obstacles: [{kind: plane}, {kind: plane, position: [0.6, 0], normal: [-1, 0, 0.2]}]
start: [-1, 0, 5]
"""
    durations = "{from: 0.005, to: 0.3, step: 0.005}"
    data = rollsweep.sweep("custom", wall, speed=10, slip=1, restitution=0.5, duration=durations)
    names = np.array(data.why_moving.flag_meanings.split())
    assert set(names[data.why_moving.values]) == {"in_the_air"}
    assert data.final_x[-1] < data.final_x.max()
