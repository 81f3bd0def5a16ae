"""The runs that are compared. Each takes five steps."""

from dataclasses import replace

from .settings import Parameters, Settings, Tracer

GRAY_SPHERE = Settings(rad="gray", disable_surface_flux_tendency=False)
BASIC_CASES = {
    "deep_wave": Settings(h_elem=3, z_elem=10),
    "shallow_wave": Settings(h_elem=3, deep_atmosphere=False),
    "ars222": Settings(ode_algo="ARS222"),
    "ssp333": Settings(ode_algo="SSP333"),
    "no_upwinding": Settings(energy_q_tot_upwinding="none"),
    "first_order_upwinding": Settings(energy_q_tot_upwinding="first_order"),
    "third_order_upwinding": Settings(energy_q_tot_upwinding="third_order"),
    "no_hyperdiffusion": Settings(hyperdiff=None),
    "degree_2": Settings(h_elem=3, nh_poly=2, z_elem=6),
    "degree_4": Settings(nh_poly=4, z_elem=7),
    "gray_sphere": GRAY_SPHERE,
    "gray_sphere_without_isothermal_layer": replace(GRAY_SPHERE, add_isothermal_boundary_layer=False),
    "gray_shallow_sphere": replace(GRAY_SPHERE, deep_atmosphere=False),
    "decaying_profile": Settings(initial_condition="DecayingProfile"),
    "gray_column": Settings(
        config="column",
        initial_condition="IsothermalProfile",
        rad="gray",
        dt=10800,
        dt_rad=10800,
        t_end=54000,
    ),
    "gray_column_with_surface_fluxes": replace(
        GRAY_SPHERE, config="column", initial_condition="DecayingProfile"
    ),
}

# On a planet of the Earth's size, so coarse a grid has slopes whose squares are lost in the tolerance.
# The deep baroclinic wave has no real wind on a planet much smaller than this.
SMALL_PLANET = Settings(
    topography="DCMIP200", dt=80, dt_rad=160, t_end=400, toml=Parameters(planet_radius=1.2e6)
)
STEEP_MOUNTAIN = replace(
    SMALL_PLANET,
    dt=5,
    t_end=25,
    deep_atmosphere=False,
    mesh_warp_type="Linear",
    toml=Parameters(planet_radius=1e5),
)
JET = Settings(
    initial_condition="JablonowskiWilliamson", topography="JablonowskiWilliamson", deep_atmosphere=False
)
SPONGES = Parameters(zd_rayleigh=4000, alpha_rayleigh_w=0.3, alpha_rayleigh_uh=0.01, zd_viscous=2500)
TERRAIN_AND_FORCING_CASES = {
    "mountain_deep": SMALL_PLANET,
    "mountain_shallow_linear": replace(STEEP_MOUNTAIN, ode_algo="ARS222"),
    "mountain_sponges": replace(
        SMALL_PLANET,
        rayleigh_sponge=True,
        viscous_sponge=True,
        mesh_warp_type="Linear",
        toml=replace(SPONGES, planet_radius=1.2e6, alpha_rayleigh_uh=1e-3, kappa_2_sponge=1e7),
    ),
    # Only this scheme takes an implicit tendency of the old state, whose flow must still follow the ground.
    "mountain_ssp333": replace(SMALL_PLANET, ode_algo="SSP333"),
    # The sponge damps the flow that follows the sloping top cell, which has to be restored after the solve.
    "mountain_sponge_at_lid": replace(STEEP_MOUNTAIN, rayleigh_sponge=True),
    "mountain_gray": replace(SMALL_PLANET, rad="gray", disable_surface_flux_tendency=False),
    "mountain_smoothed": Settings(
        topography="DCMIP200", topo_smoothing=True, sleve_eta=0.5, sleve_s=0.8, perturb_initstate=False
    ),
    "ridges_held_suarez": Settings(
        h_elem=3,
        topography="Hughes2023",
        rad="held_suarez",
        perturb_initstate=False,
        disable_surface_flux_tendency=False,
    ),
    "mountain_held_suarez": Settings(
        topography="DCMIP200",
        initial_condition="DecayingProfile",
        rad="held_suarez",
        perturb_initstate=False,
        rayleigh_sponge=True,
    ),
    "jablonowski_williamson": replace(JET, h_elem=3),
    "jablonowski_williamson_steady": replace(JET, perturb_initstate=False),
}

