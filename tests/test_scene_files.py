"""`new --scene` writes a built-in scene as a custom one, and bodies can be launched anyhow."""

import numpy as np
import pytest
import xarray as xr
from conftest import ROOT

BALL = ["radius=3cm", "crr=0.05", "timestep=1ms"]  # so that both take the same steps
GRAINS = ["count=40", "crr=0.4", "radius=3mm"]


@pytest.mark.parametrize(
    "scene, settings",
    [
        ("incline", [*BALL, "incline=1", "slip=1", "friction=0.3"]),
        ("drop", ["height=3", "restitution=0.3", "crr=0.2"]),
        ("groove", [*BALL, "groove_angle=[60,120]", "incline=1"]),
        ("ramp", [*BALL, "incline=[10,30]", "height=0.1", "shape=[sphere,hoop]"]),
        ("collision", [*BALL, "gap=0.1", "mass_ratio=2", "restitution=0.9", "heading=30"]),
        ("heap", GRAINS),
        ("heap", [*GRAINS, "lift_speed=0.2"]),
        ("drum", [*GRAINS, "duration=0.3", "drum_wall=[plain,rough]"]),
        ("shear_cell", ["count=300", "duration=0.02"]),
        ("hopper", [*GRAINS, "floor_slope=40", "tube_radius=2cm", "outlet_radius=12mm"]),
    ],
)
def test_a_written_scene_runs_as_the_built_in_one(rollsweep, scene, settings):
    options = [word for setting in settings for word in ("--set", setting)]
    rollsweep("new", "own", "--scene", scene)
    text = (rollsweep.folder / "own.yaml").read_text()
    assert "scene: custom" in text and "#" in text
    own = xr.load_dataset(rollsweep.file(text, *options))
    built_in = xr.load_dataset(rollsweep.file(f"scene: {scene}", *options))
    rounding = ("_theory", "_error", "_stderr", "_a1", "_a2", "fit_rms", "creep", "residual_speed")
    for name, expected in built_in.data_vars.items():
        if not name.endswith(rounding):
            found = own[name].transpose(*expected.dims).values
            assert found == pytest.approx(expected.values, rel=1e-6, abs=1e-9, nan_ok=True), name


def test_a_cart_cannot_be_written(rollsweep):
    assert "hinges" in rollsweep.refusal("new", "own", "--scene", "cart")
    assert "hopper" in rollsweep.refusal("new", "own", "--scene", "hoper")
    assert not list(rollsweep.folder.iterdir())


def launched(rollsweep, keys, parameters, obstacles="{kind: plane}", code=0):
    text = f"scene: custom\nparameters: {{{parameters}}}\nobstacles: [{obstacles}]\n"
    text += f"bodies: [{{name: a, {keys}}}]\nrecord: {{every: 0.1}}"
    if code:
        return rollsweep.refusal("check", rollsweep.write("a.yaml", text))
    return rollsweep.file(text)


def last_velocity(path, back=2, **where):
    track = xr.load_dataset(path, group="trajectory").sel(where).dropna("time")
    step = float(track.time[1] - track.time[0])
    return [float(track[k][-back] - track[k][-back - 1]) / step for k in "xyz"]


@pytest.mark.parametrize("seed", range(4))
def test_any_launch_ends_rolling_as_its_angular_momentum_says(rollsweep, seed):
    random = np.random.default_rng(seed)
    velocity, turning = [*random.uniform(-3, 3, 2), 0], random.uniform(-40, 40, 3)
    keys = f"position: [0, 0], velocity: {list(map(float, velocity))}, "
    keys += f"angular_velocity: {turning.tolist()}"
    path = launched(rollsweep, keys, "radius: 0.1, crr: 0, friction: 0.3, duration: 2")
    expected = (velocity + 0.4 * 0.1 * np.cross(turning, [0, 0, 1])) / 1.4
    assert last_velocity(path) == pytest.approx(expected, abs=1e-6)


def test_the_hook_ends_at_the_velocity_of_the_closed_form(rollsweep):
    path = rollsweep.file((ROOT / "experiments/hook.yaml").read_text())
    track = xr.load_dataset(path, group="trajectory").sel(turn=45)
    near_pins = track.where((track.x > 17.5) & (track.x < 18.2), drop=True)
    found = [np.polyfit(near_pins.time, near_pins[k], 1)[0] for k in "xy"]
    assert found == pytest.approx([(8 + 1.08) / 1.4, -1.08 / 1.4], rel=1e-3)


