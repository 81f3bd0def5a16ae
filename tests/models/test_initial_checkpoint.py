"""New runs from a checkpoint of another resolution, precision or physics."""

import numpy as np
import pytest
import xarray as xr
from earth_files import NORTH, entries, field, load, refusal, saved
from test_program import CONFIGS, run

WAVE = [
    "initial_condition=MoistBaroclinicWave",
    "microphysics_model=0M",
    "h_elem=4",
    "z_elem=16",
    "FLOAT_TYPE=Float64",
    "output_default_diagnostics=false",
    "tracers=[{name: dust, peak: 1, x: 20, y: 40, radius: 6e6}]",
    "netcdf_interpolation_num_points=[24, 13, 16]",
    "t_end=2hours",
]
WRITTEN = entries(
    {"short_name": ["massa", "watera", "ps", "ts"], "period": "2hours"},
    {"short_name": ["ta", "ua", "va", "dust"], "period": "2hours", "pressure_levels": [700, 300]},
)


def before_and_after(program, folder, first, second, configs=(), common=(*WAVE, WRITTEN)):
    run(program, folder / "a", configs, *common, *first)
    (checkpoint,) = (folder / "a").glob("day*.nc")
    run(program, folder / "b", configs, *common, *first, f"initial_checkpoint={checkpoint}", *second)
    return lambda name: (load(folder / "a", name + "_")[-1], load(folder / "b", name + "_")[0])


@pytest.mark.parametrize("ground", ["NoWarp", "DCMIP200"])
def test_the_same_grid_gets_the_same_air(program, tmp_path, ground):
    both = before_and_after(program, tmp_path, [f"topography={ground}"], ["FLOAT_TYPE=Float32"])
    for name, tolerance in {"ps": 1, "ta": 2e-3, "ua": 1e-3, "va": 1e-3, "dust": 1e-4}.items():
        np.testing.assert_allclose(*both(name), atol=tolerance, rtol=0, err_msg=name)


@pytest.mark.parametrize("ground", ["NoWarp", "DCMIP200"])
@pytest.mark.parametrize(
    "change",
    [
        ["h_elem=8"],
        ["h_elem=3", "nh_poly=4", "z_elem=25", "dz_bottom=100"],
        ["microphysics_model=1M", "deep_atmosphere=false"],
    ],
    ids=str,
)
def test_mass_and_water_are_kept(program, tmp_path, ground, change):
    both = before_and_after(
        program, tmp_path, [f"topography={ground}"], [*change, "t_end=4hours", "check_conservation=true"]
    )
    for name in ("massa", "watera"):
        np.testing.assert_allclose(*both(name), rtol=1e-12, err_msg=name)
    for name, tolerance in {"ta": 0.5, "ua": 0.5, "dust": 0.01}.items():
        before, after = both(name)
        assert before["time"] == after["time"]
        assert float(np.sqrt(((after - before) ** 2).mean())) < tolerance, name


def test_new_mountains_displace_air_and_do_not_squeeze_it(program, tmp_path):
    before, after = before_and_after(program, tmp_path, [], ["topography=DCMIP200"])("ps")
    far_away = {"lon": 90, "lat": 0, "method": "nearest"}
    assert float((before - after).max()) > 20e2
    assert abs(float((after - before).sel(**far_away))) < 5


def test_the_ground_of_another_file_displaces_air_too(program, tmp_path):
    def ground(height):
        data = xr.Dataset({"orog": field(height * np.exp(-((4 * NORTH) ** 2)), "m")})
        return ["topography=Earth", f"topography_file={saved(data, tmp_path / f'{height}.nc')}"]

    before, after = before_and_after(program, tmp_path, ground(500), ground(2500))("ps")
    assert float((before - after).max()) > 50e2
    # The filtered ridge leaves ripples of a few metres there. With the same mass, it would gain 50 hPa.
    assert float(abs(after - before).sel(lat=-75, method="nearest").max()) < 2e2


def test_the_ocean_of_a_cooling_case_keeps_its_temperature(program, tmp_path):
    written = entries({"short_name": "ts", "period": "1hours"})
    first = ["prognostic_surface=SlabOceanSST", "t_end=1hours"]
    both = before_and_after(program, tmp_path, first, [], [CONFIGS / "gabls1.yml"], [written])
    np.testing.assert_allclose(*both("ts"), atol=1e-3, rtol=0)


def test_an_ocean_starts_from_the_temperature_of_its_start_time(program, tmp_path):
    written = entries({"short_name": "ts", "period": "1hours"})
    first = ["prognostic_surface=SlabOceanSST", "t_start=4hours", "t_end=5hours"]
    both = before_and_after(program, tmp_path, first, ["t_start=5hours"], [CONFIGS / "gabls1.yml"], [written])
    np.testing.assert_allclose(*both("ts"), atol=1e-3, rtol=0)
    # The ground of GABLS1 cools from 265 K by 0.25 K an hour.
    assert load(tmp_path / "a", "ts_")[0].item() == pytest.approx(264, abs=1e-3)


def test_an_ocean_keeps_its_temperature_at_another_depth(program, tmp_path):
    (tmp_path / "shallow.toml").write_text("[slab_ocean_depth]\nvalue = 0.2\n")
    slab = ["prognostic_surface=SlabOceanSST", "rad=gray", f"toml=[{tmp_path / 'shallow.toml'}]"]
    before, after = before_and_after(program, tmp_path, slab, ["toml=[]"])("ts")
    assert float(abs(before - load(tmp_path / "a", "ts_")[0]).max()) > 1
    np.testing.assert_allclose(after, before, atol=1e-6)


@pytest.mark.parametrize(
    ("case", "first", "second"),
    [
        ("bomex", ["t_end=1hours"], ["z_elem=100"]),
        ("straka", ["x_elem=32", "z_elem=16", "t_end=60secs"], ["x_elem=48"]),
    ],
)
def test_columns_and_planes_start_so_too(program, tmp_path, case, first, second):
    written = entries({"short_name": ["massa", "thetaa"], "period": "60secs", "spatial_mean": "global"})
    both = before_and_after(program, tmp_path, first, second, [CONFIGS / f"{case}.yml"], [written])
    np.testing.assert_allclose(*both("massa"), rtol=1e-6)
    before, after = both("thetaa")
    np.testing.assert_allclose(np.interp(before["z"], after["z"], after), before, atol=0.3)


def test_the_checkpoints_of_release_one_serve(program, tmp_path):
    old = CONFIGS.parent / "tests/models/cases/format_1.nc"
    assert "give it as initial_checkpoint" in refusal(program, f"initial_file={old}")
    assert "is of another domain" in refusal(program, f"initial_checkpoint={old}", "config=box")
    assert (
        run(program, tmp_path, [], f"initial_checkpoint={old}", "h_elem=3", "t_start=0secs", "t_end=2hours")[
            "steps"
        ]
        > 0
    )
