"""The prognostic state, and what is diagnosed from it."""

from dataclasses import dataclass

import numpy as np

from . import constants as c
from .grid import Array, Grid


@dataclass
class State:
    """A state or a tendency. The velocities are covariant, and `vertical` lives on faces."""

    density: Array | float = 0.0
    energy: Array | float = 0.0
    horizontal: Array | float = 0.0
    vertical: Array | float = 0.0

    def __add__(self, other: "State") -> "State":
        return State(**{name: value + getattr(other, name) for name, value in vars(self).items()})

    def __mul__(self, factor: float) -> "State":
        return State(**{name: value * factor for name, value in vars(self).items()})

    def __sub__(self, other: "State") -> "State":
        return self + other * -1.0


def dss(grid: Grid, state: State) -> State:
    """Make the state continuous, and close the ground and the lid."""
    average = grid.surface.dss
    vertical = average(state.vertical) * grid.interior
    return State(average(state.density), average(state.energy), grid.dss_vector(state.horizontal), vertical)


def internal_energy(temperature: Array | float) -> Array:
    return c.CV * (temperature - c.ZERO_ENTHALPY_TEMPERATURE) - c.GAS_CONSTANT * c.ZERO_ENTHALPY_TEMPERATURE


class Air:
    """A state with its diagnosed fields."""

    def __init__(self, grid: Grid, state: State) -> None:
        self.density, self.horizontal, self.vertical = state.density, state.horizontal, state.vertical
        self.wind = grid.centres.wind(state.horizontal)
        self.contravariant = grid.centres.contravariant(self.wind)
        self.cells_per_second = state.vertical / grid.faces.dz**2
        self.face_mass = grid.to_faces(state.density * grid.centres.volume)
        self.face_density = self.face_mass / grid.faces.volume

        w_squared = grid.to_centres(state.vertical * self.cells_per_second)
        self.kinetic = ((self.wind**2).sum(axis=0) + w_squared) / 2
        self.geopotential = c.GRAVITY * grid.centres.z
        internal = state.energy / state.density - self.kinetic - self.geopotential
        self.temperature = np.maximum((internal - internal_energy(0.0)) / c.CV, c.TEMPERATURE_FLOOR)
        self.pressure = state.density * c.GAS_CONSTANT * self.temperature
        self.enthalpy = state.energy / state.density + c.GAS_CONSTANT * self.temperature
        self.exner = (self.pressure / c.EXNER_PRESSURE) ** c.KAPPA

        aloft = c.REFERENCE_TEMPERATURE_ALOFT
        contrast = c.REFERENCE_TEMPERATURE_BELOW - aloft
        temperature_excess = self.temperature - (aloft + contrast * self.exner**7)
        reference_geopotential = -c.CP * (aloft * np.log(self.exner) + contrast * (self.exner**7 - 1) / 7)
        self.theta_excess = temperature_excess / self.exner
        self.geopotential_excess = self.geopotential - reference_geopotential
        self.static_energy_excess = c.CP * temperature_excess + self.geopotential_excess
