"""Asking backwards with `solve`."""

import re

import h5py
import numpy as np
import pytest
import xarray as xr
from conftest import ROOT, findings_of
from laws import worst, worst_error
from scipy.integrate import solve_ivp
from scipy.optimize import fsolve

SOLVED, OUT_OF_BOUNDS, NOT_CONVERGED = range(3)
UNIQUE, NO_EFFECT, DEPENDENT, SEPARATE = range(4)
G = 9.81
REACH = """
parameters: {radius: 5 cm, speed: [0.1, 1, 2, 30]}
solve: {for: {crr: [0.01, 0.3]}, until: {stop_distance: 2 m}}
record: {every: 0.5}
"""


def solve(unknowns, targets):
    return f"solve: {{for: {{{unknowns}}}, until: {{{targets}}}}}"


def test_the_onset_of_rolling_is_the_arctangent_of_crr(rollsweep):
    boundary = solve("incline: [0, 45]", "status: moving")
    data = rollsweep.sweep(
        extra=boundary, crr=[0.002, 0.05, 0.4], shape=["sphere", "hoop"], speed=0, duration=1
    )
    assert (data.solve_status == SOLVED).all() and (data.status == 2).all()
    assert (data.solve_not_unique == UNIQUE).all()
    assert worst_error(data.incline, np.degrees(np.arctan(data.crr))) < 1e-3


def end_of_putt(launch, slope, crr):
    def rates(_, state):
        velocity = state[2:]
        drag = crr * np.cos(slope) * velocity / np.hypot(*velocity)
        return [*velocity, *(G / 1.4 * (np.array([np.sin(slope), 0]) - drag))]

    def stops(_, state):
        return np.hypot(*state[2:]) - 1e-4

    stops.terminal = True
    speed, heading = launch[0], np.radians(launch[1])
    start = [0, 0, speed * np.cos(heading), speed * np.sin(heading)]
    return solve_ivp(rates, (0, 60), start, events=stops, rtol=1e-9, atol=1e-11, max_step=0.02).y[
        :2, -1
    ]


@pytest.mark.parametrize(
    "bounds", ["speed: [0.5, 4], heading: [60, 120]", "speed: [0, 10], heading: [0, 180]"]
)
def test_a_putt_across_a_slope_agrees_with_an_integration(rollsweep, bounds):
    putt = solve(bounds, "final_x: 0, final_y: 3 m")
    data = rollsweep.sweep(extra=putt, radius="21.3 mm", crr=0.08, incline="2 %")
    assert data.incline == pytest.approx(np.degrees(np.arctan(0.02)))
    assert np.hypot(data.final_x, data.final_y - 3) < 1e-3 and data.solve_runs <= 60
    assert data.solve_not_unique == UNIQUE and data.speed_other.isnull()
    expected = fsolve(
        lambda x: end_of_putt(x, np.arctan(0.02), 0.08) - [0, 3], [1.8, 98], epsfcn=1e-8
    )
    assert [float(data.speed), float(data.heading)] == pytest.approx(expected, rel=1e-3)


def test_a_target_out_of_reach_costs_only_its_own_point(rollsweep):
    rollsweep.write("a.yaml", REACH)
    rollsweep("run", "a.yaml", "-o", "a.h5")
    data = xr.load_dataset(rollsweep.folder / "a.h5")
    assert data.solve_status.values.tolist() == [OUT_OF_BOUNDS, SOLVED, SOLVED, OUT_OF_BOUNDS]
    assert data.crr[[0, 3]].isnull().all() and data.distance[[0, 3]].isnull().all()
    solved = data.isel(speed=[1, 2])
    expected = 1.4 * solved.speed**2 / (2 * G * 2)
    assert worst_error(solved.crr, expected) < 1e-5
    assert worst_error(solved.coefficient, 0.05 * expected) < 1e-5
    farthest = 1.4 * 0.1**2 / (2 * G * 0.01)
    lines = findings_of(data)["solve_out_of_bounds"]["message"].splitlines()
    assert any("speed=0.1 m/s" in line and f"to {farthest:.4g} m" in line for line in lines)
    assert "not solved" in rollsweep.refusal("replay", "a.h5", "--at", "speed=30")


