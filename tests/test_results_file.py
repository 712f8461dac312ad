"""The results file, as other tools see it."""

import json
import shutil
import subprocess

import h5py
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from conftest import Shell
from laws import deceleration, worst, worst_error

TEXT = """title: 3° test
parameters:
  radius: [0.3, 9 mm]
  crr: [0.02, 0.04]
  model: [clamped, constant]
  timestep: [4 ms, 1 ms]
  density: 1000
  speed: 0.2
  settle: 0.1
record: {every: 0.03}
"""


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return Shell(tmp_path_factory.mktemp("file")).file(TEXT)


@pytest.mark.parametrize("engine", ["netcdf4", "h5netcdf"])
def test_xarray_gives_labelled_arrays(path, engine):
    data = xr.load_dataset(path, engine=engine)
    assert data.deceleration.dims == ("radius", "crr", "model", "timestep")
    assert data.coefficient.dims == ("radius", "crr") and data.mass.dims == ("radius",)
    one = data.sel(radius=0.009, crr=0.04, model="constant", timestep=0.001)
    assert one.deceleration == pytest.approx(9.81 * 0.04 / 1.4)
    assert one.deceleration.mass == pytest.approx(1000 * 4 / 3 * np.pi * 0.009**3)
    assert one.deceleration.gravity == 9.81 and one["shape"] == "sphere"
    assert data.status.dtype.kind == data.steps.dtype.kind == "i"
    assert data.status.flag_meanings == "not_run stopped moving diverged unresolved left"
    assert data.status.flag_values.tolist() == [0, 1, 2, 3, 4, 5]
    assert all({"units", "long_name"} <= set(data[name].attrs) for name in data.data_vars)
    assert data.config == TEXT and data.title == "3° test" and data.format_version == 1


@pytest.mark.parametrize("engine", ["netcdf4", "h5netcdf"])
def test_trajectories_are_interpolated_and_end_in_nan(path, engine):
    data = xr.load_dataset(path, engine=engine).sel(model="clamped")
    paths = xr.load_dataset(path, group="trajectory", engine=engine).sel(model="clamped")
    assert paths.x.dims == ("radius", "crr", "timestep", "time")
    at = paths.sel(time=0.33)
    assert worst_error(at.linear_speed, 0.2 - deceleration(data) * 0.33) < 1e-8
    assert worst_error(at.angular_speed, at.linear_speed / data.radius) < 1e-8
    assert worst_error(at.z, data.radius) < 1e-8 and worst(at.y) == 0
    assert (paths.x.notnull() == (paths.time <= data.steps * data.timestep + 1e-9)).all()


def test_a_trajectory_that_spans_many_chunks(rollsweep):
    path = rollsweep.file(
        "parameters: {model: none, speed: [1, 2, 3], duration: [1, 0.1]}\nrecord: {every: 0.01 ms}"
    )
    paths = xr.load_dataset(path, group="trajectory")
    expected = (paths.speed * paths.time).where(paths.time <= paths.duration)
    np.testing.assert_allclose(paths.x, expected.transpose(*paths.x.dims), atol=1e-9)


def test_h5py(path):
    with h5py.File(path) as file:
        assert list(file["model"].asstr()) == ["clamped", "constant"]
        assert [dim.keys() for dim in file["creep"].dims][:2] == [["radius"], ["crr"]]
        assert file["deceleration"].fletcher32 and np.isnan(file["deceleration"].fillvalue)
        assert file["trajectory/x"].compression == "gzip"
        assert file.attrs["ode_precision"] == "double" and file.attrs["overrides"] == ""
        parameters = json.loads(file.attrs["resolved"])["parameters"]
        assert parameters["timestep"] == [0.004, 0.001] and parameters["gravity"] == 9.81


@pytest.mark.parametrize("tool", ["h5dump", "ncdump"])
def test_command_line_readers(path, tool):
    text = subprocess.run([tool, path], capture_output=True, text=True, check=True).stdout
    assert "0.280286" in text or "0.280285" in text


def test_export_has_one_exact_row_per_world(rollsweep, path):
    rollsweep("export", path, "-o", "a.csv")
    assert (rollsweep.folder / "a.csv").read_text() == rollsweep("export", path).stdout
    table = pd.read_csv(rollsweep.folder / "a.csv", float_precision="round_trip")
    expected = xr.load_dataset(path).to_dataframe(["radius", "crr", "model", "timestep"])
    expected = expected.reset_index()
    pd.testing.assert_frame_equal(
        table[expected.columns], expected, check_dtype=False, check_exact=True
    )


