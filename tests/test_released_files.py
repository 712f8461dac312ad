"""The files in formats/ were written by released commits: 1*.h5 by 1cef7ed, 0.2-*.h5 by e49fca3,
and 0.3-*.h5 by f1a76f9.

Each holds its experiment, which `rollsweep show FILE --experiment` prints.
"""

import io
import json
import shutil

import h5py
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from conftest import ROOT

FORMATS = ROOT / "tests/formats"
FILES = sorted(FORMATS.glob("*.h5"))
SWEEPS = [path for path in FILES if "shard" not in path.stem]


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def datasets(path):
    found = {}
    with h5py.File(path) as file:
        for group in [file, *(each for each in file.values() if isinstance(each, h5py.Group))]:
            for name, each in group.items():
                if isinstance(each, h5py.Dataset):
                    found[f"{group.name}/{name}"] = np.asarray(each[()])
    return found


@each(FILES)
def test_it_is_shown_and_exported_with_its_own_numbers(rollsweep, path):
    data = xr.load_dataset(path)
    count = f"{data.status.size} solved" if "solve_status" in data else f"{data.status.size}:"
    assert count in rollsweep("show", path).stdout
    table = pd.read_csv(io.StringIO(rollsweep("export", path).stdout), float_precision="round_trip")
    assert set(table) == set(data.variables) - {"world"}
    for name in table:
        stored = data[name].broadcast_like(data.status).transpose(*data.status.dims)
        np.testing.assert_array_equal(table[name].values, stored.values.ravel(), name)


@each(SWEEPS)
def test_it_is_written_again_with_the_parameters_that_it_ran_with(rollsweep, path):
    """`merge` copies the results, but works out every parameter and statistic anew."""
    rollsweep("merge", path, "-o", "a.h5")
    stored, again = datasets(path), datasets(rollsweep.folder / "a.h5")
    assert stored.keys() == again.keys()
    for name, values in stored.items():
        if name.startswith("/statistics") and values.dtype == float:
            np.testing.assert_allclose(again[name], values, 1e-6, 1e-9, err_msg=name)
        else:
            np.testing.assert_array_equal(again[name], values, name)


@each(FILES)
def test_it_verifies_or_points_to_the_changelog(rollsweep, path):
    process = rollsweep.start("verify", path, "--rtol", "1e-6")
    said, complaint = process.communicate()
    differs = said.startswith("DIFFERENT")
    assert process.returncode == (3 if differs else 0), complaint
    assert ("CHANGELOG.md" in said) == differs


@pytest.mark.parametrize("name", ["0.3-ground", "0.2-surveys"])
def test_it_keeps_the_ground_that_it_ran_on(rollsweep, name):
    """Release 0.2 took its ESRI grid and its list for plain grids, and its bare z for metres."""
    path = FORMATS / f"{name}.h5"
    rollsweep("merge", path, "-o", "a.h5")
    stored, again = (
        json.loads(xr.load_dataset(each).attrs["resolved"])["obstacles"]
        for each in (path, rollsweep.folder / "a.h5")
    )
    for key in "columns", "rows", "checksum":
        assert [each.get(key) for each in again] == [each.get(key) for each in stored]


def test_a_corrected_law_is_told_as_a_difference(rollsweep):
    """Release 0.2 passed an impact through touching bodies wrongly."""
    path = FORMATS / "0.2-row.h5"
    said = rollsweep("verify", path, code=3).stdout
    assert "last=0.24" in said and "CHANGELOG.md" in said


@pytest.mark.unsanitized
def test_a_replay_notes_that_the_law_has_changed(rollsweep):
    place = ["--at", "last=0.24", "--every", "10", "-o", "a.gif"]
    assert "CHANGELOG.md" in rollsweep("replay", FORMATS / "0.2-row.h5", *place).stderr


@pytest.mark.parametrize("release, is_older", [("0.2.0", True), ("0.10.0", False)])
def test_only_what_differs_in_an_older_file_points_to_the_changelog(rollsweep, release, is_older):
    path = rollsweep.file("parameters: {crr: [0.1, 0.2]}")
    with h5py.File(path, "r+") as file:
        file.attrs["rollsweep_version"] = release
    assert "CHANGELOG.md" not in rollsweep("verify", path).stdout
    with h5py.File(path, "r+") as file:
        file["distance"][0] *= 1.001
    assert ("CHANGELOG.md" in rollsweep("verify", path, code=3).stdout) == is_older


