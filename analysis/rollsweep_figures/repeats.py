"""Worlds that differ only by chance. The program works out their means and intervals."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.lines import Line2D

from .spec import FigureSpec
from .style import Page

# No result can have these names.
LOW, HIGH, LACKING = "low end", "high end", "worlds lacking"
PARTLY: dict[str, Any] = {"marker": "o", "ls": "", "ms": 11, "mfc": "none", "mew": 0.7}
PARTLY_WORDS = "some worlds\nhave no value"


def table_of_means(means: dict[str, Any], root: xr.Dataset) -> xr.Dataset:
    """From the program's lists, along the axes of the file."""
    axes, size = means["axes"], np.prod([root.sizes[axis] for axis in means["over"]])
    shape = [root.sizes[axis] for axis in axes]
    mean, low, high, count = (
        (axes, np.array(means[part], float).reshape(shape)) for part in ("mean", "low", "high", "n")
    )
    parts = {"mean": mean, LOW: low, HIGH: high, LACKING: (axes, size - count[1])}
    return xr.Dataset(parts, {axis: root[axis].variable for axis in axes})


def with_means(
    data: xr.Dataset, name: str, table: xr.Dataset, over: Sequence[str], spec: FigureSpec
) -> xr.Dataset:
    """`name` becomes its mean, beside LOW, HIGH and LACKING. All else is plainly averaged."""
    swapped = {each["axis"]: text for text, each in spec.formulas.items() if text in data.dims}
    parts: dict[str, Any] = {
        str(part): ([swapped.get(axis, axis) for axis in values.dims], values.values)
        for part, values in table.data_vars.items()
    }
    parts[name] = (*parts.pop("mean"), data[name].attrs)
    return data.mean(list(over), skipna=False, keep_attrs=True).assign(parts)


def average(data: xr.Dataset, name: str, root: xr.Dataset, spec: FigureSpec) -> xr.Dataset:
    if not spec.means:
        return data
    return with_means(data, name, table_of_means(spec.means, root), spec.repeats, spec)


def as_probability(data: xr.Dataset, name: str, spec: FigureSpec) -> xr.Dataset:
    if name not in spec.truths:
        return data
    words = f"probability {'that' if name in spec.formulas else 'of'} {data[name].long_name}"
    return data.assign({name: data[name].assign_attrs(long_name=words)})


def as_flags(data: xr.Dataset, spec: FigureSpec) -> xr.Dataset:
    """For a figure that shows each world as true or as false."""
    flags = {"flag_values": [0, 1], "flag_meanings": "false true"}
    return data.assign({n: data[n].assign_attrs(flags) for n in spec.truths if n in data.data_vars})


def repeats_text(root: xr.Dataset, axes: Sequence[str]) -> str:
    """Such as "64 draws × 3 seeds"."""
    kinds = {"draw": "draws", "seed": "seeds"}
    return " × ".join(f"{root.sizes[axis]} {kinds.get(axis, f'values of {axis}')}" for axis in axes)


def say_lacking(figure: Page, lacking: int, total: int, what: str = "value") -> None:
    if lacking:
        verbs = ("has", "is") if lacking == 1 else ("have", "are")
        figure.remarks.append(
            f"{lacking:,} of {total:,} worlds {verbs[0]} no {what} and {verbs[1]} left out"
        )


def say_means(figure: Page, root: xr.Dataset, spec: FigureSpec) -> None:
    if spec.repeats:
        figure.remarks.append(f"mean of {repeats_text(root, spec.repeats)} with its 95 % interval")
    if means := spec.means or spec.along_x:
        lacking = table_of_means(means, root)[LACKING]
        size = np.prod([root.sizes[axis] for axis in means["over"]])
        say_lacking(figure, int(lacking.sum()), int(lacking.size * size))


def reaches(mean: Any, low: Any, high: Any, scale: str) -> Any:
    """Down and up from a mean as it is drawn: a logarithmic scale turns a negative one over."""
    lengths = np.maximum([mean - low, high - mean], 0)
    return np.where((mean < 0) & (scale == "log"), lengths[::-1], lengths)


def mark_partly_lacking(axes: Any, x: Any, y: Any, lacking: Any, colour: Any) -> list[Any]:
    """Rings the means that are not of all their worlds. Returns the ring's legend entry."""
    chosen = (lacking > 0) & np.isfinite(y)
    if not chosen.any():
        return []
    axes.plot(x[chosen], y[chosen], color=colour, zorder=3.5, clip_on=False, **PARTLY)
    return [Line2D([], [], color="black", label=PARTLY_WORDS, **PARTLY)]
