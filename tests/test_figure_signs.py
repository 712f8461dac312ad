"""Negative values on a log scale, and cells without a value."""

from pathlib import Path
from typing import Any

import numpy as np
import pytest
from rollsweep_figures.figures import draw
from rollsweep_figures.results import Results
from rollsweep_figures.spec import FigureSpec

# A ball slows down where crr > tan(incline) = 0.0175, and otherwise gains speed.
SLOPE = "parameters: {crr: [0.002, 0.008, 0.04, 0.08], incline: %s, duration: 0.5}\n"


def drawn(path: Path) -> tuple[Any, list[str]]:
    with Results(path) as results:
        figure = draw(results, FigureSpec(**results.resolved["figures"][0]))
    return figure.axes[0], [key.get_label() for key in figure.keys]


def test_a_curve_breaks_at_zero_and_its_negative_points_are_marked(rollsweep):
    figure = "figures: [{name: a, x: crr, y: deceleration, yscale: log}]"
    axes, keys = drawn(rollsweep.file(SLOPE % 1 + figure))
    theory, simulated, negative = axes.lines
    for line in (theory, simulated):
        np.testing.assert_array_equal(line.get_xdata(), [0.002, 0.008, np.nan, 0.04, 0.08])
    gain = 9.81 / 1.4 * (np.sin(np.radians(1)) - np.array([0.002, 0.008]) * np.cos(np.radians(1)))
    assert negative.get_ydata() == pytest.approx(gain, rel=1e-3) and "negative" in keys


@pytest.mark.parametrize(
    "colour, label", [("deceleration, colorscale: log", "negative"), ("stop_time", "no value")]
)
def test_a_map_hatches_what_its_colours_cannot_say(rollsweep, colour, label):
    figure = f"figures: [{{name: a, kind: heatmap, x: crr, y: incline, color: {colour}}}]"
    text = (SLOPE % "[0, 1]").replace("duration: 0.5", "duration: 2, speed: 0.01")
    axes, keys = drawn(rollsweep.file(text + figure))
    (patch,) = axes.patches
    cells = [(crr, incline) for incline in (0, 1) for crr in (0.002, 0.008, 0.04, 0.08)]
    assert [cell for cell in cells if patch.get_path().contains_point(cell)] == cells[4:6]
    assert keys == [label]
