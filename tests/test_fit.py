"""`rollsweep fit`, against closed forms and against `calibrate`."""

import json

import numpy as np
import pytest
import xarray as xr
from conftest import ROOT

FOOTBALL = ROOT / "experiments/stop_distances.yaml"
SHIPPED = ROOT / "data/synthetic/stop_distances.csv"
TRUTH = {"crr": 0.06, "drag_coefficient": 0.47}
SPEEDS = np.repeat([1.0, 2, 4, 6, 8], 3)


def distances(speeds, drag=0.47):
    """Of a shell: (5/3) m dv/dt = -crr m g - rho Cd A v^2 / 2."""
    dry, air = 0.06 * 9.81 * 0.6, 0.6 * drag * np.pi * 0.11**2 / 0.43 * 0.6
    return np.log1p(air * speeds**2 / dry) / (2 * air)


def noisy(values, seed):
    return values * (1 + 0.02 * np.random.default_rng(seed).standard_normal(len(values)))


def table(rollsweep, header, *columns):
    rows = [",".join(map(str, row)) for row in zip(*columns)]
    return rollsweep.write("data.csv", "\n".join([header, *rows]) + "\n")


def fit(rollsweep, *arguments, sets=()):
    options = [word for each in sets for word in ("--set", each)]
    return json.loads(rollsweep("fit", *arguments, *options, "--json", "-j", 1).stdout)


def kinds(outcome):
    return {each["kind"]: each["unknowns"] for each in outcome["findings"]}


def holds(outcome, name, value):
    return outcome[f"{name}_low"] <= value <= outcome[f"{name}_high"]


def trials(rollsweep, count):
    for seed in range(count):
        data = table(rollsweep, "speed,stop_distance", SPEEDS, noisy(distances(SPEEDS), seed))
        yield fit(rollsweep, FOOTBALL, data)


def test_recovers_crr_and_drag(rollsweep):
    for outcome in trials(rollsweep, 2):
        for name, value in TRUTH.items():
            assert outcome[name] == pytest.approx(value, abs=4 * outcome[f"{name}_stderr"])
            assert outcome[f"{name}_stderr"] < 0.04 * value
        residuals = [row["measured"] - row["model"] for row in outcome["residuals"]]
        assert outcome["rms"] == pytest.approx(np.sqrt(np.mean(np.square(residuals))))
        assert not outcome["findings"]


@pytest.mark.long
def test_intervals_hold_the_truth(rollsweep):
    outcomes = list(trials(rollsweep, 150))
    shares = [np.mean([holds(each, *truth) for each in outcomes]) for truth in TRUTH.items()]
    print(shares, sum("misfit" in kinds(each) for each in outcomes))
    assert all(0.9 <= share <= 0.99 for share in shares)
    assert sum("misfit" in kinds(each) for each in outcomes) <= 2


def test_mass_without_air_is_undetermined(rollsweep):
    data = table(rollsweep, "speed,stop_distance", [1, 2, 3], distances(np.arange(1, 4), 1e-9))
    sets = ["drag_coefficient=0", "fit.for={crr: [0.01, 0.3], mass: [0.1, 2]}"]
    outcome = fit(rollsweep, FOOTBALL, data, sets=sets)
    assert kinds(outcome)["undetermined"] == ["mass"] and outcome["mass"] is None
    assert outcome["crr"] == pytest.approx(0.06, rel=0.005)


def test_mass_and_drag_are_inseparable(rollsweep):
    sets = ["fit.for={crr: [0.01, 0.3], mass: [0.1, 2], drag_coefficient: [0, 2]}"]
    outcome = fit(rollsweep, FOOTBALL, SHIPPED, sets=sets)
    assert kinds(outcome) == {"inseparable": ["mass", "drag_coefficient"]}
    assert outcome["mass"] is None and holds(outcome, "crr", 0.06)


def test_bound_and_misfit(rollsweep):
    sets = ["fit.for={crr: [0.01, 0.3], drag_coefficient: [0, 0.1]}"]
    outcome = fit(rollsweep, FOOTBALL, SHIPPED, sets=sets)
    assert kinds(outcome) == {"on_bound": ["drag_coefficient"], "misfit": []}
    assert outcome["drag_coefficient"] == 0.1


def test_errors_weigh_a_result_of_a_variable(rollsweep):
    experiment = rollsweep.write(
        "e.yaml", "variables: {c: 0.3}\nparameters: {crr: c}\nfit: {for: {c: [0.02, 0.5]}}"
    )
    time = 1.4 / (0.05 * 9.81)
    header = "Speed (cm/s),Stop time (s),error (ms),who"
    data = table(rollsweep, header, [100, 100], [time, time + 1], [50, 5000], "ab")
    outcome = fit(rollsweep, experiment, data)
    assert outcome["c"] == pytest.approx(0.05, rel=0.005)
    assert outcome["c_stderr"] == pytest.approx(0.05 * 0.05 / time, rel=0.1)


