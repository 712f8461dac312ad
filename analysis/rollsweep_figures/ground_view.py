"""Curved ground in a replay."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .ground import Ground
from .raycast import Array, Canvas, unit

LOW, HIGH = np.array([150, 190, 140]), np.array([226, 238, 200])
EDGE = np.array([150, 132, 110])
STEPS = 400  # along the line of sight
UP = np.array([0.0, 0.0, 1.0])


def surface_colour(canvas: Canvas, ground: Ground, points: Array, square: float) -> Array:
    """Lighter where it is higher, and chequered so that a moving camera shows."""
    x, y, z = points.T
    share = np.clip((z - ground.lowest) / (ground.highest - ground.lowest or 1), 0, 1)
    squares = (np.floor(x / square) + np.floor(y / square)) % 2
    colour = (LOW + share[:, None] * (HIGH - LOW)) * (1 - 0.08 * squares[:, None])
    return np.asarray(colour * canvas.shade(ground.normal(x, y)))


def draw_ground(canvas: Canvas, ground: Ground, radius: float, bottom: float) -> None:
    """Its sides reach down to `bottom`.

    Parallel rays lie in upright sheets. In each, a ray meets the first ground that rises to it.
    """
    aside = unit(np.cross(canvas.direction, UP))
    ahead, rising = np.cross(UP, aside), np.cross(aside, canvas.direction)
    if ahead @ rising < 1e-3:
        return  # seen from below, as on a slope that overhangs
    sheet, level = canvas.origins @ aside, canvas.origins @ rising
    first = sheet.min()
    sheet = np.rint((sheet - first) / canvas.pixel).astype(int)
    offsets = first + canvas.pixel * np.arange(sheet.max() + 1)
    near = (level.min() - ground.highest * rising[2]) / (ahead @ rising)
    far = (level.max() - bottom * rising[2]) / (ahead @ rising)
    extent = ground.corners @ ahead[:2]
    near, far = max(near, extent.min()), min(far, extent.max())
    if near >= far:
        return
    reach, step = np.linspace(near - canvas.pixel, far, STEPS, retstep=True)
    x, y = (offsets[:, None] * aside[side] + reach * ahead[side] for side in (0, 1))
    tops = reach * (ahead @ rising) + ground.height(x, y) * rising[2]

    # One search for all sheets, each of which is lifted clear of the one before.
    low, high = level.min() - canvas.pixel, level.max() + canvas.pixel
    lifts = np.arange(len(offsets)) * 2 * (high - low)
    skyline = np.maximum.accumulate(np.clip(np.nan_to_num(tops, nan=low), low, high), axis=1)
    met = np.searchsorted((skyline + lifts[:, None]).ravel(), level + lifts[sheet]) - sheet * STEPS
    pixels = np.flatnonzero((met > 0) & (met < STEPS))
    sheet, level, met = sheet[pixels], level[pixels], met[pixels]
    before, after = tops[sheet, met - 1], tops[sheet, met]
    along = reach[met] - step * np.nan_to_num((after - level) / (after - before))
    depth = (along - canvas.origins[pixels] @ ahead) / (canvas.direction @ ahead)
    points = canvas.origins[pixels] + depth[:, None] * canvas.direction
    colour = surface_colour(canvas, ground, points, 4 * radius)
    colour[np.isnan(before)] = EDGE
    shown = ~np.isnan(before) | (points[:, 2] > bottom)
    canvas.paint(pixels[shown], depth[shown], colour[shown])


class Backdrop:
    """The ground round a view. Rays are parallel, so a camera that pans can cut frames from it."""

    def __init__(self, view: Canvas, draw: Callable[[Canvas], None]) -> None:
        self.margin = np.array(view.shape) // [4, 2]
        rows, columns = view.shape + 2 * self.margin
        self.canvas = replace(view, height=view.pixel * rows, shape=(rows, columns))
        draw(self.canvas)

    def shift(self, view: Canvas) -> Array:
        places = view.sides @ (view.centre - self.canvas.centre) / view.pixel
        return np.asarray(np.rint(places), dtype=int)

    def covers(self, view: Canvas) -> bool:
        return bool((abs(self.shift(view)) <= self.margin).all())

    def cut(self, view: Canvas) -> Canvas:
        """The view, moved by less than a pixel, with the ground on it."""
        whole, shift = self.canvas, self.shift(view)
        part = replace(view, centre=whole.centre + view.pixel * shift @ view.sides)
        top, left = self.margin + shift
        window = np.s_[top : top + view.shape[0], left : left + view.shape[1]]
        part.depth = whole.depth.reshape(whole.shape)[window].flatten()
        part.colour = whole.colour.reshape(*whole.shape, 3)[window].copy().reshape(-1, 3)
        return part
