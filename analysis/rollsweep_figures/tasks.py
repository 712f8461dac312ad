"""What the program can ask for. It has checked the job already."""

import json
import os
import secrets
import sys
import warnings
from pathlib import Path
from typing import Any

from .animation import animate
from .calibration import draw_calibration
from .data import UnfitData
from .differences import comparisons, table_of
from .figures import draw
from .fit import draw_fit
from .report import write_page
from .results import Results, UnreadableResults
from .spec import FigureSpec
from .start import draw_start
from .style import FigureNote, house_style, render

Job = dict[str, Any]


def publish(path: Path, content: bytes) -> None:
    """A failure leaves what was there before."""
    temporary = path.with_name(f"{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        temporary.write_bytes(content)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def plot(source: Path, folder: Path, job: Job) -> None:
    with Results(source) as results:
        for entry in job["figures"]:
            spec = FigureSpec(**entry)
            folder.mkdir(parents=True, exist_ok=True)
            for extension in job["formats"]:
                path = folder / f"{spec.name}.{extension}"
                publish(path, render(draw(results, spec), extension, job.get("dpi")))
                print(path)


def compare(source: Path, _: Path, job: Job) -> None:
    with Results(source) as results:
        specs = (FigureSpec(**entry) for entry in job["figures"])
        found = [each for spec in specs for each in comparisons(results, spec)]
    print(json.dumps(found, indent=1) if job["json"] else "\n\n".join(map(table_of, found)))


def report(source: Path, target: Path, job: Job) -> None:
    with Results(source) as results:
        publish(target, write_page(results, job).encode(errors="replace"))
    print(target)


def animation(_: Path, target: Path, job: Job) -> None:
    publish(target, animate(job))
    print(target)


def calibration(_: Path, target: Path, job: Job) -> None:
    publish(target, render(draw_calibration(job), target.suffix[1:].lower()))


def fit(_: Path, target: Path, job: Job) -> None:
    publish(target, render(draw_fit(job), target.suffix[1:].lower()))


def start(_: Path, target: Path, job: Job) -> None:
    publish(target, render(draw_start(job), target.suffix[1:].lower(), dpi=150))


TASKS = {
    task.__name__: task for task in (plot, compare, report, animation, calibration, fit, start)
}


def tell(caught: list[warnings.WarningMessage]) -> None:
    """Each once, though a figure is drawn for every format."""
    for words in dict.fromkeys(str(each.message) for each in caught):
        if "constrained_layout not applied" in words:
            words = "a figure is too small for its labels and legend; give it a larger size"
        print(f"note: {words}", file=sys.stderr)


def main(arguments: list[str]) -> int:
    task, source, target = arguments
    try:
        with house_style(), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", FigureNote)
            TASKS[task](Path(source), Path(target), json.load(sys.stdin.buffer))
        tell(caught)
    except UnfitData as error:
        print(error, file=sys.stderr)
        return 2
    except UnreadableResults as error:
        print(f"{source}: the file is damaged: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        os._exit(141)  # as by the signal, and with nothing left to flush
    except OSError as error:
        print(f"{error.filename or target}: cannot write: {error.strerror}", file=sys.stderr)
        return 1
    except MemoryError:
        print(f"{source}: not enough memory to draw it; show less in a figure", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
