"""Figures, reports and replays of worlds with grains."""

import json

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from conftest import ROOT, Shell
from matplotlib.collections import EllipseCollection, LineCollection
from PIL import Image, ImageSequence
from rollsweep_figures.figures import draw
from rollsweep_figures.results import Results
from rollsweep_figures.spec import FigureSpec

HEAP = """scene: heap
parameters: {crr: [0.2, 0.4], seed: [1, 2, 3], count: 120, tube_radius: 25 mm}
record: {grains: true}
"""
DRUM = """scene: drum
parameters: {drum_speed: [-40 rpm, 40 rpm], count: 60, duration: 1}
record: {grains: true}
"""
HOPPER = """scene: hopper
parameters: {count: 120, tube_radius: 30 mm, outlet_radius: [6 mm, 22 mm], floor_slope: 45,
             seed: [1, 2]}
record: {grains: true}
"""
STUDENT = 4.303  # for two degrees of freedom, from a table


@pytest.fixture(scope="module")
def heap(tmp_path_factory):
    return Shell(tmp_path_factory.mktemp("heap")).file(HEAP)


@pytest.fixture(scope="module")
def drum(tmp_path_factory):
    return Shell(tmp_path_factory.mktemp("drum")).file(DRUM)


@pytest.fixture(scope="module")
def hopper(tmp_path_factory):
    return Shell(tmp_path_factory.mktemp("hopper")).file(HOPPER)


def default_figure(path, name, *options):
    job = json.loads(Shell(path.parent)("plot", path, "--json", *options).stdout)
    (entry,) = [entry for entry in job["figures"] if entry["name"] == name]
    with Results(path) as results:
        return draw(results, FigureSpec(**entry))


def discs_of(axes):
    found = [each.get_offsets() for each in axes.collections if isinstance(each, EllipseCollection)]
    return np.vstack([np.empty((0, 2)), *found])


def cuts_of(axes):
    """The ends of the heavy lines, in which obstacles are cut."""
    lines = [each for each in axes.collections if isinstance(each, LineCollection)]
    return np.vstack([s for each in lines if each.get_lw()[0] > 1 for s in each.get_segments()])


def film_of(path):
    """Without the captions."""
    frames = ImageSequence.Iterator(Image.open(path))
    return [np.asarray(frame.convert("RGB"), dtype=int)[42:] for frame in frames]


def blue(frame):
    return frame[..., 2] - frame[..., 0] > 60


def yellow(frame):
    return (frame[..., 1] - frame[..., 2] > 70) & (frame[..., 1] > 0.6 * frame[..., 0])


def test_seeds_are_drawn_as_a_mean_with_at_least_students_interval(heap):
    angles = xr.load_dataset(heap).repose_angle.values
    mean, margin = angles.mean(axis=1), STUDENT * angles.std(axis=1, ddof=1) / 3**0.5
    assert np.isfinite(mean).all()
    axes = default_figure(heap, "angle").axes[0]
    (curve,) = [line for line in axes.lines if line.get_label() == "simulated"]
    np.testing.assert_allclose(curve.get_ydata(), mean)
    bars = np.array(axes.collections[0].get_segments())[..., 1]
    reaches = np.array([mean - bars[:, 0], bars[:, 1] - mean])
    np.testing.assert_allclose(reaches.min(axis=0), margin, atol=0.01)  # the other allows for skew
    config = Shell(heap.parent).write("summary.yaml", "statistics: {summary: [repose_angle]}")
    Shell(heap.parent)("export", heap, "--summary", "--config", config, "-o", "summary.csv")
    summary = pd.read_csv(heap.parent / "summary.csv")
    np.testing.assert_allclose(bars, summary[["repose_angle_low", "repose_angle_high"]])


def test_the_flank_is_drawn_at_the_stored_angle(heap):
    stored = xr.load_dataset(heap).sel(seed=1)
    for axes, angle in zip(default_figure(heap, "grains").axes, stored.repose_angle.values):
        run, rise = np.diff(axes.lines[-1].get_data()).ravel()
        assert np.degrees(np.arctan2(-rise, run)) == pytest.approx(angle)
        assert 40 < len(axes.collections[0].get_offsets()) < 100  # the far half


