"""The files that smooth ground is read from, and their copies in the results."""

import shutil

import numpy as np
import pytest
import xarray as xr

POINTS = [(-300, 90), (-200, 40), (-100, 10), (0, 0), (100, 10), (200, 40), (300, 90)]
HEIGHTS = "0,0,0,0\n5,7,6,5\n11,12,12,10\n"
MAP = "{kind: heightmap, file: ground.csv, size: [2, 1], unit: mm}"
PROFILE = "{kind: profile, file: ground.csv}"


def experiment(obstacle, start="[0.1, 0]", more=""):
    parameters = f"{{radius: 2 cm, crr: [0.02, 0.04], duration: 1{more}}}"
    return f"scene: custom\nparameters: {parameters}\nobstacles:\n  - {obstacle}\nstart: {start}\n"


def rows(form, points=POINTS):
    return "".join(form.format(x=x, z=z) for x, z in points)


def ends(rollsweep, obstacle, table=None):
    if table:
        rollsweep.write("ground.csv", table)
    results = xr.load_dataset(rollsweep.file(experiment(obstacle)))
    return np.array([results.final_x, results.final_y, results.final_z])


@pytest.mark.parametrize(
    "key, table",
    [
        ("", "x (mm),z (mm)\n" + rows("{x},{z}\n")),
        ("", "\ufeffTrack 3\r\n\r\nHeight [mm];X [mm]\r\n" + rows("{z},0;{x},0\r\n")),
        ("", "t,x_mm,y_mm\n" + rows("1,{x},{z}\n", POINTS[::-1])),
        ("", rows("{x} mm,{z} mm\n")),
        (", unit: mm", rows("{x}\t{z}\n")),
    ],
)
def test_a_profile_is_read_as_it_was_saved(rollsweep, key, table):
    listed = ends(rollsweep, f"{{kind: profile, points: {(np.array(POINTS) / 1000).tolist()}}}")
    filed = ends(rollsweep, f"{{kind: profile, file: ground.csv{key}}}", table)
    assert filed == pytest.approx(listed, abs=1e-9)


def test_a_map_has_its_first_row_at_minus_y(rollsweep):
    plane = "{kind: plane, position: [0, 0, 1.025], normal: [-0.01, -0.03, 1]}"
    ground = "{kind: heightmap, file: ground.csv, size: [2, 1], position: [0, 0, 1]}"
    on_map = ends(rollsweep, ground, "Height (cm)\n0;2\n3;5\n")
    assert on_map == pytest.approx(ends(rollsweep, plane), abs=1e-6)


@pytest.mark.parametrize(
    "obstacle, table, start, message",
    [
        (MAP, "1,2,3\n4,5,6\n7,8\n", "[0, 0]", "ground.csv:3: this row has 2 cells"),
        (MAP, "1,2,3\n4,,6\n", "[0, 0]", "ground.csv:2: column 2 is empty"),
        (MAP, ",1,2\n5,0,0\n6,0,0\n", "[0, 0]", "hold coordinates"),
        (MAP, "0,1,2,3\n" + HEIGHTS, "[0, 0]", "ground.csv:1: the first row counts"),
        (MAP, "z (cm)\n" + HEIGHTS, "[0, 0]", "ground.csv:1: the file gives its unit as cm"),
        (MAP, "#DIV/0!,1,1,1\n" + HEIGHTS, "[0, 0]", "ground.csv:1: '#DIV/0!' in column 1"),
        (MAP, "1,2,3\n", "[0, 0]", "ground.csv:1: a height map needs at least two rows"),
        (MAP, HEIGHTS, "[0, 0, -0.1]", "e.yaml:5: the body starts under the ground"),
        (MAP, HEIGHTS, "[0, 0, 0.01]", "e.yaml:5: the body starts inside obstacle 1"),
        (MAP, HEIGHTS, "[0, 0.6]", "e.yaml:5: the body starts at (0, 0.6), off the heightmap"),
        (MAP, HEIGHTS, "[2, 0, 1]", "e.yaml:5: the body starts at (2, 0), off the heightmap"),
        (MAP, None, "[0, 0]", "e.yaml:4: cannot read 'ground.csv'"),
        (PROFILE, "x,z\n0,0\n2,1\n1,3\n", "[0, 0]", "ground.csv:4: the points double back"),
        (PROFILE, "x,z\n0,0\n0,1\n", "[0, 0]", "ground.csv:3: the points repeat an x"),
        (PROFILE, "x,z\n0,0\n1,\n2,0\n", "[0, 0]", "ground.csv:3: column 2 has no number"),
        (PROFILE, "x (s),z\n0,0\n1,1\n", "[0, 0]", "ground.csv:1: 's' is no unit of length"),
        (PROFILE, "0,0,0\n1,1,1\n", "[0, 0]", "ground.csv:1: a profile needs just two columns"),
        (
            "{kind: profile, points: [[0, 0],\n [1, 0],\n [0.5, 1]]}",
            None,
            "[0, 0]",
            "e.yaml:6: the points double",
        ),
        (
            PROFILE[:-1] + ", normal: [1, 0, 1]}",
            "0,0\n1,1\n",
            "[0, 0]",
            "e.yaml:4: a profile cannot be turned",
        ),
    ],
)
def test_bad_ground_is_refused_with_its_line(rollsweep, obstacle, table, start, message):
    if table:
        rollsweep.write("ground.csv", table)
    rollsweep.write("e.yaml", experiment(obstacle, start))
    assert message in rollsweep.refusal("check", "e.yaml")


