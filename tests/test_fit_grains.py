"""`rollsweep fit` on heaps, whose results scatter from seed to seed."""

import json

import pytest

COUNT = 40


def fit_heap(rollsweep, seed):
    text = f"scene: heap\nparameters: {{count: {COUNT}, tube_radius: 15 mm, seed: {seed}}}\n"
    rollsweep.write("a.yaml", text + "fit: {for: {crr: [0.1, 0.8]}}")
    rollsweep.write("a.csv", "centre_height (mm),error (mm)\n6.5,0.2\n")
    return json.loads(rollsweep("fit", "a.yaml", "a.csv", "--json", "-j", 1).stdout)


def kinds(outcome):
    return {each["kind"] for each in outcome["findings"]}


def test_one_seed_is_said_to_leave_out_the_scatter(rollsweep):
    found = kinds(fit_heap(rollsweep, 5))
    assert "one_seed" in found and "timestep" not in found


def test_the_model_is_the_mean_over_the_seeds(rollsweep):
    seeds = [5, 8]
    outcome = fit_heap(rollsweep, seeds)
    crr = outcome["unknowns"][0]["simulated"]
    heaps = rollsweep.sweep("heap", count=COUNT, tube_radius="15 mm", seed=seeds, crr=crr)
    assert heaps.centre_height[0] != heaps.centre_height[1]
    assert outcome["residuals"][0]["model"] == pytest.approx(float(heaps.centre_height.mean()))
    assert "one_seed" not in kinds(outcome)


@pytest.mark.unsanitized
def test_an_answer_on_a_step_is_not_confirmed(rollsweep):
    """The surface passes through the middle of the step, and no world does."""
    rollsweep.write(
        "a.yaml",
        f"scene: heap\nparameters: {{count: {COUNT}, tube_radius: 15 mm}}\n"
        "outcomes: {stepped: centre_height / (1 m) + 10 + (crr > 0.4)}\n"
        "fit: {for: {crr: [0.1, 0.8]}}\n",
    )
    rollsweep.write("a.csv", "stepped,error\n10.5,0.01\n")
    printed = rollsweep("fit", "a.yaml", "a.csv", "-j", 1).stdout
    assert "fresh worlds at the answer give" in printed
    assert f"worlds run: {26 + 16}" in printed


BIN = """scene: custom
variables: {hole: 10 mm}
parameters: {radius: 1.5 mm, count: 12, friction: 0.4, duration: 1 s}
obstacles: [{kind: revolved, points: [[hole / 2, 0], [6 mm, 3 mm], [6 mm, 4 cm]]}]
grains: [{fill: {radius: 4 mm, height: 3 cm, position: [0, 0, 3 mm]}}]
regions: [{name: out, size: [0.1, 0.1, 0.02], position: [0, 0, -0.015], removes: true}]
fit: {for: {crr: [0.01, 0.3]}}
"""


def fit_bin(rollsweep, rows):
    rollsweep.write("a.yaml", BIN)
    rollsweep.write("a.csv", "hole (mm),out_rate (g/s),error (g/s)\n" + rows)
    return json.loads(rollsweep("fit", "a.yaml", "a.csv", "--json", "-j", 1).stdout)


@pytest.mark.unsanitized
@pytest.mark.parametrize("error", ["0", ""])
def test_a_jam_is_a_rate_of_zero_and_needs_no_error(rollsweep, error):
    """No grain can pass a hole of 2 mm."""
    outcome = fit_bin(rollsweep, f"2,0,{error}\n11,5,10\n")
    jam, flow = outcome["residuals"]
    assert (jam["model"], jam["error"]) == (0, 0.01) and flow["model"] > 0
    assert "misfit" not in kinds(outcome)


@pytest.mark.unsanitized
@pytest.mark.parametrize("row", ["2,5,0.1", "11,0,0.1"])
def test_a_jam_on_one_side_alone_is_a_misfit(rollsweep, row):
    assert "out_of_reach" in kinds(fit_bin(rollsweep, row))
