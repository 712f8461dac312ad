"""The kinds `line`, `trajectory` and `layers`."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from .data import read_data
from .formulas import evaluate
from .overlay import over_curves, with_points
from .paths import all_points, read_path
from .repeats import (
    HIGH,
    LACKING,
    LOW,
    as_probability,
    average,
    mark_partly_lacking,
    reaches,
    say_means,
    table_of_means,
)
from .results import FAILURES, Results, load, load_shown, reading, recorded, select
from .scenery import is_spatial, keys_to_ends, mark_clump, mark_ends, set_scene
from .signs import broken, mark_negative, quadrants
from .spec import FigureSpec, panels, slices
from .style import (
    DASHES,
    GREY,
    MARKERS,
    Page,
    colours,
    is_text,
    label,
    literal,
    say_empty,
    value_text,
)

MOST_MARKERS, MOST_NAMED_BODIES = 60, 16
MARKS_ON_A_LONG_CURVE = 6
CHANCE_AXES = ("seed", "draw")
COINCIDENT = 0.01  # of the figure's height: nearer marks would hide each other
THEORY = {"color": "#c4c4c4", "lw": 3.5, "zorder": 1.8}
MEAN = "mean, with its\n95 % interval"
UNSOLVED: dict[str, Any] = {"marker": "x", "ls": "", "ms": 6, "mew": 1.2}
NO_FLOW_MARKERS = {"jammed": "x", "jammed_late": "1", "out_of_time": "+", "drained": "_"}
FAILURE_MARKERS = dict(zip(FAILURES, "XP"))


def needs_magnitude(values: xr.DataArray, scale: str) -> bool:
    """An error has a sign, and a logarithmic axis shows its size."""
    return scale == "log" and not is_text(values) and bool((values < 0).any())


def drawable(values: xr.DataArray, scale: str) -> Any:
    if scale != "log" or is_text(values):
        return values.values
    return np.where(values.values != 0, np.abs(values.values), np.nan)


def drawable_path(path: Any, spec: FigureSpec) -> Any:
    """One row for each point, and one of NaN where a sign that is not shown changes."""
    scales = (spec.xscale, spec.yscale)
    rows = [drawable(xr.DataArray(row), scale) for row, scale in zip(path, scales)]
    return broken(np.column_stack(rows), quadrants(path[0], path[1], *scales))


def mark_signs(axes: Any, x: Any, y: Any, spec: FigureSpec) -> list[Any]:
    """Of points as they are stored. Returns entries for the legend."""
    sizes = drawable(xr.DataArray(x), spec.xscale), drawable(xr.DataArray(y), spec.yscale)
    return mark_negative(axes, *sizes, quadrants(x, y, spec.xscale, spec.yscale))


def line_of(curve: xr.Dataset, name: str, spec: FigureSpec) -> list[Any]:
    """Its x and y, with a gap where a sign that is not shown changes."""
    x, y = drawable(curve[spec.x], spec.xscale), drawable(curve[name], spec.yscale)
    if is_text(curve[spec.x]):
        return [x, y]
    signs = quadrants(curve[spec.x], curve[name], spec.xscale, spec.yscale)
    return [broken(x, signs), broken(y, signs)]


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
    if spec.x in CHANCE_AXES:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))


def widen_if_flat(axes: Any, values: xr.DataArray) -> None:
    """Otherwise rounding error would fill the figure and look like an effect."""
    low, high = float(values.min()), float(values.max())
    if high - low < 1e-6 * abs(high):
        axes.set_ylim(sorted([0.5 * high, 1.5 * high]))


def show_from_zero(axes: Any) -> None:
    """For a probability. One that is always 0 gets the whole range."""
    top = axes.get_ylim()[1]
    top = top if any(each.dataLim.y1 > 0 for each in axes.figure.axes) else 1.03
    axes.set_ylim(-0.03 * top, top)


def add_legend(figure: Page, data: xr.Dataset, spec: FigureSpec, handles: list[Any]) -> None:
    figure.keys = list({handle.get_label(): handle for handle in handles}.values())
    figure.key_title = data[spec.color].attrs["long_name"] if spec.color else None
    if len(figure.keys) == 1 and not spec.color:
        figure.keys = []


def curve_name(curve: xr.Dataset, spec: FigureSpec) -> str:
    return value_text(curve[spec.color]) if spec.color else "simulated"


def draw_interval(axes: Any, curve: xr.Dataset, spec: FigureSpec, colour: Any) -> None:
    x, y = drawable(curve[spec.x], spec.xscale), drawable(curve[spec.y], spec.yscale)
    down, up = reaches(curve[spec.y].values, curve[LOW].values, curve[HIGH].values, spec.yscale)
    if x.size > MOST_MARKERS:
        axes.fill_between(x, y - down, y + up, color=colour, alpha=0.2, lw=0)
    elif np.isfinite(y + up).any():
        axes.errorbar(x, y, [down, up], fmt="none", color=colour, lw=1, capsize=3)


def draw_mean_along_x(axes: Any, curve: xr.Dataset, means: xr.Dataset, colour: Any) -> list[Any]:
    """Returns its entry for the legend, if it has a value."""
    own = means.sel({axis: curve[axis].item() for axis in means.dims})
    if not np.isfinite(own[HIGH]):
        return []
    axes.axhline(float(own["mean"]), color=colour, lw=1)
    ends = float(own[LOW]), float(own[HIGH])
    return [axes.axhspan(*ends, color=colour, alpha=0.15, lw=0, label=MEAN)]


def staggered(shown: Any, index: int, count: int) -> list[int]:
    """The points of a long curve that have a mark. They differ from those of the other curves."""
    places = np.flatnonzero(shown)
    shares = (np.arange(MARKS_ON_A_LONG_CURVE) + (index + 0.5) / count) / MARKS_ON_A_LONG_CURVE
    return list(map(int, places[(shares * places.size).astype(int)])) if places.size else []


def depths(data: xr.Dataset, spec: FigureSpec) -> list[int]:
    """For each curve, how many earlier ones it mostly lies on, in any panel."""
    if not spec.color:
        return [0]
    heights = drawable(data[spec.y].transpose(spec.color, ...), spec.yscale).astype(float)
    heights = np.log(heights) if spec.yscale == "log" else heights
    heights = heights.reshape(len(heights), -1)
    near = COINCIDENT * (np.nanmax(heights) - np.nanmin(heights)) + 1e-6 * np.abs(heights)
    found: list[int] = []
    for own, room in zip(heights, near):
        shared = (np.abs(heights[: len(found)] - own) <= room).sum(axis=1)
        under = np.flatnonzero(shared > np.isfinite(own).sum() / 3)
        found.append(max((found[each] + 1 for each in under), default=0))
    return found


def curve_look(index: int, depth: int) -> dict[str, Any]:
    """Marks and dashes tell curves apart in grey. Where curves coincide, the marks are nested."""
    return {
        "marker": MARKERS[index % len(MARKERS)],
        "ms": 4.5 + 2.4 * min(depth, 4),
        "mfc": "none",
        "mew": 0.9,
        "ls": DASHES[(index + index // len(MARKERS)) % len(DASHES)],
    }


def mark_foot(axes: Any, x: Any, look: dict[str, Any], row: int) -> None:
    """The marks of later curves are larger, and lie behind."""
    look = {**look, "ms": 6 + 3 * min(row, 3), "zorder": 4 - row / 100, "clip_on": False}
    axes.plot(x, np.zeros(x.size), transform=axes.get_xaxis_transform(), **look)


def draw_solving(axes: Any, curve: xr.Dataset, spec: FigureSpec, colour: Any, row: int) -> bool:
    """A noisy answer's interval, and a cross on the x axis where there is no answer."""
    x = drawable(curve[spec.x], spec.xscale)
    if f"{spec.y}_low" in curve and not spec.repeats:
        ends = [curve[f"{spec.y}_{end}"].values for end in ("low", "high")]
        axes.vlines(x, *ends, color=colour, lw=1)
    unsolved = x[curve["solve_status"].values > 0]
    if unsolved.size:
        mark_foot(axes, unsolved, {**UNSOLVED, "color": colour}, row)
    return bool(unsolved.size)


