"""With only the physics given, a world of bodies is right under `timestep: auto`."""

import numpy as np
import pytest
import xarray as xr
from conftest import findings_of
from random_scenes import KINDS, errors, random_scene

G, ACCURACY = 9.81, 0.005
STOPPED = 1
GIVEN, STEADY, SETTLED, CHAOTIC, UNSETTLED = range(5)
FLOOR = "obstacles: [{kind: plane}]\n"


def dropped(height, **own):
    body = "".join(f", {key}: {value}" for key, value in own.items())
    return f"{FLOOR}bodies: [{{name: b, position: [0, 0, radius + {height}]{body}}}]\n"


def test_a_plain_roll_is_exact_at_any_size(rollsweep):
    data = rollsweep.sweep(radius=[1e-3, 1], crr=[0.01, 0.2], speed=[0.01, 3], slip=[0, 1])
    assert (data.step_basis == STEADY).all() and (data.step_error < ACCURACY).all()
    for name in "stop_distance", "stop_time", "roll_time", "roll_speed", "deceleration":
        np.testing.assert_allclose(data[name], data[f"{name}_theory"], rtol=1e-5)
    assert data.timestep.max() > 100 * data.timestep.min()


def test_auto_can_be_spelled_out_but_not_swept(rollsweep):
    xr.testing.assert_equal(rollsweep.sweep(timestep="Auto"), rollsweep.sweep(speed=1))
    rollsweep.write("a.yaml", "parameters:\n  timestep: [1 ms,\n    auto]")
    assert rollsweep.refusal("check", "a.yaml").startswith("a.yaml:3: auto cannot")


def test_a_given_step_keeps_the_error_that_ode_has(rollsweep):
    data = rollsweep.sweep(timestep=[0.02, 0.005])
    shortfall = (data.stop_distance_theory - data.stop_distance) / data.timestep
    np.testing.assert_allclose(shortfall, 0.5, rtol=2e-3)
    assert data.step_error.isnull().all() and (data.step_basis == GIVEN).all()


@pytest.mark.parametrize("shape", ["sphere", "cylinder", "capsule"])
def test_a_bouncing_body_rests_when_the_series_says(rollsweep, shape):
    data = rollsweep.sweep(
        "custom", dropped(0.05), shape=shape, radius=[0.002, 0.05], restitution=[0.3, 0.5, 0.9]
    )
    e = data.restitution
    expected = np.sqrt(2 * 0.05 / G) * (1 + e) / (1 - e)
    assert abs(data.stop_time / expected - 1).max() < ACCURACY
    assert abs(data.final_z / data.radius - 1).max() < 1e-4


def test_a_bead_rises_to_the_square_of_its_restitution(rollsweep):
    data = rollsweep.sweep(
        "custom", dropped(0.025), radius=0.0015, crr=0, restitution=0.6, duration=0.115
    )
    # An impact has a thousandth of a step, and gravity is lost for that time.
    lost = 0.6 * np.sqrt(2 * G * 0.025) * 1e-3 * data.timestep.item()
    assert data.energy_gain == pytest.approx((0.36 - 1) * 0.025, abs=2 * lost)


def test_a_cut_shot_leaves_along_the_line_of_centres(rollsweep):
    layout = """variables: {offset: [5 mm, 30 mm, 56 mm, 57.1 mm]}
obstacles: [{kind: plane, restitution: 0}]
bodies: [{name: cue, position: [0, 0]}, {name: red, position: [0.5, offset]}]
"""
    data = rollsweep.sweep(
        "custom",
        layout,
        radius=0.0286,
        crr=0.01,
        friction=0.2,
        restitution=0.95,
        speed=2,
        duration=1,
    )
    expected = np.degrees(np.arcsin(data.offset / 0.0572))
    np.testing.assert_allclose(data.red_roll_heading, expected, atol=0.01)


def test_a_struck_marble_goes_as_far_as_at_a_very_short_step(rollsweep):
    marbles = dict(radius=0.008, crr=0.02, gap=0.05, restitution=0.9, speed=[0.2, 0.3], settle=0)
    data = rollsweep.sweep("collision", **marbles)
    limit = rollsweep.sweep("collision", timestep=1e-5, erp=0, **marbles)
    np.testing.assert_allclose(data.target_distance, limit.target_distance, rtol=ACCURACY)


@pytest.mark.parametrize("timestep", ["auto", "5 ms"])
def test_a_dead_ball_neither_rebounds_nor_stays_sunk(rollsweep, timestep):
    text = f"scene: custom\nparameters: {{radius: 0.11, timestep: {timestep}}}\n{dropped(0.94)}"
    path = rollsweep.file(text + "record: {every: 5 ms}")
    data, height = xr.load_dataset(path), xr.load_dataset(path, group="trajectory").z
    assert height.sel(time=slice(0.45, None)).max() < 0.11 + 1e-9
    assert data.final_z == pytest.approx(0.11, rel=1e-5) and not findings_of(data)


