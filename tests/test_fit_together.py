"""`rollsweep fit` on several tests at once, on finished sweeps, and with a prediction.

The cheap noisy model is a sweep of one grain whose results are replaced by known laws.
"""

import json
import re
import signal
import time

import h5py
import numpy as np
import pytest
import rollsweep as package
import xarray as xr
from conftest import PROGRAM, Shell
from PIL import Image

G, K = 9.81, 0.4
BOUNDS = "{crr: {from: 0.03, to: 0.5}, friction: {from: 0.15, to: 0.9}}"
LAWS = {  # each with its scatter
    "centre_height": (lambda crr, mu: 0.02 * (crr**-1.5 + (0.6 * mu) ** -1.5) ** -0.3, 0.015),
    "packing_fraction": (lambda crr, mu: 0.46 * (mu / 0.5) ** -0.15 * (crr / 0.1) ** 0.01, 0.006),
    "dynamic_angle": (lambda crr, mu: 70 * (crr**-1.5 + (0.6 * mu) ** -1.5) ** -0.2, 0.012),
}


@pytest.fixture(scope="module")
def blanks(tmp_path_factory):
    """The bytes of a sweep of each scene."""
    shell = Shell(tmp_path_factory.mktemp("sweeps"))
    text = (
        "scene: %s\nparameters: {count: 1, duration: 0.01, %s}\nsample: {method: sobol, count: 64}"
    )
    return {each: shell.file(text % (each, BOUNDS[1:-1])).read_bytes() for each in ("heap", "drum")}


def measured(name, random, *material):
    law, scatter = LAWS[name]
    value = law(*material)
    return value * (1 + scatter * random.standard_normal(np.shape(value)))


def lay_sweeps(shell, blanks, random, slip=0.1):
    for scene, content in blanks.items():
        with h5py.File(shell.write(f"{scene}.h5", content), "r+") as file:
            for name in LAWS.keys() & file.keys():
                file[name][...] = measured(name, random, file["crr"][()], file["friction"][()])
            file["status"][...] = 1
            file["why_moving"][...] = 0
            if scene == "drum":
                file["wall_slip"][...] = slip


def lay_table(shell, name, random, material, *results):
    """One world's results, measured to half a per cent."""
    values = [measured(each, random, *material) * random.normal(1, 0.005) for each in results]
    header = ",".join(f"{each},{each}_error" for each in results)
    shell.write(name, header + "\n" + ",".join(f"{value},{0.005 * value}" for value in values))


def fit(shell, *arguments):
    return json.loads(shell("fit", *arguments, "--json").stdout)


def kinds(outcome):
    return [each["kind"] for each in outcome["findings"]]


def finding(outcome, kind):
    return next(each for each in outcome["findings"] if each["kind"] == kind)


def holds(outcome, name, value):
    return outcome[name + "_low"] <= value <= outcome[name + "_high"]


@pytest.mark.unsanitized
def test_the_intervals_hold_the_truth_and_are_no_wider_than_they_need_be(rollsweep, blanks):
    held, widths = [], []
    for trial in range(20):
        random = np.random.default_rng(trial)
        crr, friction = random.uniform([0.07, 0.3], [0.2, 0.7])
        lay_sweeps(rollsweep, blanks, random)
        lay_table(rollsweep, "a.csv", random, (crr, friction), "centre_height", "packing_fraction")
        outcome = fit(rollsweep, "heap.h5", "a.csv")
        held.append([holds(outcome, "crr", crr), holds(outcome, "friction", friction)])
        widths.append(np.log(outcome["friction_high"] / outcome["friction_low"]))
        assert outcome["runs"] == 0 and "misfit" not in kinds(outcome)
    assert (np.sum(held, axis=0) >= 17).all()
    # The packing all but alone gives the friction, to its error over its exponent.
    assert np.median(widths) == pytest.approx(2 * 1.96 * np.hypot(0.006, 0.005) / 0.15, rel=0.2)


