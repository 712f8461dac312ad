"""Grains whose sizes come from a sieve curve, and grains of very different sizes."""

import numpy as np
import pytest
import xarray as xr

STOPPED = 1
WIDE_FILL = "fill: {size: [2, 2, 2], position: [0, 0, 1]}"
FIVEFOLD = {
    "sieve": "{{count: 300, sieve: [[4 mm, 0], [14 mm, 8], [20 mm, 100]], {fill}}}",
    "groups": "{{count: 150, radius: 2 mm, density: 1000, {fill}}},"
    " {{count: 8, radius: 10 mm, density: 7800, {fill}}}",
}


def scene(group, parameters="duration: 1e-6 s", rest=""):
    return (
        f"scene: custom\nparameters: {{{parameters}}}\nobstacles: [{{kind: plane}}]\n"
        f"grains:\n- {{{WIDE_FILL}, {group}}}\nrecord: {{grains: true}}\n{rest}"
    )


def diameters(rollsweep, *arguments, **keywords):
    path = rollsweep.file(scene(*arguments, **keywords))
    return 2 * xr.load_dataset(path, group="grains")["radius"].values


def passing(drawn, sieves):
    return np.array([(drawn[drawn <= each] ** 3).sum() for each in sieves]) / (drawn**3).sum()


@pytest.mark.parametrize("seed", range(6))
def test_the_mass_follows_a_random_curve(rollsweep, seed):
    """Each lot gives one grain, so the mass under any size is off by under one coarsest grain,
    and so is the whole mass."""
    random = np.random.default_rng(seed)
    points = random.integers(2, 9)
    sizes = np.geomspace(1, random.uniform(1.5, 5), points) * random.uniform(1e-4, 5e-3)
    shares = np.r_[0, np.sort(random.uniform(size=points - 2)), 1]
    curve = np.c_[sizes, shares][:: random.choice([1, -1])].tolist()
    drawn = diameters(rollsweep, f"count: 3000, sieve: {curve}", f"duration: 1e-6, seed: {seed}")
    between = np.geomspace(sizes[0], sizes[-1], 50)
    wanted = np.interp(np.log(between), np.log(sizes), shares)
    assert drawn.size == 3000 and sizes[0] <= drawn.min() and drawn.max() <= sizes[-1]
    assert np.abs(passing(drawn, between) - wanted).max() < sizes[-1] ** 3 / (drawn**3).sum()


def test_every_way_to_write_a_curve_gives_the_same_grains(rollsweep):
    first, *others = (
        diameters(rollsweep, f"count: 50, sieve: {curve}")
        for curve in (
            "[[2 mm, 0], [3 mm, 0.4], [4 mm, 1]]",
            "[[4 mm, 100], [3 mm, 40], [2 mm, 0]]",
            "[[2 mm, 0 %], [3 mm, 40 %], [4 mm, 100]]",
            "[[1 mm, 0], [2 mm, 0], [3 mm, 40 %], [4 mm, 100 %], [8 mm, 100 %]]",
        )
    )
    for other in others:
        assert other == pytest.approx(first, rel=1e-12)


def test_a_gap_in_the_grading_has_no_grains(rollsweep):
    drawn = diameters(
        rollsweep, "count: 2000, sieve: [[2 mm, 0], [3 mm, 30], [5 mm, 30], [6 mm, 100]]"
    )
    assert not ((drawn > 3e-3) & (drawn < 5e-3)).any()
    assert passing(drawn, [4e-3]) == pytest.approx(0.3, abs=6e-3**3 / (drawn**3).sum())


def test_the_pan_lies_just_under_the_finest_sieve(rollsweep):
    group = "count: 2000, sieve: [[2 mm, 15], [4 mm, 100]]"
    drawn = diameters(rollsweep, group)
    assert drawn.min() >= 1.8e-3
    assert passing(drawn, [2e-3]) == pytest.approx(0.15, abs=4e-3**3 / (drawn**3).sum())
    notes = rollsweep("check", rollsweep.write("pan.yaml", scene(group))).stderr
    assert "15 % of the mass passes the finest sieve" in notes and "too small" not in notes


def test_too_few_grains_for_the_coarse_end_get_a_note(rollsweep):
    """From 1 to 10 mm, the mean cube is 3 ln 10 / (1 - 1/1000) cubic millimetres."""
    needed = int(np.ceil(20 * 1000 * 0.999 / (3 * np.log(10))))
    for count in (needed - 1, needed):
        text = scene(f"count: {count}, sieve: [[1 mm, 0], [10 mm, 1]]")
        notes = rollsweep("check", rollsweep.write("few.yaml", text)).stderr
        assert (f"It takes a count of {needed}" in notes) == (count < needed)


def test_a_curve_can_be_swept_and_sets_the_timestep(rollsweep):
    path = rollsweep.file(
        scene(
            "count: 100, sieve: [[fine, 0], [2 * fine, 1]]",
            rest="variables: {fine: [2 mm, 8 mm]}\n",
        )
    )
    radii = np.sort(xr.load_dataset(path, group="grains")["radius"].values)
    assert radii[1] == pytest.approx(4 * radii[0])
    timesteps = xr.load_dataset(path)["timestep"].values
    assert timesteps == pytest.approx(0.1 * np.sqrt(np.array([1e-3, 4e-3]) / 9.81))


