import h5py
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from conftest import Shell
from PIL import Image, ImageSequence

TEXT = "parameters: {model: [none, clamped], shape: [sphere, hoop], crr: 0.2, duration: 2}"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return Shell(tmp_path_factory.mktemp("replay")).file(TEXT)


def blue_of_each_frame(path):
    for frame in ImageSequence.Iterator(Image.open(path)):
        pixels = np.asarray(frame.convert("RGB"), dtype=int)
        yield (pixels[..., 2] - pixels[..., 0] > 60) & (pixels[..., 2] > pixels[..., 1])


def test_every_step_is_recorded_and_the_turning_shows(rollsweep, path):
    rollsweep(
        "replay",
        path,
        "--at",
        "model=none,clamped",
        "shape=sphere",
        "--to",
        "1",
        "-o",
        "a.gif",
        "--camera",
        "follow",
    )
    stored = xr.load_dataset(path).sel(shape="sphere")
    for model, rows in pd.read_csv(rollsweep.folder / "a.csv").groupby("model"):
        assert rows.time.iloc[-2] < 1 - 1e-9 < rows.time.iloc[-1]
        assert rows.x.iloc[-1] == pytest.approx(
            rows.time.iloc[-1] if model == "none" else float(stored.distance.sel(model=model)),
            rel=1e-9,
        )
        np.testing.assert_allclose(2 * np.arctan2(rows.qy, rows.qw), rows.x / 0.5, atol=1e-4)

    # The camera follows each ball, so its pattern changes only as it turns. One stops at 0.71 s.
    frames = list(blue_of_each_frame(rollsweep.folder / "a.gif"))
    assert len(frames) == 21
    change = frames[-1] != frames[-4]
    left, right = np.array_split(change, 2, axis=1)
    assert left.sum() > 300 and right.sum() == 0 and frames[-1][:, -360:].sum() > 1000


def test_a_sampled_world_by_its_number(rollsweep):
    path = rollsweep.file(
        "scene: collision\nsample: {count: 4}\n"
        "parameters: {speed: {from: 1, to: 2}, duration: 0.1, timestep: 5 ms}"
    )
    rollsweep("replay", path, "--at", "world=2", "--stride", 10, "-o", "out")
    rows = pd.read_csv(rollsweep.folder / "out/replay.csv")
    assert rows.time.tolist() == [0, 0, 0.05, 0.05, 0.1, 0.1] and rows.body.tolist() == [0, 1] * 3
    assert rows.vx[0] == pytest.approx(float(xr.load_dataset(path).speed[2]), rel=1e-14)
    assert "world=NUMBER" in rollsweep.refusal("replay", path, "--at", "speed=1")


@pytest.mark.parametrize(
    "terms, cause",
    [
        ("model=none", "needs a value of shape; it is sphere, hoop"),
        ("model=spring shape=hoop", "model is never spring in this sweep; it is none, clamped"),
        ("modle=none", "did you mean 'model'?"),
        ("model=none model=clamped", "repeated key"),
        ("model", "KEY=VALUE"),
        ("world=4", "the limit is 3"),
        ("world=1 --from=5", "nothing to show"),
    ],
)
def test_refusals(rollsweep, path, terms, cause):
    assert cause in rollsweep.refusal("replay", path, "--at", *terms.split())


def test_twenty_sampled_axes_each_have_their_column(rollsweep):
    names = [f"depth_{number}" for number in range(20)]
    variables = ", ".join(f"{name}: {{from: -2e-5, to: -1e-5}}" for name in names)
    planes = ", ".join(f"{{kind: plane, position: [0, 0, {name}]}}" for name in names)
    path = rollsweep.file(
        f"scene: custom\nsample: {{count: 2}}\nvariables: {{{variables}}}\n"
        f"parameters: {{duration: 0.02}}\nobstacles: [{planes}]\nstart: [0, 0]"
    )
    rollsweep("replay", path, "--at", "world=1", "-o", "a.gif")
    table, stored = rollsweep.folder / "a.csv", xr.load_dataset(path).sel(world=1)
    assert {line.count(",") + 1 for line in table.read_text().splitlines()} == {1 + 20 + 17}
    first = pd.read_csv(table, float_precision="round_trip").iloc[0]
    assert first[names].tolist() == [stored[name].item() for name in names]


def test_a_ball_shows_in_a_cone_until_a_region_removes_it(rollsweep):
    path = rollsweep.file(
        """scene: custom
parameters: {radius: 0.02, crr: 0.01, duration: 1}
obstacles: [{kind: revolved, points: [[0.04, 0], [0.2, 0.2]]}]
start: [0, -0.12]
regions: [{name: out, size: [0.1, 0.1, 0.04], position: [0, 0, -0.06], removes: true}]"""
    )
    rollsweep("replay", path, "--to", "1", "-o", "a.gif")
    frames = list(blue_of_each_frame(rollsweep.folder / "a.gif"))
    assert frames[0].sum() > 100 and not frames[-1].any()  # it starts behind the near wall
    pixels = np.asarray(Image.open(rollsweep.folder / "a.gif").convert("RGB"), dtype=int)
    is_green = (pixels[..., 1] - pixels[..., 0] > 50) & (pixels[..., 1] > pixels[..., 2])
    assert is_green.sum() > 30  # the region
    last = pd.read_csv(rollsweep.folder / "a.csv").iloc[-1]
    assert last.z > -0.04 and last.time == pytest.approx(xr.load_dataset(path).out_time, abs=0.006)


def test_an_obstacle_moves_and_vanishes(rollsweep):
    path = rollsweep.file(
        """scene: custom
parameters: {radius: 0.02, duration: 0.6}
obstacles:
  - {kind: plane}
  - {kind: box, size: [0.06, 0.06, 0.06], position: [-0.1, 0.1, 0.03], velocity: [0.5, 0, 0],
     starts: 0.1, vanishes: 0.5}
start: [0, 0]"""
    )
    rollsweep("replay", path, "-o", "a.gif")
    columns = []
    for frame in ImageSequence.Iterator(Image.open(rollsweep.folder / "a.gif")):
        pixels = np.asarray(frame.convert("RGB"), dtype=int)
        columns.append(np.nonzero(pixels[..., 0] - pixels[..., 2] > 25)[1])
    assert columns[0].mean() == pytest.approx(columns[2].mean()) and not columns[-1].size
    pixels_in_a_metre = 270 / (24 * 0.02)
    way = columns[8].mean() - columns[0].mean()
    assert way == pytest.approx(0.15 * pixels_in_a_metre, rel=0.08)


def test_a_stride_keeps_the_end_of_uneven_steps(rollsweep):
    done = rollsweep(
        "replay", rollsweep.file("parameters: {crr: 0.2}"), "--stride", 1000, "-o", "a"
    )
    rows = pd.read_csv(rollsweep.folder / "a/replay.csv")
    assert rows.x.tolist() == pytest.approx([0, 1.4 / (2 * 9.81 * 0.2)], rel=1e-5)
    assert "differs" not in done.stderr


def test_the_start_of_a_world_too_long_to_replay_is_replayed(rollsweep):
    path = rollsweep.file("parameters: {model: none, timestep: 10 ms, duration: 1}")
    with h5py.File(path, "r+") as file:
        file["steps"][()] = 10**8
    assert "too many steps" in rollsweep.refusal("replay", path)
    assert rollsweep("replay", path, "--to", "0.2", "-o", "a.gif").stderr == ""
    np.testing.assert_allclose(pd.read_csv(rollsweep.folder / "a.csv").x, np.arange(21) / 100)
