"""Runs of the real program that are killed, stopped or out of disk, and then resumed."""

import itertools
import json
import os
import random
import resource
import signal
import subprocess
import time
from collections import defaultdict

import netCDF4
import pytest

# Checkpoints fall inside the averaging periods and the radiation intervals.
CONFIG = """
h_elem: 2
dt: 10mins
t_end: 2days
rad: gray
dt_rad: 50mins
dt_save_state_to_disk: 17steps
detect_restart_file: true
output_default_diagnostics: false
diagnostics:
  - {short_name: [ta, ps], period: 2steps}
  - {short_name: [ua, rlut], period: 1hours, reduction_time: average}
  - {short_name: ts, period: 2hours, reduction_time: max, writer: h5}
  - {short_name: energya, period: 1steps, writer: dict}
  - {short_name: massa, period: 1hours, reduction_time: average, writer: dict}
"""


class Job:
    """One job in a folder of its own, with numbered runs or with --output-dir."""

    def __init__(self, program, folder, numbered=True, *settings):
        folder.mkdir(exist_ok=True)
        (folder / "case.yml").write_text(CONFIG)
        self.base = folder / "out"
        self.numbered = numbered
        self.active = self.base / "output_active" if numbered else self.base
        self.command = [program, "run", folder / "case.yml"]
        self.command += ["--set", f"output_dir={self.base}"] if numbered else ["--output-dir", self.base]
        self.command += [word for setting in settings for word in ("--set", setting)]

    def start(self, **options):
        environment = os.environ | {"OMP_NUM_THREADS": "1"}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(self.command, env=environment, text=True, **pipes, **options)

    def finish(self):
        with self.start() as process:
            printed = process.stdout.read()
        assert process.returncode == 0, printed
        return self.result()

    def summary(self):
        return json.loads((self.active / "summary.json").read_text())

    def records(self):
        """Return the bytes of each series, through the job's folders from the first to the last."""
        folders = sorted(self.base.glob("output_0*" if self.numbered else "earlier_*"))
        series = defaultdict(list)
        for folder in folders if self.numbered else [*folders, self.base]:
            for path in folder.glob("*.txt"):
                series[path.name] += path.read_text().splitlines()
            for path in folder.glob("*_*.nc"):
                with netCDF4.Dataset(path) as file:
                    for name, variable in file.variables.items():
                        if "time" in variable.dimensions:
                            series[path.name, name] += [record.tobytes() for record in variable[:].data]
        return series

    def result(self):
        summary = self.summary()
        return {key: summary[key] for key in ("outcome", "state_hash", "energy_drift")} | self.records()


def starts_stepping(process):
    return any("written to" in line for line in process.stdout)


def wait_until_stepping(process):
    assert starts_stepping(process)


def differences(first, second):
    return [key for key in first.keys() | second.keys() if first.get(key) != second.get(key)]


@pytest.fixture(scope="module")
def unbroken(program, tmp_path_factory):
    """The result of a run that nothing disturbs, and the seconds that it takes before and in its steps."""
    job = Job(program, tmp_path_factory.mktemp("unbroken"))
    start = time.monotonic()
    with job.start() as process:
        wait_until_stepping(process)
        set_up = time.monotonic() - start
        process.stdout.read()
    result = job.result()
    assert len(result["ta_2it_inst.nc", "ta"]) == 145
    return result, set_up, job.summary()["wall_seconds"]


def test_fifty_kills_lose_and_double_nothing(program, tmp_path, unbroken):
    expected, set_up, stepping = unbroken
    moments = random.Random(1)
    kills = 0
    for number in itertools.count():
        job = Job(program, tmp_path / str(number), number % 2 == 0)
        while kills < 50:
            with job.start() as process:
                # A third of the kills come about when the earlier run's files are being put in order.
                if moments.random() < 1 / 3:
                    time.sleep(moments.uniform(0.5, 1.2) * set_up)
                elif starts_stepping(process):
                    time.sleep(moments.uniform(0, stepping / 4))
                else:
                    process.wait()  # The last kill came after the last checkpoint.
                process.kill()
                printed = process.stdout.read()
            if process.returncode == 0:
                break
            assert process.returncode == -signal.SIGKILL, printed
            kills += 1
            job.records()  # What a kill leaves can be read.
        assert differences(job.finish(), expected) == []
        if kills == 50:
            break


@pytest.mark.parametrize("numbered", [True, False])
def test_a_full_disk_ends_the_run_and_loses_and_doubles_nothing(program, tmp_path, unbroken, numbered):
    expected = unbroken[0]
    job = Job(program, tmp_path, numbered)
    failed = []
    for size in (0, 40, 3_000, 12_000, 50_000, 100_000, 140_000, 350_000, 400_001):
        limit = (size, size)
        with job.start(
            preexec_fn=lambda limit=limit: resource.setrlimit(resource.RLIMIT_FSIZE, limit)
        ) as process:
            printed = process.stdout.read()
        assert process.returncode == 4, printed
        failed.append(printed.splitlines()[-1])
        assert "File too large" in failed[-1]
        assert not any(
            record not in expected[key] for key, records in job.records().items() for record in records
        )
    assert any("/day" in line for line in failed)
    assert any("ta_2it_inst.nc:" in line for line in failed)
    assert differences(job.finish(), expected) == []


def test_a_stopped_run_resumes_to_the_same_answer(program, tmp_path, unbroken):
    job = Job(program, tmp_path, True, "dt_save_state_to_disk=Inf")
    for cause in ("SIGTERM", "SIGINT", "SIGUSR1", "SIGUSR2", "SIGHUP", "SIGXCPU"):
        with job.start(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)) as process:
            wait_until_stepping(process)
            process.send_signal(getattr(signal, cause))
            process.stdout.read()
        assert (process.returncode, job.summary().get("stopped_by")) == (0, cause)
    assert Job(program, tmp_path, True, "wall_time_limit=0secs").finish()["outcome"] == "stopped"
    assert differences(job.finish(), unbroken[0]) == []


def test_a_hang_up_stays_ignored_under_nohup(program, tmp_path):
    job = Job(program, tmp_path, True, "t_end=12hours")
    job.command.insert(0, "nohup")
    with job.start(stdin=subprocess.DEVNULL) as process:
        wait_until_stepping(process)
        process.send_signal(signal.SIGHUP)
        process.stdout.read()
    assert (process.returncode, job.summary()["outcome"]) == (0, "done")


def test_a_hang_up_that_also_ends_the_reader_of_the_messages_is_a_clean_stop(program, tmp_path):
    job = Job(program, tmp_path, True, "t_end=100days")
    with job.start(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)) as process:
        wait_until_stepping(process)
        process.stdout.close()
        process.send_signal(signal.SIGHUP)
    assert (process.returncode, job.summary()["stopped_by"]) == (0, "SIGHUP")


@pytest.mark.usefixtures("plain_allocator")
def test_memory_does_not_grow_over_a_run_ten_times_longer(program, tmp_path):
    def peak_kibibytes(days):
        job = Job(program, tmp_path / str(days), True, f"t_end={days}days", "dt_save_state_to_disk=12hours")
        job.command = ["/usr/bin/time", "-f", "%M", *job.command]
        with job.start() as process:
            printed = process.stdout.read()
        assert process.returncode == 0, printed
        return int(printed.split()[-1])

    assert peak_kibibytes(10) - peak_kibibytes(1) < 1000
