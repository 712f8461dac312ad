"""The start of a world, from three sides and at a slant, so that a misplaced part shows."""

from itertools import product
from typing import Any

import numpy as np
from matplotlib.collections import EllipseCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch, Polygon

from .clumps import silhouette
from .facets import Facets
from .raycast import Array, unit
from .sections import DASHED, REGION, Sight, draw_regions, draw_shadow
from .style import GREY, PALETTE, literal

BODY, WALL, REFUSED = PALETTE[3], "#444444", "#b00020"
GRAINS = [PALETTE[i] for i in (0, 1, 4, 5, 2, 6)]
MOST_SHADED = 100_000  # triangles, of all the copies of an obstacle
MOST_NAMED = 12  # more names of obstacles would hide them
ACROSS, INTO = unit(np.array([2.0, 1, 0])), unit(np.array([-1.0, 2, -1.2]))
VIEWS = {
    "from the front": ("x", "z", np.array([[1, 0, 0], [0, 0, 1], [0, 1, 0]])),
    "from the side": ("y", "z", np.array([[0, 1, 0], [0, 0, 1], [-1, 0, 0]])),
    "from above": ("x", "y", np.array([[1, 0, 0], [0, 1, 0], [0, 0, -1]])),
    "at a slant": ("", "", np.array([ACROSS, np.cross(ACROSS, INTO), INTO])),
}


def write(axes: Any, text: str, place: Array, colour: str, rise: float = 4) -> None:
    look = {"color": colour, "fontsize": 8, "textcoords": "offset points", "zorder": 5}
    axes.annotate(literal(text, 30, 1), place, (4, rise), **look).set(in_layout=False)


def draw_obstacle(axes: Any, obstacle: dict[str, Any], sight: Sight, is_named: bool) -> None:
    facets, shifts = Facets(obstacle["facets"]), np.array(obstacle["shifts"])[:, None, None]
    lines = (facets.lines(sight.sides[2]) + shifts).reshape(-1, 2, 3)
    if obstacle["is_endless"]:
        is_edge_on = abs(facets.normals @ sight.sides[2]).max(initial=0) < 1e-6
        sight.draw_lines(axes, lines, colors=WALL, lw=1.5 if is_edge_on else 0.3, zorder=2.5)
        return
    sight.draw_lines(axes, lines, colors=WALL, lw=min(0.6, 6 / np.sqrt(len(shifts))), zorder=2.5)
    if len(shifts) * len(facets.triangles) <= MOST_SHADED:
        draw_shadow(axes, Facets(facets.triangles + shifts), sight)
    if is_named:
        place = sight.flat(np.array(obstacle["position"]))
        axes.plot(*place, "+", color="black", ms=8, zorder=4)
        write(axes, obstacle["name"] or str(obstacle["number"]), place, "black")


def draw_grains(axes: Any, grains: Array, sight: Sight) -> None:
    grains = grains[np.argsort(-grains[:, :3] @ sight.sides[2], kind="stable")]
    sizes = 2 * sight.scale * grains[:, 3]
    colours = [GRAINS[int(group) % len(GRAINS)] for group in grains[:, 4]]
    places = {"offsets": sight.flat(grains[:, :3]), "offset_transform": axes.transData}
    look = {"facecolors": colours, "edgecolors": "white", "lw": 0.2, "zorder": 2}
    axes.add_collection(EllipseCollection(sizes, sizes, 0, units="xy", **places, **look), False)


def outline_of(body: dict[str, Any], sight: Sight) -> Any:
    """Of a convex body, it is the farthest point in each direction on the page."""
    if "spheres" in body:
        spheres = np.array(body["spheres"])
        discs = np.column_stack([sight.flat(spheres[:, :3]), sight.scale * spheres[:, 3]])
        return PathPatch(silhouette(discs), lw=0)
    angles = np.radians(np.arange(1, 360, 4))
    towards = np.column_stack([np.cos(angles), np.sin(angles)]) @ sight.sides[:2]
    centre, half = np.array(body["position"]), np.array(body["half_axis"])
    rim = towards if body["is_round"] else towards - np.outer(towards @ unit(half), unit(half))
    rim = body["radius"] * rim / np.linalg.norm(rim, axis=1, keepdims=True)
    outline = centre + rim + np.outer(np.sign(towards @ half), half)
    return Polygon(sight.flat(outline), lw=0.6)


