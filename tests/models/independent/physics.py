"""Bulk surface fluxes, gray radiation and the Held-Suarez forcing. Fluxes count upwards."""

import numpy as np

from . import constants as c
from .diffusion import Inflows, diffusion_matrix
from .grid import Grid, diagonal, with_zero_third
from .settings import Settings
from .state import Air, State
from .surface import Array
from .thermodynamics import Mixture


def prescribed_ground_temperature(grid: Grid) -> Array:
    if not grid.surface.is_sphere:
        return np.full_like(grid.ground_height, 300.0)
    at_sea_level = 271 + 29 * np.exp(-(np.degrees(grid.surface.latitude) ** 2) / (2 * 26**2))
    return at_sea_level - 0.0065 * grid.ground_height


def convergence(grid: Grid, flux: Array) -> Array:
    return -grid.vertical_divergence(flux / grid.faces.dz)


class SurfaceFluxes:
    """The fluxes of one state, held through a step."""

    def __init__(
        self, grid: Grid, air: Air, ground: Array, conductance: Array, heating: Array, settings: Settings
    ) -> None:
        pressure, temperature = air.pressure[..., :1], air.temperature[..., :1]
        gas_constant = air.mixture.gas_constant[..., :1]
        ground_geopotential = c.GRAVITY * grid.ground_height
        lift = air.geopotential[..., :1] - ground_geopotential

        def density_with(ground_gas_constant: Array) -> Array:
            at_ground = ground_gas_constant * ground
            return pressure / at_ground * np.exp(2 * lift / (gas_constant * temperature + at_ground))

        humidity = settings.is_moist * air.saturation.humidity(
            ground, density_with(gas_constant), over_liquid=True
        )
        density = density_with(Mixture(ground, humidity).gas_constant)
        exchange = density * c.EXCHANGE_COEFFICIENT * np.maximum(np.hypot(*air.level_wind[..., :1]), 1.0)
        self.is_on = not settings.disable_surface_flux_tendency
        self.per_flux = convergence(grid, np.eye(grid.levels + 1)[0])
        backward_euler = diagonal(air.density) - settings.dt * diffusion_matrix(grid, conductance)

        def after_step(amount: Array) -> Array:
            """The lowest cell's value per mass."""
            return np.linalg.solve(backward_euler, amount[..., None])[..., :1, 0]

        inflow = self.per_flux if settings.vert_diff else 1 / grid.centres.dz
        closed = exchange * after_step(settings.dt * inflow)
        ahead = 1.3 * np.maximum(1 - 0.2 / closed, 0)

        def flux(gap: Array, values: Array, source: Array | float = 0.0) -> Array:
            change = after_step(air.density * (values - values[..., :1]) + settings.dt * source)
            return exchange * (gap - ahead * change) / (1 + ahead * closed)

        self.momentum = settings.has_friction * np.array([flux(-u[..., :1], u) for u in air.level_wind])
        self.evaporation = flux(humidity - air.mixture.vapor[..., :1], air.humidity)
        self.latent = c.VAPORISATION_HEAT * self.evaporation
        vapor_heat = c.CP_VAPOR * (ground - c.ZERO_ENTHALPY_TEMPERATURE) + ground_geopotential
        self.sensible = flux(c.CP * (ground - temperature) - lift, air.static_energy, heating)
        self.sensible += self.evaporation * vapor_heat
        self.energy = self.sensible + self.latent
        self.force = grid.centres.covariant(with_zero_third(self.momentum * self.per_flux))[:2]

    def inflows(self) -> Inflows:
        return Inflows(
            *(self.is_on * self.per_flux * flux for flux in (self.momentum, self.energy, self.evaporation))
        )

    def tendency(self, air: Air) -> State:
        water = self.evaporation * self.per_flux
        return State(
            density=water,
            water=water,
            energy=self.energy * self.per_flux,
            horizontal=self.force / air.density,
        )


def temperature_and_pressure_on_faces(grid: Grid, air: Air) -> tuple[Array, Array]:
    z = grid.centres.z
    below = np.clip(np.arange(grid.levels + 1) - 1, 0, grid.levels - 2)
    above = below + 1
    fraction = (grid.faces.z - z[..., below]) / (z[..., above] - z[..., below])
    temperature, pressure = air.temperature[..., below], air.pressure[..., below]
    warming = (air.temperature[..., above] - temperature) / temperature
    # In the isothermal limit the exponent tends to the fraction, which a tiny warming reproduces.
    warming = np.where(warming == 0, 1e-30, warming)
    exponent = np.log1p(fraction * warming) / np.log1p(warming)
    return temperature * (1 + fraction * warming), pressure * (
        air.pressure[..., above] / pressure
    ) ** exponent


