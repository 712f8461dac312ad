"""Named groups of grains, their mixing, and their materials in LIGGGHTS."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from conftest import ROOT
from PIL import Image
from test_deck import G, measured, own, scene

DRAINING = """scene: custom
parameters: {duration: 0.4 s, density: 2500}
obstacles: [{kind: plane, vanishes: 0.1 s}]
bodies: [{position: [0.05, 0], radius: 5 mm, mass: 1 g}]
grains:
  - {name: fine, count: 30, radius: 3 mm, fill: &fill {radius: 2 cm, height: 8 cm}}
  - {count: 5, fill: *fill}
  - {name: coarse, count: 12, radius: 5 mm, density: 7800, fill: *fill}
regions:
  - {name: left, size: [0.1, 1, 0.2], position: [-0.05, 0, 0]}
  - {name: bin, size: [1, 1, 0.1], position: [0, 0, -0.2], removes: true}
measure: [mixing]
record: {every: 50 ms, frames: 50 ms, grains: true}
"""
GROUPS = np.repeat([0, 1, 2], [30, 5, 12])


def index_of(frame):
    """The definition in the manual, over all pairs."""
    places = np.array([frame.x, frame.y, frame.z]).T
    radii, groups = frame.grain_radius.values, frame.group.values
    near = np.linalg.norm(places[:, None] - places, axis=2) <= 1.25 * (radii[:, None] + radii)
    others, unlike = ~np.eye(len(radii), dtype=bool), groups[:, None] != groups
    ends = (near & others).sum(axis=1)
    return unlike[near & others].mean() / np.average(
        unlike[others], weights=np.outer(ends, ends)[others]
    )


def test_counts_and_the_index_are_those_of_the_frames(rollsweep):
    path = rollsweep.file(DRAINING)
    end, over_time, frames, grains = (
        xr.load_dataset(path, group=group) for group in (None, "trajectory", "frames", "grains")
    )
    assert (frames.group == GROUPS).all() and (grains.group == GROUPS).all()
    start = frames.sel(time=0)
    for name, group, density in ("fine", 0, 2500), ("coarse", 2, 7800):
        masses = (density * 4 / 3 * np.pi * start.grain_radius**3).where(start.group == group)
        left = masses.where(start.x < 0)
        assert over_time[f"left_{name}_count"][0] == left.count() > 0
        assert float(over_time[f"left_{name}_mass"][0]) == pytest.approx(float(left.sum()))
        assert (end[f"bin_{name}_count"], end[f"left_{name}_count"]) == (masses.count(), 0)
        assert float(end[f"bin_{name}_mass"]) == pytest.approx(float(masses.sum()))
    assert float(over_time.mixing_index[0]) == pytest.approx(index_of(start))
    assert np.isnan(end.mixing_index)
    rollsweep("verify", path)


def test_a_count_of_one_group_ends_the_world(rollsweep):
    end = own(rollsweep, DRAINING + "ends_when: bin_coarse_count >= 3")
    assert 3 <= end.bin_coarse_count < 12 and end.ended_at < 0.4


@pytest.mark.unsanitized
def test_a_shared_fill_of_unequal_sizes_is_mixed(rollsweep):
    grains = """grains:
  - {count: 1500, radius: 2.5 mm, fill: &fill {size: [0.08, 0.08, 0.4], position: [0, 0, 0.2]}}
  - {count: 300, radius: 4 mm, fill: *fill}
measure: mixing"""
    end = own(rollsweep, scene("duration: 1 ms, seed: [1, 2, 3]", rest=grains))
    assert float(end.mixing_index.mean()) == pytest.approx(1, abs=0.05)


def test_a_count_that_falls_along_an_axis_is_recorded(rollsweep):
    rest = """variables: {group: [1, 2]}
grains: [{count: 8 / group, fill: &fill {radius: 3 cm, height: 5 cm}}, {count: 1, fill: *fill}]
record: {grains: true}
figures: [{name: end, kind: grains, panel: group}]"""
    path = rollsweep.file(scene("duration: 10 ms", rest=rest))
    assert list(xr.load_dataset(path, group="grains").group.count("grain")) == [9, 5]
    rollsweep("plot", path, "--format", "svg", "-o", "figures")
    assert "group 1" in (rollsweep.folder / "figures/end.svg").read_text()


def test_a_film_and_its_table_have_the_groups(rollsweep):
    rollsweep("replay", rollsweep.file(DRAINING), "--to", "0.02", "-o", "a.gif")
    first = pd.read_csv(rollsweep.folder / "a.csv").query("time == 0")
    np.testing.assert_array_equal(first.group, [np.nan, *GROUPS])
    legend = np.asarray(Image.open(rollsweep.folder / "a.gif").convert("RGB"), dtype=int)[-20:]
    for colour in [70, 160, 220], [240, 175, 50], [70, 185, 140]:
        assert (abs(legend - colour).max(axis=2) < 25).sum() > 50


@pytest.mark.parametrize(
    "old, new, line, cause",
    [
        ("name: coarse", "name: fine", 8, "two groups of grains are named 'fine'"),
        ("name: coarse", "name: 2 mm", 8, "cannot name a group of grains"),
        ("name: bin", "name: left_fine", 11, "left_fine_count clashes"),
    ],
)
def test_bad_names_are_refused(rollsweep, old, new, line, cause):
    rollsweep.write("a.yaml", DRAINING.replace(old, new))
    refusal = rollsweep.refusal("check", "a.yaml")
    assert f"a.yaml:{line}:" in refusal and cause in refusal


def test_one_group_cannot_mix(rollsweep):
    rest = "grains: [{fill: {radius: 1, height: 1}}]\nmeasure: [mixing]"
    rollsweep.write("a.yaml", scene("count: 5", rest=rest))
    assert "a.yaml:5: mixing is measured between" in rollsweep.refusal("check", "a.yaml")


MATERIALS = """materials:
  oak: {density: 700, crr: 0.1}
  steel: {density: 7800, crr: 0.04}
  glass: {density: 2500}
