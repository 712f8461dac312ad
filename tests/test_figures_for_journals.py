"""A figure's data, size, labels, limits and fonts."""

import json
import re

import numpy as np
import pytest
from conftest import Shell
from PIL import Image
from rollsweep_figures.data import UnfitData
from rollsweep_figures.figures import draw
from rollsweep_figures.results import Results
from rollsweep_figures.spec import FigureSpec

SWEEP = """parameters:
  speed: [0.5, 1, 1.5]
  crr: [0.1, 0.2]
  model: [clamped, constant, aligned]
record: {every: 0.1}
"""
LINE = "name: a, x: speed, y: stop_distance, color: crr, at: {model: clamped}"
TABLE = "speed (m/s),stop distance (cm),error,crr\n0.5,20,1.5,0.1\n1,70,4,0.1\n1.5,80,6,0.2\n"
POINTS = {
    "x": [0.5, 1, 1.5],
    "y": [0.2, 0.7, 0.8],
    "color": [0.1, 0.1, 0.2],
    "y_error": [0.015, 0.04, 0.06],
}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return Shell(tmp_path_factory.mktemp("journal")).file(SWEEP)


def described(rollsweep, path, keys):
    rollsweep.write("f.yaml", f"figures:\n  - {{{keys}}}\n")
    return json.loads(rollsweep("plot", path, "--config", "f.yaml", "--json").stdout)["figures"][0]


def drawn(rollsweep, path, keys):
    with Results(path) as results:
        return draw(results, FigureSpec(**described(rollsweep, path, keys)))


def marks_of_data(axes):
    """Only they have a black edge."""
    lines = [line for line in axes.lines if line.get_mec() == "black" and line.get_ls() == "None"]
    return np.vstack([line.get_xydata() for line in lines if line.get_marker() != "_"])


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        "\ufeffRolls on felt\r\n\r\n" + TABLE.upper().replace("\n", "\r\n\r\n"),
        TABLE.replace(",", ";").replace(".", ","),
        TABLE.replace(",", "\t").encode("utf-16"),
        TABLE.replace("crr\n", "crr\n-,cm,-,-\n"),
        "crr,stop_distance,stop_distance_sd,speed\n0.1,0.2,0.015,0.5\n0.1,0.7,0.04,1\n"
        "0.2,,,3\n0.2,0.8,0.06,1.5\n",
    ],
    ids=["clean", "titled", "decimal commas", "utf-16", "row of units", "other order"],
)
def test_a_table_is_read_as_people_save_it(rollsweep, path, content):
    rollsweep.write("m.csv", content)
    points = described(rollsweep, path, f"{LINE}, data: m.csv")["data"][0]["points"]
    assert points == {part: pytest.approx(values) for part, values in POINTS.items()}


def test_a_table_is_drawn_with_its_error_bars(rollsweep, path):
    rollsweep.write("m.csv", TABLE)
    figure = drawn(rollsweep, path, f"{LINE}, data: {{file: m.csv, label: $5 felt$}}")
    axes = figure.axes[0]
    np.testing.assert_allclose(marks_of_data(axes), [[0.5, 0.2], [1, 0.7], [1.5, 0.8]])
    bars = np.array([bar for each in axes.collections for bar in each.get_segments()])
    np.testing.assert_allclose(bars[:, :, 1], [[0.185, 0.215], [0.66, 0.74], [0.74, 0.86]])
    assert r"\$5 felt\$" in [text.get_text() for text in axes.get_legend().texts]


def test_another_sweep_is_drawn_and_none_of_its_axes_is_dropped(rollsweep, path):
    other = rollsweep.file("parameters: {speed: [0.6, 1.2], crr: 0.1, shape: [shell, hoop]}")
    keys = f"{LINE}, data: {{file: {other}, at: {{shape: shell}}}}"
    speed, distance = marks_of_data(drawn(rollsweep, path, keys).axes[0]).T
    expected = speed**2 * (5 / 3) / (2 * 9.81 * 0.1)
    np.testing.assert_allclose(distance, expected, rtol=1e-4)
    assert speed.tolist() == [0.6, 1.2]
    with pytest.raises(UnfitData, match="f.yaml:2: .* 2 values of shape"):
        drawn(rollsweep, path, f"{LINE}, data: {other}")


def test_the_results_file_alone_redraws_its_data(rollsweep, path):
    rollsweep.write("m.csv", TABLE)
    rollsweep.write("o.h5", path.read_bytes())
    stored = rollsweep.file(f"{SWEEP}figures: [{{{LINE}, data: [m.csv, o.h5]}}]")
    rollsweep("plot", stored, "-o", "before", "--format", "svg")
    for name in ("m.csv", "o.h5"):
        (rollsweep.folder / name).unlink()
    rollsweep("verify", stored)
    rollsweep("plot", stored, "-o", "after", "--format", "svg")
    before, after = (rollsweep.folder / name / "a.svg" for name in ("before", "after"))
    assert before.read_bytes() == after.read_bytes()