def sweep(entering: Array, transmission: Array, emission: Array) -> Array:
    """Follow a beam through the layers in their order, and give its flux on every face."""
    fluxes = [entering[..., 0]]
    for layer in range(transmission.shape[-1]):
        fluxes.append(fluxes[-1] * transmission[..., layer] + emission[..., layer])
    return np.stack(fluxes, axis=-1)


def sweep_down(entering: Array, transmission: Array, emission: Array) -> Array:
    return sweep(entering, transmission[..., ::-1], emission[..., ::-1])[..., ::-1]


def net_longwave(optical_depth: Array, face_temperature: Array, temperature: Array, ground: Array) -> Array:
    """Each layer is two halves, in which emission is linear in optical depth."""
    planck = np.zeros((*temperature.shape[:-1], 2 * temperature.shape[-1] + 1))
    planck[..., ::2], planck[..., 1::2] = (
        c.STEFAN_BOLTZMANN * face_temperature**4,
        c.STEFAN_BOLTZMANN * temperature**4,
    )
    path = np.repeat(1.66 * optical_depth / 2, 2, axis=-1)
    transmission, mean_transmission = np.exp(-path), -np.expm1(-path) / path
    bottom, top = planck[..., :-1], planck[..., 1:]
    slope_term = mean_transmission * (bottom - top)
    upward = sweep(c.STEFAN_BOLTZMANN * ground**4, transmission, top - transmission * bottom + slope_term)
    downward = sweep_down(np.zeros_like(ground), transmission, bottom - transmission * top - slope_term)
    return (upward - downward)[..., ::2]


def net_shortwave(optical_depth: Array, latitude: Array) -> Array:
    cos_zenith = (1 + 0.3 * (1 - 3 * np.sin(latitude) ** 2)) / 2
    no_emission = np.zeros_like(optical_depth)
    downward = sweep_down(680 * cos_zenith, np.exp(-optical_depth / cos_zenith), no_emission)
    return sweep(c.ALBEDO * downward[..., :1], np.exp(-2 * optical_depth), no_emission) - downward


def gray_radiation(grid: Grid, air: Air, ground: Array, isothermal_layer: bool) -> Array:
    """The net flux through every face, for intervals so short that it needs no implicit correction."""
    face_temperature, face_pressure = temperature_and_pressure_on_faces(grid, air)
    pressure, temperature = air.pressure, air.temperature
    if isothermal_layer:
        lid_pressure = face_pressure[..., -1:]
        pressure = np.append(pressure, lid_pressure / 2, axis=-1)
        face_pressure = np.append(face_pressure, np.zeros_like(lid_pressure), axis=-1)
        temperature = np.append(temperature, face_temperature[..., -1:], axis=-1)
        face_temperature = np.append(face_temperature, face_temperature[..., -1:], axis=-1)

    latitude = grid.surface.latitude * np.ones_like(grid.ground_height)
    sigma = pressure / face_pressure[..., :1]
    thickness = np.abs(np.diff(face_pressure)) / face_pressure[..., :1]
    longwave_depth = (7.2 - 5.4 * np.sin(latitude) ** 2) * (0.2 + 3.2 * sigma**3) * thickness
    flux = net_longwave(longwave_depth, face_temperature, temperature, ground)
    flux += net_shortwave(0.44 * sigma * thickness, latitude)
    return flux[..., : grid.levels + 1] / grid.faces.widening**2


def held_suarez(grid: Grid, air: Air, moist: bool) -> State:
    scale_height = c.GAS_CONSTANT * air.virtual_temperature / c.GRAVITY
    sigma = (
        air.pressure / (air.pressure * np.exp((grid.centres.z - grid.ground_height) / scale_height))[..., :1]
    )
    near_ground = np.maximum((sigma - 0.7) / (1 - 0.7), 0)
    cos_squared = np.cos(grid.surface.latitude) ** 2
    relaxation_rate = (1 / 40 + (1 / 4 - 1 / 40) * near_ground * cos_squared**2) / c.DAY
    equator, contrast = (294, 65) if moist else (315, 60)
    theta = (
        equator - contrast * (1 - cos_squared) - 10 * np.log(air.pressure / c.EXNER_PRESSURE) * cos_squared
    )
    equilibrium = np.maximum(theta * air.exner, 200)
    return State(
        energy=air.density * c.CV * relaxation_rate * (equilibrium - air.virtual_temperature),
        horizontal=-near_ground / c.DAY * air.horizontal,
    )
