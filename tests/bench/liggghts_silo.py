"""Silos in LIGGGHTS. As a program, it prints the table data/liggghts_silos.csv."""

import csv
import itertools
import sys
from collections import namedtuple

import numpy as np
from liggghts_heap import SETTLING, SOFTENED, Run, cloud, data_file, run_liggghts, timestep

# In SI, and the slope in degrees.
Silo = namedtuple("Silo", "count radius tube_radius outlet_radius floor_slope crr friction")
SILOS = [
    Silo(3000, 0.005, 0.075, 0.035, 0, 0.1, 0.5),
    Silo(3000, 0.005, 0.075, 0.045, 0, 0.05, 0.3),
    Silo(3000, 0.005, 0.075, 0.04, 0, 0.3, 0.5),
    Silo(3000, 0.005, 0.075, 0.035, 60, 0.1, 0.5),
    Silo(1500, 0.005, 0.06, 0.03, 0, 0.1, 0.5),
    Silo(3000, 0.005, 0.075, 0.04, 30, 0.2, 0.4),
    Silo(3000, 0.005, 0.075, 0.03, 45, 0.05, 0.3),
]
SEEDS = [1, 2]
FIRST_SHARE, LAST_SHARE = 0.1, 0.6  # of the charge, between which the rate is fitted
SAMPLE, LONGEST_FLOW = 0.01, 5.0  # s
FLOWING = 0.4  # s after the outlet opens, when the grains are kept
SKIN, DROP = 0.4, 3  # in radii; a grain leaves the world that far below the outlet
SECTORS = 48  # the outlet then has 99.7 % of the circle's area


def floor_height(silo, distance):
    return (distance - silo.outlet_radius) * np.tan(np.radians(silo.floor_slope))


def floor_file(silo, outer_radius):
    """An STL file of the ring from the outlet outwards."""

    def corner(distance, sector):
        angle = 2 * np.pi * (sector % SECTORS) / SECTORS
        return [distance * np.cos(angle), distance * np.sin(angle), floor_height(silo, distance)]

    lines = ["solid floor"]
    for sector in range(SECTORS):
        a, b = (corner(silo.outlet_radius, sector + k) for k in (0, 1))
        c, d = (corner(outer_radius, sector + k) for k in (0, 1))
        for triangle in (a, c, d), (a, d, b):
            lines += ["facet normal 0 0 0", "outer loop"]
            lines += [f"vertex {x} {y} {z}" for x, y, z in triangle]
            lines += ["endloop", "endfacet"]
    return "\n".join([*lines, "endsolid floor"]) + "\n"


def fitted_rate(times, held):
    """NaN if the silo jams before it has let out the last share."""
    gone = 1 - held / held[0]
    if gone[-1] < LAST_SHARE:
        return np.nan
    steady = (FIRST_SHARE <= gone) & (gone <= LAST_SHARE)
    return -np.polyfit(times[steady], held[steady], 1)[0]


def discharge(silo, seed, last_share=LAST_SHARE, longest_flow=LONGEST_FLOW, modulus=SOFTENED):
    """The run ends at whichever limit comes first. It gives the rate."""
    dt = timestep(modulus, silo.radius)
    variables = dict(crr=silo.crr, friction=silo.friction, modulus=modulus, dt=dt)
    variables.update(skin=SKIN * silo.radius, tube_radius=silo.tube_radius, last_share=last_share)
    variables.update(settling_steps=round(SETTLING / dt), sample_steps=round(SAMPLE / dt))
    variables.update(most_samples=round(longest_flow / SAMPLE), flowing=round(FLOWING / SAMPLE))
    grains = cloud(seed, silo.count, silo.radius, silo.tube_radius)
    outer_radius = silo.tube_radius + silo.radius
    grains[:, 2] += floor_height(silo, silo.tube_radius)
    box = outer_radius + silo.radius, -DROP * silo.radius, grains[:, 2].max() + 2 * silo.radius
    inputs = {"grains.data": data_file(grains, *box), "floor.stl": floor_file(silo, outer_radius)}
    outputs = {"held.txt": 0, "settled.txt": 9, "flowing.txt": 9}
    (samples, settled, flowing), taken = run_liggghts(
        "liggghts_silo.in", variables, inputs, outputs
    )
    return Run(fitted_rate(*samples.T), taken, settled, flowing)


def print_table():
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow([*Silo._fields, "seed", "discharge_rate"])
    for silo, seed in itertools.product(SILOS, SEEDS):
        table.writerow([*silo, seed, f"{discharge(silo, seed)[0]:.3f}"])
        sys.stdout.flush()


if __name__ == "__main__":
    print_table()
