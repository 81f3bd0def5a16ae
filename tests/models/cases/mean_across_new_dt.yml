# u = 10 cos(2 pi t / 20 days). Continued with dt=5mins and t_end=5days, its mean is 20 / pi = 6.366 m/s.
config: column
FLOAT_TYPE: Float64
initial_condition: Sounding
sounding_file: wind10.csv
toml: [turn_20days.toml]
disable_surface_flux_tendency: true
dt: 30mins
t_end: 60hours
dt_save_state_to_disk: 60hours
detect_restart_file: true
output_default_diagnostics: false
diagnostics: [{short_name: uas, period: 5days, reduction_time: average}]
