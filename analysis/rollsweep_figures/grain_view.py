"""A replayed world with grains: flat discs, painted from the back, under a fixed camera."""

from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
from matplotlib import colormaps
from PIL import Image, ImageDraw

from .apparatus import Apparatus
from .ball_view import HEIGHT, WIDTH, draw_bodies, finish
from .clumps import spheres_of_grains
from .facets import level_axis
from .groups import GROUP_COLOURS, group_labels
from .raster import project
from .raycast import Array, Canvas, up_from

OVERSAMPLING = 2
TALLEST = 340  # pixels, for a picture of something tall
# Of the camera, in degrees. From higher up, a vessel would hide the grains that run out below it.
ELEVATION, ELEVATION_OF_OUTFLOW = 18, 5
LAYER_COUNT, SHADE_COUNT = 4, 3
MARGIN = 1.06
SQUARE = 6  # in grain radii
SAMPLED_FRAMES = 5
SPEED_COLOURS = 255 * colormaps["viridis"](np.linspace(0.2, 1, 9))[:, :3]
TOP_SPEED_SHARE = 0.98  # of the grains are slower than the top of the scale
KEY_HEIGHT, SWATCH = 22, 12  # pixels: of a row under the picture, and of a colour in it


def borders(owners: Array) -> Array:
    """The pixels at the edge of a grain. No line parts the spheres of one clump."""
    around = np.pad(owners, 1, mode="edge")
    sides = around[2:, 1:-1], around[:-2, 1:-1], around[1:-1, 2:], around[1:-1, :-2]
    return np.asarray((owners >= 0) & (owners > np.min(sides, axis=0)))