def test_a_miss_is_told_in_the_unit_of_the_target(rollsweep):
    text = "parameters: {speed: [100 cm/s, 150 cm/s]}\n" + solve(
        "crr: [0.1, 0.2]", "stop_distance: 50 cm"
    )
    data = xr.load_dataset(rollsweep.file(text, "--set", "solve.until.stop_distance=900 mm"))
    message = findings_of(data)["solve_out_of_bounds"]["message"]
    assert "At speed=100 cm/s, stop_distance reaches" in message
    reached = re.search(r"from (\S+) mm to (\S+) mm, and its target is 900 mm; widen", message)
    assert [float(each) for each in reached.groups()] == pytest.approx(
        [1000 * reach(1, 0.2), 1000 * reach(1, 0.1)], rel=2e-3
    )


def test_it_gives_the_same_bits_however_it_is_run(rollsweep):
    whole = rollsweep.file(REACH, "--threads", "1")
    assert rollsweep.file(REACH, "--threads", "3").read_bytes() == whole.read_bytes()
    shards = [rollsweep.file(REACH, "--shard", f"{k}/3") for k in range(3)]
    rollsweep("merge", *shards, "-o", "merged.h5")
    assert (rollsweep.folder / "merged.h5").read_bytes() == whole.read_bytes()
    assert rollsweep("verify", whole, "--sample", "2").stdout.startswith("bit-identical")
    paths = xr.load_dataset(whole, group="trajectory")
    assert float(paths.x.sel(speed=1).max()) == pytest.approx(2, rel=1e-4)


@pytest.mark.unsanitized
def test_the_answer_is_drawn_replayed_and_reported(rollsweep):
    path = rollsweep.file(REACH)
    assert "crr.png" in rollsweep("plot", path, "-o", ".", "--format", "png").stdout
    assert (
        "differs"
        not in rollsweep("replay", path, "--at", "speed=2", "--every", 1000, "-o", "a.gif").stderr
    )
    last = (rollsweep.folder / "a.csv").read_text().splitlines()[-1].split(",")
    assert float(last[4]) == pytest.approx(2, rel=1e-4)
    rollsweep("report", path, "-o", "a.html")


def test_a_world_that_never_stops_is_no_answer(rollsweep):
    data = rollsweep.sweep(
        extra=solve("speed: [0.1, 5]", "distance: 3"), model=["none", "clamped"], duration=6
    )
    assert data.solve_status.values.tolist() == [NOT_CONVERGED, SOLVED]
    assert data.speed[0].isnull()


def test_a_target_next_to_worlds_without_a_result_is_found(rollsweep):
    data = rollsweep.sweep(extra=solve("incline: [-20, 30]", "stop_distance: 20"), crr=0.04)
    slope = np.radians(data.incline)
    assert worst_error(1.4 / (2 * G * (0.04 * np.cos(slope) - np.sin(slope))), 20) < 1e-4


def test_a_time_is_met_to_the_tolerance(rollsweep):
    data = rollsweep.sweep(extra=solve("speed: [0.1, 5]", "stop_time: 2.0012"), crr=0.04)
    assert float(data.stop_time) == pytest.approx(2.0012, rel=1e-5)
    assert float(data.speed) == pytest.approx(2.0012 * G * 0.04 / 1.4, rel=1e-5)


def test_a_time_is_met_to_half_of_a_step_that_is_given(rollsweep):
    target = solve("speed: [0.1, 5]", "stop_time: 2.0012")
    data = rollsweep.sweep(extra=target, crr=0.04, timestep="5 ms")
    assert data.solve_status == SOLVED and data.stop_time == pytest.approx(2)


def test_a_variable_can_be_the_unknown(rollsweep):
    layout = """
variables: {edge: 1}
obstacles: [{kind: plane}, {kind: box, size: [10, 1, 0.2], position: [edge, 0, -0.1], crr: 0.2}]
start: [0, 0]
""" + solve(
        "edge: [5.1, 9]", "final_x: 1"
    )
    data = rollsweep.sweep("custom", layout, radius=0.05, crr=0.02, speed=1)
    hard = (0.2 - 1.4 / (2 * G)) / (0.2 - 0.02)
    assert data.edge.units == "m" and worst(data.edge - 5 - hard) < 1e-3


def test_two_targets_out_of_reach_are_out_of_bounds(rollsweep):
    putt = solve("speed: [0.5, 1], heading: [60, 120]", "final_x: 0, final_y: 3 m")
    assert rollsweep.sweep(extra=putt, crr=0.08).solve_status == OUT_OF_BOUNDS


