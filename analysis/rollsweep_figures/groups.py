"""The groups of grains, which look the same in figures and in films."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps

FIRST_COLOURS = [
    [70, 160, 220],
    [240, 175, 50],
    [70, 185, 140],
    [215, 135, 180],
    [225, 105, 60],
    [150, 150, 150],
]
# From 0 to 255, and one for each of the 16 groups that a scene can have.
GROUP_COLOURS = np.vstack([FIRST_COLOURS, colormaps["tab20b"](range(0, 20, 2), bytes=True)[:, :3]])


def group_labels(names: Sequence[str | None]) -> list[str]:
    """For a legend, which a single group does not need."""
    labels = [name or f"group {number}" for number, name in enumerate(names)]
    return labels if len(labels) > 1 else []
