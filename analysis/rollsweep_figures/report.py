"""One page that needs nothing else. All text goes through `escape`; the page has no script."""

import base64
from collections.abc import Iterable, Iterator
from html import escape
from math import isnan
from typing import Any

import numpy as np
import xarray as xr

from .figures import draw
from .fit import answer_text, draw_fit
from .results import Results, reading
from .spec import FigureSpec
from .style import is_text, label, render
from .units import unit_of

MOST_ROWS, MOST_VALUES, MOST_ANSWERS = 20, 12, 100
SCREEN_DPI = 150

HEAD = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="generator" content="rollsweep">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #222; max-width: 56rem; margin: 2rem auto;
       padding: 0 1rem; overflow-wrap: anywhere; }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #ddd; }
table { border-collapse: collapse; font-size: 0.9rem; font-variant-numeric: tabular-nums; }
th, td { text-align: left; padding: 0.2rem 1.2rem 0.2rem 0; border-bottom: 1px solid #eee;
         overflow-wrap: normal; }
pre { background: #f6f6f6; padding: 1rem; overflow-x: auto; font-size: 0.85rem; }
img { display: block; max-width: 100%; margin: 1.5rem 0; }
#answer th, #answer td { text-align: right; }
#answer h3 { font-size: 1rem; }
#findings { background: #fff6e0; border-left: 4px solid #c77700; padding: 0.6rem 1rem; }
#findings h2 { margin: 0; border: 0; font-size: 1.1rem; }
#findings ul { margin: 0; padding-left: 1.2rem; }
#findings li { margin: 0.4rem 0; white-space: pre-line; }
</style>"""


def text_of(value: Any) -> str:
    if value is None or (isinstance(value, float) and isnan(value)):
        return "–"
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def element(tag: str, content: Any) -> str:
    return f"<{tag}>{escape(text_of(content))}</{tag}>"


def table(header: Iterable[Any], rows: Iterable[Iterable[Any]]) -> str:
    lines = ["".join(element("th", cell) for cell in header)]
    lines += ["".join(element("td", cell) for cell in row) for row in rows]
    return "<table>" + "\n".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def values_of(coordinate: xr.DataArray) -> str:
    is_drawn = coordinate.dims in (("world",), ("draw",))
    if is_drawn and is_text(coordinate):
        return ", ".join(sorted(set(coordinate[:1000].values)))
    if coordinate.size > MOST_VALUES or is_drawn:
        low, high = float(coordinate.min()), float(coordinate.max())
        return f"{coordinate.size} values from {text_of(low)} to {text_of(high)}"
    return ", ".join(map(text_of, coordinate.values.ravel().tolist()))


def findings(found: list[dict[str, Any]]) -> Iterator[str]:
    if not found:
        return
    yield '<section id="findings">' + element("h2", "Warnings") + "<ul>"
    for each in found:
        yield f'<li data-kind="{escape(each["kind"])}">{escape(each["message"])}</li>'
    yield "</ul></section>"


def answers(results: Results) -> Iterator[str]:
    """Of a solved sweep: the unknowns at each point, or why there are none."""
    root = results.root
    names = [
        name + end for name in results.resolved["solve"]["for"] for end in ("", "_low", "_high")
    ]
    shown = [root[name] for name in (*results.resolved["axes"], *names) if name in root.variables]
    outcome = root["solve_status"]
    meanings = outcome.attrs["flag_meanings"].split()
    first = np.unravel_index(range(min(outcome.size, MOST_ANSWERS)), outcome.shape or (1,))
    rows = []
    for place in zip(*first):
        at = dict(zip(outcome.dims, place))
        *cells, status = (each.isel(at, missing_dims="ignore").item() for each in (*shown, outcome))
        rows.append([*cells, meanings[int(status)].replace("_", " ")])
    yield element("h2", "Answers")
    yield table([*(label(each) for each in shown), "outcome"], rows)
    if outcome.size > MOST_ANSWERS:
        yield element("p", f"The first {MOST_ANSWERS} of {outcome.size}; rollsweep export has all.")


def tables(job: dict[str, Any]) -> Iterator[str]:
    if job["tables"]:
        yield '<section id="answer">' + element("h2", "Answer")
        for each in job["tables"]:
            yield element("h3", each["caption"])
            yield from [table(each["rows"][0], each["rows"][1:])] if each["rows"] else []
            yield from [element("p", each["remark"])] if each["remark"] else []
        yield "</section>"


def what_was_run(results: Results, job: dict[str, Any]) -> Iterator[str]:
    counts = ", ".join(f"{count} {name}" for name, count in job["statuses"].items() if count)
    if "solve" in results.resolved:
        counts = counts.replace("not_run", "not solved")
    total = sum(job["statuses"].values())
    yield element("h2", "What was run")
    yield element("p", f"Scene {results.resolved['scene']}, {total} worlds: {counts}.")
    yield element("pre", job["experiment"])
    coordinates = [value for name, value in results.root.coords.items() if name != "world"]
    rows = [(value.name, values_of(value), unit_of(value).text) for value in coordinates]
    yield "<details><summary>Every parameter, with the defaults</summary>"
    yield table(["parameter", "value", "unit"], rows) + "</details>"


def figures(results: Results, job: dict[str, Any]) -> Iterator[str]:
    if job["figures"]:
        yield element("h2", "Figures")
    for entry in job["figures"]:
        svg = base64.b64encode(
            render(draw(results, FigureSpec(**entry)), "svg", SCREEN_DPI)
        ).decode()
        yield f'<img alt="{escape(entry["name"])}" src="data:image/svg+xml;base64,{svg}">'


def fit(outcome: dict[str, Any]) -> Iterator[str]:
    yield element("h2", "Fit")
    yield from (element("p", answer_text(outcome, unknown)) for unknown in outcome["unknowns"])
    rows = ([name, *row.values()] for name, row in outcome["correlations"].items())
    yield table(["correlation", *outcome["correlations"]], rows)
    if predicted := outcome.get("predicted"):
        names = [name for name in predicted if predicted.get(name + "_low") is not None]
        ends = ([name, *(predicted[name + end] for end in ("", "_low", "_high"))] for name in names)
        yield table(["predicted, in SI", "value", "95 % from", "to"], ends)
    svg = base64.b64encode(render(draw_fit(outcome), "svg")).decode()
    yield f'<img alt="data and model" src="data:image/svg+xml;base64,{svg}">'


def with_intervals(found: xr.Dataset, dimension: str, names: list[str]) -> str:
    columns = [name + ending for name in names for ending in ("", "_low", "_high")]
    header = [
        word for name in names for word in (found[name].attrs["long_name"], "95 % from", "to")
    ]
    rows = found[columns].to_dataframe().round(6).add(0.0).itertuples()
    return table([dimension, *header], rows)


def convergence(found: xr.Dataset) -> Iterator[str]:
    names = [
        "convergence_order",
        "extrapolated",
        "finest_value",
        "largest_timestep",
        "needed_timestep",
    ]
    series = found[[name for name in names if name in found]]
    if "finest_value" in found:
        series = series.isel(seed=0, draw=0, drop=True, missing_dims="ignore")
        if (series.extrapolated.isnull() & series.finest_value.notnull()).any():
            yield element(
                "p", "Where no order could be fitted, the finest timestep is the measure."
            )
    header = [label(value) for value in series.values()]
    if 1 < series.extrapolated.size <= MOST_ROWS:
        frame = series.to_dataframe().reset_index()
        yield table([*frame.columns[: -len(header)], *header], frame.itertuples(index=False))
        return
    ends = {"least": series.min(), "most": series.max()}
    yield table(["", *header], ([name, *map(float, end.values())] for name, end in ends.items()))


def telling_statistics(results: Results, job: dict[str, Any]) -> dict[str, Any]:
    """The planned statistics that have a value."""
    plan = dict(results.resolved["statistics"])
    plan.pop("summary", None)  # it is the answer
    if not plan:
        return plan
    found = results.group("statistics")
    if not job["shows_power_law"]:
        plan.pop("power_law", None)
    values = {"power_law": "exponent_low", "sobol": "sobol_total"}
    values["convergence"] = "finest_value" if "finest_value" in found else "extrapolated"
    return {name: each for name, each in plan.items() if found[values[name]].notnull().any()}


def statistics(results: Results, job: dict[str, Any]) -> Iterator[str]:
    plan = telling_statistics(results, job)
    if not plan:
        return
    found = results.group("statistics")
    yield element("h2", "Statistics")
    if "power_law" in plan:
        held = "".join(f", {axis} {text_of(at)}" for axis, at in plan["power_law"]["at"].items())
        yield element("h3", f"Power law of {plan['power_law']['result']}{held}")
        yield with_intervals(found, "factor", ["exponent"])
        yield element(
            "p",
            f"R² {text_of(float(found.power_law_r2))}, over {int(found.power_law_worlds)} worlds.",
        )
    if "sobol" in plan:
        yield element("h3", f"Sobol indices of {plan['sobol']['result']}")
        yield with_intervals(found, "input", ["sobol_first", "sobol_total"])
        rows = results.resolved["sample"]["count"]
        yield element("p", f"From the {int(found.sobol_rows)} whole rows of {rows}.")
    if "convergence" in plan:
        wanted = plan["convergence"]
        limits = [f"{wanted['tolerance']:g}"] * (wanted["tolerance"] > 0)
        if absolute := wanted.get("absolute_tolerance"):
            limits.append(unit_of(found.extrapolated).written(absolute))
        yield element("h3", f"Convergence of {wanted['result']}, to within {' + '.join(limits)}")
        yield from convergence(found)


def worst_worlds(results: Results, job: dict[str, Any]) -> Iterator[str]:
    if job["worst"]:
        yield element("h2", "Worst worlds")
    for ranking in job["worst"]:
        if ranking["result"] == "status":
            yield element("h3", "Diverged")
            yield table(["world"], (row[:1] for row in ranking["rows"]))
            continue
        variable = results.root[ranking["result"]]
        yield element("h3", f"By {variable.attrs['long_name']}")
        yield table(["world", label(variable)], ranking["rows"])


def provenance(results: Results, job: dict[str, Any]) -> Iterator[str]:
    yield element("h2", "Provenance")
    names = ["format_version", *job["provenance"]]
    rows = [("file", results.path.name), *((name, results.root.attrs[name]) for name in names)]
    yield table(["attribute", "value"], rows)
    if "engine" not in names:
        yield element("p", "To check these results, give the file to rollsweep verify.")


def write_page(results: Results, job: dict[str, Any]) -> str:
    title = results.resolved["title"] or results.path.stem
    parts = [HEAD, element("title", title), "</head><body>", element("h1", title)]
    parts += findings(job["findings"])
    with reading():
        parts += fit(job["fit"]) if "fit" in job else []
        parts += answers(results) if "solve" in results.resolved else []
        parts += [*tables(job), *figures(results, job), *statistics(results, job)]
        parts += [
            *what_was_run(results, job),
            *worst_worlds(results, job),
            *provenance(results, job),
        ]
    return "\n".join([*parts, "</body></html>\n"])
