"""The program's own figures, as objects."""

import io
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from rollsweep_figures.data import UnfitData
from rollsweep_figures.figures import draw
from rollsweep_figures.results import Results
from rollsweep_figures.spec import FigureSpec
from rollsweep_figures.style import house_style

from .program import ExperimentError

SCREEN_DPI = 110


class HouseFigure(Figure):  # type: ignore[misc]  # matplotlib 3.6 has no types
    """It is saved in the style that it was drawn in, and a notebook shows it without pyplot."""

    def savefig(self, *arguments: Any, **keywords: Any) -> None:
        with house_style():
            super().savefig(*arguments, **keywords)

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=SCREEN_DPI)
        return picture.getvalue()


class Figures(dict[str, Figure]):
    def _ipython_display_(self) -> None:
        from IPython.display import display

        display(*self.values())


def draw_all(path: Path, job: dict[str, Any]) -> Figures:
    figures = Figures()
    with house_style(), Results(path) as results:
        for entry in job["figures"]:
            try:
                figure = figures[entry["name"]] = draw(results, FigureSpec(**entry))
            except UnfitData as error:
                raise ExperimentError(str(error)) from None
            figure.__class__ = HouseFigure
    return figures
