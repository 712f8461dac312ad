"""From Python's values to the program's text. JSON is YAML, and keeps every bit of a float."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from .program import PIPE, FilePath

# JSON leaves these letters as they are, but to YAML they are line breaks or not allowed.
UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def plain(value: Any) -> Any:
    if hasattr(value, "data_vars") and "source" in value.encoding:  # results, as a figure's data
        return value.encoding["source"]
    if hasattr(value, "__array__"):
        return value.__array__().tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(f"rollsweep cannot use a value of type {type(value).__name__}")


def as_yaml(value: Any) -> str:
    text = json.dumps(value, default=plain, ensure_ascii=False)
    return UNSAFE.sub(lambda found: f"\\u{ord(found.group()):04x}", text)


def operand(path: FilePath) -> str:
    name = os.fspath(path)
    return f"./{name}" if name.startswith("-") else name


def operands(paths: FilePath | Iterable[FilePath]) -> list[str]:
    return [operand(paths)] if isinstance(paths, (str, os.PathLike)) else list(map(operand, paths))


def options(**values: Any) -> list[str]:
    """True is a switch, a list repeats its option, and a dict repeats it as KEY=VALUE."""
    words = []
    for name, value in values.items():
        flag = "--" + name.rstrip("_").replace("_", "-")
        if isinstance(value, Mapping):
            words += [f"{flag}={key}={each}" for key, each in value.items()]
        elif isinstance(value, (list, tuple)):
            words += [f"{flag}={each}" for each in value]
        elif value is True:
            words.append(flag)
        elif value is not None and value is not False:
            words.append(f"{flag}={value}")
    return words


def experiment_arguments(
    path: FilePath | None, sections: Mapping[str, Any]
) -> tuple[list[str], str]:
    """The words that name an experiment, and the text to send it. With a file, each parameter or
    variable overrides its own entry, and any other section replaces the file's."""
    given = {name: value for name, value in sections.items() if value is not None}
    if path is None:
        text = "".join(f"{name}: {as_yaml(value)}\n" for name, value in given.items())
        return [PIPE], text or "scene: incline\n"
    changes = {}
    for name, value in given.items():
        if name in ("parameters", "variables") and isinstance(value, Mapping):
            changes.update({f"{name}.{key}": as_yaml(each) for key, each in value.items()})
        else:
            changes[name] = value if name == "title" else as_yaml(value)
    return [operand(path), *options(set=changes)], ""
