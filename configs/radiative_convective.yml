# Radiative-convective equilibrium over a sea at 300 K, as in RCEMIP. It needs the RRTMGP tables.
config: column
initial_condition: RCEMIPIIProfile_300
z_max: 33000
z_elem: 60
dz_bottom: 60
rad: allsky
surface_setup: DefaultMoninObukhov
microphysics_model: 1M
turbconv: tke_plume
deep_convection: betts_miller
t_end: 200days
output_default_diagnostics: false
diagnostics:
  - short_name: [ta, hur, cl, prw, pr, prc, evspsbl, rlut, rsut]
    period: 5days
    reduction_time: average
