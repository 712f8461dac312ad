"""`record: {pressure: NAME}`, and its figure."""

import json

import numpy as np
import pytest
import xarray as xr

from conftest import PROGRAM, ROOT
from rollsweep_figures.profiles import band_numbers

G = 9.81
BALL = "scene: custom\nrecord: {pressure: it}\n"
BED = """scene: custom
variables: {tube: 24 mm}
parameters: {count: %d, radius: 4 mm, size_spread: 0.1, density: 2500, %s}
obstacles:
  - {name: floor, kind: plane}
  - {name: wall, kind: revolved, points: [[tube, 0], [tube, 0.24]] %s}
grains: [{fill: {radius: tube, height: 0.2}}]
record: {pressure: wall, grains: true, contacts: true}
"""
# One ball presses on a tall wall at a known height with a known force.
LEANING = """scene: custom
variables: {level: [3 cm, 15 cm]}
parameters: {radius: 1 cm, mass: 1 kg, speed: 0, incline: 30 deg, friction: 0}
obstacles:
  - {kind: plane, position: [0, 0, level - 1 cm]}
  - {name: it, kind: box, size: [0.12, 0.12, 0.24], position: [0.07, 0.03, 0.12]}
  - {kind: box, size: [0.12, 0.12, 0.24], position: [-0.0701, 0.03, 0.12]}
bodies: [{position: [0, 0, level]}]
record: {pressure: it}
"""


def run(rollsweep, text):
    path = rollsweep.file(text)
    return xr.load_dataset(path), xr.load_dataset(path, group="pressure")


def vectors(patches, name):
    return np.column_stack([patches[name + axis] for axis in "xyz"])


def loaded(patches):
    return patches.isel(patch=(patches.normal_stress > 0).values)


def total_force(results, name="it"):
    return [float(results[f"{name}_force_{axis}"]) for axis in "xyz"]


def slab(path, thickness, parts):
    """A closed CAD wall, 24 cm square, with its top at z = 0."""
    lines, steps = [], np.linspace(-0.12, 0.12, parts + 1)

    def quad(*corners):
        lines.extend("v %.9g %.9g %.9g" % corner for corner in corners)
        lines.extend(["f -4 -3 -2", "f -4 -2 -1"])

    for a, b in zip(steps, steps[1:]):
        for c, d in zip(steps, steps[1:]):
            square = [(a, c), (b, c), (b, d), (a, d)]
            quad(*((x, y, 0) for x, y in square))
            quad(*((x, y, -thickness) for x, y in square[::-1]))
    rim = [(-0.12, -0.12), (0.12, -0.12), (0.12, 0.12), (-0.12, 0.12)]
    for start, end in zip(rim, rim[1:] + rim[:1]):
        quad((*start, -thickness), (*end, -thickness), (*end, 0), (*start, 0))
    path.write_text("\n".join(lines) + "\n")


@pytest.mark.parametrize(
    "obstacle",
    [
        "kind: plane",
        "kind: box, size: [0.24, 0.24, 0.001], position: [0, 0, -0.0005]",
        "kind: box, size: [600, 600, 1], position: [0, 0, -0.5]",
        "kind: post, radius: 0.3, height: 0.1, position: [0, 0, -0.1]",
        "kind: revolved, points: [[0, 0], [0.3, 0]]",
        "kind: revolved, points: [[0, 0], [0.3, 0], [0.3, -0.001], [0, -0.001]]",
        "kind: profile, points: [[-0.3, 0], [0.3, 0]]",
        "kind: heightmap, file: level.csv, size: [0.6, 0.6]",
        "kind: mesh, file: coarse.obj, unit: m",
        "kind: mesh, file: fine.obj, unit: m",
    ],
)
def test_a_ball_presses_its_weight_on_one_patch_three_diameters_wide(rollsweep, obstacle):
    rollsweep.write("level.csv", "0,0,0,0\n" * 4)
    slab(rollsweep.folder / "coarse.obj", 0.001, 1)
    slab(rollsweep.folder / "fine.obj", 0.001, 37)
    _, patches = run(
        rollsweep,
        f"""{BALL}parameters: {{radius: 1 cm, mass: 1 kg, speed: 0}}
obstacles: [{{name: it, {obstacle}}}]
bodies: [{{position: [0.07, 0.02, 0.01]}}]""",
    )
    patch = loaded(patches)
    assert vectors(patch, "") == pytest.approx(np.array([[0.09, 0.03, 0]]), abs=1e-6)
    assert vectors(patch, "normal_") == pytest.approx(np.array([[0, 0, 1]]), abs=1e-6)
    assert patch.area.item() == pytest.approx(0.06**2, rel=1e-5)
    assert patch.normal_stress.item() == pytest.approx(G / 0.06**2, rel=1e-3)
    assert patch.shear_stress.item() == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize(
    "obstacle, area",
    [
        ("kind: sphere, radius: 0.2, position: [0, 0, -0.2]", 4 * np.pi * 0.2**2),
        ("kind: box, size: [0.2, 0.3, 0.4], position: [0, 0, -0.2]", 0.52),
        ("kind: revolved, points: [[0, -0.01], [0.2, 0.19]]", 2 * np.pi * 0.2**2 * 2**0.5),
    ],
)
def test_the_patches_cover_the_surface_and_bear_the_weight(rollsweep, obstacle, area):
    _, patches = run(
        rollsweep,
        f"""{BALL}parameters: {{radius: 1 cm, mass: 1 kg, speed: 0}}
obstacles: [{{name: it, {obstacle}}}]
bodies: [{{position: [0, 0, 0.01]}}]""",
    )
    assert patches.area.sum() == pytest.approx(area, rel=0.01)
    assert 0.4 < patches.area.median() / 0.06**2 < 1.5 and patches.area.max() < 3 * 0.06**2
    assert patches.force_z.sum() == pytest.approx(-G, rel=1e-3)


