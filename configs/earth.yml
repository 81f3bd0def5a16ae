# The Earth, from January 1988 on: real terrain, seasons, band radiation, turbulence, convection and clouds.
# Its data are in Debian's packages ferret-datasets and libncarg-data, and it needs the RRTMGP tables.
config: sphere
h_elem: 8
z_elem: 31
z_max: 45000
dz_bottom: 80
rayleigh_sponge: true
viscous_sponge: true
toml: [parameters/high_sponges.toml, parameters/earth.toml]

topography: Earth
topography_file: /usr/share/ferret-vis/data/etopo20.cdf
sea_temperature_file: /usr/share/ncarg/data/cdf/sstdata_netcdf.nc
land_mask_file: /usr/share/ncarg/data/cdf/landsea.nc

# That month's mean temperature and wind. The file calls its kelvins "C", and has neither humidity nor heights.
# To start from another state, give its initial_file and start_date, and set initial_variables to null.
initial_file: /usr/share/ncarg/data/cdf/nc4uvt.nc
initial_variables:
  temperature: {units: K}
  relative_humidity: {value: 0.55}
  sea_level_pressure: {value: 101100}
start_date: 19880101

rad: allsky
insolation: timevarying
albedo_model: RegressionFunctionAlbedo
surface_setup: DefaultMoninObukhov
turbconv: tke_plume
deep_convection: betts_miller
microphysics_model: 0M

t_end: 3days
check_conservation: true
output_default_diagnostics: false
diagnostics:
  - short_name: [mslp, ts, pr, prw, clt, rlut, rsut, rsdt]
    period: 1days
    reduction_time: average
    compute_every: 1hours
  - short_name: [ua, va, ta, zg]
    period: 1days
    pressure_coordinates: true
