"""Replayed worlds, side by side, as a GIF. The camera keeps every body in view."""

import io
import textwrap
from collections.abc import Sequence
from copy import deepcopy
from functools import lru_cache
from math import ceil
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from .grain_view import GrainView, grain_views
from .ground import KINDS as GROUND_KINDS
from .ground import Ground
from .ground_view import Backdrop, draw_ground
from .raycast import OBSTACLES, Array, Canvas, draw_body, draw_obstacle, draw_shadow, unit
from .results import FAILURES

WIDTH, HEIGHT, CAPTION, GAP = 360, 270, 42, 6
OVERSAMPLING = 1.5
LONGEST_SUBJECT = 14  # letters of a name that leave room for the rest of the caption
# In radii. The shape of the ground needs a wider view than a ball does. If the whole path fits in
# the second of these, the camera stands still.
GROUND_VIEW, WIDEST_STILL_VIEW = 24, 60
PROFILE_BORDER = 4  # radii: a profile has no sides, but only a strip of it shows its shape
FONT = Path(matplotlib.get_data_path()) / "fonts/ttf/DejaVuSans.ttf"


class View:
    def __init__(self, panel: dict[str, Any], scene: str, font: Any) -> None:
        self.panel, self.font = panel, font
        self.up = -unit(np.array(panel["gravity"]))
        # From the side; a groove is seen from behind, or its near wall would hide its shape.
        facing = np.array([0.88, 0.08, -0.45] if scene == "groove" else [0.25, 0.9, -0.36])
        level = unit(np.cross([0, 1, 0], self.up))
        self.direction = unit(facing @ [level, [0, 1, 0], self.up])
        right = unit(np.cross(self.direction, self.up))
        self.sides = np.array([right, np.cross(right, self.direction)])

        self.poses: Array = np.array([frame["poses"] for frame in panel["frames"]])
        solids = panel["bodies"]
        self.radius = solids[0]["radius"]
        self.reach = max(solid["radius"] + np.linalg.norm(solid["size"]) / 2 for solid in solids)
        heights = self.poses[..., 2]
        rise = np.ptp(heights)
        self.eye_level = heights.min() + rise / 2 if rise < 12 * self.radius else None
        self.least_height = max(
            8 * self.radius, rise + 5 * self.radius if self.eye_level is not None else 0
        )
        self.still: Canvas | None = None
        self.backdrop: Backdrop | None = None
        self.grounds: list[Ground] = []
        self.take_in_ground()

    def take_in_ground(self) -> None:
        everywhere = self.poses[..., :3].reshape(-1, 3)
        border = self.reach + PROFILE_BORDER * self.radius
        strip = (everywhere[:, 1].min() - border, everywhere[:, 1].max() + border)
        obstacles = self.panel["obstacles"]
        self.grounds = [
            Ground(each["ground"], strip) for each in obstacles if each["kind"] in GROUND_KINDS
        ]
        if self.grounds:
            self.least_height = max(self.least_height, GROUND_VIEW * self.radius)
            whole = self.canvas(everywhere, 2 * border)
            if whole.height <= WIDEST_STILL_VIEW * self.radius:
                self.draw_grounds(whole)
                self.still = self.with_obstacles(whole)

    def draw_grounds(self, canvas: Canvas) -> None:
        obstacles = self.panel["obstacles"]
        floors = [each["position"][2] for each in obstacles if each["kind"] == "plane"]
        for ground in self.grounds:
            draw_ground(canvas, ground, self.radius, min([ground.lowest - self.radius, *floors]))

    def with_grounds(self, canvas: Canvas) -> Canvas:
        if not self.grounds or canvas.height > self.least_height:  # no backdrop serves a zoom
            self.draw_grounds(canvas)
            return canvas
        if not (self.backdrop and self.backdrop.covers(canvas)):
            self.backdrop = Backdrop(canvas, self.draw_grounds)
        return self.backdrop.cut(canvas)

    def with_obstacles(self, canvas: Canvas) -> Canvas:
        obstacles = [each for each in self.panel["obstacles"] if each["kind"] not in GROUND_KINDS]
        levers = [each["lever"] for each in obstacles if each["kind"] != "plane"]
        for obstacle in obstacles:
            material = list(dict.fromkeys([*levers, obstacle["lever"]])).index(obstacle["lever"])
            draw_obstacle(canvas, obstacle, OBSTACLES[material % len(OBSTACLES)], self.radius)
        return canvas

    def canvas(self, positions: Array, room: float = 0) -> Canvas:
        centre = (positions.min(axis=0) + positions.max(axis=0)) / 2
        if self.eye_level is not None:
            centre[2] = self.eye_level
        spans = 2 * abs((positions - centre) @ self.sides.T).max(axis=0) + 2.5 * self.reach + room
        height = max(self.least_height, spans[0] * HEIGHT / WIDTH, spans[1])
        shape = (int(HEIGHT * OVERSAMPLING), int(WIDTH * OVERSAMPLING))
        return Canvas(centre, self.direction, self.up, height, shape)

    @lru_cache(maxsize=8)  # a world that has ended keeps its last picture
    def picture(self, number: int) -> Image.Image:
        poses, solids = self.poses[number], self.panel["bodies"]
        canvas = deepcopy(self.still) or self.with_obstacles(
            self.with_grounds(self.canvas(poses[:, :3]))
        )
        for solid, pose in zip(solids, poses):
            draw_shadow(canvas, pose[:3], solid["radius"])
        for index, (solid, pose) in enumerate(zip(solids, poses)):
            draw_body(canvas, {**solid, "shows_through": len(solids) < 5}, pose, index)
        pixels = canvas.colour.reshape(*canvas.shape, 3).astype(np.uint8)
        image = Image.fromarray(pixels).resize((WIDTH, HEIGHT), Image.BOX)
        self.write_names(ImageDraw.Draw(image), canvas, poses)
        return image

    def write_names(self, pen: Any, canvas: Canvas, poses: Array) -> None:
        """Above each body, or else below it. In a crowd, a name with no room is left out."""
        scale = HEIGHT / canvas.height
        taken = np.empty((0, 4))
        for solid, pose in zip(self.panel["bodies"], poses):
            if not solid["name"]:
                continue
            down, right = canvas.sides @ (pose[:3] - canvas.centre) * scale
            half, line = self.font.getlength(solid["name"]) / 2 + 2, self.font.size + 2
            x, y = np.clip(WIDTH / 2 + right, half, WIDTH - half), HEIGHT / 2 + down
            clearance = solid["radius"] * scale + 2
            for top in (y - clearance - line, y + clearance):
                box = np.array([x - half, top, x + half, top + line])
                overlaps = np.hstack([taken[:, :2] < box[2:], taken[:, 2:] > box[:2]]).all(axis=1)
                if top >= 0 and not overlaps.any():
                    pen.text((round(x - half) + 2, round(top)), solid["name"], "black", self.font)
                    taken = np.vstack([taken, box])
                    break

    def subject(self) -> str:
        """Whose speed the caption gives."""
        solids = self.panel["bodies"]
        name = solids[0]["name"] or ("first body" if len(solids) > 1 else "")
        if len(name) > LONGEST_SUBJECT:
            name = name[: LONGEST_SUBJECT - 1] + "…"
        return f"{name}: " if name else ""

    def reading(self, number: int) -> str:
        return f"{self.subject()}{self.panel['frames'][number]['speed']:.2f} m/s"


