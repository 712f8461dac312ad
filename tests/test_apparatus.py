"""Grains in a custom scene, and the scene `hopper`."""

import numpy as np
import pytest
import xarray as xr
from conftest import ROOT, findings_of
from scipy.spatial import cKDTree

G, RADIUS = 9.81, 0.005
STOPPED, MOVING, UNRESOLVED = 1, 2, 4
SMALL = {"count": 150, "tube_radius": "30 mm", "outlet_radius": "22 mm", "floor_slope": 45}
SILO = """scene: custom
parameters: {{radius: 5 mm, density: 2500, crr: 0.1, friction: 0.5, duration: 3 s, seed: {seeds}}}
obstacles:
  - {{kind: revolved, points: {points}, unit: mm}}
  - {{kind: plane, vanishes: settled}}
grains:
  - {{count: {count}, fill: {{radius: {tube} mm, height: 0.4, position: [0, 0, 0]}}}}
regions:
  - {{name: out, size: [1, 1, 0.1], position: [0, 0, -0.065], removes: true}}
record: {{grains: true}}
"""
SMALL_SILO = SILO.format(
    seeds=[1, 2, 3, 4], points=[[22, 0], [30, 8], [30, 400]], count=150, tube=30
)
SILOS = np.genfromtxt(ROOT / "data/liggghts_silos.csv", delimiter=",", names=True)
SILO_KEYS = [name for name in SILOS.dtype.names if name not in ("seed", "discharge_rate")]


def custom(rollsweep, obstacles, grains, parameters="", rest=""):
    """Its results and its grains."""
    path = rollsweep.file(
        f"scene: custom\nparameters: {{{parameters}}}\nobstacles: [{obstacles}]\n"
        f"grains: [{grains}]\nrecord: {{grains: true}}\n{rest}"
    )
    return xr.load_dataset(path), xr.load_dataset(path, group="grains")


def agree(first, second, floor=0):
    """Two samples over seeds, within four standard errors of their difference."""
    error = np.hypot(*(each.std(ddof=1) / each.size**0.5 for each in (first, second)))
    return abs(first.mean() - second.mean()) <= 4 * error + floor


def test_the_rate_is_the_slope_of_what_the_replay_loses(rollsweep):
    data = rollsweep.sweep("hopper", "record: {grains: true}", **SMALL)
    rollsweep("replay", "sweep1.h5", "--stride", 1, "--every", 1000, "-o", "a.gif")
    rows = np.genfromtxt(rollsweep.folder / "a.csv", delimiter=",", names=True)
    masses = 2500 * 4 / 3 * np.pi * rows["grain_radius"] ** 3
    times, moments = np.unique(rows["time"], return_inverse=True)
    held = np.bincount(moments, masses * (rows["z"] > -3 * RADIUS))
    steady = (held <= 0.9 * held[0]) & (held > 0.4 * held[0])
    assert data.discharge_rate == pytest.approx(-np.polyfit(times[steady], held[steady], 1)[0])
    assert data.discharge_count == 150 and data.grains_left == 0 and data.status == STOPPED
    assert data.discharge_mass == pytest.approx(held[0])
    # The first grain lay on the gate, and falls four radii.
    assert data.discharge_entry_speed == pytest.approx((8 * G * RADIUS) ** 0.5, rel=0.08)
    assert data.discharge_time - data.release_time == pytest.approx(0.064, abs=0.005)


def test_a_silo_by_hand_is_the_hopper_on_any_threads_and_shards(rollsweep):
    path = rollsweep.file(SMALL_SILO, "--threads", 1)
    own = xr.load_dataset(path)
    built_in = rollsweep.sweep("hopper", seed=list(range(5, 17)), **SMALL)
    # So narrow an outlet jams once in eight times.
    rates = [each.dropna("seed").values for each in (own.out_rate, built_in.discharge_rate)]
    assert agree(*rates) and rates[0].size >= 2 and rates[1].size >= 7
    assert own.timestep == pytest.approx(0.1 * np.sqrt(0.005 / 9.81))
    assert own["count"] == 150 and own.solver == "iterative"
    shards = [rollsweep.file(SMALL_SILO, "--shard", f"{k}/2", "--threads", 3) for k in range(2)]
    rollsweep("merge", *shards, "-o", "merged.h5")
    assert (rollsweep.folder / "merged.h5").read_bytes() == path.read_bytes()


