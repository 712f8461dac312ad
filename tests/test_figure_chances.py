"""Probabilities and means with their intervals, histograms and scatter plots."""

import json

import h5py
import numpy as np
import pytest
import xarray as xr
from conftest import PROGRAM, Shell
from matplotlib.collections import LineCollection, PathCollection
from scipy import stats
import rollsweep as package

# A sphere stops after 0.7 v² / (crr g): at crr = 0.1 after 0.18, 0.71, 1.61, 2.85, 4.46 and 6.42 m,
# and after 1.43 s for each m/s.
SPEEDS = np.array([0.5, 1, 1.5, 2, 2.5, 3])
PUSHES = f"""sample: {{method: listed, count: 6, over: [speed]}}
parameters: {{crr: [0.1, 0.2, 0.3], speed: {SPEEDS.tolist()}, radius: [2 cm, 3 cm], timestep: 1 ms}}
outcomes: {{far: stop_distance > 50 cm, beyond: stop_distance - 50 cm}}
"""
AT = {"radius": "2 cm"}
FAR = np.array([5, 4, 4])  # of six


@pytest.fixture(autouse=True)
def surroundings(monkeypatch, tmp_path):
    monkeypatch.setenv("ROLLSWEEP_PROGRAM", str(PROGRAM))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def pushes(tmp_path_factory):
    return Shell(tmp_path_factory.mktemp("pushes")).file(PUSHES)


@pytest.fixture(scope="module")
def cut_short(tmp_path_factory):
    """In 2 s, only the first 2, 5 and 6 of the speeds come to rest."""
    text = PUSHES.replace("timestep", "duration: 2 s, timestep")
    return Shell(tmp_path_factory.mktemp("short")).file(text)


def drawn(path, **keys):
    return package.plot(path, {"name": "a", **keys})["a"]


def bars(axes):
    """The low ends and the high ends, of each set of error bars."""
    found = [each for each in axes.collections if isinstance(each, LineCollection)]
    return [np.array(each.get_segments())[..., 1].T for each in found]


def clopper_pearson(hits, count):
    return np.array([stats.binomtest(int(each), count).proportion_ci() for each in hits]).T


def caption(figure):
    return " ".join(figure.texts[-1].get_text().split())


def legend(figure):
    return [" ".join(key.get_label().split()) for key in figure.keys]


def points(axes):
    found = [each for each in axes.collections if isinstance(each, PathCollection)]
    return {each.get_label(): np.array(each.get_offsets()) for each in found}


@pytest.mark.parametrize(
    "y, hits, words",
    [
        ("far", FAR, "probability of far (%)"),
        ("stop_distance > 10 m", [0, 0, 0], "probability that stop_distance > 10 m (%)"),
        ("status == stopped and not far", 6 - FAR, None),
    ],
)
def test_a_probability_has_clopper_and_pearsons_interval(pushes, y, hits, words):
    figure = drawn(pushes, x="crr", y=y, at=AT)
    (axes,) = figure.axes
    assert bars(axes)[0] == pytest.approx(clopper_pearson(hits, 6), abs=1e-9)
    assert words in (None, axes.get_ylabel()) and "mean of 6 draws" in caption(figure)


def test_curves_panels_and_held_axes_get_their_own_means(pushes):
    expected = 0.7 * np.mean(SPEEDS**2) / 9.81 / np.array([0.1, 0.2, 0.3])
    figure = drawn(pushes, x="1 / crr", y="beyond * radius / 1 cm", color="radius")
    curves = {line.get_label(): line.get_ydata() for line in figure.axes[0].lines}
    assert curves["3 cm"] == pytest.approx(3 * (expected[::-1] - 0.5), abs=0.03)
    assert curves["2 cm"] == pytest.approx(2 * (expected[::-1] - 0.5), abs=0.03)
    (axes,) = drawn(pushes, x="radius", y="beyond", at={"crr": 0.2}).axes
    assert axes.lines[-1].get_ydata() == pytest.approx(expected[1] - 0.5, abs=0.01)
    assert axes.get_ylabel() == "beyond (cm)"


def test_the_mean_along_the_draws(pushes):
    (axes,) = drawn(pushes, x="draw", y="far", at={"crr": 0.1, **AT}).axes
    heights = axes.patches[0].get_xy()[:, 1]
    assert [heights.min(), heights.max()] == pytest.approx(clopper_pearson([5], 6).ravel())


