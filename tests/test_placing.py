"""Where obstacles end up: `pivot`, `up` and `repeat`, and what `check` shows of it."""

import numpy as np
import pytest
import xarray as xr
from matplotlib.image import imread
from pytest import approx

import meshes

BALL = "scene: custom\nparameters: {radius: 1 cm, crr: 0.01, duration: 0.3 s}\n"


def checked(rollsweep, obstacle, *options, start="[0, 0, 5]", code=0):
    rollsweep.write("a.yaml", f"{BALL}obstacles:\n  - {obstacle}\nstart: {start}\n")
    return rollsweep("check", "a.yaml", *options, code=code)


@pytest.mark.parametrize(
    "keys, extent",
    [
        ("", "x 0.01 to 0.03 m, y 0.1 to 0.2 m, z 0.005 to 0.005 m"),
        ("up: y", "x 0.01 to 0.03 m, y -0.005 to -0.005 m, z 0.1 to 0.2 m"),
        ("up: y, pivot: [10, 100, 5]", "x 0 to 0.02 m, y 0 to 0 m, z 0 to 0.1 m"),
        ("up: y, pivot: centre, position: [1, 2, 3]", "x 0.99 to 1.01 m, y 2 to 2 m, z 2.95 to"),
        ("pivot: [radius, 0.1 m, 5], axis: [0, 0, 1], angle: 90", "x -0.1 to 0 m, y 0 to 0.02 m"),
    ],
)
def test_check_says_where_a_mesh_ends_up(rollsweep, keys, extent):
    sheet = meshes.sheet([10, 30], [100, 200], lambda x, y: 5 + 0 * x)
    rollsweep.write("a.obj", meshes.obj(sheet))
    assert extent in checked(rollsweep, f"{{kind: mesh, file: a.obj, unit: mm, {keys}}}").stdout


@pytest.mark.parametrize("pivot", ["centre", "[400, 70, 30 * radius]"])
def test_a_turntable_from_an_uncentred_file_turns_about_its_pivot(rollsweep, pivot):
    """A ball that resists rolling enough is carried round, here by a quarter of a turn."""
    disc = meshes.revolved([[0, 0], [100, 0]], 24)[..., [0, 2, 1]] + [400, 70, 300]
    rollsweep.write("disc.stl", meshes.binary_stl(disc))
    text = f"""scene: custom
parameters: {{radius: 1 cm, crr: 0.5, duration: 1.5 s}}
obstacles:
  - {{kind: mesh, file: disc.stl, unit: mm, up: y, pivot: {pivot}, position: [1, 0, 0],
     angular_velocity: [0, 0, 10 rpm]}}
bodies: [{{position: [1.05, 0], velocity: [0, 0.05236, 0]}}]
"""
    data = xr.load_dataset(rollsweep.file(text))
    assert [data.final_x, data.final_y, data.final_z] == approx([1, 0.05, 0.01], abs=2e-4)


def test_a_grid_is_the_same_as_its_obstacles_written_out(rollsweep):
    head = "scene: custom\nparameters: {radius: 7 mm, incline: 30, duration: 0.6, timestep: 1 ms}\n"
    head += "start: [0, 1 mm]\nobstacles:\n  - {kind: plane}\n"
    peg = "  - {name: pegs, kind: post, radius: 2 mm, position: [%r, %r]%s}\n"
    rows = ", repeat: [{count: 5, step: [0, 1 m / 32]}, {count: 3, step: [1 m / 32, 1 m / 64]}]"
    places = [((1 + i) / 32, (k - 2 + i / 2) / 32) for i in range(3) for k in range(5)]
    repeated = xr.load_dataset(rollsweep.file(head + peg % (*places[0], rows)))
    written = xr.load_dataset(rollsweep.file(head + "".join(peg % (*at, "") for at in places)))
    assert repeated.pegs_force_x > 0
    for name in ("final_x", "final_y", "pegs_force_x", "pegs_torque_z"):
        assert repeated[name] == written[name]


def test_a_count_can_be_swept(rollsweep):
    text = f"""{BALL}variables: {{n: [2, 3]}}
obstacles:
  - {{kind: plane}}
  - {{kind: box, size: [1, 1, 1], position: [0, 0, 0.5], repeat: {{count: n, step: [0, 0, 1]}}}}
start: [0, 0]
"""
    assert xr.load_dataset(rollsweep.file(text)).final_z.values == approx([2.01, 3.01])


def test_check_sums_up_the_copies(rollsweep):
    rows = "[{count: 100, step: [1, 0]}, {count: 100, step: [0, 2]}]"
    shown = checked(rollsweep, f"{{kind: sphere, radius: 0.25, repeat: {rows}}}").stdout
    assert "1 sphere, 10000 times: x -0.25 to 99.25 m, y -0.25 to 198.2 m" in shown


@pytest.mark.parametrize(
    "keys, words",
    [
        ("repeat: [{count: 9000, step: [1, 0]}, {count: 9000, step: [0, 1]}]", "limit is 10000"),
        ("repeat: {count: 1e9, step: [1, 0]}", "10000"),
        ("repeat: {count: 2.5, step: [1, 0]}", "whole"),
        ("repeat: {count: 2, step: [0, 0]}", "must not be zero"),
        ("repeat: {count: 2}", "step"),
        ("pivot: centre", "has no pivot"),
    ],
)
def test_refusals(rollsweep, keys, words):
    refusal = checked(rollsweep, f"{{kind: sphere, radius: 0.1, {keys}}}", code=2).stderr
    assert refusal.startswith("a.yaml:4: ") and words in refusal


def test_a_refused_start_is_drawn_and_no_other_file_is_replaced(rollsweep):
    box = "{kind: box, size: [0.1, 0.1, 0.1]}"
    done = checked(rollsweep, box, "-o", "a.png", start="[0, 0, 0.05]", code=2)
    assert "starts inside obstacle 1" in done.stderr and "z -0.05 to 0.05 m" in done.stdout
    red, _, blue, _ = np.moveaxis(imread(rollsweep.folder / "a.png")[100:-100], 2, 0)
    assert (red - blue > 0.3).sum() > 1000  # the ball
    checked(rollsweep, box, "-o", "a.png")

    mine = rollsweep.write("mine.png", b"\x89PNG of my own")
    checked(rollsweep, box, "-o", mine, code=2)
    checked(rollsweep, box, "-o", mine, start="[0, 0, 0.05]", code=2)
    assert mine.read_bytes() == b"\x89PNG of my own"
