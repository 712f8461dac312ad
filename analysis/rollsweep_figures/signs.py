"""What a scale cannot show: a missing value, and on a logarithmic one the sign."""

from typing import Any

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path

from .style import GREY

NEGATIVE: dict[str, Any] = {"marker": "v", "ls": "", "ms": 6.5, "color": "black", "mew": 0}
CELLS: dict[str, dict[str, Any]] = {
    "no value": {"facecolor": "#dddddd", "edgecolor": GREY, "hatch": "xxx"},
    "some worlds have no value": {"facecolor": "none", "edgecolor": "#999999", "hatch": "\\\\"},
    "zero": {"facecolor": "white", "edgecolor": GREY, "hatch": ".."},
    "negative": {"facecolor": "none", "edgecolor": "#e8590c", "hatch": "///"},
}
MOST_MARKS_ON_A_CURVE = 60


def is_hidden_negative(values: Any, scale: str) -> Any:
    values = np.asarray(values)
    is_shown_as_size = scale == "log" and values.dtype.kind in "fi"
    return values < 0 if is_shown_as_size else np.zeros(values.shape, bool)


def quadrants(x: Any, y: Any, xscale: str, yscale: str) -> Any:
    """For each point, a number that is 0 unless a scale hides a minus sign."""
    return 2 * is_hidden_negative(x, xscale) + is_hidden_negative(y, yscale)


def broken(values: Any, quadrant: Any) -> Any:
    """With a gap wherever the sign changes, since the curve there passes through zero."""
    gaps = np.flatnonzero(np.diff(quadrant)) + 1
    if not gaps.size or values.dtype.kind not in "fi":
        return values
    return np.insert(values.astype(float), gaps, np.nan, axis=0)


def mark_negative(axes: Any, x: Any, y: Any, quadrant: Any, is_curve: bool = True) -> list[Any]:
    """Returns the mark's entry for the legend, if it was needed."""
    places = np.flatnonzero(quadrant)
    if not places.size:
        return []
    places = places[:: 1 + places.size // MOST_MARKS_ON_A_CURVE if is_curve else 1]
    axes.plot(x[places], y[places], zorder=5.5, **NEGATIVE)
    return [Line2D([], [], label="negative", **NEGATIVE)]


def outline(cells: Any, x: Any, y: Any) -> Path:
    """One rectangle for each run of chosen cells in a row. `x` and `y` are the cells' edges."""
    changes = np.diff(np.pad(cells.astype(int), [(0, 0), (1, 1)]))
    (rows, starts), ends = np.nonzero(changes > 0), np.nonzero(changes < 0)[1]
    across = np.column_stack([x[starts], x[ends], x[ends], x[starts]])
    up = np.column_stack([y[rows], y[rows], y[rows + 1], y[rows + 1]])
    return Path.make_compound_path_from_polys(np.stack([across, up], axis=-1))


def mark_cells(axes: Any, values: Any, edges: list[Any], scale: str, lacking: Any) -> list[Any]:
    """Hatches the cells of a map that their colour does not explain. Returns legend entries."""
    chosen = {
        "no value": np.isnan(values),
        "some worlds have no value": np.isfinite(values) & (lacking > 0),
        "zero": (values == 0) & (scale == "log"),
        "negative": is_hidden_negative(values, scale),
    }
    keys = []
    for name, cells in chosen.items():
        if cells.any():
            axes.add_artist(PathPatch(outline(cells, *edges), lw=0, label=name, **CELLS[name]))
            keys.append(Patch(label=name, lw=0.5, **CELLS[name]))
    return keys
