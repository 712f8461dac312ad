import numpy as np
import pytest
from laws import SHAPES, k_of, worst, worst_error

STOPPED, MOVING = 1, 2


@pytest.mark.parametrize("model, timestep", [("clamped", "auto"), (["clamped", "aligned"], 0.005)])
def test_it_coasts_down_as_the_closed_form_says(rollsweep, model, timestep):
    data = rollsweep.sweep(
        "cart",
        model=model,
        shape=SHAPES,
        mass=[0.1, 1000],
        wheel_mass=[0.5, 10],
        radius=[0.02, 0.4],
        incline=[-3, 1],
        crr=0.04,
        speed=0.2,
        duration=0.3,
        timestep=timestep,
    )
    slope, wheels = np.radians(data.incline), 4 * data.wheel_mass
    share = (data.mass + wheels) / (data.mass + wheels * (1 + k_of(data)))
    expected = 9.81 * (0.04 * np.cos(slope) - np.sin(slope)) * share
    assert worst_error(data.deceleration, expected) < 1e-6
    assert worst_error(data.deceleration_theory, expected) < 1e-12
    assert worst_error(data.coefficient_fit, data.coefficient) < 1e-6


def test_it_skids_with_the_friction_that_it_has(rollsweep):
    data = rollsweep.sweep("cart", crr=[0.02, 0.5], friction=0.1, incline=40, speed=2, duration=1)
    slope = np.radians(40)
    braking = 2 + 9.81 * np.sin(slope) - data.final_speed.values
    assert braking == pytest.approx(0.1 * 9.81 * np.cos(slope), rel=0.005)


def test_it_holds_a_slope_up_to_its_crr(rollsweep):
    inclines = np.degrees(np.arctan([0.99 * 0.02, 1.01 * 0.02])).tolist()
    data = rollsweep.sweep("cart", incline=inclines, speed=0, duration=3)
    assert data.status.values.tolist() == [STOPPED, MOVING]
    assert worst(data.creep[0]) < 1e-9


def test_it_has_only_the_results_that_apply(rollsweep):
    data = rollsweep.sweep("cart", duration=0.1)
    assert "final_x" in data and "impact_speed" not in data and "heading" not in data
