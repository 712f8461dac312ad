"""A figure's `data` as points: from a table, which the program has read, or from other results."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import xarray as xr

from .formulas import sources, worked_out
from .paths import read_path
from .profiles import profile
from .repeats import HIGH, LACKING, LOW, table_of_means, with_means
from .results import Results, UnreadableResults, reading, recorded
from .spec import FigureSpec, slices
from .style import is_text, note

Columns = dict[str, Any]  # x and y, and perhaps color, panel, x_error, y_error and those of a mean
SAME_VALUE = 5e-4  # as for a table
MOST_WORLDS, MOST_PATHS = 100000, 200
# For each kind: its key in `resolved`, its dimension, and what to say if it is missing.
RECORDINGS = {
    "trajectory": ("record", "time", "trajectories; run it with 'record: {every: 0.05 s}'"),
    "layers": ("record_layers", "layer", "layers; run it with 'record: {layers: true}'"),
    "pressure": ("record_pressure", "patch", "pressure; run it with 'record: {pressure: NAME}'"),
}


class UnfitData(Exception):
    pass


@dataclass(frozen=True)
class Data:
    label: str
    columns: Columns
    is_path: bool = False


def matches(column: Any, value: Any) -> Any:
    if isinstance(value, str) or column.dtype.kind in "OUS":
        return column == value
    return np.abs(column - value) <= SAME_VALUE * abs(value)


def from_table(points: dict[str, list[Any]]) -> Columns:
    return {
        part: np.array(cells, object if any(isinstance(cell, str) for cell in cells) else float)
        for part, cells in points.items()
    }


@contextmanager
def opened(results: Results, entry: dict[str, Any]) -> Iterator[Results]:
    with TemporaryDirectory() as folder:
        path = Path(entry["path"])
        if "attachment" in entry:
            path = Path(folder) / "data.h5"
            with reading():
                stored = results.group("attachments", mask_and_scale=False)
                content = stored[f"file_{entry['attachment']}"].values.tobytes()
            path.write_bytes(content)
        try:
            with Results(path) as other:
                yield other
        except UnreadableResults as error:
            raise UnfitData("it is no results file, or a damaged one") from error


def held(dataset: xr.Dataset, at: dict[str, Any]) -> xr.Dataset:
    for axis, value in at.items():
        if axis in dataset.dims:
            found = np.flatnonzero(matches(dataset[axis].values, value))
            if not found.size:
                raise UnfitData(f"its {axis} is never {value}; give the data an 'at' of its own")
            if not is_text(dataset[axis]):
                found = found[np.argsort(np.abs(dataset[axis].values[found] - value))]
            dataset = dataset.isel({axis: found[0]})
    return dataset


def check_axes(dataset: xr.Dataset, placed: list[str]) -> None:
    """As in the figure itself, no axis is averaged or cut without the user's word."""
    for axis, size in dataset.sizes.items():
        if size > 1 and axis not in (*placed, "world"):
            raise UnfitData(f"it has {size} values of {axis}; choose one with the data's own 'at'")


def parts_of(spec: FigureSpec, dataset: xr.Dataset) -> dict[str, str]:
    names = {"x": spec.x, "y": spec.y, "color": spec.color, "panel": spec.panel}
    return {part: name for part, name in names.items() if name in dataset.variables}


def from_worlds(
    other: Results, spec: FigureSpec, at: dict[str, Any], means: dict[str, Any] | None
) -> Columns:
    result = spec.color if spec.kind == "heatmap" else spec.y
    for name in sources(spec, spec.x, spec.y, result):
        if name not in other.root.variables:
            raise UnfitData(f"it has no {name}")
    worlds = held(other.root, at)
    with reading():
        worlds = worked_out(worlds, spec)
    parts = parts_of(spec, worlds)
    worlds = worlds[list(parts.values())]
    over = means["over"] if means else []
    check_axes(worlds, [*sources(spec, *parts.values()), *parts.values(), *over])
    if worlds[result].size > MOST_WORLDS * np.prod([worlds.sizes[axis] for axis in over]):
        raise UnfitData(f"it has too many worlds to draw: the limit is {MOST_WORLDS}")
    with reading():
        worlds = worlds.load()
    if means:
        table = held(table_of_means(means, other.root), at)
        worlds = with_means(worlds, result, table, over, spec)
        parts |= {name: name for name in ([LOW, HIGH, LACKING] if result == spec.y else [LACKING])}
        for name in (name for name in parts.values() if name not in worlds.variables):
            raise UnfitData(f"its {name} differs from draw to draw")
    columns = xr.broadcast(*(worlds[name] for name in parts.values()))
    return {part: column.values.ravel() for part, column in zip(parts, columns)}