def test_a_sweep_of_one_world(rollsweep):
    path = rollsweep.file("record: {every: 1}")
    assert xr.load_dataset(path).deceleration.dims == ()
    assert xr.load_dataset(path, group="trajectory").x.dims == ("time",)
    assert "1: 1 stopped" in rollsweep("show", path).stdout


def test_more_worlds_than_one_block(rollsweep):
    axes = "crr: {from: 0.01, to: 0.1, count: 100}, incline: {from: -1, to: 0, count: 99}"
    path = rollsweep.file(f"parameters: {{speed: [1, 2], {axes}, duration: 10 ms}}")
    data = xr.load_dataset(path)
    assert worst_error(data.deceleration, deceleration(data)) < 1e-6
    rollsweep("export", path, "-o", "a.csv")
    table = pd.read_csv(rollsweep.folder / "a.csv", float_precision="round_trip")
    assert table.deceleration.tolist() == data.deceleration.values.ravel().tolist()


COMMANDS = [
    ["show"],
    ["export"],
    ["plot"],
    ["verify"],
    ["report"],
    ["replay"],
    ["merge", "-o", "out.h5"],
]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_a_bad_file_gets_one_line(rollsweep, path, command):
    whole = path.read_bytes()
    rollsweep.write("cut.h5", whole[: len(whole) // 2])
    rollsweep.write("text.h5", "a,b\n")
    rollsweep.write("empty.h5", "")
    with h5py.File(rollsweep.folder / "foreign.h5", "w") as file:
        file["x"] = [1]
    with h5py.File(rollsweep.write("newer.h5", whole), "r+") as file:
        file.attrs["format_version"] = 99
    with h5py.File(rollsweep.write("gap.h5", whole), "r+") as file:
        del file["creep"]
    causes = {
        "cut.h5": "truncated",
        "text.h5": "not HDF5",
        "empty.h5": "not HDF5",
        "foreign.h5": "not a rollsweep results file",
        "newer.h5": "needs a newer rollsweep",
        "gap.h5": "cannot read creep",
        "absent.h5": "No such file",
    }
    for name, cause in causes.items():
        message = rollsweep.refusal(*command, name)
        assert message.startswith(f"{name}: ") and cause in message


def test_a_flipped_bit_in_a_result_is_noticed(rollsweep, path):
    with h5py.File(path) as file:
        offset = file["deceleration"].id.get_chunk_info(0).byte_offset
    damaged = bytearray(path.read_bytes())
    damaged[offset + 3] ^= 1
    rollsweep.write("a.h5", bytes(damaged))
    assert "damaged: cannot read deceleration" in rollsweep.refusal("export", "a.h5", "-o", "a.csv")
    assert not list(rollsweep.folder.glob("a.csv*"))


@pytest.mark.unsanitized  # HDF5 leaks on damaged files
def test_random_damage_never_crashes(rollsweep, path):
    whole, random = path.read_bytes(), np.random.default_rng(1)
    heap = whole.index(b"GCOL")  # the strings, which have no checksum
    for offset in [*random.integers(0, len(whole), 40), *(heap + random.integers(0, 300, 20))]:
        rollsweep.write("a.h5", whole[:offset] + random.bytes(8) + whole[offset + 8 :])
        child = rollsweep.start("export", "a.h5", "-o", "a.csv")
        _, errors = child.communicate()
        assert (child.returncode, len(errors.splitlines())) in [(0, 0), (2, 1)], (offset, errors)


@pytest.mark.unsanitized
@pytest.mark.skipif(not shutil.which("octave-cli"), reason="only `make test` installs Octave")
def test_octave_reads_units_and_names(path):
    script = f"""pkg load netcdf; file = '{path}';
        printf('%s|', ncreadatt(file, 'incline', 'units'), ncreadatt(file, 'model', 'labels'));
        printf('%s|', ncreadatt(file, 'radius', 'units'), ncreadatt(file, 'radius', 'long_name'));
        printf('%s|', strsplit(ncreadatt(file, 'status', 'labels')){{2}});
        printf('%s|', ncinfo(file, 'deceleration').Dimensions.Name);"""
    printed = subprocess.check_output(["octave-cli", "--norc", "--eval", script], text=True)
    assert printed == "degree|clamped constant|m|radius|stopped|timestep|model|crr|radius|"
