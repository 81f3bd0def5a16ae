"""The initial states, with their perturbations."""

import numpy as np

from . import constants as c
from .grid import Array, Grid
from .state import State, internal_energy


def state_from(grid: Grid, temperature: Array, pressure: Array, wind: Array | None = None) -> State:
    density = pressure / (c.GAS_CONSTANT * temperature) * np.ones_like(grid.centres.volume)
    if wind is None:
        wind = np.zeros((2, *density.shape))
    specific_energy = internal_energy(temperature) + (wind**2).sum(axis=0) / 2 + c.GRAVITY * grid.centres.z
    vertical = np.zeros_like(grid.faces.volume)
    return State(density, density * specific_energy, grid.centres.covariant(wind), vertical)


def isothermal_profile(grid: Grid) -> State:
    temperature = np.full_like(grid.centres.z, 300.0)
    pressure = c.SEA_LEVEL_PRESSURE * np.exp(-c.GRAVITY * grid.centres.z / (c.GAS_CONSTANT * temperature))
    return state_from(grid, temperature, pressure)


def decaying_profile(grid: Grid) -> State:
    height = grid.centres.z / 8000
    decay, drop = np.tanh(height), 70 / 290
    integral = height + drop * (np.log(1 - drop * decay) - np.log(1 + decay) + height)
    scale_height = 290 * c.GAS_CONSTANT / c.GRAVITY
    pressure = c.SEA_LEVEL_PRESSURE * np.exp(-8000 * integral / (scale_height * (1 - drop**2)))
    perturbation = 0.1 * np.sin(grid.surface.longitude) * (grid.centres.z < 5000)
    return state_from(grid, 290 - 70 * decay + perturbation, pressure)


def wave_trigger(grid: Grid) -> Array:
    latitude, offset = grid.surface.latitude, grid.surface.longitude - np.radians(20)
    centre_sin, centre_cos = np.sin(np.radians(40)), np.cos(np.radians(40))
    angle = np.arccos(centre_sin * np.sin(latitude) + centre_cos * np.cos(latitude) * np.cos(offset))
    height = np.minimum(grid.centres.z / 15000, 1)
    bump = np.cos(3 * np.pi * angle) ** 3 * np.sin(3 * np.pi * angle) / np.sin(angle) * (angle < 1 / 6)
    amplitude = 16 / (3 * np.sqrt(3)) * (1 - 3 * height**2 + 2 * height**3) * bump
    eastward = centre_sin * np.cos(latitude) - centre_cos * np.sin(latitude) * np.cos(offset)
    return amplitude * np.array([eastward, centre_cos * np.sin(offset)])


def baroclinic_wave(grid: Grid) -> State:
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
    ground_speed = c.ROTATION_RATE * c.RADIUS * axis_distance
    wind = wave_trigger(grid)
    wind[0] += np.sqrt(ground_speed**2 + forcing) - ground_speed
    return state_from(grid, temperature, pressure, wind)


INITIAL_STATES = {
    "IsothermalProfile": isothermal_profile,
    "DecayingProfile": decaying_profile,
    "DryBaroclinicWave": baroclinic_wave,
}