def test_an_erp_that_is_given_acts_as_in_ode(rollsweep):
    """The ball is found 8.4 mm deep after 88 steps, and ERP undoes its share of that in one."""
    data = rollsweep.sweep("custom", dropped(0.952), radius=0.11, timestep=0.005, erp=[0, 0.2])
    depth = G * 0.005**2 * 88 * 89 / 2 - 0.952
    assert data.final_z[0] == pytest.approx(0.11 - depth, rel=1e-6)
    assert data.erp_rebound[1] == pytest.approx(0.2 * depth / 0.005, rel=1e-6)


def test_a_lively_ball_comes_to_rest_at_a_given_step(rollsweep):
    """To lift it out of every landing would feed its bounces for ever."""
    data = rollsweep.sweep(
        "custom", dropped(0.1), radius=0.05, restitution=[0.8, 0.95], timestep=[0.005, 0.001]
    )
    assert (data.status == STOPPED).all()


def test_a_ball_on_a_turntable_keeps_to_its_circle(rollsweep):
    layout = "obstacles: [{kind: plane, angular_velocity: [0, 0, 60 rpm]}]\nstart: [0.1, 0]"
    data = rollsweep.sweep("custom", layout, radius=0.02, crr=0, duration=4, accuracy=[0.02, 0.002])
    error = abs(data.final_speed / (2 / 7 * 2 * np.pi * 0.1) - 1)
    assert (error < data.step_error).all() and (data.step_error < data.accuracy).all()
    assert data.timestep[1] < data.timestep[0] / 4


def test_a_fast_blade_hits(rollsweep):
    layout = """obstacles:
  - {kind: plane}
  - {kind: box, size: [30 cm, 2 mm, 5 cm], angular_velocity: [0, 0, 6000 rpm]}
start: [0, 14 cm, 8 mm]
"""
    data = rollsweep.sweep(
        "custom", layout, radius=0.008, crr=0, friction=0, restitution=1, duration=0.004
    )
    along_blade = np.sqrt(0.14**2 - 0.009**2)
    assert data.final_speed == pytest.approx(2 * 200 * np.pi * along_blade, rel=1e-4)


@pytest.mark.parametrize(
    "floor", ["{kind: plane}", "{kind: box, size: [1, 1, 1], position: [0, 0, -0.5]}"]
)
@pytest.mark.parametrize("step", [dict(accuracy=0.1), dict(timestep=0.005)])
def test_a_coin_ends_flat(rollsweep, floor, step):
    layout = f"""obstacles: [{floor}]
bodies: [{{position: [0, 0], velocity: [0.1, 0, 0], angular_velocity: [30, 0.1 m/s / radius, 0]}}]
"""
    data = rollsweep.sweep(
        "custom", layout, shape="cylinder", radius=0.012, length=0.002, crr=0.05, duration=5, **step
    )
    assert data.status == STOPPED and data.final_z == pytest.approx(0.001, rel=1e-3)


def test_a_ball_enters_a_region_at_its_instant(rollsweep):
    layout = dropped(1) + "regions: [{name: bin, size: [1, 1, 0.2], position: [0, 0, 0.4]}]"
    data = rollsweep.sweep("custom", layout, radius=0.1)
    assert data.bin_time == pytest.approx(np.sqrt(2 * 0.6 / G), rel=1e-4)
    assert data.bin_entry_speed == pytest.approx(np.sqrt(2 * 0.6 * G), rel=1e-4)


def test_a_short_event_does_not_set_the_step_of_a_long_roll(rollsweep):
    """The ball meets a bump late, and its speed before that has a closed form."""
    layout = """obstacles: [{kind: plane}, {kind: sphere, radius: 1 cm, position: [1, 0, -7 mm]}]
start: [0, 0]
regions: [{name: gate, size: [1 cm, 1, 1], position: [0.905, 0, 0]}]
"""
    data = rollsweep.sweep("custom", layout, radius=0.02, crr=0.04, speed=1)
    assert data.gate_entry_speed == pytest.approx(np.sqrt(1 - 2 * 0.9 * G * 0.04 / 1.4), rel=1e-5)
    assert data.steps < data.stop_time / data.timestep / 2


def galton_board(rows):
    posts = "".join(
        "  - {kind: post, radius: 2 mm, "
        f"position: [{30 + 17.3 * row} mm, {20 * k + 10 * (row % 2)} mm]}}\n"
        for row in range(rows)
        for k in range(-6, 7)
    )
    return f"""variables: {{aside: {{from: -3 mm, to: 3 mm}}}}
obstacles:
  - {{kind: plane}}
{posts}start: [0, aside]
regions: [{{name: out, size: [0.1, 2, 0.1], position: [0.22, 0, 0], removes: true}}]
"""


GALTON = dict(radius=0.005, crr=0.005, friction=0.2, restitution=0.3, incline=30, duration=4)


def test_a_chaotic_world_says_so(rollsweep):
    data = rollsweep.sweep("custom", galton_board(8) + "sample: {count: 8}", **GALTON)
    is_chaotic = data.step_basis == CHAOTIC
    assert findings_of(data)["chaotic"]["worlds"] == is_chaotic.sum() > 2
    assert (data.step_error.isnull() == is_chaotic).all()


