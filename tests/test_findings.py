"""Findings are made once, and the terminal, JSON, Python and the report all show the same ones."""

import json
import re
import shutil
import warnings
from html import unescape

import h5py
import pytest
import xarray as xr
from conftest import PROGRAM, ROOT, findings_of
import rollsweep as package

# By v^2 = 2 a s, a crr of 0.001 needs over two minutes to stop a ball; 1e200 m/s overflows.
BODIES = "parameters: {crr: [0.1, 0.001], speed: [1, 2, 1e200], duration: 5 s}\n"

# An outlet of under two grains across always jams, and one of eight never does.
GRAINS = """scene: hopper
parameters: {radius: 5 mm, count: 100, tube_radius: 45 mm, outlet_radius: [40 mm, 7 mm, 8 mm]}
"""

# At 0.1 m/s no crr within these bounds lets a ball roll 2 m, and at 30 m/s none stops it there.
SOLVED = """parameters: {speed: [0.1, 1, 30]}
solve: {for: {crr: [0.01, 0.5]}, until: {stop_distance: 2}}
"""

# A smooth curve through a sharp step swings past it, which is noticed only when it is first read.
INPUT = """scene: custom
parameters: {crr: 0.1, radius: [1, 3 cm], duration: 0.05 s}
obstacles: [{kind: profile, points: [[-3, 0], [-1, 0], [0, 0], [0.01, -0.3], [1, -0.3], [3, -0.3]]}]
start: [-2, 0]
"""


@pytest.fixture(autouse=True)
def this_build(monkeypatch):
    monkeypatch.setenv("ROLLSWEEP_PROGRAM", str(PROGRAM))


def in_terminal(printed):
    blocks = re.findall(r"^warning    (.*(?:\n {11}[A-Z].*)*)", printed, re.M)
    return [block.replace("\n" + " " * 11, "\n") for block in blocks]


def in_python(function, *arguments, **keywords):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        function(*arguments, **keywords)
    ours = [each for each in caught if issubclass(each.category, package.RollsweepNote)]
    assert all(each.filename == __file__ for each in ours)
    return [{"message": str(each.message), **vars(each.message)} for each in ours]


def in_report(rollsweep, path):
    rollsweep("report", path, "-o", "report.html")
    page = (rollsweep.folder / "report.html").read_text()
    top = page[: page.index("<p>")]
    items = re.findall(r'<li data-kind="(.*?)">(.*?)</li>', top, re.S)
    return [(kind, unescape(message)) for kind, message in items]


def assert_shown_everywhere(rollsweep, path, found):
    assert in_terminal(rollsweep("show", path).stdout) == [each["message"] for each in found]
    assert json.loads(rollsweep("show", path, "--json").stdout)["findings"] == found
    assert in_python(package.open, path) == package.findings(path) == found
    assert in_report(rollsweep, path) == [(each["kind"], each["message"]) for each in found]


@pytest.mark.parametrize(
    "text, expected",
    [
        (BODIES, {"diverged": 2, "slowing": 2}),
        (GRAINS, {"jammed": 2}),
        (SOLVED, {"solve_out_of_bounds": 2}),
        (INPUT, {"input_in_doubt": 2}),
    ],
    ids=["bodies", "grains", "solve", "input"],
)
def test_every_place_shows_the_same_findings(rollsweep, text, expected):
    source, path = rollsweep.write("a.yaml", text), rollsweep.folder / "a.h5"
    printed = rollsweep("run", source, "-o", path).stdout
    found = json.loads(xr.load_dataset(path).attrs["findings"])
    assert expected.items() <= {each["kind"]: each["worlds"] for each in found}.items()
    messages = [each["message"] for each in found]
    assert all(re.fullmatch(r"[A-Z].*\.", message, re.S) for message in messages)
    assert in_terminal(printed) == messages
    assert in_terminal(rollsweep("run", source, "-o", path, "--keep").stdout) == messages
    assert in_python(package.run, source, output=rollsweep.folder / "b.h5") == found
    assert_shown_everywhere(rollsweep, path, found)


def test_a_sound_sweep_has_none(rollsweep):
    path = rollsweep.file("parameters: {crr: [0.05, 0.1]}\nrecord: {every: 1 s}")
    assert xr.load_dataset(path).attrs["findings"] == "[]"
    assert_shown_everywhere(rollsweep, path, [])


def test_a_finding_names_its_first_world_and_counts_only_its_own_shard(rollsweep):
    assert "crr=0.001, speed=1 m/s" in findings_of(rollsweep.file(BODIES))["slowing"]["message"]
    shards = [findings_of(rollsweep.file(BODIES, "--shard", f"{k}/6")) for k in range(6)]
    assert sorted(each["slowing"]["worlds"] for each in shards if "slowing" in each) == [1, 1]


