"""`deck` and `measure`, with LIGGGHTS between them. Balls are held to closed forms, and grains to
rollsweep's own results."""

import json
import os
import re
import shutil
import subprocess

import meshes
import numpy as np
import pytest
import xarray as xr
from conftest import Shell
from scipy.spatial.transform import Rotation

G = 9.81
# Open MPI refuses root, and more ranks than cores, unless it is told otherwise.
MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",
}


def scene(parameters, obstacles="{kind: plane}", rest="start: [0, 0]"):
    return f"scene: custom\nparameters: {{{parameters}}}\nobstacles: [{obstacles}]\n{rest}\n"


ROLL = scene("radius: 2 cm, crr: 0.05, speed: 1")
POURED = scene(
    "count: 40, duration: 2",
    rest="grains: [{rate: 0.2 kg/s, fill: {radius: 3 cm, height: 3 cm, position: [0, 0, 0.2]}}]\n"
    "regions: [{name: bin, size: [1, 1, 0.1], position: [0, 0, 0.1], removes: true}]",
)


def liggghts(folder, ranks=1):
    command = ["mpirun", "-n", str(ranks)] * (ranks > 1) + ["liggghts", "-in", "in.liggghts"]
    done = subprocess.run(
        command, cwd=folder, env={**os.environ, **MPI}, capture_output=True, timeout=3000
    )
    assert done.returncode == 0, done.stdout[-1000:] + done.stderr


def write_deck(rollsweep, text, *options):
    rollsweep.write("world.yaml", text)
    return rollsweep("deck", "world.yaml", "-o", "dem", *options)


def measured(rollsweep, text, *options, ranks=1):
    """The results, and under "notes" what `measure` warns of."""
    write_deck(rollsweep, text, *options)
    liggghts(rollsweep.folder / "dem", ranks)
    done = rollsweep("measure", "dem", "--json")
    return {**json.loads(done.stdout), "notes": done.stderr}


def own(rollsweep, text, *options):
    return xr.load_dataset(rollsweep.file(text, "--threads", "1", *options))


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_ball_stops_where_the_closed_form_says(rollsweep, ranks):
    ball = measured(rollsweep, ROLL, "--set", "heading=30", ranks=ranks)
    distance = 1.4 / (2 * 0.05 * G)
    assert (ball["status"], ball["notes"]) == ("stopped", "")
    assert ball["stop_distance"] == pytest.approx(distance, rel=0.005)
    assert ball["final_y"] == pytest.approx(distance / 2, rel=0.005)


def test_a_lever_arm_is_the_same_for_balls_of_two_sizes(rollsweep):
    bodies = "{name: a, position: [0, 0]}, {name: b, position: [0, 1], radius: 4 cm, speed: 1}"
    text = scene("radius: 2 cm, mass: 1, coefficient: 1 mm, speed: 1", rest=f"bodies: [{bodies}]")
    balls = measured(rollsweep, text)
    expected = [1.4 * radius / (2 * 0.001 * G) for radius in (0.02, 0.04)]
    assert [balls["a_x"], balls["b_x"]] == pytest.approx(expected, rel=0.005)


def test_a_slide_is_not_braked_by_the_pauses_of_the_script(rollsweep):
    """A region makes the script pause often."""
    rest = "start: [0, 0]\nregions: [{name: gate, size: [0.01, 1, 1], position: [0.505, 0, 0]}]"
    text = scene("radius: 2 cm, crr: 0, friction: 0.1, speed: 2, slip: 1, duration: 0.4", rest=rest)
    ball = measured(rollsweep, text)
    speed = np.sqrt(4 - 2 * 0.1 * G * 0.5)
    assert ball["final_speed"] == pytest.approx(2 - 0.1 * G * 0.4, rel=0.001)
    assert ball["gate_entry_speed"] == pytest.approx(speed, rel=0.001)
    assert ball["gate_time"] == pytest.approx((2 - speed) / (0.1 * G), rel=0.001)
    assert (ball["gate_visit"], ball["status"]) == ("came_out", "moving")
    assert "still moving at 0.4 s" in ball["notes"] and "final_speed" in ball["notes"]


