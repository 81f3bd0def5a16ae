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


def series(folder: Path, name: str) -> xr.DataArray:
    files = sorted(folder.glob(f"{name}_*_inst*.nc"))
    if not files:
        raise SystemExit(f"{folder} holds no snapshots of {name}. Run the case's config first.")
    return xr.load_dataset(files[0], decode_times=False)[name]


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
        "asymmetry, K": float(abs(cold - cold.values[:, ::-1]).max()),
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
    mirrored = warm.sel(x=slice(20e3, 300e3))
    return {
        "least θ', K": float(warm.min()),
        "greatest θ', K": float(warm.max()),
        "greatest |w|, m/s": float(abs(last(folder, "wa")).max()),
        "asymmetry about 160 km, K": float(abs(mirrored - mirrored.values[:, ::-1]).max()),
    }


def rising_bubble(folder: Path, axes: Axes) -> Figures:
    warm = last(folder, "thetaa") - 300
    draw_section(axes, warm, "θ - 300 K")
    axes.set_aspect("equal")
    plt.gcf().set_size_inches(4.4, 3.2)
    return {
        "top of θ' > 0.1 K, m": float(warm.z.where(warm.max("x") > 0.1).max()),
        "greatest w, m/s": float(last(folder, "wa").max()),
        "asymmetry, K": float(abs(warm - warm.values[:, ::-1]).max()),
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
    ps = last(folder, "ps").sel(lat=slice(0, 90)).isel(lon=slice(0, -1))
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
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=cases, help="the name of its file in configs/")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--picture", type=Path, help="a PNG file to write")
    parser.add_argument(
        "--reference", type=Path, help="for jablonowski_williamson: a CSV file of lon, lat, Pa"
    )
    options = parser.parse_args()
    if options.reference and options.case != "jablonowski_williamson":
        parser.error("only jablonowski_williamson takes --reference")

    figure, axes = plt.subplots(figsize=(8, 3.2), layout="constrained")
    for name, value in cases[options.case](options.folder, axes).items():
        print(f"{name}: {value:.5g}")
    if options.picture:
        figure.savefig(options.picture, dpi=90)


if __name__ == "__main__":
    main()
