"""STL and OBJ files as people save them, damaged ones, and results files that hold a mesh."""

import json
import os

import numpy as np
import pytest
import xarray as xr
from meshes import binary_stl, obj, revolved, sheet, text_stl
from rollsweep_figures.facets import Facets

SQUARE = sheet([-0.5, 1.5], [-1, 2])
STL, OBJ = text_stl(SQUARE), obj(SQUARE)
CORNERS = "v -.5 -1 0\nv 1.5 -1 0\nv +1.5 2. 0\nv -0.5 2 0\n"
SAME = {
    "binary.stl": binary_stl(SQUARE),
    "marked.stl": binary_stl(SQUARE, b"\xff\xfe"),
    "padded.stl": binary_stl(SQUARE) + b"\r\n",
    "flat.stl": binary_stl(np.vstack([SQUARE, [[[0, 0, 0], [9, 9, 9], [9, 9, 9]]]])),
    "text.stl": STL,
    "UPPER.STL": STL.upper(),
    "windows.stl": "\ufeff" + STL.replace("\n", "\r\n").replace("part", "pièce vertex"),
    "mac.stl": STL.replace("\n", "\r").rstrip(),
    "wide.stl": STL.encode("utf-16"),
    "commas.stl": STL.replace(".", ","),
    "normals.stl": STL.replace("normal 0 0 1", "normal nan nan nan"),
    "solids.stl": text_stl(SQUARE[:1]) + "\n" + text_stl(SQUARE[1:]),
    "plain.obj": OBJ,
    "wide.obj": OBJ.replace("\n", "\r\n").encode("utf-16"),
    "UPPER.OBJ": "\ufeff" + OBJ.upper().rstrip(),
    "quad.obj": CORNERS + "vt 0 0\nvn 0 0 1\nf 1/1/1 2/1/1 \\\n 3/1/1 4//1 # the floor\n",
    "negative.obj": CORNERS + "f -4 -3 -2\ng other\nusemtl steel\n\tf\t-4 -2 -1\n",
    "early.obj": "f 1 2 3 4\n" + CORNERS.replace(" 0\n", " 0 0.5 0.5 0.5\n"),
    "lines.obj": CORNERS + "v 9 9 9\nl 1 5\np 5\nf 1 2 3 4\n",
}
DAMAGED = {
    "short.stl": (binary_stl(SQUARE)[:-10], "short.stl: the file is cut short"),
    "header.stl": (binary_stl(SQUARE, bytes(80))[:83], "header.stl: the file is cut short"),
    "long.stl": (binary_stl(SQUARE) + bytes(50), "long.stl: the file is too long"),
    "open.stl": (STL[: STL.index("endsolid")], "open.stl:15: the file is cut short"),
    "second.stl": (STL + STL[:11], "second.stl:17: the file is cut short"),
    "within.stl": (STL[:60], "within.stl:4: the file is cut short"),
    "empty.stl": ("", "'empty.stl' is empty"),
    "blank.stl": ("\n\n", "blank.stl: the mesh has no triangles"),
    "none.stl": (text_stl([]), "none.stl: the mesh has no triangles"),
    "zero.stl": (binary_stl(SQUARE[:0]), "zero.stl: the mesh has no triangles"),
    "line.stl": (binary_stl(SQUARE * [1, 0, 0]), "line.stl: the mesh has no triangles with any"),
    "nan.stl": (binary_stl(SQUARE * [[[1]], [[np.nan]]]), "nan.stl: triangle 2 has a vertex that"),
    "word.stl": (text_stl(SQUARE * np.nan), "word.stl:4: a vertex must be three finite numbers"),
    "huge.obj": (
        CORNERS + "v 1e99 0 0\nf 1 2 5\n",
        "huge.obj: triangle 1 has a vertex that is NaN",
    ),
    "two.stl": (STL.replace("vertex", "vortex", 1), "two.stl:8: a facet needs three vertices"),
    "other.stl": (OBJ, "other.stl:1: this is no STL file"),
    "other.obj": (binary_stl(SQUARE), "other.obj: this is no OBJ file"),
    "other.ply": ("ply\n", "must be an STL or OBJ file"),
    "points.obj": (CORNERS, "points.obj: the mesh has no triangles"),
    "inf.obj": ("v 0 0 0\r\nv 1 inf 0\r\n", "inf.obj:2: a vertex must be three finite numbers"),
    "pair.obj": ("v 0 0\n" + OBJ, "pair.obj:1: a vertex needs three numbers"),
    "beyond.obj": (CORNERS + "f 1 2 5\nf 1 2 3\n", "beyond.obj:5: a face names vertex 5"),
    "before.obj": (CORNERS + "f 1 2 -5\n", "before.obj:5: a face names the vertex '-5'"),
    "hex.obj": ("v 0x10 0 0\n" + OBJ, "hex.obj:1: a vertex must be three finite numbers"),
    "list.obj": ("v 0, 0, 1,5,0\n" + OBJ, "list.obj:1: a vertex must be three finite numbers"),
    "cut.obj": (CORNERS + "f 1 2 3\nf 1 3", "cut.obj:6: a face needs from 3"),
}


