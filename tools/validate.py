#!/usr/bin/env python3
"""Prints the figures of a validation case from its output folder, and can draw its picture."""

import argparse
from collections.abc import Callable
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.axes import Axes

Figures = dict[str, float]


def load(path: Path) -> xr.Dataset:
    """With each point of a periodic axis once; the files of release 1 have both ends, and no cells."""
    data = xr.load_dataset(path, decode_times=False)
    repeating = [axis for axis in ("lon", "x") if axis in data.dims and "bounds" not in data[axis].attrs]
    return data.isel({axis: slice(-1) for axis in repeating})


def asymmetry(field: xr.DataArray, west: float = 0) -> float:
    """The greatest difference from the mirror image, between `west` and the end of the periodic x axis."""
    mirrored = np.roll(field.values[:, ::-1], round(west / float(field.x[1])) + 1, axis=1)
    return float(abs(field - mirrored).sel(x=slice(west, None)).max())


def series(folder: Path, name: str) -> xr.DataArray:
    files = sorted(folder.glob(f"{name}_*_inst*.nc"))
    if not files:
        raise SystemExit(f"{folder} holds no snapshots of {name}. Run the case's config first.")
    return load(files[0])[name]


def last(folder: Path, name: str) -> xr.DataArray:
    return series(folder, name).isel(time=-1)


def draw_section(axes: Axes, field: xr.DataArray, label: str) -> None:
    limit = float(abs(field).max())
    shading = axes.contourf(
        field.x / 1e3, field.z / 1e3, field, np.linspace(-limit, limit, 22), cmap="RdBu_r"
    )
    plt.colorbar(shading, label=label, format="%.2g")
    axes.set(xlabel="x, km", ylabel="z, km")


def straka(folder: Path, axes: Axes) -> Figures:
    center = 25600
    cold, u, w = (last(folder, name) for name in ("thetaa", "ua", "wa"))
    cold = cold - 300
    draw_section(axes, cold.sel(x=slice(center, center + 18000), z=slice(0, 4500)), "θ - 300 K")
    east = slice(center, None)
    ground = cold.isel(z=0).sel(x=east)
    k = int(np.flatnonzero(ground < -1)[-1])
    front = np.interp(-1, ground[k : k + 2], ground.x[k : k + 2])
    return {
        "front, m": float(front) - center,
        "least θ', K": float(cold.min()),
        "greatest u, m/s": float(u.sel(x=east).max()),
        "least u, m/s": float(u.sel(x=east).min()),
        "greatest w, m/s": float(w.max()),
        "least w, m/s": float(w.min()),
        "asymmetry, K": asymmetry(cold),
    }


def schar(folder: Path, axes: Axes) -> Figures:
    w, theory = (last(folder, name).sel(z=slice(0, 13000)) for name in ("wa", "wapredicted"))
    shown = slice(0.3 * float(w.x[-1]), 0.8 * float(w.x[-1]))
    draw_section(axes, w.sel(x=shown).clip(-0.06, 0.06), "w, m/s; lines: linear theory")
    lines = theory.sel(x=shown)
    axes.contour(lines.x / 1e3, lines.z / 1e3, lines, [-0.03, -0.01, 0.01, 0.03], colors="k", linewidths=0.6)
    return {"correlation of w with theory": float(xr.corr(w, theory))}


def inertia_gravity_wave(folder: Path, axes: Axes) -> Figures:
    warm = last(folder, "thetaa") - 300 * np.exp(1e-4 / 9.81 * last(folder, "thetaa").z)
    draw_section(axes, warm, "θ', K")
    return {
        "least θ', K": float(warm.min()),
        "greatest θ', K": float(warm.max()),
        "greatest |w|, m/s": float(abs(last(folder, "wa")).max()),
        "asymmetry about 160 km, K": asymmetry(warm, west=20e3),
    }


def rising_bubble(folder: Path, axes: Axes) -> Figures:
    warm = last(folder, "thetaa") - 300
    draw_section(axes, warm, "θ - 300 K")
    axes.set_aspect("equal")
    plt.gcf().set_size_inches(4.4, 3.2)
    return {
        "top of θ' > 0.1 K, m": float(warm.z.where(warm.max("x") > 0.1).max()),
        "greatest w, m/s": float(last(folder, "wa").max()),
        "asymmetry, K": asymmetry(warm),
    }


def mountain_at_rest(folder: Path, axes: Axes) -> Figures:
    speed = (last(folder, "ua") ** 2 + last(folder, "va") ** 2) ** 0.5
    dots = axes.scatter(speed.lon, speed.lat, c=speed.max("z"), s=4)
    plt.colorbar(dots, label="Greatest wind in the column, m/s")
    axes.set(xlabel="Longitude", ylabel="Latitude")
    return {
        "greatest wind, m/s": float(speed.max()),
        "greatest |w|, m/s": float(abs(last(folder, "wa")).max()),
    }


def jablonowski_williamson(folder: Path, axes: Axes, reference: Path | None = None) -> Figures:
    ps = last(folder, "ps").sel(lat=slice(0, 90))
    ps = ps.assign_coords(lon=ps.lon % 360).sortby("lon")
    plt.colorbar(axes.contourf(ps.lon, ps.lat, ps / 100, 20), label="Surface pressure, hPa")
    axes.set(xlabel="Longitude", ylabel="Latitude")
    figures = {"least surface pressure, hPa": float(ps.min()) / 100}
    if reference:
        lon, lat, theirs = np.loadtxt(reference, delimiter=",", skiprows=1, unpack=True)
        ours = ps.sel(lon=xr.DataArray(lon), lat=xr.DataArray(lat), method="nearest").values
        mean_square = np.average((ours - theirs) ** 2, weights=np.cos(np.radians(lat)))
        figures["RMS difference from the reference, Pa"] = float(np.sqrt(mean_square))
    return figures


