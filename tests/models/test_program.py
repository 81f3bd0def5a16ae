"""The real program, run as a user would."""

import json
import os
import subprocess
from pathlib import Path

import pytest
import xarray as xr

CONFIGS = Path(__file__).resolve().parents[2] / "configs"


def run(program, folder, configs, *settings, threads=1, status=0):
    options = [word for setting in settings for word in ("--set", setting)]
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
    command = [program, "run", *configs, *options, "--output-dir", folder]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == status, result.stderr
    return json.loads((folder / "summary.json").read_text())


@pytest.fixture
def peer_configs():
    if not os.environ.get("MELTEMI_REFERENCE_DIR"):
        pytest.skip("MELTEMI_REFERENCE_DIR is not set.")
    given = Path(os.environ["MELTEMI_REFERENCE_DIR"])
    return (given if (given / "peer-configs").exists() else given.parent) / "peer-configs/config"


@pytest.mark.parametrize("precision", ["Float32", "Float64"])
def test_bits_do_not_depend_on_threads(program, tmp_path, precision):
    settings = ["h_elem=3", "t_end=1hours", "rad=gray", f"FLOAT_TYPE={precision}"]
    config = [CONFIGS / "baroclinic_wave.yml"]
    runs = [run(program, tmp_path / str(n), config, *settings, threads=n) for n in (1, 2, 3)]
    assert len({(r["state_hash"], r["mass_drift"], r["energy_drift"]) for r in runs}) == 1


def test_a_run_that_blows_up_stops(program, tmp_path):
    # Thin cells limit this scheme in a way that is not found before the run.
    settings = ["h_elem=3", "ode_algo=SSP333", "dz_bottom=10", "dt=20mins", "t_end=1000days"]
    summary = run(program, tmp_path, [CONFIGS / "baroclinic_wave.yml"], *settings, status=3)
    assert summary["steps"] <= 50
    assert "latitude" in summary["failure"]


def test_the_shipped_column_reaches_equilibrium(program, tmp_path):
    run(program, tmp_path, [CONFIGS / "gray_column.yml"])
    assert float(xr.load_dataset(tmp_path / "rlut_6d_inst.nc").rlut[-1]) == pytest.approx(166.75, abs=0.3)


def test_the_column_of_2024_runs_unchanged(program, tmp_path, peer_configs):
    summary = run(program, tmp_path, [peer_configs / "2024/single_column_radiative_equilibrium_gray.yml"])
    assert (summary["steps"], summary["points"]) == (654 * 8, 70)
    assert float(xr.load_dataset(tmp_path / "rlut_1M_average.nc").rlut[-1]) == pytest.approx(166.75, abs=0.3)


def test_the_peer_wave_conserves_mass_and_energy_for_ten_days(program, tmp_path, peer_configs):
    names = ["common_configs/numerics_sphere_he6ze10.yml", "model_configs/baroclinic_wave.yml"]
    summary = run(program, tmp_path, [peer_configs / name for name in names], "FLOAT_TYPE=Float64")
    assert summary["simulated_seconds"] == 864000
    assert abs(summary["mass_drift"]) < 1e-12
    assert abs(summary["energy_drift"]) < 1e-12