def flow_flag(result: str) -> str:
    """The flag that says why a region has this rate or none; empty for any other result."""
    return f"{result.removesuffix('rate')}flow" if result.endswith("_rate") else ""


def with_flows(data: xr.Dataset, spec: FigureSpec) -> xr.Dataset:
    """In place of a rate's flag: for each cause of a missing rate, 1 where it is the cause."""
    flag = flow_flag(spec.y)
    if flag not in data or "flag_meanings" not in data[flag].attrs:
        return data
    names = data[flag].attrs["flag_meanings"].split()
    causes = {f"is {cause}": 1.0 * (data[flag] == names.index(cause)) for cause in NO_FLOW_MARKERS}
    return data.drop_vars(flag).assign(causes)


def draw_flows(axes: Any, curve: xr.Dataset, spec: FigureSpec, colour: Any, row: int) -> list[Any]:
    """Marks on the x axis where there is no rate. Returns their entries for the legend."""
    keys = []
    for cause, marker in NO_FLOW_MARKERS.items():
        if f"is {cause}" not in curve or not curve[f"is {cause}"].any():
            continue
        x = drawable(curve[spec.x], spec.xscale)[curve[f"is {cause}"].values > 0]
        look = {**UNSOLVED, "marker": marker}
        mark_foot(axes, x, {**look, "color": colour}, row)
        words = cause.replace("_", " ") + (",\nin one world or more" if spec.repeats else "")
        keys.append(Line2D([], [], color=GREY, label=words, **look))
    return keys


