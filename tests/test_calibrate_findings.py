"""No coefficient is far off without a word: slides, dips, slopes and glitches."""

import json
import re

import numpy as np
import pytest
import rollsweep as package
from conftest import PROGRAM
from scipy.integrate import solve_ivp
from test_calibrate import table
from test_calibrate_tracks import answer, refusal

PULL = 9.81 / 1.4


def kinds(found):
    return [finding["kind"] for finding in found["findings"]]


def kicked(time, speed, crr, friction, spin=0.0):
    """The position and speed of a ball that slides, rolls and rests. `spin` is 1 if it rolls."""
    sliding = 9.81 * friction * np.sign(1 - spin)
    end = speed * (1 - spin) / 3.5 / sliding
    slid, late = time.clip(0, end), speed - sliding * end
    rolled = (time - end).clip(0, late / (PULL * crr))
    position = speed * slid - sliding * slid**2 / 2 + late * rolled - PULL * crr * rolled**2 / 2
    return position, (speed - sliding * slid - PULL * crr * rolled) * (time >= 0)


def over(time, speed, crr, slope=0.0, height=0.0, centre=0.0, width=1.0):
    """The side view of a roll on z = slope x + a bell, for as long as it goes forwards."""

    def rates(_, state):
        x, speed = state
        u = (x - centre) / width
        bell = height * np.exp(-u * u / 2) / width
        rise, bend = slope - u * bell, (u * u - 1) * bell / width
        cosine = 1 / np.hypot(1, rise)
        load = 9.81 * cosine + bend * cosine**3 * speed**2
        return speed * cosine, -(9.81 * rise * cosine + crr * load) / 1.4

    def stops(_, state):
        return state[1]

    stops.terminal = True
    span = 0, time[-1]
    done = solve_ivp(
        rates, span, (0, speed), t_eval=time, events=stops, rtol=1e-6, max_step=width / speed
    )
    x = done.y[0]
    return done.t, x, slope * x + height * np.exp(-(((x - centre) / width) ** 2) / 2)


def random_track(random, shape):
    """The text of a file, and the true crr."""
    crr, stop = 10 ** random.uniform(-2.3, -1.1), random.uniform(2, 6)
    speed = PULL * crr * stop
    time = np.arange(0, stop * random.uniform(0.5, 1), 1 / random.choice([15, 30, 60, 120, 240]))
    length = speed * time[-1] * (1 - time[-1] / stop / 2)
    if shape == "slide":
        x = kicked(time, 1.4 * speed, crr, random.uniform(0.15, 0.8), random.uniform(-0.5, 0.5))[0]
        y = 0 * x
    elif shape == "slope":
        time, x, y = over(time, speed, crr, crr * random.uniform(-2, 3))
    else:
        height = {"level": 0, "dip": -1, "hump": 1}[shape] * crr * length
        place = length * random.uniform([0.1, 0.04], [0.9, 0.25])
        time, x, y = over(time, speed, crr, 0, height * 10 ** random.uniform(-2, -0.3), *place)
    view = random.choice({"level": ["side", "above", "x"], "slope": ["side"]}.get(shape, VIEWS))
    if view == "above":
        heading = random.uniform(0, 2 * np.pi)
        x, y = x * np.cos(heading), x * np.sin(heading)
    points = np.array([x, y + 0.3][: 1 if view == "x" else 2])
    points += random.normal(0, min(3e-3, length * 10 ** random.uniform(-4, -2.5)), points.shape)
    unit, size = [("m", 1), ("cm", 100), ("mm", 1000)][random.integers(3)]
    header = ",".join(["t (s)", f"x ({unit})", f"y ({unit})"][: 1 + len(points)])
    return table(header, time, *(size * points), digits=".6g"), crr


VIEWS = ["side", "side", "x"]
SHAPES = ["level", "slope", "level", "dip", "slide", "level", "hump", "slide", "dip", "hump"]


