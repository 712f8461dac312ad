"""The spheres of clumps. A shape has x, y, z and r of each, in radii and in its own axes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.path import Path
from numpy.typing import NDArray

Array = NDArray[Any]

ORIENTATION = ["qw", "qx", "qy", "qz"]


def turned(quaternions: Array, arms: Array) -> Array:
    """Each arm by each quaternion. One that is NaN leaves them as they are."""
    parts = np.where(np.isfinite(quaternions), quaternions, [1, 0, 0, 0])
    parts = (parts / np.linalg.norm(parts, axis=1, keepdims=True))[:, None]
    swing = 2 * np.cross(parts[..., 1:], arms)
    return np.asarray(arms + parts[..., :1] * swing + np.cross(parts[..., 1:], swing))


def spheres_of(shape: Any, places: Array, radii: Array, quaternions: Array) -> Array:
    """Of bodies of one shape: x, y, z and r, for each sphere of each."""
    own = np.array(shape or [[0, 0, 0, 1]], dtype=float)
    centres = places[:, None] + radii[:, None, None] * turned(quaternions, own[:, :3])
    return np.dstack([centres, np.outer(radii, own[:, 3])])


def spheres_of_body(shape: Any, radius: float, pose: Array) -> Array:
    """The pose is a place and a quaternion."""
    return np.asarray(spheres_of(shape, pose[None, :3], np.array([radius]), pose[None, 3:])[0])


def spheres_of_grains(
    shapes: Sequence[Any], groups: Array, places: Array, radii: Array, quaternions: Array
) -> tuple[Array, Array]:
    """With a shape or None for each group. Also gives the grain that each sphere belongs to."""
    if not any(shapes) or not len(places):
        return np.column_stack([places, radii]), np.arange(len(places))
    spheres, owners = [], []
    for group, shape in enumerate(shapes):
        own = np.flatnonzero(groups == group)
        found = spheres_of(shape, places[own], radii[own], quaternions[own])
        spheres.append(found.reshape(-1, 4))
        owners.append(np.repeat(own, found.shape[1]))
    return np.vstack(spheres), np.concatenate(owners)


def reach_of(solid: dict[str, Any]) -> float:
    """From the centre of a body to the farthest point of its spheres, or else its radius."""
    own = np.array(solid.get("spheres") or [[0, 0, 0, 1]])
    return float(solid["radius"] * (np.linalg.norm(own[:, :3], axis=1) + own[:, 3]).max())


def silhouette(discs: Array) -> Path:
    """Filled, it is the union of the discs, which have a row of across, up and r each."""
    angles = np.linspace(0, 2 * np.pi, 61)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    return Path.make_compound_path(
        *(Path(disc[:2] + disc[2] * ring, closed=True) for disc in discs)
    )
