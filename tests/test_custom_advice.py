"""What the program tells a user whose scene is not what they meant."""

import numpy as np
import pytest
import xarray as xr
from conftest import findings_of
from PIL import Image

FLOOR, BALL = "{kind: plane}", "{position: [0, 0]}"


def scene(parameters, obstacles=FLOOR, bodies=BALL, extra=""):
    return (
        f"scene: custom\nparameters: {{{parameters}}}\n"
        f"obstacles: [{obstacles}]\nbodies: [{bodies}]\n{extra}"
    )


def floor(own):
    return f"{{kind: plane, {own}}}"


def ball(own, other=None):
    second = "" if other is None else f", {{position: [5, 0], {other}}}"
    return f"{{position: [0, 0], {own}}}{second}"


@pytest.mark.parametrize(
    "name, obstacles, bodies",
    [
        ("speed", FLOOR, ball("speed: 0.5")),
        ("speed", FLOOR, ball("speed: 0.5", "")),
        ("heading", FLOOR, ball("heading: 5", "")),
        ("slip", FLOOR, ball("slip: 1", "")),
        ("mass", FLOOR, ball("density: 900", "mass: 1")),
        ("radius", FLOOR, "{position: [0, 0, radius], radius: 1}"),
        ("crr", floor("crr: 0.1"), BALL),
        ("crr", floor("coefficient: 0.1"), BALL),
        ("restitution", floor("restitution: 0"), BALL),
        ("ball_friction", FLOOR, BALL),
    ],
)
def test_an_axis_that_nothing_uses_is_refused(rollsweep, name, obstacles, bodies):
    rollsweep.write("a.yaml", scene(f"{name}: [0.2, 0.4]", obstacles, bodies))
    assert rollsweep.refusal("run", "a.yaml").startswith(f"a.yaml:2: sweeping {name} would change")
    rollsweep.write("a.yaml", scene(f"{name}: v", obstacles, bodies, "variables: {v: [0.2, 0.4]}"))
    assert rollsweep.refusal("run", "a.yaml").startswith("a.yaml:5: sweeping v would change")


@pytest.mark.parametrize(
    "name, obstacles, bodies",
    [
        ("heading", FLOOR, ball("heading: 5", "speed: 1")),
        ("heading", FLOOR, ball("heading: 5, mass: 1", "shape: cylinder, mass: 1")),
        ("mass", FLOOR, ball("mass: 1", "")),
        ("radius", floor("position: [0, 0, -radius]"), ball("radius: 1")),
        ("crr", floor("crr: 0.1") + ", {kind: plane, position: [0, 0, -1]}", BALL),
        ("restitution", floor("restitution: 0"), ball("", "")),
    ],
)
def test_an_axis_that_something_uses_is_accepted(rollsweep, name, obstacles, bodies):
    rollsweep.write("a.yaml", scene(f"{name}: [0.2, 0.4]", obstacles, bodies))
    assert "worlds     2" in rollsweep("check", "a.yaml").stdout


@pytest.mark.parametrize(
    "text, note",
    [
        ("parameters: {radius: 28.6 mm}", None),
        (scene("speed: 1, coefficient: 0.1", bodies=ball("radius: 4 cm")), "2.5 times the radius"),
        ("parameters: {radius: 28.6 mm, crr: 0.7}", None),
        (scene("speed: 1, radius: 1 cm", floor("crr: 0.01")), None),
        (scene(""), "nothing will move"),
        (scene("", bodies="{position: [0, 0, radius]}"), "nothing will move"),
        (scene("speed: [0, 1]"), None),
        (scene("incline: 10"), None),
        (scene("", floor("normal: [1, 0, 3]")), None),
        (scene("", bodies="{position: [0, 0, 2]}"), None),
        (scene("", bodies=ball("", "spin: 1")), None),
    ],
)
def test_notes_on_defaults(rollsweep, text, note):
    said = rollsweep("check", rollsweep.write("a.yaml", text)).stderr
    assert note in said if note else said == ""


