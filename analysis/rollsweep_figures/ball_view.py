"""A replayed world without grains. The camera keeps every body in view."""

from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from .apparatus import Apparatus
from .clumps import reach_of
from .ground import Ground
from .ground_view import Backdrop, draw_ground
from .raster import project
from .raycast import (
    BODIES,
    OBSTACLES,
    Array,
    Canvas,
    draw_body,
    draw_obstacle,
    draw_shadow,
    unit,
    up_from,
)

WIDTH, HEIGHT = 360, 270
OVERSAMPLING = 1.5
LONGEST_SUBJECT = 14  # letters of a name that leave room for the rest of the caption
GROUND_VIEW = 24  # in radii: the shape of the ground needs a wider view than a ball does
# In radii. A scene that fits in a picture so high gets a camera that stands still. With only a
# floor there is nothing to see but the ball, so the limit is lower.
WIDEST_STILL_VIEW, WIDEST_BARE_VIEW = 200, 12
LARGEST_SHOWN = 4  # in sizes of the path: a larger obstacle is a ground, and is cut off
SQUARES_IN_VIEW = 15
SMALLEST_BALL = 3  # radius in pixels; a smaller one gets a ring, and up to twice that, a trail
PROFILE_BORDER = 4  # radii: a profile has no sides, but only a strip of it shows its shape
SQUARE = 4  # radii


def bodies_present(solids: list[Any], frame: dict[str, Any]) -> list[tuple[int, Any, Array]]:
    return [
        (index, solid, np.array(pose))
        for index, (solid, pose) in enumerate(zip(solids, frame["poses"]))
        if index not in frame["removed"]
    ]


def draw_bodies(canvas: Canvas, solids: list[Any], frame: dict[str, Any]) -> None:
    for index, solid, pose in bodies_present(solids, frame):
        draw_body(canvas, {**solid, "shows_through": len(solids) < 5}, pose, index)


def finish(
    canvas: Canvas, height: int, solids: list[Any], frame: dict[str, Any], font: Any
) -> Image.Image:
    """Names go above each body, or else below it. In a crowd, a name with no room is left out."""
    pixels = canvas.colour.reshape(*canvas.shape, 3).astype(np.uint8)
    image = Image.fromarray(pixels).resize((WIDTH, height), Image.BOX)
    pen, scale = ImageDraw.Draw(image), height / canvas.height
    taken = np.empty((0, 4))
    for _, solid, pose in bodies_present(solids, frame):
        down, right = canvas.sides @ (pose[:3] - canvas.centre) * scale
        if not solid["name"] or abs(right) > WIDTH / 2 or abs(down) > height / 2:
            continue
        half, line = font.getlength(solid["name"]) / 2 + 2, font.size + 2
        x, y = np.clip(WIDTH / 2 + right, half, WIDTH - half), height / 2 + down
        clearance = reach_of(solid) * scale + 2
        for top in (y - clearance - line, y + clearance):
            box = np.array([x - half, top, x + half, top + line])
            overlaps = np.hstack([taken[:, :2] < box[2:], taken[:, 2:] > box[:2]]).all(axis=1)
            if top >= 0 and not overlaps.any():
                pen.text((round(x - half) + 2, round(top)), solid["name"], "black", font)
                taken = np.vstack([taken, box])
                break
    return image


def whole_scene(panel: dict[str, Any]) -> Array:
    """The paths, and the corners of the obstacles. A fall into nothing is left out."""
    path = np.array([frame["poses"] for frame in panel["frames"]])[..., :3].reshape(-1, 3)
    path = path.clip(*np.array(panel.get("visited", path[[0, 0]])))
    size = np.ptp(path, axis=0).max() + GROUND_VIEW * panel["bodies"][0]["radius"]
    boxes = [np.array(each["bounds"]) for each in panel["obstacles"]]
    shown = [box for box in boxes if np.ptp(box, axis=0).max() < LARGEST_SHOWN * size]
    return np.vstack([path, *(list(product(*box.T)) for box in shown)])


