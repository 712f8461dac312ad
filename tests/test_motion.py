"""Obstacles that follow formulas and tables of time, against closed forms."""

import numpy as np
import pytest
import xarray as xr

G = 9.81
R = 0.01
ACCURACY = 0.005
OMEGA = 2 * np.pi * 10
SHAKE = "{shift: [0, 0, stroke * (1 - cos(2 * pi * 10 Hz * time))]}"


def ball_on(obstacle, parameters, extra="", position="[0, 0]", kind="plane"):
    return (
        f"scene: custom\nparameters: {{radius: {R}, {parameters}}}\n"
        f"obstacles: [{{name: plate, kind: {kind}, {obstacle}}}]\n"
        f"bodies: [{{name: ball, position: {position}, velocity: [0, 0, 0]}}]\n{extra}\n"
    )


def run(rollsweep, text):
    return xr.load_dataset(rollsweep.file(text, "--threads", "1"))


def shaken_height(stroke, time):
    """Of a dead ball above its start, until it would leave the plate for the second time."""
    plate = stroke * (1 - np.cos(OMEGA * time))
    if stroke * OMEGA**2 <= G:
        return plate
    leaves = np.arccos(-G / (stroke * OMEGA**2)) / OMEGA
    flown = time - leaves
    flight = stroke * (1 - np.cos(OMEGA * leaves) + OMEGA * np.sin(OMEGA * leaves) * flown)
    return np.where(flown > 0, np.maximum(plate, flight - G * flown**2 / 2), plate)


def shaken(rollsweep, motion, strength, kind="plane"):
    stroke = strength * G / OMEGA**2
    extra = f"variables: {{stroke: {stroke} m}}" if "stroke" in motion else ""
    durations = "duration: {from: 0.02, to: 0.12, step: 0.02}"
    results = run(rollsweep, ball_on(f"motion: {motion}", durations, extra, kind=kind))
    return results.ball_z.values - R, shaken_height(stroke, results.duration.values), stroke


@pytest.mark.parametrize("strength", [0.98, 1.05, 2])
@pytest.mark.parametrize("kind", ["plane", "revolved, points: [[0, 0], [1, 0]]"])
def test_a_ball_leaves_a_shaken_plate_only_above_gravity(rollsweep, strength, kind):
    heights, expected, stroke = shaken(rollsweep, SHAKE, strength, kind)
    assert heights == pytest.approx(expected, abs=stroke * ACCURACY / 10)


def test_a_ball_that_stays_on_a_quick_plate_needs_no_tiny_steps(rollsweep):
    shake = (
        "motion: {shift: [0, 0, 0.9 * gravity / (100 * pi / 1 s)^2 * cos(100 * pi * time / 1 s)]}"
    )
    results = run(rollsweep, ball_on(shake, "duration: 0.2"))
    assert results.roll_time == 0
    assert results.step_error < ACCURACY


def test_a_table_agrees_with_its_formula(rollsweep):
    times = np.arange(0, 0.13, 0.004)
    lift = 2000 * G / OMEGA**2 * (1 - np.cos(OMEGA * times))
    rows = "".join(f"{1000 * t:g};{z:.6f}\n" for t, z in zip(times, lift))
    rollsweep.write("lift.csv", "Time (ms);Z (mm)\n" + rows.replace(".", ","))
    heights, expected, stroke = shaken(rollsweep, "{file: lift.csv}", 2)
    assert heights == pytest.approx(expected, abs=stroke * ACCURACY)
    (rollsweep.folder / "lift.csv").unlink()
    rollsweep("verify", "sweep1.h5")


def test_a_table_keeps_its_pauses(rollsweep):
    rollsweep.write("lift.csv", "time,z (cm)\n0,0\n0.5,0\n1,5\n2,5\n2.5,1\n")
    durations = "duration: [0.4, 0.75, 1.5, 9]"
    results = run(rollsweep, ball_on("motion: {file: lift.csv}", durations))
    assert results.ball_z.values - R == pytest.approx([0, 0.025, 0.05, 0.01], abs=1e-5)
    assert results.stop_time[-1] == pytest.approx(2.5, abs=0.01)


