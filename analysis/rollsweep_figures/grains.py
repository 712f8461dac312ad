"""The kind `grains`: the grains at the end, among their obstacles.

A heap is seen from the side with its fitted flank, a ridge or a ledge along its crest, and a drum
end-on.
"""

from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.collections import EllipseCollection, PathCollection
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D

from .clumps import ORIENTATION, silhouette, spheres_of_grains
from .facets import Facets, carry, level_axis
from .groups import GROUP_COLOURS, group_labels
from .raycast import Array, unit
from .results import FAILURES, Results, load, reading
from .sections import Sight, draw_cut, draw_outline, draw_regions
from .spec import FigureSpec, slices
from .style import GREY, PALETTE, Page, literal, value_text

FIELDS = ["x", "y", "z", "radius"]
RESULTS = ["repose_angle", "repose_angle_stderr", "flank_x", "flank_y", "flank_apex"]
RESULTS += ["flank_inner", "flank_outer", "heap_height", "dynamic_angle"]
RESULTS += ["dynamic_angle_std", "status", "heap_form", "heap_base", "flank_heading"]
RESULTS += ["jammed_grains"]
FLOWS = {"jammed": "jammed", "jammed_late": "then jammed", "out_of_time": "out of time"}
FLOWS |= {"drained": "drained", "sorted": "of a few grains"}
NEAR, FAR, LINE = np.array(to_rgb(PALETTE[5])), np.array(to_rgb("#e4eaee")), PALETTE[3]
FADING = 5  # radii behind the front, over which grains fade
GROUP_FADE = 0.6  # at most, so that the colour of a group still shows at the back
SHOWN_SHARE = 0.9  # of a heap's grains; the rest may have rolled far away
MOST_VECTOR_GRAINS = 2000
MM = 1000
NEARLY_SQUARE = 5  # degrees, within which a flank is seen along an axis
UP = np.array([0.0, 0.0, 1.0])
FROM_THE_SIDE = np.array([0.0, 1.0, 0.0])


@dataclass
class Caption:
    """What a panel says, and the frame that it needs."""

    words: str
    box: list[float]
    is_strewn: bool = False  # so widely that it would shrink the other panels to a dot


def result_of(world: xr.Dataset, name: str) -> float:
    """NaN if an older file lacks it, or if a variable of the user's has taken its name."""
    is_result = name in world.data_vars and world[name].attrs.get("long_name") != name
    return float(world[name]) if is_result else np.nan


def along_crest(heading: float) -> Array:
    """The line of sight that shows a flank's true slope, with x or y rising to the right."""
    if np.isnan(heading):
        return FROM_THE_SIDE
    square = 90 * round(heading / 90)
    turn = np.radians(
        ((square if abs(heading - square) < NEARLY_SQUARE else heading) + 45) % 180 - 45
    )
    return np.round([-np.sin(turn), np.cos(turn), 0], 12)