def test_a_map_of_a_probability_writes_both_reaches(pushes):
    figure = drawn(pushes, kind="heatmap", x="crr", y="radius", color="far")
    assert figure.axes[0].texts[0].get_text() == "+16\n−47"  # 83.3 %, from 35.9 to 99.6
    assert figure.axes[1].get_ylabel() == "probability of far (%)"


def test_worlds_without_a_value_are_counted_and_marked(cut_short):
    figure = drawn(cut_short, x="crr", y="stop_time", at=AT)
    assert "5 of 18 worlds have no value" in caption(figure)
    (rings,) = [line for line in figure.axes[0].lines if line.get_markersize() > 10]
    assert rings.get_xdata() == pytest.approx([0.1, 0.2])
    assert rings.get_ydata() == pytest.approx(1.4 / 9.81 * np.array([7.5, 7.5]), rel=0.01)
    cells = drawn(cut_short, kind="heatmap", x="crr", y="radius", color="stop_time")
    assert "10 of 36" in caption(cells) and legend(cells) == ["some worlds have no value"]
    for keys in ({"kind": "histogram"}, {"kind": "scatter", "y": "speed"}):
        figure = drawn(cut_short, x="stop_time", at={"crr": 0.1, **AT}, **keys)
        assert "4 of 6 worlds have no value" in caption(figure)


def test_the_counts_of_a_failed_world_are_no_values(pushes, tmp_path):
    path = package.save(pushes, tmp_path / "failed.h5")
    diverged = xr.load_dataset(path).status.flag_meanings.split().index("diverged")
    with h5py.File(path, "r+") as file:
        file["status"][0, 0, 0], file["steps"][0, 0, 0] = diverged, 0
    for keys in ({"x": "crr", "y": "steps"}, {"kind": "histogram", "x": "steps", "color": "crr"}):
        assert "1 of 18 worlds has no value" in caption(drawn(path, at=AT, **keys))


def test_another_results_file_and_compare_have_the_same_intervals(rollsweep, pushes):
    figure = {"name": "a", "x": "crr", "y": "far", "at": AT, "data": str(pushes)}
    own, other = bars(package.plot(pushes, figure)["a"].axes[0])
    assert other == pytest.approx(clopper_pearson(FAR, 6))
    config = rollsweep.write("f.yaml", json.dumps({"figures": [figure]}))
    (curve,) = json.loads(rollsweep("compare", pushes, "--config", config, "--json").stdout)
    ends = [[point[end] for point in curve["points"]] for end in ("low", "high")]
    assert np.array(ends) == pytest.approx(clopper_pearson(FAR, 6))
    assert "35.88 %" in rollsweep("compare", pushes, "--config", config).stdout


def heights(figure):
    return [bar.get_height() for bar in figure.axes[0].patches]


def test_a_histogram_counts_the_draws(pushes):
    keys = {"kind": "histogram", "at": {"crr": 0.1, **AT}}
    assert heights(drawn(pushes, x="stop_distance", bins=3, xlim=[0, 7.5], **keys)) == [3, 2, 1]
    cut = drawn(pushes, x="stop_distance", bins=2, xlim=[0, 2], **keys)
    assert heights(cut) == [2, 1] and "3 of 6 worlds have no place" in caption(cut)
    assert heights(drawn(pushes, x="round(speed / (1 m/s))", **keys)) == [2, 2, 2]
    assert sum(heights(drawn(pushes, x="speed", **keys))) == 6
    truth = drawn(pushes, kind="histogram", x="far", color="crr", at=AT)
    assert heights(truth) == [1, 5, 2, 4, 2, 4] and legend(truth) == ["0.1", "0.2", "0.3"]
    assert [tick.get_text() for tick in truth.axes[0].get_xticklabels()] == ["false", "true"]


def test_a_scatter_has_a_point_for_each_world(pushes):
    figure = drawn(pushes, kind="scatter", x="speed^2 / crr", y="beyond", color="far")
    found = points(figure.axes[0])
    assert (len(found["true"]), len(found["false"])) == (2 * FAR.sum(), 36 - 2 * FAR.sum())
    x, y = found["true"].T
    assert y + 0.5 == pytest.approx(0.7 * x / 9.81, rel=0.01) and y.min() > 0


