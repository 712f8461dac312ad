"""Bodies that are not round, or whose mass is not: how they tumble, rock, bounce and come to rest.

No test gives a timestep unless it is about one.
"""

import numpy as np
import pytest
import xarray as xr
from conftest import findings_of
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation

G, ACCURACY, R = 9.81, 0.005, 0.1
STOPPED = 1
SLOWING, NO_RESISTANCE, TOO_STEEP = 2, 4, 6
FLOOR = "{kind: plane}"
ROCK = "[[0, 0, 0, 1], [0.9, 0.1, 0, 0.8], [-0.5, 0.7, 0.1, 0.7], [-0.3, -0.6, 0.4, 0.6]]"
EGG = "[[0, 0, 0, 1], [0.4, 0, 0, 0.85], [0.8, 0, 0, 0.6]]"

# Two unit spheres a radius apart have the volume 9 pi / 4.
PAIR, PAIR_RADIUS = "[[-0.5, 0, 0, 1], [0.5, 0, 0, 1]]", R / (27 / 16) ** (1 / 3)
TRIPOD = "[[0.7, 0, 0, 1], [-0.35, 0.606218, 0, 1], [-0.35, -0.606218, 0, 1]]"


def text_of(bodies, obstacles=FLOOR, extra="", **parameters):
    given = ", ".join(f"{key}: {value}" for key, value in {"radius": R, **parameters}.items())
    listed = ", ".join(f"{{{each}}}" for each in ([bodies] if isinstance(bodies, str) else bodies))
    return (
        f"scene: custom\nparameters: {{{given}}}\nobstacles: [{obstacles}]\n"
        f"bodies: [{listed}]\n{extra}\n"
    )


def run(rollsweep, *layout, **parameters):
    return xr.load_dataset(rollsweep.file(text_of(*layout, **parameters), "-j", 1))


def path_of(rollsweep, body, every, **parameters):
    file = rollsweep.file(text_of(body, extra=f"record: {{every: {every}}}", **parameters))
    return xr.load_dataset(file), xr.load_dataset(file, group="trajectory").dropna("time")


def solved(rates, start, times):
    return solve_ivp(rates, (0, times[-1]), start, "DOP853", times, rtol=1e-10, atol=1e-12).y


# ---- In flight


def euler(k):
    def rates(_, state):
        turning, axes = state[:3], state[3:].reshape(3, 3)
        return np.r_[np.cross(k * turning, turning) / k, np.cross(axes, turning).ravel()]

    return rates


def test_a_spin_about_the_middle_axis_turns_over_when_it_should(rollsweep):
    k, spin, off = np.array([0.2, 0.3, 0.4]), 20, 1e-3
    growth = spin * np.sqrt((k[1] - k[0]) * (k[2] - k[1]) / (k[0] * k[2]))
    body = f"position: [0, 0, 50], inertia: {k.tolist()}, angular_velocity: [0, {spin}, {off}]"
    data = run(rollsweep, body + ", velocity: [0, 0, 0]", duration=[0.3, 0.6, 1.5, 2])
    times = data.duration.values
    states = solved(euler(k), np.r_[0, spin, off, np.eye(3).ravel()], times)
    about_z = np.sum(states[9:] * states[:3], axis=0)
    assert data.final_spin.values == pytest.approx(about_z, rel=ACCURACY)

    # The rate of turning is 1 + (spin of the disturbance)^2 times a constant, while that is small.
    _, path = path_of(rollsweep, body + ", velocity: [0, 0, 0]", 0.1, duration=1)
    excess = (path.angular_speed**2 - spin**2 - off**2).values
    assert np.log(excess[9] / excess[6]) / 0.6 == pytest.approx(growth, rel=ACCURACY)


