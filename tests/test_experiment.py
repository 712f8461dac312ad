"""Experiment files: what they mean, and how they are refused."""

import json
from decimal import Decimal

import pytest
import xarray as xr
from conftest import ROOT
from oversized import PAST_LIMITS

CLEAN = """title: Café 3°
parameters:
  radius: [10 mm, 0.5]
  incline: 1°
  duration: 0.1 s
"""


@pytest.mark.parametrize(
    "line, cause",
    [
        ("raduis: 1", "did you mean 'radius'?"),
        ("speed: 2", "repeated key 'speed': it is also on line 2"),
        ("radius: 5 ms", "wrong unit"),
        ("radius: 5 furlongs", "unknown unit"),
        ("radius: -1", "must be positive"),
        ("radius: [1, 0]", "must be positive"),
        ("coefficient: -1 mm", "must not be negative"),
        ("radius: .nan", "not a finite number"),
        ("radius: NaN", "not a finite number"),
        ("radius:", "has no value"),
        ("radius: []", "the list is empty"),
        ("radius: 0,5", "decimals with a point"),
        ("radius: {from: 0,5, to: 1, count: 2}", "decimals with a point"),
        ("radius: [0.001, 1 mm]", "repeated value 0.001 m"),
        ("radius: {from: 1, to: 2, step: 0}", "never ends"),
        ("radius: {from: 1, to: 2, step: -1}", "never ends"),
        ("radius: {from: 1, to: 2}", "either 'count' or 'step'"),
        ("radius: {from: 1, to: 2, count: 2.5}", "whole number"),
        ("radius: {from: 1, to: 1, count: 3}", "repeated value"),
        ("incline: {from: 0, to: 2, count: 3, spacing: log}", "above zero"),
        ("incline: 90", "at most 89"),
        ("model: clamp", "did you mean 'clamped'?"),
        ("model: {from: a, to: b}", "not a range"),
        ("\tradius: 1", "tab"),
        ("radius: [[1]]", "expected one value"),
        ("radius: *nothing", "no finished anchor"),
    ],
)
def test_bad_input_is_refused_with_file_line_and_cause(rollsweep, line, cause):
    rollsweep.write("bad.yaml", f"parameters:\n  speed: 1\n  {line}\n")
    message = rollsweep.refusal("run", "bad.yaml")
    assert message.startswith("bad.yaml:3: ") and cause in message
    assert not (rollsweep.folder / "results").exists()


@pytest.mark.parametrize(
    "text, start",
    [
        ("", "bad.yaml:1: the experiment is empty"),
        ("radius: 1", "bad.yaml:1: 'radius' belongs under 'parameters:'"),
        ("parameters:\n  crr: 0.1\n  coefficient: 1", "bad.yaml:3: give crr or coefficient"),
        ("parameters:\n  mass: 1\n  density: 1", "bad.yaml:3: give mass or density"),
        ("scene: drop\n---\nscene: ramp", "bad.yaml:3: a second document"),
        ("```yaml\nscene: drop\n```", "bad.yaml:1: a backtick"),
        ("title: a\nscene:\u00a0drop\nrecord: 1", "bad.yaml:2: a no-break space"),
        ("scene: custom", "bad.yaml:1: scene custom needs"),
        ("title: a\nstart: [0, 0, 1]", "bad.yaml:2: 'start' is for scene custom"),
        ("title: a\nscene: 3°".encode("cp1252"), "bad.yaml:2: invalid leading UTF-8 octet"),
    ],
)
def test_a_bad_structure_is_refused(rollsweep, text, start):
    rollsweep.write("bad.yaml", text)
    assert rollsweep.refusal("check", "bad.yaml").startswith(start)


@pytest.mark.parametrize(
    "variant",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("radius", "Radius").replace("parameters", "PARAMETERS").replace("mm", "MM"),
        "# A note\n\n---\n" + CLEAN.replace("\n", "  \n\n") + "...\n",
        CLEAN.replace("[10 mm, 0.5]", "\n    - '1e-2'\n    - 50cm"),
        CLEAN.replace("  incline: 1°", "  <<: {incline: 1 deg, duration: 9}"),
    ],
)
def test_a_file_as_people_save_it_means_the_same(rollsweep, variant):
    clean, other = (xr.load_dataset(rollsweep.file(text)) for text in (CLEAN, variant))
    assert other.equals(clean)
    assert json.loads(other.resolved) == json.loads(clean.resolved)


