"""Pictures of planes, boxes, balls and rods, by parallel rays. It needs no display."""

from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .clumps import reach_of, spheres_of_body

Array = NDArray[Any]

SKY = np.array([255, 255, 255])
GROUND = np.array([[236, 236, 236], [214, 214, 214]])
OBSTACLES = np.array([[230, 159, 0], [120, 170, 120], [190, 160, 200], [170, 140, 110]])
FRAME = np.array([150, 150, 160])
BODIES = np.array([[0, 114, 178], [213, 94, 0], [0, 158, 115], [204, 121, 167], [60, 60, 60]])


def unit(vector: Any) -> Array:
    return np.asarray(vector / np.linalg.norm(vector), dtype=float)


def up_from(gravity: Any) -> Array:
    """Without gravity, z is up."""
    return -unit(np.array(gravity)) if any(gravity) else np.array([0.0, 0.0, 1.0])


def matrix_of(quaternion: Any) -> Array:
    """Its columns are the turned axes."""
    w, axis = quaternion[0], np.array(quaternion[1:])
    cross = np.cross(np.eye(3), axis)
    return np.asarray(np.eye(3) + 2 * w * cross + 2 * cross @ cross)


def turn_of(obstacle: dict[str, Any]) -> Array:
    half = np.radians(obstacle["angle"]) / 2
    return matrix_of([np.cos(half), *(np.sin(half) * unit(np.array(obstacle["axis"])))])


@dataclass
class Canvas:
    """Each pixel's ray, and the nearest thing that it has met."""

    centre: Array
    direction: Array
    up: Array
    height: float
    shape: tuple[int, int]

    def __post_init__(self) -> None:
        self.light = unit(self.up - 0.6 * self.direction)
        right = unit(np.cross(self.direction, self.up))
        self.sides = np.array([np.cross(self.direction, right), right])
        self.pixel = self.height / self.shape[0]
        places = np.indices(self.shape).reshape(2, -1).T - np.array(self.shape) / 2
        self.origins: Array = self.centre + self.pixel * places @ self.sides
        self.depth = np.full(len(self.origins), np.inf)
        self.colour = np.tile(SKY.astype(float), (len(self.origins), 1))

    def copy(self) -> "Canvas":
        other = copy(self)
        other.depth, other.colour = self.depth.copy(), self.colour.copy()
        return other

    def local(self, position: Any, turn: Array, pixels: Array) -> tuple[Array, Array]:
        return (self.origins[pixels] - position) @ turn, self.direction @ turn

    def near(self, position: Any, reach: float, below: float = 0) -> Array:
        """The pixels within `reach` of a point, and for `below` farther down."""
        place = self.sides @ (position - self.centre) / self.pixel + np.array(self.shape) / 2
        first = np.clip(place - reach / self.pixel, 0, self.shape).astype(int)
        end = np.clip(place + np.array([reach + below, reach]) / self.pixel + 1, 0, self.shape)
        rows, columns = (np.arange(a, int(b)) for a, b in zip(first, end))
        return np.asarray(rows[:, None] * self.shape[1] + columns).ravel()

    def shade(self, normals: Array) -> Array:
        return np.asarray(0.6 + 0.4 * np.clip(normals @ self.light, 0, 1))[..., None]

    def paint(self, pixels: Array, depth: Array, colour: Array) -> None:
        nearer = depth < self.depth[pixels]
        self.depth[pixels[nearer]] = depth[nearer]
        self.colour[pixels[nearer]] = colour[nearer]


def cross_slabs(origins: Array, direction: Array, half_sizes: Any) -> tuple[Array, Array]:
    """Where each ray enters and leaves the slab along each axis."""
    safe = np.where(np.abs(direction) < 1e-12, 1e-12, direction)
    reach = np.abs(half_sizes / safe)
    return -origins / safe - reach, -origins / safe + reach


def draw_plane(canvas: Canvas, plane: dict[str, Any], square: float) -> None:
    turn = turn_of(plane)
    direction, (x, y, z) = canvas.direction @ turn, turn.T @ (canvas.origins - plane["position"]).T
    if direction[2] > -1e-6:
        return  # a wall between the camera and the body is left out
    depth = -z / direction[2]
    column, row = (
        np.floor((side + depth * step) / square) for side, step in zip((x, y), direction)
    )
    colour = (GROUND * canvas.shade(turn[:, 2])).take((column + row).astype(int) & 1, axis=0)
    np.copyto(canvas.colour, colour, where=(depth < canvas.depth)[:, None])
    canvas.depth = np.minimum(depth, canvas.depth)


def draw_box(canvas: Canvas, position: Any, turn: Array, size: Any, colour: Array) -> None:
    half = np.array(size) / 2
    pixels = canvas.near(position, float(np.linalg.norm(half)))
    # A little larger, so that a mat which is flush with the floor shows.
    origins, direction = canvas.local(position, turn, pixels)
    entries, exits = cross_slabs(origins, direction, half + 1e-3 * canvas.pixel)
    hit = entries.max(axis=1) < exits.min(axis=1)
    face = entries[hit].argmax(axis=1)
    normals = -np.sign(direction[face])[:, None] * turn.T[face]
    canvas.paint(pixels[hit], entries[hit].max(axis=1), colour * canvas.shade(normals))


def shadow_of(canvas: Canvas, position: Array, radius: float) -> Array:
    pixels = canvas.near(position, radius, canvas.height)
    pixels = pixels[np.isfinite(canvas.depth[pixels])]
    offsets: Array = (
        canvas.origins[pixels] + canvas.depth[pixels, None] * canvas.direction - position
    )
    height = offsets @ canvas.up
    return np.asarray(
        pixels[((offsets**2).sum(axis=1) - height**2 < radius**2) & (height < 0)]
    )


