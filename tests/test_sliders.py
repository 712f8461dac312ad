"""Obstacles that slide: against closed forms on bodies, and as lids on grains."""

import numpy as np
import pytest
import xarray as xr

G = 9.81
BALL = {"radius": 0.05, "mass": 0.2}
PLATE = "name: lid, kind: box, size: [1, 1, 0.02]"


def scene(slider, body="position: [0, 0, 0.05]", more=""):
    return f"obstacles: [{{name: floor, kind: plane}}, {{{slider}}}]\n" + (
        f"bodies: [{{name: ball, {body}}}]\n{more}"
    )


@pytest.mark.parametrize(
    "keys, travel",
    [
        ("slides: [0, 0, 1]", -G / 2),
        ("slides: [0, 0, -2], force: [7, 0, 4 N]", (G - 2) / 2),
        ("slides: [3, 0, -4], starts: 0.5 s", 0.8 * G / 8),
        ("slides: [0, 0, 1], stops: 0.5 s", -G / 8),
        ("slides: [0, 0, 1], vanishes: 0.5 s", -G / 8),
        ("slides: [0, 0, 1], velocity: [1, 0, 0], angular_velocity: [0, 0, 3]", -G / 2),
        ("slides: [0, 0, 1], top_speed: 2 m/s", -2 + 2**2 / (2 * G)),
    ],
)
def test_a_free_slider_falls(rollsweep, keys, travel):
    layout = scene(f"{PLATE}, position: [0, 0, 9], mass: 2, {keys}")
    data = rollsweep.sweep("custom", layout, duration=1, **BALL)
    assert data.lid_travel == pytest.approx(travel, rel=1e-3)


def test_the_travel_is_recorded(rollsweep):
    layout = scene(f"{PLATE}, position: [0, 0, 9], mass: 2, slides: [0, 0, 1]")
    text = "scene: custom\nparameters: {mass: 1, radius: 0.05, duration: 1}\n" + layout
    path = xr.load_dataset(rollsweep.file(text + "record: {every: 0.1}"), group="trajectory")
    expected = -G / 2 * path.time.values**2
    assert path.lid_travel.values.ravel() == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    "shape",
    [
        "kind: box, size: [1, 1, 0.02], position: [0, 0, 0.21]",
        "kind: plane, normal: [0, 0, -1], position: [0, 0, 0.2]",
        "kind: revolved, points: [[0, 0], [1, 0]], position: [0, 0, 0.2]",
        "kind: post, radius: 0.3, height: 0.1, position: [0, 0, 0.2]",
    ],
)
@pytest.mark.parametrize("mass, step", [(0.01, {}), (500, {}), (5, {"timestep": "1 ms"})])
def test_a_piston_rests_on_a_ball(rollsweep, shape, mass, step):
    slider = f"name: lid, {shape}, slides: [0, 0, 1], mass: {mass}, force: [0, 0, -30 N]"
    data = rollsweep.sweep("custom", scene(slider), **BALL, **step)
    assert data.status == 1
    assert data.lid_travel == pytest.approx(-0.1, abs=1e-5)
    assert data.lid_force_z == pytest.approx(30 + mass * G, rel=1e-3)
    assert data.floor_force_z == pytest.approx(-30 - (mass + 0.2) * G, rel=1e-3)


@pytest.mark.parametrize("restitution", [0, 0.5, 1])
def test_a_ball_shares_its_momentum_and_its_energy(rollsweep, restitution):
    slider = "name: lid, kind: box, size: [0.1, 1, 1], position: [0.3, 0, 1], slides: [1, 0, 0]"
    layout = scene(f"{slider}, mass: 0.6", "position: [0, 0, 1], velocity: [1, 0, 0]")
    data = rollsweep.sweep(
        "custom", layout, gravity=0, duration=1, measure_from=0, restitution=restitution, **BALL
    )
    speed = (1 + restitution) * 0.2 / 0.8
    assert data.ball_vx == pytest.approx(1 - 3 * speed, abs=1e-3)
    assert data.lid_travel == pytest.approx(0.8 * speed, rel=1e-3)
    assert data.lid_power == pytest.approx(-0.6 * speed**2 / 2, rel=2e-3)


