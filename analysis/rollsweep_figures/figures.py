"""From a figure's description to its drawing."""

from collections.abc import Callable

from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatterSciNotation

from .curves import draw_line, draw_trajectory
from .grains import draw_grains
from .heatmap import draw_heatmap
from .results import Results
from .sampled import draw_paths, draw_points
from .spec import FigureSpec, caption
from .statistics import draw_convergence, draw_power_law, draw_sobol

Drawer = Callable[[Figure, Results, FigureSpec], None]

KINDS: dict[str, Drawer] = {
    "line": draw_line,
    "heatmap": draw_heatmap,
    "trajectory": draw_trajectory,
    "grains": draw_grains,
    "power_law": draw_power_law,
    "sobol": draw_sobol,
    "convergence": draw_convergence,
}
SAMPLED_KINDS: dict[str, Drawer] = {
    "line": draw_points,
    "heatmap": draw_points,
    "trajectory": draw_paths,
}


def draw(results: Results, spec: FigureSpec) -> Figure:
    figure = Figure(figsize=(7, 4.4), layout="constrained")
    kinds = {**KINDS, **SAMPLED_KINDS} if "sample" in results.resolved else KINDS
    kinds[spec.kind](figure, results, spec)
    for axes in figure.axes:
        if axes.get_yscale() == "log":  # or a decade and a half may have one label
            axes.yaxis.set_minor_formatter(LogFormatterSciNotation(minor_thresholds=(2, 0.4)))
    caption(figure, results.root, spec)
    return figure
