"""`record: {frames: T}`, the layers of a drum, and regions in the trajectory."""

import filecmp

import numpy as np
import pytest
import xarray as xr

FALL = """scene: custom
parameters: {count: [3, 5], radius: [4 mm, 5 mm], duration: 0.3 s, timestep: 1 ms}
obstacles: [{kind: plane, position: [0, 0, -1]}]
grains: [{fill: {radius: 3 cm, height: 3 cm}}]
regions: [{name: out, size: [1, 1, 0.1], position: [0, 0, -0.25], removes: true}]
record: {frames: 50 ms, every: 50 ms, grains: true}
"""
DRUM = "scene: drum\nparameters: {count: 400, drum_wall: rough, duration: 1.5 s}\n"


def test_frames_follow_a_free_fall(rollsweep):
    path = rollsweep.file(FALL)
    frames = xr.load_dataset(path, group="frames")
    assert frames.x.dims == ("count", "mean_radius", "time", "grain")
    falling = frames.sel(count=5).isel(time=slice(4))
    assert falling.time.values.tolist() == [0, 0.05, 0.1, 0.15]
    assert abs(falling.vz + 9.81 * falling.time).max() < 1e-9
    drop = falling.z.sel(time=0) - falling.z - 9.81 * falling.time * (falling.time + 1e-3) / 2
    assert abs(drop).max() < 1e-9 and falling.z.notnull().all()
    assert frames.radius.sel(count=3).isel(grain=[3, 4]).isnull().all()


def test_a_frame_between_two_steps_has_the_velocity_of_its_own_time(rollsweep):
    path = rollsweep.file(FALL.replace("frames: 50 ms", "frames: 12.3 ms"))
    falling = xr.load_dataset(path, group="frames").sel(count=5).isel(time=slice(10))
    assert falling.vz.notnull().all() and abs(falling.vz + 9.81 * falling.time).max() < 1e-9


def test_a_removed_grain_keeps_its_row_and_is_counted_by_its_region(rollsweep):
    path = rollsweep.file(FALL.replace("height: 3 cm", "height: 30 cm").replace("[3, 5]", "200"))
    frames, paths = (xr.load_dataset(path, group=name) for name in ("frames", "trajectory"))
    gone = frames.z.isnull() & frames.radius.notnull()
    masses = 2500 * 4 / 3 * np.pi * frames.radius**3
    assert 0 < gone.isel(mean_radius=0).sel(time=0.25).sum() <= 200
    lived = paths.out_count.notnull().values
    assert np.array_equal(gone.sum("grain").values[lived], paths.out_count.values[lived])
    assert masses.where(gone).sum("grain").values[lived] == pytest.approx(
        paths.out_mass.values[lived]
    )


@pytest.mark.parametrize("count", ["[3, 5]", "[4100, 4200]"])
def test_frames_survive_shards_and_verify(rollsweep, count):
    text = FALL.replace("[3, 5]", count).replace("3 cm", "30 cm").replace("0.3 s", "[1 ms, 4 ms]")
    whole = rollsweep.file(text.replace("50 ms", "2 ms").replace("[4 mm, 5 mm]", "4 mm"))
    for shard in range(2):
        rollsweep("run", whole.with_suffix(".yaml"), "--shard", f"{shard}/2", "-o", f"{shard}.h5")
    rollsweep("merge", "0.h5", "1.h5", "-o", "merged.h5")
    assert filecmp.cmp(whole, rollsweep.folder / "merged.h5", shallow=False)
    assert rollsweep("verify", whole, "--sample", 1).stdout.startswith("bit-identical")


@pytest.mark.parametrize(
    "text, cause",
    [
        ("record: {frames: 1 s}", "no grains"),
        ("{scene: heap, record: {frames: 1 ns}}", "too many samples"),
        ("{scene: heap, record: {frames: true}}", "frames"),
        ("{scene: heap, record: {layers: true}}", "drum"),
    ],
)
def test_refusals(rollsweep, text, cause):
    rollsweep.write("a.yaml", text)
    message = rollsweep.refusal("check", "a.yaml")
    assert message.startswith("a.yaml:1: ") and cause in message


@pytest.mark.unsanitized
@pytest.mark.parametrize("sense", [1, -1])
def test_the_bed_is_what_the_frames_show(rollsweep, sense):
    text = DRUM + "record: {layers: true, frames: 10 ms}"
    path = rollsweep.file(text, "--set", f"drum_speed={2 * sense}")
    data, layers = xr.load_dataset(path), xr.load_dataset(path, group="layers")
    frames = xr.load_dataset(path, group="frames").sel(time=slice(0.5, None))
    angle = np.radians(float(data.surface_angle))
    along = sense * frames.x * np.cos(angle) + frames.z * np.sin(angle)
    height = frames.z * np.cos(angle) - sense * frames.x * np.sin(angle)
    downhill = -sense * frames.vx * np.cos(angle) - frames.vz * np.sin(angle)

    places = np.linspace(-0.025, 0.025, 6)
    tops = [height.where(abs(along - place) < 0.005).max("grain").mean() for place in places]
    assert abs(np.degrees(np.polyfit(places, tops, 1)[0])) < 3
    assert data.surface_angle == pytest.approx(float(data.dynamic_angle), abs=6)
    middle = abs(along) < 0.01
    surface = float(layers.depth[0] - layers.axis_distance[0])
    drum = float(data.drum_radius)
    segment = drum**2 * np.arccos(-surface / drum) + surface * np.sqrt(drum**2 - surface**2)
    solids = (4 / 3 * np.pi * frames.radius[0] ** 3).sum()
    # Columns pack from 0.47 to 0.54 in data/liggghts_heaps.csv, and a flow swells a little.
    assert 0.45 < solids / (segment * data.drum_length) < 0.54
    on_top = downhill.where(middle & (height > surface - 0.01)).mean()
    assert data.surface_speed == pytest.approx(float(on_top), rel=0.1)
    turning = downhill.where(middle & (abs(surface - height - data.flow_depth) < 0.003)).mean()
    assert abs(turning) < 0.15 * data.surface_speed
    deepest = layers.isel(layer=-1)
    assert deepest.downhill_speed == pytest.approx(-2 * float(deepest.axis_distance), rel=0.1)


def test_a_grain_has_one_number_in_both_groups(rollsweep):
    path = rollsweep.file(
        """scene: custom
parameters: {count: 12, radius: [4 mm, 5 mm], duration: 0.2, timestep: 1 ms}
obstacles: [{kind: plane, position: [0, 0, -1]}]
grains: [{rate: 50 g/s, fill: {radius: 2 cm, height: 3 cm, position: [0, 0, 1 cm]}}]
regions: [{name: bin, size: [1, 1, 0.1], position: [0, 0, -0.06], removes: true}]
record: {frames: 0.05, grains: true}"""
    )
    grains = xr.load_dataset(path, group="grains").sel(mean_radius=0.005)
    last = xr.load_dataset(path, group="frames").sel(mean_radius=0.005, time=0.2)
    assert grains.z[0].isnull() and grains.z.notnull().any()  # the first has been removed
    np.testing.assert_array_equal(grains.z, last.z)
    np.testing.assert_array_equal(grains.radius, last.radius.where(last.z.notnull()))
    for group in (grains, last):
        np.testing.assert_array_equal(group.grain_radius, last.radius)
    assert rollsweep("verify", path).stdout.startswith("bit-identical")
