"""A sweep in place of a table. A ball stops after v^2 (1 + k) / (2 crr g), so a shell stops where a
solid ball does at a crr that is (7/5) / (5/3) of its own."""

import json

import pytest
import xarray as xr
from scipy import stats

SHELLS = "parameters: {shape: shell, radius: 2 cm, speed: [0.2, 0.3, 0.4], crr: %s}\n"
BALLS = "parameters: {radius: 2 cm}\nfit: {for: {crr: [0.02, 0.5]}}\n"
SHARE = (7 / 5) / (5 / 3)
MATCH = ("--match", "stop_distance")


def fit(rollsweep, *words):
    return json.loads(rollsweep("fit", rollsweep.write("e.yaml", BALLS), *words, "--json").stdout)


def test_the_axes_of_a_sweep_are_the_conditions(rollsweep):
    found = fit(rollsweep, rollsweep.file(SHELLS % 0.1), *MATCH, "-o", "fitted.h5")
    assert found["crr"] == pytest.approx(0.1 * SHARE, rel=0.005)
    assert len(found["residuals"]) == 3
    rollsweep("verify", "fitted.h5")


def test_an_axis_that_is_no_condition_has_a_fit_for_each_value(rollsweep):
    shells = rollsweep.file(SHELLS % [0.1, 0.2])
    fits = fit(rollsweep, shells, *MATCH)["fits"]
    assert [each["at"] for each in fits] == [{"crr": 0.1}, {"crr": 0.2}]
    assert [each["crr"] for each in fits] == pytest.approx([0.1 * SHARE, 0.2 * SHARE], rel=0.005)
    assert fit(rollsweep, shells, *MATCH, "--at", "crr=0.2")["crr"] == fits[1]["crr"]
    for words, cause in [
        ((), "--match"),
        (("--match", "stop_distanse"), "'stop_distanse' is no result"),
        (("--match", "status"), "no slope"),
        ((*MATCH, "-o", "out.h5"), "--at crr=0.1"),
        ((*MATCH, "--at", "crr=0.3"), "never 0.3"),
        ((*MATCH, "--at", "mass=1"), "no axis"),
    ]:
        assert cause in rollsweep.refusal("fit", "e.yaml", shells, *words)


def test_a_ball_that_has_not_stopped_is_no_measurement(rollsweep):
    cut = rollsweep.file(SHELLS % "0.1, duration: 0.01")
    words = ("fit", rollsweep.write("e.yaml", BALLS), cut, "--match", "distance")
    assert "still moving" in rollsweep.refusal(*words)


@pytest.mark.unsanitized
def test_spheres_do_not_take_the_aspect_ratio_and_seeds_give_the_errors(rollsweep):
    heap = "scene: heap\nparameters: {count: 20, tube_radius: 2 cm, seed: [1, 2, 3], %s}\n"
    spheres = rollsweep.file(heap % "duration: 1, crr: [0.05, 0.1, 0.2, 0.3, 0.4]")
    rods = rollsweep.file(heap % "duration: [1], aspect_ratio: [1.5, 2]")
    said = rollsweep("fit", spheres, rods, "--match", "centre_height", "--json").stdout
    for each in json.loads(said)["fits"]:
        heights = xr.load_dataset(rods).centre_height.sel(each["at"]).values.ravel()
        (residual,) = each["residuals"]
        assert residual["measured"] == pytest.approx(heights.mean())
        widening = stats.t.ppf(0.975, 2) / stats.norm.ppf(0.975)
        assert residual["error"] == pytest.approx(stats.sem(heights) * widening)
