# Shallow water: a Rossby-Haurwitz wave of wavenumber 4 drifts east with little change of shape.
model: shallow_water
initial_condition: Williamson6
h_elem: 16 # nodes about 190 km apart
dt: 180secs
t_end: 14days
output_default_diagnostics: false
diagnostics:
  - short_name: [h, va, rv, energy]
    period: 1days
