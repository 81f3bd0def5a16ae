# The drag on the lowest cell is (p/ps - 0.7) / 0.3 = 0.900 a day, whatever the surface pressure.
FLOAT_TYPE: Float64
h_elem: 2
z_elem: 20
z_max: 10000
z_stretch: false
initial_condition: Sounding
sounding_file: ground900.csv
toml: [still.toml]
rad: held_suarez
hyperdiff: ~
disable_surface_flux_tendency: true
dt: 60secs
t_end: 10mins
output_default_diagnostics: false
netcdf_interpolation_num_points: [1, 1, 20]
diagnostics: [{short_name: [uas, ps, pfull], period: 10mins}]
