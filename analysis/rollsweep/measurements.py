"""From measurements to parameters."""

import json
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, cast

from .arguments import as_yaml, experiment_arguments, operands, options
from .program import FilePath, RollsweepFinding, call
from .reading import whole_file

Files = FilePath | Iterable[FilePath]


def calibrate(
    measured: Files, *more: FilePath, radius: float | str, **flags: Any
) -> dict[str, Any]:
    """The coefficient from tracked rolls, as `rollsweep calibrate --json` gives it.

    Each option of that command is a keyword, such as `length_unit="cm"`, `from_=1.5` or `up="y"`.
    """
    words = [*operands(measured), *operands(more), *options(radius=radius, json=True, **flags)]
    found: dict[str, Any] = json.loads(call(["calibrate", *words])[1])
    return found


def file_of(source: Any, stand_in: Path) -> Files:
    """Results go by their file, and a dict of sections is written to `stand_in`."""
    if hasattr(source, "data_vars"):
        return whole_file(source, "fit")
    if not isinstance(source, Mapping):
        return cast(Files, source)
    stand_in.write_text("".join(f"{key}: {as_yaml(source[key])}\n" for key in source), "utf-8")
    return stand_in


def fit(
    experiment: Any,
    measured: Any,
    *more: Any,
    parameters: Mapping[str, Any] | None = None,
    predict: Any = None,
    **flags: Any,
) -> dict[str, Any]:
    """The unknowns of an experiment's section `fit`, as `rollsweep fit --json` gives them.

    The experiment is a file, a dict of its sections, or a finished sweep. More tables can follow,
    and more experiments, each before its tables. `predict` is an experiment too. `parameters`
    override those of all, and each option of the command is a keyword, such as `output="fit.h5"`.
    With `match`, a finished sweep stands in place of a table.
    """
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if hasattr(experiment, "data_vars"):
            experiment = whole_file(experiment, "fit")
        words, text = experiment_arguments(experiment, {"parameters": parameters})
        if isinstance(experiment, Mapping) and (more or predict is not None):
            words += experiment_arguments("", {"parameters": parameters})[0][1:]
        words += operands(file_of(measured, folder / "argument-2.yaml"))
        for number, source in enumerate(more):
            words += operands(file_of(source, folder / f"argument-{number + 3}.yaml"))
        if predict is not None:
            flags["predict"] = file_of(predict, folder / "predicted.yaml")
        answer = call(["fit", *words, *options(json=True, **flags)], text)[1]
    found: dict[str, Any] = json.loads(answer)
    for each in found.get("fits", [found]):
        where = "".join(f"{key}={value}: " for key, value in each.get("at", {}).items())
        for finding in each["findings"]:
            message = where + finding["message"]
            warnings.warn(RollsweepFinding(message, finding["kind"]), stacklevel=2)
    return found
