"""Each reader takes or refuses a damaged file, and refuses one beyond its limits at once."""

import random
import subprocess

import netCDF4
import pytest
from earth_files import NORTH, field, refusal, saved
from test_initial_files import hybrid_with_formula
from test_program import CONFIGS

REFUSED, BLEW_UP = 2, 3


def damaged(whole, header_bytes, count, hits=3):
    """Every second copy is hit in its header, and every eighth is cut short."""
    draw = random.Random(1)
    for trial in range(count):
        copy = bytearray(whole[: draw.randrange(1, len(whole))] if trial % 8 == 0 else whole)
        reach = min(len(copy), header_bytes) if trial % 2 else len(copy)
        for _ in range(hits):
            copy[draw.randrange(reach)] = draw.randrange(256)
        yield copy


def outcomes(command, path, copies):
    """The exit codes that the command gives, with each copy at that path in turn."""
    codes = set()
    for copy in copies:
        path.write_bytes(copy)
        codes.add(subprocess.run(command, capture_output=True, timeout=20).returncode)
    return codes


def uncompressed(path, copy):
    """In a compressed file, NetCDF's own checksums would catch all damage."""
    with netCDF4.Dataset(path) as given, netCDF4.Dataset(copy, "w", format="NETCDF3_64BIT_DATA") as plain:
        for name, dimension in given.dimensions.items():
            plain.createDimension(name, dimension.size)
        for name, variable in given.variables.items():
            plain.createVariable(name, variable.dtype, variable.dimensions)[...] = variable[...]
    return copy.read_bytes()


def test_dephy_file(program, references, tmp_path):
    whole = next((references / "reference/columns/dephy").glob("GABLS1_*.nc")).read_bytes()
    path = tmp_path / "case.nc"
    command = [program, "check", "--set", f"dephy_file={path}"]
    assert outcomes(command, path, damaged(whole, 12000, 40, hits=4)) == {0, REFUSED}


@pytest.mark.parametrize("key", ["initial_file", "sea_temperature_file"])
def test_global_data(program, tmp_path, key):
    data = hybrid_with_formula().assign(sst=field(290 + 0 * NORTH, "K"))
    coarse = data.isel(lat=slice(None, None, 10), lon=slice(None, None, 6))
    path = saved(coarse, tmp_path / "data.nc", format="NETCDF3_64BIT")
    command = [program, "check", "--set", f"{key}={path}"]
    assert outcomes(command, path, damaged(path.read_bytes(), 2000, 30)) == {0, REFUSED}


def test_sounding(program, tmp_path):
    whole, path = (CONFIGS / "soundings/tropical.csv").read_bytes(), tmp_path / "sounding.csv"
    settings = ["config=column", "initial_condition=Sounding", f"sounding_file={path}"]
    command = [program, "check", *(word for setting in settings for word in ("--set", setting))]
    assert outcomes(command, path, damaged(whole, 300, 60)) <= {0, REFUSED}
    assert outcomes(command, path, [whole]) == {0}


@pytest.mark.parametrize("name", ["rrtmgp-gas-sw-g112.nc", "rrtmgp-clouds-lw-bnd.nc"])
def test_radiation_table(program, references, tmp_path, name):
    tables = references / "data/radiation"
    for other in tables.glob("rrtmgp-*.nc"):
        if other.name != name:
            (tmp_path / other.name).symlink_to(other)
    settings = [f"radiation_data={tmp_path}", "t_end=10mins", "dt=10mins", "diagnostics=[]"]
    command = [program, "run", CONFIGS / "radiative_convective.yml", "--output-dir", tmp_path / "out"]
    command += [word for setting in settings for word in ("--set", setting)]
    whole = uncompressed(tables / name, tmp_path / "plain.nc")
    codes = outcomes(command, tmp_path / name, damaged(whole, 6000, 16))
    assert {0, REFUSED} <= codes <= {0, REFUSED, BLEW_UP}


@pytest.mark.parametrize(
    ("key", "name", "sizes", "message"),
    [
        ("initial_file", "ta", {"lev": 10**6, "lat": 4, "lon": 4}, "1000000 levels"),
        ("initial_file", "ta", {"lev": 4, "lat": 4, "lon": 10**9}, "1000000000 longitudes"),
        ("sea_temperature_file", "sst", {"time": 10**9, "lat": 4, "lon": 4}, "1000000000 records"),
    ],
)
def test_a_small_file_that_declares_a_vast_grid(program, tmp_path, key, name, sizes, message):
    with netCDF4.Dataset(tmp_path / "vast.nc", "w") as file:
        for axis, size in sizes.items():
            file.createDimension(axis, size)
            file.createVariable(axis, "f4", axis, chunksizes=[4])
        file.createVariable(name, "f4", tuple(sizes), chunksizes=[4] * 3)
    assert message in refusal(program, f"{key}={tmp_path / 'vast.nc'}")
