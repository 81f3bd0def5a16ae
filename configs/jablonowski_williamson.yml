# The baroclinic wave of Jablonowski and Williamson (2006), at about 1°. Their jets are balanced over gently
# rolling ground, and with their own constants.
config: sphere
h_elem: 30
z_elem: 31
z_max: 30000
dz_bottom: 200
deep_atmosphere: false
topography: JablonowskiWilliamson
mesh_warp_type: Linear
initial_condition: JablonowskiWilliamson
toml: [parameters/jablonowski_williamson.toml]
t_end: 9days
disable_surface_flux_tendency: true
output_default_diagnostics: false
netcdf_interpolation_num_points: [180, 91, 31]
diagnostics:
  - short_name: [ps, tas]
    period: 1days