def test_a_ball_held_on_a_slope_shears_it_downhill(rollsweep):
    _, patches = run(
        rollsweep,
        f"""{BALL}parameters: {{radius: 1 cm, mass: 1 kg, speed: 0, crr: 0.5, friction: 1}}
obstacles: [{{name: it, kind: plane, axis: [0, 1, 0], angle: 10 deg}}]
start: [0.02, 0.02]""",
    )
    patch, sine, cosine = loaded(patches), np.sin(np.radians(10)), np.cos(np.radians(10))
    assert (patch.normal_stress * patch.area).item() == pytest.approx(G * cosine, rel=1e-3)
    assert (patch.shear_stress * patch.area).item() == pytest.approx(G * sine, rel=1e-3)
    direction = vectors(patch, "shear_")[0] / patch.shear_stress.item()
    assert direction == pytest.approx([cosine, 0, -sine], abs=1e-3)


def test_patches_ride_with_a_turntable_unless_it_stays(rollsweep):
    text = f"""{BALL}parameters: {{radius: 1 cm, mass: 1 kg, crr: 0.5, duration: 9 s}}
obstacles: [{{name: it, kind: plane, angular_velocity: [0, 0, 1], stays: STAYS}}]
bodies: [{{position: [0.27, 0.03, 0.01], velocity: [-0.03, 0.27, 0], angular_velocity: [0, 0, 1]}}]
"""
    results, patches = run(rollsweep, text.replace("STAYS", "false"))
    patch = loaded(patches)
    assert vectors(patch, "") == pytest.approx(np.array([[0.27, 0.03, 0]]))
    assert (patch.shear_stress * patch.area).item() == pytest.approx(0.272, rel=0.05)  # m w^2 r
    assert vectors(patch, "force_")[0] == pytest.approx(total_force(results))
    assert loaded(run(rollsweep, text.replace("STAYS", "true"))[1]).sizes["patch"] > 25


def test_a_long_way_over_an_endless_floor_loses_no_load(rollsweep):
    """It touches more patches than fit, so they widen while the mean is being taken."""
    results, patches = run(
        rollsweep,
        """parameters: {radius: 1 mm, mass: 1 kg, speed: 5, crr: 0, heading: 30 deg,
             timestep: 1 ms, duration: 30 s, measure_from: 3 s}
record: {pressure: floor}""",
    )
    assert patches.sizes["patch"] <= 8192
    assert (patches.normal_stress * patches.area).sum() == pytest.approx(G)
    assert vectors(patches, "force_").sum(axis=0) == pytest.approx(total_force(results, "floor"))
    way = np.hypot(patches.x, patches.y)
    assert (way * patches.force_z).sum() / -G == pytest.approx(5 * (3 + 30) / 2, rel=1e-3)