@pytest.mark.parametrize(
    "change, flow, cause",
    [
        ("outlet_radius: 9 mm", 2, "jammed"),
        ("outlet_radius: 22 mm, duration: 0.25", 3, "flow_out_of_time"),
    ],
)
def test_no_rate_has_its_cause(rollsweep, change, flow, cause):
    text = f"scene: hopper\nparameters: {{count: 150, tube_radius: 30 mm, {change}}}\n"
    rollsweep.write("a.yaml", text + "record: {grains: true}")
    rollsweep("run", "a.yaml", "-o", "a.h5")
    data = xr.load_dataset(rollsweep.folder / "a.h5")
    kept = xr.load_dataset(rollsweep.folder / "a.h5", group="grains").z.count()
    assert cause in findings_of(data)
    assert data.discharge_rate.isnull() and data.discharge_flow == flow
    assert kept == data.grains_left == 150 - data.discharge_count
    assert data.steps * data.timestep < 1 and (data.status == STOPPED) == (cause == "jammed")


@pytest.mark.unsanitized
def test_a_late_jam_keeps_its_rate_and_is_reported(rollsweep):
    """The fine grains run out, and the coarse ones above them cannot."""
    cone = "{kind: revolved, points: [[0.02, 0], [0.04, 0.04], [0.04, 1]]}"
    fine = "{count: 150, radius: 3 mm, fill: {radius: 0.04, height: 0.1}}"
    coarse = "{count: 1, radius: 0.03, density: 100,"
    coarse += " fill: {radius: 0.04, height: 1, position: [0, 0, 0.1]}}"
    pit = "regions: [{name: out, size: [1, 1, 1], position: [0, 0, -0.52], removes: true}]"
    data, _ = custom(rollsweep, cone, f"{fine}, {coarse}", "size_spread: 0", pit)
    assert data.out_rate > 0 and data.out_flow == 6 and data.grains_left == 1
    assert data.out_share == pytest.approx(150 / (150 + 1000 * 100 / 2500))
    assert "jammed_late" in findings_of(data)


def test_millimetres_that_are_read_as_metres_get_a_note(rollsweep):
    rollsweep.write("a.yaml", SMALL_SILO.replace(", unit: mm", ""))
    assert "22 m in radius" in rollsweep("check", "a.yaml").stderr


@pytest.mark.unsanitized
def test_a_jam_under_a_high_column_ends_soon(rollsweep):
    data = rollsweep.sweep("hopper", count=500, tube_radius=0.02, outlet_radius=0.008, duration=3)
    assert data.status == STOPPED and data.discharge_flow == 2 and data.stop_time < 2


@pytest.mark.unsanitized
def test_a_heap_by_hand_is_the_heap_wherever_it_stands(rollsweep):
    place = "position: [1, 2, 3]"
    tube = f"{{kind: revolved, points: [[0.03, 0], [0.03, 1]], {place}, vanishes: settled}}"
    common = "count: 150, crr: 0.3, seed: [1, 2, 3, 4]"
    fill = f"{{fill: {{radius: 0.03, height: 1, {place}}}}}"
    own, _ = custom(rollsweep, f"{{kind: plane, {place}}}, {tube}", fill, common, "measure: [heap]")
    built_in = rollsweep.sweep("heap", count=150, crr=0.3, tube_radius=0.03, seed=[5, 6, 7, 8])
    for name in ("centre_height", "repose_angle", "packing_fraction", "heap_height"):
        assert agree(own[name].values, built_in[name].values), name


@pytest.mark.unsanitized
def test_a_drum_by_hand_is_the_drum_about_any_axis(rollsweep):
    smooth = "friction: 0, crr: 0"
    obstacles = f"""
    {{kind: revolved, points: [[50, -15], [50, 15]], unit: mm, normal: [1, 0, 0],
      position: [0, 1, 1],
      angular_velocity: [-3, 0, 0]}},
    {{kind: plane, position: [-15 mm, 0], normal: [1, 0, 0], {smooth}}},
    {{kind: plane, position: [15 mm, 0], normal: [-1, 0, 0], {smooth}}}"""
    fill = "{fill: {size: [0.03, 0.1, 0.1], position: [0, 1, 1]}}"  # its corners are outside
    common = {"count": 80, "duration": 1.5, "seed": [1, 2, 3]}
    own, grains = custom(rollsweep, obstacles, fill, str(common)[1:-1], "measure: drum")
    built_in = rollsweep.sweep("drum", drum_radius=0.05, drum_length=0.03, drum_speed=3, **common)
    assert agree(own.dynamic_angle.values, built_in.dynamic_angle.values)
    assert (np.hypot(grains.y - 1, grains.z - 1) < 0.047).all()


