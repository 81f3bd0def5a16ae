# A bubble half a kelvin warmer than the neutral air around it rises into a mushroom.
config: plane
FLOAT_TYPE: Float64
x_max: 1000
x_elem: 20
z_max: 1000
z_elem: 63
z_stretch: false
initial_condition: RisingThermalBubbleProfile
dt: 0.04secs
t_end: 700secs
disable_surface_flux_tendency: true
output_default_diagnostics: false
netcdf_interpolation_num_points: [200, 1, 63]
diagnostics:
  - short_name: [thetaa, wa]
    period: 100secs