class End:
    """One world at its end. Lengths are in millimetres."""

    def __init__(self, world: xr.Dataset, recorded: xr.Dataset, stage: dict[str, Any]) -> None:
        self.world, self.stage = world, stage
        axis = level_axis(stage["drum"], UP)
        self.is_drum = "dynamic_angle" in world and axis is not None
        self.heading = result_of(world, "flank_heading")
        self.is_heap = "repose_angle" in world and (axis is None or axis[1] == 1)
        into = axis if axis is not None else along_crest(self.heading)
        across = unit(np.cross(into, UP))
        self.sight = Sight(np.array([across, np.cross(across, into), into]), MM)
        grains = grains_of(recorded)
        self.grains = np.vstack([self.sight.sides[[0, 2, 1]] @ grains[:3], grains[3]])
        self.spheres, self.owners = spheres_at_end(recorded, grains, stage)
        self.spheres[:, :3] = self.spheres[:, :3] @ self.sight.sides.T
        self.colours = np.tile(NEAR, (grains.shape[1], 1))
        self.has_groups = "own_group" in recorded and len(stage["clumps"]) > 1
        if self.has_groups:
            self.colours = GROUP_COLOURS[grains[4].astype(int)] / 255
        self.obstacles = {
            number: (obstacle, Facets(obstacle["facets"], pose))
            for number, (obstacle, pose) in enumerate(zip(stage["obstacles"], stage["carried"]))
            if pose
        }

    def position_of(self, number: int) -> Array:
        obstacle, pose = self.stage["obstacles"][number], self.stage["carried"][number]
        return carry(np.array(obstacle["position"]), pose or np.eye(4, 3))

    def flank_centre(self) -> Array:
        """Across, into the figure, and up."""
        centre = [float(self.world[name]) for name in ("flank_x", "flank_y", "flank_apex")]
        return np.asarray(MM * self.sight.sides[[0, 2, 1]] @ centre)

    def cut(self) -> float:
        """In metres into the figure: through a flank or a vessel's axis, or amid the grains."""
        if self.is_heap and np.isfinite(self.heading):
            return float(self.flank_centre()[1]) / MM
        vessels = [number for number, (each, _) in self.obstacles.items() if each["is_thin"]]
        if vessels and not self.is_drum:
            return float(self.position_of(vessels[0]) @ self.sight.sides[2])
        if self.grains.size:
            return float(np.median(self.grains[1])) / MM
        return float(np.mean(self.stage["start"], axis=0) @ self.sight.sides[2])

    def draw_obstacles(self, axes: Any) -> None:
        for obstacle, facets in self.obstacles.values():
            draw_cut(axes, facets, self.sight, self.cut())
            if not obstacle["is_endless"]:
                draw_outline(axes, facets, self.sight)

    def side_name(self, side: int) -> str:
        across = "across the crest" if self.is_heap else "across the axis"
        along = np.flatnonzero(self.sight.sides[side] > 1 - 1e-9)
        return f"{'xyz'[along[0]] if along.size else (across, 'up')[side]} (mm)"


def grains_of(world: xr.Dataset) -> Any:
    """Those in the world: a row for each field in millimetres, and then one for their groups."""
    rows = [MM * world[f"own_{name}"].values for name in FIELDS]
    grains = np.array(rows + [world["own_group"].values] if "own_group" in world else rows)
    return grains[:, np.isfinite(grains).all(axis=0)]


def spheres_at_end(world: xr.Dataset, grains: Array, stage: dict[str, Any]) -> tuple[Array, Array]:
    turns = np.empty((0, 4))
    if any(stage["clumps"]):
        turns = np.array([world[f"own_{name}"].values for name in ORIENTATION]).T
        turns = turns[np.isfinite(world["own_x"].values)]
    return spheres_of_grains(stage["clumps"], grains[-1], grains[:3].T, grains[3], turns)


def paint_clumps(axes: Any, end: End, order: Array, faces: Array, edges: Array) -> None:
    """Each is outlined and then filled, which leaves no line between its spheres."""
    discs = end.spheres[np.argsort(end.owners, kind="stable")][:, [0, 1, 3]]
    of_grains = np.split(discs, np.cumsum(np.bincount(end.owners))[:-1])
    shapes = PathCollection(
        [path for grain in order for path in [silhouette(of_grains[grain])] * 2],
        facecolors=np.repeat(faces, 2, axis=0),
        edgecolors=np.repeat(edges, 2, axis=0),
        linewidths=[0.8, 0],
        rasterized=len(discs) > MOST_VECTOR_GRAINS,
    )
    axes.add_collection(shapes)


def paint(axes: Any, end: End, fading: float = 0, shown: Any = True) -> None:
    """The rows of its grains are across, into the figure, up, and the radius."""
    order = np.argsort(-end.grains[1], kind="stable")  # the farthest go first
    order = order[np.broadcast_to(shown, order.shape)[order]]
    x, y, z, radius = end.grains[:, order]
    if not x.size:
        return
    fade = np.clip((y - y.min()) / max(fading, FADING * radius.mean()), 0, 1)[:, None]
    fade *= GROUP_FADE if end.has_groups else 1
    faces = (1 - fade) * end.colours[order] + fade * FAR
    edges = faces * (0.5 + 0.35 * fade)
    if any(end.stage["clumps"]):
        paint_clumps(axes, end, order, faces, edges)
        return
    discs = EllipseCollection(
        2 * radius,
        2 * radius,
        0,
        units="xy",
        offsets=np.column_stack([x, z]),
        offset_transform=axes.transData,
        facecolors=faces,
        edgecolors=edges,
        linewidths=0.4,
        rasterized=x.size > MOST_VECTOR_GRAINS,
    )
    axes.add_collection(discs)