def test_a_bouncy_ball_rides_a_plate_without_chatter(rollsweep):
    for step in ("", ", timestep: 0.2 ms"):
        text = ball_on(
            "motion: {shift: [0, 0, 2 m/s^2 * 20 * time^2 / 2]}",
            f"restitution: 0.9, duration: 0.1, mass: 0.1{step}",
        )
        results = run(rollsweep, text)
        assert results.ball_z - R == pytest.approx(0.2, abs=1e-5)
        assert results.plate_force_z == pytest.approx(-0.1 * (G + 40), rel=ACCURACY)
        mean_speed = 40 * (0.1 + 0.1 / 3) / 2
        assert results.plate_power == pytest.approx(0.1 * (G + 40) * mean_speed, rel=ACCURACY)


@pytest.mark.parametrize(
    "lift",
    [
        "velocity: [0, 0, 1], stops: 0.15 s",
        "motion: {shift: [0, 0, 1 m/s * time]}, stops: 0.15 s",
        "motion: {shift: [0, 0, 'min(1 m/s * time, 5 cm)']}",
        "motion: {shift: [0, 0, 'if(time < 50 ms, 1 m/s * time, 5 cm)']}",
    ],
)
def test_a_plate_that_starts_and_stops_at_once_throws_a_ball(rollsweep, lift):
    results = run(rollsweep, ball_on(f"starts: 0.1 s, {lift}", "duration: [0.25, 5]"))
    assert results.ball_z.values - R == pytest.approx([0.15 - G * 0.1**2 / 2, 0.05], abs=1e-5)
    assert results.stop_time[1] == pytest.approx(0.15 + 2 / G, rel=ACCURACY)


def test_a_corner_strikes_a_ball(rollsweep):
    lift = "motion: {shift: [0, 0, 'max(0, 1 m/s * (time - 0.1 s))']}"
    results = run(rollsweep, ball_on(lift, "restitution: 0.5, duration: 0.15"))
    assert results.ball_z - R == pytest.approx(1.5 * 0.05 - G * 0.05**2 / 2, abs=R * ACCURACY)


def test_a_ball_on_a_plate_that_swings_sideways_follows_by_two_sevenths(rollsweep):
    swing = "motion: {shift: [2 cm * cos(2 * pi * 2 Hz * time), 0, 0]}"
    results = run(rollsweep, ball_on(swing, "crr: 0, friction: 1, duration: 1.25"))
    assert results.ball_x == pytest.approx(-0.04 * 2 / 7, abs=R * ACCURACY)


def test_a_ball_rolls_down_a_plate_that_tilts(rollsweep):
    """For a small angle a t^2, it has 5/7 of the pull along the plate."""
    tilt = "motion: {turn: 1 deg * (time / 1 s)^2, about: [0, 1, 0]}"
    results = run(rollsweep, ball_on(tilt, "crr: 0, duration: 1"))
    angle = np.radians(1)
    assert results.ball_x == pytest.approx(5 / 7 * G * angle / 12, rel=ACCURACY)


@pytest.mark.parametrize("turn_is_first", [True, False])
def test_each_motion_carries_those_before_it(rollsweep, turn_is_first):
    """Friction keeps a ball in a narrow cup, which is what shows where the cup has gone."""
    ease = "(1 - cos(pi * time / 1 s)) / 2"
    moves = [f"{{turn: 90 deg * {ease}, about: [0, 0, 1]}}", f"{{shift: [5 cm * {ease}, 0, 0]}}"]
    motion = f"stops: 1 s, motion: [{', '.join(moves if turn_is_first else moves[::-1])}]"
    cup = "revolved, points: [[0, 0], [3 cm, 3 cm]]"
    results = run(rollsweep, ball_on(motion, "duration: 1.1", kind=cup))
    expected = [0.05, 0] if turn_is_first else [0, 0.05]
    assert [results.ball_x, results.ball_y] == pytest.approx(expected, abs=R * ACCURACY)


def test_a_motion_that_begins_elsewhere_puts_the_obstacle_there(rollsweep):
    motion = "starts: 1 s, motion: {shift: [0, 0, 3 cm], turn: 30 deg, about: [0, 1, 0]}"
    results = run(rollsweep, ball_on(motion, "crr: 2, friction: 2, duration: 2"))
    assert results.ball_z == pytest.approx(0.03 + R / np.cos(np.pi / 6), abs=1e-6)


@pytest.mark.parametrize(
    "phase",
    [
        "2 * pi * 2 Hz * time + 30 deg",
        "time * 2 Hz * 2 * pi + pi / 6",
        "2 * pi * time / 0.5 s + pi / 6",
        "120 rpm * time + 30",
        "360 deg * 2 Hz * time + 30 deg",
    ],
)
def test_a_phase_means_what_it_says(rollsweep, phase):
    results = run(
        rollsweep, ball_on(f"motion: {{shift: [0, 0, sin({phase}) * 1 mm]}}", "duration: 0.1")
    )
    assert results.ball_z - R == pytest.approx(1e-3 * np.sin(0.4 * np.pi + np.pi / 6), abs=1e-6)


