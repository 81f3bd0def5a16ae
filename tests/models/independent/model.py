"""The settings of a run, and its time stepping."""

from dataclasses import dataclass

import numpy as np

from . import dynamics, physics
from .grid import Grid, Surface, stretched_faces
from .initial import INITIAL_STATES
from .state import Air, State, dss


@dataclass(frozen=True)
class Settings:
    """Named as the program's keys. Times are in seconds."""

    config: str = "sphere"
    h_elem: int = 2
    nh_poly: int = 3
    z_elem: int = 8
    z_max: float = 30000
    dz_bottom: float = 500
    deep_atmosphere: bool = True
    dt: int = 400
    t_end: int = 2000
    ode_algo: str = "ARS343"
    hyperdiff: str | None = "Hyperdiffusion"
    energy_q_tot_upwinding: str = "vanleer_limiter"
    initial_condition: str = "DryBaroclinicWave"
    disable_surface_flux_tendency: bool = True
    rad: str | None = None
    dt_rad: int = 800
    add_isothermal_boundary_layer: bool = True


@dataclass(frozen=True)
class Tableau:
    """The rows of the stages after the first, followed by the weights."""

    explicit: list[list[float]]
    implicit: list[list[float]]


def ars343() -> Tableau:
    gamma = 0.4358665215084590
    weights = [0, -1.5 * gamma**2 + 4 * gamma - 0.25, 1.5 * gamma**2 - 5 * gamma + 1.25, gamma]
    third = [0.321278886028627, 0.396654374725602]
    fourth = [-0.105858296071880, 0.5529291480359398, 0.5529291480359398]
    return Tableau(
        [[gamma], third, fourth, weights], [[0, gamma], [0, (1 - gamma) / 2, gamma], weights, weights]
    )


def ars222() -> Tableau:
    gamma = 1 - np.sqrt(2) / 2
    delta = 1 - 1 / (2 * gamma)
    last = [0, 1 - gamma, gamma]
    return Tableau([[gamma], [delta, 1 - delta], [delta, 1 - delta, 0]], [[0, gamma], last, last])


def ssp333() -> Tableau:
    """Without a limiter, the Shu-Osher form equals this one."""
    beta = 1 / 2 + np.sqrt(3) / 6
    gamma = (2 * beta**2 - 1.5 * beta + 1 / 3) / (2 - 4 * beta)
    weights = [1 / 6, 1 / 6, 2 / 3]
    second = [4 * gamma + 2 * beta, 1 - 4 * gamma - 2 * beta]
    return Tableau([[1], [1 / 4, 1 / 4], weights], [second, [1 / 2 - beta - gamma, gamma, beta], weights])


TABLEAUS = {"ARS343": ars343(), "ARS222": ars222(), "SSP333": ssp333()}


class Model:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        surface = Surface(settings.h_elem, settings.nh_poly) if settings.config == "sphere" else Surface()
        z_faces = stretched_faces(settings.z_elem, settings.z_max, settings.dz_bottom)
        self.grid = Grid(surface, z_faces, settings.deep_atmosphere)
        self.state = INITIAL_STATES[settings.initial_condition](self.grid)
        self.time = 0
        self.radiation = State()

    def explicit_tendency(self, air: Air, surface_fluxes: physics.SurfaceFluxes) -> State:
        tendency = dynamics.explicit_tendency(self.grid, air) + self.radiation
        if self.settings.hyperdiff:
            tendency += dynamics.hyperdiffusion(self.grid, air)
        if not self.settings.disable_surface_flux_tendency:
            tendency += surface_fluxes.tendency(air)
        return tendency

    def upwind_correction(self, air: Air) -> State:
        settings = self.settings
        return dynamics.upwind_correction(self.grid, air, settings.energy_q_tot_upwinding, settings.dt)

    def advanced(self, coefficients: list[float], tendencies: list[State]) -> State:
        terms = (tendency * weight for weight, tendency in zip(coefficients, tendencies, strict=True))
        return dss(self.grid, self.state + sum(terms, State()) * self.settings.dt)

    def step(self) -> None:
        grid, settings = self.grid, self.settings
        tableau = TABLEAUS[settings.ode_algo]
        air = Air(grid, self.state)
        surface_fluxes = physics.SurfaceFluxes(grid, air)
        if settings.rad and self.time % settings.dt_rad == 0:
            self.radiation = physics.gray_radiation(grid, air, settings.add_isothermal_boundary_layer)

        explicit = [self.explicit_tendency(air, surface_fluxes)]
        implicit = [dynamics.implicit_tendency(grid, air) + self.upwind_correction(air)]
        for explicit_row, implicit_row in zip(tableau.explicit[:-1], tableau.implicit[:-1], strict=True):
            guess = self.advanced(explicit_row + implicit_row[:-1], explicit + implicit)
            stage_dt = implicit_row[-1] * settings.dt
            stage = guess + dynamics.newton_increment(grid, Air(grid, guess), stage_dt)
            stage = dss(grid, stage + self.upwind_correction(Air(grid, stage)) * stage_dt)
            implicit.append((stage - guess) * (1 / stage_dt))
            explicit.append(self.explicit_tendency(Air(grid, stage), surface_fluxes))
        self.state = self.advanced(tableau.explicit[-1] + tableau.implicit[-1], explicit + implicit)
        self.time += settings.dt
