# BOMEX as a small large-eddy simulation, for a GPU. Give it after bomex.yml.
config: box
x_elem: 21
y_elem: 21
x_max: 6300
y_max: 6300
turbconv: ~
smagorinsky_lilly: UVW
microphysics_model: 0M
sgs_distribution: mean
toml: [parameters/no_rain.toml]
# The global default would smooth out small clouds, and leave a few that overshoot.
vorticity_hyperdiffusion_coefficient: 0.06
hyperdiffusion_prandtl_number: 1
ode_algo: ForwardBackward
dt: auto
diagnostics:
  - short_name: [thetaa, ta, rhoa, hus, husv, clw, cl, ua, lwp]
    period: 10mins
    reduction_time: average
    compute_every: 1mins
    spatial_mean: global
