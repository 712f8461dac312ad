"""Grains that are poured at a rate or start with a velocity, with gravity and without."""

import numpy as np
import pytest
import xarray as xr
from conftest import findings_of
from scipy.spatial.distance import pdist
from scipy.stats import kstest

G, RADIUS = 9.81, 0.005
GRAIN = 2500 * 4 / 3 * np.pi * RADIUS**3
STOPPED, MOVING = 1, 2
POUR_BLOCKED = 10
SPOUT = "fill: {radius: 3 cm, height: 3 cm, position: [0, 0, 0.1]}"
FAR_FLOOR = "{kind: plane, position: [0, 0, -5]}"
CUP = "{kind: revolved, points: [[0, 0], [20, 0], [20, 200]], unit: mm}"
BELOW = "regions: [{name: out, size: [1, 1, 0.1], position: [0, 0, -0.05], removes: true}]\n"


def scene(grains, obstacles=FAR_FLOOR, parameters="", rest=BELOW):
    return (
        f"scene: custom\nparameters: {{size_spread: 0, {parameters}}}\nobstacles: [{obstacles}]\n"
        f"grains: [{grains}]\nrecord: {{grains: true}}\n{rest}"
    )


def run(rollsweep, *arguments, **keywords):
    """Its results, its grains and its findings."""
    rollsweep.write("pour.yaml", scene(*arguments, **keywords))
    rollsweep("run", "pour.yaml", "-o", "pour.h5", "--force")
    path = rollsweep.folder / "pour.h5"
    return xr.load_dataset(path), xr.load_dataset(path, group="grains"), findings_of(path)


def places(grains):
    return np.array([grains[axis].values for axis in "xyz"]).T


@pytest.mark.parametrize("seed", range(4))
def test_a_region_below_takes_the_rate(rollsweep, seed):
    random = np.random.default_rng(seed)
    rate, count = random.uniform(0.1, 0.5), random.integers(200, 400)
    group = f"{{count: {count}, rate: {rate * 3.6} t/h, {SPOUT}}}"
    results, _, found = run(rollsweep, group, parameters=f"seed: {seed}")
    assert results["out_rate"] == pytest.approx(rate, rel=0.03)
    assert results["poured_rate"] == pytest.approx(rate, rel=0.01)
    assert results["pour_end_time"] == pytest.approx((count - 1) * GRAIN / rate, abs=0.005)
    assert results["poured_mass"] == pytest.approx(count * GRAIN)
    assert results["out_count"] == count and results["status"] == STOPPED
    assert not [kind for kind in found if kind.startswith("pour_")]


def test_the_rates_of_groups_add_up(rollsweep):
    aside = SPOUT.replace("[0, 0,", "[0.2, 0,")
    groups = f"{{count: 40, rate: 0.1, {SPOUT}}}, {{count: 100, rate: 0.25, {aside}}}"
    results, _, _ = run(rollsweep, groups)
    assert results["poured_rate"] == pytest.approx(0.35, rel=0.02)


def test_a_pour_is_spread_evenly_over_a_round_fill(rollsweep):
    """Without gravity the grains stay where they entered, and they are too few to crowd."""
    group = "{count: 300, rate: 10, fill: {radius: 0.5, height: 1}}"
    _, grains, _ = run(
        rollsweep, group, parameters="gravity: 0, duration: 0.1, timestep: 1 ms", rest=""
    )
    x, y, z = places(grains).T
    inner_area = (x**2 + y**2) / (0.5 - RADIUS) ** 2
    for shares in inner_area, np.arctan2(y, x) / (2 * np.pi) + 0.5, z:
        assert len(shares) == 300 and kstest(shares, "uniform").pvalue > 0.001


def test_a_sieve_is_poured_by_mass_and_well_mixed(rollsweep):
    group = f"{{count: 1000, sieve: [[4 mm, 0], [8 mm, 1]], rate: 200 g/s, {SPOUT}}}"
    results, _, _ = run(rollsweep, group)
    assert results["out_rate"] == pytest.approx(0.2, rel=0.03)
    half, _, _ = run(rollsweep, group, parameters="duration: 0.5 s")
    share = float(half["poured_mass"] / results["poured_mass"])
    # The masses scatter by under their mean, so that of half the grains does by under 1.6 %.
    assert 1 - half["grains_waiting"] / 1000 == pytest.approx(share, abs=0.05)


