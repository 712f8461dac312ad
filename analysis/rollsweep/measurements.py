"""From measurements to parameters."""

import json
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from .arguments import experiment_arguments, operands, options
from .program import FilePath, RollsweepNote, call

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


def fit(
    experiment: FilePath | Mapping[str, Any],
    measured: Files,
    *more: FilePath,
    parameters: Mapping[str, Any] | None = None,
    **flags: Any,
) -> dict[str, Any]:
    """The unknowns of an experiment's section `fit`, as `rollsweep fit --json` gives them.

    The experiment is a file, or a dict of its sections. `parameters` override its own, and each
    option of the command is a keyword, such as `output="fit.h5"`.
    """
    words, text = experiment_arguments(experiment, {"parameters": parameters})
    words += [*operands(measured), *operands(more), *options(json=True, **flags)]
    found: dict[str, Any] = json.loads(call(["fit", *words], text)[1])
    for finding in found["findings"]:
        warnings.warn(finding["message"], RollsweepNote, stacklevel=2)
    return found
