"""Height maps as surveyors save them: ESRI grids and lists of points, with gaps and cliffs."""

import json
import re

import numpy as np
import pytest
import xarray as xr
from conftest import PROGRAM, ROOT, findings_of

RADIUS, REACHED_GAP = 0.02, 9
XS, YS = np.arange(6) * 2.0, np.arange(4) * 2.0
SLOPES = 0.05, 0.1
PLANE = 10 + np.add.outer(SLOPES[1] * (YS - 3), SLOPES[0] * (XS - 5))
KEYS = "ncols {}\nnrows {}\nxllcorner 512000\nyllcorner 4100000\ncellsize {}\nNODATA_value -9999\n"


def esri(heights=PLANE, step=2, keys=KEYS, wrap=None):
    north_first = np.nan_to_num(heights[::-1], nan=-9999)
    lines = north_first.reshape(-1, wrap) if wrap else north_first
    body = "".join(" ".join(f"{z:.12g}" for z in line) + "\n" for line in lines)
    return keys.format(*heights.shape[::-1], step) + body


def listed(form, heights=PLANE, east=0.0, north=0.0, scale=1, jitter=0.0):
    random = np.random.default_rng(1)
    points = [
        (east + XS[column], north + YS[row], z)
        for (row, column), z in np.ndenumerate(heights)
        if not np.isnan(z)
    ]
    points = random.permutation(points) + jitter * random.uniform(-1, 1, (len(points), 3)) * [
        1,
        1,
        0,
    ]
    return "".join(
        form.format(n=101 + n, x=x, y=y, z=z) + "\n"
        for n, (x, y, z) in enumerate((scale * points).round(9))
    )


def scattered(form="{:.3f},{:.3f},{:.3f}\n", offset=(0, 0, 0)):
    points = np.random.default_rng(2).uniform(0, [10, 6, 0.1], (40, 3)) + offset
    return "".join(form.format(*point) for point in points)


def experiment(keys="", start="[0, 0]", more="duration: 0.5", kind="heightmap"):
    return (
        f"scene: custom\nparameters: {{radius: {RADIUS}, crr: 0.03, timestep: 1 ms, {more}}}\n"
        f"obstacles:\n  - {{kind: {kind}, file: map.txt{keys}}}\nstart: {start}\n"
    )


def run(rollsweep, table, *arguments, **keywords):
    rollsweep.write("map.txt", table)
    return xr.load_dataset(rollsweep.file(experiment(*arguments, **keywords), "--threads", "1"))


def check(rollsweep, table, *arguments, code=0, **keywords):
    rollsweep.write("map.txt", table)
    rollsweep.write("e.yaml", experiment(*arguments, **keywords))
    return rollsweep("check", "e.yaml", code=code).stderr


def without(heights, *places):
    heights = heights.copy()
    for place in places:
        heights[place] = np.nan
    return heights


