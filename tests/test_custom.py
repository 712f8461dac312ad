"""Scenes that users write: bodies, variables and materials."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from conftest import ROOT
from laws import K, worst, worst_error

STOPPED, MOVING = 1, 2
FLOOR = "obstacles: [{kind: plane}]\n"
PAIR = """scene: custom
variables: {offset: [0, 2 cm, 4 cm], push: [0.5, 1]}
parameters: {radius: 3 cm, crr: 0.1, speed: push, restitution: 0.9, settle: 0.1}
obstacles: [{kind: plane}]
bodies:
  - {name: cue, position: [0, 0]}
  - {name: object, position: [0.15, -offset]}
record: {every: 0.1}
figures: [{name: a, kind: trajectory, x: x, y: y, bodies: [cue, object], color: offset,
           at: {push: 1}}]
"""


def shipped(rollsweep, name, *options):
    path = rollsweep.file((ROOT / f"experiments/{name}.yaml").read_text(), *options)
    return xr.load_dataset(path)


def test_a_cut_shot_leaves_along_the_line_of_centres(rollsweep):
    data = shipped(rollsweep, "cut_shot", "--set", "duration=1.5", "--set", "speed=2")
    angle = np.arctan2(data.object_y - data.offset, data.object_x - 0.5)
    assert worst(np.degrees(angle - np.arcsin(data.offset / (2 * 0.0286)))) < 0.3
    assert data.offset.units == "m" and (data.cue_x == data.final_x).all()


def test_a_roll_across_two_surfaces_stops_where_their_decelerations_say(rollsweep):
    data = shipped(rollsweep, "carpet", "--set", "speed=[0.3, 0.8, 1.6]", "--set", "timestep=2e-4")
    on_floor, on_carpet = 9.81 * 0.01 / 1.4, 9.81 * data.carpet / 1.4
    left = data.speed**2 - 2 * on_floor
    expected = xr.where(left > 0, 1 + left / (2 * on_carpet), data.speed**2 / (2 * on_floor))
    assert worst_error(data.stop_distance, expected) < 1e-3
    assert worst_error(data.deceleration, on_floor) < 1e-6


def test_every_shape_rolls_on_boxes_and_across_their_seam(rollsweep):
    boxes = """
obstacles:
  - {kind: box, size: [1, 4, 0.2], position: [0, 0, 0.4], axis: [0, 0, 1], angle: 180}
  - {kind: box, size: [4, 4, 0.1], position: [2.5, 0, 0.45], crr: 0.1}
start: [0, 0]
"""
    data = rollsweep.sweep(
        "custom", boxes, shape=list(K), radius=0.05, crr=0.02, speed=1, timestep="0.2 ms"
    )
    for shape, k in K.items():
        first, second = 9.81 * 0.02 / (1 + k), 9.81 * 0.1 / (1 + k)
        one = data.sel(shape=shape)
        assert one.deceleration == pytest.approx(first, rel=1e-6)
        assert one.final_x == pytest.approx(0.5 + (1 - first) / (2 * second), rel=1e-3)
        assert one.final_z == pytest.approx(0.55) and abs(one.final_y) < 1e-9


@pytest.mark.parametrize("ground", ["{kind: plane}", "{kind: box, size: [9, 9, 1]}"])
def test_a_capsule_has_the_inertia_of_a_cylinder_and_a_ball(rollsweep, ground):
    data = rollsweep.sweep(
        "custom",
        f"obstacles: [{ground}]\nstart: [0, 0]",
        shape="capsule",
        length=[0.05, 0.4],
        heading=[0, 30],
        radius=0.1,
        density=1000,
        crr=0.05,
        speed=1,
    )
    straight, ends = np.pi * 0.01 * data.length, 4 / 3 * np.pi * 0.001
    k = (straight / 2 + 2 * ends / 5) / (straight + ends)
    assert worst_error(data.deceleration, 9.81 * 0.05 / (1 + k)) < 1e-6
    assert worst_error(data.mass, 1000 * (straight + ends)) < 1e-12
    assert (data.status == STOPPED).all()


@pytest.mark.parametrize(
    "obstacle",
    [
        "{kind: post, radius: 0.2, position: [1, 0]",
        "{kind: post, radius: 0.2, height: 1, position: [1, 0]",
        "{kind: sphere, radius: 0.2, position: [1, 0, 0.1]",
        "{kind: box, size: [0.4, 1, 1], position: [1, 0]",
    ],
)
def test_an_obstacle_rebounds_with_its_own_restitution(rollsweep, obstacle):
    """Without friction, it meets the obstacle at x = 0.7 after 0.7 s."""
    layout = f"""
