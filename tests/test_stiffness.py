"""Grains take the substeps and iterations that their load, their masses and their speed ask for."""

import numpy as np
import pytest
import xarray as xr
from conftest import findings_of
from random_scenes import pick

STEEL_BALL = """scene: custom
parameters: {radius: 2 mm, density: 950, count: 300, crr: 0.3, friction: 0.6, seed: [1, 2, 3]}
obstacles: [{kind: plane}, {kind: revolved, points: [[18 mm, 0], [18 mm, 20 cm]]}]
grains: [{fill: {radius: 18 mm, height: 5 cm}}]
bodies: [{name: ball, radius: 10 mm, density: 7800, position: [0, 0, 6 cm]}]
"""

BALL_INTO_BED = """scene: custom
parameters: {radius: 3 mm, density: 1200, count: 900, crr: 0.02, friction: 0.3, duration: 0.9 s,
             sleep: [on, off], seed: [1, 2, 3]}
obstacles:
  - {kind: plane}
  - {kind: revolved, points: [[35 mm, 0], [35 mm, 30 cm]]}
  - {kind: box, size: [2 cm, 2 cm, 2 mm], position: [0, 0, 13 cm], vanishes: 0.45 s}
bodies: [{name: ball, radius: 12 mm, density: 7800, position: [0, 0]}]
grains: [{fill: {radius: 35 mm, height: 12 cm}}]
"""

COLUMN = """scene: custom
parameters: {count: 150%s}
obstacles: [{kind: plane}, {kind: revolved, points: [[17 mm, 0], [17 mm, 1]], friction: 0}]
grains: [{fill: {radius: 17 mm, height: 0.4}}]
"""


def run(rollsweep, text, *options):
    return xr.load_dataset(rollsweep.file(text, *options))


def warns_of_overlap(results):
    return any(kind.startswith("overlap") for kind in findings_of(results))


@pytest.mark.unsanitized
def test_pellets_carry_a_steel_ball_as_in_liggghts(rollsweep):
    """LIGGGHTS 3.8.0 leaves its centre at 26 mm."""
    bed = run(rollsweep, STEEL_BALL)
    assert bed.ball_z.mean() == pytest.approx(0.026, rel=0.1)
    assert (bed.status == 1).all() and (bed.stop_time < 1).all() and not warns_of_overlap(bed)


@pytest.mark.long
def test_a_ball_goes_as_deep_into_a_sleeping_bed_as_in_liggghts(rollsweep):
    """LIGGGHTS 3.8.0 stops its centre at 32 mm."""
    assert run(rollsweep, BALL_INTO_BED).ball_z.mean("seed").values == pytest.approx(0.032, rel=0.1)


def test_a_high_column_divides_its_timestep_and_rests_without_overlap(rollsweep):
    column = run(rollsweep, COLUMN % "")
    assert column.status == 1 and column.overlap < 0.02
    assert column.mean_timestep < 0.7 * column.timestep


def test_what_is_given_is_used_as_it_stands(rollsweep):
    both = run(rollsweep, COLUMN % ", timestep: 2 ms, iterations: 12, duration: 1")
    assert both.mean_iterations == 12 and both.overlap > 0.02 and warns_of_overlap(both)
    step = run(rollsweep, COLUMN % ", timestep: 1 ms")
    assert step.mean_iterations > 25 and step.mean_timestep > 0.9e-3
    iterations = run(rollsweep, COLUMN % ", iterations: 12")
    assert iterations.mean_iterations == 12 and iterations.overlap < 0.02


@pytest.mark.unsanitized
def test_fines_under_coarse_grains_need_few_substeps_and_add_no_weight(rollsweep):
    fill = "fill: {radius: 22 mm, height: 0.15}"
    bed = run(
        rollsweep,
        f"""scene: custom
parameters: {{crr: 0.3, duration: 1.5, measure_from: 1, seed: [1, 2, 3, 4, 5, 6, 7]}}
obstacles:
  - {{name: cup, kind: revolved, points: [[0, 0], [22 mm, 0], [22 mm, 0.3]]}}
  - {{kind: plane, position: [0, 0, -1], vanishes: 2}}
grains: [{{count: 25, radius: 8 mm, {fill}}}, {{count: 150, radius: 2 mm, {fill}}}]
regions: [{{name: all, size: [1, 1, 1]}}]
""",
        "--set",
        "sleep=off",
    )
    assert bed.cup_force_z.values == pytest.approx(-9.81 * bed.all_mass.values, rel=0.005)
    assert bed.mean_timestep.median() > bed.timestep / 4


