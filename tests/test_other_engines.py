"""The advice for other engines. The long tests follow it in each engine that is installed."""

import json
import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from conftest import BUILD, ROOT

# Radius, f/r and launch speed.
CAROM = (0.03075, 0.006, 0.5)
BEAD = (0.003, 0.02, 0.25)
BEARING = (0.02, 2.5e-4, 0.05)
BOULDER = (0.5, 0.04, 1.0)
CHRONO_PYTHON = os.environ.get("CHRONO_PYTHON")


def slowing(crr):
    return 9.81 * crr / 1.4


def calibrate(rollsweep, ball, *options):
    radius, crr, speed = ball
    time = np.linspace(0, 0.9 * speed / slowing(crr), 60)
    rows = "".join(f"{t:.12g},{speed * t - slowing(crr) / 2 * t**2:.12g}\n" for t in time)
    path = rollsweep.write("roll.csv", "t (s),x (m)\n" + rows)
    return rollsweep("calibrate", path, "--radius", radius, "--no-plot", *options).stdout


def advice(rollsweep, ball, *options):
    return json.loads(calibrate(rollsweep, ball, "--json", *options))["engines"]


@pytest.mark.parametrize(
    "ball, options, expected",
    [
        ((0.05, 0.002, 0.1), [], {}),
        (CAROM, [], {"bullet": ["1/60"]}),
        (BEAD, [], {"mujoco": ["solref"], "bullet": ["1/60"], "chrono": ["10.0.0"]}),
        (BEARING, [], {"mujoco": ["2 times"], "bullet": ["1/60"]}),
        (BOULDER, [], {"chrono": ["at any step"]}),
        ((0.1, 0.005, 0.2), [], {"chrono": ["at a step of 1 ms"]}),
        (
            (0.05, 0.001, 0.05),
            ["--shape", "shell"],
            {"mujoco": ["2/3"], "bullet": ["2/3"], "chrono": ["2/3"], "liggghts": ["solid"]},
        ),
        (
            (0.05, 0.001, 0.05),
            ["--shape", "hoop"],
            {engine: ["hoop"] for engine in ("mujoco", "bullet", "chrono", "liggghts")},
        ),
    ],
)
def test_only_the_bodies_that_need_a_warning_get_it(rollsweep, ball, options, expected):
    text = calibrate(rollsweep, ball, *options)
    assert text.count("Warning: ") == sum(map(len, expected.values()))
    for name, engine in advice(rollsweep, ball, *options).items():
        assert {"parameter", "value", "settings"} <= engine.keys()
        for words, warning in zip(expected.get(name, []), engine["warnings"], strict=True):
            assert words in warning and warning in text


def test_the_step_is_for_the_fastest_moment_of_a_roll_that_speeds_up(rollsweep):
    rows = "".join(f"{t},{0.1 * t + 0.1 * t**2:.12g}\n" for t in np.arange(41) / 10)
    path = rollsweep.write("down.csv", "t (s),x (m)\n" + rows)
    done = rollsweep("calibrate", path, "--radius", "5cm", "--incline", "3deg", "--json")
    engines = json.loads(done.stdout)["engines"]
    breaking_threshold = 0.02 * 3**0.5 * 0.05
    assert engines["bullet"]["max_timestep"] == pytest.approx(breaking_threshold / 0.9, rel=0.005)
    assert engines["bullet"]["min_timestep"] is engines["ode"]["max_timestep"] is None


def random_balls(count):
    bounds = np.log([[0.002, 0.003, 0.1], [0.5, 0.05, 2]])
    return np.exp(np.random.default_rng(1).uniform(*bounds, (count, 3))).tolist()


def error_in(command, ball, value, timestep, *remedy):
    """Of the deceleration, relative to the closed form."""
    radius, crr, speed = ball
    seconds = min(5, 0.8 * speed / slowing(crr))  # long, since Chrono 10 jitters
    steps = min(20000, int(seconds / timestep))
    arguments = map(str, [*command, radius, value, speed, timestep, steps, 1, *remedy])
    return float(subprocess.check_output(list(arguments)).split()[1]) / slowing(crr) - 1


