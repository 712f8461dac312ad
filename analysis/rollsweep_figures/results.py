"""A results file. Only what a figure shows is read from disk."""

import json
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import xarray as xr

from .formulas import names_in, sources, worked_out
from .spec import FigureSpec

FAILURES = ("diverged", "unresolved")


class UnreadableResults(Exception):
    pass


@contextmanager
def reading() -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError, KeyError, ValueError, AttributeError) as error:
        raise UnreadableResults(" ".join(str(error).split())) from error


class Results(ExitStack):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path.resolve()  # netCDF would take some relative names for URLs
        self.units: Mapping[str, Any] = {}
        self.root = self.group(None)
        with reading():
            self.resolved: dict[str, Any] = json.loads(self.root.attrs["resolved"])

    def group(self, name: str | None, **options: Any) -> xr.Dataset:
        with reading():
            dataset = xr.open_dataset(self.path, group=name, engine="netcdf4", **options)
        self.callback(dataset.close)
        self.mark_units(dataset)
        return dataset

    def mark_units(self, dataset: xr.Dataset) -> None:
        for name, variable in dataset.variables.items():
            variable.attrs.pop("shown", None)
            if name in self.units:
                variable.attrs["shown"] = self.units[str(name)]

    @property
    def repeats(self) -> list[str]:
        """The axes along which its worlds differ only by chance."""
        axes = ["draw", "seed"] if "draws" in self.resolved else ["seed"]
        return [axis for axis in axes if axis in self.root.dims]

    def show_in(self, units: Mapping[str, Any]) -> None:
        """For the figure in hand."""
        self.units = units
        self.mark_units(self.root)


def select(dataset: xr.Dataset, at: Mapping[str, Any]) -> xr.Dataset:
    """At one value of each axis in `at`. It reads no data."""
    with reading():
        return dataset.sel({axis: value for axis, value in at.items() if axis in dataset.dims})


def load(dataset: xr.Dataset, names: list[str], at: Mapping[str, Any]) -> xr.Dataset:
    """Those of `names` that exist, at one value of each axis in `at`."""
    with reading():
        if names[0] == "timestep" and "timestep" not in dataset.dims:
            dataset = dataset.reset_coords("timestep")  # a result, under `timestep: auto`
        present = [name for name in names if name in dataset.data_vars]
        if not present:
            raise KeyError(f"it has no {names[0]}")
        return select(dataset[present], at).load()


def load_shown(dataset: xr.Dataset, names: list[str], spec: FigureSpec) -> xr.Dataset:
    """As load(), where the figure holds its axes, and with its formulas worked out."""
    if not spec.formulas:
        return load(dataset, names, spec.at)
    data = worked_out(load(dataset, [*sources(spec, *names), "status"], spec.at), spec)
    return data.drop_vars([name for name in data.data_vars if name not in names])


def load_some_worlds(dataset: xr.Dataset, spec: FigureSpec, most: int) -> xr.Dataset:
    """Of a sampled sweep, whose first worlds are a fair sample themselves."""
    with reading():
        names = sources(spec, spec.x, spec.y, spec.color, "status")
        present = [name for name in names if name in dataset.variables]
        return worked_out(dataset[present].isel(world=slice(most)).load(), spec)


def recorded(results: Results, spec: FigureSpec) -> xr.Dataset:
    """The group with the figure's curves, and the results that its formulas name."""
    group = results.group(spec.kind)
    wanted = [*sources(spec, *spec.formulas), *names_in(spec.theory and spec.theory["tree"])]
    named = [name for name in wanted if name not in group.variables]
    with reading():
        return group.assign_coords(
            {n: results.root[n].variable for n in named if n in results.root}
        )