FLOW_OVER_HILLS = Settings(
    config="plane",
    initial_condition="ConstantBuoyancyFrequencyProfile",
    x_elem=24,
    x_max=60e3,
    z_max=8000,
    dz_bottom=100,
    dt=1,
    dt_rad=2,
    t_end=5,
)
DENSITY_CURRENT = replace(
    FLOW_OVER_HILLS,
    initial_condition="DryDensityCurrentProfile",
    x_elem=12,
    x_max=36e3,
    z_max=6400,
    z_stretch=False,
)
BUBBLE = replace(
    DENSITY_CURRENT,
    initial_condition="RisingThermalBubbleProfile",
    x_elem=4,
    x_max=1000,
    z_max=1000,
    dt=0.125,
    t_end=0.625,
)
CARTESIAN_CASES = {
    "plane_schar": replace(
        FLOW_OVER_HILLS, topography="Schar", mesh_warp_type="Linear", rayleigh_sponge=True, toml=SPONGES
    ),
    # Rotation gives the plane a v to advect.
    "plane_agnesi_rotating": replace(
        FLOW_OVER_HILLS, topography="Agnesi", toml=Parameters(f_plane_coriolis_frequency=0.02)
    ),
    # The lid is above the height at which the profile turns isothermal.
    "plane_cosine_tall": replace(
        FLOW_OVER_HILLS, topography="Cosine2D", z_max=30000, z_elem=14, nh_poly=4, x_elem=8
    ),
    "plane_decaying_profile": Settings(config="plane", initial_condition="DecayingProfile", dt=20, t_end=100),
    "plane_density_current": DENSITY_CURRENT,
    "plane_bubble": BUBBLE,
    # Neither side is a whole number of wavelengths, so the ground has to be joined at the seams.
    "box_cosine_sponges": replace(
        FLOW_OVER_HILLS,
        config="box",
        topography="Cosine3D",
        x_elem=5,
        x_max=20e3,
        y_max=15e3,
        rayleigh_sponge=True,
        viscous_sponge=True,
        toml=replace(SPONGES, kappa_2_sponge=5e4, f_plane_coriolis_frequency=0.02),
    ),
    "box_cosine_gray": replace(
        FLOW_OVER_HILLS,
        config="box",
        topography="Cosine3D",
        x_elem=4,
        x_max=25e3,
        y_max=25e3,
        rad="gray",
        disable_surface_flux_tendency=False,
    ),
    "box_density_current": replace(DENSITY_CURRENT, config="box", y_max=7000),
    "box_bubble": replace(BUBBLE, config="box", y_max=900),
}

SMOKE = Tracer("smoke", background=0.1, peak=1, x=20, y=40, z=5000, radius=6e6, depth=9000)
DYE = Tracer("dye", peak=1, shape="cylinder", x=-50, y=-35, z=2000, radius=5e6, depth=4000)
PLUME = Tracer("plume", peak=2, x=9000, y=6000, z=2000, radius=8000, depth=3000)
LAYER = Tracer("layer", background=0.5, peak=0, z=1000, depth=2500)
WAVE_WITH_TRACERS = Settings(tracers=(SMOKE, DYE, Tracer("uniform", background=0.3)))
BOX_WITH_TRACERS = replace(CARTESIAN_CASES["box_cosine_sponges"], tracers=(PLUME, LAYER))
TRACER_CASES = {
    "tracers_limited": replace(WAVE_WITH_TRACERS, apply_sem_quasimonotone_limiter=True),
    "tracers_in_fixed_flow": replace(
        BOX_WITH_TRACERS,
        advection_test=True,
        tracer_upwinding="first_order",
        vert_diff="VerticalDiffusion",
        implicit_diffusion=True,
    ),
    "tracers_limited_ssp333": replace(
        FLOW_OVER_HILLS,
        topography="Agnesi",
        tracers=(replace(PLUME, x=45e3, shape="cylinder"),),
        ode_algo="SSP333",
        tracer_upwinding="third_order",
        apply_sem_quasimonotone_limiter=True,
    ),
    "dry_diffusion_newton": replace(
        SMALL_PLANET,
        vert_diff="VerticalDiffusion",
        implicit_diffusion=True,
        max_newton_iters_ode=2,
        disable_surface_flux_tendency=False,
    ),
}

