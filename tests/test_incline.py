"""The law, and rest, on a plane."""

import numpy as np
import pytest
import xarray as xr
from laws import SHAPES, deceleration, k_of, worst, worst_error

EXTREMES = {"radius": "[1 mm, 2 m]", "mass": "[1 mg, 10 t]", "crr": [0.001, 0.2]}
STOPPED, MOVING, DIVERGED = 1, 2, 3


@pytest.mark.parametrize("timestep, duration", [("0.1 ms", 0.05), ("20 ms", 20)])
def test_deceleration_over_the_whole_range(rollsweep, timestep, duration):
    data = rollsweep.sweep(
        model=["clamped", "constant", "aligned"],
        shape=SHAPES,
        incline=[-10, 0, 10],
        timestep=timestep,
        duration=duration,
        **EXTREMES,
    )
    assert worst_error(data.deceleration, deceleration(data)) < 1e-6
    assert worst_error(data.deceleration_theory, deceleration(data)) < 1e-12
    assert worst_error(data.coefficient_fit, data.coefficient) < 1e-4


def test_any_heading_on_the_flat(rollsweep):
    data = rollsweep.sweep(
        model=["clamped", "constant", "aligned"], shape=SHAPES, heading=[0, 30, 45, 90, 200, -17]
    )
    assert worst_error(data.deceleration, deceleration(data)) < 1e-6
    assert worst(data.deflection) < 1e-9
    assert (data.status == STOPPED).all()


def test_a_cylinder_keeps_its_heading_across_a_slope(rollsweep):
    data = rollsweep.sweep(
        model=["clamped", "aligned"], shape=["cylinder", "hoop"], heading=[30, 120], incline=1.5
    )
    assert worst_error(data.deceleration, deceleration(data)) < 1e-6


def test_a_bending_path_has_no_closed_form(rollsweep):
    data = rollsweep.sweep(heading=90, incline=1)
    assert data.deflection > 0.1
    assert np.isnan(data.deceleration_theory) and np.isnan(data.coefficient_fit)


@pytest.mark.parametrize("crr", [0.001, 0.04, 0.2])
@pytest.mark.parametrize("speed", [0, 1e-4])
def test_holds_up_to_the_limit_and_rolls_beyond(rollsweep, crr, speed):
    shares = np.array([-0.99, 0, 0.5, 0.99, 1.01])
    data = rollsweep.sweep(
        model=["clamped", "aligned"],
        shape=SHAPES,
        radius="[1 mm, 2 m]",
        mass="[1 mg, 10 t]",
        incline=np.degrees(np.arctan(shares * crr)).tolist(),
        crr=crr,
        speed=speed * crr,
        duration=1.5,
        timestep="10 ms",
    )
    held, rolling = data.isel(incline=slice(4)), data.isel(incline=4)
    assert (held.status == STOPPED).all()
    assert worst(held.residual_speed) < 1e-9 and worst(held.creep) < 1e-9
    assert (rolling.status == MOVING).all() and rolling.stop_time.isnull().all()
    assert worst_error(rolling.deceleration, deceleration(rolling)) < 1e-6


def test_stop_time_and_distance(rollsweep):
    data = rollsweep.sweep(timestep=[0.02, 0.005, 0.001], speed=[0.5, 2], incline=[-1, 0, 1])
    a, dt = deceleration(data), data.timestep
    late = data.stop_time - data.speed / a
    assert (late >= 0).all() and (late < dt).all()
    # Semi-implicit Euler is short by v0 dt / 2, to within a dt^2 / 8.
    miss = data.stop_distance - (data.speed**2 / (2 * a) - data.speed * dt / 2)
    assert (abs(miss) <= a * dt**2 / 8 + 1e-9).all()
    assert worst_error(data.stop_distance_theory, data.speed**2 / (2 * a)) < 1e-12
    assert worst(data.steps * dt - data.stop_time - 1) < 1e-9


