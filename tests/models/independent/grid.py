"""The mesh, its metric and its operators.

A scalar has the axes (element, node along xi1, node along xi2, level). A vector has its components in front.
"""

import numpy as np
from numpy.polynomial import Legendre
from numpy.typing import NDArray

from .constants import RADIUS

Array = NDArray[np.float64]


def lobatto_rule(degree: int) -> tuple[Array, Array, Array]:
    """The nodes, the weights and the differentiation matrix."""
    legendre = Legendre.basis(degree)
    nodes = np.concatenate([[-1.0], legendre.deriv().roots(), [1.0]])
    nodes = (nodes - nodes[::-1]) / 2
    values = legendre(nodes)
    derivative = np.outer(values, 1 / values) / (nodes[:, None] - nodes + np.eye(degree + 1))
    derivative -= np.diag(derivative.sum(axis=1))
    return nodes, 2 / (degree * (degree + 1) * values**2), derivative


def stretched_faces(levels: int, top: float, first_thickness: float) -> Array:
    def faces(rate: float) -> Array:
        return top * (1 - np.tanh(rate * np.linspace(1, 0, levels + 1)) / np.tanh(rate))

    low, high = 1e-3, 20.0
    for _ in range(70):
        middle = (low + high) / 2
        low, high = (middle, high) if faces(middle)[1] > first_thickness else (low, middle)
    return faces(low)


def cubed_sphere(elements_per_edge: int, nodes: Array) -> tuple[Array, Array]:
    """Each node's unit position, and the two tangents of the element's map at the ground."""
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
    return up, np.array([RADIUS * (chord - up * (up * chord).sum(axis=0)) / length for chord in chords])


def transform(matrix: Array, vector: Array) -> Array:
    return (matrix * vector).sum(axis=1)


class Surface:
    """The horizontal mesh. Made without arguments, it is one equatorial column, whose derivatives vanish."""

    def __init__(self, elements_per_edge: int = 0, degree: int = 0) -> None:
        self.is_sphere = elements_per_edge > 0
        if self.is_sphere:
            nodes, weights, self.derivative = lobatto_rule(degree)
            self.up, tangents = cubed_sphere(elements_per_edge, nodes)
            self.node_spacing = RADIUS * np.sqrt(4 * np.pi / 6) / (elements_per_edge * degree)
        else:
            weights, self.derivative = np.ones(1), np.zeros((1, 1))
            axes = np.eye(3).reshape(3, 3, 1, 1, 1, 1)
            self.up, tangents = axes[0], axes[1:]
            self.node_spacing = 0.0
        self.weak_derivative = -self.derivative.T * weights / weights[:, None]

        x, y, z = self.up
        self.latitude = np.arctan2(z, np.hypot(x, y))
        self.longitude = np.where(np.hypot(x, y) < 1e-12, 0.0, np.arctan2(y, x))
        east = np.array([-np.sin(self.longitude), np.cos(self.longitude), np.zeros_like(x)])
        north = np.cross(self.up, east, axis=0)
        self.basis = np.einsum("ix...,cx...->ic...", tangents, [east, north])
        (a, b), (c, d) = self.basis
        self.area = a * d - b * c
        self.dual_basis = np.array([[d, -c], [-b, a]]) / self.area

        self.points = self.up.reshape(3, -1).T
        same_point = np.linalg.norm(self.points[:, None] - self.points, axis=-1) < 1e-9
        shares = same_point * (np.outer(weights, weights)[..., None] * self.area).ravel()
        self.averaging = shares / shares.sum(axis=1, keepdims=True)

    def gradient(self, scalar: Array, weak: bool = False) -> Array:
        matrix = self.weak_derivative if weak else self.derivative
        return np.array([np.einsum("im,emjk->eijk", matrix, scalar), matrix @ scalar])

    def dss(self, scalar: Array) -> Array:
        return (self.averaging @ scalar.reshape(len(self.points), -1)).reshape(scalar.shape)


class Levels:
    """The metric on either the centres or the faces. A wind is a pair (east, north)."""

    def __init__(self, surface: Surface, z: Array, dz: Array, deep: bool) -> None:
        self.z, self.dz = z, dz
        self.widening = 1 + z / RADIUS if deep else np.ones_like(z)
        self.volume = self.widening**2 * surface.area * dz
        self.basis = surface.basis * self.widening
        self.dual_basis = surface.dual_basis / self.widening

    def covariant(self, wind: Array) -> Array:
        return transform(self.basis, wind)

    def contravariant(self, wind: Array) -> Array:
        return transform(self.dual_basis, wind)

    def wind(self, covariant: Array) -> Array:
        return transform(self.dual_basis.swapaxes(0, 1), covariant)

    def raised(self, covariant: Array) -> Array:
        return self.contravariant(self.wind(covariant))

    def lowered(self, contravariant: Array) -> Array:
        return self.covariant(transform(self.basis.swapaxes(0, 1), contravariant))


class Grid:
    def __init__(self, surface: Surface, z_faces: Array, deep: bool) -> None:
        self.surface = surface
        self.deep = deep and surface.is_sphere
        z, dz = (z_faces[1:] + z_faces[:-1]) / 2, np.diff(z_faces)
        self.centres = Levels(surface, z, dz, self.deep)
        self.faces = Levels(surface, z_faces, np.concatenate([dz[:1], np.diff(z), dz[-1:]]), self.deep)

        # The vertical operators are matrices, so that the Jacobian can be composed from them.
        lower, upper = np.eye(len(z), len(z) + 1), np.eye(len(z), len(z) + 1, 1)
        self.interior = np.concatenate([[0.0], np.ones(len(z) - 1), [0.0]])
        self.centre_mean = (lower + upper) / 2
        self.face_mean = (lower + upper).T / (1 + self.interior[:, None])
        self.centre_difference = upper - lower
        self.face_difference = (lower - upper).T * self.interior[:, None]

    def to_centres(self, on_faces: Array) -> Array:
        return on_faces @ self.centre_mean.T

    def to_faces(self, on_centres: Array) -> Array:
        return on_centres @ self.face_mean.T

    def jump(self, on_centres: Array) -> Array:
        return on_centres @ self.face_difference.T

    def vertical_divergence(self, contravariant_flux: Array) -> Array:
        return (self.faces.volume * contravariant_flux) @ self.centre_difference.T / self.centres.volume

    def divergence(self, contravariant: Array, weak: bool = False) -> Array:
        volume = self.centres.volume
        return sum(self.surface.gradient(volume * contravariant[i], weak)[i] for i in range(2)) / volume

    def split_divergence(self, flux: Array, scalar: Array) -> Array:
        advection = (flux * self.surface.gradient(scalar)).sum(axis=0)
        product_rule = scalar * self.divergence(flux, weak=True) + advection
        return (self.divergence(flux * scalar, weak=True) + product_rule) / 2

    def laplacian(self, scalar: Array, weight: Array | float = 1.0) -> Array:
        return self.divergence(weight * self.centres.raised(self.surface.gradient(scalar)), weak=True)

    def covariant_curl(self, covariant: Array, weak: bool = False) -> Array:
        """The curl of a three-component vector on centres, without its vertical derivatives."""
        first, second, third = (self.surface.gradient(component, weak) for component in covariant)
        curl = np.array([third[1], -third[0], second[0] - first[1]]) / self.centres.volume
        return np.array([*self.centres.lowered(curl[:2]), curl[2] * self.centres.dz**2])

    def dss_vector(self, covariant: Array) -> Array:
        wind = self.centres.wind(covariant)
        return self.centres.covariant(np.array([self.surface.dss(component) for component in wind]))
