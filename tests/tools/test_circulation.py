"""Tests of tools/circulation.py, on flows whose figures are known."""

import numpy as np
import pytest
import xarray as xr

import circulation

LAT = xr.DataArray(np.linspace(-90, 90, 48), dims="lat")
LON = xr.DataArray(np.arange(-180, 180, 3.75), dims="lon")
NORTH, EAST = xr.broadcast(np.deg2rad(LAT.assign_coords(lat=LAT)), np.deg2rad(LON.assign_coords(lon=LON)))


def test_a_tilted_rotation_has_all_its_energy_in_wavenumber_one():
    ua = 30 * (0.6 * np.cos(NORTH) + 0.8 * np.sin(NORTH) * np.cos(EAST))
    spectrum = circulation.kinetic_energy_spectrum(ua, -30 * 0.8 * np.sin(EAST))
    np.testing.assert_allclose(spectrum, np.eye(spectrum.size)[0] * 30**2 / 3, atol=1e-4)


@pytest.mark.parametrize("is_rotational", [False, True])
def test_a_wave_lies_at_its_total_wavenumber(is_rotational):
    # The gradient of sin(lat) cos(lat)^4 cos(4 lon), which is a harmonic of degree 5.
    east = -4 * np.sin(NORTH) * np.cos(NORTH) ** 3 * np.sin(4 * EAST)
    north = (np.cos(NORTH) ** 5 - 4 * np.sin(NORTH) ** 2 * np.cos(NORTH) ** 3) * np.cos(4 * EAST)
    spectrum = circulation.kinetic_energy_spectrum(*((-north, east) if is_rotational else (east, north)))
    mean_square = 0.5 * 128 / 3465
    np.testing.assert_allclose(spectrum, np.eye(spectrum.size)[4] * 5 * 6 * mean_square / 2, atol=1e-8)


def test_the_streamfunction_of_one_cell():
    levels = np.linspace(0, 1e5, 101)
    phase = np.pi * xr.DataArray(levels, {"pressure_level": levels}) / 1e5
    flow = circulation.streamfunction(np.cos(phase) + 5 * np.cos(EAST), 6e6, 10)
    expected = 2 * np.pi * 6e6 / 10 * np.cos(NORTH.isel(lon=0, drop=True)) * 1e5 / np.pi * np.sin(phase) / 1e9
    np.testing.assert_allclose(flow.transpose(*expected.dims), expected, atol=0.02)


def test_eddies_carry_what_is_in_phase():
    flux = circulation.zonal_covariance(7 + 2 * np.cos(3 * EAST), 250 + 3 * np.cos(3 * EAST - np.pi / 3))
    np.testing.assert_allclose(flux, 1.5)
