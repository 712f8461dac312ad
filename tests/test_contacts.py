"""`record: {contacts: true}`."""

import numpy as np
import pytest
import xarray as xr

G = 9.81
CUSTOM = "scene: custom\nrecord: {contacts: true}\n"


def contacts_of(rollsweep, text):
    return xr.load_dataset(rollsweep.file(text), group="contacts")


def vectors(group, name=""):
    return np.column_stack([group[name + axis] for axis in "xyz"])


def test_a_smooth_pyramid_between_walls(rollsweep):
    """Three balls in a plane, whose centres make an equilateral triangle, but for a small gap."""
    half, rise = 0.0101, (0.02**2 - 0.0101**2) ** 0.5
    contacts = contacts_of(
        rollsweep,
        f"""{CUSTOM}variables: {{lid: 0}}
parameters: {{radius: 1 cm, mass: 1 kg, speed: 0, friction: 0, ball_friction: 0, restitution: 0}}
obstacles:
  - {{kind: plane, position: [0, 0, 1], normal: [0, 0, -1], only_if: lid}}
  - {{kind: plane}}
  - {{kind: plane, position: [{-half - 0.01}, 0, 0], normal: [1, 0, 0]}}
  - {{kind: plane, position: [{half + 0.01}, 0, 0], normal: [-1, 0, 0]}}
bodies:
  - {{position: [{-half}, 0, 0.01]}}
  - {{position: [{half}, 0, 0.01]}}
  - {{position: [0, 0, {0.01 + rise}]}}""",
    )
    rows = contacts.to_dataframe().fillna(-1).set_index(["first_body", "second_body", "obstacle"])
    between, sideways = G / 2 * 0.02 / rise, G / 2 * half / rise
    expected = {(0, 2, -1): between, (1, 2, -1): between, (0, -1, 1): 1.5 * G, (1, -1, 1): 1.5 * G}
    expected |= {(0, -1, 2): sideways, (1, -1, 3): sideways}
    assert rows.normal_force.to_dict() == pytest.approx(expected, rel=1e-3)
    left = rows.loc[0, 2, -1]
    assert [left.x, left.z] == pytest.approx([-half / 2, 0.01 + rise / 2], abs=1e-6)
    assert [left.normal_x, left.normal_z] == pytest.approx([-half / 0.02, -rise / 0.02], rel=1e-3)
    assert [left.force_x, left.force_z] == pytest.approx([-sideways, -G / 2], rel=1e-3)
    assert contacts.first_grain.isnull().all() and abs(contacts.overlap).max() < 1e-6


def test_a_ball_that_has_rolled_to_rest_on_a_slope(rollsweep):
    text = "parameters: {mass: 2 kg, crr: 0.3, incline: 5 deg}\nrecord: {contacts: true}"
    contact, slope = contacts_of(rollsweep, text), np.radians(5)
    assert contact.normal_force.item() == pytest.approx(2 * G * np.cos(slope), rel=1e-3)
    assert abs(contact.force_x.item()) == pytest.approx(2 * G * np.sin(slope), rel=1e-3)


def test_each_end_of_a_rod_has_its_own_force(rollsweep):
    """It lies along the slope, so its lower end bears more."""
    contacts = contacts_of(
        rollsweep,
        """parameters: {shape: capsule, radius: 1 cm, length: 4 cm, mass: 1 kg, speed: 0,
             heading: 90 deg, incline: 20 deg, friction: 1, crr: 0}
record: {contacts: true}""",
    )
    slope, span = np.radians(20), float(contacts.x.max() - contacts.x.min())
    shift = np.array([-1, 1]) * G * np.sin(slope) * 0.01 / span
    assert np.sort(contacts.normal_force) == pytest.approx(G * np.cos(slope) / 2 + shift, rel=1e-3)


def test_a_ball_in_the_air_has_none(rollsweep):
    text = "scene: drop\nparameters: {height: 5 m, duration: 0.1 s}\nrecord: {contacts: true}"
    assert contacts_of(rollsweep, text).first_body.isnull().all()


@pytest.mark.unsanitized
def test_a_bed_joins_to_its_grains_and_each_is_in_balance(rollsweep):
    path = rollsweep.file(
        """scene: custom
parameters: {count: 100, radius: 4 mm, size_spread: 0.2, density: 2500, crr: 0.2, speed: 0}
obstacles: [{kind: plane}, {kind: revolved, points: [[0.02, 0], [0.02, 0.2]]}]
bodies: [{position: [0.1, 0]}]
grains: [{fill: {radius: 0.02, height: 0.1}}]
record: {contacts: true, grains: true}"""
    )
    results = xr.load_dataset(path)
    contacts, grains = (xr.load_dataset(path, group=name) for name in ("contacts", "grains"))
    contacts = contacts.dropna("contact", subset=["first_grain"])
    assert (contacts.first_body == contacts.first_grain + 1).all()
    pairs = contacts.dropna("contact", subset=["second_grain"])
    assert contacts.sizes["contact"] + pairs.sizes["contact"] == round(
        100 * results.coordination.item()
    )

    first, second = (pairs[end].values.astype(int) for end in ("first_grain", "second_grain"))
    places, radii = vectors(grains), grains.radius.values
    overlaps = radii[:, None] + radii - np.linalg.norm(places[:, None] - places, axis=2)
    assert pairs.overlap.values == pytest.approx(overlaps[first, second], abs=2e-6)
    assert set(zip(*np.nonzero(np.triu(overlaps, 1) > 2e-6))) <= set(zip(first, second))

    net, weights = np.zeros((100, 3)), 2500 * G * 4 / 3 * np.pi * radii**3
    np.add.at(net, contacts.first_grain.values.astype(int), vectors(contacts, "force_"))
    np.add.at(net, second, -vectors(pairs, "force_"))
    assert net[:, 2].sum() == pytest.approx(weights.sum(), rel=0.05)
    # Grains tremble, so one step's forces balance only to a small share of what each grain bears.
    borne = np.bincount(first, pairs.normal_force, 100) + np.bincount(
        second, pairs.normal_force, 100
    )
    assert np.median(abs(net[:, 2] - weights) / (borne + weights)) < 0.05