def draw_frame(
    views: Sequence[View | GrainView], number: int, job: dict[str, Any], font: Any
) -> Image.Image:
    columns = 2 if len(views) == 4 else min(len(views), 3)
    size = (columns * (WIDTH + GAP) - GAP, ceil(len(views) / columns) * (HEIGHT + CAPTION))
    image = Image.new("RGB", size, "white")
    pen = ImageDraw.Draw(image)
    pace = job["interval"] / job["frame_time"]
    for index, view in enumerate(views):
        frames = view.panel["frames"]
        shown = min(number, len(frames) - 1)
        left, top = index % columns * (WIDTH + GAP), index // columns * (HEIGHT + CAPTION)
        image.paste(view.picture(shown), (left, top + CAPTION))
        clock = f"{job['from'] + shown * job['interval']:.2f} s   {view.reading(shown)}"
        if view.panel["status"] in FAILURES:
            warning = f"this world ends as {view.panel['status']}"
            pen.rectangle((left, top + CAPTION, left + WIDTH - 1, top + CAPTION + 19), "#a00000")
            pen.text((left + 4, top + CAPTION + 2), warning, "white", font)
        if shown < number:
            clock += "   (ended)"
        elif abs(pace - 1) > 0.01:
            clock += f"   (shown at {pace:.2g}×)"
        pen.text((left + 4, top + 3), textwrap.shorten(view.panel["label"], 50), "black", font)
        pen.text((left + 4, top + 21), clock, "#555555", font)
    return image


def animate(job: dict[str, Any]) -> bytes:
    font = ImageFont.truetype(str(FONT), 13)
    views: Sequence[View | GrainView]
    if "vessel" in job["panels"][0]:
        views = grain_views(job["panels"], (WIDTH, HEIGHT))
    else:
        views = [View(panel, job["scene"], font) for panel in job["panels"]]
    count = max(len(panel["frames"]) for panel in job["panels"])
    # One palette for all frames, so that colours do not flicker.
    samples = [np.asarray(draw_frame(views, count * i // 6, job, font)) for i in range(6)]
    palette = Image.fromarray(np.vstack(samples)).quantize(48, method=Image.MAXCOVERAGE, kmeans=2)
    frames = [
        draw_frame(views, number, job, font).quantize(palette=palette, dither=Image.NONE)
        for number in range(count)
    ]
    durations = [1000 * job["frame_time"]] * (count - 1) + [1500]
    buffer = io.BytesIO()
    frames[0].save(
        buffer,
        "GIF",
        save_all=True,
        append_images=frames[1:],
        duration=durations if count > 1 else 0,
        loop=0,
        comment="rollsweep",  # by this the program knows an animation that it may replace
    )
    return buffer.getvalue()
