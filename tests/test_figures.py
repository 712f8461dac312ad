import os
import re

import numpy as np
import pytest
from conftest import Shell
from rollsweep_figures.figures import draw
from rollsweep_figures.results import Results
from rollsweep_figures.spec import FigureSpec

TITLE = r"<script>alert(1)</script> costs $5 or $\frac{6} \$"
TEXT = f"""title: '{TITLE}'
parameters:
  crr: [0.04, 0.02, 0.08]
  incline: [0, 2, 6]
  model: [clamped, viscous]
  duration: 4
record: {{every: 0.1}}
figures:
  - {{name: line, x: crr, y: deceleration, color: model, panel: incline}}
  - {{name: map, kind: heatmap, x: crr, y: incline, color: status, at: {{model: clamped}}}}
  - {{name: path, kind: trajectory, color: crr, at: {{incline: 0, model: clamped}}}}
  - {{name: empty, x: model, y: target_speed, yscale: log, at: {{crr: 0.02, incline: 0}}}}
  - {{name: names, kind: heatmap, x: model, y: crr, color: creep, colorscale: log, panel: incline}}
"""
NAMES = ["line", "map", "path", "empty", "names"]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return Shell(tmp_path_factory.mktemp("figures")).file(TEXT)


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_every_kind_in_every_format_and_the_same_each_time(rollsweep, path):
    done = rollsweep("plot", path, "-o", "first")
    assert done.stderr == ""
    first = files(rollsweep.folder / "first")
    for name in NAMES:
        assert first[f"{name}.png"].startswith(b"\x89PNG")
        assert first[f"{name}.pdf"].startswith(b"%PDF")
        assert b"<svg" in first[f"{name}.svg"] and b"<script" not in first[f"{name}.svg"]

    rollsweep.write("matplotlibrc", "lines.linewidth: 9\nfont.size: 20")
    rollsweep("plot", path, "-o", "second", env={**os.environ, "PYTHONHASHSEED": "7"})
    assert files(rollsweep.folder / "second") == first
    rollsweep("plot", path, "-o", "third", "--format", "svg")
    assert files(rollsweep.folder / "third").items() < first.items()


def test_a_title_stays_text(rollsweep, path):
    rollsweep("plot", path, "-o", ".", "--format", "svg")
    svg = (rollsweep.folder / "path.svg").read_text()
    title = svg[svg.index("alert(1)") :]
    glyphs = re.findall(r'xlink:href="#DejaVuSans-([0-9a-f]+)"', title)[: len(TITLE)]
    assert "".join(chr(int(code, 16)) for code in glyphs) == TITLE


def test_a_line_shows_the_results_with_theory_and_units(path):
    spec = FigureSpec("a", "line", {"model": "clamped", "incline": 0.0}, "crr", "deceleration")
    with Results(path) as results:
        axes = draw(results, spec).axes[0]
    assert axes.get_ylabel() == "deceleration (m/s²)" and len(axes.lines) == 2
    for line in axes.lines:
        assert line.get_xdata().tolist() == [0.02, 0.04, 0.08]
        np.testing.assert_allclose(line.get_ydata(), 9.81 * line.get_xdata() / 1.4)


def test_a_heatmap_has_x_across_and_the_holding_limit(path):
    spec = FigureSpec("a", "heatmap", {"model": "clamped"}, "crr", "incline", color="deceleration")
    with Results(path) as results:
        cells = draw(results, spec).axes[0].collections[0].get_array()
        status = draw(results, FigureSpec(**{**vars(spec), "color": "status"})).axes[0]
    np.testing.assert_allclose(cells.ravel()[:3], 9.81 * np.array([0.02, 0.04, 0.08]) / 1.4)
    crr, incline = status.lines[0].get_data()
    np.testing.assert_allclose(np.abs(np.tan(np.radians(incline))), crr)
    assert status.get_ylim() == (-1, 8)


def test_figures_from_another_config(rollsweep, path):
    rollsweep.write(
        "b.yaml", "figures: [{name: b, x: crr, y: creep, color: model, at: {incline: 2}}]"
    )
    rollsweep("plot", path, "--config", "b.yaml", "-o", "out", "--format", "png")
    assert os.listdir(rollsweep.folder / "out") == ["b.png"]
    rollsweep.write(
        "b.yaml", "figures: [{name: b, x: crr, y: creep, color: model, at: {incline: 3}}]"
    )
    message = rollsweep.refusal("plot", path, "--config", "b.yaml")
    assert message.startswith("b.yaml:1: ") and "0, 2, 6 deg" in message


def test_a_figure_cannot_leave_its_folder(rollsweep, path):
    rollsweep.write("b.yaml", "figures: [{name: ../b}]")
    assert "file name" in rollsweep.refusal("plot", path, "--config", "b.yaml")


def test_without_python_sweeps_run_and_plot_says_why_not(rollsweep, path):
    bare = {**os.environ, "ROLLSWEEP_PYTHON": "absent", "PATH": ""}
    rollsweep("run", rollsweep.write("a.yaml", "title: a"), env=bare)
    assert "python3-xarray" in rollsweep.refusal("plot", path, code=1, env=bare)
