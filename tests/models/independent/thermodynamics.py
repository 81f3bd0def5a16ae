"""Moist air at a point. Dry air is the case of no water."""

from dataclasses import dataclass

import numpy as np

from . import constants as c
from .surface import Array


def liquid_fraction(temperature: Array) -> Array:
    return np.clip((temperature - c.NUCLEATION) / (c.FREEZING - c.NUCLEATION), 0, 1)


def latent_heat_and_slope(liquid_share: Array | float) -> tuple[Array, Array]:
    """Of condensing to a mixture of liquid and ice, at the temperature of zero enthalpy."""
    ice_share = 1 - liquid_share
    return (
        liquid_share * c.VAPORISATION_HEAT + ice_share * c.SUBLIMATION_HEAT,
        c.CP_VAPOR - liquid_share * c.C_LIQUID - ice_share * c.C_ICE,
    )


def vapor_energy(temperature: Array | float) -> Array:
    at_zero = c.VAPORISATION_HEAT - c.VAPOR_GAS_CONSTANT * c.ZERO_ENTHALPY_TEMPERATURE
    return c.CV_VAPOR * (temperature - c.ZERO_ENTHALPY_TEMPERATURE) + at_zero


def condensate_energy(temperature: Array, liquid_share: Array | float) -> Array:
    warmth = temperature - c.ZERO_ENTHALPY_TEMPERATURE
    ice = c.C_ICE * warmth - (c.SUBLIMATION_HEAT - c.VAPORISATION_HEAT)
    return liquid_share * c.C_LIQUID * warmth + (1 - liquid_share) * ice


def dry_energy(temperature: Array | float) -> Array:
    return c.CV * (temperature - c.ZERO_ENTHALPY_TEMPERATURE) - c.GAS_CONSTANT * c.ZERO_ENTHALPY_TEMPERATURE


class Mixture:
    """Air of a known temperature and make-up. The amounts are specific humidities."""

    def __init__(self, temperature: Array, total: Array | float, condensate: Array | float = 0.0) -> None:
        self.temperature, self.total, self.condensate = temperature, total, condensate
        self.liquid_share = liquid_fraction(temperature)
        self.vapor = total - condensate
        self.liquid = self.liquid_share * condensate
        self.ice = (1 - self.liquid_share) * condensate
        self.gas_constant = c.GAS_CONSTANT * (1 - total) + c.VAPOR_GAS_CONSTANT * self.vapor
        self.cv = c.CV * (1 - total) + c.CV_VAPOR * self.vapor + c.C_LIQUID * self.liquid + c.C_ICE * self.ice

    def energy_of_water(self) -> Array:
        condensed = self.condensate * condensate_energy(self.temperature, self.liquid_share)
        return self.vapor * vapor_energy(self.temperature) + condensed

    def internal_energy(self) -> Array:
        return (1 - self.total) * dry_energy(self.temperature) + self.energy_of_water()

    def enthalpy_per_water(self) -> Array:
        condensed = self.condensate / np.maximum(self.total, c.EPSILON)
        of_vapor = vapor_energy(self.temperature) + c.VAPOR_GAS_CONSTANT * self.temperature
        return (1 - condensed) * of_vapor + condensed * condensate_energy(self.temperature, self.liquid_share)


@dataclass(frozen=True)
class Saturation:
    triple_point_pressure: float

    def humidity(self, temperature: Array, density: Array, over_liquid: bool = False) -> Array:
        heat, slope = latent_heat_and_slope(1.0 if over_liquid else liquid_fraction(temperature))
        exponent = slope * np.log(temperature / c.TRIPLE_POINT)
        exponent += (heat - slope * c.ZERO_ENTHALPY_TEMPERATURE) * (1 / c.TRIPLE_POINT - 1 / temperature)
        pressure = self.triple_point_pressure * np.exp(exponent / c.VAPOR_GAS_CONSTANT)
        return pressure / (density * c.VAPOR_GAS_CONSTANT * temperature)

    def equilibrium(self, temperature: Array, density: Array, total: Array) -> Mixture:
        return Mixture(temperature, total, np.maximum(total - self.humidity(temperature, density), 0))

    def adjusted(self, internal_energy: Array, density: Array, total: Array) -> Mixture:
        """Two Newton steps, which do not move air that is unsaturated."""
        at_zero = Mixture(0.0, total)
        mixture = self.equilibrium((internal_energy - at_zero.internal_energy()) / at_zero.cv, density, total)
        for _ in range(2 if mixture.condensate.any() else 0):
            step = (internal_energy - mixture.internal_energy()) / equilibrium_heat_capacity(mixture)
            mixture = self.equilibrium(mixture.temperature + step, density, total)
        return mixture


def equilibrium_heat_capacity(mixture: Mixture) -> Array:
    temperature, share = mixture.temperature, mixture.liquid_share
    heat, slope = latent_heat_and_slope(share)
    latent = heat + slope * (temperature - c.ZERO_ENTHALPY_TEMPERATURE)
    evaporating = mixture.vapor * (latent / (c.VAPOR_GAS_CONSTANT * temperature**2) - 1 / temperature)
    melting = mixture.condensate * ((share > 0) & (share < 1)) / (c.FREEZING - c.NUCLEATION)
    phase_changes = evaporating * (vapor_energy(temperature) - condensate_energy(temperature, share))
    phase_changes += melting * (condensate_energy(temperature, 1.0) - condensate_energy(temperature, 0.0))
    return mixture.cv + (mixture.condensate > 0) * phase_changes
