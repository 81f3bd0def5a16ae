"""Input files and launchers, through the real program."""

import os
import re
import subprocess
import sys
from pathlib import Path

import netCDF4
import numpy as np
import pytest

QUIET = ("output_default_diagnostics=false", "dt=10secs", "t_end=10secs")
COLUMN = ("config=column", *QUIET)


def command(program, verb, folder, settings):
    options = [word for setting in settings for word in ("--set", setting)]
    return [program, verb, *options, "--output-dir", folder / "out"]


def meltemi(program, verb, folder, *settings, **variables):
    environment = os.environ | {"OMP_NUM_THREADS": "1"} | variables
    words = command(program, verb, folder, settings)
    return subprocess.run(words, env=environment, capture_output=True, text=True)


def over(path):
    return ("h_elem=2", "topography=Earth", f"topography_file={path}", *QUIET)


def write_terrain(path, kind, stored, names=("orog",), fill=None, **attributes):
    with netCDF4.Dataset(path, "w") as file:
        for name, values in (("lat", np.arange(-85, 90, 10)), ("lon", np.arange(5, 360, 10))):
            file.createDimension(name, len(values))
            file.createVariable(name, "f8", name)[:] = values
        for name in names:
            variable = file.createVariable(name, kind, ("lat", "lon"), fill_value=fill)
            variable.set_auto_maskandscale(False)
            variable[:] = stored
            variable.setncatts(attributes)
    return path


def ground(program, path, *settings):
    output = "diagnostics=[{short_name: orog, period: 10secs, writer: h5}]"
    folder = path.with_suffix("")
    result = meltemi(program, "run", folder, *over(path), "FLOAT_TYPE=Float64", output, *settings)
    assert result.returncode == 0, result.stderr
    with netCDF4.Dataset(next((folder / "out").glob("orog*.nc"))) as file:
        return np.asarray(file["orog"][0]), result.stdout


@pytest.mark.parametrize(
    ("kind", "fill", "attributes"),
    [
        ("i2", -1, {"_Unsigned": "true", "scale_factor": 0.0625}),
        ("i2", None, {"_Unsigned": "true", "scale_factor": 0.0625, "valid_range": np.int16([0, -9000])}),
        ("i1", -1, {"_Unsigned": "true", "scale_factor": 16.0}),
        ("i2", None, {"scale_factor": 0.0625, "add_offset": 2048.0, "valid_max": np.int16(20000)}),
        ("i2", None, {"scale_factor": 0.0625, "add_offset": 2048.0, "valid_min": np.int16(-20000)}),
        ("u2", None, {"scale_factor": 0.0625}),
    ],
)
def test_terrain_reads_as_netcdf4_python_reads_it(program, tmp_path, kind, fill, attributes):
    stored = np.random.default_rng(1).integers(0, 65536, (18, 36)).astype(kind)
    stored[4:8] = np.array(-1).astype(kind)
    packed = write_terrain(tmp_path / "packed.nc", kind, stored, fill=fill, units="m", **attributes)
    with netCDF4.Dataset(packed) as file:
        heights = file["orog"][:]
    expected, _ = ground(program, write_terrain(tmp_path / "plain.nc", "f8", heights.filled(0), units="m"))
    found, printed = ground(program, packed)
    assert expected.max() > 1000
    np.testing.assert_allclose(found, expected, atol=1e-6)
    assert f"{100 * heights.mask.mean():.0f}% of the values of orog" in printed


def test_check_reports_the_share_of_missing_terrain(program, tmp_path):
    stored = np.full((18, 36), 9999.0)
    stored[:2] = 1000
    path = write_terrain(tmp_path / "holes.nc", "f4", stored, units="m", valid_range=np.float32([-500, 9000]))
    assert "89% of the values" in meltemi(program, "check", tmp_path, *over(path)).stdout


def test_topography_variable_picks_one_of_several(program, tmp_path):
    path = write_terrain(tmp_path / "two.nc", "f4", np.ones((18, 36)), names=("land_mask", "zsurf"))
    with netCDF4.Dataset(path, "a") as file:
        file["zsurf"][:] = 700
    for settings in ([], ["topography_variable=zsurface"]):
        result = meltemi(program, "check", tmp_path, *over(path), *settings)
        assert (result.returncode, "land_mask, zsurf" in result.stderr) == (2, True)
    heights, printed = ground(program, path, "topography_variable=zsurf")
    np.testing.assert_allclose(heights, 700)
    assert "Taken as metres, it rises to 700 m" in printed


def test_real_relief_is_read(program, tmp_path):
    real = Path("/usr/share/ferret-vis/data/etopo60.cdf")
    if not real.exists():
        pytest.skip("ferret-datasets is not installed.")
    (tmp_path / "etopo.nc").symlink_to(real)
    heights, _ = ground(program, tmp_path / "etopo.nc", "h_elem=8", "topography_damping_factor=1")
    assert 4800 < heights.max() < 5600


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (["h_elem=3", "topography=DCMIP200", "z_max=1500", "z_stretch=false"], "Levels would cross"),
        (["model=shallow_water", "h_elem=2", "rotation_rate=0.01"], "the depth of this case falls"),
        (["config=column", "initial_condition=Sounding", "sounding_file={}/polar.csv"], "g/kg"),
    ],
)
def test_check_finds_what_run_would(program, tmp_path, settings, cause):
    (tmp_path / "polar.csv").write_text("z,T,q\n0,225,0.04\n1000,235,0.09\n3000,228,0.05\n8000,205,0.004\n")
    given = [*QUIET, *(setting.format(tmp_path) for setting in settings)]
    checked, ran = (meltemi(program, verb, tmp_path, *given) for verb in ("check", "run"))
    assert (checked.returncode, checked.stderr) == (2, ran.stderr)
    assert cause in checked.stderr


