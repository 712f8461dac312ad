"""A replayed heap or drum. Grains are flat discs, painted from the back, under a fixed camera."""

from functools import lru_cache
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from .raycast import Array

OVERSAMPLING = 2
ELEVATION = np.radians(18)  # of the camera over a heap
LAYERS = np.array([[70, 160, 220], [240, 175, 50]])
LAYER_COUNT = 4
FLOOR, WALL = "#ececec", "#555555"
SHOWN_SHARE = 0.7  # of a heap's grains; the rest may have rolled far away
DRUM_MARKS = 8
RING = np.linspace(0, 2 * np.pi, 97)


class GrainView:
    def __init__(self, panel: dict[str, Any], size: tuple[int, int]) -> None:
        self.panel, self.size = panel, size
        self.radii, self.wall = np.array(panel["radii"]), panel["vessel_radius"]
        self.is_drum = panel["vessel"] == "drum"
        tilt = 0 if self.is_drum else ELEVATION
        # To the right, down the picture, and away from the camera.
        self.sides = np.array(
            [[1, 0, 0], [0, -np.sin(tilt), -np.cos(tilt)], [0, np.cos(tilt), -np.sin(tilt)]]
        )
        first, last = self.places(0), self.places(-1)
        # Layers of two colours show how the grains shear and mix.
        ranks = first[:, 2].argsort(kind="stable").argsort()
        self.colours = LAYERS[ranks * LAYER_COUNT // len(ranks) % len(LAYERS)]
        self.top = float((first[:, 2] + self.radii).max())
        spread = np.quantile(np.hypot(last[:, 0], last[:, 1]) + self.radii, SHOWN_SHARE)
        half = self.wall if self.is_drum else max(1.1 * spread, 2.5 * self.wall)
        above = self.wall if self.is_drum else self.top + self.wall * np.sin(tilt)
        below = self.wall if self.is_drum else half * np.sin(tilt)
        self.extent = np.array([half, above, below])

    def places(self, number: int) -> Array:
        units = np.array(self.panel["frames"][number]["places"].split(), dtype=float)
        return np.asarray(self.panel["unit"] * units.reshape(-1, 3))

    def project(self, points: Array) -> tuple[Array, float]:
        """Pixels and depth, and the pixels in a metre."""
        half, above, below = self.extent
        width, height = (OVERSAMPLING * side for side in self.size)
        scale = min(width / (2 * half), height / (above + below)) / 1.08
        origin = [width / 2, height / 2 + scale * (above - below) / 2, 0]
        return origin + scale * points @ self.sides.T, scale

    def stroke(self, pen: Any, x: Any, y: Any, z: Any, width: int = OVERSAMPLING) -> None:
        pixels, _ = self.project(np.column_stack(np.broadcast_arrays(x, y, z)))
        pen.line(pixels[:, :2].ravel().tolist(), WALL, width)

    def draw_drum(self, pen: Any, turned: float) -> None:
        self.stroke(pen, self.wall * np.cos(RING), 0, self.wall * np.sin(RING), 2 * OVERSAMPLING)
        reach = self.wall * np.array([1, 1.06])
        for angle in turned + 2 * np.pi * np.arange(DRUM_MARKS) / DRUM_MARKS:
            self.stroke(pen, reach * np.sin(angle), 0, -reach * np.cos(angle), 3 * OVERSAMPLING)

    def draw_tube(self, pen: Any, lift: float | None, half: Array) -> None:
        """The half of it at the angles `half`."""
        if lift is None or lift > 2 * self.top:
            return
        heights = np.array([lift, lift + self.top])
        for height in heights:
            self.stroke(pen, self.wall * np.cos(half), self.wall * np.sin(half), height)
        self.stroke(pen, self.wall * np.cos(half[0]), 0, heights)

    def draw_grains(self, pen: Any, places: Array) -> None:
        pixels, scale = self.project(places)
        depth, radii = pixels[:, 2], scale * self.radii[:, None]
        near, far = np.quantile(depth, [0.05, 0.95])
        shade = 1 - 0.35 * np.clip((depth - near) / (far - near or 1), 0, 1).round(1)
        faces = self.colours * shade[:, None]
        boxes = np.hstack([pixels[:, :2] - radii, pixels[:, :2] + radii])
        seen = (boxes[:, 2:] > 0) & (boxes[:, :2] < OVERSAMPLING * np.array(self.size))
        order = np.argsort(-depth, kind="stable")
        order = order[seen.all(axis=1)[order]]
        fills, edges = ((faces[order] * part).astype(int).tolist() for part in (1, 0.5))
        for box, fill, edge in zip(boxes[order].tolist(), fills, edges):
            pen.ellipse(box, tuple(fill), tuple(edge))

    @lru_cache(maxsize=8)  # a world that has ended keeps its last picture
    def picture(self, number: int) -> Image.Image:
        size = (OVERSAMPLING * self.size[0], OVERSAMPLING * self.size[1])
        image = Image.new("RGB", size, "white" if self.is_drum else FLOOR)
        pen, moved = ImageDraw.Draw(image), self.panel["frames"][number]["moved"]
        if not self.is_drum:
            self.draw_tube(pen, moved, RING / 2)
        self.draw_grains(pen, self.places(number))
        if self.is_drum:
            self.draw_drum(pen, moved)
        else:
            self.draw_tube(pen, moved, RING / 2 + np.pi)
        return image.resize(self.size, Image.BOX)

    def reading(self, _: int) -> str:
        return f"{len(self.radii)} grain{'s' * (len(self.radii) > 1)}"


def grain_views(panels: list[dict[str, Any]], size: tuple[int, int]) -> list[GrainView]:
    """Panels with grains of one size get one scale, so that their heaps can be compared."""
    views = [GrainView(panel, size) for panel in panels]
    for view in views:
        alike = [other.extent for other in views if other.panel["unit"] == view.panel["unit"]]
        view.extent = np.max(alike, axis=0)
    return views