def draw_shadow(canvas: Canvas, solid: dict[str, Any], pose: Array) -> None:
    spheres = spheres_of_body(solid.get("spheres"), solid["radius"], pose)
    canvas.colour[
        np.concatenate([shadow_of(canvas, each[:3], each[3]) for each in spheres])
    ] *= 0.78


def meet_round(
    origins: Array, direction: Array, radius: float, length: float, along: float = 0
) -> tuple[Array, Array]:
    """The depth and normal on a cylinder about z; with no length, on a ball at z = `along`."""
    origins = origins - [0, 0, along]
    round_axes = np.array([1, 1, int(length == 0)])
    speed = max(float(direction**2 @ round_axes), 1e-12)
    middle = -(origins * round_axes) @ direction / speed
    closest = (origins + middle[:, None] * direction) * round_axes
    half_chord_squared = (radius**2 - (closest**2).sum(axis=1)) / speed
    half_chord = np.sqrt(np.maximum(half_chord_squared, 0))
    entries, exits = cross_slabs(origins, direction, length / 2 or 2 * radius)
    depth = np.maximum(middle - half_chord, entries[:, 2])
    hit = (half_chord_squared > 0) & (depth < np.minimum(middle + half_chord, exits[:, 2]))
    on_side = (origins + depth[:, None] * direction) * round_axes / radius
    normals = np.where((depth == entries[:, 2])[:, None], [0, 0, -np.sign(direction[2])], on_side)
    return np.where(hit, depth, np.inf), normals


def draw_round(
    canvas: Canvas, position: Any, turn: Array, solid: dict[str, Any], colours: Array
) -> None:
    """Chequered in its own axes with two colours, so that its turning shows."""
    radius, length = solid["radius"], solid["size"][2]
    pixels = canvas.near(position, radius + length / 2)
    origins, direction = canvas.local(position, turn, pixels)
    depth, normals = meet_round(origins, direction, radius, length)
    for end in (-length / 2, length / 2) if solid["outline"] == "capsule" else ():
        on_end, end_normals = meet_round(origins, direction, radius, 0, end)
        normals = np.where((on_end < depth)[:, None], end_normals, normals)
        depth = np.minimum(on_end, depth)
    paint_chequered(canvas, position, turn, solid, colours, (pixels, depth, normals))


def paint_chequered(
    canvas: Canvas,
    position: Any,
    turn: Array,
    solid: dict[str, Any],
    colours: Array,
    met: tuple[Array, Array, Array],
) -> None:
    """`met` has some pixels, and the depth and the normal at which each meets the solid."""
    pixels, depth, normals = met
    origins, direction = canvas.local(position, turn, pixels)
    hit = np.isfinite(depth)
    pixels, depth = pixels[hit], depth[hit]
    squares = (origins[hit] + depth[:, None] * direction > 0).sum(axis=1) % 2
    colour = colours[squares] * canvas.shade(normals[hit] @ turn.T)
    if solid.get("shows_through"):
        hidden = depth > canvas.depth[pixels]
        canvas.colour[pixels[hidden]] = 0.6 * canvas.colour[pixels[hidden]] + 0.4 * colour[hidden]
    canvas.paint(pixels, depth, colour)


def draw_obstacle(canvas: Canvas, obstacle: dict[str, Any], colour: Array, scale: float) -> None:
    """`scale` is the radius of a body."""
    position, turn = np.array(obstacle["position"]), turn_of(obstacle)
    if obstacle["kind"] == "plane":
        draw_plane(canvas, obstacle, 4 * scale)
    elif obstacle["kind"] == "box":
        draw_box(canvas, position, turn, obstacle["size"], colour)
    else:
        height = 8 * scale if obstacle["height"] is None else obstacle["height"]
        solid = {"outline": obstacle["kind"], "radius": obstacle["radius"], "size": [0, 0, height]}
        draw_round(canvas, position + turn[:, 2] * height / 2, turn, solid, np.array([colour] * 2))


def draw_clump(canvas: Canvas, solid: dict[str, Any], pose: Array, colours: Array) -> None:
    """Chequered about its centre of mass."""
    turn, spheres = matrix_of(pose[3:]), spheres_of_body(solid["spheres"], solid["radius"], pose)
    pixels = canvas.near(pose[:3], reach_of(solid))
    depth, normals = np.full(len(pixels), np.inf), np.zeros((len(pixels), 3))
    for sphere in spheres:
        near = np.flatnonzero(np.isin(pixels, canvas.near(sphere[:3], sphere[3])))
        origins, direction = canvas.local(sphere[:3], turn, pixels[near])
        own, own_normals = meet_round(origins, direction, sphere[3], 0)
        nearer = own < depth[near]
        depth[near[nearer]], normals[near[nearer]] = own[nearer], own_normals[nearer]
    paint_chequered(canvas, pose[:3], turn, solid, colours, (pixels, depth, normals))


def draw_body(canvas: Canvas, solid: dict[str, Any], pose: Array, index: int) -> None:
    colours = np.array([BODIES[index % len(BODIES)], SKY])
    if solid["outline"] == "frame":
        draw_box(canvas, pose[:3], matrix_of(pose[3:]), solid["size"], FRAME)
    elif solid.get("spheres"):
        draw_clump(canvas, solid, pose, colours)
    else:
        draw_round(canvas, pose[:3], matrix_of(pose[3:]), solid, colours)