@pytest.mark.parametrize("crr, holds", [(0.3, True), (0.17, False)])
def test_one_ball_holds_on_another_as_its_lever_arm_says(rollsweep, crr, holds):
    """The slope is 0.1 where they touch, and the arm is crr / 2 radii. The region makes the script
    pause often, and the ball would creep if LIGGGHTS forgot the contact each time."""
    rest = (
        "bodies: [{position: [0, 0]}, {name: top, position: [2 mm, 0, 29.9 mm]}, "
        "{position: [1, 0]}, {position: [2, 0]}]\n"  # enough to need longer lists of neighbours
        "regions: [{name: far, size: [1, 1, 1], position: [5, 0, 0]}]"
    )
    parameters = f"radius: 1 cm, density: 2500, crr: 0.5, ball_crr: {crr}, ball_friction: 1"
    text = scene(f"{parameters}, friction: 1, duration: 1", "{kind: plane, vanishes: 9}", rest)
    shift = measured(rollsweep, text, "--modulus", "2e7")["top_x"] - 0.002
    assert abs(shift) < 1e-4 if holds else shift > 0.01


def test_a_ball_swings_in_a_tube_that_starts_to_turn(rollsweep):
    """It sets off at 2/7 of the speed of the wall."""
    obstacles = (
        "{kind: revolved, points: [[0.5, -1], [0.5, 1]], normal: [1, 0, 0], "
        "angular_velocity: [1, 0, 0]}, {kind: plane, position: [-1, 0], normal: [1, 0, 0]}, "
        "{kind: plane, position: [1, 0], normal: [-1, 0, 0]}"
    )
    text = scene(
        "radius: 2 cm, crr: 0, friction: 1, duration: 0.4", obstacles, "start: [0, 0, -0.48]"
    )
    pace = np.sqrt(G / 1.4 / 0.48)
    expected = 2 / 7 * 0.5 / pace * np.sin(0.4 * pace)
    assert measured(rollsweep, text)["final_y"] == pytest.approx(expected, rel=0.01)


def test_a_blow_has_its_restitution(rollsweep):
    rest = "bodies: [{name: a, position: [0, 0, 1]}, {name: b, position: [0.1, 0, 1]}]"
    text = scene("radius: 2 cm, gravity: 0, speed: 1, restitution: 0.8, duration: 0.2", rest=rest)
    balls = measured(rollsweep, text.replace("speed: 1", "speed: 1, slip: 1"))
    assert [balls["a_speed"], balls["b_speed"]] == pytest.approx([0.1, 0.9], abs=0.005)


@pytest.mark.parametrize("belt", ["kind: plane", "kind: box, size: [1, 1, 1], stays: true"])
def test_a_belt_starts_carries_and_vanishes(rollsweep, belt):
    """A free ball comes to roll at 2/7 of the belt's speed, and then falls for 0.5 m."""
    lowered = ", position: [0, 0, -0.5]" * ("box" in belt)
    obstacle = f"{{{belt}{lowered}, velocity: [0.35, 0, 0], starts: 0.2, vanishes: 0.7}}"
    rest = "start: [0, 0]\nregions: [{name: bin, size: [9, 9, 1], position: [0, 0, -0.98], "
    text = scene("radius: 2 cm, crr: 0, friction: 1", obstacle, rest + "removes: true}]")
    ball = measured(rollsweep, text)
    fall = np.sqrt(2 * 0.5 / G)
    assert (ball["bin_count"], ball["status"]) == (1, "left")
    assert ball["bin_time"] == pytest.approx(0.7 + fall, abs=0.001)
    assert ball["final_x"] == pytest.approx(0.1 * (0.5 + fall - 0.05 / G), rel=0.005)


@pytest.mark.parametrize("belt", ["kind: plane", "kind: box, size: [4, 1, 0.1]"])
def test_a_tilted_belt_has_the_part_of_its_velocity_that_lies_along_it(rollsweep, belt):
    """The ball cannot roll, so it comes to ride. A second belt tests that all meshes can vanish."""
    keys = f"{belt}, axis: [0, 1, 0], angle: -30, velocity: [0.5, 0, 0], stays: true"
    other = "kind: box, size: [1, 1, 1], position: [0, 0, -5], normal: [1, 2, 3], vanishes: 0.1"
    obstacles = f"{{{keys}}}, {{{other}, velocity: [1, 0, 0], stays: true}}"
    text = scene("radius: 2 cm, crr: 0.9, friction: 1, duration: 1", obstacles)
    speed = pytest.approx(0.5 * np.cos(np.radians(30)), rel=0.005)
    assert measured(rollsweep, text, "--modulus", "1e9")["final_speed"] == speed
    assert float(own(rollsweep, text).final_speed) == speed


