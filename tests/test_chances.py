"""Outcomes, a sample crossed with a grid, and their summary."""

import io
import json
from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from conftest import ROOT, findings_of

DECELERATION = 9.80665 * 0.05 / 1.4
PASSING = """
sample: {count: 256, over: [speed]}
variables: {mark: [90 cm, 140 cm, 200 cm]}
parameters: {gravity: 9.80665, crr: 0.05, speed: {distribution: normal, mean: 1, sd: 0.1}}
outcomes: {passes: stop_distance > mark, beyond: distance - mark}
"""
# The slowest two stop in time.
ROLLS = "parameters: {crr: 0.05, duration: 2 s, speed: [0.3, 0.6, 0.9, 1e200]}\n"


def summary_of(path):
    return xr.load_dataset(path, group="statistics")


def table_of(rollsweep, *arguments):
    text = rollsweep("export", *arguments).stdout
    return pd.read_csv(io.StringIO(text), float_precision="round_trip")


@pytest.mark.parametrize("method", ["sobol", "latin", "random"])
def test_the_chance_of_passing_a_mark_is_the_closed_form(rollsweep, method):
    found = summary_of(rollsweep.file(PASSING, "--set", f"sample.method={method}"))
    speeds = np.sqrt(2 * DECELERATION * found.mark.values)
    truth = np.array([1 - NormalDist(1, 0.1).cdf(speed) for speed in speeds])
    assert ((found.passes_low <= truth) & (truth <= found.passes_high)).all()
    assert method == "random" or abs(found.passes_mean - truth).max() <= 1 / 256
    beyond = 1.01 / (2 * DECELERATION) - found.mark
    error = 0.1 / DECELERATION / np.sqrt(256)  # of random draws
    assert abs(found.beyond_mean - beyond).max() < (3 if method == "random" else 1 / 3) * error
    assert (found.passes_n == 256).all() and found.beyond_mean.units == "m"


def test_every_point_has_the_draws_of_the_plain_sample(rollsweep):
    crossed = xr.load_dataset(rollsweep.file(PASSING))
    plain = xr.load_dataset(rollsweep.file(PASSING, "--set", "sample={count: 256}", "--set=mark=1"))
    assert crossed.passes.dims == ("mark", "draw") and crossed.speed.dims == ("draw",)
    assert (crossed.stop_distance.values == plain.stop_distance.values).all()


def test_the_summary_is_numpys(rollsweep):
    path = rollsweep.file(PASSING)
    values, found = xr.load_dataset(path).beyond, summary_of(path)
    np.testing.assert_allclose(found.beyond_sd, values.std("draw", ddof=1))
    for part in (5, 50, 95):
        np.testing.assert_allclose(found[f"beyond_p{part}"], values.quantile(part / 100, "draw"))
    table = table_of(rollsweep, path, "--summary")
    assert len(table.columns) == 1 + 2 * 8
    for name in table:
        np.testing.assert_allclose(table[name], found[name], rtol=1e-14)
    shown = json.loads(rollsweep("show", path, "--json").stdout)["statistics"]["summary"]
    assert shown["passes_low"] == found.passes_low.values.tolist()


def test_threads_shards_and_reuse_give_the_same_bytes(rollsweep):
    whole = rollsweep.file(PASSING, "-j", "1").read_bytes()
    assert rollsweep.file(PASSING, "-j", "3").read_bytes() == whole
    shards = [rollsweep.file(PASSING, "--shard", f"{k}/2") for k in range(2)]
    rollsweep("merge", *shards, "-o", "merged.h5")
    assert (rollsweep.folder / "merged.h5").read_bytes() == whole
    fewer = rollsweep.file(PASSING.replace("256", "100").replace("passes: stop_", "other: "))
    rollsweep.write("more.yaml", PASSING)
    assert "reusing 300 of 768" in rollsweep("run", "more.yaml", "--reuse", fewer).stderr
    assert (rollsweep.folder / "results/more.h5").read_bytes() == whole
    rollsweep("verify", "merged.h5", "--sample", "9")


