"""Runs the program and the NumPy model side by side. `pytest -s` shows how closely they agree."""

import json
import subprocess
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest
import xarray as xr

from .grid import Array, Surface
from .model import Model, Settings
from .state import Air

TOLERANCE = 1e-9
VARIABLES = ["rhoa", "ta", "ua", "va", "wa"]

GRAY_SPHERE = Settings(rad="gray", disable_surface_flux_tendency=False)
CASES = {
    "deep_wave": Settings(h_elem=3, z_elem=10),
    "shallow_wave": Settings(h_elem=3, deep_atmosphere=False),
    "ars222": Settings(ode_algo="ARS222"),
    "ssp333": Settings(ode_algo="SSP333"),
    "no_upwinding": Settings(energy_q_tot_upwinding="none"),
    "first_order_upwinding": Settings(energy_q_tot_upwinding="first_order"),
    "third_order_upwinding": Settings(energy_q_tot_upwinding="third_order"),
    "no_hyperdiffusion": Settings(hyperdiff=None),
    "degree_2": Settings(h_elem=3, nh_poly=2, z_elem=6),
    "degree_4": Settings(nh_poly=4, z_elem=7),
    "gray_sphere": GRAY_SPHERE,
    "gray_sphere_without_isothermal_layer": replace(GRAY_SPHERE, add_isothermal_boundary_layer=False),
    "gray_shallow_sphere": replace(GRAY_SPHERE, deep_atmosphere=False),
    "decaying_profile": Settings(initial_condition="DecayingProfile"),
    "gray_column": Settings(
        config="column",
        initial_condition="IsothermalProfile",
        rad="gray",
        dt=10800,
        dt_rad=10800,
        t_end=54000,
    ),
    "gray_column_with_surface_fluxes": replace(
        GRAY_SPHERE, config="column", initial_condition="DecayingProfile"
    ),
}


def run_program(program: Path, settings: Settings, folder: Path) -> xr.Dataset:
    config = asdict(settings)
    config |= {key: f"{config[key]}secs" for key in ("dt", "dt_rad", "t_end")}
    config |= {
        "FLOAT_TYPE": "Float64",
        "output_default_diagnostics": False,
        "diagnostics": [{"short_name": VARIABLES, "period": "1steps", "writer": "h5"}],
    }
    config_file, output = folder / "case.yml", folder / "output"
    config_file.write_text(json.dumps(config))  # JSON is YAML too
    command = [program, "run", config_file, "--output-dir", output]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    files = [xr.load_dataset(path, decode_times=False) for path in output.glob("*_native.nc")]
    return xr.merge(files, compat="equals", join="exact")


def matching_nodes(surface: Surface, output: xr.Dataset) -> list[int]:
    """For each node of the program, a node of the NumPy model at the same place."""
    if not surface.is_sphere:
        return [0]
    lon, lat = np.radians(output["lon"].values), np.radians(output["lat"].values)
    points = np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], axis=-1)
    distance = np.linalg.norm(points[:, None] - surface.points, axis=-1)
    assert max(distance.min(axis=0).max(), distance.min(axis=1).max()) < 1e-12, "the meshes differ"
    return distance.argmin(axis=1).tolist()


def snapshot(model: Model) -> Array:
    """The values of VARIABLES, with the axes (variable, level, node)."""
    grid, air = model.grid, Air(model.grid, model.state)
    fields = [air.density, air.temperature, *air.wind, grid.to_centres(air.vertical / grid.faces.dz)]
    return np.array([field.reshape(-1, model.settings.z_elem).T for field in fields])


@pytest.mark.parametrize("case", CASES)
def test_program_agrees_with_numpy(case: str, program: Path, tmp_path: Path) -> None:
    settings = CASES[case]
    output = run_program(program, settings, tmp_path)
    model = Model(settings)
    history = [snapshot(model)]
    while model.time < settings.t_end:
        model.step()
        history.append(snapshot(model))
    np.testing.assert_array_equal(output["time"], settings.dt * np.arange(len(history)))

    expected_fields = np.stack(history, axis=1)[..., matching_nodes(model.grid.surface, output)]
    errors = {}
    for name, expected in zip(VARIABLES, expected_fields, strict=True):
        difference = output[name].values.reshape(expected.shape) - expected
        # A column has no wind to scale by.
        errors[name] = np.abs(difference).max() / (np.abs(expected).max() or 1.0)
    report = "  ".join(f"{name} {error:.1e}" for name, error in errors.items())
    print(f"\n{case:38}{report}", end=" ")
    assert all(error < TOLERANCE for error in errors.values()), report
