# BOMEX as a small large-eddy simulation, for a GPU. Give it after bomex.yml.
config: box
x_elem: 16
y_elem: 16
x_max: 4800
y_max: 4800
turbconv: ~
smagorinsky_lilly: UVW
use_sgs_quadrature: false
hyperdiffusion_prandtl_number: 1
ode_algo: ForwardBackward
dt: auto
diagnostics:
  - short_name: [thetaa, ta, rhoa, hus, husv, clw, cl, ua, lwp]
    period: 10mins
    reduction_time: average
    compute_every: 1mins
    spatial_mean: global
