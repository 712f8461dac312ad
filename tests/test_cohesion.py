"""Cohesion against its closed forms, and damp grains."""

import numpy as np
import pytest
import xarray as xr

G = 9.81
BALL = "scene: custom\nparameters: {radius: 1 cm, mass: 0.1, %s}\n"
WEIGHT = 0.1 * G
NEARLY = "variables: {share: [0.995, 1.005]}\n"
# The underside of each is at z = 0.
CEILINGS = {
    "plane": "kind: plane, normal: [0, 0, -1]",
    "box": "kind: box, size: [1, 1, 0.2], position: [0, 0, 0.1]",
    "sphere": "kind: sphere, radius: 0.1, position: [0, 0, 0.1]",
    "revolved": "kind: revolved, points: [[0, 0], [1, 0]]",
    "mesh": "kind: mesh, file: square.obj, unit: m",
}
SQUARE = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3\nf 1 3 4\n"
SETTINGS = ["solver: exact", "solver: iterative", "timestep: 1 ms"]


def results_of(rollsweep, text):
    return xr.load_dataset(rollsweep.file(text))


def assert_hangs_only_at_the_second(found, height, name="ball"):
    assert found[f"{name}_z"][0] < height - 0.05
    assert found[f"{name}_z"][1] == pytest.approx(height, abs=1e-4)
    assert found.status[1] == 1


@pytest.mark.parametrize("kind", CEILINGS)
@pytest.mark.parametrize("setting", SETTINGS)
def test_a_ball_hangs_from_a_ceiling_and_pulls_it(rollsweep, kind, setting):
    rollsweep.write("square.obj", SQUARE)
    found = results_of(
        rollsweep,
        BALL % f"duration: 0.5 s, {setting}"
        + NEARLY
        + f"obstacles: [{{name: top, {CEILINGS[kind]}, cohesion: share * {WEIGHT} N}}]\n"
        + "bodies: [{name: ball, position: [0, 0, -1 cm]}]\n",
    )
    assert_hangs_only_at_the_second(found, -0.01)
    assert found.top_force_z[1] == pytest.approx(-WEIGHT, rel=0.005)


@pytest.mark.parametrize("shape", ["cylinder", "capsule"])
@pytest.mark.parametrize("kind", ["plane", "box"])
def test_a_rod_has_one_cohesion_for_both_its_ends(rollsweep, shape, kind):
    found = results_of(
        rollsweep,
        BALL % f"duration: 0.5 s, shape: {shape}, length: 5 cm"
        + NEARLY
        + f"obstacles: [{{{CEILINGS[kind]}, bond_number: share}}]\n"
        + "bodies: [{name: rod, position: [0, 0, -1 cm]}]\n",
    )
    assert_hangs_only_at_the_second(found, -0.01, "rod")


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_ball_hangs_from_another(rollsweep, setting):
    found = results_of(
        rollsweep,
        BALL % f"duration: 0.5 s, bond_number: share, {setting}"
        + NEARLY
        + f"obstacles: [{{name: top, {CEILINGS['plane']}, bond_number: 5}}]\n"
        + "bodies: [{position: [0, 0, -1 cm]}, {name: ball, position: [0, 0, -3 cm]}]\n",
    )
    assert_hangs_only_at_the_second(found, -0.03)
    assert found.top_force_z[1] == pytest.approx(-2 * WEIGHT, rel=0.005)


@pytest.mark.parametrize("model", ["clamped", "constant", "aligned", "native", "spring"])
@pytest.mark.parametrize("side", [1, -1], ids=["floor", "ceiling"])
def test_the_roll_is_resisted_by_the_load_and_the_cohesion(rollsweep, model, side):
    found = results_of(
        rollsweep,
        BALL % f"crr: 0.02, model: {model}, duration: 2 s"
        + "variables: {bond: [3, 100]}\n"
        + f"obstacles: [{{kind: plane, normal: [0, 0, {side}], bond_number: bond}}]\n"
        + f"bodies: [{{position: [0, 0, {side} cm], velocity: [0.4, 0, 0],"
        + f" angular_velocity: [0, {40 * side}, 0]}}]\n",
    )
    slowing = 0.02 * G * (found.bond.values + side) / 1.4
    for name in ["deceleration", "deceleration_theory"]:
        assert found[name].values == pytest.approx(slowing, rel=0.005)
    assert found.stop_distance.values == pytest.approx(0.4**2 / (2 * slowing), rel=0.005)
    assert found.coefficient_fit.values == pytest.approx(0.02 * 0.01, rel=0.005)