@pytest.mark.parametrize("order, shift", [([0, 1, 2], 0), ([2, 1, 0], 0), ([1, 2, 0], 4e-9)])
def test_triangles_that_lie_twice_are_written_once(rollsweep, order, shift):
    sheet = meshes.sheet([-1, 0.1, 1], [-1, 0.3, 1])
    rollsweep.write("a.stl", meshes.binary_stl(np.vstack([sheet, sheet[:, order] - [0, 0, shift]])))
    ball = measured(
        rollsweep, scene("radius: 2 cm, crr: 0.05, speed: 0.5", "{kind: mesh, file: a.stl}")
    )
    assert ball["stop_distance"] == pytest.approx(0.25 * 1.4 / (2 * 0.05 * G), rel=0.005)


@pytest.mark.parametrize("fins", [5, 6])
def test_a_triangle_may_have_as_many_neighbours_as_liggghts_takes(rollsweep, fins):
    """Fins stand below the three edges of a floor, two to an edge."""
    floor = np.array([[-1, -1, 0], [2, -1, 0], [-1, 2, 0]])
    below = [[floor[i % 3], floor[(i + 1) % 3], [0.1 * i, 0, -1 - i]] for i in range(fins)]
    rollsweep.write("a.stl", meshes.binary_stl(np.array([floor, *below])))
    text = scene("radius: 2 cm, crr: 0.05, speed: 0.2", "{kind: mesh, file: a.stl}")
    if fins == 5:
        assert measured(rollsweep, text)["status"] == "stopped"
    else:
        rollsweep.write("world.yaml", text)
        message = rollsweep.refusal("deck", "world.yaml", "-o", "dem")
        assert message.startswith("world.yaml:3: ") and "over 5 others" in message


def test_the_command_that_measure_advises_keeps_the_error_of_liggghts(rollsweep):
    write_deck(rollsweep, scene("radius: 2 cm", SLOPES["plane"]))
    sheet = meshes.sheet([-1, 1], [-1, 1])
    rollsweep.write("dem/obstacle_1.stl", meshes.text_stl(np.vstack([sheet, sheet])))
    options = dict(shell=True, cwd=rollsweep.folder / "dem", env={**os.environ, **MPI})
    subprocess.run("liggghts -in in.liggghts", capture_output=True, **options)
    command = re.search("`(.*)`", rollsweep.refusal("measure", "dem"))[1]
    subprocess.run(command, capture_output=True, **options)
    assert b"ERROR" in (rollsweep.folder / "dem" / command.split()[-1]).read_bytes()


def test_a_ball_circles_on_a_turntable_at_two_sevenths_of_its_rate(rollsweep):
    """It is launched rolling, so that its circle is about the axis."""
    body = "{position: [0.1, 0, 1 cm], velocity: [0, 0.2, 0], angular_velocity: [50, 0, 0]}"
    table = "{kind: plane, angular_velocity: [0, 0, 7]}"
    text = scene("radius: 1 cm, crr: 0, friction: 1, duration: 1", table, f"bodies: [{body}]")
    ball = measured(rollsweep, text)
    expected = [0.1 * np.cos(2), 0.1 * np.sin(2)]
    assert [ball["final_x"], ball["final_y"]] == pytest.approx(expected, abs=0.001)


def test_an_obstacle_turns_about_an_axis_that_moves_with_it(rollsweep):
    """A round post then pushes a ball straight ahead, if nothing has friction."""
    post = "kind: post, radius: 5 cm, height: 0.1, position: [-0.5, 0, -0.01], vanishes: 0.9"
    obstacles = f"{{kind: plane}}, {{{post}, velocity: [1, 0, 0], angular_velocity: [0, 0, 1]}}"
    parameters = "radius: 5 cm, crr: 0, friction: 0, restitution: 1, duration: 1"
    ball = measured(rollsweep, scene(parameters, obstacles))
    assert [ball["final_x"], ball["final_y"]] == pytest.approx([2 * 0.6, 0], abs=0.05)


