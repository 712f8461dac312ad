"""Figures, reports and replays of heaps and drums."""


import numpy as np
import pandas as pd
import pytest
import xarray as xr
from conftest import Shell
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
STUDENT = 4.303  # for two degrees of freedom, from a table


@pytest.fixture(scope="module")
def heap(tmp_path_factory):
    return Shell(tmp_path_factory.mktemp("heap")).file(HEAP)


@pytest.fixture(scope="module")
def drum(tmp_path_factory):
    return Shell(tmp_path_factory.mktemp("drum")).file(DRUM)


def default_figure(path, name):
    with Results(path) as results:
        (entry,) = [entry for entry in results.resolved["figures"] if entry["name"] == name]
        return draw(results, FigureSpec(**entry))


def test_seeds_are_drawn_as_a_mean_with_students_interval(heap):
    angles = xr.load_dataset(heap).repose_angle.values
    mean, margin = angles.mean(axis=1), STUDENT * angles.std(axis=1, ddof=1) / 3**0.5
    assert np.isfinite(mean).all()
    axes = default_figure(heap, "angle").axes[0]
    (curve,) = [line for line in axes.lines if line.get_label() == "simulated"]
    np.testing.assert_allclose(curve.get_ydata(), mean)
    bars = np.array(axes.collections[0].get_segments())[..., 1]
    np.testing.assert_allclose(bars.T, [mean - margin, mean + margin], atol=0.01)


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
    assert rollsweep("replay", path, "--at", *terms, "--to", "0.3", "-o", "a.gif").stderr == ""
    rows = pd.read_csv(rollsweep.folder / "a.csv").rename(columns={"grain_radius": "radius"})
    assert 50 <= rows.time.nunique() <= 100
    stored = xr.load_dataset(path, group="grains").sel(at, method="nearest")
    for name in ("x", "y", "z", "radius"):
        np.testing.assert_allclose(rows[rows.time == rows.time.max()][name], stored[name])
    film = ImageSequence.Iterator(Image.open(rollsweep.folder / "a.gif"))
    frames = [np.asarray(frame.convert("L"))[42:] for frame in film]
    assert len(frames) > 5 and (frames[0] != frames[-1]).mean() > 0.02
