"""The real program under mpirun."""

import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from earth_files import FERRET, NCAR, needs_packages
from test_interruptions import starts_stepping

COMMON = """
output_default_diagnostics: false
dt: 5mins
t_end: 1hours
dt_save_state_to_disk: 7steps
"""
FIELDS = """
diagnostics:
  - {short_name: [ua, ta, ps], period: 30mins}
  - {short_name: [ta, wa], period: 20mins, reduction_time: average}
  - {short_name: va, period: 1hours, reduction_time: max, writer: h5}
  - {short_name: ta, period: 1hours, pressure_coordinates: true}
  - {short_name: [massa, energya], period: 10mins, writer: dict}
"""
CASES = {
    "sphere": "h_elem: 3\nFLOAT_TYPE: Float64\ninitial_condition: DryBaroclinicWave\nrad: gray" + FIELDS,
    "box": "config: box\nx_elem: 4\ny_elem: 3\nx_max: 4e6\ny_max: 3e6\nperturb_initstate: true" + FIELDS,
    "moist": """h_elem: 3
topography: DCMIP200
initial_condition: MoistBaroclinicWave
microphysics_model: 0M
vert_diff: VerticalDiffusion
implicit_diffusion: true
tracers: [{name: dust, peak: 1, x: 20, y: 40, radius: 4e6, shape: cylinder}]
apply_sem_quasimonotone_limiter: true"""
    + FIELDS,
    "shallow_water": """model: shallow_water
h_elem: 4
diagnostics: [{short_name: [h, ua, rv, energy, error_linf], period: 20mins}]""",
    "ensemble": """config: column
ensemble_size: 6
ensemble: [{name: latitude, from: 0, to: 75}]
rad: gray"""
    + FIELDS,
    "six_elements": """h_elem: 1
topography: DCMIP200
apply_sem_quasimonotone_limiter: true
microphysics_model: 0M"""
    + FIELDS,
    "one_column": "config: column\nrad: gray" + FIELDS,
}
CASES["long_step"] = "ode_algo: ForwardBackward\n" + CASES["moist"]
CASES["all_physics"] = (
    """h_elem: 2
z_elem: 20
dz_bottom: 100
ode_algo: ForwardBackward
topography: DCMIP200
initial_condition: RCEMIPIIProfile_300
insolation: timevarying
rad: allskywithclear
dt_rad: 20mins
surface_setup: DefaultMoninObukhov
prognostic_surface: SlabOceanSST
microphysics_model: 1M
turbconv: tke_plume
deep_convection: betts_miller
tracers: [{name: dust, peak: 1, x: 20, y: 40, radius: 4e6}]"""
    + FIELDS
)
CASES["large_eddies"] = (
    """config: box
x_elem: 3
y_elem: 2
x_max: 9e5
y_max: 6e5
z_elem: 20
initial_condition: DYCOMS_RF01
microphysics_model: 1M
smagorinsky_lilly: UV_W"""
    + FIELDS
)
# It starts 45 minutes before a change of month.
CASES["earth"] = f"""h_elem: 2
z_elem: 16
dz_bottom: 100
ode_algo: ForwardBackward
topography: Earth
topography_file: {FERRET / "etopo60.cdf"}
sea_temperature_file: {FERRET / "coads_climatology.cdf"}
land_mask_file: {NCAR / "landsea.nc"}
initial_file: {NCAR / "nc4uvt.nc"}
initial_variables: &given
  temperature: {{units: K}}
  relative_humidity: {{value: 0.8}}
  sea_level_pressure: {{value: 1e5}}
nudging_file: {NCAR / "nc4uvt.nc"}
nudging_variables: *given
start_date: 20100131-2315
insolation: timevarying
rad: allsky
dt_rad: 20mins
surface_setup: DefaultMoninObukhov
microphysics_model: 0M
turbconv: tke_plume
deep_convection: betts_miller
diagnostics:
  - {{short_name: [wap, div, pv, cape, ts, snw], period: 30mins}}
  - {{short_name: [ua, ps], period: 20mins, spatial_mean: zonal}}
  - {{short_name: [ta, pr], period: monthly, reduction_time: average, spatial_mean: global}}
  - {{short_name: ua, with: va, period: 1hours, reduction_time: covariance,
      pressure_levels: [850], spatial_mean: zonal}}
"""
LONG = ("t_end=100000days", "diagnostics=[]", "dt_save_state_to_disk=Inf")


