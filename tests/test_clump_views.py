"""What recordings keep of clumps, and that pictures, films and ParaView show their spheres."""

import numpy as np
import pytest
import xarray as xr
from PIL import Image
from scipy import ndimage
from scipy.spatial.transform import Rotation

# Two spheres that just hang together, along a line that is no axis.
AXIS, SPIN, ARM = np.array([0.6, 0, 0.8]), np.array([0, 9, 5]), 2 ** (-1 / 3)
TOP = """scene: custom
parameters: {radius: 0.1, gravity: 0, duration: 0.5, timestep: 0.7 ms}
obstacles: [{kind: plane, position: [0, 0, -5]}]
bodies:
  - name: top
    clump: [[0, 0, 0, 1], [1.1997, 0, 1.5996, 1]]
    position: [0, 0, 0]
    angular_velocity: [0, 9, 5]
record: {every: 0.05}
"""
BED = """scene: custom
parameters: {duration: 0.4, crr: 0.1, aspect_ratio: [1, 3]}
obstacles: [{kind: plane}]
grains:
  - {count: 5, fill: {radius: 4 cm, height: 4 cm}}
  - count: 4
    clump: [[0, 0, 0, 1], [1.5, 0, 0, 0.8], [0, 0.5, 1.2, 0.6]]
    fill: {radius: 4 cm, height: 4 cm, position: [0.1, 0, 0]}
record: {grains: true, frames: 0.1}
"""


def axis_at(times):
    """That of a free top goes round its angular momentum at the rate L / I."""
    momentum = SPIN - (1 - 0.4 / 1.4) * (SPIN @ AXIS) * AXIS
    return Rotation.from_rotvec(np.outer(times, momentum)).apply(AXIS)


def turns(rows, prefix=""):
    return Rotation.from_quat(np.column_stack([rows[f"{prefix}q{part}"] for part in "xyzw"]))


def places(rows):
    return np.column_stack([rows[side] for side in "xyz"])


def spheres_of(grain, clumps):
    shape = clumps.where(clumps.group == grain.group, drop=True)
    centres = places(grain) + float(grain.radius) * turns(grain).apply(places(shape))
    return centres, float(grain.radius) * shape.r.values


def test_a_trajectory_and_a_replay_follow_a_free_top(rollsweep):
    path = rollsweep.file(TOP)
    rows, shape = (xr.load_dataset(path, group=name) for name in ("trajectory", "clumps"))
    assert places(shape) == pytest.approx(ARM * np.array([-AXIS, AXIS]), abs=1e-3)
    assert list(shape.body) == [0, 0] and list(shape.body_radius) == [0.1, 0.1]
    for prefix in "", "top_":
        assert turns(rows, prefix).apply(AXIS) == pytest.approx(axis_at(rows.time), abs=0.002)

    rollsweep("replay", path, "--every", "0.5", "-o", "top.gif")
    table = np.genfromtxt(rollsweep.folder / "top.csv", delimiter=",", names=True)
    assert turns(table).apply(AXIS) == pytest.approx(axis_at(table["time"]), abs=0.002)
    picture = np.asarray(Image.open(rollsweep.folder / "top.gif").convert("RGB")).astype(int)
    blue = np.argwhere(picture[..., 2] - picture[..., 0] > 60)
    thin, long = np.sqrt(np.linalg.eigvalsh(np.cov(blue.T)))
    assert long > 1.7 * thin


def test_the_picture_of_a_start_has_both_spheres(rollsweep):
    rollsweep.write("top.yaml", TOP.replace("-5", "-0.2"))
    rollsweep("check", "top.yaml", "-o", "start.png")
    picture = np.asarray(Image.open(rollsweep.folder / "start.png").convert("RGB")).astype(int)
    front = picture[: len(picture) // 2, : picture.shape[1] // 2]
    inside = ndimage.binary_erosion(front[..., 0] - front[..., 2] > 60, iterations=12)
    upper, lower = ndimage.center_of_mass(inside, ndimage.label(inside)[0], [1, 2])
    assert (upper[1] - lower[1]) / (lower[0] - upper[0]) == pytest.approx(0.6 / 0.8, rel=0.1)


@pytest.mark.parametrize("group", ["grains", "frames"])
def test_grains_that_are_rebuilt_from_the_file_lie_on_the_floor(rollsweep, group):
    path = rollsweep.file(BED)
    rows, clumps = (xr.load_dataset(path, group=name) for name in (group, "clumps"))
    rows = rows.sel(time=0.2) if group == "frames" else rows
    assert np.isnan(rows.qw.sel(aspect_ratio=1)[:5]).all()
    for number in range(9):
        grain = rows.sel(aspect_ratio=3, grain=number)
        centres, radii = spheres_of(grain, clumps.sel(aspect_ratio=3))
        assert len(radii) == (5 if number < 5 else 3)
        assert (centres[:, 2] / radii).min() == pytest.approx(1, abs=0.05)


def test_paraview_has_the_spheres_of_the_file(rollsweep):
    paraview = pytest.importorskip("test_paraview")
    path = rollsweep.file(BED.replace("[1, 3]", "3"))
    rollsweep("replay", path, "-o", "bed.pvd")
    piece = paraview.frames_of(rollsweep.folder / "bed.pvd")[0]["grains"]
    rows, clumps = (xr.load_dataset(path, group=name) for name in ("frames", "clumps"))
    for number in range(9):
        centres, radii = spheres_of(rows.sel(time=0, grain=number), clumps)
        own = paraview.values(piece, "id") == number
        assert paraview.values(piece)[own] == pytest.approx(centres)
        assert paraview.values(piece, "radius")[own] == pytest.approx(radii)


def test_shards_with_clumps_merge_verify_and_are_drawn(rollsweep):
    whole = rollsweep.file(BED)
    shards = [rollsweep.file(BED, "--shard", f"{number}/2") for number in (0, 1)]
    rollsweep("merge", *shards, "-o", "merged.h5")
    rollsweep("verify", "merged.h5")
    for name in "grains", "frames", "clumps":
        both = [
            xr.load_dataset(each, group=name) for each in (whole, rollsweep.folder / "merged.h5")
        ]
        xr.testing.assert_identical(*both)
    rollsweep("plot", "merged.h5")


def test_spheres_record_no_orientation(rollsweep):
    text = "scene: heap\nparameters: {count: 5, duration: 0.05}\nrecord: {grains: true}"
    path = rollsweep.file(text)
    assert "qw" not in xr.load_dataset(path, group="grains")
    with pytest.raises(OSError):
        xr.load_dataset(path, group="clumps")


def test_a_loaded_ball_is_recorded_with_its_sphere_on_the_floor(rollsweep):
    path = rollsweep.file(
        "scene: custom\nparameters: {radius: 0.1, crr: 0, duration: 0.5, timestep: 1 ms}\n"
        "obstacles: [{kind: plane}]\nrecord: {every: 0.1}\n"
        "bodies: [{position: [0, 0], centre_of_mass: [0.02, 0, 0]}]"
    )
    rows, shape = (xr.load_dataset(path, group=name) for name in ("trajectory", "clumps"))
    centres = places(rows) + 0.1 * turns(rows).apply(places(shape)[0])
    assert np.ptp(rows.z.values) > 0.01
    assert centres[:, 2] == pytest.approx(0.1, abs=1e-4)
