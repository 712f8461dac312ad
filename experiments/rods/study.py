"""Which crr lets spheres make the heap of rods, and what else do those spheres get wrong?

Usage: study.py [FOLDER]. It prints a table, and writes the results and rods.png to that folder.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import rollsweep
from matplotlib.figure import Figure
from rollsweep_figures.style import GREY, PALETTE, house_style

HERE = Path(__file__).parent
FOLDER = Path(sys.argv[1] if len(sys.argv) > 1 else "results/rods")
COMPARED = {"hopper": "discharge_rate", "heap": "core_bulk_density"}


def run(experiment: str, name: str, **parameters: Any) -> Any:
    """A file that holds these worlds already is not run again."""
    path, output = HERE / f"{experiment}.yaml", FOLDER / f"{name}.h5"
    return rollsweep.run(path, output=output, parameters=parameters)


def excess(spheres: Any, rods: Any) -> tuple[float, float]:
    """Of the spheres' mean over the rods', in per cent, and its standard error over the seeds."""
    ratio = float(spheres.mean() / rods.mean())
    shares = [
        float(each.std(ddof=1) / each.mean() / each.count() ** 0.5) for each in (spheres, rods)
    ]
    return 100 * (ratio - 1), 100 * ratio * float(np.hypot(*shares))


def draw(table: np.ndarray) -> Figure:
    ratio, crr, low, high, rate, rate_error, density, density_error = table.T
    figure = Figure(figsize=(8, 3.3), layout="constrained")
    left, right = figure.subplots(1, 2, sharex=True)
    left.errorbar(ratio, crr, [crr - low, high - crr], fmt="o-", color=PALETTE[0])
    left.set(xlabel="aspect ratio of the rods", ylabel="equivalent crr", ylim=(0, None))
    left.set_title("Spheres make the same heap")
    right.axhline(0, color=GREY, linewidth=0.8)
    right.errorbar(ratio, rate, rate_error, fmt="s-", color=PALETTE[3], label="hopper's rate")
    right.errorbar(ratio, density, density_error, fmt="D--", color=PALETTE[2], label="bulk density")
    right.set(xlabel="aspect ratio of the rods", ylabel="error of those spheres (%)")
    right.set_title("but they flow and pack otherwise")
    right.legend(loc="upper left")
    return figure


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    rods = {experiment: run(experiment, experiment) for experiment in COMPARED}
    fits = rollsweep.fit(run("round_heap", "round_heap"), rods["heap"], match="centre_height")
    table = []
    for fit in fits["fits"]:
        ratio, crr = fit["at"]["aspect_ratio"], round(fit["crr"], 3)
        row = [ratio, crr, fit["crr_low"], fit["crr_high"]]
        for experiment, result in COMPARED.items():
            spheres = run(experiment, f"{experiment}-crr-{crr}", aspect_ratio=1, crr=crr)
            row += excess(spheres[result], rods[experiment][result].sel(aspect_ratio=ratio))
        table.append(row)
        print(
            "aspect ratio {:<5g} crr {:.3f} ({:.3f} to {:.3f})   rate {:+.1f} ± {:.1f} %   "
            "bulk density {:+.1f} ± {:.1f} %".format(*row)
        )
    with house_style():
        draw(np.array(table)).savefig(FOLDER / "rods.png", dpi=120)


if __name__ == "__main__":
    main()