def test_a_ball_rolls_on_a_plate_that_is_pulled(rollsweep):
    """The ball follows at 2/7 of the plate's acceleration."""
    slider = "name: lid, kind: box, size: [9, 1, 0.1], position: [0, 0, 1], slides: [1, 0, 0]"
    layout = scene(f"{slider}, mass: 0.1, force: [0.2 N, 0, 0]", "position: [0, 0]")
    data = rollsweep.sweep("custom", layout, duration=1, crr=0, **BALL)
    acceleration = 0.2 / (0.1 + 0.2 * 2 / 7)
    assert data.lid_travel == pytest.approx(acceleration / 2, rel=5e-3)
    assert data.ball_vx == pytest.approx(acceleration * 2 / 7, rel=5e-3)


def test_a_lid_that_moves_across_rolls_the_ball_at_half_its_speed(rollsweep):
    slider = f"{PLATE}, position: [0, 0, 0.11], slides: [0, 0, 1], mass: 3, velocity: [0.2, 0, 0]"
    data = rollsweep.sweep("custom", scene(slider), duration=1, crr=0, **BALL)
    assert data.ball_vx == pytest.approx(0.1, rel=5e-3)
    assert data.lid_travel == pytest.approx(0, abs=1e-5)


@pytest.mark.unsanitized
@pytest.mark.parametrize("share, count", [(0.01, 90), (1, 90), (1, 8)])
def test_the_floor_and_the_wall_carry_a_lid(rollsweep, share, count):
    """At 25 kPa, of which the lid's own weight is this share."""
    load = 25e3 * np.pi * 0.015**2
    layout = f"""obstacles:
- {{name: floor, kind: plane}}
- {{name: wall, kind: revolved, points: [[15 mm, 0], [15 mm, 0.1]]}}
- {{name: lid, kind: revolved, points: [[0, 0], [15 mm, 0]], position: [0, 0, 6 cm],
   slides: [0, 0, 1], mass: {share * load / G}, force: [0, 0, {(share - 1) * load}],
   starts: settled}}
grains: [{{fill: {{radius: 15 mm, height: 6 cm}}}}]"""
    data = rollsweep.sweep("custom", layout, count=count, radius=0.003, duration=3)
    weight = count * 2500 * 4 / 3 * np.pi * 0.003**3 * G
    assert data.status == 1 and data.overlap < 0.05
    assert data.floor_force_z + data.wall_force_z == pytest.approx(-load - weight, rel=0.02)


def bed(lid="", floor="", more=""):
    """For 60 grains, under a lid of 0.1 kg that has come to rest by 0.9 s."""
    return f"""obstacles:
- {{name: base, kind: plane, position: [0, 0, -1 cm]}}
- {{name: floor, kind: box, size: [0.1, 0.1, 2 mm], position: [0, 0, -1 mm], {floor}}}
- {{name: wall, kind: revolved, points: [[12 mm, -1 cm], [12 mm, 0.2]]}}
- {{name: lid, kind: revolved, points: [[0, 0], [12 mm, 0]], position: [0, 0, 5 cm],
   slides: [0, 0, 1], mass: 0.1, top_speed: 0.2, starts: 0.1 s, {lid}}}
{more}
grains: [{{fill: {{radius: 12 mm, height: 5 cm}}}}]"""


BED = {"count": 60, "radius": 0.003, "duration": 3}
BED_WEIGHT = 60 * 2500 * 4 / 3 * np.pi * 0.003**3 * G


@pytest.mark.unsanitized
def test_a_bed_under_a_lid_is_static(rollsweep):
    far = "- {kind: sphere, radius: 1 cm, position: [1, 0, 1], vanishes: 1.5 s}"
    short, long = (rollsweep.sweep("custom", bed(more=more), **BED) for more in ("", far))
    assert short.status == 1 and long.status == 1
    assert long.lid_travel == short.lid_travel
    assert long.floor_force_z == pytest.approx(float(short.floor_force_z), rel=1e-6)


@pytest.mark.unsanitized
def test_a_sleeping_lid_follows_its_bed_down(rollsweep):
    """The floor vanishes, and the bed drops by 1 cm and packs anew."""
    shut, opened = (
        rollsweep.sweep("custom", bed(floor=floor), **BED) for floor in ("", "vanishes: 1 s")
    )
    assert opened.status == 1 and opened.overlap < 0.05
    densest = 60 * 4 / 3 * 0.003**3 / (0.74 * 0.012**2)  # the height of a close packing
    assert densest - 0.06 < opened.lid_travel < shut.lid_travel - 0.007
    carried = opened.base_force_z + opened.wall_force_z
    assert carried == pytest.approx(-0.1 * G - BED_WEIGHT, rel=0.02)


