"""Known drag on the flat, and the parameters that simulate the law that was found."""

import numpy as np
import pytest
from test_calibrate import PATH, TIME, calibrate, table
from test_calibrate_tracks import answer, refusal

AIR = 1.1 * 0.5 * np.pi * 0.05**2 / (2 * 0.02 * 1.4)
KNOWN = "--set=drag_coefficient=0.5", "--set=mass=20g", "--set=air_density=1.1"


def in_air(time, a=0.2, speed=3):
    """The closed form of dv/dt = -a - AIR v^2: the position and the speed."""
    start = np.arctan(speed * np.sqrt(AIR / a))
    phase = (start - np.sqrt(a * AIR) * time).clip(0)
    return np.log(np.cos(phase) / np.cos(start)) / AIR, np.sqrt(a / AIR) * np.tan(phase)


def stop_distance(rollsweep, found, speed):
    results = rollsweep.sweep(**found["parameters"], speed=speed, accuracy="0.1 %")
    return float(results.stop_distance.squeeze())


@pytest.mark.parametrize("column, header", enumerate(["t,x", "t,v"]))
def test_known_drag_is_taken_out(rollsweep, column, header):
    time = np.arange(240) / 30
    text = table(header, time, in_air(time)[column])
    assert calibrate(rollsweep, text)["law"] == "speed-dependent"
    found = calibrate(rollsweep, text, *KNOWN)
    assert found["deceleration"] == pytest.approx(0.2, rel=1e-5) and found["law"] == "constant"
    assert found["rolls"][0]["replay_rms"] < 2e-3
    assert stop_distance(rollsweep, found, 3) == pytest.approx(in_air(99)[0], rel=1e-3)


def test_the_interval_holds_the_truth_in_air(rollsweep):
    random, time, covered = np.random.default_rng(1), np.arange(330) / 30, 0
    for _ in range(30):
        path = in_air(time)[0] + random.normal(0, 3e-3, len(time))
        found = calibrate(rollsweep, table("t,x", time, path), *KNOWN)
        covered += found["deceleration_low"] < 0.2 < found["deceleration_high"]
    assert covered >= 27


def test_the_parameters_simulate_the_law(rollsweep):
    found = calibrate(rollsweep, table("t,x", TIME, PATH))
    assert stop_distance(rollsweep, found, 0.5) == pytest.approx(0.5**2 / 0.2, rel=1e-3)
    a0, a1, speed = 0.1, 0.2, 1
    path = (speed + a0 / a1) * (1 - np.exp(-a1 * TIME)) / a1 - a0 / a1 * TIME
    found = calibrate(rollsweep, table("t,x", TIME, path), "--shape=shell")
    expected = speed / a1 - a0 / a1**2 * np.log(1 + a1 * speed / a0)
    assert stop_distance(rollsweep, found, speed) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(
    "options, cause",
    [
        (KNOWN[:1], "mass"),
        (["--set=mass=-1"], "mass"),
        (["--set=mass"], "mass"),
        (["--set=crr=0.1"], "cannot be set"),
        (["--set=drag_coefficient=50", KNOWN[1]], "drag"),
    ],
)
def test_bad_drag_is_refused(rollsweep, options, cause):
    assert cause in refusal(rollsweep, table("t,x", TIME, PATH), *options)


def test_a_straight_climb_is_a_finding(rollsweep):
    time, slope = np.arange(40) / 100, np.radians(20)
    along = time - 9.81 / 1.4 * np.sin(slope) * time**2 / 2
    text = table("t (s),x (m),y (m)", time, along * np.cos(slope), along * np.sin(slope))
    assert "slope" in [each["kind"] for each in answer(rollsweep, text)[0]["findings"]]
