# The density current of Straka et al. (1993), at 100 m: a cold bubble falls, spreads and rolls up.
config: plane
x_max: 51200
x_elem: 170
z_max: 6400
z_elem: 64
z_stretch: false
initial_condition: StrakaDensityCurrent
viscosity: 75
hyperdiff: ~
dt: 0.2secs
t_end: 900secs
disable_surface_flux_tendency: true
output_default_diagnostics: false
netcdf_interpolation_num_points: [2048, 1, 64]
diagnostics:
  - short_name: [thetaa, ua, wa]
    period: 300secs
