"""Which grains make the heap, what it stands on, and which form it has."""

import numpy as np
import pytest
import xarray as xr
from conftest import Shell, findings_of
from test_grain_pictures import default_figure

RADIUS = 0.002
FLOOR = "{kind: plane}"
LOW_FLOOR = "{kind: plane, position: [0, 0, -5 cm], crr: 1}"
PLATE = "{kind: box, size: [6 cm, 6 cm, 1 cm], position: [0, 0, -5 mm]}"
TUBE = "{kind: revolved, points: [[12 mm, 0], [12 mm, 0.2]], vanishes: settled}"
COLUMN = "{fill: {radius: 12 mm, height: 0.1}}"
SINK = "regions: [{name: off, size: [2, 2, 0.1], position: [0, 0, -0.08], removes: true}]"


def run(shell, obstacles, grains=COLUMN, more="", **parameters):
    parameters = {"radius": RADIUS, "count": 150, "crr": 0.25, "duration": 3} | parameters
    path = shell.file(
        f"scene: custom\nparameters: {parameters}\nmeasure: [heap]\nrecord: {{grains: true}}\n"
        f"obstacles: [{', '.join(obstacles)}]\ngrains: [{grains}]\n{more}"
    )
    return path, xr.load_dataset(path), xr.load_dataset(path, group="grains")


def pedestal(radius):
    return f"{{kind: post, radius: {radius}, height: 5 cm, position: [0, 0, -5 cm]}}"


def form_of(data):
    return data.heap_form.flag_meanings.split()[int(data.heap_form)]


def assert_heap_is(data, grains, chosen, base=0):
    z, radii = grains.z.values[chosen] - base, grains.radius.values[chosen]
    assert data.heap_grains == z.size and data.heap_base == pytest.approx(base, abs=1e-9)
    assert data.centre_height == pytest.approx(np.average(z, weights=radii**3))
    assert data.heap_height == pytest.approx((z + radii).max())


def surface_slope(run, grains):
    """Of a line through the highest grain in each strip, in degrees."""
    run, z = (each.values[np.isfinite(run.values)] for each in (run, grains.z))
    strips = np.floor(run / (2 * RADIUS))
    tops = [np.argmax(np.where(strips == strip, z, -np.inf)) for strip in np.unique(strips)]
    return np.degrees(np.arctan(abs(np.polyfit(run[tops], z[tops], 1)[0])))


def heavy_lines(path):
    (axes,) = default_figure(path, "grains").axes
    return axes, [np.array(line.get_data()) for line in axes.lines if line.get_lw() == 2]


@pytest.mark.parametrize("floor", [[LOW_FLOOR], []], ids=["on a floor", "for ever"])
def test_grains_that_fall_off_a_plate_do_not_count(rollsweep, floor):
    path, data, grains = run(rollsweep, [*floor, PLATE, TUBE])
    assert (grains.z < 0).any() and form_of(data) == "cone" and data.jammed_grains == 0
    assert_heap_is(data, grains, grains.z.values > 0)
    assert heavy_lines(path)[0].get_ylim()[0] == pytest.approx(0, abs=1e-6)


def test_a_pedestal_carries_the_heap_though_most_grains_fall_off(rollsweep):
    _, data, grains = run(rollsweep, [LOW_FLOOR, pedestal(0.013), TUBE])
    assert (grains.z < 0).mean() > 0.5
    assert_heap_is(data, grains, grains.z.values > 0)


def test_what_spills_round_a_thin_plate_does_not_count(rollsweep):
    floor = "{kind: plane, position: [0, 0, -3 mm]}"
    _, data, grains = run(rollsweep, [floor, pedestal(0.02), TUBE])
    assert data.heap_base == pytest.approx(0, abs=1e-9) and data.heap_grains < 150
    assert (grains.z > 0).sum() - 10 < data.heap_grains <= (grains.z > 0).sum()


