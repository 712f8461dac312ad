import subprocess
import sys

from conftest import ROOT


def test_the_gallery_is_up_to_date_and_has_every_experiment():
    command = [sys.executable, ROOT / "analysis/gallery.py", ROOT / "experiments"]
    page = (ROOT / "docs/gallery.md").read_text("utf-8")
    assert subprocess.run(command, capture_output=True, check=True).stdout.decode() == page
    assert all(f"/{path.name})" in page for path in ROOT.glob("experiments/*.yaml"))
