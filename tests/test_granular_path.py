"""The tests that tell the grains' values from the wall's: a rough base, a core, and a plate."""

import json

import h5py
import numpy as np
import pytest
import xarray as xr
from conftest import ROOT, findings_of

PELLETS = ROOT / "experiments/pellets"
G, K = 9.81, 0.4
COLUMN = {"radius": "2 mm", "density": 950, "crr": 0.2, "friction": 0.4}
SETTLED = "ends_when: release_time > 0 s\n"


def fit(shell, *arguments):
    return json.loads(shell("fit", *arguments, "--json").stdout)


def kinds(outcome):
    return {each["kind"] for each in outcome["findings"]}


def holds(outcome, **values):
    return all(outcome[f"{k}_low"] <= value <= outcome[f"{k}_high"] for k, value in values.items())


@pytest.mark.unsanitized
def test_the_core_holds_the_mass_that_random_points_find(rollsweep):
    fill = "fill: {radius: 0.04, height: 0.2, position: [0.1, 0, 0.5]}, count: 150"
    path = rollsweep.file(
        "scene: custom\nmeasure: [heap]\nrecord: {grains: true}\n"
        "obstacles: [{kind: plane, position: [0, 0, 0.5]},\n"
        "  {kind: revolved, points: [[0.04, 0], [0.04, 0.3]], position: [0.1, 0, 0.5]}]\n"
        f"grains: [{{{fill}, density: 1000}}, {{{fill}, density: 3000}}]\n{SETTLED}"
    )
    grains = xr.load_dataset(path, group="grains")
    centres, radii = np.transpose([grains.x, grains.y, grains.z]), grains.radius.values
    densities = np.repeat([1000, 3000], 150)
    middle = np.average(centres, axis=0, weights=densities * radii**3)
    margin = 3 * np.average(radii, weights=radii**3)
    reach = 0.04 - np.hypot(middle[0] - 0.1, middle[1]) - margin
    area, turn, z = (
        np.random.default_rng(1)
        .uniform([0, 0, 0.5 + margin], [1, 2 * np.pi, 2 * middle[2] - 0.5 - margin], (200_000, 3))
        .T
    )
    plan = middle[0] + 1j * middle[1] + reach * np.sqrt(area) * np.exp(1j * turn)
    expected = sum(
        density * np.mean(abs(plan - x - 1j * y) ** 2 + (z - height) ** 2 < radius**2)
        for (x, y, height), radius, density in zip(centres, radii, densities)
    )
    data = xr.load_dataset(path)
    assert float(data.core_bulk_density) == pytest.approx(expected, rel=0.008)
    assert "column_without_core" not in findings_of(data)


@pytest.mark.parametrize("count, tube_radius", [(60, "9 mm"), (80, "15 mm")])
def test_a_narrow_or_a_low_column_has_no_core(rollsweep, count, tube_radius):
    data = rollsweep.sweep("heap", SETTLED, count=count, tube_radius=tube_radius, **COLUMN)
    assert np.isnan(data.core_bulk_density) and data.bulk_density > 0
    assert "column_without_core" in findings_of(data)


@pytest.mark.long
def test_the_core_is_the_same_in_a_tube_twice_as_wide(rollsweep):
    seeds = list(range(1, 13))
    narrow, wide = (
        rollsweep.sweep(
            "heap", SETTLED, count=300 * k**2, tube_radius=0.015 * k, seed=seeds, **COLUMN
        ).mean(skipna=False)
        for k in (1, 2)
    )
    assert float(wide.core_bulk_density / narrow.core_bulk_density) == pytest.approx(1, abs=0.02)
    assert wide.bulk_density > 1.03 * narrow.bulk_density


@pytest.mark.unsanitized
def test_a_rough_floor_holds_a_heap_whatever_the_wall(rollsweep):
    """Without friction, a plain floor leaves one layer, whose centre is a radius high."""
    slippery = {"count": 100, "tube_radius": "10 mm", "wall_friction": 0, "duration": 0.6}
    data = rollsweep.sweep("heap", heap_floor="[plain, rough]", **slippery, **COLUMN)
    plain, rough = data.centre_height.values / 0.002
    assert plain == pytest.approx(1, abs=0.05) and rough > 1.3