def test_rods_and_sizes_that_are_not_supported_are_refused(rollsweep):
    for obstacle, table, more, message in [
        (MAP, HEIGHTS, ", shape: [sphere, hoop]", "must be a sphere or a shell"),
        (PROFILE, "0,0\n1,1\n", ", shape: cylinder, heading: 5", "heading of 0 or 180"),
        (PROFILE, "".join(f"{x},0\n" for x in range(100001)), "", ":100001: too many points"),
        (MAP, ("0," * 1999 + "0\n") * 2001, "", ":2001: too many numbers"),
    ]:
        rollsweep.write("ground.csv", table)
        rollsweep.write("e.yaml", experiment(obstacle, more=more))
        assert message in rollsweep.refusal("check", "e.yaml")


def test_a_curve_that_swings_past_its_points_gets_a_note(rollsweep):
    rollsweep.write("e.yaml", experiment("{kind: profile, points: [[0, 1], [1, 0], [5, 0]]}"))
    assert "e.yaml:4: the smooth curve swings" in rollsweep("check", "e.yaml").stderr


@pytest.fixture
def site(rollsweep):
    """An experiment in a folder of its own, with its map in another."""
    for folder in ("site", "site/runs"):
        (rollsweep.folder / folder).mkdir()
    rollsweep.write("site/ground.csv", HEIGHTS)
    rollsweep.write("site/runs/e.yaml", experiment(MAP.replace("ground", "../ground")))
    return "site/runs/e.yaml"


def test_the_results_need_no_other_file(rollsweep, site):
    rollsweep("run", site, "-o", "whole.h5")
    for shard in range(2):
        rollsweep("run", site, "--shard", f"{shard}/2", "-o", f"{shard}.h5")
    shutil.rmtree(rollsweep.folder / "site")
    rollsweep("merge", "0.h5", "1.h5", "-o", "merged.h5")
    whole = rollsweep.folder / "whole.h5"
    assert (rollsweep.folder / "merged.h5").read_bytes() == whole.read_bytes()
    rollsweep("verify", "merged.h5")
    rollsweep("replay", "merged.h5", "--at", "crr=0.02", "--to", "0.1")
    assert xr.load_dataset(whole, group="attachments").file_0.values.tobytes() == HEIGHTS.encode()

    assert "--unpack" in rollsweep("show", "whole.h5", "--experiment").stderr
    rollsweep("show", "whole.h5", "--unpack", "again")
    assert (rollsweep.folder / "again/ground.csv").read_text() == HEIGHTS
    rollsweep("run", "again/experiment.yaml", "-o", "again.h5")
    assert xr.load_dataset(rollsweep.folder / "again.h5").equals(xr.load_dataset(whole))
    assert "exists already" in rollsweep.refusal("show", "whole.h5", "--unpack", "again")


def test_work_on_other_heights_is_never_mixed_in(rollsweep, site):
    rollsweep("run", site, "--shard", "0/2", "-o", "0.h5")
    rollsweep.write("site/ground.csv", HEIGHTS.replace(",", ";"))
    rollsweep("run", site, "--shard", "0/2", "-o", "0.h5", "--keep")
    stored = xr.load_dataset(rollsweep.folder / "0.h5", group="attachments")
    assert b";" in stored.file_0.values.tobytes()

    rollsweep.write("site/ground.csv", HEIGHTS.replace("7", "8"))
    refusal = rollsweep.refusal("run", site, "--shard", "0/2", "-o", "0.h5", "--keep")
    assert "cannot be reused" in refusal
    rollsweep("run", site, "--shard", "1/2", "-o", "1.h5")
    assert "experiment" in rollsweep.refusal("merge", "0.h5", "1.h5", "-o", "merged.h5")


@pytest.mark.parametrize("side", ["row", "column", None])
def test_coordinates_beside_the_heights_get_a_note(rollsweep, side):
    heights = np.add.outer(np.arange(6) * 3.0, np.arange(6) * 2.0)  # a plane rises evenly too
    if side:
        heights[0] = np.linspace(-1000, 1000, 6)
    np.savetxt(rollsweep.folder / "ground.csv", heights.T if side == "column" else heights)
    notes = rollsweep("check", rollsweep.write("e.yaml", experiment(MAP))).stderr
    assert f"first {side} of the map looks like coordinates" in notes if side else not notes
