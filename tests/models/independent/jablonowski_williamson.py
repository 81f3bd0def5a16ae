"""The balanced jet of Jablonowski and Williamson (2006), in terms of eta, the pressure over 1000 hPa.

It takes the model's own gravity, radius and rotation, without which it would not be balanced.
"""

import numpy as np
from numpy.polynomial import Polynomial

from . import constants as c
from .surface import Array, Sphere

GROUND_PRESSURE = 1e5
GROUND_TEMPERATURE = 288.0
LAPSE_RATE = 0.005
LAPSE_EXPONENT = c.GAS_CONSTANT * LAPSE_RATE / c.GRAVITY
TROPOPAUSE = 0.2
STRATOSPHERIC_WARMING = 4.8e5 * Polynomial([TROPOPAUSE, -1]) ** 5
JET_SPEED = 35.0


def phase(eta: Array) -> Array:
    return (eta - 0.252) * np.pi / 2


def peak_wind(eta: Array) -> Array:
    return JET_SPEED * np.cos(phase(eta)) ** 1.5


def balance_terms(sphere: Sphere, eta: Array) -> tuple[Array, Array]:
    """The speeds that stand for the centrifugal and the Coriolis force."""
    sin, cos = np.sin(sphere.latitude), np.cos(sphere.latitude)
    centrifugal = peak_wind(eta) * (10 / 63 - 2 * sin**6 * (cos**2 + 1 / 3))
    return centrifugal, sphere.radius * c.ROTATION_RATE * (1.6 * cos**3 * (sin**2 + 2 / 3) - np.pi / 4)


def temperature(sphere: Sphere, eta: Array) -> Array:
    mean = GROUND_TEMPERATURE * eta**LAPSE_EXPONENT + STRATOSPHERIC_WARMING(eta) * (eta < TROPOPAUSE)
    centrifugal, coriolis = balance_terms(sphere, eta)
    shear = 0.75 * np.pi * JET_SPEED * np.sin(phase(eta)) * np.sqrt(np.cos(phase(eta)))
    return mean + eta * shear / c.GAS_CONSTANT * (2 * centrifugal + coriolis)


def height(sphere: Sphere, eta: Array) -> Array:
    aloft = np.minimum(eta, TROPOPAUSE)
    constant, *rest = STRATOSPHERIC_WARMING.coef
    primitive = Polynomial(rest).integ()
    warming_integral = constant * np.log(TROPOPAUSE / aloft) + primitive(TROPOPAUSE) - primitive(aloft)
    departure = c.GAS_CONSTANT * warming_integral + peak_wind(eta) * sum(balance_terms(sphere, eta))
    return GROUND_TEMPERATURE / LAPSE_RATE * (1 - eta**LAPSE_EXPONENT) + departure / c.GRAVITY


def eta_at(sphere: Sphere, z: Array) -> Array:
    """Newton's method in the logarithm of eta, with the slope that hydrostatic balance gives."""
    eta = np.exp(-z / 8000)
    for _ in range(12):
        eta = eta * np.exp(
            c.GRAVITY * (height(sphere, eta) - z) / (c.GAS_CONSTANT * temperature(sphere, eta))
        )
    return eta
