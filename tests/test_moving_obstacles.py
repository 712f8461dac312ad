"""Single balls among obstacles that move, vanish or are revolved, and in regions."""

import numpy as np
import pytest
import xarray as xr

G, K = 9.81, 0.4
STOPPED, MOVING, LEFT, DRIVEN, FELL_OFF = 1, 2, 5, 8, 7
DISC = "kind: revolved, points: [[0, 0], [9, 0]]"
FLOORS = {
    "plane": "kind: plane",
    "box": "kind: box, size: [20, 20, 1], position: [0, 0, -0.5]",
    "post": "kind: post, radius: 9, height: 1, position: [0, 0, -1]",
    "profile": "kind: profile, points: [[-9, 0], [9, 0]]",
    "heightmap": "kind: heightmap, file: flat.csv, size: [20, 20]",
    "revolved": DISC,
}


def scene(rollsweep, obstacles, rest="start: [0, 0]", **parameters):
    rollsweep.write("flat.csv", "0,0,0\n0,0,0\n0,0,0\n")
    parameters = {"radius": 0.02, "crr": 0, "timestep": 0.001, "duration": 1, **parameters}
    listed = "".join(f"  - {{{each}}}\n" for each in obstacles)
    return rollsweep.sweep("custom", f"obstacles:\n{listed}{rest}\n", **parameters)


@pytest.mark.parametrize("solver", ["exact", "iterative"])
@pytest.mark.parametrize("floor", FLOORS)
def test_a_ball_set_down_on_a_belt(rollsweep, floor, solver):
    belt = f"{FLOORS[floor]}, velocity: [0.6, 0.8, 0]"
    data = scene(rollsweep, [belt], shape=["sphere", "shell"], solver=solver)
    assert data.final_speed.values == pytest.approx([K / (1 + K), 0.4], rel=1e-6)
    assert (data.final_y / data.final_x).values == pytest.approx(4 / 3)
    assert (data.why_moving == DRIVEN).all() and data.solver == solver
    assert data.deceleration.isnull().all()


def test_rolling_resistance_acts_on_the_motion_over_the_belt(rollsweep):
    """It rolls backwards at U/(1 + k), less what the slide has cost, until it rides along."""
    data = scene(rollsweep, ["kind: plane, velocity: [1, 0, 0]"], crr=0.1, friction=50, duration=2)
    deceleration = 0.1 * G / (1 + K)
    assert data.final_speed == pytest.approx(1)
    assert 2 - data.final_x == pytest.approx((1 / (1 + K)) ** 2 / (2 * deceleration), rel=5e-3)


@pytest.mark.parametrize("floor", ["plane", "post", "revolved"])
def test_a_ball_circles_on_a_turntable_at_two_sevenths_of_its_rate(rollsweep, floor):
    table = f"{FLOORS[floor]}, angular_velocity: [0, 0, 7]"
    data = scene(
        rollsweep, [table], "start: [0.1, 0]", friction=50, timestep=2e-4, duration=np.pi / 2
    )
    assert [data.final_x, data.final_y] == pytest.approx([-0.1, 0], abs=5e-4)


@pytest.mark.parametrize("slope", [20, 45, 70])
def test_a_smooth_ball_circles_in_a_cone(rollsweep, slope):
    """ODE takes the launch for the velocity half a step earlier, so the circle wobbles by that."""
    rise = np.tan(np.radians(slope))
    speed = np.sqrt(G * 0.3 * rise)
    cone = f"kind: revolved, points: [[0, 0], [1, {rise}]]"
    rest = "start: [0.3, 0]\nrecord: {every: 0.01}"
    launch = {"friction": 0, "speed": speed, "heading": 90, "timestep": 5e-4, "duration": 3}
    data = scene(rollsweep, [cone], rest, **launch)
    path = xr.load_dataset(rollsweep.folder / "sweep1.h5", group="trajectory")
    assert np.hypot(path.x, path.y).values == pytest.approx(0.3, rel=1e-3)
    assert data.final_speed == pytest.approx(speed, rel=1e-3)
    assert data.final_z == pytest.approx(0.3 * rise + 0.02 * np.hypot(1, rise), rel=1e-3)


def test_the_joins_of_a_flat_revolved_floor_are_not_felt(rollsweep):
    rings = "kind: revolved, points: [[0, 0], [0.1, 0], [0.1, 0], [0.25, 0], [0.5, 0], [9, 0]]"
    launch = {"crr": 0.05, "speed": 1, "duration": 5}
    on_rings, on_plane = (
        scene(rollsweep, [floor], "start: [-0.7, 0]", **launch) for floor in (rings, "kind: plane")
    )
    assert on_rings.stop_distance == pytest.approx(on_plane.stop_distance, rel=1e-6)


