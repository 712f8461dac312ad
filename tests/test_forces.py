"""Forces, torques and power on named obstacles, against closed forms."""

import json

import numpy as np
import pytest
import xarray as xr

import meshes

G = 9.81
EXACT = dict(rel=1e-3, abs=1e-6)


def scene(parameters, obstacles, rest="start: [0, 0]"):
    return f"scene: custom\nparameters: {{{parameters}}}\nobstacles: [{obstacles}]\n{rest}\n"


def run(rollsweep, text, *options):
    return xr.load_dataset(rollsweep.file(text, *options))


def vector(results, name):
    return np.array([results[f"{name}_{axis}"].values for axis in "xyz"])


# ---- Bodies


@pytest.mark.parametrize("shape", ["sphere", "cylinder", "capsule"])
@pytest.mark.parametrize("timestep", ["auto", "2 ms"])
def test_the_floor_carries_a_body_at_rest_where_that_lies(rollsweep, shape, timestep):
    ball = rollsweep.sweep(radius=0.05, mass=3, heading=30, shape=shape, timestep=timestep)
    weight = np.array([0, 0, -3 * G])
    assert vector(ball, "floor_force") == pytest.approx(weight, **EXACT)
    moment = np.cross([ball.final_x, ball.final_y, 0.05], weight)
    assert vector(ball, "floor_torque") == pytest.approx(moment, **EXACT)
    assert ball.floor_power == 0


@pytest.mark.parametrize("model", ["clamped", "constant", "aligned"])
@pytest.mark.parametrize("company", ["", ", {kind: sphere, radius: 1, position: [0, 9]}"])
def test_a_roll_pulls_the_floor_along_and_turns_it(rollsweep, model, company):
    """The floor gets all the momentum and angular momentum that the ball loses."""
    m, r, crr, speed, end = 2, 0.1, 0.02, 1, 1.5
    parameters = f"mass: {m}, radius: {r}, crr: {crr}, speed: {speed}, duration: {end}"
    ball = run(
        rollsweep, scene(f"{parameters}, model: {model}", "{name: f, kind: plane}" + company)
    )
    slowing = crr * G / 1.4
    assert vector(ball, "f_force") == pytest.approx([m * slowing, 0, -m * G], **EXACT)
    times = np.linspace(end / 3, end, 1001)
    place = np.trapz(speed * times - slowing * times**2 / 2, times) / (end * 2 / 3)
    assert ball.f_torque_y - m * G * place == pytest.approx(crr * r * m * G, rel=0.01)


def test_a_braked_spin_twists_the_floor(rollsweep):
    for radius, mass in (0.1, 2), (0.001, 1e-5):
        parameters = f"radius: {radius}, mass: {mass}, spin: 500, spin_coefficient: {radius / 100}"
        obstacles = "{name: f, kind: plane}, {kind: sphere, radius: 1, position: [0, 9]}"
        ball = run(rollsweep, scene(parameters + ", duration: 0.3", obstacles))
        assert ball.f_torque_z == pytest.approx(radius / 100 * mass * G, rel=1e-3)


def test_a_cart_weighs_on_the_floor_with_its_wheels(rollsweep):
    cart = rollsweep.sweep("cart", mass=10, wheel_mass=0.5)
    assert cart.floor_force_z == pytest.approx(-12 * G, rel=1e-3)


def test_the_walls_of_a_smooth_wedge_share_the_weight(rollsweep):
    walls = [
        f"{{name: {name}, kind: plane, axis: [1, 0, 0], angle: {angle}}}"
        for name, angle in (("steep", 60), ("gentle", -30))
    ]
    text = scene("radius: 0.1, mass: 2, friction: 0", ", ".join(walls), "start: [0, 0, 0.25]")
    ball = run(rollsweep, text)
    for name, angle in ("steep", 60), ("gentle", -30):
        size = np.linalg.norm(vector(ball, f"{name}_force"))
        assert size == pytest.approx(2 * G * np.cos(np.radians(angle)), rel=1e-3)


def test_obstacles_of_one_name_count_as_one(rollsweep):
    rail = "{name: rails, kind: box, size: [1, 0.01, 0.01], position: [0.2, %g, 0]}"
    text = scene("radius: 0.1, mass: 2", f"{rail % 0.05}, {rail % -0.05}", "start: [0, 0, 0.1]")
    ball = run(rollsweep, text)
    assert vector(ball, "rails_force") == pytest.approx([0, 0, -2 * G], **EXACT)
    moment = np.cross([-0.2, -0.05, 0], [0, 0, -2 * G])
    assert vector(ball, "rails_torque") == pytest.approx(moment, rel=1e-3, abs=1e-4)