@pytest.mark.parametrize(
    ("table", "temperature", "wind"),
    [
        ("z,T,u\n0,300,5\n1000,293.5,8\n3000,999.0,10\n8000,248,20\n16000,200,30\n", 280.5, 10),
        ("z,T,u\n#ft,K,kt\n0,300,10\n26247,248,40\n", 280.5, 21.25 * 1852 / 3600),
    ],
    ids=["flag_999", "unit_row"],
)
def test_a_run_starts_from_the_sounding(program, tmp_path, table, temperature, wind):
    (tmp_path / "air.csv").write_text(table)
    levels = ("z_elem=3", "z_max=6000", "z_stretch=false")
    output = "diagnostics=[{short_name: [ta, ua], period: 10secs}]"
    air = ("initial_condition=Sounding", f"sounding_file={tmp_path / 'air.csv'}")
    assert meltemi(program, "run", tmp_path, *COLUMN, *levels, *air, output).returncode == 0
    for name, expected in (("ta", temperature), ("ua", wind)):
        with netCDF4.Dataset(next((tmp_path / "out").glob(f"{name}_*.nc"))) as file:
            assert file[name][0].ravel()[1] == pytest.approx(expected, rel=2e-3)


def test_unused_columns_of_a_sounding_are_listed(program, tmp_path):
    (tmp_path / "air.csv").write_text("z,T,ozone\n0,300,1\n1000,290,2\n")
    air = ("initial_condition=Sounding", f"sounding_file={tmp_path / 'air.csv'}")
    assert "not used: 'ozone'" in meltemi(program, "check", tmp_path, *COLUMN, *air).stdout


def peak_megabytes(words, status=0):
    # A child of this process would count this one's memory as its own.
    script = (
        "import resource, subprocess, sys; code = subprocess.run(sys.argv[1:]).returncode; "
        "print(code, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    result = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True)
    code, kibibytes = map(int, result.stdout.split()[-2:])
    assert code == status, result.stderr
    return kibibytes / 1000


@pytest.mark.usefixtures("plain_allocator")
def test_memory_is_linear_in_the_count_of_tracers(program, tmp_path):
    def peak_and_estimate(count):
        settings = [*COLUMN, "tracers=[" + ",".join(f"{{name: t_{k}}}" for k in range(count)) + "]"]
        checked = meltemi(program, "check", tmp_path, *settings).stdout
        peak = peak_megabytes(command(program, "run", tmp_path / str(count), settings))
        return np.array([peak, float(re.search(r"Memory: about ([\d.]+) MB", checked)[1])])

    measured, estimated = peak_and_estimate(3000) - peak_and_estimate(300)
    assert measured == pytest.approx(estimated, rel=0.3)


def test_a_huge_ensemble_is_refused_before_it_takes_memory(program, tmp_path):
    huge = (*COLUMN, "z_elem=1000", "dz_bottom=10", "ensemble_size=1e8")
    spread = "ensemble=[{name: latitude, from: 0, to: 80}]"
    without = peak_megabytes(command(program, "check", tmp_path, COLUMN))
    assert peak_megabytes(command(program, "run", tmp_path, [*huge, spread]), status=4) < without + 50
    assert peak_megabytes(command(program, "check", tmp_path, [*huge, spread])) < without + 50


@pytest.mark.parametrize(
    "variables",
    [
        {"SLURM_STEP_NUM_TASKS": "4", "SLURM_PROCID": "0"},
        {"SLURM_STEP_NUM_TASKS": "4", "SLURM_STEP_NUM_NODES": "4"},
        {"PMI_SIZE": "2"},
        {"MPI_LOCALNRANKS": "2", "PMI_ID": "0"},
        {"PMI_ID": "1"},
    ],
)
def test_a_launcher_that_mpi_does_not_know_is_refused(program, tmp_path, variables):
    result = meltemi(program, "run", tmp_path, *COLUMN, **variables)
    assert result.returncode == 4
    assert re.search(rf"{next(iter(variables))} is \d", result.stderr)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "variables",
    [
        {"SLURM_NTASKS": "4", "SLURM_PROCID": "0"},
        {"SLURM_NTASKS": "4", "SLURM_STEP_NUM_TASKS": "1"},
        {"SLURM_STEP_NUM_TASKS": "4", "SLURM_PROCID": "0", "SLURM_PTY_PORT": "1"},
    ],
    ids=["batch_script", "one_task", "interactive_shell"],
)
def test_one_process_of_a_larger_allocation_runs(program, tmp_path, variables):
    assert meltemi(program, "run", tmp_path, *COLUMN, **variables).returncode == 0
