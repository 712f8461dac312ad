"""A figure of one position against another: its scales, its obstacles and the ends of its paths."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, PathPatch, Polygon

from .clumps import ORIENTATION, silhouette, spheres_of_body
from .facets import Facets
from .ground import KINDS as GROUND_KINDS
from .ground import Ground
from .raycast import Array, turn_of
from .sections import DASHED, Sight, draw_cut, draw_outline, draw_regions
from .spec import FigureSpec
from .style import GREY

SOLID = {"facecolor": "#8c8c8c38", "edgecolor": "#777777", "lw": 0.8, "zorder": 1.2}
START = {"marker": "o", "ms": 8, "mfc": "none", "ls": ""}
END = {"marker": "o", "ms": 4.5, "ls": ""}
MARGIN = 0.05
WIDEST, TALLEST = 0.5, 1.0  # height over width of a frame that leaves room for its labels
FLATTEST = 1 / 8  # a lower side view shows too little, so its heights are stretched
STRETCHES = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000]
EDGE_ON = 0.1  # the most that a plane's normal may point at the reader, for it to be a line
LEVEL = 1e-9  # in metres: less relief than this is rounding error
CONTOURS, GROUND_SAMPLES = 12, 300


def is_spatial(spec: FigureSpec) -> bool:
    is_linear = "log" not in (spec.xscale, spec.yscale)
    return is_linear and len({spec.x, spec.y} & set("xyz")) == 2


def sides_of(spec: FigureSpec) -> list[int]:
    """The axes of the world that run across the figure, up it, and into it."""
    across, up = "xyz".index(spec.x), "xyz".index(spec.y)
    return [across, up, 3 - across - up]


def window(points: Array, spec: FigureSpec) -> tuple[Array, int]:
    """The corners of the frame, and how many times heights are stretched in it."""
    radius = spec.scenery.get("reach", 0)
    low, high = points.min(axis=0) - 1.5 * radius, points.max(axis=0) + 1.5 * radius
    span = (high - low) * (1 + 2 * MARGIN)
    span = span if span.any() else np.ones(2)
    stretch = 1
    if spec.y == "z" and 1e-6 * span[0] < span[1] < FLATTEST * span[0]:
        stretch = max(each for each in STRETCHES if each * span[1] < TALLEST / 2 * span[0])
    room = np.maximum(span, [stretch * span[1] / TALLEST, WIDEST * span[0] / stretch])
    middle = (low + high) / 2
    if spec.y == "z":  # most of the spare room goes above the ground
        middle[1] += 0.4 * (room[1] - span[1])
    return middle + np.outer([-0.5, 0.5], room), stretch


def outline(obstacle: dict[str, Any], sides: list[int], far: float) -> Array:
    """Of a box, sphere or post: its farthest point in each direction on the page."""
    angles = np.radians(np.arange(0.5, 360))
    turn = turn_of(obstacle)[sides[:2]]
    towards = np.column_stack([np.cos(angles), np.sin(angles)]) @ turn
    if obstacle["kind"] == "box":
        own = np.sign(towards) * obstacle["size"] / 2
    elif obstacle["kind"] == "sphere":
        own = towards * obstacle["radius"]
    else:
        rim = np.maximum(np.hypot(*towards.T[:2]), 1e-12)
        own = towards * obstacle["radius"] / rim[:, None]
        ends = (far, -far) if obstacle["height"] is None else (obstacle["height"], 0)
        own[:, 2] = np.where(towards[:, 2] > 0, *ends)
    return np.asarray(own @ turn.T + np.array(obstacle["position"])[sides[:2]])


def draw_obstacle(axes: Any, obstacle: dict[str, Any], spec: FigureSpec, corners: Array) -> None:
    sides = sides_of(spec)
    position = np.array(obstacle["position"])[sides[:2]]
    far = 2 * float(np.abs(corners - position).sum())
    look: dict[str, Any] = {**SOLID, "ls": DASHED if obstacle["changes"] else "-"}
    if "facets" in obstacle:
        facets, sight = Facets(obstacle["facets"]), Sight(np.eye(3)[sides])
        draw_outline(axes, facets, sight, linestyles=look["ls"])
        if sides[2] != 2:  # from above, a cut would show one height of no more meaning than others
            # The origin of a mesh need not even lie in it.
            through = spec.scenery["start"] if obstacle["kind"] == "mesh" else obstacle["position"]
            draw_cut(axes, facets, sight, through[sides[2]], linestyles=look["ls"])
        return
    if obstacle["kind"] != "plane":
        axes.add_patch(Polygon(outline(obstacle, sides, far), **look))
        return
    right, up, facing = turn_of(obstacle)[sides, 2]
    if abs(facing) < EDGE_ON:
        behind = np.array([[1, 0], [1, 1], [-1, 1], [-1, 0]]) @ [[-up, right], [-right, -up]]
        axes.add_patch(Polygon(position + far * behind, **look))


def draw_contours(axes: Any, ground: Ground, sides: list[int], corners: Array) -> None:
    across, up = (ground.clip(corners[:, side], sides[side]) for side in (0, 1))
    if across[0] == across[1] or up[0] == up[1]:
        return
    grid = np.meshgrid(*(np.linspace(low, high, GROUND_SAMPLES) for low, high in (across, up)))
    heights = ground.height(grid[sides.index(0)], grid[sides.index(1)])
    known = heights[np.isfinite(heights)]
    if not known.size:
        return
    if np.ptp(known) < LEVEL:
        if known.size == heights.size:
            axes.fill_between(across, *up, **SOLID)
        else:
            axes.contourf(*grid, 0 * heights, [-1, 1], colors=[SOLID["facecolor"]], zorder=0.8)
        return
    unit, factor = ("mm", 1000) if np.ptp(known) < 0.5 else ("m", 1)
    look = {"levels": CONTOURS, "zorder": 0.8}
    axes.contourf(*grid, factor * heights, cmap="Greens_r", alpha=0.3, **look)
    lines = axes.contour(
        *grid, factor * heights, colors="#5f735f", linewidths=0.5, linestyles="-", **look
    )
    for text in axes.clabel(lines, lines.levels[::2], fmt=f"%g {unit}", fontsize=7):
        text.set(clip_on=False, in_layout=False)  # half a number would read as another
    axes.grid(False)


def draw_section(axes: Any, ground: Ground, sides: list[int], corners: Array, cut: float) -> None:
    """The ground from the side, where the axis that runs into the figure is at `cut`."""
    level = 1 - sides.index(2)
    low, high = ground.clip(corners[:, level], sides[level])
    along = np.linspace(low, high, 4 * GROUND_SAMPLES)
    place = {sides[level]: along, sides[2]: np.full_like(along, cut)}
    below = min(corners[0, 1 - level], ground.lowest) - np.ptp(corners[:, 1 - level])
    fill = axes.fill_betweenx if level else axes.fill_between
    fill(along, below, ground.height(place[0], place[1]), **SOLID)


def draw_grounds(axes: Any, spec: FigureSpec, corners: Array) -> Iterator[str]:
    """Yields what the reader should know of them."""
    sides = sides_of(spec)
    for samples in spec.ground:
        if samples["varies"]:
            yield "ground that differs between the worlds is not drawn"
            continue
        if np.isnan(np.array(samples["z"], dtype=float)).any():
            yield "gaps in the map are left blank"
        if sides[2] == 2:
            draw_contours(axes, Ground(samples), sides, corners)
        else:
            cut = spec.scenery["start"][sides[2]]
            draw_section(axes, Ground(samples), sides, corners, cut)
            if samples["kind"] == "heightmap" or sides[2] == 0:
                yield f"ground at {'xy'[sides[2]]} = {cut:.4g} m"


def set_scene(axes: Any, spec: FigureSpec, points: Array) -> None:
    """`points` has a row for each point of every panel, so that the panels have one frame."""
    points = points[np.isfinite(points).all(axis=1)]
    if not points.size:
        return
    for side, limits in enumerate((spec.xlim, spec.ylim)):
        low, high = limits or (None, None)
        ends = (-np.inf if low is None else low, np.inf if high is None else high)
        points[:, side] = points[:, side].clip(*ends)
    corners, stretch = window(points, spec)
    for side, limits in enumerate((spec.xlim, spec.ylim)):
        for row, end in enumerate(limits):
            corners[row, side] = corners[row, side] if end is None else end
    axes.set(xlim=corners[:, 0], ylim=corners[:, 1], aspect=stretch)
    notes = [f"heights stretched {stretch} times"] if stretch > 1 else []
    notes += draw_grounds(axes, spec, corners)
    for obstacle in spec.scenery.get("obstacles", []):
        if obstacle["kind"] not in GROUND_KINDS:
            draw_obstacle(axes, obstacle, spec, corners)
        if obstacle["changes"]:
            notes.append("what moves or vanishes is drawn where it starts")
    draw_regions(axes, spec.scenery.get("regions", []), Sight(np.eye(3)[sides_of(spec)]))
    if notes:
        look = {"ha": "center", "va": "top", "fontsize": 8, "color": GREY}
        look["bbox"] = {"facecolor": "white", "lw": 0, "pad": 1.5}
        axes.text(0.5, 0.99, "\n".join(dict.fromkeys(notes)), transform=axes.transAxes, **look)


def ends_of(path: Array) -> Array:
    """Its first point and its last, or none."""
    drawn = path[np.isfinite(path).all(axis=1)]
    return np.vstack([drawn[:1], drawn[-1:]])


def mark_ends(axes: Any, path: Array, colour: Any, radius: float | None) -> None:
    """A body that never moves shows as one mark inside the other. A ball has its outline too."""
    for point, look in zip(ends_of(path), (START, END)):
        axes.plot(*point, color=colour, zorder=3, **look)
        if radius and look is END:
            axes.add_patch(Circle(point, radius, color=colour, alpha=0.15, lw=0, zorder=1.5))


def mark_clump(
    axes: Any, world: Any, prefix: str, clump: Any, spec: FigureSpec, colour: Any
) -> None:
    """Its outline, as it lies at the end of its path."""
    if not clump or f"{prefix}qw" not in world:
        return
    poses = np.array([world[prefix + name].values.ravel() for name in [*"xyz", *ORIENTATION]]).T
    for pose in ends_of(poses)[1:]:
        spheres = spheres_of_body(clump["spheres"], clump["radius"], pose)
        outline = silhouette(spheres[:, [*sides_of(spec)[:2], 3]])
        axes.add_patch(PathPatch(outline, color=colour, alpha=0.25, lw=0, zorder=1.5))


def keys_to_ends() -> list[Line2D]:
    return [
        Line2D([], [], color=GREY, label=name, **look)
        for name, look in (("start", START), ("end", END))
    ]
