"""ClimaAtmos's own configs run, each on its common file. All are shortened, and the long runs coarsened."""

import os
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from test_program import run

SMALL, TALL = "numerics_sphere_he6ze10", "numerics_sphere_he6ze31"
CASES = {
    "model_configs/single_column_radiative_equilibrium_gray": ("numerics_column_ze63", "1days"),
    "model_configs/single_column_hydrostatic_balance_ft64": (SMALL, "1days"),
    "model_configs/plane_density_current_test": (None, "3secs"),
    "model_configs/plane_no_topography_float64_test": (None, "7secs"),
    "model_configs/plane_schar_mountain_float64_test": (None, "7secs"),
    "model_configs/baroclinic_wave": (SMALL, "1hours"),
    "model_configs/baroclinic_wave_conservation": (None, "1hours"),
    "model_configs/baroclinic_wave_dense_autodiff": (SMALL, "1hours"),
    "model_configs/baroclinic_wave_sparse_autodiff": (SMALL, "1hours"),
    "model_configs/baroclinic_wave_equil": (SMALL, "1hours"),
    "model_configs/baroclinic_wave_equil_earth": (SMALL, "450secs"),
    "model_configs/baroclinic_wave_topography_dcmip_rs": (SMALL, "1hours"),
    "model_configs/held_suarez": (TALL, "1hours"),
    "model_configs/held_suarez_equil": (TALL, "1hours"),
    "longrun_configs/longrun_hydrostatic_balance": ("numerics_sphere_he30ze63", "3mins"),
    "longrun_configs/longrun_dry_held_suarez": ("numerics_sphere_he30ze63", "3mins"),
    "longrun_configs/longrun_dry_baroclinic_wave_he60": ("numerics_sphere_he30ze43", "1mins"),
    "longrun_configs/longrun_moist_baroclinic_wave_he60": ("numerics_sphere_he30ze43", "1mins"),
    "2024/single_column_radiative_equilibrium_gray": (None, "1days"),
}


@pytest.fixture
def peers():
    if not os.environ.get("MELTEMI_REFERENCE_DIR"):
        pytest.skip("MELTEMI_REFERENCE_DIR is not set.")
    return Path(os.environ["MELTEMI_REFERENCE_DIR"]) / "peer-configs/config"


def write_continent(path):
    lon, lat = np.arange(-180, 180.0, 2), np.arange(-89.0, 90, 2)
    heights = 4000 * np.exp(-(((lon - 90) / 25) ** 2) - ((lat[:, None] - 33) / 12) ** 2) - 500
    xr.DataArray(heights, {"lat": lat, "lon": lon}, name="z", attrs={"units": "m"}).to_netcdf(path)


def test_every_case_is_listed(peers):
    found = {str(path.relative_to(peers).with_suffix("")) for path in peers.rglob("*.yml")}
    assert {name for name in found if not name.startswith("common_configs")} == set(CASES)


@pytest.mark.parametrize("case", CASES)
def test_it_runs_and_keeps_its_mass(program, peers, tmp_path, case):
    common, length = CASES[case]
    files = [peers / "common_configs" / f"{common}.yml"] if common else []
    settings = [f"t_end={length}"] + (["h_elem=4"] if case.startswith("longrun") else [])
    if case.endswith("earth"):
        write_continent(tmp_path / "earth.nc")
        settings.append(f"topography_file={tmp_path / 'earth.nc'}")
    summary = run(program, tmp_path / "out", [*files, peers / f"{case}.yml"], *settings)
    assert summary["steps"] > 0
    assert abs(summary["mass_drift"]) < 1e-6
