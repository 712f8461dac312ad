"""Obstacles that meet flush are one surface, for a bounce as for a roll."""

import numpy as np
import pytest
from meshes import binary_stl, revolved, sheet

STEPS = ["auto", "5 ms"]


def cut_floor(rollsweep, random, size):
    """Nine tiles with their tops at z = 0, each a box or a mesh."""
    xs, ys = (
        np.array([-8, *np.sort(random.integers(-12, 12, 2) + [0, 0.5]) / 16, 8]) * size
        for _ in range(2)
    )
    tiles = []
    for i, k in np.ndindex(3, 3):
        x, y = xs[i : i + 2], ys[k : k + 2]
        if random.random() < 0.5:
            rollsweep.write(f"{i}{k}.stl", binary_stl(sheet(x, y)))
            tiles.append(f"{{kind: mesh, file: {i}{k}.stl}}")
        else:
            deep = size * random.uniform(0.1, 2)
            place, extent = [x.mean(), y.mean(), -deep / 2], [*np.diff(x), *np.diff(y), deep]
            tiles.append(f"{{kind: box, size: {extent}, position: {place}}}")
    return f"obstacles: [{', '.join(random.permutation(tiles))}]\n"


@pytest.mark.parametrize("timestep", STEPS)
@pytest.mark.parametrize("seed", range(6))
def test_a_ball_finds_the_mirror_law_on_a_floor_in_pieces(rollsweep, seed, timestep):
    random = np.random.default_rng(seed)
    size = 2.0 ** random.integers(-7, 2)
    layout = f"""{cut_floor(rollsweep, random, size)}sample: {{count: 200, seed: {seed}}}
variables:
  x0: {{from: -1, to: 1}}
  y0: {{from: -1, to: 1}}
  u: {{from: -3, to: 3}}
  v: {{from: -3, to: 3}}
  w: {{from: 6, to: 20}}
bodies:
  - name: b
    position: [x0 * {size} m, y0 * {size} m, {size * 1.2}]
    velocity: [u * {size} m/s, v * {size} m/s, -w * {size} m/s]
"""
    smooth = dict(crr=0, friction=0, restitution=0.8, gravity=0, duration=0.2)
    data = rollsweep.sweep("custom", layout, radius=size / 2, timestep=timestep, **smooth)
    for result, expected in ("b_vx", data.u), ("b_vy", data.v), ("b_vz", 0.8 * data.w):
        assert abs(data[result] / size - expected).max() < 1e-3


@pytest.mark.parametrize("timestep, height", [("auto", 0.06), ("auto", 0.02), ("5 ms", 0.02)])
@pytest.mark.parametrize("seed", range(3))
def test_a_ball_crosses_the_joints_as_it_does_a_plane(rollsweep, seed, timestep, height):
    throw = dict(radius=0.02, speed=0.6, heading=[10, 45, 70], restitution=0.5, timestep=timestep)
    start = f"start: [-0.06, -0.06, {height}]"
    floor = cut_floor(rollsweep, np.random.default_rng(seed), 0.125)
    whole = rollsweep.sweep("custom", "obstacles: [{kind: plane}]\n" + start, **throw)
    pieces = rollsweep.sweep("custom", floor + start, **throw)
    for name in "final_x", "final_y":
        np.testing.assert_allclose(
            pieces[name], whole[name], atol=1e-3 * whole.distance.max().item()
        )


@pytest.mark.parametrize("timestep", STEPS)
@pytest.mark.parametrize(
    "left",
    [
        "{kind: profile, points: [[-2, 0], [-1, 0], [0, 0]]}",
        "{kind: revolved, points: [[0, 0], [1, 0]], position: [-1, 0, 0]}",
        "{kind: post, radius: 1, height: 1, position: [-1, 0, -1]}",
        "{kind: plane}",
    ],
)
def test_any_kind_meets_a_box_flush(rollsweep, left, timestep):
    layout = f"""variables: {{x0: {{from: -0.11, to: -0.09, count: 21}}}}
obstacles: [{left}, {{kind: box, size: [1, 1, 1], position: [0.5, 0, -0.5]}}]
bodies: [{{name: b, position: [x0, 0, 0.1237], velocity: [2, 0, -2]}}]
"""
    smooth = dict(crr=0, friction=0, restitution=0.8, gravity=0, duration=0.1)
    data = rollsweep.sweep("custom", layout, radius=0.02, timestep=timestep, **smooth)
    assert abs(data.b_vx - 2).max() < 1e-3 and abs(data.b_vz - 1.6).max() < 1e-3


def test_a_cone_of_two_meshes_is_as_one(rollsweep):
    cone = revolved([[0.05, 0], [0.3, 0.1], [0.6, 0.3]], 12).reshape(2, -1, 3, 3)
    for name, part in ("lower", cone[0]), ("upper", cone[1]), ("whole", np.concatenate(cone)):
        rollsweep.write(f"{name}.stl", binary_stl(part))
    layout = """variables: {two: [0, 1], x0: {from: 0.25, to: 0.32, count: 15}}
obstacles:
  - {kind: mesh, file: whole.stl, unless: two}
  - {kind: mesh, file: lower.stl, only_if: two}
  - {kind: mesh, file: upper.stl, only_if: two}
bodies: [{name: b, position: [x0, 0.06, 0.2], velocity: [0, 0, -1.5]}]
"""
    smooth = dict(crr=0, friction=0, restitution=0.8, gravity=0, duration=0.07)
    data = rollsweep.sweep("custom", layout, radius=0.03, timestep=0.002, **smooth)
    np.testing.assert_allclose(data.b_vx.sel(two=1), data.b_vx.sel(two=0), atol=1e-4)


def test_a_real_step_is_still_felt(rollsweep):
    """The edge is a hundredth of the radius high, so its normal has a cosine of 0.99."""
    layout = """obstacles: [{kind: plane}, {kind: box, size: [1, 1, 2 mm], position: [0.7, 0, 0]}]
bodies: [{name: b, position: [0, 0, 0.1], velocity: [1, 0, 0]}]
"""
    data = rollsweep.sweep("custom", layout, radius=0.1, crr=0, friction=0, gravity=0, duration=1)
    assert data.final_speed == pytest.approx(0.99, rel=1e-4)


@pytest.mark.parametrize("shape", ["cylinder", "capsule"])
def test_a_rod_bounces_on_a_joint_as_on_a_face(rollsweep, shape):
    layout = """variables: {x0: {from: -0.115, to: -0.095, count: 21}}
obstacles:
  - {kind: box, size: [1, 1, 1], position: [-0.5, 0, -0.5]}
  - {kind: box, size: [1, 1, 1], position: [0.5, 0, -0.5]}
bodies: [{name: b, position: [x0, 0, 0.1237], velocity: [2, 0, -2]}]
"""
    smooth = dict(crr=0, friction=0, restitution=0.8, gravity=0, duration=0.1, timestep=0.005)
    data = rollsweep.sweep("custom", layout, shape=shape, radius=0.02, **smooth)
    assert abs(data.b_vx - 2).max() < 1e-3 and abs(data.b_vz - 1.6).max() < 1e-3
