# For use with --set sounding_file=FILE. cold.csv stays at rest, from 140 to 110 K.
config: column
FLOAT_TYPE: Float64
z_elem: 20
z_max: 20000
dz_bottom: 200
initial_condition: Sounding
microphysics_model: 0M
dt: 1mins
t_end: 2mins
output_default_diagnostics: false
log_progress: false
diagnostics:
  - {short_name: [ta, ua, hus, pfull], period: 1mins, writer: dict}
