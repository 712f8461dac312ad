"""Balls and grains on meshes."""

import numpy as np
import pytest
import xarray as xr
from meshes import binary_stl, revolved, sheet

G, K = 9.81, 0.4
STOPPED = 1
WIDE = [-2, 2]


def fan():
    """Slivers that all meet where the ball starts."""
    return revolved([[0, 0], [3, 0]], 2000)


def patchwork():
    """Its seams are T-junctions, and one patch lies twice, once with its back up."""
    left, right = sheet([-2, 0.1], np.linspace(-2, 2, 8)), sheet(
        [0.1, 0.3, 2], np.linspace(-2, 2, 41)
    )
    return np.vstack([left, right, right[:, ::-1]])


def slivers():
    places = np.random.default_rng(1).uniform(-0.1, 1, 50)
    return sheet(np.sort([*WIDE, *places, *(places + 1e-6)]), WIDE)


FLOORS = {
    "two": lambda: sheet(WIDE, WIDE),
    "20000": lambda: sheet(*2 * [np.linspace(-2, 2, 101)]),
    "fan": fan,
    "patchwork": patchwork,
    "slivers": slivers,
    "slab": lambda: np.vstack([sheet(WIDE, WIDE), sheet(WIDE, WIDE) - [0, 0, 1e-6]]),
}


def on_mesh(rollsweep, triangles, rest="start: [0, 0]", keys="", **parameters):
    rollsweep.write("wall.stl", binary_stl(triangles))
    parameters = {"radius": 0.02, "crr": 0.05, "timestep": 0.001, "duration": 3, **parameters}
    return rollsweep.sweep(
        "custom", f"obstacles: [{{kind: mesh, file: wall.stl, {keys}}}]\n{rest}\n", **parameters
    )


@pytest.mark.parametrize("floor", FLOORS)
def test_a_ball_stops_on_any_flat_mesh_where_it_does_on_a_plane(rollsweep, floor):
    """Along the edges of the grid, along its diagonals, and across both."""
    parameters = dict(
        radius=0.02, crr=0.05, timestep=0.001, duration=3, speed=0.8, heading=[0, 45, 17]
    )
    plane = rollsweep.sweep("custom", "obstacles: [{kind: plane}]\nstart: [0, 0]\n", **parameters)
    mesh = on_mesh(rollsweep, FLOORS[floor](), **parameters)
    assert (mesh.status == STOPPED).all()
    for name in ("stop_distance", "final_x", "final_y"):
        assert mesh[name].values == pytest.approx(plane[name].values, rel=1e-6, abs=1e-9)
    assert mesh.stop_distance.values == pytest.approx(0.8**2 * (1 + K) / (2 * 0.05 * G), rel=3e-3)


@pytest.mark.parametrize("is_turned", [False, True])
def test_a_ball_rolls_down_a_slope(rollsweep, is_turned):
    places = np.linspace(-2, 2, 31)
    slope = sheet(places, places, lambda x, y: 0 * x if is_turned else -x / 4)
    keys = "normal: [1, 0, 4]" if is_turned else ""
    data = on_mesh(rollsweep, slope, keys=keys, crr=0, duration=1)
    assert data.final_speed == pytest.approx(G / np.sqrt(17) / (1 + K), rel=1e-3)


@pytest.mark.parametrize("keys", ["position: [3, 0, 1]", "position: [3, 0, 1], normal: [1, 0, 4]"])
def test_a_ball_is_set_down_on_a_mesh_where_that_is_placed(rollsweep, keys):
    """The file has it far from there, and a stray triangle makes the ball come from high above."""
    triangles = np.vstack([sheet([-1, 1], [-1, 1]), sheet([0.8, 0.9], [0.8, 0.9]) + [0, 0, 2]])
    data = on_mesh(rollsweep, triangles, "start: [3, 0]", keys, crr=0.5, duration=0.01)
    slope = np.arctan(0.25 * ("normal" in keys))
    assert data.final_z == pytest.approx(1 + 0.02 / np.cos(slope), abs=2e-5)


def test_a_ball_in_a_groove_rolls_on_both_sides(rollsweep):
    """At 45 degrees, it turns about an axis that is r / sqrt(2) below its centre."""
    groove = sheet(np.linspace(-1, 2, 40), [-0.1, -0.03, 0, 0.05, 0.1], lambda x, y: abs(y))
    data = on_mesh(rollsweep, groove, crr=0, duration=1, incline=5, friction=1)
    assert data.final_speed == pytest.approx(G * np.sin(np.radians(5)) / (1 + 2 * K), rel=2e-3)


