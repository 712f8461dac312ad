"""Means over seeds, and contours."""

import json

import numpy as np
import pytest
from rollsweep_figures.figures import draw
from rollsweep_figures.results import Results
from rollsweep_figures.spec import FigureSpec

MAP = "parameters: {crr: [0.02, 0.04, 0.08], gravity: [5, 10, 15], duration: 1}\n"


def drawn(path, index=0):
    with Results(path) as results:
        return draw(results, FigureSpec(**results.resolved["figures"][index]))


def test_a_contour_lies_where_the_law_has_its_level(rollsweep):
    figure = "{name: a, kind: heatmap, x: crr, y: gravity, contour: [30 cm/s^2, 99]}"
    axes = drawn(rollsweep.file(f"{MAP}figures: [{figure}]")).axes[0]
    lines = [path.vertices for each in axes.collections[1:] for path in each.get_paths()]
    crr, gravity = np.vstack(lines).T
    np.testing.assert_allclose(np.median(crr * gravity / 1.4), 0.3, rtol=0.03)
    assert [text.get_text() for text in axes.get_legend().texts] == ["99 m/s² is not reached"]


@pytest.mark.parametrize(
    "keys, cause",
    [
        ("kind: heatmap, x: crr, y: gravity, contour: 3 kg", "kg"),
        ("kind: heatmap, x: crr, y: gravity, color: status, contour: 1", "is a flag"),
        ("x: crr, y: creep, color: gravity, contour: 1", "no meaning"),
        ("kind: grains", "record: {grains: true}"),
    ],
)
def test_refusals(rollsweep, keys, cause):
    path = rollsweep.write("a.yaml", f"{MAP}figures: [{{name: a, {keys}}}]")
    message = rollsweep.refusal("check", path)
    assert "a.yaml:2: " in message and cause in message


def test_a_figure_along_the_seeds_shows_their_mean(rollsweep):
    text = "scene: heap\nparameters: {count: 20, seed: [1, 2, 3]}\n"
    path = rollsweep.file(text + "figures: [{name: a, x: seed, y: centre_height}]")
    described = json.loads(rollsweep("plot", path, "--json").stdout)["figures"][0]
    with Results(path) as results:
        values, mean = draw(results, FigureSpec(**described)).axes[0].lines[:2]
    assert mean.get_ydata()[0] == pytest.approx(np.mean(values.get_ydata()))


def test_a_curve_without_values_is_named_so(rollsweep):
    text = "parameters: {model: [none, clamped], crr: [0.1, 0.2], duration: 3}\n"
    path = rollsweep.file(text + "figures: [{name: a, x: crr, y: stop_time, color: model}]")
    assert [key.get_label() for key in drawn(path).keys[:2]] == ["none (no value)", "clamped"]