def test_new_data_costs_no_world_and_replaces_the_stored_copy(rollsweep):
    rollsweep.write("m.csv", TABLE)
    stored = rollsweep.file(f"{SWEEP}figures: [{{{LINE}, data: m.csv}}]")
    rollsweep.write("m.csv", TABLE.replace(",20,", ",25,"))
    points = described(rollsweep, stored, f"{LINE}, data: m.csv")["data"][0]["points"]
    assert points["y"][0] == 0.25
    done = rollsweep("run", stored.with_suffix(".yaml"), "--reuse", stored, "-o", "new.h5")
    assert re.search(r"\b18 of 18\b", done.stdout + done.stderr)


@pytest.mark.parametrize(
    "keys, table, start, cause",
    [
        ("data: m.csv", "speed,range\n1,2\n", "m.csv:1: ", "no column is named 'stop_distance'"),
        ("data: m.csv", "speed,stop_distance\n1,2\n2,3 kg\n", "m.csv:3: ", "kg"),
        ("data: m.csv", "speed,stop_distance,sd\n1,2,-1\n", "m.csv:2: ", "negative"),
        ("data: absent.csv", "", "f.yaml:2: ", "absent.csv"),
        ("size: [85, 60]", "", "f.yaml:2: ", "give its unit"),
        ("xlim: [2, 1]", "", "f.yaml:2: ", "must rise"),
        ("ylim: [0, 2 s]", "", "f.yaml:2: ", "ylim"),
        ("yscale: log, ylim: [0, 1]", "", "f.yaml:2: ", "above zero"),
    ],
)
def test_refusals(rollsweep, path, keys, table, start, cause):
    rollsweep.write("m.csv", table)
    rollsweep.write("f.yaml", f"figures:\n  - {{{LINE}, {keys}}}\n")
    message = rollsweep.refusal("plot", path, "--config", "f.yaml")
    assert message.startswith(start) and cause in message


def test_labels_and_limits(rollsweep, path):
    keys = "xlabel: v, ylabel: $d$, xlim: [auto, 7.2 km/h], ylim: [0, 50 cm]"
    axes = drawn(rollsweep, path, f"{LINE}, {keys}").axes[0]
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("v", r"\$d\$")
    assert axes.get_ylim() == (0, 0.5) and axes.get_xlim()[1] == pytest.approx(2)


def test_size_resolution_fonts_and_letters_without_one(rollsweep, path):
    rollsweep.write("f.yaml", f"figures: [{{{LINE}, size: [3.5 in, 2.5 in], title: 転がり}}]")
    done = rollsweep("plot", path, "--config", "f.yaml", "-o", ".", "--format", "png,pdf")
    assert done.stderr.count("the font has no letters for '転がり'") == 1
    with Image.open(rollsweep.folder / "a.png") as picture:
        assert picture.size == (1050, 750)
        assert picture.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    pdf = (rollsweep.folder / "a.pdf").read_bytes()
    assert b"/FontFile2" in pdf and b"/Type3" not in pdf


def test_curves_that_coincide_differ_in_mark_size_and_dashes(rollsweep, path):
    keys = "name: a, x: speed, y: stop_distance, color: model, at: {crr: 0.1}"
    lines = drawn(rollsweep, path, keys).axes[0].lines
    curves = [line for line in lines if line.get_label() in ("clamped", "constant", "aligned")]
    assert len({line.get_marker() for line in curves}) == 3
    assert len({line.get_markersize() for line in curves}) == 3
    assert len({str(line._unscaled_dash_pattern) for line in curves}) == 3


@pytest.mark.parametrize(
    "scene, parameters, x, y",
    [
        ("incline", "incline: [1, 3, 5], coefficient: [1 mm, 4 mm]", "incline", "coefficient"),
        ("incline", "radius: [0.05, 0.2], incline: [1, 3], coefficient: 4 mm", "radius", "incline"),
        ("incline", "radius: [0.05, 0.2], coefficient: [1 mm, 4 mm]", "radius", "coefficient"),
        ("cart", "crr: [0.01, 0.05], incline: [1, 3]", "crr", "incline"),
    ],
)
def test_the_holding_limit_is_on_every_map_that_has_one(rollsweep, scene, parameters, x, y):
    fixed = {"radius": 0.1, "incline": 2}
    given = "".join(f", {name}: {value}" for name, value in fixed.items() if name not in (x, y))
    path = rollsweep.file(f"scene: {scene}\nparameters: {{duration: 0.1, {parameters}{given}}}")
    axes = drawn(rollsweep, path, f"name: a, kind: heatmap, x: {x}, y: {y}, color: status").axes[0]
    on_line = {"coefficient": 0.004, **fixed, **dict(zip((x, y), axes.lines[0].get_data()))}
    crr = on_line.get("crr", on_line["coefficient"] / on_line["radius"])
    np.testing.assert_allclose(np.abs(np.tan(np.radians(on_line["incline"]))), crr, atol=1e-4)


def test_the_report_leaves_out_statistics_with_nothing_to_say(rollsweep):
    never_stops = (
        "parameters: {model: none, speed: [1, 2], timestep: [4 ms, 2 ms, 1 ms], duration: 1}"
    )
    rollsweep("report", rollsweep.file(never_stops + "\nfigures: []"), "-o", "page.html")
    page = (rollsweep.folder / "page.html").read_text()
    assert "What was run" in page and "Statistics" not in page and ">nan<" not in page