def test_a_pour_that_is_cut_short_accounts_for_every_grain(rollsweep):
    group = f"{{count: 300, rate: 0.2, {SPOUT}}}"
    around = "{name: spout, radius: 3 cm, height: 3 cm, position: [0, 0, 0.1]}, "
    rest = BELOW.replace("[{", "[" + around + "{", 1)
    results, grains, found = run(rollsweep, group, parameters="duration: 0.5 s", rest=rest)
    entered = 1 + int(results["steps"] * results["timestep"] * 0.2 / GRAIN)
    assert results["grains_waiting"] == 300 - entered
    assert results["grains_left"] + results["out_count"] == entered
    assert results["spout_share"] == pytest.approx(entered / 300)
    assert np.isfinite(grains["x"]).sum() == results["grains_left"] > 0
    assert results["status"] == MOVING and np.isnan(results["pour_end_time"])
    assert {"flow_out_of_time", "pour_unfinished"} <= found.keys()
    assert f"takes {300 * GRAIN / 0.2:.3g} s" in found["pour_outlasts_duration"]["message"]


def test_grains_enter_clear_of_everything_and_inside_a_thin_wall(rollsweep):
    results, grains, _ = run(
        rollsweep,
        "{count: 200, rate: 100, fill: {size: [0.1, 0.1, 0.1], position: [0, 0, 0.05]}}",
        CUP + ", {kind: sphere, radius: 1 cm, position: [0, 0, 0.02]}",
        "gravity: 0, timestep: 1 ms",
        "bodies: [{position: [0, 0, 0.08], radius: 1 cm}]\n",
    )
    at = places(grains)[: int(results["grains_left"])]
    assert len(at) > 20 and pdist(at).min() >= 2 * RADIUS
    assert np.hypot(*at.T[:2]).max() <= 0.02 - RADIUS
    for height in (0.02, 0.08):
        assert np.linalg.norm(at - [0, 0, height], axis=1).min() >= 0.01 + RADIUS
    assert results["why_moving"] == POUR_BLOCKED


def test_a_grain_meets_its_neighbours_as_soon_as_it_enters(rollsweep):
    """They creep too slowly to renew the list of neighbours, and the fill is one grain wide."""
    fill = "fill: {size: [10.01 mm, 10.01 mm, 10.01 mm], position: [%s, 0, 0]}"
    _, grains, _ = run(
        rollsweep,
        f"{{count: 1, rate: 1, velocity: [1 mm/s, 0, 0], {fill % 0}}},"
        f"{{count: 1, rate: 1, {fill % '10.1 mm'}}}, {{count: 2, rate: 1, {fill % '1'}}}",
        "{kind: box, size: [1 mm, 1 mm, 1 mm], vanishes: 0.1 s}, " + FAR_FLOOR,
        "gravity: 0, timestep: 1 ms, duration: 1.1 s",
        "",
    )
    assert pdist(places(grains)[:2]) == pytest.approx(2 * RADIUS, rel=0.01)


def test_a_fill_that_cannot_take_the_rate_is_warned_of(rollsweep):
    """Grains cannot fall out of it faster than a solid rod would, once it had fallen its length."""
    results, _, found = run(rollsweep, f"{{count: 400, rate: 50, {SPOUT}}}")
    assert results["poured_rate"] < 2500 * np.pi * 0.03**2 * np.sqrt(2 * G * 0.03)
    assert results["pour_shortfall"] == pytest.approx(1 - results["poured_rate"] / 50)
    assert results["grains_waiting"] == 0 and "pour_too_slow" in found


def test_a_pour_that_was_held_up_goes_on_at_its_rate(rollsweep):
    plug = "{kind: box, size: [0.1, 0.1, 0.1], position: [0, 0, 0.1], vanishes: 1 s}"
    results, _, _ = run(rollsweep, f"{{count: 300, rate: 0.2, {SPOUT}}}", plug)
    assert results["out_rate"] == pytest.approx(0.2, rel=0.03) and results["out_time"] > 1


def test_a_pour_that_is_blocked_for_good_ends_the_world(rollsweep):
    group = "{count: 300, rate: 0.2, fill: {radius: 2 cm, height: 3 cm, position: [0, 0, 0.04]}}"
    gate = CUP.replace("}", ", vanishes: settled}")
    results, _, found = run(rollsweep, group, gate, "duration: 60 s", "")
    assert results["why_moving"] == POUR_BLOCKED and results["steps"] * results["timestep"] < 3
    assert results["grains_left"] + results["grains_waiting"] == 300
    assert np.isnan(results["release_time"]) and "pour_blocked" in found


def test_a_gate_waits_for_a_slow_pour_onto_a_bed(rollsweep):
    """All is at rest for long between two grains."""
    results, _, _ = run(
        rollsweep,
        "{count: 60, fill: {radius: 2 cm, height: 0.1}},"
        f"{{count: 3, rate: {GRAIN}, fill: {{radius: 2 cm, height: 2 cm, position: [0, 0, 1]}}}}",
        "{kind: revolved, points: [[20 mm, 0], [20 mm, 2]]}, {kind: plane, vanishes: settled}",
    )
    assert results["release_time"] > 2 + np.sqrt(2 * 0.9 / G)
    assert results["out_count"] == 63 and results["poured_mass"] == pytest.approx(3 * GRAIN)


