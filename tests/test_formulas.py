"""Arithmetic wherever a number stands."""

import math

import numpy as np
import pytest
import xarray as xr


def data_of(rollsweep, text, *options):
    return xr.load_dataset(rollsweep.file(text, *options))


def refusal_of(rollsweep, text):
    return rollsweep.refusal("check", rollsweep.write("a.yaml", text).name)


@pytest.mark.parametrize(
    "key, formula, expected",
    [
        ("speed", "1 + 2 * 3", 7),
        ("speed", "(1 + 2) * 3", 9),
        ("speed", "10 - 3 - 2", 5),
        ("speed", "8 / 4 / 2", 1),
        ("speed", "2^3^2", 512),
        ("speed", "5 + -2^2", 1),
        ("speed", "2**-1", 0.5),
        ("speed", "sqrt(2 * gravity * 30 cm)", (2 * 9.81 * 0.3) ** 0.5),
        ("speed", "60 rpm * radius", 2 * math.pi * 0.02),
        ("speed", "36 km/h / 2", 5),
        ("speed", "2 m/s/2", 1),
        ("speed", "max(1 m/s, 3, 200 cm/s) − MIN(1, 2)", 2),
        ("speed", "if(slip, 1, 2) + if(density, 10, 20) + if(radius, 100, 200)", 122),
        ("coefficient", "3/8 in", 0.009525),
        ("coefficient", "(1 + 2) mm", 0.003),
        ("coefficient", "5 % * radius", 0.001),
        ("coefficient", "radius - 0.005", 0.015),
        ("coefficient", "0.3 m * tan(10)", 0.3 * math.tan(math.radians(10))),
        ("coefficient", "radius * 90 deg", 0.01 * math.pi),
        ("coefficient", "cbrt(8 mm^3)", 0.002),
        ("coefficient", "sqrt((4 mm)^2 + 9 mm^2)", 0.005),
        ("timestep", "1/240 s", 1 / 240),
        ("heading", "pi / 4", 45),
        ("heading", "pi rad / 2", 90),
        ("heading", "90 - atan(1)", 45),
        ("heading", "pi / 2 - 30 deg", 60),
        ("heading", "acos(sin(pi / 6))", 60),
        ("heading", "30 rpm * 0.5 s", 90),
        ("heading", "pi/4 rad", 45),
        ("heading", "45 * pi / 180", 45),
        ("heading", "-(50 % + 50 %) + 50 deg", 5),
        ("coefficient", "1.5*10^-3 m", 0.0015),
        ("timestep", "2 * pi / 6000 rpm + 360 deg / 6000 rpm", 0.02),
        ("spin", "2 m/s / radius", 100),
        ("spin", "180 deg / 1 s", math.pi),
        ("mass", "2500 kg/m^3 * 4/3 * pi * radius^3", 2500 * 4 / 3 * math.pi * 8e-6),
        ("friction", "exp(ln(2)) * abs(-3) + round(0.6)", 7),
    ],
)
def test_a_formula_has_its_usual_meaning(rollsweep, key, formula, expected):
    data = rollsweep.sweep(**{"radius": "2 cm", "duration": 0.02, key: formula})
    assert float(data[key]) == pytest.approx(expected, rel=1e-13)