@pytest.mark.unsanitized
def test_a_noisy_result_gets_an_interval(rollsweep):
    grains = "scene: heap\nparameters: {count: 60, tube_radius: 2 cm, seed: [1, 2, 3, 4]%s}\n"
    many = "seed={from: 1, to: 24, step: 1}"  # so that the target has little noise of its own
    known = xr.load_dataset(
        rollsweep.file(grains % ", crr: 0.2", "--set", many)
    ).centre_height.mean()
    rollsweep.write(
        "a.yaml", grains % "" + solve("crr: [0.05, 0.6]", f"centre_height: {float(known)}")
    )
    summary = rollsweep("run", "a.yaml", "-o", "a.h5").stdout
    data = xr.load_dataset(rollsweep.folder / "a.h5")
    assert (data.solve_runs == 10).all() and (data.crr_low < data.crr).all()
    reach = 3.182 * data.crr.std(ddof=1) / 2
    assert f"{float(data.crr.mean() + reach):.3g}, from 4 seeds" in summary
    assert abs(data.crr.mean() - 0.2) < 1.5 * reach
    assert findings_of(data)["smooth_floor"]["worlds"] == (data.crr < 0.4).sum()


@pytest.mark.unsanitized
def test_the_interval_of_one_seed_allows_for_the_luck_of_its_fill(rollsweep):
    """A few grains fall on a slope from where the fill has put them, and roll into a region."""
    text = """scene: custom
parameters: {count: 3, crr: 0.01, seed: {from: 1, to: %d, step: 1}%s}
obstacles: [{kind: plane, normal: [1, 0, 2], position: [0, 0, -3 cm]}]
grains: [{fill: {radius: 4 cm, height: 1.2 cm}}]
regions: [{name: low, size: [0.1, 1, 1], position: [0.2, 0, 0], removes: true}]
"""
    known = xr.load_dataset(rollsweep.file(text % (1000, ", gravity: 8"))).low_time.mean()
    search = solve("gravity: [4, 16]", f"low_time: {float(known)}")
    data = xr.load_dataset(rollsweep.file(text % (100, "") + search))
    assert ((data.gravity_low <= 8) & (8 <= data.gravity_high)).sum() >= 88


@pytest.mark.unsanitized
@pytest.mark.parametrize("floor", ["heap_floor: rough", "wall_crr: 0.6, wall_friction: 0.8"])
def test_a_search_on_a_floor_that_grips_has_no_doubt_of_it(rollsweep, floor):
    grains = f"scene: heap\nparameters: {{count: 150, tube_radius: 2 cm, crr: 0.3, {floor}}}\n"
    search = solve("friction: [0.02, 0.6]", "centre_height: 8.3 mm")
    data = xr.load_dataset(rollsweep.file(grains + search))
    assert data.solve_status == 0 and "smooth_floor" not in findings_of(data)


@pytest.mark.parametrize(
    "unknowns, targets, cause",
    [
        ("crrr: [0, 1]", "distance: 1", "crr"),
        ("crr: 1", "distance: 1", "two bounds"),
        ("crr: [1, 0]", "distance: 1", "lower bound"),
        ("crr: [-1, 1]", "distance: 1", "negative"),
        ("model: [none, clamped]", "distance: 1", "cannot be an unknown"),
        ("speed: [0, 1]", "distance: 1", "both an axis and an unknown"),
        ("density: [1, 2]", "distance: 1", "leave mass out"),
        ("crr: [0, 1]", "distance: 1, stop_time: 2", "as many targets"),
        ("crr: [0, 1]", "distance: 1 s", "wrong unit"),
        ("crr: [0, 1]", "steps: 1", "cannot be a target"),
        ("crr: [0, 1], slip: [0, 1]", "status: moving, distance: 1", "one unknown"),
    ],
)
def test_a_request_that_makes_no_sense_is_refused(rollsweep, unknowns, targets, cause):
    rollsweep.write("a.yaml", "parameters: {speed: [1, 2], mass: 2}\n" + solve(unknowns, targets))
    message = rollsweep.refusal("check", "a.yaml")
    assert message.startswith("a.yaml:2:") and cause in message


def test_a_target_can_be_swept(rollsweep):
    extra = "variables: {goal: [50 cm, 2 m]}\n" + solve("speed: [0.1, 5]", "stop_distance: goal")
    data = rollsweep.sweep(extra=extra, crr=0.04)
    assert data.goal.units == "m"
    assert worst_error(data.speed, np.sqrt(2 * G * 0.04 / 1.4 * data.goal)) < 1e-4


