"""The kind `pressure`."""

from dataclasses import replace
from typing import Any

import xarray as xr
from matplotlib.lines import Line2D

from .curves import THEORY, add_legend, curve_name, draw_interval, frame, line_of, mark_signs
from .data import read_data
from .overlay import over_curves
from .profiles import BAND, margin_of, profile
from .repeats import HIGH, LOW, say_means
from .results import Results, recorded, select
from .spec import FigureSpec, panels, slices
from .style import DASHES, GREY, MARKERS, Page, colours, literal


def look_of(side: int, index: int, colour: Any) -> dict[str, Any]:
    """The second of two stresses is dashed, with hollow marks."""
    marks = {"marker": MARKERS[index % len(MARKERS)], "ms": 4.5, "mfc": "white" if side else colour}
    return {"color": colour, "ls": DASHES[side], "lw": 1.1, "zorder": 3, **marks}


def draw_profile(
    axes: Any, curve: xr.Dataset, spec: FigureSpec, index: int, colour: Any
) -> list[Any]:
    """Returns entries for the legend."""
    keys = []
    if spec.theory:
        axes.plot(*line_of(curve, spec.y_theory, spec), **THEORY)
    for side, name in enumerate(spec.ys):
        axes.plot(*line_of(curve, name, spec), **look_of(side, index, colour))
        keys += mark_signs(axes, curve[spec.x].values, curve[name].values, spec)
        if spec.student:
            margin = curve[margin_of(name)]
            own = curve.assign({LOW: curve[name] - margin, HIGH: curve[name] + margin})
            draw_interval(axes, own, replace(spec, y=name), colour)
    return keys


def draw_pressure(figure: Page, results: Results, spec: FigureSpec) -> None:
    data, found = select(recorded(results, spec), spec.at), read_data(results, spec)
    handles: list[Any] = []
    others: list[Any] = []
    partial = 0
    for axes, part in panels(figure, data, spec):
        worlds = slices(part, spec.color)
        curves = [profile(world, spec).reset_coords(drop=True) for world in worlds]
        for index, colour in enumerate(colours(len(curves))):
            others += draw_profile(axes, curves[index], spec, index, colour)
            if spec.color or not spec.second_y:
                name = curve_name(worlds[index], spec)
                handles.append(Line2D([], [], label=name, **look_of(0, index, colour)))
        others += over_curves(axes, found, part, spec)
        points = xr.concat(curves, BAND)
        partial += int(points[spec.x].isnull().sum())
        if spec.second_y:
            points[spec.y].attrs["long_name"] = "stress"
        frame(axes, points, spec)
        if spec.yscale != "log":
            axes.update_datalim([(0, 0)], updatex=False)
    for side, name in enumerate(spec.ys if spec.second_y else []):
        look = look_of(side, 0, GREY if spec.color else colours(1)[0])
        handles.append(Line2D([], [], label=data[name].attrs["long_name"], **look))
    if spec.theory:
        handles.append(Line2D([], [], label=literal(spec.theory["label"], 30), **THEORY))
    add_legend(figure, data, spec, handles + others)
    say_means(figure, results.root, spec)
    if spec.repeats and partial:
        figure.remarks.append(f"bands left out, since not every world loads them: {partial}")
