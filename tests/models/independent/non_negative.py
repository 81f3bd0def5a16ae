"""The removal of negative water and tracers after a step."""

from dataclasses import replace

import numpy as np

from . import constants as c
from .grid import Grid
from .state import State, for_each
from .surface import Array
from .thermodynamics import dry_energy, vapor_energy

ELEMENT, COLUMN, EVERYWHERE = (1, 2), (3,), (0, 1, 2, 3)


def filled(grid: Grid, amount: Array) -> Array:
    def total(values: Array, axes: tuple[int, ...]) -> Array:
        return (grid.surface.weights * grid.centres.volume * values).sum(axis=axes, keepdims=True)

    def scaled(values: Array, axes: tuple[int, ...]) -> tuple[Array, Array]:
        """The positive part with the total of all, and whether there is enough of it."""
        positive, net = np.maximum(values, 0), total(values, axes)
        return positive * net / np.where(net > 0, total(positive, axes), np.inf), net > 0

    in_elements, has_enough = scaled(amount, ELEMENT)
    amount = grid.surface.dss(np.where(has_enough, in_elements, amount))
    in_columns, _ = scaled(amount, COLUMN)
    return in_columns * total(amount, EVERYWHERE) / np.maximum(total(in_columns, EVERYWHERE), 1e-300)


def without_negatives(grid: Grid, state: State) -> State:
    water = filled(grid, state.water)
    latent = vapor_energy(c.ZERO_ENTHALPY_TEMPERATURE) - dry_energy(c.ZERO_ENTHALPY_TEMPERATURE)
    return replace(
        state,
        water=water,
        energy=state.energy + latent * (water - state.water),
        tracers=for_each(lambda amount: filled(grid, amount), state.tracers),
    )
