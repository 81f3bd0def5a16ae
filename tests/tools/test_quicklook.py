"""Tests of tools/quicklook.py."""

from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from matplotlib.image import imread

import quicklook

COORDINATES = {
    "time": np.array([0.0, 86400.0]),
    "z": np.array([100.0, 900.0]),
    "lat": np.linspace(-90, 90, 91),
    "lon": np.linspace(-180, 180, 9),
}


def field(name: str, *dimensions: str) -> xr.DataArray:
    coordinates = {key: COORDINATES[key] for key in ("time", *dimensions)}
    shape = [len(values) for values in coordinates.values()]
    values = np.arange(np.prod(shape), dtype=float).reshape(shape)
    return xr.DataArray(values, coordinates, name=name, attrs={"short_name": name, "units": "K"})


def test_unit_zonal_mean_counts_the_date_line_once() -> None:
    ones = xr.ones_like(field("ps", "lat", "lon"))
    np.testing.assert_allclose(quicklook.zonal_mean(ones * np.cos(np.deg2rad(ones["lon"]))), 0, atol=1e-15)


def test_unit_global_mean_weights_by_area() -> None:
    ones = xr.ones_like(field("ps", "lat", "lon"))
    mean = quicklook.global_mean(ones * np.sin(np.deg2rad(ones["lat"])) ** 2)
    np.testing.assert_allclose(mean, 1 / 3, rtol=1e-3)


def test_unit_global_mean_leaves_out_missing_values() -> None:
    ones = xr.ones_like(field("ta", "lat", "lon").isel(lon=slice(8)))
    # The north holds 1, and a quarter of the south holds 6.
    gaps = xr.where(ones["lat"] > 0, ones, 6 * ones.where((ones["lon"] < -100) & (ones["lat"] < 0)))
    np.testing.assert_allclose(quicklook.global_mean(gaps), 2)


def test_integration_a_level_that_is_all_missing_is_plotted(tmp_path: Path) -> None:
    ta = field("ta", "z", "lat", "lon").isel(lon=slice(8))
    ta.where(ta["z"] > 100).to_netcdf(tmp_path / "ta.nc", encoding={"ta": {"_FillValue": 1e20}})
    assert quicklook.main([str(tmp_path)]) == 0
    assert len(list((tmp_path / "quicklook").iterdir())) == 3


def test_integration_each_shape_gets_its_plots(tmp_path: Path) -> None:
    folder = tmp_path / "output_active"
    folder.mkdir()
    native = field("rv", "z", "lon").rename(lon="node")
    native = native.assign_coords(lon=native["node"], lat=native["node"] / 2).drop_vars("node")
    for array in (field("ta", "z", "lat", "lon"), field("ps", "lat", "lon"), field("ua", "z"), native):
        array.to_netcdf(folder / f"{array.name}_1d.nc")
    (field("massa") + 1).assign_attrs(short_name="massa").to_netcdf(folder / "massa_1d.nc")

    assert quicklook.main([str(tmp_path)]) == 0
    images = sorted((folder / "quicklook").iterdir())
    assert [image.stem.replace("_1d", "") for image in images] == [
        "massa_budget",
        "massa_series",
        "ps_map",
        "ps_zonal_mean",
        "rv_map",
        "ta_map",
        "ta_profile",
        "ta_zonal_mean",
        "ua_profile",
        "ua_time_height",
    ]
    assert all(imread(image).std() > 0 for image in images)


def test_integration_planes_and_columns_are_plotted_and_checkpoints_are_not(tmp_path: Path) -> None:
    field("box", "z", "lat", "lon").rename(lon="x", lat="y").to_netcdf(tmp_path / "box.nc")
    field("slice", "z", "lon").rename(lon="x").to_netcdf(tmp_path / "slice.nc")
    field("many", "z", "lon").rename(lon="member").to_netcdf(tmp_path / "many.nc")
    (tmp_path / "day1.3600.nc").touch()

    assert quicklook.main([str(tmp_path)]) == 0
    images = sorted(image.stem for image in (tmp_path / "quicklook").iterdir())
    assert images == ["box_map", "many_members", "slice_section"]


def test_unit_pressure_falls_upwards_and_the_first_map_is_the_lowest() -> None:
    plots = dict(quicklook.figures(field("ta", "z", "lat", "lon").rename(z="pressure_level"), level=0))
    assert ", 900 " in plots["map"].axes[0].get_title()
    assert [plots[kind].axes[0].yaxis_inverted() for kind in ("map", "zonal_mean", "profile")] == [
        False,
        True,
        True,
    ]


def test_unit_a_budget_is_the_change_relative_to_the_start() -> None:
    total = field("energya").copy(data=[-4.0, -3.0])
    curve = dict(quicklook.figures(total, level=0))["budget"].axes[0].lines[0]
    np.testing.assert_array_equal(curve.get_ydata(), [0, 0.25])


def test_integration_bad_input_is_named(tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    with pytest.raises(SystemExit, match="2"):
        quicklook.main([str(tmp_path)])
    (tmp_path / "damaged.nc").write_text("not NetCDF")
    field("massa").to_netcdf(tmp_path / "massa_1d.nc")
    assert quicklook.main([str(tmp_path)]) == 2
    assert "damaged.nc" in capsys.readouterr().err
    assert (tmp_path / "quicklook/massa_1d_series.png").exists()
