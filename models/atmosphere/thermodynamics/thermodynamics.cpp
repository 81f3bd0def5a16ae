#include <meltemi/core/kernels/assign.hpp>
#include <meltemi/core/kernels/column.hpp>
#include <meltemi/core/kernels/element.hpp>
#include <meltemi/models/atmosphere/state/vertical_slope.hpp>
#include <meltemi/models/atmosphere/thermodynamics/prandtl.hpp>
#include <meltemi/models/atmosphere/thermodynamics/thermodynamics.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Number>
struct Diagnosed {
  Number temperature, virtual_temperature, condensate, water_enthalpy, diffused_temperature;
};

template <class Grid>
struct Diagnosis {
  using Real = typename Grid::Real;
  [[maybe_unused]] static constexpr bool untuned = true;  // The launch reads it.
  Thermodynamics<Grid> thermo;
  State<Grid> y;
  Condensate condensate;

  MELTEMI_INLINE void operator()(const auto& element) const {
    if (!thermo.is_moist()) return element.store(thermo.temperature, thermo.air.temperature(y));
    const auto derive = [this]<class Number>(const Equilibrium<Number>& air, const Number& q,
                                             const Phases<Number>& held) {
      const Water<Real>& water = thermo.water;
      const Number& T = air.temperature;
      const Number T_virtual = T * water.virtual_factor(q, air.condensate);
      if (!thermo.diffuses_moist_energy)
        return Diagnosed<Number>{T, T_virtual, air.condensate, water.carried_enthalpy(air, q), T};
      const Phases<Number> parts = thermo.phases(air, held);
      const Number sensible = water.enthalpy(T, q, parts.liquid, parts.ice) - water.vaporization * q;
      return Diagnosed<Number>{T, T_virtual, air.condensate, water.vaporization + thermo.air.enthalpy(T),
                               water.T0 + sensible * (1 / thermo.air.cp)};
    };
    const auto rho = element[y.rho];
    const auto q = element[humidity(y)];
    const auto e = y.energy * reciprocal(rho);
    const auto found = packwise(derive, thermo.equilibrium(e, element[kinetic_energy(y)], rho, q), q,
                                or_zero(thermo.hydrometeors));
    element.store(thermo.temperature, member<&Diagnosed<Real>::temperature>(found));
    element.store(thermo.virtual_temperature, member<&Diagnosed<Real>::virtual_temperature>(found));
    element.store(thermo.water_enthalpy,
                  member<&Diagnosed<Real>::water_enthalpy>(found) + thermo.air.geopotential());
    if (thermo.diffuses_moist_energy)
      element.store(thermo.diffused_temperature, member<&Diagnosed<Real>::diffused_temperature>(found));
    if (condensate == Condensate::stored)
      element.store(thermo.condensate, member<&Diagnosed<Real>::condensate>(found));
  }
};

/// Transport can leave them slightly negative, or with more than there is water.
struct WithinBounds {
  template <class Number>
  MELTEMI_INLINE Phases<Number> operator()(const Number& liquid, const Number& ice, const Number& q) const {
    const Number sum = liquid + ice;
    const Number share = where(sum > q, q / sum, Number(1));
    return {share * liquid, share * ice};
  }
};

/// From a state that was diagnosed without subgrid averaging.
template <class Grid>
struct SpreadFromGradients {
  using Real = typename Grid::Real;
  Thermodynamics<Grid> thermo;
  State<Grid> y;
  Real scale;  ///< Of the spread, over the change across a neutral cell.

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto& air = thermo.air;
    const auto& water = thermo.water;
    const auto& T = thermo.temperature;
    const auto slope = [&](const auto& x) { return to_centers(vertical_slope(x)); };

    const auto q = column[humidity(y)];
    const auto per_exner = column[exp(-air.log_exner(y.rho, thermo.virtual_temperature))];
    const auto latent = water.latent_heat(water.liquid_fraction(T)) * thermo.condensate;
    const auto theta_condensed =
        column[per_exner * (T - latent / (thermo.heat_capacity(y) + air.R * thermo.virtual_temperature / T))];
    const auto theta_virtual = per_exner * thermo.virtual_temperature;
    const auto buoyancy =
        column[air.g * vertical_slope(theta_virtual) / to_faces(theta_virtual, extrapolate())];
    const auto most_stable = to_centers(buoyancy) + 0.5 * abs(across_cell(buoyancy));
    const auto wind = column[local(y.u)];
    const auto shear = power<2>(slope(component<0>(wind))) + power<2>(slope(component<1>(wind)));

