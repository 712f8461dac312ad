"""From Python's values to the program's text. JSON is YAML, and keeps every bit of a float."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from .program import PIPE, ExperimentError, FilePath
from .reading import whole_file
from .units import unit_of, with_unit

# JSON leaves these letters as they are, but to YAML they are line breaks or not allowed.
UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")

REPEATED, COLUMNS = ("predict", "reuse"), ("position", "speed", "match")  # options that take a list
MERGED = ("parameters", "variables", "outcomes")


def plain(value: Any) -> Any:
    """As JSON's types. A number with a unit becomes text."""
    if hasattr(value, "data_vars"):  # results, as a figure's data
        return str(whole_file(value, "a figure's data"))
    if hasattr(value, "magnitude") and unit_of(value) is not None:
        return with_unit(value, plain(value.magnitude))
    if hasattr(value, "__array__"):
        if value.__array__().dtype.kind in "mM":
            raise ExperimentError("give times as numbers of seconds, or as text such as '5 ms'")
        # A masked value becomes None, which the program refuses.
        array = value if hasattr(value, "filled") else value.__array__()
        return with_unit(value, plain(array.tolist()))
    if value is None or isinstance(value, (str, int, float)):
        return with_unit(value, value)
    if isinstance(value, os.PathLike):
        return os.path.expanduser(value)
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, (bytes, bytearray)):
        return with_unit(value, [plain(each) for each in value])
    raise TypeError(f"rollsweep cannot use a value of type {type(value).__name__}")


def as_yaml(value: Any) -> str:
    text = json.dumps(plain(value), ensure_ascii=False)
    return UNSAFE.sub(lambda found: f"\\u{ord(found.group()):04x}", text)


def operand(path: FilePath) -> str:
    name = os.path.expanduser(path)
    return f"./{name}" if name.startswith("-") else name


def operands(paths: FilePath | Iterable[FilePath]) -> list[str]:
    if hasattr(paths, "to_csv"):
        raise ExperimentError("give the name of a file; to_csv(name, index=False) writes one")
    return [operand(paths)] if isinstance(paths, (str, os.PathLike)) else list(map(operand, paths))


def option_text(value: Any) -> str:
    if isinstance(value, (str, os.PathLike)):
        return str(value)
    bare = plain(value)
    return bare if isinstance(bare, str) else as_yaml(bare)


def option_values(name: str, value: Any) -> list[Any]:
    """One for each time that the option is given."""
    if name in (*REPEATED, "output", "figure"):
        values = operands(value)
    elif isinstance(value, Mapping):
        return [f"{key}={option_text(each)}" for key, each in value.items()]
    elif unit_of(value) is not None:
        bare = plain(value)
        values = bare if isinstance(bare, list) else [bare]
    elif (
        isinstance(value, Iterable)
        and not isinstance(value, str)
        and getattr(value, "shape", None) != ()
    ):
        values = [",".join(map(str, value))] if name in COLUMNS else list(value)
    else:
        values = [value.item() if hasattr(value, "item") else value]
    if len(values) != 1 and name not in REPEATED:
        raise ExperimentError(f"{name} takes one value, and not {len(values)}")
    return values


def options(**values: Any) -> list[str]:
    """True is a switch, and a dict repeats its option as KEY=VALUE."""
    words = []
    for name, value in values.items():
        flag = "--" + name.rstrip("_").replace("_", "-")
        if value is True:
            words.append(flag)
        elif value is not None and value is not False:
            words += [f"{flag}={each}" for each in option_values(name, value)]
    return words


def experiment_arguments(
    path: FilePath | Mapping[str, Any] | None, sections: Mapping[str, Any]
) -> tuple[list[str], str]:
    """The words that name an experiment, and the text to send it. With a file or a dict, each
    parameter, variable or outcome overrides its own entry, and any other section is replaced."""
    given = {name: value for name, value in sections.items() if value is not None}
    if isinstance(path, Mapping):
        for name in given.keys() & path.keys() & set(MERGED):
            given[name] = {**path[name], **given[name]}
        return experiment_arguments(None, {**path, **given})
    if path is None:
        text = "".join(f"{name}: {as_yaml(value)}\n" for name, value in given.items())
        return [PIPE], text or "scene: incline\n"
    changes = {}
    for name, value in given.items():
        if name in MERGED and isinstance(value, Mapping):
            changes.update({f"{name}.{key}": as_yaml(each) for key, each in value.items()})
        else:
            changes[name] = value if name == "title" else as_yaml(value)
    return [operand(path), *options(set=changes)], ""
