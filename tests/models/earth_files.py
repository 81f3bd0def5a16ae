"""A steady zonal flow whose every value is known, and helpers to write it and to run from it."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
import xarray as xr

NCAR = Path("/usr/share/ncarg/data/cdf")
FERRET = Path("/usr/share/ferret-vis/data")
needs_packages = pytest.mark.skipif(
    not (NCAR.is_dir() and FERRET.is_dir()), reason="libncarg-data or ferret-datasets is not installed."
)
GAS, GRAVITY, WIND, COOLING = 287.0, 9.81, 20.0, 15.0
DIP = 6.371e6 * 7.2921159e-5 * WIND + WIND**2 / 2
LAT, LON = np.arange(-90, 90.1, 3), np.arange(0, 360, 10.0)
PRESSURES = 100.0 * np.array([5, 10, 30, 50, 100, 150, 200, 300, 400, 500, 600, 700, 850, 925, 1000])


def axis(name, values, **attributes):
    return xr.DataArray(values, {name: (name, values, attributes)}, name)


NORTH, EAST = (
    np.deg2rad(axis("lat", LAT, units="degrees_north")),
    np.deg2rad(axis("lon", LON, units="degrees_east")),
)


def temperature(p):
    return 290 + COOLING * np.log(p / 1e5)


def geopotential(p, north):
    x = np.log(p / 1e5)
    return -GAS * (290 * x + COOLING * x**2 / 2) - DIP * np.sin(north) ** 2


def pressure(z, north):
    depth = (GRAVITY * z + DIP * np.sin(north) ** 2) / GAS
    return 1e5 * np.exp((np.sqrt(290**2 - 2 * COOLING * depth) - 290) / COOLING)


def field(values, units, **attributes):
    return (
        (values + 0 * NORTH + 0 * EAST)
        .transpose(..., "lat", "lon")
        .drop_attrs(deep=False)
        .assign_attrs(units=units, **attributes)
    )


def state_at(p):
    """Under the short names of ECMWF."""
    return xr.Dataset(
        {
            "t": field(temperature(p), "K"),
            "u": field(0 * p + WIND * np.cos(NORTH), "m s**-1"),
            "v": field(0 * p, "m s**-1"),
            "z": field(geopotential(p, NORTH), "m**2 s**-2"),
            "q": field(2e-4 * (p / 1e5) ** 3, "kg kg**-1"),
        }
    )


def on_pressures():
    return state_at(100 * axis("level", PRESSURES / 100, units="millibars"))


def entries(*diagnostics):
    return f"diagnostics={json.dumps(diagnostics)}"


def snapshots(names, period="1days", **fields):
    return entries({"short_name": names.split(), "period": period, **fields})


def load(folder, pattern):
    (path,) = folder.glob(f"{pattern}*.nc")
    dataset = xr.load_dataset(path, decode_times=False)
    return next(each for each in dataset.data_vars.values() if "short_name" in each.attrs).astype(float)


def saved(dataset, path, **options):
    dataset.to_netcdf(path, **options)
    return path


def refusal(program, *settings):
    options = [word for setting in settings for word in ("--set", setting)]
    result = subprocess.run([program, "check", *options], capture_output=True, text=True, timeout=60)
    assert result.returncode == 2, result.stderr
    return result.stderr
