"""Runs that start from three-dimensional files, and that are nudged towards them."""

import subprocess

import numpy as np
import pytest
import xarray as xr
from earth_files import (
    EAST,
    FERRET,
    GRAVITY,
    NCAR,
    NORTH,
    WIND,
    axis,
    entries,
    field,
    geopotential,
    load,
    needs_packages,
    on_pressures,
    pressure,
    refusal,
    saved,
    snapshots,
    state_at,
    temperature,
)
from test_program import run

GRID = [
    "h_elem=4",
    "z_elem=20",
    "dz_bottom=200",
    "deep_atmosphere=false",
    "output_default_diagnostics=false",
    "disable_surface_flux_tendency=true",
]
HILL = 2500 * np.exp(-((NORTH - 0.5) ** 2 + (EAST - 2) ** 2) / 0.1)
ETA = np.linspace(0.1, 1, 24) ** 2 - 0.003


def old_era5():
    data = on_pressures().rename(lat="latitude", lon="longitude").isel(latitude=slice(None, None, -1))
    data = data.expand_dims(
        time=axis("time", [1051920], units="hours since 1900-01-01 00:00:00.0", calendar="gregorian")["time"]
    )
    data["time"].attrs.update(units="hours since 1900-01-01 00:00:00.0", calendar="gregorian")
    for each in data.data_vars.values():
        low, high = float(each.min()), float(each.max())
        each.encoding.update(
            dtype="int16",
            scale_factor=(high - low + 1e-9) / 65000,
            add_offset=(low + high) / 2,
            _FillValue=-32767,
        )
    return data


def new_era5():
    data = (
        on_pressures()
        .rename(lat="latitude", lon="longitude", level="pressure_level")
        .isel(pressure_level=slice(None, None, -1))
    )
    data["pressure_level"].attrs["units"] = "hPa"
    data = data.expand_dims(valid_time=[1577923200]).assign_coords(number=0, expver="0001")
    data["valid_time"].attrs.update(units="seconds since 1970-01-01", calendar="proleptic_gregorian")
    return data


def masked_under_ground():
    data = on_pressures().rename(t="ta", u="ua", v="va", q="hus")
    data["zg"] = field(data["z"] / GRAVITY, "m")
    return data.drop_vars("z").where(data["zg"] > HILL)


def without_geopotential():
    return on_pressures().drop_vars("z").assign(slp=field(pressure(0, NORTH) / 100, "hPa"))


def on_heights():
    p = pressure(1000 * axis("height", np.linspace(0, 35, 36), units="km"), NORTH)
    return state_at(p).drop_vars("z").assign(pres=field(p, "Pa"))


def on_heights_without_pressure():
    return on_heights().drop_vars("pres").assign(ps=field(pressure(HILL, NORTH), "Pa"), orog=field(HILL, "m"))


def hybrid(**attributes):
    level = axis("lev", 1000 * ETA, units="hPa", **attributes)
    b = (level / 1000) ** 2
    ps = pressure(HILL, NORTH)
    data = state_at(1e5 * (level / 1000 - b) + b * ps).drop_vars("z").rename(t="T", u="U", v="V", q="Q")
    data = data.assign(
        hyam=level / 1000 - b, hybm=b, P0=1e5, PS=field(ps, "Pa"), PHIS=field(GRAVITY * HILL, "m2/s2")
    )
    for name in ("hyam", "hybm"):
        data[name].attrs = {}
    data["lev"].attrs = {"units": "hPa", **attributes}
    return data


def hybrid_with_formula():
    data = hybrid(formula_terms="ap: ap b: b ps: PS").rename(hybm="b")
    return data.assign(ap=1e5 * data["hyam"]).drop_vars(["hyam", "P0"])


LAYOUTS = {
    "old ERA5": old_era5,
    "new ERA5": new_era5,
    "masked": masked_under_ground,
    "sea-level pressure": without_geopotential,
    "heights": on_heights,
    "heights alone": on_heights_without_pressure,
    "CAM": lambda: hybrid(long_name="hybrid level at midpoints"),
    "CF hybrid": hybrid_with_formula,
}


def start(program, folder, source, *settings):
    levels = snapshots("zg ta ua hus", pressure_levels=[500, 200])
    return run(
        program,
        folder,
        [],
        f"initial_file={source}",
        "microphysics_model=0M",
        *GRID,
        "t_end=0secs",
        levels,
        *settings,
    )


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_air_over_our_own_terrain(program, tmp_path, layout):
    start(program, tmp_path / "out", saved(LAYOUTS[layout](), tmp_path / "in.nc"), "topography=DCMIP200")
    zg, ta, ua, hus = (load(tmp_path / "out", name) for name in ("zg", "ta", "ua", "hus"))
    p, north = zg["pressure_level"], np.deg2rad(zg["lat"])
    assert float(np.sqrt(((zg - geopotential(p, north) / GRAVITY) ** 2).mean())) < 6
    assert float(abs(ta - temperature(p)).max()) < 0.2
    assert float(abs(ua - WIND * np.cos(north)).max()) < 0.3
    assert float(abs(hus / (2e-4 * (p / 1e5) ** 3) - 1).max()) < 0.12


