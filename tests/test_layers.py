"""A module is a source file with the header of the same name."""

import graphlib
import re

import pytest

from conftest import ROOT

SOURCES = ROOT / "src"


def module_of(path):
    return str(path.relative_to(SOURCES).with_suffix(""))


def test_no_modules_include_each_other_in_a_circle():
    uses = {}
    for path in sorted(SOURCES.rglob("*.[ch]")):
        for name in re.findall(r'^#include "(.+\.h)"', path.read_text(), re.M):
            header = path.parent / name if (path.parent / name).exists() else SOURCES / name
            if module_of(header) != module_of(path):
                uses.setdefault(module_of(path), []).append(module_of(header))
    assert uses
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        pytest.fail(" includes ".join(reversed(error.args[1])), pytrace=False)
