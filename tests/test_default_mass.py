"""A mass may be left at its default only where it cancels."""

import h5py
import pytest
import xarray as xr

AIR = "radius: 20 mm, crr: 0.05, drag_coefficient: 0.47"
BED = "grains: [{count: 20, fill: {radius: 3 cm, height: 5 cm}%s}]\n"
BIN = "regions: [{name: bin, size: [1, 1, 2], position: [1, 0, 0]}]\n"


def plain(parameters, scene="incline", extra=""):
    """Its parameters are on line 2, and the extra from line 3."""
    return f"scene: {scene}\nparameters: {{{parameters}}}\n{extra}"


def custom(*bodies, parameters="speed: 1", extra=""):
    """Its bodies are on the lines from 5 on."""
    lines = "".join(f"  - {{position: [{3 * i + 3}, 0], {own}}}\n" for i, own in enumerate(bodies))
    return plain(parameters, "custom", f"obstacles: [{{kind: plane}}]\nbodies:\n{lines}{extra}")


def solving(unknown, target):
    return f"solve: {{for: {{{unknown}}}, until: {{{target}}}}}\n"


REFUSED = [
    (plain(AIR), 2, "air drag does depends on the mass of the body"),
    (plain("drag_coefficient: [0, 0.47]"), 2, "air drag"),
    (plain("drag_coefficient: cd", extra="variables: {cd: [0, 1]}"), 2, "air drag"),
    (plain("drag_coefficient: 1, air_density: [0, 1]"), 2, "air drag"),
    (plain("", extra=solving("drag_coefficient: [0, 1]", "stop_distance: 1")), 3, "air drag"),
    (plain(AIR, "collision"), 2, "air drag"),
    (custom("mass: 1", "", parameters=AIR), 2, "air drag does depends on the mass of body 2"),
    (plain("cfm: 1e-5"), 2, "what a cfm does"),
    (plain("cfm: [0, 1e-5]", "drop"), 2, "what a cfm does"),
    (custom("", "mass: 2"), 5, "the mass of body 1"),
    (custom("density: 900", ""), 6, "the mass of body 2"),
    (custom("", "radius: 0.2"), 6, "different sizes or shapes"),
    (custom("", "shape: shell"), 6, "different sizes or shapes"),
    (custom("length: 1", "length: 2", parameters="shape: hoop"), 6, "different sizes"),
    (custom("", "radius: 0.5", parameters="radius: [0.5, 0.4]"), 6, "different sizes"),
    (plain("drag_coefficient: 1", "cart"), 2, "the cart's chassis"),
    (plain("drag_coefficient: 1, mass: 5", "cart"), 2, "the cart's wheels"),
    (plain("mass: 5", "cart"), 2, "the cart's wheels"),
    (plain("wheel_mass: [1, 2]", "cart"), 2, "the cart's chassis"),
    (plain("speed: 2 kg * 1 m/s / mass"), 2, "depends on a mass that is not given"),
    (plain("speed: 1 m/s * light", extra="variables: {light: 1 kg / mass}"), 2, "not given"),
    (plain("speed: [1, 2 kg * 1 m/s / mass]"), 2, "a formula names mass"),
    (custom("speed: 2 kg * 1 m/s / mass"), 5, "not given"),
    (custom("", extra=BIN + solving("speed: [1, 2]", "bin_mass: 1")), 7, "bin_mass depends"),
    (plain("speed: [1, 2]", extra="figures: [{name: a, x: speed, y: mass * speed}]"), 3, "mass"),
    (custom("", parameters="", extra=BED % ", density: 950"), 5, "the mass of the body"),
    (custom("mass: 1 g", "", parameters="", extra=BED % ""), 6, "the mass of body 2"),
    (custom("", parameters="drag_coefficient: 1", extra=BED % ""), 2, "air drag"),
]

