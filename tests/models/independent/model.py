"""The time stepping of a run."""

from dataclasses import dataclass

import numpy as np

from . import dynamics, physics, sponges
from .initial import INITIAL_STATES
from .settings import Settings
from .state import Air, State, dss, with_closed_boundaries
from .terrain import make_grid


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
        self.grid = make_grid(settings)
        self.state = self.settled(
            INITIAL_STATES[settings.initial_condition](self.grid, settings.perturb_initstate)
        )
        self.horizontal_damping, self.vertical_damping = sponges.rayleigh_rates(self.grid, settings)
        self.time = 0
        self.radiation = State()

    def settled(self, state: State) -> State:
        return with_closed_boundaries(self.grid, dss(self.grid, state))

    def explicit_tendency(self, air: Air, surface_fluxes: physics.SurfaceFluxes) -> State:
        tendency = dynamics.explicit_tendency(self.grid, air, self.settings.toml.f_plane_coriolis_frequency)
        tendency += self.radiation + State(horizontal=-self.horizontal_damping * air.horizontal)
        if self.settings.viscous_sponge:
            tendency += sponges.viscous_sponge(self.grid, air, self.settings)
        if self.settings.rad == "held_suarez":
            tendency += physics.held_suarez(self.grid, air)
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
        if settings.rad == "gray" and self.time % settings.dt_rad == 0:
            self.radiation = physics.gray_radiation(grid, air, settings.add_isothermal_boundary_layer)

        explicit = [self.explicit_tendency(air, surface_fluxes)]
        implicit = [
            dynamics.implicit_tendency(grid, air, self.vertical_damping) + self.upwind_correction(air)
        ]
        for explicit_row, implicit_row in zip(tableau.explicit[:-1], tableau.implicit[:-1], strict=True):
            guess = self.advanced(explicit_row + implicit_row[:-1], explicit + implicit)
            stage_dt = implicit_row[-1] * settings.dt
            stage = dynamics.newton_step(grid, guess, self.vertical_damping, stage_dt)
            stage = self.settled(stage + self.upwind_correction(Air(grid, stage)) * stage_dt)
            implicit.append((stage - guess) * (1 / stage_dt))
            explicit.append(self.explicit_tendency(Air(grid, stage), surface_fluxes))
        end = self.advanced(tableau.explicit[-1] + tableau.implicit[-1], explicit + implicit)
        self.state = with_closed_boundaries(grid, end)
        self.time += settings.dt
