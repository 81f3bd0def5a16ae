"""The tendencies of the dynamical core, and its Newton step."""

import numpy as np

from . import constants as c
from .grid import Grid, diagonal
from .settings import Settings
from .state import Air, State, for_each
from .stratification import Profile, Stratification
from .surface import Array
from .thermodynamics import dry_energy, vapor_energy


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
        energy=-grid.centres.split_divergence(mass_flux, air.enthalpy),
        horizontal=-gradient(air.kinetic + air.geopotential_excess) - pressure_term,
        vertical=-grid.jump(air.kinetic),
    )


def horizontal_transport(grid: Grid, air: Air) -> State:
    """Of all that the limiter acts on."""
    mass_flux = air.density * air.contravariant

    def inflow(specific: Array) -> Array:
        return -grid.centres.split_divergence(mass_flux, specific)

    return State(
        density=-grid.centres.divergence(mass_flux, weak=True),
        water=inflow(air.humidity),
        tracers=for_each(inflow, air.mixing_ratios),
    )


def vector_laplacian(grid: Grid, covariant: Array, divergence_factor: float) -> Array:
    curl = grid.centres.covariant_curl
    return divergence_factor * grid.centres.gradient_of_divergence(covariant) - curl(
        curl(covariant), weak=True
    )


def hyperdiffusion(grid: Grid, air: Air, held: Stratification) -> tuple[State, State]:
    """The part that the limiter acts on, and the rest."""
    viscosity = c.HYPERVISCOSITY_SPEED * grid.surface.node_spacing**3
    once = grid.centres.dss_vector(vector_laplacian(grid, air.covariant, 1.0))
    twice = vector_laplacian(grid, once, c.DIVERGENCE_DAMPING)

    def diffused(scalar: Array, profile: Profile, weight: Array | float = 1.0) -> Array:
        curvature = grid.surface.dss(grid.centres.laplacian(scalar)) - profile.laplacian
        return (
            -viscosity
            / c.HYPERDIFFUSION_PRANDTL_NUMBER
            * grid.centres.laplacian(curvature, air.density * weight)
        )

    water = diffused(air.humidity, held.humidity)
    energy = diffused(air.static_energy_excess, held.static_energy_excess)
    energy += diffused(air.humidity, held.humidity, air.water_enthalpy)
    tracers = np.reshape(list(map(diffused, air.mixing_ratios, held.tracers)), air.mixing_ratios.shape)
    return State(density=water, water=water, tracers=tracers), State(
        energy=energy,
        horizontal=-viscosity * twice[:2],
        vertical=-viscosity * grid.to_faces_by_mass(twice[2], air.density),
    )


def implicit_tendency(grid: Grid, air: Air, damping: Array) -> State:
    pressure_term = c.CP * grid.to_faces(air.theta_excess) * grid.jump(air.exner)
    return State(
        density=-grid.vertical_divergence(air.mass_flux),
        energy=-grid.vertical_divergence(air.mass_flux * grid.to_faces(air.enthalpy)),
        water=-grid.vertical_divergence(air.mass_flux * grid.to_faces(air.humidity)),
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
    values[..., 1:] = near + (1 - courant[..., 1:]) * slope / 2
    return values


def carried_values(grid: Grid, cells: Array, cells_per_second: Array, scheme: str, dt: float) -> Array:
    speed = cells_per_second[..., 1:-1]
    courant = np.abs(speed) * dt
    rising = values_for_rising_air(scheme, cells, courant)
    sinking = values_for_rising_air(scheme, cells[..., ::-1], courant[..., ::-1])[..., ::-1]
    carried = grid.to_faces(cells)
    carried[..., 1:-1] = np.where(speed >= 0, rising, sinking)
    return carried


def upwind_correction(grid: Grid, air: Air, settings: Settings) -> State:
    def correction(cells: Array) -> Array:
        carried = carried_values(
            grid, cells, air.cells_per_second, settings.energy_q_tot_upwinding, settings.dt
        )
        return -grid.vertical_divergence(air.mass_flux * (carried - grid.to_faces(cells)))

    return State(energy=correction(air.enthalpy), water=correction(air.humidity))


def force_jacobian(grid: Grid, air: Air, damping: Array) -> tuple[list[Array], Array]:
    """How the vertical force depends on (density, energy, water), and on the vertical velocity.

    The horizontal velocity has no increment, so its blocks have nothing to act on.
    """
    mean_density = grid.to_faces(air.density)

    def push(pressure_change: Array) -> Array:
        return -grid.face_difference * pressure_change[..., None, :] / mean_density[..., None]

    temperature = air.temperature
    per_energy = air.mixture.gas_constant / air.mixture.cv
    dry_total = dry_energy(temperature) + air.kinetic + air.geopotential
    per_density = c.GAS_CONSTANT * temperature - per_energy * dry_total
    per_water = (c.VAPOR_GAS_CONSTANT - c.GAS_CONSTANT) * temperature
    per_water -= per_energy * (vapor_energy(temperature) - dry_energy(temperature))
    theta_per_density = air.virtual_temperature / (air.exner * air.density)
    buoyancy = c.CP * grid.jump(air.exner)[..., None] * grid.face_mean * theta_per_density[..., None, :]
    by_density = push(per_density) + buoyancy
    kinetic_by_velocity = grid.centre_mean * (air.raised_vertical[..., None, :] + air.crossing[..., None])
    by_velocity = push(-per_energy * air.density) @ kinetic_by_velocity - diagonal(damping)
    return [by_density, push(per_energy), push(per_water)], by_velocity


def newton_increment(grid: Grid, air: Air, residual: State, damping: Array, span: float) -> State:
    """Eliminates the scalars, and solves one dense system per column for the vertical velocity."""
    by_scalars, by_velocity = force_jacobian(grid, air, damping)
    residuals = [scalar[..., None] for scalar in (residual.density, residual.energy, residual.water)]
    inflow = -span * grid.centre_difference / grid.centres.volume[..., None]
    face_weights = grid.faces.volume * mass_flux_of(grid, air, 1.0)
    transports = [
        inflow * (face_weights * carried)[..., None, :]
        for carried in (1.0, grid.to_faces(air.enthalpy), grid.to_faces(air.humidity))
    ]
    matrix = np.eye(grid.levels + 1) - span * (by_velocity + sum(map(np.matmul, by_scalars, transports)))
    right_side = residual.vertical[..., None] + span * sum(map(np.matmul, by_scalars, residuals))
    vertical = np.linalg.solve(matrix, right_side)
    density, energy, water = (
        (scalar + transport @ vertical)[..., 0]
        for scalar, transport in zip(residuals, transports, strict=True)
    )
    return State(density=density, energy=energy, water=water, vertical=vertical[..., 0])


def mass_flux_of(grid: Grid, air: Air, vertical_increment: Array | float) -> Array:
    return (
        grid.interior
        * air.face_mass
        / grid.faces.volume
        * grid.faces.inverse_metric[2, 2]
        * vertical_increment
    )
