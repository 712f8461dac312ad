"""Sieve curves from tables, as laboratories save them."""

import json
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from conftest import Shell

SCENE = """scene: custom
parameters: {duration: 1e-6}
obstacles: [{kind: plane}]
grains: [{count: 40, fill: {size: [1, 1, 1], position: [0, 0, 1]}, sieve: %s}]
record: {grains: true}
"""
# Of 200 g, 20 g lie on 5.6 mm, 100 g on 4 mm, 70 g on 2.8 mm, and 10 g in the pan.
CURVE = [[0.0028, 0.05], [0.004, 0.4], [0.0056, 0.9], [0.008, 1]]
WEIGHED = "Sieve (mm),Retained (g)\n8,0\n5.6,20\n4,100\n2.8,70\nPan,10\nTotal,200\n"
FORMS = {
    "passing": ("Size (mm),Passing (%)\n8,100\n5.6,90\n4,40\n2.8,5\nPan,0\n", ""),
    "fractions": ("d (µm)\tfraction finer\n2800\t0.05\n4000\t0.4\n5600\t0.9\n8000\t1\n", ""),
    "weighed": (WEIGHED, ""),
    "retained": ("Sieve (mm),% retained\n<2.8,5\n2.8,35\n4,50\n5.6,10\n8,0\n", ""),
    "summed": ("Sieve (mm),Cumulative % retained\n8,0\n5.6,10\n4,60\n2.8,95\npan,100\n", ""),
    "german": ("Siebanalyse\nSieb [mm];Rückstand [g]\n8;0\n5,6;20\n4;100\n2,8;70\n0;10\n", ""),
    "american": (
        "Sieve No.,Opening (mm),Sieve + soil (g),Mass retained (g)\n"
        "5/16 in,8,500,0\n#3,5.6,520,20\n#5,4,600,100\n#7,2.8,570,70\nPan,,510,10\n",
        "",
    ),
    "bare": ("8,100\n5.6,90\n4,40\n2.8,5\n", ", unit: mm, shares: passing"),
    "chosen": (
        "Size (mm),Passing A,Passing B\n8,100,100\n5.6,80,90\n4,30,40\n2.8,0,5\n",
        ", share_column: Passing B",
    ),
}


def run(rollsweep: Shell, table: str, keys: str = "") -> Path:
    rollsweep.write("lab.csv", table)
    return rollsweep.file(SCENE % f"{{file: lab.csv{keys}}}")


def curve_of(path: Path) -> np.ndarray:
    return np.array(json.loads(xr.load_dataset(path).resolved)["grains"][0]["sieve"])


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_curve(rollsweep, form):
    np.testing.assert_allclose(curve_of(run(rollsweep, *FORMS[form])), CURVE, rtol=1e-12)


def test_the_grains_are_those_of_typed_points_and_the_results_keep_the_table(rollsweep):
    path, typed = run(rollsweep, WEIGHED), rollsweep.file(SCENE % CURVE)
    assert xr.load_dataset(path, group="grains").equals(xr.load_dataset(typed, group="grains"))
    assert "an input" in rollsweep.refusal("run", "sweep1.yaml", "-o", "lab.csv", "--force")
    (rollsweep.folder / "lab.csv").unlink()
    assert rollsweep("verify", path).stdout.startswith("bit-identical")


@pytest.mark.parametrize("heading, scale", [("Diameter (mm)", 1e-3), ("No,radius_cm", 0.02)])
def test_particles_are_weighed(rollsweep, heading, scale):
    sizes = np.random.default_rng(1).uniform(1, 2, 300).round(4)
    rows = [f"{i}," * ("," in heading) + str(size) for i, size in enumerate(sizes, 1)]
    diameters, shares = curve_of(run(rollsweep, "\n".join([heading, *rows]))).T
    assert diameters[[0, -1]] / scale == pytest.approx([sizes.min(), sizes.max()])
    masses = [(sizes[sizes * scale <= each * (1 + 1e-12)] ** 3).sum() for each in diameters[1:]]
    np.testing.assert_allclose(shares, np.r_[0, masses] / (sizes**3).sum(), atol=1e-12)


def test_a_long_curve_keeps_its_shape(rollsweep):
    sizes = np.geomspace(0.25, 16, 121)
    passing = np.clip(np.log2(sizes) - 1, 0, 1)
    rows = "".join(f"{size:.12g},{100 * share:.9f}\n" for size, share in zip(sizes, passing))
    diameters, shares = curve_of(run(rollsweep, "x (mm),Q3 (%)\n" + rows)).T
    assert diameters[[0, -1]] == pytest.approx([0.002, 0.004])
    np.testing.assert_allclose(shares, np.log2(diameters / 0.002), atol=1e-9)


@pytest.mark.parametrize(
    "table, line, cause",
    [
        ("Size,Passing\n8,100\n4,0\n", 2, "has no unit"),
        ("Size (mm),Amount\n8,1\n4,2\n", 1, "do not say"),
        ("Size (mm)\n8\n4\n2\n", 1, "do not say"),
        ("Diameter (mm)\n4\n5\n５\n3\n", 4, "no size"),
        ("Diameter (mm)\n５\n4\n5\n3\n", 2, "no size"),
        ("Size (mm),Passing A,Passing B\n8,100,100\n4,0,5\n", 1, "share_column: 2 or 3"),
        ("Size (mm),Retained (%)\n8,0\n5.6,40\n4,90\n2,100\n", 1, "cumulative_retained"),
        ("Size (mm),Retained (g)\n8,0\n5.6,40\n4,90\nPan,100\n", 1, "as sums do"),
        ("Size (mm),Retained (g)\n8,0\n4,40\n5.6,9\n2,10\n", 3, "must all rise or all fall"),
        ("Size (mm),Retained (g)\n8,10\n4,40\n2,10\n", 2, "must reach 100 %"),
        ("Size (mm),Passing (%)\n8,100\n5.6,\n4,40\n2,0\n", 3, "no share"),
        ("Size (mm),Passing (%)\n8,100\n#4,70\n4,40\n2,0\n", 3, "no size"),
    ],
)
def test_a_doubtful_table_is_refused_at_its_line(rollsweep, table, line, cause):
    rollsweep.write("lab.csv", table)
    message = rollsweep.refusal("check", rollsweep.write("a.yaml", SCENE % "lab.csv"))
    assert f"lab.csv:{line}: " in message and cause in message