def built(engine, header):
    if not os.path.exists(f"/usr/include/{header}"):
        pytest.skip(f"{engine} is not installed; `make bench-engines` installs it")
    subprocess.run(["make", f"BUILD={BUILD}", BUILD / "bench" / engine], cwd=ROOT, check=True)
    return [BUILD / "bench" / engine]


@pytest.mark.long
def test_bullet_is_right_up_to_the_advised_step_or_with_the_remedy(rollsweep):
    bullet = built("bullet", "bullet")
    for ball in [CAROM, *random_balls(40)]:
        given = advice(rollsweep, ball)["bullet"]
        timestep = min(given["max_timestep"], 1 / 60)
        assert abs(error_in(bullet, ball, given["value"], timestep)) < 1e-4, ball
        assert abs(error_in(bullet, ball, given["value"], 1 / 60, "remedy")) < 1e-4, ball
    assert error_in(bullet, CAROM, CAROM[0] * CAROM[1], 1 / 240) > 0.1


@pytest.mark.long
def test_mujoco_is_right_unless_warned_or_with_the_remedy(rollsweep):
    mujoco = built("mujoco", "mujoco")
    for ball in random_balls(40):
        given = advice(rollsweep, ball)["mujoco"]
        if any("raises" in warning for warning in given["warnings"]):
            continue
        remedy = ["remedy"] if given["warnings"] else []
        assert (
            abs(error_in(mujoco, ball, given["value"], given["max_timestep"], *remedy)) < 0.01
        ), ball
    assert error_in(mujoco, BEARING, 5e-6, 0.002) == pytest.approx(1, abs=0.02)
    assert error_in(mujoco, BEAD, BEAD[0] * BEAD[1], 0.002) > 0.02


@pytest.mark.long
@pytest.mark.skipif(not CHRONO_PYTHON, reason="CHRONO_PYTHON must name a Python with pychrono")
def test_chrono_is_right_between_the_advised_steps_or_with_the_remedy(rollsweep):
    chrono = [CHRONO_PYTHON, ROOT / "tests/bench/chrono.py"]
    for ball in [CAROM, BOULDER, *random_balls(20)]:
        given = advice(rollsweep, ball)["chrono"]
        shortest, longest = given["min_timestep"], min(given["max_timestep"], 0.01)
        trials = [[shortest], [longest]] if shortest < longest else [[longest, "remedy"]]
        for trial in trials:
            assert abs(error_in(chrono, ball, given["value"], *trial)) < 0.01, (ball, trial)
    assert abs(error_in(chrono, BOULDER, BOULDER[0] * BOULDER[1], 0.005)) > 0.1


@pytest.mark.long
@pytest.mark.skipif(not shutil.which("liggghts"), reason="liggghts is not installed")
@pytest.mark.parametrize("ball", [BEAD, CAROM, (0.3, 0.04, 1.0)])
def test_liggghts_is_right(rollsweep, ball):
    radius, crr, speed = ball
    timestep = 0.01 * radius  # a tenth of the Rayleigh time
    steps = int(0.3 * speed / slowing(crr) / timestep)
    value = advice(rollsweep, ball)["liggghts"]["value"]
    command = ["liggghts", "-log", "none", "-in", ROOT / "tests/bench/liggghts.in"]
    for name, setting in dict(r=radius, crr=value, speed=speed, dt=timestep, steps=steps).items():
        command += ["-var", name, str(setting)]
    printed = subprocess.check_output(command, cwd=rollsweep.folder, text=True)
    first, second = map(float, re.findall(r"^speed (\S+)", printed, re.M))
    assert (first - second) / (steps * timestep) == pytest.approx(slowing(crr), rel=0.01)
