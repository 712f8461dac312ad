"""A user's name wins over a parameter or a result that has the same."""

import pytest
import xarray as xr

G = 9.81
ROLL = """scene: custom
parameters: {radius: 1 cm, crr: 0.1, speed: 0.5, settle: 0}
obstacles: [{kind: plane}]
"""


def stop_distance(speed, crr=0.1):
    return 0.7 * speed**2 / (crr * G)


def notes(rollsweep):
    return rollsweep("check", "sweep1.yaml").stderr


@pytest.mark.parametrize("name", ["creep", "deceleration", "energy_gain", "stop_time"])
def test_a_variable_takes_the_name_of_a_result(rollsweep, name):
    data = rollsweep.sweep(extra=f"variables: {{{name}: [0.5, 1]}}", speed=name, crr=0.1)
    assert data[name].values.tolist() == [0.5, 1]
    assert data.stop_distance.values == pytest.approx(stop_distance(data[name].values), rel=0.02)
    assert f"the name {name} is yours" in notes(rollsweep)
    assert rollsweep("verify", "sweep1.h5").stdout.startswith("bit-identical")


def test_a_variable_takes_the_name_of_a_parameter_and_does_not_set_it(rollsweep):
    data = rollsweep.sweep(extra="variables: {gravity: [0.5, 1]}", speed="gravity", crr=0.1)
    assert data.stop_distance.values == pytest.approx(stop_distance(data.gravity.values), rel=0.02)
    assert "does not set the parameter" in notes(rollsweep)


def test_a_variable_can_be_the_target_of_its_namesake(rollsweep):
    extra = """variables: {stop_distance: [0.5, 1], speed_other: 0.1}
solve: {for: {speed: [0.1, 3]}, until: {stop_distance: stop_distance}}"""
    data = rollsweep.sweep(extra=extra, crr="speed_other")
    assert stop_distance(data.speed.values) == pytest.approx([0.5, 1], rel=0.02)
    assert data.speed_other == 0.1


def test_a_region_takes_the_name_of_a_result(rollsweep):
    region = "start: [0, 0]\nregions: [{name: stop, size: [1, 1, 1]}]"
    data = xr.load_dataset(rollsweep.file(ROLL + region))
    assert data.stop_count == 1 and data.stop_time.long_name.endswith("of stop")
    assert "the name stop_time is yours" in notes(rollsweep)


@pytest.mark.parametrize("name", ["target", "viscous", "mass"])
def test_a_body_takes_the_name_of_a_result_or_a_parameter(rollsweep, name):
    body = f"bodies: [{{name: {name}, position: [0, 0]}}]"
    data = xr.load_dataset(rollsweep.file(ROLL + body, "--set", "duration=0.2"))
    assert data[f"{name}_speed"] == pytest.approx(0.5 - 0.2 * 0.1 * G / 1.4, rel=0.02)


def test_set_reaches_a_variable_that_is_named_like_a_section(rollsweep):
    text = "variables: {start: 1}\nparameters: {speed: start}"
    assert xr.load_dataset(rollsweep.file(text, "--set", "start=0.25")).speed == 0.25
