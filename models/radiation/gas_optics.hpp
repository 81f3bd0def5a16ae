#pragma once

#include <meltemi/models/radiation/layer_state.hpp>

namespace meltemi::radiation::impl {

/// RRTMGP's gas optics of one layer (Pincus, Mlawer and Delamere, 2019), for neighbouring terms of one band.
template <class Real, class Terms>
class GasOptics {
 public:
  /// `tables` is shifted to the first of these terms.
  MELTEMI_INLINE GasOptics(const LayerState<Real>& layer, const Band<Real>& band, const Real* tables)
      : layer_(layer), band_(band), region_(band.regions[layer.region]) {
    const Real first = layer.fractions[region_.first_gas], second = layer.fractions[region_.second_gas];
    MELTEMI_UNROLL
    for (int j = 0; j < 2; ++j) {
      const int node = layer.temperature.node + j;
      const Real both = first + second * region_.usual_ratio[node];
      const Cell<Real> mixing =
          cell_at((mixing_nodes - 1) * (both > 0 ? first / both : Real(0.5)), mixing_nodes);
      const Real weight = j == 0 ? 1 - layer.temperature.weight : layer.temperature.weight;
      sides_[j] = {tables + (node * mixing_nodes + mixing.node) * row_length, weight * (1 - mixing.weight),
                   weight * mixing.weight, both};
    }
  }

  /// The optical depth of absorption.
  MELTEMI_INLINE Terms absorption(const Minor<Real>* minors) const {
    Terms per_mole = sides_[0].key_gases * by_pressure(band_.major, sides_[0]) +
                     sides_[1].key_gases * by_pressure(band_.major, sides_[1]);
    MELTEMI_NO_UNROLL
    for (int m = region_.first_minor; m < region_.last_minor; ++m) {
      const Minor<Real>& minor = minors[m];
      const Real partner = layer_.fractions[minor.partner] * layer_.dry_share;
      const Real amount =
          layer_.fractions[minor.gas] * (minor.plain + layer_.density * (minor.base + minor.slope * partner));
      per_mole = per_mole + amount * (at(minor.table, sides_[0]) + at(minor.table, sides_[1]));
    }
    return layer_.dry_moles * per_mole;
  }

  /// That of Rayleigh scattering.
  [[nodiscard]] MELTEMI_INLINE Terms scattering() const {
    const Real moles = layer_.dry_moles * (1 + layer_.fractions[water_number]);
    return moles * (at(region_.rayleigh, sides_[0]) + at(region_.rayleigh, sides_[1]));
  }

  /// Each term's share of the band's emission.
  [[nodiscard]] MELTEMI_INLINE Terms planck_share() const {
    return by_pressure(band_.planck_share, sides_[0]) + by_pressure(band_.planck_share, sides_[1]);
  }

 private:
  /// One of the two temperatures, each of which has its own cell of the key gases' mixing ratio.
  struct Side {
    const Real* row;  ///< As if in a table that starts at 0.
    Real lower_weight, upper_weight;
    Real key_gases;
  };

  [[nodiscard]] MELTEMI_INLINE Terms at(std::ptrdiff_t table, const Side& side) const {
    using meltemi::impl::load_lanes;
    const Real* const lower = side.row + table;
    return side.lower_weight * load_lanes<Terms>(lower) +
           side.upper_weight * load_lanes<Terms>(lower + row_length);
  }

  [[nodiscard]] MELTEMI_INLINE Terms by_pressure(int table, const Side& side) const {
    constexpr std::ptrdiff_t stride = std::ptrdiff_t{rows_at_a_pressure} * row_length;
    const std::ptrdiff_t lower = table + (layer_.pressure.node + layer_.region) * stride;
    const Terms first = at(lower, side);
    return first + layer_.pressure.weight * (at(lower + stride, side) - first);
  }

  const LayerState<Real>& layer_;
  const Band<Real>& band_;
  const Region<Real>& region_;
  Side sides_[2];
};

/// What a black body emits in the band, in W/m².
template <class Real>
MELTEMI_INLINE Real planck(const Band<Real>& band, const Cell<Real>& temperature) {
  const Real lower = band.planck[temperature.node];
  return lower + temperature.weight * (band.planck[temperature.node + 1] - lower);
}

}  // namespace meltemi::radiation::impl
