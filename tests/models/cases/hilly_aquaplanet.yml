# The run of the stored checkpoints, which stop after 40 minutes: inside an average and an interval of radiation.
h_elem: 2
z_elem: 5
topography: Earth
topography_file: continent.nc
initial_condition: MoistBaroclinicWave
microphysics_model: 0M
rad: gray
prognostic_surface: SlabOceanSST
dt: 10mins
t_end: 1hours
dt_save_state_to_disk: 40mins
check_conservation: true
output_default_diagnostics: false
diagnostics:
  - {short_name: [orog, ta], period: 10mins, writer: h5}
  - {short_name: ta, period: 1hours, reduction_time: average, writer: h5}
