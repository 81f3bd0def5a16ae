#!/usr/bin/env python3
"""Print the figures by which a column case is compared with large-eddy simulations.

The run must have the diagnostics of the case's file in configs/.
"""

import argparse
import csv
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
import xarray as xr
from numpy.typing import NDArray

Values = NDArray[np.float64]
Figures = dict[str, float]
HEAT_CAPACITY, LATENT_HEAT = 1004.5, 2.5008e6


class Run:
    """The averages in an output folder. A box is averaged over x and y."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def series(self, name: str) -> xr.DataArray:
        """Return all records of a variable, each at the end of its period."""
        (path,) = self.folder.glob(f"{name}_*_average*.nc")
        data = xr.load_dataset(path, decode_times=False)
        field = data[name].astype(float).assign_coords(time=data["time_bnds"].values[:, 1])
        return field.mean([axis for axis in ("x", "y") if axis in field.dims])

    def mean(self, name: str, first_hour: float, last_hour: float) -> Values:
        """Return a variable's mean between two times."""
        field = self.series(name)
        hours = field["time"] / 3600
        return np.asarray(field.sel(time=(hours > first_hour) & (hours <= last_hour)).mean("time"))

    def heights(self) -> Values:
        """Return those of the levels."""
        (path,) = [*self.folder.glob("thetaa_*_average*.nc")] or self.folder.glob("ta_*_average*.nc")
        return np.asarray(xr.load_dataset(path, decode_times=False)["z"], dtype=float)


def ensemble_mean(
    path: Path, column: str, z: Values, keep: Callable[[dict[str, str]], bool] = bool
) -> Values:
    """Return the mean of the simulations in a reference file, on the levels z."""
    models = defaultdict(list)
    with path.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if row[column] and keep(row):
                models[row.get("model")].append((float(row["z_m"]), float(row[column])))
    return np.asarray(np.mean([np.interp(z, *np.transpose(rows)) for rows in models.values()], axis=0))


def rms(difference: Values) -> float:
    """Return the root of the mean square."""
    return float(np.sqrt(np.mean(difference**2)))


def gabls1(run: Run, reference: Path | None) -> Figures:
    """Hour 8 to 9."""
    z, (u, v, theta, rho, viscosity) = (
        run.heights(),
        (run.mean(n, 8, 9) for n in ("ua", "va", "thetaa", "rhoa", "evu")),
    )
    friction = float(run.mean("ustar", 8, 9))
    stress = viscosity * np.hypot(np.gradient(u, z), np.gradient(v, z)) / friction**2
    above = 1 + int(np.argmax(stress[1:] < 0.05))
    figures = {
        "friction velocity, m/s": friction,
        "surface flux of θ, K m/s": float(run.mean("hfss", 8, 9) / (rho[0] * HEAT_CAPACITY)),
        "depth, m": float(np.interp(0.05, stress[[above, above - 1]], z[[above, above - 1]])) / 0.95,
        "jet, m/s": float(np.hypot(u, v).max()),
    }
    if reference:
        for name, ours, column in (
            ("θ, K", theta, "theta_K"),
            ("u, m/s", u, "u_m_s"),
            ("v, m/s", v, "v_m_s"),
        ):
            figures[f"RMS of {name}"] = rms(
                (ours - ensemble_mean(reference / "gabls1_profiles.csv", column, z))[z < 300]
            )
    return figures


def dry_convection(run: Run, reference: Path | None) -> Figures:
    """Hour 7 to 8."""
    z, theta = run.heights(), run.mean("thetaa", 7, 8)
    # The heat flux through a level is what the air above it gains.
    warming = run.mean("rhoa", 7, 8) * (run.mean("thetaa", 7.5, 8) - run.mean("thetaa", 7, 7.5))
    flux = np.cumsum((warming * np.gradient(z))[::-1])[::-1]
    figures = {
        "θ from 200 to 1200 m, K": float(theta[(z >= 200) & (z <= 1200)].mean()),
        "θ at 200 less θ at 1200 m, K": float(np.interp(200, z, theta) - np.interp(1200, z, theta)),
        "height of the least heat flux, m": float((z - np.gradient(z) / 2)[flux.argmin()]),
    }
    if reference:
        les = ensemble_mean(
            reference / "soares_profiles.csv", "theta_K", z, lambda row: float(row["hour"]) == 8
        )
        figures["RMS of θ, K"] = rms((theta - les)[z < 2500])
    return figures