def test_convergence_compares_draw_by_draw(rollsweep):
    """The draws differ by 20 %, which must not hide that a step errs by speed * step / 2."""
    text = PASSING.replace("256", "8") + "statistics: {convergence: {tolerance: 0.1 %}}"
    found = summary_of(rollsweep.file(text, "--set=mark=1", "--set=timestep=[0.02, 0.01, 0.001]"))
    assert (found.largest_timestep == 0.001).all()


@pytest.mark.parametrize(
    "formula, expected",
    [
        ("status == stopped", [1, 1, 0]),
        ("MOVING != Status", [1, 1, 0]),
        ("stop_time > 1 s", [0, 1, np.nan]),
        ("stop_time > 1 s or status == moving", [0, 1, 1]),
        ("not (status == stopped and stop_time <= 1)", [0, 1, 1]),
        ("20 cm < distance < 1 m", [0, 1, 0]),
        ("1 m \u2265 distance", [1, 1, 0]),
        ("if(stop_time > 1 s, 2, 3)", [3, 2, np.nan]),
        ("speed > 0.5 or speed < 0.4 and speed > 1", [0, 1, 1]),
        ("later + (model == clamped)", [1, 2, 2]),
    ],
)
def test_conditions(rollsweep, formula, expected):
    text = ROLLS + f'outcomes: {{tried: "{formula}", later: speed > 0.5}}'
    np.testing.assert_equal(xr.load_dataset(rollsweep.file(text)).tried.values, [*expected, np.nan])


def test_worlds_that_lack_a_result_are_counted_and_said(rollsweep):
    text = ROLLS + "sample: {count: 4, method: listed}\nstatistics: {summary: [stop_time, steps]}"
    path = rollsweep.file(text)
    found = summary_of(path)
    assert found.stop_time_n == 2 and found.steps_n == 3
    assert findings_of(path)["summary_incomplete"]["worlds"] == 1
    assert "2 of 4" in rollsweep("show", path).stdout


@pytest.mark.parametrize("hits, low, high", [(5, 0.3588, 0.9958), (0, 0, 0.4593)])
def test_seeds_get_the_binomial_interval(rollsweep, hits, low, high):
    """From the tables of Clopper and Pearson's interval."""
    text = "scene: heap\nparameters: {count: 20, duration: 10 ms, seed: [1, 2, 3, 4, 5, 6]}\n"
    found = summary_of(rollsweep.file(text + f"outcomes: {{jammed: seed <= {hits}}}"))
    np.testing.assert_allclose([found.jammed_low, found.jammed_high], [low, high], atol=1e-4)


def test_the_table_has_the_users_units_and_finds_the_peak(rollsweep):
    text = PASSING.replace("90 cm, 140 cm, 200 cm", "40 cm, 90 cm, 140 cm, 190 cm, 240 cm")
    path = rollsweep.file(text, "--set", "outcomes.near=abs(beyond) < 25 cm")
    shown = rollsweep("show", path).stdout
    assert "mark (cm)" in shown and "beyond (cm)" in shown
    assert "most likely at mark = 140 cm" in shown and "between 90 cm and 190 cm" in shown
    page = rollsweep("report", path) and path.with_suffix(".html").read_text()
    assert page.index("most likely at mark") < page.index("What was run")
    assert "distance &gt; mark" in page and "Range of each" not in page


def test_outcomes_are_added_to_a_finished_file(rollsweep):
    path = rollsweep.file(PASSING)
    before = path.read_bytes()
    added = "outcomes: {slow: stop_time > 3 s}\nfigures: [{name: slow, x: mark, y: slow}]\n"
    config = rollsweep.write("added.yaml", added)
    rollsweep("plot", path, "--config", config, "-o", "drawn", "--format", "png")
    assert (rollsweep.folder / "drawn/slow.png").exists()
    table = table_of(rollsweep, path, "--config", config, "--columns", "slow,stop_time")
    assert list(table) == ["slow", "stop_time"] and (table.slow == (table.stop_time > 3)).all()
    rollsweep("merge", path, "--config", config, "-o", "kept.h5")
    assert summary_of(rollsweep.folder / "kept.h5").slow_mean[0] == pytest.approx(table.slow.mean())
    rollsweep("verify", "kept.h5", "--sample", "9")
    assert path.read_bytes() == before
    rollsweep.write("bad.yaml", "outcomes:\n  a: 1\n  b: distanse")
    assert rollsweep.refusal("show", path, "--config", "bad.yaml").startswith("bad.yaml:3:")