variables: {{bounce: [0.5, 0.9]}}
obstacles: [{{kind: plane}}, {obstacle}, restitution: bounce}}]
start: [0, 0]
"""
    shapes = ["sphere", "cylinder", "capsule"]
    data = rollsweep.sweep(
        "custom", layout, shape=shapes, radius=0.1, crr=0, friction=0, speed=1, duration=1.7
    )
    assert worst(data.final_speed - data.bounce) < 1e-6
    assert worst(data.final_x - (0.7 - data.bounce)) < 2 * 0.005


def test_each_body_has_its_own_size_shape_and_launch(rollsweep):
    bodies = """
bodies:
  - {name: a, position: [0, 0], radius: 2 cm, mass: 1}
  - {name: b, position: [0, 1], shape: hoop, mass: 50, speed: 0.5, heading: 90}
  - {name: c, position: [0, -1], mass: 1}
"""
    data = rollsweep.sweep("custom", FLOOR + bodies, radius=0.1, crr=0.1, speed=1, timestep=1e-3)
    assert data.a_x == pytest.approx(1.4 / (2 * 0.981) - 0.0005, abs=1e-6)
    assert data.b_y == pytest.approx(1 + 0.25 * 2 / (2 * 0.981) - 0.00025, abs=1e-6)
    assert data.c_distance < 1e-9 and data.status == STOPPED
    assert [data.a_z, data.b_z] == pytest.approx([0.02, 0.1])
    assert data.deceleration_theory == pytest.approx(0.981 / 1.4)


def test_two_numbers_rest_a_body_on_the_ground_there(rollsweep):
    layout = """
variables: {along: [-1, 0, 2]}
obstacles:
  - {kind: plane, axis: [0, 1, 0], angle: 2}
  - {kind: box, size: [1, 1, 1], position: [2, 0]}
start: [along, 0]
"""
    data = rollsweep.sweep("custom", layout, radius=0.1, crr=0.1)
    slope = np.radians(2)
    heights = [np.tan(slope) + 0.1 / np.cos(slope), 0.1 / np.cos(slope), 0.6]
    assert data.final_z.values == pytest.approx(heights) and worst(data.distance) < 1e-9


def test_ball_crr_passes_on_the_roll_that_its_lever_arm_says(rollsweep):
    """Smooth balls meet in the air, so that nothing else can turn the struck one."""
    path = rollsweep.file(
        f"""scene: custom
parameters: {{mass: 1, ball_crr: [0, 0.01], gravity: 1e-9, speed: 1, duration: 0.2}}
{FLOOR}bodies:
  - {{position: [0, 0, 2], radius: 0.1}}
  - {{name: struck, position: [0.5, 0, 2], radius: 0.3}}
record: {{every: 0.2}}"""
    )
    turning = xr.load_dataset(path, group="trajectory").struck_angular_speed.sel(time=0.2)
    lever, impulse = 0.01 * 0.1 * 0.3 / 0.4, 0.5
    assert turning.values == pytest.approx([0, lever * impulse / (0.4 * 0.3**2)], abs=1e-9)


def test_an_impulse_runs_down_a_long_row(rollsweep):
    row = "".join(f"  - {{name: b{i}, position: [{0.25 * i}, 0]}}\n" for i in range(40))
    data = rollsweep.sweep(
        "custom",
        f"{FLOOR}bodies:\n{row}",
        radius=0.1,
        friction=0,
        restitution=1,
        crr=0,
        speed=2,
        duration=2,
    )
    assert data.b39_speed == pytest.approx(2, rel=1e-6)
    assert max(float(data[f"b{i}_speed"]) for i in range(39)) < 1e-6


def test_the_other_commands_know_bodies_and_variables(rollsweep):
    whole = rollsweep.file(PAIR, "--set", "offset=[0, 1 cm, 4 cm]")
    shards = [
        rollsweep.file(PAIR, "--set", "offset=[0, 1 cm, 4 cm]", "--shard", f"{k}/2", "-j", 1)
        for k in range(2)
    ]
    rollsweep("merge", *shards, "-o", "merged.h5")
    assert (rollsweep.folder / "merged.h5").read_bytes() == whole.read_bytes()
    assert rollsweep("verify", whole).stdout.startswith("bit-identical")
    data, paths = xr.load_dataset(whole), xr.load_dataset(whole, group="trajectory")
    assert data.object_y.dims == ("offset", "push") and data.speed.dims == ("push",)
    assert worst(paths.object_y.sel(time=0) + data.offset) == 0
    assert "object_distance" in rollsweep("export", whole).stdout.splitlines()[0]
    rollsweep("report", whole)
    rollsweep("replay", whole, "--at", "offset=4cm", "push=1", "--every", 1000, "-o", "a.gif")
    ends = pd.read_csv(rollsweep.folder / "a.csv").groupby("name").y.last()
    assert ends["object"] == pytest.approx(float(data.object_y[2, 1]))


def test_variables_are_sampled_and_enter_statistics(rollsweep):
    data = rollsweep.file(
        """scene: custom