def test_a_throw_is_a_parabola(rollsweep):
    keys = "position: [0, 0], velocity: [3 m/s * cos(60), 0, 3 m/s * sin(60)]"
    data = xr.load_dataset(launched(rollsweep, keys, "crr: 0, duration: 0.4"))
    rise = 3 * 0.75**0.5 * 0.4 - 9.81 * 0.4**2 / 2
    assert (float(data.a_x), float(data.a_z) - 0.5) == pytest.approx((0.6, rise), abs=3e-4)


def test_without_gravity_a_ball_flies_straight_and_rebounds(rollsweep):
    keys = "position: [0, 0, 1], velocity: [0.3, 0, -1]"
    given = "gravity: 0, radius: 0.1, friction: 0, crr: 0, restitution: 0.5, erp: 0, duration: 2"
    for floor in ("{kind: plane}", "{kind: revolved, points: [[0, 0], [5, 0]]}"):
        path = launched(rollsweep, keys, given, floor)
        assert last_velocity(path) == pytest.approx([0.3, 0, 0.5], abs=1e-6)
        assert xr.load_dataset(path).why_moving == 3
    rollsweep("verify", path)
    rollsweep("replay", path, "-o", "a.csv")


@pytest.mark.parametrize("scene", ["heap", "drum", "hopper"])
def test_grains_that_must_settle_need_gravity(rollsweep, scene):
    text = f"scene: {scene}\nparameters:\n  gravity: [0, 1]"
    said = rollsweep.refusal("check", rollsweep.write("a.yaml", text).name)
    assert said.startswith("a.yaml:3:") and "settle" in said


@pytest.mark.parametrize(
    "keys", ["velocity: [1, 0, 0], speed: 1", "angular_velocity: [1, 0, 0], slip: 1"]
)
def test_a_launch_is_given_one_way(rollsweep, keys):
    assert "not both" in launched(rollsweep, f"position: [0, 0], {keys}", "", code=2)


def cup(rollsweep, *settings):
    options = [word for setting in settings for word in ("--set", setting)]
    return xr.load_dataset(rollsweep.file((ROOT / "experiments/cup.yaml").read_text(), *options))


@pytest.mark.parametrize("until", ["cup_count: 1", "cup_count: 0", "cup_visit: stayed"])
def test_a_central_putt_drops_up_to_the_speed_of_holmes(rollsweep, until):
    """1.63 m/s, from Holmes, Am. J. Phys. 59 (1991)."""
    solve = f"solve={{for: {{speed: [0.5, 3]}}, until: {{{until}}}}}"
    data = cup(rollsweep, "aim=0", "speed=1", solve)
    assert data.solve_status == 0 and float(data.speed) == pytest.approx(1.63, abs=0.1)


def test_a_putt_is_holed_or_lips_out_or_misses(rollsweep):
    data = cup(rollsweep, "aim=[0,45mm,60mm]", "speed=1.2")
    meanings = data.cup_visit.flag_meanings.split()
    assert [meanings[int(each)] for each in data.cup_visit] == ["stayed", "came_out", "missed"]


THROW = """scene: custom
variables: {elevation: 30 deg}
parameters: {radius: 2 cm, crr: 0.1, duration: 1.6 s}
obstacles: [{kind: plane, position: [0, 0, -1]}]
bodies: [{position: [0, 0, 1], velocity: [6 m/s * cos(elevation), 0, 6 m/s * sin(elevation)]}]
regions: [{name: net, size: [%s, 1, 0.1], position: [3, 0, -0.05], removes: true}]
solve: {for: {elevation: [%s]}, until: {%s}}
"""


def reach_of(degrees):
    along, up = 6 * np.cos(np.radians(degrees)), 6 * np.sin(np.radians(degrees))
    return along * (up + np.sqrt(up**2 + 2 * 9.81)) / 9.81


def test_a_throw_has_a_low_and_a_high_answer(rollsweep):
    data = xr.load_dataset(rollsweep.file(THROW % (20, "0, 90", "final_x: 3")))
    low, high = sorted([float(data.elevation), float(data.elevation_other)])
    assert high - low > 45 and [reach_of(low), reach_of(high)] == pytest.approx([3, 3], abs=0.01)


def test_both_edges_of_a_narrow_target_are_found(rollsweep):
    data = xr.load_dataset(rollsweep.file(THROW % (0.15, "45, 85", "net_count: 1")))
    edges = sorted(reach_of(float(data[name])) for name in ("elevation", "elevation_other"))
    assert edges == pytest.approx([2.925, 3.075], abs=0.06)
