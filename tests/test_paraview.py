"""`replay -o RUN.pvd`, read by VTK's own reader."""

from xml.etree import ElementTree

import numpy as np
import pytest
import xarray as xr

reading = pytest.importorskip("vtkmodules.vtkIOXML")
as_array = pytest.importorskip("vtkmodules.util.numpy_support").vtk_to_numpy

SCENE = """scene: custom
parameters: {duration: 0.5 s, timestep: 1 ms, seed: [1, 2]}
obstacles:
  - {kind: plane, vanishes: 0.1 s}
  - {kind: box, size: [0.1, 0.2, 0.3], position: [1, 0, 0], velocity: [0, 2, 0], starts: 0.2 s}
grains: [{count: 12, fill: &fill {radius: 3 cm, height: 5 cm}}, {count: 8, fill: *fill}]
regions: [{name: out, size: [1, 1, 0.1], position: [0, 0, -0.35], removes: true}]
record: {frames: 50 ms}
"""


def frames_of(path):
    frames = {}
    for entry in ElementTree.parse(path).iter("DataSet"):
        reader = reading.vtkXMLPolyDataReader()
        reader.SetFileName(str(path.parent / entry.get("file")))
        reader.Update()
        assert reader.GetErrorCode() == 0
        frames.setdefault(float(entry.get("timestep")), {})[entry.get("name")] = reader.GetOutput()
    return frames


def values(piece, name=None):
    return as_array(piece.GetPointData().GetArray(name) if name else piece.GetPoints().GetData())


def test_the_frames_are_those_of_the_results_file(rollsweep):
    path, name = rollsweep.file(SCENE), 'a "b" <&> é.pvd'
    rollsweep("replay", path, "--at", "seed=2", "-o", name)
    frames = frames_of(rollsweep.folder / name)
    recorded = xr.load_dataset(path, group="frames").sel(seed=2)
    for time in 0, 0.05, 0.3:
        grains, own = frames[time]["grains"], recorded.sel(time=time)
        assert grains.GetNumberOfVerts() == 20
        np.testing.assert_array_equal(values(grains, "group"), own.group)
        assert np.array_equal(values(grains), np.column_stack([own.x, own.y, own.z]))
        assert np.array_equal(values(grains, "velocity"), np.column_stack([own.vx, own.vy, own.vz]))
        assert np.array_equal(values(grains, "radius"), own.radius)
    assert frames[max(frames)]["grains"].GetNumberOfPoints() == 0

    assert set(values(frames[0.05]["obstacles"], "obstacle")) == {0, 1}
    for time, y in (0.15, 0), (0.3, 0.2):
        box = frames[time]["obstacles"]
        assert box.GetNumberOfPolys() == 12
        assert box.GetBounds() == pytest.approx([0.95, 1.05, y - 0.1, y + 0.1, -0.15, 0.15])


def test_it_replaces_only_its_own_files(rollsweep):
    path, folder = rollsweep.file("parameters: {speed: 0.1}"), rollsweep.folder / "a-frames"
    rollsweep("replay", path, "-o", "a.pvd", "--every", "10ms")
    rollsweep("replay", path, "-o", "a.pvd", "--every", "0.1s", "--from", 0.1, "--to", 0.3)
    assert list(frames_of(rollsweep.folder / "a.pvd")) == [0.1, 0.2, 0.3]
    assert len(list(folder.iterdir())) == 4
    (folder / "grains_0001.vtp").write_text("mine")
    assert "--force" in rollsweep.refusal("replay", path, "-o", "a.pvd")
    assert len(list(folder.iterdir())) == 4


def test_refusals(rollsweep):
    path = rollsweep.file(SCENE)
    assert "one world" in rollsweep.refusal("replay", path, "--at", "seed=1,2", "-o", "a.pvd")
    assert "too many" in rollsweep.refusal("replay", path, "seed=1", "-o", "a.pvd", "--every", 1e-9)


def test_frames_are_at_their_times_between_uneven_steps(rollsweep):
    """The ball stops at 0.14 s, and its steps then grow far longer than the time between frames."""
    path = rollsweep.file(
        """scene: custom
parameters: {radius: 0.1, speed: 0.2, crr: 0.2, settle: 1 s}
obstacles:
  - {kind: plane}
  - {kind: box, size: [1, 1, 1], position: [5, 0, 0], velocity: [0, 2, 0], vanishes: 0.2}
start: [0, 0]"""
    )
    rollsweep("replay", path, "-o", "a.pvd", "--every", "7ms", "--from", 0.003, "--to", 0.9)
    frames = frames_of(rollsweep.folder / "a.pvd")
    times, slowing = np.arange(0.003, 0.9, 0.007), 0.2 * 9.81 / 1.4
    assert list(frames) == pytest.approx(times)
    rolled = np.minimum(times, 0.2 / slowing)
    places = [values(frame["grains"])[0, 0] for frame in frames.values()]
    assert places == pytest.approx(0.2 * rolled - slowing * rolled**2 / 2, abs=1e-6)
    for time, frame in list(frames.items())[:20]:
        box = values(frame["obstacles"])[values(frame["obstacles"], "obstacle") == 1]
        assert box[:, 1].max() == pytest.approx(0.5 + 2 * time)


def test_the_recorded_stresses_are_on_the_surface(rollsweep):
    """A ball rests on a thin tray that is carried along, over a floor that is not recorded."""
    path = rollsweep.file(
        """scene: custom
parameters: {radius: 1 cm, mass: 1 kg, duration: 1 s}
obstacles:
  - {kind: plane, position: [0, 0, -1]}
  - {name: tray, kind: revolved, points: [[0, 0], [0.3, 0]], velocity: [0, 1, 0]}
bodies: [{position: [0.07, 0.02, 0.01], velocity: [0, 1, 0], angular_velocity: [0, 0, 0]}]
record: {pressure: tray}"""
    )
    rollsweep("replay", path, "-o", "a.pvd", "--every", "0.25s", "--to", 0.5)
    surface = frames_of(rollsweep.folder / "a.pvd")[0.5]["obstacles"]
    normal, shear = (
        as_array(surface.GetCellData().GetArray(name)) for name in ("normal_stress", "shear_stress")
    )
    corners = values(surface).reshape(-1, 3, 3)
    areas = np.linalg.norm(np.cross(*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1)), axis=1) / 2
    is_tray = values(surface, "obstacle")[::3] == 1
    assert np.isnan(normal[~is_tray]).all() and shear[is_tray].max() < 1e-3
    assert areas[is_tray].sum() == pytest.approx(np.pi * 0.3**2, rel=0.01)
    assert (normal * areas)[is_tray].sum() == pytest.approx(9.81, rel=1e-3)
    assert np.nanmax(normal) == xr.load_dataset(path, group="pressure").normal_stress.max()
    pressed = corners[normal > 0].reshape(-1, 3)
    assert [*pressed.min(axis=0), *pressed.max(axis=0)] == pytest.approx(
        [0.06, 0.5, 0, 0.12, 0.56, 0]
    )
