"""Clumps as grains: how they start, lie, stick and are measured, and against LIGGGHTS."""

import numpy as np
import pytest
import xarray as xr

G, RADIUS = 9.81, 0.005
WEIGHT = 2500 * 4 / 3 * np.pi * RADIUS**3 * G
GRAINS = "scene: custom\nparameters: {radius: 5 mm, density: 2500, size_spread: 0, %s}\n"
FLOOR = "{name: floor, kind: plane}"
OPEN = "fill: {radius: 3 cm, height: 3 cm}"


def ring(count, out):
    angles = 2 * np.pi * np.arange(count) / count
    return [[round(out * np.cos(a), 6), round(out * np.sin(a), 6), 0, 1] for a in angles]


def row(aspect_ratio):
    """The radius of the spheres of such a grain, and their places along it."""
    span = 2 * (aspect_ratio - 1)
    count = 1 + int(np.ceil(span))
    step = span / (count - 1)
    radius = RADIUS / np.cbrt(1 + 0.75 * (count - 1) * (step - step**3 / 12))
    return radius, np.linspace(-span / 2, span / 2, count) * radius


TRIANGLE = ring(3, 0.7)
PLATE = [[0, 0, 0, 1]] + ring(6, 1.5)
BURR = [[0, 0, 0, 1]] + [[*way, 0.15] for way in np.vstack([np.eye(3), -np.eye(3)]).tolist()]


def world(rollsweep, parameters, grains, obstacles=FLOOR, more=""):
    text = GRAINS % parameters + f"obstacles: [{obstacles}]\ngrains: [{grains}]\n" + more
    return rollsweep.file(text)


def tube(radius, more=""):
    return f"{{name: floor, kind: revolved, points: [[{radius}, 0], [{radius}, 0.3]]{more}}}"


def rods_in(frame, aspect_ratio):
    """The direction of each rod that is there, and the centres of its spheres."""
    frame = frame.dropna("grain", subset=["x"])
    w, x, y, z = (frame[name].values for name in ("qw", "qx", "qy", "qz"))
    axes = np.stack([1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)], -1)
    centres = np.stack([frame.x, frame.y, frame.z], -1)
    return axes, centres[:, None] + row(aspect_ratio)[1][:, None] * axes[:, None]


def gaps_between(spheres, radius):
    """The least between each two grains."""
    apart = spheres[:, None, :, None] - spheres[None, :, None, :]
    gaps = np.linalg.norm(apart, axis=-1).min(axis=(2, 3)) - 2 * radius
    return gaps[np.triu_indices(len(spheres), 1)]


def frames_of(path):
    return xr.load_dataset(path, group="frames").dropna("time", how="all", subset=["x"])


@pytest.mark.parametrize("rate", ["", "rate: 1000,"])
def test_rods_start_clear_of_everything_and_point_every_way(rollsweep, rate):
    path = world(
        rollsweep,
        "gravity: 0.001, timestep: 0.1 ms, duration: 2 ms",
        f"{{count: 300, aspect_ratio: 3, {rate} fill: {{radius: 6 cm, height: 0.2}}}}",
        f"{FLOOR}, {tube(0.06)}, {{kind: post, radius: 1 cm, height: 0.3}}",
        "record: {frames: 1 ms}\n",
    )
    axes, spheres = rods_in(frames_of(path).isel(time=-1), 3)
    radius, out = row(3)[0], np.hypot(spheres[..., 0], spheres[..., 1])
    hair = 0.01 * radius
    assert len(axes) == 300
    assert gaps_between(spheres, radius).min() > -hair
    assert spheres[..., 2].min() > radius - hair
    assert 0.01 + radius - hair < out.min() and out.max() < 0.06 - radius + hair
    # Each element of this mean scatters by 0.017.
    assert axes.T @ axes / len(axes) == pytest.approx(np.eye(3) / 3, abs=0.06)


