"""Air drag, and a coefficient that grows with speed."""

import numpy as np
from laws import k_of, worst_error

G = 9.81


def test_a_ball_stops_where_the_closed_form_with_drag_says(rollsweep):
    data = rollsweep.sweep(
        model=["clamped", "aligned"],
        shape=["sphere", "shell"],
        radius=0.11,
        mass=[0.05, 0.43],
        crr=0.06,
        speed=[2, 8],
        heading=30,
        drag_coefficient=0.47,
        accuracy=1e-3,
    )
    a0 = G * 0.06 / (1 + k_of(data))
    c = 1.2 * 0.47 * np.pi * 0.11**2 / (2 * data.mass * (1 + k_of(data)))
    distance = np.log(1 + c * data.speed**2 / a0) / (2 * c)
    time = np.arctan(data.speed * np.sqrt(c / a0)) / np.sqrt(a0 * c)
    assert worst_error(data.stop_distance, distance) < 1e-3
    assert worst_error(data.stop_time, time) < 1e-3
    assert worst_error(data.stop_distance_theory, distance) < 1e-9
    assert worst_error(data.stop_time_theory, time) < 1e-9
    for ending in ("", "_theory"):
        assert worst_error(data["deceleration_a2" + ending], c) < 1e-6
        assert worst_error(data["deceleration_a0" + ending], a0) < 1e-6
    assert data.deceleration_theory.isnull().all()


def test_a_coefficient_that_grows_gives_the_linear_law(rollsweep):
    data = rollsweep.sweep(
        model=["clamped", "constant"],
        shape=["sphere", "cylinder"],
        radius=0.03,
        crr=0.02,
        crr_per_speed="0.03 s/m",
        speed=2,
        accuracy=1e-3,
    )
    a0, a1 = G * 0.02 / (1 + k_of(data)), G * 0.03 / (1 + k_of(data))
    distance = 2 / a1 - a0 / a1**2 * np.log(1 + 2 * a1 / a0)
    assert worst_error(data.deceleration_a0, a0) < 1e-6
    assert worst_error(data.deceleration_a1, a1) < 1e-6
    assert abs(data.deceleration_a2).max() < 1e-6
    assert worst_error(data.stop_distance, distance) < 1e-3
    assert worst_error(data.stop_distance_theory, distance) < 1e-9


def test_a_cart_and_a_groove_have_all_three_terms(rollsweep):
    law = dict(crr=0.02, crr_per_speed=0.01, drag_coefficient=0.8, speed=5, duration=1, radius=0.1)
    cart = rollsweep.sweep("cart", frontal_area="0.5 m^2", mass=10, wheel_mass=1, **law)
    groove = rollsweep.sweep("groove", mass=0.3, **law)
    for data, load, area, inertia in [
        (cart, 14, 0.5, 15.6),
        (groove, 0.3 * 2**0.5, 0.01 * np.pi, 0.54),
    ]:
        terms = [0.02 * G * load, 0.01 * G * load, 0.6 * 0.8 * area]
        for power, force in enumerate(terms):
            assert worst_error(data[f"deceleration_a{power}"], force / inertia) < 1e-4
            assert worst_error(data[f"deceleration_a{power}_theory"], force / inertia) < 1e-12


def test_a_falling_body_nears_its_terminal_speed(rollsweep):
    layout = "obstacles: [{kind: plane}]\nstart: [0, 0, 100]"
    data = rollsweep.sweep(
        "custom",
        layout,
        radius=0.02,
        mass="2.7 g",
        drag_coefficient=0.5,
        duration=2,
    )
    terminal = np.sqrt(2 * 0.0027 * G / (1.2 * 0.5 * np.pi * 0.02**2))
    assert worst_error(data.final_speed, terminal * np.tanh(2 * G / terminal)) < 1e-3


def test_drag_that_a_step_cannot_follow_is_not_reported_as_a_result(rollsweep):
    data = rollsweep.sweep(
        radius=0.1, mass="1 g", speed=20, drag_coefficient=0.5, timestep=[1e-4, 0.01], duration=0.1
    )
    assert data.status.values.tolist() == [2, 4] and data.distance[1].isnull()


def test_the_fitted_coefficient_leaves_out_the_air(rollsweep):
    ball = dict(radius=0.02, mass=0.0027, shape="shell", crr=0.02, drag_coefficient=0.47)
    data = rollsweep.sweep(speed=[0.5, 4], **ball)
    assert abs(data.coefficient_fit / (0.02 * 0.02) - 1).max() < 1e-4
