"""The tendencies of the dry dynamical core, and its Newton step."""

import numpy as np

from . import constants as c
from .grid import Grid
from .state import Air, State, with_closed_boundaries
from .surface import Array


def coriolis(grid: Grid, f_plane: float) -> tuple[Array, Array]:
    """Contravariant components: the horizontal pair on faces, and the vertical one on centres."""
    latitude = grid.surface.latitude
    vector = np.zeros((3, *grid.ground_height.shape))
    vector[1] = 2 * c.ROTATION_RATE * np.cos(latitude) * grid.deep
    vector[2] = 2 * c.ROTATION_RATE * np.sin(latitude) if grid.surface.is_sphere else f_plane
    return grid.faces.contravariant(vector)[:2], grid.centres.contravariant(vector)[2]


def vorticity_force(grid: Grid, air: Air, f_plane: float) -> State:
    planetary, planetary_up = coriolis(grid, f_plane)
    first, second, third = (grid.surface.gradient(u, weak=True) for u in (*air.horizontal, air.vertical))
    shear = grid.jump(air.horizontal)
    # These three are the absolute vorticity times the volume.
    spin1 = third[1] - shear[1] + grid.faces.volume * planetary[0]
    spin2 = shear[0] - third[0] + grid.faces.volume * planetary[1]
    spin3 = second[0] - first[1] + grid.centres.volume * planetary_up

    u1, u2 = air.contravariant
    mass_flux = air.face_mass * air.cells_per_second
    tilting = grid.to_centres(np.array([-spin2, spin1]) * mass_flux) / (air.density * grid.centres.volume)
    return State(
        horizontal=tilting + spin3 * np.array([u2, -u1]),
        vertical=spin2 * grid.to_faces(u1) - spin1 * grid.to_faces(u2),
    )


def explicit_tendency(grid: Grid, air: Air, f_plane: float) -> State:
    gradient = grid.surface.gradient
    theta, exner = air.theta_excess, air.exner
    pressure_term = c.CP / 2 * (theta * gradient(exner) + gradient(theta * exner) - exner * gradient(theta))
    mass_flux = air.density * air.contravariant
    return vorticity_force(grid, air, f_plane) + State(
        density=-grid.centres.divergence(mass_flux, weak=True),
        energy=-grid.centres.split_divergence(mass_flux, air.enthalpy),
        horizontal=-gradient(air.kinetic + air.geopotential_excess) - pressure_term,
        vertical=-grid.jump(air.kinetic),
    )


def vector_laplacian(grid: Grid, covariant: Array, divergence_factor: float) -> Array:
    curl = grid.centres.covariant_curl
    return divergence_factor * grid.centres.gradient_of_divergence(covariant) - curl(
        curl(covariant), weak=True
    )


def hyperdiffusion(grid: Grid, air: Air) -> State:
    viscosity = c.HYPERVISCOSITY_SPEED * grid.surface.node_spacing**3
    once = grid.centres.dss_vector(vector_laplacian(grid, air.covariant, 1.0))
    twice = vector_laplacian(grid, once, c.DIVERGENCE_DAMPING)
    heat = grid.centres.laplacian(
        grid.surface.dss(grid.centres.laplacian(air.static_energy_excess)), air.density
    )
    return State(
        energy=-viscosity / c.HYPERDIFFUSION_PRANDTL_NUMBER * heat,
        horizontal=-viscosity * twice[:2],
        vertical=-viscosity * grid.to_faces_by_mass(twice[2], air.density),
    )


def implicit_tendency(grid: Grid, air: Air, damping: Array) -> State:
    mass_flux = air.face_density * air.cells_per_second
    pressure_term = c.CP * grid.to_faces(air.theta_excess) * grid.jump(air.exner)
    return State(
        density=-grid.vertical_divergence(mass_flux),
        energy=-grid.vertical_divergence(mass_flux * grid.to_faces(air.enthalpy)),
        vertical=-grid.jump(air.geopotential_excess) - pressure_term - damping * air.vertical,
    )


