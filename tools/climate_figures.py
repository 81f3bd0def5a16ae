#!/usr/bin/env python3
"""Compares the last year of a run with observations. It needs configs/parts/climate.yml."""

import argparse
from pathlib import Path

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from quicklook import global_mean

WINDS = Path("/usr/share/ncarg/data/cdf/uv300.nc")
COADS = Path("/usr/share/ferret-vis/data/coads_climatology.cdf")
MONTHS = {"January": 1, "July": 7}


def last_year(folders: list[Path], name: str) -> xr.DataArray:
    """Return the last twelve monthly means of a variable, by the number of the month."""
    paths = [path for folder in folders for path in folder.glob(f"{name}_1M_average*.nc")]
    field = xr.concat([xr.load_dataset(path)[name] for path in paths], "time").sortby("time")[-12:]
    field = field.squeeze([axis for axis in field.dims if axis != "time" and field.sizes[axis] == 1])
    return field.assign_coords(time=field["time"].dt.month).sortby("time")


def jets(wind: xr.DataArray) -> str:
    """Return the speed and the latitude of the strongest westerlies of each hemisphere."""
    halves = (wind.sel(lat=slice(-90, 0)), wind.sel(lat=slice(0, 90)))
    return " and ".join(f"{half.max():.1f} m/s at {half.idxmax('lat'):.0f}°" for half in halves)


def observed_pressure(like: xr.DataArray) -> xr.DataArray:
    """Return COADS's monthly sea-level pressure in hPa, at the nearest of its points."""
    given = xr.load_dataset(COADS, decode_times=False)["SLP"]
    near = given.sel(COADSX=(like["lon"] - 20) % 360 + 20, COADSY=like["lat"], method="nearest")
    return near.isel(TIME=like["time"] - 1)


def pattern_correlation(ours: xr.DataArray, theirs: xr.DataArray) -> float:
    """Return it by area, about their own means, where both have values."""
    weights = xr.ones_like(ours) * np.cos(np.deg2rad(ours["lat"]))
    return float(xr.corr(ours, theirs, weights=weights))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="those of the run and its continuations")
    parser.add_argument("--picture", type=Path)
    options = parser.parse_args()
    wind, pressure = last_year(options.folders, "ua"), last_year(options.folders, "mslp") / 100
    observed_wind, observed = xr.load_dataset(WINDS)["U"].mean("lon"), observed_pressure(pressure)
    figure = Figure(figsize=(11, 6), layout="constrained")
    axes = figure.subplots(2, 2)
    for column, (title, month) in enumerate(MONTHS.items()):
        if month not in wind["time"]:
            continue
        ours, theirs = wind.sel(time=month), observed_wind.sel(time=month)
        print(f"{title} jets: {jets(ours)}; observed, {jets(theirs)}")
        likeness = pattern_correlation(pressure.sel(time=month), observed.sel(time=month))
        print(f"{title} pressure: r = {likeness:.2f}")
        axes[0, column].plot(ours["lat"], ours, theirs["lat"], theirs)
        axes[0, column].set(title=f"{title}, 300 hPa", xlabel="Latitude", ylabel="Eastward wind, m/s")
        axes[0, column].legend(["Meltemi", "Observed"])
    annual = [
        pressure.mean("time"),
        observed.mean("time").where(observed.count("time") == observed.sizes["time"]),
    ]
    print(f"Mean pressure of {pressure.sizes['time']} months: r = {pattern_correlation(*annual):.2f}")
    for panel, field, title in zip(axes[1], annual, ("Meltemi", "COADS"), strict=True):
        figure.colorbar(
            panel.pcolormesh(field["lon"], field["lat"], field.transpose("lat", "lon"), vmin=985, vmax=1030)
        )
        panel.set_title(f"Sea-level pressure, hPa: {title}")
    rain = -86400 * float(global_mean(last_year(options.folders, "pr")).mean())
    longwave, reflected, sunlight = (
        float(last_year(options.folders, name).mean()) for name in ("rlut", "rsut", "rsdt")
    )
    print(
        f"Rain: {rain:.2f} mm a day\nOutgoing longwave: {longwave:.1f} W/m²\nReflected: {reflected:.1f} W/m²"
    )
    print(f"Imbalance at the top: {sunlight - reflected - longwave:.1f} W/m²")
    if options.picture:
        figure.savefig(options.picture, dpi=80)


if __name__ == "__main__":
    main()
