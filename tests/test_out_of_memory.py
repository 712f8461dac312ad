"""A limit on memory may end a command, but costs no finished work and blames no file."""

import resource
import subprocess

import pytest
from conftest import PROGRAM

pytestmark = pytest.mark.unsanitized  # a sanitizer reserves terabytes

MEGABYTE = 1 << 20
SWEEP = "parameters: {crr: [0.1, 0.2], duration: 0.05}\nrecord: {every: 0.01}\n"
HEAP = "scene: heap\nparameters: {count: [10, 20000], duration: 0.002}\n"


def limited(folder, size, *arguments):
    return subprocess.run(
        [PROGRAM, *arguments],
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=120,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (size, size)),
    )


@pytest.fixture(scope="module")
def least():
    """In which the program starts. Below it, the loader refuses."""
    low, high = 0, 2048 * MEGABYTE
    while high - low > MEGABYTE // 8:
        middle = (low + high) // 2
        low, high = (middle, high) if limited(".", middle, "help").returncode else (low, middle)
    return high


def failures_until_it_works(shell, sizes, *arguments):
    """What each attempt said, the last included."""
    said = []
    for size in sizes:
        done = limited(shell.folder, size, *arguments)
        said.append(done.stderr)
        if done.returncode == 0:
            return said
    pytest.fail("it never works")


def sizes_from(least, step):
    return range(least, least + 1024 * MEGABYTE, int(step * MEGABYTE))


def test_a_sound_file_is_not_called_damaged(rollsweep, least):
    path = rollsweep.file(SWEEP)
    *failures, _ = failures_until_it_works(rollsweep, sizes_from(least, 0.1), "export", path)
    assert failures and all("out of memory" in each for each in failures)


def test_a_sweep_gives_the_same_bytes_however_often_it_runs_out(rollsweep, least):
    path = rollsweep.file(SWEEP)
    command = ["run", "sweep1.yaml", "-o", "a.h5", "--threads", "2"]
    assert len(failures_until_it_works(rollsweep, sizes_from(least, 0.5), *command)) > 1
    assert (rollsweep.folder / "a.h5").read_bytes() == path.read_bytes()


def test_a_large_world_runs_out_and_the_sweep_goes_on_later(rollsweep, least):
    rollsweep.write("a.yaml", HEAP)
    command = ["run", "a.yaml", "-o", "a.h5", "--threads", "1"]
    said = "".join(failures_until_it_works(rollsweep, sizes_from(least, 6), *command))
    assert "out of memory" in said and "resuming: 1 of 2" in said
    assert rollsweep("verify", "a.h5").stdout.startswith("bit-identical")