@pytest.mark.parametrize("name", ["incline", "ramp", "collision", "drop", "groove"])
def test_crr_is_the_same_at_any_radius_unless_a_coefficient_is_given(rollsweep, name):
    results = rollsweep.sweep(name, radius=[0.01, 0.5], duration="1 ms")
    assert results.coefficient.values == pytest.approx([0.0004, 0.02], rel=1e-12)


def test_the_default_crr_acts_with_each_body_s_own_radius(rollsweep):
    results = xr.load_dataset(rollsweep.file(scene("speed: 1", bodies=ball("radius: 1 cm"))))
    assert float(results.deceleration) == pytest.approx(9.81 * 0.04 / 1.4, rel=1e-6)


@pytest.mark.parametrize(
    "text, hint",
    [
        ("scene: custom\nstart: [0, 0]", "{kind: plane}"),
        (scene("", ""), "{kind: plane}"),
        (scene("", bodies="{position: [0, 0, max(1, radius)]}"), "in quotes"),
        ("variables: {v: [1, 2]}\nparameters: {speed: (2) v}", "'*'"),
        (scene("", FLOOR + ", " + floor("position: [1, 0], normal: [1, 0, 0]")), "flip its normal"),
    ],
)
def test_a_refusal_says_what_to_write(rollsweep, text, hint):
    assert hint in rollsweep.refusal("check", rollsweep.write("a.yaml", text))


def test_help_lists_every_key_that_is_read(rollsweep):
    for topic, text in [
        ("obstacles", scene("", floor("zzzzzz: 1"))),
        ("bodies", scene("", bodies=ball("zzzzzz: 1"))),
    ]:
        rows = rollsweep("help", topic).stdout.splitlines()
        keys = [row.split()[0] for row in rows if row.startswith("  ")]
        refusal = rollsweep.refusal("check", rollsweep.write("a.yaml", text))
        assert "position" in keys and all(key in refusal for key in keys)
    assert "-NAME" in rollsweep("help", "variables").stdout


def picture(path):
    return np.asarray(Image.open(path).convert("RGB"), dtype=int)


def has_red(path):
    red, green, blue = picture(path).T
    return ((red > 130) & (green < 40) & (blue < 40)).any()


def test_a_failed_world_is_named_wherever_it_shows(rollsweep):
    board = FLOOR + ", {kind: box, size: [0.002, 1, 1], position: [0.5, 0, 0]}"
    figure = "kind: trajectory, x: time, y: x"
    extra = (
        f"record: {{every: 0.005}}\nfigures:\n- {{name: all, {figure}, color: cfm}}\n"
        f"- {{name: sound, {figure}, at: {{cfm: 1e-9}}}}\n"
    )
    values = "radius: 1 cm, mass: 1, crr: 0.02, speed: 12, cfm: [1e-9, 0.005], duration: 0.2"
    values += ", timestep: 5 ms"
    path = rollsweep.file(scene(values, board, extra=extra))
    assert xr.load_dataset(path).status.values.tolist() == [2, 4]
    assert "cfm=0.005" in findings_of(path)["unresolved"]["message"]
    rollsweep("plot", path, "-o", "drawn")
    assert has_red(rollsweep.folder / "drawn/all.png")
    assert not has_red(rollsweep.folder / "drawn/sound.png")
    for cfm, fails in [("0.005", True), ("1e-9", False)]:
        done = rollsweep("replay", path, "--at", f"cfm={cfm}", "--every", 1000, "-o", "a.gif")
        assert ("ends as unresolved" in done.stderr) == fails == has_red(rollsweep.folder / "a.gif")


def test_a_film_labels_named_bodies(rollsweep):
    darkest = []
    for name in ("", "name: cue"):
        path = rollsweep.file(scene("speed: 1, duration: 0.05", bodies=ball(name)))
        rollsweep("replay", path, "-o", "a.gif")
        below_caption = picture(rollsweep.folder / "a.gif")[42:]
        darkest.append(below_caption.max(axis=-1).min())
    assert darkest[1] < 60 < darkest[0]
