"""The commands of the manual's task pages run as they are typed, on a smaller grid and for a shorter time."""

import os
import re
import subprocess
import sys

import pytest
from earth_files import needs_packages
from test_program import CONFIGS

ROOT = CONFIGS.parent
COARSE = "--set h_elem=2 --set z_elem=12 --set dz_bottom=300 --set dt_rad=12hours"


def follow(page, program, folder, smaller="", shorter=()):
    """Types the page's commands in a folder that stands for a built checkout."""
    for name in ("configs", "tools"):
        (folder / name).symlink_to(ROOT / name)
    (folder / "build").mkdir()
    (folder / "build/venv").symlink_to(sys.prefix)
    (folder / "bootstrap").write_text(
        f"""#!/bin/sh
        case $1 in
          run) exec "{program}" "$@" {smaller} ;;
          plot) shift; exec "{sys.executable}" tools/quicklook.py "$@" ;;
          *) exit 2 ;;
        esac"""
    )
    (folder / "bootstrap").chmod(0o755)
    commands = "".join(re.findall(r"^```sh\n(.*?)^```$", (ROOT / "docs" / page).read_text(), re.M | re.S))
    for long, short in shorter:
        assert long in commands
        commands = commands.replace(long, short)
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    result = subprocess.run(
        ["bash", "-e", "-c", commands], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def jobs_with(folder, pattern):
    return {path.relative_to(folder).parts[1] for path in folder.glob(f"output/*/output_0000/{pattern}")}


def test_a_column_case(program, tmp_path):
    follow("run_a_column.md", program, tmp_path)
    assert jobs_with(tmp_path, "quicklook/*.png") == {"bomex", "bomex_diffusion", "bomex_entrainment"}


@needs_packages
def test_a_run_from_a_reanalysis(program, references, tmp_path):
    (tmp_path / "era5.nc").symlink_to(references / "data/earth/era5_tl31_19590102T00.nc")
    follow("run_from_reanalysis.md", program, tmp_path, COARSE)
    assert jobs_with(tmp_path, "zg_6h_*.nc") == {"forecast", "member1", "member2"}
    assert jobs_with(tmp_path, "quicklook/mslp*.png") == {"forecast"}


@needs_packages
@pytest.mark.usefixtures("references")
def test_a_climate_run(program, tmp_path):
    shorter = [("--job_id climate", "--job_id climate --set t_end=31days"), ("762days", "32days")]
    assert "January jets" in follow("run_a_climate.md", program, tmp_path, COARSE, shorter)
    assert jobs_with(tmp_path, "day32.0.nc") == {"fine"}
