"""The atmosphere is right under its default settings. The header of each file in cases/ gives its values."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
import xarray as xr

CASES = Path(__file__).parent / "cases"
CONFIGS = Path(__file__).resolve().parents[2] / "configs"
ETOPO = Path("/usr/share/ferret-vis/data/etopo20.cdf")
PRECISIONS = pytest.mark.parametrize("precision", ["Float32", "Float64"])
NEEDS_ETOPO = pytest.mark.skipif(not ETOPO.exists(), reason="Debian's ferret-datasets is not installed.")


class Run:
    def __init__(self, program, folder, case, keys, status=0, verb="run"):
        command = [program, verb, "--output-dir", folder] + ([f"{case}.yml"] if case else [])
        for key, value in ({"output_default_diagnostics": False} | keys).items():
            command += ["--set", f"{key}={json.dumps(value, default=str)}"]
        result = subprocess.run(command, cwd=CASES, capture_output=True, text=True)
        self.folder, self.said = folder, result.stdout + result.stderr
        assert result.returncode == status, self.said

    def __getitem__(self, name):
        (path,) = self.folder.glob(f"{name}_*.nc" if "_" not in name else f"{name}*.nc")
        return xr.load_dataset(path, decode_times=False)[name.split("_")[0]]

    @property
    def summary(self):
        return json.loads((self.folder / "summary.json").read_text())


@pytest.fixture
def run(program, tmp_path_factory):
    def run(case=None, status=0, verb="run", **keys):
        return Run(program, tmp_path_factory.mktemp("run"), case, keys, status, verb)

    return run


def on_nodes(names, period):
    return [{"short_name": names, "period": period, "writer": "h5"}]


def parameters(folder, **values):
    path = folder / "parameters.toml"
    path.write_text("".join(f"[{name}]\nvalue = {value}\n" for name, value in values.items()))
    return [path]


@PRECISIONS
def test_air_and_its_water_stay_at_rest_over_mountains(run, tmp_path, precision):
    keys = {
        "h_elem": 6,
        "t_end": "12hours",
        "dt": "15mins",
        "FLOAT_TYPE": precision,
        "check_conservation": True,
    }
    keys |= {"microphysics_model": "0M", "sgs_distribution": "mean", "initial_condition": "Sounding"}
    sounding = tmp_path / "sounding.csv"
    rows = (f"{z},{max(290 - 0.0065 * z, 215)},{0.005 * np.exp(-z / 2000)}\n" for z in range(0, 30001, 250))
    sounding.write_text("z,T,q\n" + "".join(rows))
    keys |= {"sounding_file": sounding, "diagnostics": on_nodes(["ua", "hus"], "12hours")}
    keys |= {"viscous_sponge": True, "toml": parameters(tmp_path, zd_viscous=0)}
    result = run(CONFIGS / "mountain_at_rest", **keys)
    # Under three nodes span a ridge. Diffusion along the levels would give 10 m/s.
    assert float(abs(result["ua"]).max()) < 3
    finer = keys | {"h_elem": 16, "z_elem": 15, "dt": "300secs", "t_end": "1hours", "advection_test": True}
    humidity = run(CONFIGS / "mountain_at_rest", **finer | {"diagnostics": on_nodes("hus", "1hours")})["hus"]
    # Along the levels it would be 2.5e-4.
    assert float(abs(humidity[1] - humidity[0]).max()) < 6e-5
    assert "does not test" not in result.said


@NEEDS_ETOPO
def test_the_mountains_keep_their_height(run):
    keys = {"topography": "Earth", "topography_file": ETOPO, "h_elem": 16, "z_elem": 3, "dz_bottom": 5000}
    ground = run(**keys, t_end="0secs", diagnostics=on_nodes("orog", "1days"))["orog"][0]
    assert float(ground.max()) > 4800
    assert float(ground.where((ground.lat > 60) & (abs(ground.lon + 40) < 20)).max()) > 2400


def test_a_tall_column_in_float32_is_that_in_float64(run):
    single, double = (
        run(CONFIGS / "gray_column", FLOAT_TYPE=kind)["ta"][-1] for kind in ("Float32", "Float64")
    )
    assert float(abs(single - double).max()) < 0.1


def test_a_patch_continues_across_periodic_boundaries(run):
    tracers = [
        {"name": name, "peak": 1, "x": place, "y": place, "radius": 1e5}
        for name, place in {"corner": 0, "middle": 1.5e5}.items()
    ]
    result = run(
        config="box", tracers=tracers, t_end="0secs", diagnostics=on_nodes(["corner", "middle"], "1hours")
    )
    assert float(result["corner"].mean()) == pytest.approx(float(result["middle"].mean()), rel=1e-5)


@NEEDS_ETOPO
def test_water_and_tracers_stay_non_negative(run):
    smoke = {"name": "smoke", "peak": 1, "shape": "cylinder", "x": 80, "y": 40, "radius": 2e6, "depth": 6e3}
    keys = {"h_elem": 4, "t_end": "2days", "sgs_distribution": "mean", "check_conservation": True}
    keys |= {"tracers": [smoke], "diagnostics": on_nodes(["hus", "smoke"], "6hours")}
    kept, left = (run("negative_water", **keys, keep_non_negative=on) for on in (True, False))
    for name in ("hus", "smoke"):
        assert float(left[name].min()) < -0.005 * float(left[name].max())
        assert float(kept[name].min()) == 0


def test_a_tracer_that_starts_negative_is_left_so(run):
    tracers = [{"name": "anomaly", "peak": -1, "depth": 8000}]
    result = run(config="column", tracers=tracers, t_end="1hours", diagnostics=on_nodes("anomaly", "1hours"))
    assert float(result["anomaly"][-1].min()) == pytest.approx(-1, abs=0.01)


@pytest.mark.parametrize("z", [0, 30000])
def test_van_leer_makes_no_new_extreme_beside_a_boundary(run, z):
    smoke = {"name": "smoke", "peak": 1, "z": z, "depth": 24000, "shape": "cylinder"}
    keys = {"tracers": [smoke], "keep_non_negative": False, "discrete_hydrostatic_balance": False}
    ratio = run("van_leer_at_lid", **keys)["smoke"]
    assert float(abs(ratio[-1] - ratio[0]).max()) > 1e-4
    assert float(ratio.min()) > -1e-7
    assert float(ratio.max()) < 1 + 1e-7


def test_drag_slows_a_thin_cell_as_short_steps_do(run):
    assert run("drag_reverses_wind")["uas"][:4].values == pytest.approx([20, 7.35, 5.58, 4.81], rel=0.1)


@pytest.mark.parametrize("mixing", [None, "VerticalDiffusion", "DecayWithHeightDiffusion"])
@pytest.mark.parametrize("dt", ["600secs", "3hours"])
def test_surface_exchange_never_overshoots(run, mixing, dt):
    keys = {"vert_diff": mixing, "dt": dt, "t_end": "1days", "dz_bottom": 5, "microphysics_model": "0M"}
    result = run("drag_reverses_wind", **keys, diagnostics=on_nodes(["uas", "tas", "hussfc"], "1steps"))
    # The air that the ground warms and moistens rises, which moves the wind a little too.
    assert float(result["uas"].min()) > -0.3
    assert float(result["uas"][1:].max()) < 15
    assert float(abs(result["tas"] - 299).max()) < 5
    assert 0.001 < float(result["hussfc"][-1]) < 0.024  # saturation over the ground


@NEEDS_ETOPO
def test_drag_on_a_thin_cell_of_a_deep_atmosphere_is_stable(run):
    keys = {"h_elem": 4, "z_elem": 20, "dz_bottom": 30, "dt": "auto", "t_end": "8hours"}
    keys |= {"sgs_distribution": "mean", "diagnostics": on_nodes(["wa", "ta"], "1hours")}
    result = run("negative_water", **keys)
    assert float(abs(result["wa"]).max()) < 0.05
    # Nothing mixes, so the ground changes the lowest cell alone.
    assert float(abs(result["ta"] - result["ta"][0])[:, 2:6].max()) < 3


def test_waves_do_not_grow_in_thick_cells(run):
    keys = {
        "config": "plane",
        "x_elem": 2,
        "x_max": 2.3e6,
        "hyperdiff": None,
        "dt": "720secs",
        "t_end": "8days",
    }
    wind = run(**keys, disable_surface_flux_tendency=True, diagnostics=on_nodes("ua", "1days"))["ua"]
    assert float(abs(wind).max()) < 2


@pytest.mark.parametrize(("h_elem", "nh_poly"), [(1, 3), (2, 7)])
def test_smoothing_only_lowers_the_ground_on_any_grid(run, h_elem, nh_poly):
    keys = {
        "h_elem": h_elem,
        "nh_poly": nh_poly,
        "dt": "auto",
        "t_end": "0secs",
        "topography_damping_factor": 50,
    }
    assert 100 < float(run("hilly_aquaplanet", **keys)["orog"].max()) < 4000


@pytest.mark.parametrize(
    "keys", [{"dt_rad": "6hours"}, {"dt": "3hours"}, {"dt": "3hours", "dt_rad": "1days"}]
)
def test_radiation_in_thin_air_is_stable_and_reaches_one_equilibrium(run, keys):
    common = {"t_end": "60days", "z_elem": 30, "dz_bottom": 100, "disable_surface_flux_tendency": True}
    held, short = (run("mars", **common, **more, check_conservation=True)["ta"][-1] for more in (keys, {}))
    assert float(abs(held - short).max()) < 0.1


def test_mars_runs_with_its_defaults(run):
    assert float(abs(run("mars")["ta"][-1] - run("mars", dt="20secs", dt_rad="20secs")["ta"][-1]).max()) < 0.5


def test_a_run_starts_in_balance(run):
    assert float(abs(run("unbalanced_start")["ps"] - 101325).max()) < 40


def test_cold_air_stays_cold_and_at_rest(run, tmp_path):
    keys = {"sounding_file": "cold.csv", "disable_surface_flux_tendency": True}
    keys |= {"diagnostics": on_nodes(["ta", "wa"], "1mins")}
    result = run("sounding", **keys)
    np.testing.assert_allclose(result["ta"][-1], 140 - result["ta"].z / 1000, atol=1e-6)
    assert float(abs(result["wa"]).max()) < 1e-8
    assert (
        float(run("sounding", **keys, toml=parameters(tmp_path, temperature_minimum=150))["ta"].min()) == 150
    )


def step_of(checked):
    count, unit = re.search(r"^dt: ([\d.]+)(secs|mins|hours)", checked.said, re.MULTILINE).groups()
    return float(count) * {"secs": 1, "mins": 60, "hours": 3600}[unit]


def limit_of(checked):
    return float(re.search(r"Step limit: ([\d.]+) s", checked.said)[1])


@pytest.mark.parametrize(
    "keys, scheme, step",
    [
        ({"h_elem": 30}, "ForwardBackward", 360),
        ({"h_elem": 30, "dt": "360secs"}, "ForwardBackward", 360),
        ({"h_elem": 30, "dt": "90secs"}, "ARS343", 90),
        ({"h_elem": 16, "ode_algo": "ARS343"}, "ARS343", 400),
        ({"h_elem": 16, "max_newton_iters_ode": 2}, "ARS343", 400),
        ({"config": "column"}, "ARS343", 600),
        ({"config": "plane", "x_max": 3e6}, "ForwardBackward", 900),
        ({"config": "plane", "x_max": 3e4}, "ARS343", 3.2),
    ],
    ids=str,
)
def test_the_default_is_the_long_step_where_that_is_of_use(run, keys, scheme, step):
    checked = run(verb="check", **keys)
    assert (re.search(r"^ode_algo: (\w+)", checked.said, re.MULTILINE)[1], step_of(checked)) == (scheme, step)


def test_a_step_that_no_scheme_can_take_is_refused_with_the_longest_limit(run):
    limit = limit_of(run(verb="check", h_elem=14))
    assert limit > limit_of(run(verb="check", h_elem=14, ode_algo="ARS343"))
    assert f"{limit:g} s" in run(status=2, h_elem=14, dt="1200secs").said


def test_a_run_says_how_many_steps_the_flow_outran(run):
    keys = {"config": "plane", "x_elem": 8, "x_max": 25600, "z_max": 6400, "z_stretch": False}
    keys |= {"initial_condition": "StrakaDensityCurrent", "ode_algo": "ForwardBackward", "t_end": "200secs"}
    assert "outran no step" in run(**keys, z_elem=16).said
    assert re.search(
        r"outran \d+ of the steps, which were taken in up to [2-8] parts", run(**keys, z_elem=400).said
    )


def test_a_daily_mean_of_every_step_continues_as_a_default_one(run):
    keys = {"config": "column", "rad": "gray", "dt": "30mins"}
    mean = [{"short_name": "ta", "period": "1days", "reduction_time": "average"}]
    first = run(**keys, diagnostics=mean, t_end="12hours")
    keys |= {"output_default_diagnostics": True, "t_end": "2days"}
    rest = run(**keys, restart_file=first.folder / "day0.43200.nc")
    np.testing.assert_array_equal(rest["ta_1d"], run(**keys)["ta_1d"])


def test_the_automatic_step_divides_the_periods(run):
    step = step_of(
        run(verb="check", h_elem=8, dt="auto", t_end="7000secs", diagnostics=on_nodes("ps", "35mins"))
    )
    assert (2100 % step, 7000 % step, step) == (0, 0, 100)


@pytest.mark.parametrize(
    "keys",
    [
        {"ode_algo": "ARS343", "h_elem": 2, "initial_condition": "DryBaroclinicWave"},
        {"ode_algo": "ARS343", "h_elem": 1, "nh_poly": 6, "z_elem": 5},
        {"ode_algo": "ARS343", "config": "plane"},
        {"ode_algo": "ARS343", "config": "plane", "x_max": 6e6, "hyperdiff": None},
        {"config": "plane"},
        {"config": "plane", "x_max": 6e6, "hyperdiff": None},
        {"config": "box", "x_elem": 3, "y_elem": 2},
        {"config": "plane", "nh_poly": 7, "ode_algo": "ARS222"},
        {
            "config": "box",
            "x_elem": 2,
            "y_elem": 3,
            "x_max": 2e3,
            "y_max": 1e3,
            "z_max": 1e3,
            "dz_bottom": 50,
        },
        {"model": "shallow_water", "h_elem": 3, "initial_condition": "Williamson6"},
        {"ode_algo": "ForwardBackward", "h_elem": 3, "initial_condition": "DryBaroclinicWave"},
        {"ode_algo": "ForwardBackward", "h_elem": 1, "nh_poly": 6, "z_elem": 5},
        {"ode_algo": "ForwardBackward", "config": "plane", "nh_poly": 7},
        {
            "ode_algo": "ForwardBackward",
            "config": "box",
            "x_elem": 2,
            "y_elem": 3,
            "x_max": 2e4,
            "y_max": 1e4,
        },
    ],
    ids=str,
)
def test_the_automatic_step_is_stable_and_not_far_from_the_limit(run, keys):
    checked = run(verb="check", dt="auto", **keys)
    assert step_of(checked) > limit_of(checked) / 3
    if "model" not in keys:
        keys = keys | {"disable_surface_flux_tendency": True}
    wind = run(
        dt="auto", t_end=f"{1000 * step_of(checked)}secs", diagnostics=on_nodes("ua", "100steps"), **keys
    )["ua"]
    assert float(abs(wind[-1]).max()) < 2 * float(abs(wind[:3]).max()) + 0.1


@pytest.mark.parametrize("sounding", ["ground900.csv", "ground700.csv"])
def test_held_suarez_drag_follows_the_surface_pressure(run, sounding):
    forced, free = (
        run("held_suarez_sigma", sounding_file=sounding, rad=rad) for rad in ("held_suarez", None)
    )
    assert -144 * np.log((forced["uas"][-1] / free["uas"][-1]).item()) == pytest.approx(0.900, abs=0.005)


def test_held_suarez_is_the_published_case(run):
    result = run("held_suarez_defaults", t_end="10days", netcdf_interpolation_num_points=[48, 37, 10])
    assert float(result["tas"][-1].sel(lat=60).mean()) == pytest.approx(283.8, abs=0.3)
    eddies = result["ua"][-1] - result["ua"][-1].mean("lon")
    assert float(abs(eddies - eddies.values[:, ::-1]).max()) > 0.01 * float(abs(eddies).max())


def test_seeds_differ_and_fluxes_come_on_request(run):
    keys = {"h_elem": 2, "t_end": "15mins", "diagnostics": on_nodes("hfss", "15mins")}
    runs = [run("held_suarez_defaults", **keys, perturbation_seed=seed) for seed in (None, 0, 1)]
    default, zero, one = (each.summary["state_hash"] for each in runs)
    assert default == zero != one
    assert float(abs(runs[0]["hfss"]).max()) == 0
    assert (
        float(abs(run("held_suarez_defaults", **keys, disable_surface_flux_tendency=False)["hfss"]).max())
        > 10
    )


@pytest.mark.parametrize("sounding", ["ground700.csv", "wind10.csv"])
def test_high_ground_has_its_boundary_layer(run, sounding):
    assert float(run("mixing_on_high_ground", sounding_file=sounding)["smoke"][-1, 0]) == pytest.approx(
        0.585, abs=0.005
    )


def test_the_ground_lies_at_a_soundings_station(run):
    result = run("station_height", diagnostics=on_nodes(["ps", "orog", "mslp"], "1days"))
    assert float(result["ps"][0]) == pytest.approx(96600, abs=10)
    assert float(result["orog"][0]) == 345
    assert float(result["mslp"][0]) == pytest.approx(100500, abs=50)


@pytest.mark.parametrize(
    "keys",
    [
        {},
        dict.fromkeys(["initial_condition", "topography"], "JablonowskiWilliamson")
        | {"deep_atmosphere": False},
    ],
    ids=["Ullrich", "Jablonowski"],
)
def test_a_retrograde_planet_has_the_mirror_image(run, keys):
    keys = keys | {
        "perturb_initstate": True,
        "t_end": "10mins",
        "diagnostics": [{"short_name": "ua", "period": "10mins"}],
    }
    backwards, forwards = run("retrograde_wave", **keys)["ua"], run("retrograde_wave", **keys, toml=[])["ua"]
    assert float(backwards.min()) < -25
    np.testing.assert_allclose(backwards, -np.roll(forwards[..., ::-1], 1, axis=-1), atol=1e-8)


@pytest.mark.parametrize(
    ("keys", "has_fluxes"),
    [
        ({"dz_top": 8000}, True),
        ({"discrete_hydrostatic_balance": True}, True),
        ({"dt_save_to_sol": "1days"}, False),
    ],
)
def test_only_retired_keys_mark_a_config_of_2024(run, keys, has_fluxes):
    flux = run(config="column", t_end="10mins", diagnostics=on_nodes("hfss", "10mins"), **keys)["hfss"]
    assert (float(flux[0]) > 10) == has_fluxes


@pytest.mark.parametrize(
    "keys", [{}, {"FLOAT_TYPE": "Float64", "dt": "10mins", "t_end": "1460days"}], ids=str
)
def test_a_long_healthy_run_passes_its_check(run, keys):
    summary = run("long_conservation", **keys).summary
    if keys:
        # One part in 10,000 of the sunlight, against the energy of a column, is far beyond the limit.
        assert abs(summary["energy_drift"]) < 1e-6 * (1e-4 * 442 * summary["simulated_seconds"] / 1e9)


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_checkpoint_continues_on_its_own_ground(run, version):
    stored = xr.load_dataset(CASES / f"format_{version}.nc")
    assert stored.meltemi_checkpoint_format == str(version)
    result = run("hilly_aquaplanet", restart_file=f"format_{version}.nc", topography_damping_factor=3)
    np.testing.assert_array_equal(result["orog"][-1], stored.grid_ground)
    # The mean of the lowest level over the first four steps, from the snapshots of the run that stopped.
    earlier = {1: 286.022, 2: 284.503}[version]
    later = float(result["ta_10m"][:, 0].astype(float).mean())
    assert float(result["ta_1h"][0, 0].astype(float).mean()) == pytest.approx(
        (4 * earlier + 2 * later) / 6, abs=0.01
    )


@PRECISIONS
def test_a_run_over_file_terrain_continues_bit_for_bit(run, precision):
    whole = run("hilly_aquaplanet", FLOAT_TYPE=precision)
    rest = run("hilly_aquaplanet", FLOAT_TYPE=precision, restart_file=whole.folder / "day0.2400.nc")
    assert rest.summary["state_hash"] == whole.summary["state_hash"]
