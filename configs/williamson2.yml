# Shallow water: a steady flow in geostrophic balance, tilted so that it crosses the cube's corners.
# The first state is the exact solution, so all change is error.
model: shallow_water
initial_condition: Williamson2
tilt: 45
h_elem: 9
dt: 360secs
t_end: 5days
output_default_diagnostics: false
diagnostics:
  - short_name: [h, ua, va]
    period: 1days
  - short_name: [error_l1, error_l2, error_linf]
    period: 6hours
