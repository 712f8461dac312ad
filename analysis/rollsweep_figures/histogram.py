"""The kind `histogram`."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from .repeats import say_lacking
from .results import Results
from .spec import FigureSpec, panels
from .style import DASHES, PALETTE, Page, colours, label, say_empty
from .units import unit_of
from .worlds import (
    column,
    distinct,
    flag_names,
    load_worlds,
    named_values,
    places_of_flags,
    say_pooled,
    tick_flags,
)

MOST_USUAL_BINS, MOST_FILLED = 60, 3
BAR_WIDTH = 0.8


def usual_count(values: Any, span: float, groups: int) -> int:
    """By Freedman and Diaconis, and no fewer than by Sturges, for the worlds of one outline."""
    size = max(values.size / groups, 1)
    width = 2 * np.subtract(*np.percentile(values, [75, 25])) / np.cbrt(size)
    most = min(2 * np.sqrt(size), MOST_USUAL_BINS)  # a long tail would ask for too many
    return int(np.ceil(max(np.log2(size) + 1, min(span / width, most) if width else 0)))


def bin_edges(x: xr.DataArray, spec: FigureSpec, groups: int) -> tuple[Any, bool]:
    """Also whether each bin holds one whole number, and so is a bar that stands alone."""
    if flag_names(x):
        return np.arange(max(distinct(x).size, 1) + 1) - 0.5, True
    is_log, unit = spec.xscale == "log", unit_of(x)
    least, most = (np.nan if end is None else end for end in spec.xlim or (None, None))
    values = x.values[np.isfinite(x.values) & ~(x.values < least) & ~(x.values > most)]
    values = values[values > 0] if is_log else values
    if not values.size:
        return np.array([]), False
    low, high = np.fmin(least, values.min()), np.fmax(most, values.max())
    if high - low <= 1e-9 * abs(high) and (is_log or unit.text or low % 1):
        room = 0.05 * abs(high) or 0.5 * unit.size
        return np.array([low - room, high + room]), False
    if is_log:
        count = spec.bins or usual_count(np.log(values), np.log(high / low), groups)
        return np.geomspace(low, high, count + 1), False
    if spec.bins and high > low:
        return np.linspace(low, high, spec.bins + 1), False
    count = usual_count(values, high - low, groups)
    if not unit.text and not (values % 1).any():
        low, high = np.ceil(low), np.floor(high)
        width = 1 if high - low < MOST_USUAL_BINS else np.ceil((high - low + 1) / count)
        return np.arange(low, high + width + 1, width) - 0.5, bool(width == 1)
    round_numbers = MaxNLocator(count + count // 2, steps=[1, 2, 2.5, 5, 10])
    edges = unit.stored(round_numbers.tick_values(*unit.shown([low, high])))
    edges[0], edges[-1] = min(edges[0], low), max(edges[-1], high)  # against rounding
    return edges, False


def look_of(index: int, count: int, are_bars: bool) -> dict[str, Any]:
    """Outlines that lie over each other differ in their dashes, for print in grey."""
    colour = colours(count)[index] if count > 1 else PALETTE[0]
    if are_bars or count == 1:
        return {"facecolor": colour, "edgecolor": "white", "lw": 0.5}
    fill = to_rgba(colour, 0.15 * (count <= MOST_FILLED))
    return {"facecolor": fill, "edgecolor": colour, "lw": 1.3, "ls": DASHES[index % len(DASHES)]}


def draw_counts(axes: Any, counts: list[Any], edges: Any, are_bars: bool) -> None:
    for index, own in enumerate(counts):
        look = look_of(index, len(counts), are_bars)
        if are_bars:
            width = BAR_WIDTH / len(counts)
            axes.bar(edges[:-1] + (1 - BAR_WIDTH) / 2 + width * (index + 0.5), own, width, **look)
        elif len(counts) == 1 and own.size <= 2 * MOST_USUAL_BINS:
            axes.bar(edges[:-1], own, np.diff(edges), align="edge", **look)
        else:
            axes.stairs(own, edges, fill=True, **look)


def frame(axes: Any, x: xr.DataArray, spec: FigureSpec, are_bars: bool) -> None:
    axes.set(xlabel=label(x), ylabel="number of worlds", yscale=spec.yscale, axisbelow=True)
    axes.grid(True, axis="y")
    if spec.yscale != "log":
        axes.yaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
    if flag_names(x):
        tick_flags(axes.xaxis, x)
    elif are_bars:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    else:
        axes.set_xscale(spec.xscale)


def draw_histogram(figure: Page, results: Results, spec: FigureSpec) -> None:
    worlds = load_worlds(results, spec)
    whole = column(worlds, "x")
    groups = list(named_values(column(worlds, "color"))) if spec.color else [(0, "")]
    edges, are_bars = bin_edges(whole, spec, max(len(groups), 1) * worlds.sizes.get(spec.panel, 1))
    valued = counted = 0
    for axes, part in panels(figure, worlds, spec):
        x = column(part, "x")
        places = places_of_flags(x, whole) if flag_names(x) else x.values
        shades = column(part, "color").values if spec.color else np.zeros(x.size)
        shown = [places[np.isfinite(places) & (shades == value)] for value, _ in groups]
        valued += sum(each.size for each in shown)
        counts = [np.histogram(each, edges)[0] for each in shown] if edges.size else []
        counted += int(np.sum(counts))
        if np.sum(counts):
            draw_counts(axes, counts, edges, are_bars)
            frame(axes, whole, spec, are_bars)
        else:
            axes.set(xlabel=label(whole), ylabel="number of worlds")
            say_empty(axes)
    if spec.color:
        figure.key_title = label(column(worlds, "color"), with_unit=False)
        for index, (_, words) in enumerate(groups):
            figure.keys.append(Patch(label=words, **look_of(index, len(groups), are_bars)))
    say_pooled(figure, results, spec)
    say_lacking(figure, whole.size - valued, whole.size)
    say_lacking(figure, valued - counted, whole.size, "place on this scale")