SLOPES = {
    "plane": "{kind: plane, axis: [0, 1, 0], angle: 10 %}",
    "profile": "{kind: profile, points: [[-1, 0.1], [0, 0], [1, -0.1]]}",
    "heightmap": "{kind: heightmap, file: map.csv, size: [2, 2]}",
    "mesh": "{kind: mesh, file: \"a $b #c & 'd'.stl\"}",
}


@pytest.mark.parametrize("kind", SLOPES)
def test_a_ball_runs_down_every_kind_of_slope(rollsweep, kind):
    rollsweep.write("map.csv", "0.1,0.05,0,-0.05,-0.1\n" * 5)
    sheet = meshes.sheet([-1, 0.1, 1], [-1, 0.3, 1], lambda x, y: -0.1 * x)
    rollsweep.write("a $b #c & 'd'.stl", meshes.binary_stl(sheet))
    write_deck(rollsweep, scene("radius: 2 cm, crr: 0.02, duration: 1", SLOPES[kind]))
    for name in ("world.yaml", "map.csv", "a $b #c & 'd'.stl"):  # the folder must do without
        (rollsweep.folder / name).unlink()
    moved = (rollsweep.folder / "dem").rename(rollsweep.folder / "moved")
    liggghts(moved)
    ball = json.loads(rollsweep("measure", moved, "--json").stdout)
    slope = np.arctan(0.1)
    expected = G * (np.sin(slope) - 0.02 * np.cos(slope)) / 1.4
    assert ball["final_speed"] == pytest.approx(expected, rel=0.005)


def test_a_ball_that_runs_off_a_cut_plane_is_not_measured(rollsweep):
    write_deck(
        rollsweep, scene("radius: 2 cm, crr: 0, duration: 2", SLOPES["plane"]), "--reach", "10 cm"
    )
    liggghts(rollsweep.folder / "dem")
    assert "--reach" in rollsweep.refusal("measure", "dem")


@pytest.mark.parametrize("ranks", [1, 2])
def test_grains_are_poured_at_their_rate(rollsweep, ranks):
    grains = measured(rollsweep, POURED, ranks=ranks)
    mass = float(own(rollsweep, POURED).poured_mass)
    assert (grains["bin_count"], grains["grains_waiting"], grains["grains_left"]) == (40, 0, 0)
    assert grains["bin_mass"] == pytest.approx(mass, rel=1e-12)
    assert grains["pour_end_time"] == pytest.approx(mass * 39 / 40 / 0.2, rel=0.02)


def test_groups_and_sieves_start_as_they_do_here(rollsweep):
    fill = "fill: {radius: 3 cm, height: 0.2}"
    groups = f"{{count: 5, density: 7800, {fill}}}, "
    groups += f"{{count: 30, sieve: [[4 mm, 0], [8 mm, 100 %]], {fill}}}"
    text = scene("duration: 1e-6, timestep: 1e-6", rest=f"grains: [{groups}]")
    write_deck(rollsweep, text)
    path = rollsweep.file(text + "record: {grains: true}\n")
    ours = xr.load_dataset(path, group="grains")
    lines = (rollsweep.folder / "dem/bodies.data").read_text().split("Atoms")[1]
    theirs = np.loadtxt(lines.split("Velocities")[0].splitlines())
    assert theirs[:, 3] == pytest.approx([7800] * 5 + [2500] * 30)
    assert theirs[:, 2] == pytest.approx(2 * ours.radius.values)
    assert theirs[:, 4:] == pytest.approx(np.stack([ours.x, ours.y, ours.z], axis=1), abs=1e-6)


def test_grains_that_fall_off_are_noted(rollsweep):
    rest = "grains: [{fill: {radius: 2 cm, height: 0.2, position: [0, 0, 0.01]}}]"
    text = scene("count: 20", "{kind: box, size: [0.1, 0.1, 0.01], vanishes: settled}", rest)
    grains = measured(rollsweep, text)
    assert grains["status"] == "moving" and "20 of the bodies fell off" in grains["notes"]


