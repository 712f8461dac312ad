"""Obstacles and regions in a replay, drawn from their facets so that what is in them shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .facets import Facets, carry
from .raster import Fragments, cover_lines, cover_triangles, project
from .raycast import Array, Canvas, unit

SOLID, GLASS = np.array([228, 208, 172]), np.array([95, 115, 135])
BACKDROP = np.array([246, 246, 246])
LINE, REGION = np.array([85, 85, 85]), np.array([0, 158, 115])
# Round the rim of what turns. One differs from all the rest, so that a fast turn shows its sense.
SECTORS = np.array([[213, 94, 0], *[[170, 170, 170], [60, 60, 60]] * 5, [170, 170, 170]])
LINE_WIDTH, TURNING_WIDTH, DASH = 2, 6, 8  # in pixels of the canvas
MOST_HIDDEN = 0.1  # of the grains; a solid that would hide more is drawn as glass


@dataclass
class Drawing:
    """Of one obstacle in one pose."""

    faces: Fragments
    shades: Array
    lines: Fragments
    line_colours: Array


class Part:
    def __init__(self, obstacle: dict[str, Any], square: float) -> None:
        """It is chequered in squares of this size, unless that is zero."""
        self.obstacle, self.square = obstacle, square
        self.facets = Facets(obstacle["facets"])
        self.is_glass = obstacle["is_thin"]
        self.colour = BACKDROP if obstacle["is_endless"] else SOLID
        self.turning = np.array(obstacle["angular_velocity"])
        self.last: tuple[Any, Drawing] | None = None
        self.cut: float | None = None  # all of it at a lower y is cut away

    def surrounds(self, point: Array, up: Array) -> bool:
        """Whether its wall lies on every side of the point, at that level."""
        ends = self.facets.section(up, float(point @ up)) - point
        angles = np.arctan2(ends[..., 1], ends @ np.cross([0, 1, 0], up))
        sweeps = (angles[:, 1] - angles[:, 0] + np.pi) % (2 * np.pi) - np.pi
        rays = np.linspace(0.1, 2 * np.pi, 8, endpoint=False)[:, None]
        turns = (rays - angles[:, 0]) * np.sign(sweeps) % (2 * np.pi)
        return bool((turns < abs(sweeps)).any(axis=1).all())

    def behind_cut(self, canvas: Canvas, fragments: Fragments) -> Fragments:
        if self.cut is None:
            return fragments
        across = canvas.origins[fragments.pixels, 1] + fragments.depth * canvas.direction[1]
        return fragments.only(across >= self.cut - canvas.pixel)

    def cover(self, canvas: Canvas, pose: Array) -> Fragments:
        triangles = carry(self.facets.triangles, pose)
        if self.obstacle["is_endless"] and self.facets.normals[0] @ pose[:3] @ canvas.direction > 0:
            triangles = triangles[:0]  # the camera is behind this wall
        return self.behind_cut(canvas, cover_triangles(canvas, triangles))

    def hidden_share(self, canvas: Canvas, pose: Array, points: Array) -> float:
        faces = self.cover(canvas, pose).nearest()
        depth = np.full(len(canvas.depth), np.inf)
        depth[faces.pixels] = faces.depth
        places = project(canvas, points)
        places = places[((places[:, :2] >= 0) & (places[:, :2] < canvas.shape)).all(axis=1)]
        pixels = places[:, :2].astype(int) @ [canvas.shape[1], 1]
        return float((depth[pixels] < places[:, 2]).sum() / max(len(points), 1))

    def chequer(self, canvas: Canvas, pose: Array, faces: Fragments) -> Array:
        """Whether each is on a dark square. The squares move with it."""
        points = canvas.origins[faces.pixels] + faces.depth[:, None] * canvas.direction
        cells = np.floor((points - pose[3]) @ pose[:3].T / self.square + 0.0123)
        across = np.arange(3) != abs(self.facets.normals).argmax(axis=1)[:, None]
        return np.asarray((cells * across[faces.source]).sum(axis=1) % 2)

    def sector_colours(self, lines: Array) -> Array:
        axis = unit(self.turning)
        first = unit(np.cross(axis, np.eye(3)[abs(axis).argmin()]))
        arms = lines.mean(axis=1) - self.obstacle["position"]
        turns = np.arctan2(arms @ np.cross(axis, first), arms @ first) / (2 * np.pi)
        return np.asarray(SECTORS[np.floor(turns * len(SECTORS) + 0.01).astype(int)])

    def draw(self, canvas: Canvas, pose: Array) -> Drawing:
        faces = self.cover(canvas, pose)
        faces = faces if self.is_glass or self.obstacle["is_endless"] else faces.nearest()
        normals = self.facets.normals @ pose[:3]
        normals *= np.where(normals @ canvas.direction > 0, -1, 1)[:, None]
        shades = canvas.shade(normals)[faces.source, 0]
        if self.obstacle["is_endless"]:  # it fills the picture, and should not darken it
            shades = (2 + shades) / 3
        if self.square:
            shades = shades - (0.25 if self.is_glass else 0.09) * self.chequer(canvas, pose, faces)
        lines = self.facets.lines(pose[:3] @ canvas.direction)
        if self.cut is not None:
            lines = np.vstack([lines, self.facets.section(np.eye(3)[1], self.cut + 1e-9)])
        is_wheel = self.turning.any() and self.obstacle["is_thin"]
        colours = self.sector_colours(lines) if is_wheel else np.tile(LINE, (len(lines), 1))
        strokes = cover_lines(canvas, carry(lines, pose), TURNING_WIDTH if is_wheel else LINE_WIDTH)
        strokes = self.behind_cut(canvas, strokes)
        return Drawing(faces, shades, strokes, colours[strokes.source])

    def drawing(self, canvas: Canvas, pose: Array) -> Drawing:
        key = (pose.tolist(), canvas.centre.tolist(), canvas.height)
        if not self.last or self.last[0] != key:
            self.last = key, self.draw(canvas, pose)
        return self.last[1]


def paint_lines(canvas: Canvas, lines: Fragments, colours: Array) -> None:
    """A little nearer than they are, or the faces that they border would hide half of them."""
    canvas.paint(lines.pixels, lines.depth - 4 * canvas.pixel, colours)


def draw_region(canvas: Canvas, region: Facets) -> None:
    """Dashed. The far edges of a wide one are left out, or they would cross the picture."""
    lines = region.lines(canvas.direction)
    strokes = cover_lines(canvas, lines, LINE_WIDTH)
    is_level = abs((lines[:, 1] - lines[:, 0]) @ canvas.sides.T).argmax(axis=1)[strokes.source]
    rows, columns = np.divmod(strokes.pixels, canvas.shape[1])
    is_dash = np.where(is_level, columns, rows) // DASH % 2 == 0
    strokes = strokes.only(is_dash & (abs(strokes.depth) < 2 * canvas.height))
    paint_lines(canvas, strokes, np.tile(REGION, (len(strokes.pixels), 1)))


class Apparatus:
    def __init__(self, panel: dict[str, Any], square: float, chequers_all: bool) -> None:
        """What moves is chequered, so that it is seen to. Under a moving camera, all must be."""
        self.parts = [
            Part(each, square if chequers_all or self.needs_squares(each) else 0)
            for each in panel["obstacles"]
            if "facets" in each
        ]
        self.regions = [Facets(each["facets"]) for each in panel["regions"]]

    @staticmethod
    def needs_squares(obstacle: dict[str, Any]) -> bool:
        """The rims of a thin wall show its motion already."""
        moves = "has_motion" in obstacle or any(obstacle["velocity"] + obstacle["angular_velocity"])
        return moves and not obstacle["is_thin"]

    def present(self, poses: Sequence[Any]) -> list[tuple[Part, Array]]:
        return [(part, np.array(pose)) for part, pose in zip(self.parts, poses) if pose]

    def cut_vessels(self, up: Array, grains: Array) -> None:
        """Takes the near half off each thin wall that stays put and holds these grains."""
        grains = grains[np.isfinite(grains[:, 0])]
        for part in self.parts if grains.size else []:
            is_vessel = part.obstacle["is_thin"] and not part.obstacle["changes"]
            if is_vessel and part.cut is None and part.surrounds(np.median(grains, axis=0), up):
                part.cut = float(np.mean(part.obstacle["bounds"], axis=0)[1])
                part.is_glass, part.last = False, None

    def is_cut_away(self, grains: Array) -> Array:
        """Those in the near half of a vessel, or above or below it."""
        hidden = np.zeros(len(grains), dtype=bool)
        for part in (part for part in self.parts if part.cut is not None):
            low, high = np.array(part.obstacle["bounds"])[:, :2]
            is_within = ((grains[:, :2] >= low) & (grains[:, :2] <= high)).all(axis=1)
            hidden |= is_within & (grains[:, 1] < part.cut)
        return hidden

    def clear_view(self, canvas: Canvas, poses: Sequence[Any], points: Array) -> None:
        """Turns to glass what would hide too many of these."""
        for part, pose in self.present(poses):
            if not part.is_glass and not part.obstacle["is_endless"] and part.cut is None:
                part.is_glass = part.hidden_share(canvas, pose, points) > MOST_HIDDEN

    def draw(self, canvas: Canvas, poses: Sequence[Any]) -> None:
        """Glass only tints what is there already, so bodies that are drawn later show in full."""
        drawings = [(part, part.drawing(canvas, pose)) for part, pose in self.present(poses)]
        for part, each in drawings:
            if not part.is_glass:
                canvas.paint(
                    each.faces.pixels, each.faces.depth, each.shades[:, None] * part.colour
                )
        for part, each in drawings:
            if part.is_glass:
                self.tint(canvas, each.faces, 0.08 + 0.25 * (1 - each.shades))
        for _, each in drawings:
            paint_lines(canvas, each.lines, each.line_colours)
        for region in self.regions:
            draw_region(canvas, region)

    @staticmethod
    def tint(canvas: Canvas, faces: Fragments, densities: Array) -> None:
        seen = faces.depth < canvas.depth[faces.pixels] + canvas.pixel
        density = np.bincount(faces.pixels[seen], densities[seen])
        pixels = np.flatnonzero(density)
        clear = np.exp(-density[pixels, None])
        canvas.colour[pixels] = clear * canvas.colour[pixels] + (1 - clear) * GLASS
