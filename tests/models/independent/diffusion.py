"""Vertical diffusion."""

from typing import NamedTuple

import numpy as np

from . import constants as c
from .grid import Grid, diagonal, with_zero_third
from .settings import Settings
from .state import Air, State, for_each
from .surface import Array
from .thermodynamics import vapor_energy


class Inflows(NamedTuple):
    """From the ground, per volume."""

    momentum: Array | tuple[float, float] = (0.0, 0.0)
    energy: Array | float = 0.0
    water: Array | float = 0.0


NO_INFLOWS = Inflows()


def diffusivity(grid: Grid, air: Air, settings: Settings) -> Array:
    if settings.vert_diff == "DecayWithHeightDiffusion":
        return settings.toml.D_0_diffusion * np.exp(
            (grid.ground_height - grid.centres.z) / c.DIFFUSION_HEIGHT
        )
    near_ground = settings.toml.C_E * (np.hypot(*air.level_wind) * grid.centres.dz)[..., :1] / 2
    return near_ground * np.exp(-((np.maximum(grid.centres.z - grid.ground_height - 1500, 0) / 1000) ** 2))


def conductance_of(grid: Grid, air: Air, settings: Settings) -> Array:
    if not settings.vert_diff:
        return np.zeros_like(grid.faces.z)
    resistance = grid.to_faces(1 / np.maximum(diffusivity(grid, air, settings), c.EPSILON))
    return grid.to_faces(air.density) / resistance * grid.faces.inverse_metric[2, 2]


def diffusion_matrix(grid: Grid, conductance: Array) -> Array:
    divergence = diagonal(1 / grid.centres.volume) @ grid.centre_difference
    return divergence @ diagonal(grid.faces.volume * conductance) @ grid.face_difference


def vertical_diffusion(
    grid: Grid,
    air: Air,
    conductance: Array,
    settings: Settings,
    span: float = 0.0,
    inflows: Inflows = NO_INFLOWS,
) -> State:
    """The rates of a backward Euler step over the span."""
    operator = diffusion_matrix(grid, conductance)

    def diffused(scalar: Array, weight: Array | float = 1.0) -> Array:
        return grid.vertical_divergence(conductance * weight * grid.jump(scalar))

    def solved(forcing: Array, response: Array) -> Array:
        """The rate r = forcing + diffused(span * response * r)."""
        matrix = np.eye(grid.levels) - span * operator * response[..., None, :]
        return np.linalg.solve(matrix, forcing[..., None])[..., 0]

    def rate_of(specific: Array, inflow: Array | float = 0.0) -> Array:
        return solved(diffused(specific) + inflow, 1 / air.density)

    water = rate_of(air.humidity, inflows.water)
    response = c.CP / (air.mixture.cv * air.density)
    latent = vapor_energy(air.temperature) - c.CV * (air.temperature - c.ZERO_ENTHALPY_TEMPERATURE)
    forcing = diffused(air.static_energy - span * response * latent * water) + inflows.energy
    forcing += diffused(air.humidity + span * water / air.density, grid.to_faces(air.water_enthalpy))
    acceleration = (
        settings.has_friction * np.array(list(map(rate_of, air.level_wind, inflows.momentum))) / air.density
    )
    return State(
        density=water,
        water=water,
        energy=solved(forcing, response),
        horizontal=grid.centres.covariant(with_zero_third(acceleration))[:2],
        tracers=for_each(rate_of, air.mixing_ratios),
    )
