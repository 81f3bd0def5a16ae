"""The output variables, by the program's short names."""

import numpy as np

from . import constants as c
from .model import Model
from .surface import Array


def moist_variables(model: Model) -> dict[str, Array]:
    grid, air, mixture = model.grid, model.air, model.air.mixture
    falling = model.precipitation.water
    is_snow = air.temperature < c.FREEZING
    enthalpy = mixture.internal_energy() + mixture.gas_constant * air.temperature
    cover = air.cloud.cover if model.settings.cloud_model == "quadrature" else mixture.condensate > 0
    paths = {"prw": mixture.vapor, "lwp": mixture.liquid, "iwp": mixture.ice}
    paths |= {"clwvi": mixture.condensate, "clivi": mixture.ice}

    def per_area(per_volume: Array) -> Array:
        return grid.height_integral(grid.centres.widening**2 * per_volume)

    return {name: per_area(air.density * amount) for name, amount in paths.items()} | {
        "hus": air.humidity,
        "husv": mixture.vapor,
        "clw": mixture.liquid,
        "cli": mixture.ice,
        "hur": mixture.vapor / air.saturation.humidity(air.temperature, air.density),
        "cl": 100.0 * cover,
        "pr": per_area(falling),
        "prra": per_area(falling * ~is_snow),
        "prsn": per_area(falling * is_snow),
        "ha": enthalpy,
        "msea": enthalpy + air.geopotential,
    }


def surface_variables(model: Model) -> dict[str, Array]:
    fluxes = model.surface_fluxes
    variables = {
        "ts": model.ground_temperature,
        "hfss": fluxes.sensible,
        "hfes": fluxes.energy,
        "tauu": fluxes.momentum[0],
        "tauv": fluxes.momentum[1],
    }
    if model.settings.is_moist:
        variables |= {"evspsbl": fluxes.evaporation, "hfls": fluxes.latent}
    return variables


def snapshot(model: Model, with_physics: bool) -> dict[str, Array]:
    """Each variable with the axes (level, node)."""
    grid, air, settings = model.grid, model.air, model.settings
    east, north, _ = grid.centres.wind(air.covariant)
    up = grid.to_centres(air.vertical / grid.faces.dz)
    variables = {"rhoa": air.density, "ta": air.temperature, "ua": east, "va": north, "wa": up}
    variables |= dict(zip((tracer.name for tracer in settings.tracers), air.mixing_ratios, strict=True))
    if settings.is_moist:
        variables |= moist_variables(model) if with_physics else {"hus": air.humidity}
    if with_physics and not settings.disable_surface_flux_tendency:
        variables |= surface_variables(model)
    return {name: np.reshape(field, (-1, field.shape[-1])).T for name, field in variables.items()}