@pytest.mark.parametrize("setting", [*SETTINGS[:2], "model: none", "model: viscous"])
def test_friction_takes_the_load_and_the_cohesion(rollsweep, setting):
    found = results_of(
        rollsweep,
        BALL % f"friction: 0.2, duration: 0.2 s, {setting}"
        + "obstacles: [{kind: plane, bond_number: 4}]\n"
        + "bodies: [{name: ball, position: [0, 0], speed: 20, slip: 1}]\n",
    )
    assert 4 - found.ball_x == pytest.approx(0.2 * 5 * G * 0.2**2 / 2, rel=0.005)


def test_floors_that_lie_flush_pull_only_once(rollsweep):
    found = results_of(
        rollsweep,
        BALL % "crr: 0.02"
        + "obstacles:\n  - {kind: plane, bond_number: 9}\n"
        + "  - {kind: box, size: [1, 1, 0.2], position: [0, 0, -0.1], bond_number: 3}\n"
        + "bodies: [{position: [0, 0], speed: 0.4}]\n",
    )
    assert found.deceleration == pytest.approx(0.02 * 4 * G / 1.4, rel=0.005)


@pytest.mark.parametrize("reach, given", [(2e-4, ""), (1e-3, ", cohesion_range: 1 mm")])
def test_it_takes_the_force_times_the_range_to_part_two_balls(rollsweep, reach, given):
    least = np.sqrt(5 * reach / 0.1)  # the speed of each
    found = results_of(
        rollsweep,
        BALL % f"gravity: 0, cohesion: 5 N, duration: 0.3 s{given}"
        + "variables: {share: [0.9975, 1.0025, 2]}\n"
        + "obstacles: [{kind: plane, position: [0, 0, -1]}]\n"
        + f"bodies:\n  - {{position: [-1 cm, 0, 0], velocity: [-share * {least} m/s, 0, 0]}}\n"
        + f"  - {{name: ball, position: [1 cm, 0, 0], velocity: [share * {least} m/s, 0, 0]}}\n",
    )
    assert found.ball_x[0] == pytest.approx(0.01, abs=1e-6)
    assert found.ball_x[1] > 0.01 + 2 * reach
    time = (2 - np.sqrt(3)) * least / 50
    way = reach / 2 + np.sqrt(3) * least * (0.3 - time)
    assert found.ball_x[2] - 0.01 == pytest.approx(way, rel=0.005)


def test_a_bounce_must_pay_for_the_way_out(rollsweep):
    """It gains F times the range as it comes, and needs as much to leave."""
    least = np.sqrt(2 * 5 * 2e-4 / 0.1 * (1 / 0.8**2 - 1))
    found = results_of(
        rollsweep,
        BALL % "gravity: 0, restitution: 0.8, duration: 0.5 s"
        + NEARLY
        + "obstacles: [{kind: plane, cohesion: 5 N}]\n"
        + "bodies: [{name: ball, position: [0, 0, 2 cm],"
        + f" velocity: [0, 0, -share * {least} m/s]}}]",
    )
    assert found.ball_z[0] == pytest.approx(0.01, abs=1e-6)
    assert found.ball_z[1] > 0.011


def test_the_work_of_cohesion_is_no_gain_of_energy(rollsweep):
    """A ceiling lifts a ball across a gap, and the impact loses what is left of that work."""
    found = results_of(
        rollsweep,
        BALL % "cohesion_range: 2 mm"
        + f"obstacles: [{{{CEILINGS['plane']}, bond_number: 3}}]\n"
        + "bodies: [{position: [0, 0, -11 mm]}]\n",
    )
    assert found.energy_gain == pytest.approx(-2e-3, rel=0.005)


@pytest.mark.parametrize("bond, why", [(9, 6), (11, 2)], ids=["too_steep", "slowing"])
def test_why_a_ball_rolls_down_a_wall(rollsweep, bond, why):
    found = results_of(
        rollsweep,
        BALL % "crr: 0.1, duration: 0.1 s"
        + f"obstacles: [{{kind: plane, normal: [1, 0, 0], bond_number: {bond}}}]\n"
        + "bodies: [{position: [1 cm, 0, 0], velocity: [0, 0, -1], angular_velocity: [0, 100, 0]}]",
    )
    assert found.why_moving == why


def test_a_force_needs_a_mass_and_a_bond_number_does_not(rollsweep):
    text = "scene: custom\nobstacles: [{kind: plane, %s}]\nbodies: [{position: [0, 0]}]\n"
    rollsweep("check", rollsweep.write("ratio.yaml", text % "bond_number: 2"))
    refusal = rollsweep.refusal("check", rollsweep.write("force.yaml", text % "cohesion: 2 N"))
    assert "force.yaml:3" in refusal and "mass" in refusal


