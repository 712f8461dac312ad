import numpy as np
import pytest
import xarray as xr
from conftest import ROOT
from laws import SHAPES, k_of, worst, worst_error

STOPPED, MOVING = 1, 2

DROP_AS_CUSTOM = """
obstacles:
  - {name: floor, kind: plane}
  - {name: box, kind: box, size: [2, 2, 1], position: [0, 0, 0.5], axis: [0, 1, 0.5],
     angle: -0.30 rad}
start: [0, 0, 5]
"""


def test_the_dropped_ball_stops_only_with_rolling_friction(rollsweep):
    data = xr.load_dataset(rollsweep.file((ROOT / "experiments/drop.yaml").read_text()))
    assert data.status.values.tolist() == [MOVING, STOPPED, STOPPED]
    assert data.mass == pytest.approx(4 / 3 * np.pi * 0.125)
    assert (data.roll_time > 1).all()
    assert worst_error(data.deceleration[1:], 9.8 * 0.04 / 1.4) < 1e-6


def test_the_dropped_ball_stops_with_the_defaults_too(rollsweep):
    data = rollsweep.sweep("drop", model=["constant", "clamped", "aligned"])
    assert (data.status == STOPPED).all()


def test_drop_written_as_a_custom_track_gives_the_same_results(rollsweep):
    parameters = dict(model=["none", "constant", "clamped"], restitution=0.5, erp=0.8, duration=15)
    drop = rollsweep.sweep("drop", **parameters)
    custom = rollsweep.sweep("custom", DROP_AS_CUSTOM, **parameters)
    for name in drop.data_vars:
        np.testing.assert_array_equal(custom[name], drop[name], err_msg=name)


def test_a_tilted_custom_plane_is_an_incline(rollsweep):
    slope = np.radians(5)
    track = f"""
obstacles: [{{kind: plane, axis: [0, 1, 0], angle: 5}}]
start: [{0.5 * np.sin(slope)}, 0, {0.5 * np.cos(slope)}]
"""
    data = rollsweep.sweep("custom", track, duration=2)
    expected = 9.81 * (0.04 * np.cos(slope) - np.sin(slope)) / 1.4
    assert worst_error(data.deceleration, expected) < 1e-6
    assert worst_error(data.deceleration_theory, expected) < 1e-6


def test_groove(rollsweep):
    data = rollsweep.sweep(
        "groove",
        model=["clamped", "aligned"],
        groove_angle=[30, 60, 90, 150],
        radius="[1 mm, 0.5]",
        mass="[1 mg, 10 t]",
        crr=0.04,
        speed=0.3,
    )
    s = np.sin(np.radians(data.groove_angle / 2))
    expected = 9.81 * 0.04 / s / (1 + 0.4 / s**2)
    assert worst_error(data.deceleration, expected) < 1e-3
    assert worst_error(data.deceleration_theory, expected) < 1e-12
    assert worst(data.residual_speed) < 1e-9 and worst(data.creep) < 1e-9


def test_a_groove_holds_a_steeper_slope_than_a_plane(rollsweep):
    inclines = np.degrees(np.arctan(np.array([0.99, 1.01]) * 0.04 / np.sin(np.radians(30))))
    data = rollsweep.sweep(
        "groove", groove_angle=60, incline=inclines.tolist(), speed=0, duration=2
    )
    assert data.status.values.tolist() == [STOPPED, MOVING]


def test_a_ball_comes_to_rest_in_a_corner(rollsweep):
    text = (ROOT / "experiments/corner.yaml").read_text()
    path = rollsweep.file(text, "--set", "model=[clamped, aligned]")
    data, path = xr.load_dataset(path), xr.load_dataset(path, group="trajectory")
    assert worst(data.residual_speed) < 1e-9 and worst(data.creep) < 1e-9
    end = path.sel(time=3)
    assert worst(end.x - 0.9) < 1e-6 and worst(end.y - 0.9) < 1e-6


def test_ramp(rollsweep):
    data = rollsweep.sweep(
        "ramp", shape=SHAPES, incline=[10, 30], height=0.2, radius=0.02, crr=0.1, timestep="0.2 ms"
    )
    k, slope = k_of(data), np.radians(data.incline)
    at_foot = np.sqrt(2 * 9.81 * 0.2 * (1 - 0.1 / np.tan(slope)) / (1 + k))
    on_flat = at_foot * (np.cos(slope) + k - 0.1 * np.sin(slope)) / (1 + k)
    a = 9.81 * 0.1 / (1 + k)
    assert worst_error(data.deceleration, a) < 1e-6
    # The foot is met up to one step late: a few parts in 10,000 of the speed at this timestep.
    assert worst_error(data.stop_distance, on_flat**2 / (2 * a)) < 2e-3
    assert worst_error(data.stop_distance_theory, on_flat**2 / (2 * a)) < 1e-12


