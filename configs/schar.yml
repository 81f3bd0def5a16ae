# Waves over the ridges of Schär et al. (2002), here only 25 m high so that linear theory holds.
config: plane
FLOAT_TYPE: Float64
x_max: 100000
x_elem: 50
z_max: 21000
z_elem: 63
dz_bottom: 80
topography: Schar
mesh_warp_type: Linear
initial_condition: ConstantBuoyancyFrequencyProfile
rayleigh_sponge: true
toml: [parameters/gentle_sponge.toml]
dt: 1.5secs
t_end: 12hours
disable_surface_flux_tendency: true
check_steady_state: true
output_default_diagnostics: false
netcdf_interpolation_num_points: [600, 1, 63]
diagnostics:
  - short_name: [wa, wapredicted, waerror, uaerror]
    period: 3hours
