"""A command replaces its own earlier output, and nothing else unless it is forced to."""

import io
import os
import shutil

import pandas as pd
import pytest
import xarray as xr
from conftest import ROOT, Shell
from matplotlib.figure import Figure
from PIL import Image

TEXT = """parameters: {speed: [1, 2], duration: 0.05}
figures: [{name: far, x: speed, y: distance}]
"""
ROLL = ROOT / "data/synthetic/putt.csv"
REPLAY = ("replay", "r.h5", "--at", "speed=1", "-o", "roll.gif")
PLOT = ("plot", "r.h5", "-o", ".")
EXPORT = ("export", "r.h5", "-o", "out.csv")
REPORT = ("report", "r.h5")
CALIBRATE = ("calibrate", ROLL, "--radius", "21mm", "-o", "fit.png")
WRITES = {
    REPLAY: ["roll.csv", "roll.gif"],
    PLOT: ["far.png", "far.svg", "far.pdf"],
    EXPORT: ["out.csv"],
    REPORT: ["r.html"],
    CALIBRATE: ["fit.png"],
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return Shell(tmp_path_factory.mktemp("outputs")).file(TEXT)


@pytest.fixture(autouse=True)
def results_at_hand(rollsweep, results):
    shutil.copy(results, rollsweep.folder / "r.h5")


def contents(rollsweep):
    return {path.name: path.read_bytes() for path in rollsweep.folder.iterdir()}


def drawn(extension, size=(6.4, 4.8), **options):
    buffer = io.BytesIO()
    Figure(figsize=size).savefig(buffer, format=extension, dpi=150, **options)
    return buffer.getvalue()


def gif(size):
    buffer = io.BytesIO()
    Image.new("RGB", size).save(buffer, "GIF")
    return buffer.getvalue()


def users_own(name):
    extension = name.rpartition(".")[2]
    if extension in ("png", "svg", "pdf"):
        return drawn(extension)
    return {
        "csv": b"time,x\n0,0\n",
        "gif": gif((320, 240)),
        "html": b"<!DOCTYPE html>\n<p>Notes on rollsweep</p>",
    }[extension]


@pytest.mark.parametrize("command", WRITES, ids=lambda command: command[0])
def test_another_file_is_kept_and_nothing_is_written(rollsweep, results, command):
    for name in WRITES[command]:
        for content in (users_own(name), results.read_bytes(), b"\0"):
            path = rollsweep.write(name, content)
            before = contents(rollsweep)
            message = rollsweep(*command, code=2).stderr.splitlines()[-1]
            assert name in message and "it is kept" in message and "--force" in message
            assert contents(rollsweep) == before
        path.unlink()


@pytest.mark.parametrize("command", WRITES, ids=lambda command: command[0])
def test_force_replaces_it_and_our_own_output_needs_no_force(rollsweep, command):
    for name in WRITES[command]:
        rollsweep.write(name, "mine")
    rollsweep(*command, "--force")
    first = contents(rollsweep)
    assert b"mine" not in first.values()
    rollsweep(*command)
    assert contents(rollsweep) == first


def test_not_even_force_replaces_the_results_being_read(rollsweep):
    for command in ("export", "report"):
        assert "an input" in rollsweep.refusal(command, "r.h5", "-o", "r.h5", "--force")


def test_our_output_of_another_kind_is_kept(rollsweep):
    rollsweep("export", "r.h5", "-o", "roll.csv")
    assert "roll.csv" in rollsweep.refusal(*REPLAY)
    assert "it is kept" in rollsweep.refusal(*REPORT, "-o", "roll.csv")


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/formats/*.h5")), ids=lambda p: p.stem)
def test_an_export_of_any_sweep_replaces_an_empty_file_and_is_replaced(rollsweep, path):
    table = rollsweep.write("out.csv", "")
    rollsweep("export", path, "-o", table)
    rollsweep(*EXPORT)
    assert pd.read_csv(table).speed.tolist() == [1, 2]


def test_an_export_with_the_users_notes_is_kept(rollsweep):
    rollsweep(*EXPORT)
    table = rollsweep.folder / "out.csv"
    pd.read_csv(table).assign(note=["odd", None]).to_csv(table, index=False)
    assert "it is kept" in rollsweep.refusal(*EXPORT)


def test_a_picture_is_not_taken_for_ours_by_its_size(rollsweep):
    mine = {
        "far.png": drawn("png", (7, 4.4)),
        "far.svg": drawn("svg", (10.8, 6.6), metadata={"Date": None}),
        "far.pdf": drawn("pdf", (7.8, 3.9), metadata={"CreationDate": None}),
        "roll.gif": gif((726, 312)),
    }
    for name, content in mine.items():
        path = rollsweep.write(name, content)
        assert name in rollsweep.refusal(*(REPLAY if name == "roll.gif" else PLOT))
        assert path.read_bytes() == content
        path.unlink()


def test_run_merge_and_new_keep_the_files_at_and_beside_their_output(rollsweep):
    rollsweep.write("a.yaml", TEXT)
    mine = [rollsweep.write(name, "mine") for name in ("a.h5", "b.h5.tmp", "c.h5.journal")]
    for command in (("run", "a.yaml"), ("merge", "r.h5")):
        assert "--force" in rollsweep.refusal(*command, "-o", "a.h5")
        assert "--force" in rollsweep.refusal(*command, "-o", "c.h5")
        rollsweep(*command, "-o", "b.h5", "--force")
    assert "--force" in rollsweep.refusal("new", "a")
    assert [path.read_text() for path in mine] == ["mine"] * 3


ON_A_MAP = """scene: custom
parameters: {speed: 0.1, duration: 0.02, crr: 0.1}
obstacles: [{kind: profile, file: ground.csv}]
bodies: [{position: [0, 0, 0.5]}]
figures: []
"""
GROUND = "x,z\n-1,0\n1,0\n"


def spellings(rollsweep, name):
    """Other ways to the same file, which keep its extension."""
    folder = rollsweep.folder
    (folder / f"soft-{name}").symlink_to(name)
    os.link(folder / name, folder / f"hard-{name}")
    return [name, f"soft-{name}", f"hard-{name}", f"../{folder.name}/./{name}", folder / name]


def assert_input_is_kept(rollsweep, *command):
    before = contents(rollsweep)
    assert "would replace an input" in rollsweep(*command, "--force", code=2).stderr
    assert contents(rollsweep) == before


@pytest.mark.parametrize("name", ["e.yaml", "ground.csv"])
def test_no_spelling_of_an_input_is_replaced(rollsweep, name):
    rollsweep.write("e.yaml", ON_A_MAP)
    rollsweep.write("ground.csv", GROUND)
    rollsweep("run", "e.yaml", "-o", "e.h5")
    for path in spellings(rollsweep, name):
        for command in (("run", "e.yaml"), ("export", "e.h5"), ("merge", "e.h5")):
            assert_input_is_kept(rollsweep, *command, "-o", path)
    assert_input_is_kept(rollsweep, "replay", "e.h5", "-o", "ground.gif")
    for beside in ("a.h5.journal", "b.h5.rollsweep.tmp"):
        os.link(rollsweep.folder / name, rollsweep.folder / beside)
        assert_input_is_kept(rollsweep, "run", "e.yaml", "-o", beside[:4])


@pytest.mark.parametrize("name", ["e.yaml", "ground.csv"])
def test_an_input_that_was_edited_after_the_run_is_kept(rollsweep, name):
    rollsweep.write("e.yaml", ON_A_MAP)
    rollsweep.write("ground.csv", GROUND)
    rollsweep("run", "e.yaml", "-o", "e.h5")
    rollsweep.write(name, (rollsweep.folder / name).read_text() + "# to try next\n")
    for command in "export", "report", "merge":
        assert_input_is_kept(rollsweep, command, "e.h5", "-o", name)
    for _ in range(2):
        rollsweep("export", "e.h5", "-o", "tables/ground.csv")


def test_replay_names_the_table_that_force_would_replace(rollsweep):
    for name in "roll.gif", "roll.csv":
        rollsweep.write(name, "mine")
    assert "roll.csv" in rollsweep.refusal(*REPLAY)


def test_the_tables_and_files_of_a_fit_and_a_calibration_are_kept(rollsweep):
    rollsweep.write("f.yaml", "parameters: {speed: 0.1}\nfit: {for: {crr: [0.01, 0.2]}}")
    rollsweep.write("t.csv", "stop_distance\n0.01\n")
    rollsweep.write("e.yaml", ON_A_MAP.replace(", crr: 0.1", ""))
    rollsweep.write("ground.csv", GROUND)
    for name in ("f.yaml", "t.csv", "e.yaml", "ground.csv"):
        assert_input_is_kept(rollsweep, "fit", "f.yaml", "t.csv", "--predict", "e.yaml", "-o", name)
    rollsweep.write("roll.png", ROLL.read_bytes())
    assert_input_is_kept(rollsweep, "calibrate", "roll.png", "--radius", "21mm", "-o", "roll.png")


def test_resume_replaces_only_a_results_file(rollsweep):
    rollsweep.write("a.yaml", TEXT)
    rollsweep.write("notes.h5", "mine")
    with xr.open_dataset(rollsweep.folder / "r.h5") as results:
        results.assign(mine=results.distance * 2).to_netcdf(rollsweep.folder / "edited.h5")
    for name in ("notes.h5", "edited.h5"):
        assert "it is kept" in rollsweep.refusal("run", "a.yaml", "--resume", "-o", name)
    rollsweep("run", "a.yaml", "--resume", "-o", "r.h5")


def test_a_path_through_a_new_folder_hides_no_file(rollsweep):
    mine = rollsweep.write("far.png", "mine")
    assert "it is kept" in rollsweep.refusal("plot", "r.h5", "-o", "new/..")
    assert mine.read_text() == "mine"


def test_a_deck_keeps_its_own_experiment(rollsweep):
    rollsweep.write("deck.json", "{scene: heap, parameters: {count: 20}}")
    assert_input_is_kept(rollsweep, "deck", "deck.json", "-o", ".")
