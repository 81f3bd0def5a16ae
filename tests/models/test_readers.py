"""xarray, CDO and a CF checker read what the real program writes."""

import subprocess

import numpy as np
import pytest
import xarray as xr
from compliance_checker.base import BaseCheck
from compliance_checker.suite import CheckSuite

HOURLY = "t_end: 1hours, diagnostics: [{short_name: ta, period: 1hours}]"
RUNS = {
    "sphere": """h_elem: 2, t_end: 2hours, diagnostics: [{short_name: [ta, ps, massa], period: 1hours},
        {short_name: [ua, ps], period: 1hours, writer: h5}], rad: gray""",
    "terrain": f"h_elem: 2, topography: DCMIP200, {HOURLY}",
    "heights": f"h_elem: 2, topography: DCMIP200, netcdf_output_at_levels: false, {HOURLY}",
    "box": f"config: box, x_elem: 2, y_elem: 2, x_max: 4e6, y_max: 4e6, {HOURLY}",
    "column": f"config: column, {HOURLY}",
    "ensemble": "config: column, ensemble_size: 3, ensemble: [{name: latitude, from: 0, to: 60}], " + HOURLY,
    "pressure": """h_elem: 2, t_end: 1hours, microphysics_model: 0M,
        diagnostics: [{short_name: [ta, hus], period: 1hours, pressure_coordinates: true}]""",
    "tilted": """model: shallow_water, tilt: 60, h_elem: 12, t_end: 0secs,
        netcdf_interpolation_num_points: [72, 37, 1], diagnostics: [{short_name: [h, ua], period: 1hours}]""",
}


@pytest.fixture(scope="module")
def output(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("output")
    for name, config in RUNS.items():
        (folder / f"{name}.yml").write_text("{" + config + "}")
        subprocess.run([program, "run", folder / f"{name}.yml", "--output-dir", folder / name], check=True)
    return folder


@pytest.fixture(scope="module")
def files(output):
    paths = sorted(output.glob("*/*_*.nc"))
    assert {path.parent.name for path in paths} == RUNS.keys()
    return paths


def cdo(*arguments):
    result = subprocess.run(["cdo", "-s", *arguments], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, ""), arguments
    return result.stdout.split()


@pytest.mark.filterwarnings("error")
def test_xarray_decodes_every_file(files):
    for path in files:
        dataset = xr.load_dataset(path, decode_coords="all")
        field = dataset[path.name.split("_")[0]]
        assert dataset.time[0] == np.datetime64("2010-01-01")
        has_gaps = path.parent.name in ("heights", "pressure") and "_FillValue" in field.encoding
        assert np.isfinite(field).any() if has_gaps else np.isfinite(field).all(), path
        assert "t_end: " in dataset.meltemi_config
        assert dataset.meltemi_version


def test_cdo_finds_the_same_values_and_times(files):
    for path in files:
        name = path.name.split("_")[0]
        dataset = xr.load_dataset(path, mask_and_scale=False)
        values = np.array(cdo("outputf,%.17g", f"-selname,{name}", path), dtype=float)
        np.testing.assert_array_equal(values, dataset[name].values.ravel(), str(path))
        np.testing.assert_array_equal(np.array(cdo("showtimestamp", path), "datetime64[ns]"), dataset.time)


def fails(result):
    return result.value[0] < result.value[1] if isinstance(result.value, tuple) else result.value is False


@pytest.mark.filterwarnings("ignore:The ioos_sos checker")
def test_the_cf_checker_finds_no_error(files):
    suite = CheckSuite()
    suite.load_all_available_checkers()
    errors = []
    for path in files:
        with suite.load_dataset(str(path)) as dataset:
            results, crashes = suite.run_all(dataset, ["cf:1.8"])["cf:1.8"]
        assert results
        assert not crashes
        errors += [
            (path.name, result.msgs)
            for result in results
            if result.weight == BaseCheck.HIGH and fails(result)
        ]
    assert errors == []


def test_poles_and_the_date_line_are_right(output):
    tilt, radius, day = np.deg2rad(60), 6.37122e6, 86400
    speed = 2 * np.pi * radius / (12 * day)
    h = xr.load_dataset(output / "tilted/h_1h_inst.nc").h[0]
    u = xr.load_dataset(output / "tilted/ua_1h_inst.nc").ua[0]
    lon, lat = np.deg2rad(h.lon), np.deg2rad(h.lat)
    along_axis = np.sin(lat) * np.cos(tilt) - np.cos(lon) * np.cos(lat) * np.sin(tilt)
    depth = (2.94e4 - (radius * 7.292e-5 * speed + speed**2 / 2) * along_axis**2) / 9.80616
    assert abs(h - depth).max() < 3
    assert (
        abs(u - speed * (np.cos(lat) * np.cos(tilt) + np.cos(lon) * np.sin(lat) * np.sin(tilt))).max() < 0.1
    )
    assert np.ptp(h.sel(lat=[-90, 90]).values, axis=1).max() < 1e-3

    path = output / "tilted/h_1h_inst.nc"
    for place, expected in (("lon=180_lat=30", h.sel(lon=-180, lat=30)), ("lon=20_lat=90", h[-1, 0])):
        assert float(cdo("outputf,%.17g", f"-remapnn,{place}", path)[0]) == pytest.approx(float(expected))