CORNERLESS = without(PLANE, (0, 5), (3, 0))
FORMS = {
    "esri": ("", esri()),
    "sized": (", size: [10, 6]", esri()),
    "capitals": ("", esri(keys=KEYS.replace("corner", "center").upper()).replace("\n", "\r\n")),
    "dx": ("", esri(PLANE[::3], keys=KEYS.replace("cellsize {}", "dx 2\ndy 6"))),
    "wrapped": ("", esri(wrap=8)),
    "commas": ("", esri().replace(".", ",")),
    "spreadsheet": ("", esri().replace(" ", ",")),
    "gaps": ("", esri(CORNERLESS)),
    "unnamed gaps": ("", esri(CORNERLESS, keys=KEYS[: KEYS.index("NODATA")])),
    "own mark": ("", esri(CORNERLESS).replace("-9999", "-1")),
    "cm": (", unit: cm", esri(100 * PLANE, 200)),
    "heights in cm": (", unit: cm, size: [10, 6]", esri(100 * PLANE)),
    "xyz": ("", "x,y,z\n" + listed("{x},{y},{z}")),
    "bare": (", size: [10, 6]", listed("{x} {y} {z}")),
    "names": ("", listed("P{n},{x},{y},{z}", east=512345.67, north=5412345.89)),
    "numbers": ("", listed("{n},{x},{y},{z},grass")),
    "northing": ("", "Point;Northing;Easting;Elevation\n" + listed("{n};{y};{x};{z}", north=4e6)),
    "missing": ("", listed("{x},{y},{z}", CORNERLESS)),
    "marked": ("", listed("{x},{y},{z}", np.nan_to_num(CORNERLESS, nan=-9999))),
    "shared unit": ("", "x (cm),y (cm),z\n" + listed("{x},{y},{z}", scale=100)),
    "staked out": ("", listed("{x},{y},{z}", jitter=1e-4)),
    "three wide": (
        ", size: [10, 6]",
        "".join(f"{a},{b},{c}\n" for a, b, c in np.linspace(PLANE[:, 0], PLANE[:, 5], 3).T),
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_ball_rolls_down_a_surveyed_plane(rollsweep, form):
    keys, table = FORMS[form]
    end = run(rollsweep, table, keys)
    tangent = np.hypot(*SLOPES)
    cosine = 1 / np.hypot(1, tangent)
    way = 9.81 * cosine * (tangent - 0.03) / 1.4 * 0.5**2 / 2 * cosine
    place = np.array([end.final_x, end.final_y])
    assert place == pytest.approx(-way * np.array(SLOPES) / tangent, rel=5e-3)
    assert end.final_z == pytest.approx(10 + place @ SLOPES + RADIUS / cosine, abs=1e-4)


@pytest.mark.parametrize(
    "keys, table, cause",
    [
        (", size: [12, 8]", esri(), r"e.yaml:4: .*\[10, 6\]"),
        (", size: [3, 3]", listed("{x},{y},{z}"), r"e.yaml:4: .*\[10, 6\]"),
        ("", "1 2\n3 4\n", "e.yaml:4: .*needs a 'size'"),
        ("", esri() + "1\n", "map.txt:11: .*goes on"),
        ("", esri().rsplit(" ", 1)[0], "map.txt:10: .*23 heights"),
        ("", esri().replace("cellsize 2\n", ""), "map.txt:6: .*no cellsize"),
        ("", esri().replace("NODATA_value", "missing"), "map.txt:6: 'missing'"),
        ("", esri(PLANE * np.nan), "all gaps"),
        ("", esri(step=0.0003).replace("512000", "8.5").replace("4100000", "47.3"), "degrees"),
        ("", "lon,lat,z\n" + listed("{x},{y},{z}"), "map.txt:1: longitude"),
        ("", "x,y,depth\n" + listed("{x},{y},{z}"), "map.txt:1: a depth"),
        ("", "x,y,z\n" + scattered(), "scattered"),
        (", size: [10, 6]", scattered(), "scattered"),
        (", size: [10, 6]", scattered("A,{:.1f},{:.1f},{:.3f}\n", (5e5, 4e6, 9)), "scattered"),
        ("", listed("{x},{y},{z}").replace("10.0,", "10.9,"), "not on a regular grid"),
        ("", "x,y,z\n" + listed("{x},{y},{z}") + "2000,0,3\n", "map.txt:26: .*far from"),
        ("", listed("{x},{y},{z}") + "0,0,3\n", "map.txt:25: .*repeated"),
        (", size: [10, 6]", listed("{z},{x},{y}"), "which columns"),
        (", size: [10, 6]", listed("{x},{y},{z},255,0"), "which columns"),
        (", size: [1, 1]", "DSAA\n2 2\n0 1\n0 1\n0 1\n0 0\n1 1\n", "map.txt:1: .*Surfer"),
        (", size: [1, 1]", "north: 2\nsouth: 0\nrows: 2\ncols: 2\n0 0\n1 1\n", "GRASS"),
        (", size: [10, 6]", esri(CORNERLESS, keys=""), "map.txt:1: -9999 .*no data"),
        (", size: [2, 2]", "0,10,20,30\n15,1,1,1\n25,1,1,1\n35,1,1,1\n", "coordinates"),
    ],
    ids=lambda value: value[:24],
)
def test_what_is_no_regular_map_is_refused_by_name(rollsweep, keys, table, cause):
    assert re.search(cause, check(rollsweep, table, keys, code=2))


def test_a_narrow_grid_stays_a_grid(rollsweep):
    random = np.random.default_rng(3)
    along = np.linspace(0, 1, 30)[:, None]
    for keys, heights in [
        ("", np.zeros((9, 3))),
        ("", random.uniform(0, 0.02, (30, 3)).round(3)),
        ("", 0.05 * np.sin(9 * along + [0, 1.5, 0]) * [1, 1, 0]),
        ("", 2 * along**2 + [0.1, 0, 0.1]),
        (", unit: mm", random.integers(0, 12, (12, 3))),
        (", format: grid", np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]])),
    ]:
        table = "".join(",".join(map(str, row)) + "\n" for row in heights)
        end = run(rollsweep, table, ", size: [1, 3]" + keys, more="duration: 0.01")
        (stored,) = json.loads(end.attrs["resolved"])["obstacles"]
        assert (stored["rows"], stored["columns"]) == heights.shape


def test_a_gap_leaves_the_ground_beside_it_as_it_was(rollsweep):
    """The bottom of a bowl lies in the last cell before a gap, in x and in y."""
    places = (np.arange(41) - 20) * 0.5
    bowl = 0.1 * np.add.outer((places + 0.2) ** 2, (places + 0.2) ** 2)
    end = run(rollsweep, esri(without(bowl, np.s_[21:], np.s_[:, 21:]), 0.5), start="[-0.2, -0.2]")
    assert end.status == 1
    assert [end.final_x, end.final_y, end.final_z] == pytest.approx([-0.2, -0.2, RADIUS], abs=1e-6)


LAWN = esri(without(np.full((21, 21), 10.0), (10, 14)), 0.1)  # no ground from x = 0.3 to 0.5