def check_tracks(rollsweep, seed):
    random, silent, alarms = np.random.default_rng(seed), [], 0
    for index, shape in enumerate(SHAPES * 10):
        text, crr = random_track(random, shape)
        run = rollsweep.start(
            "calibrate", rollsweep.write("roll.csv", text), "--radius=2cm", "--json"
        )
        printed = run.communicate()[0]
        assert run.returncode in (0, 2)
        found = json.loads(printed) if run.returncode == 0 else None
        is_flagged = not found or bool(found["findings"])
        alarms += is_flagged and shape == "level"
        if not is_flagged and abs(found["crr"] / crr - 1) > 0.2:
            silent.append((index, shape))
    assert not silent and alarms <= 5


def test_no_track_is_far_off_without_a_word(rollsweep):
    check_tracks(rollsweep, 1)


@pytest.mark.parametrize("start, spin", [(0, -1), (0, 0), (0, 1.6), (-1, -1), (-1, 0)])
@pytest.mark.parametrize("column", [0, 1])
def test_a_slide_is_left_out(rollsweep, column, start, spin):
    time = np.arange(start, 4 if start == 0 else 12, 1 / 30)
    values = kicked(time, 4, 0.07, 0.7, spin)[column]
    values += np.random.default_rng(1).normal(0, [1e-3, 1e-2][column], len(time))
    found, notes = answer(rollsweep, table(["t (s),x (m)", "t (s),v (m/s)"][column], time, values))
    assert found["crr"] == pytest.approx(0.07, rel=0.005) and not kinds(found)
    assert found["rolls"][0]["slid"] and notes.startswith("note: roll.csv:")
    end = 4 * abs(1 - spin) / 3.5 / (9.81 * 0.7)
    assert found["rolls"][0]["from"] == pytest.approx(end + 1 / 60, abs=1 / 30)


def test_a_rough_patch_at_the_end_is_no_slide(rollsweep):
    time = np.arange(90) / 30
    x = 2 * time - 0.05 * time**2 - 0.25 * (time - 1).clip(0) ** 2
    assert "was touched" in refusal(rollsweep, table("t,x", time, x), "--to=1.5")


@pytest.mark.parametrize("slope, height", [(0, -0.1), (0, 0.02), (-0.1, 0.03), (-0.3, -0.05)])
def test_a_wavy_side_view_is_refused_and_fitted_with_up(rollsweep, slope, height):
    text = table("t,x,y", *over(np.arange(60) / 50, 1, 0.01, slope, height, 0.6, 0.2))
    message = refusal(rollsweep, text)
    assert "--up" in message and "--incline" not in message
    found = answer(rollsweep, text, "--up=y")[0]
    assert found["crr"] == pytest.approx(0.01, rel=0.02) and not kinds(found)


def test_a_slope_is_a_finding_until_the_incline_is_given(rollsweep):
    text = table("t,x,y", *over(np.arange(90) / 30, 1, 0.01, 0.005))
    assert kinds(answer(rollsweep, text)[0]) == ["slope"]
    assert not kinds(answer(rollsweep, text, "--incline=0")[0])
    found = answer(rollsweep, text, f"--incline={-np.degrees(0.005)}")[0]
    assert found["crr"] == pytest.approx(0.01, rel=1e-3) and not kinds(found)


def test_a_roll_too_short_for_its_noise_is_a_finding(rollsweep):
    time = np.arange(20) / 30
    x = time - 0.05 * time**2 + np.random.default_rng(1).normal(0, 1e-3, 20)
    assert kinds(answer(rollsweep, table("t,x", time, x))[0]) == ["imprecise"]


def test_a_misfit_comes_ahead_of_the_value_and_warns_in_python(rollsweep, monkeypatch):
    monkeypatch.setenv("ROLLSWEEP_PROGRAM", str(PROGRAM))
    time, x, _ = over(np.arange(120) / 30, 0.5, 0.01, 0, -0.002, 0.7, 0.1)
    found = answer(rollsweep, table("t (s),x (m)", time, x))[0]
    message = found["findings"][0]["message"]
    assert kinds(found)[0] == "misfit"
    printed = rollsweep("calibrate", "roll.csv", "--radius=5cm", "--no-plot").stdout
    assert printed.index(message) < printed.index("coefficient f")
    with pytest.warns(package.RollsweepNote, match=re.escape(message.partition("roll.csv")[2])):
        package.calibrate(rollsweep.folder / "roll.csv", radius="5cm")
