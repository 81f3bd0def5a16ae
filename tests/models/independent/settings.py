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
    pressure_triple_point: float = 611.657
    precipitation_timescale: float = 1000.0
    supersaturation_precipitation_threshold: float = 0.02
    C_E: float = 0.0044
    D_0_diffusion: float = 5.0


@dataclass(frozen=True)
class Tracer:
    """An entry of `tracers:`, which leaves out what is None."""

    name: str
    background: float = 0.0
    peak: float | None = None
    shape: str | None = None
    x: float | None = None
    y: float | None = None
    z: float | None = None
    radius: float | None = None
    depth: float | None = None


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
    discrete_hydrostatic_balance: bool = False
    disable_surface_flux_tendency: bool = True
    rad: str | None = None
    dt_rad: float = 800
    add_isothermal_boundary_layer: bool = True
    microphysics_model: str = "dry"
    implicit_microphysics: bool = True
    sgs_distribution: str = "gaussian"
    quadrature_order: int = 3
    cloud_model: str = "quadrature"
    vert_diff: str | None = None
    implicit_diffusion: bool = False
    prognostic_surface: str = "PrescribedSST"
    max_newton_iters_ode: int = 1
    update_cache_every: str = "step"
    advection_test: bool = False
    tracers: tuple[Tracer, ...] = ()
    tracer_upwinding: str = "vanleer_limiter"
    apply_sem_quasimonotone_limiter: bool = False
    keep_non_negative: bool = True
    toml: Parameters = Parameters()

    @property
    def is_moist(self) -> bool:
        return self.microphysics_model == "0M"

    @property
    def has_friction(self) -> bool:
        """Whether momentum feels vertical diffusion and the surface stress."""
        return not (self.rad == "held_suarez" and self.vert_diff)
