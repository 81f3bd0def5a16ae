# The dry climate of Held and Suarez (1994): temperature relaxes to a zonal profile, and the wind feels drag near
# the ground. Leave out the first 200 days when you average.
config: sphere
h_elem: 16
z_elem: 31
z_max: 45000
dz_bottom: 300
rayleigh_sponge: true
viscous_sponge: true
toml: [parameters/high_sponges.toml]
rad: held_suarez
t_end: 500days
output_default_diagnostics: false
netcdf_interpolation_num_points: [48, 91, 31]
diagnostics:
  - short_name: [ua, ta, pfull, ps]
    period: 100days
    reduction_time: average
    compute_every: 6hours
