"""From a figure's description to its drawing."""

from collections.abc import Callable

import matplotlib
from matplotlib.figure import Figure

from .curves import draw_line, draw_trajectory
from .grains import draw_grains
from .heatmap import draw_heatmap
from .histogram import draw_histogram
from .page import SMALL_LETTERS, fit_to_page, is_narrow
from .pressure import draw_pressure
from .results import Results
from .sampled import draw_paths, draw_points
from .scatter import draw_scatter
from .spec import FigureSpec
from .statistics import draw_convergence, draw_power_law, draw_sobol
from .style import Page, note_missing_letters

Drawer = Callable[[Page, Results, FigureSpec], None]

KINDS: dict[str, Drawer] = {
    "line": draw_line,
    "heatmap": draw_heatmap,
    "histogram": draw_histogram,
    "scatter": draw_scatter,
    "trajectory": draw_trajectory,
    "layers": draw_trajectory,
    "pressure": draw_pressure,
    "grains": draw_grains,
    "power_law": draw_power_law,
    "sobol": draw_sobol,
    "convergence": draw_convergence,
}
SAMPLED_KINDS: dict[str, Drawer] = {
    "line": draw_points,
    "heatmap": draw_points,
    "trajectory": draw_paths,
    "layers": draw_paths,
}


def draw(results: Results, spec: FigureSpec) -> Figure:
    kinds = {**KINDS, **SAMPLED_KINDS} if "sample" in results.resolved else KINDS
    small = {"font.size": SMALL_LETTERS, "axes.titlesize": SMALL_LETTERS, "legend.fontsize": 7}
    with matplotlib.rc_context(small if is_narrow(spec) else {}):
        figure = Page()
        results.show_in(spec.units)
        kinds[spec.kind](figure, results, spec)
        fit_to_page(figure, results.root, spec)
    note_missing_letters(figure)
    return figure