@pytest.mark.parametrize(
    "motion, cause",
    [
        ("shift: [0, 0, 'if(time < 0.7 s, 0, 1 mm)']", "jumps by 0.001 m at time 0.7 s"),
        ("turn: 'if(1 s < time < 1.001 s, 5 deg, 0)', about: [1, 0, 0]", "5 deg at time 1 s"),
        ("shift: [0, 0, 1 mm * 1 s / (time - 1.5 s)]", "is not finite at time 1.5 s"),
        ("shift: [0, 0, 1 mm * sqrt(1 - time / 1.25 s)]", "at time 1.25 s"),
        ("shift: [0, 0, 1 mm * sqrt(time / 1 s)]", "has no finite speed at time 0 s"),
        ("shift: [0, 0, 1 mm * sin(30 Hz * time)]", "must give sin an angle"),
        ("shift: [0, 0, 1 mm * sin(6.28 * (time / 1 s))]", "must give sin an angle"),
        ("shift: [0, 0, 1 m/s * t]", "did you mean 'time'"),
        ("turn: 1 rpm * time", "needs 'about'"),
    ],
)
def test_a_motion_that_cannot_be_is_refused(rollsweep, motion, cause):
    rollsweep.write("bad.yaml", ball_on(f"motion: {{{motion}}}", "duration: 2"))
    refusal = rollsweep.refusal("check", "bad.yaml")
    assert "bad.yaml:3" in refusal and cause in refusal


@pytest.mark.parametrize(
    "table, cause",
    [
        ("time,z\n0,0\n1,0\n1,1\n", "t.csv:4: two rows have the time 1 s"),
        ("time,z\n0,0\n1,\n2,1\n", "t.csv:3: column 'z' has no number"),
        ("time,z\n0,0\n2,0\n1,1\n", "t.csv:4: the times must rise"),
        ("time,z\n500,0\n501,1\n", "t.csv:2: the times run from 500"),
        ("0,0\n1,1\n", "needs a header"),
    ],
)
def test_a_table_that_cannot_be_is_refused(rollsweep, table, cause):
    rollsweep.write("t.csv", table)
    rollsweep.write("bad.yaml", ball_on("motion: {file: t.csv}", "duration: 2"))
    assert cause in rollsweep.refusal("check", "bad.yaml")


def open_box():
    corners = [(-2, -2), (2, -2), (2, 2), (-2, 2)]
    vertices = "".join(f"v {x} {y} {z}\n" for z in (0, 40) for x, y in corners)
    sides = "".join(f"f {i + 1} {(i + 1) % 4 + 1} {(i + 1) % 4 + 5} {i + 5}\n" for i in range(4))
    return vertices + "f 1 2 3 4\n" + sides


PLANES = [(0, 0, 1), (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)]
VESSELS = {
    "plane": [
        f"kind: plane, normal: [{x}, {y}, {z}], position: [{-0.02 * x}, {-0.02 * y}]"
        for x, y, z in PLANES
    ],
    "revolved": ["kind: revolved, points: [[0, 0], [2 cm, 0], [2 cm, 40 cm]]"],
    "mesh": ["kind: mesh, file: box.obj, unit: cm"],
}


@pytest.mark.unsanitized
@pytest.mark.parametrize("vessel", VESSELS)
def test_no_grain_passes_a_wall_at_50_hz_and_10_g(rollsweep, vessel):
    rollsweep.write("box.obj", open_box())
    swing = "10 * gravity / (2 * pi * 50 Hz)^2 * sin(2 * pi * 50 Hz * time)"
    motion = f"starts: 0.1 s, stops: 0.5 s, motion: {{shift: [{swing}, 0, {swing}]}}"
    results = run(
        rollsweep,
        "scene: custom\nparameters: {radius: 3 mm, count: 80, restitution: 0.5, duration: 3}\n"
        f"obstacles: [{', '.join(f'{{{wall}, {motion}}}' for wall in VESSELS[vessel])}]\n"
        "grains: [{fill: {radius: 2 cm, height: 4 cm}}]\n"
        "regions: [{name: inside, size: [36 mm, 36 mm, 20 cm], position: [0, 0, 102 mm]}]\n",
    )
    assert results.inside_count == 80
    assert results.steps * results.timestep < 2  # they have come to rest since it stopped
