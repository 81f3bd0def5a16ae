# The published case: no surface fluxes, so that tas at 60 degrees is 283.8 K on day 10, and two independent hemispheres.
h_elem: 4
dt: 15mins
rad: held_suarez
t_end: 60days
output_default_diagnostics: false
diagnostics: [{short_name: [ua, tas], period: 10days}]
