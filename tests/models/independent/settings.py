"""The settings of a run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameters:
    """Named as in the program's `toml:` files, and with its defaults."""

    planet_radius: float = 6.371e6
    f_plane_coriolis_frequency: float = 0.0
    zd_rayleigh: float = 15000.0
    alpha_rayleigh_w: float = 1.0
    alpha_rayleigh_uh: float = 0.0
    zd_viscous: float = 15000.0
    kappa_2_sponge: float = 1e6


@dataclass(frozen=True)
class Settings:
    """Named as the program's keys. Times are in seconds."""

    config: str = "sphere"
    h_elem: int = 2
    x_elem: int = 4
    y_elem: int = 3
    x_max: float = 300000
    y_max: float = 300000
    nh_poly: int = 3
    z_elem: int = 8
    z_max: float = 30000
    z_stretch: bool = True
    dz_bottom: float = 500
    deep_atmosphere: bool = True
    topography: str = "NoWarp"
    topo_smoothing: bool = False
    mesh_warp_type: str = "SLEVE"
    sleve_eta: float = 0.7
    sleve_s: float = 10.0
    dt: float = 400
    t_end: float = 2000
    ode_algo: str = "ARS343"
    hyperdiff: str | None = "Hyperdiffusion"
    energy_q_tot_upwinding: str = "vanleer_limiter"
    rayleigh_sponge: bool = False
    viscous_sponge: bool = False
    initial_condition: str = "DryBaroclinicWave"
    perturb_initstate: bool = True
    disable_surface_flux_tendency: bool = True
    rad: str | None = None
    dt_rad: float = 800
    add_isothermal_boundary_layer: bool = True
    toml: Parameters = Parameters()