def test_the_turn_of_an_uphill_roll_is_no_stop(rollsweep):
    data = rollsweep.sweep(
        model=["clamped", "constant"], incline=-5, duration=5, timestep=[0.001, 0.005, 0.02]
    )
    assert (data.status == MOVING).all() and data.stop_time.isnull().all()
    assert worst_error(data.deceleration, deceleration(data)) < 1e-6
    assert (data.fit_samples == np.ceil(1 / deceleration(data) / data.timestep)).all()


def test_fewer_than_three_samples_give_nan(rollsweep):
    step = 9.81 * 0.04 / 1.4 * 0.005
    data = rollsweep.sweep(
        model=["clamped", "constant"], speed=[0, 1.5 * step, 2.5 * step], timestep=0.005
    )
    assert data.fit_samples.values.tolist() == [[0, 2, 3]] * 2
    assert data.deceleration.isel(speed=[0, 1]).isnull().all()
    assert worst_error(data.deceleration.isel(speed=2), deceleration(data)) < 1e-6


def test_constant_keeps_its_chatter(rollsweep):
    data = rollsweep.sweep(model="constant")
    one_step = deceleration(data) * data.timestep
    assert data.status == STOPPED
    assert one_step / 2 <= data.residual_speed <= one_step


def test_none_rolls_for_ever(rollsweep):
    data = rollsweep.sweep(model="none")
    assert data.status == MOVING and np.isnan(data.stop_time) and np.isnan(data.creep)
    assert data.distance == pytest.approx(60, rel=1e-9)


def test_a_world_that_blows_up_is_marked_and_the_sweep_goes_on(rollsweep):
    data = rollsweep.sweep(model="constant", coefficient=[0.02, 1e300, 0.01], speed=[1e200, 1])
    assert data.status.values.tolist() == [[3, 1], [3, 3], [3, 1]]
    assert data.deceleration.where(data.status == DIVERGED).isnull().all()


def test_an_abort_inside_ode_costs_one_world(rollsweep):
    """Under `make sanitize`, this also shows that the aborted world leaks nothing."""
    text = "parameters: {model: constant, coefficient: [1e308, 0.02], radius: 1e-3, duration: 1}"
    alone = rollsweep.sweep(
        model="constant", coefficient=0.02, radius=1e-3, duration=1, timestep=0.005
    )
    data = xr.load_dataset(rollsweep.file(text, "--threads", 1, "--set", "timestep=5 ms"))
    assert data.status[0] == DIVERGED
    assert data.distance[1] == alone.distance


def test_sliding_turns_into_rolling(rollsweep):
    data = rollsweep.sweep(
        model=["clamped", "aligned"],
        shape=SHAPES,
        heading=[0, 45],
        slip=1,
        friction=0.2,
        timestep=0.001,
    )
    k = k_of(data)
    time = 1 / (9.81 * (0.2 * (1 + 1 / k) - 0.04 / k))
    late = data.roll_time - time
    assert (late >= 0).all() and (late < data.timestep).all()
    speed = 1 - 0.2 * 9.81 * time
    assert worst(data.roll_speed - (speed - deceleration(data) * late)) < 1e-8
    assert worst_error(data.roll_speed_theory, speed) < 1e-12
    assert worst_error(data.deceleration, deceleration(data)) < 1e-6


def test_without_resistance_a_slide_ends_at_v0_over_1_plus_k(rollsweep):
    data = rollsweep.sweep(model="none", shape=SHAPES, slip=1, duration=1)
    assert worst_error(data.roll_speed, 1 / (1 + k_of(data))) < 1e-9


def test_a_large_ball_is_held_whatever_its_cfm(rollsweep):
    """tan(1 degree) is less than f/r. The yielding of the rolling rows is no motion."""
    data = rollsweep.sweep(
        model=["aligned", "native", "clamped"],
        radius=100,
        crr=0.04,
        incline=1,
        speed=0,
        mass=1,
        cfm=[0.99999e-11, 1e-11, 1.00001e-11, 1e-9],
    )
    assert (data.status == STOPPED).all() and (data.stop_time == 0).all()
