"""`solve` and `fit` under `timestep: auto`, where results jump a little as the step changes."""

import json

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from conftest import findings_of

G = 9.81
ACCURACY, TOLERANCE = 0.005, 1e-4
SOLVED = UNIQUE = GIVEN = 0
FLOOR = "{kind: plane}"


def valley(radius):
    x = np.linspace(-30, 30, 13) * radius
    return f"{{kind: profile, points: {np.column_stack([x, x**2 / (200 * radius)]).tolist()}}}"


def scenes(r):
    """The text, an input with its usual value, and a result that rises or falls with that."""
    v = 2 * np.sqrt(G * r)
    pair = f"[{{name: b, position: [0, 0]}}, {{name: c, position: [{3 * r}, {r}]}}]"
    wall = f"{{kind: plane, position: [{4 * r}, 0], normal: [-1, 0, 0]}}"
    box = f"{{kind: box, position: [0, 0, 0], size: [{4 * r}, {20 * r}, {4 * r}]}}"
    custom = "scene: custom\nobstacles: [%s]\nstart: [%g, 0]\n"
    cup = f"{{kind: revolved, points: {[[0, -r / 3], [2 * r, -r / 3], [3 * r, 0], [500 * r, 0]]}}}"
    return {
        "cup": (custom % (cup, -5 * r), "speed", 1.5 * v, "final_x"),
        "swerve": ("scene: incline\n", "speed", v, "final_x"),
        "collision": ("scene: collision\n", "speed", v, "target_distance"),
        "cut": (f"scene: custom\nobstacles: [{FLOOR}]\nbodies: {pair}\n", "speed", v, "c_x"),
        "ramp": ("scene: ramp\n", "height", 3 * r, "stop_distance"),
        "cushion": (custom % (f"{FLOOR}, {wall}", 0), "speed", 2 * v, "stop_time"),
        "drop": (custom % (f"{FLOOR}, {box}", 0), "speed", v, "final_x"),
        "valley": (custom % (valley(r), -5 * r), "speed", v / 2, "final_x"),
    }


class Scene:
    def __init__(self, rollsweep, kind, seed):
        self.shell, self.random = rollsweep, np.random.default_rng(seed)
        radius = 10 ** self.random.uniform(-2.3, -1)
        self.text, self.input, self.usual, self.result = scenes(radius)[kind]
        self.fixed = dict(radius=radius, density=2500, settle=0)
        self.fixed |= {
            "collision": dict(gap=radius),
            "ramp": dict(incline=20),
            "valley": dict(heading=40),
            "cup": dict(heading=8),
            "swerve": dict(heading=100, incline=2, slip=1),
        }.get(kind, {})
        self.fixed["crr"] = self.random.uniform(0.05, 0.1) + 0.1 * (kind == "valley")
        self.fixed["friction"] = self.random.uniform(0.3, 0.6)
        self.fixed["restitution"] = self.random.uniform(0.4, 0.8)

    def experiment(self, extra="", **parameters):
        given = {k: v for k, v in (self.fixed | parameters).items() if v is not None}
        lines = "".join(f"  {key}: {value}\n" for key, value in given.items())
        return f"{self.text}parameters:\n{lines}{extra}\n"

    def run(self, values, **parameters):
        text = self.experiment(**{self.input: list(map(float, values))}, **parameters)
        return xr.load_dataset(self.shell.file(text, "-j", 1))

    def change_of_step(self):
        """The two worlds on either side of a change of step, or two usual ones if there is none."""
        ends = 0.7 * self.usual, 2 * self.usual
        for _ in range(6):
            data = self.run(np.linspace(*ends, 12))
            changes = np.flatnonzero(np.diff(data.timestep))
            if not changes.size:
                return self.run(self.usual * np.array([1, 1 + 1e-6]))
            pair = data.isel({self.input: [changes[0], changes[0] + 1]})
            ends = pair[self.input].values
        return pair

    def solve(self, unknowns, targets, extra="", **parameters):
        request = f"solve: {{for: {json.dumps(unknowns)}, until: {json.dumps(targets)}}}\n"
        left_out = dict.fromkeys(unknowns)
        return self.shell.file(self.experiment(request + extra, **left_out | parameters))


def check_answer(scene, path, targets):
    data = xr.load_dataset(path)
    assert data.solve_status == SOLVED and data.solve_not_unique == UNIQUE, findings_of(data)
    assert not [kind for kind in findings_of(data) if kind.startswith("solve")]
    for name, target in targets.items():
        assert float(data[name]) == pytest.approx(target, rel=TOLERANCE)
    assert data.step_basis != GIVEN and 0 < data.step_error <= ACCURACY
    return data


def solve_at_change(rollsweep, kind, seed, width):
    scene = Scene(rollsweep, kind, seed)
    pair = scene.change_of_step()
    place, targets = float(pair[scene.input][0]), {scene.result: float(pair[scene.result].mean())}
    bounds = {scene.input: [place * (1 - 0.9 * width), place * (1 + width)]}
    path = scene.solve(bounds, targets, "record: {every: 0.05}", settle=0.1)
    data = check_answer(scene, path, targets)
    limit = scene.run([data[scene.input]] * np.array([1, 1.1]), accuracy=ACCURACY / 20)
    scale = max(abs(targets[scene.result]), scene.fixed["radius"])
    assert abs(limit[scene.result][0] - targets[scene.result]) < ACCURACY * scale
    return path, pair


