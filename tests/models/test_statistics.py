"""Covariances, spatial means, chosen levels, compression, and the variables that follow from the state."""

import subprocess

import numpy as np
import pytest
import xarray as xr
from earth_files import (
    GAS,
    GRAVITY,
    WIND,
    entries,
    load,
    on_pressures,
    refusal,
    saved,
    snapshots,
    temperature,
)
from test_program import CONFIGS, run

import quicklook

WAVE = ["h_elem=3", "z_elem=12", "topography=DCMIP200", "dt=15mins", "t_end=12hours"]
CONFIG = [CONFIGS / "baroclinic_wave.yml"]


@pytest.mark.parametrize("places", [{}, {"writer": "h5"}, {"pressure_levels": [1000, 850, 250]}], ids=str)
def test_covariances_are_those_of_the_snapshots(program, tmp_path, places):
    over = {"period": "12hours", "compute_every": "1hours", **places}
    written = entries(
        {"short_name": ["ua", "va", "ta"], "period": "1hours", **places},
        {"short_name": ["ua", "ta"], "reduction_time": "covariance", "with": "va", **over},
        {"short_name": "ta", "reduction_time": "variance", **over},
    )
    run(program, tmp_path / "whole", CONFIG, *WAVE, written, "dt_save_state_to_disk=5hours")
    run(
        program,
        tmp_path / "continued",
        CONFIG,
        *WAVE,
        written,
        f"restart_file={tmp_path / 'whole/day0.18000.nc'}",
    )
    for first, second, name, units in (
        ("ua", "va", "ua_va", "m2 s-2"),
        ("ta", "va", "ta_va", "K m s-1"),
        ("ta", "ta", "ta", "K2"),
    ):
        expected = xr.cov(
            *(load(tmp_path / "whole", f"{each}_1h")[1:] for each in (first, second)), "time", ddof=0
        )
        found = load(tmp_path / "whole", f"{name}_12h")
        np.testing.assert_allclose(found[0], expected, atol=1e-6 * float(abs(expected).max()))
        np.testing.assert_array_equal(load(tmp_path / "continued", f"{name}_12h"), found)
        assert found.attrs["units"] == units


@pytest.mark.parametrize("reduction", ["inst", "average", "max", "variance"])
def test_a_zonal_mean_is_that_of_the_map(program, tmp_path, reduction):
    entry = {
        "short_name": ["ua", "ta"],
        "period": "6hours",
        "reduction_time": reduction,
        "pressure_levels": [900, 500],
    }
    run(program, tmp_path, CONFIG, *WAVE, entries(entry, entry | {"spatial_mean": "zonal"}))
    for name in ("ua", "ta"):
        whole = xr.load_dataset(tmp_path / f"{name}_6h_{reduction}_pressure.nc")[name].astype(float)
        assert bool(whole.isnull().any())
        np.testing.assert_allclose(load(tmp_path, f"{name}_*_zonal"), whole.mean("lon"), rtol=3e-7, atol=1e-9)


def test_a_global_mean_closes_the_budget(program, tmp_path):
    moist = [
        "initial_condition=MoistBaroclinicWave",
        "microphysics_model=0M",
        "FLOAT_TYPE=Float64",
        "t_end=0secs",
        "h_elem=10",
    ]
    run(program, tmp_path, CONFIG, *WAVE, *moist, snapshots("prw clwvi watera", spatial_mean="global"))
    path = load(tmp_path, "prw") + load(tmp_path, "clwvi")
    np.testing.assert_allclose(4 * np.pi * 6.371e6**2 * path, load(tmp_path, "watera"), rtol=1e-6)


def test_compressed_files_hold_the_same(program, tmp_path):
    written = entries(
        {"short_name": ["ta", "massa"], "period": "3hours"},
        {"short_name": "ua", "period": "6hours", "reduction_time": "average", "pressure_coordinates": True},
    )
    for level in (0, 2):
        run(program, tmp_path / str(level), CONFIG, *WAVE, written, f"netcdf_compression={level}")
    assert (
        subprocess.run([program, "diff", tmp_path / "0", tmp_path / "2"], capture_output=True).returncode == 0
    )
    for name in ("ta_3h_inst.nc", "ua_6h_average_pressure.nc"):
        plain, small = (tmp_path / level / name for level in "02")
        assert small.stat().st_size < 0.8 * plain.stat().st_size
        xr.testing.assert_equal(xr.load_dataset(small), xr.load_dataset(plain))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"reduction_time": "covariance"}, "needs a second variable"),
        ({"with": "va"}, "needs reduction_time: covariance"),
        ({"reduction_time": "covariance", "with": "vaa"}, "did you mean va?"),
        ({"pressure_levels": [85000]}, "give the levels in hPa"),
        ({"spatial_mean": "zonal", "writer": "h5"}, "needs writer: netcdf"),
    ],
)
def test_an_entry_that_cannot_be_met_is_refused(program, fields, message):
    assert message in refusal(program, snapshots("ta", **fields))


