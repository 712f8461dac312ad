"""Solving for outcomes: for a number, for where a truth changes, and for its chance."""

import re

import numpy as np
import pytest
import xarray as xr
from conftest import findings_of
from scipy.stats import binom, norm

SOLVED, OUT_OF_BOUNDS = 0, 1
UNIQUE, NO_EFFECT, SEPARATE = 0, 1, 3
MEAN, SD, CRR = 1.0, 0.08, 0.2
DRAWS = 128


def distance(speed, crr=CRR):
    return 0.7 * speed**2 / (crr * 9.81)


def shaky(
    until, outcome="stop_distance > mark", more="", crr=CRR, bounds="[10 cm, 80 cm]", step="1 ms"
):
    return f"""
sample: {{count: {DRAWS}, over: [speed]}}
variables: {{mark: 1 m, {more}}}
parameters: {{crr: {crr}, timestep: {step},
  speed: {{distribution: normal, mean: {MEAN}, sd: {SD}}}}}
outcomes: {{passes: {outcome}}}
solve: {{for: {{mark: {bounds}}}, until: {{passes: {until}}}}}
"""


def test_the_mark_that_a_normal_launch_speed_passes(rollsweep):
    text = shaky("chance", more="chance: [5 %, 50 %, 95 %]")
    data = xr.load_dataset(rollsweep.file(text))
    assert data.mark.dims == ("chance",) and "draw" not in data.variables
    assert (data.solve_status == SOLVED).all() and (data.solve_not_unique == UNIQUE).all()
    exact = distance(norm.isf(data.chance, MEAN, SD))
    assert (data.mark_low < exact).all() and (exact < data.mark_high).all()

    # Sobol's draws have one in each 128th, so a count is within one of what is expected.
    def count_passing(mark):
        return DRAWS * norm.sf(np.sqrt(mark / distance(1)), MEAN, SD)

    assert abs(count_passing(data.mark) - DRAWS * data.chance.values).max() < 1.5
    fewest, most = binom.interval(0.95, DRAWS, data.chance)
    assert abs(count_passing(data.mark_low) - (most + 1)).max() < 2.5
    assert abs(count_passing(data.mark_high) - (fewest - 1)).max() < 2.5


def test_threads_shards_and_verify_agree(rollsweep):
    text = shaky("50 %", crr=[0.2, 0.3], step="10 ms") + "record: {every: 0.1}\n"
    whole = rollsweep.file(text, "--threads", "1")
    assert whole.read_bytes() == rollsweep.file(text, "--threads", "5").read_bytes()
    shards = [rollsweep.file(text, "--shard", f"{i}/2") for i in range(2)]
    rollsweep("merge", *shards, "-o", "merged.h5")
    assert whole.read_bytes() == (rollsweep.folder / "merged.h5").read_bytes()
    rollsweep("verify", whole)


def test_answers_are_reused_only_with_the_same_draws(rollsweep):
    earlier = rollsweep.file(shaky("50 %", step="10 ms").replace(str(DRAWS), "16"))
    rollsweep("run", "sweep1.yaml", "-o", "same.h5", "--reuse", earlier)
    more = ("--set", "sample.count=32")
    assert "repeats" in rollsweep.refusal("run", "sweep1.yaml", "--reuse", earlier, *more)


def test_a_window_has_two_answers_in_the_units_of_the_bounds(rollsweep):
    text = shaky("50 %", "abs(stop_distance - mark) < 20 cm").replace(", over: [speed]", "")
    path = rollsweep.file(text)
    data = xr.load_dataset(path)
    assert data.solve_not_unique == SEPARATE
    assert data.mark_low < distance(MEAN) - 0.2 < data.mark_high
    assert data.mark_other_low < distance(MEAN) + 0.2 < data.mark_other_high
    said = re.findall(r"mark = (\S+) cm \(95 %: (\S+) to (\S+) cm", rollsweep("show", path).stdout)
    stored = [[data[f"mark{n}{end}"] for end in ("", "_low", "_high")] for n in ("", "_other")]
    assert np.array(said, float) == pytest.approx(100 * np.array(stored), abs=0.05)