def solve_two(rollsweep, kind, seed):
    scene = Scene(rollsweep, kind, seed)
    pair = scene.change_of_step()
    place, crr = float(pair[scene.input][0]), scene.fixed["crr"]
    names = scene.result if kind != "cushion" else "final_x", "stop_time"
    targets = {name: float(pair[name].mean()) for name in names}
    bounds = {scene.input: [0.85 * place, 1.2 * place], "crr": [0.8 * crr, 1.3 * crr]}
    data = check_answer(scene, scene.solve(bounds, targets), targets)
    assert [float(data[scene.input]), float(data.crr)] == pytest.approx([place, crr], rel=0.05)


def fit_scene(rollsweep, kind, seed, noise):
    """The data are those of a far shorter step."""
    scene = Scene(rollsweep, kind, seed)
    values = scene.usual * np.linspace(0.7, 1.4, 8)
    truth = scene.run(values, accuracy=ACCURACY / 50)[scene.result].values
    measured = truth * (1 + noise * scene.random.standard_normal(len(truth)))
    table = pd.DataFrame({scene.input: values, scene.result: measured}).to_csv(index=False)
    crr = scene.fixed["crr"]
    text = scene.experiment(f"fit: {{for: {{crr: [{0.6 * crr}, {2 * crr}]}}}}", crr=None)
    files = rollsweep.write("e.yaml", text), rollsweep.write("data.csv", table)
    return crr, json.loads(rollsweep("fit", *files, "--json", "-j", 1).stdout)


def check_fit(rollsweep, kind, seed, noise):
    crr, outcome = fit_scene(rollsweep, kind, seed, noise)
    assert not outcome["findings"]
    assert abs(outcome["crr"] - crr) < 2 * (outcome["crr_high"] - outcome["crr"])
    assert outcome["crr"] == pytest.approx(crr, rel=max(ACCURACY / 2, 2 * noise))


def test_a_target_inside_a_jump_of_the_step_is_met_and_replayed(rollsweep):
    path, pair = solve_at_change(rollsweep, "swerve", 1, 0.2)
    assert abs(pair.final_x[1] / pair.final_x[0] - 1) > 10 * TOLERANCE
    data = xr.load_dataset(path)
    assert data.timestep < pair.timestep.min()
    assert float(xr.load_dataset(path, group="trajectory").x.dropna("time")[-1]) == pytest.approx(
        float(data.final_x), rel=1e-6
    )
    assert rollsweep("verify", path).stdout.startswith("bit-identical")
    assert "differs" not in rollsweep("replay", path, "-o", "a.pvd", "--every", 1).stderr


def test_a_jump_back_across_the_target_is_no_second_answer(rollsweep):
    solve_at_change(rollsweep, "swerve", 0, 0.01)


def test_two_targets_are_met_where_the_step_changes(rollsweep):
    solve_two(rollsweep, "swerve", 1)


def test_the_speed_that_just_clears_a_drop_is_that_of_free_flight(rollsweep):
    """It leaves the edge at x = 0.1 m, and must pass 0.3 m before it has fallen 0.2 m."""
    text = """scene: custom
parameters: {radius: 1 cm, model: none, duration: 0.6}
obstacles: [{kind: box, size: [0.2, 1, 0.1], position: [0, 0, -0.05]}]
start: [0, 0]
regions:
  - {name: short, size: [0.3, 1, 1], position: [0.15, 0, -0.69], removes: true}
  - {name: long, size: [2, 1, 1], position: [1.3, 0, -0.69], removes: true}
solve: {for: {speed: [0.6, 2]}, until: {short_count: 1}}"""
    data = xr.load_dataset(rollsweep.file(text))
    assert float(data.speed) == pytest.approx(0.2 / np.sqrt(2 * 0.2 / G), rel=ACCURACY)
    assert data.solve_not_unique == UNIQUE and not findings_of(data)


@pytest.mark.unsanitized
@pytest.mark.parametrize("kind", ["cut", "swerve"])
def test_a_fit_of_precise_data_is_not_upset_by_the_steps(rollsweep, kind):
    check_fit(rollsweep, kind, 1, 1e-4)


@pytest.mark.unsanitized
def test_the_steps_that_worlds_took_can_be_drawn(rollsweep):
    text = """parameters: {speed: [0.1, 1], crr: [0.1, 0.2]}
figures:
  - {name: a, kind: line, x: speed, y: timestep, color: crr}
  - {name: b, kind: heatmap, x: speed, y: crr, color: timestep}"""
    drawn = rollsweep("plot", rollsweep.file(text), "-o", ".", "--format", "png").stdout
    assert "a.png" in drawn and "b.png" in drawn


KINDS = list(scenes(1))


@pytest.mark.long
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", KINDS)
def test_many_targets_where_the_step_changes(rollsweep, kind, seed):
    """A ball that leaves a cup faster need not end farther, so its bounds are narrow."""
    for width in [0.01] if kind == "cup" else [0.01, 0.2]:
        solve_at_change(rollsweep, kind, seed, width)


@pytest.mark.long
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "cup"])
def test_many_pairs_of_targets_where_the_step_changes(rollsweep, kind, seed):
    solve_two(rollsweep, kind, seed)


@pytest.mark.long
@pytest.mark.parametrize("seed, noise", [(0, 1e-4), (2, 1e-3), (3, 0.01)])
@pytest.mark.parametrize("kind", KINDS)
def test_many_fits(rollsweep, kind, seed, noise):
    check_fit(rollsweep, kind, seed, noise)
