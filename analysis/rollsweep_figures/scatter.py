"""The kind `scatter`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.cm import ScalarMappable
from matplotlib.lines import Line2D

from .curves import drawable, needs_magnitude
from .heatmap import add_colour_key, colouring
from .paths import on_page
from .repeats import say_lacking
from .results import Results
from .signs import is_hidden_negative, mark_negative
from .spec import FigureSpec, panels
from .style import MARKERS, PALETTE, Page, colours, label, say_empty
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

MANY_POINTS, CROWD = 2000, 20000
CELLS = 300  # along a side; the smallest mark covers one
UNCOLOURED: dict[str, Any] = {"color": "#999999", "marker": "X"}


def cell_numbers(values: Any, scale: str, limits: Sequence[float | None]) -> Any:
    """From 0 to CELLS + 2. The two ends are for what lies beyond the limits."""
    values = on_page(values, scale)
    low, high = (
        own if end is None else on_page(end, scale)
        for end, own in zip(limits or (None, None), (values.min(), values.max()))
    )
    return np.clip(np.floor((values - low) / (high - low or 1) * CELLS), -1, CELLS + 1) + 1


def uppermost(x: Any, y: Any, spec: FigureSpec) -> Any:
    """The points to draw, shuffled so that no colour lies on top. In a crowd, those that another
    would hide are left out, which keeps every stray one."""
    order = np.random.default_rng(0).permutation(np.flatnonzero(np.isfinite(x) & np.isfinite(y)))
    if order.size <= CROWD:
        return order
    across = cell_numbers(x[order], spec.xscale, spec.xlim)
    up = cell_numbers(y[order], spec.yscale, spec.ylim)
    return order[np.sort(np.unique(across * (CELLS + 3) + up, return_index=True)[1])]


def places(part: xr.Dataset, worlds: xr.Dataset, side: str, scale: str) -> Any:
    values = column(part, side)
    if flag_names(values):
        return places_of_flags(values, column(worlds, side))
    return drawable(values, scale)


def frame(axes: Any, worlds: xr.Dataset, spec: FigureSpec, has_points: bool) -> None:
    axes.grid(True)
    axes.set_axisbelow(True)
    for side, scale in (("x", spec.xscale), ("y", spec.yscale)):
        values = column(worlds, side)
        axes.set(**{f"{side}label": label(values, needs_magnitude(values, scale))})
        if flag_names(values):
            tick_flags(getattr(axes, f"{side}axis"), values)
            axes.margins(**{side: 0.25})
        elif has_points:
            axes.set(**{f"{side}scale": scale})
    if not has_points:
        say_empty(axes)


class Paint:
    """A few values get a colour and a mark each, and more get a ramp."""

    def __init__(self, values: xr.DataArray, scale: str) -> None:
        self.values, self.scale = values, scale
        self.looks: dict[float, dict[str, Any]] = {}
        self.ramp = None
        if not flag_names(values) and distinct(values).size > len(PALETTE):
            self.ramp = ScalarMappable(**colouring(values, scale))
            return
        named = list(named_values(values))
        for index, ((value, words), colour) in enumerate(zip(named, colours(len(named)))):
            marker = MARKERS[index % len(MARKERS)]
            self.looks[value] = {"color": colour, "marker": marker, "label": words}

    def draw(self, axes: Any, x: Any, y: Any, values: Any, look: dict[str, Any]) -> bool:
        """Returns whether a point has no colour."""
        values = drawable(xr.DataArray(values), self.scale) if self.ramp else values
        has_none = np.isnan(values)
        if has_none.any():
            axes.scatter(x[has_none], y[has_none], **UNCOLOURED, **look)
        if self.ramp:
            axes.scatter(x, y, c=values, cmap=self.ramp.cmap, norm=self.ramp.norm, **look)
        for value in sorted(self.looks, key=lambda each: -int(np.sum(values == each))):
            axes.scatter(x[values == value], y[values == value], **self.looks[value], **look)
        return bool(has_none.any())

    def add_key(self, figure: Page, has_uncoloured: bool) -> None:
        looks = [*self.looks.values(), *[{**UNCOLOURED, "label": "no value"}] * has_uncoloured]
        figure.keys += [Line2D([], [], ls="", ms=5, mew=0, **look) for look in looks]
        if self.ramp:
            add_colour_key(figure, self.ramp, self.values, self.scale)
        else:
            figure.key_title = label(self.values, with_unit=False)


def hidden_signs(part: xr.Dataset, spec: FigureSpec) -> Any:
    scales = {
        "x": spec.xscale,
        "y": spec.yscale,
        **({"color": spec.colorscale} if spec.color else {}),
    }
    return np.any([is_hidden_negative(column(part, n), scale) for n, scale in scales.items()], 0)


def draw_scatter(figure: Page, results: Results, spec: FigureSpec) -> None:
    worlds = load_worlds(results, spec)
    paint = Paint(column(worlds, "color"), spec.colorscale) if spec.color else None
    placed, has_uncoloured, signs = 0, False, []
    for axes, part in panels(figure, worlds, spec):
        x, y = places(part, worlds, "x", spec.xscale), places(part, worlds, "y", spec.yscale)
        placed += int(np.sum(np.isfinite(x) & np.isfinite(y)))
        size = 14 if x.size <= MANY_POINTS else 5
        look = {"s": size, "linewidths": 0, "rasterized": x.size > MANY_POINTS}
        kept = uppermost(x, y, spec)
        x, y = x[kept], y[kept]
        if paint:
            has_uncoloured |= paint.draw(axes, x, y, column(part, "color").values[kept], look)
        else:
            axes.scatter(x, y, color=PALETTE[0], **look)
        signs += mark_negative(axes, x, y, hidden_signs(part, spec)[kept], is_curve=False)
        frame(axes, worlds, spec, has_points=bool(kept.size))
    if paint:
        paint.add_key(figure, has_uncoloured)
    figure.keys += signs[:1]
    x, y = column(worlds, "x").values, column(worlds, "y").values
    valued = int(np.sum(np.isfinite(x) & np.isfinite(y)))
    say_pooled(figure, results, spec)
    say_lacking(figure, x.size - valued, x.size)
    say_lacking(figure, valued - placed, x.size, "place on this scale")
