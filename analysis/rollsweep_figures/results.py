"""A results file. Only what a figure shows is read from disk."""

import json
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import xarray as xr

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
        self.root = self.group(None)
        with reading():
            self.resolved: dict[str, Any] = json.loads(self.root.attrs["resolved"])

    def group(self, name: str | None, **options: Any) -> xr.Dataset:
        with reading():
            dataset = xr.open_dataset(self.path, group=name, engine="netcdf4", **options)
        self.callback(dataset.close)
        return dataset


def select(dataset: xr.Dataset, at: Mapping[str, Any]) -> xr.Dataset:
    """At one value of each axis in `at`. It reads no data."""
    with reading():
        return dataset.sel({axis: value for axis, value in at.items() if axis in dataset.dims})


def load(dataset: xr.Dataset, names: list[str], at: Mapping[str, Any]) -> xr.Dataset:
    """Those of `names` that exist, at one value of each axis in `at`."""
    with reading():
        present = [name for name in names if name in dataset.data_vars]
        if not present:
            raise KeyError(f"it has no {names[0]}")
        return select(dataset[present], at).load()


def load_some_worlds(dataset: xr.Dataset, names: list[str], most: int) -> xr.Dataset:
    """Of a sampled sweep, whose first worlds are a fair sample themselves."""
    with reading():
        present = [name for name in names if name in dataset.variables]
        return dataset[present].isel(world=slice(most)).load()