def climate(folder: Path, name: str, spin_up_days: float) -> xr.DataArray:
    """The zonal mean of the averages that start after the spin-up."""
    files = sorted(folder.glob(f"{name}_*_average.nc"))
    if not files:
        raise SystemExit(f"{folder} holds no averages of {name}. Run the case's config first.")
    data = load(files[0])
    late = data[name].isel(time=(data.time_bnds[:, 0] >= spin_up_days * 86400).values)
    if late.time.size == 0:
        raise SystemExit(f"{folder} holds no averages from day {spin_up_days:g} on.")
    return late.mean(["time", "lon"])


def held_suarez(
    folder: Path, axes: Axes, reference: Path | None = None, spin_up_days: float = 200
) -> Figures:
    u, pressure, ps = (climate(folder, name, spin_up_days) for name in ("ua", "pfull", "ps"))
    sigma = (pressure / ps).transpose(*u.dims)
    levels = np.arange(-34, 35, 4)
    panels = [(axes, "Meltemi", u.lat.broadcast_like(u).transpose(*u.dims).values, sigma.values, u.values)]
    if reference:
        table = np.loadtxt(reference, delimiter=",", skiprows=1)
        columns = table.reshape(len(np.unique(table[:, 0])), -1, table.shape[1])
        axes.remove()
        left, right = plt.gcf().subplots(1, 2, sharey=True)
        panels = [
            (left, *panels[0][1:]),
            (right, "Reference", columns[..., 1], columns[..., 0], columns[..., 2]),
        ]
    for panel, title, latitude, level, wind in panels:
        shading = panel.contourf(latitude, level, wind, levels, cmap="RdBu_r", extend="both")
        panel.set(xlabel="Latitude", ylim=(1, 0), title=title)
    panels[0][0].set(ylabel="p / surface pressure")
    plt.colorbar(shading, label="Eastward wind, m/s")

    figures = {}
    for side, half in (("southern", slice(-90, 0)), ("northern", slice(0, 90))):
        troposphere = u.where(sigma > 0.1).sel(lat=half)
        core = troposphere.stack(point=u.dims).idxmax().item()
        place = dict(zip(u.dims, core, strict=True))
        figures[f"{side} jet, m/s"] = float(troposphere.max())
        figures[f"{side} jet's latitude"] = float(place["lat"])
        figures[f"{side} jet's sigma"] = float(sigma.sel(place))
        figures[f"{side} surface westerlies, m/s"] = float(u.isel(z=0).sel(lat=half).max())
    return figures


def aquaplanet(folder: Path, axes: Axes, spin_up_days: float = 60) -> Figures:
    rain, evaporation = (climate(folder, name, spin_up_days) * 86400 for name in ("pr", "evspsbl"))
    axes.plot(rain.lat, -rain, label="Precipitation")
    axes.plot(rain.lat, evaporation, label="Evaporation")
    axes.set(xlabel="Latitude", ylabel="mm a day")
    axes.legend()
    area = np.cos(np.radians(rain.lat.values))
    return {
        "mean precipitation, mm/day": float(np.average(-rain, weights=area)),
        "mean evaporation, mm/day": float(np.average(evaporation, weights=area)),
        "greatest sea temperature, K": float(climate(folder, "ts", spin_up_days).max()),
        "greatest eastward wind, m/s": float(climate(folder, "ua", spin_up_days).max()),
    }


def main() -> None:
    cases: dict[str, Callable[[Path, Axes], Figures]] = {
        "straka": straka,
        "schar": schar,
        "inertia_gravity_wave": inertia_gravity_wave,
        "rising_bubble": rising_bubble,
        "mountain_at_rest": mountain_at_rest,
        "jablonowski_williamson": lambda folder, axes: jablonowski_williamson(
            folder, axes, options.reference
        ),
        "held_suarez": lambda folder, axes: held_suarez(folder, axes, options.reference, **spin_up),
        "aquaplanet": lambda folder, axes: aquaplanet(folder, axes, **spin_up),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=cases, help="the name of its file in configs/")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--picture", type=Path, help="a PNG file to write")
    parser.add_argument(
        "--reference",
        type=Path,
        help="a CSV file: lon, lat, Pa for jablonowski_williamson; sigma, lat, u for held_suarez",
    )
    parser.add_argument("--spin-up", type=float, help="days to leave out of a climate")
    options = parser.parse_args()
    if options.reference and options.case not in ("jablonowski_williamson", "held_suarez"):
        parser.error("only jablonowski_williamson and held_suarez take --reference")
    if options.spin_up is not None and options.case not in ("held_suarez", "aquaplanet"):
        parser.error("only held_suarez and aquaplanet take --spin-up")
    spin_up = {} if options.spin_up is None else {"spin_up_days": options.spin_up}

    figure, axes = plt.subplots(figsize=(8, 3.2), layout="constrained")
    for name, value in cases[options.case](options.folder, axes).items():
        print(f"{name}: {value:.5g}")
    if options.picture:
        figure.savefig(options.picture, dpi=90)


if __name__ == "__main__":
    main()
