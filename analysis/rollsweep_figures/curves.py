"""The kinds `line` and `trajectory`."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from .paths import all_points, read_path
from .repeats import MARGIN, average
from .results import FAILURES, Results, load, select
from .scenery import is_spatial, keys_to_ends, mark_ends, set_scene
from .spec import FigureSpec, panels, slices
from .style import GREY, MARKERS, colours, is_text, label, say_empty, value_text

MOST_MARKERS, MOST_NAMED_BODIES = 60, 16
DASHES = ["-", "--", "-.", ":"]
FAILURE_MARKERS = dict(zip(FAILURES, "XP"))


def needs_magnitude(values: xr.DataArray, scale: str) -> bool:
    """An error has a sign, and a logarithmic axis shows its size."""
    return scale == "log" and not is_text(values) and bool((values < 0).any())


def drawable(values: xr.DataArray, scale: str) -> Any:
    if scale != "log" or is_text(values):
        return values.values
    return np.where(values.values != 0, np.abs(values.values), np.nan)


def drawable_path(path: Any, spec: FigureSpec) -> Any:
    """One row for each point."""
    scales = (spec.xscale, spec.yscale)
    return np.column_stack([drawable(xr.DataArray(row), scale) for row, scale in zip(path, scales)])


def frame(axes: Any, data: xr.Dataset, spec: FigureSpec) -> None:
    axes.set_xlabel(label(data[spec.x], needs_magnitude(data[spec.x], spec.xscale)))
    axes.set_ylabel(label(data[spec.y], needs_magnitude(data[spec.y], spec.yscale)))
    axes.grid(True)
    axes.set_axisbelow(True)
    for side, values, scale in (("x", data[spec.x], spec.xscale), ("y", data[spec.y], spec.yscale)):
        if is_text(values):
            continue
        if np.isnan(drawable(values, scale)).all():
            say_empty(axes)
            return
        axes.set(**{f"{side}scale": scale})


def widen_if_flat(axes: Any, values: xr.DataArray) -> None:
    """Otherwise rounding error would fill the figure and look like an effect."""
    low, high = float(values.min()), float(values.max())
    if high - low < 1e-6 * abs(high):
        axes.set_ylim(sorted([0.5 * high, 1.5 * high]))


def add_legend(figure: Figure, data: xr.Dataset, spec: FigureSpec, handles: list[Any]) -> None:
    if len(handles) > 1 or spec.color:
        title = data[spec.color].attrs["long_name"] if spec.color else None
        last_in_first_row = next(
            axes for axes in figure.axes if axes.get_subplotspec().is_last_col()
        )
        last_in_first_row.legend(
            handles=handles,
            title=title,
            loc="upper left",
            bbox_to_anchor=(1.01, 1),
            ncol=1 + len(handles) // 15,
        )


def curve_name(curve: xr.Dataset, spec: FigureSpec) -> str:
    return value_text(curve[spec.color]) if spec.color else "simulated"


def draw_interval(axes: Any, curve: xr.Dataset, spec: FigureSpec, colour: Any) -> None:
    x, y = drawable(curve[spec.x], spec.xscale), drawable(curve[spec.y], spec.yscale)
    margin = curve[MARGIN].values
    if x.size > MOST_MARKERS:
        axes.fill_between(x, y - margin, y + margin, color=colour, alpha=0.2, lw=0)
    elif np.isfinite(y + margin).any():
        axes.errorbar(x, y, margin, fmt="none", color=colour, lw=1, capsize=3)


def draw_line(figure: Figure, results: Results, spec: FigureSpec) -> None:
    theory = f"{spec.y}_theory"
    data = average(load(results.root, [spec.y, theory], spec.at), spec.y, spec)
    categories = is_text(data[spec.x])
    if not categories:
        data = data.sortby(spec.x)
    has_theory = theory in data and bool(data[theory].notnull().any())
    crowded = data[spec.x].size > MOST_MARKERS

    handles: list[Any] = []
    for axes, part in panels(figure, data, spec):
        handles.clear()
        curves = slices(part, spec.color)
        for index, (curve, colour) in enumerate(zip(curves, colours(len(curves)))):
            x = drawable(curve[spec.x], spec.xscale)
            if has_theory:
                marks = {"ls": "", "marker": "_", "ms": 22} if categories else {"ls": "--"}
                axes.plot(x, drawable(curve[theory], spec.yscale), color=GREY, lw=1, **marks)
            handles += axes.plot(
                x,
                drawable(curve[spec.y], spec.yscale),
                color=colour,
                marker="" if crowded else MARKERS[index % len(MARKERS)],
                ms=5,
                mfc="none" if index else colour,  # so that equal curves do not hide each other
                ls="" if categories else "-",
                lw=1.5 if crowded or not has_theory else 0.6,
                label=curve_name(curve, spec),
                zorder=3,
            )
            if spec.repeats:
                draw_interval(axes, curve, spec, colour)
        frame(axes, data, spec)
    widen_if_flat(figure.axes[0], data.drop_vars(MARGIN, errors="ignore").to_array())
    if has_theory:
        handles.append(Line2D([], [], color=GREY, lw=1, ls="--", label="theory"))
    add_legend(figure, data, spec, handles)


def curves_of(data: xr.Dataset, spec: FigureSpec) -> list[xr.Dataset]:
    return [curve for part in slices(data, spec.panel) for curve in slices(part, spec.color)]


def statuses_of(results: Results, spec: FigureSpec) -> list[str]:
    """Of the world behind each curve."""
    data = load(results.root, ["status"], spec.at)
    names = data["status"].attrs["flag_meanings"].split()
    return [names[int(world["status"].item())] for world in curves_of(data, spec)]


def mark_failure(axes: Any, path: Any, status: str) -> Line2D:
    """Otherwise the curve would end as if the body had stopped. Returns the mark's legend entry."""
    look = {"marker": FAILURE_MARKERS[status], "ls": "", "ms": 9, "mfc": "red", "mec": "black"}
    axes.plot(*path[np.isfinite(path).all(axis=1)][-1:].T, zorder=4, clip_on=False, **look)
    return Line2D([], [], label=status, **look)


