# Two years of climate, with the monthly means that tools/climate_figures.py reads. Give it after earth.yml.
h_elem: 16
t_end: 731days
dt_rad: 3hours
toml: [parameters/high_sponges.toml, parameters/earth.toml, parameters/stratospheric_drag.toml]
diagnostics:
  - short_name: [mslp, ts, pr, clt]
    period: monthly
    reduction_time: average
    compute_every: 3hours
  - short_name: [rlut, rsut, rsdt]
    period: monthly
    reduction_time: average
    compute_every: 1hours
    spatial_mean: global
  - short_name: ua
    period: monthly
    reduction_time: average
    compute_every: 6hours
    pressure_levels: [300]
    spatial_mean: zonal
