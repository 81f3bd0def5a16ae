# The clear convective boundary layer of Soares et al. (2004), without its water.
config: column
initial_condition: Soares
z_elem: 75
turbconv: tke_plume
dt: 30secs
t_end: 8hours
output_default_diagnostics: false
diagnostics:
  - short_name: [thetaa, rhoa, tke, edt, arup, waup]
    period: 10mins
    reduction_time: average
