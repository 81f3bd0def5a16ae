"""The prognostic state, and what is diagnosed from it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from . import constants as c
from .clouds import Cloud, Spread
from .grid import Grid, with_zero_third
from .settings import Settings
from .surface import Array
from .thermodynamics import Mixture, Saturation


@dataclass
class State:
    """A state or a tendency. The velocities are covariant, and `vertical` lives on faces."""

    density: Array | float = 0.0
    energy: Array | float = 0.0
    horizontal: Array | float = 0.0
    vertical: Array | float = 0.0
    water: Array | float = 0.0
    tracers: Array | float = 0.0

    def __add__(self, other: "State") -> "State":
        return State(**{name: value + getattr(other, name) for name, value in vars(self).items()})

    def __mul__(self, factor: float) -> "State":
        return State(**{name: value * factor for name, value in vars(self).items()})

    def __sub__(self, other: "State") -> "State":
        return self + other * -1.0


def for_each(operation: Callable[[Array], Array], scalars: Array) -> Array:
    """Of a stack of scalars, which may be empty."""
    return np.reshape([operation(scalar) for scalar in scalars], scalars.shape)


def dss(grid: Grid, state: State) -> State:
    average = grid.surface.dss
    horizontal = grid.centres.dss_vector(with_zero_third(state.horizontal))[:2]
    return State(
        average(state.density),
        average(state.energy),
        horizontal,
        average(state.vertical),
        average(state.water),
        for_each(average, state.tracers),
    )


def level_crossing(grid: Grid, state: State) -> Array:
    """The third contravariant component that the horizontal velocity has where the levels slope."""
    return (grid.centres.inverse_metric[2, :2] * state.horizontal).sum(axis=0)


def with_closed_boundaries(grid: Grid, state: State) -> State:
    """Make the flow follow the ground and the lid."""
    crossing = grid.to_faces_by_mass(level_crossing(grid, state), state.density)
    following = -crossing / grid.faces.inverse_metric[2, 2]
    return replace(state, vertical=np.where(grid.interior, state.vertical, following))


class Air:
    """A state with its diagnosed fields."""

    def __init__(self, grid: Grid, state: State, settings: Settings, spread: Spread | None = None) -> None:
        state = with_closed_boundaries(grid, state)
        self.density, self.horizontal, self.vertical = state.density, state.horizontal, state.vertical
        self.covariant = np.array([*state.horizontal, grid.to_centres(state.vertical)])
        self.contravariant = grid.centres.raised(self.covariant)[:2]
        self.level_wind = grid.centres.wind(with_zero_third(state.horizontal))[:2]
        self.crossing = level_crossing(grid, state)
        self.raised_vertical = grid.faces.inverse_metric[2, 2] * state.vertical
        self.cells_per_second = grid.interior * (
            grid.to_faces_by_mass(self.crossing, state.density) + self.raised_vertical
        )
        self.face_mass = grid.to_faces(state.density * grid.centres.volume)
        self.mass_flux = self.face_mass / grid.faces.volume * self.cells_per_second

        squares = (self.level_wind**2).sum(axis=0) + grid.to_centres(state.vertical * self.raised_vertical)
        self.kinetic = squares / 2 + self.crossing * self.covariant[2]
        self.geopotential = c.GRAVITY * grid.centres.z
        internal = state.energy / state.density - self.kinetic - self.geopotential

        # Transport sees negative water, and thermodynamics does not.
        self.humidity, self.mixing_ratios = state.water / state.density, state.tracers / state.density
        self.saturation = Saturation(settings.toml.pressure_triple_point)
        mean = self.saturation.adjusted(internal, state.density, np.maximum(self.humidity, 0))
        self.cloud = Cloud(mean, state.density, settings, spread)
        self.mixture = Mixture(mean.temperature, mean.total, self.cloud.condensate)
        self.temperature = mean.temperature
        self.virtual_temperature = self.temperature * self.mixture.gas_constant / c.GAS_CONSTANT
        self.pressure = state.density * c.GAS_CONSTANT * self.virtual_temperature
        self.enthalpy = (state.energy + self.pressure) / state.density
        self.water_enthalpy = self.mixture.enthalpy_per_water() + self.geopotential
        self.static_energy = c.CP * (self.temperature - c.ZERO_ENTHALPY_TEMPERATURE) + self.geopotential
        self.exner = (self.pressure / c.EXNER_PRESSURE) ** c.KAPPA

        aloft = c.REFERENCE_TEMPERATURE_ALOFT
        contrast = c.REFERENCE_TEMPERATURE_BELOW - aloft
        self.reference_temperature = aloft + contrast * self.exner**7
        reference_geopotential = -c.CP * (aloft * np.log(self.exner) + contrast * (self.exner**7 - 1) / 7)
        self.theta_excess = (self.virtual_temperature - self.reference_temperature) / self.exner
        self.geopotential_excess = self.geopotential - reference_geopotential
        self.static_energy_excess = (
            c.CP * (self.temperature - self.reference_temperature) + self.geopotential_excess
        )
