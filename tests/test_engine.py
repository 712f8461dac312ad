"""`run --engine liggghts`. A ball is held to its closed form, and a mock plays the aborts."""

import json
import os
import shutil
import signal
import time

import numpy as np
import pytest
import xarray as xr
from conftest import findings_of

ENGINE = "--engine", "liggghts"
BALLS = """scene: custom
parameters: {radius: 2 cm, crr: [0.1, 0.2, 0.4], speed: 0.5}
obstacles: [{kind: plane}]
start: [0, 0]
outcomes: {twice: 2 * stop_distance}
"""
DISTANCES = 1.4 * 0.5**2 / (2 * np.array([0.1, 0.2, 0.4]) * 9.81)
MOCK = """#!/bin/sh
case "$*" in */dev/null) echo "LIGGGHTS (Version mock 1, compiled today)"; exit;; esac
echo $$ >> "$CALLS"
if [ "$(wc -l < "$CALLS")" -eq 2 ]; then
    : > record.txt
    {second}
fi
exec {real} "$@"
"""


@pytest.fixture(autouse=True)
def mpi_allows_the_tests(monkeypatch):
    for name in "ALLOW_RUN_AS_ROOT", "ALLOW_RUN_AS_ROOT_CONFIRM":
        monkeypatch.setenv(f"OMPI_{name}", "1")
    for name in "rmaps_base_oversubscribe", "mpi_yield_when_idle":
        monkeypatch.setenv(f"OMPI_MCA_{name}", "1")


def mock(rollsweep, monkeypatch, second):
    """LIGGGHTS, but for what it does in the second world."""
    (rollsweep.folder / "bin").mkdir()
    text = MOCK.format(second=second, real=shutil.which("liggghts"))
    rollsweep.write("bin/liggghts", text).chmod(0o755)
    monkeypatch.setenv("PATH", f"{rollsweep.folder / 'bin'}:{os.environ['PATH']}")
    monkeypatch.setenv("CALLS", str(rollsweep.write("calls", "")))
    rollsweep.write("a.yaml", BALLS)


def wait_until(condition, seconds=60):
    end = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.05)


def is_running(process):
    try:
        with open(f"/proc/{process}/stat") as status:
            return status.read().split()[2] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("ranks", [1, 2])
def test_balls_stop_where_the_closed_form_says(rollsweep, ranks):
    rollsweep.write("a.yaml", BALLS)
    name = "it's $(a) b;c.h5"
    rollsweep("run", "a.yaml", "-o", name, *ENGINE, "--ranks", ranks, "-j", 1)
    assert {each.name for each in rollsweep.folder.iterdir()} == {"a.yaml", name}
    results = xr.load_dataset(rollsweep.folder / name)
    assert results.engine == "liggghts" and "3." in results.engine_version
    assert results.twice.values == pytest.approx(2 * DISTANCES, rel=0.02)
    assert not {"steps", "deceleration", "why_moving"} & set(results)
    assert "engine liggghts" in rollsweep("show", name).stdout
    for _ in range(2):
        rollsweep("export", name, "-o", "a.csv")
    for command in "verify", "replay":
        assert "LIGGGHTS ran" in rollsweep.refusal(command, name)
    for option in ["-o", name, "--keep"], ["-o", "b.h5", "--reuse", name]:
        assert "its engine is 'liggghts'" in rollsweep.refusal("run", "a.yaml", *option)


def test_an_abort_is_marked_and_survives_a_merge(rollsweep, monkeypatch):
    mock(rollsweep, monkeypatch, "echo 'ERROR: too many %s neighbours'; exit 1")
    for shard in 0, 1:
        rollsweep("run", "a.yaml", "-o", f"{shard}.h5", "--shard", f"{shard}/2", *ENGINE, "-j", 1)
    rollsweep("merge", "0.h5", "1.h5", "-o", "all.h5")
    results = xr.load_dataset(rollsweep.folder / "all.h5")
    (aborted,) = map(int, json.loads(results.engine_messages))
    assert results.status[aborted] == 3 and np.isnan(results.twice[aborted])
    assert np.delete(results.stop_distance.values / DISTANCES, aborted) == pytest.approx(1, 0.02)
    assert set(findings_of(results)) == {"engine_aborted"}
    assert "ERROR: too many %s neighbours" in findings_of(results)["engine_aborted"]["message"]
    rollsweep("run", "a.yaml", "-o", "ode.h5", "--shard", "1/2", "-j", 1)
    assert "foreign shard" in rollsweep.refusal("merge", "0.h5", "ode.h5", "-o", "mixed.h5")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_sweep_that_is_ended_takes_its_child_along_and_resumes(rollsweep, monkeypatch, how):
    mock(rollsweep, monkeypatch, "exec sleep 100")
    words = "run", "a.yaml", "-o", "a.h5", "-j", 1
    calls, decks = rollsweep.folder / "calls", rollsweep.folder / "a.h5.rollsweep.decks"
    process = rollsweep.start(*words, *ENGINE)
    wait_until(lambda: len(calls.read_text().split()) == 2)
    process.send_signal(how)
    process.communicate()
    wait_until(lambda: not is_running(calls.read_text().split()[1]), 10)
    assert how == signal.SIGKILL or not decks.exists()
    assert "1 of 3" in rollsweep("show", "a.h5").stdout
    assert "partial work" in rollsweep.refusal(*words)
    assert "1 of 3 worlds are already done" in rollsweep(*words, *ENGINE).stderr
    assert len(calls.read_text().split()) == 4 and not decks.exists()
    results = xr.load_dataset(rollsweep.folder / "a.h5")
    assert results.stop_distance.values == pytest.approx(DISTANCES, rel=0.02)


