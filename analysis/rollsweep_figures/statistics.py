"""The kinds `power_law`, `sobol` and `convergence`, from the group `statistics`."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from .curves import THEORY, add_legend, curve_look, curve_name
from .repeats import repeats_text
from .results import Results, load, reading
from .sampled import MOST_POINTS
from .spec import FigureSpec, panels, slices
from .style import GREY, PALETTE, Page, colours, label, say_empty


def whiskers(statistics: xr.Dataset, name: str) -> Any:
    value = statistics[name]
    return np.maximum(0, [value - statistics[f"{name}_low"], statistics[f"{name}_high"] - value])


def fitted_against_simulated(axes: Any, results: Results, law: xr.Dataset) -> None:
    with reading():
        simulated = results.root[law.exponent.attrs["result"]]
        simulated = simulated.sel(results.resolved["statistics"]["power_law"]["at"])
        stride = int(np.ceil((simulated.size / MOST_POINTS) ** (1 / simulated.ndim)))
        simulated = simulated.thin(stride).load()
    fitted = xr.ones_like(simulated, dtype=float) * np.exp(law.log_prefactor)
    for factor, exponent in zip(law.factor.values, law.exponent.values):
        fitted = fitted * simulated[factor] ** exponent
    axes.set(xlabel="power law", ylabel=f"simulated {label(simulated)}")
    shown = (simulated > 0).values & np.isfinite(fitted.values)
    if not shown.any():
        say_empty(axes)
        return
    x, y = fitted.values[shown], simulated.values[shown]
    axes.loglog([x.min(), x.max()], [x.min(), x.max()], "--", color=GREY, lw=1)
    axes.loglog(x, y, ".", color=PALETTE[0], ms=4, rasterized=x.size > 2000)
    has_freedom = law.exponent_low.notnull().all()
    axes.set_title(
        f"R² = {float(law.power_law_r2):.6f}" if has_freedom else "too few worlds to fit"
    )


def draw_power_law(figure: Figure, results: Results, spec: FigureSpec) -> None:
    parts = ["exponent", "exponent_low", "exponent_high", "log_prefactor", "power_law_r2"]
    law = load(results.group("statistics"), parts, {})
    law["exponent"] = law.exponent.where(law.exponent_low.notnull())
    left, right = figure.subplots(1, 2)
    rows = np.arange(law.sizes["factor"])
    left.axvline(0, color=GREY, lw=0.8)
    left.errorbar(
        law.exponent, rows, xerr=whiskers(law, "exponent"), fmt="o", color=PALETTE[0], capsize=4
    )
    for row, exponent in zip(rows, law.exponent.dropna("factor").values):
        left.annotate(
            f"{round(exponent, 4) + 0:.4f}",
            (exponent, row),
            (0, 8),
            textcoords="offset points",
            ha="center",
        )
    for factor, ends in spec.exponents.items():
        row = list(law.factor.values).index(factor)
        left.plot(ends, [row, row], color=THEORY["color"], lw=14, zorder=1, solid_capstyle="butt")
    if spec.exponents:
        left.set_title("expected in grey")
    left.set_yticks(rows, law.factor.values)
    left.set(xlabel="exponent, with 95 % interval", ylim=(len(rows) - 0.5, -0.5))
    left.margins(x=0.2)
    fitted_against_simulated(right, results, law)


def draw_sobol(figure: Page, results: Results, _: FigureSpec) -> None:
    kinds = {"sobol_first": "first order", "sobol_total": "total"}
    parts = [name + ending for name in kinds for ending in ("", "_low", "_high")]
    indices = load(results.group("statistics"), parts, {}).sortby("sobol_total")
    axes = figure.add_subplot()
    rows = np.arange(indices.sizes["input"])
    for (name, words), offset, colour in zip(kinds.items(), (0.19, -0.19), (PALETTE[0], "#F5C04A")):
        axes.barh(
            rows + offset,
            indices[name],
            0.36,
            xerr=whiskers(indices, name),
            color=colour,
            capsize=3,
            label=words,
        )
    axes.set_yticks(rows, indices.input.values)
    result = results.root[indices.sobol_first.attrs["result"]].attrs["long_name"]
    axes.set_xlabel(f"share of the variance of the {result}, with 95 % interval")
    figure.keys = axes.get_legend_handles_labels()[0]


def load_errors(results: Results, spec: FigureSpec) -> xr.Dataset:
    """The `error` at each timestep and what is `allowed`; relative, unless a tolerance is not."""
    names = ["extrapolated", "convergence_order", "finest_value", "scatter_margin"]
    repeat = next(iter(results.repeats), "")
    at = {axis: value for axis, value in spec.at.items() if axis != repeat}
    found, wanted = load(results.group("statistics"), names, at), results.resolved["statistics"]
    name, absolute = wanted["convergence"]["result"], wanted["convergence"].get(
        "absolute_tolerance"
    )
    data = load(results.root, [name], at).sortby("timestep")
    if repeat and repeat not in (spec.color, spec.panel):
        own = {repeat: spec.at.get(repeat, data[repeat].values[0])}
        found = found.sel(own, drop=True)
        data = (
            data.sel(own) if absolute is None else data.mean(repeat, skipna=False, keep_attrs=True)
        )
    reference = found.extrapolated.fillna(found.get("finest_value", np.nan))
    scale = 1 if absolute else abs(reference)
    allowed = wanted["convergence"]["tolerance"] * abs(reference) + (absolute or 0)
    allowed = allowed + (found.scatter_margin.fillna(0) if "scatter_margin" in found else 0)
    error = abs(data[name] - reference) / scale
    error.attrs = {
        "long_name": f"{'' if absolute else 'relative '}error of the {data[name].long_name}",
        "units": data[name].units if absolute else "1",
        **({"shown": spec.units["error"]} if "error" in spec.units else {}),
    }
    by_finest = found.extrapolated.isnull() & reference.notnull()
    parts = {"allowed": allowed / scale, "order": found.convergence_order, "by_finest": by_finest}
    return xr.Dataset({"error": error, **parts})


def draw_convergence(figure: Page, results: Results, spec: FigureSpec) -> None:
    data = load_errors(results, spec)
    if spec.repeats:
        figure.remarks.append(f"mean of {repeats_text(results.root, spec.repeats)}")
    handles: list[Any] = []
    limit = {"color": GREY, "ls": "--", "lw": 1, "label": "tolerance"}
    for axes, part in panels(figure, data, spec):
        handles.clear()
        curves = slices(part, spec.color)
        is_shared = bool(np.allclose(part.allowed, part.allowed.max(), 1e-6, 0))
        for index, (curve, colour) in enumerate(zip(curves, colours(len(curves)))):
            words, order = curve_name(curve, spec), float(curve.order)
            if not spec.panel and (curve.by_finest or np.isfinite(order)):
                words += ": from the finest" if curve.by_finest else f": order {order:.3f}"
            error = curve.error.where(curve.error > 0)
            look = curve_look(index, index)
            handles += axes.plot(curve.timestep, error, color=colour, label=words, **look)
            if np.isfinite(curve.allowed):
                axes.axhline(
                    float(curve.allowed), **{**limit, "color": GREY if is_shared else colour}
                )
        handles.append(Line2D([], [], **limit))
        axes.set(xlabel=label(data.timestep), ylabel=label(data.error))
        axes.grid(True)
        if (data.error > 0).any():
            axes.set(xscale="log", yscale="log")
        else:
            say_empty(axes)
    add_legend(figure, data, spec, handles)
