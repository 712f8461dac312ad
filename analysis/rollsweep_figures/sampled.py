"""The kinds `line`, `heatmap` and `trajectory` for a sampled sweep, which has no grid."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from .curves import add_legend, curve_look, curve_name, drawable, drawable_path, frame, mark_signs
from .data import read_data
from .heatmap import add_colour_key, colouring
from .overlay import over_curves, over_map, with_points
from .paths import all_points, read_path
from .repeats import as_flags
from .results import Results, load_some_worlds, recorded
from .scenery import END, START, ends_of, is_spatial, keys_to_ends, set_scene
from .signs import is_hidden_negative, mark_negative, quadrants
from .spec import FigureSpec, slices
from .style import DASHES, GREY, PALETTE, Page, colours, is_text

MOST_POINTS, MOST_PATHS = 20000, 200


def paint(
    figure: Page, marks: Any, data: xr.Dataset, spec: FigureSpec, with_key: bool = True
) -> None:
    """Gives each world's mark the colour of its value."""
    if not spec.color:
        marks.set_color(PALETTE[0])
        return
    values = data[spec.color]
    if not is_text(values):
        marks.set(array=drawable(values, spec.colorscale), **colouring(values, spec.colorscale))
        if with_key:
            add_colour_key(figure, marks, values, spec.colorscale)
        return
    names, indices = np.unique(values.values, return_inverse=True)
    palette = colours(len(names))
    marks.set_color([palette[index] for index in indices])
    keys = [Line2D([], [], color=colour, lw=4, label=name) for name, colour in zip(names, palette)]
    if with_key:
        add_legend(figure, data, spec, keys)


def draw_few_points(figure: Page, axes: Any, data: xr.Dataset, spec: FigureSpec) -> None:
    """A short list of worlds gets marks that can be seen beside data, and under each other."""
    values = np.unique(data[spec.color].values) if spec.color else [None]
    handles = []
    for index, (value, colour) in enumerate(zip(values, colours(len(values)))):
        own = data.isel(world=data[spec.color].values == value) if spec.color else data
        look = {**curve_look(index, index + 1), "ls": "", "color": colour}
        x, y = drawable(own[spec.x], spec.xscale), drawable(own[spec.y], spec.yscale)
        handles += axes.plot(x, y, label=curve_name(own.isel(world=0), spec), **look)
    figure.key_title = data[spec.color].attrs["long_name"] if spec.color else None
    figure.keys = handles if spec.color or spec.data else []


def draw_points(figure: Page, results: Results, spec: FigureSpec) -> None:
    data = as_flags(load_some_worlds(results.root, spec, MOST_POINTS), spec)
    axes = figure.add_subplot()
    x, y = drawable(data[spec.x], spec.xscale), drawable(data[spec.y], spec.yscale)
    has_few_colours = not spec.color or np.unique(data[spec.color].values).size <= len(PALETTE)
    if spec.kind == "line" and results.resolved["sample"]["method"] == "listed" and has_few_colours:
        draw_few_points(figure, axes, data, spec)
    else:
        look = {"s": 14 if x.size < 2000 else 5, "linewidths": 0, "rasterized": x.size > 2000}
        paint(figure, axes.scatter(x, y, **look), data, spec)
    signs = quadrants(data[spec.x], data[spec.y], spec.xscale, spec.yscale)
    if spec.color:
        signs += is_hidden_negative(data[spec.color], spec.colorscale)
    figure.keys += mark_negative(axes, x, y, signs, is_curve=False)
    frame(axes, data, spec)
    found = read_data(results, spec)
    if spec.kind == "heatmap":
        colours_of_map = colouring(data[spec.color], spec.colorscale)
        figure.keys += over_map(axes, found, data, spec, colours_of_map)
    else:
        figure.keys += over_curves(axes, found, data, spec)


def draw_paths(figure: Page, results: Results, spec: FigureSpec) -> None:
    data = recorded(results, spec).isel(world=slice(MOST_PATHS))
    worlds = slices(data, "world")
    axes = figure.add_subplot()
    drawn = []
    for body, prefix in enumerate(spec.prefixes):
        paths = [read_path(world, prefix, spec) for world in worlds]
        lines = [drawable_path(path, spec) for path in paths]
        dashes = DASHES[body % len(DASHES)]
        marks = axes.add_collection(LineCollection(lines, linewidths=0.8, linestyles=dashes))
        paint(figure, marks, data, spec, with_key=body == 0)
        drawn += paths
    figure.keys += [key for path in drawn for key in mark_signs(axes, path[0], path[1], spec)][:1]
    found = read_data(results, spec)
    figure.keys += over_curves(axes, found, data, spec)
    frame(axes, all_points(drawn, data, spec), spec)
    axes.autoscale()
    if is_spatial(spec):
        ends = np.vstack([ends_of(path.T) for path in drawn])
        axes.plot(*ends[::2].T, color=GREY, **START)
        axes.plot(*ends[1::2].T, color=GREY, **END)
        set_scene(axes, spec, with_points(np.hstack(drawn).T, found))
        figure.keys += keys_to_ends()
