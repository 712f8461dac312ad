"""`import rollsweep`. The fixture of that name is the command line, so the package is `package`."""

import signal
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from conftest import BUILD, ROOT
import rollsweep as package

pytestmark = pytest.mark.unsanitized


@pytest.fixture(autouse=True)
def surroundings(monkeypatch, tmp_path):
    monkeypatch.setenv("ROLLSWEEP_PROGRAM", str(BUILD / "rollsweep"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "analysis"))
    monkeypatch.chdir(tmp_path)


def test_it_gives_the_numbers_of_the_command_line(rollsweep):
    crr = np.random.default_rng(1).uniform(0.02, 0.2, 3)
    axes = {"crr": crr, "speed": range(1, 3), "shape": ("sphere", "hoop")}
    results = package.run(parameters={**axes, "radius": "2 cm", "mass": np.float32(2)})
    same = rollsweep.sweep(
        crr=crr.tolist(), speed=[1, 2], shape=["sphere", "hoop"], radius="2 cm", mass=2
    )
    xr.testing.assert_equal(results, same)
    assert (results.crr.values == crr).all()


def test_keywords_override_a_file(rollsweep):
    rollsweep.write("-a.yaml", "parameters: {coefficient: 0.1, speed: [1, 2]}")
    results = package.run("-a.yaml", parameters={"crr": [0.1]}, record={"every": 0.5}, title="a: b")
    assert results.attrs["title"] == "a: b" and dict(results.sizes) == {"crr": 1, "speed": 2}
    assert package.open(results, "trajectory").time[1] == 0.5
    with pytest.raises(package.ExperimentError, match="no group grains"):
        package.open(results, "grains")


def test_text_stays_text():
    title = "a: [b] # 'c' \"d\" $e$ \\f \u2028 \U0001f3b1"
    assert package.run(title=title, parameters={"crr": 0.2}).attrs["title"] == title


def test_results_are_saved_verified_and_grown(rollsweep):
    results = package.run(parameters={"crr": [0.1, 0.2]})
    package.save(results, "a.h5")
    assert rollsweep("verify", "a.h5").stdout.startswith("bit-identical") and package.verify(
        results
    )
    wider = package.run(parameters={"crr": [0.1, 0.2, 0.3]}, reuse=results)
    xr.testing.assert_equal(wider.isel(crr=[0, 1]), package.open("a.h5"))
    with pytest.raises(package.ExperimentError, match="already exists"):
        package.save(wider, "a.h5")


def test_not_even_force_saves_over_what_the_results_were_made_from(rollsweep):
    table = rollsweep.write("far.csv", "crr,distance (m)\n0.1,1\n")
    text = "parameters: {crr: [0.1, 0.2]}\nfigures: [{name: a, x: crr, y: distance, data: far.csv}]"
    experiment = rollsweep.write("e.yaml", text)
    results = package.run(experiment, parameters={"duration": 0.01, "speed": 0.001})
    for path in (table, experiment):
        before = path.read_bytes()
        with pytest.raises(package.ExperimentError, match="would replace an input"):
            package.save(results, path, force=True)
        assert path.read_bytes() == before
    mine = rollsweep.write("mine.h5", "mine")
    assert package.open(package.save(results, mine, force=True)).equals(results)


def test_an_output_is_replaced_only_by_force():
    first = package.run(parameters={"crr": 0.1}, output="a.h5")
    assert package.run(parameters={"crr": 0.1}, output="a.h5").equals(first)
    with pytest.raises(package.ExperimentError, match="force=True"):
        package.run(parameters={"crr": 0.2}, output="a.h5")
    assert package.run(parameters={"crr": 0.2}, output="a.h5", force=True).crr == 0.2
    with pytest.raises(package.ExperimentError, match="has changed"):
        package.plot(first)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: package.run(parameters={"raduis": 1}), "^unknown .*did you mean 'radius'"),
        (lambda: package.run(parameters={"crr": [0.1, np.nan]}), "not a finite number"),
        (lambda: package.run(crr=0.1), "belongs under 'parameters"),
        (lambda: package.run("none.yaml"), "^none.yaml: cannot read"),
        (lambda: package.open(ROOT / "README.md"), "not a results file"),
        (lambda: package.calibrate("none.csv", radius=1), "^none.csv: cannot read"),
        (lambda: package.calibrate("a.csv", radius=[1, 2]), "radius takes one value"),
        (lambda: package.calibrate(pd.DataFrame({"t": [1]}), radius=1), "to_csv"),
        (lambda: package.run(reuse=True), "give the Dataset"),
        (lambda: package.plot(package.run().stop_distance), "give the Dataset"),
        (lambda: package.run(parameters={"duration": np.timedelta64(5, "ns")}), "seconds"),
        (lambda: package.run(parameters={"mass": np.ma.masked_equal([1, 2], 2)}), "mass"),
    ],
)
def test_a_refusal_is_an_exception_with_the_programs_message(call, message):
    with pytest.raises(package.ExperimentError, match=message):
        call()