pairs: [{between: [glass, steel], friction: 0.05, crr: 0}]
bodies:
  - {name: oak, material: oak, position: [0, 0], speed: 1}
  - {name: steel, material: steel, position: [0, 0.1], speed: 1}
  - {name: glass, material: glass, position: [0, 0.2], speed: 1, slip: 1}"""


def test_each_pair_with_a_wall_reaches_liggghts(rollsweep):
    text = scene("radius: 2 cm, duration: 0.3", "{kind: plane, material: steel}", MATERIALS)
    balls = measured(rollsweep, text)
    for name, deceleration in ("oak", 0.07 / 1.4), ("steel", 0.04 / 1.4), ("glass", 0.05):
        assert 0.3 - balls[f"{name}_x"] == pytest.approx(deceleration * G * 0.3**2 / 2, rel=0.02)


def test_a_pair_of_bodies_and_wall_crr_reach_liggghts(rollsweep):
    rest = """materials: {a: {restitution: 0.9}, b: {restitution: 0.9}}
pairs: [{between: [a, b], restitution: 0.4, friction: 0}]
bodies:
  - {material: a, position: [0, 0, 1], velocity: [1, 0, 0]}
  - {name: hit, material: b, position: [0.05, 0, 1]}
  - {name: ball, position: [0, 1], speed: 1}"""
    balls = measured(rollsweep, scene("radius: 2 cm, wall_crr: 0.1, duration: 0.3", rest=rest))
    assert balls["hit_x"] - 0.05 == pytest.approx((1 + 0.4) / 2 * 0.29, rel=0.01)
    assert 0.3 - balls["ball_x"] == pytest.approx(0.1 / 1.4 * G * 0.3**2 / 2, rel=0.02)


@pytest.mark.parametrize(
    "old, new, start",
    [
        ("crr: 0}", "crr: 0, cohesion: 0.001}", "a.yaml:8:"),
        ("crr: 0.1}", "crr: 0.1, bond_number: 2}", "a.yaml:5:"),
        ("2 cm", "2 cm, bond_number: 1", "a.yaml:2:"),
    ],
)
def test_a_deck_refuses_cohesion(rollsweep, old, new, start):
    rollsweep.write("a.yaml", scene("radius: 2 cm", rest=MATERIALS).replace(old, new))
    refusal = rollsweep.refusal("deck", "a.yaml", "-o", "dem")
    assert refusal.startswith(start) and "no cohesion" in refusal


def test_measure_gives_the_groups_and_the_index_over_time(rollsweep):
    theirs = measured(rollsweep, DRAINING)
    start = xr.load_dataset(rollsweep.file(DRAINING), group="frames").sel(time=0)
    assert (theirs["bin_fine_count"], theirs["bin_coarse_count"]) == (30, 12)
    assert theirs["trajectory"]["time"][:3] == [0, 0.05, 0.1]
    assert theirs["trajectory"]["mixing_index"][0] == pytest.approx(index_of(start))


@pytest.mark.long
def test_a_drum_of_two_materials_mixes_as_in_liggghts(rollsweep):
    """In each half second, the two means differ by no more than two seeds of one code may."""
    text = (ROOT / "experiments/mixing_drum.yaml").read_text().partition("figures:")[0]
    options = ["--set", "shot_radius=4mm", "--set", "duration=4s", "--force"]
    ours, theirs = [], []
    for seed in range(1, 6):
        chosen = [*options, "--set", f"seed={seed}"]
        path = rollsweep.file(text, *chosen)
        ours.append(xr.load_dataset(path, group="trajectory").mixing_index.values)
        theirs.append(measured(rollsweep, text, *chosen)["trajectory"]["mixing_index"])
    curves = np.array([ours, theirs])[..., 1:].reshape(2, len(ours), -1, 5).mean(axis=3)
    means, scatter = curves.mean(axis=1), np.sqrt(curves.var(axis=1, ddof=1).mean())
    print(means.round(3), scatter)
    assert means[:, 0].max() < 0.3 and means[:, -1].min() > 0.7
    assert abs(means[0] - means[1]).max() < 2 * np.sqrt(2) * scatter
    assert np.sqrt(np.mean((means[0] - means[1]) ** 2)) < np.sqrt(2) * scatter
