# The baroclinic wave under a moist tropical belt. Its fronts condense water, which falls out at once.
config: sphere
h_elem: 8
z_elem: 14
z_max: 30000
dz_bottom: 300
t_end: 10days
initial_condition: MoistBaroclinicWave
microphysics_model: 0M
sgs_distribution: mean # only saturated cells condense
disable_surface_flux_tendency: true
check_conservation: true
output_default_diagnostics: false
diagnostics:
  - short_name: [ps, ta, hus, pr, prw]
    period: 1days
