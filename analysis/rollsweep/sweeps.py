"""Running a sweep."""

import atexit
import functools
import hashlib
import os
import shutil
import tempfile
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import files
from .arguments import experiment_arguments, options
from .program import ExperimentError, FilePath, RollsweepNote, call, is_watched, program_path

if TYPE_CHECKING:
    import xarray as xr


@functools.cache
def scratch_folder() -> str:
    folder = tempfile.mkdtemp(prefix="rollsweep-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def unfinished_path(words: list[str], text: str, experiment: FilePath | None) -> Path:
    """The same for the same call, so that a later Python finds the work of an interrupted one."""
    files_used = [program_path(), *([Path(experiment)] if experiment else [])]
    stamps = [path.stat().st_mtime_ns for path in files_used if path.exists()]
    digest = hashlib.sha256(repr([words, text, os.getcwd(), stamps]).encode()).hexdigest()
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rollsweep"
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{digest[:16]}.h5"


def warn_of_failures(results: "xr.Dataset") -> None:
    """The program's summary would say so, but nobody sees that here."""
    doubtful = {
        "status": ("diverged", "unresolved"),
        "solve_status": ("out_of_bounds", "not_converged"),
    }
    for name in doubtful.keys() & results.data_vars.keys():
        for value, meaning in enumerate(results[name].attrs["flag_meanings"].split()):
            if meaning in doubtful[name] and (count := int((results[name] == value).sum())):
                message = (
                    f"{name} is {meaning} at {count} of {results[name].size} points, which are NaN"
                )
                warnings.warn(message, RollsweepNote, stacklevel=3)


def run(
    experiment: FilePath | None = None,
    *,
    output: FilePath | None = None,
    threads: int | None = None,
    force: bool = False,
    reuse: "files.Source | list[files.Source] | None" = None,
    progress: bool | None = None,
    **sections: Any,
) -> "xr.Dataset":
    """Runs an experiment: a file, keywords for its sections, or a file that keywords override.

    A list, range or array is an axis. If `output` exists and holds these worlds, it is returned;
    otherwise it is replaced only with `force`. `reuse` names earlier results whose worlds are
    copied. After an interrupt, the same call goes on from where it stopped.
    """
    words, text = experiment_arguments(experiment, sections)
    path = Path(output) if output else unfinished_path(words, text, experiment)
    sources = reuse if isinstance(reuse, list) else [] if reuse is None else [reuse]
    earlier = [files.path_of(source) for source in sources]
    words += options(output=path, threads=threads, force=force, reuse=earlier)
    words += options(
        keep=bool(output) and not force and not earlier, resume=not output and not force
    )
    try:
        call(["run", *words], text, is_watched() if progress is None else progress)
    except ExperimentError as error:
        if str(error).startswith(str(path)):
            raise ExperimentError(f"{error}; force=True starts afresh") from None
        raise
    if not output:
        path = Path(shutil.move(path, tempfile.mkdtemp(dir=scratch_folder())))
    results = files.open(path)
    warn_of_failures(results)
    return results
