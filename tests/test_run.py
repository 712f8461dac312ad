"""The driver: threads, outputs, interruption and shards."""

import os
import pty
import signal
import subprocess
import time

import h5py
import numpy as np
import pytest
import xarray as xr
from conftest import PROGRAM, Shell, limit_file_size

SMALL = "parameters: {radius: [0.1, 0.2], coefficient: 0.02, duration: 0.1}"
MIXED = """parameters:
  model: [clamped, constant, native, spring]
  shape: [sphere, hoop]
  incline: [0, 1, 5]
  heading: {from: 0, to: 90, count: 7}
  timestep: [2 ms, 10 ms]
  duration: 5
record: {every: 0.1}
"""


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return Shell(tmp_path_factory.mktemp("unbroken")).file(MIXED, "--threads", 1).read_bytes()


def names(rollsweep):
    return sorted(path.name for path in rollsweep.folder.iterdir())


def start_and_wait_for_work(rollsweep, *options):
    """Starts the mixed sweep, and returns once the journal has grown by a few worlds."""
    journal = rollsweep.folder / "a.h5.journal"
    before = journal.stat().st_size if journal.exists() else 0
    rollsweep.write("a.yaml", MIXED)
    child = rollsweep.start("run", "a.yaml", "-o", "a.h5", *options)
    while not journal.exists() or journal.stat().st_size < before + 15000:
        assert child.poll() is None, child.stderr.read()
        time.sleep(0.001)
    return child


def kill_midway(rollsweep, *options):
    child = start_and_wait_for_work(rollsweep, *options)
    child.kill()
    child.communicate()


@pytest.mark.parametrize("threads", [2, 16])
def test_the_file_is_the_same_at_any_thread_count(rollsweep, unbroken, threads):
    assert rollsweep.file(MIXED, "--threads", threads).read_bytes() == unbroken


def test_a_world_does_not_depend_on_what_ran_before(rollsweep):
    forward = rollsweep.sweep("drop", model=["spring", "native", "clamped"], duration=[3, 6])
    backward = rollsweep.sweep("drop", model=["clamped", "native", "spring"], duration=[6, 3])
    assert backward.reindex_like(forward).equals(forward)


def test_default_output_summary_and_threads(rollsweep):
    rollsweep.write("a.yaml", SMALL)
    done = rollsweep("run", "a.yaml", env={**os.environ, "OMP_NUM_THREADS": "3"})
    assert "on 3 threads" in done.stderr and "\r" not in done.stderr
    assert "2: 0 stopped, 2 moving, 0 diverged" in done.stdout and "results/a.h5" in done.stdout
    assert os.listdir(rollsweep.folder / "results") == ["a.h5"]
    quiet = rollsweep("run", "a.yaml", "--force", "--quiet")
    assert quiet.stdout == quiet.stderr == ""


def test_a_terminal_gets_a_bar(rollsweep):
    reader, terminal = pty.openpty()
    subprocess.run(
        [PROGRAM, "run", rollsweep.write("a.yaml", SMALL)],
        cwd=rollsweep.folder,
        stderr=terminal,
        check=True,
    )
    assert b"\r[####################] 100% 2/2" in os.read(reader, 4096)


def test_an_existing_file_is_replaced_only_with_force(rollsweep):
    rollsweep.write("a.yaml", SMALL)
    old = rollsweep.write("a.h5", "precious")
    assert "--force" in rollsweep.refusal("run", "a.yaml", "-o", "a.h5")
    rollsweep.refusal("run", "a.yaml", "-o", "a.h5", "--force", "--set", "mass=0")
    rollsweep.refusal("run", "a.yaml", "-o", "a.yaml", "--force")
    assert old.read_text() == "precious" and names(rollsweep) == ["a.h5", "a.yaml"]
    rollsweep("run", "a.yaml", "-o", "a.h5", "--force")
    with h5py.File(old) as notebook:
        rollsweep("run", "a.yaml", "-o", "a.h5", "--force", "--set", "radius=1")
        assert notebook["radius"][:].tolist() == [0.1, 0.2]


@pytest.mark.parametrize("output", ["a.yaml/b.h5", "no/such/b.h5", ".", "/proc/b.h5"])
def test_an_unwritable_output_is_refused(rollsweep, output):
    rollsweep.write("a.yaml", SMALL)
    assert rollsweep.refusal("run", "a.yaml", "-o", output).startswith(f"{output}: cannot write")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_the_work(rollsweep, unbroken, number):
    child = start_and_wait_for_work(rollsweep)
    child.send_signal(number)
    assert "run the same command" in child.communicate()[1]
    assert child.returncode == 128 + number and names(rollsweep) == ["a.h5.journal", "a.yaml"]
    assert "resuming" in rollsweep("run", "a.yaml", "-o", "a.h5").stderr
    assert (rollsweep.folder / "a.h5").read_bytes() == unbroken
    assert names(rollsweep) == ["a.h5", "a.yaml"]


def test_twenty_kills_and_a_damaged_journal_change_nothing(rollsweep, unbroken):
    for _ in range(20):
        kill_midway(rollsweep, "--threads", 2)
        assert not (rollsweep.folder / "a.h5").exists()
    journal = rollsweep.folder / "a.h5.journal"
    damaged = bytearray(journal.read_bytes()[:-777])
    for offset in np.random.default_rng(1).integers(5000, len(damaged), 30):
        damaged[offset] ^= 0x10
    journal.write_bytes(damaged)
    assert "resuming" in rollsweep("run", "a.yaml", "-o", "a.h5").stderr
    assert (rollsweep.folder / "a.h5").read_bytes() == unbroken


