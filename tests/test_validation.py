"""The quick cases of `make validate`, against the published figures in data/lab."""

import json
import subprocess

import numpy as np
import pytest
import validation
from conftest import PROGRAM, ROOT

pytestmark = pytest.mark.unsanitized
CASES = ROOT / "experiments/validation"


def compared(rollsweep, name):
    rollsweep("run", CASES / f"{name}.yaml", "-o", "case.h5", "-q")
    return json.loads(rollsweep("compare", "case.h5", "--json").stdout)


def misses(comparison):
    return [point["at"] for point in comparison["points"] if not point["is_within"]]


def test_snooker_misses_only_the_shot_that_its_authors_miss(rollsweep):
    found = compared(rollsweep, "snooker")
    assert [len(each["points"]) for each in found] == [5] * 6
    assert [each["within"]["limit"] for each in found[::2]] == [0.1, 0.1, 2]
    assert {at for each in found for at in misses(each)} == {33.83}


def test_the_bounce_misses_only_the_dip(rollsweep):
    (found,) = compared(rollsweep, "bounce")
    assert misses(found) == [20] and found["within"] == {"limit": 0.02, "is_share": True}
    assert found["points"][0]["simulated"] == pytest.approx(5 / 7, rel=1e-3)


def test_the_cup_follows_penner(rollsweep):
    for each in compared(rollsweep, "cup"):
        curve = [1.63 * (1 - (point["at"] / 0.054) ** 2) for point in each["points"]]
        assert [point["simulated"] for point in each["points"]] == pytest.approx(curve, abs=0.15)
        assert each["points"][-1]["at"] == pytest.approx(0.75 * 0.054)


@pytest.mark.parametrize("path", sorted(CASES.glob("*.yaml")), ids=lambda path: path.stem)
def test_each_case_is_on_the_page_as_it_describes_itself(rollsweep, path):
    assert rollsweep("check", path).stderr == ""
    page = (ROOT / "docs/validation.md").read_text()
    comment = [line[2:] for line in path.read_text().splitlines() if line.startswith("# ")]
    assert comment and [line for line in comment if line not in page] == []


def test_a_chosen_case_is_written_anew_and_the_others_are_kept(rollsweep):
    before = (ROOT / "docs/validation.md").read_text()
    stale = before.replace("| 20° | 0.714 |", "| 20° | stale |")
    page = rollsweep.write("validation.md", stale)
    kept = rollsweep.folder / "figures/validation/drum/layers.png"
    kept.parent.mkdir(parents=True)
    kept.touch()
    rollsweep("run", CASES / "bounce.yaml", "-o", "bounce.h5", "-q")
    validation.update(PROGRAM, page, [rollsweep.folder / "bounce.h5"])
    assert stale != before and page.read_text() == before
    assert kept.exists() and (kept.parent.parent / "bounce/kept.png").exists()


@pytest.mark.long
def test_elastic_grains_of_the_same_shape_press_as_the_corn_does(rollsweep):
    """So the miss on the page is due to rigid contacts, and not to the shape or the friction."""
    text = (CASES / "corn.yaml").read_text()
    clump = next(line for line in text.splitlines() if "clump:" in line)
    rollsweep.write(
        "corn.yaml",
        f"""scene: custom
parameters: {{count: 800, density: 1280, size_spread: 0, friction: 0.34, restitution: 0.59, crr: 0,
             duration: 0.6}}
obstacles:
  - {{kind: plane}}
  - {{kind: revolved, points: [[45 mm, 0], [45 mm, 0.13]]}}
  - {{kind: plane, normal: [0, 0, -1], position: [0, 0, 0.13], velocity: [0, 0, -0.2]}}
grains:
{clump}
    fill: {{radius: 45 mm, height: 0.13}}
""",
    )
    rollsweep("deck", "corn.yaml", "-o", "dem", "--modulus", 1e8)
    start = (rollsweep.folder / "dem/in.liggghts").read_text().split("# ---- Obstacle 1")[0]
    rollsweep.write("dem/in.liggghts", start + (ROOT / "tests/bench/liggghts_corn.in").read_text())
    command = ["liggghts", "-in", "in.liggghts"]
    subprocess.run(command, cwd=rollsweep.folder / "dem", check=True, capture_output=True)
    wall, floor, platen, height = np.loadtxt(rollsweep.folder / "dem/pressed.txt")
    weight = 800 * 1280 * 4 / 3 * np.pi * 0.004374**3 * 9.81
    assert platen > 20 * weight and floor / (platen + weight) == pytest.approx(0.65, abs=0.1)
    assert 0.30 < wall / (2 * height) * 0.045 / ((floor + platen) / 2) < 0.43
