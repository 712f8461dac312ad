"""How far the curves of a figure are from its data."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import xarray as xr

from .curves import curves_of, load_lines
from .data import MOST_WORLDS, Columns, UnfitData, matches, read_data
from .overlay import rows
from .paths import all_points, whole_path
from .profiles import profile
from .repeats import HIGH, LACKING, LOW
from .results import Results, load, load_some_worlds, recorded, select
from .spec import FigureSpec, slices
from .style import is_text, value_text
from .units import Unit, unit_of

Comparison = dict[str, Any]


@dataclass(frozen=True)
class Curve:
    world: xr.Dataset  # which has its colour and its panel
    x: xr.DataArray
    y: xr.DataArray
    is_whole: bool = True  # a world of a sample is only one point
    body: str = ""


def curves(results: Results, spec: FigureSpec) -> Iterator[Curve]:
    is_sampled = "sample" in results.resolved
    if spec.kind == "pressure":
        for world in curves_of(select(recorded(results, spec), spec.at), spec):
            curve = profile(world, spec)
            yield Curve(world, curve[spec.x], curve[spec.y])
    elif spec.is_recorded:
        data = select(recorded(results, spec), spec.at)
        for world in slices(data, "world") if is_sampled else curves_of(data, spec):
            for prefix in spec.prefixes:
                path = all_points([whole_path(world, prefix, spec)], data, spec)
                yield Curve(world, path[spec.x], path[spec.y], body=prefix[:-1])
    elif is_sampled:
        data = load_some_worlds(results.root, spec, MOST_WORLDS)
        for value in dict.fromkeys(data[spec.color].values) if spec.color else [None]:
            own = data.isel(world=data[spec.color].values == value) if spec.color else data
            yield Curve(own.isel(world=0), own[spec.x], own[spec.y], is_whole=False)
    else:
        for world in curves_of(load_lines(results, spec), spec):
            yield Curve(world, world[spec.x], world[spec.y], not is_text(world[spec.x]))


def value_at(curve: Curve, place: Any) -> float:
    """Straight between its points, where it first passes. It is never extended."""
    x, y = curve.x.values, curve.y.values
    if not curve.is_whole:
        found = y[matches(x, place)]
        return float(found.mean()) if found.size else np.nan
    if (exact := np.flatnonzero(np.isclose(x, place, rtol=1e-9, atol=0))).size:
        return float(y[exact[0]])
    for i in np.flatnonzero((x[:-1] - place) * (x[1:] - place) < 0)[:1]:
        return float(y[i] + (y[i + 1] - y[i]) * (place - x[i]) / (x[i + 1] - x[i]))
    return np.nan


def interval_at(curve: Curve, place: Any) -> dict[str, float | None]:
    """Nothing, unless the curve is a mean."""
    names = {"low": LOW, "high": HIGH} if LOW in curve.world else {}
    ends = {
        end: value_at(replace(curve, y=curve.world[name]), place) for end, name in names.items()
    }
    return {end: value if np.isfinite(value) else None for end, value in ends.items()}


def points_of(curve: Curve, columns: Columns, spec: FigureSpec) -> Columns:
    """Data that names no colour or panel is compared with every curve."""
    for part, axis in (("color", spec.color), ("panel", spec.panel)):
        if part in columns:
            columns = rows(columns, matches(columns[part], curve.world[axis].item()))
    return columns


def difference(at: Any, words: str, ours: float, theirs: float, within: Any) -> dict[str, Any]:
    gap = float(ours - theirs)
    share = gap / abs(theirs) if theirs else np.nan
    numbers = {"simulated": ours, "measured": theirs, "difference": gap, "share": share}
    is_near = None
    if within and np.isfinite(ours):
        is_near = bool(abs(share if within["is_share"] else gap) <= within["limit"])
    return {
        "at": at,
        "at_text": words,
        **{name: float(value) if np.isfinite(value) else None for name, value in numbers.items()},
        "is_within": is_near,
    }


def compare_exponents(results: Results, spec: FigureSpec) -> Iterator[Comparison]:
    law = load(results.group("statistics"), ["exponent"], {})
    for factor, (least, most) in spec.exponents.items():
        within = {"limit": (most - least) / 2, "is_share": False}
        ours = float(law.exponent.sel(factor=factor))
        points = [difference(None, "", ours, (least + most) / 2, within)]
        described = {"of": f"exponent of {factor}", "curve": "", "along": "", "data": "expected"}
        yield {**described, "unit": vars(Unit("1")), "within": within, "points": points}


def compare_curves(results: Results, spec: FigureSpec) -> Iterator[Comparison]:
    found = read_data(results, spec)
    for curve in curves(results, spec):
        if "flag_values" in curve.y.attrs:
            raise UnfitData(f"figure '{spec.name}': {spec.y} is a flag, and has no differences")
        splits = [f"{n} {value_text(curve.world[n])}" for n in (spec.color, spec.panel) if n]
        for data in found:
            columns = points_of(curve, data.columns, spec)
            points = []
            for x, y in zip(columns["x"].tolist(), columns["y"].tolist()):
                if np.isfinite(y):
                    words = x if isinstance(x, str) else unit_of(curve.x).written(x)
                    point = difference(x, words, value_at(curve, x), y, spec.within)
                    points.append(point | interval_at(curve, x))
            if points:
                yield {
                    "of": spec.ylabel or curve.y.attrs["long_name"],
                    "curve": ", ".join(filter(None, [curve.body, *splits])),
                    "along": spec.x,
                    "data": data.label,
                    "unit": vars(unit_of(curve.y)),
                    "within": spec.within,
                    **({"lacking": int(curve.world[LACKING].sum())} if spec.means else {}),
                    "points": points,
                }


def comparisons(results: Results, spec: FigureSpec) -> list[Comparison]:
    if spec.kind == "heatmap" or not (spec.data or spec.exponents):
        return []
    results.show_in(spec.units)
    compare = compare_exponents if spec.exponents else compare_curves
    return [{"figure": spec.name, **each} for each in compare(results, spec)]


def written(comparison: Comparison, value: float | None, form: str = ".3g") -> str:
    return "no value" if value is None else Unit(**comparison["unit"]).written(value, form)


def limit_text(comparison: Comparison) -> str:
    within = comparison["within"]
    if not within:
        return ""
    limit = within["limit"]
    return f"{100 * limit:g} %" if within["is_share"] else written(comparison, limit)


def share_text(point: dict[str, Any]) -> str:
    return "" if point["share"] is None else f"{100 * point['share']:+.1f} %"


def table_of(comparison: Comparison) -> str:
    heading = ", ".join(
        filter(None, [comparison["figure"] + ": " + comparison["of"], comparison["curve"]])
    )
    lines = [f"{heading}, against {comparison['data']}"]
    ends = ["low", "high"] if "lacking" in comparison else []
    cells = [["at", "simulated", *ends, "measured", "difference", "", ""]]
    for point in comparison["points"]:
        values = [written(comparison, point[n], ".4g") for n in ("simulated", *ends, "measured")]
        gap = written(comparison, point["difference"], "+.3g")
        verdict = "miss" if point["is_within"] is False else ""
        if point["simulated"] is None:
            gap, verdict = "", "the curve has no value here"
        cells.append([point["at_text"], *values, gap, share_text(point), verdict])
    widths = [max(map(len, column)) for column in zip(*cells)]
    lines += ["  " + "  ".join(map(str.rjust, row, widths)).rstrip() for row in cells]
    if comparison.get("lacking"):
        lines.append(f"  worlds that have no value, and are left out: {comparison['lacking']}")
    if comparison["within"]:
        judged = [p["is_within"] for p in comparison["points"] if p["is_within"] is not None]
        lines.append(f"  {sum(judged)} of {len(judged)} within {limit_text(comparison)}")
    return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)
