#!/usr/bin/env python3
"""Plot each NetCDF file in a Meltemi output folder: its last record, and a column's history."""

import argparse
import re
import sys
import tomllib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import xarray as xr
from matplotlib import rc_context
from matplotlib.figure import Figure

import circulation

SECONDS_PER_DAY = 86400
TOTALS = ("mass", "energy", "water", "volume")
CHECKPOINT = re.compile(r"day\d+\.[\d.e-]+\.nc")


def read_field(dataset: xr.Dataset) -> xr.DataArray:
    """Return the file's one variable, with time in days."""
    for field in dataset.data_vars.values():
        if "short_name" in field.attrs and field.sizes.get("time", 0) > 0:
            days = field["time"].values / SECONDS_PER_DAY
            return field.assign_coords(time=("time", days, {"long_name": "Time", "units": "days"}))
    raise ValueError("holds no Meltemi records")


def in_hours_if_short(field: xr.DataArray) -> xr.DataArray:
    """Give the time in hours if it ends within three days."""
    days = field["time"].values
    return field.assign_coords(time=("time", 24 * days, {"units": "hours"})) if days[-1] <= 3 else field


def label(array: xr.DataArray) -> str:
    """Return a name with its units."""
    return f"{array.name} ({array.attrs.get('units', '1')})"


def distinct_longitudes(field: xr.DataArray) -> xr.DataArray:
    """Drop the second date line, which the files of release 1 have."""
    lon = field["lon"].values
    return field.isel(lon=slice(None, -1)) if np.isclose(lon[-1] - lon[0], 360) else field


def zonal_mean(field: xr.DataArray) -> xr.DataArray:
    """Average over longitude, without the missing values."""
    return distinct_longitudes(field).mean("lon", keep_attrs=True)


def global_mean(field: xr.DataArray) -> xr.DataArray:
    """Average over the sphere, weighting each value that is not missing by the area of its cell."""
    lat = np.deg2rad(field["lat"].values)
    edges = np.concatenate([lat[:1], (lat[1:] + lat[:-1]) / 2, lat[-1:]])
    weights = xr.DataArray(np.diff(np.sin(edges)), dims="lat")
    return distinct_longitudes(field).weighted(weights).mean(["lat", "lon"], keep_attrs=True)


def new_figure(title: str, x: xr.DataArray, y: xr.DataArray) -> Figure:
    """Return a figure with one labelled pair of axes."""
    figure = Figure(figsize=(9, 5), layout="constrained")
    figure.add_subplot(title=title, xlabel=label(x), ylabel=label(y))
    return figure


def curve(title: str, x: xr.DataArray, y: xr.DataArray) -> Figure:
    """Plot y against x."""
    figure = new_figure(title, x, y)
    figure.gca().plot(x.values, y.values, marker=".")
    figure.gca().grid(alpha=0.3)
    figure.gca().yaxis.set_inverted(y.name == "pressure_level")
    return figure


