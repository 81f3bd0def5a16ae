"""The horizontal meshes.

A scalar has the axes (element, node along xi1, node along xi2, level). A vector has its components in front.
"""

import numpy as np
from numpy.polynomial import Legendre
from numpy.typing import NDArray

from .settings import Settings

Array = NDArray[np.float64]
Rule = tuple[Array, Array, Array]

# For a direction in which nothing varies.
ONE_POINT_RULE = np.zeros(1), np.ones(1), np.zeros((1, 1))


def lobatto_rule(degree: int) -> Rule:
    """The nodes, the weights and the differentiation matrix."""
    legendre = Legendre.basis(degree)
    nodes = np.concatenate([[-1.0], legendre.deriv().roots().real, [1.0]])
    nodes = (nodes - nodes[::-1]) / 2
    values = legendre(nodes)
    derivative = np.outer(values, 1 / values) / (nodes[:, None] - nodes + np.eye(degree + 1))
    derivative -= np.diag(derivative.sum(axis=1))
    return nodes, 2 / (degree * (degree + 1) * values**2), derivative


def cubed_sphere(elements_per_edge: int, nodes: Array) -> tuple[Array, Array]:
    """Each node's unit position, and the two tangents of the element's map to the unit sphere."""
    ticks = np.tan(np.pi / 4 * np.linspace(-1, 1, elements_per_edge + 1))
    corners = []
    for axis in range(3):
        for side in (1, -1):
            outward, across, along = np.roll(np.eye(3), -axis, axis=0)
            panel = side * (outward + ticks[:, None, None] * across) + ticks[None, :, None] * along
            panel /= np.linalg.norm(panel, axis=-1, keepdims=True)
            corners += [panel[i : i + 2, j : j + 2] for i, j in np.ndindex((elements_per_edge,) * 2)]

    def blend(first: Array, second: Array) -> Array:
        return np.einsum("eabx,ai,bj->xeij", corners, first, second)[..., None]

    hats = np.array([1 - nodes, 1 + nodes]) / 2
    hat_slopes = np.outer([-0.5, 0.5], np.ones_like(nodes))
    point = blend(hats, hats)
    length = np.linalg.norm(point, axis=0)
    up = point / length
    chords = [blend(hat_slopes, hats), blend(hats, hat_slopes)]
    return up, np.array([(chord - up * (up * chord).sum(axis=0)) / length for chord in chords])


class Surface:
    """`basis` holds the east and north components of the tangents along xi1 and xi2."""

    is_sphere = False
    radius = np.inf
    latitude: Array | float = 0.0
    longitude: Array | float = 0.0
    node_spacing = 0.0

    def __init__(self, rules: list[Rule], basis: Array, position: Array) -> None:
        self.derivatives = [derivative for _, _, derivative in rules]
        self.weak_derivatives = [-matrix.T * weights / weights[:, None] for _, weights, matrix in rules]
        self.basis = basis
        (a, b), (c, d) = basis
        self.area = a * d - b * c
        self.dual_basis = np.array([[d, -c], [-b, a]]) / self.area

        self.points = position.reshape(len(position), -1).T
        self.weights = np.outer(rules[0][1], rules[1][1])[..., None]
        coinciding = self.separations() < 1e-9
        self.touching = coinciding.reshape((len(self.area), self.weights.size) * 2).any(axis=(1, 3))
        shares = coinciding * (self.weights * self.area).ravel()
        # At most four copies of a node share its place.
        self.copies = np.argsort(~coinciding, axis=1)[:, :4]
        self.shares = np.take_along_axis(shares / shares.sum(axis=1, keepdims=True), self.copies, axis=1)

    def separations(self) -> Array:
        """Between every two nodes, in units of the domain's size."""
        return np.linalg.norm(self.points[:, None] - self.points, axis=-1)

    def gradient(self, scalar: Array, weak: bool = False) -> Array:
        first, second = self.weak_derivatives if weak else self.derivatives
        return np.array([np.einsum("im,emjk->eijk", first, scalar), second @ scalar])

    def dss(self, scalar: Array) -> Array:
        return (self.shares[:, None] @ scalar.reshape(len(self.points), -1)[self.copies]).reshape(
            scalar.shape
        )


class Sphere(Surface):
    is_sphere = True

    def __init__(self, elements_per_edge: int, degree: int, radius: float) -> None:
        rule = lobatto_rule(degree)
        up, tangents = cubed_sphere(elements_per_edge, rule[0])
        x, y, z = up
        self.radius = radius
        self.node_spacing = radius * np.sqrt(4 * np.pi / 6) / (elements_per_edge * degree)
        self.latitude = np.arctan2(z, np.hypot(x, y))
        self.longitude = np.where(np.hypot(x, y) < 1e-12, 0.0, np.arctan2(y, x))
        east = np.array([-np.sin(self.longitude), np.cos(self.longitude), np.zeros_like(x)])
        north = np.cross(up, east, axis=0)
        super().__init__([rule, rule], radius * np.einsum("ix...,cx...->ic...", tangents, [east, north]), up)

    def angle_from(self, degrees_east: float, degrees_north: float) -> Array:
        offset, latitude = self.longitude - np.radians(degrees_east), np.radians(degrees_north)
        along_axis = np.sin(latitude) * np.sin(self.latitude)
        return np.arccos(
            np.clip(along_axis + np.cos(latitude) * np.cos(self.latitude) * np.cos(offset), -1, 1)
        )


class Rectangle(Surface):
    """A periodic box on the equator. Given only x it is a plane, and given neither direction a column."""

    def __init__(self, elements: list[int], lengths: list[float], degree: int) -> None:
        self.directions = len(elements)
        unused = 2 - self.directions
        rules = [lobatto_rule(degree)] * self.directions + [ONE_POINT_RULE] * unused
        self.lengths = np.array(lengths + [1.0] * unused)
        counts = elements + [1] * unused
        widths = self.lengths / counts
        if self.directions:
            self.node_spacing = widths[: self.directions].prod() ** (1 / self.directions) / degree

        across, along = (index.reshape(-1, 1, 1, 1) for index in np.indices(counts))
        x = widths[0] * (across + (1 + rules[0][0][:, None, None]) / 2)
        y = widths[1] * (along + (1 + rules[1][0][:, None]) / 2)
        self.x, self.y = position = np.array(np.broadcast_arrays(x, y))
        super().__init__(rules, np.multiply.outer(np.diag(widths / 2), np.ones_like(self.x)), position)

    def separations(self) -> Array:
        periods = (self.points[:, None] - self.points) / self.lengths
        return np.linalg.norm(periods - periods.round(), axis=-1)


def make_surface(settings: Settings) -> Surface:
    if settings.config == "sphere":
        return Sphere(settings.h_elem, settings.nh_poly, settings.toml.planet_radius)
    directions = ["column", "plane", "box"].index(settings.config)
    elements, lengths = [settings.x_elem, settings.y_elem], [settings.x_max, settings.y_max]
    return Rectangle(elements[:directions], lengths[:directions], settings.nh_poly)