@pytest.mark.parametrize("rate", ["", "rate: 1, "])
def test_a_thrown_grain_flies_as_a_ball_does(rollsweep, rate):
    """The first is back at its height just when it is looked at for being at rest."""
    rise = 0.1 * np.sqrt(RADIUS / G) * G * (np.array([21, 61]) / 2)
    fill = "fill: {size: [10.001 mm, 10.001 mm, 10.001 mm], position: [0, 0, 1]}"
    results, _, _ = run(
        rollsweep,
        f"{{count: 1, {rate}velocity: [0, 0, up], {fill}}}",
        rest=BELOW + f"variables: {{up: {rise.tolist()}}}\n",
    )
    assert results["out_entry_speed"].values == pytest.approx(np.sqrt(rise**2 + 2 * G), rel=0.01)
    assert (results["release_time"] > results["out_time"]).all()


def test_without_gravity_grains_keep_their_momentum(rollsweep):
    text = (
        "{count: 40, velocity: [1, 0, 0], fill: {size: [0.04, 0.04, 0.1]}},"
        "{count: 40, fill: {size: [0.04, 0.04, 0.1], position: [0.06, 0, 0]}}"
    )
    weightless = "gravity: 0, timestep: 1 ms, duration: [0.1 s, 0.3 s]"
    results, grains, _ = run(rollsweep, text, parameters=weightless, rest="")
    start, end = (places(grains.isel(duration=i)) for i in (0, 1))
    assert (end - start).mean(axis=0) / 0.2 == pytest.approx([0.5, 0, 0], abs=1e-9)
    assert (end - start)[40:, 0].mean() > 0.02 and (results["status"] == MOVING).all()
    rollsweep("check", "pour.yaml")
    rollsweep("verify", "pour.h5")


def test_threads_change_nothing_and_the_file_verifies(rollsweep):
    group = f"{{count: 60, sieve: [[6 mm, 0], [12 mm, 1]], rate: feed, {SPOUT}}}"
    text = scene(group, CUP, "seed: [1, 2]", "variables: {feed: [100 g/s, 200 g/s]}\n")
    one, three = (rollsweep.file(text, "--threads", threads) for threads in (1, 3))
    assert xr.load_dataset(one, group="grains").equals(xr.load_dataset(three, group="grains"))
    rollsweep("verify", one)


def test_the_rate_can_be_solved_for(rollsweep):
    rest = (
        BELOW + "variables: {feed: 0.2}\n"
        "solve: {for: {feed: [0.05, 0.5]}, until: {pour_end_time: 0.5 s}}\n"
    )
    results, _, _ = run(rollsweep, f"{{count: 101, rate: feed, {SPOUT}}}", rest=rest)
    assert 0.05 < results["feed_low"] < 100 * GRAIN / 0.5 < results["feed_high"] < 0.5


@pytest.mark.parametrize(
    "group, words",
    [
        ("rate: 1, fill: {size: [1, 1, 9 mm]}", "not one fits"),
        ("rate: 1, fill: {size: [1, 1, 1], position: [0, 0, -9]}", "not one fits"),
        (f"rate: 0, {SPOUT}", "rate"),
        (f"rate: 2 kg, {SPOUT}", "a mass flow"),
        (f"velocity: [1, 0], {SPOUT}", "three values"),
    ],
)
def test_a_bad_pour_is_refused(rollsweep, group, words):
    message = rollsweep.refusal("check", rollsweep.write("bad.yaml", scene(f"{{{group}}}")))
    assert "bad.yaml:4:" in message and words in message


def test_only_a_scene_that_pours_has_its_results(rollsweep):
    results, _, _ = run(rollsweep, f"{{count: 5, {SPOUT}}}")
    assert "grains_waiting" not in results
    assert "grains_waiting" in rollsweep("help", "results").stdout


def test_a_rate_that_a_few_heavy_grains_set_is_marked(rollsweep):
    heavy = "{count: 5, density: 1e6, fill: {radius: 6 mm, height: 0.3, position: [0.1, 0, 1]}}"
    results, _, found = run(
        rollsweep,
        f"{{count: 100, rate: 0.2, {SPOUT}}}, {heavy}",
        parameters="timestep: 0.1 ms, duration: 0.5 s",
    )
    assert results["out_flow"].attrs["flag_meanings"].split()[int(results["out_flow"])] == "sorted"
    assert "flow_sorted" in found


def test_check_shows_each_groups_mass_and_pouring_time(rollsweep):
    path = rollsweep.write("pour.yaml", scene(f"{{count: 300, rate: 0.2, {SPOUT}}}"))
    printed = rollsweep("check", path).stdout
    assert f"{300 * GRAIN:.3g} kg" in printed and f"in {300 * GRAIN / 0.2:.3g} s" in printed