def test_a_drums_line_points_to_its_grains_whichever_way_it_turns(drum):
    for axes, side in zip(default_figure(drum, "grains").axes, (-1, 1)):
        assert np.sign(axes.lines[-1].get_xdata()[1]) == side
        assert np.sign(axes.collections[0].get_offsets()[:, 0].mean()) == side


def test_a_flag_has_no_mean(rollsweep):
    path = rollsweep.write("a.yaml", HEAP + "figures: [{name: a, x: crr, y: status}]")
    assert "needs one value of seed" in rollsweep.refusal("check", path)


def test_a_map_over_seeds_the_report_and_the_export(rollsweep, heap):
    figure = "{name: a, kind: heatmap, x: crr, y: seed, contour: 20 deg}"
    rollsweep(
        "plot", heap, "--config", rollsweep.write("a.yaml", f"figures: [{figure}]"), "-o", "."
    )
    rollsweep("report", heap, "-o", "a.html")
    assert (rollsweep.folder / "a.html").read_text().count("<img") == 2
    rollsweep("export", heap, "-o", "a.csv")
    stored = xr.load_dataset(heap).repose_angle.values.ravel()
    np.testing.assert_allclose(pd.read_csv(rollsweep.folder / "a.csv").repose_angle, stored)


@pytest.mark.parametrize(
    "scene, at", [("heap", {"crr": 0.4, "seed": 2}), ("drum", {"drum_speed": 40 * np.pi / 30})]
)
def test_a_replay_moves_and_ends_at_the_recorded_grains(rollsweep, request, scene, at):
    path = request.getfixturevalue(scene)
    terms = [f"{key}={value}" for key, value in at.items()]
    assert rollsweep("replay", path, "--at", *terms, "--every", 0.1, "-o", "a.gif").stderr == ""
    rows = pd.read_csv(rollsweep.folder / "a.csv").rename(columns={"grain_radius": "radius"})
    assert 50 <= rows.time.nunique() <= 100
    stored = xr.load_dataset(path, group="grains").sel(at, method="nearest")
    last, centres = rows[rows.time == rows.time.max()], np.c_[stored.x, stored.y, stored.z]
    np.testing.assert_allclose(last.radius, stored.radius)
    # After the replay has seen it, a grain that touches no other can still be lifted out of a wall.
    gaps = np.linalg.norm(centres - centres[:, None], axis=2) - np.add.outer(
        *[last.radius.values] * 2
    )
    is_alone = (gaps < 0).sum(axis=0) == 1
    moved = np.linalg.norm(last[["x", "y", "z"]].values - centres, axis=1)
    assert moved[~is_alone].max() < 1e-9 and moved.max() < 1e-5
    film = ImageSequence.Iterator(Image.open(rollsweep.folder / "a.gif"))
    frames = [np.asarray(frame.convert("L"))[42:] for frame in film]
    assert len(frames) > 5 and (frames[0] != frames[-1]).mean() > 0.02


def test_a_hopper_ends_jammed_or_empty_and_without_its_gate(hopper):
    stored = xr.load_dataset(hopper).sel(seed=1)
    jammed, empty = default_figure(hopper, "grains").axes
    left = int(stored.grains_left[0])
    assert len(discs_of(jammed)) == left > 100 and len(discs_of(empty)) == 0
    assert f"{left} of 120 grains left\njammed" in jammed.get_title()
    assert f"0 of 120 grains left\n{float(stored.discharge_rate[1]):.3g} kg/s" in empty.get_title()
    for axes, outlet in ((jammed, 6), (empty, 22)):
        x, z = cuts_of(axes).T
        assert abs(x).max() == pytest.approx(30) and abs(x).min() == pytest.approx(outlet)
        assert axes.get_ylim()[0] < z.min() == 0 and axes.get_ylim()[1] < z.max()