def test_a_deep_overlap_is_noted(rollsweep):
    press = "{kind: plane}, {kind: plane, position: [0, 0, 0.02], normal: [0, 0, -1], "
    rest = "grains: [{fill: {radius: 2 cm, height: 0.015}}]"
    parameters = "count: 1, size_spread: 0, duration: 0.12"
    grain = measured(rollsweep, scene(parameters, press + "velocity: [0, 0, -0.1]}", rest))
    assert grain["overlap"] == pytest.approx(0.2, rel=0.02) and "--modulus" in grain["notes"]


def agree(rollsweep, text, name, ranks=1, seeds=(1, 2), **tolerance):
    """Compares the means over the seeds, and returns both results for the last."""
    pairs = []
    for seed in seeds:
        option = ("--set", f"seed={seed}")
        theirs = measured(rollsweep, text, *option, "--force", ranks=ranks)
        ours = own(rollsweep, text, *option)
        assert set(theirs) - {"notes"} <= set(ours)
        pairs.append([float(ours[name]), theirs[name]])
    our_mean, their_mean = np.mean(pairs, axis=0)
    assert our_mean == pytest.approx(their_mean, **tolerance)
    return theirs, ours


@pytest.mark.unsanitized
def test_the_default_heap_is_ours(rollsweep):
    theirs, _ = agree(rollsweep, "scene: heap", "centre_height", rel=0.07)
    assert theirs["status"] == "stopped"
    packing = rollsweep.sweep("heap", seed=[1, 2, 3, 4], duration=0.4).packing_fraction.mean()
    assert theirs["packing_fraction"] == pytest.approx(float(packing), rel=0.02)
    assert 1.05 < theirs["core_bulk_density"] / theirs["bulk_density"] < 1.2


@pytest.mark.unsanitized
def test_a_heap_on_a_plate_is_measured_without_what_fell_off(rollsweep):
    plate = "{kind: box, size: [0.15, 0.15, 0.02], position: [0, 0, 0.19]}"
    tube = "{kind: revolved, points: [[0.03, 0.2], [0.03, 0.6]], vanishes: settled}"
    rest = "measure: [heap]\ngrains: [{fill: {radius: 0.03, height: 0.3, position: [0, 0, 0.2]}}]"
    text = scene("count: 150, crr: 0.25", f"{{kind: plane, crr: 1}}, {plate}, {tube}", rest)
    theirs, _ = agree(rollsweep, text, "centre_height", rel=0.07)
    assert theirs["heap_form"] == "cone" and theirs["heap_base"] == pytest.approx(0.2)
    assert 100 < theirs["heap_grains"] < 150


@pytest.mark.unsanitized
def test_a_small_drum_is_ours(rollsweep):
    text = "scene: drum\nparameters: {count: 200, drum_wall: rough, duration: 3}"
    agree(rollsweep, text, "dynamic_angle", abs=2)


@pytest.mark.unsanitized
def test_a_small_hopper_from_a_mesh_is_ours(rollsweep):
    cone = meshes.revolved([[0.025, 0], [0.045, 0.03], [0.045, 0.4]], 24)
    rollsweep.write("cone.stl", meshes.binary_stl(cone))
    text = scene(
        "count: 400, crr: 0.05, friction: 0.3",
        "{kind: mesh, file: cone.stl}, {kind: plane, vanishes: settled}",
        "grains: [{fill: {radius: 0.043, height: 0.35, position: [0, 0, 0.03]}}]\n"
        "regions: [{name: out, size: [1, 1, 0.1], position: [0, 0, -0.065], removes: true}]",
    )
    theirs, _ = agree(rollsweep, text, "out_rate", seeds=range(1, 6), rel=0.12)
    assert (theirs["out_count"], theirs["status"]) == (400, "stopped")
    assert theirs["out_time"] > theirs["release_time"] > 0.1


@pytest.mark.long
@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize(
    "name, result, tolerance",
    [
        ("heap", "centre_height", {"rel": 0.07}),
        ("drum", "dynamic_angle", {"abs": 2}),
        ("hopper", "discharge_rate", {"rel": 0.12}),
    ],
)
def test_the_default_scenes_are_ours(rollsweep, name, result, tolerance, ranks):
    agree(rollsweep, f"scene: {name}", result, ranks, **tolerance)


