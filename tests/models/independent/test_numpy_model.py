"""Checks of the NumPy model alone, against conservation laws and analytic results."""

from dataclasses import replace
from math import erf

import numpy as np
import pytest

from . import constants as c
from .cases import CASES, MOIST_MOUNTAIN, WAVE_WITH_TRACERS
from .clouds import Cloud, Spread
from .diffusion import vertical_diffusion
from .model import Model
from .settings import Parameters, Settings, Tracer
from .thermodynamics import Mixture, Saturation, equilibrium_heat_capacity

SATURATION = Saturation(Parameters.pressure_triple_point)


def integral(model, per_volume):
    return (model.grid.surface.weights * model.grid.centres.volume * per_volume).sum()


@pytest.mark.parametrize("temperature", [220.0, 300.0])
def test_saturation_pressure_obeys_clausius_clapeyron(temperature):
    around = temperature + np.array([-0.01, 0.01])
    slope = np.diff(np.log(SATURATION.humidity(around, 1.0) * around))[0] / 0.02
    heat, capacity = (c.SUBLIMATION_HEAT, c.C_ICE) if temperature < 233 else (c.VAPORISATION_HEAT, c.C_LIQUID)
    latent = heat + (c.CP_VAPOR - capacity) * (temperature - 273.16)
    assert slope == pytest.approx(latent / (c.VAPOR_GAS_CONSTANT * temperature**2), rel=1e-7)


@pytest.mark.parametrize("temperature", [220.0, 300.0])
def test_newton_slope_is_the_derivative_of_the_energy(temperature):
    mixture = SATURATION.equilibrium(temperature + np.array([-0.01, 0, 0.01]), 1.0, 0.04)
    below, _, above = mixture.internal_energy()
    assert equilibrium_heat_capacity(mixture)[1] == pytest.approx((above - below) / 0.02, rel=1e-6)


def test_adjustment_recovers_the_temperature_of_cloudy_air():
    temperature = np.array([220.0, 255.0, 300.0])
    total = 1.05 * SATURATION.humidity(temperature, 1.0)
    energy = SATURATION.equilibrium(temperature, 1.0, total).internal_energy()
    np.testing.assert_allclose(
        SATURATION.adjusted(energy, 1.0, total).temperature, temperature, atol=3e-3, rtol=0
    )


def test_quadrature_tends_to_the_mean_of_a_clipped_gaussian():
    temperature, width, surplus = np.array([290.0]), 1e-3, 0.5
    mean = Mixture(temperature, SATURATION.humidity(temperature, 1.0) + surplus * width)
    cloud = Cloud(mean, np.ones(1), Settings(quadrature_order=100), Spread(np.array([width]), np.zeros(1)))
    exact = surplus * (1 + erf(surplus / np.sqrt(2))) / 2 + np.exp(-(surplus**2) / 2) / np.sqrt(2 * np.pi)
    assert cloud.condensate[0] == pytest.approx(width * exact, rel=5e-3)


def test_diffusion_over_a_long_span_mixes_a_column():
    settings = replace(CASES["moist_column"], vert_diff="DecayWithHeightDiffusion")
    model, span = Model(settings), 1e14
    state = model.state
    mixed = (
        state.tracers
        + span * vertical_diffusion(model.grid, model.air, model.conductance, settings, span).tracers
    )
    mean = integral(model, state.tracers) / integral(model, state.density)
    np.testing.assert_allclose(mixed / state.density, mean, rtol=1e-4)


@pytest.mark.parametrize(
    "changes", [{"max_newton_iters_ode": 2}, {"ode_algo": "SSP333", "implicit_microphysics": False}]
)
def test_air_and_ocean_conserve_energy_dry_air_and_tracers(changes):
    settings = replace(
        MOIST_MOUNTAIN, rad=None, update_cache_every="stage", apply_sem_quasimonotone_limiter=True
    )
    model = Model(replace(settings, h_elem=1, **changes))

    def totals():
        grid, state = model.grid, model.state
        ground_area = grid.surface.weights * grid.surface.area * grid.faces.widening[..., :1] ** 2
        ocean = c.SLAB_HEAT_CAPACITY * (ground_area * model.ground_temperature).sum()
        amounts = (state.energy, state.density - state.water, state.tracers)
        return np.array([ocean, *(integral(model, amount) for amount in amounts)])

    before = totals()
    model.step()
    ocean, air, dry_air, tracer = totals() - before
    assert air == pytest.approx(-ocean, rel=1e-7)
    assert abs(dry_air) < 1e-14 * before[2]
    assert abs(tracer) < 1e-14 * before[3]


def test_limiter_keeps_a_tracer_within_its_bounds_and_a_uniform_one_uniform():
    # Without vertical structure, only the horizontal transport makes new extremes.
    patch = Tracer("patch", peak=1, shape="cylinder", x=0, y=40, radius=4e6)
    settings = replace(WAVE_WITH_TRACERS, tracers=(patch, Tracer("uniform", background=0.3)))
    undershoots = []
    for limiter in (False, True):
        model = Model(replace(settings, apply_sem_quasimonotone_limiter=limiter, keep_non_negative=False))
        model.step()
        undershoots.append(-model.air.mixing_ratios[0].min())
        np.testing.assert_allclose(model.air.mixing_ratios[1], 0.3, rtol=1e-13)
    assert undershoots[1] < 1e-2 * undershoots[0]
