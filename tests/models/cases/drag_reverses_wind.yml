# Drag on a thin lowest cell. uas falls from 20 m/s to 7.35, 5.58 and 4.81 in steps of 10 minutes.
config: column
FLOAT_TYPE: Float64
z_elem: 30
z_max: 10000
dz_bottom: 20
initial_condition: Sounding
sounding_file: wind20.csv
vert_diff: VerticalDiffusion
implicit_diffusion: true
dt: 600secs
t_end: 1hours
output_default_diagnostics: false
diagnostics: [{short_name: uas, period: 10mins}]