def values_for_rising_air(scheme: str, cells: Array, courant: Array) -> Array:
    """The values carried through the interior faces, if the flow is towards higher indices."""
    upwind, downwind = cells[..., :-1], cells[..., 1:]
    if scheme == "none":
        return (upwind + downwind) / 2
    if scheme == "first_order":
        return upwind

    far, near, ahead = cells[..., :-2], cells[..., 1:-1], cells[..., 2:]
    values = upwind.copy()
    values[..., 1:] = (-far + 5 * near + 2 * ahead) / 6
    if scheme == "third_order":
        values[..., 0] = (2 * cells[..., 0] + 5 * cells[..., 1] - cells[..., 2]) / 6
        return values

    assert scheme == "vanleer_limiter"
    stencil = np.array([far, near, ahead])
    room = 2 * np.minimum(near - stencil.min(axis=0), stencil.max(axis=0) - near)
    slope = np.clip((ahead - far) / 2, -room, room)
    # The last face keeps its third-order value.
    values[..., 1:-1] = (near + (1 - courant[..., 1:]) * slope / 2)[..., :-1]
    return values


def upwind_correction(grid: Grid, air: Air, scheme: str, dt: float) -> State:
    speed = air.cells_per_second[..., 1:-1]
    courant = np.abs(speed) * dt
    rising = values_for_rising_air(scheme, air.enthalpy, courant)
    sinking = values_for_rising_air(scheme, air.enthalpy[..., ::-1], courant[..., ::-1])[..., ::-1]
    centred = grid.to_faces(air.enthalpy)
    carried = centred.copy()
    carried[..., 1:-1] = np.where(speed >= 0, rising, sinking)
    flux = air.face_density * air.cells_per_second * (carried - centred)
    return State(energy=-grid.vertical_divergence(flux))


def diagonal(values: Array) -> Array:
    return values[..., None] * np.eye(values.shape[-1])


def jacobian(grid: Grid, air: Air, damping: Array) -> Array:
    """One dense matrix per column, for the unknowns (density, energy, vertical velocity).

    The horizontal velocity has no implicit tendency, hence no increment for its blocks to act on.
    """
    mean_density = grid.to_faces(air.density)
    face_weights = diagonal(grid.interior * air.face_mass * grid.faces.inverse_metric[2, 2])
    transport = -diagonal(1 / grid.centres.volume) @ grid.centre_difference @ face_weights
    push = -diagonal(1 / mean_density) @ grid.face_difference

    pressure_per_energy = c.GAS_CONSTANT / c.CV
    energy_offset = c.CP * c.ZERO_ENTHALPY_TEMPERATURE - air.kinetic - air.geopotential
    buoyancy = c.CP * grid.to_faces(air.temperature / air.exner) * grid.jump(air.exner) / mean_density
    by_density = push @ diagonal(pressure_per_energy * energy_offset) + diagonal(buoyancy) @ grid.face_mean
    by_energy = push * pressure_per_energy
    by_kinetic = push @ diagonal(-pressure_per_energy * air.density)
    kinetic_by_velocity = (
        grid.centre_mean @ diagonal(air.raised_vertical) + diagonal(air.crossing) @ grid.centre_mean
    )
    by_velocity = by_kinetic @ kinetic_by_velocity - diagonal(damping)

    zero = np.zeros_like(diagonal(air.density))
    return np.block(
        [
            [zero, zero, transport],
            [zero, zero, transport @ diagonal(grid.to_faces(air.enthalpy))],
            [by_density, by_energy, by_velocity],
        ]
    )


def newton_step(grid: Grid, guess: State, damping: Array, stage_dt: float) -> State:
    start = with_closed_boundaries(grid, guess)
    air = Air(grid, start)
    residual = guess - start + implicit_tendency(grid, air, damping) * stage_dt
    right_side = np.concatenate([residual.density, residual.energy, residual.vertical], axis=-1)
    matrix = np.eye(right_side.shape[-1]) - stage_dt * jacobian(grid, air, damping)
    # The rows differ widely in their units, which would mislead the choice of pivots.
    row_size = np.abs(matrix).max(axis=-1, keepdims=True)
    increment = np.linalg.solve(matrix / row_size, right_side[..., None] / row_size)[..., 0]
    density, energy, vertical = np.split(increment, [grid.levels, 2 * grid.levels], axis=-1)
    return start + State(density=density, energy=energy, vertical=vertical)
