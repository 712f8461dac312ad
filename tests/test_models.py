"""What sets the models apart."""

import re
import subprocess
import sys

import numpy as np
import pytest
import xarray as xr
from conftest import ROOT, findings_of
from laws import deceleration, worst, worst_error

STOPPED, MOVING = 1, 2


def test_native_is_41_percent_too_strong_on_the_diagonal(rollsweep):
    data = rollsweep.sweep(model="native", heading=[0, 45, 30])
    ratio = data.deceleration / deceleration(data)
    assert ratio.values[:2] == pytest.approx([1, np.sqrt(2)], rel=1e-6)
    assert data.deflection.sel(heading=30) > 0.01


def test_viscous_decays_exponentially(rollsweep):
    path = rollsweep.file(
        "parameters: {model: viscous, viscous_speed: [1, 2], timestep: 1 ms, duration: 5}\n"
        "record: {every: 0.5}"
    )
    data, path = xr.load_dataset(path), xr.load_dataset(path, group="trajectory")
    rate = deceleration(data) / data.viscous_speed
    assert worst_error(path.linear_speed, (1 - rate * 0.001) ** (path.time / 0.001)) < 1e-8
    assert worst_error(data.deceleration_a1, rate) < 1e-6
    assert worst_error(data.deceleration_a1_theory, rate) < 1e-12
    assert worst(data.deceleration_a0) < 1e-8
    assert data.deceleration_theory.isnull().all()


def test_a_dry_model_has_no_speed_dependence(rollsweep):
    data = rollsweep.sweep(model=["clamped", "spring"])
    assert worst_error(data.deceleration_a0, deceleration(data)) < 1e-6
    assert worst(data.deceleration_a1) < 1e-8


def test_viscous_cannot_hold_a_slope_and_spring_can(rollsweep):
    data = rollsweep.sweep(model=["viscous", "spring"], incline=1, speed=[0, 1], settle=20)
    viscous, spring = data.sel(model="viscous"), data.sel(model="spring")
    assert (viscous.status == MOVING).all()
    assert worst_error(viscous.final_speed, np.tan(np.radians(1)) / 0.04) < 1e-6
    assert (spring.status == STOPPED).all() and worst(spring.final_speed) < 1e-9
    assert worst(spring.creep) < 0.5 * np.radians(0.05)  # no more than the spring unwinding


def test_rolling_resistance_brakes_spin_only_in_constant_and_native(rollsweep):
    models = ["none", "clamped", "aligned", "viscous", "spring", "constant", "native"]
    path = rollsweep.file(
        f"parameters: {{model: {models}, speed: 0, spin: 2, duration: 1}}\nrecord: {{every: 1}}"
    )
    spin = xr.load_dataset(path, group="trajectory").angular_speed.sel(time=1).values
    braked = 2 - 0.02 * 9.81 / (0.4 * 0.25)
    assert spin == pytest.approx([2] * 5 + [braked] * 2, rel=1e-6)


def test_spin_ends_when_its_own_coefficient_says(rollsweep):
    data = rollsweep.sweep(
        model=["clamped", "aligned", "native"], speed=[0, 0.1], spin=[3, -3], spin_coefficient=0.01
    )
    time = 0.4 * 0.25 * 3 / (0.01 * 9.81)
    late = data.stop_time - time
    assert (late >= 0).all() and (late < data.timestep).all()
    assert worst_error(data.stop_time_theory, time) < 1e-12
    assert worst_error(data.deceleration.sel(speed=0.1), deceleration(data)) < 1e-6


@pytest.mark.unsanitized
def test_the_scorecard_is_what_its_experiment_gives(rollsweep):
    page = (ROOT / "docs/scorecard.md").read_text()
    costs = re.findall(r"^\| `(\w+)` .* (\S+) \|$", page, re.M)  # timed, so taken as they are
    bench = rollsweep.write("costs.txt", "".join(f"  {model} {cost}\n" for model, cost in costs))
    results = rollsweep.file((ROOT / "experiments/models.yaml").read_text())
    command = [sys.executable, ROOT / "analysis/scorecard.py", results, bench]
    assert subprocess.run(command, capture_output=True, text=True).stdout == page


def test_a_ball_that_only_spins_has_stopped(rollsweep):
    data = rollsweep.sweep(
        model=["clamped", "aligned", "spring"], spin=-3, spin_coefficient=[0, 0.01], duration=12
    )
    slowing = 9.81 * 0.04 / 1.4
    assert data.stop_time.notnull().all() and not findings_of(data)
    np.testing.assert_allclose(data.stop_distance, 1 / (2 * slowing), rtol=5e-3)
    np.testing.assert_allclose(data.stop_time.sel(spin_coefficient=0), 1 / slowing, rtol=2e-2)
    np.testing.assert_allclose(data.final_spin, [[-3, 0]] * 3, atol=1e-6)
