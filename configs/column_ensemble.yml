# Seventeen moist columns from the equator to 80°, over ever brighter ground. All start from one sounding.
config: column
FLOAT_TYPE: Float64
ensemble_size: 17
ensemble:
  - {name: latitude, from: 0, to: 80}
  - {name: idealized_ocean_albedo, from: 0.3, to: 0.46}
z_elem: 40
z_max: 30000
dz_bottom: 100
initial_condition: Sounding
sounding_file: soundings/tropical.csv
rad: gray
microphysics_model: 0M
sgs_distribution: mean
vert_diff: DecayWithHeightDiffusion
dt: 10mins
dt_rad: 1hours
t_end: 200days
check_conservation: true
output_default_diagnostics: false
diagnostics:
  - short_name: [ta, hus, pr, evspsbl, rlut]
    period: 10days
