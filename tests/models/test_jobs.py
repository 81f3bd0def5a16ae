"""Jobs that are submitted again, and the configs that runs leave behind."""

import json
import os
import shutil
import subprocess

import netCDF4
import numpy as np
import pytest

COLUMN = """
config: column
rad: gray
dt: 1hours
dt_rad: 3hours
t_end: 10days
output_default_diagnostics: false
diagnostics:
  - {short_name: ta, period: 1days}
  - {short_name: ta, period: 3days, reduction_time: average}
  - {short_name: energya, period: 1days, writer: dict}
"""
DETECT = "detect_restart_file=true"
SAVE = "dt_save_state_to_disk=4days"
STYLES = {
    "numbered": [],
    "given": ["--output-dir", "output/col"],
    "replaced": ["--set", "output_dir_style=RemovePreexisting"],
}
SOUNDING = "z,T\n0,{}\n12000,220\n40000,220\n"
GRAVITY = "[gravitational_acceleration]\nvalue = {}\n"


def meltemi(program, folder, *arguments, code=0):
    """Run the program in `folder`, and return all that it printed."""
    folder.mkdir(exist_ok=True)
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    done = subprocess.run(
        [program, *arguments], cwd=folder, env=environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


def state_hash(folder):
    return json.loads((folder / "summary.json").read_text())["state_hash"]


class Job:
    """The column above, in a working folder of its own."""

    def __init__(self, program, folder, style="numbered"):
        folder.mkdir(exist_ok=True)
        (folder / "col.yml").write_text(COLUMN)
        self.program, self.folder, self.style = program, folder, style
        self.base = folder / "output/col"
        self.active = self.base / "output_active" if style == "numbered" else self.base

    def run(self, *settings, code=0):
        options = [word for setting in settings for word in ("--set", setting)]
        return meltemi(self.program, self.folder, "run", "col.yml", *STYLES[self.style], *options, code=code)

    def runs(self):
        if self.style == "numbered":
            return sorted(self.base.glob("output_0*"))
        return [*sorted(self.base.glob("earlier_*")), self.base]

    def files(self):
        """Return all in the job's folders, with its contents and the time of its last change."""
        return {
            path: (path.is_file() and path.read_bytes(), path.lstat().st_mtime_ns)
            for path in self.base.rglob("*")
        }

    def series(self, name):
        """Return the day and the bytes of each record, through the job's runs."""
        records = []
        for path in (run / name for run in self.runs() if (run / name).exists()):
            if path.suffix == ".txt":
                records += [(float(line.split()[0]) / 86400, line) for line in path.read_text().splitlines()]
                continue
            with netCDF4.Dataset(path) as file:
                values = (record.tobytes() for record in file[name.split("_")[0]][:].data)
                records += zip(file["time"][:] / 86400, values, strict=True)
        return records

    def result(self):
        names = ("ta_1d_inst.nc", "ta_3d_average.nc", "energya_1d_inst.txt")
        return [state_hash(self.active), *map(self.series, names)]

    def as_if_killed(self, *checkpoints):
        for name in ("summary.json", *checkpoints):
            (self.active / name).unlink()


@pytest.fixture
def job(program, tmp_path):
    return Job(program, tmp_path)


@pytest.fixture(params=STYLES)
def any_job(program, tmp_path, request):
    return Job(program, tmp_path, request.param)


@pytest.fixture(scope="module")
def twenty_days(program, tmp_path_factory):
    job = Job(program, tmp_path_factory.mktemp("unbroken"))
    job.run("t_end=20days")
    assert [day for day, _ in job.series("ta_1d_inst.nc")] == list(range(21))
    return job.result()


def test_a_finished_job_is_left_alone(any_job):
    any_job.run(SAVE)
    before = any_job.files()
    for settings in ([], [SAVE], [SAVE, "t_end=8days"], ["t_end=1days"], ["t_end=0secs"]):
        assert "Already finished" in any_job.run(DETECT, *settings)
    printed = any_job.run(DETECT, SAVE, "latitude=60", "check_conservation=true")
    assert "have no effect: check_conservation was false, latitude was 0" in printed
    assert any_job.files() == before


def test_a_job_stays_finished_without_its_checkpoints(any_job):
    any_job.run(DETECT, SAVE)
    for name in ("day10.0.nc", "day8.0.nc", "day4.0.nc"):
        (any_job.active / name).unlink()
        before = any_job.files()
        assert "Already finished" in any_job.run(DETECT, SAVE)
        assert any_job.files() == before


def test_a_finished_run_is_never_cut(any_job):
    any_job.run(DETECT, SAVE)
    series = {path.name: path.read_bytes() for path in any_job.active.glob("*_*d_*")}
    assert len(series) == 3
    (any_job.active / "day10.0.nc").unlink()
    assert "in both folders" in any_job.run(DETECT, SAVE, "latitude=60", "t_end=11days")
    for path in list(any_job.base.rglob("day*.nc")):
        path.unlink(missing_ok=True)
    assert "starts afresh" in any_job.run(DETECT, SAVE, "t_end=12days")
    assert {name: (any_job.runs()[0] / name).read_bytes() for name in series} == series
    assert list(any_job.base.rglob("*.superseded")) == []


def test_a_later_end_continues_the_job_and_its_averages(any_job, twenty_days):
    for end in ("0secs", "10days", "241hours", "20days"):
        printed = any_job.run(DETECT, f"t_end={end}")
        assert ("Continuing from" in printed) == (end != "0secs")
    assert any_job.result() == twenty_days


def test_a_run_without_steps_does_not_fix_the_initial_state(job, program, tmp_path):
    job.run("t_end=0secs")
    job.run(DETECT, "initial_condition=IsothermalProfile")
    fresh = Job(program, tmp_path / "fresh")
    fresh.run("initial_condition=IsothermalProfile")
    assert state_hash(job.active) == state_hash(fresh.active)


def test_the_default_averages_stay_one_series_unless_that_floods_the_disk(job):
    defaults = ("output_default_diagnostics=true", DETECT)
    job.run(*defaults, "t_end=36hours")
    job.run(*defaults, "t_end=35days")
    assert [day for day, _ in job.series("ts_1d_average.nc")] == list(range(35))
    assert job.series("ts_10d_average.nc") == []
    printed = job.run(*defaults, "t_end=1100days", "wall_time_limit=0secs")
    assert "first period starts now" in printed
    assert "ts_1M_average.nc" in printed


def test_no_record_of_a_killed_run_is_lost_or_doubled(any_job, twenty_days):
    any_job.run(DETECT, SAVE)
    wholes = []
    # Each time the job goes further back, so the same files are set aside again.
    for lost in ("day10.0.nc", "day8.0.nc"):
        first = any_job.runs()[0]
        wholes.append((first / "ta_1d_inst.nc").read_bytes())
        (first / lost).unlink()
        (first / "summary.json").unlink(missing_ok=True)
        any_job.run(DETECT, "latitude=60", "t_end=11days")
        wholes.append((any_job.active / "ta_1d_inst.nc").read_bytes())
        any_job.as_if_killed("day11.0.nc")
    any_job.run(DETECT, "t_end=20days")
    assert any_job.result() == twenty_days
    kept = [path.read_bytes() for run in any_job.runs() for path in run.glob("ta_1d_inst.nc*.superseded")]
    assert sorted(kept) == sorted(wholes)


@pytest.mark.skipif(shutil.which("cdo") is None, reason="CDO is not installed.")
def test_cdo_joins_a_killed_job_into_one_series(job):
    job.run(DETECT, SAVE)
    job.as_if_killed("day10.0.nc")
    job.run(DETECT, SAVE, "t_end=12days")
    joined = job.folder / "ta.nc"
    subprocess.run(["cdo", "-s", "mergetime", *job.base.glob("output_0*/ta_1d_inst.nc"), joined], check=True)
    with netCDF4.Dataset(joined) as file:
        assert list(file["time"][:] / 86400) == list(range(13))


def test_a_kill_between_the_two_renames_is_made_good(job, twenty_days):
    job.run(DETECT, SAVE)
    job.as_if_killed("day10.0.nc")
    job.run(DETECT, "wall_time_limit=0secs")
    first = job.runs()[0]
    shutil.rmtree(job.runs()[1])
    (first / "ta_1d_inst.nc").rename(first / "ta_1d_inst.nc.shortened")
    job.run(DETECT, "t_end=20days")
    assert job.result() == twenty_days


def test_a_run_killed_after_its_last_checkpoint_gets_its_summary(job):
    job.run(DETECT)
    expected = job.result()
    job.as_if_killed()
    job.run(DETECT)
    assert job.result() == expected
    assert "Already finished" in job.run(DETECT)


def test_a_failed_check_stays_failed(job):
    job.run(DETECT)
    summary = json.loads((job.active / "summary.json").read_text())
    summary |= {"outcome": "check_failed", "failure": "mass drifted"}
    (job.active / "summary.json").write_text(json.dumps(summary))
    printed = job.run(DETECT, code=1)
    assert "Already finished" in printed
    assert "Error: mass drifted" in printed


def test_a_run_that_blew_up_is_not_finished(job, twenty_days):
    job.run(DETECT, SAVE)
    (job.active / "day10.0.nc").unlink()
    (job.active / "summary.json").write_text('{"outcome": "blew_up"}')
    assert "day8.0.nc" in job.run(DETECT)
    job.run(DETECT, "t_end=20days")
    assert job.result() == twenty_days


@pytest.mark.parametrize("style", ["numbered", "given"])
@pytest.mark.parametrize("trial", ["latitude=0", "latitude=60"])
def test_a_trial_does_not_hide_the_long_run(program, tmp_path, twenty_days, style, trial):
    job = Job(program, tmp_path, style)
    job.run()
    job.run("t_end=2days", trial)
    assert "day10.0.nc" in job.run(DETECT, "t_end=20days")
    assert state_hash(job.active) == twenty_days[0]


def test_the_settings_choose_between_runs_or_both_are_named(job):
    job.run()
    job.run("t_end=2days", "latitude=60")
    before = job.files()
    printed = job.run(DETECT, "t_end=20days", "latitude=30", code=2)
    assert "output_0000/day10.0.nc" in printed
    assert "output_0001/day2.0.nc" in printed
    assert job.files() == before
    assert "output_0001/day2.0.nc" in job.run(DETECT, "t_end=4days", "latitude=60")
    assert "output_0000/day10.0.nc" in job.run(DETECT, "t_end=11days")


def test_a_job_goes_on_when_a_setting_is_changed_back(job):
    job.run(DETECT, "t_end=1days")
    job.run(DETECT, "t_end=2days", "dt=30mins")
    printed = job.run(DETECT, "t_end=3days")
    assert "day2.0.nc" in printed
    assert "dt was 30mins" in printed


def test_a_job_that_was_started_over_is_resumed(job):
    job.run()
    job.run(SAVE)
    job.as_if_killed("day10.0.nc")
    assert "output_0001/day8.0.nc" in job.run(DETECT)


@pytest.mark.parametrize("share", [0, 0.5, 0.999])
def test_a_checkpoint_that_is_cut_short_is_passed_over(job, twenty_days, share):
    job.run(DETECT, SAVE)
    job.as_if_killed("day10.0.nc")
    newest = job.active / "day8.0.nc"
    os.truncate(newest, int(share * newest.stat().st_size))
    printed = job.run(DETECT, "t_end=20days")
    assert "day8.0.nc: " in printed
    assert "damaged" in printed
    assert "Continuing from output/col/output_0000/day4.0.nc" in printed
    assert job.result() == twenty_days


@pytest.mark.parametrize(
    ("first", "second", "note"),
    [
        (
            "ensemble=[{name: C_H, values: [0, 1e-3]}]",
            "ensemble=[{name: C_H, values: [0, 2e-3]}]",
            "ensemble was",
        ),
        ("tracers=[{name: a, background: 1}]", "tracers=[{name: a, background: 2}]", "tracers was"),
    ],
)
def test_a_changed_list_is_noted(job, first, second, note):
    job.run(DETECT, "ensemble_size=2", "t_end=1days", first)
    assert "other settings" not in job.run(DETECT, "ensemble_size=2", "t_end=2days", first)
    assert note in job.run(DETECT, "ensemble_size=2", "t_end=3days", second)


def test_an_edited_input_file_is_noted_and_a_renamed_one_is_not(job):
    sounding = (DETECT, "initial_condition=Sounding")
    (job.folder / "a.csv").write_text(SOUNDING.format(290))
    job.run(*sounding, "sounding_file=a.csv", "t_end=1days")
    renamed = (job.folder / "a.csv").rename(job.folder / "b.csv")
    assert "other settings" not in job.run(*sounding, "sounding_file=b.csv", "t_end=2days")
    renamed.write_text(SOUNDING.format(291))
    assert "sounding_file had other contents" in job.run(*sounding, "sounding_file=b.csv", "t_end=3days")


@pytest.fixture
def mars(tmp_path):
    """A folder with a config and the two files that it names."""
    folder = tmp_path / "mars"
    folder.mkdir()
    (folder / "col.yml").write_text(
        COLUMN + "toml: p.toml\ninitial_condition: Sounding\nsounding_file: s.csv\n"
    )
    (folder / "p.toml").write_text(GRAVITY.format(9))
    (folder / "s.csv").write_text(SOUNDING.format(290))
    return folder


def test_the_saved_and_the_printed_config_need_no_other_file(program, tmp_path, mars):
    meltemi(program, tmp_path, "run", "mars/col.yml", "--output-dir", "first")
    (tmp_path / "printed.yml").write_text(meltemi(program, tmp_path, "check", "mars/col.yml"))
    shutil.copy(tmp_path / "first/col.yml", tmp_path / "saved.yml")
    (mars / "p.toml").write_text(GRAVITY.format(10))
    (mars / "s.csv").unlink()
    for folder in (mars, tmp_path / "elsewhere"):
        for config in ("../first/col.yml", "../saved.yml", "../printed.yml"):
            meltemi(program, folder, "run", config, "--output-dir", "again")
            assert state_hash(folder / "again") == state_hash(tmp_path / "first")
    meltemi(program, mars, "run", "../saved.yml", "--set", "toml=p.toml", "--output-dir", "again")
    assert state_hash(mars / "again") != state_hash(tmp_path / "first")


def test_the_saved_config_finds_the_checkpoint_that_it_names(program, tmp_path, twenty_days):
    for style in ("numbered", "given"):
        job = Job(program, tmp_path / style, style)
        job.run()
        job.run(f"restart_file={job.active.relative_to(job.folder)}/day10.0.nc", "t_end=20days")
        meltemi(program, tmp_path, "run", job.active / "col.yml", "--output-dir", "again")
        assert state_hash(tmp_path / "again") == twenty_days[0]


def test_terrain_is_found_beside_the_config_and_saved_by_its_whole_path(program, tmp_path, mars):
    with netCDF4.Dataset(mars / "ground.nc", "w") as file:
        for name, units, points in (
            ("lat", "degrees_north", np.arange(-89.5, 90)),
            ("lon", "degrees_east", np.arange(0.5, 360)),
        ):
            file.createDimension(name, points.size)
            file.createVariable(name, "f8", (name,)).units = units
            file[name][:] = points
        file.createVariable("z", "f4", ("lat", "lon")).units = "m"
        file["z"][:] = 500 * np.outer(np.cos(np.radians(file["lat"][:])), np.ones(360))
    (mars / "hill.yml").write_text("{h_elem: 2, t_end: 0secs, topography: Earth, topography_file: ground.nc}")
    meltemi(program, tmp_path, "run", "mars/hill.yml", "--output-dir", "first")
    assert f"topography_file: {mars.resolve() / 'ground.nc'} " in (tmp_path / "first/hill.yml").read_text()
    meltemi(program, tmp_path / "elsewhere", "run", "../first/hill.yml", "--output-dir", "../again")
    assert state_hash(tmp_path / "again") == state_hash(tmp_path / "first")


@pytest.mark.parametrize("name", ["p.toml", "s.csv"])
def test_two_different_matches_are_an_error(program, tmp_path, mars, name):
    shutil.copy(mars / name, tmp_path)
    meltemi(program, tmp_path, "check", "mars/col.yml")
    (tmp_path / name).write_text((mars / name).read_text().replace("9", "8"))
    printed = meltemi(program, tmp_path, "check", "mars/col.yml", code=2)
    assert f"matches both {tmp_path.resolve() / name} and {mars.resolve() / name}" in printed


def test_a_file_named_by_set_is_found_beside_the_config(program, tmp_path, mars):
    (mars / "warm.csv").write_text(SOUNDING.format(303))
    assert "0,303" in meltemi(program, tmp_path, "check", "mars/col.yml", "--set", "sounding_file=warm.csv")
    options = ("--set", "initial_condition=Sounding", "--set", "sounding_file=warm.csv")
    assert meltemi(program, tmp_path, "check", *options, code=2).endswith("in the working directory\n")


def test_a_folder_that_netcdf_cannot_write_to_is_refused_before_the_run(job, program):
    for folder, given in ((job.folder, "a\\b"), (job.folder / "c\\d", "out")):
        printed = meltemi(program, folder, "run", job.folder / "col.yml", "--output-dir", given, code=2)
        assert "backslash" in printed
        assert not (folder / given).exists()


@pytest.mark.parametrize("name", ["a b", "a#mode=zarr", "a?b", "c:", "é[1]*%20"])
def test_other_odd_folders_work(job, program, name):
    meltemi(program, job.folder, "run", "col.yml", "--output-dir", name, "--set", "t_end=1days")
    assert "Continuing" in meltemi(
        program, job.folder, "run", "col.yml", "--output-dir", name, "--set", DETECT
    )


@pytest.mark.parametrize("name", ["time_bnds", "lon_bnds", "z_physical"])
def test_a_tracer_with_the_name_of_a_coordinate_is_refused_before_the_run(job, name):
    diagnostic = f"diagnostics=[{{short_name: {name}, period: 1days, reduction_time: average}}]"
    assert name in job.run(f"tracers=[{{name: {name}}}]", diagnostic, code=2)
    assert not job.base.exists()
