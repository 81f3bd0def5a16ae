# Monthly means of a climate run. Give it after earth.yml.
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
