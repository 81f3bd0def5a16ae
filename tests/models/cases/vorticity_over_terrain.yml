# The wind depends on height alone (shear 0.01 /s), over hills of 25 m, so rv = 0 in the first record.
config: box
FLOAT_TYPE: Float64
x_max: 25000
y_max: 50000
x_elem: 4
y_elem: 12
z_elem: 20
z_max: 5000
z_stretch: false
topography: Cosine3D
mesh_warp_type: Linear
initial_condition: Sounding
sounding_file: shear.csv
dt: 1secs
t_end: 1secs
output_default_diagnostics: false
diagnostics: [{short_name: rv, period: 1secs, writer: h5}]
