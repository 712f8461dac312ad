"""Writes the sections of some cases into the validation page, and keeps the others as they are.

Usage: validation.py ROLLSWEEP PAGE.md RESULTS.h5...
"""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from itertools import groupby, takewhile
from operator import itemgetter
from pathlib import Path
from typing import Any

from rollsweep_figures.differences import Comparison, limit_text, share_text, written
from rollsweep_figures.results import Results

CASES = Path(__file__).parent.parent / "experiments/validation"
HEADER = ["| result | at | rollsweep | published | difference | limit |", "|---" * 6 + "|"]
FEWEST_DRAWN = 3  # a figure with fewer points of data says no more than its rows
DPI = 70
NEGLIGIBLE = 1e-3


def account_of(experiment: str) -> str:
    """Its opening comment."""
    lines = takewhile(lambda line: line.startswith("#"), experiment.splitlines())
    return "\n".join(line[2:] for line in lines)


def gap_text(comparison: Comparison, point: dict[str, Any]) -> str:
    if comparison["within"] and comparison["within"]["is_share"]:
        return share_text(point)
    return written(comparison, point["difference"], "+.2g")


def row(comparison: Comparison, point: dict[str, Any], where: str) -> str:
    values = [written(comparison, point[name]) for name in ("simulated", "measured")]
    gap = gap_text(comparison, point)
    gap = f"**{gap}, a miss**" if point["is_within"] is False else gap
    if comparison["data"] not in ("measured", "expected"):
        values[1] += f" ({comparison['data']})"
    cells = [comparison["of"].split(" (")[0], where, *values, gap, limit_text(comparison)]
    return f"| {' | '.join(cells)} |"


def rows(comparison: Comparison) -> Iterator[str]:
    """Of many points: each miss, and the worst of the rest."""
    points = comparison["points"]
    rest = [p for p in points if p["is_within"] is not False and p["simulated"] is not None]
    rest, name = (rest, "") if len(points) >= FEWEST_DRAWN else ([], comparison["along"])
    for point in (point for point in points if point not in rest):
        yield row(comparison, point, f"{name} {point['at_text']}".strip())
    if rest:
        measure = "share" if (comparison["within"] or {}).get("is_share") else "difference"
        worst = max(rest, key=lambda point: float(abs(point[measure])))
        yield row(comparison, worst, f"{worst['at_text']}, the worst of {len(rest)}")


def sensitivity(taken: Comparison, other: Comparison) -> str:
    pairs = zip(taken["points"], other["points"])
    values = [(a["simulated"], b["simulated"]) for a, b in pairs]
    changes = [abs(a - b) for a, b in values if a is not None and b is not None]
    if max(changes) < NEGLIGIBLE * max(abs(a) for a, _ in values if a is not None):
        return ""
    return f"the {taken['of'].split(' (')[0]} by up to {written(taken, max(changes), '.2g')}"


def link_to(case: str) -> str:
    return f"[{case}.yaml](../experiments/validation/{case}.yaml)"


def draw(command: list[str | Path], folder: Path, left_out: list[str]) -> list[Path]:
    shutil.rmtree(folder, ignore_errors=True)
    options: list[str | Path] = ["-o", folder, "--format", "png", "--dpi", str(DPI)]
    drawn = map(Path, subprocess.check_output(command + options, text=True).splitlines())
    for name in left_out:
        (folder / f"{name}.png").unlink()
    return [path for path in drawn if path.stem not in left_out]


def section(program: str, path: Path, docs: Path) -> Iterator[str]:
    """The first curve of a figure has the value that was taken, and the last has another."""
    with Results(path) as results:
        title, release = results.root.attrs["title"], results.root.attrs["rollsweep_version"]
    experiment = CASES / f"{path.stem}.yaml"
    files: list[str | Path] = [path, "--config", experiment]
    printed = subprocess.check_output([program, "compare", *files, "--json"])
    table, changes, other, left_out = [], [], "", []
    for name, group in groupby(json.loads(printed), itemgetter("figure")):
        curves = list(group)
        table += [line for c in curves if c["curve"] == curves[0]["curve"] for line in rows(c)]
        if curves[-1]["curve"] != curves[0]["curve"]:
            changes.append(sensitivity(curves[0], curves[-1]))
            other = curves[-1]["curve"]
        if len(curves[0]["points"]) < FEWEST_DRAWN:
            left_out.append(name)
    drawn = draw([program, "plot", *files], docs / "figures/validation" / path.stem, left_out)
    yield f"## {title}\n"
    yield account_of(experiment.read_text()) + "\n"
    yield f"{link_to(path.stem)} was run with release {release}.\n"
    yield from (f"![{title}]({figure.relative_to(docs)})" for figure in drawn)
    yield from [""] * bool(drawn)
    yield from (*HEADER, *table, "")
    if changes:
        words = ", and ".join(filter(None, changes)) or f"nothing by as much as {NEGLIGIBLE:.1%}"
        yield f"Taking {other} instead changes {words}.\n"


def update(program: str, page: Path, paths: list[Path]) -> None:
    """A case that the page lacks goes at its end."""
    parts = re.split(r"^(?=## )", page.read_text(), flags=re.MULTILINE)
    for path in paths:
        text = "\n".join(section(program, path, page.parent))
        place = next((i for i, part in enumerate(parts) if link_to(path.stem) in part), len(parts))
        parts[place : place + 1] = [text]
        page.write_text("\n\n".join(part.rstrip() for part in parts) + "\n")


if __name__ == "__main__":
    update(sys.argv[1], Path(sys.argv[2]), [Path(name) for name in sys.argv[3:]])