def form_of(world: xr.Dataset) -> str:
    """An older file has only cones."""
    return flag_of(world["heap_form"]) if np.isfinite(result_of(world, "heap_form")) else "cone"


def draw_flank(axes: Any, end: End, floor: float, top: float) -> list[float]:
    """Heavy where it was fitted, and dotted on to the support. Gives the frame that it needs."""
    world, form = end.world, form_of(end.world)
    centre, _, apex = end.flank_centre()
    fall = np.tan(np.radians(float(world["repose_angle"]))) * (-1 if form == "crater" else 1)
    fitted = MM * np.array([float(world["flank_inner"]), float(world["flank_outer"])])
    foot = (apex - floor) / fall
    peak = min(apex, 1.25 * (top - floor) + floor)  # the apex over a plateau is far up
    whole = np.array([max(foot, 0), fitted[1]] if fall < 0 else [(apex - peak) / fall, foot])
    sides = [-1.0, 1.0]
    if form == "ledge":
        heading = np.radians(end.heading)
        sides = [np.sign(end.sight.sides[0] @ [np.cos(heading), np.sin(heading), 0])]
    for side in sides:
        axes.plot(centre + side * whole, apex - fall * whole, ":", color=LINE, lw=1)
        axes.plot(centre + side * fitted, apex - fall * fitted, color=LINE, lw=2)
    reach = (1.7 if form == "cone" else 1.25) * fitted[1]
    ends = [centre + side * reach for side in sides]
    x, _, z, radius = end.grains
    bulk = (z > floor + 2 * radius) & (z < top)  # a plateau may reach beyond the flank
    if form != "cone" and bulk.any():
        ends += [(x - 2 * radius)[bulk].min(), (x + 2 * radius)[bulk].max()]
    return [min(ends), max(ends), floor, floor + 1.15 * (max(peak, top) - floor)]


def draw_heap(axes: Any, end: End) -> Caption:
    """Of a round form only the far half, so that the line lies on a cut."""
    world, shown = end.world, True
    angle, height = float(world["repose_angle"]), MM * float(world["heap_height"])
    x, y, z, radius = end.grains
    floor = MM * result_of(world, "heap_base")
    floor = np.nan_to_num((z + radius).max() - height) if np.isnan(floor) else floor
    top = (z + radius).max() if np.isnan(height) else floor + height
    jam = ", funnel jammed" if result_of(world, "jammed_grains") > 0 else ""
    if np.isfinite(angle) and np.isnan(end.heading):
        behind = (y - end.flank_centre()[1]) / radius
        deepest = FADING if form_of(world) == "crater" else np.inf  # its far side would fill it
        shown = (behind > -1) & (behind < deepest)
    paint(axes, end, np.ptp(y) if jam and np.isnan(angle) else 0, shown)
    if np.isfinite(angle):
        words = f"{form_of(world)}, {angle:.1f}° ± {float(world['repose_angle_stderr']):.1f}°"
        return Caption(words + jam, draw_flank(axes, end, floor, top))
    if jam:
        return Caption("no flank" + jam, apparatus_box(end))
    half = 1.1 * np.quantile(abs(x - np.median(x)) + radius, SHOWN_SHARE)
    box = [np.median(x) - half, np.median(x) + half, floor, floor + 1.15 * (top - floor)]
    words = "irregular" if form_of(world) == "irregular" else "no flank"
    return Caption(words, box, is_strewn=True)