def test_a_body_that_reaches_a_gap_ends_its_world(rollsweep):
    end = run(rollsweep, LAWN, more="speed: [0.1, 1], duration: 2")
    assert end.status.values.tolist() == [1, 2]
    assert end.why_moving.values.tolist() == [0, REACHED_GAP]
    assert end.final_x[1] == pytest.approx(0.3 - RADIUS, abs=1e-3)
    assert np.isnan(end.stop_distance[1])
    assert "reached_gap" in findings_of(rollsweep.folder / "sweep1.h5")
    assert rollsweep("verify", "sweep1.h5").stdout.startswith("bit-identical")


def test_a_gap_can_be_flown_over_but_not_skipped(rollsweep):
    assert run(rollsweep, LAWN, more="speed: 600, duration: 0.01").why_moving == REACHED_GAP
    flight = run(rollsweep, LAWN, start="[0, 0, 10.5]", more="speed: 4, duration: 0.2")
    assert flight.final_x == pytest.approx(0.8)


def test_a_gap_moves_with_its_map(rollsweep):
    end = run(rollsweep, LAWN, ", velocity: [-1, 0, 0], friction: 0")
    assert end.why_moving == REACHED_GAP and end.steps == pytest.approx(280, abs=2)


def test_nothing_starts_over_a_gap(rollsweep):
    for start in ("[0.4, 0]", "[0.29, 0]", "[0.4, 0, 12]"):
        assert re.search("e.yaml:5: .*gap", check(rollsweep, LAWN, start=start, code=2))
    fill = "grains: [{count: 5, fill: {size: [0.15, 0.15, 0.2], position: [X, 0, 10.1]}}]"
    text = experiment(more="duration: 1").replace("start: [0, 0]", fill)
    rollsweep.write("e.yaml", text.replace("X", "0.4"))
    assert "gap" in rollsweep.refusal("check", "e.yaml")
    rolling = text.replace("X", "0.1").replace("duration: 1", "duration: 2, incline: 15")
    rolling = rolling.replace("0.15, 0.15", "0.15, 0.1").replace("15}", "[-15, 15]}")
    assert REACHED_GAP in xr.load_dataset(rollsweep.file(rolling, "--threads", "1")).why_moving


@pytest.mark.unsanitized
def test_pictures_leave_a_gap_out(rollsweep, monkeypatch):
    monkeypatch.setenv("ROLLSWEEP_PROGRAM", str(PROGRAM))
    monkeypatch.syspath_prepend(ROOT / "analysis")
    import rollsweep as package

    slope = np.tile(np.linspace(10.1, 10, 21), (21, 1))
    rollsweep.write("map.txt", esri(without(slope, (10, 14)), 0.1))
    figure = "{name: a, kind: trajectory, x: x, y: z, xlim: [0, 1]}"
    more = f"record: {{every: 0.05}}\nfigures: [{figure}]\n"
    path = rollsweep.file(experiment(more="speed: 1") + more)
    (fill,) = package.plot(path)["a"].axes[0].collections
    left, right = (part.vertices[:, 0] for part in fill.get_paths())
    assert [left.max(), right.min()] == pytest.approx([0.3, 0.5], abs=0.03)


def test_a_cliff_gets_a_note_and_smooth_ground_gets_none(rollsweep):
    x, y = np.meshgrid(*2 * [np.linspace(-0.5, 0.5, 101)])
    cup = -0.1 * (np.hypot(x - 0.2, y + 0.1) < 0.054)
    for heights in (cup, cup / 5 + 0.3 * x):
        note = check(rollsweep, esri(heights, 0.01))
        place = re.search(r"overshoots .* near \((.*), (.*)\) m.*revolved", note)
        assert np.hypot(float(place[1]) - 0.2, float(place[2]) + 0.1) == pytest.approx(
            0.06, abs=0.02
        )
    hills = 0.05 * np.sin(9 * x) * np.cos(7 * y)
    for heights, step in ((hills, 0.01), (hills[::10, ::10], 0.1), (hills.round(3), 0.05)):
        assert not check(rollsweep, esri(heights, step))


@pytest.mark.parametrize("header", ["x (cm),z\n", "x,z [cm]\n"])
def test_a_profile_takes_its_neighbours_unit(rollsweep, header):
    table = header + "-50,5\n0,5\n50,5\n"
    assert "no unit; taking cm" in check(rollsweep, table, kind="profile")
    assert run(rollsweep, table, kind="profile").final_z == pytest.approx(0.05 + RADIUS, abs=1e-6)
    assert rollsweep("verify", "sweep1.h5").stdout.startswith("bit-identical")


@pytest.mark.parametrize("form, is_doubted", [("{y},{x},{z}", True), ("{x},{y},{z}", False)])
def test_a_bare_list_that_starts_with_its_northing_gets_a_note(rollsweep, form, is_doubted):
    notes = check(rollsweep, listed(form, east=512000, north=4100000))
    assert ("mirrored" in notes) == is_doubted
