"""The largest timestep, where no order can be fitted."""

import numpy as np
import pytest
import xarray as xr
from conftest import findings_of
from scipy import stats

CHUTE = """scene: custom
parameters: {radius: 8 mm, crr: [0.01, 0.02, 0.04], friction: 0.5, restitution: 0.5,
  spin_coefficient: 0.2 mm, timestep: [2 ms, 1 ms, 0.5 ms, 0.25 ms], duration: 20 s}
obstacles:
  - {kind: profile, unit: cm, points: [[-50, 25], [-30, 9], [-10, 1], [0, 0]], restitution: 0}
  - {kind: plane, restitution: 0}
  - {kind: box, size: [2 cm, 20 cm, 10 cm], position: [50 cm, 0, 5 cm]}
start: [-45 cm, 0]
"""


def run(rollsweep, text):
    rollsweep.write("a.yaml", text)
    printed = rollsweep("run", "a.yaml", "-o", "a.h5", "--force").stdout
    path = rollsweep.folder / "a.h5"
    return printed, xr.load_dataset(path), xr.load_dataset(path, group="statistics")


def longest_passing(errors, allowed):
    first_miss = errors.timestep.where(errors > allowed, np.inf).min("timestep")
    return errors.timestep.where(errors.timestep < first_miss).max("timestep")


@pytest.mark.parametrize(
    "tolerances, relative, absolute",
    [
        ("", 1e-3, 0),
        ("tolerance: 3 %", 0.03, 0),
        ("tolerance: 2 cm", 0, 0.02),
        ("tolerance: 0.01, absolute_tolerance: 1 cm", 0.01, 0.01),
    ],
)
def test_a_chute_into_a_wall_gets_a_timestep_for_every_crr(
    rollsweep, tolerances, relative, absolute
):
    printed, data, found = run(rollsweep, CHUTE + f"statistics: {{convergence: {{{tolerances}}}}}")
    has_none = found.largest_timestep.isnull()
    assert (found.needed_timestep[has_none] < 0.00025).all() and "nan" not in printed
    assert ("convergence_not_reached" in findings_of(data)) == bool(has_none.any())
    assert not (tolerances and has_none.any())
    reference = found.extrapolated.fillna(data.stop_distance.sel(timestep=0.00025, drop=True))
    expected = longest_passing(abs(data.stop_distance - reference), relative * reference + absolute)
    assert np.array_equal(found.largest_timestep, expected, equal_nan=True)
    assert found.extrapolated.isnull().any() and "finest timestep" in printed
    is_alone = (found.largest_timestep == 0.00025) & found.extrapolated.isnull()
    assert ("convergence_unconfirmed" in findings_of(data)) == bool(is_alone.any())


def test_the_scatter_of_seeds_is_allowed_for(rollsweep):
    text = """scene: heap
parameters: {count: 30, tube_radius: 15 mm, timestep: [2 ms, 3 ms, 4 ms], seed: [1, 2, 3]}
statistics: {convergence: {result: centre_height}}"""
    printed, data, found = run(rollsweep, text)
    heights = data.centre_height
    margin = stats.t.ppf(0.975, 6) * np.sqrt(heights.var("seed", ddof=1).mean() * 2 / 3)
    assert found.scatter_margin.values == pytest.approx([float(margin)] * 3)
    means = heights.mean("seed")
    expected = longest_passing(abs(means - means[0]), 1e-3 * means[0] + margin)
    assert found.largest_timestep.values.tolist() == [expected] * 3
    assert found.convergence_order.isnull().all() and "3 seeds" in printed


def test_run_prints_only_what_is_asked_for(rollsweep):
    assert "convergence" not in run(rollsweep, "parameters: {timestep: [1 ms, 2 ms, 4 ms]}")[0]


@pytest.mark.parametrize("asked", ["", "statistics: {power_law: {}}"])
def test_a_fit_with_no_freedom_is_not_printed(rollsweep, asked):
    printed = run(rollsweep, f"parameters: {{crr: [0.01, 0.02]}}\n{asked}")[0]
    printed += rollsweep("show", "a.h5").stdout
    assert "nan" not in printed and "^ " not in printed
    assert ("no_power_law" in findings_of(rollsweep.folder / "a.h5")) == bool(asked)
