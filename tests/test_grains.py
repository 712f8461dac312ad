"""The scenes heap and drum. Their agreement with DEM is in test_heap_against_dem.py."""

import signal
import time

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from conftest import findings_of
from scipy.spatial import cKDTree

STOPPED, MOVING = 1, 2
MODELS = ["none", "constant", "clamped", "native", "aligned", "viscous", "spring"]
SMALL = "scene: heap\nparameters: {count: 60, crr: 0.3, seed: [1, 2, 3, 4]}\nrecord: {grains: true}"


def every_step(rollsweep, path):
    """The columns of a replay, each as an array over time and body."""
    rollsweep("replay", path, "--at", "world=0", "--stride", 1, "--every", 1000, "-o", "a.gif")
    return pd.read_csv(rollsweep.folder / "a.csv").set_index(["time", "body"]).to_xarray()


def test_the_results_are_those_of_the_grains_that_it_keeps(rollsweep):
    path = rollsweep.file("scene: heap\nparameters: {count: 150}\nrecord: {grains: true}")
    heap, grains = xr.load_dataset(path), xr.load_dataset(path, group="grains")
    radii, centres = grains.radius.values, np.column_stack([grains.x, grains.y, grains.z])
    assert heap.status == STOPPED and radii.size == 150
    assert 0.0045 <= radii.min() < 0.0046 and 0.0054 < radii.max() <= 0.0055
    assert heap.centre_height == pytest.approx(np.average(grains.z, weights=radii**3))
    assert heap.heap_height == pytest.approx(float((grains.z + radii).max()))
    first, second = cKDTree(centres).query_pairs(0.011, output_type="ndarray").T
    gaps = np.linalg.norm(centres[first] - centres[second], axis=1) - radii[first] - radii[second]
    units = np.maximum(radii, 0.005)  # no less than the mean radius
    between = -gaps / np.minimum(units[first], units[second])
    deepest = max(between.max(), ((radii - centres[:, 2]) / units).max())
    assert heap.overlap == pytest.approx(deepest) and heap.overlap < 0.02
    # No grain sleeps in the air.
    held = np.union1d(first[gaps < 5e-4], second[gaps < 5e-4])
    assert np.isin(np.flatnonzero(centres[:, 2] > radii + 5e-4), held).all()


@pytest.mark.parametrize("scene", ["heap", "drum"])
def test_every_model_runs_from_one_grain_up(rollsweep, scene):
    data = rollsweep.sweep(scene, model=MODELS, count=[1, 30], duration=2)
    assert data.status.isin([STOPPED, MOVING]).all()
    if scene == "heap":
        assert (data.status.sel(model="clamped") == STOPPED).all()
        assert data.repose_angle.sel(count=1).isnull().all()


def test_a_heap_that_flows_on_says_so(rollsweep):
    rollsweep.write("a.yaml", "scene: heap\nparameters: {count: 100, model: none, duration: 1}")
    rollsweep("run", "a.yaml", "-o", "a.h5")
    assert "heap_not_at_rest" in findings_of(rollsweep.folder / "a.h5")
    data = xr.load_dataset(rollsweep.folder / "a.h5")
    assert data.status == MOVING and data.repose_angle.isnull()


def test_a_slow_lift_leaves_a_higher_heap(rollsweep):
    data = rollsweep.sweep("heap", count=150, tube_radius="25 mm", lift_speed=[0.1, 100])
    assert (data.status == STOPPED).all()
    assert data.centre_height[0] > data.centre_height[1]


def test_the_packing_fraction_is_that_of_the_column(rollsweep):
    """The tube hardly rises, so the column only sinks by a few per cent more."""
    parameters = "{count: 100, tube_radius: 25 mm, lift_speed: 1e-6, duration: 1}"
    path = rollsweep.file(f"scene: heap\nparameters: {parameters}\nrecord: {{grains: true}}")
    grains = xr.load_dataset(path, group="grains")
    volumes = 4 / 3 * np.pi * grains.radius.values**3
    tube = np.pi * 0.025**2 * 2 * np.average(grains.z, weights=volumes)
    packing = float(xr.load_dataset(path).packing_fraction)
    assert packing == pytest.approx(volumes.sum() / tube, rel=0.1)


def test_a_rising_tube_drags_what_touches_it(rollsweep):
    """Smooth grains turn freely, so those on a rough wall roll: their surface rises with it."""
    column = "count: 60, tube_radius: 15 mm, lift_speed: 0.01, duration: 0.8"
    contacts = "friction: 1, crr: 0, ball_friction: 0, model: none"
    path = rollsweep.file(f"scene: heap\nparameters: {{{column}, {contacts}}}")
    release = float(xr.load_dataset(path).release_time)
    steps = every_step(rollsweep, path).sel(time=slice(release + 0.1, None))
    distance, radius = np.hypot(steps.x, steps.y), steps.grain_radius
    surface = steps.vz + (steps.wx * steps.y - steps.wy * steps.x) * radius / distance
    is_on_the_wall = (distance + radius > 0.015) & (steps.z > 0.015)
    assert is_on_the_wall.sum() > 100
    assert np.median(surface.values[is_on_the_wall]) == pytest.approx(0.01, rel=0.1)


def test_the_dynamic_angle_is_that_of_the_replayed_grains(rollsweep):
    path = rollsweep.file("scene: drum\nparameters: {count: 20, duration: 1.5}")
    drum, steps = xr.load_dataset(path), every_step(rollsweep, path).sel(time=slice(0.5, None))
    x, z = ((steps[axis] * steps.grain_radius**3).sum("body") for axis in "xz")
    angles = np.degrees(np.arctan2(x, -z)).values
    assert float(drum.dynamic_angle) == pytest.approx(angles.mean(), rel=0.01)
    assert float(drum.dynamic_angle_std) == pytest.approx(angles.std(), rel=0.03)