@pytest.mark.long
def test_a_galton_board_has_the_statistics_of_a_short_step(rollsweep):
    layout = galton_board(8) + "sample: {count: 1024, method: sobol}"
    data = rollsweep.sweep("custom", layout, **GALTON)
    limit = rollsweep.sweep("custom", layout, timestep=1e-4, settle=0, **GALTON)
    ours, theirs = ((abs(each.final_y) < 0.03).mean() for each in (data, limit))
    assert abs(ours - theirs) < 3 * np.sqrt(2 * theirs * (1 - theirs) / 1024)


def test_the_bytes_do_not_depend_on_threads_shards_or_recording(rollsweep):
    text = (
        "scene: collision\nparameters: {radius: 1 cm, restitution: [0, 0.9], speed: [0.5, 1, 2]}\n"
    )
    one = rollsweep.file(text, "--threads", 1)
    assert rollsweep.file(text, "--threads", 4).read_bytes() == one.read_bytes()
    shards = [rollsweep.file(text, "--shard", f"{i}/2") for i in range(2)]
    rollsweep("merge", *shards, "-o", "whole.h5")
    assert (rollsweep.folder / "whole.h5").read_bytes() == one.read_bytes()
    recorded = rollsweep.file(text + "record: {every: 0.1}")
    xr.testing.assert_equal(xr.load_dataset(recorded), xr.load_dataset(one))


def error_of_scene(rollsweep, seed):
    """The worst against a fiftieth of the step, with the world's results; None if it is chaotic."""
    text, mesh, radius = random_scene(seed)
    rollsweep.write("chute.obj", mesh)
    data = xr.load_dataset(rollsweep.file(text))
    if data.step_basis == CHAOTIC:
        return None, data
    limit = xr.load_dataset(rollsweep.file(text, "--set", f"timestep={data.timestep.item() / 50}"))
    return max(errors(data, limit, radius).values()), data


@pytest.mark.parametrize("seed", range(len(KINDS)), ids=[kind.__name__ for kind in KINDS])
def test_a_random_scene_is_within_accuracy(rollsweep, seed):
    error, data = error_of_scene(rollsweep, seed)
    assert error < ACCURACY and error / 3 < data.step_error <= ACCURACY


@pytest.mark.long
def test_two_hundred_random_scenes(rollsweep):
    tried = [error_of_scene(rollsweep, seed) for seed in range(1000, 1200)]
    judged = [(error, data) for error, data in tried if error is not None]
    assert len(judged) >= 190
    assert sum(error > ACCURACY for error, _ in judged) <= 5
    assert all(
        error < 5 * ACCURACY or "step_unsettled" in findings_of(data) for error, data in judged
    )
    assert sum(data.step_error < error / 3 for error, data in judged) <= 10


def test_a_ball_that_trembles_at_rest_is_not_chaotic(rollsweep):
    data = rollsweep.sweep("drop", model="constant", restitution=[0, 0.5, 0.9])
    assert (data.step_basis == SETTLED).all()


def test_a_ball_circles_in_a_ring_without_gravity(rollsweep):
    """It meets the wall at 30 degrees, and keeps the part of its speed along it."""
    layout = "obstacles: [{kind: revolved, points: [[0.11, -1], [0.11, 1]]}]\nstart: [0, 0.05, 0]"
    data = rollsweep.sweep(
        "custom", layout, radius=0.01, gravity=0, friction=0, crr=0, speed=1, duration=3
    )
    assert data.step_basis == SETTLED and data.final_speed == pytest.approx(0.5, rel=ACCURACY)


def test_a_perfect_bounce_keeps_its_energy(rollsweep):
    data = rollsweep.sweep("custom", dropped(0.2), radius=0.01, restitution=1, duration=20)
    assert abs(data.energy_gain) < 1e-5 * 0.2


def test_a_fall_onto_a_soft_floor_is_no_rest(rollsweep):
    data = rollsweep.sweep("custom", dropped(0.45), radius=0.05, mass=1, cfm=1e-3, timestep=2e-5)
    assert data.stop_time > np.sqrt(2 * 0.45 / G)


def test_a_ball_that_slides_round_another_does_not_rattle(rollsweep):
    """Each rattle would start its roll anew, and no step would settle that time."""
    text, _, radius = random_scene(3)
    data = xr.load_dataset(rollsweep.file(text))
    assert data.restitution == 0 and data.timestep > np.sqrt(radius / G) / 100


def test_a_ball_that_spins_against_a_wall_has_stopped(rollsweep):
    layout = "obstacles: [{kind: plane}, {kind: plane, position: [0, 0.02], normal: [0, "
    layout += "-1, 0]}]\nstart: [0, 0]"
    data = rollsweep.sweep("custom", layout, radius=0.02, incline=0, spin=4, duration=2)
    assert data.status == STOPPED and data.stop_distance < 1e-6


def test_a_ball_that_is_held_while_it_trembles_stops_at_once(rollsweep):
    data = rollsweep.sweep(model="constant", crr=0.02, radius=0.05, speed=0, incline=1, duration=2)
    assert data.stop_time == 0 and data.step_basis == SETTLED
