"""What can be done with a results file."""

import filecmp
import json
import os
import shutil
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Union

from .arguments import as_yaml, operand, options
from .program import PIPE, ExperimentError, FilePath, RollsweepNote, call, is_watched

# xarray and matplotlib are loaded late, since the command of a wheel passes through this package.
if TYPE_CHECKING:
    import xarray as xr
    from matplotlib.figure import Figure

Source = Union["xr.Dataset", FilePath]

DIFFERENT = 3


def path_of(results: Source) -> Path:
    if isinstance(results, (str, os.PathLike)):
        return Path(results)
    path = results.encoding.get("source")
    if not path:
        raise ExperimentError("give the Dataset as run() or open() returned it, or the file's name")
    if any(results.attrs.get(key) != value for key, value in open(path, whole=False).attrs.items()):
        raise ExperimentError(f"{path}: the file has changed since these results were read")
    return Path(path)


def open(results: Source, group: str | None = None, *, whole: bool = True) -> "xr.Dataset":
    """Reads a results file, or its group "trajectory", "grains" or "statistics".

    With `whole=False`, values are read only when they are used.
    """
    import xarray as xr

    path = path_of(results).resolve()
    try:
        with xr.open_dataset(path, group=group, engine="netcdf4") as dataset:
            if group is None and "resolved" not in dataset.attrs:
                raise OSError
            return dataset.load() if whole else dataset
    except OSError:
        call(["show", path])  # which says what is wrong with the file, if anything is
        raise ExperimentError(f"{path}: it has no group {group}; see `record`") from None


def save(results: Source, path: FilePath, *, force: bool = False) -> Path:
    """Writes the whole results file, so that `verify` and the other commands accept it."""
    source, target = path_of(results), Path(path)
    if target.exists() and not force and not filecmp.cmp(source, target, shallow=False):
        raise ExperimentError(f"{target}: already exists; replace it with force=True")
    temporary = target.with_name(f"{target.name}.{os.getpid()}.tmp")
    try:
        shutil.copyfile(source, temporary)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
    return target


def verify(results: Source, *, sample: int | None = None, threads: int | None = None) -> bool:
    """Runs the worlds again, and says whether they agree. A warning lists the differences."""
    words = ["verify", operand(path_of(results)), *options(sample=sample, threads=threads)]
    code, text = call(words, shows_progress=is_watched(), accepted=(0, DIFFERENT))
    if code == DIFFERENT:
        warnings.warn(text, RollsweepNote, stacklevel=2)
    return code == 0


def plot(results: Source, figures: object = None) -> dict[str, "Figure"]:
    """Draws the experiment's figures, or a list of others in the same form, by their names."""
    from .drawing import draw_all

    path = path_of(results)
    words = ["plot", operand(path), *options(json=True, config=None if figures is None else PIPE)]
    return draw_all(path, json.loads(call(words, f"figures: {as_yaml(figures)}\n")[1]))
