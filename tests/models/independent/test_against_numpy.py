"""Runs the program and the NumPy model side by side. `pytest -s` shows how closely they agree."""

import json
import subprocess
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
import xarray as xr

from .cases import CASES, PHYSICS_OUTPUT
from .diagnostics import snapshot
from .model import Model
from .settings import Parameters, Settings
from .surface import Array, Surface

TOLERANCE = 1e-9


def write_parameters(parameters: Parameters, path: Path) -> list[str]:
    """The value of `toml:`. Defaults are left out, so that the program's own are tested."""
    changed = {
        name: value for name, value in asdict(parameters).items() if value != getattr(Parameters, name)
    }
    path.write_text("".join(f"[{name}]\nvalue = {value}\n" for name, value in changed.items()))
    return [str(path)] if changed else []


def run_program(program: Path, settings: Settings, variables: list[str], folder: Path) -> xr.Dataset:
    config = asdict(settings)
    config |= {key: f"{config[key]}secs" for key in ("dt", "dt_rad", "t_end")}
    config |= {
        "toml": write_parameters(settings.toml, folder / "parameters.toml"),
        "FLOAT_TYPE": "Float64",
        "output_default_diagnostics": False,
        "diagnostics": [{"short_name": variables, "period": "1steps", "writer": "h5"}],
    }
    if tracers := config.pop("tracers"):
        config["tracers"] = [
            {key: value for key, value in entry.items() if value is not None} for entry in tracers
        ]
    config_file, output = folder / "case.yml", folder / "output"
    config_file.write_text(json.dumps(config))  # JSON is YAML too
    command = [program, "run", config_file, "--output-dir", output]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    files = [xr.load_dataset(path, decode_times=False) for path in output.glob("*_native.nc")]
    return xr.merge(files, compat="equals", join="exact")


def with_element_centres(points: Array, elements: int) -> Array:
    centres = points.reshape(elements, -1, points.shape[1]).mean(axis=1)
    return np.hstack([points, centres.repeat(len(points) // elements, axis=0)])


def matching_nodes(surface: Surface, output: xr.Dataset) -> list[int]:
    """For each node of the program, the node of the NumPy model at the same place and in the same element.

    The element matters over terrain, where the slope, and with it the wind, differs between a node's copies.
    """
    if surface.is_sphere:
        lon, lat = np.radians(output["lon"].values), np.radians(output["lat"].values)
        position = [np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)]
    elif surface.directions:
        position = [output[name].values for name in "xy"[: surface.directions]]
    else:
        return [0]
    theirs = with_element_centres(np.stack(position, axis=-1), len(surface.area))
    ours = with_element_centres(surface.points[:, : len(position)], len(surface.area))
    distance = np.linalg.norm(theirs[:, None] - ours, axis=-1) / np.abs(ours).max()
    assert max(distance.min(axis=0).max(), distance.min(axis=1).max()) < 1e-12, "the meshes differ"
    return distance.argmin(axis=1).tolist()


@pytest.mark.parametrize("case", CASES)
def test_program_agrees_with_numpy(case: str, program: Path, tmp_path: Path) -> None:
    settings = CASES[case]
    model = Model(settings)
    history = [snapshot(model, case in PHYSICS_OUTPUT)]
    while model.time < settings.t_end:
        model.step()
        history.append(snapshot(model, case in PHYSICS_OUTPUT))
    output = run_program(program, settings, list(history[0]), tmp_path)
    np.testing.assert_array_equal(output["time"], settings.dt * np.arange(len(history)))

    nodes = matching_nodes(model.grid.surface, output)
    errors = {}
    for name in history[0]:
        expected = np.array([variables[name][:, nodes] for variables in history])
        difference = output[name].values.reshape(expected.shape) - expected
        # A column has no wind, and a plane may have no v, to scale by.
        errors[name] = np.abs(difference).max() / (np.abs(expected).max() or 1.0)
    report = "  ".join(f"{name} {error:.1e}" for name, error in errors.items())
    print(f"\n{case:38}{report}", end=" ")
    assert all(error < TOLERANCE for error in errors.values()), report
