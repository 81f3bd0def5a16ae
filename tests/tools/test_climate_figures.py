"""The comparison with observations, on a run that equals them."""

import sys

import numpy as np
import pytest
import xarray as xr

import climate_figures

pytestmark = pytest.mark.skipif(
    not (climate_figures.WINDS.exists() and climate_figures.COADS.exists()),
    reason="libncarg-data or ferret-datasets is not installed.",
)


def test_only_the_last_year_counts_and_months_are_matched(tmp_path, monkeypatch, capsys):
    time = xr.DataArray(np.arange("1988-03", "1990-03", dtype="datetime64[M]").astype("M8[ns]"), dims="time")
    time = time.assign_coords(time=time)
    month, is_late = time.dt.month, time >= np.datetime64("1989-03")
    coads = xr.load_dataset(climate_figures.COADS, decode_times=False)["SLP"]
    pressure = coads.rename(COADSX="lon", COADSY="lat").isel(TIME=month - 1).drop_vars("TIME").fillna(1000)
    winds = xr.load_dataset(climate_figures.WINDS)["U"].mean("lon").rename(time="month")
    fields = {
        "mslp": 100 * pressure.assign_coords(lon=(pressure["lon"] + 180) % 360 - 180).sortby("lon"),
        "ua": winds.sel(month=month, method="nearest").drop_vars("month").expand_dims(pressure_level=[3e4]),
        "pr": xr.full_like(pressure, -3 / 86400),
    } | {name: flux * is_late for name, flux in {"rlut": 240.0, "rsut": 98.0, "rsdt": 340.0}.items()}
    for name, values in fields.items():
        late = values.where(is_late, 0).transpose("time", ...).drop_encoding()
        late.to_dataset(name=name).to_netcdf(tmp_path / f"{name}_1M_average.nc")

    monkeypatch.setattr(sys, "argv", ["", str(tmp_path), "--picture", str(tmp_path / "climate.png")])
    climate_figures.main()
    printed = capsys.readouterr().out
    assert "January jets: 34.7 m/s at -49° and 31.8 m/s at 29°; observed, 34.7" in printed
    assert "July jets: 32.2 m/s at -29° and 14.5 m/s at 49°; observed, 32.2" in printed
    assert printed.count("r = 1.00") == 3
    assert "Rain: 3.00 mm" in printed
    assert "Imbalance at the top: 2.0 W" in printed
    assert (tmp_path / "climate.png").exists()