def draw_drum(axes: Any, end: End) -> Caption:
    """The line points to where the centre of mass is on average."""
    number, axis = end.stage["drum"]["obstacle"], np.array(end.stage["drum"]["axis"])
    drum, centre = end.stage["obstacles"][number], end.sight.flat(end.position_of(number))
    arms = Facets(drum["facets"]).triangles - drum["position"]
    wall = np.linalg.norm(end.sight.flat(arms), axis=-1).max()
    if not drum["is_thin"]:  # a paddle, which the grains may lie beyond
        wall = np.hypot(*(end.grains[[0, 2]].T - centre).T).max(initial=wall)
    paint(axes, end)
    rising = -np.sign(axis @ end.sight.sides[2])  # the side on which the wall goes up
    if any(drum["angular_velocity"]):
        arrow = {"arrowstyle": "->", "color": GREY, "connectionstyle": f"arc3,rad={0.2 * rising}"}
        ends = [centre + wall * np.array([side * rising * 0.33, 0.8]) for side in (-1, 1)]
        axes.annotate("", *ends, arrowprops=arrow)
    box = [middle + 1.05 * wall * side for middle in centre for side in (-1, 1)]
    angle = float(end.world["dynamic_angle"])
    if np.isnan(angle):
        return Caption("no angle", box)
    forward = np.cross(axis, end.stage["gravity"])
    for tilt, look in ((0, {"ls": ":", "lw": 1}), (np.radians(angle), {"lw": 2})):
        towards = unit(np.cos(tilt) * np.cross(forward, axis) + np.sin(tilt) * forward)
        tip = centre + wall * end.sight.sides[:2] @ towards
        axes.plot(*np.transpose([centre, tip]), color=LINE, **look)
    return Caption(f"{angle:.1f}°, sd {float(end.world['dynamic_angle_std']):.1f}°", box)


def apparatus_box(end: End) -> list[float]:
    """The bulk of the grains, where they started, and the obstacles of about that size."""
    start = end.sight.flat(np.array(end.stage["start"]))
    low, high = start.min(axis=0), start.max(axis=0)
    shapes = [end.sight.flat(facets.triangles) for _, facets in end.obstacles.values()]
    boxes = [(each.min(axis=(0, 1)), each.max(axis=(0, 1))) for each in shapes if each.size]
    lowest = min((bottom for (_, bottom), _ in boxes), default=-np.inf)
    x, _, z, radius = end.grains[:, end.grains[2] > lowest]  # the others are falling for ever
    if x.size:
        bulk = np.quantile([x, z], [(1 - SHOWN_SHARE) / 2, (1 + SHOWN_SHARE) / 2], axis=1)
        low, high = np.minimum(low, bulk[0] - radius.max()), np.maximum(
            high, bulk[1] + radius.max()
        )
    elif boxes:  # all have left, so the apparatus is all that there is to see
        low = np.minimum(low, np.min(boxes, axis=(0, 1)))
        high[0] = max(high[0], *(last[0] for _, last in boxes))
    size = (high - low).max()
    near = [
        (first, [last[0], last[1] if last[1] < high[1] + size / 4 else high[1]])
        for first, last in boxes
        if (first > low - size).all() and last[0] < high[0] + size and first[1] < high[1]
    ]
    corners = np.vstack([low, high, *near])
    margin = 0.1 * np.ptp(corners, axis=0).max()
    low, high = corners.min(axis=0) - margin, corners.max(axis=0) + margin / 2
    return [low[0], high[0], low[1], high[1]]


def flag_of(variable: xr.DataArray) -> str:
    return str(variable.attrs["flag_meanings"].split()[int(variable)])


def flow_notes(end: End) -> list[str]:
    """Grains that come to rest outside a region that only counts them have not jammed."""
    regions, notes = end.stage["regions"], []
    for region in regions:
        name = region["name"]
        rate, flow = float(end.world[f"{name}_rate"]), flag_of(end.world[f"{name}_flow"])
        parts = [f"{rate:.3g} kg/s"] if np.isfinite(rate) else []
        parts += [FLOWS[flow]] if region["removes"] and flow in FLOWS else []
        if words := ", ".join(parts):
            notes.append(f"{literal(name)}: {words}" if len(regions) > 1 else words)
    return notes


def draw_apparatus(axes: Any, end: End) -> Caption:
    left, count = end.grains.shape[1], end.stage["count"]
    paint(axes, end, np.ptp(end.grains[1]) if left else 0)
    words = f"{count} grain{'s' * (count > 1)}"
    if any(region["removes"] for region in end.stage["regions"]):
        words = f"{left} of {words} left"
    return Caption("\n".join([words, *flow_notes(end)]), apparatus_box(end))