def test_the_ends_of_a_drum_are_smooth(rollsweep):
    """Among smooth grains, only the round wall can change a grain's spin."""
    sizes = "count: 40, drum_radius: 5 cm, drum_length: 16 mm"
    parameters = f"{{{sizes}, ball_friction: 0, ball_crr: 0, duration: 0.5}}"
    steps = every_step(rollsweep, rollsweep.file(f"scene: drum\nparameters: {parameters}"))
    spins = steps[["wx", "wy", "wz"]].to_array().values
    change = np.linalg.norm(np.diff(spins, axis=1), axis=0)
    is_clear = (np.hypot(steps.x, steps.z) + steps.grain_radius < 0.048).values
    is_clear = is_clear[:-1] & is_clear[1:]
    is_on_an_end = (abs(steps.y) + steps.grain_radius > 0.008).values[:-1]
    assert (is_clear & is_on_an_end).sum() > 100
    assert change[is_clear].max() < 1e-6 * change.max()


def test_one_ball_in_a_drum_swings_about_its_holding_angle(rollsweep):
    data = rollsweep.sweep("drum", count=1, crr=[0.02, 0.1, 0.3], drum_speed=["30 rpm", "-60 rpm"])
    assert (abs(data.dynamic_angle / np.degrees(np.arctan(data.crr)) - 1) < 0.05).all()


@pytest.mark.unsanitized
def test_the_angles_rise_with_crr(rollsweep):
    heaps = rollsweep.sweep("heap", crr=[0.05, 0.15, 0.4])
    assert (heaps.repose_angle.diff("crr") > 0).all()
    drums = rollsweep.sweep("drum", count=120, crr=[0.02, 0.1, 0.3], duration=2.5)
    assert (drums.dynamic_angle.diff("crr") > 0).all()


def test_the_bits_depend_on_the_seed_alone(rollsweep):
    whole = rollsweep.file(SMALL, "--threads", "1")
    assert len(set(xr.load_dataset(whole).centre_height.values)) == 4
    assert rollsweep.file(SMALL, "--threads", "3").read_bytes() == whole.read_bytes()
    shards = [rollsweep.file(SMALL, "--shard", f"{k}/2") for k in range(2)]
    rollsweep("merge", *shards, "-o", "merged.h5")
    assert (rollsweep.folder / "merged.h5").read_bytes() == whole.read_bytes()
    assert rollsweep("verify", whole).stdout.startswith("bit-identical")


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_sweep_resumes_to_the_same_bits(rollsweep, stop):
    text = SMALL.replace("[1, 2, 3, 4]", "{from: 1, to: 16, step: 1}")
    rollsweep.write("a.yaml", text)
    run = rollsweep.start("run", "a.yaml", "-o", "a.h5", "--threads", "1")
    run.stderr.readline()
    time.sleep(0.2)
    run.send_signal(stop)
    run.communicate()
    rollsweep("run", "a.yaml", "-o", "a.h5", "--resume")
    assert (rollsweep.folder / "a.h5").read_bytes() == rollsweep.file(text).read_bytes()


@pytest.mark.parametrize("engine", ["netcdf4", "h5netcdf"])
def test_the_grains_of_a_sweep_over_radius_and_count(rollsweep, engine):
    text = "scene: heap\nparameters: {radius: [1 mm, 4 mm], count: [3, 5]}\nrecord: {grains: yes}"
    path = rollsweep.file(text)
    grains = xr.load_dataset(path, group="grains", engine=engine)
    assert grains.radius.dims == ("mean_radius", "count", "grain")
    assert (grains.z.notnull().sum("grain") == grains["count"]).all()
    assert abs(grains.radius / grains.mean_radius - 1).max() <= 0.1
    assert rollsweep("verify", path).stdout.startswith("bit-identical")


@pytest.mark.parametrize(
    "scene, parameters, cause",
    [
        ("heap", "count: 1e6", "count must be at most"),
        ("heap", "count: 2.5", "whole number"),
        ("heap", "tube_radius: 6 mm", "tube is too small"),
        ("heap", "tube_radius: [2 cm, 9 cm], count: [10, 5000]", "tube is too small"),
        ("heap", "shape: cylinder", "only sphere and shell"),
        ("heap", "speed: 2", "does not support speed"),
        ("drum", "drum_radius: 5 cm", "drum is too small"),
        ("drum", "drum_length: 5 mm", "drum is too small"),
        ("drum", "drum_speed: 0", "needs a duration"),
        ("incline", "count: 3", "does not support count"),
    ],
)
def test_what_cannot_run_is_refused(rollsweep, scene, parameters, cause):
    rollsweep.write("a.yaml", f"scene: {scene}\nparameters: {{{parameters}}}")
    message = rollsweep.refusal("check", "a.yaml")
    assert message.startswith("a.yaml:2:") and cause in message


@pytest.mark.parametrize(
    "scene, parameters, words",
    [
        ("heap", "count: 200", "depends on its count"),
        ("heap", "crr: 5", "For a per cent"),
        ("drum", "drum_speed: 30", "cling to the drum's wall"),
        ("drum", "drum_speed: 5 rpm, duration: 2", "turns by only 60 degrees"),
    ],
)
def test_pitfalls_get_a_note(rollsweep, scene, parameters, words):
    rollsweep.write("a.yaml", f"scene: {scene}\nparameters: {{{parameters}}}")
    assert words in rollsweep("check", "a.yaml").stderr
