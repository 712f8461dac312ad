"""Looking at a sweep that is under way, or was interrupted."""

import csv
import json
import os
import time

import pytest
from conftest import findings_of

TEXT = """scene: custom
parameters: {radius: 0.1, crr: 0.01, speed: [1, 2, 3, 9000], duration: 2e5 s, timestep: 1 ms}
obstacles: [{kind: plane}, {kind: profile, file: far.csv}]
start: [0, 0]
regions: [{name: gate, size: [1, 1, 1], position: [20, 0]}]
record: {every: 10 s}
figures:
  - {name: distance, x: speed, y: stop_distance}
  - {name: count, x: speed, y: gate_count}
  - {name: path, kind: trajectory, color: speed}
"""


@pytest.fixture
def running(rollsweep):
    """Three worlds are finished, and the last takes minutes."""
    rollsweep.write("a.yaml", TEXT)
    far = rollsweep.write("far.csv", "-30,0\n-25,0\n-20,0\n-19.9,1\n-15,1\n-10,1\n")
    child = rollsweep.start("run", "a.yaml", "-o", "a.h5", "-j", 1, "-q")
    try:
        for _ in range(600):
            look = rollsweep.start("export", "a.h5").communicate()
            if len(look[0].splitlines()) == 4:
                break
            time.sleep(0.1)
        far.unlink()
        yield child
    finally:
        child.kill()
        child.communicate()


@pytest.mark.parametrize("is_killed", [False, True])
def test_show_and_export_say_how_much_is_there(rollsweep, running, is_killed):
    if is_killed:
        running.kill()
        running.wait()
    journal, scratch = rollsweep.folder / "a.h5.journal", rollsweep.folder / "scratch"
    scratch.mkdir()
    before, own = journal.read_bytes(), {"env": {**os.environ, "TMPDIR": str(scratch)}}
    assert "3 of 4 worlds" in rollsweep("show", "a.h5", **own).stdout
    shown = json.loads(rollsweep("show", journal, "--json", **own).stdout)
    assert (shown["unfinished"], shown["status"]["stopped"], shown["worlds"]) == (1, 3, 3)
    done = rollsweep("export", "a.h5", **own)
    distances = [float(row["stop_distance"]) for row in csv.DictReader(done.stdout.splitlines())]
    assert distances == pytest.approx([v * v * 0.7 / 0.0981 for v in (1, 2, 3)], rel=1e-3)
    assert "3 of 4" in done.stderr
    assert "not finished" in rollsweep.refusal("verify", "a.h5")
    assert "would replace" in rollsweep("export", "a.h5", "-o", journal, "--force", code=2).stderr
    assert journal.read_bytes() == before and not os.listdir(scratch)
    assert (running.poll() is None) != is_killed


@pytest.mark.unsanitized
def test_plot_draws_what_is_there(rollsweep, running):
    done = rollsweep("plot", "a.h5", "--format", "svg")
    assert done.stdout.split() == [
        f"a-figures/{name}.svg" for name in ("distance", "count", "path")
    ]
    assert "3 of 4 worlds" in (rollsweep.folder / "a-figures/count.svg").read_text()


@pytest.mark.parametrize("length", [0, 10, 1500, 3000])
def test_a_journal_without_its_cover_is_refused(rollsweep, running, length):
    rollsweep.write("b.h5.journal", (rollsweep.folder / "a.h5.journal").read_bytes()[:length])
    assert "cannot be shown" in rollsweep.refusal("show", "b.h5")


def test_the_findings_so_far_count_the_finished_worlds(rollsweep, running):
    """The smooth curve swings past the sharp step in the profile."""
    assert findings_of(rollsweep.folder / "a.h5")["input_in_doubt"]["worlds"] == 3
