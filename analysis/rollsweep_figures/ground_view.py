"""Curved ground in a replay."""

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
