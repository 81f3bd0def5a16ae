# The mirror image of the usual jets: ua from -27.2 to 1.0 m/s.
FLOAT_TYPE: Float64
h_elem: 3
initial_condition: DryBaroclinicWave
perturb_initstate: false
toml: [retrograde.toml]
dt: 60secs
t_end: 60secs
output_default_diagnostics: false
diagnostics: [{short_name: ua, period: 60secs}]