def test_a_deck_does_not_depend_on_the_settings_of_ode(rollsweep):
    scripts = []
    for settings in ([], ["--set", "timestep=0.1ms", "--set", "iterations=7"]):
        write_deck(rollsweep, "scene: hopper\nparameters: {count: 50}", *settings)
        script = (rollsweep.folder / "dem/in.liggghts").read_text()
        scripts.append(script[script.index("units si") :])
    assert scripts[0] == scripts[1]


def test_one_world_of_a_sweep_is_chosen(rollsweep):
    text = ROLL.replace("0.05", "[0.05, 0.1]")
    ball = measured(rollsweep, text, "--at", "crr=0.1")
    assert ball["stop_distance"] == pytest.approx(1.4 / (2 * 0.1 * G), rel=0.005)
    assert re.search(
        r"crr.*0\.1\n(.*\n)*stop_distance +0\.71\d* m", rollsweep("measure", "dem").stdout
    )
    assert "crr" in rollsweep.refusal("deck", "world.yaml", "-o", "other")


@pytest.mark.parametrize("end", ["", " &", '"', "\\", "'''"])
def test_names_and_titles_stay_text(rollsweep, end):
    text = 'a ${b} $(c) $d # "\nshell touch made\r\nprint e file made &\nquit' + end
    name, folder = f"{text}.yaml", text.splitlines()[0]
    rollsweep.write(name, f"title: {json.dumps(text)}\n{ROLL}")
    rollsweep("deck", name, "-o", folder)
    liggghts(rollsweep.folder / folder)
    assert json.loads(rollsweep("measure", folder, "--json").stdout)["status"] == "stopped"
    assert not list(rollsweep.folder.rglob("made"))
    assert "units si" not in (rollsweep.folder / folder / "log.liggghts").read_text()  # echo is off


@pytest.mark.parametrize(
    "text, line, cause",
    [
        ("scene: cart", 1, "hinges"),
        (scene("shape: hoop"), 2, "hoop"),
        (scene("", rest="bodies: [{position: [0, 0], shape: shell}]"), 4, "shell"),
        (scene("model: viscous"), 2, "viscous"),
        (scene("drag_coefficient: 0.5, mass: 1"), 2, "drag"),
        (scene("crr_per_speed: 0.01"), 2, "crr_per_speed"),
        (scene("spin_coefficient: 1 mm"), 2, "spin"),
        (scene("", "{kind: plane, spin_coefficient: 1 mm}"), 3, "spin"),
        (
            scene("", "{kind: plane}, {kind: box, size: [4, 4, 2], position: [0, 0, -1], crr: 1}"),
            3,
            "flush",
        ),
        (
            scene(
                "", "{kind: plane, stays: true, velocity: [1, 0, 0], angular_velocity: [0, 0, 1]}"
            ),
            3,
            "not both",
        ),
        (scene("", "{kind: sphere, radius: 1, stays: true, velocity: [1, 0, 0]}"), 3, "speeds"),
        (
            scene("", "{kind: box, size: [4, 4, 1], stays: true, angular_velocity: [0, 0, 1]}"),
            3,
            "not round",
        ),
    ],
    ids=lambda value: value if len(str(value)) < 15 else "",
)
def test_what_liggghts_cannot_do_is_refused_by_name(rollsweep, text, line, cause):
    rollsweep.write("world.yaml", text)
    message = rollsweep.refusal("deck", "world.yaml", "-o", "dem")
    assert message.startswith(f"world.yaml:{line}: ") and "LIGGGHTS" in message and cause in message
    assert not (rollsweep.folder / "dem").exists()


def test_a_modulus_that_is_too_soft_is_noted_or_refused(rollsweep):
    assert "would suit" in write_deck(rollsweep, ROLL, "--modulus", "1e8").stderr
    assert "walls" in rollsweep.refusal("deck", "world.yaml", "-o", "dem", "--modulus", "1e4")


@pytest.mark.parametrize("name", ["in.liggghts", "bodies.data", "record.txt", "deck.json"])
def test_a_file_of_the_user_is_kept(rollsweep, name):
    write_deck(rollsweep, ROLL)
    mine = rollsweep.write(f"dem/{name}", "mine")
    again = ("deck", "world.yaml", "-o", "dem", "--set", "crr=0.1")
    assert "--force" in rollsweep.refusal(*again)
    assert mine.read_text() == "mine"
    rollsweep(*again, "--force")


