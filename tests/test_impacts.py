"""Impacts through touching bodies, slow rebounds, crowded tables, and doubtful impacts."""

import numpy as np
import pytest
from conftest import findings_of

G, R, STOPPED = 9.81, 0.03, 1
FLOOR = "{kind: plane, restitution: 0}"
SMOOTH = {"crr": 0, "friction": 0, "slip": 1, "timestep": 1e-3, "duration": 0.1}
CLOTH = {"crr": 0.03, "friction": 0.2, "spin_coefficient": 1e-3, "timestep": 2e-3, "settle": 0}


def table(rollsweep, bodies, obstacles=FLOOR, **parameters):
    listed = "".join(f"- {{name: b{i}, {body}}}\n" for i, body in enumerate(bodies))
    scene = f"obstacles: [{obstacles}]\nbodies:\n{listed}"
    return rollsweep.sweep("custom", scene, **{"radius": R, **parameters})


def of_each(data, field, count):
    return np.array([data[f"b{i}_{field}"].item() for i in range(count)])


def cushions(half, more=""):
    sides = [(1, 0), (-1, 0), (0, 1), (0, -1)]
    walls = (f"position: [{half * x}, {half * y}], normal: [{-x}, {-y}, 0]{more}" for x, y in sides)
    return ", ".join([FLOOR, *(f"{{kind: plane, {wall}}}" for wall in walls)])


def speeds_after_blows(masses, restitution):
    """Of a row with tiny gaps, in which the first comes at 1 m/s."""
    speeds = np.eye(len(masses))[0]
    while (closing := -np.diff(speeds)).max() > 1e-9:
        i = closing.argmax()
        impulse = (1 + restitution) * closing[i] / (1 / masses[i] + 1 / masses[i + 1])
        speeds[i : i + 2] += [-impulse / masses[i], impulse / masses[i + 1]]
    return speeds


@pytest.mark.parametrize("restitution", [1, 0.95])
@pytest.mark.parametrize("count", range(2, 9))
def test_a_row_passes_an_impact_on(rollsweep, count, restitution):
    heading = np.random.default_rng(count).uniform(-180, 180)
    along = np.array([np.cos(np.radians(heading)), np.sin(np.radians(heading))])
    row = [f"position: {list(x * along)}" for x in [-0.08, *(2 * R * np.arange(count))]]
    blow = {**SMOOTH, "duration": 1, "speed": 1, "heading": heading}  # the last blows are slow
    data = table(rollsweep, row, restitution=restitution, **blow)
    expected = speeds_after_blows(np.ones(count + 1), restitution)
    assert of_each(data, "speed", count + 1) == pytest.approx(expected, abs=1e-3)
    assert data.impact_gain == 0 and data.split_steps == 0


def test_unequal_balls_keep_momentum_and_energy(rollsweep):
    masses = np.array([5, 2, 1, 0.3])
    row = [f"position: [{x}, 0], mass: {m}" for x, m in zip([-0.08, 0, 0.06, 0.12], masses)]
    speeds = of_each(table(rollsweep, row, speed=1, restitution=1, **SMOOTH), "speed", 4)
    assert [masses @ speeds, masses @ speeds**2] == pytest.approx([5, 5], rel=1e-4)


def test_a_ball_on_a_cushion_passes_the_blow_to_it(rollsweep):
    wall = f"{FLOOR}, {{kind: plane, position: [{R}, 0], normal: [-1, 0, 0], restitution: 0.5}}"
    balls = ["position: [-0.08, 0]", "position: [0, 0]"]
    data = table(rollsweep, balls, wall, speed=1, restitution=1, erp=0, **SMOOTH)
    assert of_each(data, "speed", 2) == pytest.approx([0.5, 0], abs=1e-3)


@pytest.mark.parametrize("gap", [-1e-7, 0, 1e-12, 1e-5, 1e-3])
@pytest.mark.parametrize("degrees", [30, 45])
def test_a_combination_leaves_along_its_line_of_centres(rollsweep, degrees, gap):
    angle = np.radians(degrees)
    x, y = (2 * R + gap) * np.cos(angle), (2 * R + gap) * np.sin(angle)
    balls = ["position: [-0.1234, 0]", "position: [0, 0]", f"position: [{x}, {y}]"]
    data = table(rollsweep, balls, speed=[3, 6], restitution=1, **SMOOTH)
    expected = np.arcsin(y / (2 * R))  # the middle ball closes the gap along x
    assert np.arctan2(data.b2_y - y, data.b2_x - x).values == pytest.approx(expected, abs=1e-3)
    assert (data.b2_speed / data.speed).values == pytest.approx(np.cos(expected), abs=1e-3)


def rack(offset, side=1):
    places = [(i * 3**0.5 * R, (2 * j - i) * R) for i in range(5) for j in range(i + 1)]
    return [f"position: [{x}, {side * y}]" for x, y in [(-0.1, offset), *places]]


def test_a_square_break_is_symmetric_and_keeps_its_energy(rollsweep):
    data = table(rollsweep, rack(0), speed=5, restitution=1, **{**SMOOTH, "timestep": 1e-4})
    speeds, ys = of_each(data, "speed", 16), of_each(data, "y", 16)
    assert speeds @ speeds == pytest.approx(25, rel=1e-3)
    assert np.sort(ys) == pytest.approx(-np.sort(ys)[::-1], abs=1e-4)
    assert set(np.argsort(speeds)[-2:]) == {11, 15}  # the far corners


