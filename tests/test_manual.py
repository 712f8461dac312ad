"""Runs the manual: its `sh`, `python` and `yaml` blocks, its links and its figures."""

import os
import re
import shutil
import subprocess
import sys

import matplotlib
import numpy as np
import pytest
from conftest import BUILD, ROOT
from PIL import Image

pytestmark = pytest.mark.unsanitized
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
ENVIRONMENT = {
    **os.environ,
    "PATH": f"{BUILD}:{os.environ['PATH']}",
    "PYTHONPATH": str(ROOT / "analysis"),
    "ROLLSWEEP_PROGRAM": str(BUILD / "rollsweep"),
}
# These set up a machine. test_install.py and test_python.py run them, but for conda's.
COMMANDS_LEFT_OUT = ("pip install ", "conda ", "make ")
MOCK_SBATCH = f'#!/bin/sh\nexec "{sys.executable}" "{ROOT}/tests/slurm/mock_sbatch.py" "$@"\n'
# The reference is the program's help, whose examples are indented and take these files for granted.
BEFORE_THE_REFERENCE = """
rollsweep run experiments/quickstart.yaml
rollsweep run experiments/drop.yaml
rollsweep run experiments/validation/bounce.yaml
for k in $(seq 0 7); do
    rollsweep run experiments/radius.yaml --shard $k/8 -o results/big.$k-of-8.h5
done
rollsweep deck experiments/heap.yaml --at crr=0.2 seed=1 --set count=100 -o dem
(cd dem && liggghts -in in.liggghts)
"""
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.M | re.S)
INDENTED = re.compile(r"(?<=\n\n)(?:(?: {4}|\t).*\n)+")


def blocks(page):
    text = page.read_text("utf-8")
    if page.stem == "reference":
        examples = [("sh", example) for example in INDENTED.findall(text)]
        return [("sh", BEFORE_THE_REFERENCE), *examples, *FENCED.findall(text)]
    return FENCED.findall(text)


def run(command, folder, **environment):
    environment = {**ENVIRONMENT, **environment}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def as_python(language, text):
    """A statement that runs the block, so that one process keeps a page's order and variables."""
    if language == "python":
        return f"exec({text!r}, variables)"
    if language == "yaml":
        text = f"cat > block.yaml <<'END'\n{text}END\nrollsweep check block.yaml"
    kept = [line for line in text.splitlines() if not line.startswith(COMMANDS_LEFT_OUT)]
    command = ["bash", "-e", "-o", "pipefail", "-c", "\n".join(kept)]
    return f"subprocess.run({command!r}, check=True, stdout=subprocess.DEVNULL)"


@pytest.fixture
def checkout(tmp_path):
    for name in ("experiments", "data", "src"):
        shutil.copytree(ROOT / name, tmp_path / name)
    (tmp_path / "build").symlink_to(BUILD)
    (tmp_path / "sbatch").write_text(MOCK_SBATCH)
    (tmp_path / "sbatch").chmod(0o755)
    return tmp_path


@pytest.mark.parametrize("page", filter(blocks, PAGES), ids=lambda page: page.stem)
def test_every_block_runs(checkout, page):
    steps = [as_python(*block) for block in blocks(page) if block[0] in ("sh", "python", "yaml")]
    script = "\n".join(["import subprocess", "variables = {}", *steps])
    own = {"XDG_CACHE_HOME": str(checkout / "cache"), "PATH": f"{checkout}:{ENVIRONMENT['PATH']}"}
    printed = run([sys.executable, "-c", script], checkout, **own)
    if page.stem == "results":  # each recipe looks up model native on the diagonal
        expected = [2**0.5 * 9.81 * 0.04 / 1.4] * 3
        assert [float(line) for line in printed.splitlines()] == pytest.approx(expected)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_no_block_escapes_being_run(page):
    """What is no command, such as a formula or printed output, is fenced as `text`."""
    languages = {language for language, _ in blocks(page)}
    assert languages <= {"sh", "python", "yaml", "text", "c", "r", "octave"}
    if page.stem != "reference":
        assert INDENTED.findall(FENCED.sub("", page.read_text("utf-8"))) == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text("utf-8")), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_to_sections_find_their_heading(page):
    links = re.findall(r"\]\((?!http)([^)#]*)#([^)]+)", page.read_text("utf-8"))
    targets = [(page.parent / name if name else page, anchor) for name, anchor in links]
    assert [(target, anchor) for target, anchor in targets if anchor not in anchors(target)] == []


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "CHANGELOG.md", ROOT / "data/README.md"], ids=lambda page: page.stem
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def pixels(path):
    image = Image.open(path)
    image.seek(getattr(image, "n_frames", 1) // 2)
    return np.asarray(image.convert("RGB"), dtype=int)


def family_of(path):
    listed = re.search(r"GRANULAR := \$\(filter ([^,]*),", (ROOT / "docs/docs.mk").read_text())[1]
    granular = ("pellets", "rods", *re.findall(r"\w+", listed))
    return "granular" if path.name.startswith(granular) else "rolling"


@pytest.mark.parametrize("family", ["rolling", pytest.param("granular", marks=pytest.mark.long)])
def test_the_figures_are_those_that_make_draws(tmp_path, family):
    drawn_with = Image.open(ROOT / "docs/figures/calibration.png").info["Software"]
    if not drawn_with.endswith(f"Matplotlib {matplotlib.__version__}"):
        pytest.skip(f"they were drawn by {drawn_with}")
    settings = [f"BUILD={BUILD}", f"RESULTS={tmp_path}/results", f"DOC_FIGURES={tmp_path}/figures"]
    run(["make", "-j2", "-o", BUILD / "rollsweep", f"draw-{family}-figures", *settings], ROOT)
    shown = [path for path in ROOT.glob("docs/figures/*.*") if family_of(path) == family]
    assert sorted(os.listdir(tmp_path / "figures")) == sorted(path.name for path in shown)
    for path in shown:
        # By pixels, since NumPy rounds differently on another processor.
        changed = abs(pixels(path) - pixels(tmp_path / "figures" / path.name)).max(axis=-1) > 16
        assert changed.sum() < 20, path.name


def test_the_manual_is_short():
    words = {page.stem: len(page.read_text("utf-8").split()) for page in PAGES}
    assert sum(words.values()) - words["reference"] < 20_000, words


def test_every_figure_is_shown():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    figures = [f"figures/{path.name}" for path in ROOT.glob("docs/figures/*.*")]
    assert [figure for figure in figures if figure not in manual] == []
