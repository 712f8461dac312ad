"""What makes a drum's angle that of its grains: a wall that grips, and a step that suits them."""

import numpy as np
import pytest
from conftest import findings_of

BEADS = {"radius": 0.003, "size_spread": 0, "drum_radius": 0.056, "drum_length": 0.018}
GLASS = {"friction": 0.35, "ball_friction": 0.3, "crr": 0.1, "drum_speed": 1}


def test_one_ball_stays_behind_on_the_wall(rollsweep):
    data = rollsweep.sweep("drum", count=1, crr=0.1, duration=30)
    assert data.wall_slip == pytest.approx(1, abs=0.05)


@pytest.mark.unsanitized
def test_a_bed_that_slides_is_told_and_a_rough_wall_holds_it(rollsweep):
    pellets = {"count": 150, "radius": 0.002, "crr": 0.3, "ball_friction": 0.2, "duration": 1}
    slippery = rollsweep.sweep("drum", friction=0.2, **pellets)
    assert slippery.wall_slip > 0.8 and "wall_slip" in findings_of(slippery)
    rough = rollsweep.sweep("drum", friction=[0.2, 1], drum_wall="rough", **pellets)
    assert (rough.wall_slip < 0.15).all() and "wall_slip" not in findings_of(rough)
    assert np.ptp(rough.dynamic_angle.values) == 0
    assert (rough.dynamic_angle > slippery.dynamic_angle + 8).all()


@pytest.mark.parametrize("scene", ["heap", "drum", "hopper"])
def test_bouncy_grains_get_a_shorter_step(rollsweep, scene):
    data = rollsweep.sweep(scene, count=5, duration=0.002, restitution=[0, 0.8, 0.9, 1])
    usual = 0.1 * np.sqrt(0.005 / 9.81)
    assert data.timestep.values == pytest.approx(usual * np.array([1, 1, 0.5, 0.1]))


@pytest.mark.long
def test_glass_beads_have_the_angle_of_dem(rollsweep):
    """LIGGGHTS gives 30.3 degrees for this drum, with Hertz contacts and epsd2."""
    data = rollsweep.sweep("drum", count=300, duration=3, restitution=0.97, **BEADS, **GLASS)
    assert data.dynamic_angle == pytest.approx(30.3, abs=3)


@pytest.mark.parametrize("gap, speeds", [("1 mm", [0, 0.1]), ("-0.1 mm", [0.05, 0.05])])
def test_among_grains_only_a_new_touch_rebounds(rollsweep, gap, speeds):
    layout = f"""obstacles: [{{kind: plane, position: [0, 0, -5]}}]
bodies: [{{name: a, position: [0, 0, 0]}}, {{name: b, position: [0.1 m + {gap}, 0, 0]}}]
grains: [{{count: 1, fill: {{radius: 0.1, height: 0.2, position: [3, 0, 0]}}}}]"""
    settings = {"radius": 0.05, "restitution": 1, "speed": 0.1, "slip": 1, "timestep": "1 ms"}
    data = rollsweep.sweep("custom", layout, duration=0.05, **settings)
    assert [data.a_vx, data.b_vx] == pytest.approx(speeds, abs=1e-3)