def test_one_result_leaves_a_valley_whose_points_all_give_it(rollsweep, blanks):
    random = np.random.default_rng(1)
    lay_sweeps(rollsweep, blanks, random)
    height = LAWS["centre_height"][0]
    rollsweep.write("a.csv", f"centre_height,error\n{height(0.2, 0.4)},1e-5")
    outcome = fit(rollsweep, "heap.h5", "a.csv", "--figure", "a.png")
    assert finding(outcome, "inseparable")["unknowns"] == ["crr", "friction"]
    assert outcome["crr"] is None and "not_unique" not in kinds(outcome)
    crr, friction = (np.array(outcome["region"]["points"][name]) for name in ("crr", "friction"))
    misses = height(crr, friction) / height(0.2, 0.4) - 1
    assert 0.02 < abs(misses).max() < 0.05 and crr.max() > 0.45 and friction.max() > 0.85
    assert Image.open(rollsweep.folder / "a.png").width > 500


@pytest.mark.parametrize(
    "of_drum, slip, expected",
    [
        ((0.2, 0.4), 0.1, {"inseparable"}),
        ((0.06, 0.4), 0.1, {"misfit"}),
        ((5, 5), 0.1, {"misfit", "out_of_reach"}),
        ((0.2, 0.4), 0.6, {"wall_slip"}),
    ],
)
def test_a_heap_and_a_drum(rollsweep, blanks, of_drum, slip, expected):
    random = np.random.default_rng(2)
    lay_sweeps(rollsweep, blanks, random, slip)
    lay_table(rollsweep, "a.csv", random, (0.2, 0.4), "centre_height")
    lay_table(rollsweep, "b.csv", random, of_drum, "dynamic_angle")
    outcome = fit(rollsweep, "heap.h5", "a.csv", "drum.h5", "b.csv")
    assert expected <= set(kinds(outcome))
    assert {"misfit", "out_of_reach", "wall_slip"} & set(kinds(outcome)) <= expected
    assert [each["test"] for each in outcome["residuals"]] == ["heap", "drum"]


def test_a_measurement_just_beyond_every_value_is_out_of_reach(rollsweep, blanks):
    """The densest packing is 2.7 errors short, which alone would be no misfit."""
    lay_sweeps(rollsweep, blanks, np.random.default_rng(4))
    packing, height = LAWS["packing_fraction"][0](0.5, 0.15), LAWS["centre_height"][0](0.3, 0.8)
    header = "packing_fraction,packing_fraction_error,centre_height,centre_height_error"
    rollsweep.write("a.csv", f"{header}\n{packing + 2.7 * 0.02},0.02,{height},1e-4")
    outcome = fit(rollsweep, "heap.h5", "a.csv")
    message = finding(outcome, "out_of_reach")["message"]
    assert "packing_fraction" in message and "centre_height" not in message
    assert "misfit" in kinds(outcome)


def test_two_islands_are_no_valley(rollsweep, blanks):
    """The packing gives the friction, and the height is the same at crr 0.06 and 0.24."""
    random = np.random.default_rng(5)
    lay_sweeps(rollsweep, blanks, random)
    with h5py.File(rollsweep.folder / "heap.h5", "r+") as file:
        height = 0.02 - 0.004 * np.log(file["crr"][()] / 0.12) ** 2
        file["centre_height"][...] = random.normal(height, 5e-5)
    header = "packing_fraction,packing_fraction_error,centre_height,centre_height_error"
    rollsweep.write("a.csv", f"{header}\n0.46,0.002,{0.02 - 0.004 * np.log(2) ** 2},5e-5")
    outcome = fit(rollsweep, "heap.h5", "a.csv")
    assert "crr" in finding(outcome, "not_unique")["unknowns"] and outcome["crr"] is None
    assert "inseparable" not in kinds(outcome)
    crr = outcome["unknowns"][0]
    assert sorted([crr["simulated"], crr["other"]]) == pytest.approx([0.06, 0.24], rel=0.05)


def test_a_prediction_spans_the_region_and_the_file_holds_it(rollsweep, blanks):
    random = np.random.default_rng(3)
    lay_sweeps(rollsweep, blanks, random)
    lay_table(rollsweep, "a.csv", random, (0.1, 0.5), "centre_height", "packing_fraction")
    rollsweep.write("ball.yaml", "parameters: {speed: 1}")
    outcome = fit(rollsweep, "heap.h5", "a.csv", "--predict", "ball.yaml", "-o", "a.h5")
    for end in "", "_low", "_high":
        expected = G * outcome["crr" + end] / (1 + K)
        assert outcome["predicted"]["deceleration" + end] == pytest.approx(expected, rel=2e-3)
    assert xr.load_dataset(rollsweep.folder / "a.h5").crr == outcome["crr"]
    rollsweep("verify", "a.h5")
    rollsweep("report", "a.h5", "-o", "a.html")
    assert "predicted" in (rollsweep.folder / "a.html").read_text()


