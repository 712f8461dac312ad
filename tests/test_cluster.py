"""submit.sh against a mock sbatch, and a file system that has no locks."""

import json
import os
import subprocess
import sys

import pytest
from conftest import PROGRAM, ROOT

TEXT = "parameters: {speed: [1, 2, 3, 4], duration: 0.1}\n"
FIGURE = "figures: [{name: far, x: speed, y: distance}]\n"


@pytest.fixture
def submit(rollsweep):
    """Gives the finished script, with the jobs that it submitted and the calls that they made."""
    folder = rollsweep.folder
    scripts = {
        "sbatch": f'exec "{sys.executable}" "{ROOT}/tests/slurm/mock_sbatch.py" "$@"',
        "logged": f'echo "$*" >>calls.txt; exec "{PROGRAM}" "$@"',
    }
    for name, script in scripts.items():
        rollsweep.write(name, f"#!/bin/sh\n{script}\n").chmod(0o755)
    rollsweep.write("big.yaml", TEXT)
    environment = {"PATH": f"{folder}:{os.environ['PATH']}", "ROLLSWEEP": "logged"}

    def run(*options, code=0, **variables):
        jobs, calls = rollsweep.write("jobs.jsonl", ""), rollsweep.write("calls.txt", "")
        done = subprocess.run(
            [ROOT / "experiments/cluster/submit.sh", "big.yaml", "2", *options],
            cwd=folder,
            env={**os.environ, **environment, **variables},
            capture_output=True,
            text=True,
        )
        assert done.returncode == code, done.stderr
        done.jobs = [json.loads(line) for line in jobs.read_text().splitlines()]
        done.calls = calls.read_text().splitlines()
        return done

    return run


def equals_one_run(rollsweep):
    rollsweep("run", "big.yaml", "-o", "whole.h5", "--force")
    whole, merged = rollsweep.folder / "whole.h5", rollsweep.folder / "results/big.h5"
    return whole.read_bytes() == merged.read_bytes()


def test_a_second_submission_runs_only_what_is_missing(rollsweep, submit):
    assert "missing shard 1" in submit("--array=0-0").jobs[1]["failures"][0]
    finished = rollsweep.folder / "results/big.0-of-2.h5"
    before = finished.stat().st_mtime_ns
    rollsweep.write("results/big.v2.0-of-2.h5", "of another experiment")
    assert [job["failures"] for job in submit().jobs] == [[], []]
    assert finished.stat().st_mtime_ns == before and equals_one_run(rollsweep)
    again = submit()
    assert again.jobs == [] and "nothing to submit" in again.stdout


@pytest.mark.parametrize("is_merged", [False, True])
def test_results_of_a_changed_experiment_are_refused_and_kept(rollsweep, submit, is_merged):
    submit()
    if not is_merged:
        (rollsweep.folder / "results/big.h5").unlink()
    before = {path: path.read_bytes() for path in rollsweep.folder.glob("results/*")}
    rollsweep.write("big.yaml", TEXT.replace("0.1", "0.2"))
    refused = submit(code=2)
    assert refused.jobs == [] and "before a change" in refused.stderr
    assert {path: path.read_bytes() for path in rollsweep.folder.glob("results/*")} == before


@pytest.mark.parametrize("is_merged", [False, True])
def test_new_figures_and_statistics_reach_the_merged_file(rollsweep, submit, is_merged):
    rollsweep.write("big.yaml", TEXT + "record: {every: 0.02}\n")
    submit()
    if not is_merged:
        (rollsweep.folder / "results/big.h5").unlink()
    statistics = "statistics: {power_law: {result: distance, factors: [speed]}}\n"
    rollsweep.write("big.yaml", TEXT + "record: {every: 0.02}\n" + FIGURE + statistics)
    submit()
    assert equals_one_run(rollsweep)


def test_reuse_refuses_another_shard_another_build_and_another_file(rollsweep):
    rollsweep.write("a.yaml", TEXT)
    command = ("run", "a.yaml", "--keep", "-o")
    rollsweep(*command, "a.h5", "--shard", "0/2")
    assert "it is shard 0/2" in rollsweep.refusal(*command, "a.h5", "--shard", "1/2")
    assert "--force" in rollsweep.refusal(*command, "a.h5", "--force")
    assert "not a results file" in rollsweep.refusal(*command, rollsweep.write("b.h5", "mine"))
    other = rollsweep.file(TEXT)
    with pytest.importorskip("h5py").File(other, "a") as file:
        file.attrs["ode_version"] = "0.1"
    assert "that of this build" in rollsweep.refusal(*command, other)


@pytest.mark.parametrize(
    "array", [["--array=0-1%1"], ["--array", "0-1%1"], ["-a0-1%1"], ["-a", "0-1%1"]]
)
def test_the_merge_is_one_job_that_waits_for_the_array(rollsweep, submit, array):
    options = ["--comment", "two words", *array, "--dependency=afterok:77", "--time=5"]
    shards, merge = submit(*options, SBATCH_ARRAY_INX="0-1").jobs
    assert (shards["array"], shards["dependency"]) == ("0-1%1", "afterok:77")
    assert (merge["array"], merge["dependency"]) == (None, "afterok:1")
    assert (merge["comment"], merge["time"]) == ("two words", "5")
    assert equals_one_run(rollsweep)


@pytest.mark.parametrize(
    "options, threads", [([], 1), (["--exclusive"], 6), (["-c3"], 3), (["--exclusive", "-c2"], 2)]
)
def test_a_shard_uses_the_cores_that_it_was_given(submit, options, threads):
    calls = submit(*options, SLURM_CPUS_PER_TASK="9").calls
    assert [call.split()[-1] for call in calls if "--shard" in call] == [str(threads)] * 2


@pytest.mark.unsanitized  # ASan must be the first library loaded
def test_figures_are_drawn_where_files_cannot_be_locked(rollsweep):
    source = "#include <errno.h>\nint flock(int file, int how) { errno = ENOLCK; return -1; }"
    library = rollsweep.folder / "no_locks.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, rollsweep.write("a.c", source)])
    environment = {**os.environ, "LD_PRELOAD": str(library)}
    rollsweep.write("a.yaml", TEXT + FIGURE)
    rollsweep("run", "a.yaml", "-o", "a.h5", env=environment)
    assert rollsweep("plot", "a.h5", "--format", "png", env=environment).stderr == ""
    rollsweep("report", "a.h5", env=environment)
    assert (rollsweep.folder / "a-figures/far.png").exists()
    assert "<img" in (rollsweep.folder / "a.html").read_text()
