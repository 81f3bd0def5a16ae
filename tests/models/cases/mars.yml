# Radiation in thin air is stable with the default settings.
config: column
rad: gray
toml: [mars.toml]
t_end: 3days
output_default_diagnostics: false
diagnostics: [{short_name: [ta,ts,rsdt], period: 1days}]