@pytest.mark.parametrize("ground", ["NoWarp", "Hughes2023"])
def test_divergence_and_potential_vorticity_of_a_known_flow(program, tmp_path, ground):
    data = on_pressures()
    # A northward wind that grows with height, so that sloping levels see a false divergence.
    data["v"] = (
        (np.cos(np.deg2rad(data["lat"])) * data["z"] / GRAVITY / 1000)
        .transpose(*data["u"].dims)
        .assign_attrs(units="m/s")
    )
    grid = [
        "h_elem=16",
        "z_elem=20",
        "dz_bottom=300",
        "deep_atmosphere=false",
        f"topography={ground}",
        "t_end=0secs",
        "output_default_diagnostics=false",
    ]
    run(
        program,
        tmp_path / "out",
        [],
        *grid,
        f"initial_file={saved(data, tmp_path / 'in.nc')}",
        snapshots("div pv zg pfull", writer="h5"),
    )
    divergence, pv, z, p = (load(tmp_path / "out", name)[0, 4:12] for name in ("div", "pv", "zg", "pfull"))
    north = np.deg2rad(z["lat"])
    away = abs(z["lat"]) < 80
    expected = -2 * np.sin(north) * z / 1000 / 6.371e6
    assert float(abs(divergence - expected).where(away).max()) < 0.15 * float(abs(expected).max())
    stability = (1e5 / p) ** (2 / 7) * (2 / 7 * temperature(p) - 15) / p
    expected = GRAVITY * 2 * (7.2921159e-5 + WIND / 6.371e6) * np.sin(north) * stability
    assert float(abs(pv - expected).where(away).max()) < 0.03 * float(abs(expected).max())


def test_the_pressure_velocity_is_the_change_of_pressure_along_the_flow(program, tmp_path):
    names = ("wap", "wa", "rhoa", "zg", "ua", "va")
    settings = [
        "h_elem=6",
        "z_elem=20",
        "dt=5mins",
        "t_end=3hours",
        "topography=Hughes2023",
        "FLOAT_TYPE=Float64",
    ]
    run(program, tmp_path, CONFIG, *settings, snapshots(" ".join(names), "5mins", pressure_levels=[600]))
    wap, wa, rho, z, ua, va = (load(tmp_path, f"{name}_").sel(lat=slice(20, 70)) for name in names)
    metres = np.deg2rad(6.371e6)
    along = ua * z.differentiate("lon") / np.cos(np.deg2rad(z["lat"])) + va * z.differentiate("lat")
    expected = GRAVITY * rho * (z.differentiate("time") + along / metres - wa)
    assert float(np.sqrt(((wap - expected)[-2] ** 2).mean() / (wap[-2] ** 2).mean())) < 0.2


def test_cape_of_the_tropical_sounding(program, tmp_path):
    column = [
        "config=column",
        "initial_condition=RCEMIPIIProfile_300",
        "microphysics_model=0M",
        "z_elem=300",
        "z_max=24000",
        "z_stretch=false",
    ]
    run(
        program,
        tmp_path,
        [],
        *column,
        "output_default_diagnostics=false",
        "t_end=0secs",
        snapshots("cape ta pfull husv"),
    )
    ta, p, q = (load(tmp_path, name).values[0] for name in ("ta", "pfull", "husv"))

    # Bolton's saturation and the pseudo-adiabatic lapse rate. Ice adds a little to the model's.
    def saturation(t, at):
        vapor = 611.2 * np.exp(17.67 * (t - 273.15) / (t - 29.65))
        return 0.622 * vapor / (at - 0.378 * vapor)

    parcel, vapor, cape = ta[0], q[0], 0
    for k in range(1, len(p)):
        most, step = saturation(parcel, p[k - 1]), np.log(p[k] / p[k - 1])
        cloudy = most <= vapor * 1.001
        parcel += (
            step
            * (GAS * parcel + cloudy * 2.5e6 * most)
            / (1004.5 + cloudy * 2.5e6**2 * most / (461.5 * parcel**2))
        )
        vapor = min(vapor, saturation(parcel, p[k]))
        cape -= cloudy * GAS * step * max(parcel * (1 + 0.608 * vapor) - ta[k] * (1 + 0.608 * q[k]), 0)
    assert cape < float(load(tmp_path, "cape")[0]) < 1.35 * cape


def test_total_cover_without_radiation_lies_between_its_overlaps(program, tmp_path):
    run(program, tmp_path, [CONFIGS / "bomex.yml"], "t_end=3hours", snapshots("clt cl", "3hours"))
    total, layers = load(tmp_path, "clt")[-1], load(tmp_path, "cl_")[-1]
    assert 1 < 0.9999 * float(layers.max()) <= float(total) < 100 * (1 - float((1 - layers / 100).prod()))


def test_a_tracer_keeps_the_name_of_a_derived_variable(program, tmp_path):
    run(
        program,
        tmp_path,
        [],
        "tracers=[{name: pv, peak: 3, z: 0, depth: 1e9}]",
        "t_end=0secs",
        "output_default_diagnostics=false",
        snapshots("pv"),
    )
    np.testing.assert_allclose(load(tmp_path, "pv"), 3, rtol=1e-6)


def test_the_plot_tool_draws_the_circulation(program, tmp_path):
    levels = {"period": "6hours", "pressure_coordinates": True}
    written = entries(
        {"short_name": ["ua", "va", "ta"], **levels},
        {"short_name": ["va", "ta"], "reduction_time": "average", **levels},
        {"short_name": "ta", "reduction_time": "covariance", "with": "va", "spatial_mean": "zonal", **levels},
        {"short_name": ["ps", "ta"], "period": "6hours", "spatial_mean": "global"},
    )
    run(program, tmp_path, CONFIG, *WAVE, written)
    assert quicklook.main([str(tmp_path)]) == 0
    drawn = {path.stem for path in (tmp_path / "quicklook").iterdir()}
    of_snapshots = {
        f"va_6h_inst_pressure_{kind}"
        for kind in ("streamfunction", "eddy_heat_flux", "eddy_momentum_flux", "spectrum")
    }
    assert (
        of_snapshots
        | {"va_6h_average_pressure_eddy_heat_flux", "ta_va_6h_covariance_pressure_zonal_zonal_mean"}
        <= drawn
    )
