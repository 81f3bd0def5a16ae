"""The initial states, with their perturbations."""

from dataclasses import replace
from functools import partial

import numpy as np

from . import constants as c
from . import jablonowski_williamson as jet
from .grid import Grid, with_zero_third
from .settings import Settings
from .state import State
from .surface import Array
from .thermodynamics import Mixture
from .tracers import initial_mixing_ratio


def state_from(
    grid: Grid, temperature: Array, pressure: Array, wind: Array | None = None, humidity: Array | float = 0.0
) -> State:
    mixture = Mixture(temperature, humidity)
    density = pressure / (mixture.gas_constant * temperature)
    if wind is None:
        wind = np.zeros((2, *density.shape))
    specific_energy = mixture.internal_energy() + (wind**2).sum(axis=0) / 2 + c.GRAVITY * grid.centres.z
    vertical = np.zeros_like(grid.faces.volume)
    return State(
        density,
        density * specific_energy,
        grid.centres.covariant(with_zero_third(wind))[:2],
        vertical,
        density * humidity,
    )


def eastward(speed: Array) -> Array:
    return np.array([speed, np.zeros_like(speed)])


def isothermal_profile(grid: Grid, perturbed: bool) -> State:
    temperature = np.full_like(grid.centres.z, 300.0)
    pressure = c.SEA_LEVEL_PRESSURE * np.exp(-c.GRAVITY * grid.centres.z / (c.GAS_CONSTANT * temperature))
    return state_from(grid, temperature, pressure)


def decaying_profile(grid: Grid, perturbed: bool) -> State:
    height = grid.centres.z / 8000
    decay, drop = np.tanh(height), 70 / 290
    integral = height + drop * (np.log(1 - drop * decay) - np.log(1 + decay) + height)
    scale_height = 290 * c.GAS_CONSTANT / c.GRAVITY
    pressure = c.SEA_LEVEL_PRESSURE * np.exp(-8000 * integral / (scale_height * (1 - drop**2)))
    surface = grid.surface
    ripple = np.sin(surface.longitude if surface.is_sphere else surface.x * (surface.directions > 0))
    perturbation = 0.1 * perturbed * ripple * (grid.centres.z < 5000)
    return state_from(grid, 290 - 70 * decay + perturbation, pressure)


def wave_trigger(grid: Grid) -> Array:
    latitude, offset = grid.surface.latitude, grid.surface.longitude - np.radians(20)
    centre_sin, centre_cos = np.sin(np.radians(40)), np.cos(np.radians(40))
    angle = grid.surface.angle_from(20, 40)
    height = np.minimum(grid.centres.z / 15000, 1)
    bump = np.cos(3 * np.pi * angle) ** 3 * np.sin(3 * np.pi * angle) / np.sin(angle) * (angle < 1 / 6)
    amplitude = 16 / (3 * np.sqrt(3)) * (1 - 3 * height**2 + 2 * height**3) * bump
    east = centre_sin * np.cos(latitude) - centre_cos * np.sin(latitude) * np.cos(offset)
    return amplitude * np.array([east, centre_cos * np.sin(offset)])


def baroclinic_wave(grid: Grid, perturbed: bool, moist: bool = False) -> State:
    """Ullrich et al. (2014)."""
    equator, pole, mean, lapse_rate = 310.0, 240.0, 275.0, 0.005
    z, widening = grid.centres.z, grid.centres.widening
    spread = (c.GRAVITY * z / (2 * c.GAS_CONSTANT * mean)) ** 2
    bell_integral, bell = z * np.exp(-spread), (1 - 2 * spread) * np.exp(-spread)
    axis_distance = widening * np.cos(grid.surface.latitude)
    meridional = 2.5 * (equator - pole) / (equator * pole)
    bell_weight = (mean - pole) / (mean * pole) - meridional * (axis_distance**3 - 0.6 * axis_distance**5)

    temperature = 1 / (widening**2 * (np.exp(lapse_rate * z / mean) / mean + bell_weight * bell))
    integral = np.expm1(lapse_rate * z / mean) / lapse_rate + bell_weight * bell_integral
    pressure = c.SEA_LEVEL_PRESSURE * np.exp(-c.GRAVITY / c.GAS_CONSTANT * integral)

    forcing = 3 * c.GRAVITY * meridional * bell_integral * temperature * (axis_distance**3 - axis_distance**5)
    ground_speed = c.ROTATION_RATE * grid.surface.radius * axis_distance
    wind = perturbed * wave_trigger(grid)
    wind[0] += np.sqrt(ground_speed**2 + forcing) - ground_speed
    if not moist:
        return state_from(grid, temperature, pressure, wind)
    decay = (np.degrees(grid.surface.latitude) / 40) ** 4 + ((pressure - c.SEA_LEVEL_PRESSURE) / 34000) ** 2
    humidity = np.where(pressure > 1e4, 0.018 * np.exp(-decay), 1e-12)
    return state_from(grid, temperature / (1 + 0.608 * humidity), pressure, wind, humidity)


