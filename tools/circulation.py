"""Figures of the general circulation that follow from fields on a longitude-latitude grid."""

import numpy as np
import xarray as xr
from numpy.typing import NDArray

Values = NDArray[np.float64]


def streamfunction(va: xr.DataArray, radius: float, gravity: float) -> xr.DataArray:
    """Return the northward flow of mass above each pressure level. None flows under the ground."""
    wind = va.fillna(0).mean("lon") if "lon" in va.dims else va.fillna(0)
    top = wind["pressure_level"][0]
    above = wind.cumulative_integrate("pressure_level") + wind.isel(pressure_level=0, drop=True) * float(top)
    flow = 2 * np.pi * radius / gravity * np.cos(np.deg2rad(wind["lat"])) * above
    return xr.DataArray(flow / 1e9, name="streamfunction", attrs={"units": "1e9 kg s-1"})


def zonal_covariance(first: xr.DataArray, second: xr.DataArray) -> xr.DataArray:
    """Return the zonal mean of the product of two fields' departures from their zonal means."""
    return ((first - first.mean("lon")) * (second - second.mean("lon"))).mean("lon")


def quadrature_weights(count: int) -> Values:
    """Return those of evenly spaced latitudes from pole to pole, by Clenshaw and Curtis. They add up to 1."""
    orders = np.arange(count)
    means = np.zeros(count)
    means[::2] = 1 / (1 - orders[::2] ** 2.0)
    return np.asarray(np.linalg.solve(np.cos(np.outer(orders, np.linspace(0, np.pi, count))), means))


def legendre(order: int, degrees: int, lat: Values) -> Values:
    """Return the associated functions of each degree up to that count, with a mean square of 1."""
    rows = np.zeros((degrees + 1, lat.size))
    steps = np.arange(1, order + 1)
    rows[order] = np.sqrt(np.prod(1 + 0.5 / steps)) * np.cos(lat) ** order
    before = 0.0
    for degree in range(order + 1, degrees + 1):
        factor = np.sqrt((degree**2 - order**2) / (4 * degree**2 - 1))
        rows[degree] = (np.sin(lat) * rows[degree - 1] - before * rows[degree - 2]) / factor
        before = factor
    return rows


def kinetic_energy_spectrum(ua: xr.DataArray, va: xr.DataArray) -> xr.DataArray:
    """Return the energy per mass in each total wavenumber, as far as the grid gives it exactly."""
    lat = np.clip(np.deg2rad(ua["lat"].values), 1e-4 - np.pi / 2, np.pi / 2 - 1e-4)
    degrees = min(lat.size - 1, ua.sizes["lon"] - 1) // 2
    weights = quadrature_weights(lat.size)[:, None] / ua.sizes["lon"]
    u, v = (weights * np.fft.rfft(wind.transpose("lat", "lon").values.astype(float)) for wind in (ua, va))
    energy = np.zeros(degrees + 1)
    for order in range(degrees + 1):
        south, north = (legendre(order, degrees, lat + shift) for shift in (-1e-6, 1e-6))
        east, slope = -0.5j * order * (south + north) / np.cos(lat), (north - south) / 2e-6
        divergent, rotational = (
            east @ u[:, order] + slope @ v[:, order],
            east @ v[:, order] - slope @ u[:, order],
        )
        energy += (1 if order else 0.5) * (abs(divergent) ** 2 + abs(rotational) ** 2)
    numbers = np.arange(1, degrees + 1)
    spectrum = energy[1:] / (numbers * (numbers + 1))
    return xr.DataArray(
        spectrum, {"total wavenumber": numbers}, name="kinetic energy", attrs={"units": "m2 s-2"}
    )