def experiment(rollsweep, name, content, keys="", rest="bodies: [{position: [0, 0], speed: 0.1}]"):
    rollsweep.write(name, content)
    text = "scene: custom\nparameters: {radius: 5 mm, crr: 0.1, duration: 0.3}\n"
    return rollsweep.write(
        "e.yaml", f"{text}obstacles: [{{kind: mesh, file: {name}, {keys}}}]\n{rest}\n"
    )


@pytest.mark.parametrize("name", SAME)
def test_each_way_to_save_a_mesh_gives_the_same(rollsweep, name):
    done = rollsweep("check", experiment(rollsweep, name, SAME[name]))
    assert "2 triangles, 2 by 3 by 0 m: x -0.5 to 1.5, y -1 to 2, z 0 to 0" in done.stdout
    assert not done.stderr


def test_text_gives_the_very_triangles_of_the_binary_form(rollsweep):
    triangles = revolved([[0, 0], [1.003, 0], [2.7, 1.1]], 17).astype("f4")
    checksums = set()
    for name, write in ("b.stl", binary_stl), ("t.stl", text_stl), ("t.obj", obj):
        rollsweep("run", experiment(rollsweep, name, write(triangles)), "-o", "r.h5", "--force")
        resolved = json.loads(xr.load_dataset(rollsweep.folder / "r.h5").attrs["resolved"])
        checksums.add(resolved["obstacles"][0]["checksum"])
    assert len(checksums) == 1


@pytest.mark.parametrize("name", DAMAGED)
def test_a_damaged_mesh_is_refused(rollsweep, name):
    content, cause = DAMAGED[name]
    experiment(rollsweep, name, content)
    assert cause in rollsweep.refusal("check", "e.yaml")


def test_an_obj_opens_no_other_file(rollsweep):
    """To open the pipe would be to wait for ever."""
    os.mkfifo(rollsweep.folder / "paint.mtl")
    rollsweep("check", experiment(rollsweep, "m.obj", "mtllib paint.mtl\nusemtl red\n" + OBJ))


def test_the_notch_of_a_polygon_stays_open(rollsweep):
    corners = [(0, 0), (3, 0), (3, 2), (2, 2), (2, 1), (1, 1), (1, 2), (0, 2), (0, 1)]
    polygon = "".join(f"v {x} {y} 0\n" for x, y in corners) + "f 1 2 3 4 5 6 7 8 9\n"
    for place, code in (("0.5, 1.5", 0), ("2.5, 1.9", 0), ("1.5, 0.5", 0), ("1.5, 1.2", 2)):
        rollsweep(
            "check", experiment(rollsweep, "u.obj", polygon, rest=f"start: [{place}]"), code=code
        )


def test_a_wrong_unit_is_pointed_out(rollsweep):
    large = rollsweep("check", experiment(rollsweep, "m.stl", binary_stl(SQUARE * 100)))
    assert "obstacle 1 is a mesh 300 m long" in large.stderr and "'unit'" in large.stderr
    right = rollsweep("check", experiment(rollsweep, "m.stl", binary_stl(SQUARE * 100), "unit: mm"))
    assert "0.2 by 0.3 by 0 m" in right.stdout and not right.stderr
    assert "'unit'" in rollsweep("check", experiment(rollsweep, "m.stl", STL, "unit: mm")).stderr
    missed = experiment(rollsweep, "m.stl", STL, "unit: mm", "start: [1, 1]")
    assert "'unit'" in rollsweep.refusal("check", missed)


@pytest.mark.parametrize(
    "rest",
    [
        "start: [0.05, 0]\nrecord: {every: 0.01}\n"
        "figures: [{name: f, kind: trajectory, x: x, y: z}]",
        "grains: [{count: 9, fill: {radius: 0.03, height: 0.1}}]\nrecord: {grains: true}\n"
        "figures: [{name: f, kind: grains}]",
    ],
)
def test_a_results_file_needs_no_mesh_file(rollsweep, rest):
    content = binary_stl(revolved([[0, 0], [30, 0], [60, 30]], 12))
    rollsweep("run", experiment(rollsweep, "dish.stl", content, "unit: mm", rest), "-o", "r.h5")
    (rollsweep.folder / "dish.stl").unlink()
    rollsweep("verify", "r.h5")
    rollsweep("plot", "r.h5")
    rollsweep("replay", "r.h5", "-o", "r.gif")
    rollsweep("export", "r.h5", "-o", "table.csv")
    resolved = json.loads(xr.load_dataset(rollsweep.folder / "r.h5").attrs["resolved"])
    assert resolved["obstacles"][0]["kind"] == "mesh"


def test_facets_that_face_opposite_ways_have_no_line_between_them():
    square = Facets([SQUARE[0], SQUARE[1, ::-1]])
    assert len(square.lines(np.array([0, 0, -1]))) == 4


def test_a_mesh_may_be_larger_than_a_table(rollsweep):
    padded = "# " + "-" * (65 << 20) + "\n" + OBJ
    rollsweep("run", experiment(rollsweep, "m.obj", padded), "-o", "r.h5")
    (rollsweep.folder / "m.obj").unlink()
    rollsweep("verify", "r.h5")
