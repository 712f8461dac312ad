"""The kind `heatmap`."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.colors import BoundaryNorm, ListedColormap, LogNorm, Normalize
from matplotlib.figure import Figure

from .curves import drawable, needs_magnitude
from .results import Results, load
from .spec import FigureSpec, panels
from .style import PALETTE, SEQUENTIAL, is_text, label, say_empty

FLAG_COLOURS = ["#dddddd", *(PALETTE[i] for i in (5, 1, 6, 4, 2, 3, 0))]
MOST_VECTOR_CELLS = 2500


def lay_out(axes: Any, side: str, centres: xr.DataArray, scale: str) -> Any:
    """Labels one side of the map, and returns the edges of its cells."""
    axes.set(**{f"{side}label": label(centres)})
    if is_text(centres) or centres.size == 1:
        names = [str(value) for value in centres.values]
        getattr(axes, f"set_{side}ticks")(range(len(names)), names)
        return np.arange(len(names) + 1) - 0.5

    values = centres.values
    positive = bool((values > 0).all())
    geometric = positive and len(values) > 2 and np.allclose(np.diff(np.log(values), 2), 0)
    logarithmic = positive and (scale == "log" or geometric)
    axes.set(**{f"{side}scale": "log" if logarithmic else "linear"})
    spaced = np.log(values) if logarithmic else values
    padded = np.pad(spaced, 1, mode="reflect", reflect_type="odd")
    edges = (padded[1:] + padded[:-1]) / 2
    return np.exp(edges) if logarithmic else edges


def colouring(values: xr.DataArray, scale: str) -> dict[str, Any]:
    if "flag_values" in values.attrs:
        count = len(values.attrs["flag_values"])
        bounds = np.arange(count + 1) - 0.5
        return {
            "cmap": ListedColormap(FLAG_COLOURS[:count]),
            "norm": BoundaryNorm(bounds, len(bounds) - 1),
        }
    shown = drawable(values, scale)
    if np.isnan(shown).all():
        return {"cmap": SEQUENTIAL, "norm": Normalize(0, 1)}
    norm = LogNorm if scale == "log" else Normalize
    return {"cmap": SEQUENTIAL, "norm": norm(np.nanmin(shown), np.nanmax(shown))}


def add_colour_bar(figure: Figure, marks: Any, values: xr.DataArray, scale: str) -> None:
    bar = figure.colorbar(
        marks, ax=figure.axes, label=label(values, needs_magnitude(values, scale))
    )
    if "flag_values" in values.attrs:
        bar.set_ticks(values.attrs["flag_values"], labels=values.attrs["flag_meanings"].split())
        bar.minorticks_off()


def draw_holding_limit(axes: Any, part: xr.Dataset, spec: FigureSpec) -> None:
    other = spec.x if spec.y == "incline" else spec.y
    if other not in ("coefficient", "crr", "radius") or part.sizes[other] < 2:
        return
    limit = np.degrees(np.arctan((part["coefficient"] / part["radius"]).values))
    points = (part[other].values, limit)
    axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())  # the line must not widen the map
    axes.plot(*points[:: 1 if spec.y == "incline" else -1], "k--", lw=1.2, label="tan θ = f/r")
    axes.legend(loc="upper left", frameon=True)


def draw_heatmap(figure: Figure, results: Results, spec: FigureSpec) -> None:
    data = load(results.root, [spec.color], spec.at)
    data = data.sortby([axis for axis in (spec.x, spec.y) if not is_text(data[axis])] or [])
    values = data[spec.color]
    is_status = "flag_values" in values.attrs
    scale = "linear" if is_status else spec.colorscale
    colours = colouring(values, scale)

    for axes, part in panels(figure, data, spec):
        cells = drawable(part[spec.color].transpose(spec.y, spec.x), scale)
        mesh = axes.pcolormesh(
            lay_out(axes, "x", part[spec.x], spec.xscale),
            lay_out(axes, "y", part[spec.y], spec.yscale),
            cells,
            rasterized=cells.size > MOST_VECTOR_CELLS,
            **colours,
        )
        if np.isnan(cells).all():
            say_empty(axes)
        if is_status and results.resolved["scene"] == "incline" and "incline" in (spec.x, spec.y):
            draw_holding_limit(axes, part, spec)

    add_colour_bar(figure, mesh, values, scale)
