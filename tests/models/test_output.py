"""The numbers in output files, against what theory or the run's own snapshots give."""

import json
import shutil
import subprocess
from pathlib import Path

import netCDF4
import numpy as np
import pytest
import xarray as xr

CASES = Path(__file__).parent / "cases"
R, G = 287.0, 9.81
PRECISIONS = pytest.mark.parametrize("precision", ["Float32", "Float64"])


@pytest.fixture
def run(program, tmp_path):
    """Runs a case, or only the keys, and gives a function that reads the variable of a file."""

    def run(case=None, folder="out", **keys):
        command = [program, "run", "--output-dir", tmp_path / folder] + ([f"{case}.yml"] if case else [])
        for key, value in ({"output_default_diagnostics": False} | keys).items():
            command += ["--set", f"{key}={json.dumps(value)}"]
        result = subprocess.run(command, cwd=CASES, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
        return lambda stem: xr.load_dataset(tmp_path / folder / f"{stem}.nc", decode_times=False)[
            stem.split("_")[0]
        ]

    return run


def reductions(names, period, **more):
    """The three reductions, and a snapshot of every step."""
    return [{"short_name": names, "period": "1steps"} | more] + [
        {"short_name": names, "period": period, "reduction_time": kind} | more
        for kind in ("average", "min", "max")
    ]


def test_a_long_float32_mean_is_that_of_its_samples(run):
    entry = {"short_name": ["ts", "ta", "energyo"], "period": "30days", "reduction_time": "average"}
    read = run("float32_mean", diagnostics=[entry, {"short_name": entry["short_name"], "period": "1steps"}])
    for name, last_bits in (("ts", 0.51), ("ta", 2), ("energyo", 1)):
        mean = read(f"{name}_30d_average")[0]
        exact = read(f"{name}_1it_inst")[1:].astype(float).mean("time")
        assert mean.dtype == np.float32
        assert (abs(mean - exact) <= last_bits * np.spacing(mean)).all(), name
    assert np.ptp(read("ts_1it_inst").values) > 1


def test_a_daily_cycle_does_not_leak_into_the_first_mean(run):
    np.testing.assert_allclose(run("first_mean")("uas_1d_average"), [0, 0, 0], atol=2e-3)


def test_a_mean_weighs_time_across_a_new_step(run):
    run("mean_across_new_dt")
    mean = run("mean_across_new_dt", dt="5mins", t_end="5days")("uas_5d_average")
    # Each sample stands for the step before it, which costs 0.008 m/s.
    assert mean.item() == pytest.approx(20 / np.pi, abs=0.01)


def test_samples_that_do_not_divide_the_period_weigh_their_time(run):
    entry = {"short_name": ["ua", "uas"], "period": "1days", "reduction_time": "average"}
    snapshots = {"short_name": "uas", "period": "1hours"}
    read = run("first_mean", dt="10mins", diagnostics=[entry | {"compute_every": "7hours"}, snapshots])
    u = read("uas_1h_inst").values
    expected = [
        np.average(u[[7, 14, 21, 24]], weights=[7, 7, 7, 3]),
        np.average(u[[28, 35, 42, 48]], weights=[4, 7, 7, 6]),
    ]
    np.testing.assert_allclose(read("uas_1d_average")[:2], expected, atol=1e-12)
    np.testing.assert_allclose(read("ua_1d_average")[:2, 0], expected, atol=1e-12)


def test_precipitation_and_water_paths_close_the_budget_of_a_deep_atmosphere(run):
    read = run("deep_precipitation")
    water = read("watera_30s_inst").values / (4 * np.pi * 6.371e6**2)
    pr, prw, clwvi = (read(f"{name}_30s_inst").mean(["lat", "lon"]).values for name in ("pr", "prw", "clwvi"))
    assert water[0] - water[-1] > 1
    assert -30 * pr[:-1].sum() == pytest.approx(water[0] - water[-1], rel=1e-6)
    np.testing.assert_allclose(prw + clwvi, water, rtol=1e-5)


@pytest.mark.parametrize("more", [{}, {"z_stretch": True, "dz_bottom": 60, "FLOAT_TYPE": "Float32"}])
def test_shear_over_hills_has_no_vorticity(run, more):
    # Along the levels, the curl is shear times slope, 6e-5 /s.
    assert abs(run("vorticity_over_terrain", **more)("rv_1s_inst_native")[0]).max() < 5e-7


def test_there_is_no_wind_on_a_pole_that_holds_none(run):
    u = run("pole_wind")("ua_400s_inst")[0]
    assert abs(u.sel(lat=[-90, 90])).max() < 1e-4
    assert np.ptp(u.sel(lat=85).values, axis=-1).max() < 0.4


@pytest.mark.parametrize("levels", ["own", "heights", "pressures"])
def test_each_pole_has_one_wind_and_one_stress_also_in_reductions(run, levels):
    pressure = {"pressure_coordinates": True} if levels == "pressures" else {}
    ending = "_pressure" if pressure else ""
    read = run(
        h_elem=2,
        initial_condition="DryBaroclinicWave",
        topography="Hughes2023",
        rad="gray",
        dt="400secs",
        t_end="4800secs",
        netcdf_output_at_levels=levels != "heights",
        netcdf_interpolation_num_points=[8, 5, 10],
        diagnostics=reductions(["ua", "va", "uas", "vas", "tauu", "tauv"], "12steps", **pressure),
    )
    for east, north in (("ua", "va"), ("uas", "vas"), ("tauu", "tauv")):
        u, v = (read(f"{name}_1it_inst{ending}")[1:].sel(lat=90) for name in (east, north))
        size = float(abs(u).max())
        assert size > 0
        # A quarter turn further east, north has become what east was.
        np.testing.assert_allclose(v.roll(lon=-2), -u, atol=1e-5 * size)
        for kind, expected in (("average", u.mean("time")), ("min", u.min("time")), ("max", u.max("time"))):
            reduced = read(f"{east}_12it_{kind}{ending}")[0].sel(lat=90)
            np.testing.assert_allclose(reduced, expected, atol=1e-5 * size, err_msg=f"{east} {kind}")


@PRECISIONS
def test_shallow_water_has_the_mean_wind_across_the_poles_from_one_component(run, precision):
    entry = {"short_name": "va", "period": "1hours", "reduction_time": "average"}
    read = run(model="shallow_water", tilt=90, FLOAT_TYPE=precision, t_end="1hours", diagnostics=[entry])
    v = read("va_1h_average")[0]
    speed = 2 * np.pi * 6.37122e6 / (12 * 86400)
    assert abs(v + speed * np.sin(np.radians(v.lon))).max() < 0.05


def over_a_mountain(run, entries, **more):
    """Isothermal air at rest."""
    keys = {"h_elem": 6, "z_elem": 20, "z_max": 20000, "dz_bottom": 400, "topography": "DCMIP200"}
    keys |= {"initial_condition": "IsothermalProfile", "dt": "100secs", "t_end": "0secs"}
    return run(diagnostics=entries, **(keys | more))


@PRECISIONS
def test_pressure_levels_reach_the_ground_and_the_lid_and_no_further(run, precision):
    entry = {"short_name": ["zg", "ta", "pfull"], "period": "1hours", "pressure_coordinates": True}
    read = over_a_mountain(run, [entry, {"short_name": "ps", "period": "1hours"}], FLOAT_TYPE=precision)
    z, t, p = (read(f"{name}_1h_inst_pressure")[0] for name in ("zg", "ta", "pfull"))
    ps, level = read("ps_1h_inst")[0], z.pressure_level
    scale_height = R * float(t.mean()) / G
    exact = scale_height * np.log(float(ps.max()) / level)
    assert ps.min() < 90000
    assert z.where((level > ps + 1) | (exact > 20000)).isnull().all()
    assert z.where(ps > ps.max() - 1).notnull().any(["lat", "lon"]).equals((exact <= 20000) & (exact >= 0))
    assert abs(z - exact).where(exact < 3000).max() < 3
    assert abs(z - exact).max() < 60
    assert abs(p / level - 1).max() < 1e-5
    assert t.isnull().equals(z.isnull())


def test_the_1000_hpa_level_lies_below_the_lowest_centre(run):
    entry = {"short_name": ["zg", "ta"], "period": "1hours", "pressure_coordinates": True}
    own = {"short_name": ["ps", "ta"], "period": "1hours"}
    read = run(config="column", initial_condition="DecayingProfile", t_end="0secs", diagnostics=[entry, own])
    z, t = (read(f"{name}_1h_inst_pressure")[0].sel(pressure_level=1e5).item() for name in ("zg", "ta"))
    centres = read("ta_1h_inst")[0, :2]
    assert 50 < z < centres.z[0] - 50
    assert z == pytest.approx(R * t / G * np.log(read("ps_1h_inst").item() / 1e5), abs=0.5)
    assert t == pytest.approx(np.polyval(np.polyfit(centres.z, centres, 1), z), abs=1e-3)


def test_fixed_heights_are_missing_under_the_ground_and_hydrostatic_above_it(run):
    entry = {"short_name": ["zg", "pfull", "ta", "orog", "ps"], "period": "1hours"}
    read = over_a_mountain(run, [entry], netcdf_output_at_levels=False)
    z, p, t, ground, ps = (read(f"{name}_1h_inst")[0] for name in entry["short_name"])
    assert ground.max() > 1000
    assert z.where(z.z < ground - 0.01).isnull().all()
    assert z.sel(z=slice(2000, None)).notnull().all()
    lowland = ground.rolling(lat=5, lon=5, center=True).max() < 50
    assert z.isel(z=0).where(lowland).count() == lowland.sum() > 0
    assert abs(z - z.z).max() < 0.01
    error = abs(p / (ps.max() * np.exp(-G * z.z / (R * t.mean()))) - 1)
    assert error.isel(z=0).max() < 2e-4
    assert error.max() < 1e-2


def test_reductions_count_only_the_samples_that_have_a_level(run):
    # The pressure under a cold bubble swings about 1000 hPa.
    keys = {"config": "plane", "x_elem": 16, "x_max": 51200, "z_elem": 10, "z_max": 5000, "z_stretch": False}
    keys |= {
        "nh_poly": 2,
        "initial_condition": "DryDensityCurrentProfile",
        "dt": "0.25secs",
        "t_end": "40secs",
    }
    read = run(diagnostics=reductions("ta", "40secs", pressure_coordinates=True), **keys)
    samples = read("ta_1it_inst_pressure")[1:].astype(float)
    count = samples.count("time")
    assert ((count > 0) & (count < samples.time.size)).any()
    assert (count == 0).any()
    for kind, reduce in (("average", samples.mean), ("min", samples.min), ("max", samples.max)):
        np.testing.assert_allclose(read(f"ta_40s_{kind}_pressure")[0], reduce("time"), rtol=1e-7)


def test_cells_cover_the_sphere_once(run, tmp_path):
    ps = over_a_mountain(run, [{"short_name": "ps", "period": "1hours"}])("ps_1h_inst")[0]
    assert (ps.lon[0], ps.lon[-1], ps.lat[0], ps.lat[-1]) == (-180, 175, -90, 90)

    def cdo(*operators):
        command = ["cdo", "-s", "outputf,%.17g", *operators, tmp_path / "out/ps_1h_inst.nc"]
        return float(subprocess.run(command, capture_output=True, check=True).stdout)

    assert cdo("-fldsum", "-gridarea") == pytest.approx(4 * np.pi * 6.371e6**2, rel=1e-6)
    edges = xr.load_dataset(tmp_path / "out/ps_1h_inst.nc").lat_bnds
    area = np.sin(np.radians(edges)).diff("nv").squeeze()
    assert cdo("-fldmean") == pytest.approx(float(ps.astype(float).weighted(area).mean()), rel=1e-5)


def test_the_plain_mean_of_a_periodic_axis_is_right(run):
    keys = {"config": "box", "x_max": 25000, "y_max": 50000, "x_elem": 4, "y_elem": 4, "dt": "1secs"}
    read = run(
        topography="Cosine3D", t_end="0secs", diagnostics=[{"short_name": "orog", "period": "1secs"}], **keys
    )
    ground = read("orog_1s_inst")
    assert ground.shape == (1, 12, 12)
    assert ground.max() > 20
    assert abs(ground.mean()) < 1e-4


def test_vectors_and_missing_values_restart_bit_for_bit(run, program, tmp_path):
    entries = reductions("ua", "20steps")[1:] + reductions("va", "20steps", pressure_coordinates=True)[1:]
    keys = {"h_elem": 2, "initial_condition": "DryBaroclinicWave", "dt": "400secs", "t_end": "8000secs"}
    keys |= {"topography": "Hughes2023", "diagnostics": entries}
    run(folder="whole", dt_save_state_to_disk="11steps", **keys)
    run(folder="rest", restart_file=str(tmp_path / "whole/day0.4400.nc"), **keys)

    def diff(other):
        return subprocess.run(
            [program, "diff", tmp_path / "whole", tmp_path / other], capture_output=True, text=True
        )

    assert "0 of 6 files differ" in diff("rest").stdout

    # A fill value neither hides a difference nor passes for a value.
    for name, change, words in (
        ("more", lambda x: 2 * x, "1 of 6"),
        ("fewer", lambda x: np.ma.masked, "missing in one run"),
    ):
        shutil.copytree(tmp_path / "whole", tmp_path / name)
        with netCDF4.Dataset(tmp_path / name / "va_20it_average_pressure.nc", "a") as file:
            assert file["va"][:].mask.any()
            file["va"][0, 20] = change(file["va"][0, 20])
        result = subprocess.run(
            [program, "diff", tmp_path / "whole", tmp_path / name, "--rtol", "1e-6"],
            capture_output=True,
            text=True,
        )
        assert result.returncode == 1
        assert words in result.stdout
