"""The page, as a browser builds it."""

import json
import os
import re
import shutil
import subprocess
from html import unescape

import pytest

TITLE = r'</title><script>document.title="run"</script> <img src=x> $5 & $\frac{1 \n "é"'
TEXT = f"""title: '{TITLE}'
parameters:
  model: [clamped, native]
  heading: [0, 45]
  speed: [1, 1e200]
  timestep: [20 ms, 10 ms, 5 ms]
figures:
  - {{name: 'a"><b', x: heading, y: deceleration, color: model, at: {{speed: 1, timestep: 5 ms}}}}
  - {{name: b, kind: convergence, color: model, panel: heading, at: {{speed: 1}}}}
"""

# The page forbids scripts, so a page around it looks inside.
INSPECTOR = """<iframe src="report.html"></iframe><pre></pre><script>
onload = () => {
  const page = frames[0].document;
  const texts = s => [...page.querySelectorAll(s)].map(e => e.textContent);
  document.querySelector("pre").textContent = JSON.stringify({
    title: page.title, h1: texts("h1"), h2: texts("h2"), pre: texts("pre"), rows: texts("tr"),
    findings: [...page.querySelectorAll("h1 + #findings li")].map(e => e.dataset.kind),
    images: [...page.images].map(image => [image.alt, image.naturalWidth > 0]),
    foreign: page.querySelectorAll("script, link, b, [src]:not([src^='data:']), [href]").length,
    fetched: frames[0].performance.getEntriesByType("resource").length,
  });
};
</script>"""


def inspect_in_chromium(rollsweep):
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync allow-file-access-from-files dump-dom"
    flags += " no-sandbox" if os.geteuid() == 0 else ""
    command = ["chromium", *(f"--{flag}" for flag in flags.split())]
    command += [f"--user-data-dir={rollsweep.folder / 'profile'}"]
    command += [rollsweep.write("inspector.html", INSPECTOR).as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    return json.loads(unescape(re.search("<pre>(.*?)</pre>", dom, re.S)[1]))


@pytest.mark.skipif(not shutil.which("chromium"), reason="Ubuntu has Chromium only as a snap")
def test_the_page_is_whole_offline_and_text_stays_text(rollsweep):
    rollsweep("report", rollsweep.file(TEXT), "-o", "report.html")
    page = inspect_in_chromium(rollsweep)
    assert page["title"] == TITLE and page["h1"] == [TITLE] and page["pre"] == [TEXT]
    assert "diverged" in page["findings"]
    assert page["foreign"] == page["fetched"] == 0
    assert page["images"] == [['a"><b', True], ["b", True]]
    assert {"What was run", "Figures", "Statistics", "Worst worlds", "Provenance"} <= set(
        page["h2"]
    )
    assert any(
        row.startswith("model=native, heading=45") and row.endswith("0.414214")
        for row in page["rows"]
    )
    assert any("speed=1e+200" in row for row in page["rows"])
    assert "ode_precisiondouble" in page["rows"]


@pytest.mark.parametrize(
    "text",
    [
        "title: One world",
        "{sample: {count: 8}, statistics: {sobol: {}}, parameters: {mass: {from: 1, to: 2},"
        " shape: [sphere, hoop], duration: 0.1}}",
        "parameters: {model: none, timestep: [1 ms, 2 ms, 4 ms], duration: 0.1}",
    ],
)
def test_sweeps_of_every_shape_get_a_page(rollsweep, text):
    path = rollsweep.file(text)
    assert rollsweep("report", path).stderr == ""
    assert "Provenance" in path.with_suffix(".html").read_text()
    assert "would replace" in rollsweep.refusal("report", path, "-o", path)
