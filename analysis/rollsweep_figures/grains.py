"""The kind `grains`: a heap from the side with its fitted flank, or a drum end-on."""

from math import ceil
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.collections import EllipseCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from .results import Results, load, reading
from .spec import FigureSpec, slices
from .style import GREY, PALETTE, say_empty, value_text

FIELDS = ["x", "y", "z", "radius"]
FLANK = ["repose_angle", "repose_angle_stderr", "flank_x", "flank_y", "flank_apex"]
RESULTS = [*FLANK, "flank_inner", "flank_outer", "dynamic_angle", "dynamic_angle_std", "status"]
NEAR, FAR, LINE = np.array(to_rgb(PALETTE[5])), np.array(to_rgb("#e4eaee")), PALETTE[3]
FADING = 5  # radii behind the front, over which grains fade
SHOWN_SHARE = 0.9  # of a heap's grains; the rest may have rolled far away
MOST_VECTOR_GRAINS = 2000
MM = 1000


def grains_of(world: xr.Dataset) -> Any:
    """In millimetres, one row for each field. A world with fewer grains is padded with NaN."""
    grains = MM * np.array([world[name].values for name in FIELDS])
    return grains[:, np.isfinite(grains).all(axis=0)]


def paint(axes: Any, grains: Any) -> None:
    """As seen from -y, with the farthest first."""
    x, y, z, radius = grains[:, np.argsort(-grains[1], kind="stable")]
    if not x.size:
        say_empty(axes)
        return
    fade = np.clip((y - y.min()) / (FADING * radius.mean()), 0, 1)[:, None]
    faces = (1 - fade) * NEAR + fade * FAR
    discs = EllipseCollection(
        2 * radius,
        2 * radius,
        0,
        units="xy",
        offsets=np.column_stack([x, z]),
        offset_transform=axes.transData,
        facecolors=faces,
        edgecolors=faces * (0.5 + 0.35 * fade),
        linewidths=0.4,
        rasterized=x.size > MOST_VECTOR_GRAINS,
    )
    axes.add_collection(discs)


def draw_heap(axes: Any, grains: Any, world: xr.Dataset) -> tuple[str, list[float]]:
    """The far half, so that the line lies on a cut. Returns its angle, and the box it needs."""
    angle, error, *lengths = (float(world[name]) for name in FLANK)
    centre_x, centre_y, apex = np.nan_to_num(MM * np.array(lengths))
    x, y, z, radius = grains
    paint(axes, grains if np.isnan(angle) else grains[:, y > centre_y - radius])
    axes.axhline(0, color=GREY, lw=1)
    if not x.size:
        return "no grains", [-1, 1, 0, 1]
    half = 1.1 * np.quantile(abs(x - centre_x) + radius, SHOWN_SHARE)
    top = max(apex, (z + radius).max())
    if np.isnan(angle):
        return "no flank", [centre_x - half, centre_x + half, 0, 1.15 * top]
    fall = np.tan(np.radians(angle))
    fitted = MM * np.array([float(world["flank_inner"]), float(world["flank_outer"])])
    for side in (-1, 1):
        axes.plot([centre_x, centre_x + side * apex / fall], [apex, 0], ":", color=LINE, lw=1)
        axes.plot(centre_x + side * fitted, apex - fall * fitted, color=LINE, lw=2)
    half = 1.7 * fitted[1]
    return f"{angle:.1f}° ± {error:.1f}°", [centre_x - half, centre_x + half, 0, 1.15 * top]


def draw_drum(axes: Any, grains: Any, world: xr.Dataset) -> tuple[str, list[float]]:
    """The line points to where the centre of mass is on average."""
    wall, angle = MM * float(world["drum_radius"]), float(world["dynamic_angle"])
    paint(axes, grains)
    axes.add_patch(Circle((0, 0), wall, fill=False, color=GREY, lw=1.5))
    rising = -1 if float(world["drum_speed"]) < 0 else 1  # the side of x where the wall goes up
    arrow = {"arrowstyle": "->", "color": GREY, "connectionstyle": f"arc3,rad={0.2 * rising}"}
    ends = [(side * rising * 0.33 * wall, 0.8 * wall) for side in (-1, 1)]
    if float(world["drum_speed"]):
        axes.annotate("", *ends, arrowprops=arrow)
    box = [1.05 * wall * side for side in (-1, 1, -1, 1)]
    if np.isnan(angle):
        return "no angle", box
    tilt = np.radians(angle)
    axes.plot([0, 0], [0, -wall], ":", color=LINE, lw=1)
    axes.plot([0, rising * wall * np.sin(tilt)], [0, -wall * np.cos(tilt)], color=LINE, lw=2)
    return f"{angle:.1f}°, sd {float(world['dynamic_angle_std']):.1f}°", box


def status_note(world: xr.Dataset, expected: str) -> str:
    status = world["status"].attrs["flag_meanings"].split()[int(world["status"])]
    return "" if status == expected else f" ({status})"


def draw_grains(figure: Figure, results: Results, spec: FigureSpec) -> None:
    worlds = slices(load(results.root, RESULTS, spec.at), spec.panel)
    recorded = slices(load(results.group("grains"), FIELDS, spec.at), spec.panel)
    is_drum = "dynamic_angle" in worlds[0]
    columns = min(len(worlds), 4) if is_drum else ceil(len(worlds) / 4)
    rows = ceil(len(worlds) / columns)
    # Where the panels differ in the size of their grains, each needs a scale of its own.
    shares_scale = spec.panel != "radius"
    boxes = []
    for index, (world, grains) in enumerate(zip(worlds, recorded)):
        axes = figure.add_subplot(rows, columns, index + 1, aspect="equal")
        with reading():
            words, box = (draw_drum if is_drum else draw_heap)(axes, grains_of(grains), world)
            words += status_note(world, "moving" if is_drum else "stopped")
        if spec.panel:
            between = "\n" if is_drum else ":  "
            words = f"{spec.panel} = {value_text(world[spec.panel])}{between}{words}"
        axes.set_title(words)
        axes.set_xlabel("x (mm)" if index + columns >= len(worlds) else "")
        axes.set_ylabel("" if index % columns else "z (mm)")
        boxes.append(box)
    # Grains that run far away, as under model none, would shrink every heap to a dot.
    are_heaps = [is_drum or bool(world["repose_angle"].notnull()) for world in worlds]
    framed = [box for box, is_heap in zip(boxes, are_heaps) if is_heap] or boxes
    low, high = np.min(framed, axis=0), np.max(framed, axis=0)
    common = [low[0], high[1], low[2], high[3]]
    for axes, box in zip(figure.axes, boxes):
        axes.axis(common if shares_scale else box)
        if shares_scale and box[1] - box[0] > common[1] - common[0]:
            axes.set_title(f"{axes.get_title()}, spread beyond the frame")
    width = min(7, 4.5 * columns, 2.6 + 1.9 * columns) if is_drum else min(7 * columns, 12)
    tallness = min((common[3] - common[2]) / (common[1] - common[0]), 1)
    width += 2.5 * (is_drum and columns == 4)
    figure.set_size_inches(width, 0.9 + rows * (0.6 + tallness * (width / columns - 0.7)))