WALLS = {
    "revolved": "{kind: revolved, points: [[0, 0], [0.03, 0], [0.03, 2]]}",
    "box": "{kind: box, size: [1, 1, 1e-6]}, {kind: revolved, points: [[0.03, 0], [0.03, 2]]}",
    "cone": "{kind: revolved, points: [[0, 0], [0.03, 0.03], [0.03, 2]]}",
}


@pytest.mark.parametrize("wall", WALLS)
def test_no_grain_falls_through_a_thin_wall(rollsweep, wall):
    fill = "{count: 40, fill: {radius: 0.03, height: 0.3, position: [0, 0, 1]}}"
    data, grains = custom(
        rollsweep, WALLS[wall], fill, "radius: [1 mm, 5 mm], restitution: [0, 0.9], duration: 0.6"
    )
    assert data.status.isin([STOPPED, MOVING]).all() and (data.split_steps > 0).all()
    assert (grains.z > 0).all() and (np.hypot(grains.x, grains.y) < 0.03).all()


@pytest.mark.parametrize("wall", WALLS)
def test_heavy_grains_knock_no_light_one_through_a_thin_wall(rollsweep, wall):
    light = "{count: 200, radius: 1.5 mm, fill: {radius: 0.03, height: 0.1}}"
    heavy = "{count: 20, radius: 7 mm, fill: {radius: 0.03, height: 0.3, position: [0, 0, 1]}}"
    data, grains = custom(rollsweep, WALLS[wall], f"{light}, {heavy}", "duration: 0.5")
    assert data.status == MOVING
    assert (grains.z > 0).all() and (np.hypot(grains.x, grains.y) < 0.03).all()


@pytest.mark.unsanitized
def test_no_grain_is_pressed_through_a_thin_wall(rollsweep):
    tube = "{kind: revolved, points: [[0, 0], [0.02, 0], [0.02, 2]]}"
    fill = "{count: 800, fill: {radius: 0.02, height: 2}}"
    data, grains = custom(rollsweep, tube, fill, "friction: 0, duration: 0.6")
    assert grains.z.max() > 100 * RADIUS
    assert (grains.z > 0).all() and (np.hypot(grains.x, grains.y) < 0.02).all()


@pytest.mark.parametrize("count", [1, 3, 12])
def test_a_grain_that_is_crushed_against_a_wall_spoils_the_world(rollsweep, count):
    press = "{kind: plane, position: [0, 0, 0.02], normal: [0, 0, -1], velocity: [0, 0, -0.1]}"
    fill = f"{{count: {count}, fill: {{radius: 0.025, height: 0.02}}}}"
    parameters = "duration: 0.5, seed: [1, 2, 3, 4]"
    data, _ = custom(rollsweep, f"{WALLS['revolved']}, {press}", fill, parameters)
    assert (data.status == UNRESOLVED).all()


