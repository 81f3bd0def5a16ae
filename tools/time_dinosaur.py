#!/usr/bin/env python3
"""Times Dinosaur, a hydrostatic spectral core, on the Jablonowski-Williamson wave, and prints JSON.

It needs `pip install dinosaur`, and a JAX that sees the GPU. Each variant takes the longest of its steps that
lasts 12 days, in Float32 and without output.
"""

import argparse
import functools
import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import jax
import numpy as np
from dinosaur import (
    coordinate_systems,
    primitive_equations,
    primitive_equations_states,
    scales,
    sigma_coordinates,
    spherical_harmonic,
    time_integration,
    units,
    xarray_utils,
)

DAY = 86400
DAYS = 12
TF32 = jax.lax.DotAlgorithmPreset.TF32_TF32_F32


@dataclass
class Variant:
    transforms: Any  # None is Dinosaur's default, which is as accurate as Float32.
    steps: tuple[int, ...] = (900, 800, 720, 600, 450, 300)
    equations: Any = primitive_equations.PrimitiveEquationsSigma
    scheme: Any = time_integration.imex_rk_sil3


VARIANTS = {
    "full precision": Variant(None),
    "TF32": Variant(TF32),
    # Accuracy limits this scheme's step, so it takes a customary one.
    "semi-Lagrangian, full precision": Variant(
        None,
        (1800,),
        primitive_equations.SemiLagrangianPrimitiveEquations,
        time_integration.semi_lagrangian_crank_nicolson_rk2,
    ),
}


def wave(variant: Variant, truncation: str, levels: int, dt: int) -> tuple[Any, Callable[[Any], Any]]:
    """The initial state, and the function that advances a state by a day."""
    harmonics = functools.partial(
        spherical_harmonic.FastSphericalHarmonics, transform_precision=variant.transforms
    )
    grid = getattr(spherical_harmonic.Grid, truncation)(spherical_harmonics_impl=harmonics)
    coords = coordinate_systems.CoordinateSystem(grid, sigma_coordinates.SigmaCoordinates.equidistant(levels))
    specs = units.SimUnits.from_si()
    jets, features = primitive_equations_states.steady_state_jw(coords, specs)
    ground = primitive_equations.truncated_modal_orography(features[xarray_utils.OROGRAPHY], coords)
    equations = variant.equations(features[xarray_utils.REF_TEMP_KEY], ground, coords, specs)
    span = specs.nondimensionalize(dt * scales.units.s)
    step = time_integration.step_with_filters(
        variant.scheme(equations, span), [time_integration.exponential_step_filter(grid, span)]
    )
    state = jets() + primitive_equations_states.baroclinic_perturbation_jw(coords, specs)
    return state, jax.jit(time_integration.repeated(step, DAY // dt))


def measure(variant: Variant, truncation: str, levels: int) -> dict[str, float]:
    for dt in variant.steps:
        state, advance = wave(variant, truncation, levels, dt)
        seconds: list[float] = []
        while len(seconds) < DAYS and np.isfinite(state.vorticity).all():
            start = time.perf_counter()
            state = jax.block_until_ready(advance(state))
            seconds.append(time.perf_counter() - start)
        if np.isfinite(state.vorticity).all():
            a_day = float(np.median(seconds))
            return {"years_a_day": DAY / a_day / 365.25, "dt": dt, "ms": 1e3 * a_day * dt / DAY}
    raise SystemExit(f"Dinosaur blew up even with a step of {variant.steps[-1]} s.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--truncation", default="T119")
    parser.add_argument("--levels", type=int, default=63)
    arguments = parser.parse_args()
    rows = {name: measure(each, arguments.truncation, arguments.levels) for name, each in VARIANTS.items()}
    print(json.dumps({"version": version("dinosaur"), "device": jax.devices()[0].device_kind, "rows": rows}))


if __name__ == "__main__":
    main()
