"""What sloping levels make of a scalar's vertical profile, which horizontal diffusion leaves out."""

from dataclasses import dataclass

import numpy as np

from .grid import Grid, diagonal
from .state import Air
from .surface import Array


@dataclass(frozen=True)
class Profile:
    gradient: Array
    laplacian: Array


def derivative(grid: Grid, on_centres: Array) -> Array:
    """The mean of those on the two faces, or that on the one inner face."""
    on_faces = grid.jump(on_centres) / grid.faces.dz
    on_faces[..., 0], on_faces[..., -1] = on_faces[..., 1], on_faces[..., -2]
    return grid.to_centres(on_faces)


def parabolic_derivative(grid: Grid, on_centres: Array) -> Array:
    """That of the parabola through the three nearest centres."""
    middle = np.clip(np.arange(grid.levels), 1, grid.levels - 2)
    (z0, s0), (z1, s1), (z2, s2) = (
        (grid.centres.z[..., middle + k], on_centres[..., middle + k]) for k in (-1, 0, 1)
    )
    lower, upper = (s1 - s0) / (z1 - z0), (s2 - s1) / (z2 - z1)
    return lower + (upper - lower) / (z2 - z0) * (2 * grid.centres.z - z0 - z1)


class Stratification:
    """Of one state, held through a step."""

    def __init__(self, grid: Grid, air: Air) -> None:
        def laplacian(scalar: Array) -> Array:
            return grid.surface.dss(grid.centres.laplacian(scalar))

        lift = grid.centres.z - grid.unwarped_centres
        slope_squared = laplacian(lift**2 / 2) - lift * laplacian(lift)
        spacing = grid.surface.node_spacing
        rise_squared = (spacing / 4) ** 2 * (np.abs(slope_squared) + (spacing / 2 * laplacian(lift)) ** 2)
        depth_squared = (
            rise_squared + ((250**2 + rise_squared / 2) / (grid.centres.z - grid.ground_height)) ** 2
        )
        second = diagonal(depth_squared / grid.centres.dz) @ grid.centre_difference
        smoothing = np.eye(grid.levels) - second @ diagonal(1 / grid.faces.dz) @ grid.face_difference

        def smoothed(scalar: Array) -> Array:
            return np.linalg.solve(smoothing, scalar[..., None])[..., 0]

        # What the two smoothed derivatives give for a parabola whose derivative is z.
        shift = smoothed(grid.centres.z) - grid.centres.z
        share = np.maximum(1 + smoothed(derivative(grid, shift)), 0.1)

        def profile(scalar: Array) -> Profile:
            gradient = smoothed(parabolic_derivative(grid, scalar))
            curvature = smoothed(derivative(grid, gradient)) / share
            return Profile(
                gradient, (gradient - curvature * shift) * laplacian(lift) + curvature * slope_squared
            )

        self.static_energy = profile(air.static_energy)
        self.static_energy_excess = profile(air.static_energy_excess)
        self.humidity = profile(air.humidity)
        self.tracers = [profile(ratio) for ratio in air.mixing_ratios]
