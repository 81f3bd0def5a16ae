"""The levels above a surface, their metric and their operators."""

import numpy as np

from .surface import Array, Surface


def stretched_faces(levels: int, top: float, first_thickness: float) -> Array:
    def faces(rate: float) -> Array:
        return top * (1 - np.tanh(rate * np.linspace(1, 0, levels + 1)) / np.tanh(rate))

    low, high = 1e-3, 20.0
    for _ in range(70):
        middle = (low + high) / 2
        low, high = (middle, high) if faces(middle)[1] > first_thickness else (low, middle)
    return faces(low)


def transform(matrix: Array, vector: Array) -> Array:
    return (matrix * vector).sum(axis=1)


def with_zero_third(pair: Array) -> Array:
    return np.array([*pair, np.zeros_like(pair[0])])


def diagonal(values: Array) -> Array:
    return values[..., None] * np.eye(values.shape[-1])


class Levels:
    """The metric on either the centres or the faces. A wind has the components (east, north, up)."""

    def __init__(self, surface: Surface, z: Array, dz: Array, deep: bool) -> None:
        self.surface, self.z, self.dz = surface, z, dz
        self.widening = 1 + z / surface.radius if deep else np.ones_like(z)
        self.volume = self.widening**2 * surface.area * dz
        self.basis = np.zeros((3, 3, *z.shape))
        self.basis[:2, :2] = surface.basis * self.widening
        self.basis[:, 2] = [*surface.gradient(z), dz]
        inverse = np.linalg.inv(np.moveaxis(self.basis, (0, 1), (-2, -1)))
        self.dual_basis = np.moveaxis(inverse, (-1, -2), (0, 1))
        self.inverse_metric = np.einsum("ic...,jc...->ij...", self.dual_basis, self.dual_basis)

    def covariant(self, wind: Array) -> Array:
        return transform(self.basis, wind)

    def contravariant(self, wind: Array) -> Array:
        return transform(self.dual_basis, wind)

    def wind(self, covariant: Array) -> Array:
        return transform(self.dual_basis.swapaxes(0, 1), covariant)

    def raised(self, covariant: Array) -> Array:
        return transform(self.inverse_metric, covariant)

    def lowered(self, contravariant: Array) -> Array:
        return self.covariant(transform(self.basis.swapaxes(0, 1), contravariant))

    def divergence(self, contravariant: Array, weak: bool = False) -> Array:
        """Along the level: a third component is ignored."""
        return (
            sum(self.surface.gradient(self.volume * contravariant[i], weak)[i] for i in range(2))
            / self.volume
        )

    def split_divergence(self, flux: Array, scalar: Array) -> Array:
        advection = (flux * self.surface.gradient(scalar)).sum(axis=0)
        product_rule = scalar * self.divergence(flux, weak=True) + advection
        return (self.divergence(flux * scalar, weak=True) + product_rule) / 2

    def laplacian(self, scalar: Array, weight: Array | float = 1.0) -> Array:
        return self.divergence(
            weight * self.raised(with_zero_third(self.surface.gradient(scalar))), weak=True
        )

    def gradient_of_divergence(self, covariant: Array) -> Array:
        return with_zero_third(self.surface.gradient(self.divergence(self.raised(covariant)), weak=True))

    def covariant_curl(self, covariant: Array, weak: bool = False) -> Array:
        """The curl without its vertical derivatives."""
        first, second, third = (self.surface.gradient(component, weak) for component in covariant)
        return self.lowered(np.array([third[1], -third[0], second[0] - first[1]]) / self.volume)

    def dss_vector(self, covariant: Array) -> Array:
        return self.covariant(np.array([self.surface.dss(component) for component in self.wind(covariant)]))


class Grid:
    def __init__(
        self, surface: Surface, unwarped_centres: Array, z_centres: Array, z_faces: Array, deep: bool
    ) -> None:
        self.surface, self.unwarped_centres = surface, unwarped_centres
        self.deep = deep and surface.is_sphere
        self.ground_height = z_faces[..., :1]
        dz = np.diff(z_faces)
        face_dz = np.concatenate([dz[..., :1], np.diff(z_centres), dz[..., -1:]], axis=-1)
        self.centres = Levels(surface, z_centres, dz, self.deep)
        self.faces = Levels(surface, z_faces, face_dz, self.deep)
        self.levels = levels = dz.shape[-1]

        # The vertical operators are matrices, so that the Jacobian can be composed from them.
        lower, upper = np.eye(levels, levels + 1), np.eye(levels, levels + 1, 1)
        self.interior = np.concatenate([[0.0], np.ones(levels - 1), [0.0]])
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

    def vertical_derivative(self, on_centres: Array) -> Array:
        return self.to_centres(self.jump(on_centres) / self.faces.dz)

    def height_integral(self, on_centres: Array) -> Array:
        return (on_centres * self.centres.dz).sum(axis=-1, keepdims=True)

    def column_total(self, per_volume: Array) -> Array:
        """Per unit area of the ground."""
        ground_area = (self.faces.volume / self.faces.dz)[..., :1]
        return (per_volume * self.centres.volume).sum(axis=-1, keepdims=True) / ground_area

    def to_faces_by_mass(self, on_centres: Array, density: Array) -> Array:
        mass = density * self.centres.volume
        return self.to_faces(mass * on_centres) / self.to_faces(mass)