def curve_of(world: xr.Dataset, prefix: str, spec: FigureSpec, repeats: list[str]) -> Any:
    """Its x and y, as two rows."""
    if spec.kind != "pressure":
        return read_path(world, prefix, spec)
    curve = profile(world, replace(spec, theory=None, repeats=repeats, student=None))
    return np.array([curve[spec.x], curve[spec.y]])


def from_paths(other: Results, spec: FigureSpec, at: dict[str, Any]) -> Columns:
    """One after another, with a gap between."""
    key, along, words = RECORDINGS[spec.kind]
    if key not in other.resolved:
        raise UnfitData(f"it has no {words}")
    curves = held(recorded(other, spec), at)
    for prefix, name in product(spec.prefixes, sources(spec, spec.x, spec.y)):
        if prefix + name not in curves.variables and name not in curves.coords:
            raise UnfitData(f"it has no {prefix + name}")
    repeats = [axis for axis in other.repeats if axis in curves.dims and spec.kind == "pressure"]
    repeats = [axis for axis in repeats if axis not in (spec.color, spec.panel)]
    within_curve = [along, *repeats]
    check_axes(curves, [spec.color, spec.panel, *within_curve])
    worlds = [curves.isel(world=slice(MOST_PATHS), missing_dims="ignore")]
    for axis in (str(axis) for axis in curves.dims if axis not in within_curve):
        worlds = [world for each in worlds for world in slices(each, axis)]
    pieces = []
    for world, prefix in product(worlds, spec.prefixes):
        x, y = np.pad(
            curve_of(world, prefix, spec, repeats), [(0, 0), (0, 1)], constant_values=np.nan
        )
        parts = parts_of(spec, world).items()
        splits = {part: np.full(x.size, world[n].item()) for part, n in parts if part not in "xy"}
        pieces.append({"x": x, "y": y, **splits})
    return {part: np.concatenate([piece[part] for piece in pieces]) for part in pieces[0]}


def from_results(results: Results, spec: FigureSpec, entry: dict[str, Any]) -> Columns:
    at, is_path = {**spec.at, **entry["at"]}, spec.is_recorded
    with opened(results, entry) as other:
        for axis in (axis for axis in entry["at"] if axis not in other.root.dims):
            raise UnfitData(f"at: {axis} is not one of its axes")
        columns = (
            from_paths(other, spec, at)
            if is_path
            else from_worlds(other, spec, at, entry.get("means"))
        )
    if "sample" in results.resolved and spec.kind != "heatmap":
        columns.pop("color", None)
    if "panel" in columns:
        values = results.root[spec.panel].values
        shown = np.any([matches(columns["panel"], value) for value in values], axis=0)
        if not shown.any():
            raise UnfitData(f"its {spec.panel} is that of no panel")
        if not shown.all():
            note(f"{entry['file']}: values of {spec.panel} that have no panel are left out")
    return columns


def read_data(results: Results, spec: FigureSpec) -> list[Data]:
    found = []
    for entry in spec.data:
        if "points" in entry:
            found.append(Data(entry["label"], from_table(entry["points"])))
            continue
        try:
            columns = from_results(results, spec, entry)
        except UnfitData as error:
            place = entry["place"]
            place = f"{results.path.name}: {place}" if place.startswith("config:") else place
            raise UnfitData(
                f"{place}: figure '{spec.name}' cannot show {entry['file']}: {error}"
            ) from error
        found.append(Data(entry["label"], columns, spec.is_recorded))
    return found
