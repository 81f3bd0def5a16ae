# The 30-day mean of ts is that of the run's own snapshots, while the ocean warms by about 3 K.
config: column
FLOAT_TYPE: Float32
z_elem: 4
z_stretch: false
initial_condition: IsothermalProfile
rad: gray
prognostic_surface: SlabOceanSST
disable_surface_flux_tendency: true
dt: 60secs
t_end: 30days
output_default_diagnostics: false
diagnostics:
  - {short_name: ts, period: 30days, reduction_time: average}
  - {short_name: ts, period: 3hours}