def test_axis_values_are_the_decimals_that_a_user_would_type(rollsweep):
    data = rollsweep.sweep(
        incline="{from: -10, to: 10, step: 0.1}",
        radius="{from: 0.3, to: 0.1, count: 3}",
        mass="{from: 1 mg, to: 10 t, count: 11, spacing: log}",
        duration="5 ms",
    )
    assert data.deceleration.dims == ("incline", "radius", "mass")
    assert data.incline.values.tolist() == [float(Decimal(i) / 10) for i in range(-100, 101)]
    assert data.radius.values.tolist() == [0.3, 0.2, 0.1]
    assert data.mass.values.tolist() == [float(f"1e{power}") for power in range(-6, 5)]


def test_overrides_replace_and_add_and_can_be_run_again(rollsweep):
    overrides = ["radius=[1 cm, 2 cm]", "crr=0.01", "record.every=50 ms", "title=a: b # c"]
    text = "parameters: {radius: 1, coefficient: 1 mm, speed: [1, 2], duration: 0.1}"
    path = rollsweep.file(text, *[word for item in overrides for word in ("--set", item)])
    data = xr.load_dataset(path)
    assert data.config == text and data.overrides == "\n".join(overrides)
    assert data.deceleration.dims == ("radius", "speed")
    assert data.coefficient.values.tolist() == [0.0001, 0.0002]

    again = xr.load_dataset(rollsweep.file(rollsweep("show", path, "--experiment").stdout))
    assert again.equals(data) and again.resolved == data.resolved and again.title == "a: b # c"


TWO_BALLS = """scene: custom
parameters: {radius: 2 cm, crr: 0.1, duration: 5 s, timestep: 2 ms}
obstacles: [{kind: plane, name: cloth, coefficient: 1 mm}]
bodies:
  - {name: red, position: [0, 0, 2 cm], velocity: &launch [1, 0, 0], angular_velocity: [0, 50, 0]}
  - {name: blue, position: [0, 1 m, 2 cm], velocity: *launch, angular_velocity: [0, 50, 0]}
"""


def test_an_override_reaches_into_lists_and_leaves_an_alias_alone(rollsweep):
    overrides = [
        "obstacles.Cloth.crr=0.2",
        "bodies.2.velocity.1=2 m/s",
        "bodies.blue.angular_velocity=[0, 100, 0]",
    ]
    path = rollsweep.file(TWO_BALLS, *[word for item in overrides for word in ("--set", item)])
    data = xr.load_dataset(path)
    distances = [float(data.red_x), float(data.blue_x)]
    assert distances == pytest.approx([0.7 * v**2 / (9.81 * 0.2) for v in (1, 2)], rel=0.01)
    assert xr.load_dataset(rollsweep.file(rollsweep("show", path, "--experiment").stdout)).equals(
        data
    )


@pytest.mark.parametrize(
    "key, cause",
    [
        ("bodies.3.mass", "'bodies' has no item '3'; give a name, or a number from 1 to 2"),
        ("bodies.0.mass", "no item '0'"),
        ("bodies.green.mass", "no item 'green'"),
        ("bodies.red.name.first", "'name' has no keys to set"),
        ("bodies.red.mas", "did you mean 'mass'?"),
        ("body.red.mass", "unknown section 'body'"),
        ("record" + ".a" * 20, "nested too deeply"),
    ],
)
def test_an_override_that_leads_nowhere_is_named(rollsweep, key, cause):
    rollsweep.write("a.yaml", TWO_BALLS)
    message = rollsweep.refusal("check", "a.yaml", "--set", f"{key}=1")
    assert message.startswith(f"--set {key}=1: ") and cause in message


def test_a_bad_override_is_named(rollsweep):
    rollsweep.write("a.yaml", CLEAN)
    assert rollsweep.refusal("run", "a.yaml", "--set", "mass=2 s").startswith("--set mass=2 s: ")
    assert "KEY=VALUE" in rollsweep.refusal("run", "a.yaml", "--set", "mass")
    assert "UTF-8" in rollsweep.refusal("run", "a.yaml", "--set", "title=\udcff")