def test_bounces_on_obstacles_that_share_a_name_vanish_or_are_absent(rollsweep):
    results, patches = run(
        rollsweep,
        f"""{BALL}variables: {{shelf: [0, 1], floor: [0, 1]}}
parameters: {{radius: 1 cm, mass: 1 kg, speed: 0, restitution: 0.9, duration: 2, measure_from: 0}}
obstacles:
  - {{name: it, kind: box, size: [0.1, 0.1, 0.1], position: [0, 0, 0.05], vanishes: 0.5 s,
     only_if: shelf}}
  - {{name: it, kind: plane, only_if: floor}}
  - {{kind: plane, position: [0, 0, -1]}}
bodies: [{{position: [0.02, 0.02, 0.11]}}]""",
    )
    total = patches.force_z.sum("patch", min_count=1)
    np.testing.assert_allclose(total, results.it_force_z, rtol=1e-9)
    on_shelf = patches.force_z.where(patches.obstacle == 0).sum("patch")
    assert on_shelf.sel(shelf=1).values == pytest.approx(-G / 4, rel=1e-3)
    assert set(patches.obstacle.sel(shelf=0, floor=1).dropna("patch").values) == {1}
    assert patches.area.sel(shelf=0, floor=0).isnull().all()


@pytest.mark.unsanitized
def test_a_bed_without_friction_presses_like_a_liquid(rollsweep):
    smooth = "friction: 0, crr: 0, duration: 0.8 s, measure_from: 0.6 s, seed: [1, 2, 3]"
    path = rollsweep.file(BED % (300, smooth, ""))
    wall, grains = (xr.load_dataset(path, group=name) for name in ("pressure", "grains"))
    weights = 2500 * G * 4 / 3 * np.pi * grains.radius**3
    # A liquid pushes on the whole wall with 2 / R times the moment of its weight.
    liquid = 2 * (weights * grains.z).sum() / 0.024
    assert (wall.normal_stress * wall.area).sum() == pytest.approx(liquid, rel=0.15)
    assert wall.shear_stress.max() < 1e-6
    inward = -(wall.x * wall.normal_x + wall.y * wall.normal_y)
    assert (wall.normal_stress.where(inward < 0, 0) == 0).all()


@pytest.mark.unsanitized
def test_a_rising_wall_has_its_friction_in_play_and_shares_the_weight(rollsweep):
    moving = ", friction: 0.2, velocity: [0, 0, 0.03], stays: true, starts: 0.3 s"
    path = rollsweep.file(BED % (150, "crr: 0.5, duration: 0.8 s, measure_from: 0.5 s", moving))
    results = xr.load_dataset(path)
    wall, grains = (xr.load_dataset(path, group=name) for name in ("pressure", "grains"))
    weight = 2500 * G * 4 / 3 * np.pi * (grains.radius**3).sum()
    lifted = -(wall.shear_z * wall.area).sum()
    assert lifted == pytest.approx(-results.wall_force_z)
    assert lifted - results.floor_force_z == pytest.approx(weight, rel=0.02)
    assert lifted / (wall.normal_stress * wall.area).sum() == pytest.approx(0.2, rel=0.1)


def test_both_groups_survive_threads_shards_reuse_and_verify(rollsweep):
    text = BED % (20, "duration: 0.25 s, seed: [1, 2, 3]", "")
    whole = rollsweep.file(text, "--threads", 1)
    assert rollsweep.file(text, "--threads", 2).read_bytes() == whole.read_bytes()
    shards = [rollsweep.file(text, "--shard", f"{k}/2") for k in range(2)]
    rollsweep("merge", *shards, "-o", "merged.h5")
    part = rollsweep.file(text.replace("[1, 2, 3]", "[1, 3]"))
    for other in rollsweep.folder / "merged.h5", rollsweep.file(text, "--reuse", part):
        for group in "pressure", "contacts":
            expected = xr.load_dataset(whole, group=group)
            xr.testing.assert_identical(xr.load_dataset(other, group=group), expected)
    rollsweep("verify", whole)
    rollsweep("export", whole)
    assert "pressure on wall" in rollsweep("show", whole).stdout
    rollsweep.write("floor.yaml", text.replace("pressure: wall", "pressure: floor"))
    assert "record_pressure" in rollsweep.refusal("run", "floor.yaml", "--reuse", whole)


def test_a_merge_keeps_the_forces_over_time(rollsweep):
    rollsweep("merge", rollsweep.file("record: {every: 0.1 s, pressure: floor}"), "-o", "a.h5")
    assert "floor_force_z" in xr.load_dataset(rollsweep.folder / "a.h5", group="trajectory")


@pytest.mark.parametrize(
    "text, words",
    [
        ("scene: hopper\nrecord: {pressure: wall}", ["a.yaml:2", "'wall'", "hopper", "gate"]),
        (BALL + "obstacles: [{kind: plane}]\nstart: [0, 0]", ["a.yaml:2", "'name'"]),
        ("record: {pressure: [floor]}", ["a.yaml:1"]),
        (
            "variables: {pressure: 1}\nparameters: {speed: pressure}\nrecord: {pressure: floor}",
            ["a.yaml:3", "variable"],
        ),
        ("figures: [{name: a, kind: pressure}]", ["a.yaml:1", "record"]),
        (
            "record: {pressure: floor}\nfigures: [{name: a, kind: pressure, theory: z * gravity}]",
            ["a.yaml:2", "theory"],
        ),
    ],
)
def test_refusals(rollsweep, text, words):
    refusal = rollsweep.refusal("check", rollsweep.write("a.yaml", text).name)
    assert all(word in refusal for word in words), refusal


