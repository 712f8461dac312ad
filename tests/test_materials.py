"""Every pair's values reach its contacts."""

import itertools

import numpy as np
import pytest
import xarray as xr

G = 9.81
MATERIALS = """
scene: custom
materials:
  oak: {density: 700, friction: 0.4, crr: 0.04, restitution: 0.2}
  steel: {density: 7800, friction: 0.2, crr: 0.01, restitution: 0.8}
  felt: {density: 200, friction: 0.8, crr: 0.1, restitution: 0.1}
pairs:
  - {between: [steel, oak], friction: 0.25, crr: 0.03, restitution: 0.6}
  - {between: [oak, felt], friction: 0.7}
"""
DENSITY = {"oak": 700, "steel": 7800, "felt": 200}
# Friction, crr and restitution, worked out by hand.
EXPECTED = {
    ("oak", "oak"): (0.4, 0.04, 0.2),
    ("steel", "steel"): (0.2, 0.01, 0.8),
    ("felt", "felt"): (0.8, 0.1, 0.1),
    ("oak", "steel"): (0.25, 0.03, 0.6),
    ("felt", "oak"): (0.7, 0.07, 0.15),
    ("felt", "steel"): (0.5, 0.055, 0.45),
}
each_pair = pytest.mark.parametrize("one, other", list(itertools.product(DENSITY, repeat=2)))


def results_of(rollsweep, text):
    return xr.load_dataset(rollsweep.file(MATERIALS + text))


def expected(one, other):
    return EXPECTED[tuple(sorted([one, other]))]


@each_pair
def test_a_ball_slides_rolls_and_bounces_on_a_floor(rollsweep, one, other):
    friction, crr, restitution = expected(one, other)
    found = results_of(
        rollsweep,
        f"""parameters: {{radius: 1 cm, duration: 0.4 s}}
obstacles: [{{kind: plane, material: {other}}}]
bodies:
  - {{name: rolls, material: {one}, position: [0, 0], speed: 1}}
  - {{name: slides, material: {one}, position: [0, 1], speed: 20, slip: 1}}
  - {{name: bounces, material: {one}, position: [0, 2, 1.5 cm], velocity: [0, 0, -40]}}
""",
    )
    fall = G * 0.4**2 / 2
    assert 0.4 - found.rolls_x == pytest.approx(crr * fall / 1.4, rel=0.005)
    assert 8 - found.slides_x == pytest.approx(friction * fall, rel=0.005)
    assert found.bounces_z - 0.01 + fall == pytest.approx(restitution * 40 * 0.4, rel=0.005)


@each_pair
def test_two_balls_collide(rollsweep, one, other):
    """The first spins so fast that the two slide throughout."""
    friction, _, restitution = expected(one, other)
    found = results_of(
        rollsweep,
        f"""parameters: {{radius: 1 cm, duration: 1 s, gravity: 0}}
obstacles: [{{kind: plane, position: [0, 0, -1]}}]
bodies:
  - {{material: {one}, position: [-2.01 cm, 0, 0], velocity: [1, 0, 0],
      angular_velocity: [0, 0, 2000]}}
  - {{name: struck, material: {other}, position: [0, 0, 0]}}
""",
    )
    speed = (1 + restitution) * DENSITY[one] / (DENSITY[one] + DENSITY[other])
    assert found.struck_x == pytest.approx(speed, rel=0.005)
    assert found.struck_y == pytest.approx(friction * speed, rel=0.005)


@pytest.mark.parametrize(
    "floor, parameters, crr",
    [
        ("material: steel, crr: 0.09", "", 0.09),
        ("material: steel, coefficient: 0.9 mm", "", 0.09),
        ("material: steel", "wall_crr: 0.09", 0.055),
        ("name: floor", "wall_crr: 0.09", 0.09),
        ("name: floor", "crr: 0.08", 0.08),
    ],
)
def test_an_obstacles_own_value_comes_before_the_mean(rollsweep, floor, parameters, crr):
    text = f"""parameters: {{radius: 1 cm, speed: 1, {parameters}}}
obstacles: [{{kind: plane, {floor}}}]
bodies: [{{material: felt, position: [0, 0]}}]
"""
    assert results_of(rollsweep, text).deceleration == pytest.approx(crr * G / 1.4, rel=1e-6)


