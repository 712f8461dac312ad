"""Lost frames, runs side by side, and tracks that are not straight and even."""

import json

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from test_calibrate import PATH, TIME, calibrate, table


def answer(rollsweep, text, *options):
    rollsweep.write("roll.csv", text)
    done = rollsweep("calibrate", "roll.csv", "--radius=5cm", "--json", *options)
    return json.loads(done.stdout), done.stderr


def refusal(rollsweep, text, *options):
    rollsweep.write("roll.csv", text)
    return rollsweep.refusal("calibrate", "roll.csv", "--radius=5cm", *options)


@pytest.mark.parametrize("placeholder", [0, -1, 9999])
@pytest.mark.parametrize("lost", [[0], [40], [0, 1, 12, 13, 15, 30], list(range(10, 22))])
def test_lost_frames_are_left_out_with_a_note(rollsweep, placeholder, lost):
    x, y = 50 + 60 * PATH, 20 - 80 * PATH
    x[lost] = y[lost] = placeholder
    found, notes = answer(rollsweep, table("t (s),x (cm),y (cm)", TIME, x, y))
    assert found["deceleration"] == pytest.approx(0.1, rel=1e-6) and found["law"] == "constant"
    assert notes.startswith(f"note: roll.csv:{lost[0] + 2}: ") and notes.endswith(f" {len(lost)}\n")


def test_lost_speeds(rollsweep):
    speed = 0.5 - 0.1 * TIME
    speed[[7, 8, 20]] = 0
    found, notes = answer(rollsweep, table("t (s),v (m/s)", TIME, speed))
    assert found["deceleration"] == pytest.approx(0.1, rel=1e-6) and notes.endswith(" 3\n")


@pytest.mark.parametrize("origin", [0, 20, 40])
def test_a_true_zero_is_kept(rollsweep, origin):
    found, notes = answer(rollsweep, table("t (s),x (m)", TIME, PATH - PATH[origin]))
    assert found["rolls"][0]["rows"] == 41 and notes == ""


SECOND = 0.6 * TIME - 0.06 * TIME**2
RUNS = {
    "Time (s) Run #1,Time (s) Run #2,Position (m) Run #1,Position (m) Run #2": "ttab",
    "Run 1: Time (s),Run 1: x (m),Latest: Time (s),Latest: x (m)": "tatb",
    "t_trial1,x_trial1,t_trial2,x_trial2": "tatb",
    "t,x,t,x": "tatb",
    "Time (s),x (m) (Run 1),x (m) (Run 2)": "tab",
}


@pytest.mark.parametrize("header", RUNS)
def test_runs_side_by_side_are_pooled(rollsweep, header):
    columns = {"t": TIME, "a": PATH, "b": np.where(TIME < 3, SECOND, np.nan)}
    text = table(header, *(columns[key] for key in RUNS[header])).replace("nan", "")
    found, notes = answer(rollsweep, text)
    assert [roll["deceleration"] for roll in found["rolls"]] == pytest.approx([0.1, 0.12])
    assert found["deceleration"] == pytest.approx(0.11) and "blank" not in notes


def test_options_pick_one_run_or_apply_to_all(rollsweep):
    text = table("t,a,t,a", TIME, PATH, TIME, SECOND)
    assert calibrate(rollsweep, text, "--position=a")["deceleration"] == pytest.approx(0.11)
    assert calibrate(rollsweep, text, "--position=4")["deceleration"] == pytest.approx(0.12)


def swing(random):
    """A ball in a circular valley, with f/r = 0.009, filmed from the side; and its first top."""
    radius = random.uniform(0.4, 2)

    def rates(_, state):
        angle, rate = state
        pull = np.sin(angle) + 0.009 * np.cos(angle) * np.tanh(rate / 1e-2)
        return rate, -9.81 / 1.4 / radius * pull

    time = np.arange(900) / 100
    angle = solve_ivp(rates, (0, 9), (-random.uniform(0.4, 0.8), 0), t_eval=time, rtol=1e-7).y[0]
    x, y = radius * np.array([np.sin(angle), -np.cos(angle)]) + random.normal(0, 3e-4, (2, 900))
    return time, x, y, np.argmax(angle)


@pytest.mark.parametrize("seed", range(8))
def test_a_climb_in_a_valley_is_refused(rollsweep, seed):
    random = np.random.default_rng(seed)
    time, x, y, top = swing(random)
    first = int(top * random.uniform(0.5, 0.8))
    window = f"--from={time[first]}", f"--to={time[top]}"
    assert "path is curved" in refusal(rollsweep, table("t,x,y", time, x, y), *window)
    assert "path is curved" in refusal(rollsweep, table("t,x", time, x), *window, "--incline=-9")
    climb = slice(top // 2, top)
    assert "path is curved" in refusal(rollsweep, table("t,x,y", time[climb], x[climb], y[climb]))


def test_a_slope_must_be_declared(rollsweep):
    time = np.arange(60) / 10
    path = np.where(time < 2, time - 0.25 * time**2, 1 - 0.1 * (time - 2) ** 2)
    message = refusal(rollsweep, table("t,x", time, path))
    assert message.startswith("roll.csv:22: the body rolls back") and "--incline" in message


def test_a_level_stretch_between_two_ramps_is_accepted(rollsweep):
    def rates(_, state):
        x, speed = state
        return speed, -0.1 * np.tanh(speed / 1e-3) - 2 * np.sign(x) * (abs(x) > 0.5)

    time = np.arange(300) / 50
    x = solve_ivp(rates, (0, 6), (-0.5, 1.2), t_eval=time, max_step=2e-3).y[0]
    found = calibrate(rollsweep, table("t,x", time, x), "--to=0.8")
    assert found["deceleration"] == pytest.approx(0.1, rel=1e-6)


@pytest.mark.parametrize("seed", range(30))
def test_noisy_straight_rolls_are_accepted_even_before_a_bounce(rollsweep, seed):
    random = np.random.default_rng(seed)
    a, stop = 10 ** random.uniform(-1.5, 0), random.uniform(2, 6)
    time = np.arange(0, 1.2 * stop, 1 / random.choice([10, 30, 120]))
    length = a * stop**2 / 2
    along = length - a / 2 * (stop - time).clip(0) ** 2
    wall = length * (random.uniform(0.6, 0.9) if seed % 2 else 2)
    options = [f"--to={time[along < wall][-1] + 1e-6}"]
    heading = random.uniform(0, 2 * np.pi)
    points = np.outer([np.cos(heading), np.sin(heading)], wall - abs(wall - along))
    points += random.normal(0, length * 10 ** random.uniform(-4, -2), points.shape)
    found = calibrate(rollsweep, table("t,x,y", time, *points), *options)
    assert abs(found["deceleration"] - a) < 2 * (found["deceleration_high"] - found["deceleration"])