@pytest.mark.parametrize("name", ["1-sampled", "0.2-heap", "0.3-solve", "0.3-ground", "0.3-fit"])
def test_outcomes_are_added_to_released_files(rollsweep, name):
    path = ROOT / f"tests/formats/{name}.h5"
    config = rollsweep.write("added.yaml", "outcomes: {twice: 2 * steps}")
    table = table_of(rollsweep, path, "--config", config)
    pd.testing.assert_frame_equal(table.drop(columns="twice"), table_of(rollsweep, path))
    assert (table.twice == 2 * table.steps)[table.status.isin([1, 2])].all()


def test_a_summary_replaces_only_an_earlier_one(rollsweep):
    path = rollsweep.file(PASSING)
    for _ in range(2):
        rollsweep("export", path, "--summary", "-o", "table.csv")
    rollsweep.write("mine.csv", "mark,passes_mean,passes_n\n1,2,3\n")
    rollsweep.refusal("export", path, "--summary", "-o", "mine.csv")


@pytest.mark.parametrize(
    "line, cause",
    [
        ("outcomes: {a: distanse > 1}", "did you mean 'distance'"),
        ("outcomes: {a: distance > 1 s}", "mixes a length with a time"),
        ("outcomes: {a: distance = 1}", "conditions take"),
        ("outcomes: {a: status == stoped}", "did you mean 'stopped'"),
        ("outcomes: {a: distance and 1}", "gives and a length"),
        ("outcomes: {a: b, b: a}", "circle"),
        ("outcomes: {distance: 1}", "a result already"),
        ("outcomes: {speed: 1}", "a parameter"),
        ("outcomes: {=a: 1}", "cannot name an outcome"),
        ("outcomes: {a: floor_force_z > 1 N}", "mass"),
        ("outcomes: {a: [1]}", "takes a formula"),
        ("outcomes: {a: tube_radius}", "no result or parameter"),
        ("outcomes: {a: " + "not " * 99 + "1}", "nested too deeply"),
        ("statistics: {summary: [status]}", "is a flag"),
        ("statistics: {summary: [distance, distance]}", "twice"),
        ("sample: {count: 4, over: [crr]}", "nothing to be drawn from"),
        ("sample: {count: 4, over: [speed, speed]}", "twice"),
        ("sample: {count: 2000000, over: speed}", "too many draws"),
    ],
)
def test_refusals(rollsweep, line, cause):
    rollsweep.write("bad.yaml", ROLLS + line)
    said = rollsweep.refusal("check", "bad.yaml")
    assert said.startswith("bad.yaml:2:") and cause in said


def test_tables_for_a_paper(rollsweep):
    path = rollsweep.file(PASSING.replace("256", "6"), "--set=mark=[1 cm, 900 cm]")
    for name in ("table.md", "table.tex"):
        rollsweep("export", path, "--summary", "-o", name)
        rollsweep.refusal("export", path, "--summary", "-o", name)
    assert "| 1 | 100 | 54 to 100 | 6 |\n" in (rollsweep.folder / "table.md").read_text()
    latex = (rollsweep.folder / "table.tex").read_text()
    assert "900 & 0 & 0 to 46 & 6 \\\\\n" in latex
    assert r"passes (\%), which is stop\_distance \textgreater{} mark" in latex


def test_the_summary_of_a_search_is_its_answer(rollsweep):
    solve = "solve: {for: {mark: [1, 2]}, until: {passes: 50 %}}"
    table = table_of(rollsweep, rollsweep.file(PASSING + solve, "--set=mark=1"), "--summary")
    assert table.mark_low[0] < 1 / (2 * DECELERATION) < table.mark_high[0]
