"""`verify` of a file from another build, whose chaotic worlds have other bits."""

import shutil

import h5py
import numpy as np
import pytest
import xarray as xr
from conftest import Shell

COARSE = "timestep: 5 ms, iterations: 10"  # what is tested is not how true a heap is
HEAP = "scene: heap\nparameters: {count: 60, tube_radius: 20 mm, " + COARSE + ", %s}\n"
TINY = HEAP.replace("count: 60, tube_radius: 20 mm", "count: 24, tube_radius: 12 mm")
RECORD = "record: {grains: true, every: 0.1}\n"
FEW = HEAP % "crr: [0.1, 0.3]" + RECORD


def as_of_another_build(path):
    with h5py.File(path, "r+") as file:
        file.attrs["rollsweep_source"] = "another"
    return path


def with_results_of(shell, text, donor_text, *options):
    """The file of one experiment, as if another build had found the results of a second."""
    path = shell.file(donor_text, *options)
    with h5py.File(shell.file(text, *options)) as source, h5py.File(path, "r+") as file:
        for name in "config", "resolved":
            file.attrs[name] = source.attrs[name]
        for name in source.keys() - {"statistics", "grains", "trajectory"}:
            if "coordinates" not in source[name].attrs:
                file[name][...] = source[name][...]
    return as_of_another_build(path)


def of_other_seed(shell, text, *options):
    return with_results_of(shell, text, text.replace("{count", "{seed: 7, count", 1), *options)


def changed(shell, path, name, change, index=...):
    copy = shutil.copy(path, shell.folder / "changed.h5")
    with h5py.File(copy, "r+") as file:
        file[name][index] = change(file[name][index])
    return copy


@pytest.fixture(scope="module")
def heaps(tmp_path_factory):
    return of_other_seed(Shell(tmp_path_factory.mktemp("heaps")), FEW)


def test_heaps_of_another_build_agree_within_their_scatter(rollsweep, heaps):
    said = rollsweep("verify", heaps, "--threads", 1).stdout
    assert said.startswith("within scatter") and "2 worlds were compared" in said
    assert "not compared" in said
    assert rollsweep("verify", heaps, "--threads", 3).stdout == said
    assert "1 world was compared" in rollsweep("verify", heaps, "--sample", 1).stdout


def test_a_shard_is_judged_by_its_own_worlds(rollsweep):
    text = HEAP % "crr: [0.02, 0.5]"
    said = rollsweep("verify", of_other_seed(rollsweep, text, "--shard", "1/2")).stdout
    assert said.startswith("within scatter")


@pytest.mark.parametrize("option", ["--rtol=1e-6", "--atol=1e-9"])
def test_a_tolerance_that_is_given_allows_no_scatter(rollsweep, heaps, option):
    assert "scatter" not in rollsweep("verify", heaps, option, code=3).stdout


def test_the_same_build_allows_no_scatter(rollsweep):
    path = changed(rollsweep, rollsweep.file(FEW), "centre_height", lambda x: x * (1 + 1e-9))
    assert "scatter" not in rollsweep("verify", path, code=3).stdout


@pytest.mark.parametrize(
    "name, change",
    [
        ("packing_fraction", lambda x: 1.5 * x),
        ("centre_height", lambda x: np.nan),
        pytest.param("status", lambda x: 2, marks=pytest.mark.unsanitized),
        ("grains/radius", lambda x: 1.2 * x),
        ("crr", lambda x: 1.01 * x),
    ],
)
def test_one_changed_heap_is_noticed(rollsweep, heaps, name, change):
    path = changed(rollsweep, heaps, name, change, 1)
    assert name in rollsweep("verify", path, code=3).stdout


def test_missing_grains_are_noticed(rollsweep, heaps):
    path = shutil.copy(heaps, rollsweep.folder)
    with h5py.File(path, "r+") as file:
        for name in "x", "y", "z", "radius":
            file["grains"][name][0, -1] = np.nan
    assert "number of grains at crr=0.1: 59" in rollsweep("verify", path, code=3).stdout


@pytest.mark.unsanitized
def test_the_heap_of_another_material_is_different(rollsweep):
    # Fewer grains lie flat, whatever their crr.
    text = "scene: heap\nparameters: {count: 150, crr: %g, " + COARSE + "}"
    path = with_results_of(rollsweep, text % 0.05, text % 0.4)
    assert "seeds" in rollsweep("verify", path, code=3).stdout.splitlines()[1]


@pytest.mark.unsanitized
def test_a_shift_that_no_one_heap_shows_is_noticed_in_many(rollsweep):
    seeds = TINY % "crr: 0.3, seed: {from: %d, to: %d, count: 16}"
    path = with_results_of(rollsweep, seeds % (1, 16), seeds % (101, 116))
    assert rollsweep("verify", path).stdout.startswith("within scatter")
    path = changed(rollsweep, path, "heap_height", lambda x: x + 2.5 * x.std())
    assert "heap_height: higher in the file" in rollsweep("verify", path, code=3).stdout


@pytest.mark.unsanitized
def test_heaps_that_share_a_seed_are_not_taken_as_independent(rollsweep):
    """They settle alike, so that one unusual packing is in them all."""
    one = xr.load_dataset(rollsweep.file(HEAP % "seed: {from: 1, to: 20, count: 20}"))
    unusual = int(one.seed[np.argmax(one.packing_fraction.values)])
    text = HEAP % "density: {from: 1000, to: 3000, count: 24}, seed: %d"
    path = with_results_of(rollsweep, text % 99, text % unusual)
    assert rollsweep("verify", path).stdout.startswith("within scatter")


@pytest.mark.unsanitized
def test_a_search_among_heaps_is_repeated_with_other_seeds(rollsweep):
    text = TINY % "friction: 0.5" + "solve: {for: {crr: [0.02, 0.5]}, until: {centre_height: 6 mm}}"
    path = of_other_seed(rollsweep, text)
    with h5py.File(path) as file:
        assert file["solve_status"][()] == 0
    assert rollsweep("verify", path).stdout.startswith("within scatter")
    assert "crr" in rollsweep("verify", changed(rollsweep, path, "crr", np.negative), code=3).stdout


def test_an_impact_of_another_build_gets_no_slack(rollsweep):
    path = as_of_another_build(rollsweep.file("scene: collision\nrecord: {every: 0.5}"))
    for name in "target_distance", "trajectory/x":
        altered = changed(rollsweep, path, name, lambda x: x * (1 + 1e-5))
        assert name in rollsweep("verify", altered, code=3).stdout


def test_a_result_that_is_only_rounding_noise_may_differ(rollsweep):
    text = "parameters: {model: [none, clamped], shape: hoop, duration: 2}"
    path = as_of_another_build(rollsweep.file(text))
    noise = changed(rollsweep, path, "fit_r2", lambda x: 0.9 * x, 0)
    assert "rounding" in rollsweep("verify", noise).stdout
    rollsweep("verify", changed(rollsweep, path, "fit_r2", lambda x: 0.9 * x, 1), code=3)