def lay_balls(shell):
    """A ball of crr 0.05, on the level and down a slope in a strange gravity."""
    unknowns = "fit: {for: {crr: [0.01, 0.2], gravity: [5, 15]}}"
    shell.write("level.yaml", unknowns)
    shell.write("slope.yaml", "parameters: {incline: 10, duration: 1}")
    rows = "".join(f"{v},{(1 + K) * v**2 / (2 * 8 * 0.05)},0.01\n" for v in (0.5, 1))
    shell.write("level.csv", "speed,stop_distance,error\n" + rows)
    slowing = 8 * (0.05 * np.cos(np.radians(10)) - np.sin(np.radians(10))) / (1 + K)
    shell.write("slope.csv", f"deceleration,error\n{slowing},0.005\n")
    return ["level.yaml", "level.csv", "slope.yaml", "slope.csv"]


def test_two_tests_of_a_ball_separate_what_one_cannot(rollsweep):
    files = lay_balls(rollsweep)
    rollsweep.write("far.yaml", "parameters: {speed: 2}")
    alone = fit(rollsweep, *files[:2], "--predict", "far.yaml")
    assert {"inseparable", "no_prediction"} <= set(kinds(alone))
    assert alone["predicted"]["stop_distance"] is None
    outcome = fit(rollsweep, *files, "--predict", "far.yaml", "--figure", "a.png")
    assert [outcome["crr"], outcome["gravity"]] == pytest.approx([0.05, 8], rel=2e-3)
    predicted = outcome["predicted"]
    assert predicted["stop_distance"] == pytest.approx(7, rel=2e-3)
    reach = 1.96 * 0.01 * 4 / np.hypot(1, 0.25)  # the distance goes with the square of the speed
    assert predicted["stop_distance_high"] - predicted["stop_distance_low"] == pytest.approx(
        2 * reach, rel=0.05
    )


def predict_from_exact_rolls(shell, text):
    """The rolls fix crr at 0.05, so nearly all of an interval is the prediction's own."""
    shell.write("level.yaml", "fit: {for: {crr: [0.01, 0.2]}}")
    shell.write("level.csv", f"speed,stop_distance,error\n1,{(1 + K) / (2 * G * 0.05)},1e-6\n")
    shell.write("other.yaml", text)
    return fit(shell, "level.yaml", "level.csv", "--predict", "other.yaml")["predicted"]


def test_a_prediction_holds_the_scatter_of_the_seeds(rollsweep):
    """Each of eight grains falls from any height between 1 and 2 m, as the seed says."""
    grains = [
        {"count": 1, "rate": 1, "fill": {"radius": 0.03, "height": 1, "position": [x, 0, 1]}}
        for x in range(8)
    ]
    regions = [
        {"name": f"bin{x}", "size": [0.5, 1, 1], "position": [x, 0, -0.5], "removes": True}
        for x in range(8)
    ]
    predicted = predict_from_exact_rolls(
        rollsweep,
        "scene: custom\nparameters: {radius: 5 mm, size_spread: 0, duration: 0.7}\n"
        "obstacles: [{kind: plane, position: [0, 0, -5]}]\n"
        f"grains: {json.dumps(grains)}\nregions: {json.dumps(regions)}",
    )
    times = [[predicted[f"bin{x}_time_{end}"] for x in range(8)] for end in ("low", "high")]
    low, high = G * np.square(times) / 2
    assert np.mean(high.clip(1, 2) - low.clip(1, 2)) > 0.85 and np.mean(high - low) < 2


