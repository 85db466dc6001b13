"""One sky with a small sun, written in each renderer's map layout. y is up."""

import numpy as np

from .meshes import unit
from .pictures import Array

TO_SUN = unit(np.array([0.6, 0.6, 0.5]))
SUN_RADIANCE = np.array([420.0, 380.0, 310.0])
SUN_SHARPNESS = 900
HORIZON = np.array([0.7, 0.7, 0.7])
ZENITH = np.array([0.15, 0.28, 0.6])


def radiance(directions: Array) -> Array:
    height = np.sqrt(np.clip(directions[..., 1:2], 0, 1))
    clouds = 1 + 0.5 * np.sin(9 * directions[..., 0:1]) * np.sin(7 * directions[..., 2:3])
    sun = np.exp(SUN_SHARPNESS * (directions @ TO_SUN - 1))[..., None]
    return np.asarray((HORIZON + (ZENITH - HORIZON) * height) * clouds + sun * SUN_RADIANCE)


def texel_centers(count: int) -> Array:
    return (np.arange(count, dtype=np.float64) + 0.5) / count


def latitude_longitude_map(height: int = 512) -> Array:
    phi, theta = np.meshgrid(2 * np.pi * texel_centers(2 * height), np.pi * texel_centers(height))
    return radiance(np.stack([np.sin(theta) * np.sin(phi), np.cos(theta), -np.sin(theta) * np.cos(phi)], axis=-1))


def equal_area_map(size: int = 724) -> Array:
    """pbrt-v4's layout (Clarberg 2008), by default with as many texels as the other."""
    u, v = np.meshgrid(*[2 * texel_centers(size) - 1] * 2)
    from_equator = 1 - np.abs(u) - np.abs(v)
    radius = 1 - np.abs(from_equator)
    phi = ((np.abs(v) - np.abs(u)) / radius + 1) * np.pi / 4
    spread = radius * np.sqrt(2 - radius**2)
    x, y = np.copysign(np.cos(phi), u) * spread, np.copysign(np.sin(phi), v) * spread
    return radiance(np.stack([x, y, np.copysign(1 - radius**2, from_equator)], axis=-1))