@pytest.mark.unsanitized
def test_a_sleeping_lid_that_vanishes_unloads_its_bed(rollsweep):
    data = rollsweep.sweep("custom", bed(lid="vanishes: 1 s"), **BED)
    assert data.floor_force_z + data.wall_force_z == pytest.approx(-BED_WEIGHT, rel=0.02)


@pytest.mark.unsanitized
def test_a_sleeping_lid_passes_on_the_weight_of_what_lands_on_it(rollsweep):
    more = """- {kind: box, size: [0.1, 0.1, 2 mm], position: [0, 0, 59 mm], vanishes: 1 s}
bodies: [{radius: 1 cm, mass: 0.05, position: [0, 0, 7 cm]}]"""
    data = rollsweep.sweep("custom", bed(more=more), **BED)
    carried = data.floor_force_z + data.wall_force_z
    assert carried == pytest.approx(-0.15 * G - BED_WEIGHT, rel=0.02)


@pytest.mark.unsanitized
def test_a_jenike_cell_has_the_ratio_of_the_forces_on_its_top(rollsweep):
    layout = """obstacles:
- {kind: plane, friction: 3, crr: 1.5, velocity: [0.02, 0, 0], starts: 0.55 s}
- {kind: revolved, points: [[22, 0], [22, 9], [40, 9]], unit: mm, velocity: [0.02, 0, 0],
   starts: 0.55 s}
- {name: top, kind: revolved, points: [[22, 9], [22, 60]], unit: mm}
- {name: top, kind: revolved, points: [[0, 0], [22 mm, 0]], position: [0, 0, 5 cm],
   slides: [0, 0, 1], mass: 1.9, top_speed: 0.1, starts: 0.15 s, friction: 3, crr: 1.5}
grains: [{fill: {radius: 22 mm, height: 5 cm}}]
measure: [shear]"""
    data = rollsweep.sweep("custom", layout, count=150, radius=0.003, duration=0.75)
    assert data.shear_friction == pytest.approx(data.top_force_x / data.top_force_z, rel=0.01)
    assert data.overlap < 0.05


@pytest.mark.long
def test_shear_friction_rises_with_friction(rollsweep):
    """Without friction, Peyneau and Roux (2008) find 0.10 in the limit of slow shear."""
    data = rollsweep.sweep("shear_cell", count=400, crr=0.05, friction=[0, 0.1, 0.5])
    assert 0.1 < data.shear_friction[0] < 0.2
    assert (np.diff(data.shear_friction) > 0.03).all() and (data.overlap < 0.05).all()


@pytest.mark.parametrize(
    "keys, words",
    [
        ("name: a, mass: 1", "'mass' is for an obstacle that slides"),
        ("name: a, slides: [0, 0, 1]", "mass"),
        ("slides: [0, 0, 1], mass: 1", "name"),
        ("name: a, slides: [0, 0, 0], mass: 1", "must not be zero"),
        ("name: a, slides: [0, 0, 1], mass: 0", "mass"),
        ("name: a, slides: [0, 0, 1], mass: 1, stays: true", "cannot slide"),
        ("name: a, slides: [0, 0, 1], mass: 1, velocity: [0, 1, 1]", "across that direction"),
        ("name: a, slides: [0, 0, 1], mass: 1, motion: {shift: [0, 0, 0]}", "but no motion"),
        ("name: a, slides: [0, 0, 1], mass: 1, repeat: {count: 2, step: [3, 0, 0]}", "own way"),
    ],
)
def test_a_wrong_slider_is_refused(rollsweep, keys, words):
    layout = scene(f"kind: sphere, radius: 1, position: [0, 0, 5], {keys}")
    file = rollsweep.write(
        "a.yaml", "scene: custom\nparameters: {mass: 1, radius: 0.05}\n" + layout
    )
    message = rollsweep.refusal("check", file)
    assert words in message and "a.yaml:3" in message


def test_a_deck_is_refused(rollsweep):
    file = rollsweep.write("a.yaml", "scene: shear_cell\nparameters: {count: 400}")
    assert "'lid', which `slides`" in rollsweep.refusal("deck", file, "-o", "deck")
