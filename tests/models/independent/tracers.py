"""Passive tracers: where they start, and how they move vertically."""

import numpy as np

from .dynamics import carried_values
from .grid import Grid
from .settings import Settings, Tracer
from .state import State, for_each
from .surface import Array


def shortest(offset: Array, period: float) -> Array:
    return (offset + period / 2) % period - period / 2


def initial_mixing_ratio(grid: Grid, tracer: Tracer, settings: Settings) -> Array:
    surface = grid.surface
    squared = np.zeros_like(grid.centres.z)
    if tracer.peak is None:
        return squared + tracer.background
    if tracer.radius and surface.is_sphere:
        squared += (surface.radius * surface.angle_from(tracer.x, tracer.y) / tracer.radius) ** 2
    elif tracer.radius:
        along = shortest(surface.y - tracer.y, settings.y_max) if surface.directions == 2 else 0
        squared += (shortest(surface.x - tracer.x, settings.x_max) ** 2 + along**2) / tracer.radius**2
    if tracer.depth:
        squared += ((grid.centres.z - tracer.z) / tracer.depth) ** 2
    shape = 1 if tracer.shape == "cylinder" else (1 + np.cos(np.pi * np.sqrt(squared))) / 2
    return tracer.background + (tracer.peak - tracer.background) * shape * (squared < 1)


def vertical_transport(grid: Grid, state: State, mass_flux: Array, settings: Settings, span: float) -> State:
    """The state has the density that the flux left behind, and the tracers from before."""
    speed = mass_flux * grid.faces.volume / grid.to_faces(state.density * grid.centres.volume)

    def inflow(mixing_ratio: Array) -> Array:
        carried = carried_values(grid, mixing_ratio, speed, settings.tracer_upwinding, settings.dt)
        return -grid.vertical_divergence(mass_flux * carried)

    def rate_of(amount: Array) -> Array:
        before = amount / (state.density + span * grid.vertical_divergence(mass_flux))
        return inflow((amount + span * inflow(before)) / state.density)

    return State(tracers=for_each(rate_of, state.tracers))
