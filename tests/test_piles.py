"""Many bodies that touch: the change of solver, and the contact between grains."""

import re

import numpy as np
import pytest
import xarray as xr
from boxes import RADIUS, box_of_balls
from conftest import findings_of
from scipy.spatial.distance import pdist

STOPPED = 1
ROUGH = "ball_friction: 0.3, ball_crr: 0.1, spin_coefficient: 1 mm"


def run(rollsweep, text):
    rollsweep.write("pile.yaml", text)
    rollsweep("run", "pile.yaml", "-o", "pile.h5", "--force").stdout
    results = xr.load_dataset(rollsweep.folder / "pile.h5")
    return results, findings_of(results)


def centres(results, count):
    return np.array([[float(results[f"b{i}_{x}"]) for x in "xyz"] for i in range(count)])


@pytest.mark.parametrize("parameters", ["", ROUGH, ROUGH + ", restitution: 0.7"])
def test_auto_leaves_the_exact_solver_for_a_pile_and_says_so(rollsweep, parameters):
    results, found = run(rollsweep, box_of_balls(50, parameters))
    assert 0 < results["iterative_since"] < 2 and "solver_changed" in found
    places = centres(results, 50)
    assert pdist(places).min() > 1.98 * RADIUS and places[:, 2].min() > 0.98 * RADIUS
    assert abs(places[:, :2]).max() < 0.116 - 0.98 * RADIUS
    assert results["status"] == STOPPED or not parameters


def test_a_few_balls_and_a_given_solver_stay_exact(rollsweep):
    for count, parameters in (6, ROUGH), (30, "solver: exact, timestep: 5 ms"):
        text = box_of_balls(count, parameters).replace("duration: 5", "duration: 0.3")
        results, found = run(rollsweep, text)
        assert np.isnan(results["iterative_since"]) and "solver_changed" not in found


def test_a_file_whose_solver_changed_verifies(rollsweep):
    rollsweep("verify", rollsweep.file(box_of_balls(50, ROUGH)))


def test_check_gives_one_world_one_thread(rollsweep):
    printed = rollsweep("check", rollsweep.write("a.yaml", box_of_balls(3)), "-j", 8).stdout
    assert re.search(r"estimated .* on 1 thread\b", printed)


def two_balls(parameters, first, second=""):
    """Far from one grain, which gives them the contacts of grains."""
    return f"""scene: custom
parameters: {{gravity: 0, timestep: 1 ms, duration: 0.1, erp: 0, iterations: 50, {parameters}}}
obstacles: [{{kind: plane, position: [0, 0, -5]}}]
bodies:
  - {{name: a, position: [-0.0123, 0, 0], {first}}}
  - {{name: b, position: [0, 0, 0], {second}}}
grains: [{{count: 1, fill: {{size: [0.1, 0.1, 0.1], position: [0, 0, 1]}}}}]
"""


@pytest.mark.parametrize("restitution", [0, 0.5, 1])
def test_grains_part_as_their_restitution_says(rollsweep, restitution):
    text = two_balls(f"restitution: {restitution}", "velocity: [0.5, 0, 0]")
    a, b = centres_of_two(rollsweep, text)
    later = centres_of_two(rollsweep, text.replace("duration: 0.1", "duration: 0.2"))
    speeds = (later - [a, b])[:, 0] / 0.1
    np.testing.assert_allclose(speeds, [(1 - restitution) / 4, (1 + restitution) / 4], atol=1e-4)


def centres_of_two(rollsweep, text):
    results, _ = run(rollsweep, text)
    return np.array([[float(results[f"{name}_{x}"]) for x in "xyz"] for name in "ab"])


@pytest.mark.parametrize("turn", [0, 0.6, 2])
def test_a_spinning_grain_throws_another_by_the_angle_of_friction(rollsweep, turn):
    across = np.array([0, np.cos(turn), np.sin(turn)])
    spin = (400 * np.cross([1, 0, 0], across)).tolist()
    text = two_balls(
        "restitution: 1, friction: 0.2, crr: 0", f"velocity: [0.5, 0, 0], angular_velocity: {spin}"
    )
    _, struck = centres_of_two(rollsweep, text)
    np.testing.assert_allclose(struck / struck[0], [1, 0, 0] + 0.2 * across, atol=1e-3)


@pytest.mark.unsanitized
def test_to_lift_one_ball_out_does_not_press_it_into_another(rollsweep):
    """Such a box of balls is jammed, and each can only be lifted against the next."""
    text = box_of_balls(50, "timestep: 5 ms").replace("duration: 5", "duration: 0.4")
    assert xr.load_dataset(rollsweep.file(text)).status == 2
