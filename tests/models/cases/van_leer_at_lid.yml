# The tracer stays between 0 and 1, also beside the lid.
config: column
FLOAT_TYPE: Float64
z_elem: 10
z_max: 30000
z_stretch: false
ode_algo: SSP333
disable_surface_flux_tendency: true
tracers: [{name: smoke, peak: 1, z: 0, depth: 24000, shape: cylinder}]
dt: 10secs
t_end: 10mins
output_default_diagnostics: false
diagnostics: [{short_name: smoke, period: 1steps}]