def jablonowski_williamson(grid: Grid, perturbed: bool) -> State:
    sphere = grid.surface
    eta = jet.eta_at(sphere, grid.centres.z)
    trigger = perturbed * np.exp(-((10 * sphere.angle_from(20, 40)) ** 2))
    speed = jet.peak_wind(eta) * np.sin(2 * sphere.latitude) ** 2 + trigger
    return state_from(grid, jet.temperature(sphere, eta), jet.GROUND_PRESSURE * eta, eastward(speed))


def constant_buoyancy_frequency(grid: Grid, perturbed: bool) -> State:
    ground, coldest, growth = 288.0, 100.0, 0.01**2 / c.GRAVITY
    ratio = c.GRAVITY / (c.CP * ground * growth)
    z = np.minimum(grid.centres.z, np.log((coldest / ground - ratio) / (1 - ratio)) / growth)
    temperature = ground * ((1 - ratio) * np.exp(growth * z) + ratio)
    pressure = c.SEA_LEVEL_PRESSURE * (1 + ratio * np.expm1(-growth * z)) ** (1 / c.KAPPA)
    pressure *= np.exp(-c.GRAVITY * (grid.centres.z - z) / (c.GAS_CONSTANT * coldest))
    return state_from(grid, temperature, pressure, eastward(np.full_like(z, 10.0)))


def bubble(grid: Grid, centre: list[float], radii: list[float], amplitude: float) -> State:
    """An anomaly of potential temperature in neutral air at rest. On a plane it is a cylinder."""
    surface, z = grid.surface, grid.centres.z
    across, along, up = (
        (place - middle) / radius
        for place, middle, radius in zip((surface.x, surface.y, z), centre, radii, strict=True)
    )
    distance = np.sqrt(across**2 + along**2 * (surface.directions == 2) + up**2)
    theta = 300 + amplitude / 2 * (1 + np.cos(np.pi * np.minimum(distance, 1)))
    exner = 1 - c.GRAVITY * z / (c.CP * theta)
    return state_from(grid, theta * exner, c.EXNER_PRESSURE * exner ** (1 / c.KAPPA))


INITIAL_STATES = {
    "IsothermalProfile": isothermal_profile,
    "DecayingProfile": decaying_profile,
    "DryBaroclinicWave": baroclinic_wave,
    "MoistBaroclinicWave": partial(baroclinic_wave, moist=True),
    "JablonowskiWilliamson": jablonowski_williamson,
    "ConstantBuoyancyFrequencyProfile": constant_buoyancy_frequency,
    "DryDensityCurrentProfile": lambda grid, _: bubble(grid, [25600, 3200, 2000], [4000, 2000, 2000], -15.0),
    "RisingThermalBubbleProfile": lambda grid, _: bubble(grid, [500, 500, 350], [250, 250, 250], 0.5),
}


def initial_state(grid: Grid, settings: Settings) -> State:
    state = INITIAL_STATES[settings.initial_condition](grid, settings.perturb_initstate)
    amounts = [state.density * initial_mixing_ratio(grid, tracer, settings) for tracer in settings.tracers]
    return replace(state, tracers=np.reshape(amounts, (-1, *state.density.shape)))