    const auto spread = []<class Number>(const Number& richardson, const Number& dq, const Number& dT) {
      const Number prandtl = prandtl_number_at<Real>(richardson);
      const Number mixing = sqrt(sqrt(max(Real(1) - richardson / prandtl, Real(0))));
      return Spread<Number>{mixing * abs(dq), mixing * abs(dT)};
    };
    column.store(thermo.spread, scale * thickness() *
                                    packwise(spread, min(max(most_stable / max(shear, 1e-10), 0), 100),
                                             slope(q), T / theta_condensed * slope(theta_condensed)));
  }
};

}  // namespace

template <class Grid>
Thermodynamics<Grid> make_thermodynamics(const Grid& grid, const Constants& c,
                                         const std::optional<Moisture>& moisture, bool diagnosed) {
  using Real = typename Grid::Real;
  const int points = moisture ? moisture->subgrid_points : 1;
  Thermodynamics<Grid> thermo{DryAir<Real>(c), Water<Real>(c), Subgrid<Real>(points, c.subgrid_correlation)};
  if (diagnosed || moisture)
    thermo.temperature = thermo.virtual_temperature = thermo.diffused_temperature =
        make_field(grid.centers(), "temperature");
  if (!moisture) return thermo;
  thermo.virtual_temperature = make_field(grid.centers(), "virtual temperature");
  thermo.condensate = make_field(grid.centers(), "condensate");
  thermo.water_enthalpy = make_field(grid.centers(), "enthalpy of water");
  thermo.first_hydrometeor = moisture->first_hydrometeor;
  if (thermo.first_hydrometeor >= 0)
    thermo.hydrometeors = make_field<Phases<Real>>(grid.centers(), "hydrometeors");
  thermo.diffuses_moist_energy = moisture->diffuses_moist_energy;
  if (thermo.diffuses_moist_energy)
    thermo.diffused_temperature = make_field(grid.centers(), "diffused temperature");
  if (points > 1) thermo.spread = make_field<Spread<Real>>(grid.centers(), "subgrid spread");
  return thermo;
}

template <class Grid>
void note_hydrometeors(const Thermodynamics<Grid>& thermo, const State<Grid>& y) {
  if (thermo.hydrometeors.empty()) return;
  const auto sum = [&](int cloud) {
    return max((y.tracers[cloud] + y.tracers[cloud + 2]) * reciprocal(y.rho), 0);
  };
  assign(thermo.hydrometeors, packwise(WithinBounds{}, sum(thermo.first_hydrometeor),
                                       sum(thermo.first_hydrometeor + 1), humidity(y)));
}

template <class Grid>
void diagnose(const Thermodynamics<Grid>& thermo, const State<Grid>& y, Condensate condensate) {
  note_hydrometeors(thermo, y);
  for_each_element("temperature", y.rho.space().grid(), Diagnosis<Grid>{thermo, y, condensate});
}

template <class Grid>
void update_spread(const Thermodynamics<Grid>& thermo, const State<Grid>& y, const Constants& constants) {
  using Real = typename Grid::Real;
  Thermodynamics<Grid> resolved = thermo;
  resolved.subgrid = {1, 0};
  resolved.spread = {};
  diagnose(resolved, y);
  const double scale = std::sqrt(2 * constants.subgrid_variance) * constants.smagorinsky_constant;
  for_each_column("subgrid spread", y.rho.space().grid(), SpreadFromGradients<Grid>{thermo, y, Real(scale)});
}

#define MELTEMI_INSTANTIATE(Grid)                                                          \
  template Thermodynamics<Grid> make_thermodynamics(const Grid&, const Constants&,         \
                                                    const std::optional<Moisture>&, bool); \
  template void diagnose(const Thermodynamics<Grid>&, const State<Grid>&, Condensate);     \
  template void note_hydrometeors(const Thermodynamics<Grid>&, const State<Grid>&);        \
  template void update_spread(const Thermodynamics<Grid>&, const State<Grid>&, const Constants&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