def test_a_logarithm_of_the_surface_pressure_can_show_flat_ground(program, tmp_path):
    ps = pressure(0, NORTH)
    data = on_pressures().drop_vars("z").assign(lnsp=field(np.log(ps), "1"))
    start(program, tmp_path / "out", saved(data, tmp_path / "in.nc"))
    zg = load(tmp_path / "out", "zg")
    exact = geopotential(zg["pressure_level"], np.deg2rad(zg["lat"])) / GRAVITY
    assert float(np.sqrt(((zg - exact) ** 2).mean())) < 6


def test_a_balanced_file_starts_in_balance_and_on_its_date(program, tmp_path):
    settings = ["t_end=6hours", snapshots("ps wa", "1hours")]
    start(program, tmp_path / "out", saved(new_era5(), tmp_path / "in.nc"), *settings)
    ps = load(tmp_path / "out", "ps")
    assert ps["time"].attrs["units"] == "seconds since 2020-01-02T00:00:00"
    assert float(abs(ps - ps[0]).max()) < 40
    assert float(abs(load(tmp_path / "out", "wa")).max()) < 1e-3


@pytest.mark.parametrize("levels", [{}, {"pressure_coordinates": True}], ids=["model", "pressure"])
def test_a_run_starts_from_the_output_of_another(program, tmp_path, levels):
    wave = [
        "initial_condition=MoistBaroclinicWave",
        "microphysics_model=0M",
        "topography=DCMIP200",
        *GRID,
        "t_end=2hours",
    ]
    compared = {"short_name": ["ps"], "period": "2hours"}
    run(
        program,
        tmp_path / "a",
        [],
        *wave,
        entries(
            {
                "short_name": ["ta", "ua", "va", "hus", "zg" if levels else "pfull"],
                "period": "2hours",
                **levels,
            },
            compared,
        ),
    )
    files = [str(path) for path in (tmp_path / "a").glob("*_inst*.nc")]
    run(program, tmp_path / "b", [], *wave[1:], f"initial_file={files}", "t_start=2hours", entries(compared))
    assert (
        float(np.sqrt(((load(tmp_path / "b", "ps")[0] - load(tmp_path / "a", "ps")[-1]) ** 2).mean())) < 100
    )


def with_hole():
    data = on_pressures()
    data["u"].loc[{"level": 500, "lat": slice(0, 40), "lon": slice(40, 100)}] = np.nan
    return data


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: on_pressures().drop_vars("v"), "The northward_wind is missing"),
        (lambda: on_pressures().drop_vars("q"), "The humidity is missing"),
        (lambda: on_pressures().drop_vars("z"), "The levels have pressures alone"),
        (
            lambda: on_pressures().assign(t=lambda d: field(d["t"] - 273.15, "K")),
            'contradict its units, "K". They would suit degC',
        ),
        (lambda: on_pressures().assign(q=lambda d: field(d["q"], "g/kg")), "They would suit kg/kg"),
        (lambda: on_pressures().assign(z=lambda d: field(d["z"], "m")), "They would suit m2/s2"),
        (
            lambda: on_pressures().assign(z=lambda d: field(d["z"] / GRAVITY, "m2/s2")),
            "0.102 times what its pressures",
        ),
        (
            lambda: on_pressures().assign(u=lambda d: field(d["u"], "furlongs")),
            'the unknown units "furlongs"',
        ),
        (lambda: on_pressures().assign(u=lambda d: d["u"].rename(level="other")[1:]), "lies on other levels"),
        (lambda: on_pressures().sel(lat=slice(0, 90)), "does not cover"),
        (lambda: hybrid(long_name="hybrid").drop_vars("PHIS"), "their height is missing"),
        (lambda: hybrid(long_name="hybrid").drop_vars("hybm"), "need formula_terms"),
        (with_hole, "(variable u) has a gap around"),
    ],
)
def test_what_is_wrong_with_a_file_is_named(program, tmp_path, make, message):
    assert message in refusal(
        program, f"initial_file={saved(make(), tmp_path / 'in.nc')}", "microphysics_model=0M"
    )


def test_variables_may_be_named_in_the_config(program, tmp_path):
    usual = start(program, tmp_path / "a", saved(on_pressures(), tmp_path / "a.nc"))
    odd = saved(
        on_pressures().rename(t="var130").assign(u=lambda d: field(d["u"], "furlongs")), tmp_path / "b.nc"
    )
    named = start(
        program, tmp_path / "b", odd, "initial_variables={temperature: var130, eastward_wind: {units: m/s}}"
    )
    assert named["state_hash"] == usual["state_hash"]
    assert "knows only temperature" in refusal(
        program, f"initial_file={odd}", "initial_variables={ta: var130}"
    )


