"""The default heap in LIGGGHTS. As a program, it prints the table data/liggghts_heaps.csv."""

import csv
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

COUNT, RADIUS, SIZE_SPREAD, DENSITY, POISSON = 500, 0.005, 0.1, 2500, 0.3
TUBE_RADIUS = 9 * RADIUS
SOFTENED, GLASS = 2e7, 6e10  # Young's modulus, in Pa
SETTLING, COLLAPSE = 0.6, 1.0  # s
SKIN = 0.4 * RADIUS
# Placing spheres at random jams near 0.38, and is slow well before that.
CLOUD_PACKING = 0.25

# Of either code. The grains are rows of x, y, z and radius. `grains` are those whose overlaps set
# the equal softness, and `flowing` are any others.
Run = namedtuple("Run", "result cpu_seconds grains flowing", defaults=[None])


def timestep(modulus, radius=RADIUS):
    """A fifth of the smallest grain's Rayleigh time."""
    shear_wave_speed = np.sqrt(modulus / (2 * (1 + POISSON)) / DENSITY)
    rayleigh_wave_speed = (0.1631 * POISSON + 0.8766) * shear_wave_speed
    return 0.2 * np.pi * radius * (1 - SIZE_SPREAD) / rayleigh_wave_speed


def volumes(radii):
    return 4 / 3 * np.pi * radii**3


def cloud(seed, count=COUNT, mean_radius=RADIUS, tube_radius=TUBE_RADIUS):
    """Rows of x, y, z and radius, at random in the tube and not touching."""
    random = np.random.default_rng(seed)
    radii = mean_radius * random.uniform(1 - SIZE_SPREAD, 1 + SIZE_SPREAD, count)
    top = volumes(radii).sum() / (CLOUD_PACKING * np.pi * tube_radius**2)
    centres = np.empty((count, 3))
    for i, radius in enumerate(radii):
        reach = tube_radius - radius
        while True:
            centres[i] = random.uniform([-reach, -reach, radius], [reach, reach, top])
            gaps = np.linalg.norm(centres[:i] - centres[i], axis=1) - radii[:i] - radius
            if np.hypot(*centres[i, :2]) < reach and (gaps > 0).all():
                break
    return np.column_stack([centres, radii])


def data_file(grains, half_width, bottom, top):
    """The grains, in a box about the z axis."""
    lines = ["Grains in a tube", "", f"{len(grains)} atoms", "1 atom types"]
    lines += [f"{-half_width} {half_width} {axis}lo {axis}hi" for axis in "xy"]
    lines += [f"{bottom} {top} zlo zhi", "", "Atoms", ""]
    lines += [f"{i} 1 {2 * r} {DENSITY} {x} {y} {z}" for i, (x, y, z, r) in enumerate(grains, 1)]
    return "\n".join(lines) + "\n"


def run_liggghts(script, variables, inputs, outputs):
    """Runs a script of this folder among the `inputs`, a dict of files' texts.

    Returns the tables of the `outputs`, a dict of files' numbers of header lines, and the CPU time.
    """
    here = Path(__file__).resolve().parent
    command = ["liggghts", "-in", here / script]
    for name, value in dict(variables, poisson=POISSON).items():
        command += ["-var", name, str(value)]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copy(here / "liggghts_tube.in", folder / "tube.in")
        for name, text in inputs.items():
            (folder / name).write_text(text)
        # With a mesh, LIGGGHTS crashes under `-screen none`.
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, (folder / "log.liggghts").read_text()[-1000:]
        tables = [np.loadtxt(folder / name, skiprows=header) for name, header in outputs.items()]
    return tables, usage.ru_utime + usage.ru_stime


def overlaps(grains):
    """The mean and the deepest between rows of x, y, z and radius, as shares of the mean radius."""
    depths = np.concatenate(
        [
            grains[:i, 3] + grain[3] - np.linalg.norm(grains[:i, :3] - grain[:3], axis=1)
            for i, grain in enumerate(grains)
        ]
    )
    shares = depths[depths > 0] / grains[:, 3].mean()
    return shares.mean(), shares.max()


def centre_height(grains):
    return np.average(grains[:, 2], weights=volumes(grains[:, 3]))


def packing_fraction(column):
    """Of the even column that has the same centre of mass, which a rough top hardly moves."""
    return volumes(column[:, 3]).sum() / (np.pi * TUBE_RADIUS**2 * 2 * centre_height(column))


def heap(crr=0.1, friction=0.5, seed=1, modulus=SOFTENED, settling=SETTLING, collapse=COLLAPSE):
    """Heights are in mean radii. The CPU time is that of LIGGGHTS alone."""
    dt = timestep(modulus)
    variables = dict(crr=crr, friction=friction, modulus=modulus, dt=dt)
    variables.update(skin=SKIN, tube_radius=TUBE_RADIUS)
    variables.update(settling_steps=round(settling / dt), collapse_steps=round(collapse / dt))
    grains = cloud(seed)
    inputs = {"grains.data": data_file(grains, TUBE_RADIUS, 0, grains[:, 2].max() + RADIUS)}
    outputs = {"column.txt": 9, "heap.txt": 9}
    (column, pile), cpu_seconds = run_liggghts("liggghts_heap.in", variables, inputs, outputs)
    assert len(pile) == COUNT, "LIGGGHTS lost grains"
    return {
        "centre_height": centre_height(pile) / RADIUS,
        "column_centre_height": centre_height(column) / RADIUS,
        "column_packing_fraction": packing_fraction(column),
        "cpu_seconds": cpu_seconds,
        "column": column,
    }


def print_table():
    points = list(itertools.product([0.05, 0.1, 0.2, 0.4], [0.3, 0.5, 0.7], [1, 2, 3]))
    results = ["centre_height", "column_centre_height", "column_packing_fraction"]
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["crr", "friction", "seed", *results])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for point, found in zip(points, pool.map(lambda point: heap(*point), points)):
            table.writerow([*point, *(f"{found[name]:.3f}" for name in results)])


if __name__ == "__main__":
    print_table()
