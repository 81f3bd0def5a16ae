# A healthy run of 288,000 steps passes its check.
config: column
rad: gray
prognostic_surface: SlabOceanSST
dt: 60secs
t_end: 200days
check_conservation: true
output_default_diagnostics: false
