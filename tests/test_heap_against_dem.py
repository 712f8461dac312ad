"""The scene `heap` against the heaps of LIGGGHTS, which data/README.md describes."""

import numpy as np
import pytest
from conftest import ROOT

TABLE = np.genfromtxt(ROOT / "data/liggghts_heaps.csv", delimiter=",", names=True)
POINTS = np.unique(TABLE[["crr", "friction"]]).tolist()
TOLERANCE = 0.07
DEEPEST_OVERLAP = 0.02


def dem_height(crr, friction):
    return TABLE["centre_height"][(TABLE["crr"] == crr) & (TABLE["friction"] == friction)].mean()


def height(rollsweep, crr, friction, radius=0.005):
    """Of the centre of mass, in radii, over three seeds."""
    heaps = rollsweep.sweep(
        "heap", model="clamped", crr=crr, friction=friction, radius=radius, seed=[1, 2, 3]
    )
    assert (heaps.overlap < DEEPEST_OVERLAP).all(), heaps.overlap.values
    return heaps.centre_height.values.mean() / radius


@pytest.mark.unsanitized
def test_one_heap_is_that_of_dem(rollsweep):
    assert height(rollsweep, 0.2, 0.5) == pytest.approx(dem_height(0.2, 0.5), rel=TOLERANCE)


@pytest.mark.long
@pytest.mark.parametrize("crr, friction", POINTS)
def test_every_heap_is_that_of_dem(rollsweep, crr, friction):
    expected = dem_height(crr, friction)
    assert height(rollsweep, crr, friction) == pytest.approx(expected, rel=TOLERANCE)


@pytest.mark.long
def test_sand_and_cobbles_give_the_same_heap_in_radii(rollsweep):
    sand, cobbles = (height(rollsweep, 0.2, 0.5, radius) for radius in (0.0005, 0.05))
    assert sand == pytest.approx(cobbles, rel=TOLERANCE)
    assert [sand, cobbles] == pytest.approx([dem_height(0.2, 0.5)] * 2, rel=TOLERANCE)