ACCEPTED = [
    plain(AIR + ", mass: 2.7 g"),
    plain(AIR + ", density: [80, 900]"),
    plain(AIR, extra=solving("mass: [1 g, 1 kg]", "stop_distance: 1")),
    plain("drag_coefficient: 0"),
    plain("drag_coefficient: 0.47, air_density: 0"),
    plain("cfm: 0"),
    plain("cfm: 1e-9 s / mass"),
    plain("crr_per_speed: 0.01, erp: 0.5, radius: [0.1, 0.2], shape: [sphere, hoop]"),
    plain("mass_ratio: [1, 2]", "collision"),
    plain("", "cart"),
    plain("mass: 5, wheel_mass: 1, drag_coefficient: 1", "cart"),
    plain("wheel_mass: mass / 8", "cart"),
    custom("", "", ""),
    custom("radius: 0.2", "radius: 20 cm"),
    custom("", "mass: 3 * mass, radius: 0.2"),
    custom("mass: 1", "density: 900, radius: 0.2", parameters=AIR),
    custom("", "radius: 0.2", parameters="speed: 1, density: 900"),
    custom("", "radius: 0.2", parameters="speed: 1, mass: 1"),
    custom("", extra=BIN),
    custom("radius: 1 cm", parameters="", extra=BED % ""),
    custom("density: 7800", parameters="", extra=BED % ""),
    plain("cfm: 1e-6, count: 500", "heap"),
]


@pytest.mark.parametrize("text, line, cause", REFUSED)
def test_a_mass_that_matters_must_be_given(rollsweep, text, line, cause):
    rollsweep.write("a.yaml", text)
    said = rollsweep.refusal("run", "a.yaml")
    assert said.startswith(f"a.yaml:{line}: ") and cause in said


@pytest.mark.parametrize("text", ACCEPTED)
def test_a_mass_that_is_given_or_cancels_is_accepted(rollsweep, text):
    assert "worlds" in rollsweep("check", rollsweep.write("a.yaml", text)).stdout


def test_drag_that_is_set_on_the_command_line_needs_a_mass(rollsweep):
    rollsweep.write("a.yaml", plain("speed: 1"))
    said = rollsweep.refusal("check", "a.yaml", "--set", "drag_coefficient=1")
    assert said.startswith("--set drag_coefficient=1: ") and "mass" in said


def test_a_ratio_of_masses_is_enough(rollsweep):
    """Without friction, a dead blow leaves both with 1/(1 + 3) of the speed."""
    settings = "speed: 1, friction: 0, crr: 0, duration: 4"
    results = xr.load_dataset(rollsweep.file(custom("", "mass: 3 * mass", parameters=settings)))
    assert float(results.final_speed) == pytest.approx(1 / 4, rel=1e-6)


DRAG_FIT = "fit: {for: {drag_coefficient: [0, 2]}}\n"


def test_a_fit_of_drag_needs_a_mass(rollsweep):
    rollsweep.write("a.yaml", plain("radius: 0.1", extra=DRAG_FIT))
    rollsweep.write("a.csv", "speed,stop_distance\n1,1.7\n2,6.5\n3,13\n")
    said = rollsweep.refusal("fit", "a.yaml", "a.csv")
    assert said.startswith("a.yaml:3: what air drag does")


def test_a_table_can_give_the_mass(rollsweep):
    rollsweep.write("a.yaml", plain("radius: 0.1, drag_coefficient: 0.5", extra=DRAG_FIT))
    rollsweep.write("a.csv", "mass,speed,stop_distance\n0.4,1,1.73\n0.4,2,6.4\n0.4,3,12.8\n")
    assert "drag_coefficient" in rollsweep("fit", "a.yaml", "a.csv").stdout


def test_a_fit_to_a_mass_needs_that_of_the_body(rollsweep):
    rollsweep.write("a.yaml", custom("", extra=BIN + "fit: {for: {crr: [0.01, 0.1]}}"))
    rollsweep.write("a.csv", "speed,bin_mass\n1,0.2\n2,0.2\n")
    assert rollsweep.refusal("fit", "a.yaml", "a.csv").startswith("a.csv:2: bin_mass depends")


def test_a_calibration_with_drag_needs_a_mass(rollsweep):
    rows = "".join(f"{t / 10},{t / 10 - 0.001 * t * t}\n" for t in range(30))
    rollsweep.write("a.csv", "t,x\n" + rows)
    options = "--radius", "2cm", "--set", "drag_coefficient=0.47"
    assert "needs the body's mass" in rollsweep.refusal("calibrate", "a.csv", *options)


def test_a_stored_file_is_not_held_to_it(rollsweep):
    path = rollsweep.file(plain(AIR + ", mass: 1"))
    with h5py.File(path, "r+") as file:
        file.attrs["config"] = plain(AIR)
    assert "1 stopped" in rollsweep("show", path).stdout
    rollsweep("verify", path)