@pytest.mark.parametrize(
    "step", [{}, dict(timestep=0.02), dict(timestep=0.005, solver="iterative")], ids=str
)
def test_a_hundred_turns_keep_energy_and_angular_momentum(rollsweep, step):
    """With its momentum L along z, twice its energy is L times its spin about z."""
    k, momentum = np.array([0.3, 0.5, 0.7]), 60
    turn = Rotation.from_rotvec(np.radians(50) * np.array([1, 2, 0]) / np.sqrt(5)).as_matrix()
    turning = turn @ (turn[2] * momentum / k)
    body = (
        f"position: [0, 0, 500], clump: {ROCK}, inertia: {k.tolist()}, "
        f"orientation: {{axis: [1, 2, 0], angle: 50}}, angular_velocity: {turning.tolist()}"
    )
    data = run(rollsweep, body, gravity=1e-6, duration=200 * np.pi / turning[2], **step)
    assert data.final_spin == pytest.approx(turning[2], rel=5e-4)
    assert abs(data.energy_gain * 1e-6) < 5e-4 * momentum * turning[2] * R**2 / 2


def test_a_cylinder_tumbles_without_loss(rollsweep):
    body = "position: [0, 0, 500], shape: cylinder, length: 0.5, angular_velocity: [30, 40, 0]"
    _, path = path_of(rollsweep, body, 0.1, duration=2, timestep=0.005)
    assert path.angular_speed.values == pytest.approx(50, rel=1e-9)


# ---- A ball whose centre of mass is off its centre


def loaded(c, angle):
    return (
        f"position: [0, 0], centre_of_mass: [0, 0, {-c}], inertia: [0.3, 0.3, 0.3], "
        f"orientation: {{axis: [0, 1, 0], angle: {angle}}}"
    )


def test_a_ball_rocks_at_its_frequency(rollsweep):
    c = 0.03
    data, path = path_of(rollsweep, loaded(c, 2), 0.005, crr=0, friction=1, duration=8)
    x, time = (path.x - (path.x.max() + path.x.min()) / 2).values, path.time.values
    at = np.flatnonzero(x[:-1] * x[1:] < 0)
    crossings = time[at] + 0.005 * x[at] / (x[at] - x[at + 1])
    frequency = np.sqrt(G * c / (0.3 * R**2 + (R - c) ** 2))
    assert np.pi / np.diff(crossings).mean() == pytest.approx(frequency, rel=ACCURACY / 5)
    assert data.why_moving == NO_RESISTANCE and np.isnan(data.deceleration_error)


@pytest.mark.parametrize("crr", [0, 0.02])
def test_a_wide_swing_follows_its_equation(rollsweep, crr):
    c, inertia, lever = 0.03, 0.3 * R**2, crr * R

    def rates(_, state):
        angle, rate = state
        sine, brake = np.sin(angle), lever * np.tanh(rate / 1e-4)
        load = G + c * np.cos(angle) * rate**2
        moment = inertia + R**2 + c**2 - 2 * R * c * np.cos(angle) + brake * c * sine
        return rate, -(c * sine * (G + R * rate**2) + brake * load) / moment

    _, path = path_of(rollsweep, loaded(c, 120), 0.05, crr=crr, friction=2, duration=3)
    angle = solved(rates, [np.radians(120), 0], path.time.values)[0]
    x = R * (angle - np.radians(120)) - c * np.sin(angle)
    assert path.x.values == pytest.approx(x, rel=ACCURACY, abs=ACCURACY * R)
    assert path.z.values == pytest.approx(R - c * np.cos(angle), abs=ACCURACY * R)


def test_sliding_friction_goes_by_the_load_that_it_changes(rollsweep):
    c, inertia, mu = 0.05, 0.3 * R**2, 0.5

    def rates(_, state):
        angle, rate, _ = state
        arm = mu * (R - c * np.cos(angle)) - c * np.sin(angle)
        load = (G + c * np.cos(angle) * rate**2) / (1 - c * np.sin(angle) * arm / inertia)
        return rate, load * arm / inertia, -mu * load

    body = loaded(c, 30) + ", name: b, velocity: [5, 0, 0]"
    data = run(rollsweep, body, crr=0, friction=mu, duration=0.1)
    angle, _, speed = solved(rates, [np.radians(30), 0, 5], [0.1])[:, 0]
    assert 5 - data.b_vx == pytest.approx(5 - speed, rel=ACCURACY)
    assert data.b_z == pytest.approx(R - c * np.cos(angle), rel=ACCURACY)


