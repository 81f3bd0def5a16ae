# About 0.585 of the smoke is left in the lowest cell after an hour, whatever the surface pressure.
config: column
FLOAT_TYPE: Float64
z_elem: 30
dz_bottom: 100
initial_condition: Sounding
sounding_file: ground700.csv
vert_diff: VerticalDiffusion
advection_test: true
disable_surface_flux_tendency: true
tracers: [{name: smoke, peak: 1, z: 0, depth: 80, shape: cylinder}]
dt: 60secs
t_end: 1hours
output_default_diagnostics: false
diagnostics: [{short_name: smoke, period: 1hours}]
