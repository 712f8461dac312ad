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
    path = with_results_of(rollsweep, seeds % (1, 16), seeds % (301, 316))
    assert rollsweep("verify", path).stdout.startswith("within scatter")
    path = changed(rollsweep, path, "heap_height", lambda x: x + 0.003)  # 2.5 times their scatter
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
def test_one_grain_that_stands_on_a_heap_is_no_difference(rollsweep):
    path = of_other_seed(rollsweep, HEAP % "crr: 0.1")
    path = changed(rollsweep, path, "heap_height", lambda x: x + 0.008)
    assert rollsweep("verify", path).stdout.startswith("within scatter")


@pytest.mark.unsanitized
def test_a_search_among_heaps_is_repeated_with_other_seeds(rollsweep):
    text = (
        TINY % "friction: 0.5" + "solve: {for: {crr: [0.02, 0.5]}, until: {centre_height: 5.6 mm}}"
    )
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


SWERVE = "parameters: {radius: 2 cm, heading: 100, incline: 2, slip: 1, crr: 0.1, %s}\n"
PATH = "record: {every: 0.1}\n"


def with_other_steps(shell, text, accuracy):
    """As if another build had chosen other steps for the same accuracy."""
    path = with_results_of(shell, text % "accuracy: 0.5 %", text % f"accuracy: {accuracy}")
    with h5py.File(path) as file, h5py.File(shell.file(text % "accuracy: 0.5 %")) as today:
        assert file["timestep"][()] != today["timestep"][()]
    return path


def test_a_world_is_judged_at_the_step_that_another_build_chose(rollsweep):
    path = with_other_steps(rollsweep, SWERVE + PATH, "0.25 %")
    assert rollsweep("verify", path).stdout.startswith("within scatter")
    for name, share in ("final_y", 1e-5), ("trajectory/y", 1e-5), ("timestep", 0.2):
        altered = changed(rollsweep, path, name, lambda x: x * (1 + share))
        assert rollsweep("verify", altered, code=3).stdout.startswith("DIFFERENT")


def test_a_step_far_from_todays_is_a_difference(rollsweep):
    rollsweep("verify", with_other_steps(rollsweep, SWERVE, "0.02 %"), code=3)


def test_a_search_of_another_build_may_have_other_steps(rollsweep):
    text = SWERVE + PATH + "solve: {for: {speed: [0.5, 2]}, until: {final_y: 0.4}}"
    path = with_other_steps(rollsweep, text, "0.27 %")
    assert rollsweep("verify", path).stdout.startswith("within scatter")
    altered = changed(rollsweep, path, "speed", lambda x: 1.01 * x)
    assert "speed" in rollsweep("verify", altered, code=3).stdout


@pytest.mark.unsanitized
def test_a_chaotic_world_of_another_build_takes_another_course(rollsweep):
    pins = [
        f"{{kind: post, position: [{x}, {y}], radius: 0.03}}"
        for x in (-0.07, 0.07)
        for y in (-0.07, 0.07)
    ]
    walls = [
        f"{{kind: plane, position: [{0.15 * x}, {0.15 * y}], normal: [{-x}, {-y}, 0]}}"
        for x, y in [(1, 0), (-1, 0), (0, 1), (0, -1)]
    ]
    text = f"""scene: custom
parameters: {{radius: 0.02, speed: %.13f, heading: 20, crr: 0.002, friction: 0, restitution: 1,
  duration: 3}}
obstacles: [{{kind: plane, restitution: 0}}, {", ".join(pins + walls)}]
start: [0, 0]
{PATH}"""
    path = with_results_of(rollsweep, text % 2, text % (2 + 1e-13))
    data = xr.load_dataset(path)
    assert data.step_basis.flag_meanings.split()[int(data.step_basis)] == "chaotic"
    assert rollsweep("verify", path).stdout.startswith("within scatter")
    assert (
        "final_x"
        in rollsweep("verify", changed(rollsweep, path, "final_x", lambda x: 5), code=3).stdout
    )