def test_a_round_inertia_keeps_the_closed_forms(rollsweep):
    data = run(rollsweep, "position: [0, 0], inertia: [0.5, 0.5, 0.5], speed: 1", crr=0.05)
    for name in "deceleration", "deceleration_theory":
        assert data[name] == pytest.approx(0.05 * G / 1.5, rel=1e-6)


# ---- Impacts


@pytest.mark.parametrize("friction", [0, 5])
def test_an_eccentric_bounce_has_its_closed_form(rollsweep, friction):
    """Without friction it is Newton's. With enough, the point sticks all through the impact."""
    c, e, inertia = 0.04, 0.6, 0.3 * R**2
    body = (
        f"name: b, position: [0, 0, {R + 0.01}], centre_of_mass: [{c}, 0, 0], "
        "inertia: [0.3, 0.3, 0.3], velocity: [0, 0, -1]"
    )
    data = run(rollsweep, body, gravity=0, crr=0, friction=friction, restitution=e, duration=0.02)
    lever = np.array([-R, c])
    mobility = np.eye(2) + np.outer(lever, lever) / inertia
    stopping = np.linalg.solve(mobility, [0, 1]) if friction else np.array([0, 1 / mobility[1, 1]])
    velocity = (1 + e) * stopping - [0, 1]
    assert [data.b_vx, data.b_vz] == pytest.approx(velocity, abs=1e-4)


def test_a_clump_that_lands_on_three_spheres_rebounds_as_a_ball(rollsweep):
    body = f"name: b, clump: {TRIPOD}, position: [0, 0, 0.2], velocity: [0, 0, -1]"
    data = run(rollsweep, body, gravity=0, restitution=0.7, duration=0.3)
    assert data.b_vz == pytest.approx(0.7, rel=ACCURACY)


@pytest.mark.unsanitized
@pytest.mark.parametrize("seed", range(3))
def test_no_bounce_gains_energy(rollsweep, seed):
    chance = np.random.default_rng(seed)
    bodies = []
    for x in -0.22, 0.22:
        spheres = np.c_[np.cumsum(chance.uniform(-0.6, 0.6, (4, 3)), 0), chance.uniform(0.6, 1, 4)]
        bodies.append(
            f"clump: {spheres.tolist()}, position: [{x}, 0, 0.3], orientation: random, velocity: "
            f"[{-8 * x}, 0, -2], angular_velocity: {chance.uniform(-20, 20, 3).tolist()}"
        )
    data = run(
        rollsweep,
        bodies,
        friction=[0, 0.4, 2],
        ball_friction="friction",
        restitution=[0.3, 1],
        crr=0,
        seed=[1, 2],
        duration=0.5,
    )
    assert (data.impact_gain == 0).all() and (data.energy_gain < 0.001).all()
    assert abs(data.energy_gain.sel(friction=0, restitution=1)).max() < 0.001


def test_a_ball_passes_its_momentum_to_a_clump(rollsweep):
    bodies = [
        "name: a, position: [-0.4, 0.05, 1], velocity: [1, 0, 0], mass: 1",
        f"name: b, position: [0, 0, 1], clump: {ROCK}, mass: 2",
    ]
    data = run(rollsweep, bodies, gravity=0, restitution=1, ball_friction=0.3, duration=0.5)
    momentum = [data[f"a_v{axis}"] + 2 * data[f"b_v{axis}"] for axis in "xyz"]
    assert data.b_vx > 0.2 and momentum == pytest.approx([1, 0, 0], abs=1e-9)


# ---- Rest


@pytest.mark.unsanitized
@pytest.mark.parametrize("clump", [ROCK, EGG])
def test_a_thrown_clump_comes_to_rest_without_warnings(rollsweep, clump):
    body = f"clump: {clump}, position: [0, 0, 0.3], orientation: random, speed: 1"
    data = run(
        rollsweep, body, restitution=0.3, spin_coefficient=0.002, seed=[1, 2, 3, 4], duration=20
    )
    assert (data.status == STOPPED).all() and (data.stop_time < 10).all()
    assert (data.creep < 1e-6).all() and np.isnan(data.deceleration_error).all()
    assert set(findings_of(data)) <= {"chaotic"}


