"""The shapes of the ground, and the grid that follows them."""

import numpy as np

from . import jablonowski_williamson
from .grid import Grid, Levels, stretched_faces
from .settings import Settings
from .surface import Array, Rectangle, Sphere, Surface, make_surface

HILL_HEIGHT = 25.0
CREST = 50e3


def rippled_mountain(sphere: Sphere) -> Array:
    angle = sphere.angle_from(270, 0)
    return 1000 * (1 + np.cos(4 * angle / 3)) * np.cos(16 * angle) ** 2 * (angle < 3 * np.pi / 4)


def two_ridges(sphere: Sphere) -> Array:
    """Each falls to a tenth at 20 degrees along it, and at 3.5 degrees across."""
    along = (np.degrees(sphere.latitude) - 45) / 20
    return sum(
        2000 * 0.1 ** (along**6 + ((np.degrees(sphere.longitude) - at) / 3.5) ** 2) for at in (72, 140)
    )


def schar_mountain(plane: Rectangle) -> Array:
    offset = plane.x - CREST
    return HILL_HEIGHT * np.exp(-((offset / 5000) ** 2)) * np.cos(np.pi * offset / 4000) ** 2


def undulation(distance: Array) -> Array:
    return np.cos(2 * np.pi * distance / 25e3)


SHAPES = {
    "NoWarp": lambda surface: np.zeros_like(surface.area),
    "DCMIP200": rippled_mountain,
    "Hughes2023": two_ridges,
    "JablonowskiWilliamson": lambda sphere: jablonowski_williamson.height(sphere, np.ones(1)),
    "Agnesi": lambda plane: HILL_HEIGHT / (1 + ((plane.x - CREST) / 5000) ** 2),
    "Schar": schar_mountain,
    "Cosine2D": lambda plane: HILL_HEIGHT * undulation(plane.x),
    "Cosine3D": lambda box: HILL_HEIGHT * undulation(box.x) * undulation(box.y),
}


def smoothed(surface: Surface, height: Array) -> Array:
    flat = Levels(surface, np.zeros_like(height), np.ones_like(height), deep=False)
    for _ in range(100):
        height = height + 1e7 * surface.dss(flat.laplacian(height))
    return height


def share_of_terrain(settings: Settings, unwarped: Array) -> Array:
    eta = unwarped / settings.z_max
    if settings.mesh_warp_type == "Linear":
        return 1 - eta
    return np.sinh(np.maximum(1 - eta / settings.sleve_eta, 0) / settings.sleve_s) / np.sinh(
        1 / settings.sleve_s
    )


def make_grid(settings: Settings) -> Grid:
    surface = make_surface(settings)
    ground = surface.dss(SHAPES[settings.topography](surface))
    if settings.topo_smoothing:
        ground = smoothed(surface, ground)
    if settings.z_stretch:
        faces = stretched_faces(settings.z_elem, settings.z_max, settings.dz_bottom)
    else:
        faces = np.linspace(0, settings.z_max, settings.z_elem + 1)
    centres = (faces[1:] + faces[:-1]) / 2
    z_centres, z_faces = (z + ground * share_of_terrain(settings, z) for z in (centres, faces))
    return Grid(surface, centres, z_centres, z_faces, settings.deep_atmosphere)
