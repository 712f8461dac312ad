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
ENVIRONMENT = {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"}


def blocks(page):
    return re.findall(r"^```(sh|python|yaml)\n(.*?)^```", page.read_text(), re.M | re.S)


def run(command, folder):
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def checkout(tmp_path):
    for name in ("experiments", "data"):
        shutil.copytree(ROOT / name, tmp_path / name)
    return tmp_path


@pytest.mark.parametrize("page", filter(blocks, PAGES), ids=lambda page: page.stem)
def test_every_block_runs(rollsweep, checkout, page):
    for language, text in blocks(page):
        if language == "yaml":
            rollsweep("check", rollsweep.write("block.yaml", text))
        elif language == "sh":
            run(["bash", "-e", "-o", "pipefail", "-c", text], checkout)
        else:
            printed = run([sys.executable, "-c", text], checkout)
            if page.stem == "results":  # each recipe looks up model native on the diagonal
                assert float(printed) == pytest.approx(2**0.5 * 9.81 * 0.04 / 1.4)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "data/README.md"], ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def pixels(path):
    image = Image.open(path)
    image.seek(getattr(image, "n_frames", 1) // 2)
    return np.asarray(image.convert("RGB"), dtype=int)


def family_of(path):
    return "granular" if path.name.startswith(("heap", "drum")) else "rolling"


@pytest.mark.parametrize("family", ["rolling", pytest.param("granular", marks=pytest.mark.long)])
def test_the_figures_are_those_that_make_draws(tmp_path, family):
    drawn_with = Image.open(ROOT / "docs/figures/calibration.png").info["Software"]
    if f"version{matplotlib.__version__}," not in drawn_with:
        pytest.skip(f"they were drawn by {drawn_with}")
    settings = [f"BUILD={BUILD}", f"RESULTS={tmp_path}/results", f"DOC_FIGURES={tmp_path}/figures"]
    settings.append("FORMATS=png")
    run(["make", "-j2", "-o", BUILD / "rollsweep", f"draw-{family}-figures", *settings], ROOT)
    shown = [path for path in ROOT.glob("docs/figures/*") if family_of(path) == family]
    assert sorted(os.listdir(tmp_path / "figures")) == sorted(path.name for path in shown)
    for path in shown:
        # By pixels, since NumPy rounds differently on another processor.
        changed = abs(pixels(path) - pixels(tmp_path / "figures" / path.name)).max(axis=-1) > 16
        assert changed.sum() < 20, path.name