def test_a_world_that_never_stops_is_no_answer(rollsweep):
    data = table(rollsweep, "speed (m/s),distance (m)", [1, 2], [2, 4])
    sets = ["--set", "incline=30", "--set", "duration=1"]
    assert "does not come to rest" in rollsweep.refusal("fit", FOOTBALL, data, *sets)
    outcome = fit(rollsweep, FOOTBALL, SHIPPED, sets=["duration=8"])
    assert outcome["crr"] is None and "not_converged" in kinds(outcome)


def test_carom_rolls_agree_with_calibrate(rollsweep):
    rolls = sorted(ROOT.glob("data/rolls/*.csv"))
    text = "parameters: {radius: 30.75 mm}\nfit: {for: {crr: [0.001, 0.1]}}"
    fitted = fit(rollsweep, rollsweep.write("e.yaml", text), *rolls)
    other = json.loads(rollsweep("calibrate", *rolls, "--radius", "30.75mm", "--json").stdout)
    assert holds(fitted, "crr", other["crr"]) and holds(other, "crr", fitted["crr"])
    widths = [each["crr_high"] - each["crr_low"] for each in (fitted, other)]
    assert widths[0] == pytest.approx(widths[1], rel=0.25)
    assert len(fitted["paths"]) == 8 and not fitted["findings"]


def test_results_file_and_threads(rollsweep):
    speeds = np.array([1.0, 3, 1, 3])
    data = table(
        rollsweep, "speed,mass,stop_distance", speeds, [0.43, 0.43, 1, 1], [1.4, 10, 1.4, 11]
    )
    for threads in (1, 3):
        rollsweep("fit", FOOTBALL, data, "-j", threads, "-o", f"{threads}.h5", "--no-plot")
    first, second = (rollsweep.folder / name for name in ("1.h5", "3.h5"))
    assert first.read_bytes() == second.read_bytes()
    model = [row["model"] for row in fit(rollsweep, FOOTBALL, data)["residuals"]]
    assert xr.load_dataset(first).stop_distance.values.tolist() == model
    assert "already exists" in rollsweep.refusal("fit", FOOTBALL, data, "-o", first)
    data.unlink()
    assert "bit-identical" in rollsweep("verify", first).stdout
    rollsweep("report", first)
    assert "<h2>Fit</h2>" in first.with_suffix(".html").read_text()


@pytest.mark.parametrize(
    "text, cause",
    [
        ("speed,length_of_roll\n1,2\n", ":1: no column is named as a result"),
        ("speed,crr,stop_distance\n1,0.1,2\n", ":1: a column gives crr"),
        ("speed,stop_distance\n1,2\n-1,2\n", ":3: speed must not be negative"),
        ("speed,stop_distance\n1,2\n,2\n", ":3: the row has a measured value, but no speed"),
        ("speed,stop_distance,error\n1,2,0\n", ":2: the error of stop_distance must be above"),
        ("stop_distance\n2\n", "speed is swept"),
    ],
)
def test_bad_tables(rollsweep, text, cause):
    assert cause in rollsweep.refusal("fit", FOOTBALL, rollsweep.write("data.csv", text))


def test_calibrate_points_to_fit(rollsweep):
    assert "rollsweep fit" in rollsweep.refusal("calibrate", SHIPPED, "--radius", "11cm")


def test_notes_name_what_was_forgotten(rollsweep):
    rollsweep.write("a.yaml", "parameters: {mass: 430 g}\nfit: {for: {drag_coefficient: [0, 2]}}")
    data = table(rollsweep, "speed,slope (%),stop_distance", [1, 2], [0, 0], [1, 4])
    notes = rollsweep("fit", "a.yaml", data).stderr
    assert "'slope (%)' (did you mean incline?)" in notes
    assert "depends on the radius" in notes and "depends on the mass" not in notes


def rolled(speeds, crr):
    return 1.4 * np.asarray(speeds) ** 2 / (2 * 9.81 * crr)


def experiment(rollsweep, parameters, unknowns):
    return rollsweep.write("e.yaml", f"parameters: {{{parameters}}}\nfit: {{for: {{{unknowns}}}}}")


def test_a_named_body_must_come_to_rest(rollsweep):
    text = "scene: custom\nobstacles: [{kind: plane}]\nbodies: [{name: cue, position: [0, 0]}]\n"
    scene = rollsweep.write("e.yaml", text + "fit: {for: {crr: [0.005, 0.1]}}")
    data = table(rollsweep, "speed,cue_x", [0.5, 0.45, 0.4], [0.892, 0.723, 0.571])
    assert fit(rollsweep, scene, data, sets=["duration=2"])["crr"] is None
    assert fit(rollsweep, scene, data, sets=["duration=8"])["crr"] == pytest.approx(0.02, rel=0.005)


def kick(rollsweep, speed, friction, crr):
    """A ball slides until it has lost 2/7 of its speed, and then rolls."""
    time = np.arange(61) / 30
    slide = np.minimum(time, speed / (9.81 * (3.5 * friction - 2.5 * crr)))
    roll = time - slide
    position = speed * slide - friction * 9.81 * slide**2 / 2
    position += (speed - friction * 9.81 * slide) * roll - crr * 9.81 / 1.4 * roll**2 / 2
    position += np.random.default_rng(1).normal(0, 1e-3, len(time))
    return table(rollsweep, "t (s),x (m)", time, position)