@pytest.mark.parametrize(
    "figure, cause",
    [
        ("x: radius, y: deceleration, at: {mass: 3}", "it is 1, 2 kg"),
        ("x: radius, y: deceleration", "needs one value of mass"),
        ("x: radius, y: decelaration", "did you mean 'deceleration'?"),
        ("x: speed, y: deceleration", "speed is not an axis"),
        ("x: mass, y: creep, color: mass", "already shows mass"),
        ("kind: trajectory", "needs a sweep with 'record"),
    ],
)
def test_figures_are_checked_before_any_world_runs(rollsweep, figure, cause):
    text = f"parameters: {{radius: [1, 2], mass: [1, 2]}}\nfigures:\n  - {{name: a, {figure}}}"
    rollsweep.write("a.yaml", text)
    message = rollsweep.refusal("run", "a.yaml")
    assert message.startswith("a.yaml:3: ") and cause in message


def test_an_override_that_breaks_a_figure_costs_only_that_figure(rollsweep):
    figures = (
        "figures: [{name: a, x: radius, y: creep, at: {mass: 1}}, {name: b, x: radius, y: creep}]"
    )
    rollsweep.write("a.yaml", CLEAN + figures)
    assert "this figure is left out" in rollsweep("run", "a.yaml", "--set", "mass=2").stderr
    resolved = json.loads(xr.load_dataset(rollsweep.folder / "results/a.h5").resolved)
    assert [figure["name"] for figure in resolved["figures"]] == ["b"]


@pytest.mark.parametrize("cause", PAST_LIMITS)
def test_limits(rollsweep, cause):
    rollsweep.write("a.yaml", PAST_LIMITS[cause])
    message = rollsweep.refusal("run", "a.yaml")
    assert message.startswith("a.yaml:") and cause in message


def test_output_beyond_the_free_disk_is_refused(rollsweep):
    axis = "{from: 1, to: 2, count: 10000}"
    text = f"parameters: {{model: none, radius: {axis}, mass: {axis}}}\nrecord: {{every: 1 us}}"
    rollsweep.write("a.yaml", text)
    assert "too large for the disk" in rollsweep.refusal("run", "a.yaml", "-o", "a.h5")
    assert [path.name for path in rollsweep.folder.iterdir()] == ["a.yaml"]


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("experiments/*.yaml")), ids=lambda path: path.stem
)
def test_every_shipped_experiment_is_valid_and_has_figures(rollsweep, path):
    done = rollsweep("check", path)
    assert "figures" in done.stdout and "estimated" in done.stdout and not done.stderr


@pytest.mark.parametrize(
    "text, meaning",
    [
        ("parameters: {coefficient: {from: 1 mm, to: 5 mm, step: 1}}", "'1 mm' is read as 1 m"),
        ("parameters: {radius: {from: 1, to: 5 cm, count: 3}}", "in metres"),
        ("parameters: {radius: [1, 2, 3 cm]}", "in metres"),
        ("parameters: {incline: [0.1, 0.2 rad]}", "in degrees"),
        ("parameters: {crr: [1, 2 %]}", "not a percentage"),
        ("variables: {m: [5, 10 g]}\nparameters: {mass: m}", "is read as 5 kg"),
        (
            "sample: {count: 4}\nparameters: {radius: {distribution: normal, mean: 5 cm, sd: 1}}",
            "in metres",
        ),
        ("scene: custom\nobstacles: [{kind: plane}]\nstart: [10, 20 cm]", "is read as 10 m"),
        ("parameters: {radius: [1, 2 m]}", None),
        ("parameters: {coefficient: {from: 0, to: 5 mm, count: 3}}", None),
    ],
)
def test_a_bare_number_beside_another_unit_gets_a_note(rollsweep, text, meaning):
    rollsweep.write("a.yaml", text)
    notes = [line for line in rollsweep("check", "a.yaml").stderr.splitlines() if "bare" in line]
    assert [meaning in note and "a.yaml:" in note for note in notes] == [True] * bool(meaning)


def test_an_override_gets_the_note_on_bare_numbers_too(rollsweep):
    rollsweep.write("a.yaml", "parameters: {duration: 0.1}")
    notes = rollsweep("run", "a.yaml", "--set", "radius=[1, 3 cm]").stderr
    assert "--set radius=[1, 3 cm]: radius: a bare number is in metres" in notes


@pytest.mark.parametrize("step, last", [(0.3, 1.9), (0.1, 2)])
def test_a_range_says_if_its_step_misses_the_end(rollsweep, step, last):
    path = rollsweep.file(f"parameters: {{crr: 0.5, speed: {{from: 1, to: 2, step: {step}}}}}")
    shown = json.loads(rollsweep("show", path, "--json").stdout)
    assert shown["experiment"]["parameters"]["speed"][-1] == last
    assert ["ends at 1.9 m/s" in each["message"] for each in shown["findings"]] == [True] * (
        last < 2
    )
