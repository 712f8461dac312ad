"""librollsweep as a user builds against it. Its physics is tested in c/test_rolling.c."""

import os
import re
import shlex
import subprocess

import pytest
from conftest import BUILD, ROOT

pytestmark = pytest.mark.unsanitized
ENVIRONMENT = {**os.environ, "PKG_CONFIG_PATH": str(BUILD), "LD_LIBRARY_PATH": str(BUILD)}


def output(*command):
    return subprocess.run(
        command, env=ENVIRONMENT, capture_output=True, text=True, check=True
    ).stdout


@pytest.mark.parametrize("static", [False, True])
def test_the_example_stops_its_ball(tmp_path, static):
    flags = shlex.split(output("pkg-config", "--cflags", "--libs", "rollsweep"))
    if static:
        flags[flags.index("-lrollsweep")] = "-l:librollsweep.a"
    source, program = ROOT / "src/example/stop_a_ball.c", tmp_path / "example"
    output("cc", "-std=c11", "-Wall", "-Wextra", "-Werror", source, *flags, "-lm", "-o", program)
    distance, speed = re.search(r"distance (\S+) m, speed (\S+)", output(program)).groups()
    assert float(distance) == pytest.approx(1.4 / (2 * 9.81 * 0.04) - 0.0025, abs=2e-6)
    assert float(speed) < 1e-9


def test_it_needs_only_ode_and_exports_only_its_header():
    library = BUILD / "librollsweep.so"
    needed = set(re.findall(r"NEEDED.*\[lib(\w+)", output("readelf", "-d", library)))
    assert needed <= {"ode", "m", "c"}
    exported = set(re.findall(r" T (\w+)", output("nm", "-D", library)))
    header = (ROOT / "src/rolling/rollsweep.h").read_text()
    assert exported == set(re.findall(r"^RS_API .*?(\w+)\(", header, re.M))


def test_it_has_no_writable_globals():
    symbols = output("objdump", "-t", BUILD / "librollsweep.a")
    assert not re.findall(r" O \.(?:bss|tbss|tdata|data(?!\.rel\.ro))\S*\s.*", symbols)


def test_a_program_on_single_precision_ode_does_not_link(tmp_path):
    flags = shlex.split(output("pkg-config", "--cflags", "--libs", "rollsweep"))
    flags = [flag for flag in flags if "dIDEDOUBLE" not in flag]
    (tmp_path / "ode").mkdir()
    (tmp_path / "ode/precision.h").write_text("#define dSINGLE\n")
    command = ["cc", "-I", tmp_path, ROOT / "src/example/stop_a_ball.c", *flags, "-lm"]
    with pytest.raises(subprocess.CalledProcessError) as failure:
        output(*command, "-o", tmp_path / "example")
    assert "needs_librollsweep_built_on_single_precision_ode" in failure.value.stderr


@pytest.mark.unsanitized
def test_the_settings_in_the_manual_match_a_sweep(rollsweep):
    """The example, with those settings, drops a heavy ball that slides, bounces and then rolls."""
    page, example = (ROOT / "docs/library.md").read_text(), ROOT / "src/example/stop_a_ball.c"
    of_world, of_surface = page.split("```c\n")[2].split("```")[0].split("\n\n")
    values = "const dReal friction = 0.3, restitution = 0.5, erp = 0.2, mass = 1, timestep = 0.005;"
    source = example.read_text()
    for old, new in {
        "    int count =": f"{values} {of_world.splitlines()[0]}\nint count =",
        "surface = (dSurfaceParameters){.mode = dContactApprox1, .mu = 1};": of_surface,
        "    dSpaceID space": f"{{ {values}\n{of_world} }} dSpaceID space",
        "0, 0, radius)": "0, 0, 0.7)",
        "speed / radius": "0",
    }.items():
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    rollsweep.write("a.c", source)
    ode = subprocess.check_output(["pkg-config", "--cflags", "--libs", "ode"], text=True).split()
    build = ["cc", "a.c", f"-I{ROOT}/src/rolling", BUILD / "librollsweep.a", *ode, "-lm"]
    for command in build, ["./a.out", "a.csv"]:
        subprocess.run(command, cwd=rollsweep.folder, check=True)
    path = rollsweep.file(
        """scene: custom
parameters: {speed: 1, slip: 1, friction: 0.3, restitution: 0.5, settle: 5,
             timestep: 5 ms, erp: 0.2}
obstacles: [{kind: plane}]
start: [0, 0, 0.7]
record: {every: 0.25 s}
figures: [{name: a, kind: trajectory, y: x, data: a.csv, within: 1e-9}]"""
    )
    assert "20 of 20 within" in rollsweep("compare", path).stdout
