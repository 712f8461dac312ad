"""What regions and drums report, where a world is not as the plainest hopper or drum."""

import numpy as np
import pytest
import xarray as xr
from conftest import findings_of

STOPPED, LEFT = 1, 5
GATE = "regions: [{name: gate, size: [0.1, 1, 1], position: [0.55, 0, 0], removes: true}]\n"


def flag(result):
    return result.flag_meanings.split()[int(result)]


@pytest.mark.parametrize("timestep", ["auto", "5 ms"])
def test_a_body_that_is_removed_has_left_and_not_stopped(rollsweep, timestep):
    layout = "obstacles: [{kind: plane}]\nstart: [0, 0]\n" + GATE
    data = rollsweep.sweep(
        "custom", layout, radius=0.01, crr=0.02, speed=[0.2, 1], timestep=timestep
    )
    assert data.status.values.tolist() == [STOPPED, LEFT] and flag(data.status[1]) == "left"
    for name in "stop_time", "stop_distance", "creep":
        assert data[name].isnull().values.tolist() == [False, True]
    assert data.gate_entry_speed[1] == pytest.approx(np.sqrt(1 - 9.81 * 0.02 / 1.4), rel=1e-3)


def test_only_the_first_body_leaves_the_world_for_its_status(rollsweep):
    bodies = "bodies: [{position: [0, 0]}, {position: [0, 0.1], speed: 1}]\n"
    data = rollsweep.sweep("custom", "obstacles: [{kind: plane}]\n" + bodies + GATE, radius=0.01)
    assert data.status == STOPPED and data.gate_count == 1


def test_solve_finds_the_speed_at_which_a_ball_leaves(rollsweep):
    layout = "obstacles: [{kind: plane}]\nstart: [0, 0]\n" + GATE
    layout += "solve: {for: {speed: [0.1, 1]}, until: {status: left}}"
    data = rollsweep.sweep("custom", layout, radius=0.01, crr=0.02)
    assert data.speed == pytest.approx(np.sqrt(9.81 * 0.02 / 1.4), rel=1e-3)


@pytest.mark.parametrize("timestep", ["auto", "5 ms"])
@pytest.mark.parametrize("height", [1e-6, 0.5])
def test_a_removed_ball_enters_no_region_behind(rollsweep, height, timestep):
    layout = f"""obstacles: [{{kind: plane, position: [0, 0, -9]}}]
bodies: [{{position: [0, 0, 0]}}]
regions:
  - {{name: pit, radius: 1, height: {height}, position: [0, 0, {-1.98 - height}], removes: true}}
  - {{name: below, size: [1, 1, 1], position: [0, 0, -2.4801]}}
  - {{name: above, size: [1, 1, 1], position: [0, 0, -1]}}
"""
    data = rollsweep.sweep("custom", layout, radius=0.02, duration=2, timestep=timestep)
    visits = [flag(data[f"{name}_visit"]) for name in ("above", "pit", "below")]
    assert visits == ["came_out", "stayed", "missed"] and data.below_time.isnull()


SPILLS = {
    "pedestal": "{kind: post, radius: 25 mm, height: 5 cm}",
    "plate": "{kind: box, size: [4 cm, 5 cm, 2 mm], position: [0, 0, 49 mm]}",
    "ledge": "{kind: box, size: [4 cm, 5 cm, 2 mm], position: [0, 0, 49 mm]}, "
    "{kind: plane, position: [0, 16 mm, 0], normal: [0, -1, 0]}, "
    "{kind: plane, position: [0, -16 mm, 0], normal: [0, 1, 0]}",
}


@pytest.mark.unsanitized
@pytest.mark.parametrize("support", SPILLS)
def test_a_spill_is_no_jam(rollsweep, support):
    layout = f"""obstacles: [{SPILLS[support]}]
grains: [{{fill: {{radius: 15 mm, height: 12 cm, position: [0, 0, 5 cm]}}}}]
regions: [{{name: spill, size: [2 m, 2 m, 4 cm], removes: true}}]
"""
    data = rollsweep.sweep(
        "custom", layout, radius=0.003, count=150, crr=0.3, friction=0.6, seed=[1, 2, 3]
    )
    assert (data.spill_count > 0).all() and (data.grains_left > 0).all()
    assert not any("jam" in kind for kind in findings_of(data))


@pytest.mark.parametrize("slope", [0, 45])
def test_an_outlet_that_is_too_narrow_jams(rollsweep, slope):
    hopper = dict(radius=0.003, count=80, tube_radius=0.015, crr=0.3, floor_slope=slope)
    data = rollsweep.sweep("hopper", outlet_radius=[0.002, 0.0045], **hopper)
    assert findings_of(data)["jammed"]["worlds"] == 2


def test_a_slot_that_is_too_narrow_jams(rollsweep):
    layout = """obstacles:
  - {kind: box, size: [4 cm, 20 cm, 2 mm], position: [22 mm, 0, -1 mm]}
  - {kind: box, size: [4 cm, 20 cm, 2 mm], position: [-22 mm, 0, -1 mm]}
  - {kind: revolved, points: [[3 cm, 0], [3 cm, 1]]}
grains: [{fill: {radius: 3 cm, height: 5 cm}}]
regions: [{name: out, size: [1, 1, 1 cm], position: [0, 0, -3 cm], removes: true}]
"""
    data = rollsweep.sweep("custom", layout, radius=0.003, count=120)
    assert flag(data.out_flow) == "jammed"


