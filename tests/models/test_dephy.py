"""Case files of the DEPHY collection, as they come and with the changes that other cases have."""

import json
import subprocess

import numpy as np
import pytest
import xarray as xr
from earth_files import snapshots
from test_columns import outside, read
from test_program import run

NAMES = ["thetaa", "ta", "rhoa", "hus", "husv", "clw", "cl", "ua", "va", "lwp", "pr", "evu", "ustar", "hfss"]
AVERAGES = (
    f"diagnostics={json.dumps([{'short_name': NAMES, 'period': '10mins', 'reduction_time': 'average'}])}"
)


@pytest.fixture
def case(references):
    return lambda name: next((references / "reference/columns/dephy").glob(f"{name}_*.nc"))


@pytest.fixture
def edited(case, tmp_path):
    def edit(name, change=None, **attributes):
        data = xr.load_dataset(case(name), decode_times=False).assign_attrs(attributes)
        (change(data) if change else data).to_netcdf(tmp_path / "edited.nc")
        return tmp_path / "edited.nc"

    return edit


def check(program, path):
    return subprocess.run(
        [program, "check", "--set", f"dephy_file={path}"], capture_output=True, text=True, timeout=20
    )


@pytest.mark.parametrize(
    ("name", "own", "settings"), [("GABLS1", "gabls1", []), ("BOMEX", "bomex", ["t_end=6hours"])]
)
def test_a_file_alone_meets_the_ranges_of_its_case(program, references, case, tmp_path, name, own, settings):
    run(
        program,
        tmp_path,
        [],
        f"dephy_file={case(name)}",
        "output_default_diagnostics=false",
        AVERAGES,
        *settings,
    )
    assert outside(own, tmp_path, references) == {}


def test_a_file_sets_the_date_and_the_length(program, case, tmp_path):
    run(
        program,
        tmp_path,
        [],
        f"dephy_file={case('RICO')}",
        "check_conservation=true",
        snapshots("ts", "1days"),
    )
    ground = xr.load_dataset(tmp_path / "ts_1d_inst.nc").ts
    assert ground.time.values[[0, -1]].astype("datetime64[D]").astype(str).tolist() == [
        "2004-12-27",
        "2004-12-30",
    ]
    np.testing.assert_allclose(ground, 299.8)


def test_the_arctic_cloud_lasts_under_the_models_own_radiation(program, case, tmp_path):
    run(
        program,
        tmp_path,
        [],
        f"dephy_file={case('ISDAC')}",
        "check_conservation=true",
        snapshots("lwp rsdt", "1hours"),
    )
    # Large-eddy simulations have 10 to 60 g/m², with and without ice.
    assert ((read(tmp_path, "lwp")[1:] > 0.01) & (read(tmp_path, "lwp")[1:] < 0.06)).all()
    # Noon at 157°W is at 22:30 UTC, and the file starts at 18:00.
    assert int(read(tmp_path, "rsdt").argmax("time")) == 4


def test_the_wind_follows_its_nudging_under_deep_convection(program, case, tmp_path):
    settings = ["deep_convection=betts_miller", "check_conservation=true", snapshots("ua ta", "1days")]
    run(program, tmp_path, [], f"dephy_file={case('DYNAMO')}", *settings)
    given = xr.load_dataset(case("DYNAMO"), decode_times=False).isel(time=slice(-3, None))
    for name, tolerance in (("ua", 1.5), ("ta", 1.5)):
        ours = read(tmp_path, name).isel(time=-1).sel(z=slice(1000, 15000))
        observed = np.interp(ours.z, given.zh_forc[-1], given[f"{name}_nud"].mean("time"))
        assert float(np.sqrt(((ours - observed) ** 2).mean())) < tolerance


def test_heating_acts_at_constant_pressure_and_once(program, edited, tmp_path):
    def warmed(data):
        rate = 0 * data.wa + np.where(data.zh_forc < 2000, 1e-4, 0)
        return data.assign(
            tnta_adv=rate * (data.pa_forc / 1e5) ** (2 / 7), tntheta_adv=rate, tnthetal_adv=rate
        )

    quiet = {"adv_ta": 1, "adv_theta": 1, "adv_thetal": 1, "forc_wa": 0, "radiation": "off"}
    settings = [
        "turbconv=~",
        "disable_surface_flux_tendency=true",
        "t_end=2hours",
        snapshots("thetaa", "2hours"),
    ]
    run(program, tmp_path / "out", [], f"dephy_file={edited('BOMEX', warmed, **quiet)}", *settings)
    theta = read(tmp_path / "out", "thetaa").sel(z=slice(600, 1500))
    np.testing.assert_allclose(theta[-1] - theta[0], 0.72, rtol=0.03)


def test_a_day_over_land_with_given_fluxes_and_a_roughness(program, edited, tmp_path):
    def land(data):
        sun = np.sin(2 * np.pi * data.time / 86400)
        return data.assign(
            hfss=np.maximum(140 * sun, -20), hfls=np.maximum(400 * sun, 0), z0=0 * sun + 0.035
        ).drop_vars("tskin")

    path = edited("BOMEX", land, surface_type="land", surface_forcing_wind="z0")
    run(
        program,
        tmp_path / "out",
        [],
        f"dephy_file={path}",
        "check_conservation=true",
        snapshots("hfls ustar tke", "1hours"),
    )
    evaporating, friction, energy = (read(tmp_path / "out", name) for name in ("hfls", "ustar", "tke"))
    assert float(evaporating[6]) == pytest.approx(400, rel=0.01)
    assert friction[6] > 1.5 * friction[18] > 0
    assert energy[6].sum() > 10 * energy[18].sum()


def test_levels_may_come_from_the_top_down(program, case, edited, tmp_path):
    paths = [case("DYNAMO"), edited("DYNAMO", lambda data: data.isel(lev=slice(None, None, -1)))]
    runs = [
        run(program, tmp_path / str(k), [], f"dephy_file={path}", "t_end=1hours")
        for k, path in enumerate(paths)
    ]
    assert runs[0]["state_hash"] == runs[1]["state_hash"]


@pytest.mark.parametrize(
    ("change", "attributes", "message"),
    [
        (
            None,
            {"surface_forcing_moisture": "mrsos"},
            "surface_forcing_moisture = 'mrsos', which is not built",
        ),
        (None, {"surface_forcing_temp": "none"}, "surface_forcing_temp = 'none', which is not built"),
        (lambda data: data.assign(tnql_adv=data.wa), {"adv_ql": 1}, "asks for adv_ql, which is not built"),
        (None, {"nudging_ua": 3600}, "lacks the variable ua_nud"),
        (None, {"forc_geo": "yes"}, "has the text 'yes' in forc_geo"),
        (None, {"end_date": "1969-06-23 00:00:00"}, "not after its start_date"),
        (lambda data: data.rename(lev="lev_ta"), {}, "not its *_DEF_driver.nc"),
        (lambda data: data.assign(pa=data.pa / 100), {}, "It must be in Pa"),
        (lambda data: data.assign(qt=data.qt * 1000), {}, "initial humidity from 0 to 17"),
        (lambda data: data.assign(wa=data.wa.where(data.time < 7200)), {}, "missing values in wa"),
    ],
)
def test_what_is_lacking_or_wrong_is_named(program, edited, change, attributes, message):
    result = check(program, edited("BOMEX", change, **attributes))
    assert (result.returncode, message in result.stderr) == (2, True), result.stderr
