"""The quasi-monotone limiter."""

from dataclasses import replace

import numpy as np

from . import constants as c
from .grid import Grid
from .state import State
from .surface import Array
from .thermodynamics import vapor_energy

NODES = (1, 2)


def neighbourhood_maximum(grid: Grid, values: Array) -> Array:
    in_element = values.max(axis=NODES)
    return np.where(grid.surface.touching[..., None], in_element, -np.inf).max(axis=1)[:, None, None]


def within_bounds(grid: Grid, amount: Array, density: Array, bounding: Array) -> Array:
    def integral(values: Array) -> Array:
        return (grid.surface.weights * grid.centres.volume * values).sum(axis=NODES, keepdims=True)

    mass = integral(amount)
    mean = mass / integral(density)
    least = density * np.minimum(-neighbourhood_maximum(grid, -bounding), mean)
    most = density * np.maximum(neighbourhood_maximum(grid, bounding), mean)
    for _ in range(grid.surface.weights.size):
        clipped = np.clip(amount, least, most)
        removed = integral(amount - clipped)
        unsettled = np.abs(removed) > c.EPSILON * np.abs(mass)
        taking = density * unsettled * np.where(removed > 0, clipped < most, clipped > least)
        if not taking.any():
            return clipped
        room = integral(taking)
        amount = clipped + taking * removed / np.where(room > 0, room, 1)
    return amount


def limited(grid: Grid, state: State, bounding: State) -> State:
    def limit(amount: Array, bounding_amount: Array) -> Array:
        return within_bounds(grid, amount, state.density, bounding_amount / bounding.density)

    tracers = np.reshape(list(map(limit, state.tracers, bounding.tracers)), state.tracers.shape)
    moved = limit(state.water, bounding.water) - state.water
    energy = vapor_energy(c.ZERO_ENTHALPY_TEMPERATURE) + c.GRAVITY * grid.unwarped_centres
    return replace(state, tracers=tracers) + State(density=moved, water=moved, energy=moved * energy)
