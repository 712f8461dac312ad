"""Forces and torques on bodies, and the driven cart, against closed forms at the default step."""

import numpy as np
import pytest
import xarray as xr
from pytest import approx

G, M, R, CRR, K = 9.81, 2.0, 0.1, 0.02, 0.4
HELD = CRR * M * G  # the force that the rolling resistance holds
ACCURACY = 0.005
STOPPED, MOVING = 1, 2
SLOWING, DRIVEN = 2, 8


def scene(drive, more="", mass=f"mass: {M},", duration=2):
    return f"""scene: custom
parameters: {{{mass} radius: {R}, crr: {CRR}, duration: {duration}, {more}}}
obstacles: [{{kind: plane, name: floor}}]
bodies: [{{position: [0, 0], {drive}}}]
"""


def ball(rollsweep, *arguments, **options):
    return xr.load_dataset(rollsweep.file(scene(*arguments, **options)))


def close(value):
    return approx(value, rel=ACCURACY)


@pytest.mark.parametrize("drive", ["torque: [0, 0.3, 0]", "force: [3, 0, 0]"])
@pytest.mark.parametrize("shape, k", [("sphere", 0.4), ("cylinder", 0.5)])
def test_a_steady_drive(rollsweep, drive, shape, k):
    data = ball(rollsweep, drive, f"shape: {shape}")
    a = (3 - HELD) / ((1 + k) * M)
    assert data.final_x == close(2 * a)
    assert data.deceleration == close(-a)
    assert data.deceleration_theory == approx(-a)
    assert data.coefficient_fit == close(CRR * R)
    assert data.energy_gain == close(-CRR * 2 * a)
    assert data.why_moving == DRIVEN


def test_a_ball_that_slips(rollsweep):
    data = ball(rollsweep, "torque: [0, 3, 0]", "friction: 0.2")
    assert data.final_x == close(0.2 * G * 2)
    assert data.floor_force_x == close(-0.2 * G * M)
    assert np.isnan(data.deceleration_theory)


def test_a_force_adds_to_the_load(rollsweep):
    data = ball(rollsweep, "force: [3, 0, -20]")
    a = (3 - HELD - CRR * 20) / ((1 + K) * M)
    assert data.final_x == close(2 * a)
    assert data.deceleration_theory == approx(-a)


def test_a_force_lifts_a_ball_or_moves_it_without_gravity(rollsweep):
    assert ball(rollsweep, "force: [0, 0, 30]").final_z == close(R + 2 * (30 / M - G))
    assert ball(rollsweep, "force: [3, 0, 0]", "gravity: 0").final_x == close(2 * 3 / M)


def test_a_weak_drive_leaves_a_ball_at_rest(rollsweep):
    data = ball(rollsweep, f"torque: [0, {0.99 * HELD * R}, 0]")
    assert data.status == STOPPED and data.stop_time == 0
    assert abs(data.final_x) < 1e-8


def test_a_ball_that_slows_against_a_weak_drive(rollsweep):
    drive, a = f"force: [{HELD / 2}, 0, 0]", HELD / 2 / ((1 + K) * M)
    assert ball(rollsweep, drive, "speed: 1").why_moving == SLOWING
    assert ball(rollsweep, drive, "speed: 1", duration=60).stop_distance == close(1 / (2 * a))


@pytest.mark.parametrize("force, length", [(3, 0.5), (3000, 0.0005)])
def test_a_late_pulse_is_waited_for(rollsweep, force, length):
    pulse = f'force: ["if(time > 7 s and time < {7 + length} s, {force} N, 0 N)", 0, 0]'
    data = ball(rollsweep, pulse, "friction: 100", duration=60)
    speed, slowing = (force - HELD) * length / ((1 + K) * M), HELD / ((1 + K) * M)
    assert data.status == STOPPED
    assert data.stop_time == close(7 + length + speed / slowing)
    assert data.stop_distance == close(speed * length / 2 + speed**2 / (2 * slowing))
    assert np.isnan(data.deceleration_theory) or data.deceleration == close(
        data.deceleration_theory
    )


def test_a_ramp_breaks_a_ball_loose(rollsweep):
    data = ball(rollsweep, "force: [1 N * time / 1 s, 0, 0]")
    assert data.final_x == close((2 - HELD) ** 3 / (6 * (1 + K) * M))
    assert data.why_moving == DRIVEN


@pytest.mark.parametrize("frequency", [1, 128])
def test_a_wave(rollsweep, frequency):
    wave = f"force: [3 N * sin(2 * pi * {frequency} Hz * time), 0, 0]"
    data = ball(rollsweep, wave, "model: none")
    assert data.final_x == close(3 / ((1 + K) * M) * 2 / (2 * np.pi * frequency))


