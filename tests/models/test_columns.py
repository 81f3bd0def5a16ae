"""The community's column cases, against the ranges that large-eddy simulations give."""

import json

import numpy as np
import pytest
import xarray as xr
from earth_files import snapshots
from test_program import CONFIGS, run

import column_figures

RANGES = {
    "gabls1": {
        "friction velocity, m/s": (0.24, 0.32),
        "surface flux of θ, K m/s": (-0.015, -0.008),
        "depth, m": (150, 250),
        "jet, m/s": (9, 10),
        "RMS of θ, K": (0, 0.35),
        "RMS of u, m/s": (0, 1),
        "RMS of v, m/s": (0, 1),
    },
    "dry_convection": {
        "θ from 200 to 1200 m, K": (300.96, 301.36),
        "θ at 200 less θ at 1200 m, K": (-0.4, 0.4),
        "height of the least heat flux, m": (1950, 2600),
        "RMS of θ, K": (0, 0.25),
    },
    "bomex": {
        "liquid path, g/m²": (2, 15),
        "largest cloud fraction": (0.02, 0.12),
        "cloud top, m": (1350, 2200),
        "RMS of θ, K": (0, 0.4),
        "RMS of vapour, g/kg": (0, 0.6),
        "RMS of u, m/s": (0, 1),
    },
    "dycoms_rf01": {
        "inversion, m": (820, 890),
        "liquid path, g/m²": (25, 90),
        "cloud cover": (0.8, 1),
        "θ_l from 100 to 700 m, K": (288.9, 289.8),
        "water from 100 to 700 m, g/kg": (8.7, 9.5),
    },
    # Around the 20 g/m², 0.2 and 2.5 km that are quoted for it.
    "rico": {
        "liquid path, g/m²": (4, 40),
        "largest cloud fraction": (0.02, 0.3),
        "cloud top, m": (1900, 3000),
    },
    "radiative_convective": {
        "rain, mm/day": (2, 4.5),
        "vapour path, kg/m²": (26, 49),
        "T at 5 km, K": (261, 271),
        "T at 10 km, K": (220, 235),
        "cold point, K": (181, 201),
        "its height, km": (13.5, 19),
    },
}
EVERYTHING = [
    "rad=allskywithclear",
    "microphysics_model=1M",
    "turbconv=tke_plume",
    "deep_convection=betts_miller",
]


def read(folder, name):
    (path,) = folder.glob(f"{name}_*_inst*.nc")
    return xr.load_dataset(path, decode_times=False)[name]


def parameters(folder, **values):
    path = folder / ("_".join(map(str, values.values())) + ".toml")
    path.write_text("".join(f"[{name}]\nvalue = {value}\n" for name, value in values.items()))
    return f"toml=[{path}]"


def outside(case, folder, references, ranges=None):
    figures = column_figures.CASES[case](column_figures.Run(folder), references / "reference/columns")
    return {
        name: figures[name]
        for name, (low, high) in (ranges or RANGES[case]).items()
        if not low <= figures[name] <= high
    }


@pytest.mark.parametrize("settings", [[], ["FLOAT_TYPE=Float64"], ["dt=auto"]], ids=str)
@pytest.mark.parametrize("case", ["gabls1", "dry_convection", "bomex", "dycoms_rf01", "rico"])
def test_a_case_lies_within_its_ranges(program, references, tmp_path, case, settings):
    run(program, tmp_path, [CONFIGS / f"{case}.yml"], "check_conservation=true", *settings)
    assert outside(case, tmp_path, references) == {}


def test_the_stable_layer_is_not_far_off_on_coarse_levels(program, references, tmp_path):
    run(program, tmp_path, [CONFIGS / "gabls1.yml"], "z_elem=8")
    assert (
        outside(
            "gabls1", tmp_path, references, {"depth, m": (150, 330), "friction velocity, m/s": (0.24, 0.36)}
        )
        == {}
    )


def test_radiation_and_convection_come_to_a_tropical_equilibrium(program, references, tmp_path):
    run(program, tmp_path, [CONFIGS / "radiative_convective.yml"], "t_end=100days", "check_conservation=true")
    assert outside("radiative_convective", tmp_path, references) == {}
    rain, evaporation = (column_figures.Run(tmp_path).mean(name, 1800, 2400) for name in ("pr", "evspsbl"))
    assert -rain == pytest.approx(evaporation, rel=0.01)


@pytest.mark.usefixtures("references")
def test_doubled_carbon_dioxide_traps_a_few_watts(program, tmp_path):
    pair = ["ensemble_size=2", "ensemble=[{name: CO2_fixed_value, values: [348e-6, 696e-6]}]"]
    run(
        program,
        tmp_path,
        [CONFIGS / "radiative_convective.yml"],
        "t_end=0secs",
        snapshots("rlu rld", "1hours"),
        *pair,
    )
    net = (read(tmp_path, "rlu") - read(tmp_path, "rld")).isel(time=0).sel(z=15000, method="nearest")
    # At the tropical tropopause, and before the stratosphere has cooled.
    assert 4.5 < float(net[0] - net[1]) < 6.5