def draw_body(axes: Any, body: dict[str, Any], sight: Sight) -> None:
    """A dot shows a tiny one."""
    centre = np.array(body["position"])
    axes.add_artist(outline_of(body, sight)).set(color=BODY, alpha=0.6, zorder=3)
    axes.plot(*sight.flat(centre), ".", color=BODY, ms=5, zorder=3)
    if body["name"]:
        write(axes, body["name"], sight.flat(centre), BODY, rise=-11)


def draw_compass(axes: Any, sight: Sight, gravity: Array) -> None:
    arrows = dict(zip("xyz", np.eye(3)))
    if gravity.any():
        arrows["gravity"] = unit(gravity)
    foot = np.array([0.1, 0.13])
    for name, direction in arrows.items():
        look = {"xycoords": "axes fraction", "ha": "center", "va": "center", "color": GREY}
        line = {"arrowstyle": "<-", "color": GREY, "shrinkB": 0}
        axes.annotate(
            name, foot, foot + 0.13 * sight.sides[:2] @ direction, arrowprops=line, **look
        )


def draw_view(axes: Any, job: dict[str, Any], sight: Sight, side: float) -> None:
    middle = sight.flat(np.mean(job["window"], axis=0))
    limits = middle[:, None] + np.array([-side, side]) / 2
    axes.set(xlim=limits[0], ylim=limits[1], aspect=1)
    for obstacle in job["obstacles"]:
        draw_obstacle(axes, obstacle, sight, len(job["obstacles"]) <= MOST_NAMED)
    for fill in job["fills"]:
        lines = Facets(fill).lines(sight.sides[2])
        sight.draw_lines(axes, lines, colors=GRAINS[0], lw=0.6, linestyles=":", zorder=1.4)
    draw_regions(axes, job["regions"], sight)
    if job["grains"]:
        draw_grains(axes, np.array(job["grains"]), sight)
    for body in job["bodies"]:
        draw_body(axes, body, sight)


def keys_of(job: dict[str, Any]) -> list[Line2D]:
    looks: dict[str, dict[str, Any]] = {
        "obstacles": {"label": "obstacle, with + at its position", "color": WALL, "marker": "+"},
        "bodies": {"label": "body", "color": BODY, "marker": "o", "ls": ""},
        "grains": {"label": "grain", "color": GRAINS[0], "marker": "o", "ls": ""},
        "fills": {"label": "fill", "color": GRAINS[0], "ls": ":"},
        "regions": {"label": "region", "color": REGION, "ls": DASHED},
    }
    return [Line2D([], [], lw=0.9, **look) for key, look in looks.items() if job[key]]


def draw_start(job: dict[str, Any]) -> Figure:
    figure = Figure(figsize=(9, 9.4), layout="constrained")
    corners = np.array(list(product(*np.transpose(job["window"]))))
    name, scale = ("mm", 1000) if np.ptp(corners, axis=0).max() < 2 else ("m", 1)
    for axes, (title, (across, up, sides)) in zip(figure.subplots(2, 2).flat, VIEWS.items()):
        sight = Sight(sides, scale)
        draw_view(axes, job, sight, np.ptp(sight.flat(corners), axis=0).max())
        axes.set_title(title)
        if across:
            axes.set(xlabel=f"{across} ({name})", ylabel=f"{up} ({name})", axisbelow=True)
            axes.grid(True)
        else:
            axes.set_axis_off()
            draw_compass(axes, sight, np.array(job["gravity"]))
    keys = keys_of(job)
    figure.legend(handles=keys, loc="lower center", ncol=len(keys))
    figure.supxlabel("\n")  # keeps room for the legend
    figure.suptitle(literal(job["title"], 100), color=REFUSED if job["is_refused"] else "black")
    return figure
