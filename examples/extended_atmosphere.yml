# For the program extended_atmosphere, which adds Breeze, drag_time and speed.
config: column
FLOAT_TYPE: Float64
initial_condition: Breeze
drag_time: 2days
tracers: [{name: smoke, background: 1}]
disable_surface_flux_tendency: true
t_end: 2days
output_default_diagnostics: false
diagnostics:
  - short_name: [speed, smoke]
    period: 1days