def test_a_prediction_holds_the_error_of_its_timestep(rollsweep):
    """A light ball is braked by the air, and its step is chosen loosely."""
    ball = "radius: 2 cm, mass: 2.7 g, speed: 8, drag_coefficient: 0.5, air_density: 1.2"
    predicted = predict_from_exact_rolls(rollsweep, f"parameters: {{{ball}, accuracy: 0.05}}")
    air, slowing = 0.5 * 1.2 * 0.5 * np.pi * 0.02**2 / 0.0027 / (1 + K), G * 0.05 / (1 + K)
    assert holds(predicted, "stop_distance", np.log1p(air * 8**2 / slowing) / (2 * air))
    width = predicted["stop_distance_high"] / predicted["stop_distance_low"] - 1
    assert width == pytest.approx(2 * predicted["step_error"], rel=0.1)


def test_python_takes_dicts_for_every_experiment(rollsweep, monkeypatch):
    monkeypatch.setenv("ROLLSWEEP_PROGRAM", str(PROGRAM))
    monkeypatch.chdir(rollsweep.folder)
    lay_balls(rollsweep)
    outcome = package.fit(
        {"fit": {"for": {"crr": [0.01, 0.2]}}},
        "level.csv",
        {"parameters": {"incline": 10, "duration": 1}},
        "slope.csv",
        parameters={"gravity": 8},
        predict={"parameters": {"speed": 2}},
    )
    assert outcome["predicted"]["stop_distance"] == pytest.approx(7, rel=3e-3)


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("level.yaml level.csv slope.yaml", "slope.yaml: no table follows"),
        ("level.yaml level.csv high.yaml slope.csv", "high.yaml: it has crr from 0.3"),
        ("level.yaml level.csv tied.yaml slope.csv", "tied.yaml: crr is an unknown, but it is set"),
        ("level.yaml level.csv slope.yaml given.csv", "crr is an unknown, but its table gives it"),
        ("level.yaml level.csv --predict many.yaml", "many.yaml:1: speed is swept"),
        ("level.yaml level.csv heap.h5 a.csv", "gravity is an unknown, but this sweep does not"),
        ("heap.h5 wide.csv", "wide.csv:2: heap.h5 has no world with the conditions"),
        ("heap.h5 a.csv --set count=5", "--set cannot change them"),
        ("part.h5 slope.csv", "`merge` them first"),
    ],
)
def test_what_cannot_be_fitted_together_is_refused(rollsweep, blanks, arguments, cause):
    lay_balls(rollsweep)
    lay_sweeps(rollsweep, blanks, np.random.default_rng(0))
    rollsweep.write("high.yaml", "fit: {for: {crr: [0.3, 0.4]}}")
    rollsweep.write("tied.yaml", "parameters: {crr: speed * 0.1 s/m}")
    rollsweep.write("many.yaml", "parameters: {speed: [1, 2]}")
    rollsweep.write("given.csv", "crr,deceleration,error\n0.1,1,0.1")
    rollsweep.write("a.csv", "centre_height,error\n0.01,0.001")
    rollsweep.write("wide.csv", "radius,centre_height,error\n1,0.01,0.001")
    rollsweep("run", "many.yaml", "--shard", "0/2", "-o", "part.h5")
    assert cause in rollsweep.refusal("fit", *arguments.split())


@pytest.mark.unsanitized
def test_threads_and_a_kill_do_not_change_the_answer(rollsweep):
    text = "scene: heap\nparameters: {count: 50, tube_radius: 15 mm}\nfit: {for: {crr: [0.1, 0.8]}}"
    rollsweep.write("a.yaml", text)
    rollsweep.write("a.csv", "centre_height (mm),error (mm)\n6.8,0.2\n")
    rollsweep.write("b.yaml", "scene: drum\nparameters: {count: 20, duration: 0.5}")
    arguments = ["a.yaml", "a.csv", "--predict", "b.yaml"]
    whole = fit(rollsweep, *arguments, "-j", 3)
    assert "one_seed" not in kinds(whole)

    def kept():
        return [path for path in rollsweep.folder.glob("a-fit-*") if path.stat().st_size > 1000]

    with rollsweep.start("fit", *arguments, "--json", "-j", 1) as child:
        while child.poll() is None and not kept():
            time.sleep(0.002)
        child.send_signal(signal.SIGKILL)
    assert len(kept()) == 1
    resumed = rollsweep("fit", *arguments, "--json", "-j", 1)
    assert json.loads(resumed.stdout) == whole and not kept()
    assert 3 <= int(re.search(r"(\d+) worlds were taken from", resumed.stderr)[1]) <= whole["runs"]
