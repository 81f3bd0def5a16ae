#include <numbers>

#include <meltemi/core/kernels/assign.hpp>
#include <meltemi/models/atmosphere/thermodynamics/cloud.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// The share of a normal distribution that lies above zero, if the mean of its positive part is so many
/// standard deviations.
template <class Real, class Number>
MELTEMI_INLINE Number share_above_zero(const Number& positive_part) {
  constexpr Real root_half = std::numbers::sqrt2 / 2, peak = std::numbers::inv_sqrtpi * root_half;
  const Number wanted = min(max(positive_part, Real(1e-6)), Real(6));
  const auto share = [](const Number& mean) { return Real(0.5) * erfc(-Real(root_half) * mean); };
  Number mean = wanted;
  for (int step = 0; step < 6; ++step) {  // Newton's method on the logarithm, which is concave
    const Number above = share(mean);
    const Number found = mean * above + peak * exp(Real(-0.5) * mean * mean);
    mean = max(mean + log(wanted / found) * found / above, Real(-4.5));
  }
  return share(mean);
}

template <class Real>
struct CloudOfCell {
  Water<Real> water;
  Subgrid<Real> subgrid;
  bool is_carried, subgrid_cover;

  template <class Number>
  MELTEMI_OUT_OF_LINE Cloud<Number> operator()(const Number& T, const Number& rho, const Number& q,
                                               const Number& condensate, const Spread<Number>& spread,
                                               const Number& liquid, const Number& ice) const {
    const Number liquid_share = water.liquid_fraction(T);
    Cloud<Number> cloud{Number(1), max(liquid, Real(0)), max(ice, Real(0))};
    if (!is_carried) cloud = {Number(1), liquid_share * condensate, (Real(1) - liquid_share) * condensate};
    const Number amount = cloud.liquid + cloud.ice;
    const auto has_any = amount > Real(1e-10);
    if (subgrid_cover && anywhere(has_any)) {
      cloud.fraction = is_carried ? fraction_with(amount, T, rho, q, spread)
                                  : subgrid.means(water, T, rho, q, spread, Number(1)).cover;
    }
    cloud.fraction = where(has_any, cloud.fraction, Number(0));
    return cloud;
  }

  /// The excess over saturation is normal, with a mean that gives this amount. Its width is at least 2% of
  /// saturation, except in air that is well above it.
  template <class Number>
  MELTEMI_INLINE Number fraction_with(const Number& amount, const Number& T, const Number& rho,
                                      const Number& q, const Spread<Number>& spread) const {
    const Number saturation = water.saturation(T, rho);
    const Number excess = q - saturation;
    Number variance(1e-14);
    subgrid.for_each_node(water, T, q, spread, [&](Real share, const Number& T_here, const Number& q_here) {
      const Number departure = q_here - water.saturation(T_here, rho) - excess;
      variance = variance + share * departure * departure;
    });
    const Number least = Real(4e-4) * saturation * saturation;
    const Number fading = Real(1) + max(excess, Real(0)) * excess / (variance + least);
    return share_above_zero<Real>(amount / sqrt(variance + least / fading));
  }
};

}  // namespace

template <class Grid>
void diagnose_cloud(const CenterField<Cloud<typename Grid::Real>, Grid>& cloud,
                    const Thermodynamics<Grid>& thermo, const State<Grid>& y, bool subgrid_cover) {
  using Real = typename Grid::Real;
  const int first = thermo.first_hydrometeor;
  const auto carried = [&](int offset) {
    return or_zero(first < 0 ? CenterField<Real, Grid>() : y.tracers[first + offset]) / y.rho;
  };
  assign(cloud, packwise(CloudOfCell<Real>{thermo.water, thermo.subgrid, first >= 0, subgrid_cover},
                         thermo.temperature, y.rho, humidity(y), thermo.condensate, or_zero(thermo.spread),
                         carried(0), carried(1)));
}

#define MELTEMI_INSTANTIATE(Grid)                                                                        \
  template void diagnose_cloud(const CenterField<Cloud<Grid::Real>, Grid>&, const Thermodynamics<Grid>&, \
                               const State<Grid>&, bool);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
