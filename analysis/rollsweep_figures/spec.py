"""A figure as the program resolves it, and the frame that every kind is drawn in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Any

import xarray as xr
from matplotlib.figure import Figure

from .style import value_text

NARROWEST_PANEL = 0.04  # in metres


@dataclass(frozen=True)
class FigureSpec:
    name: str
    kind: str
    at: dict[str, Any]
    x: str = ""
    y: str = ""
    second_y: str = ""  # drawn beside y, in its unit
    title: str = ""
    color: str = ""
    panel: str = ""
    xscale: str = "linear"
    yscale: str = "linear"
    colorscale: str = "linear"
    bodies: Sequence[str] = ()
    contour: Sequence[float] = ()
    bins: int = 0  # of a histogram, if the user chose how many
    repeats: Sequence[str] = ()  # the axes to average over, or to pool
    means: dict[str, Any] | None = None  # over those, with their intervals and counts
    along_x: dict[str, Any] | None = None  # the same, over an x of seeds or draws as well
    student: dict[str, Any] | None = None  # for the pressure: an axis, and Student's factor
    truths: Sequence[str] = ()  # those of x, y and color that are true or false
    scenery: dict[str, Any] = field(default_factory=dict)  # what its worlds have in common
    ground: Sequence[dict[str, Any]] = ()  # the heights of each profile and map
    data: Sequence[dict[str, Any]] = ()  # the files that are drawn on top
    size: Sequence[Any] = ()  # in metres; the height may be None
    xlabel: str | None = None
    ylabel: str | None = None
    xlim: Sequence[float | None] = ()
    ylim: Sequence[float | None] = ()
    units: dict[str, Any] = field(default_factory=dict)  # of each name that is not shown in SI
    formulas: dict[str, Any] = field(default_factory=dict)  # by their text, which x or y then is
    theory: dict[str, Any] | None = None  # the tree of a formula for y, and its label
    within: dict[str, Any] | None = None  # how near to its data it should come
    progress: str = ""  # of a sweep that is not finished
    exponents: dict[str, Any] = field(default_factory=dict)  # the range expected of each factor

    @property
    def is_recorded(self) -> bool:
        """Its curves are then in the group that has the name of its kind."""
        return self.kind in ("trajectory", "layers", "pressure")

    @property
    def ys(self) -> list[str]:
        return [self.y, self.second_y] if self.second_y else [self.y]

    @property
    def y_theory(self) -> str:
        return f"{self.y}_theory"

    @property
    def prefixes(self) -> list[str]:
        """Of the fields of each body that it shows."""
        return [f"{body}_" for body in self.bodies] or [""]


def slices(data: xr.Dataset, axis: str) -> list[xr.Dataset]:
    """One for each value of an axis, or the whole if there is no axis."""
    if not axis:
        return [data]
    return [data.isel({axis: index}) for index in range(data.sizes[axis])]


def panels(figure: Figure, data: xr.Dataset, spec: FigureSpec) -> Iterator[tuple[Any, xr.Dataset]]:
    parts = slices(data, spec.panel)
    columns = 2 if len(parts) == 4 else min(len(parts), 3)
    if spec.size:
        columns = max(1, min(columns, int(spec.size[0] / NARROWEST_PANEL)))
    rows = ceil(len(parts) / columns)
    if len(parts) > 1:
        figure.set_size_inches(1.8 + 3.0 * columns, 1.2 + 2.7 * rows)
    first = None
    for index, part in enumerate(parts):
        axes = figure.add_subplot(rows, columns, index + 1, sharex=first, sharey=first)
        first = first or axes
        if spec.panel:
            axes.set_title(f"{spec.panel} = {value_text(part[spec.panel])}")
        yield axes, part
        if index % columns:
            axes.set_ylabel("")
            axes.tick_params(labelleft=False)
        if index + columns < len(parts):
            axes.set_xlabel("")
