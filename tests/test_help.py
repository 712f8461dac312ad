import re

from conftest import ROOT


def test_every_command_has_help_with_an_example(rollsweep):
    commands = re.findall(r"^  (\w+) ", rollsweep("--help").stdout, re.M)
    assert {"run", "check", "show", "export", "plot", "merge", "calibrate"} <= set(commands)
    for command in commands:
        assert f"example:\n  rollsweep {command}" in rollsweep(command, "--help").stdout


def test_bad_usage(rollsweep):
    assert "did you mean 'check'?" in rollsweep.refusal("chek")
    assert "needs EXPERIMENT.yaml" in rollsweep.refusal("run")
    assert "unknown option '--fast'" in rollsweep.refusal("run", "a.yaml", "--fast")
    assert "-o needs a value" in rollsweep.refusal("run", "a.yaml", "-o")
    assert "--threads" in rollsweep.refusal("check", "a.yaml", "--threads", "0")
    assert rollsweep.refusal("run", "a.yaml").startswith("a.yaml: cannot read")


def test_the_reference_is_up_to_date(rollsweep):
    assert (ROOT / "docs/reference.md").read_text() == rollsweep("help", "--markdown").stdout


def test_every_topic_is_listed_and_prints(rollsweep):
    topics = re.findall(r"\w+", rollsweep("help").stdout.split("TOPIC` are:")[1])
    assert {"parameters", "results", "flags", "findings", "recordings", "limits"} <= set(topics)
    for topic in topics:
        printed = rollsweep("help", topic).stdout
        assert printed and "|---" not in printed and not printed.startswith("usage:")


def test_the_results_of_every_observer_are_listed():
    sources = "".join(path.read_text() for path in ROOT.glob("src/world/**/*.c"))
    defined = set(re.findall(r"^const Observer (OBSERVER_\w+) =", sources, re.M))
    listed = set(re.findall(r"&(OBSERVER_\w+)", (ROOT / "src/cli/help.c").read_text()))
    assert defined - listed == {"OBSERVER_REST"}  # which has no results