@pytest.mark.parametrize(
    "text, options, words",
    [
        (BALLS, ["--set", "model=[clamped, viscous]"], "no counterpart of model viscous"),
        (BALLS.replace("stop_distance", "deceleration"), [], "twice needs deceleration"),
        (BALLS + "record: {every: 0.1}", [], "no trajectory"),
        (BALLS + "figures: [{name: a, x: crr, y: steps}]", [], "steps"),
        (BALLS, ["--ranks", 0], "--ranks"),
    ],
)
def test_what_liggghts_cannot_do_is_refused_first(rollsweep, text, options, words):
    rollsweep.write("a.yaml", text)
    assert words in rollsweep.refusal("run", "a.yaml", *ENGINE, *options, env={"PATH": ""})


def test_a_fit_reads_the_sweep_and_runs_nothing_in_ode(rollsweep):
    sweep = rollsweep.file(BALLS, "--set", "crr=[0.16, 0.18, 0.2, 0.22, 0.24]", *ENGINE)
    rollsweep.write("m.csv", f"stop_distance,stop_distance_error\n{DISTANCES[1]},0.002\n")
    words = rollsweep("fit", sweep, "m.csv", "--no-plot").stdout.split()
    assert float(words[words.index("=") + 1]) == pytest.approx(0.2, rel=0.02)
    assert "LIGGGHTS ran" in rollsweep.refusal("fit", sweep, "m.csv", "-o", "fitted.h5")


def test_ranks_need_liggghts(rollsweep):
    rollsweep.write("a.yaml", BALLS)
    assert "needs --engine" in rollsweep.refusal("run", "a.yaml", "--ranks", 2)


def test_a_missing_program_is_named(rollsweep, monkeypatch):
    mock(rollsweep, monkeypatch, "exit")
    for path, name in ("none", "liggghts"), ("bin", "mpirun"):
        line = rollsweep.refusal("run", "a.yaml", *ENGINE, "--ranks", 2, code=1, env={"PATH": path})
        assert f"{name}: no such program" in line


def test_the_grains_at_the_end_are_recorded(rollsweep):
    text = "scene: heap\nparameters: {count: 20, duration: 0.3}\nrecord: {grains: true}"
    path = rollsweep.file(text, *ENGINE)
    grains = xr.load_dataset(path, group="grains")
    assert grains.z.size == 20 and (grains.z > 0.9 * grains.grain_radius).all()
    assert float((grains.z / grains.grain_radius).min()) == pytest.approx(1, abs=0.05)


@pytest.mark.long
@pytest.mark.parametrize("ranks", [1, 2])
def test_heaps_survive_a_kill_and_agree_with_ours(rollsweep, ranks):
    text = "scene: heap\nparameters: {count: 300, crr: 0.2, seed: [1, 2, 3, 4]}"
    rollsweep.write("a.yaml", text)
    words = "run", "a.yaml", "-o", "a.h5", *ENGINE, "--ranks", ranks, "-j", 1
    process = rollsweep.start(*words)
    decks, seen = rollsweep.folder / "a.h5.rollsweep.decks", set()
    wait_until(lambda: seen.update(decks.glob("*")) or len(seen) > 1, 600)
    process.kill()
    process.communicate()
    assert "1 of 4 worlds are already done" in rollsweep(*words).stderr
    theirs = float(xr.load_dataset(rollsweep.folder / "a.h5").centre_height.mean(skipna=False))
    ours = float(xr.load_dataset(rollsweep.file(text, "-j", 1)).centre_height.mean())
    print(f"{theirs} m in LIGGGHTS, and {ours} m here")
    assert theirs == pytest.approx(ours, rel=0.07)
