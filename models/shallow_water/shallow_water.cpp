#include <array>
#include <cmath>
#include <numbers>
#include <sstream>

#include <meltemi/models/shallow_water/settings.hpp>
#include <meltemi/models/shallow_water/shallow_water.hpp>

namespace meltemi::shallow_water {
namespace {

using driver::Config;
using impl::Case;

std::vector<driver::Key> keys() {
  using namespace driver::rules;
  using driver::key;
  return {key("FLOAT_TYPE", "Float64", choice("Float32 Float64"), "Precision of the state"),
          key("h_elem", "9", whole(1, 10000), "Elements on each edge of the cube"),
          key("nh_poly", "3", whole(1, 7), "Degree of the polynomials in an element"),
          key("dt", "360secs", step, "Length of a step. Where the default would be unstable, it is `auto`"),
          key("initial_condition", "Williamson2", choice("Williamson2 Williamson5 Williamson6 GalewskyJet"),
              "The case"),
          key("tilt", "0", between(-180, 180),
              "`Williamson2`: degrees between the axis of rotation and the grid's"),
          key("perturb_initstate", "true", flag, "`GalewskyJet`: add the bump that sets off the instability"),
          key("hyperdiffusion_coefficient", "0.25", non_negative,
              "Fourth-order viscosity over the cube of the node spacing, m/s; 0 turns it off"),
          key("planet_radius", "6.37122e6", positive, "Radius of the sphere, m"),
          key("rotation_rate", "7.292e-5", number, "Its angular velocity, 1/s"),
          key("gravity", "9.80616", positive, "Acceleration of gravity, m/s²")};
}

std::vector<driver::Variable> variables() {
  return {{"h", "Depth of the fluid", "", "m"},
          {"eta", "Height of the free surface", "", "m"},
          {"ua", "Eastward wind", "eastward_wind", "m s-1"},
          {"va", "Northward wind", "northward_wind", "m s-1"},
          {"rv", "Relative vorticity", "atmosphere_upward_relative_vorticity", "s-1"},
          {"volume", "Total volume", "", "m3"},
          {"energy", "Total energy over the density", "", "m5 s-2"},
          {"error_l1", "Relative l1 error of the depth in Williamson2", "", "1"},
          {"error_l2", "Relative l2 error of the depth in Williamson2", "", "1"},
          {"error_linf", "Relative largest error of the depth in Williamson2", "", "1"}};
}

impl::Settings settings_of(const Config& config) {
  const std::string& name = config.text("initial_condition");
  const Case kind = name == "Williamson2"   ? Case::steady_flow
                    : name == "Williamson5" ? Case::mountain
                    : name == "Williamson6" ? Case::rossby_haurwitz_wave
                                            : Case::jet;
  return {.h_elem = config.integer("h_elem"),
          .nh_poly = config.integer("nh_poly"),
          .kind = kind,
          .tilt = kind == Case::steady_flow ? config.real("tilt") * std::numbers::pi / 180 : 0,
          .perturb = config.flag("perturb_initstate"),
          .hyperdiffusion = config.real("hyperdiffusion_coefficient"),
          .radius = config.real("planet_radius"),
          .rotation_rate = config.real("rotation_rate"),
          .gravity = config.real("gravity")};
}

// The greatest depth and wind of each case.
constexpr std::array<std::array<double, 2>, 4> flows{{{3000, 40}, {5960, 45}, {10600, 100}, {10200, 80}}};

driver::StepLimit step_limit(const impl::Settings& s) {
  using namespace driver::impl;
  const auto [depth, wind] = flows.at(static_cast<int>(s.kind));
  const driver::Scheme scheme = driver::Scheme::ssprk3();
  Waves waves{std::sqrt(s.gravity * depth), wavenumbers_of_sphere(s.nh_poly, s.h_elem, s.radius)};
  waves.hyperviscosity = waves.hyperdiffusivity = s.hyperdiffusion * std::pow(node_spacing(s), 3);
  driver::StepLimit limit = limit_of_waves(scheme, waves, "gravity waves");
  limit.include(limit_of_damping(scheme, waves.hyperviscosity * std::pow(waves.horizontal.of_laplacian, 4),
                                 "hyperdiffusion"));
  limit.include(limit_of_rotation(scheme, 2 * s.rotation_rate));
  waves.speed += wind;
  limit.include({.safe = limit_of_waves(scheme, waves, "").safe});
  return limit;
}

void check(Config& config, driver::Plan& plan) {
  if (!config.is_valid("initial_condition")) return;
  const Case kind = settings_of(config).kind;
  limit_step(config, plan, step_limit(settings_of(config)));
  if (kind != Case::jet) config.no_effect("perturb_initstate", "only GalewskyJet has a perturbation");
  if (kind == Case::steady_flow) return;
  config.no_effect("tilt", "only Williamson2 can be tilted");
  // The other cases have no exact solution.
  std::erase_if(plan.variables,
                [](const auto& variable) { return variable.short_name.starts_with("error"); });
}

driver::Estimate estimate(const Config& config) {
  const impl::Settings settings = settings_of(config);
  const double points = 6 * std::pow(settings.h_elem * (settings.nh_poly + 1.0), 2);
  // The state, a stage, three tendencies and the Laplacians; nine other fields; and the grid.
  constexpr int numbers = 6 * 3 + 9 + 30;
  constexpr double deepest = std::ranges::max(flows)[0];
  std::ostringstream remark;
  remark.precision(3);
  remark << "Courant number of gravity waves at a depth of " << deepest / 1000 << " km: "
         << std::sqrt(settings.gravity * deepest) * driver::seconds(config.duration("dt")) /
                node_spacing(settings);
  return {static_cast<std::int64_t>(points),
          points * numbers * (config.text("FLOAT_TYPE") == "Float32" ? 4 : 8),
          remark.str(),
          {"h", "eta", "ua", "va", "rv"}};
}

}  // namespace

driver::Definition definition() {
  return {.name = "shallow_water",
          .keys = keys(),
          .variables = variables(),
          .make_float32 = [](const Config& config) { return impl::make_model<float>(settings_of(config)); },
          .make_float64 = [](const Config& config) { return impl::make_model<double>(settings_of(config)); },
          .default_set = driver::DefaultSet{.averages = {"h", "ua", "va"}},
          .check = check,
          .estimate = estimate};
}

}  // namespace meltemi::shallow_water
