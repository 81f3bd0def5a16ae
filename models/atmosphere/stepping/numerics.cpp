#include <cmath>

#include <fmt/format.h>

#include <meltemi/models/atmosphere/stepping/numerics.hpp>

namespace meltemi::atmosphere::impl {
namespace {

constexpr std::string_view coefficient = "vorticity_hyperdiffusion_coefficient";
constexpr std::string_view prandtl_number = "hyperdiffusion_prandtl_number";
constexpr std::string_view divergence_damping = "divergence_damping_factor";
constexpr std::string_view scalar_coefficient = "scalar_hyperdiffusion_coefficient";

std::optional<Hyperdiffusion> read_hyperdiffusion(LayeredConfig& config, Geometry geometry) {
  const Names details = {coefficient, prandtl_number, divergence_damping, scalar_coefficient};
  if (config.text("hyperdiff").empty()) {
    no_effect(config, details, "hyperdiffusion is off");
    return std::nullopt;
  }
  if (geometry == Geometry::column) {
    config.no_effect("hyperdiff", in_a_column);
    no_effect(config, details, in_a_column);
    return std::nullopt;
  }
  const Hyperdiffusion result{config.real(coefficient), config.real(prandtl_number),
                              config.real(divergence_damping)};
  if (config.text("hyperdiff") == "CAM_SE" && result != Hyperdiffusion{}) {
    config.reject("hyperdiff",
                  fmt::format("fixes {}, {} and {} at their defaults; use Hyperdiffusion to change them",
                              coefficient, prandtl_number, divergence_damping));
  }
  return result;
}

Upwinding read_upwinding(const LayeredConfig& config, std::string_view key) {
  return chosen<Upwinding>(config, key,
                           {{"none", Upwinding::centered},
                            {"first_order", Upwinding::first_order},
                            {"third_order", Upwinding::third_order},
                            {"vanleer_limiter", Upwinding::van_leer}});
}

void read_transport(LayeredConfig& config, const Settings& settings, Numerics& numerics) {
  numerics.hyperdiffusion = read_hyperdiffusion(config, settings.domain.geometry);
  numerics.energy_upwinding = read_upwinding(config, "energy_q_tot_upwinding");
  numerics.tracer_upwinding = read_upwinding(config, "tracer_upwinding");
  numerics.frozen_wind = config.flag("advection_test");
  if (settings.species.empty()) config.no_effect("tracer_upwinding", "there are no tracers");
  numerics.non_negative = config.flag("keep_non_negative");
  if (settings.species.empty() && !settings.moisture)
    config.no_effect("keep_non_negative", "the air is dry and carries no tracers");
  if (!config.flag("apply_sem_quasimonotone_limiter")) return;
  if (settings.domain.geometry == Geometry::column) {
    config.no_effect("apply_sem_quasimonotone_limiter", in_a_column);
  } else if (settings.species.empty() && !settings.moisture) {
    config.no_effect("apply_sem_quasimonotone_limiter", "the air is dry and carries no tracers");
  } else {
    numerics.limiter = true;
  }
}

void read_scheme(LayeredConfig& config, Numerics& numerics) {
  numerics.stepper = chosen<Stepper>(config, "ode_algo",
                                     {{"auto", Stepper::ars343},
                                      {"ARS343", Stepper::ars343},
                                      {"ARS222", Stepper::ars222},
                                      {"SSP333", Stepper::ssp333},
                                      {"ForwardBackward", Stepper::forward_backward}});
  numerics.newton_iterations = config.integer("max_newton_iters_ode");
  if (numerics.newton_iterations < 3) {
    no_effect(config, {"use_newton_rtol", "newton_rtol"}, "max_newton_iters_ode is under 3");
  } else if (config.flag("use_newton_rtol")) {
    numerics.newton_tolerance = config.real("newton_rtol");
  } else {
    config.no_effect("newton_rtol", "use_newton_rtol is false");
  }
  const std::string& rebuilt = config.text("update_jacobian_every");
  if (rebuilt == "dt" || (rebuilt == "stage" && numerics.newton_iterations > 1))
    config.no_effect("update_jacobian_every", "the Jacobian is never stored, so each solve has a fresh one");
  numerics.fluxes_each_stage = config.text("update_cache_every") == "stage";
}

}  // namespace

std::vector<driver::Key> numerics_keys() {
  using namespace driver::impl::key_rows;
  // clang-format off
  return {
    built("ode_algo", "auto", "A", partly_built("auto ARS343 ARS222 SSP333 ForwardBackward", "*"),
          "Time scheme; `auto` takes ForwardBackward where its long step is of use, and otherwise ARS343"),
    built("max_newton_iters_ode", "1", "A", whole(1, 1000), "Newton steps in an implicit stage"),
    built("use_newton_rtol", "false", "A", flag, "Take only one more step once density and energy change by less than a tolerance"),
    built("newton_rtol", "1e-5", "A", positive, "That tolerance, as a share of their largest values"),
    built("update_jacobian_every", "solve", "A", choice("solve stage dt"),
          "When the Jacobian is rebuilt. Each Newton step has a fresh one, so only `solve` acts"),
    built("update_cache_every", "step", "A", choice("step stage"), "When surface fluxes and precipitation are recomputed"),
    built("hyperdiff", "Hyperdiffusion", "A",
          partly_built("Hyperdiffusion CAM_SE ~", "", "true=Hyperdiffusion ClimaHyperdiffusion=Hyperdiffusion false=~ none=~"),
          "Fourth-order horizontal diffusion; `CAM_SE` holds the next three keys to their defaults"),
    built("vorticity_hyperdiffusion_coefficient", "0.1857", "A", non_negative,
          "Its viscosity over the cube of the node spacing, m/s"),
    built("hyperdiffusion_prandtl_number", "0.2", "A", positive, "That viscosity over the diffusivity of heat"),
    built("divergence_damping_factor", "5", "A", non_negative, "How much harder divergence is damped than vorticity"),
    built("energy_q_tot_upwinding", "vanleer_limiter", "A", upwinding_choices, "Scheme for the vertical flux of energy and water"),
    built("tracer_upwinding", "vanleer_limiter", "A", upwinding_choices, "Scheme for the vertical flux of tracers"),
    built("apply_sem_quasimonotone_limiter", "false", "A", flag, "Keep water and tracers within their neighbours' range"),
    built("keep_non_negative", "true", "A", flag, "Remove negative water after each step, and likewise of tracers that start with none"),
    built("advection_test", "false", "A", flag, "Freeze the wind"),
  };
  // clang-format on
}

Numerics read_numerics(LayeredConfig& config, const Settings& settings) {
  Numerics numerics{.viscosity = config.real("viscosity")};
  read_transport(config, settings, numerics);
  read_scheme(config, numerics);
  check_forward_backward(config, numerics, settings);
  if (settings.domain.members > 1 && numerics.newton_tolerance > 0)
    config.reject("use_newton_rtol", "would make the members of an ensemble depend on each other");
  return numerics;
}

std::string_view obstacle_to_forward_backward(const Numerics& numerics, const Domain& domain) {
  if (domain.is_column()) return "config: column";
  if (numerics.frozen_wind) return "advection_test";
  if (numerics.newton_iterations > 1) return "more than one max_newton_iters_ode";
  return numerics.fluxes_each_stage ? "update_cache_every: stage" : "";
}

void check_forward_backward(LayeredConfig& config, const Numerics& numerics, const Settings& settings) {
  if (numerics.stepper != Stepper::forward_backward) return;
  if (const std::string_view obstacle = obstacle_to_forward_backward(numerics, settings.domain);
      !obstacle.empty())
    config.reject("ode_algo", fmt::format("does not go with {}; use ARS343 for that", obstacle));
  if (settings.moisture)
    config.no_effect("implicit_microphysics", "ForwardBackward applies physics once a step");
}

Hyperviscosities hyperviscosities(const Settings& s, const Numerics& numerics) {
  if (!numerics.hyperdiffusion) return {};
  const double nu = numerics.hyperdiffusion->coefficient * std::pow(s.domain.node_spacing(), 3);
  // Energy that is diffused heats at constant volume, and also raises the pressure that the reference
  // follows.
  return {nu, numerics.hyperdiffusion->divergence_damping * nu, nu / numerics.hyperdiffusion->prandtl_number,
          2 * s.constants.ratio_of_heat_capacities() - 1};
}

driver::Scheme scheme_of(Stepper stepper) {
  if (stepper == Stepper::ars222) return driver::Scheme::ars222();
  return stepper == Stepper::ssp333 ? driver::Scheme::ssp333() : driver::Scheme::ars343();
}

}  // namespace meltemi::atmosphere::impl
