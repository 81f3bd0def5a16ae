"""The coefficients of the time steppers."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Tableau:
    """The rows of the stages after the first, followed by the weights."""

    explicit: list[list[float]]
    implicit: list[list[float]]
    shu_osher_weights: tuple[float, ...] = ()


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
    beta = 1 / 2 + np.sqrt(3) / 6
    gamma = (2 * beta**2 - 1.5 * beta + 1 / 3) / (2 - 4 * beta)
    weights = [1 / 6, 1 / 6, 2 / 3]
    second = [4 * gamma + 2 * beta, 1 - 4 * gamma - 2 * beta]
    return Tableau(
        [[1], [1 / 4, 1 / 4], weights],
        [second, [1 / 2 - beta - gamma, gamma, beta], weights],
        (1, 1 / 4, 2 / 3),
    )


TABLEAUS = {"ARS343": ars343(), "ARS222": ars222(), "SSP333": ssp333()}
