"""The files in formats/ were written by released commits; 1*.h5 by commit 1cef7ed."""

import json

import h5py
import pytest
import xarray as xr
from conftest import ROOT

FILES = sorted(ROOT.glob("tests/formats/*.h5"))
SHARDS = [path for path in FILES if "shard" in path.stem]
SWEEPS = [path for path in FILES if path not in SHARDS]


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


@each(FILES)
def test_it_opens_whole_and_verifies(rollsweep, path):
    data = xr.load_dataset(path)
    header, *rows = rollsweep("export", path).stdout.splitlines()
    assert len(rows) == data.status.size
    assert set(header.split(",")) == set(data.variables) - {"world"}
    assert f"{data.status.size}:" in rollsweep("show", path).stdout
    assert "DIFFERENT" not in rollsweep("verify", path).stdout


@pytest.mark.unsanitized
@each(SWEEPS)
def test_it_plots_and_replays(rollsweep, path):
    assert rollsweep("plot", path, "-o", ".", "--format", "png").stdout.startswith("a.png")
    done = rollsweep("replay", path, "--at", "world=1", "--to", "0.05", "-o", "a.gif")
    assert "differs" not in done.stderr and "a.gif" in done.stdout


def test_its_shards_merge_into_the_datasets_that_they_have(rollsweep):
    rollsweep("merge", *SHARDS, "-o", "a.h5")
    merged, shard = xr.load_dataset(rollsweep.folder / "a.h5"), xr.load_dataset(SHARDS[0])
    assert set(merged.variables) == set(shard.variables) - {"world"}
    assert (merged.distance.values.ravel()[shard.world] == shard.distance).all()
    assert "DIFFERENT" not in rollsweep("verify", "a.h5").stdout
    rollsweep("report", "a.h5")


def test_a_file_is_read_with_its_own_defaults(rollsweep):
    """As if the default gravity had been the Moon's when it was written."""
    path = rollsweep.file("parameters: {gravity: 1.62, crr: [0.1, 0.2]}")
    with h5py.File(path, "r+") as file:
        file.attrs["config"] = "parameters: {crr: [0.1, 0.2]}"
        assert json.loads(file.attrs["resolved"])["parameters"]["gravity"] == 1.62
    assert rollsweep("verify", path).stdout.startswith("bit-identical")
    again = rollsweep.file(rollsweep("show", path, "--experiment").stdout)
    assert xr.load_dataset(again).equals(xr.load_dataset(path))