def test_a_flat_grain_slides_as_far_as_friction_lets_it(rollsweep):
    grain = f"{{count: 1, clump: {PLATE}, velocity: [2, 0, 0], {OPEN}}}"
    path = world(
        rollsweep, "friction: 0.2, crr: 0, duration: 2 s", grain, more="record: {frames: 0.1 s}"
    )
    assert frames_of(path).x.max() == pytest.approx(2**2 / (2 * 0.2 * G), rel=0.01)


def test_a_heap_is_measured_by_the_true_shape(rollsweep):
    grains = "{count: 60, aspect_ratio: 4, fill: {radius: 2.5 cm, height: 0.2}}"
    more = "measure: [heap]\nrecord: {frames: 0.1 s}\n"
    path = world(rollsweep, "duration: 3 s", grains, f"{FLOOR}, {tube(0.025)}", more)
    found, radius = xr.load_dataset(path), row(4)[0]
    spheres = rods_in(frames_of(path).isel(time=-1), 4)[1]
    gaps = gaps_between(spheres, radius)
    assert found.status == 1 and found.heap_grains == 60
    assert found.floor_force_z == pytest.approx(-60 * WEIGHT, rel=0.01)
    assert found.heap_height == pytest.approx(spheres[..., 2].max() + radius, abs=0.03 * RADIUS)
    assert -gaps.min() / RADIUS - 0.01 < found.overlap < 0.02
    on_walls = (spheres[..., 2].min(1) < 1.02 * radius).sum() + (
        np.hypot(spheres[..., 0], spheres[..., 1]).max(1) > 0.025 - 1.02 * radius
    ).sum()
    assert found.coordination == pytest.approx(
        (2 * (gaps < 0.02 * radius).sum() + on_walls) / 60, rel=0.1
    )


def test_a_rod_has_one_cohesion_however_many_spheres_touch(rollsweep):
    rod = [[x, 0, 0, 1] for x in range(-3, 4)]
    found = xr.load_dataset(
        rollsweep.file(
            "scene: custom\nparameters: {radius: 5 mm, duration: 0.3 s}\n"
            + "variables: {share: [0.98, 1.02]}\n"
            + "obstacles: [{kind: plane, normal: [0, 0, -1], bond_number: share}]\n"
            + f"bodies: [{{name: rod, clump: {rod}, position: [0, 0, {-1.005 * row(4)[0]}]}}]\n"
        )
    )
    assert found.rod_z[0] < -0.05
    assert found.rod_z[1] == pytest.approx(-row(4)[0], rel=0.01)


@pytest.mark.unsanitized
def test_burrs_and_sieved_rods_rest_on_every_kind_of_obstacle_under_a_lid(rollsweep):
    rollsweep.write("square.obj", "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3\nf 1 3 4\n")
    obstacles = [
        "{name: floor, kind: mesh, file: square.obj, unit: m}",
        "{name: floor, kind: post, radius: 4 mm, height: 1 cm}",
        "{name: floor, kind: sphere, radius: 8 mm, position: [0.015, 0, 0]}",
        "{name: floor, kind: box, size: [0.01, 0.02, 0.01], position: [-0.015, 0, 0.005]}",
        tube(0.03),
        "{name: lid, kind: revolved, points: [[0, 0], [3 cm, 0]], position: [0, 0, 0.13],"
        " slides: [0, 0, 1], mass: 0.1, force: [0, 0, -5 N], top_speed: 0.3, starts: 0.3 s}",
    ]
    grains = (
        f"{{count: 50, clump: {BURR}, rate: 0.4,"
        " fill: {radius: 3 cm, height: 2 cm, position: [0, 0, 0.1]}},"
        "{count: 50, aspect_ratio: 3, sieve: [[7 mm, 0], [12 mm, 1]],"
        " fill: {radius: 3 cm, height: 0.09}}"
    )
    path = world(
        rollsweep, "duration: 3 s", grains, ", ".join(obstacles), "record: {frames: 0.5 s}"
    )
    found, last = xr.load_dataset(path), frames_of(path).isel(time=-1)
    load = 5 + 0.1 * G + WEIGHT * ((last.grain_radius / RADIUS) ** 3).sum()
    assert found.status == 1 and found.overlap < 0.05
    assert found.floor_force_z == pytest.approx(-load, rel=0.01)
    assert last.z.min() > 0 and np.hypot(last.x, last.y).max() < 0.03