class GrainView:
    def __init__(self, panel: dict[str, Any], font: Any, is_by_speed: bool) -> None:
        self.panel, self.font = panel, font
        self.radii = np.array(panel["grains"]["radii"])
        self.window = np.array(panel["window"])
        self.up = up_from(panel["gravity"])
        self.drum_axis = level_axis(panel["drum"], self.up)
        self.labels = group_labels(panel["grains"]["names"])
        self.colours = GROUP_COLOURS[self.colour_numbers()]
        self.top_speed = self.usual_top_speed() if is_by_speed else None
        self.apparatus = Apparatus(panel, SQUARE * self.radii.mean(), chequers_all=False)
        self.backdrop: tuple[Any, Canvas] | None = None

    def colour_numbers(self) -> Array:
        """By group. Of one group, layers of two colours show how the grains shear and mix."""
        if self.labels:
            return np.array(self.panel["grains"]["groups"])
        ranks = (self.places(0) @ self.up).argsort(kind="stable").argsort()
        return np.asarray(ranks * LAYER_COUNT // len(ranks) % 2)

    def rows(self, number: int) -> Array:
        """The place and the speed of each; NaN for those that have been removed."""
        numbers: Array = np.array(self.panel["frames"][number]["places"].split(), dtype=float)
        return numbers.reshape(-1, 4)

    def places(self, number: int) -> Array:
        return np.asarray(self.panel["grains"]["unit"] * self.rows(number)[:, :3])

    def sampled_frames(self, count: int) -> Array:
        numbers = np.linspace(0, len(self.panel["frames"]) - 1, count).astype(int)
        return np.asarray(np.unique(numbers))

    def usual_top_speed(self) -> float:
        """The first quarter is left out, since grains often fall into place then."""
        frames = self.sampled_frames(4 * SAMPLED_FRAMES)
        speeds = np.concatenate([self.rows(n)[:, 3] for n in frames[len(frames) // 4 :]])
        moving = speeds[speeds > 0]
        return float(f"{np.quantile(moving, TOP_SPEED_SHARE):.2g}") if moving.size else 1

    def colours_at(self, number: int) -> Array:
        if self.top_speed is None:
            return np.asarray(self.colours)
        levels = np.nan_to_num(self.rows(number)[:, 3]) / self.top_speed * len(SPEED_COLOURS)
        return np.asarray(SPEED_COLOURS[levels.clip(0, len(SPEED_COLOURS) - 1).astype(int)])

    def label_places(self) -> list[tuple[int, int]]:
        """The left edge and the row of each."""
        places, left, row = [], 0, 0
        for label in self.labels:
            width = 3 * SWATCH + int(self.font.getlength(label))
            if left and left + width > WIDTH:
                left, row = 0, row + 1
            places.append((left + 4, row))
            left += width
        return places

    def key_rows(self) -> int:
        if self.top_speed is not None:
            return 1
        return self.label_places()[-1][1] + 1 if self.labels else 0

    def with_key(self, picture: Image.Image) -> Image.Image:
        image = Image.new("RGB", (WIDTH, self.height), "white")
        image.paste(picture)
        draw = self.draw_legend if self.top_speed is None else self.draw_scale
        draw(ImageDraw.Draw(image), picture.height + 5)
        return image

    def draw_legend(self, pen: Any, first_top: int) -> None:
        for label, (left, row), colour in zip(self.labels, self.label_places(), GROUP_COLOURS):
            top = first_top + row * KEY_HEIGHT
            pen.ellipse((left, top, left + SWATCH, top + SWATCH), tuple(colour.tolist()))
            pen.text((left + SWATCH + 6, top - 2), label, "#555555", self.font)

    def draw_scale(self, pen: Any, top: int) -> None:
        left, width = 100, 14
        for level, colour in enumerate(SPEED_COLOURS.astype(int).tolist()):
            box = (left + level * width, top, left + (level + 1) * width, top + SWATCH)
            pen.rectangle(box, tuple(colour))
        pen.text((left - 6, top - 2), "speed  0", "#555555", self.font, "ra")
        right = left + len(SPEED_COLOURS) * width + 6
        pen.text((right, top - 2), f"{self.top_speed:g} m/s", "#555555", self.font)

    def sight(self) -> Array:
        if self.drum_axis is not None:
            return self.drum_axis
        drains = any(region["removes"] for region in self.panel["regions"])
        tilt = np.radians(ELEVATION_OF_OUTFLOW if drains else ELEVATION)
        return np.asarray(np.cos(tilt) * np.array([0, 1, 0]) - np.sin(tilt) * self.up)

    def spans(self) -> Array:
        """Of its window in the picture: down, and across."""
        sides = Canvas(np.zeros(3), self.sight(), self.up, 1, (1, 1)).sides
        return np.asarray(np.ptp(np.array(list(product(*self.window.T))) @ sides.T, axis=0))

    def aim(self, spans: Array, height: int) -> None:
        self.height = height + KEY_HEIGHT * self.key_rows()
        metres = MARGIN * max(spans[0], spans[1] * height / WIDTH)
        shape = (OVERSAMPLING * height, OVERSAMPLING * WIDTH)
        self.blank = Canvas(self.window.mean(axis=0), self.sight(), self.up, metres, shape)
        frames = self.panel["frames"]
        for number in self.sampled_frames(SAMPLED_FRAMES):
            if self.drum_axis is None:
                self.apparatus.cut_vessels(self.up, self.places(number))
            self.apparatus.clear_view(self.blank, frames[number]["carried"], self.places(number))

    def with_apparatus(self, poses: list[Any]) -> Canvas:
        if not self.backdrop or self.backdrop[0] != poses:
            self.backdrop = poses, self.blank.copy()
            self.apparatus.draw(self.backdrop[1], poses)
        return self.backdrop[1].copy()

    def spheres(self, number: int) -> tuple[Array, Array]:
        grains, frame = self.panel["grains"], self.panel["frames"][number]
        turns = np.array(frame.get("turns", "").split(), dtype=float).reshape(-1, 4)
        groups = np.array(grains["groups"])
        return spheres_of_grains(grains["clumps"], groups, self.places(number), self.radii, turns)

    def draw_grains(self, canvas: Canvas, number: int) -> None:
        spheres, owners = self.spheres(number)
        places, colours = spheres[:, :3], self.colours_at(number)[owners]
        centres, radii = project(canvas, places), spheres[:, 3:] / canvas.pixel
        boxes = np.hstack([centres[:, 1::-1] - radii, centres[:, 1::-1] + radii])
        seen = ((boxes[:, 2:] > 0) & (boxes[:, :2] < canvas.shape[::-1])).all(axis=1)
        seen &= ~self.apparatus.is_cut_away(self.places(number))[owners]
        order = np.flatnonzero(seen)[np.argsort(-centres[seen, 2], kind="stable")]
        # Each pixel notes the sphere that it shows, and whether it is on its edge.
        image = Image.new("I", canvas.shape[::-1])
        pen = ImageDraw.Draw(image)
        is_whole = len(places) == len(self.radii)
        for box, mark in zip(boxes[order].tolist(), (order + 1).tolist()):
            pen.ellipse(box, mark, mark + len(places) * is_whole)
        marks = np.asarray(image).ravel()
        if not is_whole:
            marks = marks + len(places) * borders(np.append(-1, owners)[np.asarray(image)]).ravel()
        pixels = np.flatnonzero(marks)
        is_edge, grain = np.divmod(marks[pixels] - 1, len(places))

        depths = (self.window - canvas.centre) * canvas.direction
        near, far = depths.min(axis=0).sum(), depths.max(axis=0).sum()
        steps = np.floor(np.clip((centres[:, 2] - near) / (far - near), 0, 0.99) * SHADE_COUNT)
        faces = colours * (1 - 0.3 * steps / (SHADE_COUNT - 1))[:, None]
        rows, columns = np.divmod(pixels, canvas.shape[1])
        aside = (rows - centres[grain, 0]) ** 2 + (columns - centres[grain, 1]) ** 2
        bulge = canvas.pixel * (1 + np.sqrt(np.maximum(radii[grain, 0] ** 2 - aside, 0)))
        canvas.paint(pixels, centres[grain, 2] - bulge, faces[grain] / (1 + is_edge[:, None]))

    @lru_cache(maxsize=8)  # a world that has ended keeps its last picture
    def picture(self, number: int) -> Image.Image:
        frame = self.panel["frames"][number]
        canvas = self.with_apparatus(frame["carried"])
        self.draw_grains(canvas, number)
        draw_bodies(canvas, self.panel["bodies"], frame)
        height = canvas.shape[0] // OVERSAMPLING
        return self.with_key(finish(canvas, height, self.panel["bodies"], frame, self.font))

    def reading(self, number: int) -> str:
        count = len(self.radii)
        left = count - self.panel["frames"][number]["places"].count("nan") // 4
        return (
            f"{left} of {count} in the world"
            if left < count
            else f"{count} grain{'s' * (count > 1)}"
        )


def grain_views(panels: list[dict[str, Any]], font: Any, is_by_speed: bool) -> list[GrainView]:
    """Panels with grains of one size get one window and one scale, so that they can be compared."""
    views = [GrainView(panel, font, is_by_speed) for panel in panels]
    top_speed = max(view.top_speed or 0 for view in views)
    for view in views:
        view.top_speed = top_speed or None
        size = view.panel["grains"]["unit"]
        alike = np.array([each["window"] for each in panels if each["grains"]["unit"] == size])
        view.window = np.array([alike[:, 0].min(axis=0), alike[:, 1].max(axis=0)])
    spans = [view.spans() for view in views]
    is_tall = min(down / across for down, across in spans) > 1.2
    for view, own in zip(views, spans):
        view.aim(own, TALLEST if is_tall else HEIGHT)
    return views
