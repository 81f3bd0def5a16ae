# DYCOMS RF01: nocturnal stratocumulus, driven by the cooling of its top.
config: column
initial_condition: DYCOMS_RF01
z_elem: 60
microphysics_model: 1M
turbconv: tke_plume
dt: 30secs
t_end: 4hours
output_default_diagnostics: false
diagnostics:
  - short_name: [thetaa, ta, rhoa, hus, husv, clw, cl, ua, tke, lwp, pr]
    period: 10mins
    reduction_time: average