def test_a_ramp_too_shallow_holds_the_ball(rollsweep):
    data = rollsweep.sweep("ramp", radius="2 cm", incline=5, crr=0.09)
    assert data.status == STOPPED and data.stop_time == 0 and np.isnan(data.deceleration)
    assert data.stop_distance == 0 and data.distance == 0


def test_a_body_that_is_still_on_the_ramp_has_no_run_out(rollsweep):
    data = rollsweep.sweep("ramp", duration=0.2)
    assert data.status == MOVING and data.distance == 0 and data.final_x < 0


@pytest.mark.parametrize("values", ["height: 1.2", "height: [5, 0.3]", "radius: [1, 4.5]"])
def test_a_drop_from_inside_the_box_is_refused(rollsweep, values):
    rollsweep.write("a.yaml", f"scene: drop\nparameters: {{{values}}}")
    for command in "check", "run":
        message = rollsweep.refusal(command, "a.yaml")
        assert message.startswith("a.yaml:") and "starts inside the box" in message


def test_collision_keeps_momentum_and_loses_the_energy_that_restitution_says(rollsweep):
    data = rollsweep.sweep(
        "collision",
        model="none",
        restitution=[0.5, 0.9, 1],
        mass_ratio=[0.5, 1, 3],
        friction=0.2,
        timestep="0.1 ms",
        gap=0.01,
        duration=0.3,
    )
    e, ratio = data.restitution, data.mass_ratio
    assert worst(data.momentum_ratio - 1) < 1e-9
    floor_impulse = 0.2 * 9.81 * 1e-4  # the floor's friction also acts in the step of impact
    assert worst(data.target_speed - (1 + e) / (1 + ratio) / 1.4) < floor_impulse
    lost = (1 - e**2) * ratio / (1 + ratio) / 1.4
    floor_work = 4 * floor_impulse / 0.7  # at most, of both balls sliding for one step
    assert worst(data.energy_ratio - (1 - lost)) < floor_work


def test_balls_that_roll_on_together_still_stop(rollsweep):
    """Their contact carries exactly no load, which stalls ODE's solver."""
    data = rollsweep.sweep(
        "collision", radius="28.6 mm", mass="170 g", crr=0.01, friction=0.2, timestep="1 ms"
    )
    assert data.status == STOPPED
    # Their joint momentum about the floor falls at a steady rate, at half after the impact.
    a = 9.81 * 0.01 / 1.4
    expected = (1 - data.impact_speed) / a + data.impact_speed / (2 * a)
    assert data.stop_time == pytest.approx(float(expected), abs=0.002)


@pytest.mark.parametrize(
    "scene, parameters, cause",
    [
        ("groove", "shape: [sphere, cylinder]", "scene groove does not support shape cylinder"),
        ("collision", "shape: hoop", "does not support shape hoop"),
        ("groove", "heading: 10", "scene groove does not support heading"),
        ("incline", "groove_angle: 60", "scene incline does not support groove_angle"),
        ("incline", "shape: [sphere, hoop], spin: [-1, 0]", "cannot spin"),
        ("incline", "shape: cylinder, cfm: [1e-9, 0]", "singular"),
        ("groove", "cfm: 0", "singular"),
        ("ramp", "incline: [20, 0]", "must be above 0"),
    ],
)
def test_an_unsupported_combination_is_refused(rollsweep, scene, parameters, cause):
    rollsweep.write("a.yaml", f"scene: {scene}\nparameters: {{{parameters}}}")
    message = rollsweep.refusal("run", "a.yaml")
    assert message.startswith("a.yaml:2: ") and cause in message


@pytest.mark.parametrize("spin_coefficient", [0, "0.2 mm"])
def test_the_heading_of_a_collision_changes_nothing(rollsweep, spin_coefficient):
    data = rollsweep.sweep(
        "collision",
        radius="28.6 mm",
        crr=0.01,
        friction=0.2,
        restitution=[0, 0.5, 0.95],
        ball_friction=[0, 0.06],
        slip=[0, 1.5],
        spin_coefficient=spin_coefficient,
        heading=[0, 30, 45, 200],
    )
    straight = data.sel(heading=0)
    assert (data.status == 1).all() and (data.retried_steps == 0).all()
    for name in ("distance", "stop_distance", "target_distance"):
        assert (abs(data[name] - straight[name]) <= 1e-6 * straight[name]).all()


def test_a_dropped_ball_whose_spin_is_braked_stays_at_rest(rollsweep):
    data = rollsweep.sweep("drop", radius=0.2, height=[3, 4], crr=0.06, spin_coefficient="1 mm")
    assert (data.status == 1).all() and (data.retried_steps == 0).all()
