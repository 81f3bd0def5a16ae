#include <map>

#include <meltemi/core/kernels/column.hpp>
#include <meltemi/models/atmosphere/output/diagnostics.hpp>
#include <meltemi/operators/dss/dss.hpp>
#include <meltemi/operators/spectral/spectral.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
struct StateDiagnostic {
  using Real = typename Grid::Real;
  CenterField<Real, Grid> values;
  State<Grid> y;
  Air<Real> air;
  SurfaceField<Real, Grid> ground;
  Quantity quantity;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto give = [&](const auto& x) { column.store(values, x); };
    switch (quantity) {
      case Quantity::density:
        return give(y.rho);
      case Quantity::total_energy:
        return give(y.energy);
      case Quantity::height:
        return give(height());
      case Quantity::eastward_wind:
        return give(component<0>(local(velocity_on_centers(y))));
      case Quantity::northward_wind:
        return give(component<1>(local(velocity_on_centers(y))));
      case Quantity::upward_wind:
        return give(component<0>(to_centers(vertical(local(y.w)))));
      case Quantity::kinetic_energy:
        return give(kinetic_energy(y));
      default:
        break;
    }
    const auto T = column[air.temperature(y)];
    switch (quantity) {
      case Quantity::potential_temperature:
        return give(T * exp(-air.log_exner(y.rho, T)));
      case Quantity::pressure:
        return give(air.pressure(y.rho, T));
      case Quantity::enthalpy:
        return give(air.enthalpy(T));
      case Quantity::static_energy:
        return give(air.static_energy(T));
      case Quantity::surface_pressure: {
        // Hydrostatic, with the lapse rate of the two lowest centres continued to the ground.
        const auto slope = 2 * component<0>(to_centers(vertical(local(grad_z(T, extrapolate())))));
        const auto rise = height() - ground;
        return give(
            at_bottom(column[air.pressure(y.rho, T) * exp(air.g * rise / (air.R * (T - slope * rise / 2)))]));
      }
      default:
        return give(T);
    }
  }
};

template <class Grid>
struct FluxDiagnostic {
  CenterField<typename Grid::Real, Grid> values;
  FaceField<typename Grid::Real, Grid> flux;
  Extent extent;

  MELTEMI_INLINE void operator()(const auto& column) const {
    if (extent == Extent::centers) return column.store(values, to_centers(flux));
    if (extent == Extent::bottom) return column.store(values, at_bottom(flux));
    column.store(values, at_top(flux));
  }
};

}  // namespace

Diagnostic diagnostic_named(const std::string& short_name) {
  using enum Extent;
  using Q = Quantity;
  static const std::map<std::string, Diagnostic> known = {
      {"ta", {Q::temperature, centers}},        {"thetaa", {Q::potential_temperature, centers}},
      {"pfull", {Q::pressure, centers}},        {"rhoa", {Q::density, centers}},
      {"ua", {Q::eastward_wind, centers}},      {"va", {Q::northward_wind, centers}},
      {"wa", {Q::upward_wind, centers}},        {"ke", {Q::kinetic_energy, centers}},
      {"rv", {Q::vorticity, centers}},          {"zg", {Q::height, centers}},
      {"ha", {Q::enthalpy, centers}},           {"msea", {Q::static_energy, centers}},
      {"ps", {Q::surface_pressure, bottom}},    {"ts", {Q::ground_temperature, bottom}},
      {"tas", {Q::temperature, bottom}},        {"uas", {Q::eastward_wind, bottom}},
      {"vas", {Q::northward_wind, bottom}},     {"hfss", {Q::surface_heat_flux, bottom}},
      {"hfes", {Q::surface_heat_flux, bottom}}, {"massa", {Q::density, total}},
      {"energya", {Q::total_energy, total}},    {"rsd", {Q::shortwave_down, centers}},
      {"rsu", {Q::shortwave_up, centers}},      {"rld", {Q::longwave_down, centers}},
      {"rlu", {Q::longwave_up, centers}},       {"rsdt", {Q::shortwave_down, top}},
      {"rsut", {Q::shortwave_up, top}},         {"rlut", {Q::longwave_up, top}},
      {"rsds", {Q::shortwave_down, bottom}},    {"rsus", {Q::shortwave_up, bottom}},
      {"rlds", {Q::longwave_down, bottom}},     {"rlus", {Q::longwave_up, bottom}},
      {"orog", {Q::ground_height, bottom}}};
  const auto found = known.find(short_name);
  if (found == known.end()) throw InputError("The atmosphere has no variable '" + short_name + "'.");
  return found->second;
}

template <class Grid>
void diagnose(const CenterField<typename Grid::Real, Grid>& values, Diagnostic diagnostic,
              const State<Grid>& y, const Physics<Grid>& physics, const Parameters& parameters) {
  const Grid& grid = values.space().grid();
  const auto give_flux = [&](const auto& flux) {
    for_each_column("flux diagnostic", grid, FluxDiagnostic<Grid>{values, flux, diagnostic.extent});
  };
  switch (diagnostic.quantity) {
    case Quantity::shortwave_down:
      return give_flux(physics.radiation.shortwave_down);
    case Quantity::shortwave_up:
      return give_flux(physics.radiation.shortwave_up);
    case Quantity::longwave_down:
      return give_flux(physics.radiation.longwave_down);
    case Quantity::longwave_up:
      return give_flux(physics.radiation.longwave_up);
    case Quantity::ground_height:
      return assign(values, physics.ground.height);
    case Quantity::ground_temperature:
      return assign(values, physics.ground.temperature);
    case Quantity::surface_heat_flux:
      return physics.surface.heat.empty() ? assign(values, 0) : assign(values, physics.surface.heat);
    case Quantity::vorticity:
      assign(values, component<0>(local(weak_curl(y.u))));
      return dss(values);
    default:
      for_each_column("state diagnostic", grid,
                      StateDiagnostic<Grid>{values, y, Air<typename Grid::Real>(parameters),
                                            physics.ground.height, diagnostic.quantity});
  }
}

#define MELTEMI_INSTANTIATE(Grid)                                                              \
  template void diagnose(const CenterField<Grid::Real, Grid>&, Diagnostic, const State<Grid>&, \
                         const Physics<Grid>&, const Parameters&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
