# Radiative-convective equilibrium with resolved convection, for a GPU. Give it after radiative_convective.yml.
config: box
x_elem: 8
y_elem: 8
x_max: 96000
y_max: 96000
turbconv: edonly_edmfx
deep_convection: ~
rayleigh_sponge: true
dt_rad: 20mins
ode_algo: ForwardBackward
t_end: 5days
toml: [parameters/rcemip_box.toml]
diagnostics:
  - short_name: [ta, hur, cl, prw, pr, evspsbl, rlut, rsut]
    period: 6hours
    reduction_time: average
    compute_every: 10mins
    spatial_mean: global
