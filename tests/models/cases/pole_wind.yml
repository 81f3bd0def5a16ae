# The model's node on the pole holds no wind, so ua = 0 at latitude 90, at every longitude.
h_elem: 4
initial_condition: DryBaroclinicWave
dt: 400secs
t_end: 400secs
output_default_diagnostics: false
netcdf_interpolation_num_points: [37, 37, 10]
diagnostics: [{short_name: ua, period: 400secs}]
