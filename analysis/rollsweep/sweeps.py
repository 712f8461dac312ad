"""Running a sweep."""

import atexit
import functools
import hashlib
import itertools
import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import reading
from .arguments import experiment_arguments, options
from .program import ExperimentError, FilePath, call, is_watched, program_path

if TYPE_CHECKING:
    import xarray as xr

# They name the files that have no name, and so label them as a figure's data.
RUN_NUMBERS = itertools.count(1)


@functools.cache
def scratch_folder() -> str:
    folder = tempfile.mkdtemp(prefix="rollsweep-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def unfinished_path(words: list[str], text: str, experiment: object) -> Path:
    """The same for the same call, so that a later Python finds the work of an interrupted one."""
    files_used = [program_path()]
    if isinstance(experiment, (str, os.PathLike)):
        files_used.append(reading.path_of(experiment))
    stamps = [path.stat().st_mtime_ns for path in files_used if path.exists()]
    digest = hashlib.sha256(repr([words, text, os.getcwd(), stamps]).encode()).hexdigest()
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rollsweep"
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{digest[:16]}.h5"


def run(
    experiment: FilePath | Mapping[str, Any] | None = None,
    *,
    output: FilePath | None = None,
    threads: int | None = None,
    engine: str | None = None,
    ranks: int | None = None,
    force: bool = False,
    reuse: "reading.Source | list[reading.Source] | None" = None,
    progress: bool | None = None,
    **sections: Any,
) -> "xr.Dataset":
    """Runs an experiment: a file or a dict, keywords for its sections, or both.

    A list, range or array is an axis. If `output` exists and holds these worlds, it is returned;
    otherwise it is replaced only with `force`. `reuse` names earlier results whose worlds are
    copied. After an interrupt, the same call goes on from where it stopped. With
    `engine="liggghts"`, LIGGGHTS runs each world, on `ranks` ranks of MPI.
    """
    words, text = experiment_arguments(experiment, sections)
    words += options(engine=engine)
    path = reading.path_of(output) if output else unfinished_path(words, text, experiment)
    sources = reuse if isinstance(reuse, (list, tuple)) else [] if reuse is None else [reuse]
    earlier = [reading.path_of(source) for source in sources]
    words += options(output=path, threads=threads, ranks=ranks, force=force, reuse=earlier)
    words += options(
        keep=bool(output) and not force and not earlier, resume=not output and not force
    )
    try:
        call(["run", *words], text, is_watched() if progress is None else progress)
    except ExperimentError as error:
        if str(error).startswith(f"{path}: cannot be reused") and not earlier:
            raise ExperimentError(f"{error}; force=True starts afresh") from None
        raise
    if not output:
        folder = tempfile.mkdtemp(dir=scratch_folder())
        path = Path(shutil.move(path, f"{folder}/run-{next(RUN_NUMBERS)}.h5"))
    results = reading.read(path)
    reading.warn_of_findings(results)
    return results
