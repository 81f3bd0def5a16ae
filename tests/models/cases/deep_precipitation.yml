# Every column is alike. The sum of -pr x 30 s over records 0..119 is the loss of watera / (4 pi a^2),
# and prw + clwvi is watera / (4 pi a^2).
FLOAT_TYPE: Float64
h_elem: 2
bubble: true
z_elem: 20
dz_bottom: 300
initial_condition: Sounding
sounding_file: wet.csv
toml: [still.toml]
microphysics_model: 0M
sgs_distribution: mean
disable_surface_flux_tendency: true
dt: 30secs
t_end: 1hours
output_default_diagnostics: false
diagnostics: [{short_name: [pr, watera, prw, clwvi], period: 30secs}]
