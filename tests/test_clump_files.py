"""Clumps as they are given: inline, as tables, and as meshes to fill."""

import json
import re

import meshes
import numpy as np
import pytest
import xarray as xr

SCENE = """scene: custom
parameters: {duration: 0.01, timestep: 1 ms%s}
obstacles: [{kind: plane}]
bodies:
  - {position: [0, 0, 50], clump: %s}
"""
GRAINS = """scene: custom
parameters: {duration: 1e-6%s}
obstacles: [{kind: plane}]
grains: [{fill: {size: [9, 9, 9], position: [0, 0, 5]}, clump: %s}]
"""
PAIR = "[[0, 0, 0, 1], [1, 0, 0, 1]]"


def described(rollsweep, clump):
    """The radius of the sphere of its volume, its moments in rising order, and all that is said."""
    said = rollsweep("check", rollsweep.write("a.yaml", SCENE % ("", clump))).stdout
    radius = re.search(r"sphere of radius (\S+) m", said)[1]
    moments = re.search(r"inertia are (\S+), (\S+) and (\S+) of", said).groups()
    return float(radius), sorted(map(float, moments)), said


def of_revolution(centres, radii):
    """The same for spheres along a line, from their cross-sections."""
    x = np.linspace(min(centres - radii), max(centres + radii), 20001)
    square = np.max(radii[:, None] ** 2 - (x - centres[:, None]) ** 2, axis=0).clip(0)
    volume = np.pi * square.sum() * (x[1] - x[0])
    radius = np.cbrt(3 * volume / (4 * np.pi))
    along = np.average(square / 2, weights=square)
    across = along / 2 + np.average((x - np.average(x, weights=square)) ** 2, weights=square)
    return radius, sorted(np.array([along, across, across]) / radius**2)


def box(sides):
    ring = meshes.revolved([(0, -0.5), (0.5**0.5, -0.5), (0.5**0.5, 0.5), (0, 0.5)], 4)
    return ring @ np.array([[1, 1, 0], [-1, 1, 0], [0, 0, 2**0.5]]) / 2**0.5 * sides


def resolved(path):
    return json.loads(xr.load_dataset(path).attrs["resolved"])


@pytest.mark.parametrize("direction", [(1, 0, 0), (0, 0, 1), (2 / 7, 3 / 7, 6 / 7)])
@pytest.mark.parametrize("count, length", [(2, 1), (2, 1.55), (5, 4), (500, 3), (500, 300)])
def test_mass_and_inertia_are_those_of_the_union(rollsweep, count, length, direction):
    centres, radii = np.linspace(0, length, count), np.linspace(0.6, 1, count)
    rows = np.column_stack([100 + np.outer(centres, direction), radii])
    np.savetxt(rollsweep.folder / "row.txt", rows)
    radius, moments, _ = described(rollsweep, "{file: row.txt, unit: cm}")
    expected_radius, expected_moments = of_revolution(centres, radii)
    assert (100 * radius) ** 3 == pytest.approx(expected_radius**3, rel=0.002)
    assert moments == pytest.approx(expected_moments, rel=0.002, abs=1e-4)


@pytest.mark.parametrize(
    "table, keys",
    [
        ("0 0 0 2\n1.5 0 0 1\n", ", unit: mm"),
        ("2\n  0.0,  0.0, -0.0, 2.0\n  1.5, 0, 0, 1\n# volume = 1, 2", ", unit: mm"),
        ("id;Radius;X;Y;Z\r\n1;2;0;0;0\r\n2;1;1,5;0;0\r\n", ", unit: mm"),
        ("A stone\nx (mm),y (mm),z (mm),diameter (cm)\n0,0,0,0.4\n1.5,0,0,0.2\n", ""),
    ],
)
def test_a_table_is_the_clump_that_it_lists(rollsweep, table, keys):
    rollsweep.write("stone.csv", table)
    inline = described(rollsweep, "[[0, 0, 0, 2 mm], [1.5 mm, 0, 0, 1 mm]]")
    assert described(rollsweep, "{file: stone.csv%s}" % keys)[:2] == inline[:2]


@pytest.mark.parametrize("clump", ["[[3, 4, 5, 7]], radius: 2 cm", "[[0, 1 m, 0, 2 cm]]"])
def test_one_sphere_gives_the_numbers_of_a_sphere(rollsweep, clump):
    scene = (
        "scene: custom\nobstacles: [{kind: plane}]\nbodies: [{position: [0, 0], speed: 0.3, %s}]"
    )
    own = xr.load_dataset(rollsweep.file(scene % f"clump: {clump}"))
    assert own.equals(xr.load_dataset(rollsweep.file(scene % "radius: 2 cm")))


@pytest.mark.parametrize("name", ["brick.stl", "inside_out.obj"])
def test_a_mesh_gives_its_own_mass_and_inertia(rollsweep, name):
    sides = np.array([4.0, 2, 3])
    brick = box(sides) + [1000, -50, 7]
    rollsweep.write("brick.stl", meshes.binary_stl(brick))
    rollsweep.write("inside_out.obj", meshes.obj(brick[:, ::-1]))
    radius, moments, _ = described(rollsweep, "{file: %s, unit: cm}" % name)
    assert 4 / 3 * np.pi * (100 * radius) ** 3 == pytest.approx(24, rel=1e-3)
    expected = (np.sum(sides**2) - sides**2) / 12 / (100 * radius) ** 2
    assert moments == pytest.approx(sorted(expected), rel=1e-3)