@pytest.fixture(scope="module")
def poured_run(tmp_path_factory):
    shell = Shell(tmp_path_factory.mktemp("poured"))
    measured(shell, POURED)
    return shell.folder


@pytest.fixture
def record(rollsweep, poured_run):
    shutil.copytree(poured_run, rollsweep.folder, dirs_exist_ok=True)
    return rollsweep.folder / "dem/record.txt"


def test_a_missing_run_is_refused(rollsweep, record):
    assert "deck.json" in rollsweep.refusal("measure", ".")
    record.unlink()
    assert "has not started" in rollsweep.refusal("measure", "dem")


def test_a_record_that_is_cut_anywhere_is_refused(rollsweep, record):
    whole = record.read_bytes()
    for size in [*range(0, len(whole), len(whole) // 23), whole.rindex(b"end"), len(whole) - 1]:
        record.write_bytes(whole[:size])
        assert re.match(r"dem/record.txt:\d+: .*unfinished", rollsweep.refusal("measure", "dem"))


@pytest.mark.parametrize(
    "pattern, replacement, cause",
    [
        (r"^(tick 0\.1\d*) \d+", r"\1 0", "lost bodies"),
        (r"^tick 0\.1\d*", "tick 0.01", "damaged"),
        (r"^(poured 1) \S+", r"\1 nan", "broke down"),
        (r"^poured 1", "poured 2", "damaged"),
        (r"(ITEM: ATOMS.*\n\d+) \d+", r"\1 41", "damaged"),
        (r"^end \w+", "end soon", "damaged"),
    ],
)
def test_a_record_that_cannot_be_right_is_refused(rollsweep, record, pattern, replacement, cause):
    record.write_text(re.sub(pattern, replacement, record.read_text(), count=1, flags=re.M))
    assert cause in rollsweep.refusal("measure", "dem")


def test_a_run_is_kept_with_its_own_deck(rollsweep, record):
    same = ("deck", "world.yaml", "-o", "dem")
    rollsweep(*same)
    assert "--force" in rollsweep.refusal(*same, "--set", "crr=0.2")
    rollsweep("measure", "dem")
    rollsweep(*same, "--set", "crr=0.2", "--force")
    assert "run LIGGGHTS again" in rollsweep.refusal("measure", "dem")


def test_an_edited_deck_is_noted(rollsweep, record):
    with open(record.with_name("in.liggghts"), "a") as script:
        script.write("# more\n")
    assert "in.liggghts is no longer" in rollsweep("measure", "dem").stderr


@pytest.mark.unsanitized
def test_a_plate_follows_its_formulas(rollsweep):
    """A ball follows a sideways shift by 2/7, and has 5/7 of the pull down a slope."""
    motion = (
        "{turn: 2 deg * (time / 0.2 s)^2, about: [0, 1, 0], "
        "shift: [0, 1 cm * cos(pi * time / 0.2 s), "
        "'if(time < 0.1 s, 0, 0.1 m/s^2 * (time - 0.1 s)^2)']}"
    )
    plate = f"{{kind: plane, starts: 0.05 s, stops: 0.25 s, motion: {motion}}}"
    results = measured(rollsweep, scene("radius: 1 cm, crr: 0, speed: 0, duration: 0.25", plate))
    assert results["final_y"] == pytest.approx(-0.02 * 2 / 7, rel=0.02)
    assert results["final_x"] == pytest.approx(5 / 7 * G * np.radians(2) * 0.2**2 / 12, rel=0.05)


@pytest.mark.parametrize(
    "motion, cause",
    [
        ("motion: {file: lift.csv}", "a motion from a file"),
        (
            "motion: [{shift: [time * 1 m/s, 0, 0]}, {turn: 1 rpm * time, about: [0, 0, 1]}]",
            "carry",
        ),
        ("motion: {shift: [time * 1 m/s, 0, 0]}, stays: true", "stays"),
    ],
)
def test_a_motion_that_liggghts_cannot_follow_is_refused(rollsweep, motion, cause):
    rollsweep.write("lift.csv", "time,z\n0,0\n1,0.1\n")
    rollsweep.write("world.yaml", scene("crr: 0", f"{{kind: plane, {motion}}}"))
    assert cause in rollsweep.refusal("deck", "world.yaml", "-o", "dem")


TRIPOD = "[[1.732, 0, 0, 1], [0, 1, 0, 1], [0, -1, 0, 1]]"
PAIR = "[[0, 0, 0, 1], [1.1997, 0, 1.5996, 1]]"  # they touch, along a line that is no axis


def test_a_clump_slides_as_the_closed_form_says_beside_balls_that_collide(rollsweep):
    bodies = (
        f"bodies: [{{name: a, clump: {TRIPOD}, position: [0, 0, {0.02 / 3 ** (1 / 3)}], "
        "velocity: [2, 0, 0], angular_velocity: [0, 0, 0]}, "
        "{position: [0, 1], speed: 1}, {name: hit, position: [0.1, 1]}]"
    )
    rest = bodies + "\nregions: [{name: gate, size: [0.01, 1, 1], position: [0.505, 0, 0]}]"
    text = scene("radius: 2 cm, crr: 0, friction: 0.1, duration: 0.4", rest=rest)
    end = measured(rollsweep, text)
    assert 2 - end["a_speed"] == pytest.approx(0.1 * G * 0.4, rel=0.01)
    assert end["gate_entry_speed"] == pytest.approx(np.sqrt(4 - 0.1 * G), rel=0.002)
    assert end["hit_x"] > 0.2


def test_a_clump_has_its_inertia_and_its_turn(rollsweep):
    """The axis of a free top goes round its angular momentum at the rate L / I."""
    body = f"{{clump: {PAIR}, position: [1, 2, 3], angular_velocity: [0, 0, 9]}}"
    text = scene("radius: 2 cm, gravity: 0, duration: 0.5", rest=f"bodies: [{body}]")
    measured(rollsweep, text)
    table = (rollsweep.folder / "dem/record.txt").read_text().split("spheres\n")[-1]
    lead, first, second = np.loadtxt(table.splitlines()[9:12])[:, 2:]
    axis, spin = np.array([0.6, 0, 0.8]), np.array([0, 0, 9])
    momentum = spin - (1 - 0.4 / 1.4) * (spin @ axis) * axis
    expected = Rotation.from_rotvec(0.5 * momentum).apply(axis)
    assert (second - first) / (0.04 / 2 ** (1 / 3)) == pytest.approx(expected, abs=0.005)
    assert (first + second) / 2 == pytest.approx(lead, abs=1e-5)


@pytest.mark.parametrize("ranks", [1, 2])
def test_clumps_are_poured_and_removed_whole(rollsweep, ranks):
    options = ("--set", "aspect_ratio=2", "--set", "size_spread=0.2")
    end = measured(rollsweep, POURED, *options, ranks=ranks)
    assert (end["bin_count"], end["grains_left"], end["status"]) == (40, 0, "stopped")
    assert end["poured_rate"] == pytest.approx(0.2, rel=0.02)


def test_a_lever_arm_is_refused_for_clumps(rollsweep):
    rollsweep.write("world.yaml", "scene: heap\nparameters: {aspect_ratio: 2, coefficient: 1 mm}")
    assert "spheres of a clump" in rollsweep.refusal("deck", "world.yaml", "-o", "dem")


def test_a_loaded_ball_rocks_with_its_period(rollsweep):
    """After three quarters of a period, it passes upright."""
    radius, drop, tilt = 0.1, 0.02, np.radians(5)
    period = 2 * np.pi * np.sqrt((0.4 * radius**2 + (radius - drop) ** 2) / (G * drop))
    body = (
        f"{{position: [0, 0], centre_of_mass: [0, 0, {-drop}], inertia: [0.4, 0.4, 0.4], "
        "orientation: {axis: [0, 1, 0], angle: 5}}"
    )
    text = scene(f"radius: {radius}, crr: 0, duration: {0.75 * period}", rest=f"bodies: [{body}]")
    end = measured(rollsweep, text)
    assert end["final_x"] == pytest.approx(-radius * tilt, rel=0.03)
