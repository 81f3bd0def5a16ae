# Shallow water: a small bump upsets a narrow jet, which rolls up into vortices by day 6.
model: shallow_water
initial_condition: GalewskyJet
h_elem: 32 # nodes about 95 km apart; with 16, the grid's own errors set off other vortices
dt: 100secs
t_end: 6days
output_default_diagnostics: false
diagnostics:
  - short_name: [rv, h, ua]
    period: 1days