def draw_end(axes: Any, end: End) -> Caption:
    status, usual = flag_of(end.world["status"]), ["stopped"]
    if status in FAILURES:
        return Caption(f"no grains ({status})", apparatus_box(end), is_strewn=True)
    if end.is_drum:
        caption, usual = draw_drum(axes, end), ["moving"]
    elif end.is_heap and end.grains.size:
        caption = draw_heap(axes, end)
    else:
        caption = draw_apparatus(axes, end)
    end.draw_obstacles(axes)
    caption.words += "" if status in usual else f" ({status})"
    return caption


def labels_of(results: Results) -> list[str]:
    return group_labels([group.get("name") for group in results.resolved.get("grains", [])])


def read_grains(results: Results, spec: FigureSpec) -> xr.Dataset:
    """Each field as own_NAME, so that an axis such as `radius` can have its usual name."""
    grains = results.group("grains")
    fields = FIELDS + [name for name in ["group", *ORIENTATION] if name in grains.data_vars]
    names = {name: f"own_{name}" for name in fields}
    axes = {f"mean_{axis}": axis for axis in results.root.dims if f"mean_{axis}" in grains.dims}
    with reading():
        return load(grains[fields].rename(names).rename(axes), list(names.values()), spec.at)


def read_ends(results: Results, spec: FigureSpec) -> list[End | None]:
    """None for a point that was not solved."""
    stages = spec.scenery["panels"]
    regions = [region["name"] for stage in stages if stage for region in stage["regions"]]
    names = RESULTS + [f"{name}_{end}" for name in sorted(set(regions)) for end in ("rate", "flow")]
    worlds = slices(load(results.root, names, spec.at), spec.panel)
    recorded = slices(read_grains(results, spec), spec.panel)
    with reading():
        return [End(*parts) if parts[2] else None for parts in zip(worlds, recorded, stages)]


def draw_grains(figure: Page, results: Results, spec: FigureSpec) -> None:
    ends = read_ends(results, spec)
    are_wide = "repose_angle" in results.root and not any(end.is_drum for end in ends if end)
    columns = ceil(len(ends) / 4) if are_wide else min(len(ends), 4)
    rows = ceil(len(ends) / columns)
    captions = []
    for index, end in enumerate(ends):
        axes = figure.add_subplot(rows, columns, index + 1, aspect="equal")
        with reading():
            caption = (
                draw_end(axes, end)
                if end
                else Caption("not finished" if spec.progress else "not solved", [-1, 1, 0, 1], True)
            )
        words = caption.words
        if spec.panel:
            value = value_text(results.root[spec.panel][index])
            words = f"{spec.panel} = {value}" + (":  " if are_wide else "\n") + words
        axes.set_title(words)
        axes.set_xlabel(end.side_name(0) if end and index + columns >= len(ends) else "")
        axes.set_ylabel(end.side_name(1) if end and not index % columns else "")
        captions.append(caption)

    if any(end.has_groups for end in ends if end):
        figure.keys = [
            Line2D([], [], ls="", marker="o", ms=8, color=colour / 255, label=label)
            for label, colour in zip(labels_of(results), GROUP_COLOURS)
        ]
    boxes = [caption.box for caption in captions]
    framed = [caption.box for caption in captions if not caption.is_strewn] or boxes
    low, high = np.min(framed, axis=0), np.max(framed, axis=0)
    tops = [caption.box[3] for caption, end in zip(captions, ends) if end]  # a column may stand
    common = [low[0], high[1], low[2], max([high[3], *tops])]
    # Where the panels differ in the size of their grains, each needs a scale of its own.
    shares_scale = spec.panel != "radius"
    for axes, box, end in zip(figure.axes, boxes, ends):
        axes.axis(common if shares_scale else box)
        if end:
            draw_regions(axes, end.stage["regions"], end.sight)
        if end and end.grains.size and shares_scale and box[1] - box[0] > common[1] - common[0]:
            axes.set_title(f"{axes.get_title()}, spread beyond the frame")
    tallness = min((common[3] - common[2]) / (common[1] - common[0]), 1 if are_wide else 1.6)
    width = min(7, 4.5 * columns, 2.6 + 1.9 * columns) + 2.5 * (columns == 4)
    if are_wide or tallness < 0.6:
        width = min(7 * columns, 12)
    tallness = min(tallness, 4 / (width / columns - 0.7))
    figure.set_size_inches(width, 0.9 + rows * (0.6 + tallness * (width / columns - 0.7)))
