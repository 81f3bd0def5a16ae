"""The damping layers under the lid."""

import numpy as np

from .grid import Grid, Levels, with_zero_third
from .settings import Settings
from .state import Air, State
from .stratification import Profile, Stratification
from .surface import Array


def ramp(levels: Levels, start: float, top: float) -> Array:
    return np.sin(np.pi / 2 * np.maximum(levels.z - start, 0) / (top - start)) ** 2


def rayleigh_rates(grid: Grid, settings: Settings) -> tuple[Array, Array]:
    """Of the horizontal velocity on centres, and of the vertical one on faces."""
    parameters = settings.toml
    centres, faces = (
        settings.rayleigh_sponge * ramp(levels, parameters.zd_rayleigh, settings.z_max)
        for levels in (grid.centres, grid.faces)
    )
    return parameters.alpha_rayleigh_uh * centres, parameters.alpha_rayleigh_w * faces


def viscous_sponge(grid: Grid, air: Air, held: Stratification, settings: Settings) -> State:
    centres, faces = grid.centres, grid.faces
    viscosity, face_viscosity = (
        settings.toml.kappa_2_sponge * ramp(levels, settings.toml.zd_viscous, settings.z_max)
        for levels in (centres, faces)
    )
    velocity = with_zero_third(air.horizontal)
    curl = centres.covariant_curl(velocity)
    curl[:2] = 0
    laplacian = centres.gradient_of_divergence(velocity) - centres.covariant_curl(curl, weak=True)

    def diffused(scalar: Array, profile: Profile, weight: Array | float = 1.0) -> Array:
        conductance = viscosity * air.density * weight
        return centres.laplacian(scalar, conductance) - centres.laplacian(
            centres.z, conductance * profile.gradient
        )

    water = diffused(air.humidity, held.humidity)
    return State(
        density=water,
        water=water,
        tracers=np.reshape(list(map(diffused, air.mixing_ratios, held.tracers)), air.mixing_ratios.shape),
        energy=diffused(air.static_energy, held.static_energy)
        + diffused(air.humidity, held.humidity, air.water_enthalpy),
        horizontal=viscosity * laplacian[:2],
        vertical=face_viscosity * faces.laplacian(air.vertical),
    )
