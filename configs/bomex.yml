# BOMEX: trade-wind cumulus that does not rain.
config: column
initial_condition: Bomex
z_elem: 60
microphysics_model: 1M
turbconv: tke_plume
dt: 60secs
t_end: 6hours
output_default_diagnostics: false
diagnostics:
  - short_name: [thetaa, ta, rhoa, hus, husv, clw, cl, ua, tke, lwp, pr]
    period: 10mins
    reduction_time: average
