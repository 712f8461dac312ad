"""The worlds of a histogram or a scatter plot, as plain columns with one value for each."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import xarray as xr

from .formulas import sources
from .repeats import as_flags, repeats_text
from .results import Results, load_shown
from .spec import FigureSpec
from .style import Page, is_text, literal
from .units import unit_of

SOUND = ("stopped", "moving", "left")  # any other world has 0 for its counts


def as_numbered(values: xr.DataArray) -> xr.DataArray:
    """A choice becomes a flag, in the order in which its names come."""
    numbers = {name: number for number, name in enumerate(dict.fromkeys(values.values.flat))}
    found = np.array([numbers[name] for name in values.values.flat]).reshape(values.shape)
    return values.copy(data=found).assign_attrs(flag_meanings=" ".join(numbers))


def load_worlds(results: Results, spec: FigureSpec) -> xr.Dataset:
    """With the variables x, y and color, where the figure has them. All are floats."""
    parts = {part: getattr(spec, part) for part in ("x", "y", "color") if getattr(spec, part)}
    data = load_shown(results.root, list(dict.fromkeys(["status", *parts.values()])), spec)
    data = as_flags(data, spec)
    status = data["status"].reset_coords(drop=True)
    is_sound = status.isin([status.flag_meanings.split().index(name) for name in SOUND]).values
    columns = {}
    for part, name in parts.items():
        values = as_numbered(data[name]) if is_text(data[name]) else data[name]
        spread = values.reset_coords(drop=True).broadcast_like(status).transpose(*status.dims)
        numbers = spread.values.astype(float)
        if name != "status" and any(each in results.root.data_vars for each in sources(spec, name)):
            numbers[~is_sound] = np.nan
        columns[f"{part} shown"] = (status.dims, numbers, values.attrs)
    return xr.Dataset(columns, {spec.panel: data[spec.panel].variable} if spec.panel else {})


def column(worlds: xr.Dataset, part: str) -> xr.DataArray:
    values = worlds[f"{part} shown"]
    return xr.DataArray(values.values.ravel(), attrs=values.attrs)


def flag_names(values: xr.DataArray) -> list[str]:
    return [name.replace("_", " ") for name in values.attrs.get("flag_meanings", "").split()]


def distinct(values: xr.DataArray) -> Any:
    return np.unique(values.values[np.isfinite(values.values)])


def named_values(values: xr.DataArray) -> Iterator[tuple[float, str]]:
    """Those that occur, with their words for a legend or a tick."""
    names = flag_names(values)
    for value in distinct(values):
        yield value, literal(names[int(value)]) if names else unit_of(values).written(value)


def places_of_flags(values: xr.DataArray, whole: xr.DataArray) -> Any:
    """Side by side from 0, with no room for a flag that no world has."""
    places = np.searchsorted(distinct(whole), values.values)
    return np.where(np.isfinite(values.values), places, np.nan)


def tick_flags(axis: Any, whole: xr.DataArray) -> None:
    names = [words for _, words in named_values(whole)]
    axis.set_ticks(range(len(names)), names)


def say_pooled(figure: Page, results: Results, spec: FigureSpec) -> None:
    axes = ["world"] if "sample" in results.resolved else spec.repeats
    if axes := [axis for axis in axes if results.root.sizes[axis] > 1]:
        is_list = axes == ["world"]
        count = results.root.sizes[axes[0]]
        figure.remarks.append(f"{count:,} worlds" if is_list else repeats_text(results.root, axes))