class BallView:
    height = HEIGHT

    def __init__(self, panel: dict[str, Any], job: dict[str, Any], font: Any) -> None:
        self.panel, self.font, scene = panel, font, job["scene"]
        self.up = up_from(panel["gravity"])
        # From the side; a groove is seen from behind, or its near wall would hide its shape.
        facing = np.array([0.88, 0.08, -0.45] if scene == "groove" else [0.25, 0.9, -0.36])
        level = unit(np.cross([0, 1, 0], self.up))
        self.direction = unit(facing @ [level, [0, 1, 0], self.up])
        right = unit(np.cross(self.direction, self.up))
        self.sides = np.array([right, np.cross(right, self.direction)])

        self.poses: Array = np.array([frame["poses"] for frame in panel["frames"]])
        solids = panel["bodies"]
        self.radius = solids[0]["radius"]
        self.reach = max(reach_of(solid) + np.linalg.norm(solid["size"]) / 2 for solid in solids)
        heights = self.poses[..., 2]
        rise = np.ptp(heights)
        self.eye_level = heights.min() + rise / 2 if rise < 12 * self.radius else None
        self.least_height = max(
            8 * self.radius, rise + 5 * self.radius if self.eye_level is not None else 0
        )
        self.scale = self.radius  # of the squares, and the like
        self.fixed = [each for each in panel["obstacles"] if "facets" not in each]
        self.still: Canvas | None = None
        self.backdrop: Backdrop | None = None
        self.grounds: list[Ground] = []
        self.take_in_surroundings(job)
        self.apparatus = Apparatus(panel, SQUARE * self.scale, chequers_all=True)

    def take_in_surroundings(self, job: dict[str, Any]) -> None:
        """Panels with balls of one size get one window, so that they can be compared."""
        everywhere = self.poses[..., :3].reshape(-1, 3)
        border = self.reach + PROFILE_BORDER * self.radius
        strip = (everywhere[:, 1].min() - border, everywhere[:, 1].max() + border)
        self.grounds = [Ground(each["ground"], strip) for each in self.fixed if "ground" in each]
        is_bare = [each["kind"] for each in self.panel["obstacles"]] in ([], ["plane"])
        is_bare = is_bare and not self.panel["regions"]
        if self.grounds or self.panel["regions"] or len(self.fixed) < len(self.panel["obstacles"]):
            self.least_height = max(self.least_height, GROUND_VIEW * self.radius)
        widest = self.radius * (WIDEST_BARE_VIEW if is_bare else WIDEST_STILL_VIEW)
        alike = [each for each in job["panels"] if each["bodies"][0]["radius"] == self.radius]
        whole = self.canvas(np.vstack(list(map(whole_scene, alike))), 2 * border, stands_still=True)
        if job["camera"] == "fixed" or (job["camera"] == "auto" and whole.height <= widest):
            self.scale = max(self.radius, whole.height / SQUARES_IN_VIEW / SQUARE)
            self.draw_grounds(whole)
            self.still = self.with_obstacles(whole)

    def draw_grounds(self, canvas: Canvas) -> None:
        floors = [each["position"][2] for each in self.fixed if each["kind"] == "plane"]
        for ground in self.grounds:
            draw_ground(canvas, ground, self.scale, min([ground.lowest - self.radius, *floors]))

    def with_grounds(self, canvas: Canvas) -> Canvas:
        if not self.grounds or canvas.height > self.least_height:  # no backdrop serves a zoom
            self.draw_grounds(canvas)
            return canvas
        if not (self.backdrop and self.backdrop.covers(canvas)):
            self.backdrop = Backdrop(canvas, self.draw_grounds)
        return self.backdrop.cut(canvas)

    def with_obstacles(self, canvas: Canvas) -> Canvas:
        obstacles = [each for each in self.fixed if "ground" not in each]
        levers = [each["lever"] for each in obstacles if each["kind"] != "plane"]
        for obstacle in obstacles:
            material = list(dict.fromkeys([*levers, obstacle["lever"]])).index(obstacle["lever"])
            draw_obstacle(canvas, obstacle, OBSTACLES[material % len(OBSTACLES)], self.scale)
        return canvas

    def canvas(self, positions: Array, room: float = 0, stands_still: bool = False) -> Canvas:
        centre = (positions.min(axis=0) + positions.max(axis=0)) / 2
        if stands_still:
            seen = (positions - centre) @ self.sides.T
            centre += (seen.min(axis=0) + seen.max(axis=0)) / 2 @ self.sides
        elif self.eye_level is not None:
            centre[2] = self.eye_level
        spans = 2 * abs((positions - centre) @ self.sides.T).max(axis=0) + 2.5 * self.reach + room
        height = max(self.least_height, spans[0] * HEIGHT / WIDTH, spans[1]) * (
            1 + 0.05 * stands_still
        )
        shape = (int(HEIGHT * OVERSAMPLING), int(WIDTH * OVERSAMPLING))
        return Canvas(centre, self.direction, self.up, height, shape)

    @lru_cache(maxsize=8)  # a world that has ended keeps its last picture
    def picture(self, number: int) -> Image.Image:
        frame, solids = self.panel["frames"][number], self.panel["bodies"]
        if self.still:
            canvas = self.still.copy()
        else:
            positions = self.poses[number, :, :3]
            present = np.delete(positions, frame["removed"], axis=0)
            canvas = self.canvas(present if present.size else positions)
            canvas = self.with_obstacles(self.with_grounds(canvas))
        self.apparatus.draw(canvas, frame["carried"])
        for _, solid, pose in bodies_present(solids, frame):
            draw_shadow(canvas, solid, pose)
        draw_bodies(canvas, solids, frame)
        image = finish(canvas, HEIGHT, solids, frame, self.font)
        if self.still:
            self.point_out(image, canvas, number)
        return image

    def point_out(self, image: Image.Image, canvas: Canvas, number: int) -> None:
        pen, scale = ImageDraw.Draw(image), HEIGHT / canvas.height
        for index, solid, _ in bodies_present(self.panel["bodies"], self.panel["frames"][number]):
            path = project(canvas, self.poses[: number + 1, index, :3])[:, 1::-1] / OVERSAMPLING
            path, colour = path.clip(-WIDTH, 2 * WIDTH), tuple(BODIES[index % len(BODIES)])
            if solid["radius"] * scale < 2 * SMALLEST_BALL and index < len(BODIES):
                pen.line(path.ravel().tolist(), colour)
            if solid["radius"] * scale < SMALLEST_BALL:
                pen.ellipse([*(path[-1] - 5), *(path[-1] + 5)], outline=colour)

    def subject(self) -> str:
        """Whose speed the caption gives."""
        solids = self.panel["bodies"]
        name = solids[0]["name"] or ("first body" if len(solids) > 1 else "")
        if len(name) > LONGEST_SUBJECT:
            name = name[: LONGEST_SUBJECT - 1] + "…"
        return f"{name}: " if name else ""

    def reading(self, number: int) -> str:
        frame = self.panel["frames"][number]
        return self.subject() + (
            "removed" if 0 in frame["removed"] else f"{frame['speed']:.2f} m/s"
        )