@pytest.mark.parametrize("wall", ["[30 mm, 4 cm]", "[30 mm, 6 cm]"], ids=["flat", "conical"])
@pytest.mark.parametrize("below", [0, 12])
def test_grains_in_a_jammed_funnel_do_not_count(rollsweep, wall, below):
    funnel = f"{{kind: revolved, points: [[3 mm, 4 cm], {wall}, [30 mm, 0.2]]}}"
    groups = "{count: 200, fill: {radius: 14 mm, height: 0.1, position: [2 mm, 0, 6 cm]}}"
    groups += f", {{count: {below}, fill: {{radius: 2 cm, height: 1 cm}}}}" * (below > 0)
    path, data, grains = run(rollsweep, [FLOOR, funnel], groups, crr=0.4)
    fell = grains.z.values < 0.03
    assert 150 < data.jammed_grains <= (~fell).sum()
    assert {"funnel_jammed", "heap_too_flat"} & set(findings_of(data)) == {"funnel_jammed"}
    if fell.any():
        assert_heap_is(data, grains, fell)
    else:
        assert np.isnan(data.centre_height) and data.heap_grains == 0
    assert "jammed" in heavy_lines(path)[0].get_title()


def test_grains_that_stay_round_an_open_outlet_do_not_count(rollsweep):
    funnel = "{kind: revolved, points: [[12 mm, 4 cm], [24 mm, 44 mm], [24 mm, 0.2]]}"
    fill = "{fill: {radius: 24 mm, height: 0.1, position: [0, 0, 44 mm]}}"
    _, data, grains = run(rollsweep, [FLOOR, funnel], fill, count=200, crr=0.5, friction=0.8)
    stayed = grains.z.values > 0.03
    assert np.hypot(grains.x, grains.y)[stayed].min() > 3 * RADIUS
    assert "funnel_jammed" in findings_of(data)
    assert_heap_is(data, grains, ~stayed)


def test_every_grain_counts_on_a_tilted_floor(rollsweep):
    _, data, grains = run(rollsweep, ["{kind: plane, normal: [0.1, 0, 1]}", TUBE], crr=0.4)
    centre_x = np.average(grains.x, weights=grains.radius**3)
    assert_heap_is(data, grains, slice(None), base=-0.1 * centre_x)


@pytest.mark.unsanitized
def test_a_heap_that_chokes_its_funnel_ends_at_the_mouth(rollsweep):
    funnel = "{kind: revolved, points: [[11 mm, 12 mm], [18 mm, 3 cm], [18 mm, 0.2]]}"
    fill = "{fill: {radius: 17 mm, height: 0.1, position: [0, 0, 3 cm]}}"
    _, data, grains = run(rollsweep, [FLOOR, funnel], fill, count=400, crr=0.4)
    assert "funnel_jammed" in findings_of(data) and grains.z.max() > 0.025
    assert data.heap_height < 0.012 + 2 * RADIUS
    assert data.heap_grains + data.jammed_grains == 400


def shelf(turn, ends):
    """A channel 8 cm by 16 mm, turned about z. The walls at the `ends` go."""
    along = np.array([np.cos(np.radians(turn)), np.sin(np.radians(turn)), 0])
    across, pose = np.cross([0, 0, 1], along), f"axis: [0, 0, 1], angle: {turn}"

    def wall(way, distance, more=""):
        place, normal = np.round([distance * way, -way], 9).tolist()
        return f"{{kind: plane, position: {place}, normal: {normal}{more}}}"

    walls = [wall(side * across, 0.008, ", friction: 0.2, crr: 0") for side in (-1, 1)]
    walls += [wall(end * along, 0.04, ", vanishes: settled" * (end in ends)) for end in (-1, 1)]
    base = f"{{kind: box, size: [8 cm, 16 mm, 1 cm], position: [0, 0, -5 mm], {pose}}}"
    return [base, *walls], along


@pytest.mark.unsanitized
@pytest.mark.parametrize("form, turn, ends", [("ridge", 90, [-1, 1]), ("ledge", 30, [-1])])
def test_a_straight_flank_is_named_measured_and_drawn(rollsweep, form, turn, ends):
    obstacles, along = shelf(turn, ends)
    fill = "{fill: {size: [8 cm, 8 cm, 0.2], position: [0, 0, 0.1]}}"
    path, data, grains = run(rollsweep, obstacles, fill, SINK, count=550, crr=0.15)
    way = grains.x * along[0] + grains.y * along[1]
    assert form_of(data) == form and data.jammed_grains == 0
    plateau = way.where(
        grains.z > 0.8 * grains.z.max()
    ).min()  # which a ledge keeps behind its flank
    slope = surface_slope(abs(way) if form == "ridge" else way.where(way <= plateau), grains)
    assert data.repose_angle == pytest.approx(slope, abs=2 * float(data.repose_angle_stderr))
    axes, lines = heavy_lines(path)
    assert len(lines) == len(ends) and form in axes.get_title()
    assert_lines_lie_on_the_grains(axes, lines, data)


