"""ClimaAtmos's run configs: those with the new physics run, and the manual lists those that are refused."""

import json
import subprocess

import pytest
from test_program import CONFIGS, run

SPHERE, COLUMN = ["h_elem=2", "t_end=20mins"], ["t_end=10days"]
# With what makes each small.
CASES = {
    "longrun_aquaplanet_allsky_1M": SPHERE,
    "longrun_aquaplanet_allsky_tvinsol_0M_slabocean": SPHERE,
    "baroclinic_wave_equil_conservation_source": ["h_elem=2", "t_end=1days"],
    "baroclinic_wave_nonequil_conservation_source": ["h_elem=2", "t_end=1days"],
    "edonly_edmfx_aquaplanet": SPHERE,
    "box_density_current_test": ["x_elem=4", "y_elem=4", "t_end=5secs"],
    "rcemipii_box_CRM_1M": ["x_elem=2", "y_elem=2", "t_end=1mins"],
    "kinematic_driver": [],
    "single_column_precipitation_test": [],
    "single_column_radiative_equilibrium_allsky_idealized_clouds": COLUMN,
    "single_column_radiative_equilibrium_clearsky": COLUMN,
    "single_column_radiative_equilibrium_clearsky_prognostic_surface_temp": COLUMN,
}


@pytest.fixture
def census(references, monkeypatch):
    monkeypatch.chdir(references / "peer-census")
    return json.loads((references / "peer-census/cases.json").read_text())


@pytest.mark.parametrize("case", CASES)
def test_it_runs_and_conserves(program, census, tmp_path, case):
    assert (
        run(program, tmp_path, census[case]["configs"], "check_conservation=true", *CASES[case])["steps"] > 0
    )


def test_the_manual_lists_just_those_that_are_refused(program, census):
    manual = (CONFIGS.parent / "docs/from_climaatmos.md").read_text(encoding="utf-8")
    refused = {
        name
        for name, case in census.items()
        if subprocess.run([program, "check", *case["configs"]], capture_output=True).returncode != 0
    }
    assert set(census) - refused == set(CASES) | {
        name for name, case in census.items() if not case["features"]
    }
    assert {name for name in census if f"`{name}`" in manual} == refused