def cumulus(run: Run, first_hour: float, last_hour: float) -> Figures:
    """Return the figures of a layer of cumulus."""
    fraction = run.mean("cl", first_hour, last_hour) / 100
    return {
        "liquid path, g/m²": 1e3 * float(run.mean("lwp", first_hour, last_hour)),
        "largest cloud fraction": float(fraction.max()),
        "cloud top, m": float(run.heights()[fraction > 0.001].max(initial=0)),
    }


def bomex(run: Run, reference: Path | None) -> Figures:
    """Hour 5 to 6."""
    z, figures = run.heights(), cumulus(run, 5, 6)
    if reference:
        for name, ours, column in (
            ("θ, K", run.mean("thetaa", 5, 6), "theta_K"),
            ("vapour, g/kg", 1e3 * run.mean("husv", 5, 6), "qv_g_kg"),
            ("u, m/s", run.mean("ua", 5, 6), "u_m_s"),
        ):
            figures[f"RMS of {name}"] = rms(
                (ours - ensemble_mean(reference / "bomex_profiles.csv", column, z))[z < 2500]
            )
    return figures


def rico(run: Run, _reference: Path | None) -> Figures:
    """Hour 20 to 24."""
    return cumulus(run, 20, 24) | {"rain, mm/day": -86400 * float(run.mean("pr", 20, 24))}


def dycoms_rf01(run: Run, _reference: Path | None) -> Figures:
    """Hour 3 to 4."""
    z, (theta, temperature, water, liquid) = (
        run.heights(),
        (run.mean(n, 3, 4) for n in ("thetaa", "ta", "hus", "clw")),
    )
    theta_l = theta * (1 - LATENT_HEAT * liquid / (HEAT_CAPACITY * temperature))
    below, layer = int(np.nonzero(water >= 8e-3)[0].max()), (z >= 100) & (z <= 700)
    return {
        "inversion, m": float(np.interp(8e-3, water[[below + 1, below]], z[[below + 1, below]])),
        "liquid path, g/m²": 1e3 * float(run.mean("lwp", 3, 4)),
        "cloud cover": float(run.mean("cl", 3, 4).max()) / 100,
        "θ_l from 100 to 700 m, K": float(theta_l[layer].mean()),
        "water from 100 to 700 m, g/kg": 1e3 * float(water[layer].mean()),
    }


def radiative_convective(run: Run, _reference: Path | None) -> Figures:
    """The last quarter of the run."""
    end = float(run.series("ta")["time"][-1]) / 3600
    z, (temperature, path, rain, evaporation) = (
        run.heights(),
        (run.mean(n, 0.75 * end, end) for n in ("ta", "prw", "pr", "evspsbl")),
    )
    return {
        "rain, mm/day": -86400 * float(rain),
        "evaporation, mm/day": 86400 * float(evaporation),
        "vapour path, kg/m²": float(path),
        "T at 5 km, K": float(np.interp(5000, z, temperature)),
        "T at 10 km, K": float(np.interp(10000, z, temperature)),
        "cold point, K": float(temperature.min()),
        "its height, km": float(z[temperature.argmin()]) / 1000,
    }


CASES = {
    case.__name__: case for case in (gabls1, dry_convection, bomex, rico, dycoms_rf01, radiative_convective)
}


def main() -> None:
    """Run the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=CASES)
    parser.add_argument("folder", type=Path, help="the output folder")
    parser.add_argument(
        "--reference", type=Path, help="folder with the profiles of the large-eddy simulations"
    )
    options = parser.parse_args()
    for name, value in CASES[options.case](Run(options.folder), options.reference).items():
        print(f"{name}: {value:.5g}")


if __name__ == "__main__":
    main()