# ---- The figure


@pytest.fixture
def curves_of(monkeypatch):
    """For a file's figures: the points of each line, and the legend."""
    monkeypatch.syspath_prepend(str(ROOT / "analysis"))
    monkeypatch.setenv("ROLLSWEEP_PROGRAM", str(PROGRAM))
    import rollsweep

    def curves(path, name):
        figure = rollsweep.plot(path)[name]
        lines = [line for line in figure.axes[0].lines if line.get_linestyle() != "None"]
        return [line.get_xydata() for line in lines], [key.get_label() for key in figure.keys]

    return curves


def test_the_default_figure_has_both_stresses_for_each_value(rollsweep, curves_of):
    lines, legend = curves_of(rollsweep.file(LEANING), "pressure")
    stress = G / 2 / 0.06**2
    expected = [[[0.03, stress]], [[0.03, 0]], [[0.15, stress]], [[0.15, 0]]]
    assert np.array(lines) == pytest.approx(np.array(expected), rel=1e-3, abs=1e-6)
    assert legend == ["3 cm", "15 cm", "normal stress", "shear stress"]


def test_the_figure_is_the_mean_over_the_seeds(rollsweep, curves_of):
    path = rollsweep.file(BED % (60, "duration: 0.4 s, measure_from: 0.3 s, seed: [1, 2, 3]", ""))
    wall = xr.load_dataset(path, group="pressure")
    areas = wall.area.where((wall.normal_stress > 0) & (wall.z < 0.024), 0)
    lowest = (wall.normal_stress * areas).sum("patch") / areas.sum("patch")
    assert curves_of(path, "pressure")[0][0][0] == pytest.approx([0.012, float(lowest.mean())])


def test_a_band_is_weighted_by_area(rollsweep, curves_of):
    """One ball is on a patch of the full size, and the other on a small tile."""
    path = rollsweep.file(
        f"""{BALL}parameters: {{radius: 1 cm, mass: 1 kg, speed: 0}}
obstacles:
  - {{name: it, kind: box, size: [0.24, 0.24, 0.1], position: [0, 0, -0.05]}}
  - {{name: it, kind: box, size: [0.04, 0.04, 0.1], position: [1, 0, -0.05]}}
bodies: [{{position: [0.03, 0.03]}}, {{position: [1.01, 0.01]}}]"""
    )
    mean = 2 * G / (0.06**2 + 0.02**2)
    assert curves_of(path, "pressure")[0][0][0, 1] == pytest.approx(mean, rel=1e-3)


def test_a_row_of_patches_on_the_edge_of_a_band_is_not_split():
    heights = xr.DataArray([0, 0.5 - 1e-15, 0.5 + 1e-15, 1], attrs={"units": "m"})
    numbers = band_numbers(heights, xr.full_like(heights, (1 / 3 / 0.8) ** 2))
    assert numbers[1] == numbers[2] and numbers[3] == 3


def test_theory_and_data_beside_the_pressure(rollsweep, curves_of):
    other = rollsweep.file(LEANING)
    rollsweep.write("cells.csv", "z (cm),normal_stress (kPa)\n15,1.25\n")
    figures = f"""figures:
  - {{name: a, kind: pressure, y: normal_stress, yunit: kPa, at: {{level: 15 cm}},
     data: [cells.csv, {other.name}], theory: {{formula: mass * gravity / z^2, label: $5 or $6}}}}
  - {{name: b, x: level / radius, y: it_force_x, theory: mass * gravity * level / 1 m}}
"""
    path = rollsweep.file(LEANING + figures)
    lines, legend = curves_of(path, "a")
    assert lines[0] == pytest.approx(np.array([[0.15, G / 0.15**2]]))
    assert r"\$5 or \$6" in legend
    assert curves_of(path, "b")[0][0] == pytest.approx(np.array([[3, 0.03 * G], [15, 0.15 * G]]))
    table, results = json.loads(rollsweep("compare", path, "--json").stdout)
    assert table["points"][0]["difference"] == pytest.approx(G / 2 / 0.06**2 - 1250, rel=1e-2)
    assert results["points"][0]["difference"] == 0
