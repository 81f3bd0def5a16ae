# The nonhydrostatic waves of Skamarock and Klemp (1994), which spread from a faint warm line in a wind of 20 m/s.
config: plane
FLOAT_TYPE: Float64 # the signal is a thousandth of a kelvin
x_max: 300000
x_elem: 100
z_max: 10000
z_elem: 40
z_stretch: false
initial_condition: InertiaGravityWave
hyperdiff: ~
dt: 2secs
t_end: 3000secs
disable_surface_flux_tendency: true
output_default_diagnostics: false
netcdf_interpolation_num_points: [600, 1, 40]
diagnostics:
  - short_name: [thetaa, wa]
    period: 1000secs
