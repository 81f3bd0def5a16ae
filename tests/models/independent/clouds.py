"""Condensate and its excess over the threshold of precipitation, averaged over a cell."""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial.hermite import hermgauss

from . import constants as c
from .settings import Settings
from .surface import Array
from .thermodynamics import Mixture, Saturation


@dataclass(frozen=True)
class Spread:
    """Standard deviations within a cell."""

    humidity: Array
    temperature: Array


class Cloud:
    """Without a spread, the cell is uniform."""

    def __init__(self, mean: Mixture, density: Array, settings: Settings, spread: Spread | None) -> None:
        if spread is None:
            weights, humidity, temperature = np.ones(1), mean.total[..., None], mean.temperature[..., None]
        else:
            weights, humidity, temperature = samples(mean, spread, settings.quadrature_order)
        parameters = settings.toml
        saturated = Saturation(parameters.pressure_triple_point).humidity(temperature, density[..., None])
        condensate = np.maximum(humidity - saturated, 0)
        excess = np.maximum(condensate - parameters.supersaturation_precipitation_threshold * saturated, 0)
        # Clipping the samples at zero makes up water.
        real_share = np.minimum(mean.total / np.maximum(humidity @ weights, 1e-20), 1)
        self.condensate = real_share * (condensate @ weights)
        self.excess = real_share * (excess @ weights)
        self.cover = (condensate > 0) @ weights


def samples(mean: Mixture, spread: Spread, order: int) -> tuple[Array, Array, Array]:
    """The weights, humidities and temperatures of the quadrature, along a new last axis."""
    nodes, weights = hermgauss(order)
    first, second = np.sqrt(2) * np.repeat(nodes, order), np.sqrt(2) * np.tile(nodes, order)
    total, width = mean.total[..., None], spread.humidity[..., None]
    humidity = np.clip(total + width * first, 0, 0.1)
    deviations = (humidity - total) / np.where(width < 1e-20, np.inf, width)
    correlated = c.CORRELATION * deviations + np.sqrt(1 - c.CORRELATION**2) * second
    temperature = mean.temperature[..., None] + spread.temperature[..., None] * correlated
    return np.outer(weights, weights).ravel() / np.pi, humidity, np.maximum(temperature, 1.0)