@pytest.mark.parametrize(
    "points, height",
    [
        ("[[0, 0], [0.2, 0.2]]", 0.02 * 2**0.5),
        ("[[0.012, 0], [0.2, 0.05]]", 0.016),
        ("[[0, 0], [0.2, 0.2]], normal: [0, 0.1, 1]", 0.02 * (2 / 1.01) ** 0.5),
    ],
)
def test_a_ball_comes_to_rest_at_the_tip_of_a_cone_and_in_a_hole(rollsweep, points, height):
    cone = f"kind: revolved, points: {points}"
    data = scene(
        rollsweep, [cone], "start: [0.05, 0]", crr=0.05, duration=10, spin_coefficient=1e-3
    )
    assert data.status == STOPPED and data.final_z == pytest.approx(height, rel=0.01)


@pytest.mark.parametrize("start, heading", [(0, 0), (1, 180)])
def test_a_thin_wall_stops_a_fast_ball_from_either_side(rollsweep, start, heading):
    tube = "kind: revolved, points: [[0.5, 0], [0.5, 1]]"
    launch = {"speed": 50, "heading": heading, "timestep": 0.005, "duration": 0.05, "friction": 0}
    data = scene(rollsweep, ["kind: plane", tube], f"start: [{start}, 0]", erp=0, **launch)
    assert data.final_x == pytest.approx(0.52 if start else 0.48, abs=0.005)


def test_a_paddle_strikes_a_ball_that_had_stopped(rollsweep):
    """From a wall that comes at U, it leaves at (1 + e) U. The paddle starts at 2 s."""
    paddle = "kind: box, size: [0.001, 1, 1], position: [-1, 0], velocity: [20, 0, 0], starts: 2"
    launch = {"restitution": 0.5, "friction": 0, "duration": 2.2, "erp": 0}
    data = scene(rollsweep, ["kind: plane", paddle], **launch)
    assert data.status == MOVING and data.final_speed == pytest.approx(30)
    assert data.final_x == pytest.approx(30 * (0.2 - 0.9795 / 20), rel=2e-3)


@pytest.mark.parametrize("model", ["clamped", "spring", "constant"])
def test_a_gate_lets_a_ball_fall_through_regions(rollsweep, model):
    regions = """start: [0, 0]
regions:
  - {name: beam, size: [1, 1, 1e-6], position: [0, 0, -0.98]}
  - {name: pit, radius: 1, height: 1e-6, position: [0, 0, -1.98], removes: true}
  - {name: below, size: [1, 1, 1], position: [0, 0, -2.4801], removes: true}
"""
    gate = "kind: plane, vanishes: 3 s"
    data = scene(rollsweep, [gate], regions, crr=0.1, duration=9, settle=0, model=model)
    assert data.beam_time == pytest.approx(3 + (2 / G) ** 0.5, abs=1e-3)
    assert data.pit_entry_speed == pytest.approx((4 * G) ** 0.5, rel=2e-3)
    assert [data.beam_count, data.pit_count, data.below_count, data.pit_mass] == [0, 1, 0, 1]
    assert data.status == LEFT and data.below_time.isnull() and data.pit_rate.isnull()
    assert data.steps < 3700


def test_a_belt_that_stays_throws_a_ball_off_its_end(rollsweep):
    belt = "kind: box, size: [2, 1, 0.1], position: [0, 0, -0.05], velocity: [2, 0, 0], stays: true"
    pit = "regions: [{name: pit, size: [9, 9, 1], position: [0, 0, -1.48], removes: true}]"
    data = scene(rollsweep, [belt], f"start: [-0.5, 0]\n{pit}", crr=1, friction=5, duration=3)
    assert data.final_x == pytest.approx(1 + 2 * (2 / G) ** 0.5, rel=2e-3)


def test_the_end_of_a_belt_that_stays_is_a_wall(rollsweep):
    belt = "kind: box, size: [2, 1, 1], position: [1.1, 0], velocity: [2, 0, 0], stays: true"
    data = scene(rollsweep, ["kind: plane", belt], speed=1, friction=0, erp=0)
    assert data.final_x == pytest.approx(0.08, abs=2e-3)


def test_what_has_vanished_catches_nothing(rollsweep):
    assert scene(rollsweep, ["kind: plane, vanishes: 0.1"]).why_moving == FELL_OFF


def test_solve_finds_the_belt_that_carries_a_ball_so_far(rollsweep):
    rest = """start: [0, 0]
variables: {belt: 1}
solve: {for: {belt: [0.1, 5]}, until: {final_speed: 0.5}}"""
    data = scene(rollsweep, ["kind: plane, velocity: [belt, 0, 0]"], rest)
    assert data.belt == pytest.approx(0.5 * (1 + K) / K, rel=1e-3)


def test_fit_takes_no_place_from_a_body_that_is_cut_off(rollsweep):
    rollsweep.write(
        "a.yaml",
        """scene: custom
parameters: {radius: 0.03, duration: 2}
obstacles: [{kind: plane}]
bodies: [{name: cue, position: [0, 0]}]
fit: {for: {crr: [0.005, 0.025]}}""",
    )
    rollsweep.write("a.csv", "speed,cue_x\n0.5,0.892\n0.45,0.723\n0.4,0.571\n")
    assert "does not come to rest" in rollsweep.refusal("fit", "a.yaml", "a.csv")
