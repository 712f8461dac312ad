"""What can be done with a results file."""

import filecmp
import json
import os
import shutil
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from .arguments import as_yaml, operand, options
from .program import (
    PIPE,
    ExperimentError,
    FilePath,
    RollsweepError,
    RollsweepNote,
    call,
    is_watched,
)
from .reading import Source, is_changed, path_of, whole_file

# matplotlib is loaded late, since the command of a wheel passes through this package.
if TYPE_CHECKING:
    from matplotlib.figure import Figure

DIFFERENT = 3


def save(results: Source, path: FilePath, *, force: bool = False) -> Path:
    """Writes the whole results file, so that `verify` and the other commands accept it."""
    source, target = whole_file(results, "save"), path_of(path)
    if target.exists() and not force and not filecmp.cmp(source, target, shallow=False):
        raise ExperimentError(f"{target}: already exists; replace it with force=True")
    temporary = target.with_name(f"{target.name}.{os.getpid()}.tmp")
    try:
        target.parent.mkdir(exist_ok=True)
        shutil.copyfile(source, temporary)
        temporary.replace(target)
    except OSError as error:
        raise RollsweepError(f"{target}: cannot write: {error.strerror}") from None
    finally:
        if temporary.exists():
            temporary.unlink()
    return target


def verify(results: Source, *, sample: int | None = None, threads: int | None = None) -> bool:
    """Runs the worlds again, and says whether they agree. A warning lists the differences."""
    path = path_of(results)
    if is_changed(results, path):
        raise ExperimentError(f"this Dataset is no longer that of {path}; verify checks only files")
    words = ["verify", operand(path), *options(sample=sample, threads=threads)]
    code, text = call(words, shows_progress=is_watched(), accepted=(0, DIFFERENT))
    if code == DIFFERENT:
        warnings.warn(text, RollsweepNote, stacklevel=2)
    return code == 0


def plot(results: Source, figures: object = None) -> dict[str, "Figure"]:
    """Draws the experiment's figures, or others in the same form, by their names."""
    from .drawing import draw_all

    path = whole_file(results, "plot")
    figures = [figures] if isinstance(figures, Mapping) else figures
    words = ["plot", operand(path), *options(json=True, config=None if figures is None else PIPE)]
    return draw_all(path, json.loads(call(words, f"figures: {as_yaml(figures)}\n")[1]))
