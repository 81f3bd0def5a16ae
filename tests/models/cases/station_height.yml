# ps is the sounding's lowest pressure, 966 hPa.
config: column
z_elem: 30
dz_bottom: 100
initial_condition: Sounding
sounding_file: station_345m.csv
t_end: 1days
output_default_diagnostics: false
diagnostics: [{short_name: [ta,ps,pfull,ua], period: 12hours}]
