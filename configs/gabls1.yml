# GABLS1: a stable boundary layer with a low-level jet, over ground that cools for nine hours.
config: column
initial_condition: GABLS
z_elem: 64
turbconv: tke_plume
dt: 10secs
t_end: 9hours
output_default_diagnostics: false
diagnostics:
  - short_name: [thetaa, ua, va, rhoa, tke, evu, ustar, hfss]
    period: 10mins
    reduction_time: average
