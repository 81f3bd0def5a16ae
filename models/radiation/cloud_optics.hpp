#pragma once

#include <meltemi/models/radiation/layer_state.hpp>

namespace meltemi::radiation::impl {

/// τ, τω and τωg, which add up.
template <class Real>
struct Depths {
  Real extinction, scattering, forward;
};

template <class Real>
MELTEMI_INLINE Depths<Real> depths_of_phase(const CloudOptics<Real>* table, const Cell<Real>& size,
                                            Real path) {
  const CloudOptics<Real>&lower = table[size.node], &upper = table[size.node + 1];
  const auto between = [&](Real a, Real b) { return a + size.weight * (b - a); };
  const Real extinction = path * between(lower.extinction, upper.extinction);
  const Real scattering = extinction * between(lower.albedo, upper.albedo);
  return {extinction, scattering, scattering * between(lower.asymmetry, upper.asymmetry)};
}

/// Within the cloud. Sunlight in the forward peak counts as not scattered.
template <Light Kind, class Real>
MELTEMI_INLINE Depths<Real> cloud_depths(const LayerState<Real>& layer, const Band<Real>& band) {
  const Depths<Real> liquid = depths_of_phase(band.liquid, layer.liquid_radius, layer.liquid_path);
  const Depths<Real> ice = depths_of_phase(band.ice, layer.ice_radius, layer.ice_path);
  const Depths<Real> both{liquid.extinction + ice.extinction, liquid.scattering + ice.scattering,
                          liquid.forward + ice.forward};
  if (Kind == Light::longwave || both.scattering <= 0) return both;
  const Real peak = both.forward * (both.forward / both.scattering);
  return {both.extinction - peak, both.scattering - peak, both.forward - peak};
}

/// Spreads each bit over all.
MELTEMI_INLINE std::uint32_t scrambled(std::uint32_t bits) {
  bits = (bits ^ (bits >> 16)) * 0x7feb352dU;
  bits = (bits ^ (bits >> 15)) * 0x846ca68bU;
  return bits ^ (bits >> 16);
}

/// McICA: going down, each term draws its own cloudy layers, with maximum-random overlap. The draws depend on
/// the seed, the term and the layer alone, and so not on ranks, threads or restarts.
template <class Real, class Terms>
class Overlap {
 public:
  MELTEMI_INLINE Overlap(std::uint32_t seed, int first_term) : seed_(seed), first_term_(first_term) {}

  /// Which terms see cloud in the next layer down that has any.
  MELTEMI_INLINE auto descend(int layer, Real fraction, Real fraction_above) {
    const std::uint32_t of_layer = scrambled(seed_ + static_cast<std::uint32_t>(layer)) + first_term_;
    Terms drawn(0);
    for (int lane = 0; lane < meltemi::impl::width_of<Terms>; ++lane)
      meltemi::impl::set_lane(drawn, lane,
                              Real(static_cast<int>(scrambled(of_layer + lane) >> 8)) * Real(0x1p-24));
    const Real clear_above = 1 - max(fraction_above, Real(0));
    rank_ = where(rank_ >= clear_above, rank_, drawn * clear_above);
    return rank_ >= 1 - fraction;
  }

 private:
  std::uint32_t seed_, first_term_;
  Terms rank_ = Terms(0);  // From 0 to 1: a layer is cloudy where this exceeds its clear share.
};

}  // namespace meltemi::radiation::impl
