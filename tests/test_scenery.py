"""Figures of one position against another."""

import json
import os

import numpy as np
import pytest
from matplotlib.patches import Polygon
from rollsweep_figures.facets import Facets
from rollsweep_figures.figures import draw
from rollsweep_figures.ground import Ground
from rollsweep_figures.ground_view import draw_ground
from rollsweep_figures.raster import cover_triangles
from rollsweep_figures.raycast import Canvas, unit
from rollsweep_figures.results import Results
from rollsweep_figures.spec import FigureSpec

TABLE = """scene: custom
variables: {aside: [0.3, 0.4]}
parameters: {radius: 0.02, crr: 0.05, speed: 1}
obstacles:
  - {kind: plane}
  - {kind: plane, position: [1.5, 0, 0], normal: [-1, 0, 0]}
  - {kind: box, position: [0.5, -0.2, 0.05], size: [0.2, 0.1, 0.1], axis: [0, 0, 1], angle: 90}
  - {kind: post, position: [1, 0.2, 0], radius: 0.05}
  - {kind: sphere, position: [0.2, aside, 0], radius: 0.1}
bodies: [{name: cue, position: [0, 0]}, {name: idle, position: [0.7, 0.2], speed: 0}]
record: {every: 0.01}
figures:
  - {name: a, kind: trajectory, x: x, y: y, bodies: [cue, idle], color: aside}
  - {name: b, kind: trajectory, x: x, y: y, at: {aside: 0.4}}
  - {name: c, kind: trajectory, x: x, y: z, panel: aside}
"""


def figures_of(rollsweep, text):
    """The first axes of each, drawn from the job that the program hands to Python."""
    path = rollsweep.file(text)
    keeper = rollsweep.write("keep", '#!/bin/sh\n[ "$1" = -c ] || cat > job.json\n')
    keeper.chmod(0o755)
    rollsweep("plot", path, env={**os.environ, "ROLLSWEEP_PYTHON": str(keeper)})
    entries = json.loads((rollsweep.folder / "job.json").read_text())["figures"]
    with Results(path) as results:
        return [draw(results, FigureSpec(**entry)).axes[0] for entry in entries]


def boxes_of(axes):
    corners = [patch.get_xy() for patch in axes.patches if isinstance(patch, Polygon)]
    return [[*each.min(axis=0), *each.max(axis=0)] for each in corners]


def test_obstacles_ends_and_scales(rollsweep):
    both, one, side = figures_of(rollsweep, TABLE)
    wall, box, post = boxes_of(both)
    assert wall[0] == pytest.approx(1.5) and wall[2] > both.get_xlim()[1]
    assert box == pytest.approx([0.45, -0.3, 0.55, -0.1])
    assert post == pytest.approx([0.95, 0.15, 1.05, 0.25], abs=1e-4)
    assert boxes_of(one)[3] == pytest.approx([0.1, 0.3, 0.3, 0.5], abs=1e-4)

    marks = [line.get_xydata()[0] for line in both.lines if line.get_marker() == "o"]
    stop = 1.4 / (2 * 9.81 * 0.05)
    np.testing.assert_allclose(marks[:4], [[0, 0], [stop, 0], [0.7, 0.2], [0.7, 0.2]], atol=2e-3)
    assert both.get_aspect() == 1 and not both.texts
    assert side.get_aspect() > 1
    assert side.texts[0].get_text() == f"heights stretched {side.get_aspect():g} times"
    assert boxes_of(side)[0][3] == pytest.approx(0)


def test_a_sample_of_bodies_that_never_move(rollsweep):
    (axes,) = figures_of(
        rollsweep,
        "sample: {count: 3}\nparameters: {speed: 0, crr: {from: 0.1, to: 0.2}}\n"
        "record: {every: 0.1}\nfigures: [{name: a, kind: trajectory, x: x, y: y}]",
    )
    assert [line.get_xydata().tolist() for line in axes.lines] == [[[0, 0]] * 3] * 2
    assert axes.get_aspect() == 1 and axes.get_xlim()[0] < 0 < axes.get_xlim()[1]


@pytest.mark.parametrize("up", [[0, 0, 1], [0.3, 0, 1]])
def test_the_rays_of_a_replay_meet_the_ground(up):
    def height(x, y):
        return 0.05 * np.sin(3 * x) * np.cos(2 * y)

    places = np.linspace(-2, 2, 161)
    ground = Ground({"x": places, "y": places, "z": height(*np.meshgrid(places, places))})
    canvas = Canvas(np.zeros(3), unit([0.25, 0.9, -0.36]), unit(up), 0.5, (150, 200))
    draw_ground(canvas, ground, 0.02, -0.1)
    x, y, z = (canvas.origins + canvas.depth[:, None] * canvas.direction).T
    assert abs(z - height(x, y)).max() < canvas.pixel / 2


