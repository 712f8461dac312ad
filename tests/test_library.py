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
