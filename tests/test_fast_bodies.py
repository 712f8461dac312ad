"""No body passes through anything, however far it goes in a step."""

import re

import numpy as np
import pytest
import xarray as xr
from conftest import findings_of

STOPPED, MOVING, UNRESOLVED = 1, 2, 4
SHAPES = ["sphere", "cylinder", "capsule"]
SPEEDS = "{from: 3, to: 300, count: 12, spacing: log}"
# Nothing but the impact acts, so each result is that of a frictionless impact.
WEIGHTLESS = dict(radius="1 cm", gravity=1e-9, friction=0, model="none", erp=0, duration=0.5)

BOARD = """
obstacles: [{kind: plane}, {kind: box, size: [1 cm, 1 m, 1 m], position: [0.5, 0]}]
start: [0, 0]
"""


def test_a_fast_ball_strikes_the_other(rollsweep):
    data = rollsweep.sweep(
        "collision",
        radius="1 cm",
        crr=0.02,
        speed=[3, 12, 50],
        restitution=0.9,
        duration=0.5,
        timestep=0.005,
    )
    struck = np.sqrt(data.speed**2 - 2 * 9.81 * 0.02 / 1.4 * 0.5)
    np.testing.assert_allclose(data.impact_speed, struck, rtol=1e-3)
    twist = 0.02 * (1 + 0.9) / 2  # f times the impulse, over m v r
    lost = (1 - 0.9**2) / 4 + twist - twist**2 / 0.4
    np.testing.assert_allclose(data.energy_ratio, 1 - lost / 0.7, rtol=5e-3)
    assert (data.split_steps > 0).all()


def test_a_fast_ball_rebounds_from_a_thin_board(rollsweep):
    data = rollsweep.sweep(
        "custom", BOARD, radius="10.5 mm", crr=0.02, speed=SPEEDS, restitution=0.5, duration=0.4
    )
    assert (data.status == MOVING).all() and (data.final_x < 0.5).all()


def test_a_falling_body_lands_on_a_thin_plate(rollsweep):
    plate = """
variables: {level: {from: 0.5, to: 20, count: 8, spacing: log}}
obstacles: [{kind: box, size: [1 m, 1 m, 5 mm]}]
start: [0, 0, level]
"""
    data = rollsweep.sweep("custom", plate, shape=SHAPES, radius="5 mm", crr=0.02, duration=4)
    assert (data.status == STOPPED).all()
    np.testing.assert_allclose(data.final_z, 0.0075, rtol=1e-6)


@pytest.mark.parametrize(
    "obstacle, face",
    [
        ("{kind: plane, position: [1, 0], normal: [-1, 0, 0]}", 1),
        ("{kind: box, position: [1, 0], size: [0.001, 1, 1]}", 0.9995),
        ("{kind: sphere, position: [1, 0], radius: 2 mm}", 0.998),
        ("{kind: post, position: [1, 0], radius: 1 mm}", 0.999),
    ],
)
def test_every_shape_rebounds_from_every_obstacle(rollsweep, obstacle, face):
    layout = f"obstacles: [{obstacle}]\nstart: [0, 0, 0]"
    data = rollsweep.sweep(
        "custom", layout, shape=SHAPES, speed=SPEEDS, slip=1, restitution=0.5, **WEIGHTLESS
    )
    way = face - 0.01
    expected = way - 0.5 * (data.speed * 0.5 - way)
    late = 0.25 * 0.01 * (1 + 0.5)  # the deepest touch, on the way in and on the way out
    assert (abs(data.final_x - expected) < late).all()


def test_every_shape_rebounds_from_the_end_of_a_flat_post(rollsweep):
    """ODE gives a rod one point of contact there, which may set it turning."""
    layout = """
obstacles: [{kind: post, position: [1, 0], radius: 1, height: 1 mm, normal: [1, 0, 0]}]
start: [0, 0, 0]
"""
    data = rollsweep.sweep(
        "custom", layout, shape=SHAPES, speed=SPEEDS, slip=1, restitution=0.5, **WEIGHTLESS
    )
    assert (data.status == MOVING).all() and (data.final_x < 0.99).all()


@pytest.mark.parametrize("target", SHAPES)
def test_every_shape_strikes_every_other(rollsweep, target):
    layout = f"""
obstacles: [{{kind: plane, position: [0, 0, -1]}}]
bodies: [{{position: [0, 0, 0]}}, {{name: b, position: [1, 0, 0], shape: {target}, mass: mass}}]
"""
    data = rollsweep.sweep(
        "custom", layout, shape=SHAPES, speed=SPEEDS, slip=1, restitution=0.5, **WEIGHTLESS
    )
    assert (abs(data.b_speed / data.speed - 0.75) < 1e-3).all()


