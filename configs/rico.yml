# RICO: trade-wind cumulus that deepens for a day.
config: column
initial_condition: Rico
z_elem: 80
microphysics_model: 1M
turbconv: tke_plume
dt: 60secs
t_end: 24hours
output_default_diagnostics: false
diagnostics:
  - short_name: [thetaa, ta, rhoa, hus, husv, clw, cl, ua, tke, lwp, pr]
    period: 30mins
    reduction_time: average