def test_a_crowd_keeps_its_stray_points():
    from rollsweep_figures.scatter import uppermost
    from rollsweep_figures.spec import FigureSpec

    x, y = np.random.default_rng(1).normal(size=(2, 200000))
    kept = uppermost(x, y, FigureSpec("a", "scatter", {}))
    assert kept.size < 50000 and set(np.flatnonzero(np.hypot(x, y) > 4.5)) <= set(kept)


def test_outcomes_are_the_default_figures(rollsweep, pushes):
    assert list(package.plot(pushes)) == ["far", "beyond"]
    whole = package.run(
        sample={"count": 16},
        parameters={"speed": {"distribution": "uniform", "from": 1, "to": 2}, "crr": 0.3},
        outcomes={"fast": "speed > 1.5 m/s"},
    )
    assert heights(package.plot(whole)["fast"]) == [8, 8]


def test_trajectories_of_draws(rollsweep):
    path = rollsweep.file(PUSHES + "record: {every: 0.5 s}")
    figure = drawn(path, kind="trajectory", color="draw", at={"crr": 0.1, **AT})
    assert [line.get_ydata()[0] for line in figure.axes[0].lines] == pytest.approx(SPEEDS)
    with pytest.raises(package.ExperimentError, match="one value of draw"):
        drawn(path, kind="trajectory", at={"crr": 0.1, **AT})


@pytest.mark.parametrize(
    "keys, cause",
    [
        ("x: speed, y: far", "kind: scatter"),
        ("kind: histogram, x: far", "one value of crr"),
        ("kind: histogram, x: far, y: speed", "'y' has no meaning"),
        ("kind: histogram, x: far, color: stop_time", "a flag or a condition"),
        ("kind: histogram, x: speed, bins: 0", "bins"),
        ("kind: scatter, x: speed, y: far, bins: 3", "'bins' has no meaning"),
        ("kind: scatter, x: sped, y: far", "speed"),
    ],
)
def test_refusals(rollsweep, keys, cause):
    path = rollsweep.write("a.yaml", f"{PUSHES}figures: [{{name: a, {keys}}}]")
    message = rollsweep.refusal("check", path)
    assert "a.yaml:4: " in message and cause in message


# ---- From Python


def test_the_summary_as_a_dataset(pushes):
    found = package.summary(pushes).sel(radius=0.02)
    assert found.far_mean.values == pytest.approx(FAR / 6) and (found.beyond_n == 6).all()
    assert np.array([found.far_low, found.far_high]) == pytest.approx(clopper_pearson(FAR, 6))


def test_new_outcomes_leave_the_file_as_it_is(pushes):
    before, new = pushes.read_bytes(), {"fast": "speed > 2.2 m/s"}
    assert package.summary(pushes, outcomes=new).fast_mean.values == pytest.approx(1 / 3)
    figure = package.plot(pushes, {"name": "a", "x": "crr", "y": "fast", "at": AT}, outcomes=new)
    assert bars(figure["a"].axes[0])[0] == pytest.approx(clopper_pearson([2, 2, 2], 6))
    assert "fast" in package.plot(pushes, outcomes=new)
    assert pushes.read_bytes() == before and "fast" not in xr.load_dataset(pushes)


def test_the_summary_of_a_file_that_stores_none():
    results = package.run(
        sample={"method": "listed", "count": 2, "over": ["speed"]},
        parameters={"crr": [0.2, 0.4], "speed": [1, 2]},
    )
    expected = 0.7 * 2.5 / 9.81 / np.array([0.2, 0.4])
    assert package.summary(results).stop_distance_mean.values == pytest.approx(expected, rel=0.01)
    assert list(package.summary(results, "stop_time"))[:2] == ["stop_time_mean", "stop_time_low"]


def test_the_new_sections_are_keywords(rollsweep):
    path = rollsweep.write("a.yaml", "parameters: {crr: 0.01}\noutcomes: {far: distance > 2 m}")
    results = package.run(
        path,
        ends_when="distance > 1 m",
        outcomes={"left_over": "distance - 1 m"},
        statistics={"summary": ["left_over"]},
    )
    assert results.far == 0 and 0 <= package.summary(results).left_over_mean < 0.01
