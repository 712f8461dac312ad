"""The column that a heap's grains make in their tube: `packing_fraction` and `bulk_density`."""

import numpy as np
import pytest
import xarray as xr

STEP = 0.1 * (0.005 / 9.81) ** 0.5
COLUMN = {"count": 200, "tube_radius": "28 mm", "crr": 0.2, "duration": 0.28}
TUBE = """scene: custom
parameters: {duration: 0.4}
obstacles: [{kind: plane}, {kind: revolved, points: [[0.02, 0], [0.02, 0.2]]}]
measure: [heap]
record: {grains: true}
grains:
  - {fill: {radius: 0.02, height: 0.2}, count: 30, density: 1000}
  - {fill: {radius: 0.02, height: 0.2}, count: 30, density: 3000}
"""


@pytest.mark.unsanitized
def test_the_packing_is_that_of_a_quarter_of_the_step(rollsweep):
    seeds = list(range(1, 13))
    usual, fine = (
        rollsweep.sweep("heap", timestep=step, seed=seeds, **COLUMN) for step in ("auto", STEP / 4)
    )
    assert abs((usual.packing_fraction - fine.packing_fraction).mean(skipna=False)) < 0.005


def test_the_bulk_density_is_the_mass_over_the_same_volume(rollsweep):
    data = rollsweep.sweep("heap", count=40, tube_radius="2 cm", density=[800, 7800], duration=0.4)
    assert data.bulk_density.units == data.density.units
    assert data.bulk_density.values == pytest.approx((data.packing_fraction * data.density).values)


def test_a_mixture_weighs_what_its_grains_do(rollsweep):
    path = rollsweep.file(TUBE)
    data, radii = xr.load_dataset(path), xr.load_dataset(path, group="grains").radius.values
    density = np.average(np.repeat([1000, 3000], 30), weights=radii**3)
    assert float(data.bulk_density) == pytest.approx(density * float(data.packing_fraction))


def test_a_variable_may_be_called_bulk_density(rollsweep):
    variables = "variables: {bulk_density: [1200, 1500]}"
    data = rollsweep.sweep("heap", variables, count=20, density="bulk_density / 0.6", duration=0.3)
    assert data.bulk_density.values.tolist() == [1200, 1500]
    assert rollsweep("verify", "sweep1.h5").stdout.startswith("bit-identical")