class Jobs:
    def __init__(self, program, folder):
        self.program, self.folder = program, folder

    def command(self, name, case, *settings):
        config = self.folder / f"{case}.yml"
        config.write_text(COMMON + CASES[case])
        options = [word for setting in settings for word in ("--set", setting)]
        return [self.program, "run", config, *options, "--output-dir", self.folder / name]

    def start(self, *words, threads=1):
        # Tests run in containers too, as root and on few cores.
        environment = os.environ | {
            "OMPI_ALLOW_RUN_AS_ROOT": "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
            "OMP_NUM_THREADS": str(threads),
            "OMP_WAIT_POLICY": "passive",
            "ASAN_OPTIONS": "detect_leaks=0",  # Open MPI never frees some of what it allocates at its start.
        }
        command = ["mpirun", "--oversubscribe", "--bind-to", "none", "--timeout", "120", *map(str, words)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(command, env=environment, text=True, **pipes)

    def finish(self, *words, status=0, threads=1):
        with self.start(*words, threads=threads) as process:
            printed = process.stdout.read()
        assert process.returncode == status, printed
        assert printed.count("Error: ") == (status != 0), printed
        return printed

    def run(self, name, case, ranks, *settings, threads=1):
        printed = self.finish("-n", ranks, *self.command(name, case, *settings), threads=threads)
        assert printed.count("Finished") == 1
        assert self.summary(name)["ranks"] == ranks
        return self.result(name)

    def summary(self, name):
        return json.loads((self.folder / name / "summary.json").read_text())

    def result(self, name):
        """Return what must not depend on ranks: some of the summary, and every byte of the series."""
        kept = ("state_hash", "mass_drift", "energy_drift", "points")
        files = [*(self.folder / name).glob("*_*.nc"), *(self.folder / name).glob("*.txt")]
        return {key: self.summary(name)[key] for key in kept} | {
            path.name: path.read_bytes() for path in files
        }


@pytest.fixture
def jobs(program, tmp_path):
    return Jobs(program, tmp_path)


def differences(first, second):
    return [key for key in first.keys() | second.keys() if first.get(key) != second.get(key)]


@pytest.mark.parametrize("case", ["sphere", "box", "moist", "long_step", "shallow_water", "ensemble"])
def test_bits_do_not_depend_on_ranks_or_threads(jobs, case):
    alone = jobs.run("alone", case, 1)
    assert len(alone) >= 9
    for ranks, threads in ((1, 2), (2, 1), (2, 2), (3, 1), (5, 1), (7, 1)):
        assert differences(jobs.run(f"{ranks}x{threads}", case, ranks, threads=threads), alone) == [], ranks


@pytest.mark.usefixtures("references")
@pytest.mark.parametrize("case", ["all_physics", "large_eddies", pytest.param("earth", marks=needs_packages)])
def test_the_moist_physics_keeps_its_bits_on_any_ranks_and_through_a_restart(jobs, case):
    alone = jobs.run("alone", case, 1)
    assert differences(jobs.run("three", case, 3), alone) == []
    continued = jobs.run("continued", case, 2, f"restart_file={jobs.folder / 'alone/day0.2100.nc'}")
    assert continued["state_hash"] == alone["state_hash"]


@pytest.mark.parametrize(("case", "ranks"), [("six_elements", 8), ("one_column", 2)])
def test_some_ranks_may_have_no_elements(jobs, case, ranks):
    assert differences(jobs.run("many", case, ranks), jobs.run("alone", case, 1)) == []


def test_a_record_may_travel_in_several_pieces(jobs):
    large = [
        "netcdf_interpolation_num_points=[431, 257, 10]",
        "diagnostics=[{short_name: ta, period: 1hours}]",
    ]
    assert differences(jobs.run("many", "moist", 3, *large), jobs.run("alone", "moist", 1, *large)) == []


@pytest.mark.parametrize("case", ["sphere", "moist", "long_step", "ensemble", "six_elements", "one_column"])
def test_a_checkpoint_from_three_ranks_continues_on_two(jobs, case):
    unbroken = jobs.run("three", case, 3)
    checkpoint = f"restart_file={jobs.folder / 'three/day0.2100.nc'}"
    continued = jobs.run("two", case, 2, checkpoint)
    assert differences(continued, jobs.run("one", case, 1, checkpoint)) == []
    assert (continued["state_hash"], continued["energy_drift"]) == (
        unbroken["state_hash"],
        unbroken["energy_drift"],
    )


def test_bad_input_is_reported_once(jobs):
    assert "did you mean z_elem" in jobs.finish("-n", 3, *jobs.command("out", "sphere", "z_elme=3"), status=2)


def test_a_blow_up_is_reported_as_on_one_rank(jobs):
    unstable = ["ode_algo=SSP333", "z_stretch=true", "dz_bottom=10", "dt=15mins"]
    for ranks in (1, 3):
        jobs.finish("-n", ranks, *jobs.command(str(ranks), "sphere", *LONG, *unstable), status=3)
    assert jobs.summary("3")["failure"] == jobs.summary("1")["failure"]


def test_an_error_on_some_ranks_ends_all(jobs):
    command = jobs.command("out", "sphere", *LONG)
    faulty = ["env", "MELTEMI_TILING=abacus", *command]
    assert "abacus" in jobs.finish("-n", 2, *command, ":", "-n", 3, *faulty, status=2)


def test_a_failed_write_ends_all_ranks(jobs):
    command = jobs.command("out", "sphere", "t_end=100000days")
    with jobs.start("-n", 3, *command) as process:
        wait_until_stepping(process)
        subprocess.run(["prlimit", "--pid", str(process_of_rank(process, 0)), "--fsize=1000"], check=True)
        printed = process.stdout.read()
    assert (process.returncode, printed.count("Error: ")) == (4, 1), printed
    assert "File too large" in printed


def test_a_signal_to_one_rank_stops_all_with_a_checkpoint(jobs):
    with jobs.start("-n", 3, *jobs.command("out", "sphere", *LONG, "log_progress=true")) as process:
        assert any("remaining" in line for line in process.stdout)
        os.kill(process_of_rank(process, 2), signal.SIGTERM)
        printed = process.stdout.read()
    assert (process.returncode, jobs.summary("out")["stopped_by"]) == (0, "SIGTERM"), printed
    assert len(list((jobs.folder / "out").glob("day*.nc"))) == 1


def test_a_log_holds_no_terminal_codes(jobs):
    settings = (*LONG, "log_progress=true", "wall_time_limit=6secs")
    printed = jobs.finish("-n", 2, *jobs.command("out", "sphere", *settings))
    assert "remaining\n" in printed
    assert "\x1b" not in printed


def test_ranks_share_out_the_cores_that_they_are_allowed(jobs, on_gpu):
    if on_gpu:
        pytest.skip("A GPU build has no threads to share out.")
    cores = sorted(os.sched_getaffinity(0))[:4]

    def threads(*masks):
        words = []
        for mask in masks:
            confined = ["taskset", "-c", ",".join(map(str, mask))]
            words += [":", "-n", 1, "env", "-u", "OMP_NUM_THREADS", *confined, jobs.program, "info"]
        return int(re.search(r"with (\d+) thread", jobs.finish(*words[1:]))[1])

    assert threads(cores, cores) == max(1, len(cores) // 2)
    assert threads(cores[:2], cores[:2]) == 1


def test_mpirun_inside_slurm_is_refused_only_if_srun_copies_it(jobs):
    step = ["env", "SLURM_STEP_NUM_TASKS=4"]
    assert "2 ranks" in jobs.finish("-n", 2, *step, "SLURM_STEP_NUM_NODES=4", jobs.program, "info")
    with jobs.start("-n", 2, *step, "SLURM_STEP_NUM_NODES=1", jobs.program, "info") as process:
        assert "SLURM_STEP_NUM_TASKS is 4" in process.stdout.read()
    assert process.returncode == 4


@pytest.mark.parametrize("code", [2, 4], ids=["input", "machine"])
def test_ranks_that_all_fail_end_mpi_in_order(jobs, on_gpu, code):
    other_device = "CPUSingleThreaded" if on_gpu else "CUDADevice"
    settings = {2: ["z_elme=3"], 4: [*LONG, f"device={other_device}"]}[code]
    # Hydra kills the other ranks of one that skips MPI_Finalize, and then exits with 9. The shell hides
    # the exit code, so that a skipped MPI_Finalize is all that mpirun can complain of.
    shell = ["sh", "-c", '"$@"; echo "code $?"', "sh"]
    with jobs.start("-n", 3, *shell, *jobs.command("out", "one_column", *settings)) as process:
        printed = process.stdout.read()
    assert (process.returncode, printed.count(f"code {code}")) == (0, 3), printed


def wait_until_stepping(process):
    assert starts_stepping(process)
    time.sleep(0.2)


def process_of_rank(launcher, rank):
    children = subprocess.run(
        ["pgrep", "-P", str(launcher.pid)], capture_output=True, text=True
    ).stdout.split()
    mark = f"OMPI_COMM_WORLD_RANK={rank}\0".encode()
    return next(int(child) for child in children if mark in Path(f"/proc/{child}/environ").read_bytes())
