"""Growing a sweep with --reuse, and `show --json`."""

import json

import h5py
import pytest

OLD = """parameters: {crr: {from: 0.1, to: 0.3, step: 0.1}, model: [clamped, spring]}
record: {every: 0.2}"""
PAIR = """scene: custom
parameters: {speed: 1, crr: 0.2%s}
obstacles: [{kind: plane}]
bodies: [{position: [0, 0]}, {position: [1.1, %s]}]
"""
SAMPLE = "parameters: {crr: {from: 0.1, to: 0.3}}\nsample: {method: sobol, count: %d}"
SOLVED = "parameters: {speed: %s}\nsolve: {for: {crr: [0.01, 0.3]}, until: {stop_distance: 2}}"


@pytest.mark.parametrize(
    "old, new, counts",
    [
        (OLD, OLD.replace("0.3,", "0.5,"), "6 of 10"),
        (OLD, OLD.replace("{crr", "{speed: [2, 1], crr"), "6 of 12"),
        (OLD, "parameters: {model: spring, crr: [0.4, 0.3]}\nrecord: {every: 0.2}", "1 of 2"),
        (PAIR % ("", -0.2), PAIR % ("", "-aside") + "variables: {aside: [0.1, 0.2]}", "1 of 2"),
        (SAMPLE % 8, SAMPLE % 16, "8 of 16"),
        (SOLVED % [0.1, 1], SOLVED % [0.1, 2, 1], "2 of 3"),
    ],
)
def test_a_grown_sweep_has_the_bytes_of_a_fresh_one(rollsweep, old, new, counts):
    rollsweep.write("a.yaml", new)
    done = rollsweep("run", "a.yaml", "-o", "a.h5", "--reuse", rollsweep.file(old))
    assert f"reusing {counts} worlds" in done.stderr
    assert (rollsweep.folder / "a.h5").read_bytes() == rollsweep.file(new).read_bytes()


def test_the_old_worlds_are_copied_and_not_run(rollsweep):
    old = rollsweep.file(OLD)
    with h5py.File(old, "r+") as file:
        file["distance"][1, 0] = 123
    with h5py.File(
        rollsweep.file(OLD.replace("0.3,", "0.4,"), "--reuse", old, "--shard", "0/1")
    ) as file:
        assert file["distance"][1, 0] == 123


def test_shards_can_be_reused_and_can_reuse(rollsweep):
    new = OLD.replace("0.3,", "0.5,")
    options = [
        word for k in range(2) for word in ("--reuse", rollsweep.file(OLD, "--shard", f"{k}/2"))
    ]
    grown = rollsweep.file(new, "--shard", "1/3", *options)
    assert grown.read_bytes() == rollsweep.file(new, "--shard", "1/3").read_bytes()


def test_a_file_grows_in_place_only_if_it_loses_nothing(rollsweep):
    old = rollsweep.file(OLD)
    rollsweep.write("a.yaml", OLD.replace("0.3,", "0.2,"))
    assert "drop" in rollsweep.refusal("run", "a.yaml", "-o", old, "--reuse", old, "--force")
    rollsweep.write("a.yaml", OLD.replace("0.3,", "0.4,"))
    assert "8 stopped" in rollsweep("run", "a.yaml", "-o", old, "--reuse", old).stdout


@pytest.mark.parametrize(
    "old, new, cause",
    [
        (OLD, OLD.replace("{crr", "{speed: 2, crr"), "its speed is 1 m/s, not 2 m/s"),
        (OLD, OLD.replace("{crr", "{timestep: 5 ms, crr"), "its timestep is the default"),
        (OLD.replace("{crr", "{timestep: 5 ms, crr"), OLD, "its timestep is given"),
        (OLD, OLD.replace("{crr", "{erp: [0.2, 0.4], crr"), "its erp is the default"),
        (OLD.replace("{crr", "{erp: 0.2, crr"), OLD, "its erp is given"),
        (OLD, OLD.replace("{crr", "{accuracy: 0.1 %, crr"), "its accuracy is"),
        (OLD, OLD.replace("0.2}", "0.1}"), "in its record"),
        (OLD, OLD + "\nscene: groove", "in its scene"),
        (PAIR % ("", 0.2), PAIR % ("", 0.3), "in its bodies"),
    ],
)
def test_another_experiment_is_refused(rollsweep, old, new, cause):
    rollsweep.write("a.yaml", new)
    assert cause in rollsweep.refusal("run", "a.yaml", "-o", "a.h5", "--reuse", rollsweep.file(old))
    assert not list(rollsweep.folder.glob("a.h5*"))


def test_another_build_is_refused(rollsweep):
    old = rollsweep.file(OLD)
    with h5py.File(old, "r+") as file:
        file.attrs["rollsweep_source"] = "0"
    rollsweep.write("a.yaml", OLD)
    assert "this build" in rollsweep.refusal("run", "a.yaml", "-o", "a.h5", "--reuse", old)


def test_show_prints_json(rollsweep):
    path = rollsweep.file(
        "title: 'a \"b\"'\nparameters: {crr: [0.1, 0.2, 0.4], incline: [0, 30], duration: 3}"
    )
    shown = json.loads(rollsweep("show", path, "--json").stdout, parse_constant=pytest.fail)
    assert shown["title"] == 'a "b"' and shown["worlds"] == 6
    assert shown["axes"] == {"crr": [0.1, 0.2, 0.4], "incline": [0, 30]}
    assert shown["status"]["stopped"] == shown["why_moving"]["too_steep"] == 3
    assert shown["results"]["deceleration"]["most"] == pytest.approx(9.81 * 0.4 / 1.4)
    assert shown["results"]["impact_speed"] == {"least": None, "most": None, "units": "m/s"}
    assert shown["statistics"]["power_law"]["exponents"]["crr"]["value"] == pytest.approx(1)


@pytest.mark.parametrize(
    "text",
    [
        "parameters: {stimp: 10}",
        "figures: [{name: a, kind: line, atlas: a}]",
        "record: {very_often: 1}",
    ],
)
def test_only_a_near_miss_is_offered(rollsweep, text):
    rollsweep.write("a.yaml", text)
    assert "choose from" in rollsweep.refusal("check", "a.yaml")
