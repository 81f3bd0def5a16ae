# ps stays within 0.4 hPa, also with h_elem: 14, where the default step would be unstable.
initial_condition: DryBaroclinicWave
disable_surface_flux_tendency: true
t_end: 12hours
output_default_diagnostics: false
diagnostics: [{short_name: ps, period: 6hours}]
