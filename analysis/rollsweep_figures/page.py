"""Fits a drawn figure to its page: size, title, legend, and the user's labels and limits."""

from typing import Any

import xarray as xr
from matplotlib.figure import Figure
from matplotlib.ticker import (
    FixedLocator,
    LogFormatterSciNotation,
    LogLocator,
    NullFormatter,
    StrMethodFormatter,
)

from .spec import FigureSpec
from .style import GREY, literal, note, value_text
from .units import TicksInUnit, Unit, tick_in

METRES_PER_INCH = 0.0254
NARROW = 5.5  # in inches: a narrower figure has small letters, and its legend below it
SMALL_LETTERS = 8  # in points; journals ask for 7 or more
LETTER_WIDTH = 0.56 / 72  # the usual, in inches for each point of a font's size
PAD = 0.04  # in inches


def width_of(spec: FigureSpec) -> float | None:
    return spec.size[0] / METRES_PER_INCH if spec.size else None


def is_narrow(spec: FigureSpec) -> bool:
    return (width_of(spec) or NARROW) < NARROW


def wrapped(text: str, inches: float, points: float) -> str:
    return literal(text, max(8, int(inches / (LETTER_WIDTH * points))), 6)


def panel_axes(figure: Figure) -> list[Any]:
    return [axes for axes in figure.axes if axes.get_label() != "<colorbar>"]


def label_logarithms(axis: Any, unit: Unit, is_crowded: bool) -> None:
    """A side of a decade or two would have only one or two labels."""
    if isinstance(axis.get_major_locator(), (FixedLocator, TicksInUnit)):
        return
    low, high = unit.shown(axis.get_view_interval())
    if 1e-3 < low < high < 1e5 and high / low < (30 if is_crowded else 300):
        steps = (1, 2, 5) if high / low > 6 else (1, 1.5, 2, 3, 4, 5, 6, 8)
        axis.set_major_locator(LogLocator(subs=steps))
        axis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axis.set_minor_formatter(NullFormatter())
    elif not is_crowded:
        decades = 2 if axis.axis_name == "y" else 1.3
        axis.set_minor_formatter(LogFormatterSciNotation(minor_thresholds=(decades, 0.4)))


def set_sides(figure: Figure, spec: FigureSpec) -> None:
    names = ("timestep", "error") if spec.kind == "convergence" else (spec.x, spec.y)
    for side, name, words, limits in zip(
        "xy", names, (spec.xlabel, spec.ylabel), (spec.xlim, spec.ylim)
    ):
        unit = Unit(**spec.units.get(name, {"symbol": ""}))
        for axes in panel_axes(figure):
            axis = getattr(axes, f"{side}axis")
            if axis.get_scale() == "log":
                label_logarithms(axis, unit, is_crowded=side == "x" and is_narrow(spec))
            tick_in(axis, unit)
            if words is not None and axis.get_label_text():
                axis.set_label_text(literal(words))
            if not limits:
                continue
            usual = getattr(axes, f"get_{side}lim")()
            low, high = (own if end is None else end for end, own in zip(limits, usual))
            if low >= high or low >= usual[1] or high <= usual[0]:
                note(f"figure '{spec.name}': {side}lim leaves out all that is drawn")
            if low < high:
                axes.set(**{f"{side}lim": (low, high)})


def wrap_labels(figure: Figure) -> None:
    """A label that is longer than its side would run into the next, or off the page."""
    rows, columns = (
        panel_axes(figure)[0].get_subplotspec().get_topmost_subplotspec().get_geometry()[:2]
    )
    width, height = figure.get_size_inches()
    across, up = 0.85 * width / columns, 0.75 * height / rows
    for axes in figure.axes:
        for text, room in (
            (axes.xaxis.label, across),
            (axes.yaxis.label, up),
            (axes.title, across),
        ):
            lines = text.get_text().replace(r"\$", "$").split("\n")
            text.set_text("\n".join(wrapped(line, room, text.get_fontsize()) for line in lines))


def caption_of(root: xr.Dataset, spec: FigureSpec, remarks: list[str]) -> str:
    held = [f"{axis} {value_text(root[axis].sel({axis: at}))}" for axis, at in spec.at.items()]
    return ", ".join(filter(None, [*held, *remarks, spec.progress]))


def inches_of(artist: Any) -> Any:
    return artist.get_window_extent(artist.figure.canvas.get_renderer()).size / artist.figure.dpi


def legend_below(figure: Figure, keys: list[Any], title: str | None) -> Any:
    """With as many columns as fit. A centred title would pass for a second label of x."""
    look = {"loc": "lower center", "columnspacing": 1, "borderaxespad": 0, "borderpad": 0.2}
    for columns in range(min(len(keys), 6), 0, -1):
        by_rows = [key for column in range(columns) for key in keys[column::columns]]
        legend = figure.legend(handles=by_rows, title=title, ncol=columns, alignment="left", **look)
        if columns == 1 or inches_of(legend)[0] < figure.get_figwidth() - 2 * PAD:
            break
        legend.remove()
    return legend


def add_footer(figure: Figure, spec: FigureSpec, caption: str, keys: list[Any], title: Any) -> None:
    """The legend over the caption. Unless the user gave the height, they add to it."""
    width, height = figure.get_size_inches()
    inches, used = figure.dpi_scale_trans, PAD
    if caption:
        size = SMALL_LETTERS - is_narrow(spec)
        look = {"ha": "center", "va": "bottom", "fontsize": size, "color": GREY}
        text = figure.text(width / 2, used, wrapped(caption, width, size), transform=inches, **look)
        used += inches_of(text)[1] + PAD
    if keys:
        legend = legend_below(figure, keys, title)
        legend.set_bbox_to_anchor((width / 2, used), inches)
        used += inches_of(legend)[1]
    if not (spec.size and spec.size[1]):
        height += used
        figure.set_figheight(height)
    share = min(used / height, 0.9)
    figure.get_layout_engine().set(rect=(0, share, 1, 1 - share))


def fit_to_page(figure: Any, root: xr.Dataset, spec: FigureSpec) -> None:
    usual_width, usual_height = figure.get_size_inches()
    width = width_of(spec) or usual_width
    if spec.size:
        # Labels do not shrink with the figure, so a narrow one needs to be taller.
        height = usual_height * width / usual_width * (1.2 if is_narrow(spec) else 1)
        figure.set_size_inches(width, spec.size[1] / METRES_PER_INCH if spec.size[1] else height)
    set_sides(figure, spec)
    if spec.size:
        wrap_labels(figure)
    if title := (spec.title or root.attrs["title"]).strip():
        size = SMALL_LETTERS + 1 if is_narrow(spec) else 12
        figure.suptitle(wrapped(title, width, size), fontsize=size)
    for axes in figure.axes if is_narrow(spec) else []:
        axes.tick_params(which="both", labelsize=SMALL_LETTERS - 1)

    keys, key_title = figure.keys, figure.key_title
    is_beside = keys and not is_narrow(spec) and len(panel_axes(figure)) == len(figure.axes)
    if is_beside:
        last_in_first_row = next(a for a in figure.axes if a.get_subplotspec().is_last_col())
        look = {"loc": "upper left", "bbox_to_anchor": (1.01, 1), "ncol": 1 + len(keys) // 15}
        last_in_first_row.legend(handles=keys, title=key_title, **look)
    caption = caption_of(root, spec, figure.remarks)
    add_footer(figure, spec, caption, [] if is_beside else keys, key_title)
