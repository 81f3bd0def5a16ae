#!/usr/bin/env python3
"""Measures every figure of docs/performance.md on one build, and prints them as Markdown tables.

Usage: tools/performance.py BUILD_FOLDER [--chart FILE.png]
The raw numbers go to BUILD_FOLDER/performance.json. The chart needs matplotlib. On a GPU, Dinosaur is timed
too if this Python has it.
"""

import argparse
import importlib.util
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

CONFIGS = Path(__file__).resolve().parent.parent / "configs"
PRECISIONS = ("Float32", "Float64")
WAVE = ("baroclinic_wave.yml", "z_elem=63", "dz_bottom=30", "diagnostics=[]")
ETOPO = Path(os.environ.get("MELTEMI_ETOPO", "/usr/share/ferret-vis/data/etopo20.cdf"))
Results = dict[str, dict[str, Any]]


def run(command: list[str | Path], threads: int = 1) -> str:
    environment = os.environ | {"OMP_NUM_THREADS": str(threads), "OMP_PROC_BIND": "spread"}
    environment |= {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    return subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout


def benchmarks(build: Path) -> Results:
    """The benchmarks by name, and under "context" the baselines of the same run."""
    report = json.loads(run([build / "bin/meltemi_benchmarks", "--benchmark_format=json"]))
    return {"context": report["context"]} | {
        row["name"].split("/iterations")[0]: row for row in report["benchmarks"]
    }


def run_model(build: Path, config: str, *settings: str, ranks: int = 0, threads: int = 1) -> dict[str, Any]:
    """The run's summary, with the seconds of the whole process."""
    launcher = ["mpirun", "-n", str(ranks)] if ranks else []
    options = [word for setting in settings for word in ("--set", setting)]
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        run(
            [*launcher, build / "bin/meltemi", "run", CONFIGS / config, *options, "--output-dir", folder],
            threads,
        )
        return {
            "seconds": time.perf_counter() - start,
            **json.loads(Path(folder, "summary.json").read_text()),
        }


def process_seconds(build: Path, config: str, *settings: str) -> float:
    return statistics.median(float(run_model(build, config, *settings)["seconds"]) for _ in range(3))


def two_core_speedups(build: Path, precision: str) -> Results:
    """From five rounds of alternating runs, since a shared machine's speed drifts."""
    case = (*WAVE, "h_elem=16", "t_end=3hours", "check_nan_every=0", f"FLOAT_TYPE={precision}")
    ways = {"threads": (0, 2)} | ({"ranks": (2, 1)} if shutil.which("mpirun") else {})
    ratios: dict[str, list[float]] = {way: [] for way in ways}
    for _ in range(5):
        alone = run_model(build, *case)["ms_per_step"]
        for way, (ranks, threads) in ways.items():
            ratios[way].append(alone / run_model(build, *case, ranks=ranks, threads=threads)["ms_per_step"])
    return {
        f"two_cores/{way}/{precision}": {
            "median": statistics.median(each),
            "least": min(each),
            "most": max(each),
        }
        for way, each in ratios.items()
    }


def cost_of_diagnostics(build: Path) -> float:
    """What the default set adds to a ten-day run, in percent."""
    without, with_them = (
        run_model(build, *WAVE, "h_elem=30", f"output_default_diagnostics={choice}")["wall_seconds"]
        for choice in ("false", "true")
    )
    return float(100 * (with_them / without - 1))


def speed_of(summary: dict[str, Any]) -> dict[str, float]:
    """Of the steps alone, as in the other benchmarks: without the last checkpoint."""
    dt, ms = summary["simulated_seconds"] / summary["steps"], summary["ms_per_step"]
    return {"years_a_day": dt / (1e-3 * ms) / 365.25, "dt": dt, "real_time": ms}


def speed_over_terrain(build: Path, precision: str, on_cpu: bool) -> dict[str, float]:
    """Of a whole run, so that the steps that the flow outruns count too."""
    size = ("h_elem=16", "t_end=3hours") if on_cpu else ("h_elem=30", "t_end=20days")
    ground = ("topography=Earth", f"topography_file={ETOPO}", f"FLOAT_TYPE={precision}")
    return speed_of(run_model(build, "held_suarez.yml", *WAVE[1:], *size, *ground))


def speed_of_earth(build: Path, precision: str, on_cpu: bool) -> dict[str, float]:
    """Of a whole run with all its physics, and radiation each hour."""
    size = ("t_end=6hours",) if on_cpu else ("h_elem=30", "z_elem=63", "dz_bottom=30", "t_end=3days")
    return speed_of(run_model(build, "earth.yml", *size, "diagnostics=[]", f"FLOAT_TYPE={precision}"))


def has_data_for(build: Path, config: str) -> bool:
    return (
        subprocess.run([build / "bin/meltemi", "check", CONFIGS / config], capture_output=True).returncode
        == 0
    )


def dinosaur() -> dict[str, Any]:
    report: dict[str, Any] = json.loads(run([sys.executable, Path(__file__).with_name("time_dinosaur.py")]))
    return report


def measure(build: Path) -> Results:
    results = benchmarks(build)
    on_cpu = "thread" in results["context"]["device"]
    for precision in PRECISIONS:
        dry = results[f"{cases(results, 'step')[0]}/{precision}"]["ns_per_point"]
        for case in cases(results, "variant"):
            results[f"{case}/{precision}"]["ratio"] = results[f"{case}/{precision}"]["ns_per_point"] / dry
        if on_cpu:
            results |= two_core_speedups(build, precision)
        if ETOPO.exists():
            results[f"speed/Held-Suarez over ETOPO/{precision}"] = speed_over_terrain(
                build, precision, on_cpu
            )
        if has_data_for(build, "earth.yml"):
            results[f"speed/earth.yml/{precision}"] = speed_of_earth(build, precision, on_cpu)
        choice = f"FLOAT_TYPE={precision}"
        column = process_seconds(build, "gray_column.yml", choice, "output_default_diagnostics=true")
        results[f"process/654-day column/{precision}"] = {"seconds": column}
        start = process_seconds(build, *WAVE, "h_elem=30", "t_end=360secs", choice)
        results[f"process/one step at h_elem 30, 63 levels/{precision}"] = {"seconds": start}
    if not on_cpu:
        results["context"]["default_diagnostics_percent"] = cost_of_diagnostics(build)
        if importlib.util.find_spec("dinosaur"):
            results["dinosaur"] = dinosaur()
    return results


def cases(results: Results, kind: str) -> list[str]:
    return [
        name.removesuffix("/Float32") for name in results if name.startswith(kind) and name.endswith("32")
    ]


def print_table(results: Results, kind: str, columns: dict[str, str]) -> None:
    if not cases(results, kind):
        return
    print(f"\n| {kind} | " + " | ".join(f"{title}, Float32 / Float64" for title in columns) + " |")
    print("|---" * (1 + len(columns)) + "|")
    for case in cases(results, kind):
        rows = [results[name] for p in PRECISIONS if (name := f"{case}/{p}") in results]
        cells = [" / ".join(f"{row[key]:.4g}" for row in rows) for key in columns.values()]
        print(f"| {case.split('/', 1)[1]} | " + " | ".join(cells) + " |")


def print_scaling(results: Results) -> None:
    """Adds an assumed network to each measured step, as if it overlapped with nothing."""
    latency_ms, bytes_per_ms = 0.02, 12.5e6
    if not cases(results, "scaling"):
        return
    titles = ["`h_elem`", "GPUs", "Elements", "Peers", "MB sent", "Measured ms", "Estimated ms", "Efficiency"]
    titles += ["Measured ms, with buffers on the GPU"]
    print("\n| " + " | ".join(titles) + " |\n" + "|---" * len(titles) + "|")
    for case in cases(results, "scaling"):
        row = results[f"{case}/Float32"]
        estimate = row["real_time"] + latency_ms * row["exchanges"] + row["sent_bytes"] / bytes_per_ms
        cells = [*case.removeprefix("scaling/h").split("/"), f"{row['elements']:.0f}", f"{row['peers']:.0f}"]
        cells += [f"{row['sent_bytes'] / 1e6:.1f}", f"{row['real_time']:.2f}", f"{estimate:.2f}"]
        efficiency = row["real_time"] / row["over_step_without"] / estimate
        print("| " + " | ".join([*cells, f"{efficiency:.0%}", f"{row['gpu_aware_ms']:.2f}"]) + " |")


def draw_chart(results: Results, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 3.8), layout="constrained")
    bars, lines = figure.subplots(1, 2)
    kernels = cases(results, "kernel")
    grid = cases(results, "step")[0].rsplit("z", 1)[0] + "z"
    levels = sorted(int(case.removeprefix(grid)) for case in cases(results, grid))
    for offset, precision in zip((-0.2, 0.2), PRECISIONS, strict=True):
        shares = [results[f"{kernel}/{precision}"]["percent_of_copy"] for kernel in kernels]
        bars.barh([k + offset for k in range(len(kernels))], shares, 0.4, label=precision)
        lines.plot(
            levels, [results[f"{grid}{n}/{precision}"]["ns_per_point"] for n in levels], "o-", label=precision
        )
    bars.set_yticks(range(len(kernels)), [kernel.removeprefix("kernel/") for kernel in kernels])
    bars.invert_yaxis()
    bars.axvline(100, color="black", linewidth=0.8)
    bars.set(xlabel="% of the bandwidth of a copy", title="Kernels")
    lines.set(xlabel="Levels", ylabel="ns a point", title="One step", ylim=(0, None))
    lines.legend()
    figure.suptitle(results["context"]["device"])
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("build", type=Path)
    parser.add_argument("--chart", type=Path)
    arguments = parser.parse_args()
    results = measure(arguments.build)
    (arguments.build / "performance.json").write_text(json.dumps(results, indent=1))
    for key in (
        "device",
        "copy_GB_per_s",
        "Float32_triad_ns",
        "Float64_triad_ns",
        "default_diagnostics_percent",
    ):
        if key in results["context"]:
            print(f"{key}: {results['context'][key]}")
    print_table(results, "speed", {"years a day": "years_a_day", "dt, s": "dt", "ms": "real_time"})
    for name, row in results.get("dinosaur", {}).get("rows", {}).items():
        print(f"| Dinosaur, {name} | {row['years_a_day']:.4g} | {row['dt']} | {row['ms']:.4g} |")
    print_table(results, "radiation", {"million cells a second": "million_cells_a_second"})
    print_table(results, "columns", {"s for BOMEX": "seconds"})
    print_table(results, "kernel", {"% of copy": "percent_of_copy"})
    print_table(results, "plain", {"ms": "real_time", "over raw Kokkos": "over_raw_kokkos"})
    step = {"ms": "real_time", "ns a point": "ns_per_point", "triads a point": "triads_per_point"}
    print_table(results, "step", step | {"launches": "launches"})
    print_table(results, "variant", {"ms": "real_time", "a point, over the dry step's": "ratio"})
    tracers = {"ms a tracer": "ms_per_tracer", "launches": "launches", "exchanges": "exchanges"}
    print_table(results, "tracers", tracers)
    print_table(results, "two_cores", {"speed-up": "median", "least": "least", "most": "most"})
    memory = {"peak values a point": "values_per_point", "array allocations a step": "allocations"}
    print_table(results, "memory", memory | {"calls of new a step": "heap_allocations"})
    print_scaling(results)
    print_table(results, "process", {"s": "seconds"})
    if arguments.chart:
        draw_chart(results, arguments.chart)


if __name__ == "__main__":
    main()