def test_a_ball_rides_over_the_top_of_a_drum_if_it_sticks_enough(rollsweep):
    """At the top, the cohesion need only make up what the turning leaves of its weight."""
    least = 1 - 5**2 * 0.19 / G
    found = results_of(
        rollsweep,
        BALL % "friction: 100, crr: 100, duration: 0.7 s"
        + "variables: {share: [0.9, 1.1]}\n"
        + "obstacles:\n  - {kind: revolved, points: [[0.2, -0.1], [0.2, 0.1]], normal: [0, -1, 0],"
        + f" angular_velocity: [0, -5, 0], bond_number: share * {least}}}\n"
        + "bodies: [{name: ball, position: [0, 0, -0.19], velocity: [0.95, 0, 0],"
        + " angular_velocity: [0, -5, 0]}]\n",
    )
    assert found.ball_x[0] != pytest.approx(0.19 * np.sin(3.5), rel=0.005)
    assert found.ball_x[1] == pytest.approx(0.19 * np.sin(3.5), rel=0.005)


def test_a_ball_circles_a_sphere_if_its_cohesion_can_bend_its_path(rollsweep):
    found = results_of(
        rollsweep,
        BALL % "gravity: 0, crr: 0, friction: 0, duration: 0.5 s"
        + NEARLY
        + "obstacles: [{kind: sphere, radius: 9 cm, position: [0, 0, 0], cohesion: share * 1 N}]\n"
        + "bodies: [{name: ball, position: [0, 0, 0.1], velocity: [1, 0, 0]}]\n",
    )
    distance = np.hypot(found.ball_x, found.ball_z)
    assert distance[0] > 0.15
    assert found.ball_x[1] == pytest.approx(0.1 * np.sin(5), rel=0.005)


# ---- Grains

GRAINS = "scene: custom\nparameters: {size_spread: 0, %s}\n"


def one_grain(height):
    size = "[1.0001 cm, 1.0001 cm, 1.0001 cm]"
    return f"  - {{count: 1, fill: {{size: {size}, position: [0, 0, {height}]}}}}\n"


@pytest.mark.parametrize("setting", ["contact_law: pile", "contact_law: precise", "solver: exact"])
def test_a_grain_hangs_from_another(rollsweep, setting):
    found = results_of(
        rollsweep,
        GRAINS % f"radius: 5 mm, density: 2500, duration: 1 s, bond_number: share, {setting}"
        + NEARLY
        + f"obstacles: [{{name: top, {CEILINGS['plane']}, bond_number: 3}}]\n"
        + "grains:\n"
        + one_grain("-5.001 mm")
        + one_grain("-15.003 mm"),
    )
    weight = 2500 * 4 / 3 * np.pi * 0.005**3 * G
    assert found.top_force_z[1] == pytest.approx(-2 * weight, rel=0.005)
    assert list(found.status.values) == [2, 1]


def test_a_lone_grain_rolls_down_a_plate_that_is_just_too_steep(rollsweep):
    found = results_of(
        rollsweep,
        GRAINS % f"radius: 2.5 cm, crr: [0.055, 0.07], tilt: {np.arctan(0.065)} rad, duration: 1 s"
        + "obstacles: [{kind: plane}]\n"
        + "grains: [{count: 1, fill: {size: [5.001 cm, 5.001 cm, 5.001 cm],"
        + " position: [0, 0, 2.501 cm]}}]",
    )
    assert list(found.status.values) == [2, 1]


@pytest.mark.unsanitized
def test_a_sticky_column_stands_and_its_contacts_carry_its_weight(rollsweep):
    path = rollsweep.file(
        "scene: heap\nrecord: {contacts: true, pressure: floor}\n"
        "parameters: {count: 100, size_spread: 0, tube_radius: 2.5 cm, bond_number: 100}\n"
    )
    found, contacts = xr.load_dataset(path), xr.load_dataset(path, group="contacts")
    weight = 100 * 2500 * 4 / 3 * np.pi * 0.005**3 * G
    assert found.status == 1
    assert found.floor_force_z == pytest.approx(-weight, rel=0.02)
    assert -weight <= contacts.normal_force.min() < 0  # the cohesion is a hundred grains' weight
    densest_column = 100 * 4 / 3 * 0.005**3 / (0.64 * 0.025**2)
    assert found.centre_height > densest_column / 2


@pytest.mark.long
def test_damp_heaps_are_as_high_as_those_of_plain_ode(rollsweep):
    """The heights are from a separate program on dWorldQuickStep."""
    found = rollsweep.sweep("heap", bond_number=[0, 1, 5, 20], seed=[1, 2, 3])
    heights = found.centre_height.mean("seed").values / 0.005
    assert heights == pytest.approx([1.6, 2.3, 6.3, 7.3], rel=0.2)


@pytest.mark.unsanitized
def test_damp_grains_pack_loosely_unless_they_are_tamped(rollsweep):
    found = rollsweep.sweep("heap", count=150, bond_number=[0, 20], filling="[loose, tamped]")
    dry, damp = found.packing_fraction.values
    assert damp[0] < 0.92 * dry[0] and damp[1] == pytest.approx(dry[1], rel=0.05)