@pytest.mark.parametrize("seed", range(3))
def test_a_break_comes_to_rest_and_its_mirror_image_mirrors_it(rollsweep, seed):
    random = np.random.default_rng(seed)
    offset, speed = random.uniform(0, 0.02), random.uniform(1, 3)
    shot = {"speed": speed, "restitution": 0.95, **CLOTH}
    right, left = (table(rollsweep, rack(offset, side), cushions(0.8), **shot) for side in (1, -1))
    assert right.status == STOPPED and left.status == STOPPED
    assert of_each(left, "x", 16) == pytest.approx(of_each(right, "x", 16), abs=1e-4)
    assert of_each(left, "y", 16) == pytest.approx(-of_each(right, "y", 16), abs=1e-4)


@pytest.mark.parametrize("seed", range(6))
def test_a_crowded_table_comes_to_rest(rollsweep, seed):
    random = np.random.default_rng(seed)
    cells = random.permutation(49)[: random.integers(16, 41)]
    balls = [
        f"position: [{0.1 * (cell % 7 - 3):.1f}, {0.1 * (cell // 7 - 3):.1f}], "
        f"speed: {random.uniform(0, 0.5)}, heading: {random.uniform(-180, 180)}"
        for cell in cells
    ]
    bounce = {"restitution": [0, 0.5, 0.95][seed % 3], "ball_friction": 0.05 * (seed % 2)}
    data = table(rollsweep, balls, cushions(0.4), duration=10, **bounce, **CLOTH)
    assert data.status == STOPPED and data.steps * data.timestep < 5


def test_balls_side_by_side_stop_with_the_fastest(rollsweep):
    balls = [f"position: [0, {0.1 * i}], speed: {0.2 + 0.01 * i}" for i in range(16)]
    data = table(rollsweep, balls, crr=0.01, timestep=1e-3, settle=0)
    assert data.steps * 1e-3 == pytest.approx(0.35 * 1.4 / (0.01 * G), abs=3e-3)


@pytest.mark.parametrize("shape", ["sphere", "cylinder"])
def test_a_slow_body_rebounds_from_an_upright_wall(rollsweep, shape):
    wall = f"{FLOOR}, {{kind: plane, position: [0.05, 0], normal: [-1, 0, 0]}}"
    slow = {**SMOOTH, "timestep": 1 / 60, "duration": 1, "speed": [0.05, 0.3], "shape": shape}
    data = table(rollsweep, ["position: [0, 0]"], wall, restitution=0.8, **slow)
    assert data.final_speed.values == pytest.approx([0.04, 0.24], rel=1e-6)


def test_slow_balls_rebound_from_each_other(rollsweep):
    slow = {**SMOOTH, "timestep": 1 / 60, "duration": 1, "speed": 0.1}
    data = table(rollsweep, ["position: [0, 0]", "position: [0.1, 0]"], restitution=0.8, **slow)
    assert of_each(data, "speed", 2) == pytest.approx([0.01, 0.09], rel=1e-6)


@pytest.mark.parametrize("push", [{"incline": 5}, {"slip": -10, "speed": 0.2}])
def test_a_ball_that_is_pressed_to_a_wall_does_not_hop_for_ever(rollsweep, push):
    wall = f"{FLOOR}, {{kind: plane, position: [0.05, 0], normal: [-1, 0, 0], friction: 0}}"
    data = table(rollsweep, ["position: [0, 0]"], wall, restitution=0.8, **CLOTH, **push)
    assert data.status == STOPPED


def test_a_rebound_that_erp_makes_is_measured_and_told(rollsweep):
    wall = f"{FLOOR}, {{kind: plane, position: [0.0502, 0], normal: [-1, 0, 0]}}"
    data = table(rollsweep, ["position: [0, 0]"], wall, speed=1, erp=[0, 0.2], **SMOOTH)
    assert data.erp_rebound.values == pytest.approx([0, 0.2 * 0.8], abs=1e-6)
    assert data.final_speed.values == pytest.approx(data.erp_rebound.values, abs=1e-6)
    assert "erp_rebound" in findings_of(rollsweep.folder / "sweep1.h5")


def test_rods_that_meet_are_doubted_and_a_gain_of_energy_is_told(rollsweep):
    rods = ["position: [0, 0, 1]", "position: [0.2, 0.0081, 0.9853], mass: 5.6, heading: 152"]
    rod = {"shape": "cylinder", "radius": 0.02, "length": 0.12, "mass": 1, "speed": 9.5, "slip": 1}
    blow = {"restitution": 1, "ball_friction": [0, 0.3], "timestep": 1e-4, "duration": 0.03}
    data = table(rollsweep, rods, **rod, **blow)
    gain = data.energy_gain * 6.6 * G / (9.5**2 / 2)
    assert (data.rod_impacts > 0).all()
    assert (data.impact_gain >= gain - 1e-3).all()  # of the worst blow; another may lose some
    found = findings_of(rollsweep.folder / "sweep1.h5")
    assert "rod_impacts" in found and ("impact_gain" in found) == bool(gain.max() > 1e-3)
