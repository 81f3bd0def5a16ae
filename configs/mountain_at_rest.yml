# Air at rest over ridges 2 km high. Any wind is an error of the pressure gradient on sloping levels.
config: sphere
FLOAT_TYPE: Float64
h_elem: 12
z_elem: 15
dz_bottom: 400
topography: DCMIP200
initial_condition: DecayingProfile
perturb_initstate: false
t_end: 2days
disable_surface_flux_tendency: true
output_default_diagnostics: false
diagnostics:
  - short_name: [ua, va, wa, orog]
    period: 1days
    writer: h5