def test_a_chance_that_is_never_reached(rollsweep):
    data = xr.load_dataset(
        rollsweep.file(shaky("90 %", "abs(stop_distance - mark) < 3 cm", step="10 ms"))
    )
    assert data.solve_status == OUT_OF_BOUNDS and np.isnan(data.mark) and np.isnan(data.mark_low)
    assert "solve_out_of_bounds" in findings_of(data)


def test_a_bound_within_the_interval_is_said(rollsweep):
    data = xr.load_dataset(rollsweep.file(shaky("50 %", bounds="[10 cm, 36.2 cm]")))
    assert data.mark_high == 0.362 and "solve_chance_unsure" in findings_of(data)


@pytest.mark.parametrize(
    "given, seeds", [("7", range(7, 47)), ("{from: 1, to: 59, step: 2}", range(1, 60, 2))]
)
def test_grains_take_their_chance_from_seeds(rollsweep, given, seeds):
    """The outcome is a formula of the seed, so its median shows which seeds were taken."""
    text = f"""
scene: heap
variables: {{cut: 1}}
parameters: {{count: 20, seed: {given}, duration: 1 ms}}
outcomes: {{is_low: sin(seed * 137 deg) < cut}}
solve: {{for: {{cut: [-1, 1]}}, until: {{is_low: 50 %}}}}
"""
    data = xr.load_dataset(rollsweep.file(text))
    assert data.cut.dims == () and data.solve_not_unique == UNIQUE
    values, half = np.sort(np.sin(np.radians(137 * np.array(seeds)))), len(seeds) // 2
    assert values[half - 2] < data.cut < values[half + 1]
    fewest, most = map(int, binom.interval(0.95, len(seeds), 0.5))
    assert -1 < data.cut_low <= values[fewest - 1] and values[most] < data.cut_high < 1


@pytest.mark.parametrize("truth", ["true", "false", "1", "0"])
def test_a_truth_without_chance_is_a_boundary(rollsweep, truth):
    extra = "outcomes: {far: stop_distance > 50 cm}\n"
    extra += f"solve: {{for: {{speed: [0.5, 2]}}, until: {{far: {truth}}}}}"
    data = rollsweep.sweep(extra=extra, crr=CRR)
    assert distance(data.speed) == pytest.approx(0.5, rel=2e-3)
    assert data.far == (truth in ("true", "1"))


@pytest.mark.parametrize("goals", ["[10 cm, 40 cm]", "[0.1, 0.4]"])
def test_a_number_with_a_variable_as_its_target(rollsweep, goals):
    extra = f"variables: {{goal: {goals}}}\noutcomes: {{short_by: 1 m - stop_distance}}\n"
    extra += "solve: {for: {speed: [0.5, 2]}, until: {short_by: goal}}"
    data = rollsweep.sweep(extra=extra, crr=CRR)
    assert distance(data.speed.values) == pytest.approx([0.9, 0.6], rel=2e-3)
    assert data.goal.attrs["units"] == "m"


@pytest.mark.parametrize(
    "text, words",
    [
        (shaky("1 %"), "from 368 to"),  # 0.99^368 is the first that is below 0.025
        (shaky("120 %"), "must be from"),
        (shaky("5 %") + "statistics: {summary: [passes]}", "leave out 'summary'"),
        (shaky("p", more="p: [0.2, 0.5]").replace(", over: [speed]", ""), "cannot be drawn"),
        (
            "outcomes: {far: distance > 1 m}\nsolve: {for: {speed: [1, 2]}, until: {far: 5 %}}",
            "left to chance",
        ),
    ],
)
def test_refusals(rollsweep, text, words):
    assert words in rollsweep.refusal("check", rollsweep.write("bad.yaml", text))