def draw_trajectory(figure: Figure, results: Results, spec: FigureSpec) -> None:
    """Dashes tell the bodies apart, if there are several, and otherwise the curves."""
    fields = spec.trajectory_fields()
    data = select(results.group("trajectory"), spec.at)
    worlds, statuses = curves_of(data, spec), iter(statuses_of(results, spec))
    failures: dict[str, Line2D] = {}
    paths = [read_path(world, pair, spec) for world in worlds for pair in fields]
    points, upcoming = all_points(paths, data, spec), iter(paths)
    radii = spec.scenery.get("radii", [None] * len(fields))
    handles: list[Any] = []
    for axes, part in panels(figure, data, spec):
        handles.clear()
        curves = slices(part, spec.color)
        palette = colours(len(curves) if spec.color else len(fields))
        for index, curve in enumerate(curves):
            status = next(statuses)
            for body in range(len(fields)):
                path = drawable_path(next(upcoming), spec)
                if status in FAILURES:
                    failures[status] = mark_failure(axes, path, status)
                lines = axes.plot(
                    *path.T,
                    color=palette[index if spec.color else body],
                    ls=DASHES[(body if spec.bodies else index) % len(DASHES)],
                    label=curve_name(curve, spec),
                )
                handles += lines if body == 0 and (spec.color or not spec.bodies) else []
                if is_spatial(spec):
                    mark_ends(axes, path, lines[0].get_color(), radii[body])
        frame(axes, points, spec)
        if is_spatial(spec):
            set_scene(axes, spec, np.hstack(paths).T)
    for body, name in enumerate(spec.bodies[:MOST_NAMED_BODIES]):
        colour = GREY if spec.color else palette[body]
        handles.append(Line2D([], [], color=colour, ls=DASHES[body % len(DASHES)], label=name))
    if is_spatial(spec):
        handles += keys_to_ends()
    add_legend(figure, data, spec, [*handles, *failures.values()])