@pytest.mark.usefixtures("references")
@pytest.mark.parametrize(
    ("date", "latitude", "longitude", "sunlight"),
    [
        ("20100101-1200", 0, 0, 1408.656 * 0.920401),
        ("20100621-1800", 45, -60, 1318.718 * 0.845417),
        ("20100621-0300", 45, -60, 0),
    ],
)
def test_the_sun_stands_where_the_date_puts_it(program, tmp_path, date, latitude, longitude, sunlight):
    place = [f"start_date={date}", f"latitude={latitude}", f"longitude={longitude}", "insolation=timevarying"]
    instant = ["dt=1secs", "dt_rad=1secs", "t_end=0secs", "add_isothermal_boundary_layer=false"]
    run(program, tmp_path, [], "config=column", "rad=clearsky", *place, *instant, snapshots("rsdt", "1secs"))
    assert float(read(tmp_path, "rsdt")[0]) == pytest.approx(sunlight, abs=0.05)


@pytest.mark.parametrize("interval", ["1hours", "6hours", "24hours"])
def test_the_daily_sunlight_does_not_depend_on_dt_rad(program, tmp_path, interval):
    sky = ["rad=gray", "insolation=timevarying", "add_isothermal_boundary_layer=false", f"dt_rad={interval}"]
    day = ["start_date=20100621", "latitude=60", "longitude=37", "dt=1hours", "t_end=23hours"]
    run(program, tmp_path, [], "config=column", *sky, *day, snapshots("rsdt", "1hours"))
    north, declination = np.radians([60, 23.437])
    sunset = np.arccos(-np.tan(north) * np.tan(declination))
    mean = (
        sunset * np.sin(north) * np.sin(declination) + np.cos(north) * np.cos(declination) * np.sin(sunset)
    ) / np.pi
    assert float(read(tmp_path, "rsdt").mean()) == pytest.approx(1318.72 * mean, rel=1e-3)


def test_the_sea_reflects_more_of_a_low_sun(program, tmp_path):
    sea = [
        "rad=gray",
        "albedo_model=RegressionFunctionAlbedo",
        "t_end=0secs",
        snapshots("rsus rsds", "1hours"),
    ]
    run(
        program,
        tmp_path,
        [],
        "config=column",
        "ensemble_size=2",
        "ensemble=[{name: latitude, values: [0, 90]}]",
        *sea,
    )
    cosine, index = np.array([0.65, 0.2]), 1.34
    refracted = np.sqrt(index**2 - 1 + cosine**2)
    fresnel = sum(((n * cosine - refracted) / (n * cosine + refracted)) ** 2 for n in (1, index**2)) / 2
    # Calm water is nearly a mirror.
    np.testing.assert_allclose((read(tmp_path, "rsus") / read(tmp_path, "rsds"))[0], fresnel, rtol=0.15)


@pytest.mark.usefixtures("references")
@pytest.mark.parametrize(
    "domain",
    [
        ["t_end=2days"],
        ["config=sphere", "h_elem=2", "z_elem=20", "topography=DCMIP200", "t_end=6hours"],
        [
            "config=plane",
            "x_elem=4",
            "x_max=2e4",
            "z_elem=30",
            "turbconv=~",
            "smagorinsky_lilly=UVW",
            "t_end=5mins",
        ],
    ],
    ids=["column", "sphere", "plane"],
)
def test_budgets_close_and_no_species_goes_negative(program, tmp_path, domain):
    species = "hus huscl husci husra hussn dust" + ("" if "turbconv=~" in domain else " tke")
    native = f"diagnostics=[{{short_name: [{', '.join(species.split())}], period: 3steps, writer: h5}}]"
    rest = [
        "FLOAT_TYPE=Float64",
        "prognostic_surface=SlabOceanSST",
        "tracers=[{name: dust, peak: 1, z: 0, depth: 500}]",
        "dt=auto",
    ]
    summary = run(
        program, tmp_path, [CONFIGS / "radiative_convective.yml"], *EVERYTHING, *rest, native, *domain
    )
    assert max(abs(summary[f"{total}_drift"]) for total in ("mass", "energy", "water")) < 3e-14
    for name in species.split():
        assert float(read(tmp_path, name).min()) >= 0, name
        assert float(read(tmp_path, name).max()) > 0 or name in ("husra", "huscl", "husci", "hussn"), name


