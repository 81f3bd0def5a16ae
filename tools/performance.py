#!/usr/bin/env python3
"""Measures every figure of docs/performance.md on one build, and prints them as Markdown tables.

Usage: tools/performance.py BUILD_FOLDER [--chart FILE.png]
The raw numbers go to BUILD_FOLDER/performance.json. Only the chart needs a package: matplotlib.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

CONFIGS = Path(__file__).resolve().parent.parent / "configs"
PRECISIONS = ("Float32", "Float64")
Results = dict[str, dict[str, Any]]


def run(command: list[str | Path], threads: int = 1) -> str:
    environment = os.environ | {"OMP_NUM_THREADS": str(threads), "OMP_PROC_BIND": "spread"}
    return subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout


def benchmarks(build: Path, pattern: str = ".", threads: int = 1) -> Results:
    """The benchmarks by name, and under "context" the baselines of the same run."""
    options = ["--benchmark_format=json", f"--benchmark_filter={pattern}"]
    report = json.loads(run([build / "bin/meltemi_benchmarks", *options], threads))
    return {"context": report["context"]} | {
        row["name"].split("/iterations")[0]: row for row in report["benchmarks"]
    }


def process_seconds(build: Path, config: str, *settings: str) -> float:
    """The median wall time of three whole runs of the program."""
    times = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as folder:
            options = [word for setting in settings for word in ("--set", setting)]
            start = time.perf_counter()
            run([build / "bin/meltemi", "run", CONFIGS / config, *options, "--output-dir", folder])
            times.append(time.perf_counter() - start)
    return statistics.median(times)


def two_thread_speedups(build: Path) -> Results:
    """From five alternating pairs of runs, since a shared machine's speed drifts."""
    case = "step/h16/z63"
    pairs = [(benchmarks(build, case, threads=1), benchmarks(build, case, threads=2)) for _ in range(5)]
    results = {}
    for precision in PRECISIONS:
        name = f"{case}/{precision}"
        ratios = [one[name]["real_time"] / two[name]["real_time"] for one, two in pairs]
        summary = {"median": statistics.median(ratios), "least": min(ratios), "most": max(ratios)}
        results[name.replace("step", "two_threads")] = summary
    return results


def measure(build: Path) -> Results:
    results = benchmarks(build)
    for precision in PRECISIONS:
        dry = results[f"{cases(results, 'step')[0]}/{precision}"]["ns_per_point"]
        for case in cases(results, "variant"):
            results[f"{case}/{precision}"]["ratio"] = results[f"{case}/{precision}"]["ns_per_point"] / dry
    if "thread" in results["context"]["device"]:
        results |= two_thread_speedups(build)
    one_step = ("h_elem=30", "z_elem=63", "dz_bottom=30", "dt=90secs", "t_end=90secs", "diagnostics=[]")
    for precision in PRECISIONS:
        choice = f"FLOAT_TYPE={precision}"
        column = process_seconds(build, "gray_column.yml", choice, "output_default_diagnostics=true")
        results[f"process/654-day column/{precision}"] = {"seconds": column}
        start = process_seconds(build, "baroclinic_wave.yml", choice, *one_step)
        results[f"process/one step at h_elem 30, 63 levels/{precision}"] = {"seconds": start}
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
        cells = [
            " / ".join(f"{results[f'{case}/{p}'][key]:.4g}" for p in PRECISIONS) for key in columns.values()
        ]
        print(f"| {case.split('/', 1)[1]} | " + " | ".join(cells) + " |")


def print_scaling(results: Results) -> None:
    """Adds an assumed network to each measured step, as if it overlapped with nothing."""
    latency_ms, bytes_per_ms = 0.02, 12.5e6
    if not cases(results, "scaling"):
        return
    alone = results["step/h120/z63/Float32"]["ns_per_point"] * 1e-6 * 16 * 63
    titles = ["`h_elem`", "GPUs", "Elements", "Peers", "MB sent", "Measured ms", "Estimated ms", "Efficiency"]
    print("\n| " + " | ".join(titles) + " |\n" + "|---" * len(titles) + "|")
    for case in cases(results, "scaling"):
        row = results[f"{case}/Float32"]
        estimate = row["real_time"] + latency_ms * row["exchanges"] + row["sent_bytes"] / bytes_per_ms
        cells = [*case.removeprefix("scaling/h").split("/"), f"{row['elements']:.0f}", f"{row['peers']:.0f}"]
        cells += [f"{row['sent_bytes'] / 1e6:.1f}", f"{row['real_time']:.2f}", f"{estimate:.2f}"]
        print("| " + " | ".join([*cells, f"{alone * row['elements'] / estimate:.0%}"]) + " |")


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
    for key in ("device", "copy_GB_per_s", "Float32_triad_ns", "Float64_triad_ns"):
        print(f"{key}: {results['context'][key]}")
    print_table(results, "kernel", {"% of copy": "percent_of_copy"})
    step = {"ms": "real_time", "ns a point": "ns_per_point", "triads a point": "triads_per_point"}
    print_table(results, "step", step | {"launches": "launches"})
    print_table(results, "variant", {"ms": "real_time", "a point, over the dry step's": "ratio"})
    print_table(results, "two_threads", {"speed-up": "median", "least": "least", "most": "most"})
    memory = {"peak values a point": "values_per_point", "array allocations a step": "allocations"}
    print_table(results, "memory", memory | {"calls of new a step": "heap_allocations"})
    print_scaling(results)
    print_table(results, "process", {"s": "seconds"})
    if arguments.chart:
        draw_chart(results, arguments.chart)


if __name__ == "__main__":
    main()
