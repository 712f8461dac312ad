"""The holding limit: the line on a map of `status` beyond which a body cannot stay at rest."""

from typing import Any

import numpy as np
import xarray as xr
from contourpy import contour_generator
from matplotlib.patheffects import withStroke

from .spec import FigureSpec
from .style import is_text

SCENES = ("incline", "groove", "cart")
NEEDED = ("incline", "radius", "coefficient", "friction", "model")
HOLD_NO_SLOPE = ("none", "viscous")
GUIDED = ("cylinder", "hoop", "capsule")  # they feel only a part of a slope that they lie across
SAMPLES = 600  # along each side: about one for every other pixel


def along(centres: xr.DataArray, edges: Any, scale: str) -> tuple[Any, bool]:
    """Places across one side of the map, and whether they are values or the numbers of cells."""
    spacing: Any = np.geomspace if scale == "log" else np.linspace
    return spacing(edges[0], edges[-1], SAMPLES), not is_text(centres) and centres.size > 1


def spread(part: xr.Dataset, name: str, sides: dict[str, tuple[Any, bool]]) -> Any:
    """A parameter all over the map. It follows one side at most."""
    values = part[name]
    if not values.dims:
        return values.values
    side = str(values.dims[0])
    places, are_values = sides[side]
    if not are_values:
        return values.values[np.clip(np.rint(places).astype(int), 0, values.size - 1)]
    if name == side:
        return places
    return np.interp(places, part[side].values, values.values, np.nan, np.nan)


def steepest_slope(part: xr.Dataset, sides: dict[str, tuple[Any, bool]]) -> tuple[Any, str]:
    """Its tangent, and the law in words. It is NaN where there is no such limit."""

    def value(name: str, otherwise: Any = np.nan) -> Any:
        return spread(part, name, sides) if name in part.coords else otherwise

    radius = np.where(value("radius") > 0, value("radius"), np.nan)
    crr = value("crr") if "crr" in part.coords else value("coefficient") / radius
    half = np.radians(value("groove_angle", 180)) / 2
    spin = value("spin_coefficient", 0) / radius / np.tan(half)
    slope = np.minimum(crr + spin, value("friction")) / np.sin(half)
    is_askew = np.isin(value("shape", ""), GUIDED) & (value("heading", 0) % 180 != 0)
    is_plain = "groove_angle" not in part.coords and not np.any(value("friction") < crr)
    slope = np.where(np.isin(value("model"), HOLD_NO_SLOPE) | is_askew, np.nan, slope)
    return slope, "holding limit, tan θ = f/r" if is_plain else "holding limit"


def draw_holding_limit(
    axes: Any, part: xr.Dataset, spec: FigureSpec, edges: list[Any], scene: str
) -> list[Any]:
    """Returns its entry for the legend, if it crosses the map."""
    if scene not in SCENES or any(name not in part.coords for name in NEEDED):
        return []
    x, x_is_value = along(part[spec.x], edges[0], axes.get_xscale())
    y, y_is_value = along(part[spec.y], edges[1], axes.get_yscale())
    sides = {spec.x: (x[None, :], x_is_value), spec.y: (y[:, None], y_is_value)}
    slope, words = steepest_slope(part, sides)
    spare = slope - np.abs(np.tan(np.radians(spread(part, "incline", sides))))
    spare = spare * spread(part, "radius", sides)  # or it has a pole where the radius is zero
    spare = np.broadcast_to(spare, (SAMPLES, SAMPLES))
    spare = np.ma.masked_invalid(spare)  # type: ignore[no-untyped-call]
    axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())  # the line must not widen the map
    look = {"lw": 1.2, "label": words, "path_effects": [withStroke(linewidth=2.6, foreground="w")]}
    lines: Any = contour_generator(x, y, spare, line_type="Separate").lines(0)
    return [axes.plot(*line.T, "k--", **look)[0] for line in lines][:1]