def test_a_ball_that_ends_spinning_is_an_answer(rollsweep):
    data = rollsweep.sweep(extra=solve("speed: [0.1, 3]", "final_x: 1 m"), crr=0.1, spin=5)
    assert float(data.speed) == pytest.approx(np.sqrt(2 * G * 0.1 / 1.4), rel=1e-4)
    assert float(data.final_spin) == pytest.approx(5)


def test_a_target_that_is_met_in_motion_says_so(rollsweep):
    data = rollsweep.sweep(extra=solve("speed: [1, 3]", "final_x: 1 m"), crr=0.01, duration=0.5)
    assert "duration" in findings_of(data)["solve_hindered"]["message"]
    why = data.solve_why_moving
    assert data.solve_status == NOT_CONVERGED
    assert why.flag_meanings.split()[int(why)] == "slowing"


@pytest.mark.unsanitized
def test_a_target_inside_a_jump_names_its_place(rollsweep):
    """Past the crest of a hump, a ball runs down the far side, so it never stops near the top."""
    x = np.linspace(-1, 3, 81)
    points = np.column_stack([x, 0.05 * np.exp(-((x / 0.2) ** 2))]).round(6).tolist()
    ground = f"obstacles: [{{kind: profile, points: {points}}}]\nstart: [-0.9, 0]\n"
    extra = ground + solve("speed: [1, 1.5]", "final_x: 0.1")
    data = rollsweep.sweep("custom", extra, radius="1 cm", crr=0.05)
    assert data.solve_status == NOT_CONVERGED
    # It stops on the far side where the slope is crr, near x = 0.02, with all its energy spent.
    assert float(data.solve_jump) == pytest.approx(
        (2 * G * (0.05 + 0.05 * 0.92) / 1.4) ** 0.5, 0.02
    )


def test_the_stimpmeter_gives_the_coefficient_of_its_release_speed(rollsweep):
    text = (ROOT / "experiments/stimpmeter.yaml").read_text()
    data = xr.load_dataset(rollsweep.file(text, "--set", "reading=10 ft"))
    assert float(data.crr) == pytest.approx(1.4 * 1.83**2 / (2 * G * 3.048), rel=4e-3)


def reach(speed, crr):
    return 1.4 * speed**2 / (2 * G * crr)


def summary_and_data(rollsweep, text):
    summary = rollsweep("run", rollsweep.write("a.yaml", text), "-o", "a.h5", "-j", 1).stdout
    return summary, xr.load_dataset(rollsweep.folder / "a.h5")


@pytest.mark.parametrize("timestep", ["auto", "1 ms"])
@pytest.mark.parametrize("speed", [0.9, 0.85])
def test_an_answer_beyond_a_plateau_is_found(rollsweep, speed, timestep):
    """Short of the wall, restitution changes nothing. Beyond it, even steps give fine teeth."""
    wall = "obstacles: [{kind: plane}, {kind: plane, normal: [-1, 0, 0], position: [1, 0, 0]}]\n"
    wall += "start: [0, 0]\n"
    ball = dict(radius="28.6 mm", crr=0.02, friction=0.2, timestep=timestep)
    known = rollsweep.sweep("custom", wall, speed=speed, restitution=0.8, **ball)
    targets = f"final_x: {float(known.final_x):.4f}, stop_time: {float(known.stop_time):.3f}"
    wall += solve("speed: [0.1, 1], restitution: [0.3, 0.95]", targets)
    data = rollsweep.sweep("custom", wall, **ball)
    assert [float(data.speed), float(data.restitution)] == pytest.approx([speed, 0.8], rel=3e-3)
    assert data.solve_not_unique == UNIQUE


def test_a_whole_turn_of_the_heading_is_no_second_answer(rollsweep):
    text = "parameters: {crr: 0.2}\n"
    text += solve("speed: [0.1, 3], heading: [0, 360]", "final_x: 1, final_y: 0")
    _, data = summary_and_data(rollsweep, text)
    assert data.solve_status == SOLVED and data.solve_not_unique == UNIQUE


