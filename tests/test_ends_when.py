"""Worlds that end early: by `ends_when`, and in the trials of `solve` and `fit`."""

import json

import numpy as np
import pytest
import xarray as xr
from conftest import findings_of

G = 9.81
SLOWING = 5 / 7 * 0.05 * G  # of a solid ball that rolls with a crr of 0.05
ENDED, FLOWED, FLOW_ENDED = 11, 1, 9
ACCURACY = 1e-3

BALL = f"parameters: {{radius: 2 cm, gravity: {G}, crr: 0.05, speed: [1.5, 2, 3], duration: 20}}\n"
GATE = """scene: custom
obstacles: [{kind: plane}]
start: [0, 0, radius]
regions: [{name: gate, size: [0.2, 1, 1], position: [2.1, 0, 0]}]
"""
HOPPER = """scene: hopper
parameters: {count: 150, tube_radius: 35 mm, outlet_radius: 22 mm}
"""


def run(rollsweep, text, *options):
    return xr.load_dataset(rollsweep.file(text, *options))


def speed_at(distance, launch):
    return np.sqrt(launch**2 - 2 * SLOWING * distance)


@pytest.mark.parametrize(
    "text",
    [
        "ends_when: distance > 2 m\n",
        "variables: {mark: 1 m}\noutcomes: {past: to_go < 0, to_go: 2 * mark - final_x}\n"
        "ends_when: past\n",
        GATE + "ends_when: gate_count > 0\n",
        GATE + "ends_when: gate_visit != missed\n",
        GATE.replace("2.1", "1.9") + "ends_when: gate_visit == came_out\n",
    ],
)
def test_a_ball_ends_at_its_mark(rollsweep, text):
    results = run(rollsweep, BALL + text)
    speed = speed_at(2, results.speed.values)
    assert results.distance.values == pytest.approx(2, abs=2e-4)
    assert results.final_speed.values == pytest.approx(speed, rel=1e-4)
    assert results.ended_at.values == pytest.approx((results.speed.values - speed) / SLOWING, 1e-4)
    assert (results.why_moving == ENDED).all() and not findings_of(results)


def test_the_first_of_two_conditions_ends_it_unless_it_stops_before(rollsweep):
    text = BALL.replace("1.5, 2,", "0.5, 1.2,") + "ends_when: distance > 2 m or time > 2 s\n"
    results = run(rollsweep, text)
    third = (3 - speed_at(2, 3)) / SLOWING
    assert results.ended_at.values == pytest.approx([np.nan, 2, third], rel=1e-5, nan_ok=True)
    assert results.distance.values == pytest.approx([0.125 / SLOWING, 2.4 - 2 * SLOWING, 2], 1e-4)
    assert list(results.why_moving.values) == [0, ENDED, ENDED]


def test_the_step_settles_for_a_ball_that_bounces_and_falls_off(rollsweep):
    results = run(
        rollsweep,
        f"""scene: custom
parameters: {{radius: 1 cm, gravity: {G}, friction: 0, crr: 0, restitution: [0.7, 0.8, 0.9]}}
obstacles: [{{kind: box, size: [1, 1, 0.1], position: [0, 0, -0.05]}}]
bodies: [{{name: ball, position: [0, 0, 0.21], velocity: [2, 0, 0]}}]
ends_when: ball_z < -0.49
""",
        "--set",
        f"accuracy={ACCURACY}",
    )
    rebound = results.restitution.values * np.sqrt(2 * G * 0.2)
    landing = np.sqrt(rebound**2 + 2 * G * 0.5)
    time = np.sqrt(2 * 0.2 / G) + (rebound + landing) / G
    assert results.ball_x.values == pytest.approx(2 * time, rel=ACCURACY)
    assert results.ball_vz.values == pytest.approx(-landing, rel=ACCURACY)
    assert (results.step_error <= ACCURACY).all() and not findings_of(results)


def test_a_given_timestep_ends_at_the_first_step_that_meets_it(rollsweep):
    results = run(rollsweep, BALL + "ends_when: time > 1.001 s\n", "--set", "timestep=4ms")
    assert results.ended_at.values == pytest.approx(1.004)


def test_a_hopper_keeps_its_rate_and_raises_no_finding(rollsweep):
    whole = run(rollsweep, HOPPER)
    late = run(rollsweep, HOPPER + "ends_when: discharge_share > 60 %\n")
    early = run(rollsweep, HOPPER + "ends_when: discharge_count >= 30\n")
    assert late.discharge_rate == whole.discharge_rate and late.discharge_flow == FLOWED
    assert early.steps < late.steps < whole.steps and 0.6 < late.discharge_share < 0.63
    assert early.discharge_flow == FLOW_ENDED and np.isnan(early.discharge_rate)
    assert not findings_of(late) and not findings_of(early)


@pytest.mark.parametrize("scene", ["heap", "drum"])
def test_grains_that_are_ended_are_not_blamed_for_what_they_lack(rollsweep, scene):
    text = f"scene: {scene}\nparameters: {{count: 100}}\nends_when: time > 0.05 s\n"
    assert set(findings_of(run(rollsweep, text))) <= {"small_heap"}


def test_it_is_recorded_verified_and_merged(rollsweep):
    text = BALL + GATE + "ends_when: gate_count > 0\n"
    plain, path = run(rollsweep, text), rollsweep.file(text + "record: {every: 0.1 s}\n")
    assert (xr.load_dataset(path).ended_at == plain.ended_at).all()
    reached = xr.load_dataset(path, group="trajectory").x.max("time").values
    assert (reached <= 2.001).all() and (reached > 1.7).all()
    rollsweep("verify", path)
    shards = [rollsweep.file(text, "--shard", f"{i}/2") for i in (0, 1)]
    rollsweep("merge", *shards, "-o", "all.h5")
    assert (xr.load_dataset(rollsweep.folder / "all.h5").ended_at == plain.ended_at).all()