def test_a_ball_that_circles_in_a_smooth_cone_presses_with_its_weight_over_the_cosine(rollsweep):
    slope, orbit, r = np.radians(35), 0.3, 0.02
    speed = np.sqrt(G * orbit * np.tan(slope))
    place = [orbit, 0, orbit * np.tan(slope) + r / np.cos(slope)]
    text = scene(
        f"radius: {r}, mass: 0.5, friction: 0, crr: 0, duration: 1",
        f"{{name: cone, kind: revolved, points: [[0, 0], [1, {np.tan(slope)}]]}}",
        f"bodies: [{{position: {place}, velocity: [0, {speed}, 0]}}]\nrecord: {{every: 0.01}}",
    )
    path = xr.load_dataset(rollsweep.file(text), group="trajectory")
    sizes = np.linalg.norm(vector(path, "cone_force"), axis=0)
    assert np.isnan(sizes[0])
    # The last step is cut short, which shifts a little impulse out of the last row.
    assert sizes[5:-1] == pytest.approx(0.5 * G / np.cos(slope), rel=1e-3)


def test_over_many_bounces_the_floor_carries_the_weight(rollsweep):
    period = 2 * np.sqrt(2 * 0.2 / G)
    parameters = f"radius: 0.02, mass: 0.3, restitution: 1, duration: {30 * period}"
    text = scene(parameters, "{name: f, kind: plane}", "start: [0, 0, 0.22]")
    assert run(rollsweep, text).f_force_z == pytest.approx(-0.3 * G, rel=1e-3)


def test_each_row_over_time_has_the_impulse_since_the_last(rollsweep):
    parameters = "radius: 0.02, mass: 0.3, restitution: 0.5, duration: 0.35"
    text = scene(parameters, "{name: f, kind: plane}", "start: [0, 0, 0.22]\nrecord: {every: 0.05}")
    path = xr.load_dataset(rollsweep.file(text), group="trajectory")
    impulse = 0.3 * 1.5 * np.sqrt(2 * G * 0.2)  # at 0.202 s
    expected = [0, 0, 0, 0, -impulse / 0.05, 0, 0]
    assert path.f_force_z.values[1:] == pytest.approx(expected, **EXACT)


@pytest.mark.parametrize("stays", ["true", "false"])
def test_a_belt_does_the_work_that_a_ball_gains_and_that_friction_takes(rollsweep, stays):
    """The ball ends at 2/7 of the belt's speed, and all its momentum came at the belt's."""
    belt = f"{{name: belt, kind: plane, velocity: [0.7, 0, 0], stays: {stays}}}"
    text = scene("radius: 0.02, mass: 2, crr: 0, duration: 0.5, measure_from: 0", belt)
    ball = run(rollsweep, text)
    assert ball.belt_force_x == pytest.approx(-2 * 0.2 / 0.5, rel=1e-3)
    assert ball.belt_power == pytest.approx(2 * 0.2 * 0.7 / 0.5, rel=1e-3)


def test_the_default_mean_begins_after_the_last_obstacle_has_started(rollsweep):
    lift = "{name: lift, kind: box, size: [1, 1, 0.1], position: [0.25, 0, -0.05], "
    lift += "velocity: [0, 0, 0.3], starts: 0.6}"
    ball = run(rollsweep, scene("radius: 0.02, mass: 2, duration: 0.9", lift))
    assert ball.lift_power == pytest.approx(2 * G * 0.3, rel=1e-3)
    assert ball.lift_torque_y == pytest.approx(-2 * G * 0.25, rel=1e-3)


def test_measure_from_takes_in_what_came_before_the_rest(rollsweep):
    ball = rollsweep.sweep(radius=0.05, mass=3, crr=0.14, measure_from="[0, 0.5, 30]")
    slowing, end = 0.1 * G, 1 / (0.1 * G) + 1
    expected = [3 / end, 3 * (1 - 0.5 * slowing) / (end - 0.5), 0]
    assert ball.floor_force_x.values == pytest.approx(expected, **EXACT)


def test_an_obstacle_that_is_not_there_has_no_force(rollsweep):
    obstacles = "{kind: plane}, {name: mat, kind: box, size: [1, 1, 0.1], only_if: laid}"
    text = scene("radius: 0.1, mass: 2", obstacles, "start: [0, 0]\nvariables: {laid: [0, 1]}")
    without, laid = run(rollsweep, text).mat_force_z.values
    assert np.isnan(without) and laid == pytest.approx(-2 * G, rel=1e-3)


def test_solve_finds_the_mass_that_gives_a_force(rollsweep):
    text = "solve: {for: {mass: [0.1, 10]}, until: {floor_force_z: -0.02 kN}}"
    solved = run(rollsweep, "parameters: {incline: 1}\n" + text)
    assert solved.mass == pytest.approx(20 / G / np.cos(np.radians(1)), rel=1e-3)


