"""Small versions of the validation cases, through the real program and tools/validate.py."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from test_program import CONFIGS, run


def figures_of(case, program, folder, *settings, options=()):
    run(program, folder, [CONFIGS / f"{case}.yml"], *settings)
    command = [
        sys.executable,
        CONFIGS.parent / "tools/validate.py",
        case,
        folder,
        "--picture",
        folder / "it.png",
        *options,
    ]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert (folder / "it.png").stat().st_size > 0
    return {name: float(value) for name, value in (line.split(": ") for line in lines)}


def test_the_density_current_travels_as_far_as_the_reference(program, tmp_path):
    figures = figures_of("straka", program, tmp_path, "x_elem=64", "z_elem=24", "dt=0.5secs")
    assert figures["front, m"] == pytest.approx(15537, abs=1000)
    assert figures["asymmetry, K"] < 0.05


def test_the_inertia_gravity_wave_has_its_published_extremes(program, tmp_path):
    figures = figures_of("inertia_gravity_wave", program, tmp_path, "x_elem=50", "z_elem=20", "dt=4secs")
    assert figures["least θ', K"] == pytest.approx(-1.5e-3, rel=0.1)
    assert figures["greatest θ', K"] == pytest.approx(2.8e-3, rel=0.1)


def test_the_bubble_rises_and_stays_symmetric(program, tmp_path):
    figures = figures_of("rising_bubble", program, tmp_path, "x_elem=10", "z_elem=31", "dt=0.08secs")
    assert figures["top of θ' > 0.1 K, m"] == pytest.approx(950, abs=60)
    assert figures["asymmetry, K"] < 1e-6


def test_mountain_waves_match_linear_theory_only_with_a_sponge(program, tmp_path):
    small = ["topography=Cosine2D", "x_max=25e3", "x_elem=4", "z_elem=39", "dz_bottom=300", "dt=4secs"]
    assert figures_of("schar", program, tmp_path / "sponge", *small)["correlation of w with theory"] > 0.95
    summary = run(
        program, tmp_path / "lid", [CONFIGS / "schar.yml"], *small, "rayleigh_sponge=false", status=1
    )
    assert "check_steady_state failed" in summary["failure"]


def test_the_wave_grows_into_the_cyclones_of_the_reference(program, tmp_path):
    """That one falls from 1000 to 942 hPa, and has an RMS of 454 Pa. This coarse grid gets half-way."""
    reference = Path(os.environ.get("MELTEMI_REFERENCE_DIR", "")) / "reference/dinosaur/jw06_ps_day9.csv"
    options = ["--reference", reference] if reference.exists() else []
    figures = figures_of(
        "jablonowski_williamson", program, tmp_path, "h_elem=8", "z_elem=15", options=options
    )
    assert figures["least surface pressure, hPa"] == pytest.approx(971, abs=3)
    if options:
        assert figures["RMS difference from the reference, Pa"] < 290


def test_relaxation_spins_up_a_westerly_jet_in_each_hemisphere(program, tmp_path):
    averages = "diagnostics=[{short_name: [ua, pfull, ps], period: 10days, reduction_time: average}]"
    small = ["h_elem=3", "z_elem=15", "dt=15mins", "t_end=30days", averages]
    figures = figures_of("held_suarez", program, tmp_path, *small, options=["--spin-up", "20"])
    assert figures["northern jet, m/s"] > 10
    assert figures["southern jet, m/s"] == pytest.approx(figures["northern jet, m/s"], rel=0.1)
    # This grid has no eddies, so the jet lies where a Hadley cell that keeps its angular momentum ends.
    assert figures["northern jet's latitude"] == pytest.approx(27, abs=8)


def test_water_evaporates_from_the_aquaplanet_and_rains_out(program, tmp_path):
    averages = "diagnostics=[{short_name: [ua, ts, pr, evspsbl], period: 5days, reduction_time: average}, "
    averages += "{short_name: watera, period: 5days}]"
    small = ["h_elem=2", "z_elem=15", "dt=15mins", "t_end=10days", averages]
    figures = figures_of("aquaplanet", program, tmp_path, *small, options=["--spin-up", "5"])
    rain, evaporation = figures["mean precipitation, mm/day"], figures["mean evaporation, mm/day"]
    water = xr.load_dataset(tmp_path / "watera_5d_inst.nc").watera.values / (4 * np.pi * 6.371e6**2)
    assert evaporation - rain == pytest.approx((water[2] - water[1]) / 5, rel=0.02)
    assert evaporation == pytest.approx(0.634, rel=0.05)
    # The air starts far from saturation, and little of it has got there.
    assert 0.002 < rain < 0.012


def test_the_ground_comes_from_a_users_file(program, tmp_path):
    def mountain(lon, lat):
        return 3000 * np.maximum(0, np.cos(np.radians(lat)) * np.cos(np.radians(lon - 170))) ** 4

    lon, lat = np.arange(0, 360.0), np.arange(89.5, -90, -1)
    heights = xr.DataArray(mountain(lon, lat[:, None]), {"lat": lat, "lon": lon}, attrs={"units": "m"})
    heights.to_dataset(name="elevation").to_netcdf(tmp_path / "earth.nc")
    settings = ["topography=Earth", f"topography_file={tmp_path / 'earth.nc'}", "t_end=1hours"]
    settings += ["h_elem=10", "dt=360secs", "diagnostics=[{short_name: orog, period: 1hours, writer: h5}]"]

    def ground(damping):
        folder = tmp_path / str(damping)
        run(
            program,
            folder,
            [CONFIGS / "baroclinic_wave.yml"],
            *settings,
            f"topography_damping_factor={damping}",
        )
        return xr.load_dataset(folder / "orog_1h_inst_native.nc").orog[-1]

    rough, smoothed = ground(1), ground(5)
    assert float(abs(rough - mountain(rough.lon, rough.lat)).max()) < 10
    # Diffusion lowers the summit by its curvature, 8 · 3000 m / a², times 32 passes of 0.05 h².
    assert float(rough.max() - smoothed.max()) == pytest.approx(
        24000 * 1.6 * (4 * np.pi / 6) / 30**2, rel=0.05
    )