@pytest.mark.parametrize(
    "group, line, words",
    [
        ("radius: 1 mm, sieve: [[1 mm, 0], [2 mm, 1]]", 5, "sieve or radius, not both"),
        ("size_spread: 0, sieve: [[1 mm, 0], [2 mm, 1]]", 5, "sieve or size_spread"),
        ("sieve: [[1 mm, 100],\n [2 mm, 60],\n [4 mm, 0]]", 6, "not of what is retained"),
        ("sieve: [[1 mm, 0],\n [2 mm, 95]]", 6, "only 95 % passes its coarsest"),
        ("sieve: [[1 mm, 0], [2 mm, 50],\n [2 mm, 100]]", 6, "2 mm twice"),
        ("sieve: [[1 mm, 0], [4 mm, 100],\n [2 mm, 50]]", 6, "all rise or all fall"),
        ("sieve: [[1 mm, 0], [2 mm, 120]]", 5, "120 % cannot pass"),
        ("sieve: [[1 mm, -0.1], [2 mm, 1]]", 5, "a share of a sieve"),
        ("sieve: [[0, 0], [2 mm, 1]]", 5, "a diameter of a sieve"),
        ("sieve: [[0, 1 mm], [100, 2 mm]]", 5, "a diameter of a sieve"),
        ("sieve: [[1 mm, 0], [2 mm, crr], [3 mm, 100]]", 5, "with their sign"),
        ("sieve: [[2 mm, 1]]", 5, "two points or more"),
        ("sieve: [1 mm, 2 mm]", 5, "[diameter, share"),
        (f"sieve: {[[i + 1, i / 64] for i in range(65)]}", 5, "the limit is 64"),
        ("sieve: [[2, 0], [4, 100]]", 5, "a bare length is in metres"),
    ],
)
def test_a_bad_curve_is_refused_at_its_line(rollsweep, group, line, words):
    message = rollsweep.refusal("check", rollsweep.write("bad.yaml", scene(group)))
    assert f"bad.yaml:{line}:" in message and words in message


def test_a_curve_is_checked_in_every_world(rollsweep):
    text = scene(
        "count: 20, sieve: [[1 mm, 0], [2 mm, part], [3 mm, 0.6], [4 mm, 1]]",
        rest="variables: {part: [0.5, 0.7]}\n",
    )
    message = rollsweep.refusal("check", rollsweep.write("bad.yaml", text))
    assert "cumulatively" in message and "part=0.7" in message.replace(" ", "")


@pytest.mark.parametrize("axis", ["radius: [1 mm, 2 mm]", "size_spread: [0, 0.1]"])
def test_a_size_that_no_group_uses_cannot_be_swept(rollsweep, axis):
    text = scene("sieve: [[1 mm, 0], [2 mm, 1]]", axis)
    assert "would change nothing" in rollsweep.refusal("check", rollsweep.write("idle.yaml", text))


@pytest.mark.unsanitized
@pytest.mark.parametrize("kind", FIVEFOLD)
def test_fivefold_sizes_stay_in_a_thin_vessel_and_come_to_rest(rollsweep, kind):
    groups = FIVEFOLD[kind].format(fill="fill: {radius: 35 mm, height: 0.25}")
    path = rollsweep.file(
        "scene: custom\nparameters: {seed: [1, 2, 3], duration: 3 s}\nrecord: {grains: true}\n"
        "obstacles: [{kind: revolved, points: [[0, 0], [35, 0], [35, 250], [0, 250]], unit: mm}]\n"
        f"grains: [{groups}]\n"
    )
    results, grains = xr.load_dataset(path), xr.load_dataset(path, group="grains")
    assert (results["status"] == STOPPED).all()
    assert (np.hypot(grains["x"], grains["y"]) < 0.035 - grains["radius"] / 2).all()
    assert (grains["z"] > grains["radius"] / 2).all()


@pytest.mark.parametrize("kind", FIVEFOLD)
def test_fivefold_sizes_leave_a_hopper_by_its_outlet_only(rollsweep, kind):
    groups = FIVEFOLD[kind].format(fill="fill: {radius: 50 mm, height: 0.25}")
    path = rollsweep.file(
        "scene: custom\nparameters: {seed: [1, 2, 3], duration: 3 s}\n"
        "obstacles:\n- {kind: revolved, points: [[40, 0], [50, 20], [50, 250]], unit: mm}\n"
        f"- {{kind: plane, vanishes: settled}}\ngrains: [{groups}]\nregions:\n"
        "- {name: out, radius: 40 mm, height: 5 mm, position: [0, 0, -5 mm], removes: true}\n"
    )
    results = xr.load_dataset(path)
    assert (results["status"] == STOPPED).all() and (results["grains_left"] == 0).all()
    assert (results["out_time"] > results["release_time"]).all()


def test_a_diameter_without_the_unit_of_the_others_gets_a_note(rollsweep):
    text = scene("count: 20, sieve: [[3 mm, 0], [5 mm, 62], [0.063, 100]]")
    assert "'0.063' beside '3 mm'" in rollsweep("check", rollsweep.write("mm.yaml", text)).stderr
