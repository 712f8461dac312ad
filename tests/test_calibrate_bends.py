"""Rolls that curve, seen from above; and the tilts, valleys and bounces that look like them."""

import json

import numpy as np
import pytest
from scipy.integrate import cumulative_trapezoid, solve_ivp
from test_calibrate import table
from test_calibrate_findings import PULL, kinds, over
from test_calibrate_tracks import answer, refusal, swing

SPEED, SLOWING = 0.9, 0.3
LENGTH = SPEED**2 / (2 * SLOWING)
TIME = np.arange(-0.3, 3.5, 1 / 30)
ALONG = LENGTH - SLOWING / 2 * (SPEED / SLOWING - TIME).clip(0, 3) ** 2


def curve(heading):
    """The points of the roll, x + iy, on a path whose heading in degrees is a function of the
    share of its length."""
    fine = np.linspace(0, LENGTH, 5000)
    directions = np.exp(1j * np.radians(heading(fine / LENGTH)))
    return np.interp(ALONG, fine, cumulative_trapezoid(directions, fine, initial=0))


def filmed(points, time=TIME, noise=3e-4):
    x, y = np.random.default_rng(1).normal([points.real, points.imag], noise)
    return table("t (s),x (m),y (m)", time, x, y)


@pytest.mark.parametrize("start", [0, -8, 130])
@pytest.mark.parametrize("bend", [14, -20, 60, 180, -300])
def test_an_arc_is_measured_along_its_length(rollsweep, bend, start):
    found = answer(rollsweep, filmed(curve(lambda share: start + bend * share)), "--incline=0")[0]
    assert found["deceleration"] == pytest.approx(SLOWING, rel=0.005) and not kinds(found)


def test_a_path_that_winds_both_ways_is_measured_along_its_length(rollsweep):
    text = filmed(curve(lambda share: 30 * np.sin(2 * np.pi * share)))
    found = answer(rollsweep, text, "--incline=0")[0]
    assert found["deceleration"] == pytest.approx(SLOWING, rel=0.005)


def test_speeds_are_measured_along_an_arc(rollsweep):
    time = np.arange(80) / 30
    turn = np.radians(70) * (SPEED * time - SLOWING * time**2 / 2) / LENGTH
    velocity = (SPEED - SLOWING * time) * np.exp(1j * turn)
    text = table("t (s),vx (m/s),vy (m/s)", time, velocity.real, velocity.imag)
    found = answer(rollsweep, text, "--incline=0", "--speed=2,3")[0]
    assert found["deceleration"] == pytest.approx(SLOWING, rel=0.001) and not kinds(found)


@pytest.mark.parametrize("options", [[], ["--incline=0.5"]])
def test_a_curve_needs_the_word_that_the_floor_is_level(rollsweep, options):
    assert "--incline 0" in refusal(rollsweep, filmed(curve(lambda share: 20 * share)), *options)


@pytest.mark.parametrize("downhill", [50, 90, -130])
@pytest.mark.parametrize("tilt", [0.5, 0.8])
def test_a_curve_that_a_tilt_makes_is_a_finding(rollsweep, tilt, downhill):
    gravity = PULL * np.sin(np.radians(tilt)) * np.exp(1j * np.radians(downhill))

    def rates(_, state):
        return state[1], gravity - SLOWING * state[1] / abs(state[1])

    time = np.arange(72) / 30
    points = solve_ivp(rates, (0, time[-1]), (0j, SPEED + 0j), t_eval=time, rtol=1e-8).y[0]
    text = filmed(points, time)
    assert "tilt" in kinds(answer(rollsweep, text, "--incline=0")[0])


@pytest.mark.parametrize("where", [0.3, 0.5, 0.7])
@pytest.mark.parametrize("kept", [0.95, 0.8])
def test_a_glancing_bounce_is_not_taken_for_resistance(rollsweep, where, kept):
    hit = where * LENGTH
    speed = np.sqrt(SPEED**2 - 2 * SLOWING * hit)
    since = (TIME - (SPEED - speed) / SLOWING).clip(0, kept * speed / SLOWING)
    beyond = kept * speed * since - SLOWING * since**2 / 2
    rollsweep.write("roll.csv", filmed(ALONG.clip(0, hit) + beyond * np.exp(0.7j)))
    with rollsweep.start("calibrate", "roll.csv", "--radius=5cm", "--incline=0", "--json") as child:
        printed, notes = child.communicate()
    if child.returncode:
        assert child.returncode == 2 and "--from or --to" in notes
    else:
        found = json.loads(printed)
        is_doubted = {"misfit", "tilt"} & set(kinds(found))
        assert is_doubted or found["deceleration"] == pytest.approx(SLOWING, rel=0.02)


@pytest.mark.parametrize("seed", range(4))
def test_a_side_view_is_refused_though_it_is_called_level(rollsweep, seed):
    time, x, y, top = swing(np.random.default_rng(seed))
    texts = [
        table("t,x,y", time[part], x[part], y[part])
        for part in (slice(None), slice(top), slice(top // 2, top))
    ]
    texts.append(
        table("t,x,y", *over(np.arange(60) / 50, 1, 0.01, 0, -0.03 * (seed + 1), 0.6, 0.2))
    )
    for text in texts:
        assert "--up" in refusal(rollsweep, text, "--incline=0")