def test_a_full_disk_during_the_sweep_keeps_the_work(rollsweep, unbroken):
    rollsweep.write("a.yaml", MIXED)
    command = ["run", "a.yaml", "-o", "a.h5", "--quiet"]
    assert "cannot write" in rollsweep.refusal(*command, code=1, preexec_fn=limit_file_size(200000))
    assert "resuming" in rollsweep(*command).stderr
    assert (rollsweep.folder / "a.h5").read_bytes() == unbroken


@pytest.mark.unsanitized  # HDF5 cannot free a file whose close failed
def test_a_full_disk_while_writing_harms_nothing(rollsweep):
    rollsweep.write("a.yaml", SMALL)
    old = rollsweep.write("a.h5", "precious")
    command = ["run", "a.yaml", "-o", "a.h5", "--quiet"]
    message = rollsweep.refusal(*command, "--force", code=1, preexec_fn=limit_file_size(20000))
    assert "cannot write" in message and "--resume" in message
    assert old.read_text() == "precious" and names(rollsweep) == ["a.h5", "a.h5.journal", "a.yaml"]
    assert "--resume" in rollsweep.refusal(*command)
    assert "move it away" in rollsweep.refusal(*command, "--resume")
    old.unlink()
    assert "2 of 2 worlds are already done" in rollsweep(*command, "--resume").stderr


def test_other_work_is_never_mixed_in(rollsweep):
    kill_midway(rollsweep)
    journal = rollsweep.folder / "a.h5.journal"
    work = journal.read_bytes()
    command = ["run", "a.yaml", "-o", "a.h5"]
    assert "different experiment" in rollsweep.refusal(*command, "--set", "speed=2")
    assert "different experiment" in rollsweep.refusal(*command, "--shard", "0/2")
    assert journal.read_bytes() == work
    journal.write_bytes(work.replace(b"rollsweep_version ", b"rollsweep_version9", 1))
    assert "or version" in rollsweep.refusal(*command)
    assert "resuming" not in rollsweep(*command, "--force", "--set", "duration=0.1").stderr


def test_a_new_title_keeps_the_work(rollsweep):
    kill_midway(rollsweep)
    assert "resuming" in rollsweep("run", "a.yaml", "-o", "a.h5", "--set", "title=New").stderr


def test_a_second_run_on_one_output_is_refused(rollsweep, unbroken):
    first = start_and_wait_for_work(rollsweep)
    first.send_signal(signal.SIGSTOP)
    try:
        assert "already writing" in rollsweep.refusal("run", "a.yaml", "-o", "a.h5", "--force")
    finally:
        first.send_signal(signal.SIGCONT)
        first.communicate()
    assert (rollsweep.folder / "a.h5").read_bytes() == unbroken


def run_shards(rollsweep, text, count):
    rollsweep.write("a.yaml", text)
    for index in range(count):
        rollsweep("run", "a.yaml", "--shard", f"{index}/{count}")
    return [f"results/a.{index}-of-{count}.h5" for index in range(count)]


def test_merged_shards_are_the_file_of_one_run(rollsweep, unbroken):
    shards = run_shards(rollsweep, MIXED, 5)
    rollsweep("merge", *reversed(shards), "-o", "a.h5")
    assert (rollsweep.folder / "a.h5").read_bytes() == unbroken

    shard, whole = (xr.load_dataset(rollsweep.folder / name) for name in (shards[1], "a.h5"))
    picked = whole.distance.sel({axis: shard[axis].variable for axis in whole.distance.dims})
    assert picked.values.tolist() == shard.distance.values.tolist()


def test_merge_names_what_is_wrong(rollsweep):
    shards = run_shards(rollsweep, "parameters: {speed: [1, 2, 3, 4, 5], duration: 0.1}", 5)
    rollsweep("run", "a.yaml", "--shard", "1/5", "--set", "mass=2", "-o", "other.h5")
    rollsweep("run", "a.yaml", "--shard", "1/2", "-o", "half.h5")
    with h5py.File(
        rollsweep.write("old.h5", (rollsweep.folder / shards[1]).read_bytes()), "r+"
    ) as file:
        file.attrs["ode_version"] = "0.1"

    def refusal(*paths):
        return rollsweep.refusal("merge", *paths, "-o", "a.h5")

    assert "missing shards 0,2-3 of 5" in refusal(shards[1], shards[4])
    assert "repeated shard 2/5" in refusal(*shards, shards[2])
    for foreign in ("other.h5", "half.h5", "old.h5"):
        assert refusal(shards[0], foreign, *shards[2:]).startswith(f"{foreign}: foreign shard")
    assert not list(rollsweep.folder.glob("a.h5*"))
    assert "one shard" in rollsweep.refusal("plot", shards[0])


def test_shards_of_an_earlier_build_merge_under_its_name(rollsweep):
    shards = run_shards(rollsweep, SMALL, 2)
    for shard in shards:
        with h5py.File(rollsweep.folder / shard, "r+") as file:
            file.attrs["ode_version"] = "0.1"
    rollsweep("merge", *shards, "-o", "a.h5")
    assert xr.load_dataset(rollsweep.folder / "a.h5").ode_version == "0.1"


@pytest.mark.parametrize("shard", ["2/2", "-1/2", "1", "0/0", "a/b", "0/3"])
def test_a_bad_shard_is_refused(rollsweep, shard):
    rollsweep.write("a.yaml", SMALL)
    assert rollsweep.refusal("run", "a.yaml", f"--shard={shard}").startswith("--shard: ")