@pytest.mark.parametrize(
    "key, formula, causes",
    [
        ("coefficient", "2 * radius + 1 s", ["a length", "a time"]),
        ("coefficient", "radius^2", ["an area", "a length"]),
        ("coefficient", "radius^3", ["m^3", "a length"]),
        ("coefficient", "radius / radius", ["a plain number", "a length"]),
        ("coefficient", "max(radius, mass)", ["a length", "a mass"]),
        ("coefficient", "radius^friction", ["power"]),
        ("coefficient", "2^radius", ["a length", "a plain number"]),
        ("friction", "sin(radius)", ["a length", "an angle"]),
        ("friction", "sin(friction)", ["a plain number", "an angle"]),
        ("friction", "sin(incline * pi / 180)", ["pi"]),
        ("heading", "0.1 * 180 / pi", ["convert themselves"]),
        ("heading", "pi / 8 + 1", ["convert themselves"]),
        ("speed", "2 * pi * radius * 60 rpm", ["convert themselves"]),
        ("duration", "1 / (60 rpm)", ["360 deg"]),
        ("heading", "3 * pi", ["540 deg"]),
        ("speed", "sqrt(2 * g * 1 m)", ["gravity"]),
        ("speed", "36 km / h", ["no spaces"]),
        ("heading", "2 * 5 %", ["a plain number", "an angle"]),
        ("speed", "2 * radious / 1 s", ["did you mean 'radius'"]),
        ("speed", "sqr(4)", ["did you mean 'sqrt'"]),
        ("speed", "sqrt(1, 5)", ["one value"]),
        ("speed", "max(1)", ["two values"]),
        ("speed", "(1 + 2", ["')'"]),
        ("speed", "1 +", ["at its end"]),
        ("speed", "1,5 * 2", ["comma"]),
        ("speed", "1 / 0", ["finite"]),
        ("speed", "sqrt(friction - 2) * 1 m/s", ["finite"]),
        ("speed", "max(1, sqrt(-1))", ["finite"]),
        ("speed", "1 - 2", ["negative"]),
        ("mass", "1 kg - radius * 4 kg / 1 m", ["-1 kg", "positive"]),
        ("friction", "density / 1 g/cm^3", ["density", "no value"]),
        ("speed", "2 * speed", ["circle"]),
        ("crr", "coefficient / radius", ["circle"]),
        ("speed", "gap / 1 s", ["gap", "does not have"]),
        ("speed", "1" + " + 1" * 300, ["limit is 1000"]),
        ("speed", "(" * 40 + "1" + ")" * 40, ["limit is 32"]),
    ],
)
def test_a_wrong_formula_is_refused_with_its_line(rollsweep, key, formula, causes):
    said = refusal_of(rollsweep, f"title: t\nparameters:\n  {key}: {formula}\n")
    assert said.startswith("a.yaml:3:") and all(cause in said for cause in causes), said


def test_formulas_follow_their_axes_through_variables(rollsweep):
    data = data_of(
        rollsweep,
        "variables: {fall: half + half, half: length_of_ramp * sin(slope) / 2,\n"
        "  slope: [10, 30], length_of_ramp: 2, bulk: radius^3}\n"
        "parameters: {speed: sqrt(2 * gravity * fall), radius: [1 cm, 2 cm], crr: 0.5,\n"
        "  mass: bulk * 1000 kg/m^3}",
    )
    fall = 2 * np.sin(np.radians(data.slope))
    assert data.speed.dims == ("slope",) and data.mass.dims == ("radius",)
    assert data.fall.values == pytest.approx(fall.values)
    units = [data[name].units for name in ("slope", "fall", "length_of_ramp")]
    assert units == ["degree", "m", "m"]
    assert data.mass.values == pytest.approx([1e-3, 8e-3])
    distance = data.stop_distance.isel(radius=0).values
    assert distance == pytest.approx(1.4 * fall.values / 0.5, rel=2e-3)


@pytest.mark.parametrize(
    "variables, key, formula, expected",
    [
        ("a: pi/6", "speed", "3 m/s * cos(2 * a)", 1.5),
        ("a: pi/6, b: 2 * a", "speed", "3 m/s * cos(b)", 1.5),
        ("a: 20, f: 10 %", "heading", "a * f", 2),
        ("a: 20, f: 10 %", "heading", "a * (1 + f)", 22),
        ("f: 10 %", "speed", "3 m/s * tan(f)", 0.3),
        ("f: 10 %", "speed", "3 m/s * f", 0.3),
        ("a: 100", "heading", "a %", 45),
        ("a: 3", "heading", "15 * a", 45),
        ("f: 10 %", "heading", "20 * f", None),
        ("a: 0.1", "heading", "a * 180 / pi", None),
    ],
)
def test_a_variable_is_never_taken_for_the_wrong_sort_of_angle(
    rollsweep, variables, key, formula, expected
):
    text = f"variables: {{{variables}}}\nparameters: {{{key}: {formula}, duration: 0.02}}"
    if expected is None:
        assert refusal_of(rollsweep, text).startswith("a.yaml:2:")
    else:
        assert float(data_of(rollsweep, text)[key]) == pytest.approx(expected)


def test_a_range_of_slopes_gets_a_note(rollsweep):
    rollsweep.write("a.yaml", "parameters: {incline: {from: 0 %, to: 4 %, step: 1 %}}")
    assert "List the slopes" in rollsweep("check", "a.yaml").stderr