@pytest.mark.parametrize("seed", range(4))
def test_grains_start_inside_their_fill_and_clear_of_everything(rollsweep, seed):
    random = np.random.default_rng(seed)
    x, y = random.uniform(-0.02, 0.02, 2)
    obstacles = f"""{{kind: profile, points: [[-1, -0.2], [1, 0.22]]}},
    {{kind: sphere, radius: 0.02, position: [{x}, {y}, 0.03]}},
    {{kind: post, radius: 0.008, position: [0.03, 0.03]}},
    {{kind: box, size: [0.2, 0.02, 0.02], position: [0, -0.03, 0.04]}}"""
    fill = "fill: {size: [0.1, 0.1, 0.2], position: [0, 0, 0.1]}"
    groups = f"{{count: 150, {fill}}}, {{count: 300, radius: 2 mm, density: 900, {fill}}}"
    ball = "bodies: [{position: [-0.03, 0.03, 0.04], radius: 0.012, density: 2500}]"
    data, grains = custom(
        rollsweep, obstacles, groups, f"seed: {seed}, duration: 1e-9, timestep: 1e-9", ball
    )
    places, radii = np.column_stack([grains.x, grains.y, grains.z]), grains.radius.values
    beside_box = np.maximum(abs(places - [0, -0.03, 0.04]) - [0.1, 0.01, 0.01], 0)
    distances = [
        (grains.z - 0.01 - 0.21 * grains.x) / np.hypot(1, 0.21),
        np.linalg.norm(places - [x, y, 0.03], axis=1) - 0.02,
        np.hypot(grains.x - 0.03, grains.y - 0.03) - 0.008,
        np.linalg.norm(beside_box, axis=1),
        np.linalg.norm(places - [-0.03, 0.03, 0.04], axis=1) - 0.012,
        0.05 - abs(places[:, :2]).max(axis=1),
    ]
    assert (np.min(distances, axis=0) > radii - 1e-9).all() and data["count"] == 450
    first, second = cKDTree(places).query_pairs(0.011, output_type="ndarray").T
    gaps = np.linalg.norm(places[first] - places[second], axis=1) - radii[first] - radii[second]
    assert gaps.min() > -1e-9
    assert abs(grains.z[:150].mean() - grains.z[150:].mean()) < 0.015  # mixed, not in layers


@pytest.mark.parametrize("speed", [0.001, 0.3])
def test_a_belt_wakes_the_grains_that_sleep_on_it(rollsweep, speed):
    belt = f"{{kind: plane, velocity: [{speed}, 0, 0], starts: 1 s}}"
    fill = "{count: 40, fill: {radius: 0.02, height: 0.2}}"
    rough = "crr: 1, friction: 2, duration: [1, 1.5, 2]"
    _, grains = custom(rollsweep, belt, fill, rough)
    ways = grains.x.diff("duration")
    assert ways[1].median() == pytest.approx(0.5 * speed, rel=0.05)


def test_a_lone_grain_does_not_fall_asleep_on_a_gentle_slope(rollsweep):
    fill = "{count: 1, fill: {radius: 0.01, height: 0.02}}"
    _, grains = custom(rollsweep, "{kind: plane}", fill, "incline: 2, crr: 0.01, duration: 2")
    slope = np.radians(2)
    expected = G * (np.sin(slope) - 0.01 * np.cos(slope)) / 1.4 * 2**2 / 2
    assert grains.x.item() == pytest.approx(expected, rel=0.01)


def test_a_ball_wakes_a_sleeping_grain_and_shares_its_momentum(rollsweep):
    ball = "bodies: [{name: ball, position: [-0.3, 0], speed: 1}]"
    fill = "{count: 1, size_spread: 0, fill: {radius: 0.01, height: 0.02}}"
    smooth = "friction: 0, crr: 0, duration: 0.5, erp: 0"
    data, grains = custom(rollsweep, "{kind: plane}", fill, smooth, ball)
    assert data.ball_speed == pytest.approx(0.5, rel=1e-3)
    assert grains.x.item() == pytest.approx(0.5 * (0.5 - 0.29), abs=0.003)


def test_grains_that_fall_off_end_the_world_and_are_reported(rollsweep):
    pedestal = "{kind: post, radius: 0.02, height: 0.1, position: [0, 0, -0.1]}"
    fill = "{count: 60, fill: {radius: 0.03, height: 0.3}}"
    data, _ = custom(rollsweep, pedestal, fill, "crr: 0.3")
    assert data.status == MOVING and data.steps * data.timestep < 3
    assert "fell_off" in findings_of(rollsweep.folder / "sweep1.h5")


def test_the_outlet_is_an_axis_and_the_bin_keeps_its_grains(rollsweep):
    silo = """{kind: revolved, points: [[outlet, 0], [30, 8], [30, 400]], unit: mm},
    {kind: box, size: [1, 1, 0.01], position: [0, 0, -0.005], velocity: [0, 9, 0], starts: settled},
    {kind: revolved, points: [[0, -0.2], [0.06, -0.2], [0.06, 0]]}"""
    rest = """variables: {outlet: [4 mm, 24 mm]}
regions: [{name: bin, radius: 0.06, height: 0.18, position: [0, 0, -0.2]}]"""
    data, grains = custom(
        rollsweep, silo, "{count: 100, fill: {radius: 0.03, height: 0.4}}", "", rest
    )
    assert (data.status == STOPPED).all() and data.bin_count[0] == 0 and data.bin_count[1] > 90
    assert (data.bin_count == (grains.z < -0.02).sum("grain")).all()
    assert data.bin_rate[0].isnull() and data.bin_rate[1] > 0