def test_check_says_how_well_a_ball_fills_a_cube(rollsweep):
    rollsweep.write("cube.stl", meshes.binary_stl(box(2)))
    said = described(rollsweep, "{file: cube.stl, spheres: 1, unit: m}")[2]
    assert f"fill {100 * np.pi / 6:.1f} % of the mesh" in said
    assert f"at most {3**0.5 - 1:.2f} m" in said


def test_a_poor_fill_is_a_finding(rollsweep):
    rollsweep.write("slab.stl", meshes.binary_stl(box([9, 9, 1])))
    results = rollsweep.file(SCENE % ("", "{file: slab.stl, spheres: 4}"))
    assert "fill only" in rollsweep("show", results).stdout


def test_the_spheres_of_a_ring_lie_within_it(rollsweep):
    turn = 2 * np.pi * (np.arange(25) % 24) / 24
    ring = meshes.revolved(np.column_stack([2 + np.cos(turn), np.sin(turn)]), 48)
    rollsweep.write("ring.stl", meshes.binary_stl(ring))
    clump = resolved(rollsweep.file(SCENE % ("", "{file: ring.stl}")))["bodies"][0]["clump"]
    x, y, z, radius = np.transpose(clump["spheres"])
    assert len(radius) == 30 and clump["filled"] > 0.9
    assert np.all(np.hypot(np.hypot(x, y) - 2, z) + radius < 1.005)


def test_a_results_file_keeps_its_clump_and_mixes_with_no_other(rollsweep):
    rollsweep.write("rock.stl", meshes.binary_stl(box([3, 2, 2])))
    text = SCENE % ("", "{file: rock.stl, spheres: 5}, angular_velocity: [1, 2, 3]")
    first = rollsweep.file(text)
    rollsweep.write("rock.stl", meshes.binary_stl(box([3, 2, 1])))
    other = rollsweep.write("other.yaml", text)
    assert "differs" in rollsweep.refusal("run", other, "-o", "b.h5", "--reuse", first)
    (rollsweep.folder / "rock.stl").unlink()
    rollsweep("verify", first)


def test_groups_of_other_clumps_are_not_reused(rollsweep):
    first = rollsweep.file(GRAINS % (", count: 3, radius: 0.1", PAIR))
    other = GRAINS % (", count: 3, radius: 0.1", "[[0, 0, 0, 1], [1.1, 0, 0, 1]]")
    path = rollsweep.write("other.yaml", other)
    assert "grains" in rollsweep.refusal("run", path, "-o", "b.h5", "--reuse", first)


FLIPPED = box(1)
FLIPPED[2] = FLIPPED[2, ::-1].copy()
BAD_FILES = {
    "open.stl": meshes.binary_stl(np.delete(box(1), 2, axis=0)),
    "flipped.stl": meshes.binary_stl(FLIPPED),
    "two.stl": meshes.binary_stl(np.concatenate([box(1), box(1) + 3])),
    "apart.csv": "x,y,z,r\n0,0,0,1\n1,0,0,1\n4,0,0,1\n",
    "many.csv": "0,0,0,1\n" * 1001,
    "wide.csv": "1,0,0,0,1\n2,1,0,0,1\n",
    "named.csv": "a,b,c,size\n0,0,0,1\n",
    "blank.csv": "x,y,z,r\n0,,0,1\n",
    "mm.csv": "x,y,z,r (mm)\n0,0,0,1\n",
}


@pytest.mark.parametrize(
    "text, words",
    [
        (SCENE % ("", "{file: open.stl}"), "open.stl: the mesh is open"),
        (SCENE % ("", "{file: flipped.stl}"), "which side is out"),
        (SCENE % ("", "{file: two.stl}"), "2 pieces"),
        (SCENE % ("", "{file: two.stl, spheres: 1001}"), "1000"),
        (SCENE % ("", "{file: apart.csv}"), "apart.csv:4: the spheres of the clump do not hang"),
        (SCENE % ("", "{file: many.csv}"), "the limit is 1000"),
        (SCENE % ("", "{file: wide.csv}"), "wide.csv:1: "),
        (SCENE % ("", "{file: named.csv}"), "must be named"),
        (SCENE % ("", "{file: blank.csv}"), "blank.csv:2: this sphere has no y"),
        (SCENE % ("", "{file: mm.csv, unit: cm}"), "unit as mm"),
        (SCENE % ("", "{file: mm.csv, spheres: 3}"), "a table has its own"),
        (SCENE % ("", "rock.stl"), "{file: NAME}"),
        (SCENE % ("", "[[0, 0, 0, -1]]"), "radius of a sphere"),
        (SCENE % ("", "[[1, 0, 0, 2 mm]]"), "its unit, or none"),
        (SCENE % ("", PAIR + ", shape: shell"), "a.yaml:5: give clump or shape"),
        (SCENE % (", shape: shell", PAIR), "a.yaml:2: give clump or shape"),
        (SCENE % ("", "{spheres: %s, unit: mm}, radius: 1" % PAIR), "the unit or radius"),
        (
            SCENE % (", radius: 1", "{spheres: %s, unit: mm}" % PAIR),
            "a.yaml:2: a clump with a unit",
        ),
        (GRAINS % (", aspect_ratio: 2", PAIR), "give clump or aspect_ratio"),
        (GRAINS % (", count: [9, 100000]", [[i, 0, 0, 1] for i in range(11)]), "have 1100000"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_bad_clump_is_refused_by_name(rollsweep, text, words):
    for name, content in BAD_FILES.items():
        rollsweep.write(name, content)
    assert words in rollsweep.refusal("check", rollsweep.write("a.yaml", text))