def test_buried_spheres_change_nothing(rollsweep):
    inner = [[x / 10, 0.5, 0, 0.01] for x in range(-5, 6)]
    heights = [
        xr.load_dataset(
            world(
                rollsweep,
                "duration: 0.1 s",
                f"{{count: 20, velocity: [0, 0, -2], clump: {TRIANGLE + more}, {OPEN}}}",
                more="measure: [heap]",
            )
        )[["centre_height", "mean_timestep"]]
        for more in ([], inner)
    ]
    xr.testing.assert_allclose(*heights, rtol=1e-3)


@pytest.mark.parametrize("scene", ["heap", "hopper", "drum", "shear_cell"])
def test_every_aspect_ratio_fits_the_built_in_scenes(rollsweep, scene):
    found = rollsweep.sweep(scene, aspect_ratio="[1.1, 4]", duration="1 ms")
    assert (found.status == 2).all() and (found.overlap < 0.01).all()


def test_what_is_too_long_or_has_two_shapes_is_refused(rollsweep):
    rollsweep.write("a.yaml", "scene: drum\nparameters: {aspect_ratio: 4, drum_length: 15 mm}\n")
    assert "shorter than the largest grain" in rollsweep.refusal("check", "a.yaml")
    rollsweep.write(
        "b.yaml",
        f"scene: custom\nobstacles: [{FLOOR}]\n"
        f"grains: [{{clump: {PLATE}, aspect_ratio: 2, {OPEN}}}]\n",
    )
    assert rollsweep.refusal("check", "b.yaml").startswith("b.yaml:3: give clump or aspect_ratio")


@pytest.mark.unsanitized
def test_rods_jam_an_outlet_that_balls_run_through(rollsweep):
    sizes = dict(count=120, tube_radius="35 mm", outlet_radius="17 mm", crr=0, size_spread=0)
    found = rollsweep.sweep("hopper", aspect_ratio="[1, 4]", floor_slope="30 deg", **sizes)
    assert found.discharge_flow.values.tolist() == [1, 2]


# Means of LIGGGHTS 3.8.0 with `fix multisphere`, 20 MPa and a restitution of 0.1, in radii: of
# three runs, but of one for the plate and four for the long rod.
HEAPS = {
    "pair": ([[-0.5, 0, 0, 1], [0.5, 0, 0, 1]], 1.633),
    "rod": ([[x, 0, 0, 1] for x in (-1, 0, 1)], 1.803),
    "triangle": (TRIANGLE, 1.887),
    "plate": (PLATE, 2.154),
    "long": ([[x, 0, 0, 1] for x in range(-3, 4)], 1.772),
}


@pytest.mark.long
@pytest.mark.parametrize("name", HEAPS)
def test_heaps_are_those_of_liggghts(rollsweep, name):
    clump, expected = HEAPS[name]
    path = world(
        rollsweep,
        "friction: 0.5, crr: 0, duration: 1.5 s, seed: [1, 2, 3]",
        f"{{count: 400, clump: {clump}, fill: {{radius: 45 mm, height: 0.3}}}}",
        f"{FLOOR}, {tube(0.045, ', vanishes: settled')}",
        "measure: [heap]",
    )
    assert xr.load_dataset(path).centre_height.mean() / RADIUS == pytest.approx(expected, rel=0.08)


@pytest.mark.long
def test_rods_leave_a_silo_as_in_liggghts(rollsweep):
    sizes = dict(count=1500, tube_radius="75 mm", outlet_radius="45 mm", size_spread=0)
    found = rollsweep.sweep("hopper", aspect_ratio=2, crr=0, **sizes)
    assert found.discharge_rate == pytest.approx(3.005, rel=0.12)
