"""Calling the program, and passing on what it says."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

FilePath = str | os.PathLike[str]

# An experiment that is given as keywords goes to the program through this file.
PIPE = "/dev/stdin"

BAD_INPUT = 2

# The program's advice names its options, which are keywords here.
IN_PYTHON = {
    "with --force": "with force=True",
    "under 'figures:' in a file given as --config": "as the second argument of plot()",
}


class RollsweepError(RuntimeError):
    """The program failed. The text is its own message."""


class ExperimentError(RollsweepError, ValueError):
    """The program refused an experiment, a file or an option."""


class RollsweepNote(UserWarning):
    """Something to know about a result, though it is no error."""


class RollsweepFinding(RollsweepNote):
    """A warning about results. `kind` names it, and `worlds` says how many it concerns."""

    def __init__(self, message: str, kind: str = "", worlds: int | None = None) -> None:
        super().__init__(message)
        self.kind, self.worlds = kind, worlds


def program_path() -> Path:
    """In a wheel, in a checkout, or after `make install`."""
    package = Path(__file__).resolve().parent
    places = (package / place / "rollsweep" for place in ("bin", "../../build", "../../../../bin"))
    found = next((place for place in places if place.is_file()), None)
    chosen = os.environ.get("ROLLSWEEP_PROGRAM") or found
    if not chosen:
        raise RollsweepError("the program rollsweep is missing; build it with `make`")
    return Path(chosen)


def environment() -> dict[str, str]:
    return {"ROLLSWEEP_PYTHON": sys.executable, **os.environ}


def main() -> None:
    """The command `rollsweep` of a wheel."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execve(program_path(), ["rollsweep", *sys.argv[1:]], environment())


def is_watched() -> bool:
    return "ipykernel" in sys.modules or sys.stderr.isatty()


def pieces(stream: IO[bytes]) -> Iterator[str]:
    """Lines, and the states of the progress bar, each as soon as it is whole."""
    rest = b""
    while chunk := os.read(stream.fileno(), 65536):
        *whole, rest = re.split(rb"\n|\033\[K", rest + chunk)
        yield from (piece.decode(errors="replace") for piece in whole)
    yield rest.decode(errors="replace")


def relay(stream: IO[bytes], shows_progress: bool, lines: list[str]) -> None:
    width = 0
    for piece in pieces(stream):
        if piece.startswith("\r"):
            width = max(width, len(piece))
            if shows_progress:
                print(piece.ljust(width), end="\r" * (piece == "\r"), file=sys.stderr, flush=True)
        elif piece.startswith(("running ", "resuming: ", "reusing ")):
            if shows_progress:
                print(piece, file=sys.stderr)
        elif piece:
            lines.append(re.sub(rf"{PIPE}(:\d+)?: ", "", piece))


def call(
    arguments: Iterable[FilePath],
    experiment: str = "",
    shows_progress: bool = False,
    accepted: tuple[int, ...] = (0,),
) -> tuple[int, str]:
    """Returns its exit code and its output. An interrupt lets it put its work away first."""
    lines: list[str] = []
    with tempfile.TemporaryFile() as output, subprocess.Popen(
        [program_path(), *arguments],
        stdin=subprocess.PIPE,
        stdout=output,
        stderr=subprocess.PIPE,
        bufsize=0,
        env={**environment(), "ROLLSWEEP_PROGRESS": "bar"},
    ) as child:
        assert child.stdin and child.stderr
        try:
            try:
                with open(child.stdin.fileno(), "wb", closefd=False) as pipe:
                    pipe.write(experiment.encode())
            except BrokenPipeError:
                pass  # it has refused already, and says why
            child.stdin.close()
            relay(child.stderr, shows_progress, lines)
            child.wait()
        except BaseException:
            child.send_signal(signal.SIGINT)
            child.stderr.read()
            child.wait()
            raise
        output.seek(0)
        text = output.read().decode(errors="replace")

    for note in (line for line in lines if line.startswith("note: ")):
        warnings.warn(note.removeprefix("note: "), RollsweepNote, stacklevel=3)
    if child.returncode in accepted:
        return child.returncode, text
    message = "\n".join(line for line in lines if not line.startswith(("note: ", "warning: ")))
    for words, keywords in IN_PYTHON.items():
        message = message.replace(words, keywords)
    if child.returncode == 128 + signal.SIGINT:
        raise KeyboardInterrupt(message)
    failure = ExperimentError if child.returncode == BAD_INPUT else RollsweepError
    raise failure(message or f"rollsweep ended with code {child.returncode}")