def random_scene(seed):
    """Two sorts of grains, and the result to compare. The coarse one may be the lighter."""
    random = np.random.default_rng(seed)
    r, size = pick(random, 0.001, 0.02), pick(random, 1.2, 5)
    heavier = pick(random, 0.1, 10)
    coarse = f"radius: {size * r}, density: {1500 * heavier}, count: {int(np.ceil(80 / size**3))}"
    parameters = f"radius: {r}, density: 1500, count: 160, seed: [1, 2, 3], "
    parameters += f"crr: {pick(random, 0.05, 0.4)}, friction: {random.uniform(0.25, 0.7)}"
    wide, unit = r * max(7, 2.2 * size), np.sqrt(r / 9.81)
    tube = f"kind: revolved, points: [[{wide}, 0], [{wide}, {200 * r}]]"
    fill = f"radius: {wide}, height: {30 * r}"
    groups = f"{{fill: {{{fill}}}}}, {{{coarse}, fill: {{{fill}, position: [0, 0, {30 * r}]}}}}"
    if seed % 3 == 0:
        obstacles = f"{{kind: plane}}, {{{tube}, vanishes: settled}}"
        result, rest = "centre_height", "measure: [heap]"
    elif seed % 3 == 1:
        obstacles, result, rest = f"{{kind: plane}}, {{{tube}}}", "ball_z", "bodies: "
        groups = f"{{fill: {{{fill}}}}}"
        rest += f"[{{name: ball, {coarse.split(', count')[0]}, position: [0, 0, {40 * r}]}}]"
    else:
        wide, half = 14 * r, r * max(4, 1.3 * size)
        obstacles = (
            f"{{kind: revolved, points: [[{wide}, {-half}], [{wide}, {half}]], normal: [0, 1, 0], "
            f"angular_velocity: [0, {0.07 / unit}, 0], friction: 3, crr: 1.5}}"
        )
        for y in -half, half:
            obstacles += (
                f", {{kind: plane, position: [0, {y}, 0], normal: [0, {-y}, 0], friction: 0}}"
            )
        fill = f"radius: {wide}, height: {2 * half}, position: [0, {-half}, 0], normal: [0, 1, 0]"
        groups = f"{{{coarse}, fill: {{{fill}}}}}, {{fill: {{{fill}}}}}"
        parameters += f", duration: {70 * unit}"
        result, rest = "dynamic_angle", "measure: [drum]"
    text = f"scene: custom\nparameters: {{{parameters}}}\nobstacles: [{obstacles}]\n"
    return text + f"grains: [{groups}]\n{rest}\n", result


def compare_with_a_quarter_of_the_step(rollsweep, seed):
    """Returns the difference of the means, over the scatter of one seed."""
    text, result = random_scene(seed)
    usual = run(rollsweep, text)
    assert not warns_of_overlap(usual) and np.isfinite(usual[result]).all()
    quarter = float(usual.mean_timestep.mean()) / 4
    fine = run(rollsweep, text, "--set", f"timestep={quarter}")[result]
    scatter = np.sqrt((usual[result].var(ddof=1) + fine.var(ddof=1)) / 2)
    return float((usual[result].mean() - fine.mean()) / scatter)


@pytest.mark.long
def test_thirty_random_mixtures_agree_with_a_quarter_of_the_step(rollsweep):
    """Equal runs would give Student's t with four degrees of freedom, times the root of 2/3."""
    shifts = np.array([compare_with_a_quarter_of_the_step(rollsweep, seed) for seed in range(30)])
    assert np.median(np.abs(shifts)) < 1 and (np.abs(shifts) > 2.27).sum() <= 4
