"""What can be done with a results file."""

import filecmp
import json
import secrets
import shutil
import tempfile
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
from .reading import Source, is_changed, path_of, read, whole_file

# matplotlib is loaded late, since the command of a wheel passes through this package.
if TYPE_CHECKING:
    from matplotlib.figure import Figure

DIFFERENT = 3


def is_input(target: Path, source: Path) -> bool:
    """Whether the results were made from it: it is their experiment, or a file that this names."""
    if target.suffix.lower() in (".yaml", ".yml"):
        return True
    with tempfile.TemporaryDirectory() as folder:
        call(["show", operand(source), *options(unpack=folder)])
        Path(folder, "as written").write_bytes(read(source, whole=False).attrs["config"].encode())
        return any(
            each.name == target.name or filecmp.cmp(each, target, shallow=False)
            for each in Path(folder).iterdir()
        )


def save(results: Source, path: FilePath, *, force: bool = False) -> Path:
    """Writes the whole results file, so that `verify` and the other commands accept it."""
    source, target = whole_file(results, "save"), path_of(path)
    if target.exists() and filecmp.cmp(source, target, shallow=False):
        return target
    if target.exists() and is_input(target, source):
        raise ExperimentError(f"{target}: the output would replace an input of {source}")
    if (target.exists() or target.is_symlink()) and not force:
        raise ExperimentError(f"{target}: already exists; replace it with force=True")
    temporary = target.with_name(f"{target.name}.{secrets.token_hex(4)}.tmp")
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