def test_a_struck_ball_does_not_pass_through_what_is_behind_it(rollsweep):
    layout = """
obstacles: [{kind: box, position: [1.02, 0], size: [0.001, 1, 1]}]
bodies: [{position: [0, 0, 0]}, {name: b, position: [1, 0, 0]}]
"""
    data = rollsweep.sweep("custom", layout, speed=SPEEDS, slip=1, restitution=1, **WEIGHTLESS)
    assert (data.b_x < 1.02).all() and (data.final_x < 0.98).all()
    assert (abs(data.final_speed / data.speed - 1) < 1e-4).all()


@pytest.mark.parametrize("timestep, count, duration", [("5 ms", 60, 0.5), ("auto", 10, 0.1)])
def test_tumbling_bodies_stay_in_a_box_with_thin_walls(rollsweep, timestep, count, duration):
    walls = "".join(
        f"  - {{kind: box, size: {np.roll([0.001, 1, 1], axis).tolist()},"
        f" position: {np.roll([side, 0, 0], axis).tolist()}}}\n"
        for axis in range(3)
        for side in (-0.15, 0.15)
    )
    layout = f"""
sample: {{count: {count}, seed: 1}}
obstacles:
{walls}  - {{kind: post, radius: 2 mm, position: [0.07, 0.02]}}
bodies:
  - {{name: a, position: [0, 0, 0]}}
  - {{name: b, position: [-0.07, 0, 0], speed: 5, heading: 20}}
"""
    data = rollsweep.sweep(
        "custom",
        layout,
        shape=SHAPES,
        radius="1 cm",
        length="{from: 5 mm, to: 5 cm}",
        crr=0.02,
        speed="{from: 2, to: 40}",
        heading="{from: 0, to: 360}",
        restitution="{from: 0.3, to: 0.9}",
        friction=0.3,
        duration=duration,
        timestep=timestep,
    )
    assert (data.status <= MOVING).all()
    assert all((abs(data[f"{body}_{axis}"]) < 0.15).all() for body in "ab" for axis in "xyz")


def test_a_fast_roll_along_a_surface_or_past_a_post_is_not_split(rollsweep):
    table = """
obstacles:
  - {kind: box, size: [30, 1, 0.01]}
  - {kind: post, radius: 1 cm, position: [1, 0.2]}
start: [0, 0]
"""
    data = rollsweep.sweep(
        "custom", table, shape=SHAPES, radius="1 cm", crr=0.02, speed=12, duration=1
    )
    assert (data.split_steps == 0).all() and data.whole_timestep.isnull().all()


def test_check_and_the_summary_name_a_timestep_that_needs_no_splitting(rollsweep):
    text = "scene: collision\nparameters: {radius: 1 cm, crr: 0.02, speed: 12, "
    text += "duration: 0.1, timestep: 5 ms}"
    rollsweep.write("a.yaml", text)
    for command in "check", "run":
        advice = re.search(r"(\S+) s would need none", rollsweep(command, "a.yaml").stdout)
        assert float(advice[1]) == pytest.approx(0.25 * 0.01 / 12, rel=0.1)
        finer = f"timestep={advice[1]}"
        data = xr.load_dataset(rollsweep.file(text, "--set", finer))
        assert data.split_steps == 0 and data.impact_speed > 11
    assert "split" not in rollsweep("check", "a.yaml", "--set", finer).stdout


def test_a_body_that_sinks_through_a_soft_contact_is_unresolved(rollsweep):
    values = "{radius: 1 cm, crr: 0.02, speed: 12, mass: 1, cfm: [1e-9, 0.005], "
    values += "duration: 0.2, timestep: 5 ms}"
    path = rollsweep.file(f"scene: custom\nparameters: {values}{BOARD}")
    data = xr.load_dataset(path)
    assert data.status.values.tolist() == [MOVING, UNRESOLVED] and np.isnan(data.distance[1])
    assert "1 unresolved" in rollsweep("show", path).stdout
    assert findings_of(data)["unresolved"]["worlds"] == 1


def test_a_step_that_is_never_taken_is_not_split(rollsweep):
    """The ball would meet the wall in its third step."""
    scene = """obstacles: [{kind: plane}, {kind: plane, position: [0.13, 0], normal: [-1, 0, 0]}]
start: [0, 0, radius]
"""
    results = rollsweep.sweep(
        "custom", scene, radius=0.01, speed=5, timestep=0.01, duration=[0.02, 0.03]
    )
    assert list(results.split_steps) == [0, 1]