def mark_empty(axes: Any, curve: xr.Dataset, spec: FigureSpec, colour: Any, row: int) -> list[Any]:
    """Marks on the x axis where no repeat has a value. Returns their entry for the legend."""
    x = drawable(curve[spec.x], spec.xscale)[curve[spec.y].isnull().values]
    if not spec.means or not x.size or "solve_status" in curve:
        return []
    mark_foot(axes, x, {**UNSOLVED, "color": colour}, row)
    return [Line2D([], [], color=GREY, label="no world\nhas a value", **UNSOLVED)]


def theory_name(theory: xr.DataArray) -> str:
    """A law with a name of its own is in the long name, as in "rate by Beverloo's law"."""
    return literal(str(theory.attrs.get("long_name", "")).partition(" by ")[2], 30) or "theory"


def draw_curve(axes: Any, curve: xr.Dataset, spec: FigureSpec, look: dict[str, Any]) -> Any:
    x, y = line_of(curve, spec.y, spec)
    are_apart = is_text(curve[spec.x]) or spec.x in CHANCE_AXES  # a line would mean nothing
    if f"{spec.y}_theory" in curve:
        marks = {"ls": "", "marker": "_", "ms": 22, "mew": 3} if are_apart else {}
        axes.plot(*line_of(curve, f"{spec.y}_theory", spec), **THEORY, **marks)
    if are_apart:
        look = {**look, "ls": "", "markevery": None}
    if spec.repeats:
        draw_interval(axes, curve, spec, look["color"])
    return axes.plot(x, y, lw=1.1, label=curve_name(curve, spec), zorder=3, **look)[0]


def name_absent_curves(handles: list[Any], data: xr.Dataset, spec: FigureSpec) -> None:
    """Otherwise the reader would look for them under the others."""
    curves = slices(data, spec.color) if spec.color else []
    absent = {curve_name(curve, spec) for curve in curves if curve[spec.y].isnull().all()}
    for handle in handles:
        if handle.get_label() in absent:
            handle.set_label(f"{handle.get_label()} (no value)")


def with_theory(data: xr.Dataset, results: Results, spec: FigureSpec) -> xr.Dataset:
    """The figure's own formula takes the place of the scene's law."""
    if not spec.theory:
        return data
    with reading():
        worlds = select(results.root, spec.at)
        values = evaluate(spec.theory["tree"], worlds.__getitem__).broadcast_like(worlds["status"])
    swapped = {each["axis"]: text for text, each in spec.formulas.items() if text in data.dims}
    axes = [swapped.get(axis, axis) for axis in values.dims]
    labels = {"long_name": f"y by {spec.theory['label']}"}
    return data.assign({spec.y_theory: (axes, values.where(np.isfinite(values)).values, labels)})


def load_lines(results: Results, spec: FigureSpec) -> xr.Dataset:
    names = [spec.y, f"{spec.y}_theory", "solve_status", f"{spec.y}_low", f"{spec.y}_high"]
    names.append(flow_flag(spec.y))
    data = with_flows(load_shown(results.root, list(dict.fromkeys(names)), spec), spec)
    data = average(with_theory(data, results, spec), spec.y, results.root, spec)
    data = as_probability(data, spec.y, spec)
    along = spec.x if spec.x in data.dims else spec.formulas[spec.x]["axis"]
    return data if is_text(data[along]) else data.sortby(along)


