"""Observed seas, sea ice, land, and the heat transport of a slab."""

import numpy as np
import pytest
import xarray as xr
from earth_files import (
    EAST,
    FERRET,
    NCAR,
    NORTH,
    axis,
    entries,
    field,
    load,
    needs_packages,
    refusal,
    saved,
    snapshots,
)
from test_columns import parameters
from test_program import CONFIGS, run

SMALL = ["h_elem=3", "output_default_diagnostics=false"]
SKY = [
    "rad=gray",
    "dt_rad=1hours",
    "insolation=timevarying",
    "microphysics_model=0M",
    "surface_setup=DefaultMoninObukhov",
    "turbconv=edonly_edmfx",
    "initial_condition=MoistBaroclinicWave",
    "z_elem=15",
    "dz_bottom=100",
    "dt=15mins",
]


def sea(folder, values, units="K", **others):
    path = saved(xr.Dataset({"sst": field(values, units), **others}), folder / "sea.nc")
    return f"sea_temperature_file={path}"


def half_land(folder):
    return (
        f"land_mask_file={saved(xr.Dataset({'sftlf': field(100 * (np.pi > EAST), '%')}), folder / 'land.nc')}"
    )


def test_dated_records_are_interpolated_and_their_gaps_filled(program, tmp_path):
    days = axis("time", [0.0, 2.0], units="days since 2010-01-01")
    source = sea(tmp_path, (20 + days + 0 * NORTH * EAST).where(abs(EAST - 2) > 0.8), "deg_C")
    with xr.load_dataset(tmp_path / "sea.nc", decode_times=False) as data:
        data["time"].attrs["units"] = "days since 2010-01-01"
        data.to_netcdf(tmp_path / "sea.nc")
    run(program, tmp_path / "out", [], *SMALL, source, "t_end=1days", snapshots("ts"))
    np.testing.assert_allclose(load(tmp_path / "out", "ts")[-1], 294.15, atol=1e-4)
    later = ["prognostic_surface=SlabOceanSST", "t_start=1days", "t_end=1days"]
    run(program, tmp_path / "slab", [], *SMALL, source, *later, snapshots("ts"))
    np.testing.assert_allclose(load(tmp_path / "slab", "ts"), 294.15, atol=1e-4)
    assert "but the model needs 2010-01-11" in refusal(program, source)
    assert "They would suit K" in refusal(program, sea(tmp_path, 290 + 0 * NORTH, "degC"))


@needs_packages
@pytest.mark.parametrize(
    "source", [NCAR / "sstdata_netcdf.nc", FERRET / "coads_climatology.cdf"], ids=lambda path: path.stem
)
@pytest.mark.parametrize(("date", "off_japan"), [("20100215", 12), ("19550815", 23)])
def test_climatologies_repeat_each_year(program, tmp_path, source, date, off_japan):
    files = [f"sea_temperature_file={source}", f"land_mask_file={NCAR / 'landsea.nc'}"]
    run(
        program,
        tmp_path,
        [],
        *SMALL,
        *files,
        "h_elem=10",
        f"start_date={date}",
        "t_end=0secs",
        snapshots("ts sftlf siconc"),
    )
    ts, land, ice = (load(tmp_path, name)[0] for name in ("ts", "sftlf", "siconc"))
    assert float(ts.sel(lon=160, lat=37, method="nearest")) - 273.15 == pytest.approx(off_japan, abs=2)
    assert float(land.weighted(np.cos(np.deg2rad(land["lat"]))).mean()) == pytest.approx(0.3, abs=0.02)
    if source.suffix == ".nc":
        assert float(ice.sel(lat=90).mean()) > 0.9


def test_ice_is_bright_and_cools_in_the_polar_night(program, tmp_path):
    source = sea(tmp_path, 272 + 0 * NORTH, ci=field(100 * (abs(NORTH) > 1), "%"))
    run(
        program,
        tmp_path / "out",
        [],
        *SMALL,
        *SKY,
        source,
        source.replace("temperature_file", "ice_file"),
        "t_end=1days",
        snapshots("ts rsus rsds siconc"),
    )
    ts, up, down = (load(tmp_path / "out", name)[-1] for name in ("ts", "rsus", "rsds"))
    np.testing.assert_allclose((up / down).sel(lat=-90), 0.65, rtol=1e-4)
    np.testing.assert_allclose((up / down).sel(lat=0, lon=-180, method="nearest"), 0.38, rtol=1e-4)
    assert float(ts.sel(lat=90).max()) < 255 < 271.99 < float(ts.sel(lat=0, method="nearest").min())


def test_land_follows_the_day_and_keeps_its_water(program, tmp_path):
    written = entries(
        {"short_name": ["ts", "mrso", "snw", "sftlf"], "period": "15mins", "writer": "h5"},
        {"short_name": ["pr", "evspsbl"], "period": "15mins", "writer": "h5"},
    )
    run(
        program,
        tmp_path,
        [],
        *SMALL,
        *SKY,
        half_land(tmp_path),
        "FLOAT_TYPE=Float64",
        "t_end=2days",
        "check_conservation=true",
        written,
    )
    ts, soil, snow, land, rain, evaporation = (
        load(tmp_path, name) for name in ("ts", "mrso", "snw", "sftlf", "pr", "evspsbl")
    )
    is_land = land[0].values > 0
    is_land &= soil.max("time").values < 150  # Elsewhere some runs off.
    stored = (soil + snow)[:, is_land]
    np.testing.assert_allclose(
        stored[-1] - stored[0], -900 * (rain + evaporation)[:-1, is_land].sum("time"), atol=1e-9
    )
    tropics = ts[96:-1, is_land & (abs(ts["lat"]) < 30).values]
    hour = (tropics.idxmax("time") / 3600 + tropics["lon"] / 15) % 24
    assert 12 < float(hour.median()) < 16
    assert 4 < float((tropics.max("time") - tropics.min("time")).median()) < 25
    assert (
        float(np.ptp(ts[:, (land[0] == 0).values & (abs(ts["lat"]) < 30).values].values, axis=0).max()) == 0
    )