def test_a_ball_on_two_rims_rolls_on_both(rollsweep):
    """They are 1.2 radii apart, so it turns about an axis 0.8 radii below its centre."""
    rails = [sheet(np.linspace(-1, 2, 90), [side * 0.012, side * 0.1]) for side in (-1, 1)]
    data = on_mesh(rollsweep, np.vstack(rails), crr=0, duration=1, incline=5, friction=1)
    assert data.final_speed == pytest.approx(G * np.sin(np.radians(5)) / (1 + K / 0.64), rel=2e-3)


@pytest.mark.parametrize("sides", [3, 48, 480])
def test_a_ball_comes_to_rest_in_the_tip_of_a_cone(rollsweep, sides):
    data = on_mesh(rollsweep, revolved([[0, 0], [0.2, 0.2]], sides), "start: [0.01, 0.003]")
    assert data.status == STOPPED
    assert data.final_z == pytest.approx(0.02 * np.hypot(1, 1 / np.cos(np.pi / sides)), rel=2e-3)


def test_a_ball_comes_to_rest_in_a_hole(rollsweep):
    data = on_mesh(rollsweep, revolved([[0.012, 0], [0.2, 0]], 96), "start: [0.002, 0.001]")
    assert data.status == STOPPED
    assert data.final_z == pytest.approx(0.016, rel=2e-3)


@pytest.mark.parametrize("side", [1, -1])
def test_a_fast_ball_rebounds_from_either_side(rollsweep, side):
    wall = sheet(*2 * [np.linspace(-1, 1, 21)])
    body = f"bodies: [{{position: [0, 0, {side * 0.5}], velocity: [0, 0, {-side * 50}]}}]"
    data = on_mesh(rollsweep, wall, body, gravity=0, restitution=0.5, erp=0, duration=0.05)
    assert data.final_speed == pytest.approx(25, rel=1e-3) and data.final_z * side > 0


def test_a_ball_circles_on_a_turning_mesh_at_two_sevenths_of_its_rate(rollsweep):
    table, keys = sheet(*2 * [np.linspace(-1, 1, 21)]), "angular_velocity: [0, 0, 7]"
    data = on_mesh(
        rollsweep,
        table,
        "start: [0.1, 0]",
        keys,
        crr=0,
        friction=50,
        timestep=2e-4,
        duration=np.pi / 2,
    )
    assert [data.final_x, data.final_y] == pytest.approx([-0.1, 0], abs=5e-4)


def test_grains_stay_in_a_turning_drum(rollsweep):
    drum = revolved([[0, -15], [40, -15], [40, 15], [0, 15]], 8)
    on_mesh(
        rollsweep,
        drum,
        "grains: [{count: 40, fill: {size: [0.05, 0.028, 0.05]}}]\nrecord: {grains: true}",
        "unit: mm, normal: [0, 1, 0], angular_velocity: [0, 60 rpm, 0]",
        radius=0.004,
        duration=1,
    )
    grains = xr.load_dataset(rollsweep.folder / "sweep1.h5", group="grains")
    assert (np.hypot(grains.x, grains.z) < 0.04).all() and (abs(grains.y) < 0.012).all()
    assert grains.x.mean() < -0.004, "the wall carries them up its rising side"


def test_threads_share_a_mesh(rollsweep):
    rollsweep.write("bowl.stl", binary_stl(revolved([[0, 0], [0.1, 0.01], [0.3, 0.1]], 24)))
    text = "scene: custom\nparameters: {speed: 0.5, radius: 0.02, heading: [0, 20, 40, "
    text += "60], duration: 1}\n"
    text += "obstacles: [{kind: mesh, file: bowl.stl}]\nstart: [0.05, 0]\n"
    one, two = (xr.load_dataset(rollsweep.file(text, "--threads", count)) for count in (1, 2))
    assert one.final_x.equals(two.final_x)


def test_a_mesh_hopper_empties_as_a_revolved_one_does(rollsweep):
    wall = [[0.022, 0], [0.035, 0.015], [0.035, 0.3]]
    rollsweep.write("wall.stl", binary_stl(revolved(wall, 48)))
    rest = "grains: [{fill: {radius: 0.035, height: 0.3}}]\n"
    rest += "regions: [{name: out, size: [1, 1, 0.1], position: [0, 0, -0.065], removes: true}]\n"
    rates = []
    for kind in ("mesh, file: wall.stl", f"revolved, points: {wall}"):
        obstacles = f"obstacles: [{{kind: {kind}}}, {{kind: plane, vanishes: settled}}]\n"
        data = rollsweep.sweep(
            "custom", obstacles + rest, count=150, radius=0.004, seed=[1, 2, 3, 4]
        )
        rates.append(data.out_rate.values)
    error = np.hypot(*np.std(rates, axis=1, ddof=1)) / 2
    assert abs(rates[0].mean() - rates[1].mean()) < 4 * error