def test_the_values_of_an_axis_can_be_formulas_of_fixed_ones(rollsweep):
    text = "parameters: {coefficient: [radius / 10, radius / 5], radius: %s,\n"
    text += "  speed: {from: 1/2, to: radius / 10 ms, count: 2}, duration: 0.02}"
    data = data_of(rollsweep, text % "2 cm")
    assert data.coefficient.values.tolist() == [0.002, 0.004]
    assert data.speed.values.tolist() == [0.5, 2]
    assert "same in every world" in refusal_of(rollsweep, text % "[1 cm, 2 cm]")


SCENE = """scene: custom
variables: {%s}
parameters: {radius: 1 cm, density: 900, duration: 0.02}
obstacles:
  - {kind: plane}
  - {%s}
bodies: [{name: a, position: [0, 0]}, {name: b, radius: 2 * radius, position: [5 * radius, 0]}]
"""


def test_a_body_sees_its_own_radius(rollsweep):
    data = data_of(rollsweep, SCENE % ("", "kind: plane"))
    assert (float(data.b_x), float(data.b_z)) == pytest.approx((0.1, 0.02))


def test_a_formula_is_checked_in_every_world(rollsweep):
    post = "kind: post, position: [1, 1], radius: 5 cm - wall"
    said = refusal_of(rollsweep, SCENE % ("wall: [1 cm, 6 cm, 2 cm]", post))
    assert said.startswith("a.yaml:6:") and "positive" in said and "wall=0.06 m" in said


def test_a_variable_keeps_one_dimension(rollsweep):
    post = "kind: post, position: [1, 1], radius: 2 * wall"
    said = refusal_of(rollsweep, SCENE % ("wall: 1 s", post))
    assert said.startswith("a.yaml:6:") and "a time" in said and "a length" in said
    post = "kind: post, position: [1, 1 m * tan(a2)], radius: a2"
    assert "two dimensions" in refusal_of(rollsweep, SCENE % ("a2: 0.1", post))


def test_variables_in_a_circle_are_refused(rollsweep):
    text = SCENE % ("u: 2 * w, w: u + 1 m", "kind: post, position: [1, 1], radius: u")
    assert "circle" in refusal_of(rollsweep, text)


def test_the_unit_of_points_is_for_the_bare_numbers_in_a_formula(rollsweep):
    floor = "kind: revolved, unit: mm, points: [[0, 40 + 2], [500, lift - 8]]"
    data = data_of(rollsweep, SCENE % ("lift: 5 cm", floor))
    assert float(data.b_z) == pytest.approx(0.042 + 0.02)


def test_an_obstacle_can_be_there_in_some_worlds_only(rollsweep):
    shelf = "kind: plane, position: [0, 0, 1], %s: shelf"
    for key, heights in (("only_if", [0.01, 1.01]), ("unless", [1.01, 0.01])):
        data = data_of(rollsweep, SCENE % ("shelf: [0, 1]", shelf % key))
        assert data.a_z.values == pytest.approx(heights)


def test_solve_finds_a_variable_inside_a_formula(rollsweep):
    data = data_of(
        rollsweep,
        "variables: {fall: 1 m}\n"
        "parameters: {speed: sqrt(2 * gravity * fall), crr: 0.1}\n"
        "solve: {for: {fall: [radius / 10, 4 * radius]}, until: {stop_distance: 14 * radius}}",
    )
    assert float(data.fall) == pytest.approx(0.5, rel=1e-3)
    assert float(data.speed) == pytest.approx(9.81**0.5, rel=1e-3)


def test_a_duration_that_peaks_between_the_ends_of_an_axis_is_recorded_whole(rollsweep):
    path = rollsweep.file(
        "parameters: {heading: [10, 90, 170], duration: 1 s * sin(heading)}\nrecord: {every: 0.1}"
    )
    assert float(xr.load_dataset(path, group="trajectory").time.max()) == pytest.approx(1)


def test_a_file_with_formulas_verifies_and_comes_back_as_written(rollsweep):
    text = SCENE % ("wall: [1 cm, 2 cm]", "kind: post, position: [1, 1], radius: 5 cm - wall")
    path = rollsweep.file(text)
    rollsweep("verify", path)
    assert xr.load_dataset(path).attrs["config"] == text