def kinds_warned_of(function, *arguments, **keywords):
    with pytest.warns(package.RollsweepNote) as caught:
        function(*arguments, **keywords)
    return [each.message.kind for each in caught if each.category is package.RollsweepFinding]


def test_findings_are_warnings():
    assert "unusual_resistance" in kinds_warned_of(package.run, parameters={"coefficient": 2})
    assert "diverged" in kinds_warned_of(
        package.run, scene="groove", parameters={"cfm": 1e-25, "mass": 1}
    )
    assert kinds_warned_of(package.run, parameters={"crr": [0.001, 0.1]}) == ["slowing"]
    Path("stops.csv").write_text("speed (m/s),stop_distance (m)\n1,0.9\n2,3.6\n")
    bounded = {"fit": {"for": {"crr": [0.085, 0.3]}}}
    assert "on_bound" in kinds_warned_of(package.fit, bounded, "stops.csv")


def test_an_answer_that_is_not_unique_is_a_warning():
    solve = {"for": {"heading": [-80, 80]}, "until": {"final_x": 0.2}}
    kinds = kinds_warned_of(package.run, parameters={"crr": 0.2}, solve=solve)
    assert kinds == ["solve_separate_answers"]


def test_a_changed_dataset_is_not_taken_for_its_file():
    results = package.run({"parameters": {"crr": [0.1, 0.2]}}, parameters={"speed": 2})
    assert results.speed == 2 and results.crr.size == 2
    figure = {"name": "a", "x": "crr", "y": "stop_distance"}
    part = results.isel(crr=[0])
    for use in (
        lambda: package.save(part, "a.h5"),
        lambda: package.plot(part, figure),
        lambda: package.plot(results, {**figure, "data": part}),
    ):
        with pytest.warns(package.RollsweepNote, match="without your changes"):
            use()
    results["stop_distance"] *= 100
    with pytest.raises(package.ExperimentError, match="no longer"):
        package.verify(results)


def test_a_tilde_is_the_home_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    Path("home").mkdir()
    package.save(package.run(parameters={"crr": 0.1}, output="~/a.h5"), "~/kept/b.h5")
    assert package.open("~/kept/b.h5").equals(package.open("home/a.h5"))
    assert not Path("~").exists()


def test_every_column_of_a_list_counts(rollsweep):
    along = [(t / 10, t / 10 - 0.05 * (t / 10) ** 2) for t in range(60)]
    rows = "".join(f"{t},{0.6 * s},{0.8 * s}\n" for t, s in along)
    Path("roll.csv").write_text("t (s),x (m),y (m)\n" + rows)
    for columns in (["x", "y"], np.array([2, 3])):
        found = package.calibrate("roll.csv", radius=np.float64(0.03), position=columns)
        assert found["crr"] == pytest.approx(0.14 / 9.81)
    twice = ["--position", "x", "--position", "y"]
    said = rollsweep("calibrate", "roll.csv", "--radius", "3cm", "--json", *twice).stderr
    assert "--position is given more than once" in said


def test_reuse_in_place_says_why_it_keeps_the_file():
    package.run(parameters={"crr": [0.1, 0.2]}, output="a.h5")
    with pytest.raises(package.ExperimentError, match="would drop; choose another output$"):
        package.run(parameters={"crr": [0.1, 0.3]}, output="a.h5", reuse="a.h5")


