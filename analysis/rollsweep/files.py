"""What can be done with a results file."""

import filecmp
import json
import secrets
import shutil
import tempfile
import warnings
from collections.abc import Mapping, Sequence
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

# These are loaded late, since the command of a wheel passes through this package.
if TYPE_CHECKING:
    import xarray as xr
    from matplotlib.figure import Figure

DIFFERENT = 3
SUMMARY_PARTS = ("mean", "low", "high", "sd", "p5", "p50", "p95", "n")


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


def revised(path: Path, folder: str, **sections: object) -> Path:
    """A copy of the results with more outcomes, or another summary. No world runs again."""
    text = "".join(f"{name}: {as_yaml(value)}\n" for name, value in sections.items() if value)
    if not text:
        return path
    copy = Path(tempfile.mkdtemp(dir=folder), path.name)
    call(["merge", operand(path), *options(config=PIPE, output=copy)], text)
    return copy


def summarised(path: Path) -> list[str]:
    return list(json.loads(read(path, whole=False).resolved)["statistics"].get("summary", []))


def main_results(path: Path) -> list[str]:
    """Those that the program summarises if the experiment names none."""
    heading = call(["export", operand(path), "--summary"])[1].partition("\n")[0]
    return [name.removesuffix("_p95") for name in heading.split(",") if name.endswith("_p95")]


def summary(
    results: Source,
    names: str | Sequence[str] | None = None,
    *,
    outcomes: Mapping[str, str] | None = None,
) -> "xr.Dataset":
    """The means over draws and seeds, with their intervals, deviations, quantiles and counts.

    They are of `names`, or else of new `outcomes`, or else of what `export --summary` gives.
    """
    path = whole_file(results, "summary")
    wanted = [names] if isinstance(names, str) else list(names or outcomes or [])
    wanted = wanted or summarised(path) or main_results(path)
    with tempfile.TemporaryDirectory() as folder:
        if outcomes or wanted != summarised(path):
            path = revised(path, folder, outcomes=outcomes, statistics={"summary": wanted})
        statistics = read(path, "statistics")
        stored = summarised(path)  # as the program spells them
    return statistics[[f"{name}_{part}" for name in stored for part in SUMMARY_PARTS]]


def plot(
    results: Source, figures: object = None, *, outcomes: Mapping[str, str] | None = None
) -> dict[str, "Figure"]:
    """Draws the experiment's figures, or others in the same form, by their names.

    They can show `outcomes` that the file does not have.
    """
    from .drawing import draw_all

    figures = [figures] if isinstance(figures, Mapping) else figures
    with tempfile.TemporaryDirectory() as folder:
        path = revised(whole_file(results, "plot"), folder, outcomes=outcomes)
        config = None if figures is None else PIPE
        words = ["plot", operand(path), *options(json=True, config=config)]
        return draw_all(path, json.loads(call(words, f"figures: {as_yaml(figures)}\n")[1]))