def test_dry_soil_gives_no_water(program, tmp_path):
    run(
        program,
        tmp_path,
        [],
        *SMALL,
        *SKY,
        half_land(tmp_path),
        parameters(tmp_path, bucket_capacity=0.5),
        "t_end=1days",
        snapshots("evspsbl", reduction_time="average"),
    )
    evaporated = 86400 * load(tmp_path, "evspsbl")[0].sel(lat=-15, method="nearest")
    assert float(evaporated.sel(lon=slice(30, 150)).max()) < 0.6


@pytest.mark.parametrize("has_land", [False, True])
def test_currents_move_heat_and_add_none(program, tmp_path, has_land):
    slab = [
        "prognostic_surface=SlabOceanSST",
        "disable_surface_flux_tendency=true",
        "FLOAT_TYPE=Float64",
        "h_elem=6",
        "dt=30mins",
        "t_end=10hours",
    ]
    transport = parameters(tmp_path, ocean_heat_transport_amplitude=30)
    run(
        program,
        tmp_path,
        [],
        *SMALL,
        *slab,
        transport,
        *[half_land(tmp_path)] * has_land,
        snapshots("ts energyo", "10hours", writer="h5"),
    )
    ts, energy = load(tmp_path, "ts"), load(tmp_path, "energyo")
    heating = (ts[1] - ts[0]) * 40 * 1020 * 4184 / 36000
    at_sea = heating.where((heating["lon"] < -20) & (heating["lon"] > -160))
    assert float(at_sea.min()) == pytest.approx(-30, rel=0.01)
    assert float(at_sea.max()) == pytest.approx(30 * 2 * np.exp(-1.5) / np.cos(np.deg2rad(20)), rel=0.03)
    assert float(energy[1]) == pytest.approx(float(energy[0]), rel=1e-13)


def test_the_ocean_gives_none_of_the_water_that_land_does(program, tmp_path):
    mask = saved(xr.Dataset({"sftlf": field(100 + 0 * NORTH, "%")}), tmp_path / "land.nc")
    slab = ["prognostic_surface=SlabOceanSST", f"land_mask_file={mask}", "t_end=30mins"]
    run(program, tmp_path / "out", [], *SMALL, *SKY, *slab, snapshots("watera watero", "30mins"))
    air, ocean = (load(tmp_path / "out", name).diff("time").item() for name in ("watera", "watero"))
    assert air > 1e13
    assert ocean == 0


def test_a_file_heats_the_slab(program, tmp_path):
    source = saved(xr.Dataset({"qflux": field(50 + 0 * NORTH, "W m-2")}), tmp_path / "q.nc")
    slab = [
        "prognostic_surface=SlabOceanSST",
        "disable_surface_flux_tendency=true",
        "FLOAT_TYPE=Float64",
        "dt=1hours",
        "t_end=10hours",
    ]
    run(
        program,
        tmp_path / "out",
        [],
        *SMALL,
        *slab,
        f"ocean_heating_file={source}",
        snapshots("ts", "10hours"),
    )
    ts = load(tmp_path / "out", "ts")
    np.testing.assert_allclose(ts[1] - ts[0], 50 * 36000 / (40 * 1020 * 4184), rtol=1e-8)


def test_the_sea_of_rcemip_can_be_warmed(program, tmp_path):
    (tmp_path / "warm.toml").write_text("[sea_surface_warming]\nvalue = 4\n")
    case = [CONFIGS / "radiative_convective.yml"]
    settings = ["rad=gray", "t_end=0secs", f"toml=[{tmp_path / 'warm.toml'}]", snapshots("ts")]
    run(program, tmp_path / "out", case, *settings)
    assert load(tmp_path / "out", "ts").item() == 304


@needs_packages
@pytest.mark.usefixtures("references")
def test_the_earth_goes_on_at_twice_the_resolution_with_its_land(program, tmp_path):
    config, common = (
        [CONFIGS / "earth.yml"],
        ["z_elem=16", snapshots("snw ts massa", "2hours", spatial_mean="global")],
    )
    run(program, tmp_path / "a", config, *common, "h_elem=3", "t_end=2hours")
    run(
        program,
        tmp_path / "b",
        config,
        *common,
        "h_elem=6",
        "t_end=3hours",
        f"initial_checkpoint={tmp_path / 'a/day0.7200.nc'}",
    )
    for name, tolerance in {"massa": 1e-6, "ts": 0.005, "snw": 0.3}.items():
        assert float(load(tmp_path / "b", name)[0]) == pytest.approx(
            float(load(tmp_path / "a", name)[-1]), rel=tolerance
        )