def assert_lines_lie_on_the_grains(axes, lines, data):
    discs = np.asarray(axes.collections[0].get_offsets())
    for line in lines:
        run, rise = np.abs(np.diff(line)).ravel()
        assert np.degrees(np.arctan2(rise, run)) == pytest.approx(float(data.repose_angle))
        for share in (0.25, 0.75):
            x, z = line @ [share, 1 - share]
            top = discs[abs(discs[:, 0] - x) < 1000 * RADIUS, 1].max()
            assert top == pytest.approx(z, abs=2500 * RADIUS)


@pytest.mark.unsanitized
def test_a_draw_down_leaves_a_crater_above_what_it_spills(rollsweep):
    vessel = "{kind: revolved, points: [[12 mm, 0], [32 mm, 0], [32 mm, 0.2]]}"
    obstacles = [LOW_FLOOR, vessel, "{kind: plane, vanishes: settled}"]
    fill = "{fill: {radius: 32 mm, height: 0.1}}"
    path, data, grains = run(rollsweep, obstacles, fill, count=900, crr=0.15, duration=6)
    assert form_of(data) == "crater" and data.jammed_grains == 0
    assert_heap_is(data, grains, grains.z.values > 0)
    assert np.hypot(data.flank_x, data.flank_y) < 2 * RADIUS
    axes, lines = heavy_lines(path)
    assert len(lines) == 2 and all(np.diff(line[1]) > 0 for line in lines)
    assert_lines_lie_on_the_grains(axes, lines, data)


@pytest.mark.unsanitized
def test_a_pile_of_no_form_has_a_finding_and_no_angle(rollsweep):
    """Four columns of unlike heights stand side by side, with thin walls between them."""
    places = [(0, 260), (0.0245, 60), (0.049, 260), (0.0735, 60)]
    wall = "{{kind: box, size: [0.5 mm, 1, 1], position: [{}, 0, 0]}}"
    walls = [wall.format(x) for x in (-0.01225, 0.01225, 0.03675, 0.06125, 0.08575)]
    walls += [
        f"{{kind: plane, position: [0, {y}, 0], normal: [0, {-y}, 0]}}" for y in (-0.012, 0.012)
    ]
    fills = ", ".join(
        f"{{count: {count}, fill: {{size: [24 mm, 24 mm, 0.2], position: [{x}, 0, 0.1]}}}}"
        for x, count in places
    )
    _, data, _ = run(rollsweep, [FLOOR, *walls], fills)
    assert form_of(data) == "irregular" and np.isnan(data.repose_angle)
    assert {"heap_irregular", "heap_too_flat"} & set(findings_of(data)) == {"heap_irregular"}


@pytest.mark.unsanitized
@pytest.mark.parametrize("count, seeds", [(150, 6), pytest.param(500, 8, marks=pytest.mark.long)])
def test_a_floor_a_plate_and_a_pedestal_carry_the_same_heap(tmp_path, count, seeds):
    """The supports are wide enough that only a few single grains roll off."""
    shell, half = Shell(tmp_path), 0.032 * (count / 150) ** 0.5
    plate = f"{{kind: box, size: [{2 * half}, {2 * half}, 1 cm], position: [0, 0, -5 mm]}}"
    floor, *others = (
        run(
            shell,
            [*support, TUBE],
            COLUMN.replace("0.1", "0.2"),
            count=count,
            crr=0.3,
            seed=list(range(1 + i * seeds, 1 + (i + 1) * seeds)),
        )[1]
        for i, support in enumerate([[FLOOR], [LOW_FLOOR, plate], [LOW_FLOOR, pedestal(half)]])
    )
    assert any((other.heap_grains < count).any() for other in others)
    for other in others:
        for name in "centre_height", "heap_height", "repose_angle":
            # A grain that stands on another can spin with it for ever, and there is then no angle.
            a, b = (each[name].dropna("seed").values for each in (floor, other))
            assert min(a.size, b.size) >= seeds - 1
            assert abs(a.mean() - b.mean()) < 3.5 * np.sqrt(
                (a.var(ddof=1) + b.var(ddof=1)) / seeds
            ), name
