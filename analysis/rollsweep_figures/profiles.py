"""From the patches of an obstacle to curves: their mean in bands, such as bands of height."""

from typing import Any

import numpy as np
import xarray as xr

from .formulas import attributes, evaluate, names_in, sources
from .results import reading
from .spec import FigureSpec

BAND = "band of patches"  # no axis can have this name
BAND_WIDTH = 0.8  # in patches: a wider band could take in two rows of them
OFF_EDGE = 1e-6  # in bands: rounding must not split a row of patches that lies on the edge of two
USUAL_BANDS, MOST_BANDS = 12, 100


def names_needed(spec: FigureSpec) -> list[str]:
    in_theory = names_in(spec.theory and spec.theory["tree"])
    return list(dict.fromkeys([*sources(spec, spec.x, *spec.ys), *in_theory]))


def margin_of(name: str) -> str:
    return f"95 % margin of {name}"


def shown_values(patches: xr.Dataset, spec: FigureSpec) -> xr.Dataset:
    """Of each patch."""
    shown = xr.Dataset()
    for name in (spec.x, *spec.ys):
        is_formula = name in spec.formulas
        values = evaluate(spec.formulas[name]["tree"] if is_formula else name, patches.__getitem__)
        labels = attributes(spec, name) if is_formula else patches[name].attrs
        shown[name] = values.broadcast_like(patches["area"]).assign_attrs(labels)
    if spec.theory:
        theory = evaluate(spec.theory["tree"], patches.__getitem__)
        shown[spec.y_theory] = theory.broadcast_like(patches["area"])
    return shown


def band_numbers(x: xr.DataArray, areas: xr.DataArray) -> Any:
    """From 0, for the patches that have an area."""
    low, high = float(x.where(areas > 0).min()), float(x.where(areas > 0).max())
    steps = USUAL_BANDS - 1.0
    if x.attrs.get("units") == "m":
        width = BAND_WIDTH * np.sqrt(float(areas.where(areas > 0).median()))
        steps = min(np.round((high - low) / width), MOST_BANDS - 1.0)
    return np.round((x - low) / (high - low or 1) * steps + OFF_EDGE).where(areas > 0)


def profile(world: xr.Dataset, spec: FigureSpec) -> xr.Dataset:
    """One curve, of the surface that is loaded. `world` may still have axes of repeats."""
    with reading():
        patches = world[["area", "normal_stress", *names_needed(spec)]].compute()
    shown = shown_values(patches, spec)
    is_counted = (patches["normal_stress"] > 0) & np.isfinite(shown[spec.x])
    areas = patches["area"].where(is_counted, 0)
    numbers = band_numbers(shown[spec.x], areas)
    used = np.unique(numbers.values[np.isfinite(numbers.values)])
    weights = areas * (numbers == xr.DataArray(used if used.size else [0], dims=BAND))
    means = shown.where(np.isfinite(shown)).weighted(weights).mean("patch", keep_attrs=True)
    # A band that only some repeats load has no mean, since those are no fair sample.
    curve = means.mean(list(spec.repeats), skipna=False, keep_attrs=True) if spec.repeats else means
    if spec.student:
        axis = spec.student["axis"]
        groups = means.mean([each for each in spec.repeats if each != axis], skipna=False)
        errors = groups.std(axis, ddof=1, skipna=False) / np.sqrt(means.sizes[axis])
        reach = spec.student["reach"] or np.nan
        curve = curve.assign({margin_of(name): reach * errors[name] for name in spec.ys})
    return curve.squeeze([axis for axis in curve.dims if axis != BAND])
