#pragma once

#include <optional>

#include <meltemi/models/atmosphere/thermodynamics/dry_air.hpp>
#include <meltemi/models/atmosphere/thermodynamics/subgrid.hpp>

namespace meltemi::atmosphere {

/// All water per mass, as thermodynamics sees it. Transport can leave it slightly negative.
template <class Grid>
MELTEMI_INLINE auto humidity(const State<Grid>& y) {
  return max(or_zero(y.water) * reciprocal(y.rho), 0);
}

/// The laws of the air, and what they give for the state that was diagnosed last.
template <class Grid>
struct Thermodynamics {
  using Real = typename Grid::Real;
  DryAir<Real> air;
  Water<Real> water;
  Subgrid<Real> subgrid;
  CenterField<Spread<Real>, Grid> spread{};  ///< Held through a step; empty without subgrid averaging.

  // Empty if nothing needs them; in dry air the three are one field.
  CenterField<Real, Grid> temperature{};
  CenterField<Real, Grid> virtual_temperature{};
  /// Diffusion acts on the static energy of this. It is the temperature itself, or with
  /// Moisture::diffuses_moist_energy that which dry air would have with the enthalpy, less the latent heat of
  /// all water.
  CenterField<Real, Grid> diffused_temperature{};
  // Empty in dry air.
  CenterField<Real, Grid> condensate{};
  CenterField<Real, Grid> water_enthalpy{};  ///< With geopotential: the energy that diffusing water carries.
  CenterField<Phases<Real>, Grid>
      hydrometeors{};  ///< With rain and snow; empty if condensate is in equilibrium.
  int first_hydrometeor = -1;
  bool diffuses_moist_energy = false;

  [[nodiscard]] MELTEMI_INLINE bool is_moist() const { return !water_enthalpy.empty(); }

  /// From the total and the kinetic energy per mass, inside a kernel.
  MELTEMI_INLINE auto equilibrium(const auto& e, const auto& K, const auto& rho, const auto& q) const {
    const auto adjust = [this]<class Number>(const Number& internal, const Number& density,
                                             const Number& total, const Spread<Number>& within,
                                             const Phases<Number>& held) {
      if (!hydrometeors.empty())
        return Equilibrium<Number>{water.temperature(internal, total, held), held.liquid + held.ice};
      auto mean = water.adjust(internal, density, total);
      if (!subgrid.is_resolved()) {
        mean.condensate = subgrid.means(water, mean.temperature, density, total, within, Number(1)).excess;
      }
      return mean;
    };
    return packwise(adjust, e - K - air.geopotential(), rho, q, or_zero(spread), or_zero(hydrometeors));
  }

  /// Inside packwise(), where `held` is or_zero(hydrometeors).
  template <class Number>
  MELTEMI_INLINE Phases<Number> phases(const Equilibrium<Number>& state, const Phases<Number>& held) const {
    if (!hydrometeors.empty()) return held;
    const Number liquid = water.liquid_fraction(state.temperature) * state.condensate;
    return {liquid, state.condensate - liquid};
  }

  /// Of the diagnosed state.
  MELTEMI_INLINE auto enthalpy(const State<Grid>& y) const {
    const auto find = [this]<class Number>(const Number& T, const Number& condensed,
                                           const Phases<Number>& held, const Number& q) {
      const Phases<Number> parts = phases(Equilibrium<Number>{T, condensed}, held);
      return water.enthalpy(T, q, parts.liquid, parts.ice);
    };
    return packwise(find, temperature, or_zero(condensate), or_zero(hydrometeors), humidity(y));
  }

  /// Of the diagnosed state, at constant volume.
  MELTEMI_INLINE auto heat_capacity(const State<Grid>& y) const {
    const auto capacity = [this]<class Number>(const Number& T, const Number& cloud, const Number& q) {
      return water.heat_capacity(Equilibrium<Number>{T, cloud}, q);
    };
    return packwise(capacity, temperature, or_zero(condensate), humidity(y));
  }
};

namespace impl {

/// `diagnosed` asks for the temperature of dry air, which the dynamics alone do not need stored.
template <class Grid>
Thermodynamics<Grid> make_thermodynamics(const Grid& grid, const Constants& constants,
                                         const std::optional<Moisture>& moisture, bool diagnosed);

/// The dynamics need no condensate, so a stage may skip it.
enum class Condensate : std::uint8_t { skipped, stored };

template <class Grid>
void diagnose(const Thermodynamics<Grid>& thermo, const State<Grid>& y,
              Condensate condensate = Condensate::stored);

/// The part of that which the vertical solves need: it sets the hydrometeors, if there are any.
template <class Grid>
void note_hydrometeors(const Thermodynamics<Grid>& thermo, const State<Grid>& y);

/// Sets the spread from the vertical gradients and a mixing length.
template <class Grid>
void update_spread(const Thermodynamics<Grid>& thermo, const State<Grid>& y, const Constants& constants);

}  // namespace impl
}  // namespace meltemi::atmosphere