def test_a_rate_is_drawn_beside_beverloos_law_and_a_jam_is_marked(rollsweep, hopper):
    stored = xr.load_dataset(hopper).mean("seed")
    figure = default_figure(hopper, "rate")
    theory, simulated, jams = (
        next(line for line in figure.axes[0].lines if line.get_marker() == marker)
        for marker in ("None", "o", "x")
    )
    np.testing.assert_allclose(theory.get_ydata(), stored.discharge_rate_theory)
    np.testing.assert_allclose(simulated.get_ydata(), [np.nan, stored.discharge_rate[1]])
    assert jams.get_xdata().tolist() == [0.006] and "(kg/s)" in figure.axes[0].get_ylabel()
    names = [key.get_label().split(",")[0] for key in figure.keys]
    assert names == ["simulated", "Beverloo's law", "jammed"]

    text = "figures: [{name: a, kind: heatmap, x: outlet_radius, y: seed, color: discharge_flow}]"
    figure = default_figure(hopper, "a", "--config", rollsweep.write("a.yaml", text))
    assert "jammed" in [
        text.get_text() for text in figure.findobj(lambda a: hasattr(a, "get_text"))
    ]
    rollsweep("report", hopper, "-o", "a.html")
    assert "discharge_rate (kg/s)" in (rollsweep.folder / "a.html").read_text()