def draw_line(figure: Page, results: Results, spec: FigureSpec) -> None:
    data, theory = load_lines(results, spec), f"{spec.y}_theory"
    if theory in data and data[theory].isnull().all():
        data = data.drop_vars(theory)
    found, nesting = read_data(results, spec), depths(data, spec)

    handles: list[Any] = []
    others = [Line2D([], [], label=theory_name(data[theory]), **THEORY)] if theory in data else []
    for axes, part in panels(figure, data, spec):
        curves, unsolved, stalled = slices(part, spec.color), 0, 0
        for index, (curve, colour) in enumerate(zip(curves, colours(len(curves)))):
            look = {**curve_look(index, nesting[index]), "color": colour}
            if curve[spec.x].size > MOST_MARKERS:
                marked = staggered(curve[spec.y].notnull().values, index, len(curves))
                look |= {"ms": 5, "markevery": marked if spec.color else []}
            handles.append(draw_curve(axes, curve, spec, look))
            others += mark_signs(axes, curve[spec.x].values, curve[spec.y].values, spec)
            if spec.means:
                x, y = drawable(curve[spec.x], spec.xscale), drawable(curve[spec.y], spec.yscale)
                others += mark_partly_lacking(axes, x, y, curve[LACKING].values, colour)
            if spec.along_x:
                means = table_of_means(spec.along_x, results.root)
                others += draw_mean_along_x(axes, curve, means, colour)
            if "solve_status" in curve:
                unsolved += draw_solving(axes, curve, spec, colour, unsolved)
            keys = draw_flows(axes, curve, spec, colour, stalled)
            if keys := keys or mark_empty(axes, curve, spec, colour, stalled):
                others, stalled = others + keys, stalled + 1
        if unsolved:
            others.append(Line2D([], [], color=GREY, label="not solved", **UNSOLVED))
        if (unsolved or stalled or spec.progress) and not is_text(
            data[spec.x]
        ):  # marks do not widen the frame
            across = drawable(data[spec.x], spec.xscale).ravel()
            axes.update_datalim(np.column_stack([across, across]), updatey=False)
        others += over_curves(axes, found, part, spec)
        frame(axes, data, spec)
    name_absent_curves(handles, data, spec)
    say_means(figure, results.root, spec)
    if spec.y in spec.truths and spec.yscale != "log":
        show_from_zero(figure.axes[0])
    elif not found and not (
        LOW in data and (data[HIGH] - data[LOW] > 1e-6 * abs(data[HIGH])).any()
    ):
        widen_if_flat(figure.axes[0], data[[n for n in (spec.y, theory) if n in data]].to_array())
    add_legend(figure, data, spec, handles + others)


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


def path_marks(path: Any, index: int, count: int) -> dict[str, Any]:
    if count == 1:
        return {}
    marked = staggered(np.isfinite(path).all(axis=1), index, count)
    marker = MARKERS[(index + 1) % len(MARKERS)]  # rings are for where a path starts
    return {"marker": marker, "markevery": marked, "ms": 4, "mfc": "white", "mew": 0.8}


def draw_trajectory(figure: Page, results: Results, spec: FigureSpec) -> None:
    """Dashes tell the bodies apart, if there are several, and otherwise the curves, as marks do."""
    fields = spec.prefixes
    data = select(recorded(results, spec), spec.at)
    worlds, statuses = curves_of(data, spec), iter(statuses_of(results, spec))
    found = read_data(results, spec)
    others: list[Any] = []
    paths = [read_path(world, prefix, spec) for world in worlds for prefix in fields]
    points, upcoming = all_points(paths, data, spec), iter(paths)
    radii = spec.scenery.get("radii", [None] * len(fields))
    clumps = spec.scenery.get("clumps", [None] * len(fields))
    handles: list[Any] = []
    for axes, part in panels(figure, data, spec):
        handles.clear()
        curves = slices(part, spec.color)
        palette = colours(len(curves) if spec.color else len(fields))
        for index, curve in enumerate(curves):
            status = next(statuses)
            for body in range(len(fields)):
                stored = next(upcoming)
                path = drawable_path(stored, spec)
                others += mark_signs(axes, stored[0], stored[1], spec)
                if status in FAILURES:
                    others.append(mark_failure(axes, path, status))
                lines = axes.plot(
                    *path.T,
                    color=palette[index if spec.color else body],
                    ls=DASHES[(body if spec.bodies else index) % len(DASHES)],
                    label=curve_name(curve, spec),
                    **path_marks(path, index, len(curves)),
                )
                handles += lines if body == 0 and (spec.color or not spec.bodies) else []
                if is_spatial(spec):
                    mark_ends(axes, path, lines[0].get_color(), radii[body])
                    mark_clump(axes, curve, fields[body], clumps[body], spec, lines[0].get_color())
        others += over_curves(axes, found, part, spec)
        frame(axes, points, spec)
        if is_spatial(spec):
            set_scene(axes, spec, with_points(np.hstack(paths).T, found))
    for body, name in enumerate(spec.bodies[:MOST_NAMED_BODIES]):
        colour = GREY if spec.color else palette[body]
        handles.append(Line2D([], [], color=colour, ls=DASHES[body % len(DASHES)], label=name))
    if is_spatial(spec):
        handles += keys_to_ends()
    add_legend(figure, data, spec, [*handles, *others])