def test_a_named_file_is_found_from_the_current_folder():
    Path("flat.csv").write_text("0,0,0,0\n" * 4)
    ground = [{"kind": "heightmap", "file": Path("flat.csv"), "size": [4, 4]}]
    ball = {"radius": 0.05, "crr": 0.1, "speed": 1}
    results = package.run(scene="custom", obstacles=ground, start=[0, 0], parameters=ball)
    assert results.deceleration == pytest.approx(0.981 / 1.4)


def test_figures_show_the_results():
    results = package.run(parameters={"crr": [0.1, 0.2]})
    lines = package.plot(results)["distance"].axes[0].lines
    assert any(np.array_equal(line.get_ydata(), results.stop_distance) for line in lines)
    wanted = [{"name": "mine", "kind": "line", "x": "crr", "y": "stop_time"}]
    package.plot(results, wanted)["mine"].savefig("a.pdf")
    assert b"FontFile2" in Path("a.pdf").read_bytes()


def test_calibrate_and_fit_find_the_coefficient():
    rows = "".join(f"{t / 10},{100 * (t / 10 - 0.05 * (t / 10) ** 2)}\n" for t in range(60))
    Path("roll.csv").write_text("t,x\n" + rows)
    found = package.calibrate("roll.csv", radius="3 cm", length_unit="cm", from_=0.5)
    assert found["crr"] == pytest.approx(0.14 / 9.81)
    stops = "".join(f"{v},{1.4 * v * v / (2 * 0.981)}\n" for v in (1, 2, 3))
    Path("stops.csv").write_text("speed,stop_distance\n" + stops)
    fitted = package.fit({"fit": {"for": {"crr": [0.01, 0.3]}}}, ["stops.csv"])
    assert fitted["crr"] == pytest.approx(0.1, rel=1e-4)


def test_an_interrupt_keeps_the_work():
    script = """import rollsweep
rollsweep.run(parameters={'mass': range(1, 1500), 'timestep': 0.005}, threads=1, progress=True)"""
    child = subprocess.Popen(
        [sys.executable, "-c", script],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # a background job ignores it
    )
    seen = b""
    while b"left" not in seen:
        chunk = child.stderr.read1()
        assert chunk, seen
        seen += chunk
    child.send_signal(signal.SIGINT)
    assert b"KeyboardInterrupt" in child.communicate()[1]
    again = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert b"resuming: " in again.stderr and not list(Path("cache/rollsweep").iterdir())


def test_the_notebook_shows_progress_and_figures(monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    notebook = nbformat.read(ROOT / "experiments/notebook.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) >= 2
    assert any("100%" in output.get("text", "") for output in outputs)
    assert outputs[-1]["data"]["text/plain"] == "True"


class Quantity:
    """As Pint's is."""

    def __init__(self, magnitude, units):
        self.magnitude, self.units = magnitude, units


class Measured(np.ndarray):
    """As Astropy's quantity is."""

    unit = "g / cm3"


def test_numbers_keep_the_unit_that_they_carry():
    radius = pd.Series([20.0])
    radius.attrs["unit"] = "mm"
    parameters = {
        "speed": xr.DataArray([100.0, 200.0], attrs={"units": "cm/s"}),
        "gravity": [xr.DataArray(162, attrs={"units": "cm s-2"})],
        "crr": xr.DataArray([0.5], attrs={"units": "1"}),
        "incline": Quantity([0.001], "radian"),
        "density": np.array([2.5]).view(Measured),
        "radius": radius,
    }
    results = package.run(parameters=parameters, threads=1)
    assert results.speed.values.tolist() == [1, 2]
    given = [results[name].item() for name in ("gravity", "crr", "incline", "density", "radius")]
    assert given == pytest.approx([1.62, 0.5, np.degrees(0.001), 2500, 0.02], rel=1e-12)
    again = package.run(parameters={name: results[name] for name in parameters}, threads=1)
    xr.testing.assert_equal(again, results)
    with pytest.raises(package.ExperimentError, match="knots"):
        package.run(parameters={"speed": xr.DataArray([1.0], attrs={"units": "knots"})})

    track = ROOT / "data/rolls/carom-1.csv"
    found = package.calibrate(track, radius=xr.DataArray(30.75, attrs={"units": "mm"}))
    assert found == package.calibrate(track, radius=0.03075)