def test_a_tilted_map_from_above_and_from_the_side(rollsweep):
    rollsweep.write("map.csv", "-0.04,0\n0,0.04\n")  # z = 0.01 x + 0.02 y
    above, side, moved = figures_of(
        rollsweep,
        """scene: custom
variables: {shift: [0, 0.1]}
parameters: {radius: 0.02, crr: 0.05, speed: 1, duration: 1}
obstacles: [{kind: heightmap, file: map.csv, size: [4, 2], position: [shift, 0, 0]}]
start: [0, 0.5]
record: {every: 0.05}
figures:
  - {name: a, kind: trajectory, x: x, y: y, at: {shift: 0}}
  - {name: b, kind: trajectory, x: x, y: z, at: {shift: 0}}
  - {name: c, kind: trajectory, x: x, y: y, color: shift}
""",
    )
    assert above.texts
    for label in above.texts:
        x, y = label.get_position()
        height = float(label.get_text().removesuffix(" mm"))
        assert height == pytest.approx(10 * x + 20 * y, abs=0.01)
    x, z = side.collections[0].get_paths()[0].vertices.T
    np.testing.assert_allclose(z[z > z.min()], 0.01 * x[z > z.min()] + 0.01, atol=1e-9)
    assert "ground at y = 0.5 m" in side.texts[0].get_text()
    assert not moved.collections and "not drawn" in moved.texts[0].get_text()


def test_a_cup_and_its_region(rollsweep):
    side, above, varied = figures_of(
        rollsweep,
        """scene: custom
variables: {depth: [-0.1, -0.2]}
parameters: {radius: 0.02, crr: 0.06, speed: 0.7, duration: 0.8}
obstacles: [{kind: revolved, points: [[0, depth], [0.054, depth], [0.054, 0], [0.6, 0]]}]
start: [-0.3, 0]
regions: [{name: cup, radius: 0.05, height: 0.04, position: [0, 0, depth]}]
record: {every: 0.01}
figures:
  - {name: a, kind: trajectory, x: x, y: z, at: {depth: -0.1}}
  - {name: b, kind: trajectory, x: x, y: y, at: {depth: -0.1}}
  - {name: c, kind: trajectory, x: x, y: z, color: depth}
""",
    )
    _, cut, region = (np.vstack(each.get_segments()) for each in side.collections)
    assert {(0.054, 0), (0.054, -0.1), (-0.054, -0.1), (-0.6, 0)} <= set(map(tuple, cut.round(9)))
    assert not ((abs(cut[:, 0]) < 0.05) & (cut[:, 1] > -0.09)).any()  # it is open
    np.testing.assert_allclose([region.min(0), region.max(0)], [[-0.05, -0.1], [0.05, -0.06]])
    rims, region = (np.hypot(*np.vstack(each.get_segments()).T) for each in above.collections)
    assert set(rims.round(9)) == {0.054, 0.6} and set(region.round(9)) == {0.05}
    assert [text.get_text() for text in above.texts] == ["cup"] and not varied.collections


def test_the_facets_of_each_kind_lie_on_it_and_cover_each_pixel_once(rollsweep):
    rollsweep.write("map.csv", "-0.04,0\n0,0.04\n")  # z = 0.01 x + 0.02 y
    path = rollsweep.file(
        """scene: custom
parameters: {duration: 0.01}
obstacles:
  - {kind: box, size: [0.1, 0.2, 0.3], position: [1, 0, 1], axis: [1, 2, 3], angle: 40}
  - {kind: post, radius: 0.1, height: 0.3, position: [2, 0, 1], normal: [1, 1, 0]}
  - {kind: sphere, radius: 0.1, position: [3, 0, 1]}
  - {kind: heightmap, file: map.csv, size: [4, 2]}
grains: [{count: 5, fill: {size: [0.1, 0.1, 0.1], position: [0, 0, 0.1]}}]
record: {grains: true}"""
    )
    (figure,) = json.loads(rollsweep("plot", path, "--json").stdout)["figures"]
    *solids, ground = (
        Facets(each["facets"]) for each in figure["scenery"]["panels"][0]["obstacles"]
    )
    volumes = [np.linalg.det(each.triangles).sum() / 6 for each in solids]
    np.testing.assert_allclose(volumes, [0.006, 0.003 * np.pi, 0.004 / 3 * np.pi], rtol=0.015)
    assert len(solids[0].lines(unit([1, 1, 1]))) == 12

    canvas = Canvas(np.zeros(3), unit([0, 0.6, -0.8]), unit([0, 0, 1]), 0.1, (60, 80))
    pixels, depth, _ = cover_triangles(canvas, ground.triangles)
    assert sorted(pixels) == list(range(60 * 80))
    x, y, z = (canvas.origins[pixels] + depth[:, None] * canvas.direction).T
    np.testing.assert_allclose(z, 0.01 * x + 0.02 * y, atol=canvas.pixel / 20)
