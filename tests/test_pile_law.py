"""Single contacts under the law `pile`, against closed forms."""

import pytest
import xarray as xr

G, RADIUS = 9.81, 0.005


def thrown_grain(rollsweep, parameters, velocity, obstacles="{kind: plane}"):
    """A ball that counts as a clump, and so is under that law even when it is alone."""
    return rollsweep.file(
        f"""scene: custom
parameters: {{count: 1, radius: {RADIUS}, size_spread: 0, {parameters}}}
obstacles: [{obstacles}]
grains:
  - clump: [[0, 0, 0, 1], [1e-5, 0, 0, 1]]
    fill: {{radius: 1 cm, height: 11 mm}}
    velocity: {velocity}
record: {{every: 0.1}}"""
    )


@pytest.mark.parametrize("crr", [0.05, 0.2])
def test_a_roll_is_braked_with_its_load_times_its_lever(rollsweep, crr):
    path = thrown_grain(rollsweep, f"crr: {crr}, duration: 0.6", [1.4, 0, 0])
    speeds = xr.load_dataset(path, group="trajectory").linear_speed.values
    assert (speeds[2] - speeds[6]) / 0.4 == pytest.approx(G * crr / 1.4, rel=0.005)


def test_a_belt_feels_the_torque_of_what_rolls_on_it(rollsweep):
    belt = "{name: belt, kind: plane, velocity: [0.5, 0, 0], stays: true}"
    wall = f"{{kind: plane, position: [{RADIUS}, 0], normal: [-1, 0, 0], friction: 0, crr: 0}}"
    path = thrown_grain(rollsweep, "crr: 0.2, duration: 0.6", [0, 0, 0], f"{belt}, {wall}")
    data = xr.load_dataset(path)
    assert data.belt_torque_y / data.belt_force_z == pytest.approx(0.2 * RADIUS, rel=0.03)


def test_a_bounce_has_its_friction(rollsweep):
    path = thrown_grain(rollsweep, "crr: 0, restitution: 0.8, duration: 0.1", [0.7, 0, -2])
    assert xr.load_dataset(path, group="trajectory").x[-1] == pytest.approx(0.05, rel=0.03)


def test_two_smooth_balls_that_cling_come_to_share_a_spin(rollsweep):
    path = rollsweep.file(
        f"""scene: custom
parameters: {{count: 1, radius: {RADIUS}, friction: 0, crr: 0.2, bond_number: 1, duration: 0.3}}
obstacles: [{{kind: plane, position: [0, 0, -9]}}]
bodies:
  - {{position: [0, 0, 0], velocity: [0, 0, 0], angular_velocity: [0, 60 rad/s, 0]}}
  - {{position: [{2 * RADIUS}, 0, 0]}}
grains: [{{fill: {{radius: 1 cm, height: 2 cm, position: [1, 0, 0]}}}}]
record: {{every: 0.1}}"""
    )
    assert xr.load_dataset(path, group="trajectory").angular_speed[-1] == pytest.approx(
        30, rel=0.01
    )
