"""The time stepping of a run."""

from dataclasses import dataclass, replace

import numpy as np

from . import constants as c
from . import dynamics, microphysics, physics, sponges, tracers
from .diffusion import conductance_of, vertical_diffusion
from .initial import initial_state
from .limiter import limited
from .non_negative import without_negatives
from .settings import Settings
from .state import Air, State, dss, with_closed_boundaries
from .stratification import Stratification
from .surface import Array
from .tableaus import TABLEAUS
from .terrain import make_grid


@dataclass(frozen=True)
class Rates:
    """Those of one stage. The last two heat the ground, and are explicit and implicit in turn."""

    limited: State
    explicit: State
    implicit: State
    explicit_ground_heating: Array | float
    implicit_ground_heating: Array | float


def combination(weights: list[float], terms: list[State]) -> State:
    return sum((term * weight for weight, term in zip(weights, terms, strict=True)), State())


class Model:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.grid = make_grid(settings)
        self.state = self.settled(initial_state(self.grid, settings))
        self.horizontal_damping, self.vertical_damping = sponges.rayleigh_rates(self.grid, settings)
        self.ground_temperature = physics.prescribed_ground_temperature(self.grid)
        self.time = 0
        self.radiative_flux = np.zeros_like(self.grid.faces.z)
        self.prepare_step()

    def settled(self, state: State) -> State:
        return with_closed_boundaries(self.grid, dss(self.grid, state))

    def diagnosed(self, state: State) -> Air:
        return Air(self.grid, state, self.settings, self.spread)

    def prepare_step(self) -> None:
        self.refresh(self.state, self.settings.rad == "gray" and self.time % self.settings.dt_rad == 0)
        self.stratification = Stratification(self.grid, self.air)

    def refresh(self, state: State, with_radiation: bool = False) -> None:
        """Renew what the stages take as given."""
        settings = self.settings
        self.spread = None
        self.air = self.diagnosed(state)
        if settings.is_moist and settings.sgs_distribution == "gaussian":
            self.spread = microphysics.subgrid_spread(self.grid, self.air)
            self.air = self.diagnosed(state)
        if with_radiation:
            self.radiative_flux = physics.gray_radiation(
                self.grid, self.air, self.ground_temperature, settings.add_isothermal_boundary_layer
            )
        self.conductance = conductance_of(self.grid, self.air, settings)
        heating = physics.convergence(self.grid, self.radiative_flux)
        self.surface_fluxes = physics.SurfaceFluxes(
            self.grid, self.air, self.ground_temperature, self.conductance, heating, settings
        )
        self.precipitation = microphysics.precipitation(self.air, settings)

    def allowed(self, tendency: State) -> State:
        return replace(tendency, horizontal=0.0, vertical=0.0) if self.settings.advection_test else tendency

    def rates(self, air: Air, implicit: State) -> Rates:
        grid, settings = self.grid, self.settings
        transport = dynamics.horizontal_transport(grid, air)
        explicit = dynamics.explicit_tendency(grid, air, settings.toml.f_plane_coriolis_frequency)
        explicit += State(
            energy=physics.convergence(grid, self.radiative_flux),
            horizontal=-self.horizontal_damping * air.horizontal,
        )
        ground_heating = -self.radiative_flux[..., :1]
        implicit_heating = 0.0
        if settings.viscous_sponge:
            explicit += sponges.viscous_sponge(grid, air, self.stratification, settings)
        if settings.rad == "held_suarez":
            explicit += physics.held_suarez(grid, air, settings.is_moist)
        if settings.hyperdiff:
            of_masses, of_the_rest = dynamics.hyperdiffusion(grid, air, self.stratification)
            transport, explicit = transport + of_masses, explicit + of_the_rest
        if settings.vert_diff and not settings.implicit_diffusion:
            explicit += vertical_diffusion(grid, air, self.conductance, settings)
        if not settings.disable_surface_flux_tendency:
            if settings.implicit_diffusion:
                implicit_heating -= self.surface_fluxes.energy
            else:
                explicit += self.surface_fluxes.tendency(air)
                ground_heating -= self.surface_fluxes.energy
        fallen_energy = -grid.column_total(self.precipitation.energy)
        if settings.implicit_microphysics:
            return Rates(
                transport, self.allowed(explicit), implicit, ground_heating, implicit_heating + fallen_energy
            )
        return Rates(
            transport,
            self.allowed(explicit + self.precipitation),
            implicit,
            ground_heating + fallen_energy,
            implicit_heating,
        )

    def implicit_sources(self, state: State, span: float) -> State:
        sources = self.precipitation if self.settings.implicit_microphysics else State()
        if self.settings.implicit_diffusion:
            sources += vertical_diffusion(
                self.grid,
                self.diagnosed(state),
                self.conductance,
                self.settings,
                span,
                self.surface_fluxes.inflows(),
            )
        return self.allowed(sources)

    def first_implicit_rate(self) -> State:
        grid, air, settings = self.grid, self.air, self.settings
        return (
            self.allowed(dynamics.implicit_tendency(grid, air, self.vertical_damping))
            + self.implicit_sources(self.state, 0.0)
            + dynamics.upwind_correction(grid, air, settings)
            + tracers.vertical_transport(grid, self.state, air.mass_flux, settings, 0.0)
        )

    def implicit_stage(self, guess: State, span: float) -> State:
        grid, settings = self.grid, self.settings
        sources = self.implicit_sources(guess, span) * span
        target = guess + sources
        stage = guess + State(horizontal=sources.horizontal, tracers=sources.tracers)
        for _ in range(settings.max_newton_iters_ode):
            stage = with_closed_boundaries(grid, stage)
            air = self.diagnosed(stage)
            residual = target - stage + dynamics.implicit_tendency(grid, air, self.vertical_damping) * span
            if settings.advection_test:
                increment = self.allowed(residual)
            else:
                increment = dynamics.newton_increment(grid, air, residual, self.vertical_damping, span)
            stage += increment
            mass_flux = air.mass_flux + dynamics.mass_flux_of(grid, air, increment.vertical)
        rate = dynamics.upwind_correction(grid, self.diagnosed(stage), settings)
        rate += tracers.vertical_transport(grid, stage, mass_flux, settings, span)
        return self.settled(stage + rate * span)

    def transported(self, start: State, rate: State) -> State:
        moved = start + rate * self.settings.dt
        return limited(self.grid, moved, start) if self.settings.apply_sem_quasimonotone_limiter else moved

    def step(self) -> None:
        grid, settings, dt = self.grid, self.settings, self.settings.dt
        tableau = TABLEAUS[settings.ode_algo]
        stages = [self.rates(self.air, self.first_implicit_rate())]
        explicit_part = self.state
        for row, (explicit_row, implicit_row) in enumerate(
            zip(tableau.explicit, tableau.implicit, strict=True)
        ):
            if tableau.shu_osher_weights:
                weight = tableau.shu_osher_weights[row]
                euler_step = self.transported(explicit_part, stages[-1].limited) + stages[-1].explicit * dt
                explicit_part = dss(grid, self.state * (1 - weight) + euler_step * weight)
            else:
                explicit_part = self.transported(
                    self.state, combination(explicit_row, [s.limited for s in stages])
                )
                explicit_part += combination(explicit_row, [s.explicit for s in stages]) * dt
            implicit_part = combination(implicit_row[: len(stages)], [s.implicit for s in stages]) * dt
            guess = dss(grid, explicit_part + implicit_part)
            if len(implicit_row) > len(stages):
                if settings.update_cache_every == "stage":
                    self.refresh(guess)
                span = implicit_row[-1] * dt
                stage = self.implicit_stage(guess, span)
                stages.append(self.rates(self.diagnosed(stage), self.allowed((stage - guess) * (1 / span))))

        if settings.prognostic_surface == "SlabOceanSST":
            heating = sum(
                explicit * rates.explicit_ground_heating + implicit * rates.implicit_ground_heating
                for explicit, implicit, rates in zip(
                    tableau.explicit[-1], tableau.implicit[-1], stages, strict=True
                )
            )
            self.ground_temperature = self.ground_temperature + dt * heating / c.SLAB_HEAT_CAPACITY
        if (
            settings.ode_algo == "ARS343"
            and settings.config != "column"
            and dt * c.GRAVITY > 2 * np.sqrt(300 * c.CP)
        ):
            guess = replace(guess, vertical=stage.vertical)
        self.state = with_closed_boundaries(grid, guess)
        if settings.keep_non_negative:
            self.state = without_negatives(grid, self.state)
        self.time += dt
        self.prepare_step()
