# u = 10 cos(2 pi t / 1 day), so its mean is 0 on each day.
config: column
FLOAT_TYPE: Float64
initial_condition: Sounding
sounding_file: wind10.csv
toml: [turn_1day.toml]
disable_surface_flux_tendency: true
t_end: 3days
output_default_diagnostics: false
diagnostics: [{short_name: uas, period: 1days, reduction_time: average, compute_every: 6hours}]