@pytest.mark.parametrize("method", [{}, dict(model="spring"), dict(solver="iterative")], ids=str)
def test_a_pair_that_is_stood_up_falls_flat(rollsweep, method):
    body = f"clump: {PAIR}, position: [0, 0], orientation: {{axis: [0, 1, 0], angle: 60}}"
    data, path = path_of(rollsweep, body, 0.1, restitution=0.4, duration=3, **method)
    assert path.z[0] == pytest.approx(PAIR_RADIUS * (1 + np.sin(np.pi / 3) / 2), rel=1e-3)
    assert data.status == STOPPED and data.final_z == pytest.approx(PAIR_RADIUS, rel=ACCURACY)


def test_a_loaded_ball_that_only_pivots_has_stopped(rollsweep):
    """Its centre of mass is then within the lever arm of the point of contact."""
    body = "position: [0, 0], centre_of_mass: [0.03, 0, 0], speed: 0.5, orientation: random"
    data = run(rollsweep, body, crr=0.04, seed=[1, 2, 3], duration=20)
    assert (data.status == STOPPED).all() and (abs(data.final_spin) > 0.01).any()
    assert data.final_z.values == pytest.approx(R - 0.03, rel=ACCURACY)
    assert set(findings_of(data)) <= {"chaotic"}


GROUNDS = {
    "box": "{kind: box, size: [4, 4, 1], position: [0, 0, -0.5]}",
    "sphere": "{kind: sphere, radius: 1000, position: [0, 0, -1000]}",
    "post": "{kind: post, radius: 2, height: 1, position: [0, 0, -1]}",
    "profile": "{kind: profile, points: [[-2, 0], [0, 0], [2, 0]]}",
    "revolved": "{kind: revolved, points: [[0, 0], [2, 0]]}",
    "heightmap": "{kind: heightmap, file: flat.csv, size: [4, 4]}",
    "mesh": "{kind: mesh, file: flat.obj, unit: m}",
}


@pytest.mark.parametrize("kind", GROUNDS)
def test_it_slides_to_rest_on_every_kind_of_obstacle(rollsweep, kind):
    rollsweep.write("flat.csv", "0,0,0,0\n" * 4)
    rollsweep.write("flat.obj", "v -2 -2 0\nv 2 -2 0\nv 2 2 0\nv -2 2 0\nf 1 2 3\nf 1 3 4\n")
    body = f"clump: {TRIPOD}, position: [0, 0], speed: 1, slip: 1"
    data = run(rollsweep, body, GROUNDS[kind], friction=0.2)
    assert data.stop_distance == pytest.approx(1 / (2 * 0.2 * G), rel=ACCURACY)


def test_a_belt_takes_it_along_and_carries_its_weight(rollsweep):
    belt = "{kind: plane, name: belt, velocity: [1, 0, 0], stays: true}"
    body = f"clump: {TRIPOD}, position: [0, 0], mass: 2"
    data = run(rollsweep, body, belt, friction=0.2, duration=1)
    assert data.final_x == pytest.approx(1 - 1 / (2 * 0.2 * G), rel=ACCURACY)
    assert data.belt_force_z == pytest.approx(-2 * G, rel=ACCURACY)


def test_it_shares_its_momentum_with_an_obstacle_that_slides(rollsweep):
    gate = (
        "{kind: box, name: gate, size: [0.2, 2, 2], position: [0.5, 0, 0], mass: 3, "
        "slides: [1, 0, 0]}"
    )
    body = f"name: b, clump: {PAIR}, position: [0, 0, 0], velocity: [1, 0, 0], mass: 1"
    data = run(rollsweep, body, gate, gravity=0, restitution=0.5, duration=1)
    speed, touch = 1.5 / 4, 0.4 - 1.5 * PAIR_RADIUS
    assert data.b_vx == pytest.approx(1 - 3 * speed, rel=ACCURACY)
    assert data.gate_travel == pytest.approx(speed * (1 - touch), rel=ACCURACY)


def test_it_rests_under_a_heavy_lid(rollsweep):
    lid = (
        "{kind: box, name: lid, size: [2, 2, 0.1], position: [0, 0, 0.4], mass: 50, "
        "slides: [0, 0, 1]}"
    )
    body = f"clump: {ROCK}, position: [0, 0, 0.12], mass: 1"
    data = run(rollsweep, body, f"{FLOOR}, {lid}", restitution=0.3, duration=3)
    assert data.status == STOPPED


