"""Runs the small version of one shipped config, and compares it with its stored result.

Usage: regression.py PROGRAM CASE
With MELTEMI_RENEW=1, the Float64 run first replaces the stored result.
"""

import json
import math
import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
SAMPLES = 24
SKIPPED = 77
FLOAT64_TOLERANCE = 1e-9


def digest(values):
    """The RMS and the extremes see every point; the samples see a pattern that has moved."""
    golden_ratio = (1 + math.sqrt(5)) / 2
    samples = [values[int(k * golden_ratio % 1 * len(values))] for k in range(SAMPLES)]
    rms = math.sqrt(math.fsum(value**2 for value in values) / len(values))
    return {"rms": [rms], "extremes": [min(values), max(values)], "samples": samples}


def run(program, name, case, *settings):
    diagnostics = [
        {"short_name": list(case["float32_tolerances"]), "period": case["t_end"], "writer": "dict"}
    ]
    settings = [*case["set"], f"t_end={case['t_end']}", f"diagnostics={json.dumps(diagnostics)}", *settings]
    command = [program, "run", HERE.parents[1] / "configs" / f"{name}.yml"]
    command += [word for setting in settings for word in ("--set", setting)]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*command, "--output-dir", folder], cwd=HERE, stdout=subprocess.DEVNULL, check=True)
        summary = json.loads(Path(folder, "summary.json").read_text())
        result = {"made_by": {key: summary[key] for key in ("version", "backend", "float_type", "steps")}}
        for variable in case["float32_tolerances"]:
            (series,) = Path(folder).glob(f"{variable}_*.txt")
            result[variable] = digest(
                [float(word) for word in series.read_text().splitlines()[-1].split()[1:]]
            )
    return result


def error(ours, stored):
    pairs = (pair for key in stored for pair in zip(ours[key], stored[key], strict=True))
    differences = [abs(a - b) for a, b in pairs]
    return (
        max(differences) / max(map(abs, stored["extremes"])) if math.isfinite(sum(differences)) else math.inf
    )


def matches(title, result, stored, tolerances):
    errors = {variable: error(result[variable], stored[variable]) for variable in tolerances}
    print(
        f"{title}:", ", ".join(f"{key} {value:.1e} of {tolerances[key]:g}" for key, value in errors.items())
    )
    return all(errors[variable] <= limit for variable, limit in tolerances.items())


def store(path, result):
    rounded = json.loads(json.dumps(result), parse_float=lambda text: float(f"{float(text):.13g}"))
    rows = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in rounded.items())
    path.write_text("{\n" + ",\n".join(rows) + "\n}\n")


def main(program, name):
    case = tomllib.loads((HERE / "cases.toml").read_text()).get(name)
    if case is None:
        return f"Add a small version of {name}.yml to cases.toml."
    check = subprocess.run(
        [program, "check", HERE.parents[1] / "configs" / f"{name}.yml"], capture_output=True, text=True
    )
    if "tables are not installed" in check.stderr or "/usr/share/" in check.stderr:
        print(check.stderr)
        return SKIPPED
    path = HERE / "references" / f"{name}.json"
    double = run(program, name, case, "FLOAT_TYPE=Float64")
    if os.environ.get("MELTEMI_RENEW") == "1":
        store(path, double)
    if not path.exists():
        return f"{path.name} is missing. MELTEMI_RENEW=1 writes it."
    stored = json.loads(path.read_text())
    in_double = dict.fromkeys(case["float32_tolerances"], FLOAT64_TOLERANCE)

    single = run(program, name, case, "FLOAT_TYPE=Float32")
    verdicts = [
        matches("Float64", double, stored, in_double),
        matches("Float32", single, stored, case["float32_tolerances"]),
    ]
    if not all(verdicts):
        return "The results have changed. If that is meant, MELTEMI_RENEW=1 stores them."
    changed = run(program, name, case, "FLOAT_TYPE=Float64", case["one_percent_more"])
    if matches(f"With {case['one_percent_more']}", changed, stored, in_double):
        return "The case does not notice a coefficient that is 1% too large."
    return None


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2]))
