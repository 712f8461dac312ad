"""From a results file to a Dataset, and back to the file."""

import json
import os
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

from .program import ExperimentError, FilePath, RollsweepFinding, RollsweepNote, call

# xarray is loaded late, since the command of a wheel passes through this package.
if TYPE_CHECKING:
    import xarray as xr

Source = Union["xr.Dataset", FilePath]


def path_of(results: Source) -> Path:
    if isinstance(results, (str, os.PathLike)):
        return Path(os.path.expanduser(results))
    path = getattr(results, "encoding", {}).get("source")
    if not path or "resolved" not in results.attrs:
        raise ExperimentError("give the Dataset as run() or open() returned it, or the file's name")
    if not os.path.exists(path):
        raise ExperimentError(
            f"{path}: the file of these results is gone; save() or output= keeps one for later"
        )
    if any(results.attrs.get(key) != value for key, value in read(path, whole=False).attrs.items()):
        raise ExperimentError(
            f"{path}: the file has changed since these results were read; open() it again"
        )
    return Path(path)


def is_changed(results: Source, path: Path) -> bool:
    return not isinstance(results, (str, os.PathLike)) and not results.equals(read(path))


def whole_file(results: Source, user: str) -> Path:
    path = path_of(results)
    if is_changed(results, path):
        message = f"{user} takes the whole results file, without your changes to the Dataset"
        warnings.warn(message, RollsweepNote, stacklevel=3)
    return path


def read(results: Source, group: str | None = None, *, whole: bool = True) -> "xr.Dataset":
    """As open(), but with no warnings."""
    import xarray as xr

    path = path_of(results).resolve()
    try:
        with xr.open_dataset(path, group=group, engine="netcdf4") as dataset:
            if group is None and "resolved" not in dataset.attrs:
                raise OSError
            return dataset.load() if whole else dataset
    except OSError:
        call(["show" if path.exists() else "verify", path])  # which says what is wrong
        raise ExperimentError(f"{path}: it has no group {group}; see `record`") from None


def findings(results: Source) -> list[dict[str, Any]]:
    """Every warning about the results of the whole file, each as `kind`, `message` and `worlds`."""
    is_file = isinstance(results, (str, os.PathLike))
    attributes = getattr(read(results, whole=False) if is_file else results, "attrs", {})
    found: list[dict[str, Any]]
    if "findings" in attributes:
        try:
            found = json.loads(attributes["findings"])
            return found
        except (TypeError, ValueError):
            pass  # the program says that the file is damaged
    # A file of an older release stores none, so the program works them out.
    found = json.loads(call(["show", path_of(results).resolve(), "--json"])[1])["findings"]
    return found


def warn_of_findings(results: "xr.Dataset") -> None:
    """On behalf of the caller's caller."""
    try:
        found = findings(results)
    except ExperimentError as error:  # such as a copy that xarray wrote, which still opens
        warnings.warn(f"the findings are not known: {error}", RollsweepNote, stacklevel=3)
        return
    for each in found:
        warnings.warn(RollsweepFinding(each["message"], each["kind"], each["worlds"]), stacklevel=3)


def open(results: Source, group: str | None = None, *, whole: bool = True) -> "xr.Dataset":
    """Reads a results file, and warns of its findings; or one of its groups, such as "trajectory".

    With `whole=False`, values are read only when they are used.
    """
    dataset = read(results, group, whole=whole)
    if group is None:
        warn_of_findings(dataset)
    return dataset