def test_fit_finds_the_coefficient_from_the_pull_on_the_floor(rollsweep):
    rollsweep.write(
        "a.yaml", "scene: incline\nparameters: {duration: 1}\nfit: {for: {crr: [0.01, 0.1]}}"
    )
    rows = [f"{mass},{1000 * mass * 0.03 * G / 1.4},0.1" for mass in (1, 2, 5)]
    header = "mass (kg),floor_force_x (mN),floor_force_x_error (mN)\n"
    rollsweep.write("a.csv", header + "\n".join(rows))
    outcome = json.loads(rollsweep("fit", "a.yaml", "a.csv", "--json").stdout)
    assert outcome["crr"] == pytest.approx(0.03, rel=1e-3)


@pytest.mark.parametrize(
    "change, cause",
    [
        (("name: f", "name: two words"), "two words"),
        (("mass: 1", "mass: 1, duration: 2, measure_from: 2"), "measure_from"),
        (("start:", "variables: {f_power: [1, 2]}\nstart:"), "f_power"),
        (("mass: 1}", "}\nsolve: {for: {incline: [0, 9]}, until: {f_force_x: 1 N}}"), "mass"),
    ],
)
def test_what_cannot_give_a_force_is_refused(rollsweep, change, cause):
    rollsweep.write("a.yaml", scene("mass: 1", "{name: f, kind: plane}").replace(*change))
    line = rollsweep.refusal("run", "a.yaml")
    assert line.startswith("a.yaml:") and cause in line


def test_a_torque_times_an_angular_speed_is_a_power(rollsweep):
    figure = "{name: a, x: spin, y: floor_torque_z * spin, yunit: mW}"
    rollsweep.write("a.yaml", f"parameters: {{mass: 1, spin: [1, 2]}}\nfigures: [{figure}]")
    rollsweep("check", "a.yaml")
    rollsweep.write(
        "a.yaml", f"parameters: {{mass: 1, spin: [1, 2]}}\nfigures: [{figure}]".replace("mW", "mN")
    )
    assert "mN" in rollsweep.refusal("check", "a.yaml")


# ---- Grains

TUBE = "{name: tube, kind: revolved, points: [[0.025, -0.1], [0.025, 1]]%s}"
BED = "grains: [{fill: {radius: 0.025, height: 0.2}}]\nregions: [{name: all, size: [1, 1, 2]}]"


@pytest.mark.parametrize("setting", ["sleep: on", "sleep: off", "contact_law: precise"])
def test_a_bed_at_rest_weighs_what_it_should(rollsweep, setting):
    obstacles = "{name: floor, kind: plane}, " + TUBE % ""
    bed = run(rollsweep, scene(f"count: 120, seed: [1, 2], {setting}", obstacles, BED))
    total = vector(bed, "floor_force") + vector(bed, "tube_force")
    assert (bed.status == 1).all()
    assert total / (G * bed.all_mass.values) == pytest.approx(
        np.outer([0, 0, -1], [1, 1]), abs=0.02
    )


def test_a_bed_that_sleeps_keeps_its_weight_and_takes_more(rollsweep):
    """A shelf holds a ball over it for long after it has come to rest."""
    shelf = "{kind: box, size: [0.01, 0.01, 0.002], position: [0, 0, 0.21], vanishes: 2}"
    rest = BED + "\nbodies: [{position: [0, 0], radius: 0.01, mass: 0.05}]\nrecord: {every: 0.25}"
    obstacles = f"{{name: floor, kind: plane}}, {TUBE % ', friction: 0'}, {shelf}"
    path = rollsweep.file(scene("count: 120, crr: 0.3", obstacles, rest))
    bed, over_time = xr.load_dataset(path), xr.load_dataset(path, group="trajectory")
    asleep = over_time.floor_force_z.sel(time=slice(1.6, 2)).values
    assert asleep == pytest.approx(-G * (float(bed.all_mass) - 0.05), rel=0.01)
    assert np.ptp(asleep) < 1e-9
    assert bed.floor_force_z == pytest.approx(-G * float(bed.all_mass), rel=0.02)
    assert bed.final_z > 0.04


def test_a_pile_on_a_slope_turns_the_floor_as_its_weight_does(rollsweep):
    """Rolling resistance holds it, and so carries a good part of that moment."""
    rest = "grains: [{fill: {radius: 0.025, height: 0.03}}]\nrecord: {grains: true}"
    parameters = "count: 25, crr: 0.8, friction: 0.9, incline: 15"
    path = rollsweep.file(scene(parameters, "{name: floor, kind: plane}", rest))
    pile, grains = xr.load_dataset(path), xr.load_dataset(path, group="grains")
    weights, slope = G * 2500 * 4 / 3 * np.pi * grains.radius**3, np.radians(15)
    moment = (weights * (grains.x * np.cos(slope) + grains.z * np.sin(slope))).sum()
    held = float((weights * grains.radius).sum() * np.sin(slope))
    assert pile.status == 1 and pile.coordination > 1.5
    assert pile.floor_torque_y == pytest.approx(float(moment), abs=0.03 * held)