def test_a_force_must_overcome_friction_on_weight_and_cohesion(rollsweep):
    body = f"name: b, clump: {TRIPOD}, position: [0, 0], mass: 1, force: [pull, 0, 0]"
    extra = "variables: {pull: [2.9 N, 4 N]}"
    data = run(rollsweep, body, "{kind: plane, cohesion: 5}", extra, friction=0.2, duration=1)
    assert data.b_vx.values == pytest.approx([0, 4 - 0.2 * (G + 5)], rel=ACCURACY, abs=1e-6)


@pytest.mark.parametrize(
    "launch, parameters, reason",
    [
        ("speed: 3, slip: 1", dict(friction=0.1), SLOWING),
        ("spin: 30", dict(friction=0.05), SLOWING),
        ("spin: 30", dict(friction=0), NO_RESISTANCE),
        ("speed: 0", dict(friction=0.1, incline=10), TOO_STEEP),
    ],
)
def test_why_it_has_not_stopped(rollsweep, launch, parameters, reason):
    data = run(
        rollsweep, f"clump: {TRIPOD}, position: [0, 0], {launch}", duration=0.5, **parameters
    )
    assert data.why_moving == reason


# ---- The start


def test_a_launch_rolls_on_the_sphere_that_touches(rollsweep):
    body = f"clump: {PAIR}, position: [0, 0], speed: 1, heading: 90"
    data = run(rollsweep, body, crr=0, duration=1)
    assert data.final_y == pytest.approx(1, rel=1e-4) and abs(data.energy_gain) < 1e-6


@pytest.mark.parametrize(
    "shape, height", [("cylinder", 0.1 + R * 0.75**0.5), ("capsule", 0.1 + R)]
)
def test_a_rod_is_seated_as_it_is_turned(rollsweep, shape, height):
    turn = "orientation: {axis: [1, 0, 0], angle: lean / 2}"
    body = f"shape: {shape}, length: 0.4, position: [0, 0], {turn}"
    data = run(rollsweep, body, FLOOR, "variables: {lean: 60 deg}", gravity=0, duration=0.01)
    assert data.final_z == pytest.approx(height, rel=1e-6)


def test_random_orientations_are_even_and_follow_the_seed(rollsweep):
    body = "position: [0, 0, 1], centre_of_mass: [0, 0, radius / 2], orientation: random"
    data = run(rollsweep, body, gravity=0, duration=0.01, seed=list(range(300)))
    ways = np.array([data.final_x, data.final_y, data.final_z - 1]) / (R / 2)
    assert abs(ways.mean(axis=1)).max() < 0.1
    assert np.cov(ways) == pytest.approx(np.eye(3) / 3, abs=0.06)
    assert run(rollsweep, body, gravity=0, duration=0.01, seed=7).final_x == data.final_x[7]


@pytest.mark.parametrize(
    "keys, cause",
    [
        ("centre_of_mass: [0, 0, 0.11]", "lies outside it"),
        (f"clump: {PAIR}, centre_of_mass: [0.08, 0.08, 0]", "lies outside it"),
        ("centre_of_mass: [0, 0, 0.08]", "give a smaller inertia"),
        ("inertia: [0.1, 0.1, 0.3]", "the other two together"),
        ("inertia: [0.7, 0.7, 0.7]", "mass outside it"),
        ("inertia: [0, 0.4, 0.4]", "inertia"),
        ("shape: hoop, inertia: [0.4, 0.4, 0.4]", "only a sphere"),
        (f"shape: hoop, clump: {PAIR}", "shape"),
        ("orientation: upright", "random, or"),
        ("orientation: {axis: [0, 0, 0], angle: 3}", "must not be zero"),
        ("orientation: {axis: [0, 0, 1]}", "angle"),
    ],
)
def test_an_impossible_body_is_refused_with_its_line(rollsweep, keys, cause):
    rollsweep.write("a.yaml", text_of(f"position: [0, 0], {keys}"))
    message = rollsweep.refusal("check", "a.yaml")
    assert "a.yaml:4" in message and cause in message