@pytest.mark.parametrize("old, new", [("2 m", "3 m"), ("ends_when: far", "ends_when: not far")])
def test_worlds_with_another_end_are_not_reused(rollsweep, old, new):
    text = BALL + "outcomes: {far: distance > 2 m}\nends_when: far\n"
    earlier = rollsweep.file(text)
    rollsweep.write("later.yaml", text.replace(old, new))
    assert "ends_when" in rollsweep.refusal("run", "later.yaml", "-o", "b.h5", "--reuse", earlier)


@pytest.mark.parametrize(
    "text, cause",
    [
        ("ends_when: stop_distance > 1 m", "stop_distance, which is known only"),
        ("ends_when: late\noutcomes: {late: stop_time > 1 s}", "stop_time, which is known only"),
        ("ends_when: distance", "not true or false"),
        ("ends_when: speed > 2", "cannot change"),
        ("ends_when: distanse > 2", "distance"),
        ("ends_when: [distance > 2]", "takes a formula"),
        ("ends_when: gate_mass > 1 g\n" + GATE, "gate_mass depends on"),
    ],
)
def test_refusals_name_the_line_and_the_cause(rollsweep, text, cause):
    rollsweep.write("bad.yaml", f"{BALL}{text}\n")
    message = rollsweep.refusal("check", "bad.yaml")
    assert "bad.yaml:2" in message and cause in message


def test_a_deck_refuses_it(rollsweep):
    rollsweep.write("h.yaml", HOPPER + "ends_when: time > 1 s\n")
    assert "h.yaml:3" in rollsweep.refusal("deck", "h.yaml", "-o", "deck")


# ---- Solving and fitting

ONE_BALL = f"parameters: {{radius: 2 cm, gravity: {G}, crr: 0.05, duration: 20}}\n"


def test_solve_takes_the_end_as_it_was_asked_for(rollsweep):
    solve = "solve: {for: {speed: [1.3, 4]}, until: {final_speed: 1}}\n"
    results = run(rollsweep, ONE_BALL + solve + "ends_when: distance > 2 m\n")
    assert float(results.speed) == pytest.approx(np.sqrt(1 + 4 * SLOWING), rel=1e-4)


def test_the_answer_of_trials_that_end_early_is_a_whole_world(rollsweep):
    solve = "solve: {for: {speed: [1.3, 3]}, until: {gate_time: 1.5 s}}\n"
    results = run(rollsweep, ONE_BALL + GATE + solve, "--set", "timestep=1ms")
    launch = 2 / 1.5 + SLOWING * 1.5 / 2
    assert float(results.speed) == pytest.approx(launch, rel=2e-3)
    assert float(results.stop_distance) == pytest.approx(launch**2 / (2 * SLOWING), rel=5e-3)


def test_the_answer_among_grains_is_a_whole_world(rollsweep):
    text = "scene: hopper\nparameters: {count: 60, tube_radius: 25 mm}\n"
    solve = "solve: {for: {outlet_radius: [18 mm, 24 mm]}, until: {discharge_rate: 0.35}}\n"
    results = run(rollsweep, text + solve)
    assert results.discharge_share > 0.7 and results.why_moving == 0


def test_trials_end_once_their_targets_are_final(rollsweep):
    """Whole worlds of a ball that never stops would take hours."""
    text = "parameters: {radius: 2 cm, crr: 0, timestep: 1 ms, duration: 900000}\n" + GATE
    rollsweep.write(
        "e.yaml", text + "outcomes: {pace: 2 m / gate_time}\nfit: {for: {speed: [1, 4]}}"
    )
    rollsweep.write("t.csv", "pace (m/s), pace_error (m/s)\n2.4, 0.1\n2.6, 0.1\n")
    assert fitted(rollsweep)["speed"] == pytest.approx(2.5, rel=1e-3)


def fitted(rollsweep):
    return json.loads(rollsweep("fit", "e.yaml", "t.csv", "--json").stdout)


FIT = "outcomes: {lost: speed - final_speed, far: distance > 1 m}\nfit: {for: {crr: [0.01, 0.1]}}\n"


def test_fit_takes_an_outcome_at_the_end(rollsweep):
    rollsweep.write("e.yaml", ONE_BALL + FIT + "ends_when: distance > 2 m\n")
    rows = [f"{v}, {100 * (v - speed_at(2, v))}\n" for v in (2, 2.5, 3)]
    rollsweep.write("t.csv", "speed (m/s), lost (cm/s)\n" + "".join(rows))
    assert fitted(rollsweep)["crr"] == pytest.approx(0.05, rel=1e-3)


def test_fit_refuses_a_truth_and_draws(rollsweep):
    rollsweep.write("e.yaml", ONE_BALL + FIT)
    rollsweep.write("t.csv", "speed (m/s), far\n1, 1\n0.5, 0\n")
    assert "far is true or false" in rollsweep.refusal("fit", "e.yaml", "t.csv")
    drawn = "duration: 20, speed: [1, 2], friction: {distribution: normal, mean: 0.5, sd: 0.01}"
    sample = "sample: {count: 4, over: [friction]}\n"
    rollsweep.write("e.yaml", ONE_BALL.replace("duration: 20", drawn) + FIT + sample)
    rollsweep.write("t.csv", "speed (m/s), distance (m)\n1, 1.4\n2, 5.7\n")
    assert "`over`" in rollsweep.refusal("fit", "e.yaml", "t.csv")
