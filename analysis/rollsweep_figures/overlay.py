"""Draws a figure's `data` over its curves or its map."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.lines import Line2D

from .data import Columns, Data, matches
from .repeats import HIGH, LACKING, LOW, mark_partly_lacking, reaches
from .signs import broken, mark_negative, quadrants
from .spec import FigureSpec
from .style import MARKERS, colours, literal, note, value_text

SYMBOLS = "D^*X<>ph"  # one for each file
MANY_POINTS, MOST_VECTOR_POINTS, MOST_OTHER_VALUES = 60, 5000, 6


def rows(columns: Columns, chosen: Any) -> Columns:
    return {part: column[chosen] for part, column in columns.items()}


def in_panel(data: Data, part: xr.Dataset, spec: FigureSpec) -> Columns:
    """Data that does not say which panel it belongs in is in every one."""
    if "panel" not in data.columns:
        return data.columns
    return rows(data.columns, matches(data.columns["panel"], part[spec.panel].item()))


def on_side(values: Any, part: xr.Dataset, name: str, scale: str) -> Any:
    if values.dtype.kind not in "OUS":
        return np.where(values != 0, np.abs(values), np.nan) if scale == "log" else values
    shown = part[name]
    names = shown.attrs.get("flag_meanings", "").split() or list(dict.fromkeys(shown.values.flat))
    if missing := sorted(set(values) - set(names)):
        note(f"data at {shown.name} {', '.join(missing)} is left out, since the figure has none")
    return np.array([names.index(name) if name in names else np.nan for name in values])


def places(columns: Columns, part: xr.Dataset, spec: FigureSpec) -> tuple[Any, Any]:
    return (
        on_side(columns["x"], part, spec.x, spec.xscale),
        on_side(columns["y"], part, spec.y, spec.yscale),
    )


def draw_errors(axes: Any, x: Any, y: Any, columns: Columns, spec: FigureSpec) -> None:
    errors = [columns.get(name) for name in ("y_error", "x_error")]
    if LOW in columns:
        errors[0] = reaches(columns["y"], columns[LOW], columns[HIGH], spec.yscale)
    errors = [None if each is None or np.isnan(each).all() else each for each in errors]
    if any(each is not None for each in errors):
        look = {"color": "black", "lw": 0.7, "capsize": 2 * (x.size <= MANY_POINTS), "zorder": 4}
        axes.errorbar(x, y, *errors, fmt="none", rasterized=x.size > MOST_VECTOR_POINTS, **look)


def is_given(cell: Any) -> bool:
    return isinstance(cell, str) or (cell is not None and not np.isnan(cell))


def groups(
    columns: Columns, part: xr.Dataset, spec: FigureSpec
) -> Iterator[tuple[Columns, int | None, str]]:
    """The points of each curve, with its number. Others have words for their value instead."""
    if "color" not in columns:
        yield columns, None, ""
        return
    left = np.ones(columns["x"].size, bool)
    for index, value in enumerate(part[spec.color].values):
        own = left & matches(columns["color"], value)
        left &= ~own
        yield rows(columns, own), index, ""
    others = [each for each in dict.fromkeys(columns["color"][left]) if is_given(each)]
    for value in others if len(others) <= MOST_OTHER_VALUES else []:
        own = left & (columns["color"] == value)
        left &= ~own
        named = xr.DataArray(value, name=spec.color, attrs=part[spec.color].attrs)
        yield rows(columns, own), None, f", {value_text(named)}"
    yield rows(columns, left), None, ", other"


def name_of(data: Data) -> str:
    lacking = int(np.sum(data.columns.get(LACKING, 0)))
    return literal(data.label, 30) + (f"\n({lacking:,} with no value)" if lacking else "")


def look_of(data: Data, number: int, count: int) -> dict[str, Any]:
    """Only data has a black edge around a filled mark."""
    if data.is_path:
        return {"ls": (0, (1, 1 + number)), "lw": 1.8, "marker": ""}
    size, edge = (5, 0.8) if count <= MANY_POINTS else (2.5, 0.3)
    return {"ls": "", "marker": SYMBOLS[number], "ms": size, "mec": "black", "mew": edge}


def over_curves(axes: Any, found: list[Data], part: xr.Dataset, spec: FigureSpec) -> list[Any]:
    """Returns entries for the legend. A lone file's points take the mark of their curve."""
    keys = []
    for number, data in enumerate(found):
        strays = 0
        for columns, curve, words in groups(in_panel(data, part, spec), part, spec):
            if not columns["x"].size:
                continue
            look = look_of(data, number, data.columns["x"].size)
            look["color"] = "black" if data.is_path or "color" not in columns else "white"
            if words and not data.is_path:
                strays += 1
                look["marker"] = SYMBOLS[(len(found) - 1 + strays) % len(SYMBOLS)]
            key = {**look, "color": look["color"] if curve is None else "#999999"}
            keys.append(Line2D([], [], label=name_of(data) + words, **key))
            if curve is not None:
                look["color"] = colours(part[spec.color].size)[curve]
                if len(found) == 1 and not data.is_path:
                    look["marker"] = MARKERS[curve % len(MARKERS)]
                    keys[-1].set_marker("o")
            x, y = places(columns, part, spec)
            signs = quadrants(columns["x"], columns["y"], spec.xscale, spec.yscale)
            line = (broken(x, signs), broken(y, signs)) if data.is_path else (x, y)
            axes.plot(*line, zorder=5, rasterized=x.size > MOST_VECTOR_POINTS, **look)
            keys += mark_negative(axes, x, y, signs, data.is_path)
            draw_errors(axes, x, y, columns, spec)
            keys += mark_partly_lacking(axes, x, y, columns.get(LACKING, 0), "black")
    return keys


def over_map(
    axes: Any, found: list[Data], part: xr.Dataset, spec: FigureSpec, colouring: dict[str, Any]
) -> list[Any]:
    """A point that has a value is filled by the map's own scale, so it stands out if it differs."""
    keys = []
    for number, data in enumerate(found):
        columns = in_panel(data, part, spec)
        x, y = places(columns, part, spec)
        x, y = (
            # A side with one value is a single cell at zero.
            np.where(matches(at, part[name].values.flat[0]), 0, np.nan)
            if part[name].size == 1 and part[name].dtype.kind == "f" and "world" not in part.dims
            else at
            for at, name in ((x, spec.x), (y, spec.y))
        )
        size = 6 if x.size <= MANY_POINTS else 3
        look = {"marker": SYMBOLS[number], "ls": "", "ms": size, "mec": "black", "mfc": "white"}
        keys.append(Line2D([], [], label=name_of(data), **look))
        axes.plot(x, y, zorder=4.5, **{**look, "ms": size + 2, "mec": "white"})
        fill: dict[str, Any] = {"c": "white"}
        if "color" in columns:
            values = on_side(columns["color"], part, spec.color, spec.colorscale)
            fill = {"c": values, "plotnonfinite": True, **colouring}
        axes.scatter(x, y, size**2, marker=SYMBOLS[number], edgecolors="black", zorder=5, **fill)
        draw_errors(axes, x, y, columns, spec)
        keys += mark_partly_lacking(axes, x, y, columns.get(LACKING, 0), "black")
    return keys


def with_points(points: Any, found: list[Data]) -> Any:
    """The points of the paths, a row each, and then those of the data."""
    added = [np.column_stack([data.columns["x"], data.columns["y"]]) for data in found]
    return np.vstack([points, *added])
