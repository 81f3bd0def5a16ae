# Shallow water: a zonal flow meets a cone 2 km high at 30° N, 90° W, and sheds Rossby waves.
model: shallow_water
initial_condition: Williamson5
h_elem: 16 # nodes about 190 km apart
dt: 240secs
t_end: 15days
output_default_diagnostics: false
diagnostics:
  - short_name: [eta, h, rv, energy]
    period: 1days