@pytest.mark.parametrize("speed, friction, crr", [(5, 0.7, 0.07), (3, 0.25, 0.02)])
def test_a_kick_leaves_the_poor_minimum(rollsweep, speed, friction, crr):
    ball = "radius: 21.5 mm, slip: 1, duration: 3"
    scene = experiment(rollsweep, ball, "crr: [0.01, 0.3], friction: [0.1, 1.5]")
    outcome = fit(rollsweep, scene, kick(rollsweep, speed, friction, crr))
    assert [outcome["crr"], outcome["friction"]] == pytest.approx([crr, friction], rel=0.02)
    assert outcome["rms"] < 1.1e-3 and not outcome["findings"]


def test_a_slide_that_the_model_lacks_is_named_ahead_of_the_value(rollsweep):
    scene = experiment(rollsweep, "radius: 21.5 mm, duration: 3", "crr: [0.01, 0.3]")
    summary = rollsweep("fit", scene, kick(rollsweep, 5, 0.7, 0.07), "--no-plot").stdout
    assert summary.index("does not fit") < summary.index("`slip`") < summary.index("crr =")


@pytest.mark.parametrize("heading", [30, 6])
def test_two_headings_that_fit_alike_are_not_unique(rollsweep, heading):
    speeds = np.array([0.6, 0.8, 1])
    reach = rolled(speeds, 0.2) * np.cos(np.radians(heading))
    data = table(rollsweep, "speed,final_x", speeds, reach)
    outcome = fit(rollsweep, experiment(rollsweep, "crr: 0.2", "heading: [-80, 80]"), data)
    assert kinds(outcome)["not_unique"] == ["heading"] and outcome["heading"] is None
    both = sorted(outcome["unknowns"][0][key] for key in ("simulated", "other"))
    assert both == pytest.approx([-heading, heading], abs=0.1)
    one_side = fit(rollsweep, experiment(rollsweep, "crr: 0.2", "heading: [0, 80]"), data)
    assert one_side["heading"] == pytest.approx(heading, abs=0.1)


@pytest.mark.parametrize(
    "speeds, error, is_misfit",
    [
        (np.linspace(1, 2, 24), lambda v: 0.03 * np.sin(6 * np.pi * v), True),
        (np.repeat(np.linspace(1, 2, 6), 2), lambda v: np.repeat([1, -1] * 3, 2) * 0.03, True),
        (np.linspace(1, 2, 10), lambda v: 0.1 * (np.arange(10) == 4), True),
        (np.linspace(1, 2, 24), lambda v: 0, False),
    ],
)
def test_residuals_that_are_not_noise_are_a_misfit(rollsweep, speeds, error, is_misfit):
    noise = np.random.default_rng(2).normal(0, 0.002, len(speeds))
    measured = rolled(speeds, 0.25) * (1 + error(speeds) + noise)
    data = table(rollsweep, "speed,stop_distance", speeds, measured)
    outcome = fit(rollsweep, experiment(rollsweep, "", "crr: [0.15, 0.5]"), data)
    assert ("misfit" in kinds(outcome)) == is_misfit


def test_a_long_table_is_explored_on_a_sample_and_fitted_whole(rollsweep):
    speeds = np.linspace(0.5, 1, 100)
    measured = noisy(rolled(speeds, 0.25), 3)
    data = table(rollsweep, "speed,stop_distance", speeds, measured)
    outcome = fit(rollsweep, experiment(rollsweep, "", "crr: [0.1, 0.5]"), data)
    assert holds(outcome, "crr", 0.25) and outcome["worlds"] < 20 * len(speeds)
    assert outcome["crr_stderr"] == pytest.approx(0.25 * 0.02 / 10, rel=0.2)


@pytest.mark.parametrize("timestep, findings", [("auto", {}), ("20 ms", {"timestep": ["crr"]})])
def test_only_a_step_that_is_given_is_blamed(rollsweep, timestep, findings):
    speeds = np.repeat([1.0, 1.01], 3)
    data = table(rollsweep, "speed,stop_distance", speeds, rolled(speeds, 0.2))
    outcome = fit(
        rollsweep, experiment(rollsweep, f"timestep: {timestep}", "crr: [0.1, 0.5]"), data
    )
    assert kinds(outcome) == findings
    assert (outcome["crr"] == pytest.approx(0.2, rel=1e-5)) == (timestep == "auto")


def test_a_path_is_curved_between_the_steps(rollsweep):
    """A straight line across a step of 10 ms would be off by up to 9 micrometres."""
    time = np.arange(200) / 137
    data = table(rollsweep, "t (s),x (m)", time, 2 * time - 0.1 * 9.81 / 1.4 * time**2 / 2)
    outcome = fit(rollsweep, experiment(rollsweep, "radius: 0.1", "crr: [0.05, 0.2]"), data)
    assert outcome["crr"] == pytest.approx(0.1, rel=1e-5) and outcome["rms"] < 3e-7
