# A planet covered by 40 m of ocean, warmed by gray radiation. Water evaporates, is mixed upwards and rains out.
config: sphere
h_elem: 8
z_elem: 31
z_max: 45000
dz_bottom: 100
rayleigh_sponge: true
viscous_sponge: true
toml: [parameters/high_sponges.toml]
rad: gray
dt_rad: 1hours
microphysics_model: 0M
sgs_distribution: mean
vert_diff: VerticalDiffusion
prognostic_surface: SlabOceanSST
t_end: 100days
check_conservation: true
output_default_diagnostics: false
diagnostics:
  - short_name: [ua, ta, hus, ts, pr, evspsbl]
    period: 20days
    reduction_time: average
    compute_every: 1hours