@pytest.mark.unsanitized
@each(SWEEPS)
def test_it_plots_and_replays(rollsweep, path):
    options = ["-o", ".", "--format", "png"]
    if path.stem.endswith("fit"):  # the worlds of a fit come with no figures
        text = "figures: [{name: a, kind: line, x: speed, y: stop_distance}]"
        options += ["--config", rollsweep.write("a.yaml", text)]
    figures = rollsweep("plot", path, *options).stdout.split()
    assert (rollsweep.folder / figures[0]).read_bytes().startswith(b"\x89PNG")
    done = rollsweep("replay", path, "--at", "world=1", "--to", "0.05", "-o", "a.gif")
    assert "a.gif" in done.stdout
    assert "differs" not in done.stderr or "CHANGELOG.md" in done.stderr


@pytest.mark.parametrize(
    "name, result", [("1", "distance"), ("0.2-heap", "centre_height"), ("0.3", "distance")]
)
def test_its_shards_merge_into_the_datasets_that_they_have(rollsweep, name, result):
    paths = [FORMATS / f"{name}-shard-{k}.h5" for k in range(2)]
    rollsweep("merge", *paths, "-o", "a.h5")
    merged = xr.load_dataset(rollsweep.folder / "a.h5")
    for shard in map(xr.load_dataset, paths):
        assert set(merged.variables) == set(shard.variables) - {"world"}
        assert (merged[result].values.ravel()[shard.world] == shard[result]).all()
    rollsweep("report", "a.h5")


def test_merged_heaps_keep_their_grains(rollsweep):
    paths = sorted(FORMATS.glob("0.2-heap-shard-*.h5"))
    rollsweep("merge", *paths, "-o", "a.h5")
    merged = xr.load_dataset(rollsweep.folder / "a.h5", group="grains").z.values
    for path in paths:
        kept = merged.reshape(-1, merged.shape[-1])[xr.load_dataset(path).world]
        assert (kept == xr.load_dataset(path, group="grains").z).all()


@pytest.mark.parametrize(
    "name, values",
    [
        ("0.2-variables", {"floor_slope": 2, "solver": 0.2, "discharge_rate": 0.7}),
        ("0.3-names", {"accuracy": 2, "step_error": 0.7, "final_spin": 2}),
    ],
)
def test_a_variable_keeps_a_name_that_a_later_release_takes(rollsweep, name, values):
    table = pd.read_csv(io.StringIO(rollsweep("export", FORMATS / f"{name}.h5").stdout))
    assert table[list(values)].iloc[-1].to_dict() == values


def test_a_former_default_does_not_stand_in_the_way_of_an_unknown(rollsweep):
    """As if its default coefficient had been another. Its `fit` is for crr."""
    path = shutil.copy(FORMATS / "0.3-drag.h5", rollsweep.folder)
    with h5py.File(path, "r+") as file:
        resolved = json.loads(file.attrs["resolved"])
        resolved["parameters"]["coefficient"] = 0.003
        file.attrs["resolved"] = json.dumps(resolved)
    rollsweep("merge", path, "-o", "a.h5")
    assert xr.load_dataset(rollsweep.folder / "a.h5").coefficient == 0.003


def test_a_file_is_read_with_its_own_defaults(rollsweep):
    """As if the default gravity had been the Moon's when it was written."""
    path = rollsweep.file("parameters: {gravity: 1.62, crr: [0.1, 0.2]}")
    with h5py.File(path, "r+") as file:
        file.attrs["config"] = "parameters: {crr: [0.1, 0.2]}"
        assert json.loads(file.attrs["resolved"])["parameters"]["gravity"] == 1.62
    assert rollsweep("verify", path).stdout.startswith("bit-identical")
    again = rollsweep.file(rollsweep("show", path, "--experiment").stdout)
    assert xr.load_dataset(again).equals(xr.load_dataset(path))