@pytest.mark.parametrize(
    "bounds, height", [("0, 160", 1.42), ("83, 260", 1.4265), ("20, 130", 1.2)]
)
def test_both_answers_beside_a_peak_are_found(rollsweep, bounds, height):
    text = "parameters: {radius: 2 cm, crr: 0.05}\n"
    text += solve(f"heading: [{bounds}]", f"final_y: {height}")
    summary, data = summary_and_data(rollsweep, text)
    first = np.degrees(np.arcsin(height / reach(1, 0.05)))
    found = sorted([float(data.heading), float(data.heading_other)])
    assert found == pytest.approx([first, 180 - first], abs=0.15)
    assert data.solve_not_unique == SEPARATE
    assert summary.index("not unique") < summary.index("heading =")


@pytest.mark.parametrize(
    "unknowns, targets, cause",
    [
        ("mass: [0.1, 2]", f"stop_distance: {reach(1, 0.2)}", NO_EFFECT),
        ("speed: [0.1, 3], mass: [0.1, 2]", "stop_distance: 1, final_x: 1", NO_EFFECT),
        ("speed: [0.1, 3], crr: [0.05, 0.3]", "stop_distance: 1, final_x: 1", DEPENDENT),
        ("speed: [0.1, 3], heading: [-80, 30]", "stop_distance: 1.1, final_x: 1", SEPARATE),
        ("speed: [0.1, 3], crr: [0.05, 0.3]", "stop_distance: 1, stop_time: 2", UNIQUE),
        ("speed: [1.6740, 1.6742]", "stop_distance: 1", UNIQUE),
    ],
)
def test_an_answer_that_is_not_unique_says_why(rollsweep, unknowns, targets, cause):
    text = "parameters: {crr: 0.2, speed: 1}\n" + solve(unknowns, targets)
    _, data = summary_and_data(rollsweep, text)
    assert data.solve_status == SOLVED and data.solve_not_unique == cause
    kinds = {NO_EFFECT: ["solve_no_effect"], DEPENDENT: ["solve_dependent_targets"]}
    kinds |= {SEPARATE: ["solve_separate_answers"], UNIQUE: []}
    assert [kind for kind in findings_of(data) if kind.startswith("solve_")] == kinds[cause]
    if cause == DEPENDENT:
        assert reach(data.speed_other, data.crr_other) == pytest.approx(1, rel=2e-4)


def test_a_status_that_changes_twice_is_not_unique(rollsweep):
    boundary = solve("incline: [-20, 30]", "status: moving")
    data = rollsweep.sweep(extra=boundary, crr=0.1, speed=0, duration=1)
    onset = np.degrees(np.arctan(0.1))
    assert data.solve_not_unique == SEPARATE
    assert [float(data.incline), float(data.incline_other)] == pytest.approx([-onset, onset], 1e-3)


def test_variables_keep_the_names_of_later_results(rollsweep):
    extra = "variables: {speed_other: [1, 2], solve_not_unique: 0.2}\n"
    extra += solve("speed: [0.1, 5]", "stop_distance: speed_other")
    data = rollsweep.sweep(extra=extra, crr="solve_not_unique")
    assert worst_error(reach(data.speed, 0.2), data.speed_other) < 1e-4


def test_worlds_without_the_result_are_counted_and_named(rollsweep):
    """Only a ball that is fast enough enters the region, and then it is too fast."""
    text = """scene: custom
parameters: {crr: 0.2}
obstacles: [{kind: plane}]
start: [0, 0]
regions: [{name: far, size: [1, 1, 1], position: [1.5, 0, 0]}]
"""
    _, data = summary_and_data(rollsweep, text + solve("speed: [0.5, 2]", "far_time: 5"))
    assert data.solve_status == OUT_OF_BOUNDS and 0 < data.solve_blanks < data.solve_runs
    message = findings_of(data)["solve_blanks"]["message"]
    assert f"{int(data.solve_runs)} worlds" in message
    assert f"{int(data.solve_blanks)} gave no far_time" in message


def test_verify_compares_the_worlds_tried(rollsweep):
    path = rollsweep.file(REACH)
    with h5py.File(path, "r+") as file:
        file["solve_runs"][1] += 1
    assert "solve_runs" in rollsweep("verify", path, code=3).stdout


def test_seeds_that_fail_in_two_ways_are_counted_apart(rollsweep):
    path = rollsweep.write("a.h5", (ROOT / "tests/formats/0.2-solve-heap.h5").read_bytes())
    with h5py.File(path, "r+") as file:
        file["solve_status"][:] = [OUT_OF_BOUNDS, NOT_CONVERGED]
    found = findings_of(path)
    assert found["solve_out_of_bounds"]["worlds"] == found["solve_not_converged"]["worlds"] == 1