def test_a_hopper_empties_in_its_film_and_its_table(rollsweep, hopper):
    rollsweep(
        "replay", hopper, "--at", "outlet_radius=22mm", "seed=1", "-o", "a.gif", "--color", "group"
    )
    film = film_of(rollsweep.folder / "a.gif")
    grains = [blue(frame) | yellow(frame) for frame in film]
    assert grains[0].mean() > 0.1 and 0 < grains[len(film) * 2 // 3].sum() < grains[0].sum() / 2
    assert not grains[-1].any() and (film[-1].max(axis=2) < 150).sum() > 300  # the vessel stays
    assert not any(each[[0, -1]].any() or each[:, [0, -1]].any() for each in grains)
    assert film[0][-1, 0].max() < film[-1][-1, 0].min()  # the gate has gone
    rows = pd.read_csv(rollsweep.folder / "a.csv")
    counts = rows.groupby("time").size()
    assert counts.iloc[0] == 120 and counts.is_monotonic_decreasing and counts.iloc[-1] < 10
    assert rows.z.min() > -0.015  # the top of the region


def test_a_heap_on_a_table(rollsweep):
    path = rollsweep.file(
        """scene: custom
parameters: {duration: 3, crr: 0.4}
measure: [heap]
obstacles:
  - {kind: box, size: [1, 1, 0.1], position: [0.2, 0, 0.25]}
  - {kind: revolved, points: [[25, 0], [25, 300]], unit: mm, position: [0.2, 0, 0.3],
     vanishes: settled}
grains: [{count: 150, fill: {radius: 25 mm, height: 0.3, position: [0.2, 0, 0.3]}}]
record: {grains: true}"""
    )
    (axes,) = default_figure(path, "grains").axes
    assert axes.get_ylim()[0] == pytest.approx(300) and axes.get_ylim()[1] < 360
    run, rise = np.diff(axes.lines[-2].get_data()).ravel()
    assert axes.lines[-2].get_ydata()[1] == pytest.approx(300)
    assert np.degrees(np.arctan2(-rise, run)) == pytest.approx(xr.load_dataset(path).repose_angle)
    assert cuts_of(axes)[:, 1].max() == pytest.approx(300)


def test_a_drum_about_x_is_seen_end_on_and_turning(rollsweep):
    path = rollsweep.file(
        """scene: custom
parameters: {duration: 0.6}
measure: [drum]
obstacles:
  - {kind: revolved, points: [[0, -20], [50, -20], [50, 20], [0, 20]], unit: mm, normal: [1, 0, 0],
     position: [0.3, 0.2, 0.5], angular_velocity: [4, 0, 0]}
grains: [{count: 50, fill: {size: [0.038, 0.068, 0.068], position: [0.3, 0.2, 0.5]}}]
record: {grains: true}"""
    )
    (axes,) = default_figure(path, "grains").axes
    angle = np.radians(float(xr.load_dataset(path).dynamic_angle))
    tip = [200 + 50 * np.sin(angle), 500 - 50 * np.cos(angle)]
    np.testing.assert_allclose(axes.lines[-1].get_xydata(), [[200, 500], tip])
    assert axes.get_xlabel() == "y (mm)" and discs_of(axes)[:, 0].mean() > 205
    np.testing.assert_allclose(np.hypot(*(cuts_of(axes) - [200, 500]).T), 50, rtol=0.003)

    rollsweep("replay", path, "--to", "0.2", "-o", "a.gif")
    marks = []
    for frame in film_of(rollsweep.folder / "a.gif")[:9:8]:
        rows, columns = np.nonzero((frame[..., 0] > 1.7 * frame[..., 1]) & (frame[..., 0] > 170))
        marks.append(complex(columns.mean() - 180, 135 - rows.mean()))
    assert np.angle(marks[1] / marks[0]) == pytest.approx(4 * 8 * (0.005 / 9.81) ** 0.5, abs=0.1)


def test_groups_and_a_body_show_behind_a_wall_on_curved_ground(rollsweep):
    path = rollsweep.file(
        """scene: custom
parameters: {duration: 0.1}
obstacles:
  - {kind: profile, points: [[-0.1, 0.02], [0, 0], [0.1, 0.02]]}
  - {kind: box, size: [0.2, 0.01, 0.2], position: [0, -0.05, 0.1]}
  - {kind: plane, position: [0, -0.06, 0], normal: [0, 1, 0]}
  - {kind: post, radius: 0.005, position: [0, 0.04, 0]}
  - {kind: sphere, radius: 0.005, position: [0, 0, 0]}
bodies: [{name: big, position: [0, 0, 0.13], radius: 0.01}]
grains:
  - {count: 20, fill: {size: [0.04, 0.04, 0.05], position: [-0.05, 0, 0.06]}}
  - {count: 10, fill: {size: [0.04, 0.04, 0.05], position: [0.05, 0, 0.06]}}
record: {every: 0.01}
figures: [{name: a, kind: trajectory, x: x, y: z}]"""
    )
    rollsweep("replay", path, "-o", "a.gif", "--color", "group")
    first = film_of(rollsweep.folder / "a.gif")[0]
    assert blue(first)[:, :160].sum() > 500 and not blue(first)[:, 200:].any()
    # The last 22 rows are the legend.
    assert yellow(first)[:-22, 200:].sum() > 300 and not yellow(first)[:-22, :180].any()
    assert blue(first)[:135, 165:195].sum() > 30  # the body
    assert len(default_figure(path, "a").axes[0].patches) >= 4


@pytest.mark.unsanitized
def test_grains_of_another_build_are_expected_to_differ(rollsweep):
    path = ROOT / "tests/formats/0.2-heap.h5"
    done = rollsweep("replay", path, "--at", "world=1", "--every", 1000, "-o", "a.gif")
    assert "to be expected" in done.stderr and "scatter" in done.stderr


def test_each_cause_of_motion_has_a_colour_of_its_own(rollsweep):
    path = rollsweep.file(
        """scene: custom
variables: {belt: [0, 0.5]}
parameters: {radius: 0.02, crr: [0.1, 0.2], duration: 0.5}
obstacles: [{kind: plane, velocity: [belt, 0, 0]}]
start: [0, 0]
figures: [{name: a, kind: heatmap, x: belt, y: crr, color: why_moving}]"""
    )
    keys = default_figure(path, "a").keys
    names, colours = [key.get_label() for key in keys], [key.get_facecolor() for key in keys]
    assert "driven" in names and len(np.unique(colours, axis=0)) == len(names)