# With the true saturation pressure, five steps are too few for clouds to form.
CLOUDY = Parameters(pressure_triple_point=250)
MOIST_WAVE = Settings(microphysics_model="0M", initial_condition="MoistBaroclinicWave", z_elem=10)
CLOUDY_WAVE = replace(MOIST_WAVE, sgs_distribution="mean", toml=CLOUDY)
AQUAPLANET = replace(
    MOIST_WAVE,
    rad="gray",
    disable_surface_flux_tendency=False,
    vert_diff="VerticalDiffusion",
    implicit_diffusion=True,
    prognostic_surface="SlabOceanSST",
    toml=CLOUDY,
)
MOIST_MOUNTAIN = replace(
    AQUAPLANET,
    topography="DCMIP200",
    dt=80,
    dt_rad=160,
    t_end=400,
    tracers=(replace(SMOKE, radius=1.5e6),),
    toml=replace(CLOUDY, planet_radius=1.2e6),
)
MOIST_CASES = {
    "moist_wave": MOIST_WAVE,
    "cloudy_wave": CLOUDY_WAVE,
    # The cap on the rate of precipitation binds.
    "cloudy_wave_explicit_rain": replace(
        CLOUDY_WAVE,
        implicit_microphysics=False,
        sgs_distribution="gaussian",
        quadrature_order=2,
        cloud_model="grid_scale",
        ode_algo="ARS222",
        deep_atmosphere=False,
        toml=replace(CLOUDY, precipitation_timescale=120, supersaturation_precipitation_threshold=0.1),
    ),
    "cloudy_wave_limited": replace(
        CLOUDY_WAVE,
        apply_sem_quasimonotone_limiter=True,
        tracers=(DYE,),
        energy_q_tot_upwinding="third_order",
        max_newton_iters_ode=3,
    ),
    "moist_held_suarez": replace(
        AQUAPLANET,
        rad="held_suarez",
        perturb_initstate=False,
        prognostic_surface="PrescribedSST",
        quadrature_order=4,
    ),
    "aquaplanet": AQUAPLANET,
    "aquaplanet_each_stage": replace(
        AQUAPLANET, update_cache_every="stage", implicit_diffusion=False, quadrature_order=5, z_elem=8
    ),
    "aquaplanet_ssp333": replace(
        AQUAPLANET,
        ode_algo="SSP333",
        update_cache_every="stage",
        vert_diff="DecayWithHeightDiffusion",
        quadrature_order=1,
        tracers=(SMOKE,),
    ),
    "moist_mountain": replace(MOIST_MOUNTAIN, max_newton_iters_ode=2, rayleigh_sponge=True),
    "moist_mountain_limited": replace(
        MOIST_MOUNTAIN,
        apply_sem_quasimonotone_limiter=True,
        viscous_sponge=True,
        vert_diff="DecayWithHeightDiffusion",
        implicit_diffusion=False,
        sgs_distribution="mean",
        toml=replace(MOIST_MOUNTAIN.toml, zd_viscous=2500, kappa_2_sponge=1e7, D_0_diffusion=50),
    ),
    # All its water comes from the ocean.
    "moist_column": replace(
        AQUAPLANET,
        config="column",
        initial_condition="ConstantBuoyancyFrequencyProfile",
        z_elem=16,
        z_max=8000,
        dz_bottom=100,
        dt=1800,
        dt_rad=3600,
        t_end=9000,
        tracers=(LAYER,),
        toml=Parameters(f_plane_coriolis_frequency=1e-4),
    ),
    "moist_box": replace(
        BOX_WITH_TRACERS,
        microphysics_model="0M",
        disable_surface_flux_tendency=False,
        vert_diff="VerticalDiffusion",
        tracer_upwinding="none",
        keep_non_negative=False,
        toml=replace(BOX_WITH_TRACERS.toml, C_E=0.02),
    ),
}

CASES = BASIC_CASES | TERRAIN_AND_FORCING_CASES | CARTESIAN_CASES | TRACER_CASES | MOIST_CASES

# The cases that compare clouds, precipitation and surface fluxes too. Each variable is a file to read.
PHYSICS_OUTPUT = {
    "dry_diffusion_newton",
    "cloudy_wave",
    "cloudy_wave_explicit_rain",
    "moist_held_suarez",
    "aquaplanet",
    "aquaplanet_each_stage",
    "moist_mountain",
    "moist_column",
}