@pytest.mark.parametrize("text", [BODIES, SOLVED, INPUT], ids=["bodies", "solve", "input"])
def test_the_bytes_do_not_depend_on_how_the_file_was_made(rollsweep, text):
    """Each run reads the experiment under another name, which no finding may hold."""
    whole = rollsweep.file(text, "--threads", 1)
    shards = [rollsweep.file(text, "--shard", f"{k}/2", "--threads", 3) for k in (1, 0)]
    printed = rollsweep("merge", *shards, "-o", "merged.h5").stdout
    assert (rollsweep.folder / "merged.h5").read_bytes() == whole.read_bytes()
    assert in_terminal(printed) == in_terminal(rollsweep("show", whole).stdout) != []
    assert rollsweep.file(text, "--reuse", shards[0]).read_bytes() == whole.read_bytes()


def test_stored_findings_are_shown_as_they_are_and_stay_text(rollsweep):
    path = rollsweep.file(BODIES)
    found = [{"kind": "of_a_later_release", "message": '<b>é</b> & "so" %s.', "worlds": 5}]
    with h5py.File(path, "r+") as file:
        file.attrs["findings"] = json.dumps(found)
    assert_shown_everywhere(rollsweep, path, found)
    assert "<b>" not in (rollsweep.folder / "report.html").read_text()


@pytest.mark.parametrize("damaged", ["[{", '[{"kind": 1}]', "{}", 3])
def test_damaged_findings_are_refused(rollsweep, damaged):
    path = rollsweep.file(BODIES)
    with h5py.File(path, "r+") as file:
        file.attrs["findings"] = damaged
    assert "its findings" in rollsweep.refusal("show", path)


def test_a_file_that_stores_none_has_the_same_ones_worked_out(rollsweep):
    asked = "statistics: {convergence: {result: stop_distance}}"
    path = rollsweep.file(BODIES.replace("}", ", timestep: [1 ms, 2 ms, 4 ms]}") + asked)
    with h5py.File(path, "r+") as file:
        found = json.loads(file.attrs.pop("findings"))
    # Only the two slower balls on the rougher floor have a stop_distance.
    assert {each["kind"]: each["worlds"] for each in found}["convergence_unknown"] == 4 * 3
    assert_shown_everywhere(rollsweep, path, found)


def test_a_released_file_has_findings(rollsweep):
    path = shutil.copy(ROOT / "tests/formats/0.2-heap.h5", rollsweep.folder)
    data = xr.load_dataset(path)
    assert "findings" not in data.attrs and data["count"].max() < 400
    found = package.findings(path)
    assert {each["kind"]: each["worlds"] for each in found}["small_heap"] == data.status.size
    assert_shown_everywhere(rollsweep, path, found)


def test_the_file_of_a_fit_has_the_findings_of_the_fit(rollsweep):
    """These distances need a crr of about 0.08."""
    rollsweep.write("stops.csv", "speed (m/s),stop_distance (m)\n1,0.9\n2,3.6\n")
    rollsweep.write("a.yaml", "fit: {for: {crr: [0.085, 0.3]}}")
    printed = rollsweep("fit", "a.yaml", "stops.csv", "-o", "a.h5", "--no-plot").stdout
    path = rollsweep.folder / "a.h5"
    found = package.findings(path)
    assert "on_bound" in findings_of(path) and len(in_terminal(printed)) == len(found)
    assert_shown_everywhere(rollsweep, path, found)


def test_python_warns_once_and_not_of_a_group(rollsweep):
    path = rollsweep.file(BODIES + "record: {every: 1 s}")
    with pytest.warns(package.RollsweepFinding):
        results = package.open(path)
    assert package.findings(results.sel(crr=0.1)) == package.findings(path)
    assert in_python(package.open, results, "trajectory") == []
    assert in_python(package.save, results, rollsweep.folder / "copy.h5") == []


def test_the_manual_lists_every_kind():
    def text_of(*names):
        return "".join((ROOT / "src" / name).read_text() for name in names)

    kinds = re.findall(r'\.kind = "(\w+)"', text_of("study/world_findings.c"))
    kinds += re.findall(r'\{"(\w+)", pitfall_of', text_of("experiment/pitfalls.c"))
    others = text_of("study/findings.c", "study/solve_findings.c", "study/statistics_findings.c")
    kinds += set(re.findall(r'"([a-z]+_[a-z_]+)"', others)) - {"why_moving", "power_law"}
    manual = (ROOT / "docs/reference.md").read_text().split("\n## Findings")[1]
    assert len(kinds) > 40 and [kind for kind in kinds if f"`{kind}`" not in manual] == []
