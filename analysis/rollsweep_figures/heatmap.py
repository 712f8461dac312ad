"""The kind `heatmap`."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib import colormaps
from matplotlib.colors import BoundaryNorm, ListedColormap, LogNorm, Normalize
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.patheffects import withStroke

from .curves import drawable, needs_magnitude
from .data import UnfitData, read_data
from .holding import draw_holding_limit
from .overlay import over_map
from .repeats import HIGH, LACKING, LOW, as_flags, as_probability, average, say_means
from .results import Results, load_shown
from .signs import mark_cells
from .spec import FigureSpec, panels
from .style import GREY, PALETTE, SEQUENTIAL, Page, is_text, label, say_empty, value_text
from .units import tick_in, unit_of

# The common outcomes differ in lightness too, so that they can be told apart in grey.
FLAG_COLOURS = ["#f4f4f4", PALETTE[0], "#F5C04A", *(PALETTE[i] for i in (6, 4, 2, 3, 5))]
FLAG_COLOURS += ["#999999", "#6B4C1E", "#222222"]
MOST_VECTOR_CELLS, MOST_WRITTEN_SIDE, MOST_LISTED_COUNTS = 2500, 8, 14
HALO = [withStroke(linewidth=3.5, foreground="white")]


def lay_out(axes: Any, side: str, centres: xr.DataArray, scale: str) -> Any:
    """Labels one side of the map, and returns the edges of its cells."""
    axes.set(**{f"{side}label": label(centres)})
    unit = unit_of(centres)
    if is_text(centres) or centres.size == 1:
        names = [str(v) if is_text(centres) else f"{unit.shown(v):g}" for v in centres.values]
        getattr(axes, f"set_{side}ticks")(range(len(names)), names)
        return np.arange(len(names) + 1) - 0.5

    values = centres.values
    if not str(centres.name).isidentifier() and not (np.diff(values) > 0).all():
        raise UnfitData(f"{side}: '{centres.name}' needs another number for each cell of the map")
    positive = bool((values > 0).all())
    geometric = positive and len(values) > 2 and np.allclose(np.diff(np.log(values), 2), 0)
    logarithmic = positive and (scale == "log" or geometric)
    axes.set(**{f"{side}scale": "log" if logarithmic else "linear"})
    if len(values) <= MOST_WRITTEN_SIDE:
        getattr(axes, f"set_{side}ticks")(values, [f"{value:g}" for value in unit.shown(values)])
        getattr(axes, f"set_{side}ticks")([], minor=True)
    spaced = np.log(values) if logarithmic else values
    padded = np.pad(spaced, 1, mode="reflect", reflect_type="odd")
    edges = (padded[1:] + padded[:-1]) / 2
    return np.exp(edges) if logarithmic else edges


def listed_values(values: xr.DataArray) -> dict[int, str]:
    """Those that a flag or a count takes, with their names. More counts than fit get a ramp."""
    names = values.attrs.get("flag_meanings", "").split()
    if values.dtype.kind not in "iu" and not names:
        return {}
    taken = np.unique(values.values[np.isfinite(values.values)]).astype(int)
    if not names and taken.size > MOST_LISTED_COUNTS:
        return {}
    return {value: names[value].replace("_", " ") if names else str(value) for value in taken}


def colouring(values: xr.DataArray, scale: str) -> dict[str, Any]:
    if "flag_values" in values.attrs:
        count = len(values.attrs["flag_values"])
        bounds = np.arange(count + 1) - 0.5
        return {
            "cmap": ListedColormap(FLAG_COLOURS[:count]),
            "norm": BoundaryNorm(bounds, len(bounds) - 1),
        }
    if counts := list(listed_values(values)):
        shades = colormaps[SEQUENTIAL](np.linspace(0.1, 0.95, len(counts)))
        bounds = np.array([*counts, counts[-1] + 1]) - 0.5
        return {"cmap": ListedColormap(shades), "norm": BoundaryNorm(bounds, len(counts))}
    shown = drawable(values, scale)
    if np.isnan(shown).all():
        return {"cmap": SEQUENTIAL, "norm": Normalize(0, 1)}
    norm = LogNorm if scale == "log" else Normalize
    return {"cmap": SEQUENTIAL, "norm": norm(np.nanmin(shown), np.nanmax(shown))}


def add_colour_key(figure: Page, marks: Any, values: xr.DataArray, scale: str) -> None:
    if (listed := listed_values(values)) or "flag_values" in values.attrs:
        look = {"edgecolor": GREY, "lw": 0.5}
        keys = [Patch(facecolor=marks.to_rgba(v), label=name, **look) for v, name in listed.items()]
        figure.keys, figure.key_title = keys + figure.keys, label(values)
        return
    words = label(values, needs_magnitude(values, scale))
    bar = figure.colorbar(marks, ax=figure.axes, label=words)
    tick_in(bar.ax.yaxis, unit_of(values))


def trace(axes: Any, values: xr.DataArray, level: float, spec: FigureSpec, **look: Any) -> Any:
    """None if the values never cross the level."""
    if not values.min() < level < values.max():
        return None
    cells = values.transpose(spec.y, spec.x)
    return axes.contour(cells[spec.x], cells[spec.y], cells, [level], colors="black", **look)


def draw_contours(axes: Any, part: xr.Dataset, spec: FigureSpec) -> None:
    """With repeats, dashes bound the region where the level is within the mean's interval."""
    axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
    values, keys = part[spec.color], []
    for level in spec.contour:
        name = value_text(xr.DataArray(level, attrs=values.attrs))
        lines = trace(axes, values, level, spec, linewidths=2, linestyles="solid")
        if lines is None:
            keys.append(Line2D([], [], ls="", label=f"{name} is not reached"))
        elif len(spec.contour) == 1:
            keys.append(Line2D([], [], color="black", lw=2, label=name))
        else:
            for text in axes.clabel(lines, fmt={level: name}, fontsize=9):
                text.set_path_effects(HALO)
        for end in (LOW, HIGH) if spec.repeats else ():
            trace(axes, part[end], level, spec, linewidths=0.8, linestyles="--")
    if spec.repeats:
        keys.append(Line2D([], [], color="black", lw=0.8, ls="--", label="95 % interval"))
    if keys:
        axes.legend(handles=keys, loc="lower left", frameon=True, fontsize=8, framealpha=0.9)


