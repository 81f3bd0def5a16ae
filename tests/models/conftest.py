import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def program() -> Path:
    build = Path(__file__).resolve().parents[2] / "build" / os.environ.get("MELTEMI_PRESET", "release")
    path = Path(os.environ.get("MELTEMI_PROGRAM", build / "bin" / "meltemi"))
    if not path.is_file():
        pytest.fail(f"There is no program at {path}. Build it, or set MELTEMI_PROGRAM.", pytrace=False)
    return path.resolve()


@pytest.fixture(scope="session")
def on_gpu(program: Path) -> bool:
    printed = subprocess.run([program, "info"], capture_output=True, text=True, check=True).stdout
    return "Built for: Cuda" in printed or "Built for: HIP" in printed


@pytest.fixture(scope="session")
def plain_allocator(program: Path) -> None:
    """For tests that measure memory."""
    if b"__asan_init" in program.read_bytes():
        pytest.skip("The address sanitizer pads each block of memory, and holds back freed ones.")


@pytest.fixture(scope="session")
def references() -> Path:
    """The folder with the others' results, and with the tables of radiation."""
    if not os.environ.get("MELTEMI_REFERENCE_DIR"):
        pytest.skip("MELTEMI_REFERENCE_DIR is not set.")
    return Path(os.environ["MELTEMI_REFERENCE_DIR"])