def shading(title: str, field: xr.DataArray, x: str, y: str) -> Figure:
    """Colour a field over two coordinates, as dots if it is on the native grid."""
    figure = new_figure(title, field[x], field[y])
    axes = figure.gca()
    finite = field.values[np.isfinite(field.values)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    colours = "viridis"
    if low < 0 < high:
        high = max(-low, high)
        low, colours = -high, "RdBu_r"
    if field.ndim == 1:
        size = 1e5 / max(field.size, 1000)
        dots = axes.scatter(field[x], field[y], size, field.values, cmap=colours, vmin=low, vmax=high)
        figure.colorbar(dots, label=label(field))
    else:
        values = field.transpose(y, x).values
        mesh = axes.pcolormesh(field[x], field[y], values, cmap=colours, vmin=low, vmax=high)
        figure.colorbar(mesh, label=label(field))
        axes.set(xlim=field[x].values[[0, -1]], ylim=field[y].values[[0, -1]])
        axes.yaxis.set_inverted(y == "pressure_level")
    return figure


def figures(field: xr.DataArray, level: int) -> Iterator[tuple[str, Figure]]:
    """Yield each kind of plot that suits the field, with its name."""
    name = field.attrs.get("long_name", str(field.name))
    if field.ndim == 1:
        yield "series", curve(name, field["time"], field)
        if str(field.name).startswith(TOTALS) and field[0] != 0:
            total = field.astype(float)
            change = ((total - total[0]) / abs(total[0])).rename("relative change").drop_attrs()
            yield "budget", curve(name, field["time"], change)
        return
    last = field.isel(time=-1).load()
    title = f"{name}, day {float(last['time']):g}"
    up = "pressure_level" if "pressure_level" in last.dims else "z"
    has_levels = up in last.dims
    east, north = ("lon", "lat") if "lat" in last.coords else ("x", "y")
    if north in last.dims and east not in last.coords:
        yield "zonal_mean", shading(title, last, north, up) if has_levels else curve(title, last[north], last)
    elif north in last.coords:
        layer = last.isel({up: level if up == "z" else -1 - level}) if has_levels else last
        height = f", {float(layer[up]):.0f} {layer[up].attrs.get('units', 'm')}" if has_levels else ""
        yield "map", shading(title + height, layer, east, north)
    elif "x" in last.dims or "member" in last.dims:
        kind, along = ("section", "x") if "x" in last.dims else ("members", "member")
        yield kind, shading(title, last, along, up) if has_levels else curve(title, last[along], last)
    if "lon" in last.dims:
        mean = zonal_mean(last)
        if has_levels:
            yield "zonal_mean", shading(f"{title}, zonal mean", mean, "lat", up)
            yield "profile", curve(f"{title}, global mean", global_mean(last), last[up])
        else:
            yield "zonal_mean", curve(f"{title}, zonal mean", mean["lat"], mean)
    elif last.dims == (up,):
        yield "profile", curve(title, last, last[up])
        if field.sizes["time"] > 1:
            yield "time_height", shading(name, in_hours_if_short(field), "time", up)


def beside(path: Path, name: str) -> xr.DataArray | None:
    """Return the variable of another file in that folder, if there is one."""
    if not path.with_name(name).is_file():
        return None
    return read_field(xr.open_dataset(path.with_name(name), engine="netcdf4", decode_times=False))


def eddy_flux(path: Path, va: xr.DataArray, name: str) -> tuple[str, xr.DataArray] | None:
    """Return what eddies carry northwards, and its title, as far as the files beside that of va give it."""
    other = beside(path, name + path.name.removeprefix("va"))
    if other is None:
        return None
    if "_inst" in path.name:
        fluxes = [circulation.zonal_covariance(va[k], other[k]) for k in range(va.sizes["time"])]
        return "mean of all snapshots", xr.concat(fluxes, "time").mean("time")
    stationary = circulation.zonal_covariance(va[-1], other[-1])
    ending = path.stem.removeprefix("va").replace("average", "covariance")
    for stem in (pair + ending + mean for pair in (f"{name}_va", f"va_{name}") for mean in ("_zonal", "")):
        if (transient := beside(path, f"{stem}.nc")) is not None:
            return "last period", stationary + (
                transient[-1].mean("lon") if "lon" in transient.dims else transient[-1]
            )
    return "stationary eddies of the last period", stationary


def circulation_figures(path: Path, dataset: xr.Dataset) -> Iterator[tuple[str, Figure]]:
    """Yield the plots that follow from snapshots or means of the northward wind, with the files beside it."""
    va = read_field(dataset)
    up = "pressure_level" if "pressure_level" in va.dims else "z"
    if not re.fullmatch(r"va_.*_(inst|average)(_pressure)?(_zonal)?", path.stem) or not {"lat", up} <= set(
        va.dims
    ):
        return
    if up == "pressure_level" and va.sizes[up] > 1:
        constants = tomllib.loads(dataset.attrs.get("meltemi_parameters", ""))
        radius = constants.get("planet_radius", {}).get("value", 6.371e6)
        gravity = constants.get("gravitational_acceleration", {}).get("value", 9.81)
        flow = circulation.streamfunction(va[-1], radius, gravity)
        yield "streamfunction", shading(f"Overturning, day {float(va['time'][-1]):g}", flow, "lat", up)
    if "lon" not in va.dims:
        return
    for name, carried, units in (("ta", "heat", "K m s-1"), ("ua", "momentum", "m2 s-2")):
        if found := eddy_flux(path, va, name):
            flux = found[1].rename(f"va' {name}'").assign_attrs(units=units)
            yield f"eddy_{carried}_flux", shading(f"Eddy flux of {carried}, {found[0]}", flux, "lat", up)
    if "_inst" in path.name and (ua := beside(path, "u" + path.name.removeprefix("v"))) is not None:
        jet = {up: 25000 if up == "pressure_level" else 10000}
        u, v = (distinct_longitudes(wind[-1]).sel(jet, method="nearest").fillna(0) for wind in (ua, va))
        spectrum = circulation.kinetic_energy_spectrum(u, v)
        title = (
            f"Kinetic energy at {float(u[up]):.0f} {u[up].attrs.get('units', 'm')}, day {float(u['time']):g}"
        )
        figure = curve(title, spectrum["total wavenumber"], spectrum)
        if spectrum.max() > 0:
            figure.gca().set(xscale="log", yscale="log")
        yield "spectrum", figure


def plot_file(path: Path, destination: Path, level: int) -> None:
    """Save the plots of one file."""
    with (
        rc_context({"axes.formatter.useoffset": False}),
        xr.open_dataset(path, engine="netcdf4", decode_times=False) as dataset,
    ):
        for kind, figure in chain(figures(read_field(dataset), level), circulation_figures(path, dataset)):
            destination.mkdir(parents=True, exist_ok=True)
            image = destination / f"{path.stem}_{kind}.png"
            figure.savefig(image, dpi=110)
            print(image)


def main(arguments: list[str] | None = None) -> int:
    """Run the command line, and return its exit code."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="an output folder, or the one that holds output_active")
    parser.add_argument("names", nargs="*", help="short names to plot (default: all)")
    parser.add_argument("--level", type=int, default=0, help="level of the maps; 0 is the lowest")
    parser.add_argument("--to", type=Path, help="folder for the images (default: FOLDER/quicklook)")
    options = parser.parse_intermixed_args(arguments)

    active = options.folder / "output_active"
    folder = active if active.is_dir() else options.folder
    paths: set[Path] = set()
    for pattern in [f"{name}_*.nc" for name in options.names] or ["*.nc"]:
        found = {path for path in folder.glob(pattern) if not CHECKPOINT.fullmatch(path.name)}
        if not found:
            parser.error(f"{folder} holds no file {pattern}")
        paths |= found

    failures = 0
    for path in sorted(paths):
        try:
            plot_file(path, options.to or folder / "quicklook", options.level)
        except (OSError, ValueError, IndexError) as error:
            print(f"{path}: {error}", file=sys.stderr)
            failures += 1
    return 2 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
