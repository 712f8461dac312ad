"""Arithmetic in a figure. The program has checked its dimensions, and gives it as a tree."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import xarray as xr

from .spec import FigureSpec


def comparison(test: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """It is neither true nor false where a side has no value."""
    return lambda a, b: xr.apply_ufunc(np.where, np.isnan(a) | np.isnan(b), np.nan, test(a, b))


def negation(a: Any) -> Any:
    return 1 - abs(np.sign(a))


def both(a: Any, b: Any) -> Any:
    return xr.apply_ufunc(np.where, (a == 0) | (b == 0), 0.0, abs(np.sign(a * b)))


OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(np, name) for name in ("sqrt", "cbrt", "exp", "abs", "negative")},
    "sin": lambda angle: np.sin(np.radians(angle)),
    "cos": lambda angle: np.cos(np.radians(angle)),
    "tan": lambda angle: np.tan(np.radians(angle)),
    "asin": lambda value: np.degrees(np.arcsin(value)),
    "acos": lambda value: np.degrees(np.arccos(value)),
    "atan": lambda value: np.degrees(np.arctan(value)),
    "ln": np.log,
    "round": lambda value: np.trunc(value + np.sign(value) / 2),
    "min": np.minimum,
    "max": np.maximum,
    "if": lambda test, then, otherwise: xr.apply_ufunc(np.where, abs(test) > 0, then, otherwise),
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "<": comparison(np.less),
    "<=": comparison(np.less_equal),
    ">": comparison(np.greater),
    ">=": comparison(np.greater_equal),
    "==": comparison(np.equal),
    "!=": comparison(np.not_equal),
    "and": both,
    "or": lambda a, b: negation(both(negation(a), negation(b))),
    "not": negation,
}


def names_in(tree: Any) -> Iterator[str]:
    if isinstance(tree, str):
        yield tree
    elif isinstance(tree, list):
        for operand in tree[1:]:
            yield from names_in(operand)


def sources(spec: FigureSpec, *names: str) -> list[str]:
    """What must be read to show these: each plain name, and all that a formula names."""
    trees = (spec.formulas[name]["tree"] if name in spec.formulas else name for name in names)
    return list(dict.fromkeys(name for tree in trees for name in names_in(tree)))


def evaluate(tree: Any, value_of: Callable[[str], Any]) -> Any:
    if isinstance(tree, str):
        return 1.0 * value_of(tree)
    if isinstance(tree, list):
        return OPERATIONS[tree[0]](*(evaluate(operand, value_of) for operand in tree[1:]))
    return np.nan if tree is None else tree


def attributes(spec: FigureSpec, text: str) -> dict[str, Any]:
    shown = {"shown": spec.units[text]} if text in spec.units else {}
    return {"long_name": text, "units": spec.formulas[text]["units"], **shown}


def worked_out(data: xr.Dataset, spec: FigureSpec) -> xr.Dataset:
    """With each formula under its text. One that follows an axis alone becomes that dimension."""
    for text, formula in spec.formulas.items():
        values = evaluate(formula["tree"], data.__getitem__)
        values = values.where(np.isfinite(values))
        values.attrs = attributes(spec, text)
        if not formula["axis"]:
            data = data.assign({text: values.broadcast_like(data["status"])})
            continue
        alone = [axis for axis in values.dims if values.sizes[axis] == 1]
        data = data.assign_coords({text: values.squeeze(alone).variable})
        if data[text].dims == (formula["axis"],):
            data = data.swap_dims({formula["axis"]: text})
    return data
