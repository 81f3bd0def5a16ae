# Needs Debian's ferret-datasets. hus is never below 0.
topography: Earth
topography_file: /usr/share/ferret-vis/data/etopo20.cdf
initial_condition: MoistBaroclinicWave
microphysics_model: 0M
t_end: 10days
output_default_diagnostics: false
diagnostics:
  - {short_name: hus, period: 2days, writer: h5}
  - {short_name: [ta, zg], period: 2days, pressure_coordinates: true}
  - {short_name: ps, period: 2days}