def test_a_pairs_value_is_an_axis_and_an_unknown(rollsweep):
    text = """  - {between: [felt, steel], crr: drag}
parameters: {radius: 1 cm, speed: 1}
obstacles: [{kind: plane, material: steel, crr: 0.3}]
bodies: [{material: felt, position: [0, 0]}]
"""
    found = results_of(rollsweep, text + "variables: {drag: [0.02, 0.06]}")
    np.testing.assert_allclose(found.deceleration, found.drag * G / 1.4, rtol=1e-6)
    solve = "variables: {drag: 0.1}\nsolve: {for: {drag: [0.01, 0.2]}, until: {deceleration: 0.5}}"
    assert results_of(rollsweep, text + solve).drag == pytest.approx(0.7 / G, rel=1e-3)


def test_groups_of_grains_take_their_materials(rollsweep):
    """Each lies on the tilted plate by itself. Felt is held, and steel rolls off."""
    found = results_of(
        rollsweep,
        """parameters: {incline: 5 %, duration: 1 s, size_spread: 0}
obstacles: [{name: plate, kind: plane, material: steel}]
grains:
  - {material: felt, count: 1, fill: {size: [11 mm, 11 mm, 10.1 mm], position: [0, 0, 5.05 mm]}}
  - {material: steel, count: 1, fill: {size: [11 mm, 11 mm, 10.1 mm], position: [0, 1, 5.05 mm]}}
record: {grains: true}
""",
    )
    weight = (200 + 7800) * 4 / 3 * np.pi * 0.005**3 * G
    assert -found.plate_force_z == pytest.approx(weight, rel=0.02)
    x = xr.load_dataset(rollsweep.folder / "sweep1.h5", group="grains").x.values
    assert abs(x[0]) < 1e-3 and x[1] == pytest.approx(G * 0.04 / 1.4 / 2, rel=0.06)


def test_a_built_in_scene_takes_the_walls_values(rollsweep):
    common = {"count": 30, "friction": 0.3, "crr": 0.05, "duration": 0.5}
    walls = rollsweep.sweep("heap", wall_friction=0.9, wall_crr=0.3, **common)
    grains = {**common, "friction": 0.9, "crr": 0.3}
    assert walls.floor_force_z == (
        rollsweep.sweep("heap", ball_friction=0.3, ball_crr=0.05, **grains).floor_force_z
    )


SCENE = "obstacles: [{kind: plane, material: felt}]\nbodies: [{material: oak, position: [0, 0]}]\n"


def test_check_prints_the_table(rollsweep):
    said = rollsweep("check", rollsweep.write("a.yaml", MATERIALS + SCENE)).stdout
    row = next(line for line in said.splitlines() if "oak on obstacle 1 (felt)" in line)
    assert row.split()[-4:] == ["0.7", "0.07", "0.15", "0"]


@pytest.mark.parametrize(
    "line, cause",
    [
        ("  - {between: [oak, stell]}", "did you mean 'steel'"),
        ("  - {between: [Oak, steel]}", "twice: it is on line 8"),
        ("  - {between: oak}", "two materials"),
        ("  - {between: [oak, oak], density: 1}", "density"),
        ("  - {between: [oak, oak], cohesion: 1 N, bond_number: 1}", "not both"),
        ("  - {between: [oak, oak], friction: [1, 2]}", "variable"),
        ("grains: [{material: sand, fill: {size: [1, 1, 1]}}]", "sand"),
        ("parameters: {wall_crr: [0.1, 0.2]}", "would change nothing"),
    ],
)
def test_refusals(rollsweep, line, cause):
    rollsweep.write("bad.yaml", f"{MATERIALS}{line}\n{SCENE}")
    said = rollsweep.refusal("check", "bad.yaml")
    assert said.startswith("bad.yaml:10:") and cause in said