def test_a_stream_presses_with_the_momentum_that_it_brings(rollsweep):
    """Dead grains land on a smooth plate, whose slope sheds them."""
    slope, rate, speed = np.radians(45), 0.05, 3
    text = scene(
        "radius: 2 mm, count: 600, friction: 0, crr: 0, gravity: 1e-3, timestep: 0.5 ms, "
        "duration: 0.9",
        "{name: plate, kind: box, size: [0.4, 0.4, 0.02], axis: [0, 1, 0], angle: 45}",
        f"grains: [{{rate: {rate}, velocity: [0, 0, -{speed}], "
        "fill: {radius: 0.05, height: 0.02, position: [0, 0, 0.1]}}]",
    )
    force = np.linalg.norm(vector(run(rollsweep, text), "plate_force"))
    assert force == pytest.approx(rate * speed * np.cos(slope), rel=0.02)


@pytest.mark.unsanitized
@pytest.mark.parametrize("kind", ["revolved", "mesh"])
def test_a_drum_turns_against_the_moment_of_its_bed(rollsweep, kind):
    rollsweep.write("a.stl", meshes.binary_stl(meshes.revolved([[0.05, -0.03], [0.05, 0.03]], 48)))
    wall = "points: [[0.05, -0.03], [0.05, 0.03]]" if kind == "revolved" else "file: a.stl"
    ends = [
        f"{{kind: plane, position: [0, {y}, 0], normal: [0, {-y}, 0], friction: 0, crr: 0}}"
        for y in (-0.02, 0.02)
    ]
    text = scene(
        "count: 150, duration: 3, measure_from: 1",
        f"{{name: drum, kind: {kind}, {wall}, normal: [0, 1, 0], angular_velocity: [0, -3, 0]}}, "
        + ", ".join(ends),
        "grains: [{fill: {radius: 0.049, height: 0.04, position: [0, -0.02, 0], "
        "normal: [0, 1, 0]}}]\n"
        "record: {frames: 0.01}",
    )
    path = rollsweep.file(text)
    drum, frames = xr.load_dataset(path), xr.load_dataset(path, group="frames").sel(
        time=slice(1, 3)
    )
    masses = 2500 * 4 / 3 * np.pi * frames.radius**3
    moment = G * float((masses * frames.x).sum("grain").mean())
    assert drum.drum_torque_y == pytest.approx(moment, rel=0.02)
    assert drum.drum_power == pytest.approx(3 * moment, rel=0.02)


def test_the_coordination_of_a_stack_and_of_grains_that_lie_apart(rollsweep):
    """Three in a narrow tube: the lowest has the floor, and each leans on the wall."""
    tube = "{kind: plane}, {kind: revolved, points: [[0.0075, 0], [0.0075, 1]]}"
    rest = "grains: [{fill: {radius: 0.0075, height: 0.05}}]"
    stack = run(rollsweep, scene("count: 3, size_spread: 0, friction: 0, duration: 5", tube, rest))
    assert stack.coordination == pytest.approx((1 + 3 + 2 * 2) / 3)
    apart = run(
        rollsweep, scene("count: 3", "{kind: plane}", "grains: [{fill: {radius: 1, height: 0.02}}]")
    )
    assert apart.coordination == 1


@pytest.mark.long
@pytest.mark.parametrize("wall, crr, share", [(0.4, 0.1, 0.25), (0.4, 0, 0.32), (0.15, 0.1, 0.53)])
def test_a_wall_that_rises_leaves_the_floor_the_share_that_it_has_in_liggghts(
    rollsweep, wall, crr, share
):
    """The shares are of LIGGGHTS 3.8.0, with Hertz's law at 20 MPa and epsd2."""
    tube = f"{{kind: revolved, points: [[0.04, -0.1], [0.04, 1]], friction: {wall}, "
    tube += "velocity: [0, 0, 0.02], stays: true, starts: 0.7}"
    rest = "grains: [{fill: {radius: 0.04, height: 0.5}}]\nregions: [{name: all, size: [1, 1, 3]}]"
    parameters = f"count: 1200, crr: {crr}, duration: 1.7, measure_from: 1.1, seed: [1, 2]"
    column = run(rollsweep, scene(parameters, "{name: floor, kind: plane}, " + tube, rest))
    assert (-column.floor_force_z / (G * column.all_mass)).mean() == pytest.approx(share, abs=0.06)
