# One column cools from 300 K to gray radiative equilibrium over a ground held at 300 K.
config: column
z_elem: 70
z_max: 70000
dz_bottom: 100
dt: 3hours
t_end: 654days
initial_condition: IsothermalProfile
rad: gray
disable_surface_flux_tendency: true
output_default_diagnostics: false
diagnostics:
  - short_name: [ta, pfull, ps, rlut, rlds, rsds, rsut]
    period: 6days