sample: {count: 30}
variables: {rough: {from: 0.05, to: 0.2}}
parameters: {speed: 1, settle: 0}
obstacles: [{kind: plane, crr: rough}]
start: [0, 0]"""
    )
    law = xr.load_dataset(data, group="statistics")
    assert law.exponent.sel(factor="rough") == pytest.approx(1, abs=1e-6)


@pytest.mark.parametrize(
    "old, new, line, cause",
    [
        ("0.15,", "0.05,", 7, "body 'object' starts inside body 'cue'"),
        ("[0, 0]", "[0, 0, 0]", 6, "body 'cue' starts inside obstacle 1, a plane"),
        ("kind: plane", "kind: box, size: [0.1, 1, 1]", 7, "has no ground below it"),
        ("-offset]", "0]", 2, "variable offset is unused"),
        ("-offset]", "push]", 3, "push is used with two dimensions"),
        ("-offset]", "ofset]", 7, "did you mean 'offset'?"),
        ("push: [0.5", "settle: [0.5", 2, "clashes with a parameter that is given too"),
        ("push: [0.5", "repose_angle: [0.5", 2, "clashes with a part of the results file"),
        ("push: [0.5", "status: [0.5", 2, "clashes with a part of the results file"),
        ("name: object", "name: linear", 7, "linear_speed clashes with a part of the results"),
        ("push: [0.5", "cue_x: [0.5", 6, "cue_x clashes with a variable"),
        ("push: [0.5", "a/b: [0.5", 2, "cannot name a variable"),
        ("name: object", "name: Cue", 7, "a result of another body"),
        ("[0.5, 1]", "[-0.5, 1]", 2, "push must not be negative"),
        ("[0.5, 1]", "[0.5 m, 1]", 2, "wrong unit"),
        ("name: cue,", "name: cue, mass: [1, 2],", 6, "give the name of a variable"),
        ("name: cue,", "name: cue, mass: 1, density: 1,", 6, "not both"),
        ("name: cue,", "name: cue, shape: hoop, spin: 1,", 6, "cannot spin"),
        ("kind: plane", "kind: post", 4, "a post needs a 'radius'"),
        ("record:", "start: [0, 0]\nrecord:", 8, "'start' or 'bodies', not both"),
        ("bodies:\n", "bodies:\n" + "  - {position: [0, 0]}\n" * 300, 6, "the limit is 256"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_scene_is_refused_with_its_line(rollsweep, old, new, line, cause):
    rollsweep.write("a.yaml", PAIR.replace(old, new, 1))
    message = rollsweep.refusal("check", "a.yaml")
    assert message.startswith(f"a.yaml:{line}: ") and cause in message


def test_an_overlap_in_one_world_of_very_many_is_still_refused(rollsweep):
    rollsweep.write(
        "a.yaml",
        f"""scene: custom
variables: {{apart: [2, 0.5, 3], aside: {{from: 0, to: 1, count: 100000}}}}
parameters: {{duration: 1 ms}}
{FLOOR}bodies: [{{position: [0, aside]}}, {{position: [apart, aside]}}]""",
    )
    assert "apart=0.5 m" in rollsweep.refusal("run", "a.yaml", "-q")


def test_the_rocking_of_a_spring_is_not_fitted(rollsweep):
    landing = "obstacles: [{kind: plane}]\nstart: [0, 0, 1]"
    speeds = "{from: 0.003, to: 1, count: 40, spacing: log}"
    data = rollsweep.sweep("custom", landing, model="spring", radius=0.1, crr=0.02, speed=speeds)
    fitted = data.deceleration.dropna("speed")
    assert fitted.size >= 5
    np.testing.assert_allclose(fitted, 9.81 * 0.02 / 1.4, rtol=0.01)