def test_a_ball_that_is_spun_up_has_not_stopped(rollsweep):
    data = ball(rollsweep, "torque: [0, 0, 0.01]", duration=3)
    assert data.status == MOVING and data.why_moving == DRIVEN
    assert data.final_spin == close(3 * 0.01 / (K * M * R**2))


def cart(rollsweep, torque, **more):
    given = {"mass": 10, "wheel_mass": 1, "speed": 0, "duration": 2, **more}
    return rollsweep.sweep("cart", drive_torque=torque, **given)


def cart_acceleration(torque):
    return (4 * torque / R - CRR * 14 * G) / (14 + 4 * K)


def test_a_driven_cart(rollsweep):
    data = cart(rollsweep, [0.05, 0.5, -0.5])
    a = cart_acceleration(0.5)
    assert data.final_x.values == approx([0, 2 * a, -2 * a], rel=ACCURACY, abs=1e-8)
    assert data.deceleration_theory.values[1:] == approx([-a, -a])
    assert list(data.status.values) == [STOPPED, MOVING, MOVING]
    assert data.energy_gain.values[1] == close(-CRR * 2 * a)


@pytest.mark.parametrize("crr", [0, CRR])
def test_a_cart_whose_wheels_slip(rollsweep, crr):
    data = cart(rollsweep, [1, 2, 5], friction=0.2, crr=crr, shape="[sphere, cylinder]")
    assert data.final_x.values == close(0.2 * G * 2)
    assert np.isnan(data.deceleration_theory).all()


@pytest.mark.unsanitized
def test_wheels_that_slip_and_grip_again_lose_no_impulse(rollsweep):
    arch = "if(time < 1 s, 2 N*m * sin(pi * 1 Hz * time), 0 N*m)"
    data = cart(rollsweep, arch, friction=0.2, crr=0)
    assert data.final_speed == close(4 * (2 * 2 / np.pi) / R / (14 + 4 * K))
    assert data.energy_gain < -0.05


def test_a_cart_has_no_theory_once_its_front_wheels_slip(rollsweep):
    data = cart(rollsweep, {"from": 0.9, "to": 1.2, "count": 7}, friction=0.3, duration=0.5)
    known = data.where(np.isfinite(data.deceleration_theory), drop=True)
    assert 0 < known.drive_torque.size < 7
    assert known.final_x.values == close(cart_acceleration(known.drive_torque.values) / 8)


def test_a_cart_that_is_driven_for_a_while(rollsweep):
    data = cart(rollsweep, "if(time > 3 s and time < 4 s, 0.5 N*m, 0 N*m)", duration=60)
    speed, slowing = cart_acceleration(0.5), -cart_acceleration(0)
    assert data.stop_distance == close(speed / 2 + speed**2 / (2 * slowing))
    assert np.isnan(data.stop_distance_theory)
    rollsweep("verify", "sweep1.h5")


@pytest.mark.unsanitized
def test_a_late_push_among_grains(rollsweep):
    """The grains are asleep by then. In the end the wall carries the whole force."""
    text = """scene: custom
parameters: {radius: 5 mm, count: 30, duration: 6 s}
obstacles:
  - {kind: plane, friction: 0}
  - {name: wall, kind: plane, position: [0.1, 0], normal: [-1, 0, 0], friction: 0}
  - {kind: revolved, points: [[2 cm, 0], [2 cm, 0.1]], position: [0, 0.1, 0]}
bodies: [{position: [0, 0], radius: 2 cm, mass: 0.1, force: ["if(time > 2 s, 0.5 N, 0 N)", 0, 0]}]
grains: [{fill: {radius: 2 cm, height: 0.1, position: [0, 0.1, 0]}}]
"""
    data = xr.load_dataset(rollsweep.file(text))
    assert data.final_x == approx(0.08, rel=0.01)
    assert data.wall_force_x == approx(0.5, rel=0.02)


@pytest.mark.parametrize(
    "text, words",
    [
        (scene("force: [1, 0, 0]", mass=""), ":4: what a force or a torque does depends on"),
        ("scene: cart\nparameters: {drive_torque: 1, mass: 3}", ":2: what a force or a torque"),
        (scene("force: [1 N * 1 s / (time - 0.7 s), 0, 0]"), "at the time 0.7 s"),
        (scene("torque: [1 N, 0, 0]"), ":4: "),
        (scene("force: [1, 0]"), "three values"),
        (
            "scene: cart\nparameters:\n  drive_torque: 1 N*m * sqrt(1 - time / 1 s)",
            ":3: drive_torque is not a number, or is over 1e+12, at the time 1",
        ),
    ],
)
def test_refusals(rollsweep, text, words):
    assert words in rollsweep.refusal("check", rollsweep.write("bad.yaml", text))


def test_a_deck_refuses_a_drive(rollsweep):
    path = rollsweep.write("driven.yaml", scene("force: [1, 0, 0]"))
    assert "force and torque" in rollsweep.refusal("deck", path, "-o", "deck")
