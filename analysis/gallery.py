"""Writes docs/gallery.md from the experiments. Usage: gallery.py EXPERIMENTS_FOLDER"""

import re
import sys
from itertools import takewhile
from pathlib import Path

# The experiments that have a picture, each with the figure that answers its question.
SECTIONS = {
    "Which model?": {"models": "heading", "incline": "boundary", "timestep": "distance"},
    "One ball": {"slip": "speed", "football": "distance", "sensitivity": "sobol"},
    "Your own scene": {
        "cut_shot": "paths",
        "carpet": "speed",
        "cart": "deceleration",
        "valley": "side",
        "green": "paths",
        "cup": "map",
        "hook": "paths",
    },
    "Granular materials": {
        "heap": "side",
        "heap_map": "angle",
        "drum": "end",
        "hopper": "rate",
        "jam_chance": "chance",
        "chute": "load",
        "shear_cell": "friction",
    },
    "Forces": {"silo_wall": "pressure", "drum_torque": "torque"},
    "Chances": {"putt_chance": "chance"},
    "Asking backwards": {"putt": "paths", "onset": "slope", "stimpmeter": "coefficient"},
}

INTRODUCTION = """# Gallery

Each picture is drawn by the experiment beside it. To make one yourself, run the file and plot it:

```sh
rollsweep run experiments/cut_shot.yaml --force
rollsweep plot results/cut_shot.h5
```
"""


def question_of(path: Path) -> str:
    """Its opening comment, as far as the first question mark."""
    lines = takewhile(lambda line: line.startswith("#"), path.read_text("utf-8").splitlines())
    found = re.match(r".*?\?", " ".join(line.lstrip("# ") for line in lines))
    if not found:
        sys.exit(f"{path}:1: the opening comment must ask the experiment's question")
    return found.group()


def link_to(path: Path) -> str:
    return f"[{path.name}](../experiments/{path.name})"


def gallery(folder: Path) -> str:
    others = {path.stem: path for path in sorted(folder.glob("*.yaml"))}
    lines = [INTRODUCTION]
    for heading, figures in SECTIONS.items():
        lines += [f"## {heading}", "", "| question | answer |", "|---|---|"]
        for name, figure in figures.items():
            path = others.pop(name)
            picture = f"![{figure}](figures/{name}-{figure}.png)"
            lines.append(f"| {question_of(path)} {link_to(path)} | {picture} |")
        lines.append("")
    lines += ["## More experiments", "", "| question | file |", "|---|---|"]
    lines += [f"| {question_of(path)} | {link_to(path)} |" for path in others.values()]
    return "\n".join(lines)


if __name__ == "__main__":
    print(gallery(Path(sys.argv[1])))