@pytest.mark.parametrize(
    "floor, result, is_named",
    [
        ("heap_floor: plain", "centre_height", True),
        ("wall_crr: 0.6, wall_friction: 0.2", "centre_height", True),
        ("wall_crr: 0.6, wall_friction: 0.8", "centre_height", False),
        ("heap_floor: rough, wall_crr: 0.01", "centre_height", False),
        ("heap_floor: plain", "core_bulk_density", False),
    ],
)
def test_fit_names_a_floor_that_sets_the_heap(rollsweep, floor, result, is_named):
    """The sweep is of one grain, and its result is replaced by its crr."""
    swept = "count: 1, duration: 0.01, friction: 0.6, crr: {from: 0.05, to: 0.3, count: 12}"
    path = rollsweep.file(f"scene: heap\nparameters: {{{swept}, {floor}}}")
    with h5py.File(path, "r+") as file:
        file[result][...], file["status"][...], file["why_moving"][...] = file["crr"][()], 1, 0
    rollsweep.write("a.csv", f"{result},error\n0.1,0.005\n")
    assert ("smooth_floor" in kinds(fit(rollsweep, path, "a.csv"))) == is_named


def fit_plate(shell, crr, friction, noise):
    """Five runs of each kind over 50 cm, timed by the closed forms."""
    gentle, steep = np.radians([12, 40])
    rolling = G * (np.sin(gentle) - crr * np.cos(gentle)) / (1 + K)
    sliding = G * (np.sin(steep) - friction * np.cos(steep))
    random = np.random.default_rng(2)
    rows = [
        f"{conditions},{random.normal(np.sqrt(2 * 0.5 / gain), noise)},0.01\n"
        for conditions, gain in 5 * [("0,12", rolling), ("1,40", sliding)]
    ]
    shell.write("plate.csv", "glued,incline (deg),run_time,error\n" + "".join(rows))
    return fit(shell, PELLETS / "plate.yaml", "plate.csv")


@pytest.mark.unsanitized
@pytest.mark.parametrize("crr, friction", [(0.02, 0.2), (0.15, 0.6)])
def test_the_plate_gives_the_values_of_the_wall(rollsweep, crr, friction):
    wall = fit_plate(rollsweep, crr, friction, noise=0)
    assert [wall["wall_crr"], wall["wall_friction"]] == pytest.approx([crr, friction], rel=0.01)
    assert not kinds(wall)


@pytest.mark.long
def test_known_grains_and_their_steel_are_recovered(rollsweep):
    grains, steel = {"crr": 0.3, "friction": 0.5}, {"wall_crr": 0.03, "wall_friction": 0.25}
    wall = fit_plate(rollsweep, *steel.values(), noise=0.01)

    def options(values):
        return [word for name, value in values.items() for word in ("--set", f"{name}={value}")]

    heap = PELLETS / "rough_heap.yaml"
    known = options({**grains, **steel, "seed": list(range(201, 211))})
    data = xr.load_dataset(rollsweep.file(heap.read_text().split("fit:")[0], *known))
    rows = zip(data.centre_height.values, data.core_bulk_density.values)
    header = "centre_height,centre_height_error,core_bulk_density,core_bulk_density_error\n"
    rollsweep.write("heaps.csv", header + "".join(f"{h},5e-5,{core},3\n" for h, core in rows))
    found = fit(rollsweep, heap, "heaps.csv", *options({name: wall[name] for name in steel}))
    for outcome, names in (wall, steel), (found, grains):
        print({name: [outcome[name + end] for end in ("_low", "", "_high")] for name in names})
    assert holds(wall, **steel) and holds(found, **grains)
    assert found["crr_high"] < 3 * found["crr_low"] and kinds(found) <= {"on_bound"}