@pytest.mark.usefixtures("references")
def test_members_and_restarts_keep_their_bits(program, tmp_path):
    config = [CONFIGS / "radiative_convective.yml"]
    common = [
        *EVERYTHING,
        "t_end=1days",
        "dt_save_state_to_disk=50steps",
        snapshots("ta hus pr rlut clt rsutcs", "1days"),
    ]
    varied = {
        "CO2_fixed_value": 8e-4,
        "plume_area": 0.05,
        "rain_autoconversion_timescale": 300,
        "convection_timescale": 3600,
        "mixing_length_Ri_crit": 0.2,
        "gustiness_coefficient": 2,
        "SST_mean": 302,
    }
    ensemble = json.dumps([{"name": name, "values": [1.01 * value, value]} for name, value in varied.items()])
    run(program, tmp_path / "pair", config, *common, "ensemble_size=2", f"ensemble={ensemble}")
    run(program, tmp_path / "alone", config, *common, parameters(tmp_path, **varied))
    restart = f"restart_file={tmp_path / 'alone/day0.18000.nc'}"
    run(program, tmp_path / "continued", config, *common, parameters(tmp_path, **varied), restart)
    for name in ("ta", "hus", "pr", "rlut", "clt", "rsutcs"):
        alone = read(tmp_path / "alone", name).isel(time=-1)
        np.testing.assert_array_equal(read(tmp_path / "pair", name).isel(time=-1, member=1), alone)
        np.testing.assert_array_equal(read(tmp_path / "continued", name).isel(time=-1), alone)


def test_the_plume_lifts_a_tracer_into_the_clouds_and_keeps_its_total(program, tmp_path):
    def final(scheme):
        dust = [
            "tracers=[{name: dust, peak: 1, z: 0, depth: 300}]",
            snapshots("dust rhoa", "2hours"),
            "t_end=2hours",
        ]
        run(
            program,
            tmp_path / scheme,
            [CONFIGS / "bomex.yml"],
            f"turbconv={scheme}",
            "microphysics_model=0M",
            *dust,
        )
        amount = read(tmp_path / scheme, "dust") * read(tmp_path / scheme, "rhoa")
        return amount.isel(time=-1) / amount.isel(time=0).sum()

    lifted, diffused = final("tke_plume"), final("edonly_edmfx")
    assert (
        float(lifted.sel(z=slice(900, None)).sum())
        > 0.05
        > 100 * float(diffused.sel(z=slice(900, None)).sum())
    )
    # Subsidence alone changes it.
    assert float(lifted.sum()) == pytest.approx(float(diffused.sum()), abs=0.02)


def test_a_long_step_leaves_no_zigzag_in_thin_cells_under_the_plume(program, tmp_path):
    """Cold air blows over a warm sea, and the plume exchanges a cell's air in each step."""
    sounding = tmp_path / "outbreak.csv"
    sounding.write_text("z,T,u,q\n0,280,15,3e-3\n1500,266,18,1e-3\n2000,268,20,5e-4\n12000,215,20,1e-5\n")
    domain = ["config=plane", "x_elem=2", "x_max=6e5", "z_elem=40", "z_max=12000", "dz_bottom=30"]
    air = ["initial_condition=Sounding", f"sounding_file={sounding}", "microphysics_model=0M"]
    physics = ["surface_setup=DefaultMoninObukhov", "turbconv=tke_plume"]
    steps = ["ode_algo=ForwardBackward", "dt=6mins", "t_end=1days", snapshots("ua", "1hours")]
    run(program, tmp_path, [CONFIGS / "baroclinic_wave.yml"], *domain, *air, *physics, *steps)
    wind = read(tmp_path, "ua").isel(time=slice(6, None), z=slice(8))
    assert float(wind.diff("z").min()) > -0.05


def test_rain_falls_through_many_cells_in_a_step(program, tmp_path):
    def fallen(step):
        still = [
            "initial_condition=PrecipitatingColumn",
            "microphysics_model=1M",
            "disable_surface_flux_tendency=true",
            "z_elem=200",
        ]
        still += [
            "rain_condensation_evaporation=~",
            "snow_deposition_sublimation=~",
            "snow_melt=~",
            "cloud_liquid_rain_accretion=~",
        ]
        still += [
            "rain_autoconversion=~",
            "rain_snow_accretion=~",
            "cloud_ice_rain_accretion=~",
            "cloud_liquid_snow_accretion=~",
        ]
        steps = [
            f"dt={step}secs",
            "t_end=1hours",
            "FLOAT_TYPE=Float64",
            "keep_non_negative=false",
            snapshots("rwp prra husra", "1steps"),
        ]
        run(program, tmp_path / str(step), [], *still, *steps)
        path, rain, ratio = (read(tmp_path / str(step), name) for name in ("rwp", "prra", "husra"))
        assert float(ratio.min()) > -1e-4 * float(ratio.max())
        return float(path[0] - path[-1]), -step * float(rain[:-1].sum())

    (lost, landed), (lost_in_long_steps, _) = fallen(10), fallen(600)
    assert landed == pytest.approx(lost, rel=0.02)
    assert lost_in_long_steps == pytest.approx(lost, rel=0.05)


def test_the_kinematic_column_holds_its_temperature_on_another_planet(program, tmp_path):
    case = ["initial_condition=ShipwayHill2012", "microphysics_model=1M", "dt=1secs", "t_end=10mins"]
    run(
        program,
        tmp_path,
        [],
        *case,
        parameters(tmp_path, gravitational_acceleration=8),
        snapshots("ta", "10mins"),
    )
    start, end = read(tmp_path, "ta")
    np.testing.assert_allclose(end, start, atol=0.1, rtol=0)