FLOOR = "obstacles: [{kind: plane}]\n"
GRAINS = "grains: [{count: 9, fill: {size: [1, 1, 1]}}]\n"


@pytest.mark.parametrize(
    "text, line, cause",
    [
        (FLOOR + "grains:\n- fill: {radius: 0.02, height: 0.05}", 4, "too small"),
        (
            FLOOR + "grains:\n- fill: {size: [0.07, 0.07, 0.1], position: [0, 0, 0.05]}",
            4,
            "too small",
        ),
        (FLOOR + "grains:\n- fill: {size: [1, 1, 1], position: [0, 0, -1]}", 4, "not one fits"),
        (
            FLOOR + "variables: {n: [9, 5e4]}\ngrains: [{count: n, fill: {size: [0.2, 0.2, 1]}}]",
            4,
            "n=50000",
        ),
        (
            GRAINS + "obstacles:\n- kind: revolved\n  points: [[1, 0],\n [-1, 1]]",
            6,
            "crosses its axis",
        ),
        (
            GRAINS
            + "variables: {r: [1, -1]}\nobstacles: [{kind: revolved, points: [[r, 0], [1, 1]]}]",
            3,
            "negative",
        ),
        (GRAINS + "obstacles: [{kind: revolved, points: [[1, 0], [1, 0]]}]", 3, "all be the same"),
        ("start: [0, 0]\nobstacles:\n- kind: plane\n  vanishes: settled", 5, "no grains"),
        ("start: [0, 0]\nobstacles: [{kind: plane, starts: 1}]", 3, "no velocity"),
        ("start: [0, 0]\n" + FLOOR + "measure: [heap]", 4, "grains"),
        (GRAINS + FLOOR + "measure: [drum]", 4, "angular_velocity"),
        (GRAINS + FLOOR + "regions: [&a {name: a, size: [1, 1, 1]}, *a]", 4, "another region"),
        (GRAINS + FLOOR + "regions: [{name: a, radius: 1}]", 4, "height"),
        (GRAINS + FLOOR + "parameters: {count: [1, 2]}", 4, "change nothing"),
        (FLOOR + "grains: [{fill: {size: [1, 1, 1]}}]\nsolver: exact", 4, "up to 256"),
        (FLOOR + "grains: [&a {count: 6e4, fill: {size: [9, 9, 9]}}, *a]", 3, "limit is 100000"),
        (
            "obstacles: [{kind: revolved, points: [[0, 0], [9, 0]]}]\n"
            "bodies: [{position: [0, 0], shape: hoop}]",
            3,
            "sphere",
        ),
    ],
)
def test_what_cannot_run_is_refused_with_its_line(rollsweep, text, line, cause):
    rollsweep.write("a.yaml", "scene: custom\n" + text)
    message = rollsweep.refusal("run", "a.yaml", "-o", "a.h5")
    assert message.startswith(f"a.yaml:{line}:") and cause in message, message


@pytest.mark.long
@pytest.mark.parametrize("silo", np.unique(SILOS[SILO_KEYS]), ids=str)
def test_the_rate_is_that_of_dem(rollsweep, silo):
    expected = SILOS["discharge_rate"][SILOS[SILO_KEYS] == silo].mean()
    parameters = {key: silo[key] for key in SILO_KEYS}
    charge = silo["count"] * 2500 * 4 / 3 * np.pi * silo["radius"] ** 3
    duration = 0.6 + 0.7 * charge / expected
    data = rollsweep.sweep("hopper", seed=[1, 2], duration=duration, **parameters)
    print(parameters, data.discharge_rate.values, expected)
    assert data.discharge_rate.values.mean() == pytest.approx(expected, rel=0.12)
    assert (data.discharge_count + data.grains_left == silo["count"]).all()


def test_a_shallow_bed_that_drains_is_not_called_jammed(rollsweep):
    results = xr.load_dataset(rollsweep.file("scene: hopper\nparameters: {count: 200}\n"))
    flow = results["discharge_flow"]
    assert flow.attrs["flag_meanings"].split()[int(flow)] == "drained"