def reach_text(down: float, up: float, between: str) -> str:
    below, above = (f"{float(f'{length:.2g}'):g}" for length in (down, up))
    return f"±{above}" if below == above else f"+{above}{between}−{below}"


def write_intervals(axes: Any, part: xr.Dataset, spec: FigureSpec, edges: list[Any]) -> None:
    """In each cell if there is room, and otherwise the widest."""
    mean, low, high = (part[n].transpose(spec.y, spec.x).values for n in (spec.color, LOW, HIGH))
    if np.isnan(high).all():
        return
    look, size = {"fontsize": 7, "path_effects": HALO}, unit_of(part[spec.color]).size
    down, up = (mean - low) / size, (high - mean) / size
    if spec.panel or max(mean.shape) > MOST_WRITTEN_SIDE:
        words = f"intervals up to {reach_text(np.nanmax(down), np.nanmax(up), ' and ')}"
        axes.text(0.98, 0.97, words, ha="right", va="top", transform=axes.transAxes, **look)
        return
    x, y = ((side[1:] + side[:-1]) / 2 for side in edges)
    for row, column in np.argwhere(np.isfinite(high)):
        words = reach_text(down[row, column], up[row, column], "\n")
        axes.text(x[column], y[row], words, ha="center", va="center", **look)


def load_cells(results: Results, spec: FigureSpec) -> xr.Dataset:
    data = load_shown(results.root, [spec.color], spec)
    if not spec.means:
        return as_flags(data, spec)
    return as_probability(average(data, spec.color, results.root, spec), spec.color, spec)


def draw_heatmap(figure: Page, results: Results, spec: FigureSpec) -> None:
    data = load_cells(results, spec)
    data = data.sortby([axis for axis in (spec.x, spec.y) if not is_text(data[axis])] or [])
    values = data[spec.color]
    scale = "linear" if listed_values(values) else spec.colorscale
    colours, found = colouring(values, scale), read_data(results, spec)
    keys = []

    for axes, part in panels(figure, data, spec):
        stored = part[spec.color].transpose(spec.y, spec.x)
        cells = drawable(stored, scale)
        edges = [
            lay_out(axes, "x", part[spec.x], spec.xscale),
            lay_out(axes, "y", part[spec.y], spec.yscale),
        ]
        mesh = axes.pcolormesh(
            *edges,
            cells,
            rasterized=cells.size > MOST_VECTOR_CELLS,
            **colours,
        )
        if np.isnan(cells).all():
            say_empty(axes)
        else:
            lacking = part[LACKING].transpose(spec.y, spec.x).values if spec.means else 0
            keys += mark_cells(axes, stored.values, edges, scale, lacking)
        if spec.contour:
            draw_contours(axes, part, spec)
        elif spec.repeats:
            write_intervals(axes, part, spec, edges)
        if spec.color == "status":
            keys += draw_holding_limit(axes, part, spec, edges, results.resolved["scene"])
        keys += over_map(axes, found, part, spec, colours)

    figure.keys = list({key.get_label(): key for key in keys}.values())
    add_colour_key(figure, mesh, values, scale)
    say_means(figure, results.root, spec)