@pytest.mark.parametrize(
    "floor, flow", [("", "jammed"), (", {kind: plane, position: [0, 0, -2 cm]}", "drained")]
)
def test_a_plug_between_walls_is_a_jam_only_if_the_way_below_it_is_open(rollsweep, floor, flow):
    """One grain sticks to the nearer wall."""
    walls = "{kind: plane, position: [0, -3.02 mm, 0], normal: [0, 1, 0], cohesion: 0.05}, "
    walls += "{kind: plane, position: [0, 8 mm, 0], normal: [0, -1, 0]}"
    layout = f"""obstacles: [{walls}{floor}]
grains: [{{fill: {{size: [7 mm, 6.04 mm, 1 cm], position: [0, 0, 5 mm]}}}}]
regions: [{{name: out, size: [1, 1, 1 cm], position: [0, 0, -5 cm], removes: true}}]
"""
    data = rollsweep.sweep("custom", layout, radius=0.003, count=1, size_spread=0, crr=0.5)
    assert flag(data.out_flow) == flow


def test_a_door_in_a_wall_jams_only_if_it_is_low(rollsweep):
    layout = """variables: {door: [7 mm, 45 mm]}
obstacles:
  - {kind: box, size: [62 mm, 6 cm, 2 mm], position: [-29 mm, 0, -1 mm]}
  - {kind: box, size: [2 mm, 6 cm, 40 cm], position: [1 mm, 0, door + 20 cm]}
  - {kind: box, size: [2 mm, 6 cm, 40 cm], position: [-61 mm, 0, 20 cm]}
  - {kind: box, size: [64 mm, 2 mm, 40 cm], position: [-3 cm, 16 mm, 20 cm]}
  - {kind: box, size: [64 mm, 2 mm, 40 cm], position: [-3 cm, -16 mm, 20 cm]}
grains: [{fill: {size: [6 cm, 3 cm, 12 cm], position: [-3 cm, 0, 6 cm]}}]
regions: [{name: out, size: [1, 1, 2 cm], position: [0, 0, -4 cm], removes: true}]
"""
    data = rollsweep.sweep("custom", layout, radius=0.003, count=250, crr=0.3, seed=[1, 2])
    assert (data.grains_left > 0).all()
    low, high = (data.out_flow.isel(door=k) for k in range(2))
    assert [flag(each) for each in low] == ["jammed"] * 2
    assert not any("jam" in flag(each) for each in high)


def test_each_part_of_a_stream_has_its_rate(rollsweep):
    layout = """obstacles: [{kind: sphere, radius: 2 cm, position: [0, 0, -5 cm]}]
grains: [{rate: 50 g/s, fill: {radius: 15 mm, height: 2 cm}}]
regions:
  - {name: a, size: [1 m, 2 m, 4 cm], position: [0.5 m, 0, -0.2 m], removes: true}
  - {name: b, size: [1 m, 2 m, 4 cm], position: [-0.5 m, 0, -0.2 m], removes: true}
  - {name: far, size: [1 m, 1 m, 4 cm], position: [9 m, 0, -0.2 m]}
"""
    data = rollsweep.sweep("custom", layout, radius=0.003, count=300, duration=3, seed=[1, 2, 3])
    # Each of the 120 grains in a fit falls to one side by chance.
    for name in "a", "b":
        assert data[f"{name}_rate"].mean() == pytest.approx(0.025, rel=3 / np.sqrt(3 * 240))
    assert data.far_rate.isnull().all() and findings_of(data).keys() == {"flow_missed"}


def drum(wall, extra=""):
    return f"""measure: [drum]
obstacles:
  - {{kind: revolved, points: [[25 mm, -8 mm], [25 mm, 8 mm]], normal: [0, 1, 0], friction: 1,
     crr: 0.5, {wall}}}
  - {{kind: plane, position: [0, -8 mm, 0], normal: [0, 1, 0], friction: 0, crr: 0}}
  - {{kind: plane, position: [0, 8 mm, 0], normal: [0, -1, 0], friction: 0, crr: 0}}
grains: [{{fill: {{radius: 25 mm, height: 16 mm, position: [0, -8 mm, 0], normal: [0, 1, 0]}}}}]
{extra}"""


GRAINS = dict(radius=0.002, density=950, count=150, crr=0.15, friction=0.5)


@pytest.mark.unsanitized
def test_a_drum_is_measured_while_it_turns(rollsweep):
    turning = "angular_velocity: [0, 40 rpm, 0]"
    at_once = rollsweep.sweep("custom", drum(turning), duration=1.5, **GRAINS)
    for start, duration in ("2 s", 3.5), ("settled", 1.8):
        late = rollsweep.sweep(
            "custom", drum(f"{turning}, starts: {start}"), duration=duration, **GRAINS
        )
        assert abs(late.dynamic_angle - at_once.dynamic_angle) < 3
        assert abs(late.surface_angle - at_once.surface_angle) < 5


@pytest.mark.parametrize(
    "wall", ["angular_velocity: [0, 600 rpm, 0]", "angular_velocity: [0, 40 rpm, 0], starts: 9 s"]
)
def test_a_drum_without_a_bed_has_no_angle(rollsweep, wall):
    path = rollsweep.file(
        f"scene: custom\nparameters: {dict(GRAINS, count=40, duration=0.6)}\n{drum(wall)}"
    )
    data = xr.load_dataset(path)
    assert data.dynamic_angle.isnull() and data.surface_angle.isnull()
    assert "drum_without_bed" in findings_of(data)