@needs_packages
def test_kelvins_that_are_called_celsius_are_refused(program):
    assert 'contradict its units, "C". They would suit K' in refusal(
        program, f"initial_file={NCAR / 'nc4uvt.nc'}"
    )


@needs_packages
def test_a_reanalysis_keeps_its_heights_and_starts_without_a_shock(program, references, tmp_path):
    era5 = references / "data/earth/era5_tl31_19590102T00.nc"
    earth = [
        "topography=Earth",
        f"topography_file={FERRET / 'etopo60.cdf'}",
        "h_elem=12",
        "z_elem=31",
        "dz_bottom=80",
        "deep_atmosphere=true",
    ]
    written = entries(
        {"short_name": "zg", "period": "1hours", "pressure_levels": [500], "output_name": "zg"},
        {"short_name": "ps", "period": "1steps"},
    )
    start(
        program,
        tmp_path,
        era5,
        *earth,
        "t_end=1hours",
        "netcdf_interpolation_num_points=[64, 181, 31]",
        written,
    )
    zg, ps = load(tmp_path, "zg")[0, 0], load(tmp_path, "ps")
    given = xr.load_dataset(era5)["geopotential"].sel(level=500) / 9.80665
    given = given.assign_coords(longitude=(given["longitude"] + 180) % 360 - 180)
    on_rows = zg.sel(lon=given["longitude"], method="nearest", tolerance=1e-6).values
    error = given - np.array([np.interp(given["latitude"], zg["lat"], column) for column in on_rows.T])
    assert float(np.sqrt((error**2).weighted(np.cos(np.deg2rad(given["latitude"]))).mean())) < 10
    assert (
        float(np.sqrt(((ps - ps[0]) ** 2).weighted(np.cos(np.deg2rad(ps["lat"]))).mean(["lat", "lon"])).max())
        < 100
    )


def test_a_value_that_is_not_needed_is_noted(program, tmp_path):
    given = [
        f"initial_file={saved(on_pressures(), tmp_path / 'in.nc')}",
        "initial_variables={sea_level_pressure: {value: 1e5}}",
    ]
    result = subprocess.run(
        [program, "check", "--set", given[0], "--set", given[1]], capture_output=True, text=True
    )
    assert "sea_level_pressure in initial_variables has no effect" in result.stdout


def test_seeds_give_different_members(program, tmp_path):
    source = saved(on_pressures(), tmp_path / "in.nc")
    hashes = [
        start(program, tmp_path / str(k), source, f"perturbation_seed={seed}")["state_hash"]
        for k, seed in enumerate(("~", 1, 2, 1))
    ]
    assert (len(set(hashes)), hashes[1]) == (3, hashes[3])


def test_nudging_follows_the_records_of_its_file(program, tmp_path):
    warmer = on_pressures().assign(t=lambda d: field(d["t"] + 2, "K"), q=lambda d: field(2 * d["q"], "kg/kg"))
    records = xr.concat([on_pressures(), warmer], axis("time", [0, 12], units="hours since 2010-01-01"))
    records["time"].attrs["units"] = "hours since 2010-01-01"
    source = saved(records, tmp_path / "in.nc")
    nudging = [
        f"nudging_file={source}",
        "nudged=[wind, temperature, humidity]",
        "check_conservation=true",
        "dt=10mins",
    ]
    start(
        program,
        tmp_path / "out",
        source,
        *nudging,
        "t_end=12hours",
        snapshots("ta hus", "12hours", spatial_mean="global"),
    )
    ta, hus = (load(tmp_path / "out", name).sel(z=5000, method="nearest") for name in ("ta", "hus"))
    # Behind a ramp, by a time of half its length.
    share = 1 - (1 - np.exp(-2)) / 2
    assert float(ta[1] - ta[0]) == pytest.approx(2 * share, rel=0.1)
    assert float(hus[1] / hus[0] - 1) == pytest.approx(share, rel=0.05)
    assert "but the model needs 2010-01-02" in refusal(program, f"nudging_file={source}", "t_end=1days")


def test_nudging_spins_up_the_wind(program, tmp_path):
    rest = [
        "initial_condition=IsothermalProfile",
        f"nudging_file={saved(on_pressures(), tmp_path / 'in.nc')}",
        "nudged=[wind]",
    ]
    run(program, tmp_path / "out", [], *GRID, *rest, "t_end=10mins", "dt=1mins", snapshots("ua", "10mins"))
    equator = load(tmp_path / "out", "ua")[-1].sel(lat=0, z=8000, method="nearest")
    np.testing.assert_allclose(equator, WIND * (1 - np.exp(-600 / 21600)), rtol=0.02)
