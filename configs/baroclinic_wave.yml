# A dry baroclinic wave on a coarse sphere: a small disturbance of two jets grows into a train of cyclones.
config: sphere
h_elem: 8 # nodes about 380 km apart
z_elem: 14
z_max: 30000
dz_bottom: 300
t_end: 10days
initial_condition: DryBaroclinicWave
disable_surface_flux_tendency: true
output_default_diagnostics: false
diagnostics:
  - short_name: [ps, ta, ua, va, rv]
    period: 1days
