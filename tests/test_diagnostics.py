"""What the results and the summary say of how a world went."""

import numpy as np
import pytest
import xarray as xr
from conftest import findings_of
from laws import SHAPES, k_of

LONE_BOX = "scene: custom\nobstacles: [{kind: box, size: [1, 1, 1]}]\nstart: [0, 0]\n"


@pytest.mark.parametrize(
    "scene, parameters, cause",
    [
        (LONE_BOX, "speed: 2", "fell_off"),
        (LONE_BOX, "speed: 2, model: none, incline: 10", "fell_off"),
        ("scene: collision\n", "duration: 0.8, restitution: 1", "slowing"),
        ("scene: ramp\n", "duration: 0.2", "slowing"),
        ("scene: cart\n", "duration: 1", "slowing"),
        ("scene: cart\n", "incline: 5, duration: 1", "too_steep"),
        ("scene: drop\n", "duration: 0.5", "in_the_air"),
        ("", "incline: 3", "too_steep"),
        ("", "incline: 1, friction: 0.01", "too_steep"),
        ("", "spin: 100, spin_coefficient: 1 mm", "slowing"),
        ("", "model: none", "model"),
        ("", "model: viscous", "model"),
        ("", "coefficient: 0", "no_resistance"),
    ],
)
def test_a_finding_says_why_a_world_did_not_stop(rollsweep, scene, parameters, cause):
    data = xr.load_dataset(rollsweep.file(f"{scene}parameters: {{{parameters}}}"))
    why = data.why_moving
    causes = {*why.flag_meanings.split(), "model_never_stops"} & findings_of(data).keys()
    assert causes == {"model_never_stops" if cause == "model" else cause}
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
    data = rollsweep.sweep("groove", mass=1, cfm=1e-25, crr=0.02)
    assert data.retried_steps > 0 and "solver_stalled" in findings_of(data)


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
