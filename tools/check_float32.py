#!/usr/bin/env python3
"""Fails if a Float32 kernel of a CUDA build holds a double-precision instruction.

Usage: tools/check_float32.py build/cuda/models/atmosphere/libmeltemi_atmosphere.a
It needs cuobjdump and nvdisasm, from the CUDA toolkit.
"""

import re
import subprocess
import sys

FP64_INSTRUCTION = re.compile(
    r"\*/\s+(?:@!?U?P\d\s+)?(D(?:ADD|MUL|FMA|SETP|MNMX|MMA)|\w+[\w.]*\.F64|MUFU\.\w+64H)\b"
)
# The first precision in a kernel's name is the one that it computes in.
PRECISION = re.compile(r"\b(float|double)\b")
# These run once, before the first step: the initial state, and tables of sines and cosines of latitude.
SET_UP_KERNEL = re.compile(r"InitialWeather|\b(sin|cos)_of\b")


def kernels_of(disassembly: str) -> list[tuple[str, set[str]]]:
    """Each of Meltemi's kernels, with its double-precision instructions."""
    bodies = disassembly.split("Function : ")[1:]
    mangled = "\n".join(body.split(maxsplit=1)[0] for body in bodies)
    demangler = ["c++filt", "--no-recurse-limit"]
    names = subprocess.run(demangler, input=mangled, capture_output=True, text=True, check=True).stdout
    pairs = zip(names.splitlines(), bodies, strict=True)
    return [(name, set(FP64_INSTRUCTION.findall(body))) for name, body in pairs if "meltemi" in name]


def problems_in(kernels: list[tuple[str, set[str]]]) -> list[str]:
    """What is wrong, including any sign that this check sees nothing."""
    by_precision: dict[str, list[tuple[str, set[str]]]] = {"float": [], "double": []}
    for name, instructions in kernels:
        if (precision := PRECISION.search(name)) and not SET_UP_KERNEL.search(name):
            by_precision[precision[1]].append((name, instructions))
    print(f"Checked {len(by_precision['float'])} Float32 kernels.")
    problems = [f"{sorted(found)} in {name[:400]}" for name, found in by_precision["float"] if found]
    if not by_precision["float"]:
        problems.append("There are no Float32 kernels here.")
    if not any(found for _, found in by_precision["double"]):
        problems.append("No Float64 kernel shows an FP64 instruction, so the disassembly was not understood.")
    return problems


def main(paths: list[str]) -> int:
    if not paths:
        print(__doc__, file=sys.stderr)
        return 2
    dumps = [
        subprocess.run(["cuobjdump", "-sass", path], stdout=subprocess.PIPE, text=True, check=True)
        for path in paths
    ]
    problems = problems_in(kernels_of("".join(dump.stdout for dump in dumps)))
    print("\n".join(problems) or "None holds an FP64 instruction.")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
