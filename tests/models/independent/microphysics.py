"""What the moist physics holds through a step: the spread within cells, and the precipitation."""

import numpy as np

from . import constants as c
from .clouds import Spread
from .grid import Grid
from .settings import Settings
from .state import Air, State
from .surface import Array
from .thermodynamics import condensate_energy


def mixing_length(grid: Grid, air: Air) -> Array:
    theta = air.virtual_temperature / air.exner
    stability = c.GRAVITY * grid.jump(theta) / grid.faces.dz / grid.to_faces(theta)
    shear = (grid.vertical_derivative(air.level_wind) ** 2).sum(axis=0)
    richardson = np.clip(
        np.maximum(stability[..., 1:], stability[..., :-1]) / np.maximum(shear, 1e-10), 0, 100
    )
    linear = 0.74 + 4.076923 * richardson
    prandtl = np.minimum((linear + np.sqrt(linear**2 - 2.96 * richardson)) / 2, 10)
    return c.SMAGORINSKY * grid.centres.dz * np.maximum(1 - richardson / prandtl, 0) ** 0.25


def subgrid_spread(grid: Grid, air: Air) -> Spread:
    mixture = air.mixture
    latent = c.VAPORISATION_HEAT * mixture.liquid + c.SUBLIMATION_HEAT * mixture.ice
    theta = (air.temperature - latent / (mixture.cv + mixture.gas_constant)) / air.exner
    length = np.sqrt(2 * c.COVARIANCE_COEFFICIENT) * mixing_length(grid, air)
    return Spread(
        length * np.abs(grid.vertical_derivative(mixture.total)),
        length * air.temperature / theta * np.abs(grid.vertical_derivative(theta)),
    )


def precipitation(air: Air, settings: Settings) -> State:
    rate = np.minimum(
        air.cloud.excess / max(settings.toml.precipitation_timescale, settings.dt),
        air.mixture.total / (3 * settings.dt),
    )
    source = -air.density * rate
    energy = condensate_energy(air.temperature, air.mixture.liquid_share) + air.geopotential
    return State(density=source, water=source, energy=source * energy)
